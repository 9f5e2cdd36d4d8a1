"""The project file, `workbench.toml`."""

import difflib
import os
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.execution.manifest import MANIFEST_KEYS, parse_manifest
from workbench.execution.options import RunOptions
from workbench.llm.servers import is_address
from workbench.mapping.pins import Pin
from workbench.pinpoint.options import LineRange, Options
from workbench.syntax.files import SourceFile, read_source
from workbench.translate.data.patterns import join_pattern

FILE_NAME = "workbench.toml"
FORMAT = 1


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value) and "\0" not in value


def _is_number(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and low <= value <= high


def _is_pin(value: Any) -> bool:
    has_keys = type(value) is dict and value.keys() == {"in", "python", "javascript"}
    return has_keys and _is_text(value["in"]) and _TEXTS[1](value["python"]) and _TEXTS[1](value["javascript"])


_Rule = tuple[str, Callable[[Any], bool]]
_TEXT: _Rule = ("a string", _is_text)
_TEXTS: _Rule = (
    'a list of strings, such as ["a", "b"]',
    lambda value: type(value) is list and all(map(_is_text, value)),
)
_SWITCH: _Rule = ("true or false", lambda value: type(value) is bool)
_SECONDS: _Rule = ("a number of seconds above 0", lambda value: _is_number(value, 1e-3, 1e6))
_RULES: dict[str, _Rule] = {
    "format": ("a whole number", lambda value: type(value) is int),
    "sources": _TEXTS,
    "target": _TEXT,
    "tests": _TEXTS,
    "data": _TEXTS,
    "python": _TEXT,
    "model": _TEXT,
    "accepted": _TEXTS,
    "ignore_variables": _TEXTS,
    "ignore_lines": _TEXTS,
    "ignore_output": _SWITCH,
    "typescript": _SWITCH,
    "camel_case": _SWITCH,
    "pairs": (
        'a table, such as { total = "sum" }',
        lambda value: type(value) is dict and all(map(_is_text, value.values())),
    ),
    "dependencies": (
        'a table, such as { numpy = "js/numpy.mjs" }',
        lambda value: type(value) is dict and all(map(_is_text, value.values())),
    ),
    **dict.fromkeys(MANIFEST_KEYS, ("valid", lambda _: True)),  # `parse_manifest` checks these.
    "line_pairs": (
        "a list of tables, each with a string `in` and lists of strings `python` and `javascript`",
        lambda value: type(value) is list and all(map(_is_pin, value)),
    ),
    "tolerance": ("a number from 0 to 1", lambda value: _is_number(value, 0, 1)),
    "absolute_tolerance": ("a number from 0", lambda value: _is_number(value, 0, 1e300)),
    "timeout": _SECONDS,
    "python_timeout": _SECONDS,
    "memory": (
        "a whole number of megabytes from 64",
        lambda value: type(value) is int and _is_number(value, 64, 1 << 20),
    ),
}


@dataclass(frozen=True)
class PortStyle:
    """What the built-in translator writes in a project when no option asks for it."""

    typescript: bool = False
    camel_case: bool = False


@dataclass(frozen=True)
class Settings:
    """Paths are relative to `root`, with forward slashes."""

    root: Path
    sources: tuple[str, ...]
    target: str
    tests: tuple[str, ...]
    model: str | None
    options: Options
    pins: tuple[Pin, ...] = ()
    dependencies: Mapping[str, Path] = field(default_factory=dict)  # The user's own JavaScript, by Python module.
    style: PortStyle = field(default_factory=PortStyle)


def source_root(root: Path, sources: Sequence[str]) -> str:
    """The folder that the port's layout mirrors."""
    return os.path.commonpath([name if (root / name).is_dir() else os.path.dirname(name) for name in sources]) or "."


def find_root(start: Path) -> Path | None:
    start = Path(os.path.realpath(start))
    return next((folder for folder in (start, *start.parents) if (folder / FILE_NAME).is_file()), None)


def read_settings(root: Path) -> Settings:
    return parse_settings(root, read_source(root / FILE_NAME))


def parse_settings(root: Path, file: SourceFile) -> Settings:
    path = file.path
    try:
        given = tomllib.loads(file.text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line; paths take forward slashes.") from None
    _validate(path, given)
    sources, [target], tests = (
        tuple(_inside(root, path, key, name) for name in names)
        for key, names in (
            ("sources", given["sources"]),
            ("target", [given["target"]]),
            ("tests", given.get("tests", [])),
        )
    )
    model = given.get("model")
    if model and is_address(model):
        raise InputError(
            f"In {path}, `model` is an address, and a project file may not choose where code is sent. Remove it, and "
            "give the address with --model, or name the server with `workbench models connect`."
        )
    model = str(root / model) if model and model.endswith(".gguf") else model
    pins = tuple(Pin(pin["in"], (*pin["python"],), (*pin["javascript"],)) for pin in given.get("line_pairs", []))
    supplied = {
        module: root / _inside(root, path, "dependencies", name)
        for module, name in given.get("dependencies", {}).items()
    }
    if outside := next((each for each in supplied.values() if not each.is_relative_to(root / target)), None):
        raise InputError(
            f"In {path}, `dependencies` has {outside.name}, which ships with the port. Move it into {target}."
        )
    data_patterns = tuple(join_pattern(root, _inside(root, path, "data", name)) for name in given.get("data", []))
    options = replace(_options(root, path, given), data_patterns=data_patterns)
    style = PortStyle(given.get("typescript", False), given.get("camel_case", False))
    return Settings(root, sources, target, tests, model, options, pins, supplied, style)


def _validate(path: Path, given: Mapping[str, Any]) -> None:
    if type(given.get("format")) is int and given["format"] > FORMAT:
        raise InputError(f"{path} has format {given['format']}, from a newer workbench. Upgrade this one to open it.")
    for key, value in given.items():
        if key not in _RULES:
            near = difflib.get_close_matches(key, _RULES, 1)
            raise InputError(
                f"{path} has no setting `{key}`. " + (f"Did you mean `{near[0]}`?" if near else "Remove it.")
            )
        if not _RULES[key][1](value):
            raise InputError(f"In {path}, `{key}` is {value!r}. Make it {_RULES[key][0]}.")
    for key in ("sources", "target"):
        if not given.get(key):
            raise InputError(f"{path} gives no `{key}`. Add it as {_RULES[key][0]}.")


def _inside(root: Path, path: Path, key: str, name: str) -> str:
    relative = Path(os.path.relpath(root / name.replace("\\", "/"), root))
    if relative.parts[:1] == ("..",):
        raise InputError(
            f"In {path}, `{key}` has {name}, which is outside the project. Move {FILE_NAME} up to hold it."
        )
    return relative.as_posix()


def python_path(root: Path, given: str) -> Path:
    is_path = "/" in given or (root / given).exists()  # Otherwise it is a name on PATH.
    return root / os.path.expanduser(given) if is_path else Path(given)


def _options(root: Path, path: Path, given: Mapping[str, Any]) -> Options:
    usual, python = RunOptions(), given.get("python")
    try:
        lines = tuple(map(LineRange.parse, given.get("ignore_lines", [])))
    except ValueError as error:
        raise InputError(f"In {path}, `ignore_lines`: {error}") from None
    run = RunOptions(
        python=python_path(root, python) if python else None,
        call_seconds=given.get("timeout", usual.call_seconds),
        python_seconds=given.get("python_timeout", usual.python_seconds),
        memory_mb=given.get("memory", usual.memory_mb),
        compare_output=not given.get("ignore_output"),
        relative_tolerance=float(given.get("tolerance", usual.relative_tolerance)),
        absolute_tolerance=float(given.get("absolute_tolerance", usual.absolute_tolerance)),
        names=given.get("pairs", {}),
        manifest=parse_manifest(root / FILE_NAME, given),
    )
    return Options(run, tuple(given.get("ignore_variables", [])), lines, tuple(given.get("accepted", [])))
