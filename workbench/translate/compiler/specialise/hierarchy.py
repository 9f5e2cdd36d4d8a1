"""What the code proves about its classes."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.traversal import can_complete, walk
from workbench.translate.compiler.tree import (
    Assign,
    ClassDef,
    Const,
    Entry,
    Evaluate,
    Expression,
    Function,
    GeneratedMethod,
    If,
    LibraryRef,
    Member,
    Node,
    Op,
    Return,
    Runtime,
    Statement,
    Var,
    Variable,
    assignment_of,
    is_op,
)

Kind = Literal["method", "get", "set", "static", "class", "field"]
_WRAPPERS: dict[str, Kind] = {"property": "get", "staticmethod": "static", "classmethod": "class"}
# Bases that give a class no members of their own, and leave its attributes alone.
_INERT = {"abc.ABC", "abc.ABCMeta", "typing.Generic", "typing.Protocol"}
_ENUM_BASES = {"enum.Enum": ["Enum"], "enum.IntEnum": ["Enum", "IntEnum"], "enum.StrEnum": ["Enum", "StrEnum"]}
_RECORDS = {"typing.NamedTuple", "typing.TypedDict"}


@dataclass(frozen=True)
class Definition:
    """A statement of a class's body that defines a member."""

    name: str
    kind: Kind
    value: Expression
    statement: Statement
    is_abstract: bool = False

    @property
    def is_generated(self) -> bool:
        """Whether it is a method that `@dataclass` adds."""
        return isinstance(self.statement.origin, GeneratedMethod)


def _qualified(node: Expression) -> str | None:
    if isinstance(node, Op) and node.name == "at":
        return _qualified(node.arguments[0])
    if isinstance(node, LibraryRef):
        return f"{node.member.namespace.name}.{node.member.name}"
    return f"{node.variable.module.name}.{node.variable.name}" if isinstance(node, Var) else None


def _unwrap_abstract(node: Expression) -> Expression:
    """Return the argument of `abc.abstractmethod`, which returns it, or else `node`."""
    match node:
        case Op("call", [LibraryRef() as decorator, function]) if _qualified(decorator) == "abc.abstractmethod":
            return function
    return node


def _read_definition(name: str, value: Expression, statement: Statement) -> Definition:
    kind, member = _kind_of(name, value)
    calls = (node for node in walk(value, enter_functions=False) if isinstance(node, Op))
    is_abstract = kind != "field" and any(_unwrap_abstract(call) is member for call in calls)
    return Definition(name, kind, member, statement, is_abstract)


def _kind_of(name: str, value: Expression) -> tuple[Kind, Expression]:
    if isinstance(method := _unwrap_abstract(value), Function) and not method.is_arrow:
        return "method", method
    if (
        isinstance(value, Op)
        and len(value.arguments) in (1, 2)
        and isinstance(function := _unwrap_abstract(value.arguments[-1]), Function)
    ):
        wrapper = value.arguments[0] if value.name == "call" else Runtime(value.name)
        if isinstance(wrapper, Runtime) and wrapper.name in _WRAPPERS and not function.is_arrow:
            return _WRAPPERS[wrapper.name], function
        if isinstance(wrapper, Op) and wrapper.name == "getattr":
            owner, part = wrapper.arguments[:2]
            if isinstance(owner, Member) and owner.name == name and isinstance(part, Const) and part.value == "setter":
                return "set", function
    return "field", value


