"""Control flow."""

import ast

from workbench.translate.compiler.loading.bindings import own_nodes
from workbench.translate.compiler.lower.assignments import Unpacking, assign, pattern_of, shape_of
from workbench.translate.compiler.lower.context import Context, lowers
from workbench.translate.compiler.lower.expressions import lower_result, yielded
from workbench.translate.compiler.lower.names import get_library_member, name_target
from workbench.translate.compiler.traversal import can_complete
from workbench.translate.compiler.tree import (
    Binary,
    Call,
    Const,
    Evaluate,
    Expression,
    ForOf,
    If,
    Jump,
    Labelled,
    Member,
    Op,
    Return,
    Runtime,
    Statement,
    Throw,
    Try,
    Unary,
    Var,
    While,
    assigning,
    negated,
    undefined,
)


@lowers(ast.stmt)
def _without_rule(cx: Context, node: ast.stmt) -> list[Statement]:
    return [Evaluate(cx.gap(node, type(node).__name__))]


@lowers(ast.Pass, ast.Global, ast.Nonlocal)
def _nothing(cx: Context, node: ast.stmt) -> list[Statement]:
    return []


@lowers(ast.Expr)
def _expression(cx: Context, node: ast.Expr) -> list[Statement]:
    if isinstance(node.value, (ast.Yield, ast.YieldFrom)):
        return [Evaluate(yielded(cx, node.value))]
    return [] if isinstance(node.value, ast.Constant) else [Evaluate(cx.value(node.value))]


@lowers(ast.Return)
def _return(cx: Context, node: ast.Return) -> list[Statement]:
    assert cx.scope
    function = cx.scope.function
    if function.is_procedure or (function.is_generator and node.value is None):
        return [Return(None)]
    return [Return(lower_result(cx, node.value) if node.value else Const(None))]


@lowers(ast.If)
def _if(cx: Context, node: ast.If) -> list[Statement]:
    return [If(cx.test(node.test), cx.block(node.body), cx.block(node.orelse))]


def loop_over(
    cx: Context, target: ast.expr, items: Expression, *, is_async: bool = False
) -> tuple[ForOf, list[Statement]]:
    """A loop, and its body, to which the caller adds."""
    place: Expression | None = name_target(cx, target.id) if isinstance(target, ast.Name) else None
    steps = Op("iterateAsync" if is_async else "iterate", [items])
    body: list[Statement] = []
    is_class_body = cx.scope is not None and cx.scope.kind == "class"  # Its names are members, not variables.
    if isinstance(target, Unpacking) and not is_async and not is_class_body:
        (place, body), steps = pattern_of(cx, target), Op("unpackEach", [items, *shape_of(target)])
    elif not isinstance(place, Var):
        kept = cx.temporary("item")
        place, body = Var(kept), assign(cx, target, Var(kept))
    return ForOf(place, steps, body, is_async), body


@lowers(ast.For, ast.AsyncFor, ast.While)
def _loop(cx: Context, node: ast.For | ast.AsyncFor | ast.While) -> list[Statement]:
    block = Labelled([], "loop") if node.orelse else None
    loop: While | ForOf
    if isinstance(node, ast.While):
        loop = While(cx.test(node.test), [])
    else:
        loop, _ = loop_over(cx, node.target, cx.value(node.iter), is_async=isinstance(node, ast.AsyncFor))
    for each in (loop, *loop.body):
        each.origin = node
    loop.body += cx.but(loop=block).block(node.body)
    if block is None:
        return [loop]
    block.body = [loop, *cx.block(node.orelse)]
    return [block] if any(isinstance(each, ast.Break) for each in ast.walk(node)) else block.body


@lowers(ast.Break)
def _break(cx: Context, node: ast.Break) -> list[Statement]:
    return [Jump("break", cx.loop)]


@lowers(ast.Continue)
def _continue(cx: Context, node: ast.Continue) -> list[Statement]:
    return [Jump("continue")]


@lowers(ast.Assert)
def _assert(cx: Context, node: ast.Assert) -> list[Statement]:
    test = cx.test(node.test)
    error = Call(Runtime("AssertionError"), [cx.value(node.msg)] if node.msg else [], is_new=True)
    return [If(negated(test), [Throw(error, origin=node)])]


@lowers(ast.Raise)
def _raise(cx: Context, node: ast.Raise) -> list[Statement]:
    if node.exc is None and cx.handled and cx.handled in cx.group_handlers:
        return [Throw(Call(Member(Var(cx.group_handlers[cx.handled]), "reraise"), []))]
    if node.exc is None:
        return [Throw(Var(cx.handled) if cx.handled else Op("getActiveException", []))]
    error: Expression = Op("exception", [cx.value(node.exc)])
    return [Throw(Op("causedBy", [error, cx.value(node.cause)]) if node.cause else error)]


