"""Functions as values, and how a call's arguments reach their parameters."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from workbench.translate.compiler.inference.heap import Cell, Heap, Reachable
from workbench.translate.compiler.inference.lattice import DYNAMIC, NEVER, NONE, SLICE, Type, create_object_type
from workbench.translate.compiler.traversal import can_complete
from workbench.translate.compiler.tree import Function, Parameter

_SUBSCRIPT_METHODS = ("__getitem__", "__setitem__", "__delitem__")


@dataclass(frozen=True)
class Arguments:
    positional: list[Type]
    keywords: dict[str, Type] = field(default_factory=dict)
    spread: Type = NEVER  # Of the positional arguments whose indices are unknown.
    has_unknown_keywords: bool = False
    is_uncertain: bool = False  # The callee is one of several unrelated functions, so some of these are for others.

    def prepend(self, first: Type) -> Arguments:
        return replace(self, positional=[first, *self.positional])

    def list_types(self) -> list[Type]:
        return [*self.positional, *self.keywords.values(), self.spread]


class Signature:
    """The cells of one function. That of `*args` or `**kwargs` has the type of each argument in it."""

    def __init__(self, heap: Heap, function: Function) -> None:
        self.heap, self.function = heap, function
        self.parameters: dict[Parameter, Cell] = {parameter: Cell(heap) for parameter in function.parameters}
        self.result = Cell(heap)
        self.receiver: Parameter | None = None  # Its type is fixed by the class.
        self.has_escaped = False
        self.value = FunctionValue(self, is_bound=False)
        self.bound_value = FunctionValue(self, is_bound=True)
        if function.name in _SUBSCRIPT_METHODS and len(function.parameters) > 1:
            self.parameters[function.parameters[1]].add(SLICE)
        if function.given or function.is_async:
            self.result.add(DYNAMIC)
        elif function.is_generator:
            self.result.add(heap.allocate(function, "iterator"))
        elif function.is_procedure and can_complete(function.body):
            self.result.add(NONE)

    def _pass(self, parameter: Parameter | None, argument: Type, *, is_uncertain: bool = False) -> None:
        guard = self.parameters[parameter].guard if parameter and is_uncertain else None
        if guard and guard.can_replace_dynamic:
            fitting, others = guard.split(argument)
            self.heap.escape(others)
            argument = fitting | (DYNAMIC if others else NEVER)
        if parameter is None or parameter is self.receiver or self.function.given:
            self.heap.escape(argument if self.function.given else NEVER)
        else:
            self.parameters[parameter].add(argument)

    def call(self, arguments: Arguments) -> Type:
        function = self.function
        positional = function.positional
        star, double_star = (next(iter(function.of_kind(kind)), None) for kind in ("star", "double-star"))
        for index, argument in enumerate(arguments.positional):
            self._pass(
                positional[index] if index < len(positional) else star, argument, is_uncertain=arguments.is_uncertain
            )
        for parameter in (*positional[len(arguments.positional) :], star) if arguments.spread else ():
            self._pass(parameter, arguments.spread)
        named = {parameter.name: parameter for parameter in function.of_kind("positional", "keyword")}
        for name, argument in arguments.keywords.items():
            self._pass(named.get(name, double_star), argument)
        for parameter in (*named.values(), double_star) if arguments.has_unknown_keywords else ():
            if parameter not in positional[: len(arguments.positional)]:
                self._pass(parameter, DYNAMIC)
        return self.result.read()

    def escape(self) -> None:
        self.has_escaped = True
        for parameter in self.parameters:
            self._pass(parameter, DYNAMIC)
        self.heap.escape_cell(self.result)


class FunctionValue(Reachable):
    def __init__(self, signature: Signature, *, is_bound: bool) -> None:
        super().__init__(signature.heap, "function")
        self.signature, self.is_bound = signature, is_bound

    @property
    def type(self) -> Type:
        return create_object_type(self)

    def call(self, arguments: Arguments) -> Type:
        receiver = NEVER if self.signature.receiver else DYNAMIC
        return self.signature.call(arguments.prepend(receiver) if self.is_bound else arguments)

    def escape(self) -> None:
        self.signature.escape()

    def expose(self, *, is_writable: bool) -> None:
        """A function value is declared as taking anything."""
        self.heap.escape(self.type)


class BoundPrimitive(Reachable):
    """A method of a built-in value, such as `items.append`."""

    def __init__(self, heap: Heap, name: str) -> None:
        super().__init__(heap, "function")
        self.name, self.receiver = name, Cell(heap)

    def escape(self) -> None:
        self.heap.escape_cell(self.receiver)

    def expose(self, *, is_writable: bool) -> None:
        self.escape()
