"""Removes the members of expanded dataclasses that neither the program nor its tests can reach."""

from collections.abc import Collection, Iterator, Mapping
from enum import Enum

from workbench.translate.compiler.loading.modules import Module, Namespace
from workbench.translate.compiler.traversal import blocks_of, children, walk
from workbench.translate.compiler.tree import (
    ClassDef,
    Const,
    Entry,
    Exports,
    LibraryRef,
    Node,
    Op,
    Runtime,
    Statement,
    Var,
)

_ENUM_MIXIN = "enum with a mixin"
_LISTING = ("dir", "vars", "__dict__", "__dir__")


class OptionalMember(Enum):
    """Each value has the features that reach the member: libraries, their members, operations and attribute names."""

    METADATA = frozenset(
        {"dataclasses", "copy:replace", "__dataclass_fields__", "__dataclass_params__", "__replace__", _ENUM_MIXIN}
    )
    MATCH_ARGS = frozenset({"matchClass", "__match_args__"})
    STATE = frozenset(
        {"copy", "copyreg", "pickle", "dataclasses", "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__"}
    )


def remove_unreachable_members(
    modules: list[Module], optional: Mapping[Statement, OptionalMember], external_names: Collection[str]
) -> None:
    """`external_names` has the attributes and the `module:name` members that the tests and other ports use."""
    if not optional:
        return
    features = {*external_names, *(name.partition(":")[0] for name in external_names if ":" in name)}
    features.update(_list_features(modules, optional))
    if "enum" not in features:
        features.discard(_ENUM_MIXIN)
    unreachable = {
        statement for statement, member in optional.items() if features.isdisjoint([*member.value, *_LISTING])
    }
    for module in modules:
        for block in [module.body, *(block for node in walk(*module.body) for block in blocks_of(node))]:
            block[:] = [statement for statement in block if statement not in unreachable]


def _list_features(modules: list[Module], optional: Collection[Statement]) -> Iterator[str]:
    pending: list[Node] = [node for module in modules for node in (*module.body, *module.reexported.values())]
    while pending:
        node = pending.pop()
        if node in optional:
            continue
        pending += children(node)
        match node:
            case Const(str(text)) if text.startswith("__"):
                yield text
            case Op(name) | Runtime(name):
                yield name
            case LibraryRef(member) if member.name != "FrozenInstanceError":
                yield from (member.namespace.name, f"{member.namespace.name}:{member.name}")
            case Exports(Namespace(name)):
                yield from (name, f"{name}:replace")
            case Var(variable) if not variable.module.is_source:
                yield variable.module.name
            case ClassDef(bases=[*mixins, _]) if any(isinstance(base, Var) for base in mixins):
                yield _ENUM_MIXIN
            case Entry("type"):  # As in `Enum("Name", members, type=Mixin)`.
                yield _ENUM_MIXIN
