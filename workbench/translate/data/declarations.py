"""The data files that a package's own packaging declares, as absolute glob patterns."""

import ast
import configparser
import csv
import glob
import os
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.execution.suites import import_root
from workbench.translate.data.patterns import is_matched, join_pattern

MAX_LEVELS_ABOVE_PACKAGE = 2  # To the project's root, as past `src/`.


class Declarations:
    """Rules that include or exclude files. The last rule that matches a file decides, as in `MANIFEST.in`."""

    def __init__(self, module: Path) -> None:
        self._import_root = import_root(module)
        self._module = Path(os.path.abspath(module))
        self._rules: list[tuple[bool, str]] = []
        self._installed = self._read_record()
        readers: dict[str, Callable[[str], None]] = {
            "MANIFEST.in": self._read_manifest,
            "setup.py": self._read_setup_script,
            "setup.cfg": self._read_setup_configuration,
            "pyproject.toml": self._read_pyproject,
        }
        directories = [self._import_root, *self._import_root.parents][: MAX_LEVELS_ABOVE_PACKAGE + 1]
        root = next((path for path in directories if any((path / name).is_file() for name in readers)), None)
        if root is None or self._import_root.name.endswith("-packages"):
            return
        self._root = root
        for name, read in readers.items():
            if (root / name).is_file():
                try:
                    read((root / name).read_text(encoding="utf-8-sig", errors="replace"))
                except (OSError, ValueError, TypeError, KeyError, AttributeError, configparser.Error) as error:
                    raise InputError(f"Cannot read the package data in {root / name}: {error}. Correct it.") from None

    def is_declared(self, path: Path, *, is_private: bool) -> bool:
        if os.path.abspath(path) in self._installed:
            return True
        for includes, pattern in reversed(self._rules):
            if is_matched(path, [pattern], is_private=is_private and includes):
                return includes
        return False

    def _read_record(self) -> set[str]:
        """Return the files of the installed distribution that has the module."""
        module_name = self._module.relative_to(self._import_root).as_posix()
        for record in self._import_root.glob("*.dist-info/RECORD"):
            with suppress(OSError, csv.Error):
                if module_name in (text := record.read_text(encoding="utf-8", errors="replace")):
                    names = {row[0] for row in csv.reader(text.splitlines()) if row}
                    if module_name in names:
                        return {os.path.join(self._import_root, name) for name in names}
        return set()

    def _add_rules(self, patterns: list[str], *, includes: bool, prefix: str = "") -> None:
        self._rules += ((includes, join_pattern(self._root, prefix, pattern.strip("/"))) for pattern in patterns)

    def _read_manifest(self, text: str) -> None:
        for line in re.sub(r"\\\n", " ", text).splitlines():
            match line.partition("#")[0].split():
                case ["include" | "exclude" | "graft" | "prune" as command, *patterns]:
                    self._add_rules(patterns, includes=command in ("include", "graft"))
                case ["global-include" | "global-exclude" as command, *patterns]:
                    self._add_rules(patterns, includes=command == "global-include", prefix="**")
                case ["recursive-include" | "recursive-exclude" as command, directory, *patterns]:
                    self._add_rules(patterns, includes=command == "recursive-include", prefix=f"{directory}/**")

    def _add_package_data(self, table: Mapping[str, list[str]], *, includes: bool) -> None:
        """`table` maps a package's name, or `*` or an empty string for every package, to patterns within it."""
        for package, patterns in table.items():
            for directory in self._list_packages(package or "*"):
                self._rules += ((includes, join_pattern(directory, pattern)) for pattern in _require_list(patterns))

    def _list_packages(self, name_pattern: str) -> Iterator[Path]:
        if not glob.has_magic(name_pattern):
            yield self._import_root.joinpath(*name_pattern.split("."))
            return
        top_level = self._import_root / self._module.relative_to(self._import_root).parts[0]
        for initializer in top_level.rglob("__init__.py"):
            if fnmatchcase(".".join(initializer.parent.relative_to(self._import_root).parts), name_pattern):
                yield initializer.parent

    def _read_setup_script(self, text: str) -> None:
        """Read literal arguments only, since the script is not run."""
        with suppress(SyntaxError):
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.keyword) and node.arg in ("package_data", "exclude_package_data"):
                    with suppress(ValueError):
                        self._add_package_data(ast.literal_eval(node.value), includes=node.arg == "package_data")

    def _read_setup_configuration(self, text: str) -> None:
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.optionxform = str  # type: ignore[assignment, method-assign]
        parser.read_string(text)
        for section, includes in (("options.package_data", True), ("options.exclude_package_data", False)):
            items = parser.items(section) if parser.has_section(section) else []
            table = {name: [part.strip() for part in re.findall(r"[^,\n]+", value)] for name, value in items}
            self._add_package_data({name: [*filter(None, value)] for name, value in table.items()}, includes=includes)

    def _read_pyproject(self, text: str) -> None:
        tools = tomllib.loads(text).get("tool", {})
        self._add_package_data(_get_table(tools, "setuptools.package-data"), includes=True)
        self._add_package_data(_get_table(tools, "setuptools.exclude-package-data"), includes=False)
        for name, include_key, exclude_key in (
            ("poetry", "include", "exclude"),
            ("flit.sdist", "include", "exclude"),
            ("pdm.build", "includes", "excludes"),
        ):
            for key in (include_key, exclude_key):
                entries = _require_list(_get_table(tools, name).get(key, []))
                patterns = [entry["path"] if isinstance(entry, dict) else entry for entry in entries]
                self._add_rules(patterns, includes=key == include_key)
        for name in ("hatch.build", "hatch.build.targets.wheel"):
            table = _get_table(tools, name)
            for key in ("include", "exclude", "artifacts"):
                for entry in _require_list(table.get(key, [])):  # In the syntax of `.gitignore`.
                    pattern = entry.removeprefix("!")
                    prefix = "" if "/" in pattern.rstrip("/") else "**"
                    self._add_rules([pattern], includes=(key != "exclude") == (pattern == entry), prefix=prefix)
            self._add_rules(list(table.get("force-include", {})), includes=True)


def _get_table(tables: Mapping[str, Any], dotted_name: str) -> Mapping[str, Any]:
    for key in dotted_name.split("."):
        tables = tables.get(key, {})
    return tables


def _require_list(value: object) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise TypeError(f"expected a list of patterns, got {value!r}")
    return list(value)
