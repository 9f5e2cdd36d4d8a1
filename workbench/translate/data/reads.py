"""The files and directories that the user's Python was seen to read."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError, PythonFailedError, SetupError
from workbench.execution.options import RunOptions
from workbench.execution.recording import Recording
from workbench.execution.repeats import record_program
from workbench.execution.subject import Subject
from workbench.execution.workspace import Run, Workspace
from workbench.processes import after

IMPORT_TIMEOUT_SECONDS = 60.0


@dataclass
class ReadLog:
    """Maps the real path of each file or directory to the real paths of the modules that read it."""

    files: dict[Path, set[str]] = field(default_factory=dict)
    directories: dict[Path, set[str]] = field(default_factory=dict)

    def add_runs(self, runs: Iterable[Run]) -> None:
        for run in runs:
            for kind, reads in (run.summary() or {}).get("reads", {}).items():
                for path, callers in reads.items():
                    known = getattr(self, kind).setdefault(Path(os.path.realpath(path)), set())
                    known.update(map(os.path.realpath, callers))

    def list_files(self, modules: Collection[str]) -> set[Path]:
        return {path for path, callers in self.files.items() if not callers.isdisjoint(modules)}

    def list_directories(self, modules: Collection[str]) -> set[Path]:
        return {path for path, callers in self.directories.items() if not callers.isdisjoint(modules)}


def trace_untested_reads(
    log: ReadLog, subject: Subject, recordings: Collection[Recording], options: RunOptions, control: Control
) -> None:
    """Add to `log` what SOURCE reads as a program, if it has no tests, and as its untested modules are imported."""
    control.report("Looking for the data files that the Python reads")
    options = replace(options, traces_reads=True)
    if not subject.tests and (main_index := _find_main(subject)) is not None:
        with Workspace(subject, options, control) as workspace:
            with suppress(InputError, PythonFailedError, SetupError):  # The check reports these.
                record_program(workspace, main_index)
            log.add_runs(workspace.python_runs)
    tested = {index for recording in recordings for index in recording.modules.values()}
    with Workspace(subject, replace(options, guarded=True), control) as workspace:
        untested = [name for index, name in enumerate(workspace.modules) if index not in tested]
        if untested := [name for name in untested if name.rpartition(".")[2] != "__main__"]:
            path = [directory for recording in recordings for directory in recording.import_path]
            run = workspace.start_python({"do": "import", "path": path or workspace.import_path, "optional": untested})
            run.child.wait(control, after(min(options.python_seconds, IMPORT_TIMEOUT_SECONDS)))
            log.add_runs([run])


def _find_main(subject: Subject) -> int | None:
    """Return the index of the module that a check without tests runs as the program."""
    if len(subject.source) == 1:
        return 0
    paths = [file.path for file in subject.source]
    candidates = (subject.source_root / name for name in ("__main__.py", "main.py"))
    return next((paths.index(path) for path in candidates if path in paths), None)
