"""TypeScript's text for a type, and which types it lets stand for which."""

from typing import Protocol

from workbench.translate.compiler.inference.heap import (
    Collection,
    find_typed_dict,
    get_item_type,
    get_part_types,
    get_value_type,
)
from workbench.translate.compiler.inference.lattice import ARRAYS, COLLECTIONS, MAPPINGS, NUMBERS, Type
from workbench.translate.compiler.inference.narrowing import erase_string_enums, list_classes
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.tree import Variable

MAX_DEPTH = 4
SETS, ITERATORS, FUNCTIONS = ("set", "frozenset"), ("iterator", "iterable", "range"), ("function", "callable")
_SCALAR_NAMES = {
    "int": "number",
    "float": "number",
    "str": "string",
    "bool": "boolean",
    "none": "null",
    "undefined": "undefined",
    "bytes": "Uint8Array",
    "date": "Date | { toDate(): Date }",
    **dict.fromkeys(FUNCTIONS, "((...args: any[]) => any)"),
}
_HELPER_TYPES = {"pattern": "RegexPattern", "match": "RegexMatch", "bytearray": "ByteArray", "memoryview": "MemoryView"}
_NAMED_KINDS = (*_SCALAR_NAMES, *_HELPER_TYPES, "deque", *ARRAYS, *MAPPINGS, *SETS, *ITERATORS, "instance")
_GROUPS = (NUMBERS, ARRAYS, MAPPINGS, SETS, ITERATORS, FUNCTIONS)


def is_union(value_type: Type) -> bool:
    groups = {next((group for group in _GROUPS if kind in group), kind) for kind in value_type.kinds}
    return len(groups) > 1 or len(list_classes(value_type)) > 1


class TypeNames(Protocol):
    """Each method that returns a name may import it."""

    def is_nameable(self, cls: Class) -> bool: ...

    def name_class(self, cls: Class) -> str: ...

    def name_helper_type(self, name: str) -> str: ...

    def name_alias(self, variable: Variable) -> str: ...

    def find_alias(self, classes: list[Class]) -> tuple[str, list[Class]] | None:
        """Return the name of a type alias for some of `classes`, and the others."""


class Speller:
    def __init__(self, names: TypeNames, *, imports_names: bool = True) -> None:
        self._names, self._imports_names = names, imports_names

    def describe(self, value_type: Type) -> str:
        """Return text that is equal for two types if their TypeScript is, without importing anything."""
        return Speller(self._names, imports_names=False).format(value_type)

    def is_any(self, value_type: Type) -> bool:
        return not value_type.is_only(*_NAMED_KINDS) or not all(map(self._names.is_nameable, list_classes(value_type)))

    def _name_helper_type(self, name: str) -> str:
        return self._names.name_helper_type(name) if self._imports_names else name

    def _name_classes(self, classes: list[Class], *, uses_alias: bool) -> list[str]:
        if not self._imports_names:
            return [f"{cls.module.name}.{cls.node.name}" for cls in classes]
        alias = self._names.find_alias(classes) if uses_alias else None
        return (
            [alias[0], *map(self._names.name_class, alias[1])] if alias else list(map(self._names.name_class, classes))
        )

    def format(self, value_type: Type, depth: int = 0, *, uses_alias: bool = True) -> str:
        if self.is_any(value_type) or (depth >= MAX_DEPTH and value_type.may_be(*COLLECTIONS)):
            return "any"
        names = {_SCALAR_NAMES[kind] for kind in value_type.kinds if kind in _SCALAR_NAMES}
        names.update(self._name_helper_type(name) for kind, name in _HELPER_TYPES.items() if kind in value_type.kinds)
        names.update(self._name_classes(list_classes(value_type), uses_alias=uses_alias))
        for group in (ARRAYS, MAPPINGS, SETS, ITERATORS, ("deque",)):
            if collections := value_type.select(*group):
                names.add(self._format_collection(collections, depth + 1))
        if names == {_SCALAR_NAMES["function"]}:
            return _SCALAR_NAMES["function"][1:-1]
        return " | ".join(sorted(names, key=lambda name: (name in ("null", "undefined"), name)))

    def _format_collection(self, collections: Type, depth: int) -> str:
        if parts := get_part_types(collections):
            return f"readonly [{', '.join(self.format(part, depth) for part in parts)}]"
        if cls := find_typed_dict(collections):
            return self._names.name_alias(cls.variable) if self._imports_names else cls.variable.name
        item = self.format(get_item_type(collections), depth)
        if collections.is_only(*ARRAYS):
            item = f"({item})" if " | " in item or item.startswith(("readonly", "(...")) else item
            return f"{item}[]" if collections.is_only("list") else f"readonly {item}[]"
        if collections.is_only(*MAPPINGS):
            value = self.format(get_value_type(collections), depth)
            takes_objects = collections.may_be("mapping") and item in ("string", "any")
            return f"Map<{item}, {value}>" + (f" | Record<string, {value}>" if takes_objects else "")
        if collections.is_only("deque"):
            return f"{self._name_helper_type('Deque')}<{item}>"
        if collections.is_only(*SETS):
            return f"Set<{item}>" if collections.is_only("set") else f"ReadonlySet<{item}>"
        return f"IterableIterator<{item}>" if collections.is_only("iterator") else f"Iterable<{item}>"

    def is_assignable(self, source: Type, target: Type, depth: int = 0) -> bool:
        """Return whether TypeScript is sure to accept a `source` where a `target` is declared."""
        if self.is_any(source) or self.is_any(target):
            return True
        if target.includes(source) and not any(item.typed_dict for item in source.get_objects(Collection)):
            return True
        return depth < MAX_DEPTH and all(
            self._is_member_assignable(member, target, depth + 1) for member in source.split()
        )

    def _is_member_assignable(self, source: Type, target: Type, depth: int) -> bool:
        (kind,) = source.kinds
        if kind == "instance" and target.may_be("str") and erase_string_enums(source).is_only("str"):
            return True
        if kind == "instance":
            targets = list_classes(target)
            return all(any(ancestor in targets for ancestor in cls.ancestors) for cls in list_classes(source))
        group = next((group for group in _GROUPS if kind in group), (kind,))
        candidate = target.select(*group)
        if kind in _SCALAR_NAMES or kind in _HELPER_TYPES:
            return bool(candidate)
        if kind in MAPPINGS and (find_typed_dict(source) or find_typed_dict(candidate)):
            return find_typed_dict(source) is find_typed_dict(candidate)
        if target.may_be("iterable") and kind not in MAPPINGS and not (candidate and kind not in ITERATORS):
            candidate = target.select(*ITERATORS)
        elif not candidate or (
            kind not in ("list", "set", "dict", "iterator") and candidate.is_only("list", "set", "dict", "iterator")
        ):
            return False
        pairs = [(get_item_type(source), get_item_type(candidate))]
        if kind in MAPPINGS:
            pairs.append((get_value_type(source), get_value_type(candidate)))
        elif target_parts := get_part_types(candidate):
            source_parts = get_part_types(source) or []
            if len(source_parts) != len(target_parts):
                return False
            pairs = list(zip(source_parts, target_parts, strict=True))
        return all(self.is_assignable(*pair, depth) for pair in pairs)
