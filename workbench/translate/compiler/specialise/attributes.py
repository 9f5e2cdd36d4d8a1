"""Attributes that are sure to be JavaScript properties are read, written and called as such."""

from workbench.translate.compiler.inference.classes import ClassValue, Instance
from workbench.translate.compiler.inference.lattice import get_type
from workbench.translate.compiler.loading.libraries import library_rules
from workbench.translate.compiler.printing.words import NATIVE_MEMBERS, RESERVED
from workbench.translate.compiler.specialise.access import Access, is_free_name, is_plain_name
from workbench.translate.compiler.specialise.arguments import has_keywords, placed_alike
from workbench.translate.compiler.specialise.calls import or_none, without_result
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class, Definition, receiver_of
from workbench.translate.compiler.traversal import rewrite
from workbench.translate.compiler.tree import (
    Assign,
    Call,
    Const,
    Evaluate,
    Expression,
    Function,
    Member,
    Node,
    Op,
    Parameter,
    Runtime,
    Var,
    Variable,
    assert_not_none,
    is_op,
)


def _parameters(definition: Definition | None) -> list[Parameter] | None:
    """Those that a call on an instance must fill."""
    function = definition.value if definition else None
    if definition is None or not isinstance(function, Function) or definition.kind not in ("method", "static", "class"):
        return None
    if definition.kind == "static":
        return function.parameters
    return function.parameters[1:] if function.positional else None


