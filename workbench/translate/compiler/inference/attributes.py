"""The types of attributes and method calls, for an owner of any type.

A dynamic owner may be an instance of any closed class, so the access then counts for each class that has the name. That
does not hold in a library, which gets only the instances that escape.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from workbench.translate.compiler.inference.classes import ClassValue, Instance, is_special
from workbench.translate.compiler.inference.functions import Arguments, BoundPrimitive
from workbench.translate.compiler.inference.heap import Cell, get_item_type
from workbench.translate.compiler.inference.lattice import (
    DYNAMIC,
    NEVER,
    NONE,
    SIZE,
    STR,
    Type,
    create_object_type,
    get_type,
    join_types,
)
from workbench.translate.compiler.inference.modules import ModuleValue
from workbench.translate.compiler.primitives.registry import Operation, has_method_rule, infer_result
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.traversal import children
from workbench.translate.compiler.tree import Array, Const, Expression, Op, is_op

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.program import ProgramTypes

# The type of their result does not depend on keyword arguments.
_METHODS_WITH_OPTIONS = (
    "decode",
    "encode",
    "finditer",
    "format",
    "fullmatch",
    "match",
    "search",
    "sort",
    "split",
    "sub",
)
_BUILTIN_CLASSES = {
    "none": type(None),
    "pattern": re.Pattern,
    "match": re.Match,
    **{cls.__name__: cls for cls in (bytearray, bytes, dict, float, int, list, set, str, tuple)},
}
_PROPERTIES = {
    "lastgroup": ("match", STR | NONE),
    "lastindex": ("match", SIZE | NONE),
    "pattern": ("pattern", STR),
    "pos": ("match", SIZE),
    "string": ("match", STR),
}


class Attributes:
    def __init__(self, program: ProgramTypes) -> None:
        self.program, self.heap, self.classes = program, program.heap, program.classes

    def _list_owners(self, owner: Type) -> list[tuple[Class, bool]]:
        """Return the closed classes in `owner`, each with whether it stands for an instance."""
        instances = [(item.cls, True) for item in owner.get_objects(Instance)]
        return [*instances, *((item.cls, False) for item in owner.get_objects(ClassValue))]

    def _list_candidates(self, owner: Type, name: str, is_library: bool) -> list[Class]:
        if not owner.is_open or is_library:
            return []
        roots = self.classes.list_root_classes()
        return [cls for cls in roots if name in self.program.facts.stored_names or cls.family_defines(name)]

    def is_plain_field(self, node: Expression, owner: Expression, name: str) -> bool:
        """Return whether `node`, an access of `name` on `owner`, becomes that of a JavaScript data property."""
        classes = (
            [item.cls for item in owner.type.get_objects(Instance)]
            if owner.type and owner.type.is_only("instance")
            else []
        )
        access = self.program.access
        return bool(classes) and node not in access.guarded and all(access.is_plain_field(cls, name) for cls in classes)

    def _get_dynamic_class(self) -> Type:
        return join_types([DYNAMIC, *map(self.classes.get_class_type, self.classes.list_root_classes())])

    def read(self, site: Expression, owner: Type, name: str, is_library: bool) -> Type:
        result = NEVER
        for cls, is_instance in self._list_owners(owner):
            self.classes.field_names[cls][name] = None
            result |= self.classes.read_attribute(cls, name, is_instance=is_instance)
        for cls in self._list_candidates(owner, name, is_library):
            self.classes.escape_attribute(cls, name)
        if owner.is_open and name in ("__class__", "__dict__") and not is_library:
            result |= self.reflect("type" if name == "__class__" else "vars", [owner.select("dynamic")], is_library)
        for module in owner.get_objects(ModuleValue):
            result |= module.read_attribute(name)
        others = owner.exclude("instance", "class", "module", "none")
        if (properties := _PROPERTIES.get(name)) and others.is_only(properties[0]):
            return result | properties[1]
        if (
            others
            and has_method_rule(name)
            and all(callable(getattr(_BUILTIN_CLASSES.get(kind), name, None)) for kind in others.kinds)
        ):
            method = self.heap.get_object((site, name), lambda: BoundPrimitive(self.heap, name))
            method.receiver.add(others)
            return result | create_object_type(method)
        if others and name == "__name__" and is_op(next(children(site)), "type"):
            return result | STR
        self.heap.escape(others if name not in ("__name__", "__qualname__") else NEVER)
        return result | (DYNAMIC if others or (owner.may_be("none") and hasattr(None, name)) else NEVER)

    def find_stored_field(self, owner: Type, name: str) -> Cell | None:
        """Return the cell of the field `name`, if all values of `owner` share it."""
        instances = owner.get_objects(Instance) if owner.is_only("instance") else []
        cells = {self.classes.get_field(instance.cls, name) for instance in instances}
        return cells.pop() if len(cells) == 1 else None

    def write(self, owner: Type, name: str, value: Type, is_library: bool, *, can_check: bool = False) -> None:
        is_checked = can_check and self.find_stored_field(owner, name) is not None
        for cls, is_instance in self._list_owners(owner):
            self.classes.field_names[cls][name] = None
            self.classes.write_attribute(cls, name, value, is_instance=is_instance, is_checked=is_checked)
        for cls in self._list_candidates(owner, name, is_library):
            self.classes.write_attribute(cls, name, value)
        if others := owner.exclude("instance", "class", "none"):
            self.heap.escape(others, value)

    def call_method(self, site: Op, owner: Type, name: str, arguments: Arguments, is_library: bool) -> Type:
        result = NEVER
        operands = [site.arguments[0], *site.arguments[2:]]
        for cls, is_instance in self._list_owners(owner):
            if is_instance and "StrEnum" in cls.builtin_bases and hasattr(str, name) and not cls.owner_of(name):
                result |= self.call_primitive(site, STR, name, arguments, operands)
                continue
            method = self.classes.read_attribute(cls, name, is_instance=is_instance)
            result |= self.program.call_value(site, method, arguments)
        for cls in self._list_candidates(owner, name, is_library):
            self.heap.escape(self.program.call_value(site, self.classes.read_attribute(cls, name), arguments))
            if name == "__init__" or self.classes.get_escaped_classes(cls).read():
                # The owner may be the class, and then the first argument is the instance.
                first = arguments.positional[0] if arguments.positional else arguments.spread
                if first.may_be("instance", "dynamic"):
                    self.program.call_value(
                        site, self.classes.read_attribute(cls, name, is_instance=False).select("function"), arguments
                    )
        for module in owner.get_objects(ModuleValue):
            result |= self.program.call_value(site, module.read_attribute(name), arguments)
        lacking_kinds = (kind for kind, cls in _BUILTIN_CLASSES.items() if not hasattr(cls, name))
        others = owner.exclude("instance", "class", "module", *lacking_kinds)
        return result | (self.call_primitive(site, others, name, arguments, operands) if others else NEVER)

    def call_primitive(
        self, site: Expression, owner: Type, name: str, arguments: Arguments, operands: list[Expression]
    ) -> Type:
        types = [owner, *arguments.positional]
        if arguments.spread or arguments.keywords or arguments.has_unknown_keywords:
            self.heap.escape(*arguments.list_types())
            is_modelled = name in _METHODS_WITH_OPTIONS and not arguments.spread
            types = [*types, DYNAMIC] if is_modelled else [DYNAMIC]
            self.heap.escape(NEVER if is_modelled else owner)
        return infer_result(Operation(f".{name}", site, operands, types, self.program))

    def call_inherited(self, site: Op, receiver: Type, name: str, arguments: Arguments, is_library: bool) -> Type:
        """Return the result of `super().name(...)`."""
        parent = site.arguments[0]
        assert isinstance(parent, Op)
        cls = self.program.facts.hierarchy.named(parent.arguments[0])
        if cls not in self.classes.instances or not receiver.is_only("instance"):
            return self.call_method(site, receiver, name, arguments, is_library) | DYNAMIC
        assert cls
        result = NEVER
        for member in (cls, *cls.descendants):
            owner = member.owner_of(name, skipped=member.ancestors.index(cls) + 1)
            if function := owner and owner.function(name, "method"):
                self.program.callees.setdefault(site, set()).add(function)
                result |= self.program.get_signature(function).bound_value.call(arguments)
            else:
                self.heap.escape(*arguments.list_types())
                result |= self.call_method(site, receiver, name, arguments, is_library) if owner else NEVER
                result |= DYNAMIC
        return result

    def escape_matched_fields(self, node: Op) -> None:
        """A class pattern reads the fields that it names, and by position those of `__match_args__`."""
        subject, _, count, names = node.arguments
        assert isinstance(names, Array) and isinstance(count, Const)
        owner = get_type(subject)
        keywords = [str(name.value) for name in names.items if isinstance(name, Const)]
        for cls in (
            self.classes.list_root_classes() if owner.is_open else [item.cls for item in owner.get_objects(Instance)]
        ):
            members = (
                name for member in cls.family for name in (*member.initialised, *member.members) if not is_special(name)
            )
            for name in sorted({*keywords, *(members if count.value else ())}):
                if name in keywords or not any(
                    member.function(name, "method", "static", "class") for member in cls.family
                ):
                    self.classes.escape_attribute(cls, name)

    def read_by_prefix(self, owner: Type, prefix: str) -> Type:
        """Return the type of an attribute of closed classes whose name is only known to start with `prefix`."""
        result = NEVER
        for cls, _ in self._list_owners(owner):
            names = {name for name in self.classes.list_names(cls) if name.startswith(prefix)}
            for name in sorted(names):
                result |= self.classes.read_attribute(cls, name, is_instance=owner.is_only("instance"))
            result |= self.classes.get_field(cls, f"{prefix}*").read()  # It is dynamic after a computed store.
        return result

    def reflect(self, operation: str, operands: list[Type], is_library: bool) -> Type:
        """Return the result of an `operation` that may reach any attribute of its first operand, or its class."""
        owner = operands[-1] if operation == "superOf" else operands[0]
        if operation == "type" and len(operands) == 1:
            result = join_types(self.classes.get_class_type(item.cls) for item in owner.get_objects(Instance))
            result |= self._get_dynamic_class() if owner.is_open and not is_library else NEVER
            return result | (DYNAMIC if owner.exclude("instance") else NEVER)
        if operation == "type":
            self.classes.note_unknown_subclass(join_types(map(get_item_type, operands)))
            self.heap.escape(*operands)
            return DYNAMIC
        classes = [cls for cls, _ in self._list_owners(owner)]
        for cls in self.classes.list_root_classes() if owner.is_open and not is_library else classes:
            self.classes.reflect(cls, is_written=operation not in ("getattr", "callMethod"))
        self.heap.escape(*operands)
        return DYNAMIC
