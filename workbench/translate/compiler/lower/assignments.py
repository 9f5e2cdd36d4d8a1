"""Assignment and deletion."""

import ast

from workbench.translate.compiler.lower.context import Context, Scope, lowers
from workbench.translate.compiler.lower.expressions import OPERATORS
from workbench.translate.compiler.lower.names import (
    assign_to_module,
    class_member,
    name_target,
    qualified_name,
    static_target,
)
from workbench.translate.compiler.tree import (
    Array,
    Const,
    Evaluate,
    Expression,
    Op,
    Statement,
    Unary,
    Var,
    Variable,
    assigning,
    undefined,
)

# Calling these changes no variable and no object, for any argument that a program would give them.
_WITHOUT_EFFECT = {"abs", "bool", "chr", "float", "int", "isinstance", "len", "max", "min", "ord", "range", "str"}
Unpacking = ast.Tuple | ast.List


def assign(cx: Context, target: ast.expr, value: Expression) -> list[Statement]:
    """Parts of the target may be evaluated before the value."""
    if isinstance(target, ast.Name):
        place = name_target(cx, target.id)
        return [assigning(place, value)] if place else []
    if isinstance(target, ast.Attribute):
        done = assign_to_module(cx, target, value)
        return [Evaluate(done or Op("setattr", [cx.value(target.value), cx.attribute(target.attr), value]))]
    if isinstance(target, ast.Subscript):
        return [Evaluate(Op("setAt", [cx.value(target.value), cx.value(target.slice), value]))]
    assert isinstance(target, Unpacking)
    pattern, rest = pattern_of(cx, target)
    return [assigning(pattern, Op("unpack", [value, *shape_of(target)])), *rest]


def shape_of(target: Unpacking) -> list[Expression]:
    """The count and the position of the starred target, as `unpack` takes them."""
    starred = [Const(at) for at, each in enumerate(target.elts) if isinstance(each, ast.Starred)]
    return [Const(len(target.elts)), *starred]


def pattern_of(cx: Context, target: Unpacking) -> tuple[Array, list[Statement]]:
    """An array of variables to take the items, and the statements that finish the assignment from those."""
    items: list[Expression] = []
    rest: list[Statement] = []
    for each in target.elts:
        inner = each.value if isinstance(each, ast.Starred) else each
        # A name after a subscript or attribute must wait, since that may read it.
        is_direct = isinstance(inner, ast.Name) and not _is_read_by_earlier(target, inner)
        # Of `_, _, x`, only the last `_` counts, and JavaScript does not declare a name twice.
        later = target.elts[target.elts.index(each) + 1 :]
        if isinstance(inner, ast.Name) and any(isinstance(other, ast.Name) and other.id == inner.id for other in later):
            items.append(Var(cx.temporary("unused")))
            continue
        place = name_target(cx, inner.id) if isinstance(inner, ast.Name) and is_direct else None
        if place is None:
            kept = cx.temporary("item")
            place = Var(kept)
            rest += assign(cx, inner, Var(kept))
        items.append(place)
    return Array(items), rest


def _is_read_by_earlier(target: Unpacking, name: ast.Name) -> bool:
    mentions = (each for each in ast.walk(target) if isinstance(each, ast.Name) and each.id == name.id)
    return any(
        isinstance(each.ctx, ast.Load) and (each.lineno, each.col_offset) < (name.lineno, name.col_offset)
        for each in mentions
    )


def _has_effects(cx: Context, node: ast.expr) -> bool:
    for each in ast.walk(node):
        if isinstance(each, (ast.Yield, ast.YieldFrom, ast.Await, ast.NamedExpr)):
            return True
        if isinstance(each, ast.Call) and qualified_name(static_target(cx, each.func)) not in _WITHOUT_EFFECT:
            return True
    return False


