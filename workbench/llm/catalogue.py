"""The models that the workbench knows by name, and the GGUF files on this machine."""

import os
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import InputError, SetupError
from workbench.llm.header import SPLIT
from workbench.paths import BUNDLED_MODELS, user_home
from workbench.preferences import read_preferences

INSTALL_HINT = 'Install it with `pip install ".[model]"` in the workbench\'s folder.'
MOST_FOLDERS = 20_000  # Below each model folder.


@dataclass(frozen=True)
class Listing:
    name: str
    repository: str
    licence: str
    megabytes: int
    about: str
    quantisation: str | None = None  # Of the GGUF files that the repository holds, if it holds any.
    converted_to: str = "q8_0"  # Otherwise, what its checkpoint becomes.
    measured: bool = False  # Whether docs/models.md has figures for it.


def catalogue() -> list[Listing]:
    entries = tomllib.loads((BUNDLED_MODELS / "catalogue.toml").read_text(encoding="utf-8"))
    return [Listing(name, **fields) for name, fields in entries.items()]


def find_listing(name: str) -> Listing | None:
    """By its name, or by its repository with or without the owner."""
    wanted = name.lower()
    names = (
        (entry, (entry.name, entry.repository.lower(), entry.repository.lower().partition("/")[2]))
        for entry in catalogue()
    )
    return next((entry for entry, spellings in names if wanted in spellings), None)


def model_folder() -> Path:
    return Path(read_preferences().model_folder or own_folder()).expanduser()


def own_folder() -> Path:
    """The only one that is the workbench's rather than the user's."""
    return user_home() / "models"


def searched_folders() -> list[Path]:
    more = (Path(folder).expanduser() for folder in read_preferences().more_model_folders)
    return list(dict.fromkeys([model_folder(), own_folder(), *more, BUNDLED_MODELS]))


def installed_models() -> dict[str, Path]:
    """Each is named for its file. Where two files have one name, the later is known by its path."""
    found: dict[str, Path] = {}
    seen: set[str] = set()
    for file in (file for folder in searched_folders() for file in _models_under(folder)):
        if (real := os.path.realpath(file)) not in seen:
            seen.add(real)
            found[str(file) if name_of(file) in found else name_of(file)] = file
    return found


def name_of(file: Path) -> str:
    return Path(SPLIT.sub("", file.name)).stem


def _models_under(top: Path) -> Iterator[Path]:
    seen: set[str] = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in seen or len(seen) >= MOST_FOLDERS:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            is_first = not (part := SPLIT.search(name)) or int(part[1]) == 1
            if name.lower().endswith(".gguf") and is_first and name[0] != "." and os.path.isfile(Path(folder, name)):
                yield Path(folder, name)


def locate_model(name: str) -> Path:
    """The file for a name or a path, whatever it holds."""
    listing = find_listing(name)
    if os.path.isfile(name):
        return Path(name)
    installed = installed_models()
    path = installed.get(name) or installed.get(listing.name if listing else name.removesuffix(".gguf"))
    if path is None and listing:
        raise SetupError(
            f"The model {name} is not on this machine. Fetch it with `workbench models get {listing.name}`."
        )
    if path is None:
        raise InputError(f"{name} is neither a GGUF file nor a model's name. `workbench models list` shows the names.")
    return path


def find_model(name: str) -> Path:
    """The GGUF file for a name or a path."""
    path = locate_model(name)
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    if magic != b"GGUF":
        raise InputError(f"{path} is not a GGUF model. Give --model a .gguf file.")
    return path
