"""`__del__` and weak reference callbacks, which CPython runs at a moment that a port cannot observe."""

import ast

from workbench.translate.compiler.loading.bindings import dotted_name
from workbench.translate.compiler.lower.context import Context, Scope
from workbench.translate.compiler.lower.names import class_member
from workbench.translate.compiler.tree import Function, Parameter, Return, Statement, Var, Variable, assigning

_RELEASE_METHODS = frozenset({"cleanup", "close", "disconnect", "dispose", "release", "shutdown"})


def _only_releases(statement: ast.stmt | ast.ExceptHandler) -> bool:
    """Return whether `statement` does no more than release a resource that the program should have released."""
    match statement:
        case ast.Pass() | ast.Return(value=None) | ast.Expr(ast.Constant()):
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr=name), args=[], keywords=[])) if name in _RELEASE_METHODS:
            return True
        case ast.Expr(ast.Call() as call):
            return any((dotted_name(argument) or [""])[-1] == "ResourceWarning" for argument in call.args)
        case ast.If() | ast.Try() | ast.ExceptHandler():
            blocks = (getattr(statement, name, ()) for name in ("body", "handlers", "orelse", "finalbody"))
            return all(_only_releases(child) for block in blocks for child in block)
    return False


def lower_finalizer(cx: Context, scope: Scope, node: ast.ClassDef) -> list[Statement]:
    """Return a `__new__` that throws, if the class `node` has a `__del__` on which results may depend."""
    methods = (child for child in node.body if isinstance(child, ast.FunctionDef) and child.name == "__del__")
    finalizer = next(methods, None)
    if finalizer is None or cx.module.kind not in ("source", "installed"):
        return []
    inner = cx.but(outermost=cx.outermost or f"{cx.prefix}__del__")
    if all(map(_only_releases, finalizer.body)):
        inner.assume(finalizer, "finaliser")
        return []
    create = Function("__new__", origin=finalizer, qualified_name=f"{cx.prefix}__new__")
    create.parameters = [Parameter(Var(Variable("args", cx.module, create)), "star", name="args")]
    create.body = [Return(inner.gap(finalizer, f"creating a {node.name}, whose __del__ a port cannot run in time"))]
    return [assigning(class_member(scope, "__new__"), create)]


def has_weak_callback(cx: Context, name: str, node: ast.Call) -> bool:
    """Return whether `node`, a call of the library member `name`, registers a function to run at collection."""
    if cx.module.kind not in ("source", "installed"):
        return False
    is_reference = name in ("_weakref.ref", "_weakref.proxy", "weakref.WeakMethod")
    has_callback = len(node.args) > 1 and not isinstance(node.args[1], ast.Constant)
    return name == "weakref.finalize" or (is_reference and has_callback)
