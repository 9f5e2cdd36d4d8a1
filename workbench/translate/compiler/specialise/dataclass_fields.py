"""The generated methods of a dataclass read and write its fields as JavaScript properties."""

from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.frozen_instances import FrozenInstances, replace_field_lock
from workbench.translate.compiler.specialise.hierarchy import Class, is_exception
from workbench.translate.compiler.traversal import rewrite
from workbench.translate.compiler.tree import Assign, Const, Member, Node, Op, Var


def access_fields_directly(facts: Facts) -> None:
    """Must run before any class is converted."""
    classes = [cls for cls in facts.hierarchy if any(definition.is_generated for definition in cls.definitions)]
    instances = FrozenInstances(facts) if any(cls.is_frozen for cls in classes) else None
    for cls in classes:
        may_be_locked = bool(instances and cls.is_frozen and instances.may_reinitialise(cls))
        _rewrite_generated_methods(cls, facts, may_be_locked=may_be_locked)
        if instances and cls.is_frozen and instances.can_freeze(cls):
            replace_field_lock(cls)


def _rewrite_generated_methods(cls: Class, facts: Facts, *, may_be_locked: bool) -> None:
    """With `may_be_locked`, `__init__` may run on a frozen instance whose properties are already read-only."""
    builtin_bases = (name for member in cls.family for name in member.builtin_bases)
    if not cls.is_known or cls.native_bases or any(map(is_exception, builtin_bases)):
        return
    if any(member.is_decorated for member in cls.family):
        return
    has_hook = any("__setattr__" in member.members and not member.is_frozen for member in cls.family)
    is_writable = not has_hook and not may_be_locked

    def rewrite_access(node: Node) -> Node:
        match node:
            case Op("setattr", [Var() as instance, Const(str(name)), value]):
                has_slot = not cls.family_defines("__slots__") or _has_storage(cls, name)
                if is_writable and has_slot and _is_instance_data(cls, name):
                    return Assign(Member(instance, name, is_attribute=True), value)
            case Op("getattr", [Var() as instance, Const(str(name))]):
                is_assigned = all(name in member.initialised for member in (cls, *cls.descendants))
                if is_assigned and name not in facts.deleted_names and _is_instance_data(cls, name):
                    return Member(instance, name, is_attribute=True)
        return node

    for definition in cls.definitions:
        if definition.is_generated:  # It accesses only instances of `cls`.
            rewrite(definition.value, rewrite_access)


def _is_instance_data(cls: Class, name: str) -> bool:
    """Whether no class of the family can have a descriptor called `name`."""
    for member in (member.members[name] for member in cls.family if name in member.members):
        # An expanded field's default has no statement of its own, and was proved not to be a descriptor.
        if member is None or not (isinstance(member.value, Const) or member.statement.origin is None):
            return False
    return True


def _has_storage(cls: Class, name: str) -> bool:
    """Whether instances of `cls` have a `__dict__` or the slot `name`."""
    for ancestor in cls.ancestors:
        if "__slots__" not in ancestor.members:
            return True
        slots = ancestor.members["__slots__"]
        if (
            slots
            and isinstance(slots.value, Op)
            and name in (getattr(item, "value", "") for item in slots.value.arguments)
        ):
            return True
    return False
