"""Replacing each generic operation by the primitive that its operand types select."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.translate.compiler.inference.lattice import BOOL, get_type
from workbench.translate.compiler.inference.narrowing import erase_string_enums, has_native_truth
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.primitives.registry import Operation, select_primitive
from workbench.translate.compiler.specialise.arguments import has_keywords
from workbench.translate.compiler.traversal import rewrite, walk
from workbench.translate.compiler.tree import (
    Assign,
    Binary,
    Builtin,
    Call,
    Conditional,
    Const,
    Evaluate,
    Expression,
    If,
    Member,
    Node,
    Op,
    Spread,
    Template,
    Unary,
    Var,
    While,
    assert_not_none,
    negated,
)

_RECEIVER_OPERATIONS = ("at", "getattr", "isIn", "iterate", "len", "sliceOf", "unpack")


def _as_condition(test: Expression) -> Expression:
    """Return `test` without the conversions to boolean that a condition does not need."""
    match test:
        case Unary("!", Unary("!", value)):
            return value
        case Binary("&&" | "||", left, right) if test.type is BOOL:
            test.left, test.right = _as_condition(left), _as_condition(right)
    return test


def _simplify_negation(test: Expression) -> Expression | None:
    match test:
        case Binary(">", Member(is_attribute=False) as size, Const(0) as zero):
            return Binary("===", size, zero)
        case Unary("!", Unary("!") as negation):
            return negation
    return negated(test) if test.type == BOOL else None


def _simplify_conjunction(node: Conditional) -> Expression | None:
    """Return `a && b` for Python's `a and b`, if the test of `a` is `a` itself."""
    first = node.test.target if isinstance(node.test, Assign) else node.test
    if not (isinstance(first, Var) and isinstance(node.otherwise, Var) and first.variable is node.otherwise.variable):
        return None
    is_temporary = isinstance(node.test, Assign) and first.variable.is_temporary
    return Binary("&&", node.test.value if is_temporary and isinstance(node.test, Assign) else node.test, node.then)


def _simplify_default(node: Conditional) -> Expression | None:
    """Return `a ?? b` for `b if a is None else a`."""
    match node.test:
        case Binary("===" | "!==" as operator, Var(variable), Const(None)):
            present, default = (node.otherwise, node.then) if operator == "===" else (node.then, node.otherwise)
            if isinstance(present, Var) and present.variable is variable and get_type(node.test.left).may_be("none"):
                return Binary("??", node.test.left, default)
    return None


class _Selection:
    def __init__(self, types: ProgramTypes) -> None:
        self.types = types
        self._statement_values = {node.value for node in _walk_program(types) if isinstance(node, Evaluate)}

    def change(self, node: Node) -> Node:
        if isinstance(node, If | While | Conditional):
            node.test = _as_condition(node.test)
        match node:
            case Op():
                return self._select(node, is_statement=node in self._statement_values) or node
            case Unary("!", value):
                return _simplify_negation(value) or node
            case Binary("??", Op("ifTrue", [value]), default) if value.type and has_native_truth(value.type):
                return Binary("||", value, default)
            case Binary("&&", Const(True), right):
                return right
            case Conditional():
                return _simplify_conjunction(node) or _simplify_default(node) or node
            case Template(pieces):
                node.pieces = [_unwrap_string_call(piece) for piece in pieces]
        return node

    def _select(self, node: Op, *, is_statement: bool = False) -> Expression | None:
        name, operands = node.name, node.arguments
        if has_keywords(operands) or any(isinstance(operand, Spread) for operand in operands):
            return None
        match node:
            case Op("richCompare", [Const(str(method)), *rest]) if method not in self.types.facts.odd_comparisons:
                comparison = Op(method.strip("_"), rest)
                return self._select(comparison) or comparison
            case Op("callMethod", [owner, Const(str(method)), *rest]):
                name, operands = f".{method}", [owner, *rest]
        types = list(map(get_type, operands))
        types = types if name in ("is", "isinstance") else list(map(erase_string_enums, types))
        operation = Operation(name, node, operands, types, self.types, is_statement)
        return select_primitive(operation) or self._select_for_present_operand(operation)

    def _select_for_present_operand(self, operation: Operation) -> Expression | None:
        """JavaScript throws for null where Python does for None, and the run time gives the error Python's class."""
        index, operands = int(operation.name == "isIn"), list(operation.operands)
        is_receiver = operation.name in _RECEIVER_OPERATIONS or operation.name.startswith(".")
        if not (is_receiver and self.types.facts.is_typed) or operation.node in self.types.access.guarded:
            return None
        operands[index] = present = assert_not_none(operands[index])
        if (
            present is operation.operands[index]
            or not present.type
            or (present.type.may_be("dict") and operation.name == "at")
        ):
            return None
        return select_primitive(replace(operation, operands=operands, types=list(map(get_type, operands))))


def _walk_program(types: ProgramTypes) -> Iterator[Node]:
    return walk(*(statement for module in types.facts.modules for statement in module.body))


def _unwrap_string_call(piece: Expression) -> Expression:
    match piece:
        case Call(Builtin("String"), [value]):
            return value
    return piece


def select_primitives(types: ProgramTypes) -> None:
    selection = _Selection(types)
    for module in types.facts.modules:
        for statement in module.body:
            rewrite(statement, selection.change)
