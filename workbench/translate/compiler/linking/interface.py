"""What the user's interpreter offers beyond the run time, for `runtime/core/unsupported.mjs`."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

# The object model supplies these to every class or to none, and probes for them.
_MODEL_ATTRIBUTES = frozenset({"__abstractmethods__", "__dict__", "__getattr__", "__getstate__", "__slots__"})


@dataclass(frozen=True)
class Interface:
    """The output of `resources/python/describe_modules.py interface`. Classes are named "module.Class"."""

    classes: Mapping[str, list[str]]
    attributes: Mapping[str, list[str]]
    keywords: Mapping[str, Mapping[str, list[str] | None]]  # By module and callable; None where they are not known.


@dataclass(frozen=True)
class Usage:
    """What a port links and may look up."""

    words: Collection[str]  # The names of the linked declarations, and the strings in them.
    members: Mapping[str, Collection[str]]  # The linked methods and properties, by the name of their class.
    attribute_names: Collection[str]  # Those that the port spells out.
    computes_names: bool


def build_interface_tables(interface: Interface, latest: Interface, usage: Usage) -> dict[str, dict[str, object]]:
    """Return the argument of `describeInterpreter`. `latest` is of the interpreter that the run time is written for."""
    missing_pairs = (
        (name, owner)
        for owner, names in interface.classes.items()
        if _get_class_name(owner) in usage.words
        for name in names
        if _may_look_up(name, usage)
        and not any(name in usage.members.get(cls, ()) for cls in (_get_class_name(owner), "PyObject"))
    )
    absent_pairs = (
        (name, owner)
        for owner, names in latest.classes.items()
        if owner in interface.attributes and _get_class_name(owner) in usage.words
        for name in names
        if name not in interface.attributes[owner]
        and name != "__module__"  # A static type has one too, outside its `__dict__`.
        and (_may_look_up(name, usage) or name in usage.members.get(_get_class_name(owner), ()))
    )
    keywords: dict[str, object] = {}
    for name, names in (item for table in interface.keywords.values() for item in table.items()):
        if names != [] and all(part in usage.words for part in name.split(".")):
            # Two modules may each have a function of this name.
            keywords[name] = names if keywords.get(name, names) == names else None
    return {"members": _group(missing_pairs), "absentMembers": _group(absent_pairs), "keywords": keywords}


def _get_class_name(qualified_name: str) -> str:
    return qualified_name.rpartition(".")[2]


def _may_look_up(name: str, usage: Usage) -> bool:
    return name in usage.attribute_names or (usage.computes_names and not name.startswith("_"))


def _group(pairs: Iterable[tuple[str, str]]) -> dict[str, object]:
    owners: dict[str, list[str]] = {}
    for name, owner in sorted(pairs):
        if name not in _MODEL_ATTRIBUTES:
            owners.setdefault(name, []).append(owner)
    return dict(owners)
