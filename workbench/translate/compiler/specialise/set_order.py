"""Where a port goes through a set, whose order JavaScript can follow only for numbers."""

import ast

from workbench.translate.compiler.inference.lattice import get_type
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.traversal import children
from workbench.translate.compiler.tree import Const, Function, Node, Op, Statement

_IN_ORDER = {
    "collect",
    "enumerate",
    "generate",
    "iter",
    "iterate",
    "list",
    "map",
    "str",
    "tuple",
    "unpack",
    "unpackEach",
    "zip",
}
_SET_OPERATORS = {"bitAnd", "bitOr", "bitXor", "sub"}


def note_set_order(module: Module) -> None:
    def is_set(node: Node) -> bool:
        is_combined = isinstance(node, Op) and node.name in _SET_OPERATORS and is_set(node.arguments[0])
        return is_combined or get_type(node).is_only("set")

    def visit(node: Node, function: str, line: int) -> None:
        if isinstance(node, Function) and isinstance(node.origin, (ast.FunctionDef, ast.AsyncFunctionDef)):
            function = function or node.qualified_name
        elif isinstance(node, Statement) and node.origin:
            line = node.origin.lineno
        elif isinstance(node, Op) and _goes_in_order(node) and any(map(is_set, node.arguments)):
            module.assume(function, "order", line)
        for child in children(node):
            visit(child, function, line)

    for statement in module.body:
        visit(statement, "", 1)


def _goes_in_order(node: Op) -> bool:
    name = node.arguments[1] if node.name == "callMethod" else None
    return node.name in _IN_ORDER or (isinstance(name, Const) and name.value in ("extend", "join", "pop"))
