"""The camelCase spelling of a program's names, and the reason for each name that keeps its own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.naming.attributes import (
    FUNCTION_NAME_ATTRIBUTES,
    AttributeConstraints,
    Constraint,
    get_attribute_name,
)
from workbench.translate.compiler.naming.index import Location, SourceIndex, list_field_names
from workbench.translate.compiler.printing.words import camel
from workbench.translate.compiler.results import KeptName
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.signatures import Uses
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import Array, Assign, Const, Entry, Evaluate, Exports, Function, Op, Var, is_op

_MODULE_LOOKUP_PATTERN = re.compile(r"import_module|sys\.modules|__import__|\bpickle\b|\bgetmodule\b")


@dataclass(frozen=True)
class Spelling:
    """The names that `--camel-case` changes, the same in every module."""

    variables: Mapping[str, str] = field(default_factory=dict)
    attributes: Mapping[str, str] = field(default_factory=dict)
    kept_names: tuple[KeptName, ...] = ()

    def attribute(self, name: str) -> str:
        return self.attributes.get(name, name)

    def exported(self, module: Module, name: str) -> str:
        return self.variables.get(name, name) if module.is_source else name


def choose_camel_case(facts: Facts, *, renames_fields: bool) -> Spelling:
    """Must run before the tree is specialised. Variables and attributes are decided separately, by name."""
    index = SourceIndex(facts)
    references = [node for node in index.locations if isinstance(node, Var) and not node.variable.is_temporary]
    variables = {node.variable.name for node in references if node.variable.module.is_source}
    variables.update(name for module in facts.program.sources for name in module.reexported)
    attributes = {name for cls in index.classes for name in (*cls.members, *list_field_names(cls))}
    attributes.update(access.name for access in index.accesses if access.operation.name == "setattr")
    all_nodes = list(chain.from_iterable(facts.nodes.values()))
    module_constraints = list(_constrain_module_members(index))

    taken_variables = variables | {name for module in facts.program.sources for name in module.variables}
    taken_variables.update(name for node in references for name in (node.alias, node.qualifier) if name)
    # A keyword-only parameter shares an options object with `**kwargs`.
    taken_variables.update(str(node.key) for node in index.locations if isinstance(node, Entry))
    constraints = [*module_constraints, *_constrain_collisions(variables, taken_variables)]
    variable_spellings, kept_variables = _apply_constraints("variable", variables, constraints)

    taken_attributes = set(filter(None, map(get_attribute_name, all_nodes)))
    taken_attributes.update(str(node.value) for node in all_nodes if isinstance(node, Const))
    attribute_constraints = chain(
        module_constraints,
        AttributeConstraints(index, attributes, renames_fields=renames_fields),
        _constrain_collisions(attributes, taken_attributes),
    )
    attribute_spellings, kept_attributes = _apply_constraints("attribute", attributes, attribute_constraints)
    return Spelling(variable_spellings, attribute_spellings, (*kept_variables, *kept_attributes))


def preserve_python_names(facts: Facts, spelling: Spelling) -> None:
    """Keep the Python name of each renamed function and dataclass field wherever code may read it."""
    if not spelling.variables and not spelling.attributes:
        return
    nodes = list(walk(*(statement for module in facts.modules for statement in module.body)))
    uses = Uses(nodes)
    reads_names = not FUNCTION_NAME_ATTRIBUTES.isdisjoint(uses.names)
    for node in nodes:
        match node:
            case Assign(Var(variable), Function() as function) if variable.name in spelling.variables:
                function.needs_signature |= variable.module.is_source and (reads_names or variable in uses.escaping)
            case Op("formatDataclass" | "changeFrozenAttribute", [_, Array() as names, *_]):
                names.items = [
                    Array([name, Const(name.value)])
                    if isinstance(name, Const) and name.value in spelling.attributes
                    else name
                    for name in names.items
                ]


def _apply_constraints(
    kind: str, names: set[str], constraints: Iterable[Constraint]
) -> tuple[dict[str, str], list[KeptName]]:
    spellings = {name: camel(name) for name in names if camel(name) != name}
    kept_names = []
    for constraint in constraints if spellings else ():
        location = constraint.location
        file, line = (str(location.module.file.path), location.line) if location else (None, None)
        for name in spellings.keys() & set(constraint.names):
            del spellings[name]
            kept_names.append(KeptName(name, kind, constraint.reason, file, line))
    return spellings, sorted(kept_names, key=lambda kept: kept.name)


def _constrain_collisions(names: set[str], taken_names: set[str]) -> Iterator[Constraint]:
    counts = Counter(map(camel, names))
    for name in names:
        if camel(name) in taken_names or counts[camel(name)] > 1:
            yield Constraint([name], f"{camel(name)} would collide with another name")


def _constrain_module_members(index: SourceIndex) -> Iterator[Constraint]:
    """A module object exposes the module's exports under their JavaScript names."""
    can_look_up_modules = any(_MODULE_LOOKUP_PATTERN.search(module.file.text) for module in index.facts.program.sources)
    # A module is also registered so that `importlib.resources` finds its directory. That exposes none of its names.
    registrations = {
        node.value.arguments[0] if isinstance(node.value, Op) and node.value.name == "setattr" else node.value
        for node in index.locations
        if isinstance(node, Evaluate) and node.origin is None and is_op(node.value, "asModule", "setattr")
    }
    for node, location in index.locations.items():
        match node:
            case Op("asModule", [_, Exports(Module() as module), *_]) if module.is_source:
                if node not in registrations:
                    yield from _constrain_exports(module, "is used as an object", location)
                elif can_look_up_modules:
                    yield from _constrain_exports(module, "may be imported by a computed name", None)


def _constrain_exports(module: Module, cause: str, location: Location | None) -> Iterator[Constraint]:
    yield Constraint([*module.variables, *module.reexported], f"its module {module.name} {cause}", location)
    for value in module.reexported.values():
        if isinstance(value, Exports) and isinstance(value.source, Module):
            yield from _constrain_exports(value.source, cause, location)
