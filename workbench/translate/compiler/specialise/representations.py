"""Tuples and bound methods that no generic helper sees are JavaScript's own arrays and functions."""

from workbench.translate.compiler.inference.classes import Instance
from workbench.translate.compiler.inference.functions import FunctionValue
from workbench.translate.compiler.inference.heap import Collection
from workbench.translate.compiler.inference.lattice import get_type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.specialise.access import is_free_name, is_plain_name
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.generic_uses import GenericUses
from workbench.translate.compiler.traversal import rewrite
from workbench.translate.compiler.tree import (
    Array,
    Builtin,
    Call,
    Const,
    Expression,
    Member,
    Node,
    Op,
    PlainClass,
    Spread,
    Var,
    copy_path,
)

MIN_TABLE_ROWS = 4


def _is_constant_row(node: Expression) -> bool:
    return (
        isinstance(node, Op) and node.name == "tupleOf" and not any(isinstance(item, Spread) for item in node.arguments)
    )


class _Representations:
    def __init__(self, types: ProgramTypes, uses: GenericUses) -> None:
        self.types, self.uses = types, uses

    def _is_private_tuple(self, node: Op) -> bool:
        """One that a caller gets stays frozen, so that it is still a tuple if it comes back as a dynamic value."""
        tuples = get_type(node).get_objects(Collection)
        return bool(tuples) and not any(
            item.is_exposed or self.uses.is_in_field(item) or self.uses.may_tell_from_list(item) for item in tuples
        )

    def _bind_method(self, node: Op, owner: Var | Builtin, name: str) -> Expression | None:
        values, instances = get_type(node).get_objects(FunctionValue), get_type(owner).get_objects(Instance)
        is_method = get_type(node).is_only("function") and len(values) == len(get_type(node).objects)
        if (
            not (is_method and get_type(owner).is_only("instance") and is_plain_name(name))
            or name in self.types.facts.stored_names
        ):
            return None
        if any(not value.is_bound or self.uses.may_call(value.signature.function) for value in values):
            return None
        members = [member for item in instances for member in self.types.classes.list_members(item.cls, name)]
        is_defined = all(item.cls.owner_of(name) and is_free_name(item.cls, name) for item in instances)
        if not is_defined or any(member.kind != "method" for member in members):
            return None
        receiver = Builtin("this") if isinstance(owner, Builtin) else copy_path(owner, get_type(owner))
        assert receiver
        return Call(Member(Member(owner, name, is_attribute=True), "bind"), [receiver])

    def change(self, node: Node) -> Node:
        match node:
            case Op("tupleOf", items) if self._is_private_tuple(node):
                return Array(items)
            case Array(rows) if len(rows) >= MIN_TABLE_ROWS and all(map(_is_constant_row, rows)):
                return Op("freezeRows", [Array([Array(row.arguments) for row in rows if isinstance(row, Op)])])
            case Op("getattr", [Var() | Builtin("this") as owner, Const(str(name))]):
                return self._bind_method(node, owner, name) or node
        return node


def select_representations(types: ProgramTypes, uses: GenericUses) -> None:
    change = _Representations(types, uses).change
    for module in types.facts.program.sources:
        for statement in module.body:
            rewrite(statement, change)


def share_statics(facts: Facts, nodes: list[Node]) -> None:
    """Note the static members that instances read. The object model does that for a class that is not native."""
    members = (node for node in nodes if isinstance(node, Member) and node.is_attribute)
    names = {
        node.name
        for node in members
        if not get_type(node.owner).is_only("class") and not facts.hierarchy.named(node.owner)
    }
    names.update(facts.tested.attribute_names)
    for cls in facts.hierarchy:
        node = cls.variable.constant if cls.variable else None
        if isinstance(node, PlainClass) and node.is_native:
            statics = (member.name for member in node.members if member.kind in ("class", "field", "static"))
            assigned = frozenset.intersection(*(member.initialised for member in (cls, *cls.descendants)))
            node.shared_statics = [
                name for name in statics if name in names and name not in assigned and not name.endswith("__")
            ]
