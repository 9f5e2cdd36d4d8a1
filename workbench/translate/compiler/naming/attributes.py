"""The attribute names whose spelling a program can observe."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from workbench.translate.compiler.naming.dependencies import ReflectiveDependencies, get_package_name
from workbench.translate.compiler.naming.index import Classes, Location, SourceIndex, get_global_name, list_field_names
from workbench.translate.compiler.naming.reachability import Reachability
from workbench.translate.compiler.naming.reflection import ANY_NAME, ATTRIBUTE_HOOKS, find_reflections
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.tree import AttributeName, Const, Entry, Member, Node, Op, Spread, Var, is_op

FUNCTION_NAME_ATTRIBUTES = frozenset({"__code__", "__name__", "__qualname__"})
_NAMESPACE_FACTORIES = ("types.SimpleNamespace", "argparse.Namespace")
_CLASS_FACTORIES = ("collections.namedtuple", "dataclasses.make_dataclass", "enum.Enum", "typing.NamedTuple", "type")


@dataclass(frozen=True)
class Constraint:
    """Names that must keep their spelling."""

    names: Iterable[str]
    reason: str
    location: Location | None = None


def get_attribute_name(node: Node) -> str | None:
    if isinstance(node, AttributeName):
        return node.value
    return node.name if isinstance(node, Member) and node.is_attribute else None


def _locate_class(cls: Class) -> Location:
    return Location(cls.module, cls.node.origin.lineno)


class AttributeConstraints:
    def __init__(self, index: SourceIndex, candidates: set[str], *, renames_fields: bool) -> None:
        self.index, self.facts, self.candidates = index, index.facts, candidates
        self._renames_fields = renames_fields
        self._dependency_reflections = {
            module: list(find_reflections(nodes))
            for module, nodes in self.facts.nodes.items()
            if module.kind == "installed"
        }

    def __iter__(self) -> Iterator[Constraint]:
        """The most specific reasons come first."""
        yield from self._constrain_classes()
        yield from self._constrain_literals()
        yield from self._constrain_external_names()
        yield from self._constrain_reflections()
        yield from self._constrain_dependency_arguments()
        yield from self._constrain_dynamic_objects()

    def _list_names(self, classes: Classes) -> set[str]:
        return self.candidates if classes is None else self.index.list_attribute_names(classes)

    def _list_unresolved_names(self) -> set[str]:
        return {access.name for access in self.index.accesses_by_class[None]}

    def _constrain_classes(self) -> Iterator[Constraint]:
        has_set_name = any(
            "__set_name__" in cls.members for cls in self.facts.hierarchy if cls.module.kind in ("source", "installed")
        )
        for cls in self.index.classes:
            location, family = _locate_class(cls), frozenset(cls.family)
            is_read_by_library = not cls.is_known or cls.native_bases or any(member.is_decorated for member in family)
            if is_read_by_library or not self._renames_fields:
                reason = "annotated field: repr, asdict and keywords use its name"
                yield Constraint(list_field_names(cls), reason, location)
            if not cls.is_known or any(not member.module.is_source for member in family):
                names = [*cls.members, *(access.name for access in self.index.accesses_by_class[cls])]
                yield Constraint(names, f"a base or metaclass of {cls.node.name} may use its name", location)
            written_names = cls.members.keys() - {member.name for member in cls.definitions if member.is_generated}
            if hook := next((hook for hook in ATTRIBUTE_HOOKS if hook in written_names), None):
                names = [*self._list_names(family), *self._list_unresolved_names()]
                yield Constraint(names, f"{cls.node.name}.{hook} may receive its name", location)
            if has_set_name:
                names = [definition.name for definition in cls.definitions if definition.kind == "field"]
                yield Constraint(names, "a descriptor's __set_name__ may receive its name", location)

    def _constrain_literals(self) -> Iterator[Constraint]:
        for node, location in self.index.locations.items():
            if type(node) is Const and isinstance(node.value, str):
                words = re.findall(r"\w+", f"{node.value} {node.value.replace('-', '_')}")  # argparse does the same.
                yield Constraint(words, "a string contains its name", location)
            elif is_op(node, "getattr", "hasattr", "setattr", "delattr") and isinstance(node, Op):
                name = getattr(node.arguments[1], "value", None)
                if name in FUNCTION_NAME_ATTRIBUTES and not self.index.infer_classes(node.arguments[0]):
                    yield Constraint(self._list_method_values(), f"method whose {name} may be read", location)
        for node in self.index.locations:
            if isinstance(node, Op) and node.name in ("call", "callMethod") and self._is_external_call(node):
                yield Constraint(_list_keywords(node), "passed to a library as a keyword", self.index.locations[node])

    def _list_method_values(self) -> Iterator[str]:
        """Yield the methods that are read without being called."""
        read_names = {access.name for access in self.index.accesses if access.operation.name == "getattr"}
        for cls in self.index.classes:
            yield from (
                name for name in read_names & cls.members.keys() if cls.function(name, "method", "class", "static")
            )

    def _is_external_call(self, call: Op) -> bool:
        callee = call.arguments[0]
        if call.name == "callMethod":
            return getattr(call.arguments[1], "value", None) not in self.index.method_names
        return not callee.variable.module.is_source if isinstance(callee, Var) else True

    def _constrain_external_names(self) -> Iterator[Constraint]:
        facts = self.facts
        yield Constraint(facts.builtin_method_names, "a built-in type has an attribute of that name")
        scripts = facts.program.scripts.in_order(list(facts.library_scripts), set())
        library_names = facts.library_words.union(*(script.member_names for script in scripts))
        yield Constraint(library_names, "the standard library uses that name")
        for module, nodes in facts.nodes.items():
            if not module.is_source:
                names = (node.value if isinstance(node, Const) else get_attribute_name(node) for node in nodes)
                yield Constraint(map(str, names), f"{get_package_name(module)} uses that name")
        for module, reflections in self._dependency_reflections.items():
            for pattern in sorted({reflection.name_pattern for reflection in reflections}):
                if re.search("[a-z]", pattern):  # Such as `to_.*`. Calls cover the patterns that any name can match.
                    matches = filter(re.compile(pattern).fullmatch, self.candidates)
                    yield Constraint(matches, f"{get_package_name(module)} may compute that name")

    def _constrain_reflections(self) -> Iterator[Constraint]:
        for reflection in find_reflections(self.index.locations):
            location, receiver = self.index.locations[reflection.node], reflection.receiver
            classes = self.index.infer_classes(receiver) if receiver else None
            names = self._list_names(classes)
            if reflection.can_store:  # The stored attribute can be read through any reference to the object.
                names = names | (self._list_unresolved_names() - self.index.method_names)
            matches = filter(re.compile(reflection.name_pattern).fullmatch, names)
            yield Constraint(matches, f"{reflection.operation} may use its name", location)

    def _constrain_dependency_arguments(self) -> Iterator[Constraint]:
        reachability = Reachability(self.index)
        constraints: list[tuple[bool, Constraint]] = []
        for call in ReflectiveDependencies(self.index, self._dependency_reflections).find_calls():
            classes = None if call.arguments is None else reachability.find_classes(call.arguments)
            argument = "an argument of unknown type" if classes is None else "an instance of its class"
            reason = f"{call.dependency} uses reflection, and receives {argument}"
            constraint = Constraint(self._list_names(classes), reason, self.index.locations[call.node])
            constraints.append((classes is None, constraint))
        yield from (constraint for _, constraint in sorted(constraints, key=lambda item: item[0]))

    def _constrain_dynamic_objects(self) -> Iterator[Constraint]:
        """An access on an unknown receiver may reach an object whose attribute names come from data."""
        unresolved_names = self._list_unresolved_names()
        for module in self.facts.program.sources:
            if module.is_value and "__getattr__" in module.variables:
                names = (get_attribute_name(node) or "" for node in self.index.locations)
                yield Constraint(names, f"{module.name}.__getattr__ may receive its name", Location(module, 1))
        data_names = unresolved_names - self.index.method_names
        for node, location in self.index.locations.items():
            if isinstance(node, Op) and node.name == "call" and _has_computed_fields(node):
                yield Constraint(data_names, f"{get_global_name(node.arguments[0])} may define it from data", location)
        for cls in self.facts.hierarchy:
            if cls.module.kind == "installed" and "__getattr__" in cls.members:
                yield Constraint(data_names, f"{cls.module.name}.{cls.node.name}.__getattr__ may receive its name")
        for module, reflections in self._dependency_reflections.items():
            if any(reflection.can_store and reflection.name_pattern == ANY_NAME for reflection in reflections):
                yield Constraint(data_names, f"{get_package_name(module)} may define it from data")


def _list_keywords(call: Op) -> Iterator[str]:
    last = call.arguments[-1]
    last = last.value if isinstance(last, Spread) else last
    for part in last.arguments if isinstance(last, Op) and last.name in ("keywords", "mergeKeywords") else ():
        yield from (str(entry.key) for entry in getattr(part, "entries", ()) if isinstance(entry, Entry))


def _has_computed_fields(call: Op) -> bool:
    callee, *arguments = call.arguments
    name = get_global_name(callee)
    if name in _CLASS_FACTORIES and len(arguments) > 1:
        fields = arguments[-1] if name == "type" else arguments[1]
        items = (
            fields.arguments
            if isinstance(fields, Op) and fields.name == "tupleOf"
            else getattr(fields, "items", [fields])
        )
        return not all(isinstance(item, Const) for item in items)
    return name in _NAMESPACE_FACTORIES and not all(is_op(argument, "keywords") for argument in arguments)
