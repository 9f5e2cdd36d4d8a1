"""Numbers for the objects, functions and collections that calls share."""

from __future__ import annotations

from typing import Any
from weakref import ref


class UnreplayableError(Exception):
    """The call cannot be repeated on the port; the message says why."""


class _Weak(ref):  # type: ignore[type-arg]
    __slots__ = ("address", "number")
    address: int
    number: int


class Handles:
    """While the tests run it holds weakly what it can, so that their objects die when they would have."""

    def __init__(self, *, weak: bool) -> None:
        self.weak = weak
        self.numbers: dict[int, int] = {}  # By id.
        self.values: dict[int, Any] = {}
        self.described: set[int] = set()  # What the tests made, which a replay builds from its definition.
        self.scripted: set[int] = set()  # Those of them whose every use by SOURCE is a callback.
        self.dead: list[int] = []
        self.count = 0

    def fresh(self) -> int:
        self.count += 1
        return self.count

    def bind(self, number: int, value: object) -> int:
        self.numbers[id(value)] = number
        if self.weak and type(value).__weakrefoffset__ and not isinstance(value, set):
            weak = _Weak(value, self._died)
            weak.address, weak.number = id(value), number
            value = weak
        self.values[number] = value
        return number

    def add(self, value: object) -> int:
        return self.bind(self.fresh(), value)

    def get(self, number: int) -> Any:
        value = self.values.get(number)
        return value() if type(value) is _Weak else value

    def release(self, number: int) -> None:
        if number in self.values:
            value = self.values.pop(number)
            address = value.address if type(value) is _Weak else id(value)
            if self.numbers.get(address) == number:
                del self.numbers[address]

    def _died(self, weak: _Weak) -> None:
        self.release(weak.number)
        self.dead.append(weak.number)
