"""Calls of what is known beforehand become JavaScript's own calls."""

from workbench.translate.compiler.linking.scripts import Piece
from workbench.translate.compiler.specialise.arguments import has_keywords, parameters_from, placed
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class, is_exception
from workbench.translate.compiler.traversal import rewrite, walk
from workbench.translate.compiler.tree import (
    Assign,
    Binary,
    Call,
    Const,
    Evaluate,
    Expression,
    Function,
    LibraryRef,
    Node,
    Op,
    Runtime,
    Spread,
    Var,
    is_op,
)


def or_none(call: Expression, *functions: Function) -> Expression:
    return Binary("??", call, Const(None)) if any(each.is_procedure for each in functions) else call


def without_result(node: Node) -> Node:
    """A statement has no use for the None that `or_none` adds."""
    value = node.value if isinstance(node, Evaluate) else None
    if isinstance(node, Evaluate) and isinstance(value, Binary) and value.operator == "??":
        is_added = isinstance(value.right, Const) and value.right.value is None and isinstance(value.left, Call)
        node.value = value.left if is_added else value
    return node


def direct_calls(facts: Facts) -> None:
    def change(node: Node) -> Node:
        if isinstance(node, Op) and node.name == "call":
            return _direct(facts, node.arguments[0], node.arguments[1:]) or node
        if isinstance(node, Op) and node.name == "awaitable":
            return _call_coroutine_directly(node.arguments[0]) or node
        return without_result(node)

    for module in facts.modules:
        for statement in module.body:
            rewrite(statement, change)


def _direct(facts: Facts, callee: Expression, arguments: list[Expression]) -> Expression | None:
    scripts = facts.program.scripts
    if isinstance(callee, Runtime):
        if is_exception(callee.name) or (callee.name == "PyObject" and not arguments):
            return Call(callee, arguments, is_new=True)
        given = _for_piece(scripts.export(scripts.runtime, callee.name), arguments)
        return None if given is None else Op(callee.name, given)
    if isinstance(callee, LibraryRef):
        if (callee.member.namespace.name, callee.member.name) == ("typing", "cast") and _is_type_and_value(arguments):
            return arguments[1]
        given = _for_piece(callee.member.piece, arguments)
        if given is None and callee.member.name in callee.member.namespace.rule.returns and not has_keywords(arguments):
            given = arguments if callee.member.piece and callee.member.piece.kind == "value" else None
        return None if given is None else Call(callee, given)
    if cls := facts.hierarchy.named(callee):
        given = _for_class(cls, arguments)
        return None if given is None else Call(callee, given, is_new=True)
    function = callee.variable.constant if isinstance(callee, Var) else None
    if not isinstance(function, Function) or function.is_coroutine:  # `call` defers a coroutine until it is awaited.
        return None
    given = placed(function.parameters, arguments)
    return None if given is None else or_none(Call(callee, given), function)


def _is_type_and_value(arguments: list[Expression]) -> bool:
    """Return whether these are the two arguments of a `cast`, and evaluating the first has no effect."""
    if len(arguments) != 2 or has_keywords(arguments) or any(isinstance(argument, Spread) for argument in arguments):
        return False
    return not any(isinstance(node, Assign | Call) or is_op(node, "call", "callMethod") for node in walk(arguments[0]))


def _call_coroutine_directly(operand: Expression) -> Expression | None:
    """Return the direct call for the `operand` of an `await`, if it calls a known coroutine function."""
    if not isinstance(operand, Op) or operand.name != "call" or not isinstance(callee := operand.arguments[0], Var):
        return None
    function = callee.variable.constant
    if not isinstance(function, Function) or not function.is_coroutine:
        return None
    given = placed(function.parameters, operand.arguments[1:])
    return None if given is None else Call(callee, given)


def _for_piece(piece: Piece | None, arguments: list[Expression]) -> list[Expression] | None:
    if piece is None or piece.kind != "function":
        return None
    if piece.parameters is not None:
        return placed(parameters_from(piece.parameters), arguments)
    return arguments if piece.takes_any_arguments or not has_keywords(arguments) else None


def _for_class(cls: Class, arguments: list[Expression]) -> list[Expression] | None:
    ancestors = cls.ancestors
    builtin = [name for each in ancestors for name in each.builtin_bases if name != "PyObject"]
    if any(each.is_opaque or each.is_decorated or "__new__" in each.members for each in ancestors):
        return None
    owner = cls.owner_of("__init__")
    if owner is None:
        is_open = (
            bool(builtin) and not any(isinstance(each, Spread) for each in arguments) and not has_keywords(arguments)
        )
        return arguments if not arguments or is_open else None
    function = owner.function("__init__", "method")
    has_own_new = not all(map(is_exception, builtin))
    # An exception's `args` are what it was called with, so they must not move.
    may_move = (
        builtin
        and has_keywords(arguments)
        and not (function and function.of_kind("star") and len(function.positional) == 1)
    )
    if function is None or not function.positional or has_own_new or may_move:
        return None
    return placed(function.parameters[1:], arguments)
