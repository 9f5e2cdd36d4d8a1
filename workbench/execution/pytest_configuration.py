"""The doctest flags of the user's pytest configuration, for doctests that run without pytest."""

import configparser
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.syntax.files import read_source

# In pytest's order. The first four are its configuration even if they are empty.
CONFIGURATION_NAMES = (
    "pytest.toml",
    ".pytest.toml",
    "pytest.ini",
    ".pytest.ini",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
)
_DEFAULT_FLAGS = ("ELLIPSIS",)


@dataclass(frozen=True)
class DoctestFlags:
    names: Sequence[str]
    searched_files: Sequence[str]  # A change to any of them, or its creation, may change `names`.


def read_doctest_flags(paths: Sequence[str]) -> DoctestFlags:
    """Search from the common directory of the absolute file `paths` upwards, as pytest does."""
    directory, searched_files = Path(os.path.commonpath(map(os.path.dirname, paths))), list[str]()
    for file in (parent / name for parent in (directory, *directory.parents) for name in CONFIGURATION_NAMES):
        searched_files.append(str(file))
        if os.path.isfile(file) and (settings := _read_settings(file)) is not None:
            flags = settings.get("doctest_optionflags", list(_DEFAULT_FLAGS))
            names = re.findall(r"\w+", flags) if isinstance(flags, str) else flags
            if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
                raise InputError(
                    f'In {file}, `doctest_optionflags` is {flags!r}. Make it a list, such as ["ELLIPSIS"].'
                )
            return DoctestFlags(names, searched_files)
    return DoctestFlags(_DEFAULT_FLAGS, searched_files)


def _read_settings(file: Path) -> Mapping[str, Any] | None:
    """Return pytest's settings in `file`, or None if it does not configure pytest."""
    text, is_pytest_file = read_source(file).text.removeprefix("\ufeff"), "pytest" in file.name
    if not is_pytest_file and "pytest" not in text:
        return None
    try:
        settings = _parse_toml(text, file.name) if file.suffix == ".toml" else _parse_ini(text, file.name)
    except (tomllib.TOMLDecodeError, configparser.Error) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"The doctest flags cannot be read from {file}: {cause}. Correct that line.") from None
    return {} if settings is None and is_pytest_file else settings


def _parse_toml(text: str, file_name: str) -> Mapping[str, Any] | None:
    table: Any = tomllib.loads(text)
    for key in ("tool", "pytest") if file_name == "pyproject.toml" else ("pytest",):
        table = table.get(key) if isinstance(table, dict) else None
    table = table.get("ini_options", table) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else None


def _parse_ini(text: str, file_name: str) -> Mapping[str, Any] | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    parser.read_string(text, file_name)
    section = "tool:pytest" if file_name == "setup.cfg" else "pytest"
    return dict(parser[section]) if parser.has_section(section) else None
