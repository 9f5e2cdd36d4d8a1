"""What a loop's body or a comprehension's callback may change, with all that it calls."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from workbench.translate.compiler.inference.heap import Collection
from workbench.translate.compiler.inference.lattice import COLLECTIONS, Type, get_type
from workbench.translate.compiler.inference.views import View
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import Assign, Call, ForOf, Function, Node, Op, Runtime, Unary, is_op

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.program import ProgramTypes

_CHANGING_OPERATIONS = ("delAt", "iadd", "ibitAnd", "ibitOr", "ibitXor", "imul", "isub", "setAt")
_READING_METHODS = ("copy", "count", "get", "index", "items", "keys", "values")


@dataclass
class Effect:
    changed: set[Collection] = field(default_factory=set)
    callees: set[Function] = field(default_factory=set)
    assigns: bool = False  # A variable or a field.
    runs_dynamic_code: bool = False

    def add(self, other: Effect) -> None:
        self.changed |= other.changed
        self.callees |= other.callees
        self.assigns |= other.assigns
        self.runs_dynamic_code |= other.runs_dynamic_code


def _list_aliases(value: Type) -> set[Collection]:
    collections = value.get_objects(Collection)
    for collection in collections:
        sources = collection.sources.type.get_objects(Collection) if isinstance(collection, View) else []
        collections += (source for source in sources if source not in collections)
    return set(collections)


class Effects:
    """It must be created before any pass changes the tree that was analysed."""

    def __init__(self, program: ProgramTypes) -> None:
        self._program = program
        bodies = {key: analysis.body for key, analysis in program.analyses.items() if isinstance(key, Function)}
        self._own = {function: self._read_effect(body) for function, body in bodies.items()}
        escaped = {function for function in bodies if program.get_signature(function).has_escaped}
        self._of_dynamic_code = self._add_callees(Effect(callees=escaped))
        self._by_iterable: dict[Node, Effect] = {}
        for node in walk(*(statement for module in program.facts.program.sources for statement in module.body)):
            match node:
                case ForOf(items=items, body=body):
                    self._by_iterable[items] = self._read_effect(body)
                case Op("collect" | "generate", [items, *callbacks]):
                    self._by_iterable[items] = Effect(
                        callees={item for item in callbacks if isinstance(item, Function)}
                    )

    def _read_effect(self, body: Iterable[Node]) -> Effect:
        effect = Effect()
        for node in walk(*body, enter_functions=False):
            effect.callees |= self._program.callees.get(node, set())
            effect.assigns |= is_op(node, "delattr", "setattr")
            match node:
                case Assign(target):
                    effect.assigns |= getattr(target, "variable", None) in self._program.volatile_variables
                case Unary("yield" | "yield*" | "await"):
                    effect.runs_dynamic_code = True
                case Op("callMethod", [owner, name, *_]) if getattr(name, "value", None) not in _READING_METHODS:
                    effect.changed |= _list_aliases(get_type(owner))
                    effect.runs_dynamic_code |= get_type(owner).is_open
                case Op(name, [owner, *_]) if name in _CHANGING_OPERATIONS:
                    effect.changed |= _list_aliases(get_type(owner))
                    effect.runs_dynamic_code |= get_type(owner).is_open or get_type(owner).may_be("instance")
                case Op("call", [callee, *_]) | Call(callee) if not isinstance(callee, Runtime):
                    effect.runs_dynamic_code |= node not in self._program.callees or get_type(callee).is_open
        return effect

    def _add_callees(self, start: Effect) -> Effect:
        total, visited = Effect(), set[Function]()
        total.add(start)
        while pending := total.callees - visited:
            visited |= pending
            for function in pending & self._own.keys():
                total.add(self._own[function])
        return total

    def is_unchanged(self, iterable: Node, collections: Type) -> bool:
        """Return whether `collections` stay as they are while the loop or the comprehension over `iterable` runs."""
        if iterable not in self._by_iterable or not collections.is_only(*COLLECTIONS):
            return False
        effect, aliases = self._add_callees(self._by_iterable[iterable]), _list_aliases(collections)
        if effect.runs_dynamic_code:
            effect.add(self._of_dynamic_code)
            effect.changed.update(item for item in aliases if item.has_escaped and item.kind != "tuple")
        return aliases.isdisjoint(effect.changed)

    def is_pure(self, iterable: Node) -> bool:
        """Return whether the callbacks of the comprehension over `iterable` change nothing."""
        effect = self._add_callees(self._by_iterable.get(iterable, Effect(assigns=True)))
        return not (effect.changed or effect.assigns or effect.runs_dynamic_code)
