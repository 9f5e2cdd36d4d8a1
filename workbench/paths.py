"""Where the bundled files and the per-user data are."""

import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def _bundled(name: str) -> Path:
    # A wheel carries these folders inside the package; a checkout has them beside it.
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


RESOURCES = _bundled("resources")
BUNDLED_MODELS = _bundled("models")
# Only the installer carries a Python and a Node.
RUNTIMES = _PACKAGE / "runtimes" if (_PACKAGE / "runtimes").is_dir() else None


def own_python() -> str:
    """What runs the user's Python unless they have an interpreter of their own."""
    return (
        str(RUNTIMES / "python" / ("python.exe" if os.name == "nt" else "bin/python3")) if RUNTIMES else sys.executable
    )


def own_node() -> str:
    return str(RUNTIMES / "node" / ("node.exe" if os.name == "nt" else "bin/node")) if RUNTIMES else "node"


def user_home() -> Path:
    if moved := os.environ.get("WORKBENCH_HOME"):
        return Path(moved).expanduser()
    import platformdirs

    return platformdirs.user_data_path("migration-workbench", appauthor=False)