@dataclass(eq=False)
class Class:
    node: ClassDef
    module: Module
    variable: Variable | None  # If it holds the class and nothing else.
    is_decorated: bool
    bases: list[Class] = field(default_factory=list)
    builtin_bases: list[str] = field(default_factory=list)
    is_opaque: bool = False  # It has a base or a metaclass that nothing is known of.
    subclasses: list[Class] = field(default_factory=list)
    marker_bases: dict[int, str] = field(
        default_factory=dict
    )  # `ABC`, `Generic` and `Protocol`, by index in the bases.

    def __post_init__(self) -> None:
        self.is_plain_abc = False  # It is marked as abstract, and only inheritance makes a class its subclass.
        self.record_fields: list[str] = []  # Of a NamedTuple.
        self.enum_members: list[str] = []
        self.definitions: list[Definition] = []
        self.other_statements: list[Statement] = []
        self.members: dict[str, Definition | None] = {}  # None for one that is defined in a way that is not followed.
        for statement in self.node.fill.body:
            assignment = assignment_of(statement)
            if assignment and (name := self.member_name(assignment.target)):
                definition = _read_definition(name, assignment.value, statement)
                self.definitions.append(definition)
                if definition.kind != "set":
                    self.members[name] = None if name in self.members else definition
                continue
            self.other_statements.append(statement)
            self.members.update(dict.fromkeys(filter(None, map(self.member_name, walk(statement)))))

    def member_name(self, node: Node) -> str | None:
        """For a name in the class's own body."""
        namespace = self.node.fill.parameters[0].target
        assert isinstance(namespace, Var)
        is_own = isinstance(node, Member) and isinstance(node.owner, Var) and node.owner.variable is namespace.variable
        return node.name if is_own and isinstance(node, Member) else None

    @cached_property
    def unbound_methods(self) -> set[Function]:
        """The methods that its own body uses as plain functions, and that so may get any first argument."""
        statements = self.node.fill.body
        targets = {assignment.target for assignment in map(assignment_of, statements) if assignment}
        names = {self.member_name(node) for node in walk(*statements, enter_functions=False) if node not in targets}
        methods = (member.value for member in self.definitions if member.kind == "method" and member.name in names)
        return {method for method in methods if isinstance(method, Function)}

    @cached_property
    def stand_in(self) -> type:
        """A Python class of the same shape, whose own rules give the order of the bases."""
        try:
            return type("Class", tuple(each.stand_in for each in self.bases), {"model": self})
        except TypeError:
            self.is_opaque = True
            return type("Class", (), {"model": self})

    @cached_property
    def ancestors(self) -> list[Class]:
        """Itself first."""
        return [vars(each)["model"] for each in self.stand_in.__mro__[:-1]]

    @cached_property
    def descendants(self) -> list[Class]:
        return list({each: None for child in self.subclasses for each in (child, *child.descendants)})

    @cached_property
    def family(self) -> list[Class]:
        """Every class that may have a say in one of its instances."""
        return list({each: None for member in (self, *self.descendants) for each in member.ancestors})

    @cached_property
    def is_known(self) -> bool:
        return not any(
            each.is_opaque or each.is_metaclass or "__getattribute__" in each.members for each in self.family
        )

    @cached_property
    def native_bases(self) -> set[str]:
        """Those built-in bases of the family that are neither `object` nor an exception."""
        names = {name for each in self.family for name in each.builtin_bases}
        return {name for name in names if name != "PyObject" and not is_exception(name)}

    @property
    def is_metaclass(self) -> bool:
        bases = (base for each in self.ancestors for base in each.node.bases)
        return any(
            (isinstance(each, Runtime) and each.name == "type")
            or (_qualified(each) or "").endswith(("Meta", "EnumType"))
            for each in bases
        )

    @property
    def is_exception(self) -> bool:
        return any(is_exception(base) for each in self.ancestors for base in each.builtin_bases)

    @property
    def is_abstract(self) -> bool:
        names = (each.name for ancestor in self.ancestors for each in ancestor.definitions if each.is_abstract)
        members = (owner.members[name] for name in names if (owner := self.owner_of(name)))
        has_metaclass = any(ancestor.marker_bases or ancestor.node.keywords for ancestor in self.ancestors)
        return has_metaclass and any(member is None or member.is_abstract for member in members)

    @property
    def is_frozen(self) -> bool:
        """Whether it is an expanded frozen dataclass, whose `__setattr__` only refuses or passes on a store."""
        return any(each.name == "__setattr__" and each.is_generated for each in self.definitions)

    def family_defines(self, *names: str) -> bool:
        return any(name in each.members for each in self.family for name in names)

    def owner_of(self, name: str, skipped: int = 0) -> Class | None:
        return next((each for each in self.ancestors[skipped:] if name in each.members), None)

    def function(self, name: str, *kinds: Kind) -> Function | None:
        found = self.members.get(name)
        return found.value if found and found.kind in kinds and isinstance(found.value, Function) else None

    @cached_property
    def initialised(self) -> frozenset[str]:
        """The attributes that `__init__` always assigns."""
        owner = self.owner_of("__init__")
        targets = [each.target for each in self.node.origin.body if isinstance(each, ast.AnnAssign)]
        if self.enum_members:
            return frozenset({"name", "value"})
        if (self.is_decorated or self.record_fields) and targets:
            return frozenset(target.id for target in targets if isinstance(target, ast.Name))
        return frozenset(self._assigned_by(owner, "__init__", set()) if owner else ()) - self._read_early(owner)

    def _read_early(self, owner: Class | None) -> set[str]:
        """What `__init__` may read, itself or through methods, in a statement before the one that assigns it."""
        function = owner.function("__init__", "method") if owner else None
        receiver = receiver_of(function) if function else None
        early: set[str] = set()
        assigned: set[str] = set()
        for statement in function.body if function and owner and receiver else ():
            assert owner and receiver
            if isinstance(statement, Evaluate) and is_op(statement.value, "setattr"):
                early |= self._read_by(statement, set()) - assigned
            assigned |= self._assigned_in(statement, owner, receiver, set())
            early |= self._read_by(statement, set()) - assigned
        return early

    def _read_by(self, root: Node, seen: set[str]) -> set[str]:
        for node in walk(root):
            if isinstance(node, Op) and node.name in ("getattr", "callMethod") and isinstance(node.arguments[0], Var):
                name, variable = str(getattr(node.arguments[1], "value", "")), node.arguments[0].variable
                if variable.owner and variable is receiver_of(variable.owner) and name not in seen:
                    seen.add(name)
                    for function in filter(None, (each.function(name, "method", "get") for each in self.family)):
                        self._read_by(function, seen)
        return seen

    def _assigned_by(self, owner: Class, name: str, seen: set[Function]) -> Iterator[str]:
        """What the method assigns whenever it runs to its end, also through the methods that it calls."""
        function = owner.function(name, "method")
        if function is None or function in seen or (receiver := receiver_of(function)) is None:
            return
        seen.add(function)
        for statement in function.body:
            if any(isinstance(each, Return) for each in walk(statement, enter_functions=False)):
                return
            yield from self._assigned_in(statement, owner, receiver, seen)

    def _assigned_in(self, statement: Statement, owner: Class, receiver: Variable, seen: set[Function]) -> set[str]:
        if isinstance(statement, If):
            branches = [each for each in (statement.body, statement.otherwise) if can_complete(each)]
            found = [
                {name for each in branch for name in self._assigned_in(each, owner, receiver, set(seen))}
                for branch in branches
            ]
            return set.intersection(*found) if found else set()
        value = statement.value if isinstance(statement, Evaluate) else None
        if not isinstance(value, Op) or len(value.arguments) < 2 or not isinstance(value.arguments[1], Const):
            return set()
        target, name = value.arguments[0], str(value.arguments[1].value)
        is_own = isinstance(target, Var) and target.variable is receiver
        if value.name != "callMethod":
            return {name} if value.name == "setattr" and is_own else set()
        if is_op(target, "superOf"):
            home = self.owner_of(name, skipped=self.ancestors.index(owner) + 1)
        else:
            named = next(
                (each for each in self.ancestors if isinstance(target, Var) and each.variable is target.variable), None
            )
            home = self.owner_of(name) if is_own else named.owner_of(name) if named else None
        return set(self._assigned_by(home, name, seen)) if home else set()


