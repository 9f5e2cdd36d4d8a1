"""Calls of `logging` and `warnings` that look at their caller's frame."""

import ast

from workbench.translate.compiler.lower.context import Context
from workbench.translate.compiler.tree import Array, Const, Expression

_LOGGING_METHODS = frozenset({"critical", "debug", "error", "exception", "fatal", "info", "log", "warn", "warning"})
# A location field, in a format of any style or as an attribute.
_LOCATION_FIELD = r"(?<=[({$.])(filename|funcName|lineno|module)"


def build_logging_site(cx: Context, node: ast.Call) -> Expression | None:
    """Return the location of `node` if it may be a logging call whose location the program reads."""
    name = getattr(node.func, "attr", getattr(node.func, "id", ""))
    if name not in _LOGGING_METHODS or cx.module.kind not in ("source", "installed"):
        return None
    if not cx.mentions("logging") or not cx.mentions(_LOCATION_FIELD):
        return None
    if any(keyword.arg in ("stacklevel", None) for keyword in node.keywords):
        return Const(None)
    scope = cx.scope
    while scope and scope.kind == "comprehension":
        scope = scope.parent
    function_name = "<module>" if scope is None else scope.function.name or cx.class_name
    path = cx.module.file.path
    return Array([Const(path.name), Const(path.stem), Const(node.lineno), Const(function_name)])


def drop_computed_stack_level(node: ast.Call) -> ast.Call:
    """Return the `warnings.warn` call `node` without a `stacklevel` that a function computes, usually from frames."""
    keywords = [item for item in node.keywords if item.arg != "stacklevel" or not isinstance(item.value, ast.Call)]
    return ast.copy_location(ast.Call(node.func, node.args, keywords), node)
