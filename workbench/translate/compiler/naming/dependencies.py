"""SOURCE's calls of code that may inspect the attributes of its arguments."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.naming.index import SourceIndex, get_global_name
from workbench.translate.compiler.naming.reflection import ANY_NAME, Reflection
from workbench.translate.compiler.tree import Const, Function, LibraryRef, Node, Op, Var, Variable

# The rest of the standard library uses reflection only on its own objects, or with names that it is given.
_REFLECTIVE_STANDARD_NAMES = (
    "inspect.classify_class_attrs", "inspect.getattr_static", "inspect.getmembers", "pickle.", "pydoc.", "shelve.",
    "string.Formatter", "unittest.", "xmlrpc.",
)  # fmt: skip


@dataclass(frozen=True)
class DependencyCall:
    node: Node
    dependency: str
    arguments: list[Node] | None  # None if a function of the dependency is used as a value.


def get_package_name(module: Module) -> str:
    return module.name.partition(".")[0]


class ReflectiveDependencies:
    def __init__(self, index: SourceIndex, reflections: dict[Module, list[Reflection]]) -> None:
        self.index = index
        self._packages = {
            get_package_name(module)
            for module, found in reflections.items()
            if any(reflection.name_pattern == ANY_NAME for reflection in found)
        }
        self._packages_by_method = {
            name: get_package_name(cls.module)
            for cls in index.facts.hierarchy
            if cls.module.kind == "installed" and get_package_name(cls.module) in self._packages
            for name in cls.members.keys() - index.facts.builtin_method_names
            if not name.startswith("_")
        }

    def find_calls(self) -> Iterator[DependencyCall]:
        for cls in self.index.classes:  # Inherited methods receive the instance.
            for base_package in filter(None, map(self._find_origin, cls.node.bases)):
                yield DependencyCall(cls.node, base_package, [cls.node])
        callees = set()
        for node in self.index.locations:  # A call precedes its callee.
            match node:
                case Op("call", [callee, *arguments]):
                    callees.add(callee)
                    dependency = self._find_origin(callee)
                case Op("callMethod", [receiver, Const(str(name)), *arguments]):
                    dependency = self._find_origin(receiver) or self._find_method_owner(receiver, name)
                case Var() | LibraryRef() if node not in callees:
                    is_function = isinstance(node, LibraryRef) or isinstance(node.variable.constant, Function)
                    if is_function and (dependency := self._find_origin(node)):
                        yield DependencyCall(node, dependency, None)
                    continue
                case _:
                    continue
            if dependency:
                yield DependencyCall(node, dependency, list(arguments))

    def _find_method_owner(self, receiver: Node, name: str) -> str | None:
        if name in ("format", "format_map"):  # A format string can name attributes, as in "{0.due_date}".
            template = receiver.variable.constant if isinstance(receiver, Var) else receiver
            return None if isinstance(template, Const) or self.index.infer_classes(receiver) else "str.format"
        classes = self.index.infer_classes(receiver)
        if classes is not None and all(cls.module.is_source and cls.is_known for cls in classes):
            return None
        return self._packages_by_method.get(name)

    def _find_origin(self, node: Node, visited: frozenset[Variable] = frozenset()) -> str | None:
        """Return the reflective dependency that the value comes from."""
        if (name := get_global_name(node)).startswith(_REFLECTIVE_STANDARD_NAMES):
            return name
        match node:
            case LibraryRef(member) if member.namespace.supplied:
                return member.namespace.name
            case Var(variable) if variable.module.kind == "installed":
                return package if (package := get_package_name(variable.module)) in self._packages else None
            case Var(variable) if variable.module.is_source and variable.constant and variable not in visited:
                return self._find_origin(variable.constant, visited | {variable})
            case Op("call" | "callMethod" | "getattr", [root, *_]):
                return self._find_origin(root, visited)
        return None