def is_exception(name: str) -> bool:
    found = getattr(builtins, name, None)
    return isinstance(found, type) and issubclass(found, BaseException)


def _is_plain_enum(cls: Class) -> bool:
    """Return whether each member of the enum `cls` has the value that its body gives it, and no other fields."""
    values = [each.value for each in cls.definitions if each.kind == "field" and each.name[0] != "_"]
    has_hook = any(
        name in ("__init__", "__new__", "name", "value") or name[0] == name[-1] == "_" != name[1]
        for name in cls.members
    )
    has_function = any(isinstance(node, Function | ClassDef) for node in walk(*values))
    return bool(values) and len(cls.node.bases) == 1 and not (has_hook or has_function or cls.other_statements)


def receiver_of(function: Function) -> Variable | None:
    """The first parameter, if it is never assigned."""
    first = function.positional[0].target if function.positional else None
    return first.variable if isinstance(first, Var) and len(first.variable.definitions) == 1 else None


class Hierarchy:
    def __init__(self, modules: list[Module], nodes: dict[Module, list[Node]], *, is_typed: bool) -> None:
        self._is_typed = is_typed
        words = (
            getattr(node, "value", None) if isinstance(node, Const) else getattr(node, "name", None)
            for module in modules
            if module.is_source
            for node in nodes[module]
        )
        self._has_virtual_subclasses = not {"register", "__subclasshook__", "__abstractmethods__"}.isdisjoint(words)
        self.of: dict[ClassDef, Class] = {}
        self._by_variable: dict[Variable, Class] = {}
        for module in modules:
            for node in nodes[module]:
                if isinstance(node, Assign):
                    self._add(module, node)
        for each in self.of.values():
            self._link(each)

    def __iter__(self) -> Iterator[Class]:
        return iter(self.of.values())

    def _add(self, module: Module, assignment: Assign) -> None:
        value = assignment.value
        while isinstance(value, Op) and value.name == "call" and len(value.arguments) == 2:
            value = value.arguments[1]
        if isinstance(value, ClassDef):
            variable = assignment.target.variable if isinstance(assignment.target, Var) else None
            variable = variable if variable and variable.constant is assignment.value else None
            self.of[value] = Class(value, module, variable, is_decorated=value is not assignment.value)
            if variable:
                self._by_variable[variable] = self.of[value]

    def named(self, node: Expression) -> Class | None:
        return self._by_variable.get(node.variable) if isinstance(node, Var) else None

    def _link(self, cls: Class) -> None:
        for index, base in enumerate(cls.node.bases):
            inner = base.arguments[0] if isinstance(base, Op) and base.name == "at" else base
            if (known := self.named(inner)) and known is not cls:
                cls.bases.append(known)
                known.subclasses.append(cls)
            elif isinstance(inner, Runtime) and inner.name != "type":
                cls.builtin_bases.append(inner.name)
            elif (name := _qualified(base) or "") in _INERT:
                if isinstance(inner, LibraryRef) and name != "abc.ABCMeta":
                    cls.marker_bases[index] = name
            elif name == "typing.NamedTuple" and self._is_typed:
                cls.builtin_bases.append("tuple")
                fields = (child.target for child in cls.node.origin.body if isinstance(child, ast.AnnAssign))
                cls.record_fields = [target.id for target in fields if isinstance(target, ast.Name)]
            elif name in _ENUM_BASES and self._is_typed and _is_plain_enum(cls):
                cls.builtin_bases += _ENUM_BASES[name]
                cls.enum_members = [
                    each.name for each in cls.definitions if each.kind == "field" and each.name[0] != "_"
                ]
            elif name.startswith("typing.") and name not in _RECORDS:
                cls.builtin_bases.append("dict")  # It stands for some collection, which leaves attributes alone.
            else:
                cls.is_opaque = True
        markers = [
            *cls.marker_bases.values(),
            *(_qualified(getattr(each, "value", each)) for each in cls.node.keywords),
        ]
        cls.is_plain_abc = (
            markers in (["abc.ABC"], ["abc.ABCMeta"]) and self._is_typed and not self._has_virtual_subclasses
        )
        for keyword in cls.node.keywords:
            cls.is_opaque |= not isinstance(keyword, Entry) or _qualified(keyword.value) not in _INERT
