"""Node's parser overflows its stack on calls that nest a few hundred deep, as those of a long chain do.

So `f(f(f(f(x))))` is split into `(operand = f(f(x)), f(f(operand)))`.
"""

from functools import partial, reduce

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.traversal import replace_children
from workbench.translate.compiler.tree import (
    Assign,
    Binary,
    Call,
    Expression,
    Function,
    Member,
    Node,
    Op,
    Runtime,
    Spread,
    Var,
    Variable,
)

MAX_DEPTH = 50


def split_deep_expressions(facts: Facts) -> None:
    for module in facts.modules:
        for statement in module.body:
            _split_chains(statement, module, None)


def _get_first_operand(node: Node) -> Expression | None:
    """Return the operand that `node` evaluates before it does anything else, if it is a link of a chain."""
    match node:
        case Op(arguments=[first, *_]) | Call(Runtime(), [first, *_]) if not isinstance(first, Spread):
            return first
        case Member(owner) | Call(Member(owner)):
            return owner
    return None


def _set_first_operand(node: Node, operand: Expression) -> None:
    match node:
        case (Member() as member) | Call(Member() as member):
            member.owner = operand
        case Op() | Call():
            node.arguments[0] = operand


def _split_chains(node: Node, module: Module, owner: Function | None) -> Node:
    links = [node]
    while (operand := _get_first_operand(links[-1])) is not None:
        links.append(operand)
    # A member may be the target of an assignment or a callee, and so cannot become a sequence.
    if len(links) > 2 * MAX_DEPTH and isinstance(node, Op | Call):
        temporary = Variable("operand", module, owner, is_temporary=True)
        steps: list[Expression] = [node]
        for index in range(MAX_DEPTH, len(links) - 1, MAX_DEPTH):
            segment = links[index]
            assert isinstance(segment, Expression)
            _set_first_operand(links[index - 1], Var(temporary))
            steps.append(Assign(Var(temporary), segment))
        node = reduce(partial(Binary, ","), reversed(steps))
    replace_children(node, partial(_split_chains, module=module, owner=node if isinstance(node, Function) else owner))
    return node
