"""The types of the members of *closed* classes, which are those whose every attribute access the analysis sees.

All classes that inheritance connects share one cell for each field name. A method shares its cells with those that it
overrides. That is what TypeScript requires of their declarations.
"""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Iterable

from workbench.translate.compiler.inference.functions import Arguments, Signature
from workbench.translate.compiler.inference.heap import Cell, Heap, Reachable, get_item_type
from workbench.translate.compiler.inference.lattice import (
    DYNAMIC,
    INT,
    NEVER,
    STR,
    Type,
    create_object_type,
    join_types,
)
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class, Definition
from workbench.translate.compiler.tree import Function

_ATTRIBUTE_HOOKS = (
    "__getattr__",
    "__getattribute__",
    "__setattr__",
    "__get__",
    "__set__",
    "__init_subclass__",
    "__getstate__",
    "__setstate__",
)
_CLOSED_BASES = {"tuple", "list", "set", "frozenset", "dict", "Enum", "IntEnum", "StrEnum"}


def find_open_reason(cls: Class) -> str | None:
    """Return what in `cls` itself keeps it from being closed, and with it all classes connected to it."""
    if cls.is_opaque or cls.is_metaclass or not cls.module.is_source:
        return "it has a base or a metaclass from a library"
    if other_bases := sorted(cls.native_bases.intersection(cls.builtin_bases) - _CLOSED_BASES):
        return f"it derives from {other_bases[0]}"
    if cls.is_decorated or cls.variable is None:
        return "it has a decorator, or its name is assigned more than once"
    for name in (name for name in _ATTRIBUTE_HOOKS if name in cls.members):
        if not ((hook := cls.members[name]) and hook.is_generated):
            return f"it defines {name}"
    if any("Protocol" in ast.unparse(base) for base in cls.node.origin.bases):
        return "it is a Protocol, whose instances need not derive from it"
    return None


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class Instance(Reachable):
    """An instance of `cls` or of a subclass."""

    def __init__(self, classes: Classes, cls: Class) -> None:
        super().__init__(classes.heap, "instance")
        self.classes, self.cls = classes, cls

    def escape(self) -> None:
        self.classes.share_with_libraries(self.cls)
        for name in self.cls.ancestors[-1].record_fields:
            self.classes.escape_attribute(self.cls, name)

    def get_items(self) -> Type:
        if (names := self.cls.ancestors[-1].record_fields) and not self.cls.family_defines("__iter__"):
            return join_types(self.classes.get_field(self.cls, name).read() for name in names)
        iterators = self.classes.get_special_result(self.cls, "__iter__")
        if iterators is None or not iterators.is_only("iterator"):
            return DYNAMIC if iterators is None or iterators else NEVER
        return get_item_type(iterators)


class ClassValue(Reachable):
    """`cls` or a subclass."""

    def __init__(self, classes: Classes, cls: Class) -> None:
        super().__init__(classes.heap, "class")
        self.classes, self.cls = classes, cls

    def escape(self) -> None:
        self.classes.get_escaped_classes(self.cls).add(create_object_type(self))
        for member in self.classes.list_members(self.cls, "__init__"):
            self.classes.escape_member(member)
        for name in self.cls.ancestors[-1].record_fields:
            self.classes.escape_attribute(self.cls, name, is_written=True)
        self.heap.escape(self.classes.get_instance_type(self.cls))

    def expose(self, *, is_writable: bool) -> None:
        self.heap.escape(create_object_type(self))

    def get_items(self) -> Type:
        return self.classes.get_instance_type(self.cls) if self.cls.enum_members else DYNAMIC


