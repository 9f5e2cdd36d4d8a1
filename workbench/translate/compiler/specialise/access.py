"""Which attributes of a class's instances are sure to be JavaScript properties."""

from workbench.translate.compiler.printing.words import NATIVE_MEMBERS, is_identifier
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class, Definition
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Array,
    Call,
    ClassDef,
    Const,
    Expression,
    LibraryRef,
    Node,
    Op,
    Runtime,
    Template,
    Try,
    Var,
    is_op,
)

_MAX_ALIAS_DEPTH = 4
_DATA = (
    "bytesOf",
    "collect",
    "constantSet",
    "dict",
    "dictOf",
    "float",
    "frozenset",
    "list",
    "set",
    "setOf",
    "tuple",
    "tupleOf",
)


def _is_literal(value: Expression | None, depth: int = 0) -> bool:
    match value:
        case Call(LibraryRef(member)):
            return member.namespace.name == "re"
        case Var(variable):
            return depth < _MAX_ALIAS_DEPTH and _is_literal(variable.constant, depth + 1)
        case Op("add" | "bitOr" | "mod" | "mul" | "sub", [left, _]):
            return _is_literal(left, depth)
    return isinstance(value, (Const, Array, ClassDef, Template)) or is_op(value, *_DATA)


def is_plain_name(name: str) -> bool:
    return is_identifier(name) and not name.endswith("__")


def is_free_name(cls: Class, name: str) -> bool:
    """Return whether JavaScript leaves `name` to the instances of `cls`."""
    is_native = cls.native_bases and not cls.enum_members and name in NATIVE_MEMBERS
    return name not in ("constructor", "stack") and not is_native


def _catches_attribute_error(node: Node) -> bool:
    return isinstance(node, Runtime) and node.name in ("AttributeError", "Exception", "BaseException")


class Access:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        for cls in facts.hierarchy:
            _ = cls.initialised  # It is read from the tree before any pass changes that.
        statements = (node for nodes in facts.nodes.values() for node in nodes if isinstance(node, Try))
        guarding = (
            statement for statement in statements if any(map(_catches_attribute_error, walk(*statement.handler)))
        )
        # Code that is ready for an AttributeError may well count on one.
        self.guarded = {node for statement in guarding for node in walk(*statement.body)}
        self._plain_fields: dict[tuple[Class, str], bool] = {}

    @staticmethod
    def is_data(definition: Definition | None) -> bool:
        """Whether the member reads the same from JavaScript, where a function would not be bound."""
        if definition is None or definition.kind != "field":
            return definition is not None and definition.kind == "get"
        # A dataclass field's default has no statement of its own, and was proved not to be a descriptor.
        return definition.statement.origin is None or _is_literal(definition.value)

    def is_readable(self, cls: Class, name: str) -> bool:
        if name in self.facts.deleted_names or not is_free_name(cls, name):
            return False
        is_record_field = name in cls.ancestors[-1].record_fields or name in cls.enum_members
        if not is_record_field and not all(
            self.is_data(member.members[name]) for member in cls.family if name in member.members
        ):
            return False
        is_assigned = all(name in member.initialised or member.owner_of(name) for member in (cls, *cls.descendants))
        return bool(cls.owner_of(name)) or (is_assigned and not cls.family_defines("__getattr__"))

    def is_writable(self, cls: Class, name: str) -> bool:
        if (
            not is_free_name(cls, name)
            or cls.family_defines("__setattr__")
            or cls.enum_members
            or cls.ancestors[-1].record_fields
        ):
            return False
        if any(member.is_decorated for member in cls.family):
            return False
        if cls.family_defines("__slots__") and name not in cls.initialised:
            return False
        definitions = [member.members[name] for member in cls.family if name in member.members]
        return all(definition and definition.kind == "field" and self.is_data(definition) for definition in definitions)

    def is_plain_field(self, cls: Class, name: str) -> bool:
        """Return whether `name` is a property that is read without running any code."""
        if (cls, name) not in self._plain_fields:
            has_getter = any(member.function(name, "get") for member in cls.family)
            self._plain_fields[cls, name] = is_plain_name(name) and not has_getter and self.is_readable(cls, name)
        return self._plain_fields[cls, name]
