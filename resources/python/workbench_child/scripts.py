"""The tests' functions and generators that SOURCE has been handed, found again from their frames."""

from __future__ import annotations

from types import FrameType, FunctionType
from typing import Any, NamedTuple

from workbench_child.callables import could_be_running, first_argument
from workbench_child.canonical import ABSENT
from workbench_child.handles import Handles
from workbench_child.origins import is_standard

# Closures of one code that are searched for the one that runs, the latest first.
MAX_CANDIDATES = 200


class Running(NamedTuple):
    """A generator that has a handle and has not ended."""

    number: int
    frame: FrameType  # Kept, so that its id stays true.


class Scripts:
    def __init__(self, handles: Handles, running: dict[int, Running]) -> None:
        self.handles, self.running = handles, running
        self.codes: dict[int, list[int]] = {}  # The handles of the functions that have each code, by its id.
        self._kept: list[Any] = []

    def _numbers(self, code: Any) -> list[int]:
        if id(code) not in self.codes:
            self.codes[id(code)] = []
            self._kept.append(code)
        return self.codes[id(code)]

    def add_function(self, number: int, function: FunctionType) -> None:
        self.handles.scripted.add(number)
        self._numbers(function.__code__).append(number)

    def watch_code(self, code: Any) -> None:
        self._numbers(code)

    def add_generator(self, number: int, frame: FrameType) -> None:
        self._numbers(frame.f_code)
        self.handles.scripted.add(number)
        self.running[id(frame)] = Running(number, frame)

    def candidates(self, frame: FrameType) -> list[tuple[int, FunctionType]]:
        """The functions that the frame may belong to, the latest first."""
        numbers = self.codes[id(frame.f_code)]
        found = []
        for number in numbers[: -MAX_CANDIDATES - 1 : -1]:
            function = self.handles.get(number)
            if function is None:
                numbers.remove(number)
                continue
            if not self._is_on_another_object(function, frame) and could_be_running(function, frame):
                found.append((number, function))
        return found

    def _is_on_another_object(self, function: FunctionType, frame: FrameType) -> bool:
        """SOURCE may have objects of its own of a library's class that the tests also use."""
        if "." not in function.__qualname__ or not is_standard(function.__module__):
            return False
        receiver = first_argument(frame)
        return receiver is not ABSENT and self.handles.numbers.get(id(receiver)) not in self.handles.described
