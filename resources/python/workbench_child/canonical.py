"""Python values in canonical form. Built-in types are read directly, so no code of the user's runs."""

from __future__ import annotations

import json
import re
from collections import OrderedDict, deque
from enum import Enum
from types import MemberDescriptorType
from typing import Any

from workbench_child.library_text import format_library_value
from workbench_child.new_types import FrozenDict

SAFE = 2**53
# Python refuses to write much longer integers in decimal.
MAX_DECIMAL_BITS = 13_000
INFINITY = float("inf")
ABSENT: Any = object()

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":")).encode
_PLAIN = frozenset({str, bool, type(None)})
_WHOLE = frozenset({int, bool})
_ADDRESS = re.compile(rb" at 0x[0-9a-fA-F]+>")
_ADDRESS_IN_BYTES = re.compile(rb"206174203078(?:3[0-9]|6[1-6])+3e")


def line(value: object) -> bytes:
    # A lone surrogate becomes the escape that JavaScript writes for it.
    return (_encode(value) + "\n").encode("utf-8", "backslashreplace")


def without_addresses(text: bytes) -> bytes:
    """The address in `<Token at 0x7f3a…>` is another in each run."""
    return _ADDRESS_IN_BYTES.sub(b"206174203078303e", _ADDRESS.sub(b" at 0x0>", text))


def scalar(value: Any) -> Any:
    """The canonical form of None, a truth value, a number or a string of exactly that type; else ABSENT."""
    kind = type(value)
    if kind is int:
        if -SAFE < value < SAFE:
            return value
        return ["int", "int", str(value) if value.bit_length() <= MAX_DECIMAL_BITS else hex(value)]
    if kind is float:
        return value if -INFINITY < value < INFINITY else ["float", "float", repr(value)]
    return value if kind in _PLAIN else ABSENT


def is_canonical(items: list[Any]) -> bool:
    """Whether the items are their own canonical forms. Most long lists are, and this is far quicker than a loop."""
    kinds = set(map(type, items))
    if kinds <= _WHOLE:
        return not items or (min(items) > -SAFE and max(items) < SAFE)
    return kinds <= _PLAIN


def contents(value: Any) -> tuple[str, list[Any]] | None:
    """The kind and members of a built-in collection; a mapping's keys and values alternate."""
    kind = type(value)
    for base in (list, tuple, deque):
        if issubclass(kind, base):
            return "seq", list(base.__iter__(value))
    if issubclass(kind, dict):
        pairs = OrderedDict.items(value) if issubclass(kind, OrderedDict) else dict.items(value)
        return "map", [member for pair in pairs for member in pair]
    if issubclass(kind, FrozenDict):
        return "map", [member for pair in FrozenDict.items(value) for member in pair]
    for group in (set, frozenset):
        if issubclass(kind, group):
            return "set", list(group.__iter__(value))
    return None


def fields(value: Any) -> dict[str, Any]:
    """What an object stores in its dictionary and slots."""
    found: dict[str, Any] = {}
    for base in type(value).__mro__[:-1]:
        members = vars(base)
        if "__slots__" in members:
            for name, member in members.items():
                if type(member) is MemberDescriptorType:
                    try:
                        found[name] = member.__get__(value)
                    except AttributeError:
                        continue
    try:
        return {**found, **object.__getattribute__(value, "__dict__")}
    except (AttributeError, TypeError):
        return found


class Snapshot:
    """A variable's value for a trace: bounded, and with anything unknown left opaque."""

    def __init__(self, modules: set[str], limits: dict[str, int], *, reads_libraries: bool = True) -> None:
        self.modules, self.reads_libraries = modules, reads_libraries
        self.most_items, self.most_depth, self.most_values = limits["items"], limits["depth"], limits["values"]
        self.left = 0
        self.open: list[int] = []

    def take(self, value: Any) -> Any:
        self.left = self.most_values
        return self.encode(value)

    def encode(self, value: Any) -> Any:
        made = scalar(value)
        if made is not ABSENT:
            return made if type(made) is not str or len(made) <= 10 * self.most_values else ["cut", "str", None]
        kind = type(value)
        if id(value) in self.open:
            return ["cycle", kind.__name__, len(self.open) - self.open.index(id(value))]
        if self.left <= 0 or len(self.open) >= self.most_depth:
            return ["cut", kind.__name__, None]
        if kind in (bytes, bytearray) and len(value) <= self.most_values:
            return ["bytes", kind.__name__, value.hex()]
        if self.reads_libraries and (text := format_library_value(value)) is not None:
            return ["ref", kind.__name__, text]
        tag, members = self.members(value)
        if members is None:
            return [tag, kind.__name__, None]
        self.left -= len(members) + 1
        if is_canonical(members):
            return [tag, kind.__name__, members]
        self.open.append(id(value))
        encoded = [item if type(item) is _Cut else self.encode(item) for item in members]
        self.open.pop()
        aliased = tag == "seq" and len(members) > 1 and members[0] is members[1] and scalar(members[0]) is ABSENT
        return [tag, kind.__name__, encoded, {"aliased": True}] if aliased else [tag, kind.__name__, encoded]

    def members(self, value: Any) -> tuple[str, list[Any] | None]:
        kind = type(value)
        if kind in (list, tuple) and len(value) > self.most_items:
            half = self.most_items // 2
            return "seq", [*value[:half], _Cut(["cut", "", len(value)]), *value[-half:]]
        if kind in (dict, set, deque) and len(value) > self.most_items:
            return "cut", None
        if (found := contents(value)) is not None:
            return found if len(found[1]) <= self.most_items * (1 + (found[0] == "map")) else ("cut", None)
        if kind.__module__ in self.modules and not issubclass(kind, (Enum, BaseException, type)):
            return "obj", [member for pair in fields(value).items() for member in pair]
        return "opaque", None


class _Cut(list):  # type: ignore[type-arg]
    """Stands for the middle of a long sequence."""
