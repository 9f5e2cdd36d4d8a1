"""Values that cross between the tests and SOURCE, in full and with their identity."""

from __future__ import annotations

import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping, Set
from enum import Enum
from types import (
    AsyncGeneratorType,
    BuiltinFunctionType,
    GeneratorType,
    GenericAlias,
    MethodType,
    MethodWrapperType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

from workbench_child.canonical import ABSENT, contents, fields, is_canonical, scalar
from workbench_child.handles import Handles, UnreplayableError
from workbench_child.library_values import VALUES, parts_of
from workbench_child.new_types import FrozenDict, Sentinel, TypeAliasType, UnionType
from workbench_child.origins import Origins, class_name, look_up, module_of
from workbench_child.set_order import plan_insertion

MAX_DEPTH = 250
MAX_VALUES = 5_000_000
CHARACTERS_A_PART = 20
_TOO_LARGE = f"a value has more than {MAX_VALUES:,} parts"
# Objects nested deeper than this are known by identity alone, until the tests read from them.
MAX_OBJECT_DEPTH = 60
MUTABLE = (list, dict, set, deque, bytearray)
MAX_INHERITED_MEMBERS = 2000
IDENTITY, CONTENTS, TEXT = "<id>", "<contents>", "<text>"
BOUND = (MethodType, BuiltinFunctionType, MethodWrapperType)
_COLLECTIONS = frozenset(
    map(id, (list, tuple, dict, set, frozenset, deque, defaultdict, OrderedDict, Counter, FrozenDict))
)
_TYPE_EXPRESSIONS = frozenset(map(id, (GenericAlias, TypeAliasType, UnionType)))  # Compared by their text.
_VIEWS = ("dict_keys", "dict_values", "dict_items", "odict_keys", "odict_values", "odict_items")
_MODULE_MACHINERY = ("__builtins__", "__spec__", "__loader__")
_RECORD_MARKERS = ("__dataclass_fields__", "__attrs_attrs__", "__pydantic_fields_set__")
_FACTORIES = frozenset(map(id, (int, float, str, list, set, dict)))


def is_iterator(value: object) -> bool:
    kind = type(value)
    stock = module_of(kind) in ("builtins", "itertools", "_collections", "collections")
    return stock and (hasattr(kind, "__next__") or hasattr(kind, "__anext__"))


def frame_of(value: Any) -> Any:
    """The frame of a generator that has not ended."""
    if type(value) is GeneratorType:
        return value.gi_frame
    return value.ag_frame if type(value) is AsyncGeneratorType else None


def public_fields(value: object) -> SimpleNamespace:
    return SimpleNamespace(**{name: item for name, item in fields(value).items() if not name.startswith("_")})


def is_record(kind: type) -> bool:
    """Return whether `kind` is a dataclass, an attrs class or a pydantic model."""
    return any(look_up(kind, name) is not ABSENT for name in _RECORD_MARKERS)


def base_value(value: Any) -> Any:
    """What an instance of a subclass of str, int, float or bytes is as one of those; else ABSENT."""
    for base in (int, float, str, bytes):
        if issubclass(type(value), base):
            return base.__getnewargs__(value)[0]
    return bytes(value) if issubclass(type(value), bytearray) else ABSENT


class Encoder:
    """Encodes the values of one call. This one gives out no handles: a repeat takes them from the recording."""

    def __init__(self, handles: Handles, origins: Origins) -> None:
        self.handles, self.origins = handles, origins
        self.outgoing = False  # Whether the value comes from SOURCE.
        self.fresh: set[int] = set()  # Objects whose fields are compared in depth.
        self.used: set[int] = set()
        self.open: list[int] = []
        self.reentered: set[int] = set()  # The ids of open tuples that were reached again through their members.
        self.namespace_ids: set[int] = set()  # The members of `open` that are namespaces.
        self.left = MAX_VALUES

    def encode(self, value: Any, *, placed: bool = True) -> Any:
        """`placed` is false inside sets and keys, where the port's counterpart of a new object cannot be found."""
        made = scalar(value)
        kind = type(value)
        if kind is str or kind is bytes or kind is bytearray:
            self.spend(len(value) // CHARACTERS_A_PART)
        if made is not ABSENT:
            return made
        if id(kind) in _COLLECTIONS:
            return self.collection(value, placed)
        if kind is bytes:
            return ["bytes", "bytes", value.hex()]
        if kind is bytearray:
            return ["bytes", "bytearray", value.hex(), {"id": self.container(value)}]
        if issubclass(kind, type):
            return self.kind(value)
        if issubclass(kind, Enum):
            return self.member(value)
        if (
            issubclass(kind, tuple)
            and (hasattr(kind, "_fields") or hasattr(kind, "n_fields"))
            and class_name(kind) not in VALUES
        ):
            return self.encode_named_tuple(value, placed)
        if self.origins.is_derived(kind):
            return self.instance(value, placed)
        return self.other(value, placed)

    # ---- What only a recording does.

    def container(self, value: object) -> int:
        return self.handles.numbers.get(id(value), 0)

    def meet(self, value: object, placed: bool) -> int | None:
        """The handle for something that crosses for the first time."""
        return None

    def touch(self, number: int, value: object) -> None:
        self.used.add(number)

    # ----

    def handle(self, value: object, placed: bool) -> int | None:
        number = self.handles.numbers.get(id(value)) or self.meet(value, placed)
        if number is not None:
            self.touch(number, value)
        return number

    def by_name(self, value: object) -> Any:
        """For what the tests took from one of SOURCE's modules or classes unseen."""
        if self.outgoing or id(value) in self.handles.numbers:
            return None
        name = self.origins.name_of(value)
        return ["ref", "named", name] if name else None

    def spend(self, parts: int) -> None:
        self.left -= parts
        if self.left < 0:
            raise UnreplayableError(_TOO_LARGE)

    def kind(self, value: type) -> Any:
        if id(value) in self.origins.classes:
            return ["ref", "class", self.origins.name_of(value)]
        name = VALUES.get(class_name(value), {}).get("class")
        if name is None and id(value) not in self.handles.numbers and self.origins.is_portable(value):
            name = self.origins.library_name(value)
        if name:
            return ["ref", "library", name]
        return ["ref", "type", self.handle(value, True), {"name": value.__name__}]

    def member(self, value: Any) -> Any:
        kind, stored = type(value), fields(value)
        plain = self.encode(stored["_value_"])
        if self.origins.is_portable(kind):
            return plain
        home = self.kind(kind)
        extra = {"class": home[2]} if home[1] == "class" else {"type": home}
        if isinstance(value, (int, str)):  # It equals its value.
            extra["isValue"] = True
        return ["ref", "enum", f"{kind.__name__}.{stored.get('_name_')}", {**extra, "value": plain}]

    def encode_named_tuple(self, value: Any, placed: bool) -> Any:
        """An instance of a subclass may store attributes beside its items, and then it needs a handle."""
        encoded = self.collection(value, placed)
        if hasattr(type(value), "_fields") and fields(value) and (number := self.handle(value, placed)):
            encoded[3]["handle"] = number
        return encoded

    def collection(self, value: Any, placed: bool) -> Any:
        kind, extra = type(value), {}
        if issubclass(kind, MUTABLE):
            extra["id"] = number = self.container(value)
            if id(value) in self.open:
                return ["cycle", kind.__name__, len(self.open) - self.open.index(id(value)), {"id": number}]
        elif id(value) in self.open:
            self.reentered.add(id(value))
        tag, members = contents(value) or ("seq", [])
        if kind is dict and "__builtins__" in value:  # A module's names, without the means of running it.
            members = [item for pair in value.items() if pair[0] not in _MODULE_MACHINERY for item in pair]
        elif kind is not list and kind is not tuple and kind is not dict:
            extra.update(self.recipe(value))
        made = [tag, kind.__name__, self.members(value, tag, members, placed)]
        if id(value) in self.reentered and id(value) not in self.open:
            self.reentered.discard(id(value))
            extra["recursive"] = True
        return [*made, extra] if extra else made

    def members(self, value: object, tag: str, members: list[Any], placed: bool) -> list[Any]:
        self.spend(len(members) + 1)
        if len(self.open) >= MAX_DEPTH:
            raise UnreplayableError(f"a value is nested more than {MAX_DEPTH} deep")
        if not is_canonical(members):
            self.open.append(id(value))
            for index, item in enumerate(members):
                members[index] = self.encode(
                    item, placed=placed and (tag == "seq" or (tag == "map" and index % 2 == 1))
                )
            self.open.pop()
        elif str in map(type, members):
            self.spend(sum(len(item) for item in members if type(item) is str) // CHARACTERS_A_PART)
        return members

    def recipe(self, value: Any) -> dict[str, Any]:
        """What rebuilding a collection takes besides its members."""
        kind = type(value)
        if issubclass(kind, tuple):
            names = {"fields": list(getattr(kind, "_fields", ()))}
            if id(kind) in self.origins.classes:
                return {**names, "class": self.origins.name_of(kind)}
            if id(kind) in self.handles.numbers or (not self.outgoing and self.origins.is_derived(kind)):
                return {**names, "type": self.kind(kind)}
            return names
        if kind is defaultdict and value.default_factory is not None:
            if id(value.default_factory) in _FACTORIES:
                return {"factory": value.default_factory.__name__}
            return {} if self.outgoing else {"maker": self.encode(value.default_factory)}
        if kind is deque and value.maxlen is not None:
            return {"most": value.maxlen}
        if (kind is set or kind is frozenset) and not self.outgoing:
            return plan_insertion(value)
        return {}

    def instance(self, value: Any, placed: bool) -> Any:
        if named := self.by_name(value):
            return named
        kind, number = type(value), self.handle(value, placed)
        if issubclass(kind, tuple):
            items = self.members(value, "seq", list(tuple.__iter__(value)), placed)
            return ["seq", kind.__name__, items, {"handle": number}]
        deep = (number is None or number in self.fresh) and len(self.open) < MAX_OBJECT_DEPTH
        within = id(value) in self.open
        self.fresh.discard(number or 0)
        record = look_up(kind, "__dataclass_fields__") is not ABSENT
        members: list[Any] = [] if number is None else [IDENTITY, number]
        self.open.append(id(value))
        depth = len(self.open)
        for name, item in fields(value).items():
            if type(name) is str and not name.startswith("_") and ((deep and not within) or scalar(item) is not ABSENT):
                try:
                    members += [name, self.encode(item, placed=placed)]
                except UnreplayableError:
                    if record:
                        raise
                    del self.open[depth:]
        if (plain := base_value(value)) is not ABSENT:
            members += [CONTENTS, self.encode(plain)]
        elif not within and (held := contents(value)) is not None and len(held[1]) <= MAX_INHERITED_MEMBERS:
            members += [CONTENTS, [held[0], kind.__name__, self.members(held, *held, placed)]]
        self.open.pop()
        if not record:
            return ["obj", kind.__name__, members]
        return ["obj", kind.__name__, members, {"whole": True, "frozen": kind.__dataclass_params__.frozen}]

    def other(self, value: Any, placed: bool) -> Any:
        kind = type(value)
        name = class_name(kind)
        if name in VALUES:
            return self.library_value(value, name, placed)
        if kind is re.Pattern:
            text = value.pattern if type(value.pattern) is str else value.pattern.decode("latin-1")
            return ["ref", "pattern", text, {"flags": value.flags, "bytes": text is not value.pattern}]
        if kind is SimpleNamespace or name == "argparse:Namespace":
            return self.encode_namespace(value, placed)
        if kind.__name__ in _VIEWS:
            if id(value) in self.open:
                raise UnreplayableError(f"a {kind.__name__} view contains itself")
            return ["seq", kind.__name__, self.members(value, "seq", list(value), placed)]
        if issubclass(kind, ModuleType) and value.__name__ in self.origins.modules:
            return ["ref", "module", value.__name__]
        is_described = self.handles.numbers.get(id(value)) in self.handles.described
        if not is_described and not is_iterator(value) and (library := self.origins.library_name(value)):
            return ["ref", "library", library]
        return self.by_name(value) or self.by_handle(value, placed)

    def encode_namespace(self, value: object, placed: bool) -> Any:
        """A namespace has no handle, so a cycle refers to it by the count of namespaces that are open inside it."""
        name = type(value).__name__
        if id(value) in self.open:
            inner = self.open[self.open.index(id(value)) :]
            return ["cycle", name, len(inner), {"namespace": len(self.namespace_ids.intersection(inner[1:]))}]
        pairs = [member for pair in vars(value).items() for member in pair]
        self.namespace_ids.add(id(value))
        try:
            return ["map", name, self.members(value, "map", pairs, placed)]
        finally:
            self.namespace_ids.discard(id(value))

    def library_value(self, value: object, name: str, placed: bool) -> Any:
        codec = VALUES[name]
        name = codec.get("class", name)
        parts = self.members(value, "seq", parts_of(value, codec["read"]), placed)
        return ["seq", name.rpartition(":")[2], parts, {"codec": {"class": name, **codec}}]

    def by_handle(self, value: Any, placed: bool) -> Any:
        kind, handles = type(value), self.handles
        if kind is object:
            return ["ref", "token", self.handle(value, placed)]
        if kind is Sentinel:
            return ["ref", "token", self.handle(value, placed), {"repr": repr(value)}]
        if is_iterator(value):
            return ["ref", "iterator", self.handle(value, placed)]
        is_library = self.origins.is_portable(kind)
        if callable(value) and is_library and id(kind) not in _TYPE_EXPRESSIONS:
            return ["ref", "function", self.handle(value, placed)]
        is_theirs = id(kind) in handles.numbers or not (self.outgoing or is_library)
        if is_theirs or issubclass(kind, BaseException):
            return self.instance(value, placed)
        # A library's object. What the tests do with it is compared, and so is its text if it stands for a value.
        number = self.handle(value, placed)
        members: list[Any] = [] if number is None else [IDENTITY, number]
        is_value = id(kind) in _TYPE_EXPRESSIONS or look_up(kind, "__eq__") is not object.__eq__
        if number in self.fresh and is_value and not issubclass(kind, (Set, Mapping)):
            members += [TEXT, repr(value)]
        self.fresh.discard(number or 0)
        return ["obj", kind.__name__, members, {"library": class_name(kind)}]


def outcome(raised: bool, parts: dict[str, Any], error: dict[str, Any] | None = None) -> list[Any]:
    """How a call ended, itself a canonical value. The order of the parts ranks their differences."""
    members: list[Any] = ["raised", raised]
    for name in ("exception", "result", "arguments", "shared", "callbacks", "nested", "effects", "printed"):
        if name in parts:
            members += [name, parts[name]]
    return ["obj", "outcome", members, error or {}]


def arguments_afterwards(encoder: Encoder, given: list[Any]) -> list[Any]:
    """The arguments, and last the receiver, as the call left them. What cannot change is None."""
    after = []
    for item in given:
        is_fixed = scalar(item) is not ABSENT or callable(item) or is_iterator(item) or type(item) is bytes
        is_named = id(item) in encoder.origins.places and id(item) not in encoder.handles.numbers
        after.append(None if is_fixed or is_named else encoder.encode(item))
    return ["seq", "list", after]
