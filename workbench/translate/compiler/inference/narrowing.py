"""What a test shows about the type of a variable or a field.

A type is narrowed only by a test that is emitted in a form by which TypeScript narrows it too.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from workbench.translate.compiler.inference.classes import Instance
from workbench.translate.compiler.inference.lattice import NEVER, OPEN_KINDS, Type, create_type
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.tree import Expression, Op, Runtime

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.program import ProgramTypes

_TRUE_KINDS = ("class", "function", "instance", "match", "pattern")


def list_classes(value_type: Type) -> list[Class]:
    """Return the classes of the instances in `value_type`, without those that derive from another of them."""
    classes = [instance.cls for instance in value_type.get_objects(Instance)] if value_type.may_be("instance") else []
    return [cls for cls in classes if not any(ancestor in classes for ancestor in cls.ancestors[1:])]


def is_always_true(value_type: Type) -> bool:
    instances = value_type.get_objects(Instance)
    has_own_truth = any(
        item.cls.native_bases - {"Enum"} or item.cls.family_defines("__bool__", "__len__") for item in instances
    )
    return value_type.is_only(*_TRUE_KINDS) and not has_own_truth


def erase_string_enums(value_type: Type) -> Type:
    """Return `value_type` with `str` for its instances, if all are members of enums that are their strings."""
    classes = list_classes(value_type)
    is_text = classes and all(cls.node.string_members for cls in classes)
    return value_type.exclude("instance") | create_type("str") if is_text else value_type


def has_native_truth(value_type: Type) -> bool:
    """Return whether JavaScript and Python agree on the truth of every value of `value_type`."""
    objects = value_type.exclude("none", "bool", "int", "str")
    return is_always_true(objects) if objects else bool(value_type)


@dataclass(frozen=True)
class ClassTest:
    """One class of an `isinstance` that JavaScript can test for. `cls` is set if `kind` is `instance`."""

    kind: str
    node: Expression
    cls: Class | None = None


def _find_class_test(program: ProgramTypes, subject: Type, node: Expression) -> ClassTest | None:
    if isinstance(node, Runtime):
        lookalikes = {"str": (), "bool": (), "list": ("tuple", "sequence"), "dict": ("mapping",)}.get(node.name)
        is_exact = (
            not subject.is_open or node.name == "bool" or (node.name == "str" and program.facts.has_only_plain_values)
        )
        native_bases = {base for item in subject.get_objects(Instance) for base in item.cls.native_bases}
        is_exact &= not native_bases or node.name == "bool" or (node.name == "str" and "StrEnum" not in native_bases)
        is_exact &= node.name != "list" or not subject.may_be("deque")
        return (
            ClassTest(node.name, node)
            if lookalikes is not None and is_exact and not subject.may_be(*lookalikes)
            else None
        )
    cls = program.facts.hierarchy.named(node)
    if cls is None or cls not in program.classes.instances:
        return None
    return ClassTest("instance", node, cls) if supports_instanceof(cls) else None


def supports_instanceof(cls: Class) -> bool:
    """`instanceof` follows one chain of prototypes, and knows nothing of an abstract class's registered ones."""
    return all(
        len(member.bases) + bool(member.builtin_bases) <= 1 >= len(member.node.bases) - member.is_plain_abc
        and len(member.bases) + bool(member.builtin_bases) + member.is_plain_abc >= len(member.node.bases)
        and (member.is_plain_abc or not member.node.keywords)
        for member in (cls, *cls.descendants)
    )


def list_class_tests(
    program: ProgramTypes, subject: Type, classes: Expression, *, is_repeatable: bool
) -> list[ClassTest]:
    """Return the tests that together are `isinstance(subject, classes)`, or none if one of them needs the run time."""
    if program.has_class_proxies:
        return []
    nodes = classes.arguments if isinstance(classes, Op) and classes.name == "tupleOf" else [classes]
    tests = [test for node in nodes if (test := _find_class_test(program, subject, node))]
    return tests if len(tests) == len(nodes) and (is_repeatable or len(tests) == 1) else []


def split_by_class(program: ProgramTypes, subject: Type, tests: list[ClassTest]) -> tuple[Type, Type]:
    """Return the part of `subject` that may pass one of `tests`, and the part that may fail all."""
    passing, failing = NEVER, subject
    for test in tests:
        if test.cls is None:
            passing |= failing.select(test.kind) | (create_type(test.kind) if subject.is_open else NEVER)
            failing = failing.exclude(test.kind)
            continue
        instances = failing.get_objects(Instance)
        subclasses = frozenset(item for item in instances if test.cls in item.cls.ancestors)
        if subclasses:
            passing |= Type(frozenset({"instance"}), objects=subclasses)
        if subject.is_open or any(test.cls in item.cls.descendants for item in instances):
            passing |= program.classes.get_instance_type(test.cls)
        has_others = len(subclasses) < len(instances)
        failing = replace(failing, objects=failing.objects - subclasses) if has_others else failing.exclude("instance")
    return passing, failing


def split_dynamic_by_class(subject: Type, cls: Expression) -> tuple[Type, Type] | None:
    """Both parts stay dynamic, so TypeScript need not follow this. It only keeps unrelated kinds from spreading."""
    if (
        not subject.is_dynamic
        or not isinstance(cls, Runtime)
        or cls.name not in ("bytes", "dict", "list", "str", "tuple")
    ):
        return None
    candidates = (cls.name, *OPEN_KINDS, "none", "instance", *(("sequence", "mapping") if cls.name != "str" else ()))
    return subject.select(*candidates), subject.exclude(*({cls.name} - {"tuple"}))


def split_by_truth(subject: Type) -> tuple[Type, Type]:
    """Return the part of `subject` that may be true, and the part that may be false."""
    if subject.is_open:
        return subject, subject
    present = subject.exclude("none")
    return present, subject.select("none") if is_always_true(present) else subject
