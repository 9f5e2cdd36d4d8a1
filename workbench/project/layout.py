"""The files of a project, as they are on disk now."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from workbench.errors import InputError
from workbench.execution.pytest_configuration import CONFIGURATION_NAMES
from workbench.execution.subject import ACCEPTANCE_FILE, Subject
from workbench.execution.suites import Suite, identify_suite, import_root
from workbench.project.history.revisions import hash_file
from workbench.project.settings.project_file import FILE_NAME, PortStyle, Settings, source_root
from workbench.syntax.files import SourceFile, read_source
from workbench.syntax.program import (
    DEPENDENCY_FOLDER,
    JAVASCRIPT_SUFFIXES,
    is_javascript_module,
    is_python_module,
    list_files,
    select_port_files,
)
from workbench.syntax.typescript import TYPESCRIPT_SUFFIXES

# These change what the tests do merely by existing.
_CONFIGURATION = ("conftest.py", "pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini")
EXPLORED = "test_workbench_explored.py"  # The inputs on which exploring found a difference.


class Layout:
    """A look at the project, taken once. Files are named from its root, with forward slashes."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.root = settings, settings.root
        self.acceptance_file = self.root / ACCEPTANCE_FILE
        for name in (*settings.sources, *settings.tests):
            if not (self.root / name).exists():
                raise InputError(
                    f"{name}, which {self.root / FILE_NAME} lists, does not exist. Correct the path there."
                )
        named_tests = set(settings.tests)
        self.sources = [name for name in self._under(settings.sources, is_python_module) if name not in named_tests]
        has_ports = (self.root / settings.target).is_dir()
        scripts = self._under([settings.target], is_javascript_module) if has_ports else []
        paths = {f"{self.root}/{name}": name for name in scripts}
        self.ports = [paths[path] for path in select_port_files(self.root / settings.target, [*paths], self.sources)]
        tests = self._under(settings.tests, lambda name: name.endswith(".py"), with_tests=True)
        self.has_explored = (self.root / EXPLORED).is_file()
        self.tests = sorted({*tests, *([EXPLORED] if self.has_explored else [])} - set(self.sources))
        found = {
            name: hash_file(f"{self.root}/{name}") for name in (FILE_NAME, *self.sources, *self.ports, *self.tests)
        }
        self.hashes = {name: value for name, value in found.items() if value}
        self.configuration = {name: hash_file(f"{self.root}/{name}") for name in self._configuration()}
        self.port_data = {name: hash_file(f"{self.root}/{name}") for name in self._port_data()}

    def _configuration(self) -> list[str]:
        folders = {Path(), *(folder for name in self.settings.tests for folder in Path(name).parents)}
        names = {(folder / name).as_posix() for folder in folders for name in _CONFIGURATION}
        folders.update(directory for name in self.sources for directory in Path(name).parents)  # For doctest flags.
        candidates = (directory / name for directory in folders for name in CONFIGURATION_NAMES)
        return sorted(names.union(path.as_posix() for path in candidates if (self.root / path).is_file()))

    def _port_data(self) -> list[str]:
        """What else the port may read. Where it shares a folder with the Python, only JSON and scripts count."""
        settings = self.settings
        shared = settings.target == "." or any(
            name.startswith(f"{settings.target}/") for name in (*self.sources, *self.tests)
        )

        def wanted(name: str) -> bool:
            return (
                name.endswith((".json", *JAVASCRIPT_SUFFIXES))
                if shared
                else not name.endswith((".map", ".md", ".bak", ".py", "~"))
            )

        found = self._under([settings.target], wanted) if (self.root / settings.target).is_dir() else []
        found += self._under([f"{settings.target}/{DEPENDENCY_FOLDER}"], bool) if self._has_dependencies() else []
        names = ("package.json", "package-lock.json", *found)
        return [name for name in names if name not in self.hashes and name != ACCEPTANCE_FILE]

    def _has_dependencies(self) -> bool:
        return (self.root / self.settings.target / DEPENDENCY_FOLDER).is_dir()

    def _under(self, places: Sequence[str], wanted: Callable[[str], bool], *, with_tests: bool = False) -> list[str]:
        names: list[str] = []
        for place in (self.root / name for name in places):
            files = list_files(place, wanted, with_tests=with_tests) if place.is_dir() else [str(place)]
            names += (file[len(str(self.root)) :].replace(os.sep, "/").lstrip("/") for file in files)
        return list(dict.fromkeys(names))

    def name(self, path: Path | str) -> str:
        """Of any path. It starts with `..` if that is outside the project."""
        return Path(
            os.path.relpath(
                os.path.join(os.path.realpath(os.path.dirname(path) or "."), os.path.basename(path)), self.root
            )
        ).as_posix()

    def path(self, name: str) -> Path:
        """As the user would type it where they are."""
        return Path(os.path.relpath(self.root / name))

    @cached_property
    def source_root(self) -> str:
        return source_root(self.root, self.settings.sources)

    @property
    def style(self) -> PortStyle:
        """The settings' style. It applies only while every port is TypeScript, if it selects that."""
        style = self.settings.style
        has_javascript = any(not name.endswith(TYPESCRIPT_SUFFIXES) for name in self.ports)
        return PortStyle() if style.typescript and has_javascript else style

    def port_name(self, source: str, *, typescript: bool = False) -> str:
        """The file that a module is, or would be, ported to. Among ports in TypeScript a new one is so too."""
        module = Path(os.path.relpath(source, self.source_root)).with_suffix("")
        if module.name == "__init__" and source.removesuffix("__init__.py") + "index.py" not in self.hashes:
            module = module.with_name("index")
        stem = Path(self.settings.target, module).as_posix()
        typescript |= bool(self.ports) and all(name.endswith(TYPESCRIPT_SUFFIXES) for name in self.ports)
        known = (stem + suffix for suffix in JAVASCRIPT_SUFFIXES if stem + suffix in self.hashes)
        return next(known, f"{stem}.ts" if typescript else f"{stem}.mjs")

    def read(self, names: Sequence[str], root: str) -> list[SourceFile]:
        return [read_source(self.path(root) / os.path.relpath(name, root)) for name in names]

    def subject(self) -> Subject:
        if self.sources and not self.ports:
            raise InputError(
                f"{self.path(self.settings.target)} holds no port yet. Write one there, or run `workbench translate`."
            )
        return replace(self.python_side(), target=self.read(self.ports, self.settings.target), pins=self.settings.pins)

    def python_side(self) -> Subject:
        """The subject without the files of its port."""
        settings = self.settings
        if not self.sources:
            raise InputError(f"The `sources` in {self.root / FILE_NAME} hold no Python modules. Correct them.")
        source = self.read(self.sources, self.source_root)
        places = (self.root / name for name in settings.sources)
        roots = [import_root(place / "__init__.py" if place.is_dir() else place) for place in places]
        suites = _gathered([identify_suite(self.path(name), source) for name in settings.tests])
        subject = Subject(self.path(self.source_root), source, self.path(settings.target), [], suites, self.root, roots)
        subject = replace(subject, acceptance_file=Path(os.path.relpath(self.acceptance_file)))
        return replace(subject, explored=[Suite("unittest", self.path(EXPLORED))]) if self.has_explored else subject


def _gathered(suites: list[Suite]) -> list[Suite]:
    """Whatever pytest can run goes into one run of it."""
    together = [suite.path for suite in suites if suite.path and suite.style in ("pytest", "unittest")]
    if len(together) < 2 or not any(suite.needs_pytest for suite in suites):
        return suites
    return [Suite("pytest", together[0], True, tuple(together[1:])), *(s for s in suites if s.path not in together)]
