"""Comprehensions and generator expressions."""

import ast

from workbench.translate.compiler.lower.assignments import Unpacking, pattern_of, shape_of
from workbench.translate.compiler.lower.context import Context, Scope, lowers
from workbench.translate.compiler.lower.statements import loop_over
from workbench.translate.compiler.tree import (
    Array,
    Call,
    Evaluate,
    Expression,
    ForOf,
    Function,
    If,
    Member,
    Op,
    Parameter,
    Return,
    Statement,
    Unary,
    Var,
    Variable,
    assigning,
)

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@lowers(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
def _comprehension(cx: Context, node: Comprehension) -> Expression:
    made = _with_callbacks(cx, node, node.generators) if _suits_callbacks(node) else _with_loops(cx, node)
    if isinstance(node, ast.SetComp):
        return Op("set", [made])
    return Op("dictOf", [made]) if isinstance(node, ast.DictComp) else made


def _is_unpacking(node: Comprehension) -> bool:
    return node.value is None if isinstance(node, ast.DictComp) else isinstance(node.elt, ast.Starred)


def _element(cx: Context, node: Comprehension) -> Expression:
    """For `*items` and `**mapping`, an iterable of the elements."""
    if isinstance(node, ast.DictComp):
        key = cx.value(node.key)
        return Array([key, cx.value(node.value)]) if node.value else Op("entriesOf", [key])
    return Op("iterate", [cx.value(node.elt.value)]) if isinstance(node.elt, ast.Starred) else cx.value(node.elt)


def _names(*roots: ast.AST) -> list[str]:
    return [each.id for root in roots for each in ast.walk(root) if isinstance(each, ast.Name)]


def _suits_callbacks(node: Comprehension) -> bool:
    """A callback's parameter is new for each item, which a closure that outlives the item could tell."""
    targets = [each.target for each in node.generators]
    flat = (item for each in targets for item in (each.elts if isinstance(each, Unpacking) else [each]))
    if not all(isinstance(each, ast.Name) for each in flat) or _is_asynchronous(node):
        return False
    if _is_unpacking(node) or (isinstance(node, ast.GeneratorExp) and len(node.generators) > 1):
        return False
    own = set(_names(*targets))
    consumed: set[ast.AST] = {node}
    for each in ast.walk(node):
        if isinstance(each, ast.Call) and isinstance(each.func, (ast.Name, ast.Attribute)):
            name = each.func.id if isinstance(each.func, ast.Name) else each.func.attr
            if name in ("all", "any", "join", "list", "max", "min", "next", "set", "sorted", "sum", "tuple"):
                consumed.update([*each.args, *(keyword.value for keyword in each.keywords)])
        is_closure = isinstance(each, (ast.Lambda, ast.GeneratorExp)) and each not in consumed
        if isinstance(each, (ast.NamedExpr, ast.Await)) or (is_closure and not own.isdisjoint(_names(each))):
            return False
    return True


def _inside(cx: Context, function: Function, targets: list[ast.expr]) -> Context:
    stored = (each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name))
    names = {each.id: Variable(each.id, cx.module, function) for each in stored if isinstance(each.ctx, ast.Store)}
    return cx.but(scope=Scope("comprehension", cx.scope, function, dict(names)))


def _callback(cx: Context, target: ast.expr) -> tuple[Function, Context]:
    function = Function()
    inner = _inside(cx, function, [target])
    if isinstance(target, Unpacking):
        function.parameters = [Parameter(pattern_of(inner, target)[0])]
    else:
        function.parameters = [Parameter(inner.value(target))]
    return function, inner


def _with_callbacks(cx: Context, node: Comprehension, generators: list[ast.comprehension]) -> Expression:
    first, *later = generators
    items = cx.value(first.iter)
    if isinstance(first.target, Unpacking):
        items = Op("unpackEach", [items, *shape_of(first.target)])
    conditions = []
    if first.ifs:
        condition, inner = _callback(cx, first.target)
        condition.body = [Return(inner.test(ast.BoolOp(ast.And(), first.ifs)))]
        conditions.append(condition)
    compute, inner = _callback(cx, first.target)
    compute.body = [Return(_with_callbacks(inner, node, later) if later else _element(inner, node))]
    made = Op("generate" if isinstance(node, ast.GeneratorExp) else "collect", [items, compute, *conditions])
    return Call(Member(made, "flat"), []) if later else made


def _is_asynchronous(node: Comprehension) -> bool:
    """Return whether `node` awaits anywhere but in its first iterable, which the enclosing scope evaluates."""
    first = node.generators[0]
    parts = [part for part in ast.iter_child_nodes(node) if part is not first]
    return bool(first.is_async) or any(map(_awaits, [*parts, *first.ifs]))


def _awaits(node: ast.AST) -> bool:
    if isinstance(node, ast.GeneratorExp):
        return _awaits(node.generators[0].iter)
    is_suspension = isinstance(node, ast.Await) or (isinstance(node, ast.comprehension) and bool(node.is_async))
    return is_suspension or any(map(_awaits, ast.iter_child_nodes(node)))


def _with_loops(cx: Context, node: Comprehension) -> Expression:
    function = Function(is_async=_is_asynchronous(node))
    function.is_generator = isinstance(node, ast.GeneratorExp)
    outermost = cx.value(node.generators[0].iter)
    inner = _inside(cx, function, [each.target for each in node.generators])
    items, results = inner.temporary("items"), inner.temporary("results")
    function.parameters = [Parameter(Var(items))]
    body: list[Statement] = function.body
    if not function.is_generator:
        body.append(assigning(Var(results), Array([])))
    for position, generator in enumerate(node.generators):
        source = inner.value(generator.iter) if position else Var(items)
        loop, nested = loop_over(inner, generator.target, source, is_async=bool(generator.is_async))
        body.append(loop)
        body = nested
        if generator.ifs:
            body.append(guard := If(inner.test(ast.BoolOp(ast.And(), generator.ifs)), []))
            body = guard.body
    element = _element(inner, node)
    if _is_unpacking(node):
        item = inner.temporary("item")
        body.append(loop := ForOf(Var(item), element, []))
        body, element = loop.body, Var(item)
    if function.is_generator:
        body.append(Evaluate(Unary("yield", Op("asResult", [element]) if function.is_async else element)))
        return Call(function, [outermost if node.generators[0].is_async else Op("iter", [outermost])])
    body.append(Evaluate(Call(Member(Var(results), "push"), [element])))
    function.body.append(Return(Var(results)))
    return Unary("await", Call(function, [outermost])) if function.is_async else Call(function, [outermost])
