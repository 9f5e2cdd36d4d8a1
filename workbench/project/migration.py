"""What a command works on: a project, or files that were given by their paths."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.control import Control
from workbench.errors import WorkbenchError
from workbench.execution.subject import Subject, subject_of
from workbench.mapping.source_map import SourceMap
from workbench.naturalness.corpus.pending import remember
from workbench.pinpoint.check import Memory, check
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.project.author import Author
from workbench.project.settings.project_file import PortStyle
from workbench.syntax.files import write_bytes
from workbench.syntax.program import JAVASCRIPT_SUFFIXES
from workbench.syntax.typescript import is_typescript

if TYPE_CHECKING:  # A plain check needs neither, and its start is timed.
    from workbench.explore.confirming import Confirmed
    from workbench.translate.by_rules import Task

Checker = Callable[[Subject, Options, Control, Memory], tuple[Report, SourceMap]]
Written = dict[Path, Path | None]  # Each file with its backup.


@dataclass(frozen=True)
class Change:
    path: Path
    data: bytes
    author: Author


@dataclass(frozen=True)
class Ported:
    """What a check is told about a translation that was made just now."""

    modules: Collection[Path] = ()  # Those whose ports are now in step with them.
    conflicts: Collection[tuple[Path, str]] = ()  # Modules, with the functions whose ports are not.


class Migration(ABC):
    """A Python program, its port and its tests. What is not abstract here suits files that have no history."""

    @property
    @abstractmethod
    def options(self) -> Options: ...

    @property
    def model(self) -> str | None:
        """The one to use when the user names none."""
        return None

    @property
    def style(self) -> PortStyle:
        return PortStyle()

    @abstractmethod
    def subject(self) -> Subject: ...

    @abstractmethod
    def task(self, source: Path | None, target: Path | None, *, typescript: bool = False) -> Task:
        """What `translate` would work on."""

    def whole_task(self, source: Path | None) -> Task:
        """For one module or folder, or for every module, whether or not it has a port."""
        return self.task(source, None)

    def for_task(self, task: Task, source: Path | None, target: Path | None) -> Migration:
        """What checks the task's ports once they are written. A project does not check files that are not its own."""
        return self

    def own_modules(self, task: Task) -> list[Path]:
        """Those of the task whose ports go where the history expects them."""
        return []

    def memory(self) -> Memory:
        return Memory()

    def check(
        self, control: Control, *, fresh: bool = False, ported: Ported | None = None, checker: Checker = check
    ) -> tuple[Report, dict[str, Any]]:
        """The report, and what the history says of the run."""
        report, run = self._check(control, fresh, ported or Ported(), checker)
        if report.verdict == "same":  # Working code is what the typo locator learns from.
            with suppress(WorkbenchError, OSError):
                checked = self.subject()
                remember([*checked.source, *(file for file in checked.target if not is_typescript(file.path))])
        return report, run

    @abstractmethod
    def _check(
        self, control: Control, fresh: bool, ported: Ported, checker: Checker
    ) -> tuple[Report, dict[str, Any]]: ...

    def update_status(self, control: Control) -> None:
        """Checks again after a change, if there is a history for `status` to read."""
        return

    def keep(self, found: Sequence[Confirmed]) -> list[Path]:
        """Makes inputs that differ part of every later check, where that can be done. Returns what was written."""
        return []

    def name_of(self, path: Path) -> str:
        return path.as_posix()

    def save(self, path: Path, data: bytes, author: Author, *, backup: bool = True) -> Path | None:
        """Writes a file. What was there goes into the history, or else a backup, whose path is returned."""
        return write_bytes(path, data, keep=backup)

    def save_all(self, changes: Sequence[Change]) -> Written:
        """Without a history only each file's last change is written, so that it gets one backup."""
        last = {change.path: change for change in changes}
        return {path: self.save(path, change.data, change.author) for path, change in last.items()}

    def is_as_translated(self, path: Path) -> bool:
        """Whether the history shows that nobody has edited the file since the built-in translator wrote it."""
        return False

    def last_translation(self, path: Path) -> str | None:
        """The file as the built-in translator alone last wrote it, if the history has that."""
        return None

    def outdated(self, pairs: SourceMap) -> set[tuple[str, str]]:
        """Modules with names of functions that have changed since they were ported, while their ports have not."""
        return set()


class GivenFiles(Migration):
    def __init__(
        self,
        source: Path,
        target: Path,
        tests: Path | None = None,
        options: Options | None = None,
        *,
        history: Migration | None = None,
    ) -> None:
        """`history` is a project that keeps what is written to its own files."""
        self.source, self.target, self.tests = source, target, tests
        self._options, self._history = options or Options(), history

    @property
    def options(self) -> Options:
        return self._options

    def subject(self) -> Subject:
        return subject_of(self.source, self.target, self.tests)

    def task(self, source: Path | None, target: Path | None, *, typescript: bool = False) -> Task:
        from workbench.translate.by_rules import task_for

        return task_for(source or self.source, target or self.target, self.tests, typescript)

    def whole_task(self, source: Path | None) -> Task:
        """Each port keeps the suffix that it has, and among ports in TypeScript a new one is so too."""
        task = self.task(source, None)
        if not self.source.is_dir():
            return task
        present = {
            file: [*filter(Path.is_file, map(path.with_suffix, JAVASCRIPT_SUFFIXES))]
            for file, path in task.targets.items()
        }
        suffix = ".ts" if any(is_typescript(paths[0]) for paths in present.values() if paths) else ".mjs"
        targets = {file: next(iter(present[file]), path.with_suffix(suffix)) for file, path in task.targets.items()}
        return replace(task, targets=targets)

    def _check(self, control: Control, fresh: bool, ported: Ported, checker: Checker) -> tuple[Report, dict[str, Any]]:
        return checker(self.subject(), self.options, control, Memory())[0], {}

    def save(self, path: Path, data: bytes, author: Author, *, backup: bool = True) -> Path | None:
        save = self._history.save if self._history else super().save
        return save(path, data, author, backup=backup)

    def save_all(self, changes: Sequence[Change]) -> Written:
        return self._history.save_all(changes) if self._history else super().save_all(changes)

    def keep(self, found: Sequence[Confirmed]) -> list[Path]:
        return self._history.keep(found) if self._history else []
