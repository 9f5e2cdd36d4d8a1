"""Which project a file belongs to. What is learned without being asked for serves that project alone."""

import hashlib
import os
from pathlib import Path

from workbench.paths import user_home

_FOLDER = "project-corpora"
_MARKS = (".git", "pyproject.toml", "setup.py")


def project_of(file: Path) -> Path:
    """The workbench project that it is in, or else its repository or distribution, or else its package's folder."""
    file = Path(os.path.realpath(file))
    # A home folder may be a repository, and holds the work for every client.
    around = [folder for folder in file.parents if not Path(os.path.expanduser("~")).is_relative_to(folder)]
    marked = (
        folder
        for marks in (("workbench.toml",), _MARKS)
        for folder in around
        if any(os.path.exists(folder / mark) for mark in marks)
    )
    outside = (folder for folder in file.parents if not os.path.exists(folder / "__init__.py"))
    return next(marked, None) or next(outside, file.parent)


def project_corpora() -> list[Path]:
    return sorted((user_home() / _FOLDER).glob("*.corpus"))


def project_corpus(file: Path) -> Path:
    """Where the corpus of the file's project is, or would be."""
    return user_home() / _FOLDER / f"{hashlib.sha256(os.fsencode(project_of(file))).hexdigest()[:16]}.corpus"
