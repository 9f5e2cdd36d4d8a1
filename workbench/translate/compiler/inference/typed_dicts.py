"""SOURCE's erased `TypedDict` classes. A dict display with the keys of one is a plain object of its interface."""

import ast
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from workbench.translate.compiler.loading.bindings import get_last_name
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.tree import Variable

_QUALIFIERS = ("NotRequired", "ReadOnly", "Required")
_RESERVED_KEYS = ("__proto__", "constructor", "then", "toJSON")  # JavaScript reads these of any object.


@dataclass(frozen=True)
class Key:
    module: Module
    annotation: ast.expr
    is_required: bool


@dataclass(frozen=True, eq=False)
class TypedDictClass:
    variable: Variable
    keys: dict[str, Key]

    def describes(self, names: Collection[str]) -> bool:
        required = {name for name, key in self.keys.items() if key.is_required}
        return (required or self.keys.keys()) <= set(names) <= self.keys.keys()


def _read_key(module: Module, annotation: ast.expr, *, is_required: bool) -> Key:
    while isinstance(annotation, ast.Subscript) and (qualifier := get_last_name(annotation.value)) in _QUALIFIERS:
        is_required = is_required if qualifier == "ReadOnly" else qualifier == "Required"
        annotation = annotation.slice
    return Key(module, annotation, is_required)


class TypedDicts:
    def __init__(self, modules: Sequence[Module]) -> None:
        self.by_name: dict[str, TypedDictClass] = {}
        statements = [(module, node) for module in modules for node in module.type_definitions]
        classes = [(module, node) for module, node in statements if isinstance(node, ast.ClassDef)]
        names = [node.name for _, node in classes]
        for module, node in classes:
            if names.count(node.name) == 1 and not node.name.startswith("_"):
                self._add_class(module, node)

    def _add_class(self, module: Module, node: ast.ClassDef) -> None:
        base_names = [name for name in map(get_last_name, node.bases) if name != "TypedDict"]
        if not self.by_name.keys() >= set(base_names):
            return
        keys = {name: key for base in base_names for name, key in self.by_name[base].keys.items()}
        is_total = all(getattr(item.value, "value", True) for item in node.keywords if item.arg == "total")
        for child in node.body:
            if isinstance(child, ast.AnnAssign) and isinstance(child.target, ast.Name):
                keys[child.target.id] = _read_key(module, child.annotation, is_required=is_total)
        if keys and keys.keys().isdisjoint(_RESERVED_KEYS):
            self.by_name[node.name] = TypedDictClass(module.variables[node.name], keys)

    def find_class(self, names: Collection[str]) -> TypedDictClass | None:
        """Return the class with the fewest keys that describes a dict with `names`."""
        matching = (cls for cls in self.by_name.values() if cls.describes(names))
        return min(matching, key=lambda cls: len(cls.keys), default=None)
