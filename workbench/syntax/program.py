"""Finding the files of SOURCE and TARGET, and outlining them."""

import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from tree_sitter import Node

from workbench.errors import InputError
from workbench.syntax.builder import Builder
from workbench.syntax.entries import select_reached
from workbench.syntax.files import SourceFile, read_source
from workbench.syntax.javascript import outline_javascript, parse_javascript
from workbench.syntax.outline import Program
from workbench.syntax.python import outline_python, parse_python
from workbench.syntax.typescript import TYPESCRIPT_SUFFIXES
from workbench.syntax.unparsed import outline_lines

MAX_FILES = 2000
JAVASCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", *TYPESCRIPT_SUFFIXES)
# Written beside a port by the built-in translator. It has no Python counterpart, so it is no part of TARGET.
HELPER_MODULE = "py-helpers.mjs"
DEPENDENCY_FOLDER = "py-modules"  # Likewise, for what the port uses of the standard library and of installed packages.
TEST_FOLDERS = frozenset({"test", "tests", "__tests__"})
_OUTPUT_FOLDERS = frozenset({"build", "dist", "lib", "out"})
_PACKAGE_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages", DEPENDENCY_FOLDER})


def is_test_name(name: str) -> bool:
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py") or name == "tests.py")


def is_test_folder(name: str, files: Collection[str], folders: Collection[str]) -> bool:
    """A package may also be called `test` because it is about testing, and then holds no tests."""
    is_library = name == "test" and "__init__.py" in files and not any(map(is_test_name, files))
    return name in TEST_FOLDERS and not (is_library and set(folders) <= _PACKAGE_FOLDERS)


def is_python_module(name: str) -> bool:
    return name.endswith(".py") and not is_test_name(name) and name not in ("conftest.py", "setup.py", "noxfile.py")


def is_javascript_module(name: str) -> bool:
    stem, suffix = os.path.splitext(name)
    is_aside = name == HELPER_MODULE or stem.endswith((".test", ".spec", ".min", ".config", ".d", ".adapter"))
    return suffix in JAVASCRIPT_SUFFIXES and not is_aside


def python_files(path: Path, tests: Path | None = None) -> list[SourceFile]:
    """The file itself, or a folder's modules without its tests."""
    if path.is_file() and path.suffix in JAVASCRIPT_SUFFIXES:
        raise InputError(f"{path} is JavaScript. Give the Python first and its port second.")
    files = [read_source(Path(name)) for name in _gather(path, is_python_module, "Python")]
    return [file for file in files if not tests or file.absolute != os.path.realpath(tests)] or files


def javascript_files(path: Path, source: Sequence[SourceFile] = ()) -> list[SourceFile]:
    """The file itself, or the modules of a folder. `source` is the Python that they port."""
    if path.is_file() and path.suffix == ".py":
        raise InputError(f"{path} is Python. Give the Python first and its JavaScript port second.")
    if path.is_file() and path.suffix not in JAVASCRIPT_SUFFIXES and path.suffix.lower() in JAVASCRIPT_SUFFIXES:
        renamed = path.with_suffix(path.suffix.lower()).name
        raise InputError(f"Node and TypeScript do not know the ending of {path}. Rename it to {renamed}.")
    names = _gather(path, is_javascript_module, "JavaScript")
    return [read_source(Path(name)) for name in select_port_files(path, names, [str(file.path) for file in source])]


def select_port_files(directory: Path, names: Sequence[str], python_names: Sequence[str]) -> list[str]:
    """Return those of the files `names` in `directory` that are the port of the files `python_names`."""
    return select_reached(directory, names, python_names) or _without_compiled_sources(directory, names)


def _without_compiled_sources(directory: Path, names: Sequence[str]) -> list[str]:
    """A TypeScript file is left out if JavaScript of its name lies beside it, or in a folder for compiled files."""
    scripts = [Path(name) for name in names if not name.endswith(TYPESCRIPT_SUFFIXES)]
    beside = {path.with_suffix("") for path in scripts}
    compiled = {
        path.stem
        for path in scripts
        if not _OUTPUT_FOLDERS.isdisjoint(Path(directory.name, os.path.relpath(path, directory)).parts)
    }
    typed = {name for name in names if name.endswith(TYPESCRIPT_SUFFIXES)}
    left_out = {name for name in typed if Path(name).with_suffix("") in beside or Path(name).stem in compiled}
    return [name for name in names if name not in left_out]


def _gather(path: Path, wanted: Callable[[str], bool], language: str) -> list[str]:
    if not path.is_dir():
        return [str(path)]
    found = list_files(path, wanted)
    if not found:
        raise InputError(f"{path} holds no {language} modules. Give a {language} file, or a folder of them.")
    return found


def folder_of(root: Path) -> Path:
    """Of a SOURCE or TARGET, which is a folder or one file."""
    return root if root.is_dir() else root.parent


def list_files(top: Path, wanted: Callable[[str], bool], *, with_tests: bool = False) -> list[str]:
    """The wanted files under a folder, leaving out hidden ones and those of installed packages."""
    found: list[str] = []
    seen: set[str] = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        real = os.path.realpath(folder)
        is_tests = not with_tests and bool(seen) and is_test_folder(os.path.basename(folder), names, folders)
        if real in seen or is_tests or "pyvenv.cfg" in names:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _PACKAGE_FOLDERS)
        found += (os.path.join(folder, name) for name in sorted(names) if not name.startswith(".") and wanted(name))
        if len(found) > MAX_FILES:
            raise InputError(f"{top} holds more than {MAX_FILES} source files. Give one package at a time.")
    if odd := next(
        (file for file in found if not file.isascii() and "\ufffd" in os.fsencode(file).decode(errors="replace")), None
    ):
        raise InputError(f"The name of {odd} is not valid UTF-8. Rename it.")
    return found


def python_program(root: Path, files: Sequence[SourceFile]) -> Program:
    return _outline(root, files, "python", parse_python, outline_python)


def javascript_program(root: Path, files: Sequence[SourceFile]) -> Program:
    return _outline(root, files, "javascript", parse_javascript, outline_javascript)


def _outline(
    root: Path,
    files: Sequence[SourceFile],
    language: str,
    parse: Callable[[SourceFile], Node],
    outline: Callable[[Node, int, Builder], None],
) -> Program:
    builder, unparsed = Builder(), set()
    for number, file in enumerate(files):
        tree = parse(file)
        statements, scopes = len(builder.statements), builder.opened
        try:
            if not tree.has_error:
                outline(tree, number, builder)
                continue
        except RecursionError:  # Nested too deeply to walk; its lines can still be mapped.
            del builder.statements[statements:]
            builder.opened = scopes
        unparsed.add(number)
        outline_lines(file, number, builder, language)
    ordered = tuple(builder.scopes[number] for number in range(builder.opened))
    return Program(root, tuple(files), tuple(builder.statements), ordered, frozenset(unparsed))