class Classes:
    def __init__(self, facts: Facts, heap: Heap, get_signature: Callable[[Function], Signature]) -> None:
        self.facts, self.heap, self.get_signature = facts, heap, get_signature
        self.instances: dict[Class, Instance] = {}
        self.values: dict[Class, ClassValue] = {}
        self.field_names: dict[Class, dict[str, None]] = {}  # Those that are used on a value of just that type.
        self.library_reads: set[str] = set()
        self.library_writes: set[str] = set()
        self.has_reflective_library = False  # Some library stores attributes under computed names.
        self.constructed: set[Class] = set()
        self.dynamic_bases: set[Class] = set()  # A class that is made at run time may derive from them.
        self._roots: dict[Class, Class] = {}
        self._escaped_classes: dict[Class, Cell] = {}
        self._fields: dict[tuple[Class, str], Cell] = {}
        self._reflected: dict[Class, bool] = {}  # By root: whether computed names are written, or else only read.

    def close_classes(self) -> None:
        for cls in self.facts.hierarchy:
            if cls not in self._roots:
                connected = [cls]
                for member in connected:
                    connected += [other for other in (*member.bases, *member.subclasses) if other not in connected]
                self._roots.update(dict.fromkeys(connected, cls))
                for member in (
                    connected if all(member.is_known and not find_open_reason(member) for member in connected) else ()
                ):
                    self.instances[member], self.values[member] = Instance(self, member), ClassValue(self, member)
                    self.field_names[member] = {}

    def define_methods(self) -> None:
        for cls in self.instances:
            for definition in cls.definitions:
                self._define_method(cls, definition)

    def _define_method(self, cls: Class, definition: Definition) -> None:
        function = definition.value
        if definition.kind == "field" or not isinstance(function, Function):
            return
        signature = self.get_signature(function)
        if definition.kind != "static" and function.positional and function not in cls.unbound_methods:
            signature.receiver = function.positional[0]
            is_class_method = definition.kind == "class" or definition.name in ("__new__", "__class_getitem__")
            receiver = self.values[cls] if is_class_method else self.instances[cls]
            signature.parameters[signature.receiver].add(create_object_type(receiver))
        if definition.name == "__init__" or definition.kind == "set":
            return
        if is_special(definition.name):
            signature.escape()
        for base in cls.ancestors[1:]:
            if inherited := base.function(definition.name, definition.kind):
                self._share_cells(signature, self.get_signature(inherited), skips_first=definition.kind != "static")

    def _share_cells(self, first: Signature, second: Signature, *, skips_first: bool) -> None:
        pairs = [(first.result, second.result)]
        if have_same_parameters(first.function, second.function):
            pairs += list(zip(first.parameters.values(), second.parameters.values(), strict=True))[skips_first:]
        for left, right in pairs:
            self.heap.connect(left, right)
            self.heap.connect(right, left)

    def get_instance_type(self, cls: Class) -> Type:
        return create_object_type(self.instances[cls]) if cls in self.instances else DYNAMIC

    def get_instance(self, cls: Class) -> Instance:
        """Return the object for the instances of `cls`. If `cls` is not closed, it serves only in declarations."""
        return self.instances.get(cls) or self.heap.get_object(cls, lambda: Instance(self, cls))

    def get_class_type(self, cls: Class) -> Type:
        return create_object_type(self.values[cls]) if cls in self.values else DYNAMIC

    def get_field(self, cls: Class, name: str) -> Cell:
        root = self._roots[cls]
        if (root, name) not in self._fields:
            cell = self._fields[root, name] = Cell(self.heap)
            if not name.startswith("_"):
                self.heap.expose_cell(cell, is_writable=True)
            if root in self._reflected:
                self.heap.escape_cell(cell, is_writable=self._reflected[root])
        return self._fields[root, name]

    def get_escaped_classes(self, cls: Class) -> Cell:
        """Return the cell of the classes connected to `cls` that may be dynamic values."""
        return self._escaped_classes.setdefault(self._roots[cls], Cell(self.heap))

    def note_unknown_subclass(self, bases: Type) -> None:
        """Take account of a class that is made at run time from `bases`, and may override anything."""
        for cls in (value.cls for value in bases.get_objects(ClassValue)):
            self.dynamic_bases.add(cls)
            self.reflect(cls, is_written=True)

    def list_fields(self, cls: Class) -> list[Cell]:
        return [cell for (root, _), cell in self._fields.items() if root is self._roots.get(cls)]

    def find_field(self, cls: Class, name: str) -> Cell | None:
        return self._fields.get((self._roots[cls], name)) if cls in self.instances else None

    @staticmethod
    def list_members(cls: Class, name: str) -> list[Definition]:
        return [item for member in cls.family for item in member.definitions if item.name == name]

    def _has_unknown_member(self, cls: Class, name: str) -> bool:
        if any(member.members.get(name, True) is None for member in cls.family):
            return True
        bases = (getattr(builtins, base, object) for member in cls.family for base in member.builtin_bases)
        return any(hasattr(base, name) for base in bases) and not cls.owner_of(name)

    def _read_member(self, member: Definition, *, is_instance: bool) -> Type:
        if member.kind in ("field", "set") or not isinstance(member.value, Function):
            return NEVER
        signature = self.get_signature(member.value)
        if member.kind == "get":
            if not is_instance:
                signature.escape()
            return signature.result.read() if is_instance else DYNAMIC
        is_bound = member.kind == "class" or (member.kind == "method" and is_instance)
        return (signature.bound_value if is_bound else signature.value).type

    def get_special_result(self, cls: Class, name: str) -> Type | None:
        """Return the result of the special method `name`, if every instance of `cls` has one that SOURCE defines."""
        methods = [member.value for member in self.list_members(cls, name) if member.kind == "method"]
        is_complete = len(methods) == len(self.list_members(cls, name)) and not self._has_unknown_member(cls, name)
        if cls not in self.instances or not cls.owner_of(name) or not is_complete or name in self.facts.stored_names:
            return None
        return join_types(self.get_signature(item).result.read() for item in methods if isinstance(item, Function))

    def read_attribute(self, cls: Class, name: str, *, is_instance: bool = True) -> Type:
        if name == "__class__" and is_instance:
            return self.get_class_type(cls)
        if name in ("__name__", "__qualname__") and not is_instance:
            return STR
        if cls.enum_members and name in ("name", "value") and is_instance:
            return STR if name == "name" else self.get_field(cls, name).read()
        if name == "__dict__" or (name in ("_make", "_replace") and cls.ancestors[-1].record_fields):
            self.reflect(cls, is_written=True)
        if cls.ancestors[-1].record_fields and not is_instance and name in cls.ancestors[-1].record_fields:
            return DYNAMIC
        if name in cls.ancestors[-1].record_fields and not any(
            member.kind != "field" for member in self.list_members(cls, name)
        ):
            return self.get_field(cls, name).read()
        if name == "_asdict":
            self.heap.escape(self.get_instance_type(cls))
        members = self.list_members(cls, name)
        result = join_types(self._read_member(member, is_instance=is_instance) for member in members)
        result |= self.get_field(cls, name).read()  # A store under a computed name may also replace a method.
        if not members and name not in self.facts.stored_names:
            self.heap.escape(self.get_class_type(cls) if is_special(name) and name != "__init__" else NEVER)
            return result | DYNAMIC
        return result | DYNAMIC if self._has_unknown_member(cls, name) else result

    def write_attribute(
        self, cls: Class, name: str, value: Type, *, is_instance: bool = True, is_checked: bool = False
    ) -> None:
        """With `is_checked`, the store gets the check of the field's guard."""
        members = self.list_members(cls, name)
        for member in members:
            if member.kind == "set" and isinstance(member.value, Function):
                self.get_signature(member.value).bound_value.call(Arguments([value]))
        if name in ("__class__", "__dict__"):
            self.reflect(cls, is_written=True)
        # A function in a class becomes a method, and a dynamic value may be a descriptor.
        is_descriptor = not is_instance and value.may_be("function", "dynamic")
        if is_descriptor or self._has_unknown_member(cls, name):
            self.heap.escape_cell(self.get_field(cls, name), is_writable=True)
        cell = self.get_field(cls, name)
        (cell.add if is_checked else cell.add_unchecked)(value)

    def define_enum_member(self, cls: Class, name: str, value: Type) -> None:
        """A dynamic `value` may be `auto()`."""
        own_type = STR if "StrEnum" in cls.builtin_bases else INT if "IntEnum" in cls.builtin_bases else value
        self.get_field(cls, "value").add(own_type)
        self.get_field(cls, name).add(self.get_instance_type(cls))
        self.field_names[cls].update({"name": None, "value": None})
        self.get_field(cls, "name").add(STR)

    def _construct_record(self, cls: Class, names: list[str], arguments: Arguments) -> Type:
        for index, name in enumerate(names):
            given = arguments.positional[index] if index < len(arguments.positional) else arguments.spread
            value = given | arguments.keywords.get(name, NEVER)
            self.get_field(cls, name).add_unchecked(value | (DYNAMIC if arguments.has_unknown_keywords else NEVER))
        return self.get_instance_type(cls)

    def construct(self, cls: Class, arguments: Arguments, *, is_exact: bool) -> Type:
        if names := cls.ancestors[-1].record_fields:
            if not cls.family_defines("__new__", "__init__"):
                return self._construct_record(cls, names, arguments)
            self.heap.escape(self.get_class_type(cls))
        self.constructed.update([cls, *(() if is_exact else cls.descendants)])
        owner = cls.owner_of("__init__")
        initializer = owner.members["__init__"] if owner and is_exact else None
        members = [initializer] if initializer else self.list_members(cls, "__init__")
        for member in members:
            if member.kind == "method" and isinstance(member.value, Function):
                self.get_signature(member.value).bound_value.call(arguments)
        has_builtin_base = any(base != "PyObject" for member in cls.family for base in member.builtin_bases)
        if has_builtin_base or cls.family_defines("__new__") or any(member.kind != "method" for member in members):
            self.heap.escape(*arguments.list_types())
        result = self.get_instance_type(cls)
        for member in self.list_members(cls, "__new__"):
            if member.kind != "field" and isinstance(member.value, Function):
                result |= self.get_signature(member.value).result.read()
            else:
                result |= DYNAMIC
        return result

    def escape_member(self, member: Definition) -> None:
        if member.kind != "field" and isinstance(member.value, Function):
            self.get_signature(member.value).escape()

    def escape_attribute(self, cls: Class, name: str, *, is_written: bool = False) -> None:
        for member in self.list_members(cls, name):
            self.escape_member(member)
        self.heap.escape_cell(self.get_field(cls, name), is_writable=is_written)

    def reflect(self, cls: Class, *, is_written: bool) -> None:
        """Take account of an access to `cls` under a name that is computed at run time."""
        root = self._roots[cls]
        self._reflected[root] = is_written = is_written or self._reflected.get(root, False)
        for (owner, _), cell in list(self._fields.items()):
            if owner is root:
                self.heap.escape_cell(cell, is_writable=is_written)
        for member in (item for other in cls.family for item in other.definitions if item.name != "__init__"):
            self.escape_member(member)

    def share_with_libraries(self, cls: Class) -> None:
        if self.has_reflective_library:
            self.reflect(cls, is_written=True)
        for name in sorted(self.library_reads.intersection(self.list_names(cls)) - {"__init__"}):
            self.escape_attribute(cls, name, is_written=name in self.library_writes)

    def list_names(self, cls: Class) -> Iterable[str]:
        return (*self.facts.stored_names, *(name for member in cls.family for name in member.members))

    def list_root_classes(self) -> list[Class]:
        """Return classes whose families together are all closed classes."""
        return [cls for cls in self.instances if not cls.bases]


def have_same_parameters(first: Function, second: Function) -> bool:
    first_shape, second_shape = (
        [(item.kind, item.name if item.kind == "keyword" else "", not item.default) for item in function.parameters]
        for function in (first, second)
    )
    return first_shape == second_shape
