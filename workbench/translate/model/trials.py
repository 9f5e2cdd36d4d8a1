"""Checking unfinished ports in a scratch folder. The tests run once, however many ports are tried."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError, PythonFailedError
from workbench.execution.recording import PendingRecording, Recording
from workbench.execution.suites import Suite
from workbench.execution.workspace import Workspace
from workbench.mapping.memo import Alignments
from workbench.pinpoint.check import Memory, check_in
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.scratch import scratch_folder
from workbench.syntax.files import SourceFile, write_text
from workbench.translate.by_rules import Task

CALL_SECONDS = 1.0  # Drafts often never end. The check of the written port has the user's limit.


class Trials(Memory):
    def __init__(self, workspace: Workspace, options: Options, home: Path, scratch: Path) -> None:
        super().__init__()
        self._workspace, self._options, self._home, self._scratch = workspace, options, home, scratch
        self._recorded: dict[Suite, Recording] = {}
        self._written: dict[Path, str] = {}
        self._possible = True

    def is_trusted(self, suite: Suite) -> bool:
        return True

    def recall(self, workspace: Workspace, suite: Suite) -> Recording | None:
        return self._recorded.get(suite)

    def keep(self, workspace: Workspace, suite: Suite, recording: Recording) -> None:
        self._recorded[suite] = recording

    def recordings(self) -> list[Recording]:
        """Runs the tests, if no check has yet. A suite that cannot be recorded is left to the check, which says why."""
        for suite in self._workspace.subject.suites if self._possible else ():
            if suite not in self._recorded:
                try:
                    self._recorded[suite] = PendingRecording(self._workspace, suite).finish()
                except InputError, PythonFailedError:
                    self._possible = False
        return list(self._recorded.values())

    def copy_of(self, path: Path) -> Path:
        return self._scratch / os.path.relpath(path.absolute(), self._home)

    def put(self, path: Path, text: str) -> SourceFile:
        if self._written.get(path) != text:
            write_text(self.copy_of(path), text, keep=False)
            self._written[path] = text
        return SourceFile(self.copy_of(path), text)

    def check(self, ports: Mapping[Path, str]) -> Report:
        """Findings name each port by `copy_of`."""
        if self._possible:
            self._workspace.retarget([self.put(path, text) for path, text in ports.items()])
            self.alignments = Alignments(self.alignments.current)
            try:
                return check_in(self._workspace, self._options, self)[0]
            except InputError, PythonFailedError:  # The check of the written port will say why.
                self._possible = False
        return Report("unknown")


@contextmanager
def open_trials(task: Task, options: Options, control: Control) -> Iterator[Trials]:
    paths = [os.path.abspath(path) for path in (task.helper_module, *task.targets.values())]
    home = Path(os.path.commonpath([os.path.dirname(path) for path in paths]))
    options = replace(options, run=replace(options.run, call_seconds=min(options.run.call_seconds, CALL_SECONDS)))
    with scratch_folder() as folder:
        scratch = Path(os.path.realpath(folder))
        inside = paths[1] if task.subject.source_root.is_file() else paths[0].rpartition(os.sep)[0]
        subject = replace(task.subject, target_root=scratch / os.path.relpath(inside, home), target=[])
        with Workspace(subject, options.run, control) as workspace:
            yield Trials(workspace, options, home, scratch)
