"""Literals, operators and subscripts."""

import ast
import math
import re
import unicodedata

from workbench.translate.compiler.loading.bindings import dotted_name
from workbench.translate.compiler.lower.context import Context, lowers
from workbench.translate.compiler.lower.names import get_library_member, name_target, reference, static_target
from workbench.translate.compiler.lower.other_encodings import encoding_name
from workbench.translate.compiler.printing.words import SAFE_INTEGER
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Binary,
    Builtin,
    Conditional,
    Const,
    Expression,
    Op,
    Runtime,
    Spread,
    Template,
    Unary,
    negated,
)

OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.FloorDiv: "floorDiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.MatMult: "matMul",
    ast.LShift: "shiftLeft",
    ast.RShift: "shiftRight",
    ast.BitAnd: "bitAnd",
    ast.BitOr: "bitOr",
    ast.BitXor: "bitXor",
}
_UNARY = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_OPAQUE_EXPRESSIONS = (
    ast.Attribute,
    ast.Await,
    ast.BoolOp,
    ast.Call,
    ast.IfExp,
    ast.Name,
    ast.NamedExpr,
    ast.Subscript,
)
_CONVERSIONS = {ord("s"): "str", ord("r"): "repr", ord("a"): "ascii"}


def constant(value: object) -> Expression:
    if isinstance(value, float):
        is_bare = not value.is_integer() or abs(value) > SAFE_INTEGER or math.copysign(1, value) < 0 == value
        return Const(value) if is_bare else Op("float", [Const(value)])
    if isinstance(value, bytes):
        return Op("bytesOf", [Const(value.decode("latin-1"))])
    if isinstance(value, complex):
        return Op("complex", [Const(0), constant(value.imag)])
    return Const(value) if value is None or isinstance(value, (int, str)) else Runtime("Ellipsis")


@lowers(ast.Constant)
def _constant(cx: Context, node: ast.Constant) -> Expression:
    if type(node.value) is int and 0 < node.value <= SAFE_INTEGER:
        text = cx.module.file.lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode("latin-1")
        if re.fullmatch(r"0[xob][\da-f]+(_[\da-f]+)*|[1-9]\d*(_\d+)+", text.lower()) and int(text, 0) == node.value:
            return Const(node.value, text.lower())
    if isinstance(node.value, str) and re.search("[\ud800-\udbff][\udc00-\udfff]", node.value):
        return cx.gap(node, "a string in which a high surrogate precedes a low one")
    if isinstance(node.value, str) and (names := re.findall(r"\\N\{([^{}]+)\}", node.value)):
        # It may be a pattern, and a port carries no table of names.
        codes: list[Expression] = [Array([Const(name), Const(_code_named(name))]) for name in names]
        return Op("withCharacterNames", [Const(node.value), Array(codes)])
    return encoding_name(cx, node) or constant(node.value)


def _code_named(name: str) -> int | None:
    try:
        return ord(unicodedata.lookup(name))
    except KeyError, TypeError:  # TypeError: it names a sequence.
        return None


def items_of(cx: Context, nodes: list[ast.expr]) -> list[Expression]:
    return [
        Spread(Op("iterate", [cx.value(node.value)])) if isinstance(node, ast.Starred) else cx.value(node)
        for node in nodes
    ]


@lowers(ast.List)
def _list(cx: Context, node: ast.List) -> Expression:
    return Array(items_of(cx, node.elts))


@lowers(ast.Tuple)
def _tuple(cx: Context, node: ast.Tuple) -> Expression:
    return Op("tupleOf", items_of(cx, node.elts))


@lowers(ast.Set)
def _set(cx: Context, node: ast.Set) -> Expression:
    is_constant = len(node.elts) > 2 and all(map(_is_literal, node.elts))
    return Op("constantSet" if is_constant else "setOf", items_of(cx, node.elts))


def _is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.Tuple):
        return all(map(_is_literal, node.elts))
    return isinstance(node.operand if isinstance(node, ast.UnaryOp) else node, ast.Constant)


@lowers(ast.Dict)
def _dict(cx: Context, node: ast.Dict) -> Expression:
    pairs: list[Expression] = [
        Array([cx.value(key), cx.value(value)]) if key else Spread(Op("entriesOf", [cx.value(value)]))
        for key, value in zip(node.keys, node.values, strict=True)
    ]
    return Op("dictOf", [Array(pairs)])


@lowers(ast.JoinedStr)
def _joined(cx: Context, node: ast.JoinedStr) -> Expression:
    pieces = [cx.value(each) for each in node.values]
    return pieces[0] if len(pieces) == 1 and isinstance(pieces[0], Const) else Template(pieces)


@lowers(ast.FormattedValue)
def _formatted(cx: Context, node: ast.FormattedValue) -> Expression:
    value = cx.value(node.value)
    if node.conversion in _CONVERSIONS:
        value = Op(_CONVERSIONS[node.conversion], [value])
    return Op("format", [value, *([cx.value(node.format_spec)] if node.format_spec else [])])


@lowers(ast.TemplateStr)
def _lower_template(cx: Context, node: ast.TemplateStr) -> Expression:
    return Op("call", [get_library_member(cx, node, "string.templatelib", "Template"), *items_of(cx, node.values)])


@lowers(ast.Interpolation)
def _lower_interpolation(cx: Context, node: ast.Interpolation) -> Expression:
    conversion = Const(chr(node.conversion) if node.conversion in _CONVERSIONS else None)
    parts = [cx.value(node.value), Const(node.str), conversion, *items_of(cx, list(filter(None, [node.format_spec])))]
    return Op("call", [get_library_member(cx, node, "string.templatelib", "Interpolation"), *parts])


