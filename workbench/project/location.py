"""What a window has open: a project, or two files whose settings and history are kept in the per-user folder."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from workbench.errors import InputError
from workbench.execution.subject import ACCEPTANCE_FILE, Subject, subject_of
from workbench.paths import user_home
from workbench.project.archives import unpack
from workbench.project.author import Author
from workbench.project.history.database import Database, digest
from workbench.project.history.revisions import Revisions, hash_file
from workbench.project.layout import Layout
from workbench.project.local_imports import neighbours
from workbench.project.project import Project
from workbench.project.settings.project_file import FILE_NAME, FORMAT, Settings, find_root, parse_settings
from workbench.syntax.files import read_source, write_bytes, write_text
from workbench.syntax.program import JAVASCRIPT_SUFFIXES, TEST_FOLDERS, is_test_name, python_files
from workbench.translate.by_rules import Task, task_for


@dataclass(frozen=True)
class Location:
    root: Path
    files: tuple[str, ...] = ()  # For two files: the Python, the port and perhaps the tests, named from the root.

    @property
    def key(self) -> str:
        """What `from_key` makes it again from."""
        return json.dumps([str(self.root), *self.files])

    @classmethod
    def from_key(cls, key: str) -> Self:
        root, *files = json.loads(key)
        return cls(Path(root), tuple(files))

    @property
    def title(self) -> str:
        return " and ".join(Path(name).name for name in self.files[:2]) or self.root.name

    @property
    def settings_file(self) -> Path:
        return (user_home() / "pairs" / digest(self.key.encode())[:16] if self.files else self.root) / FILE_NAME

    @property
    def acceptance_file(self) -> Path:
        return self.settings_file.with_name(ACCEPTANCE_FILE)

    def exists(self) -> bool:
        return (self.root / (self.files[0] if self.files else FILE_NAME)).exists()

    def name_of(self, path: Path) -> str | None:
        """None unless the file belongs here."""
        mine = any(path.is_relative_to(self.root / name) for name in self.files or ["."])
        return path.relative_to(self.root).as_posix() if mine else None

    def settings(self) -> Settings:
        return parse_settings(self.root, read_source(self.settings_file))

    def open(self) -> Project:
        return _Pair(self) if self.files else Project(self.root)

    @contextmanager
    def entered(self) -> Iterator[Project]:
        """Open, and with its root as the working folder, so that reports and messages name files from there."""
        if not self.root.is_dir():
            raise InputError(f"{self.root} no longer exists. Put it back. File > Save a Copy keeps unsaved text.")
        with chdir(self.root), self.open() as project:
            yield project


def folder_location(folder: Path) -> tuple[Location, bool]:
    """The project that the folder is in, and whether it had to be made one."""
    if not folder.exists():
        raise InputError(f"{folder} does not exist. Check the path.")
    if root := find_root(folder):
        return Location(root), False
    with Project.create(folder) as project:
        return Location(project.root), True


def archive_location(archive: Path) -> tuple[Location, bool]:
    """A new project of an sdist or a wheel, even inside another project's folder."""
    folder = unpack(archive)
    if (folder / FILE_NAME).exists():
        return Location(Path(os.path.realpath(folder))), False
    with Project.create(folder) as project:
        return Location(project.root), True


def pair_location(source: Path, target: Path, tests: Path | None) -> Location:
    """The port need not exist yet."""
    python_files(source, tests)
    if not target.is_dir() and target.suffix not in JAVASCRIPT_SUFFIXES:
        raise InputError(f"{target} is no name for a JavaScript file. Give one that ends in .mjs, .js, .cjs or .ts.")
    if tests and not tests.exists():
        raise InputError(f"{tests} does not exist. Check the path.")
    paths = [Path(os.path.realpath(path)) for path in (source, target, tests) if path]
    try:
        root = Path(os.path.commonpath([path.parent for path in paths]))
    except ValueError:
        raise InputError("The files are on different drives. Copy them to one.") from None
    return Location(root, tuple(path.relative_to(root).as_posix() for path in paths))


def sort_files(paths: Sequence[Path]) -> tuple[Path | None, Path | None, Path | None]:
    """Which of some files is the Python, the port and the tests, by their names."""
    tests = [path for path in paths if is_test_name(path.name) or path.name in TEST_FOLDERS]
    sources = [path for path in paths if path.suffix == ".py" and path not in tests]
    ports = [path for path in paths if path.suffix in JAVASCRIPT_SUFFIXES]
    return next(iter(sources), None), next(iter(ports), None), next(iter(tests), None)


class _PairLayout(Layout):
    def __init__(self, settings: Settings, acceptance_file: Path) -> None:
        super().__init__(settings)
        self.acceptance_file = acceptance_file
        self.is_one_file = not (self.root / settings.target).is_dir()
        if self.is_one_file and (found := hash_file(f"{self.root}/{settings.target}")):
            self.ports, self.hashes[settings.target] = [settings.target], found
        # No folder says what belongs to these files, so what they import has to stand for it.
        for path in neighbours(self.root / name for name in (*self.sources, *self.ports, *self.tests)):
            self.port_data[Path(os.path.relpath(path, self.root)).as_posix()] = hash_file(str(path))

    def port_name(self, source: str, *, typescript: bool = False) -> str:
        return self.settings.target if self.is_one_file else super().port_name(source, typescript=typescript)

    def subject(self) -> Subject:
        settings = self.settings
        if not self.ports:
            raise InputError(f"{settings.target} holds no port yet. Write one there, or run `workbench translate`.")
        tests = self.path(settings.tests[0]) if settings.tests else None
        subject = subject_of(self.path(settings.sources[0]), self.path(settings.target), tests)
        return replace(subject, project=self.root, pins=settings.pins, acceptance_file=self.acceptance_file)


class _Pair(Project):
    """Leaves nothing beside the user's files."""

    def __init__(self, location: Location) -> None:
        if not location.settings_file.exists():
            given = {
                "format": FORMAT,
                "sources": location.files[:1],
                "target": location.files[1],
                "tests": location.files[2:],
            }
            lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in given.items())
            write_text(location.settings_file, "".join(lines))
        self.location, self.root = location, location.root
        self.database = Database(location.settings_file.parent)
        self.revisions = Revisions(self.database, self.root)
        self._options, self._tests = None, None

    def _written_settings(self) -> Settings:
        return self.location.settings()

    def look(self) -> Layout:
        settings = self._written_settings()
        layout = _PairLayout(
            replace(settings, options=self._options or settings.options), self.location.acceptance_file
        )
        self.revisions.notice_edits(layout.hashes)
        return layout

    def task(self, source: Path | None, target: Path | None, *, typescript: bool = False) -> Task:
        ours, theirs, *tests = (Path(os.path.relpath(self.root / name)) for name in self.location.files)
        if ours.is_file():
            return task_for(ours, theirs, next(iter(tests), None))
        return super().task(source, target, typescript=typescript)

    def whole_task(self, source: Path | None) -> Task:
        return super().whole_task(source) if (self.root / self.location.files[0]).is_dir() else self.task(None, None)

    def save(self, path: Path, data: bytes, author: Author, *, backup: bool = True) -> Path | None:
        if any(part.startswith(".") for part in self.name_of(path).split("/")):  # The history writes no hidden file.
            self.notice_edits()
            return write_bytes(path, data, keep=False)
        return super().save(path, data, author, backup=backup)
