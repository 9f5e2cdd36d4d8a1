"""The abstract heap: cells whose types only grow, and the collections that consist of cells.

An object *escapes* if code that the analysis does not follow can reach it. That code may then store anything in it, or
call it with anything. An object is *exposed* if the port's callers can reach it. They keep to its declared type, and
store no int past MAX_POSITION where the port itself does not.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, cast

from workbench.translate.compiler.inference.causes import Cause
from workbench.translate.compiler.inference.lattice import (
    BINARIES,
    BOUNDED_INT,
    BYTE,
    CALLABLE,
    DYNAMIC,
    NEVER,
    SLICE,
    STR,
    HeapObject,
    Type,
    create_object_type,
    join_types,
)
from workbench.translate.compiler.traversal import children
from workbench.translate.compiler.tree import Expression, Node

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.guards import Guard
    from workbench.translate.compiler.inference.typed_dicts import TypedDictClass
    from workbench.translate.compiler.loading.modules import Module

CHANGES_BEFORE_WIDENING = 3
MUTABLE_KINDS = frozenset({"list", "set", "dict", "mapping", "deque", "iterable"})
# TypeScript does not hold a caller to the very values of these kinds that the analysis knows.
_UNDECLARABLE_KINDS = ("class", "module", "range", "iterator")
Task = Callable[[], object]


class Cell:
    """The type of a variable, a parameter, a result, a field or a collection's items."""

    __slots__ = ("_heap", "_range_change_count", "_readers", "guard", "type")

    def __init__(self, heap: Heap) -> None:
        self.type = NEVER
        self._heap = heap
        self._readers: dict[Task, None] = {}
        self._range_change_count = 0
        self.guard: Guard | None = None

    def remove_guard(self) -> None:
        guard, self.guard = self.guard, None
        self.add(DYNAMIC if guard and guard.is_used else NEVER)

    def add_unchecked(self, addition: Type) -> None:
        """Add values that get no check where they are stored."""
        if self.guard and addition.is_dynamic:
            self.guard.is_trusted = True
        self.add(addition)

    def read(self) -> Type:
        """Return the type, and run the current task again if it grows."""
        if self._heap.current_task:
            self._readers[self._heap.current_task] = None
        return self.type

    def add(self, addition: Type) -> Type:
        """Return `addition` as the cell holds it."""
        if self.guard and addition:
            addition = self.guard.admit(self, addition)
        previous = self.type
        if previous.includes(addition):
            return addition
        joined = previous | self._heap.add_cause(addition).exclude("undefined")
        if joined is not previous:
            self._range_change_count += (joined.low, joined.high) != (previous.low, previous.high)
            self.type = joined.widen(previous) if self._range_change_count > CHANGES_BEFORE_WIDENING else joined
            for reader in self._readers:
                self._heap.schedule(reader)
        return addition


class Reachable(HeapObject):
    """A heap object. Subclasses say what it means for one to escape or to be exposed."""

    def __init__(self, heap: Heap, kind: str) -> None:
        self.heap, self.kind, self.index = heap, kind, next(heap.indices)
        self.has_escaped = self.is_exposed = False

    def escape(self) -> None:
        pass

    def expose(self, *, is_writable: bool) -> None:
        """With `is_writable`, a caller can also put another object of the declared type where this one is."""

    def get_items(self) -> Type:
        """Return the type of what iteration gives by calling a method."""
        return NEVER

    def get_replacement(self) -> Type:
        """Return the type of what a caller can put where this object is, if the object does not stand for that."""
        return DYNAMIC if self.kind in _UNDECLARABLE_KINDS else CALLABLE if self.kind == "function" else NEVER


class Collection(Reachable):
    """`items` is what iteration gives. A mapping also has `values`, and a tuple of fixed length has `parts`."""

    def __init__(self, heap: Heap, kind: str, part_count: int | None = None) -> None:
        super().__init__(heap, kind)
        self.items, self.values = Cell(heap), Cell(heap)
        self.typed_dict: TypedDictClass | None = None  # The interface of a mapping that is a plain object.
        self.parts = None if part_count is None else [Cell(heap) for _ in range(part_count)]

    def store(self, items: Type, values: Type) -> None:
        for cell in (self.items, *(self.parts or ())):
            cell.add(items)
        self.values.add(values)

    def list_cells(self) -> list[Cell]:
        return [self.items, *([self.values] if self.kind in ("dict", "mapping") else ()), *(self.parts or ())]

    def escape(self) -> None:
        for cell in self.list_cells():
            self.heap.escape_cell(cell, is_writable=self.kind in MUTABLE_KINDS)

    def expose(self, *, is_writable: bool) -> None:
        for cell in self.list_cells():
            self.heap.expose_cell(cell, is_writable=is_writable or self.kind in MUTABLE_KINDS)


