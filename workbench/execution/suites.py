"""What kind of tests the user gave, and the names that they import SOURCE by."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from workbench.errors import InputError
from workbench.syntax.files import SourceFile, read_source

_DOCTEST = re.compile(r"^\s*(?:[rR]?(?:\"\"\"|'''))?\s*>>> ", re.MULTILINE)


@dataclass(frozen=True)
class Suite:
    style: Literal["pytest", "unittest", "script", "doctest"]
    path: Path | None  # None for SOURCE's own doctests.
    needs_pytest: bool = False
    others: tuple[Path, ...] = ()  # More files and folders for the same run of pytest.


def has_doctests(file: SourceFile) -> bool:
    return bool(_DOCTEST.search(file.text))


def identify_suite(path: Path, source: Sequence[SourceFile]) -> Suite:
    if path.is_dir():
        files = [file for file in path.rglob("*.py") if "test" in file.name]
        if not files:
            raise InputError(f"{path} holds no test files. Give --tests a test file, or a folder of test_*.py files.")
        return Suite("pytest", path, any(_style(read_source(file).text) == "pytest" for file in files))
    file = read_source(path)
    if any(file.absolute == other.absolute for other in source):
        if not has_doctests(file):
            raise InputError(f"{path} is SOURCE itself and has no doctests. Give --tests a file that imports it.")
        return Suite("doctest", None)
    if path.suffix != ".py":
        if not has_doctests(file):
            raise InputError(
                f"{path} is neither Python nor a doctest file. Give --tests the tests of the Python module."
            )
        return Suite("doctest", path)
    style = _style(file.text)
    return Suite(style, path, style == "pytest")


def _style(text: str) -> Literal["pytest", "unittest", "script"]:
    if re.search(r"^\s*(lazy )?(import|from) pytest\b", text, re.MULTILINE):
        return "pytest"
    functions = re.findall(r"^(?:async )?def (test(?!_suite\b)\w*)", text, re.MULTILINE)
    if functions and not all(len(re.findall(rf"\b{name}\b", text)) > 1 for name in functions):
        return "pytest"
    if re.search(r"^\s*class \w+\(.*(TestCase|\bTest\w*)", text, re.MULTILINE) and "unittest" in text:
        return "pytest" if re.search(r"^class Test\w*(\(\))?:", text, re.MULTILINE) else "unittest"
    return "pytest" if re.search(r"^class Test", text, re.MULTILINE) else "script"


def import_root(file: Path) -> Path:
    """The folder above the packages that hold the file."""
    folder = Path(os.path.abspath(file)).parent
    while (folder / "__init__.py").is_file() and folder != folder.parent:
        folder = folder.parent
    return folder


def module_name(file: Path) -> str:
    parts = Path(os.path.abspath(file)).relative_to(import_root(file)).with_suffix("").parts
    return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)


def package_name(file: Path) -> str:
    return ".".join(Path(os.path.abspath(file)).parent.relative_to(import_root(file)).parts)
