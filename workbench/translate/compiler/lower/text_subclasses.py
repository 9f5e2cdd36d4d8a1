"""`str`, `repr` and `format` return what the special method does, which may be an instance of a subclass of `str`."""

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.traversal import rewrite, walk
from workbench.translate.compiler.tree import ClassDef, Member, Node, Op, Runtime, Spread, is_op

_TEXT_METHODS = frozenset({"__format__", "__repr__", "__str__"})


def keep_text_subclasses(modules: list[Module]) -> None:
    """The passes take the result of these functions for a plain string, which holds if no class derives from `str`."""
    own_modules = [module for module in modules if module.kind in ("source", "installed")]
    nodes = list(walk(*(statement for module in own_modules for statement in module.body)))
    bases = (base for node in nodes if isinstance(node, ClassDef) and len(node.bases) == 1 for base in node.bases)
    if not any(isinstance(base, Runtime) and base.name == "str" for base in bases):
        return
    if any(isinstance(node, Member) and node.name in _TEXT_METHODS for node in nodes):
        for statement in (statement for module in own_modules for statement in module.body):
            rewrite(statement, _keep_subclass)


def _keep_subclass(node: Node) -> Node:
    match node:
        case Op("call", [Runtime("format" | "repr" | "str"), *values]) if values:
            if not any(isinstance(value, Spread) or is_op(value, "keywords") for value in values):
                return Op("convertKeepingSubclass", node.arguments)
    return node
