"""Releasing what an exception's traceback refers to, when its handler ends."""

import ast

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import Evaluate, Op, Throw, Try, Var, Variable

_READING_BUILTINS = frozenset({"isinstance", "print", "repr", "str", "type"})


def _may_store_exception(handler: ast.ExceptHandler) -> bool:
    """Return whether the exception may outlive `handler` other than by being raised."""
    read_nodes: set[ast.AST | None] = set()
    for node in ast.walk(handler):
        if isinstance(node, (ast.Attribute, ast.FormattedValue)):
            read_nodes.add(node.value)
        elif isinstance(node, ast.Raise):
            read_nodes.update((node.exc, node.cause))
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in _READING_BUILTINS:
            read_nodes.update(node.args)
    names = (node for node in ast.walk(handler) if isinstance(node, ast.Name))
    return any(name.id == handler.name and name not in read_nodes for name in names)


def release_tracebacks(modules: list[Module]) -> None:
    for module in modules:
        for node in list(walk(*module.body)):
            is_handler = isinstance(node, Try) and not node.is_internal and isinstance(node.error, Var)
            if is_handler and isinstance(node, Try) and isinstance(node.origin, (ast.Try, ast.TryStar)):
                _instrument_handler(node, is_stored=any(map(_may_store_exception, node.origin.handlers)))


def _instrument_handler(node: Try, *, is_stored: bool) -> None:
    assert isinstance(node.error, Var)
    error = node.error.variable
    if is_stored:
        node.handler.insert(0, Evaluate(Op("escapeTraceback", [Var(error)])))
        return
    raised = Variable("raised", error.module, error.owner, is_temporary=True)
    propagate = Throw(Op("propagateTraceback", [Var(error), Var(raised)]))
    release = Evaluate(Op("releaseTraceback", [Var(error)]))
    node.handler = [Try(node.handler, Var(raised), [propagate], [release], is_internal=True)]
