"""Clock readings, random state and files: what makes a call answer differently each time, unless it is replayed too."""

from __future__ import annotations

import ast
import builtins
import os
import re
import sys
from collections.abc import Callable
from typing import Any

from workbench_child.origins import module_of

PROBE, FILE_PROBE = "__wb_clock__", "__wb_file__"
_MAY_READ_THE_CLOCK = re.compile(r"time|now|today|clock|monotonic|perf_counter", re.IGNORECASE)
_USES_A_FILE = frozenset(
    {"open", "read_text", "read_bytes", "exists", "isfile", "is_file", "isdir", "is_dir", "stat", "realpath", "resolve"}
    | {"getsize", "islink", "is_symlink"}
)
_CLOCKS = ("time", "monotonic", "perf_counter", "process_time")
MAX_ENTROPY_BYTES = 65536  # As many as one call of `crypto.getRandomValues` gives.
_DATES = ("now", "utcnow", "today")
# Gets the clock's name, a function that reads it, and conversions of the reading to seconds and back.
Reader = Callable[[str, Callable[[], Any], Callable[[Any], Any], Callable[[Any], Any]], Any]


def add_chance_probes(tree: ast.AST) -> None:
    """`time.time()` becomes `PROBE(time.time)()`. The probe hands back whatever is not a clock."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            if name in _USES_A_FILE:
                _add_file_probe(node)
            elif _MAY_READ_THE_CLOCK.search(name) and len(node.args) + len(node.keywords) <= 1:
                probe = ast.copy_location(ast.Name(PROBE, ast.Load()), node.func)
                node.func = ast.copy_location(ast.Call(probe, [node.func], []), node.func)


def _add_file_probe(node: ast.Call) -> None:
    """Shows FILE_PROBE the first argument and the receiver, either of which may be the path."""

    def shown(value: ast.expr) -> ast.expr:
        return ast.copy_location(
            ast.Call(ast.copy_location(ast.Name(FILE_PROBE, ast.Load()), value), [value], []), value
        )

    if node.args and not isinstance(node.args[0], ast.Starred):
        node.args[0] = shown(node.args[0])
    if isinstance(node.func, ast.Attribute):
        node.func.value = shown(node.func.value)


def install_probes(read: Reader, note_path: Callable[[str], None]) -> None:
    def file_probe(value: Any) -> Any:
        if type(value) is str or module_of(type(value)).startswith("pathlib"):
            note_path(str(value))
        return value

    def probe(function: Any) -> Any:
        if type(function).__name__ not in ("builtin_function_or_method", "function", "method"):
            return function
        name, owner = getattr(function, "__name__", "").replace("fake_", ""), getattr(function, "__self__", None)
        if name in _DATES and isinstance(owner, type) and module_of(owner) in ("datetime", "freezegun.api"):
            return lambda *args, **keywords: read(
                "time",
                lambda: function(*args, **keywords),
                lambda value: _timestamp(value, name),
                lambda seconds: _date(owner, name, seconds, *args, **keywords),
            )
        if function.__module__ in ("time", "freezegun.api") and name.replace("_ns", "") in _CLOCKS:
            if name.endswith("_ns"):
                return lambda: read(name[:-3], function, lambda value: value / 1e9, lambda seconds: int(seconds * 1e9))
            return lambda: read(name, function, float, float)
        return function

    vars(builtins).update({PROBE: probe, FILE_PROBE: file_probe})
    _watch_entropy(read)


def _watch_entropy(read: Reader) -> None:
    """`secrets`, `uuid` and other libraries draw on SOURCE's behalf, so no probe in its text would see that."""
    draw = os.urandom

    class Urandom:  # Not a function, which as a class attribute would be given `self`.
        __module__ = "os"

        def __init__(self) -> None:
            self.__name__ = self.__qualname__ = "urandom"

        def __call__(self, size: Any, /) -> Any:
            if type(size) is not int or not 0 < size <= MAX_ENTROPY_BYTES:
                return draw(size)
            return read("entropy", lambda: draw(size), bytes.hex, bytes.fromhex)

    os.urandom = Urandom()
    if vars(sys.modules.get("random", os)).get("_urandom") is draw:
        vars(sys.modules["random"])["_urandom"] = os.urandom


def _timestamp(value: Any, name: str) -> float:
    native = sys.modules["_datetime"]  # Which freezegun leaves alone.
    if not issubclass(type(value), native.datetime):
        value = native.datetime(value.year, value.month, value.day, 12)
    if name == "utcnow":
        value = native.datetime.replace(value, tzinfo=native.timezone.utc)
    return float(native.datetime.timestamp(value))


def _date(kind: Any, name: str, seconds: float, *args: Any, **keywords: Any) -> Any:
    return kind.utcfromtimestamp(seconds) if name == "utcnow" else kind.fromtimestamp(seconds, *args, **keywords)


class RandomState:
    """The state of the `random` module, for the calls that draw from it."""

    def __init__(self, *, watched: bool) -> None:
        self.watched = watched
        self.replayed: Any = None  # Where the last of those calls left it.

    def now(self) -> Any:
        module = sys.modules.get("random") if self.watched else None
        return module.getstate() if hasattr(module, "getstate") and module else None

    def describe(self, before: Any) -> dict[str, Any]:
        after = self.now() if before else None
        if after == before:
            return {}
        follows, self.replayed = before == self.replayed, after
        return {} if follows else {"random": list(before[1])}
