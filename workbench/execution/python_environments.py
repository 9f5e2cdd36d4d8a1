"""Finding the Python interpreter that runs the user's code."""

import os
import shutil
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from workbench.errors import SetupError
from workbench.paths import own_python

type PythonOrigin = Literal[
    "chosen", "UV_PROJECT_ENVIRONMENT", "project", "uv workspace", "VIRTUAL_ENV", "CONDA_PREFIX", "workbench"
]

_PROJECT_MARKERS = (".git", "pyproject.toml", "setup.py", "workbench.toml")
_EXECUTABLE_PATHS = ("bin/python", "Scripts/python.exe", "python.exe")


@dataclass(frozen=True)
class PythonInterpreter:
    path: str  # Absolute, and not resolved: a virtual environment is identified by the location of its link.
    origin: PythonOrigin

    @property
    def fallback_notice(self) -> str | None:
        """The message that a report gives if no environment of the user's was found."""
        if self.origin != "workbench":
            return None
        return (
            f"No environment of yours was found, so the Python is the workbench's own, {self.path}. "
            "Activate yours, or name it with --python."
        )


def find_python(chosen: Path | None, search_starts: Iterable[Path]) -> PythonInterpreter:
    """Return `chosen`, else the environment of the project around `search_starts`, else the activated one."""
    if chosen is not None:
        path = _find_executable(chosen) if chosen.is_dir() else shutil.which(chosen.expanduser())
        if not path:
            raise SetupError(
                f"{chosen} is not a Python interpreter. Give --python an interpreter or a virtual environment."
            )
        return PythonInterpreter(os.path.abspath(path), "chosen")
    candidates = [*_list_project_environments(Path(os.path.abspath(start))) for start in search_starts]
    for environment, origin in (*candidates, *_list_activated_environments()):
        if path := _find_executable(environment):
            return PythonInterpreter(os.path.abspath(path), origin)
    return PythonInterpreter(own_python(), "workbench")


def _find_executable(environment: Path) -> str | None:
    return next(filter(None, (shutil.which(str(environment / path)) for path in _EXECUTABLE_PATHS)), None)


def _list_project_environments(start: Path) -> Iterator[tuple[Path, PythonOrigin]]:
    """Yield the directories that may hold the environment of the project around `start`, best first."""
    directories = []
    for directory in (start, *start.parents):
        directories.append(directory)
        if any(os.path.exists(directory / marker) for marker in _PROJECT_MARKERS):
            break
    project = next((path for path in (start, *start.parents) if os.path.isfile(path / "pyproject.toml")), None)
    workspace = project and _find_uv_workspace(project)
    if project and (configured := os.environ.get("UV_PROJECT_ENVIRONMENT")):
        yield (workspace or project) / configured, "UV_PROJECT_ENVIRONMENT"
    for directory in directories:
        yield directory / ".venv", "project"
        yield directory / "venv", "project"
    if workspace:
        yield workspace / ".venv", "uv workspace"


def _find_uv_workspace(project: Path) -> Path | None:
    """Return the root of the uv workspace that lists `project` as a member. As in uv, only the nearest one counts."""
    root = next((path for path in project.parents if os.path.isfile(path / "pyproject.toml")), None)
    if root is None:
        return None
    member = project.relative_to(root)
    try:
        table = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["uv"]["workspace"]
        is_listed, is_excluded = (any(map(member.full_match, table.get(key, ()))) for key in ("members", "exclude"))
    except OSError, ValueError, LookupError, TypeError, AttributeError:  # It is not a valid workspace definition.
        return None
    return root if is_listed and not is_excluded else None


def _list_activated_environments() -> Iterator[tuple[Path, PythonOrigin]]:
    """Yield the innermost first. The workbench's own environment may be active only to put its command on PATH."""
    own_directory = os.path.realpath(Path(own_python()).parent.parent)
    if virtual := os.environ.get("VIRTUAL_ENV"):
        if os.path.realpath(virtual) != own_directory:
            yield Path(virtual), "VIRTUAL_ENV"
        elif os.environ.get("CONDA_DEFAULT_ENV") == "base":  # Every shell activates it, so it was not chosen.
            return
    if (conda := os.environ.get("CONDA_PREFIX")) and os.path.realpath(conda) != own_directory:
        yield Path(conda), "CONDA_PREFIX"
