"""Definitions of what the tests make and hand to SOURCE, from which a replay builds its counterpart.

Data is copied. Functions are scripted: their counterparts answer as the recorded ones did.
"""

from __future__ import annotations

from abc import ABCMeta
from collections import Counter, OrderedDict, defaultdict, deque
from enum import Enum
from functools import cached_property
from types import (
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import TYPE_CHECKING, Any

from workbench_child.boundary import BOUND, MUTABLE, Encoder, base_value, frame_of, is_iterator
from workbench_child.callables import ASYNC_GENERATOR, COROUTINE, GENERATOR, defaults_of, signature_text
from workbench_child.canonical import ABSENT, contents, fields, scalar
from workbench_child.handles import UnreplayableError
from workbench_child.library_values import RECIPES, VALUES
from workbench_child.new_types import FrozenDict, Sentinel
from workbench_child.origins import (
    HEAP_TYPE,
    class_name,
    is_installed,
    is_listed,
    is_standard,
    look_up,
    module_of,
    unwrapped,
)

if TYPE_CHECKING:
    from workbench_child.recorder import Recorder

Definition = dict[str, Any]
MAX_NESTING = 40  # A longer chain of objects is described, and built, by a loop.
# What making a class adds to it, and what only the collector calls.
_AUTOMATIC = frozenset(
    {"__dict__", "__weakref__", "__module__", "__qualname__", "__abstractmethods__", "_abc_impl", "__classcell__"}
    | {"__orig_bases__", "__parameters__", "_is_protocol", "__annotations__", "__dataclass_fields__", "__del__"}
    | {"__dataclass_params__", "__slotnames__", "__firstlineno__", "__static_attributes__", "__classdictcell__"}
    | {"__subclasshook__", "__annotate_func__", "__annotations_cache__", "__orig_class__", "pytestmark"}
    | {"__annotate__", "__type_params__", "__classdict__", "__conditional_annotations__"}
)
# These ran when the class or its instances were made, which a replay does not do again.
_OF_MAKING = frozenset({"__init_subclass__", "__set_name__", "__prepare__"})
_ENUM_MAKING = frozenset({"__new__", "__init__", "_generate_next_value_", "__new_member__", "_new_member_"})
_METHODS = (FunctionType, staticmethod, classmethod, property, cached_property)
_SEQUENCES = (list, tuple, str, bytes, range, bytearray)


def is_copied(name: object) -> bool:
    return type(name) is str and name not in _AUTOMATIC


class NamingEncoder(Encoder):
    """Gives a handle to what SOURCE hands out, and a definition to what the tests hand in."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder.handles, recorder.origins)
        self.recorder = recorder
        self.containers: dict[int, Any] = {}  # Those that cross for the first time.
        self.owned: list[int] = []  # Those of them that are part of something that the tests defined.
        self.objects: dict[int, Any] = {}
        self.deferred: list[tuple[Definition, dict[str, Any], bool]] = []
        self.depth = 0  # Of definitions within definitions.
        self.defining = False

    def container(self, value: object) -> int:
        if self.outgoing and issubclass(type(value), dict):
            self.recorder.looks.note_dict(value)
        number = self.handles.numbers.get(id(value))
        if number is None:
            number = self.handles.add(value)
            self.containers[number] = value
            if self.outgoing and (type(value) is defaultdict or type(value) is Counter):
                self.recorder.received.add(number)
            if self.defining:
                self.owned.append(number)
        return number

    def touch(self, number: int, value: object) -> None:
        self.used.add(number)
        is_theirs = number in self.handles.described and not self.origins.owns(type(value))
        if is_theirs or (len(self.open) < 2 and not self.depth):
            self.objects[number] = value

    def instance(self, value: Any, placed: bool) -> Any:
        """A replay has to hash a key of the tests' as it builds the dict, before any callback could say how."""
        encoded = super().instance(value, placed)
        hashing = look_up(type(value), "__hash__")
        if not placed and encoded[0] == "obj" and id(hashing) in self.handles.numbers and not self.outgoing:
            encoded[3:] = [{**(encoded[3] if len(encoded) > 3 else {}), "hash": str(hash(value))}]
        return encoded

    def meet(self, value: Any, placed: bool) -> int | None:
        recorder, handles = self.recorder, self.handles
        frame = frame_of(value)
        if frame is not None and (known := recorder.running.get(id(frame))):
            return handles.bind(known.number, value)
        if not self.outgoing:
            return self.define(value)
        if not placed:
            return None
        number = handles.add(value)
        self.fresh.add(number)
        recorder.note_handed_out(number, value)
        return number

    def define(self, value: Any, describe: Any = None) -> int:
        handles, kind = self.handles, type(value)
        if kind in BOUND:
            key = id(value.__self__), id(value.__func__) if kind is MethodType else value.__name__
            first = self.recorder.bound.setdefault(key, value)
            if first is not value and id(first) in handles.numbers:
                return handles.numbers[id(first)]
        number = handles.add(value)
        handles.described.add(number)
        if issubclass(kind, BaseException) and value.__traceback__ and not kind.__weakrefoffset__:
            self.recorder.passing.append(number)  # Its traceback would keep the tests' variables alive.
        outer, self.open, outgoing, self.outgoing = self.open, [], self.outgoing, False
        # The tests leave the inside of a copy of one of SOURCE's objects alone.
        defining, self.defining = self.defining, not self.origins.owns(kind)
        self.depth += 1
        try:
            self.recorder.definitions[number] = (describe or self.describe)(number, value)
            while self.depth == 1 and self.deferred:
                described, stored, self.defining = self.deferred.pop()
                described["fields"] = self.each(stored)
        except BaseException:
            handles.release(number)
            raise
        finally:
            self.open, self.outgoing = outer, outgoing
            self.defining = defining
            self.depth -= 1
        return number

    def describe(self, number: int, value: Any) -> Definition:
        kind = type(value)
        if issubclass(kind, type):
            return self.class_as_it_is(number, value)
        if issubclass(kind, ModuleType):
            raise UnreplayableError(f"the module {value.__name__} has no counterpart in JavaScript")
        if kind is object:
            return {"kind": "token"}
        if kind is Sentinel:
            return {**self.made("builtins:sentinel", [value.__name__], {"repr": repr(value)}), "token": True}
        if kind is FunctionType:
            return self.function(number, value)
        if kind is MethodType and not self.is_named_method(value):
            return self.made("types:MethodType", [value.__func__, value.__self__])
        if kind in BOUND:
            return self.made("builtins:getattr", [value.__self__, value.__name__])
        if kind is property:
            return self.made("builtins:property", [value.fget, value.fset, value.fdel])
        if kind in (staticmethod, classmethod, cached_property):
            return self.made(class_name(kind), [value.func if kind is cached_property else value.__func__])
        if class_name(kind) in RECIPES and (recipe := RECIPES[class_name(kind)](value)):
            return self.made(**recipe)
        if (frame := frame_of(value)) is not None or kind.__name__ == "generator":
            return self.generator(number, frame)
        if is_iterator(value) or module_of(kind) == "operator":
            return self.reduced(value)
        if kind.__flags__ & HEAP_TYPE and _is_only_fields(kind):
            return self.plain_object(number, value)
        if issubclass(kind, BaseException):
            return self.plain_object(number, value)
        raise UnreplayableError(
            f"the type {module_of(kind)}.{kind.__name__} has no counterpart in JavaScript".replace("builtins.", "")
        )

    def each(self, named: dict[str, Any]) -> dict[str, Any]:
        """Leaves out what cannot be copied. If SOURCE needs it, the call fails its repeat in Python."""
        encoded = {}
        for name, item in list(named.items()):
            try:
                if is_copied(name) or type(item) is property:
                    encoded[name] = self.encode(item)
            except UnreplayableError:
                self.open.clear()
        return encoded

    def made(self, make: str, args: Any = (), keywords: Any = None, then: Any = ()) -> Definition:
        return {
            "kind": "made",
            "make": ["ref", "library", make],
            "args": list(map(self.encode, args)),
            "keywords": {name: self.encode(item) for name, item in (keywords or {}).items()},
            "then": [[name, list(map(self.encode, given))] for name, *given in then],
        }

    def reduced(self, value: Any) -> Definition:
        """A built-in iterator tells what it has left without advancing."""
        try:
            maker, args, *state = value.__reduce__()
        except TypeError:
            raise UnreplayableError(f"a {type(value).__name__} cannot be read without advancing it") from None
        if maker in (zip, map) and state:
            return self.made(class_name(maker), args, {"strict": state[0]})
        if state and state[0] is not None:
            if maker is iter and type(args[0]) in _SEQUENCES:
                args = [args[0][state[0] :] if state[0] else args[0]]
            elif type(value).__name__ == "chain":
                return self.made("itertools:chain", [*state[0][1:], *maker(*state[0][0].__reduce__()[1])])
            elif maker is reversed:
                maker, args = iter, [[args[0][at] for at in range(state[0], -1, -1)]]
            elif state[0]:
                raise UnreplayableError(f"a {type(value).__name__} that has begun cannot be copied")
        keywords = {}
        if type(maker).__name__ == "partial":  # A methodcaller with keywords.
            maker, args, keywords = maker.func, maker.args + args, maker.keywords
        return self.made(self.origins.library_name(maker) or "", args, keywords)

    def generator(self, number: int, frame: Any) -> Definition:
        if frame is None:
            return self.made("builtins:iter", [()])
        if frame.f_code.co_filename in self.origins.files:
            raise UnreplayableError("the generator that it is given did not come from a recorded call")
        self.recorder.scripts.add_generator(number, frame)
        return {"kind": "iterator"}

    def is_named_method(self, method: MethodType) -> bool:
        """Whether the port has it as a method of its own, of SOURCE's or a library's."""
        function, owner = method.__func__, method.__self__
        is_known = self.origins.is_own_code(unwrapped(function)) or self.origins.library_name(function)
        return bool(is_known) and (isinstance(owner, type) or look_up(type(owner), method.__name__) is function)

    def function(self, number: int, function: FunctionType) -> Definition:
        if self.origins.is_own_code(function):
            raise UnreplayableError(
                f"the function {function.__name__} that it is given did not come from a recorded call"
            )
        self.recorder.scripts.add_function(number, function)
        flags = function.__code__.co_flags
        is_library = _is_library(function.__module__)
        defaults = {name: item for name, item in defaults_of(function).items() if scalar(item) is not ABSENT}
        return {
            "kind": "function",
            "name": function.__name__,
            "qualname": function.__qualname__,
            "module": function.__module__,
            "doc": None if is_library else function.__doc__,
            "signature": signature_text(function, bound=False),
            "defaults": self.each(defaults),
            "generator": bool(flags & (GENERATOR | ASYNC_GENERATOR)),
            "coroutine": bool(flags & COROUTINE),
            "fields": {} if is_library else self.each(vars(function)),
        }

    def class_as_it_is(self, number: int, kind: Any) -> Definition:
        is_library, stored = _is_library(module_of(kind)), dict(vars(kind))
        if any(map(self.origins.is_own_code, stored.values())) and self.origins.owns(kind):
            raise UnreplayableError(f"the class {kind.__name__} cannot be reached by name")
        body, later = {}, {}
        for name, member in stored.items():
            shape = type(member)
            if name in _OF_MAKING or shape in (MemberDescriptorType, GetSetDescriptorType):
                continue
            if name == "__doc__" and module_of(shape) == "dataclasses":  # Computed on first use.
                continue
            if is_library and (name in ("__new__", "__init__") or (name[0] == "_" and name[-1] != "_")):
                continue
            if shape in _METHODS or scalar(member) is not ABSENT or name == "__slots__":
                body[name] = member
            else:
                later[name] = member
        if issubclass(kind, Enum):
            body = {name: item for name, item in body.items() if name not in _ENUM_MAKING and type(item) in _METHODS}
            body.update({name: member._value_ for name, member in kind.__members__.items()})
            later = {}
        elif issubclass(kind, tuple) and "_fields" in stored:
            body, later = {}, {}
        return {**self.class_statement(kind, body, {}), "later": self.each(later)}

    def class_statement(self, kind: Any, body: dict[str, Any], keywords: dict[str, Any]) -> Definition:
        # A class can be made its own metaclass afterwards.
        metaclass = keywords.pop("metaclass", kind.__base__ if type(kind) is kind else type(kind))
        if class_name(metaclass) == "typing:_ProtocolMeta":
            metaclass = ABCMeta
        body = {
            name: item
            for name, item in body.items()
            if not (type(item) is FunctionType and item.__module__ == "typing")
        }
        described = {
            "kind": "class",
            "name": kind.__name__,
            "qualname": kind.__qualname__,
            "module": module_of(kind),
            "bases": [self.kind(base) for base in kind.__bases__ if module_of(base) != "typing"],
            "metaclass": self.kind(metaclass),
            "keywords": self.each(keywords),
            "body": self.each(body),
        }
        if "__dataclass_fields__" in vars(kind):
            described["dataclass"] = list(kind.__dataclass_fields__)
        return described

    def plain_object(self, number: int, value: Any) -> Definition:
        kind = type(value)
        described = {"kind": "object", "class": self.kind(kind)}
        if not self.origins.is_derived(kind) and not self.origins.is_portable(kind):
            self.handles.scripted.add(number)
        if issubclass(kind, BaseException):
            described["args"] = self.encode(BaseException.args.__get__(value))  # type: ignore[attr-defined]
        elif (plain := base_value(value)) is not ABSENT:
            described["value"] = self.encode(plain)
        elif (held := contents(value)) is not None:
            described["contents"] = [held[0], kind.__name__, self.members(held, *held, True)]
        elif base := next((base for base in kind.__mro__ if class_name(base) in VALUES), None):
            described["parts"] = self.library_value(value, class_name(base), True)
        elif base := next((base for base in kind.__mro__ if class_name(base) in RECIPES), None):
            if not (recipe := RECIPES[class_name(base)](value)):
                raise UnreplayableError(f"the type {kind.__name__} has no counterpart in JavaScript")
            described["made"] = self.made(**recipe)
        stored = copied_fields(value)
        if type(look_up(kind, "__dict__")) is GetSetDescriptorType and type(vars(value)) is not dict:
            described["storage"] = self.encode(vars(value))
        if issubclass(kind, defaultdict):
            stored["default_factory"] = value.default_factory
        if self.depth < MAX_NESTING:
            return {**described, "fields": self.each(stored)}
        self.deferred.append((described, stored, self.defining))
        return described


def copied_fields(value: object) -> dict[str, Any]:
    """A scripted library object's own state is of no use, since its methods answer from the recording."""
    stored = fields(value)
    if not _is_scripted_library(type(value)):
        return stored
    unread = (*BOUND, *MUTABLE) if is_standard(module_of(type(value))) else BOUND
    return {
        name: item
        for name, item in stored.items()
        if name[:1] != "_" and name != "method_calls" and not issubclass(type(item), unread)
    }


def _is_scripted_library(kind: type) -> bool:
    modules = {module_of(base) for base in kind.__mro__[:-1]}
    return any(_is_library(module) and not is_listed(module) for module in modules)


def _is_library(module: object) -> bool:
    return type(module) is str and (is_standard(module) or is_installed(module))


def _is_only_fields(kind: type) -> bool:
    """Whether its instances hold nothing that Python code cannot see."""
    for base in kind.__mro__[:-1]:
        is_native = any(
            type(item) is WrapperDescriptorType and item.__objclass__ is base for item in vars(base).values()
        )
        is_known = base in (list, tuple, dict, set, frozenset, deque, defaultdict, OrderedDict, str, int, float, bytes)
        if is_known or base is FrozenDict or class_name(base) in VALUES or class_name(base) in RECIPES:
            return True
        if is_native and not issubclass(base, (BaseException, bytearray)) and class_name(base) != "datetime:tzinfo":
            return False
    return True
