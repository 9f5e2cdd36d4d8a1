"""The order of the passes. Each can be left out, and the port means the same for values of its declared types."""

from collections.abc import Collection

from workbench.translate.compiler.inference.coverage import measure_coverage
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.results import TypeCoverage
from workbench.translate.compiler.specialise.attributes import method_functions, plain_attributes
from workbench.translate.compiler.specialise.boundary import add_boundaries, convert_tuple_arguments
from workbench.translate.compiler.specialise.calls import direct_calls
from workbench.translate.compiler.specialise.chains import join_chains
from workbench.translate.compiler.specialise.classes import PlainClasses
from workbench.translate.compiler.specialise.deep_expressions import split_deep_expressions
from workbench.translate.compiler.specialise.expectations import note_expectations
from workbench.translate.compiler.specialise.face import keep_own_calls_exact, note_face
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.floats import Floats
from workbench.translate.compiler.specialise.generic_uses import GenericUses
from workbench.translate.compiler.specialise.guards import insert_guards
from workbench.translate.compiler.specialise.implicit_results import seal_implicit_results
from workbench.translate.compiler.specialise.iteration import NativeIteration
from workbench.translate.compiler.specialise.operations import select_primitives
from workbench.translate.compiler.specialise.plain_dataclasses import drop_protocol_members, expand_representations
from workbench.translate.compiler.specialise.regex_literals import regex_literals
from workbench.translate.compiler.specialise.representations import select_representations, share_statics
from workbench.translate.compiler.specialise.set_order import note_set_order
from workbench.translate.compiler.specialise.shortcuts import shortcuts, templates
from workbench.translate.compiler.specialise.signatures import fewer_signatures
from workbench.translate.compiler.specialise.string_enums import represent_string_enums

CALLER_TYPES_PASS = "caller types"
PASSES = (
    "face",
    CALLER_TYPES_PASS,
    "templates",
    "calls",
    "attributes",
    "operations",
    "classes",
    "methods",
    "chains",
    "signatures",
    "shortcuts",
    "regexes",
)


def specialise(facts: Facts, passes: Collection[str]) -> tuple[ProgramTypes, TypeCoverage | None]:
    note_expectations(facts)
    if "face" in passes:
        note_face(facts)
    if "templates" in passes:
        templates(facts)
    if "calls" in passes:
        direct_calls(facts)
    if facts.is_typed:
        seal_implicit_results(facts)
    types = ProgramTypes(facts)
    coverage = measure_coverage(types) if facts.is_typescript else None
    iteration = NativeIteration(types) if facts.is_typed and "operations" in passes else None
    insert_guards(types, is_checked_build=facts.tested.is_checked_build)
    if facts.is_typed:
        expand_representations(types)
        represent_string_enums(types)
    if "attributes" in passes:
        plain_attributes(facts, types.access)
    for module in facts.program.sources:
        note_set_order(module)
    add_boundaries(types)
    if iteration:
        iteration.convert()
    if "operations" in passes:
        select_primitives(types)
    classes = PlainClasses(types) if "classes" in passes else None
    keep_own_calls_exact(facts)
    if classes:
        classes.convert_all()
    generic_uses = GenericUses(types) if facts.is_typed else None
    if generic_uses:
        select_representations(types, generic_uses)
        convert_tuple_arguments(types, generic_uses)
        share_statics(facts, generic_uses.nodes)
        Floats(types).convert()
    if "methods" in passes:
        method_functions(facts)
    if "chains" in passes:
        join_chains(facts)
    if "signatures" in passes:
        fewer_signatures(facts, generic_uses)
    if "shortcuts" in passes:
        shortcuts(facts)
    if "regexes" in passes:
        regex_literals(facts)
    if generic_uses:
        drop_protocol_members(types)
    split_deep_expressions(facts)
    return types, coverage