@lowers(ast.Try, ast.TryStar)
def _try(cx: Context, node: ast.Try | ast.TryStar) -> list[Statement]:
    body = cx.block(node.body)
    if node.handlers:
        error = cx.temporary("error")
        lower_handlers = _lower_group_handlers if isinstance(node, ast.TryStar) else _handlers
        handler = lower_handlers(cx.but(handled=error), node.handlers)
        body = [Try(body, Var(error), handler, origin=node)]
        if node.orelse and can_complete(handler):
            block = Labelled([], "attempt")
            handler.append(Jump("break", block, origin=node.handlers[-1]))
            block.body = [*body, *cx.block(node.orelse)]
            body = [block]
        else:
            body += cx.block(node.orelse)
    final = cx.block(node.finalbody)
    if final and len(body) == 1 and isinstance(body[0], Try) and node.handlers:
        body[0].final = final
    elif final:
        body = [Try(body, final=final, origin=node)]
    return body


def _handlers(cx: Context, handlers: list[ast.ExceptHandler]) -> list[Statement]:
    assert cx.handled
    node, *later = handlers
    test = Op("matches", [Var(cx.handled), cx.value(node.type) if node.type else Runtime("BaseException")])
    body = _lower_handler_body(cx, node)
    if later:
        return [If(test, body, _handlers(cx, later), origin=node)]
    return [If(negated(test), [Throw(Var(cx.handled), origin=node)], origin=node), *body]


def _lower_group_handlers(cx: Context, handlers: list[ast.ExceptHandler]) -> list[Statement]:
    """Each `except*` takes its part of the group; what they raise and what is left is raised at the end."""
    assert cx.handled
    group = cx.temporary("group")
    create = get_library_member(cx, ast.Pass(lineno=handlers[0].lineno), "builtins", "_GroupHandler")
    statements: list[Statement] = [assigning(Var(group), Call(create, [Var(cx.handled)], is_new=True))]
    for node in handlers:
        assert node.type
        matched, raised = cx.temporary("matched"), cx.temporary("error")
        inner = cx.but(handled=matched, group_handlers={**cx.group_handlers, matched: group})
        collect: list[Statement] = [Evaluate(Call(Member(Var(group), "collect"), [Var(raised)]))]
        take = assigning(Var(matched), Call(Member(Var(group), "take"), [cx.value(node.type)]))
        take.origin = node
        attempt = Try(_lower_handler_body(inner, node), Var(raised), collect, origin=node)
        statements += [take, If(Binary("!==", Var(matched), Const(None)), [attempt], origin=node)]
    return [*statements, Evaluate(Call(Member(Var(group), "finish"), []))]


def _lower_handler_body(cx: Context, node: ast.ExceptHandler) -> list[Statement]:
    assert cx.handled
    place = name_target(cx, node.name) if node.name else None
    body: list[Statement] = (
        [Evaluate(assigning(place, Op("caught", [Var(cx.handled)])).value, origin=node)] if place else []
    )
    body += cx.block(node.body)
    if isinstance(place, Var) and can_complete(body) and _is_read_later(cx, node):
        body.append(assigning(Var(place.variable), undefined()))
    return body


def _is_read_later(cx: Context, handler: ast.ExceptHandler) -> bool:
    """Python unbinds the name of an exception when its handler ends."""
    root = (cx.scope.function.origin if cx.scope else None) or cx.module.tree
    nodes = [each for statement in ast.iter_child_nodes(root) for each in own_nodes(statement)]
    inside = {
        each
        for node in nodes
        if isinstance(node, ast.ExceptHandler) and node.name == handler.name
        for each in ast.walk(node)
    }
    return any(isinstance(each, ast.Name) and each.id == handler.name and each not in inside for each in nodes)


@lowers(ast.With, ast.AsyncWith)
def _with(cx: Context, node: ast.With | ast.AsyncWith) -> list[Statement]:
    return _managed(cx, node, node.items)


def _managed(cx: Context, node: ast.With | ast.AsyncWith, items: list[ast.withitem]) -> list[Statement]:
    if not items:
        return cx.block(node.body)
    is_async = isinstance(node, ast.AsyncWith)
    context, error = cx.temporary("context"), cx.temporary("error")

    def step(work: Expression) -> Expression:
        return Unary("await", work) if is_async else work

    entered = assigning(
        Var(context), step(Op("enterAsync" if is_async else "enter", [cx.value(items[0].context_expr)]))
    )
    target = items[0].optional_vars
    named = assign(cx, target, Member(Var(context), "value")) if target else []
    failed = Evaluate(step(Call(Member(Var(context), "failAsync" if is_async else "fail"), [Var(error)])))
    left = Evaluate(step(Call(Member(Var(context), "exitAsync" if is_async else "exit"), [])))
    for each in (entered, *named):
        each.origin = node
    outside, inside = (named, []) if isinstance(target, ast.Name) else ([], named)
    body = [*inside, *_managed(cx, node, items[1:])]
    return [entered, *outside, Try(body, Var(error), [failed], [left], origin=node)]
