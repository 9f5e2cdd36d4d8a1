"""Types. A type is a union of kinds, with the bounds of its ints and the heap objects that it may refer to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from math import inf

from workbench.translate.compiler.inference.causes import Cause
from workbench.translate.compiler.printing.words import SAFE_INTEGER
from workbench.translate.compiler.tree import Expression, Node

# No collection is longer, and no program runs for enough steps to count further by small steps.
MAX_LENGTH = 2**48
# An int within this bound stays exact under small steps, since no program takes enough of them to reach 2**53.
MAX_POSITION = 2**52

NUMBERS = ("int", "float")
NUMERICS = ("int", "float", "bool")
BINARIES = ("bytes", "bytearray", "memoryview")
SCALARS = ("none", "bool", "int", "float", "str", "bytes")
ARRAYS = ("list", "tuple", "sequence")  # A caller's `sequence` is a list or a tuple.
MAPPINGS = ("dict", "mapping")  # A caller's `mapping` is a Map or a plain object.
COLLECTIONS = (*ARRAYS, *MAPPINGS, "set", "frozenset", "deque", "range", "iterator", "iterable")
# A value of one of these kinds may be of any class. The last three say only how it can be used.
OPEN_KINDS = frozenset({"dynamic", "iterable", "callable", "date"})


class HeapObject:
    """Stands for all objects from one allocation site. Its `index` makes the order of sets deterministic."""

    kind: str
    index: int

    def __hash__(self) -> int:
        return self.index


@dataclass(frozen=True, slots=True)
class Type:
    kinds: frozenset[str] = frozenset()
    low: float = inf
    high: float = -inf
    objects: frozenset[HeapObject] = frozenset()
    is_position: bool = False  # Its ints may derive from a length, so that one past MAX_POSITION means nothing.
    cause: Cause | None = field(default=None, compare=False)  # Of its kind `dynamic`.

    def __bool__(self) -> bool:
        return bool(self.kinds)

    def __or__(self, other: Type) -> Type:
        """Return the union, which is `self` itself if that includes `other`."""
        if other is self or self.includes(other):
            return self
        if not self.kinds:
            return other
        low, high = min(self.low, other.low), max(self.high, other.high)
        is_position, cause = self.is_position or other.is_position, self.cause or other.cause
        return Type(self.kinds | other.kinds, low, high, self.objects | other.objects, is_position, cause)

    def includes(self, other: Type) -> bool:
        has_range = self.low <= other.low and self.high >= other.high and self.is_position >= other.is_position
        return has_range and other.kinds <= self.kinds and other.objects <= self.objects

    def is_only(self, *kinds: str) -> bool:
        """Return whether it has values, and all of them are of `kinds`."""
        return bool(self.kinds) and self.kinds.issubset(kinds)

    def may_be(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def select(self, *kinds: str) -> Type:
        remaining = self.kinds.intersection(kinds)
        if remaining == self.kinds:
            return self
        objects = frozenset(item for item in self.objects if item.kind in remaining)
        has_ints = "int" in remaining or "bool" in remaining
        low, high = (self.low, self.high) if has_ints else (inf, -inf)
        cause = self.cause if "dynamic" in remaining else None
        return Type(remaining, low, high, objects, self.is_position and has_ints, cause)

    def exclude(self, *kinds: str) -> Type:
        return self.select(*self.kinds.difference(kinds))

    def split(self) -> Iterator[Type]:
        return (self.select(kind) for kind in sorted(self.kinds))

    def get_objects[T: HeapObject](self, cls: type[T]) -> list[T]:
        return sorted((item for item in self.objects if isinstance(item, cls)), key=hash)

    def widen(self, previous: Type) -> Type:
        """Return `self` with each bound that has moved since `previous` at the next threshold."""
        if previous.low > previous.high:
            return self
        low = self.low if self.low >= previous.low else -MAX_POSITION if self.low >= -MAX_POSITION else -inf
        high = self.high if self.high <= previous.high else MAX_POSITION if self.high <= MAX_POSITION else inf
        return replace(self, low=low, high=high)

    @property
    def is_dynamic(self) -> bool:
        return "dynamic" in self.kinds

    @property
    def is_open(self) -> bool:
        return not self.kinds.isdisjoint(OPEN_KINDS)

    @property
    def has_headroom(self) -> bool:
        """Whether its ints are within MAX_POSITION."""
        return self.low >= -MAX_POSITION and self.high <= MAX_POSITION

    @property
    def is_small(self) -> bool:
        """Whether it is an int or a bool that is never a BigInt."""
        return self.is_only("int", "bool") and self.low >= -SAFE_INTEGER and self.high <= SAFE_INTEGER


def create_type(*kinds: str) -> Type:
    """Return the type of all values of `kinds`, which are kinds without heap objects."""
    low, high = (-inf, inf) if "int" in kinds else (0, 1) if "bool" in kinds else (inf, -inf)
    return Type(frozenset(kinds), low, high)


def create_int_type(low: float = -inf, high: float = inf) -> Type:
    low = min(low, SAFE_INTEGER) if low >= -SAFE_INTEGER else -inf
    high = max(high, -SAFE_INTEGER) if high <= SAFE_INTEGER else inf
    return Type(frozenset({"int"}), low, high)


def create_object_type(*objects: HeapObject) -> Type:
    return Type(frozenset(item.kind for item in objects), objects=frozenset(objects))


def join_types(types: Iterable[Type]) -> Type:
    result = NEVER
    for member in types:
        result |= member
    return result


def get_type(node: Node) -> Type:
    """Return the type that the analysis found for `node`, which is dynamic if it did not see the node."""
    return node.type if isinstance(node, Expression) and node.type is not None else DYNAMIC


def get_constant_type(value: object) -> Type:
    if isinstance(value, bool):
        return BOOL
    if isinstance(value, int):
        return create_int_type(value, value)
    return NONE if value is None else STR if isinstance(value, str) else FLOAT


NEVER = Type()
DYNAMIC, UNDEFINED, SLICE, CALLABLE = map(create_type, ("dynamic", "undefined", "slice", "callable"))
NONE, BOOL, INT, FLOAT, STR, BYTES = map(create_type, SCALARS)
NOT_IMPLEMENTED, BYTEARRAY, MEMORYVIEW = map(create_type, ("NotImplemented", "bytearray", "memoryview"))
NUMBER = INT | FLOAT
SIZE = replace(create_int_type(0, MAX_LENGTH), is_position=True)
POSITION = replace(SIZE, low=-1)
BOUNDED_INT = create_int_type(-MAX_POSITION, MAX_POSITION)
ANY_POSITION = replace(BOUNDED_INT, is_position=True)
BYTE = create_int_type(0, 255)