class _Attributes:
    def __init__(self, facts: Facts, access: Access) -> None:
        self.facts, self.access = facts, access
        self.receivers: dict[Variable, Class] = {}
        self.by_name: dict[str, list[Definition | None]] = {}
        for cls in facts.hierarchy:
            for name, member in cls.members.items():
                self.by_name.setdefault(name, []).append(None if cls.is_metaclass else member)
            for each in cls.definitions:
                is_own = each.kind in ("method", "get", "set") and each.name not in (
                    "__new__",
                    "__init_subclass__",
                    "__class_getitem__",
                )
                is_own &= each.value not in cls.unbound_methods
                if is_own and isinstance(each.value, Function) and (receiver := receiver_of(each.value)):
                    self.receivers[receiver] = cls

    def list_classes(self, node: Expression) -> list[Class]:
        """Return classes such that `node` is an instance of one, or none if that is not known."""
        is_nullable = self.facts.is_typed and node not in self.access.guarded and node.type and node.type.objects
        if node.type and node.type.is_only("instance", *(["none"] if is_nullable else [])):
            return [instance.cls for instance in node.type.get_objects(Instance)]
        if isinstance(node, Call) and node.is_new:
            cls = self.facts.hierarchy.named(node.callee)
        elif isinstance(node, Var) and isinstance(created := node.variable.constant, Call):
            return self.list_classes(created)
        else:
            cls = self.receivers.get(node.variable) if isinstance(node, Var) else None
        return [cls] if cls and cls.is_known else []

    def change(self, node: Node) -> Node:
        if isinstance(node, Evaluate) and isinstance(node.value, Op) and node.value.name == "setattr":
            node.value = self.write(node.value) or node.value
        if isinstance(node, Op) and node.name == "awaitable" and is_op(operand := node.arguments[0], "callMethod"):
            assert isinstance(operand, Op)
            method = _plain_name(operand)
            return (
                method and self.method_call(operand.arguments[0], method, operand.arguments[2:], is_awaited=True)
            ) or node
        if not isinstance(node, Op) or node.name not in ("getattr", "callMethod"):
            return without_result(node)
        owner, name = node.arguments[0], _plain_name(node)
        if name is None:
            return node
        if node.name == "callMethod":
            return self.method_call(owner, name, node.arguments[2:]) or node
        if len(node.arguments) != 2 or node in self.access.guarded or not self.is_readable(owner, name):
            return node
        classes = self.list_classes(owner)
        is_field = bool(classes) and all(self.access.is_plain_field(cls, name) for cls in classes)
        is_field &= not get_type(owner).may_be("none")
        return Member(self._assert_present(owner), name, is_attribute=True, is_field=is_field)

    def _assert_present(self, owner: Expression) -> Expression:
        return assert_not_none(owner) if self.facts.is_typed and get_type(owner).exclude("none") else owner

    def is_readable(self, owner: Expression, name: str) -> bool:
        if (cls := self.facts.hierarchy.named(owner)) and not cls.is_decorated and cls.is_known:
            member = cls.members.get(name)
            is_kept = name not in NATIVE_MEMBERS and name not in self.facts.deleted_names
            if name in cls.enum_members:
                return is_kept
            return self.access.is_data(member) and member is not None and member.kind == "field" and is_kept
        if values := self._list_class_values(owner):
            members = [each.members[name] for cls in values for each in cls.family if name in each.members]
            is_kept = name not in NATIVE_MEMBERS and name not in self.facts.deleted_names
            is_field = all(self.access.is_data(member) and member and member.kind == "field" for member in members)
            return (
                is_kept
                and is_field
                and all(cls.owner_of(name) and not cls.ancestors[-1].record_fields for cls in values)
            )
        classes = self.list_classes(owner)
        return bool(classes) and all(self.access.is_readable(cls, name) for cls in classes)

    def _list_class_values(self, node: Expression) -> list[Class]:
        """Return the classes that `node` may be, unless it names one."""
        is_class = get_type(node).is_only("class") and not self.facts.hierarchy.named(node)
        return [value.cls for value in get_type(node).get_objects(ClassValue)] if is_class else []

    def write(self, node: Op) -> Expression | None:
        name, classes = _plain_name(node), self.list_classes(node.arguments[0])
        if name is None or not classes or len(node.arguments) != 3:
            return None
        is_writable = all(self.access.is_writable(cls, name) for cls in classes)
        return (
            Assign(Member(self._assert_present(node.arguments[0]), name, is_attribute=True), node.arguments[2])
            if is_writable
            else None
        )

    def method_call(
        self, owner: Expression, name: str, arguments: list[Expression], *, is_awaited: bool = False
    ) -> Expression | None:
        """A coroutine function is called directly only if `is_awaited`, since that starts it."""
        facts = self.facts
        if name in facts.stored_names or is_op(owner, "superOf"):
            return None
        classes = self.list_classes(owner)
        members: list[Definition | None]
        if values := self._list_class_values(owner):
            family = dict.fromkeys(member for cls in values for member in cls.family)
            members = [each.members[name] for each in family if name in each.members]
            is_static = all(member and member.kind in ("static", "class") for member in members)
            members = (
                members
                if is_static and all(cls.owner_of(name) for cls in values) and name not in NATIVE_MEMBERS
                else []
            )
        elif named := facts.hierarchy.named(owner):
            home = named.owner_of(name) if named.is_known and not named.is_decorated else None
            member = home.members[name] if home else None
            members = [member] if member and member.kind != "method" and name not in ("name", "length") else []
        elif classes and all(
            cls.owner_of(name)
            and is_free_name(cls, name)
            and not (cls.native_bases and name in facts.builtin_method_names)
            for cls in classes
        ):
            owners = dict.fromkeys(member for cls in classes for member in cls.family)
            members = [each.members[name] for each in owners if name in each.members]
        elif name in NATIVE_MEMBERS or name in facts.builtin_method_names or name in facts.library_words:
            return None
        else:
            members = [] if has_keywords(arguments) else self.by_name.get(name, [])
        parameters = [each for each in map(_parameters, members) if each is not None]
        given = placed_alike(parameters, arguments) if len(parameters) == len(members) else None
        if given is None:
            return None
        functions = [each.value for each in members if each and isinstance(each.value, Function)]
        if any(function.is_coroutine != is_awaited for function in functions):
            return None
        return or_none(Call(Member(self._assert_present(owner), name, is_attribute=True), given), *functions)


def _plain_name(node: Op) -> str | None:
    name = node.arguments[1] if len(node.arguments) > 1 else None
    if not isinstance(name, Const) or not isinstance(name.value, str):
        return None
    return name.value if is_plain_name(name.value) else None


def plain_attributes(facts: Facts, access: Access) -> None:
    change = _Attributes(facts, access).change
    for module in facts.modules:
        for statement in module.body:
            rewrite(statement, change)


def method_functions(facts: Facts) -> None:
    """`callMethod(text, "split")` reads better as `split(text)`."""
    scripts = facts.program.scripts
    used = facts.program.scripts.exported(scripts.runtime)

    def change(node: Node) -> Node:
        name = _plain_name(node) if isinstance(node, Op) and node.name == "callMethod" else None
        if (
            not isinstance(node, Op)
            or name not in facts.builtin_method_names
            or name in used
            or name in RESERVED  # tree-sitter cannot parse `import { throw as pyThrow }`.
            or name in library_rules()
        ):
            return node
        assert name
        return Call(Runtime(name, is_method=True), [node.arguments[0], *node.arguments[2:]])

    for module in facts.modules:
        for statement in module.body:
            rewrite(statement, change)
