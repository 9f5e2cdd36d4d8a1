"""Walking and rewriting the nodes of `tree.py`."""

from collections.abc import Callable, Iterator

from workbench.translate.compiler.tree import (
    Array,
    Binary,
    Call,
    Const,
    Expression,
    ForOf,
    Function,
    If,
    Jump,
    Labelled,
    Node,
    Op,
    Return,
    Statement,
    Throw,
    Try,
    Var,
    While,
)


def children(node: Node) -> Iterator[Node]:
    for name in node.PARTS:
        part = getattr(node, name)
        if isinstance(part, list):
            yield from part
        elif part is not None:
            yield part


def walk(*roots: Node, enter_functions: bool = True) -> Iterator[Node]:
    """Every node, parents first, in no further order."""
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        yield node
        if enter_functions or not isinstance(node, Function):
            for name in node.PARTS:
                part = getattr(node, name)
                if type(part) is list:
                    waiting += part
                elif part is not None:
                    waiting.append(part)


def replace_children(node: Node, change: Callable[[Node], Node]) -> None:
    for name in node.PARTS:
        part = getattr(node, name)
        if type(part) is list:
            part[:] = map(change, part)
        elif part is not None:
            setattr(node, name, change(part))


def rewrite(node: Node, change: Callable[[Node], Node]) -> Node:
    """Apply `change` to every node, children first. A new expression gets the type of the one that it replaces."""

    def visit(each: Node) -> Node:
        if each.PARTS:
            replace_children(each, visit)
        changed = change(each)
        if changed is not each and isinstance(changed, Expression) and changed.type is None:
            changed.type = getattr(each, "type", None)
        call = changed.left if isinstance(changed, Binary) else changed
        if (
            isinstance(call, Call)
            and isinstance(each, Op)
            and each.name in ("call", "callMethod")
            and each.type is not None
        ):
            call.site = each
        return changed

    return visit(node)


def blocks_of(statement: Node) -> list[list[Statement]]:
    if isinstance(statement, If):
        return [statement.body, statement.otherwise]
    if isinstance(statement, Try):
        return [statement.body, statement.handler, statement.final]
    return [statement.body] if isinstance(statement, (While, ForOf, Labelled, Function)) else []


def targets_in(pattern: Expression, path: tuple[int, ...] = ()) -> Iterator[tuple[Var, tuple[int, ...]]]:
    """The variables of an assignment's target, each with its position."""
    if isinstance(pattern, Var):
        yield pattern, path
    elif isinstance(pattern, Array):
        for position, item in enumerate(pattern.items):
            yield from targets_in(item, (*path, position))


def can_complete(body: list[Statement]) -> bool:
    """Whether control may run off the end. It errs towards yes."""
    last = body[-1] if body else None
    if isinstance(last, (Return, Throw, Jump)):
        return False
    if isinstance(last, If):
        return can_complete(last.body) or can_complete(last.otherwise)
    if isinstance(last, Try):
        return can_complete(last.body) or (last.error is not None and can_complete(last.handler))
    if isinstance(last, Labelled):
        return can_complete(last.body) or any(isinstance(n, Jump) and n.block is last for n in walk(*last.body))
    if isinstance(last, While) and isinstance(last.test, Const) and last.test.value is True:
        return _breaks(last.body)
    return True


def _breaks(body: list[Statement]) -> bool:
    return any(
        (isinstance(each, Jump) and each.keyword == "break" and each.block is None)
        or (not isinstance(each, (While, ForOf)) and any(map(_breaks, blocks_of(each))))
        for each in body
    )
