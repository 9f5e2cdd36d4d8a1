"""Settings of this machine, which hold for the window and the command line alike."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from workbench.errors import InputError
from workbench.paths import own_node, user_home
from workbench.syntax.files import write_text

FORMAT = 1
MOST_THREADS, MOST_GPU_LAYERS = 512, 999


@dataclass(frozen=True)
class Preferences:
    """An empty path stands for the default."""

    node: str = ""
    model_folder: str = ""
    more_model_folders: tuple[str, ...] = ()  # Searched too, and never written to.
    threads: int = 0  # A model's. 0 goes by the number of cores.
    gpu_layers: int = 0


def _file() -> Path:
    return user_home() / "preferences.json"


def _stored() -> dict[str, object]:
    try:
        stored = json.loads(_file().read_bytes())
        if not isinstance(stored, dict):
            raise ValueError("it is not an object")
    except FileNotFoundError, NotADirectoryError:
        return {}
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {_file()}: {error}. Correct it, or delete it to get the defaults.") from None
    return stored


def read_preferences() -> Preferences:
    stored = _stored()
    folders = stored.get("more_model_folders") or []
    return Preferences(
        str(stored.get("node") or ""),
        str(stored.get("model_folder") or ""),
        tuple(map(str, folders if isinstance(folders, list) else [folders])),
        _count(stored, "threads", MOST_THREADS),
        _count(stored, "gpu_layers", MOST_GPU_LAYERS),
    )


def _count(stored: dict[str, object], name: str, most: int) -> int:
    value = stored.get(name) or 0
    if not isinstance(value, int) or not 0 <= value <= most:
        raise InputError(f"In {_file()}, {name} is {value!r}. Make it a whole number from 0 to {most}.")
    return value


def write_preferences(preferences: Preferences) -> None:
    """What a later release added is kept."""
    write_text(_file(), json.dumps({"format": FORMAT, **_stored(), **asdict(preferences)}, indent=2) + "\n", keep=False)


def get_node_name(chosen: Path | str | None = None) -> str:
    """Return the path or the command name of the Node to use, which may not exist."""
    return os.path.expanduser(chosen or os.environ.get("WORKBENCH_NODE") or read_preferences().node or own_node())