def is_stable(cx: Context, node: ast.expr) -> bool:
    """Whether no call can change what it evaluates to."""
    if isinstance(node, ast.Name):
        found = cx.find(node.id)
        if not isinstance(found, Variable):
            return not isinstance(found, Scope)
        is_shared = found.name in found.module.assigned_by_functions or found.is_assigned_outside
        return not is_shared if found.is_global else found.name not in cx.lowering.nonlocal_names(cx.module)
    if isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Tuple, ast.Slice)):
        return all(is_stable(cx, each) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
    return isinstance(node, ast.Constant)


def _needs_value_first(cx: Context, target: ast.expr, value: ast.expr) -> bool:
    if not isinstance(target, (ast.Attribute, ast.Subscript)):
        return False
    parts = [target.value, target.slice] if isinstance(target, ast.Subscript) else [target.value]
    if any(isinstance(each, ast.NamedExpr) for each in ast.walk(value)):
        return True
    if all(is_stable(cx, each) for each in parts) or is_stable(cx, value):
        return False
    return _has_effects(cx, value) or any(_has_effects(cx, each) for each in parts)


def _is_independent_store(cx: Context, target: ast.expr, value: ast.expr) -> bool:
    """Return whether no other store of the statement can change `value`, and evaluating it has no effect."""
    if isinstance(target, ast.Name):
        return cx.lowering.is_typed and isinstance(value, ast.Constant)
    is_local = isinstance(value, ast.Name) and isinstance(found := cx.find(value.id), Variable) and not found.is_global
    return isinstance(target, ast.Attribute) and (is_local or isinstance(value, ast.Constant)) and is_stable(cx, value)


def _assign_value(cx: Context, targets: list[ast.expr], value: ast.expr) -> list[Statement]:
    first = targets[0]
    if len(targets) == 1 and isinstance(first, Unpacking) and isinstance(value, Unpacking):
        is_starred = any(isinstance(each, ast.Starred) for each in (*first.elts, *value.elts))
        if not is_starred and len(first.elts) == len(value.elts):
            pairs = list(zip(first.elts, value.elts, strict=True))
            stored_names = {target.id for target in first.elts if isinstance(target, ast.Name)}
            reads_stored = any(getattr(item, "id", None) in stored_names for item in value.elts)
            if not reads_stored and all(_is_independent_store(cx, target, item) for target, item in pairs):
                return [statement for target, item in pairs for statement in assign(cx, target, cx.value(item))]
            values = Array([cx.value(each) for each in value.elts])
            pattern, rest = pattern_of(cx, first)
            return [assigning(pattern, values), *rest]
    if len(targets) == 1 and not _needs_value_first(cx, first, value):
        return assign(cx, first, cx.value(value))
    if isinstance(value, ast.Constant):
        return [each for target in targets for each in assign(cx, target, cx.value(value))]
    kept = cx.temporary("value")
    head = assigning(Var(kept), cx.value(value))
    return [head, *(each for target in targets for each in assign(cx, target, Var(kept)))]


@lowers(ast.Assign)
def _assign(cx: Context, node: ast.Assign) -> list[Statement]:
    return [] if _is_replaced(cx, node.targets) else _assign_value(cx, node.targets, node.value)


def _is_replaced(cx: Context, targets: list[ast.expr]) -> bool:
    """Whether a library's rule, or a later import, stands in for all that it assigns."""
    return cx.scope is None and all(isinstance(each, ast.Name) and not name_target(cx, each.id) for each in targets)


@lowers(ast.AnnAssign)
def _annotated(cx: Context, node: ast.AnnAssign) -> list[Statement]:
    return _assign_value(cx, [node.target], node.value) if node.value and not _is_replaced(cx, [node.target]) else []


@lowers(ast.AugAssign)
def _augmented(cx: Context, node: ast.AugAssign) -> list[Statement]:
    target, operation = node.target, f"i{OPERATORS[type(node.op)]}"
    if isinstance(target, ast.Name) or static_target(cx, target):
        return assign(cx, target, Op(operation, [cx.value(target), cx.value(node.value)]))
    before: list[Statement] = []
    has_effects = _has_effects(cx, node.value)

    def twice(part: ast.expr, name: str) -> tuple[Expression, Expression]:
        is_short = not any(isinstance(each, (ast.Subscript, ast.Call)) for each in ast.walk(part))
        if is_stable(cx, part) or (is_short and not has_effects and not _has_effects(cx, part)):
            return cx.value(part), cx.value(part)
        kept = cx.temporary(name)
        before.append(assigning(Var(kept), cx.value(part)))
        return Var(kept), Var(kept)

    owner, same_owner = twice(target.value, "owner")
    if isinstance(target, ast.Attribute):
        key, same_key = tuple[Expression, Expression]((cx.attribute(target.attr), cx.attribute(target.attr)))
        read, write = "getattr", "setattr"
    else:
        (key, same_key), read, write = twice(target.slice, "key"), "at", "setAt"
    value = Op(operation, [Op(read, [same_owner, same_key]), cx.value(node.value)])
    return [*before, Evaluate(Op(write, [owner, key, value]))]


@lowers(ast.Delete)
def _delete(cx: Context, node: ast.Delete) -> list[Statement]:
    return [each for target in node.targets for each in _deleted(cx, target)]


def _deleted(cx: Context, target: ast.expr) -> list[Statement]:
    if isinstance(target, Unpacking):
        return [each for item in target.elts for each in _deleted(cx, item)]
    if isinstance(target, ast.Attribute):
        return [Evaluate(Op("delattr", [cx.value(target.value), cx.attribute(target.attr)]))]
    if isinstance(target, ast.Subscript):
        return [Evaluate(Op("delAt", [cx.value(target.value), cx.value(target.slice)]))]
    assert isinstance(target, ast.Name)
    found = cx.find(target.id)
    if isinstance(found, Scope):
        found.bound_so_far.discard(target.id)
        return [Evaluate(Unary("delete", class_member(found, cx.mangled(target.id))))]
    place = name_target(cx, target.id)
    return [assigning(place, undefined())] if place else []
