"""What a check is about."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from workbench.execution.suites import Suite, has_doctests, identify_suite
from workbench.mapping.pins import Pin
from workbench.syntax.files import SourceFile
from workbench.syntax.program import javascript_files, python_files

ACCEPTANCE_FILE = "workbench.accepted.json"  # Beside the project file.


@dataclass(frozen=True)
class Subject:
    source_root: Path
    source: Sequence[SourceFile]
    target_root: Path
    target: Sequence[SourceFile]
    tests: Sequence[Suite]  # Those that the user named.
    project: Path | None = None  # Its root, where the code then runs.
    import_roots: Sequence[Path] = ()  # Further folders that the Python is imported from.
    pins: Sequence[Pin] = ()
    explored: Sequence[Suite] = ()  # Calls that exploring found, which are compared after all else.
    # Folders that a repair would add to the port, each with the texts of its files.
    added: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    acceptance_file: Path | None = None

    @property
    def suites(self) -> Sequence[Suite]:
        return self.tests or ([Suite("doctest", None)] if any(map(has_doctests, self.source)) else [])


def subject_of(source: Path, target: Path, tests: Path | None) -> Subject:
    ours = python_files(source, tests)
    theirs = javascript_files(target, ours)
    suites = [identify_suite(tests, ours)] if tests else []
    return Subject(source, ours, target, theirs, suites, acceptance_file=get_acceptance_path(target))


def get_acceptance_path(target: Path) -> Path:
    """Return the acceptance file of a port that is not in a project. It is beside `target`."""
    return Path(os.path.relpath(f"{os.path.abspath(target)}.accepted.json"))
