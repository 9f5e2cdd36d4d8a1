"""An open project: its files, its settings and its history."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any, Self

from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.subject import Subject
from workbench.explore.confirming import Confirmed
from workbench.explore.saving import with_calls
from workbench.explore.spelling import KEPT_HEADING
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.check import Memory
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.project.author import Author
from workbench.project.history.database import Database
from workbench.project.history.memory import ProjectMemory
from workbench.project.history.revisions import Revisions, hash_file
from workbench.project.history.runs import run_check
from workbench.project.layout import EXPLORED, Layout
from workbench.project.migration import Change, Checker, GivenFiles, Migration, Ported, Written
from workbench.project.settings.discover import project_text
from workbench.project.settings.project_file import FILE_NAME, PortStyle, Settings, find_root, read_settings
from workbench.project.status.outdated import outdated, updated_record
from workbench.project.status.summary import Status, read_status
from workbench.syntax.files import read_source, write_bytes, write_text
from workbench.syntax.program import HELPER_MODULE
from workbench.syntax.typescript import is_typescript
from workbench.translate.by_rules import Task, check_target, task_for


class Project(Migration):
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.database = Database(self.root)
        self.revisions = Revisions(self.database, self.root)
        self._options: Options | None = None
        self._tests: Path | None = None

    @classmethod
    def find(cls, start: Path) -> Self:
        root = find_root(start)
        if root is None:
            raise InputError(
                f"No {FILE_NAME} is in {start.absolute()} or above it. "
                "Run `workbench init`, or give the command its paths."
            )
        return cls(root)

    @classmethod
    def create(cls, folder: Path, target: str | None = None, *, javascript: bool = False) -> Self:
        write_text(folder / FILE_NAME, project_text(folder, target, javascript=javascript))
        try:
            read_settings(Path(os.path.realpath(folder)))
            return cls(folder)
        except BaseException:
            (folder / FILE_NAME).unlink()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    @property
    def options(self) -> Options:
        return self._options or self._written_settings().options

    @property
    def model(self) -> str | None:
        return self._written_settings().model

    @property
    def style(self) -> PortStyle:
        return self.look().style

    def _written_settings(self) -> Settings:
        return read_settings(self.root)

    def override(self, options: Options, tests: Path | None) -> None:
        """Settings for this process alone, in place of the project file's."""
        self._options, self._tests = options, tests

    def look(self) -> Layout:
        """The project as it is on disk now. Edits that were made elsewhere become revisions."""
        settings = self._written_settings()
        tests = (self.name_of(self._tests),) if self._tests else settings.tests
        layout = Layout(replace(settings, options=self._options or settings.options, tests=tests))
        self.revisions.notice_edits(
            {name: value for name, value in layout.hashes.items() if not name.startswith("../")}
        )
        return layout

    def notice_edits(self) -> None:
        """For reading the history, which is also how a broken project file or a deleted module is mended."""
        try:
            self.look()
        except InputError:
            self.revisions.notice_known_files()

    def status(self) -> Status:
        return read_status(self.database, self.look())

    def subject(self) -> Subject:
        return self.look().subject()

    def memory(self) -> Memory:
        return ProjectMemory(self.database, self.look(), fresh=False)

    def _check(self, control: Control, fresh: bool, ported: Ported, checker: Checker) -> tuple[Report, dict[str, Any]]:
        layout = self.look()
        names = [layout.name(path) for path in ported.modules]
        conflicts = [(layout.name(path), name) for path, name in ported.conflicts]
        return run_check(
            self.database, layout, control, fresh=fresh, translated=names, conflicts=conflicts, check=checker
        )

    def update_status(self, control: Control) -> None:
        self.check(control)

    def keep(self, found: Sequence[Confirmed]) -> list[Path]:
        path = Path(os.path.relpath(self.root / EXPLORED))
        known = read_source(path).text if found and path.exists() else KEPT_HEADING
        if (text := with_calls(found, known)) == known:
            return []
        self.save(path, text.encode(), Author("workbench", note="inputs found by exploring"))
        return [path]

    def code(self) -> list[Path]:
        """The modules and the port's files."""
        layout = self.look()
        return [layout.path(name) for name in (*layout.sources, *layout.ports)]

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(os.path.realpath(path), self.root)).as_posix()

    def save(self, path: Path, data: bytes, author: Author, *, backup: bool = True) -> Path | None:
        name = self.name_of(path)
        if name.startswith("../"):  # The history cannot keep what was there.
            return write_bytes(path, data, keep=backup)
        self.revisions.write(name, data, author)
        return None

    def save_all(self, changes: Sequence[Change]) -> Written:
        """Each change is a revision."""
        written: Written = {}
        for change in changes:
            written.setdefault(change.path, self.save(change.path, change.data, change.author))
        return written

    def is_as_translated(self, path: Path) -> bool:
        """Not so a model's revision, which may hold edits that it was spliced into."""
        sql = "SELECT 1 FROM revisions WHERE path = ? AND content = ? AND author = 'translator'"
        return bool(self.database.rows(sql, [self.name_of(path), hash_file(str(path))]))

    def last_translation(self, path: Path) -> str | None:
        sql = "SELECT * FROM revisions WHERE path = ? AND author IN ('translator', 'model') ORDER BY id DESC LIMIT 1"
        for row in self.database.rows(sql, [self.name_of(path)]):
            if row["author"] == "translator" and not row["model"]:
                return self.revisions.data(row).decode()
        return None

    def outdated(self, pairs: SourceMap) -> set[tuple[str, str]]:
        return outdated(updated_record(self.database, self.look(), pairs))

    def whole_task(self, source: Path | None) -> Task:
        if source and not self._modules_in(self.look(), source):
            return task_for(source, Path("port" if source.is_dir() else "port.mjs"), self._tests)
        return self.task(source or self.root, None)

    def for_task(self, task: Task, source: Path | None, target: Path | None) -> Migration:
        is_own = task.subject.project is not None and (not target or self.name_of(target) in self.look().ports)
        return GivenFiles(source, target, self._tests, self.options) if source and target and not is_own else self

    def own_modules(self, task: Task) -> list[Path]:
        layout = self.look()
        return [
            file.path
            for file in task.chosen
            if self.name_of(task.targets[file])
            == layout.port_name(layout.name(file.path), typescript=task.is_typescript)
        ]

    def task(self, source: Path | None, target: Path | None, *, typescript: bool = False) -> Task:
        """One module or folder, or every module that has no port yet."""
        layout = self.look()
        names = (
            self._modules_in(layout, source) if source else _untranslated(layout, read_status(self.database, layout))
        )
        if source and target and (not names or source.is_dir()):
            return replace(task_for(source, target, self._tests, typescript), supplied=layout.settings.dependencies)
        if not names:
            raise InputError(
                f"{source} is not one of the project's modules. Give -o, or add it to `sources` in {FILE_NAME}."
            )
        subject = layout.python_side()
        files = dict(zip(layout.sources, subject.source, strict=True))
        targets = {file: layout.path(layout.port_name(name, typescript=typescript)) for name, file in files.items()}
        home = layout.path(layout.settings.target)
        if target:
            check_target(target)
            targets[files[names[0]]] = target
            home = home if target.resolve().is_relative_to(home.resolve()) else target.parent
        if typescript and (
            other := next((targets[files[name]] for name in names if not is_typescript(targets[files[name]])), None)
        ):
            raise InputError(
                f"{other} is JavaScript, so --typescript cannot write it. Remove it, or leave the option out."
            )
        return Task(
            subject, targets, home / HELPER_MODULE, [files[name] for name in names], layout.settings.dependencies
        )

    def _modules_in(self, layout: Layout, source: Path) -> list[str]:
        place = Path(self.name_of(source))
        return [name for name in layout.sources if Path(name).is_relative_to(place)]


def _untranslated(layout: Layout, status: Status) -> Sequence[str]:
    untouched = (
        name
        for name, functions in status.modules.items()
        if not layout.ports or all(function.state == "not-translated" for function in functions)
    )
    names = [name for name in untouched if layout.port_name(name) not in layout.hashes]
    if not names:
        raise InputError(
            "Every module has a port already. Name the one to translate again: `workbench translate MODULE`."
        )
    # A module that only imports, as a package's `__init__.py` often does, has no state and is still its entry.
    bare = [
        name for name in layout.sources if name not in status.modules and layout.port_name(name) not in layout.hashes
    ]
    imports = (re.search(r"(?m)^(from|import)\b", file.text) for file in layout.read(bare, "."))
    return [*names, *compress(bare, imports)]