class Heap:
    """It also holds the tasks that are still to run, since a cell that grows schedules its readers."""

    def __init__(self) -> None:
        self.indices = count()
        self.current_task: Task | None = None
        self.is_in_library = False  # Whether the current task analyses a library, whose slices stay inside it.
        self.module: Module | None = None  # With the next two, what the current task is analysing.
        self.line = 0
        self.node: Node | None = None
        self._escape_causes: dict[Task | None, Cause | None] = {}
        self._queue: deque[Task] = deque()
        self._scheduled: set[Task] = set()
        self._objects: dict[Hashable, Reachable] = {}
        self.dynamic_slices = Cell(self)  # It is empty as long as no dynamic value can be a slice.
        self._watched: set[tuple[Cell, str, bool]] = set()

    def schedule(self, task: Task) -> None:
        if task not in self._scheduled:
            self._scheduled.add(task)
            self._queue.append(task)

    def find_cause(self, *, is_escape: bool = False) -> Cause | None:
        """Return the cause of a dynamic operand of the current node, or else that node as a cause."""
        if self.current_task in self._escape_causes:
            return self._escape_causes[self.current_task]
        operands = (child.type for child in children(self.node) if isinstance(child, Expression)) if self.node else ()
        inherited = next((operand.cause for operand in operands if operand and operand.cause), None)
        return inherited or (Cause(self.module, self.line, self.node, is_escape) if self.module else None)

    def add_cause(self, value: Type) -> Type:
        return replace(value, cause=self.find_cause()) if value.cause is None and value.is_dynamic else value

    def _schedule_escape(self, task: Task) -> None:
        self._escape_causes[task] = self.find_cause(is_escape=True)
        self.schedule(task)

    def run_tasks(self) -> None:
        while self._queue:
            self.current_task = task = self._queue.popleft()
            self.is_in_library, self.module, self.node = False, None, None
            self._scheduled.remove(task)
            task()
        self.current_task = None

    def get_object[T: Reachable](self, key: Hashable, create: Callable[[], T]) -> T:
        if key not in self._objects:
            self._objects[key] = create()
        return cast(T, self._objects[key])

    def list_objects(self) -> list[Reachable]:
        return list(self._objects.values())

    def get_collection(self, site: Hashable, kind: str, part_count: int | None = None) -> Collection:
        return self.get_object((site, kind, part_count), lambda: Collection(self, kind, part_count))

    def allocate(self, site: Hashable, kind: str, items: Type = NEVER, values: Type = NEVER) -> Type:
        collection = self.get_collection(site, kind)
        collection.items.add(items)
        collection.values.add(values)
        return create_object_type(collection)

    def allocate_tuple(self, site: Hashable, parts: list[Type], kind: str = "tuple") -> Type:
        collection = self.get_collection(site, kind, len(parts))
        for cell, part in zip(collection.parts or (), parts, strict=True):
            cell.add(part)
            collection.items.add(part)
        return create_object_type(collection)

    def connect(self, source: Cell, target: Cell) -> None:
        self.schedule(lambda: target.add(source.read()))

    def escape(self, *types: Type) -> None:
        if not self.is_in_library and any(escaping.may_be("slice") for escaping in types):
            self.dynamic_slices.add(SLICE)
        for item in (item for escaping in types for item in escaping.objects):
            if isinstance(item, Reachable) and not item.has_escaped:
                item.has_escaped = True
                self._schedule_escape(item.escape)

    def _begin_watching(self, cell: Cell, reason: str, is_writable: bool) -> bool:
        is_new = (cell, reason, is_writable) not in self._watched
        self._watched.add((cell, reason, is_writable))
        return is_new

    def escape_cell(self, cell: Cell, *, is_writable: bool = False) -> None:
        if self._begin_watching(cell, "escape", is_writable):
            if is_writable:
                cell.add_unchecked(DYNAMIC)
            self._schedule_escape(lambda: self.escape(cell.read()))

    def has_escaped(self, cell: Cell) -> bool:
        return any((cell, "escape", is_writable) in self._watched for is_writable in (False, True))

    def expose_cell(self, cell: Cell, *, is_writable: bool = False) -> None:
        def update() -> None:
            for item in cell.read().get_objects(Reachable):
                item.is_exposed = True
                item.expose(is_writable=is_writable)
            if is_writable:
                cell.add(BOUNDED_INT if cell.type.may_be("int") else NEVER)
                cell.add_unchecked(join_types(item.get_replacement() for item in cell.type.get_objects(Reachable)))

        if self._begin_watching(cell, "expose", is_writable):
            self.schedule(update)


def get_item_type(iterable: Type) -> Type:
    """Return the type of what iterating over `iterable` gives."""
    result = join_types(collection.items.read() for collection in iterable.get_objects(Collection))
    result |= STR if iterable.may_be("str") else NEVER
    result |= BYTE if iterable.may_be(*BINARIES) else NEVER
    for item in iterable.get_objects(Reachable) if iterable.may_be("instance", "class") else ():
        result |= item.get_items()
    return result | DYNAMIC if iterable.may_be("dynamic", "callable") else result


def get_value_type(mapping: Type) -> Type:
    return join_types(collection.values.read() for collection in mapping.get_objects(Collection))


def find_typed_dict(mappings: Type) -> TypedDictClass | None:
    """Return the class that describes every collection in `mappings`."""
    classes = {collection.typed_dict for collection in mappings.get_objects(Collection)}
    return classes.pop() if len(classes) == 1 else None


def get_part_types(tuples: Type) -> list[Type] | None:
    """Return the type at each index, if all collections in `tuples` have the same fixed length."""
    rows = [collection.parts for collection in tuples.get_objects(Collection)]
    if not rows or any(row is None or len(row) != len(rows[0] or ()) for row in rows):
        return None
    return [join_types(cell.read() for cell in column) for column in zip(*filter(None, rows), strict=True)]


def store_items(container: Type, items: Type, values: Type = NEVER) -> None:
    for collection in container.get_objects(Collection):
        collection.store(items, values)
