"""`add(add(a, b), c)` reads better as `add(a, b, c)`, and `at(at(grid, i), j)` as `at(grid, i, j)`."""

from workbench.translate.compiler.primitives.logic import COMPARISONS
from workbench.translate.compiler.primitives.numbers import ARITHMETIC
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.traversal import rewrite, walk
from workbench.translate.compiler.tree import Assign, Call, Expression, Member, Node, Op, Spread, Unary

MAX_OPERANDS = 16  # The run time recurses on the rest of the operands, which takes a quadratic amount of stack.
_INNER = {"add": "add", "mul": "mul", "at": "at", "setAt": "at"}
_ARITHMETIC = {*ARITHMETIC.values(), "abs", "chr", "neg", "ord"}
_WITHOUT_EFFECT = {*_ARITHMETIC, *COMPARISONS, "at", "float", "getattr", "int", "len", "max", "min", "sliceOf", "str"}


def _may_run_early(operands: list[Expression], allowed: set[str]) -> bool:
    """Whether they can be evaluated before the inner operation, as arguments of one call are."""
    return not any(
        isinstance(each, (Assign, Call, Member, Spread, Unary)) or (isinstance(each, Op) and each.name not in allowed)
        for each in walk(*operands)
    )


def _joined(node: Node) -> Node:
    if isinstance(node, Op) and node.name in _INNER:
        first, *rest = node.arguments
        # Reading an item may add it, so a key must read nothing. The value that is stored comes first in Python too.
        is_item = _INNER[node.name] == "at"
        is_safe = _may_run_early(rest[:1], _ARITHMETIC) if is_item else _may_run_early(rest, _WITHOUT_EFFECT)
        if (
            isinstance(first, Op)
            and first.name == _INNER[node.name]
            and is_safe
            and len(first.arguments) < MAX_OPERANDS
        ):
            return Op(node.name, [*first.arguments, *rest])
    return node


def join_chains(facts: Facts) -> None:
    for module in facts.modules:
        for statement in module.body:
            rewrite(statement, _joined)
