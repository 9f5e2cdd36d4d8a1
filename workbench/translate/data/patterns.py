"""Matching files against glob patterns, without letting a wildcard take in a private file."""

import glob
import os
import shutil
import subprocess
from collections.abc import Collection, Iterable
from pathlib import Path

from workbench.errors import InputError

GIT_TIMEOUT_SECONDS = 60


def join_pattern(directory: Path, *patterns: str) -> str:
    """Return an absolute pattern in which `directory` is literal."""
    return os.path.normpath(os.path.join(glob.escape(os.path.abspath(directory)), *patterns))


def expand_patterns(patterns: Iterable[str]) -> list[Path]:
    """Return the files that the user's `patterns` match. A directory stands for all the files under it."""
    files: list[Path] = []
    for pattern in patterns:
        paths = [*glob.glob(pattern, recursive=True), *glob.glob(os.path.join(pattern, "**"), recursive=True)]
        if not (matches := [Path(path) for path in paths if os.path.isfile(path)]):
            raise InputError(f"No file matches {pattern}. Correct it in --data, or in `data` in workbench.toml.")
        files += matches
    return files


def is_matched(path: Path, patterns: Collection[str], *, is_private: bool) -> bool:
    """Return whether an absolute pattern matches `path` or a parent. A private file needs its exact name."""
    path = Path(os.path.abspath(path))
    if is_private:
        return glob.escape(str(path)) in patterns
    return any(candidate.full_match(pattern) for pattern in patterns for candidate in (path, *path.parents))


def find_private_files(paths: Collection[Path], module: Path) -> set[Path]:
    """Return the `paths` that are hidden, that git ignores, or that link out of the directory of `module`."""
    directory = module.parent.resolve()
    real_paths = {path: path.resolve() for path in paths}
    ignored = find_ignored_files(real_paths.values(), module)
    return {
        path
        for path, real_path in real_paths.items()
        if real_path in ignored or not real_path.is_relative_to(directory) or is_hidden(real_path, directory)
    }


def is_hidden(path: Path, directory: Path) -> bool:
    return any(part.startswith(".") for part in path.relative_to(directory).parts)


def find_ignored_files(real_paths: Iterable[Path], module: Path) -> set[Path]:
    """Return those beside or under `module` that git ignores.

    If git ignores `module` too, as in a virtual environment or a build directory, that says nothing of the others.
    """
    module = module.parent.resolve() / module.name
    paths = [path for path in real_paths if path.is_relative_to(module.parent)]
    if not paths or not (git := shutil.which("git")):
        return set()
    try:
        output = subprocess.run(
            [git, "-c", "core.fsmonitor=false", "check-ignore", "--stdin", "-z"],
            cwd=module.parent,
            input=b"\0".join(map(os.fsencode, (module, *paths))),
            capture_output=True,
            timeout=GIT_TIMEOUT_SECONDS,
            check=False,
        ).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        raise InputError(f"Cannot list the ignored files in {module.parent}: {error}. Check that git runs.") from error
    ignored = {Path(os.fsdecode(name)) for name in output.split(b"\0") if name}
    return set() if module in ignored else ignored
