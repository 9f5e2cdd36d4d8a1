"""Naming what is called, in the terms of a recording: an operation, what it acts on, and a name."""

from __future__ import annotations

from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench_child.boundary import BOUND, MUTABLE
from workbench_child.callables import signature
from workbench_child.canonical import ABSENT
from workbench_child.origins import Place, look_up, unwrapped

if TYPE_CHECKING:
    from workbench_child.recorder import Recorder

# Python's own protocols, which a port written by hand has no reason to keep.
_INTERNAL = frozenset(
    {"__getattribute__", "__getattr__", "__setattr__", "__delattr__", "__init_subclass__", "__class_getitem__"}
    | {"__set_name__", "__get__", "__set__", "__delete__", "__reduce__", "__reduce_ex__", "__getstate__", "__new__"}
    | {"__setstate__", "__post_init__", "__getnewargs__", "__dir__", "__instancecheck__", "__subclasscheck__"}
)


class Target(NamedTuple):
    head: dict[str, Any]
    on: Any
    skipped: int = 0  # How many of the arguments stand for `on`.


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Targets:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder, self.origins, self.handles = recorder, recorder.origins, recorder.handles
        self.aliases: dict[int, Place] = {}  # Where the tests last took each function from.

    def is_shared(self, value: Any) -> bool:
        """Whether the port has a counterpart of it, on which what the tests do with it can be repeated."""
        kind = type(value)
        if issubclass(kind, type):
            return self.origins.is_derived(value) or self.origins.is_derived(kind)
        number = self.handles.numbers.get(id(value))
        if number is not None and number not in self.handles.scripted and not issubclass(kind, MUTABLE):
            return True
        return self.origins.is_derived(kind) or (id(value) in self.origins.places and callable(value))

    def of_callable(self, function: Any, spelled: str, args: tuple[Any, ...]) -> Target | None:
        """`spelled` is the last name in the tests' expression for it."""
        kind, origins = type(function), self.origins
        if issubclass(kind, type):
            return self.construction(function)
        if origins.is_derived(kind):
            method = look_up(kind, "__call__")
            return self.method(function, "__call__", method) if not self.is_theirs(method) else None
        place = origins.places.get(id(function))
        if place is not None:
            return self.at_place(function, self.aliases.get(id(function), place), args)
        number = self.handles.numbers.get(id(function))
        if number is not None and number not in self.handles.described:
            head = {"op": "call", "name": "__call__", **signature(function, bound=kind in BOUND)}
            return Target(head, function)
        if kind in BOUND and not isinstance(function.__self__, ModuleType) and self.is_shared(function.__self__):
            return self.bound(function, spelled)
        return None

    def is_theirs(self, member: Any) -> bool:
        """Whether the tests wrote the method, which then runs as their code."""
        function = member.__func__ if type(member) in (staticmethod, classmethod) else member
        return type(function) is FunctionType and function.__globals__.get("__name__") in self.recorder.test_modules

    def construction(self, kind: Any) -> Target:
        maker = look_up(kind, "__init__")
        if type(maker) is not FunctionType:
            maker = look_up(kind, "__new__")
        head = {"op": "new", "name": kind.__name__, **signature(maker, bound=True)}
        if issubclass(kind, BaseException) or hasattr(kind, "_fields") or hasattr(kind, "_member_map_"):
            head["internal"] = True
        return Target(head, kind)

    def at_place(self, function: Any, place: Place, args: Any) -> Target:
        owner, name, role = place
        if type(owner) is str:
            inner = unwrapped(function)
            home = inner.__module__ if type(inner) is FunctionType else owner
            described = signature(function, bound=type(function) in BOUND)
            return Target({"op": "call", "name": name, "home": home, **described, "on": ["ref", "module", owner]}, None)
        if name == "__new__" or role == "call" or not args or not _belongs(args[0], owner):
            return Target(self.marked({"op": "call", "name": name, **signature(function)}, owner), owner)
        if role != "method":
            return Target({"op": role, "name": name, "property": True, **_via(args[0], owner, name)}, args[0], 1)
        head = self.method(args[0], name, function).head
        return Target({**head, **_via(args[0], owner, name)}, args[0], 1)

    def bound(self, method: Any, spelled: str) -> Target | None:
        receiver, function = method.__self__, getattr(method, "__func__", method)
        if self.is_theirs(function):
            return None
        kinds = (*receiver.__mro__, *type(receiver).__mro__) if isinstance(receiver, type) else type(receiver).__mro__
        own_name = getattr(function, "__name__", spelled)
        for name in (spelled, own_name):
            for base in kinds:
                member = vars(base).get(name, ABSENT)
                is_native = function is method and type(member).__name__.endswith("_descriptor") and name == own_name
                if is_native or member is function or (type(member) is classmethod and member.__func__ is function):
                    return Target(
                        {**self.method(receiver, name, function).head, **_via(receiver, base, name)}, receiver
                    )
        if place := self.origins.places.get(id(function)):
            return self.at_place(function, place, [receiver])._replace(skipped=0) if place.role == "method" else None
        return self.method(receiver, spelled, function) if spelled else None

    def method(self, receiver: Any, name: str, function: Any) -> Target:
        head = {"op": "call", "name": name, **signature(function, bound=True)}
        code = getattr(function, "__code__", None)
        if code is not None and code.co_filename not in self.origins.files and is_dunder(name):
            head["generated" if name in ("__eq__", "__lt__", "__le__", "__gt__", "__ge__") else "internal"] = True
        elif code is None and (isinstance(receiver, tuple) or hasattr(type(receiver), "_member_map_")):
            head["internal"] = True
        return Target(self.marked(head, receiver), receiver)

    def marked(self, head: dict[str, Any], receiver: Any) -> dict[str, Any]:
        name, kind = head["name"], type(receiver)
        is_function = callable(receiver) and not issubclass(kind, type) and not self.origins.is_derived(kind)
        if name in _INTERNAL or is_function or (issubclass(kind, BaseException) and is_dunder(name)):
            head["internal"] = True
        return head


def _belongs(receiver: Any, owner: type) -> bool:
    return any(base is owner for base in (*type(receiver).__mro__, *(receiver.__mro__ if _is_class(receiver) else ())))


def _is_class(value: Any) -> bool:
    return issubclass(type(value), type)


def _via(receiver: Any, owner: type, name: str) -> dict[str, Any]:
    """The class whose member is meant, where looking the name up would find another, as after `super()`."""
    member = vars(owner).get(name, ABSENT)
    if _is_class(receiver) and type(member) is classmethod:
        return {} if look_up(receiver, name) is member else {"via": owner}
    is_hidden = _is_class(receiver) and look_up(receiver, name) is not ABSENT
    return {"via": owner} if is_hidden or name == "__init__" or look_up(type(receiver), name) is not member else {}
