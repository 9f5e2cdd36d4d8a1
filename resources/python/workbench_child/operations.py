"""What each recorded operation means in Python."""

from __future__ import annotations

from functools import partial, reduce
from importlib import import_module
from types import ModuleType
from typing import Any

from workbench_child.boundary import public_fields
from workbench_child.canonical import ABSENT, fields
from workbench_child.handles import UnreplayableError
from workbench_child.origins import look_up


def advance(iterator: Any, name: str, *given: Any) -> tuple[bool, Any]:
    """Whether the iterator has ended, and the item or what it returned. `name` is next, send, throw or close."""
    try:
        return name == "close", next(iterator) if name == "next" else getattr(iterator, name)(*given)
    except StopIteration as stop:
        return True, stop.value


async def advance_async(iterator: Any, name: str) -> tuple[bool, Any]:
    if name == "close":
        return True, await iterator.aclose()
    try:
        return False, await iterator.__anext__()
    except StopAsyncIteration:
        return True, None


def derives_from(value: Any, name: str) -> bool:
    """Whether the class, or the object's, has a base of that name."""
    kind = value if issubclass(type(value), type) else type(value)
    return any(base.__name__ == name for base in kind.__mro__)


def store(owner: Any, name: str, value: Any) -> None:
    """Sets or removes what the object holds, without running its `__setattr__` or a property."""
    if issubclass(type(owner), type):
        type.__delattr__(owner, name) if value is ABSENT else type.__setattr__(owner, name, value)
    elif type(member := look_up(type(owner), name)).__name__ == "member_descriptor":
        member.__delete__(owner) if value is ABSENT else member.__set__(owner, value)
    elif value is ABSENT:
        object.__getattribute__(owner, "__dict__").pop(name, None)
    else:
        dict.__setitem__(object.__getattribute__(owner, "__dict__"), name, value)


class Operations:
    def __init__(self) -> None:
        self.originals: dict[tuple[int, str], Any] = {}  # What each name held before the tests patched it.

    def member(self, owner: Any, name: str) -> Any:
        """A recording names SOURCE's own function even while a patch hides it."""
        original = self.originals.get((id(owner), name), ABSENT)
        if original is ABSENT:
            return getattr(owner, name)
        return original.__get__(None, owner) if isinstance(owner, type) and hasattr(original, "__get__") else original

    def find(self, module: ModuleType | None, path: str) -> Any:
        try:
            return reduce(self.member, path.split(".") if path else [], module)
        except AttributeError:
            raise UnreplayableError(f"{path} cannot be reached by name") from None

    def patch(self, call: dict[str, Any], owner: Any, args: list[Any]) -> None:
        name = call["name"]
        value = args[0] if args else ABSENT
        if call.get("restores"):
            if (id(owner), name) not in self.originals:
                return
            value = self.originals.pop((id(owner), name))
        elif isinstance(owner, (type, ModuleType)) or call["on"][1] == "named":
            stored = vars(owner) if isinstance(owner, type) else fields(owner)
            self.originals.setdefault((id(owner), name), stored.get(name, ABSENT))
        store(owner, name, value)

    def prepare(self, call: dict[str, Any], on: Any, via: Any) -> Any:
        op, name = call["op"], call["name"]
        if op == "next":
            return partial(advance_async, on, name) if call.get("async") else partial(advance, on, name)
        if op == "is":
            return partial(derives_from, on, name)
        if op == "define":
            return lambda: None
        if op == "copy":
            return partial(getattr(import_module("copy"), name), on)
        if name == "__dict__":
            return partial(public_fields, on)
        if via is not None:
            member = self.originals.get((id(via), name), vars(via).get(name))
            if op != "call":
                return partial(getattr(member, f"__{op}__"), on)
            return member.__get__(None, on) if type(member) is classmethod else member.__get__(on, type(on))
        if op in ("get", "set", "delete"):
            work: Any = {"get": getattr, "set": setattr, "delete": delattr}[op]
            return partial(work, on, name)
        if op == "new" or name == "__call__":
            return on
        return self.member(on, name)