@lowers(ast.BinOp)
def _binary(cx: Context, node: ast.BinOp) -> Expression:
    return Op(OPERATORS[type(node.op)], [cx.value(node.left), cx.value(node.right)])


@lowers(ast.UnaryOp)
def _unary(cx: Context, node: ast.UnaryOp) -> Expression:
    if isinstance(node.op, ast.Not):
        return cx.test(node)
    number = node.operand.value if isinstance(node.operand, ast.Constant) else None
    if isinstance(node.op, ast.USub) and isinstance(number, (int, float)):
        return constant(-number)
    return Op(_UNARY[type(node.op)], [cx.value(node.operand)])


@lowers(ast.BoolOp)
def _logical(cx: Context, node: ast.BoolOp) -> Expression:
    if isinstance(node.op, ast.Or):
        *earlier, last = node.values
        result = cx.value(last)
        for each in reversed(earlier):
            result = Binary("??", Op("ifTrue", [cx.value(each)]), result)
        return result
    first, again = cx.reusable(node.values[0], "left")
    rest = node.values[1] if len(node.values) == 2 else ast.BoolOp(node.op, node.values[1:])
    return Conditional(Op("bool", [first]), cx.value(rest), again())


@lowers(ast.IfExp)
def _conditional(cx: Context, node: ast.IfExp) -> Expression:
    return Conditional(cx.test(node.test), cx.value(node.body), cx.value(node.orelse))


def is_main_test(node: ast.expr) -> bool:
    if not isinstance(node, ast.Compare) or [type(each) for each in node.ops] != [ast.Eq]:
        return False
    sides = [node.left, *node.comparators]
    has_text = any(isinstance(each, ast.Constant) and each.value == "__main__" for each in sides)
    return has_text and ["__name__"] in map(dotted_name, sides)


def _own_file(cx: Context) -> list[Expression]:
    """The name that a bundle must have to count as this module. Any bundle may be called `index` or `main`."""
    stem = cx.module.target.stem
    return [] if stem in ("index", "main") else [Const(stem)]


@lowers(ast.Compare)
def _compare(cx: Context, node: ast.Compare, *, as_test: bool = False) -> Expression:
    if is_main_test(node):
        return Op("isMain", [Builtin("import.meta"), *_own_file(cx)])
    left, tests = cx.value(node.left), []
    for operator, other in zip(node.ops, node.comparators, strict=True):
        if other is node.comparators[-1]:
            tests.append(_comparison(operator, left, cx.value(other), as_test or len(node.ops) > 1))
        else:
            right, again = cx.reusable(other, "middle")
            tests.append(_comparison(operator, left, right, as_test=True))
            left = again()
    joined = tests[0]
    for each in tests[1:]:
        joined = Binary("&&", joined, each)
    return joined


def _comparison(operator: ast.cmpop, left: Expression, right: Expression, as_test: bool) -> Expression:
    if isinstance(operator, (ast.In, ast.NotIn)):
        test: Expression = Op("isIn", [left, right])
    elif isinstance(operator, (ast.Is, ast.IsNot)):
        is_unique = any(isinstance(each, Const) and type(each.value) in (bool, type(None)) for each in (left, right))
        test = Binary("===", left, right) if is_unique else Op("is", [left, right])
    else:
        name = _COMPARISONS[type(operator)]
        return Op(name, [left, right]) if as_test else Op("richCompare", [Const(f"__{name}__"), left, right])
    return negated(test) if isinstance(operator, (ast.NotIn, ast.IsNot)) else test


@lowers(ast.Subscript)
def _subscript(cx: Context, node: ast.Subscript) -> Expression:
    if module := static_target(cx, node):
        return reference(cx, node, module)
    if not isinstance(node.slice, ast.Slice):
        return Op("at", [cx.value(node.value), cx.value(node.slice)])
    owner, parts = cx.value(node.value), [node.slice.lower, node.slice.upper, node.slice.step]
    while parts and parts[-1] is None:
        parts.pop()
    return Op("sliceOf", [owner, *(cx.value(each) if each else Const(None) for each in parts)])


@lowers(ast.Slice)
def _slice(cx: Context, node: ast.Slice) -> Expression:
    return Op("slice", [cx.value(each) if each else Const(None) for each in (node.lower, node.upper, node.step)])


@lowers(ast.NamedExpr)
def _named(cx: Context, node: ast.NamedExpr) -> Expression:
    value, target = cx.value(node.value), name_target(cx, node.target.id)
    return Assign(target, value) if target else value


def lower_result(cx: Context, node: ast.expr) -> Expression:
    """Lower the operand of `return` or `yield`, which JavaScript would await in an async function."""
    is_opaque = isinstance(node, _OPAQUE_EXPRESSIONS)
    return Op("asResult", [cx.value(node)]) if is_opaque and cx.scope and cx.scope.function.is_async else cx.value(node)


def yielded(cx: Context, node: ast.Yield | ast.YieldFrom) -> Expression:
    if isinstance(node, ast.YieldFrom):
        return Unary("yield*", Op("delegate", [cx.value(node.value)]))
    return Unary("yield", lower_result(cx, node.value) if node.value else Const(None))


@lowers(ast.Yield, ast.YieldFrom)
def _yield(cx: Context, node: ast.Yield | ast.YieldFrom) -> Expression:
    return Binary("??", yielded(cx, node), Const(None))


@lowers(ast.Await)
def _await(cx: Context, node: ast.Await) -> Expression:
    return Unary("await", Op("awaitable", [cx.value(node.value)]))
