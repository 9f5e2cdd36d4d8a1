"""Annotations. A port evaluates them only if some code may read them; otherwise a class keeps just their text."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import cast

from workbench.translate.compiler.loading.bindings import dotted_name, own_nodes
from workbench.translate.compiler.loading.modules import Missing
from workbench.translate.compiler.lower.context import Context, Scope, lowers
from workbench.translate.compiler.lower.names import class_member, static_target
from workbench.translate.compiler.traversal import rewrite
from workbench.translate.compiler.tree import (
    Array,
    AttributeName,
    Const,
    Expression,
    Function,
    Node,
    Op,
    Return,
    Statement,
    Var,
    Variable,
    assigning,
)


class _ForwardReference(ast.expr):
    """Part of an annotation that may name something not yet defined."""

    def __init__(self, value: ast.expr) -> None:
        super().__init__(lineno=value.lineno, col_offset=value.col_offset)
        self.value = value


@lowers(_ForwardReference)
def _lower_forward_reference(cx: Context, node: _ForwardReference) -> Expression:
    return Op("evaluateForward", [Const(ast.unparse(node.value)), lower_thunk(cx, node.value)])


def lower_thunk(cx: Context, node: ast.expr) -> Function:
    """Return a function that evaluates `node`. A part with no rule throws only if the function is called."""
    gap_count = len(cx.module.gaps)
    if isinstance(node, ast.Starred):
        value: Expression = Op("next", [Op("iter", [cx.value(node.value)])])
    else:
        value = cx.value(node)
    del cx.module.gaps[gap_count:]
    return Function(body=[cast(Return, rewrite(Return(value), partial(_check_binding, cx)))])


def _check_binding(cx: Context, node: Node) -> Node:
    """A thunk may run before a variable that it reads has been assigned."""
    if isinstance(node, Var) and node.variable.is_global and node.variable.module is cx.module:
        return Op("boundGlobal", [node, Const(node.variable.name)])
    return node


def lower_function_annotations(cx: Context, annotations: Mapping[str, ast.expr]) -> Expression:
    """Return an expression for the function's `__annotate__`."""
    entries: list[Expression] = [
        Array([Const(name), Const(_format_annotation(node)), _lower_annotation(cx, node)])
        for name, node in annotations.items()
    ]
    return Op("createAnnotate", [Array(entries), Array(_lower_strings(cx, annotations))])


def lower_class_annotations(cx: Context, scope: Scope, node: ast.ClassDef) -> list[Statement]:
    """Return the statement that stores the annotations, once the class body has been lowered in `scope`."""
    statements = (child for statement in node.body for child in own_nodes(statement))
    annotations = {
        cx.mangled(child.target.id): child.annotation
        for child in statements
        if isinstance(child, ast.AnnAssign) and isinstance(child.target, ast.Name) and child.simple
    }
    if not annotations:
        return []
    is_deferred = cx.module.program.interpreter.behaviour["hasDeferredAnnotations"]
    is_textual = cx.module.has_future_annotations
    can_evaluate = is_deferred or is_textual or all(_is_resolved(cx, value) for value in annotations.values())
    if not can_evaluate or not cx.lowering.reads_annotations(cx.module):
        create_key = Const if cx.lowering.reads_annotations(cx.module) else AttributeName
        pairs = (Array([create_key(name), Const(_format_annotation(value))]) for name, value in annotations.items())
        return [assigning(class_member(scope, "__annotations__"), Op("dictOf", [Array(list(pairs))]))]
    annotate = lower_function_annotations(cx, annotations)
    if is_deferred and not is_textual:
        return [assigning(class_member(scope, "__annotate_func__"), annotate)]
    return [assigning(class_member(scope, "__annotations__"), Op("evaluateAnnotations", [annotate]))]


def _format_annotation(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ast.unparse(node)


def _lower_annotation(cx: Context, node: ast.expr) -> Function:
    if cx.module.has_future_annotations:
        return Function(body=[Return(Const(ast.unparse(node)))])
    if cx.module.program.interpreter.behaviour["hasDeferredAnnotations"]:
        return lower_thunk(cx, _mark_forward_references(cx, node))
    return lower_thunk(cx, node)


def _mark_forward_references(cx: Context, node: ast.expr) -> ast.expr:
    """As `annotationlib` does, keep the structure of `list[Later]` but take `Later | None` as a whole."""
    if not _may_be_unbound(cx, node):
        return node
    marked: ast.expr
    if isinstance(node, ast.Subscript) and not _may_be_unbound(cx, node.value):
        marked = ast.Subscript(node.value, _mark_forward_references(cx, node.slice), node.ctx)
    elif isinstance(node, (ast.Tuple, ast.List)):
        marked = type(node)([_mark_forward_references(cx, item) for item in node.elts], node.ctx)
    else:
        return node if isinstance(node, ast.Starred) else _ForwardReference(node)
    return ast.copy_location(marked, node)


def _may_be_unbound(cx: Context, node: ast.expr) -> bool:
    targets = (cx.find(child.id) for child in ast.walk(node) if isinstance(child, ast.Name))
    return any(
        target is None or (isinstance(target, Variable) and target.module is cx.module and not target.is_temporary)
        for target in targets
    )


def _is_resolved(cx: Context, node: ast.expr) -> bool:
    children = list(ast.walk(node))
    if any(isinstance(child, ast.Name) and cx.find(child.id) is None for child in children):
        return False
    references = (child for child in children if isinstance(child, (ast.Name, ast.Attribute)))
    return not any(isinstance(static_target(cx, child), Missing) for child in references)


def _lower_strings(cx: Context, annotations: Mapping[str, ast.expr]) -> list[Expression]:
    """Return a thunk for each string in the annotations, since a port has no `eval` for `get_type_hints`."""
    if not cx.mentions("(get_type_hints|eval_str|evaluate|evaluate_forward_ref|singledispatch(method)?)"):
        return []
    pending = list(annotations.values())
    if cx.module.has_future_annotations:
        pending = [ast.copy_location(ast.Constant(ast.unparse(node)), node) for node in pending]
    thunks: dict[str, Function] = {}
    for root in pending:
        for text in _list_strings(root):
            with suppress(SyntaxError):
                parsed = ast.parse(text.lstrip(), mode="eval").body
                children = list(ast.walk(parsed))
                if text not in thunks and not any(isinstance(child, _UNSAFE_IN_THUNK) for child in children):
                    for child in children:
                        ast.copy_location(child, root)
                    thunks[text] = lower_thunk(cx, parsed)
                    pending.append(parsed)
    return [Array([Const(text), thunk]) for text, thunk in thunks.items()]


_UNSAFE_IN_THUNK = (ast.Await, ast.NamedExpr, ast.Yield, ast.YieldFrom)


def _list_strings(node: ast.expr) -> Iterator[str]:
    """Yield the strings that stand for types: not the values of `Literal` or the metadata of `Annotated`."""
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.Subscript(origin, arguments):
            form = (dotted_name(origin) or [""])[-1]
            if form == "Annotated" and isinstance(arguments, ast.Tuple):
                yield from _list_strings(arguments.elts[0])
            elif form != "Literal":
                yield from _list_strings(arguments)
        case ast.Tuple(items) | ast.List(items):
            yield from (text for item in items for text in _list_strings(item))
        case ast.BinOp(left, _, right):
            yield from (*_list_strings(left), *_list_strings(right))
