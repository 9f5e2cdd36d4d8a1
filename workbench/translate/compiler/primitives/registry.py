"""Entries of the table, and finding the one for an operation.

An operation is the name of an `Op`, or `.name` for a method, whose first operand is the receiver. An operation that no
entry gives a type is generic: its result is dynamic, and its operands escape.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from types import EllipsisType
from typing import TYPE_CHECKING

from workbench.translate.compiler.inference.lattice import DYNAMIC, NEVER, Type
from workbench.translate.compiler.traversal import children, walk
from workbench.translate.compiler.tree import Assign, Call, Const, Expression, Member, Op, Var, is_path

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.program import ProgramTypes

Kinds = tuple[str, ...]
ANY: Kinds = ()  # Matches every operand.
TEXT: Kinds = ("str",)
# Operands are given as kinds. Those after a None are optional, and `...` repeats the one before it any number of times.
OperandPattern = Kinds | EllipsisType | None


@dataclass(frozen=True)
class Operation:
    """One use of an operation."""

    name: str
    node: Expression  # Also the allocation site of the collections that it creates.
    operands: Sequence[Expression]
    types: Sequence[Type]
    program: ProgramTypes
    is_statement: bool = False  # Its result is not used.

    def allocate(self, kind: str, items: Type = NEVER, values: Type = NEVER) -> Type:
        return self.program.heap.allocate(self.node, kind, items, values)

    def allocate_tuple(self, *parts: Type) -> Type:
        return self.program.heap.allocate_tuple(self.node, list(parts))

    def get_constant(self, index: int) -> object:
        """Return the value of the operand at `index`, or `...` if it is not a constant."""
        operand = self.operands[index] if index < len(self.operands) else None
        return operand.value if isinstance(operand, Const) else ...

    def can_reorder_operands(self) -> bool:
        """Return whether the order in which the operands are evaluated makes no difference."""
        if sum(not isinstance(operand, Const) for operand in self.operands) < 2:
            return True
        variables = [operand.variable for operand in self.operands if isinstance(operand, Var)]
        has_stable_operand = any(variable not in self.program.volatile_variables for variable in variables)
        has_assignment = any(isinstance(node, Assign) for node in walk(*self.operands))
        return (has_stable_operand and not has_assignment) or all(map(is_path, self.operands))

    def call_helper(self, name: str) -> Op:
        return Op(name, list(self.operands))

    def call_method(self, name: str) -> Call:
        return Call(Member(self.operands[0], name), list(self.operands[1:]))


ResultRule = Callable[[Operation], Type | None]
EmitRule = Callable[[Operation], Expression | None]


@dataclass(frozen=True)
class Pattern:
    required: list[Kinds]
    optional: list[Kinds] = field(default_factory=list)
    repeated: Kinds | None = None

    def matches(self, types: Sequence[Type]) -> bool:
        listed = [*self.required, *self.optional]
        if len(types) < len(self.required) or (len(types) > len(listed) and self.repeated is None):
            return False
        listed += [self.repeated or ANY] * (len(types) - len(listed))
        return all(not kinds or operand.is_only(*kinds) for kinds, operand in zip(listed, types, strict=False))


def _parse_pattern(operands: Sequence[OperandPattern]) -> Pattern:
    kinds = [operand for operand in operands if isinstance(operand, tuple)]
    repeated = kinds.pop() if ... in operands else None
    required_count = operands.index(None) if None in operands else len(kinds)
    return Pattern(kinds[:required_count], kinds[required_count:], repeated)


_RESULT_RULES: dict[str, list[tuple[Pattern, ResultRule]]] = {}
_EMIT_RULES: dict[str, list[tuple[Pattern, EmitRule]]] = {}


def result_rule(names: str, *operands: OperandPattern) -> Callable[[ResultRule], ResultRule]:
    """Add a rule that returns the result's type, or None to decline. It must also store or escape what is kept."""

    def register(rule: ResultRule) -> ResultRule:
        for name in names.split():
            _RESULT_RULES.setdefault(name, []).append((_parse_pattern(operands), rule))
        return rule

    return register


def emit_rule(names: str, *operands: OperandPattern) -> Callable[[EmitRule], EmitRule]:
    """Add a rule that returns the expression to emit, or None to decline."""

    def register(rule: EmitRule) -> EmitRule:
        for name in names.split():
            _EMIT_RULES.setdefault(name, []).append((_parse_pattern(operands), rule))
        return rule

    return register


def add_primitive(names: str, *operands: OperandPattern, result: Type | None = None, helper: str = "") -> None:
    """Add an entry whose `result` is fixed, or that calls `helper` with the same operands."""
    if result is not None:
        if all(operand in (ANY, ..., None) for operand in operands) and result.is_only("bool", "float", "int", "str"):
            FIXED_RESULTS.update(dict.fromkeys(names.split(), result))
        result_rule(names, *operands)(lambda _: result)
    if helper:
        emit_rule(names, *operands)(lambda operation: operation.call_helper(helper))
        TYPED_HELPERS.add(helper)


FIXED_RESULTS: dict[str, Type] = {}  # Of the generic helpers whose results do not depend on their operands' types.
TYPED_HELPERS: set[str] = set()  # Those of the run time's base layer, whose TypeScript declarations have real types.


def _match[Rule](rules: dict[str, list[tuple[Pattern, Rule]]], operation: Operation) -> Iterator[Rule]:
    return (rule for pattern, rule in rules.get(operation.name, ()) if pattern.matches(operation.types))


def has_method_rule(name: str) -> bool:
    return f".{name}" in _RESULT_RULES


def infer_result(operation: Operation) -> Type:
    """Return the type of the result. Unions among the first two operands are taken one kind at a time."""
    types = operation.types
    if not all(types):
        return NEVER
    for rule in _match(_RESULT_RULES, operation):
        if (result := rule(operation)) is not None:
            return result
    for index, operand in enumerate(types[:2] if operation.name in _RESULT_RULES else ()):
        if len(operand.kinds) > 1:
            result = NEVER
            for member in operand.split():
                result |= infer_result(replace(operation, types=[*types[:index], member, *types[index + 1 :]]))
            return result
    operation.program.heap.escape(*types)
    return DYNAMIC


def _calls_typed_helper(node: Expression) -> bool:
    return any(isinstance(part, Op) and part.name in TYPED_HELPERS for part in (node, *children(node)))


def select_primitive(operation: Operation) -> Expression | None:
    """Return the expression that replaces the generic operation, if there is one."""
    # `repair` and `polish` rewrite the generic helpers of JavaScript output by name.
    uses_typed_helpers = operation.program.facts.is_typescript
    candidates = filter(None, (rule(operation) for rule in _match(_EMIT_RULES, operation)))
    return next((node for node in candidates if uses_typed_helpers or not _calls_typed_helper(node)), None)
