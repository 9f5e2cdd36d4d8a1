"""SOURCE's lowered nodes with their locations, and the classes that its attribute accesses refer to."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class, receiver_of
from workbench.translate.compiler.traversal import children
from workbench.translate.compiler.tree import (
    AttributeName,
    Const,
    Function,
    LibraryRef,
    Node,
    Op,
    Runtime,
    Statement,
    Var,
    Variable,
    is_op,
)

type Classes = frozenset[Class] | None  # None stands for any class.


@dataclass(frozen=True)
class Location:
    module: Module
    line: int


@dataclass(frozen=True)
class AttributeAccess:
    name: str
    operation: Op
    receiver_classes: Classes


def iterate_nodes(module: Module) -> Iterator[tuple[Node, Location]]:
    """Yield every node in source order, with the location of its statement."""
    stack: list[tuple[Node, Location]] = [(statement, Location(module, 1)) for statement in reversed(module.body)]
    while stack:
        node, location = stack.pop()
        if isinstance(node, Statement) and node.origin:
            location = Location(module, node.origin.lineno)
        yield node, location
        stack += [(child, location) for child in children(node)][::-1]


def get_global_name(node: Node) -> str:
    """Return the name of a built-in or the qualified name of a module's member, or else an empty string."""
    match node:
        case Runtime(name):
            return name
        case LibraryRef(member):
            return f"{member.namespace.name}.{member.name}"
        case Var(variable) if variable.is_global:
            return f"{variable.module.name}.{variable.name}"
    return ""


def list_field_names(cls: Class) -> list[str]:
    """Return the annotated names of the class body, with or without a default."""
    return [ast.unparse(item.target) for item in cls.node.origin.body if isinstance(item, ast.AnnAssign)]


def merge_classes(groups: Iterable[Classes]) -> Classes:
    merged: set[Class] = set()
    for group in groups:
        if group is None:
            return None
        merged |= group
    return frozenset(merged)


class SourceIndex:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.locations = dict(item for module in facts.modules if module.is_source for item in iterate_nodes(module))
        self.classes = [cls for cls in facts.hierarchy if cls.module.is_source]
        self.receivers: dict[Variable, Class] = {}  # The `self` or `cls` of each method.
        self.method_names: set[str] = set()  # Properties too.
        for cls in self.classes:
            for definition in cls.definitions:
                if isinstance(definition.value, Function):
                    self.method_names.add(definition.name)
                    if definition.kind not in ("static", "field") and (receiver := receiver_of(definition.value)):
                        self.receivers[receiver] = cls
        self.accesses = [
            AttributeAccess(node.arguments[1].value, node, self.infer_classes(node.arguments[0]))
            for node in self.locations
            if isinstance(node, Op) and len(node.arguments) > 1 and isinstance(node.arguments[1], AttributeName)
        ]
        self.accesses_by_class: defaultdict[Class | None, list[AttributeAccess]] = defaultdict(list)
        for access in self.accesses:
            for owner in [None] if access.receiver_classes is None else access.receiver_classes:
                self.accesses_by_class[owner].append(access)

    def infer_classes(self, node: Node, visited: frozenset[Variable] = frozenset()) -> Classes:
        """Return the classes that can supply attributes of the value. Annotations are not consulted."""
        match node:
            case Const() | Runtime() | LibraryRef() | Op("asModule"):
                return frozenset()
            case Var(variable):
                if cls := self.receivers.get(variable) or self.facts.hierarchy.named(node):
                    return frozenset(cls.family)
                if variable.constant and variable not in visited:
                    return self.infer_classes(variable.constant, visited | {variable})
            case Op("call", [Runtime("type"), instance]) | Op("superOf", [_, instance]):
                return self.infer_classes(instance, visited)
            case Op("getattr", [instance, Const("__class__")]):
                return self.infer_classes(instance, visited)
            case Op("call", [callee, *_]):
                cls = self.facts.hierarchy.named(callee)
                if cls and cls.is_known and not cls.family_defines("__new__"):
                    return frozenset(cls.family)
        return None

    def list_attribute_names(self, classes: frozenset[Class]) -> set[str]:
        """Return the attributes that instances of `classes` may have, including those stored on unknown receivers."""
        names = {name for cls in classes for name in cls.members}
        names.update(access.name for cls in classes for access in self.accesses_by_class[cls])
        stores = (access for access in self.accesses_by_class[None] if is_op(access.operation, "setattr"))
        return names.union(access.name for access in stores) if classes else names
