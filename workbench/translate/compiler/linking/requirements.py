"""What needs the object model although the port imports no helper from it."""

from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class, is_exception
from workbench.translate.compiler.tree import Function

_BASE_EXCEPTION_METHODS = frozenset({"__init__", "__str__", "__repr__"})


def requires_object_model(facts: Facts) -> bool:
    classes = list(facts.hierarchy)
    defined_names = {name for cls in classes for name in cls.members}
    tests_special_attribute = any(name.startswith("__") for name in set(facts.tested.attribute_names) - defined_names)
    return facts.tests_need_runtime or tests_special_attribute or any(map(_is_completed_at_run_time, classes))


def _is_completed_at_run_time(cls: Class) -> bool:
    """The object model gives an exception's instances its class attributes, and applies its special methods."""
    if not any(is_exception(name) for ancestor in cls.ancestors for name in ancestor.builtin_bases):
        return False
    return any(
        name != "__doc__"
        and (
            definition is None
            or definition.kind != "method"
            or not isinstance(definition.value, Function)
            or (name.startswith("__") and name not in _BASE_EXCEPTION_METHODS)
        )
        for name, definition in cls.members.items()
    )
