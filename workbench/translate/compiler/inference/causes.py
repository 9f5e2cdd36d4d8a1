"""Where a dynamic type first arises. The type carries that to every value that it reaches."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from workbench.translate.compiler.tree import Call, ClassDef, Const, Expression, LibraryRef, Node, Op, Parameter, Var

if TYPE_CHECKING:
    from workbench.translate.compiler.loading.modules import Module


@dataclass(frozen=True, slots=True)
class Cause:
    module: Module
    line: int
    node: Node | None  # The expression or the parameter.
    is_escape: bool = False  # `node` lets dynamic code reach the value, as opposed to giving a dynamic result.


def describe_node(node: Node | None) -> str:
    """Return the name by which the Python's author knows `node`."""
    match node:
        case Op("call", [callee, *_]) | Call(callee):
            return f"{describe_node(callee)}()"
        case Op("callMethod" | "getattr" | "setattr" as name, [_, Const(attribute), *_]):
            return f".{attribute}{'()' if name == 'callMethod' else ''}"
        case Op(name):
            return f"the operation {name}"
        case LibraryRef(member):
            return f"{member.namespace.name}.{member.name}"
        case Var(variable):
            return variable.name
        case ClassDef(name) | Parameter(name=name):
            return name
        case Expression():
            return getattr(node, "name", "") or getattr(node, "operator", "an expression")
    return "a value"
