"""The C trace engine (native/trace.h), for Python."""

import json
import os
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from workbench.errors import WorkbenchError
from workbench.execution._trace import ffi, lib
from workbench.execution.values import ABSENT, Value


class Grade(IntEnum):
    SAME = lib.WB_SAME
    ALIKE = lib.WB_ALIKE
    RESPELLED = lib.WB_RESPELLED
    UNFILLED = lib.WB_UNFILLED
    DIFFERENT = lib.WB_DIFFERENT


class TraceStatus(IntEnum):
    END = lib.WB_END
    PAIRED = lib.WB_PAIRED
    PARTED = lib.WB_PARTED


class Step(NamedTuple):
    line: int  # From 0.
    point: int
    depth: int
    frame: int
    caller: int
    statement: int


@dataclass(frozen=True)
class Element:
    """The first of the most different elements of two values, and the keys and indexes that lead to it."""

    grade: Grade
    path: tuple[Value, ...]
    python: Value
    javascript: Value


def _checked(status: int) -> int:
    if status == lib.WB_NO_MEMORY:
        raise WorkbenchError("There is not enough memory to compare the two programs' values. Use smaller inputs.")
    if status < 0:
        raise WorkbenchError("A run left a damaged record of its values. Check that the temporary folder has room.")
    return status


class Rules:
    def __init__(self, relative: float, absolute: float, *, forgiving: bool) -> None:
        self.tolerances, self.forgiving = (relative, absolute), forgiving
        self.native = ffi.new("wb_rules *", (relative, absolute, forgiving))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Rules, forgiving=self.forgiving), self.tolerances

    def grade(self, python: bytes, javascript: bytes) -> Grade:
        return Grade(
            _checked(lib.wb_compare_values(python, len(python), javascript, len(javascript), self.native, ffi.NULL))
        )

    def first_difference(self, python: bytes, javascript: bytes) -> Element | None:
        found = ffi.new("wb_difference *")
        grade = _checked(lib.wb_compare_values(python, len(python), javascript, len(javascript), self.native, found))
        if grade == Grade.SAME:
            return None
        left, right = (
            json.loads(ffi.unpack(text.text, text.length)) if text.length else ABSENT for text in found.values
        )
        return Element(Grade(grade), tuple(json.loads(ffi.string(found.path))), left, right)


class TraceCursor:
    """A cursor over two trace files."""

    def __init__(self, python: Path, javascript: Path, rules: Rules) -> None:
        self._handle = lib.wb_comparison_open(os.fsencode(python), os.fsencode(javascript), rules.native)
        if self._handle == ffi.NULL:
            _checked(lib.WB_UNREADABLE)
        self._position = lib.wb_comparison_position(self._handle)

    def next(self, *, every: bool = False) -> TraceStatus:
        return TraceStatus(_checked(lib.wb_comparison_next(self._handle, every)))

    def skip(self, side: int, depth: int, first: int, last: int) -> None:
        _checked(lib.wb_comparison_skip(self._handle, side, depth, first, last))

    def step(self, side: int) -> None:
        _checked(lib.wb_comparison_step(self._handle, side))

    def current(self, side: int) -> Step:
        return _step(self._position.current[side])

    def previous(self, side: int) -> Step:
        return _step(self._position.previous[side])

    def grades(self) -> dict[int, int]:
        """The grade of each variable that both current steps hold, by slot."""
        position = self._position
        return {position.slots[at]: position.grades[at] for at in range(position.count)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        lib.wb_comparison_close(self._handle)


def _step(native: Any) -> Step:
    return Step(native.index, native.point, native.depth, native.frame, native.caller, native.statement)
