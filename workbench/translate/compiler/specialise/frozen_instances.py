"""Which frozen dataclasses may use `Object.freeze`, which is many times faster than `lockFields`."""

from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class, receiver_of
from workbench.translate.compiler.traversal import rewrite, walk
from workbench.translate.compiler.tree import Builtin, Call, Const, Function, Member, Node, Op, Runtime, Var, is_op

_INITIALISERS = ("__init__", "__post_init__")
_BYPASSING_NAMES = ("__setattr__", "__delattr__", "__dict__", "__setstate__")


class FrozenInstances:
    """What the program may do to an instance after its `__init__` has returned."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._nodes = list(walk(*(statement for module in facts.modules for statement in module.body)))
        outermost_first = sorted(facts.hierarchy, key=lambda cls: len(cls.node.qualified_name))
        self._owners = {node: cls for cls in outermost_first for node in walk(cls.node.fill)}
        self._reinitialised = self._list_reinitialised_classes()
        self._has_bypassing_store = self._find_bypassing_store()

    def _list_reinitialised_classes(self) -> set[Class]:
        """Return the classes whose `__init__` may be called explicitly."""
        unresolved = {node for node in self._nodes if isinstance(node, Const) and node.value == "__init__"}
        classes: set[Class] = set()
        for node in self._nodes:
            match node:
                case Op("callMethod", [receiver, Const() as name, *_]) if name in unresolved:
                    is_super = is_op(receiver, "superOf")
                    cls = self._owners.get(name) if is_super else self.facts.hierarchy.named(receiver)
                    if cls or isinstance(receiver, Runtime):
                        unresolved.remove(name)
                    if cls:
                        classes.update(set(cls.family) - {cls, *cls.descendants} if is_super else cls.ancestors)
        return set(self.facts.hierarchy) if unresolved else classes

    def _find_bypassing_store(self) -> bool:
        """Whether code may bypass `__setattr__`, other than for the instance that it is initialising."""
        harmless: set[Node] = set()
        for cls in self.facts.hierarchy:
            for method in filter(None, (cls.function(name, "method") for name in _INITIALISERS)):
                harmless.update(_list_own_store_names(method))
        names = (node for node in self._nodes if isinstance(node, Const) and node not in harmless)
        return any(name.value in (*_BYPASSING_NAMES, "__post_init__") for name in names) or any(
            isinstance(node, (Op, Runtime)) and node.name == "vars" for node in self._nodes
        )

    def may_reinitialise(self, cls: Class) -> bool:
        return any(member.is_frozen and member in self._reinitialised for member in cls.family)

    def can_freeze(self, cls: Class) -> bool:
        tested = self.facts.tested
        names = {f"{member.module.name}:{member.node.qualified_name}" for member in cls.family}
        is_changed_by_tests = not names.isdisjoint(
            [*tested.subclassed, *(name.rpartition(".")[0] for name in tested.patched)]
        )
        class_attributes = (
            definition for member in cls.family for definition in member.definitions if definition.kind == "field"
        )
        # A descriptor such as `cached_property` may store its value in the instance.
        has_descriptor = any(
            isinstance(definition.value, (Call, Var)) or is_op(definition.value, "call", "callMethod", "getattr")
            for definition in class_attributes
            if definition.statement.origin
        )
        return (
            cls.is_known
            and all(member.is_frozen and not member.is_decorated for member in cls.descendants)
            and not (self._has_bypassing_store or self.may_reinitialise(cls) or is_changed_by_tests or has_descriptor)
        )


def _list_own_store_names(method: Function) -> list[Node]:
    """Return the method names in the `object.__setattr__(self, ...)` and `__post_init__` calls of `method`."""
    names: list[Node] = []
    receiver = receiver_of(method)
    for node in walk(*method.body, enter_functions=False):
        match node:
            case Op("callMethod", [Runtime("PyObject"), Const("__setattr__") as name, Var(variable), *_]) | Op(
                "callMethod", [Var(variable) | Op("superOf", [_, Var(variable)]), Const("__post_init__") as name, *_]
            ) if variable is receiver:
                names.append(name)
    return names


def replace_field_lock(cls: Class) -> None:
    """Make the `__init__` of `cls` end with `Object.freeze`."""

    def replace(node: Node) -> Node:
        if isinstance(node, Op) and node.name == "lockFields":
            return Call(Member(Builtin("Object"), "freeze"), node.arguments)
        return node

    if initialiser := cls.function("__init__", "method"):
        rewrite(initialiser, replace)
