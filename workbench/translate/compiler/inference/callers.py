"""What the port's callers can pass in, and what they can reach."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING

from workbench.translate.compiler.expected import DATES, Form, Forms, Samples, joined, of_values
from workbench.translate.compiler.inference.field_annotations import list_field_annotations
from workbench.translate.compiler.inference.lattice import (
    ANY_POSITION,
    BINARIES,
    DYNAMIC,
    NUMBER,
    SCALARS,
    Type,
    create_object_type,
    create_type,
    join_types,
)
from workbench.translate.compiler.primitives.regexes import get_regex_type
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.tree import Function, LibraryRef, Parameter, Var

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.program import ProgramTypes

COLLECTION_KINDS = {"list": "list", "tuple": "sequence", "set": "set", "iterable": "iterable", "dict": "mapping"}
COLLECTION_KINDS["deque"] = "deque"


def convert_forms(
    program: ProgramTypes, site: Hashable, forms: Forms, *, is_annotated: bool = True, is_declaration: bool = False
) -> Type:
    """Return the type of a caller's values. Only an annotation excludes floats where the tests pass ints."""
    ordered = sorted(forms, key=lambda form: (form.kind, form.name, len(form.parts)))
    return join_types(_convert_form(program, site, form, is_annotated, is_declaration) for form in ordered) or DYNAMIC


def _convert_form(program: ProgramTypes, site: Hashable, form: Form, is_annotated: bool, is_declaration: bool) -> Type:
    if form.kind in program.subclassed_kinds and not is_declaration:
        return DYNAMIC
    if form.kind == "position":
        return ANY_POSITION
    if form.kind in BINARIES:
        return create_type(form.kind)
    if form.kind == "float" or (form.kind == "int" and not is_annotated):
        return NUMBER
    if form.kind in (*SCALARS, "callable", *DATES):
        return create_type("date" if form.kind in DATES else form.kind)
    if form.kind in ("pattern", "match"):
        return get_regex_type(program.heap, form.kind)
    if form.name.lower() == "deque" and form.parts:
        form = Form("deque", form.parts)
    if form.kind == "instance":
        classes = [cls for cls in program.facts.hierarchy if cls.module.is_source and cls.node.name == form.name]
        if len(classes) != 1:
            return DYNAMIC
        return (
            create_object_type(program.classes.get_instance(classes[0]))
            if is_declaration
            else program.classes.get_instance_type(classes[0])
        )
    parts = [
        convert_forms(program, (site, form.kind, index), part, is_annotated=is_annotated, is_declaration=is_declaration)
        for index, part in enumerate(form.parts)
    ]
    if form.kind == "record":
        return program.heap.allocate_tuple(site, parts, "sequence")
    if form.kind not in COLLECTION_KINDS:
        return DYNAMIC
    if form.kind == "dict" and form.name in program.typed_dicts.by_name:
        program.heap.get_collection(site, "mapping").typed_dict = program.typed_dicts.by_name[form.name]
    return program.heap.allocate(site, COLLECTION_KINDS[form.kind], *(parts or [DYNAMIC]))


def format_subject(function: Function, parameter: Parameter | None = None) -> str:
    """Return how an error names `parameter`, or else the result."""
    return f"{function.qualified_name.replace('.<locals>', '')}({parameter.name if parameter else ''})"


def bound_positions(program: ProgramTypes, subject: str, name: str, forms: Forms, depth: int = 1) -> Forms:
    """Return `forms` with positions for its ints, if `name` is that of one. `depth` includes the items of lists."""
    if subject in program.facts.tested.failed_guards or any(form.kind == "float" for form in forms):
        return forms
    return frozenset(
        Form("position")
        if form.kind == "int" and name in program.position_names
        else Form("list", (bound_positions(program, subject, f"{name}[]", form.parts[0], depth - 1),))
        if form.kind == "list" and depth
        else form
        for form in forms
    )


class Callers:
    def __init__(self, program: ProgramTypes) -> None:
        self.program, self.heap = program, program.heap
        self._public: set[Function] = set()
        for module in program.facts.modules:
            if not program.facts.is_typed or not module.is_source:
                self.heap.escape(program.get_module_type(module))
                continue
            for variable in module.variables.values():
                is_public = not variable.name.startswith("_") or variable.name in (module.listed_names or ())
                if isinstance(function := variable.constant, Function) and not function.is_arrow:
                    self._add_function(function, is_public=is_public)
                elif (
                    is_public or variable.name in program.facts.tested.attribute_names
                ) and not program.facts.hierarchy.named(Var(variable)):
                    self.heap.expose_cell(program.get_variable_cell(variable))
        for cls in program.classes.instances:
            self._add_class(cls)
        functions = (
            key for key, analysis in program.analyses.items() if isinstance(key, Function) and analysis.module.is_source
        )
        self._unfilled = {
            parameter: function for function in functions if function.origin for parameter in function.parameters
        }

    def _add_class(self, cls: Class) -> None:
        classes, tested = self.program.classes, self.program.facts.tested
        for member in cls.definitions:
            if member.kind != "field" and isinstance(member.value, Function):
                self._add_function(member.value, is_public=not member.name.startswith("_") or member.name == "__init__")
                if not member.name.startswith("_"):  # A caller's subclass may override it.
                    self.heap.expose_cell(self.program.get_signature(member.value).result, is_writable=True)
        for name, annotation in list_field_annotations(cls) if cls.record_fields else ():
            forms = self.program.aliases.read_annotation(cls.module, cls.node.name, annotation)
            samples = tested.samples.get(f"{cls.node.name}.__init__", Samples()).arguments
            values = [*samples.get(name, ()), *samples.get(cls.record_fields.index(name), ())]
            classes.write_attribute(
                cls, name, convert_forms(self.program, (cls, name), joined([forms, of_values(values)]))
            )
            classes.field_names[cls][name] = None
        prefix = f"{cls.module.name}:{cls.node.qualified_name}."
        for name in sorted(name.removeprefix(prefix) for name in tested.patched if name.startswith(prefix)):
            classes.escape_attribute(cls, name, is_written=True)
        for name, values in tested.stored_values.get(cls.node.name, {}).items():
            classes.write_attribute(cls, name, convert_forms(self.program, (cls, name), of_values(values)))
        if cls.node.origin.decorator_list and self._replaces_dataclass_fields:
            self.heap.escape(classes.get_class_type(cls))

    @cached_property
    def _replaces_dataclass_fields(self) -> bool:
        nodes = (node for module in self.program.facts.program.sources for node in self.program.facts.nodes[module])
        names = (
            node.member.name if isinstance(node, LibraryRef) else node.variable.name
            for node in nodes
            if isinstance(node, LibraryRef | Var)
        )
        return "replace" in names

    def _convert(self, function: Function, parameter: Parameter, forms: Forms) -> Type:
        """Also make `parameter` the cause of the dynamic types that follow."""
        self.heap.module, self.heap.node = self.program.analyses[function].module, parameter
        self.heap.line = function.origin.lineno if function.origin else 1
        kinds = {form.kind for form in forms}
        if parameter.kind.endswith("star") or function.is_generator or function.is_async:
            return convert_forms(self.program, parameter, forms, is_annotated=parameter.is_annotated)
        if kinds - {"none"} == {"float"} and "float" not in self.program.subclassed_kinds:
            return create_type(*kinds)  # Nothing shows an int, so a caller's whole number is a float.
        bounded = bound_positions(self.program, format_subject(function, parameter), parameter.name, forms, depth=0)
        self.program.bounded_parameters.update([parameter] if bounded != forms else [])
        return convert_forms(self.program, parameter, bounded, is_annotated=parameter.is_annotated)

    def _add_function(self, function: Function, *, is_public: bool) -> None:
        if not is_public and not function.is_called_by_tests:
            return
        self._public.add(function)
        signature = self.program.get_signature(function)
        self.heap.expose_cell(signature.result)
        for parameter, cell in signature.parameters.items():
            if parameter is signature.receiver:
                continue
            if parameter.expected:
                cell.add(self._convert(function, parameter, parameter.expected))
            # The signature leaves out what the function refuses, and the port must still refuse it as Python does.
            if has_other_forms(parameter.refused, parameter.expected):
                cell.add(
                    convert_forms(self.program, (parameter, "refused"), parameter.refused)
                    if parameter.expected
                    else DYNAMIC
                )
            self.heap.expose_cell(cell, is_writable=True)

    def fill_unknown_parameters(self) -> bool:
        """Give a type to each parameter that no call gives more than None. Return whether there was one."""
        unknown = {}
        for parameter, function in self._unfilled.items():
            cell = self.program.get_signature(function).parameters[parameter]
            if not cell.type or (function in self._public and cell.type.is_only("none")):
                unknown[parameter] = cell
        # Public functions come first, since they may call the others.
        chosen = [parameter for parameter in unknown if self._unfilled[parameter] in self._public] or list(unknown)
        for parameter in chosen:
            declared = self._convert(self._unfilled[parameter], parameter, parameter.expected)
            unknown[parameter].add(declared if declared.exclude("none") else DYNAMIC)
            del self._unfilled[parameter]
        return bool(chosen)


def has_other_forms(forms: Forms, known: Forms) -> bool:
    """Return whether `forms` has a value that `known` does not describe."""
    for form in forms:
        kinds = {"int": ("int", "float"), "list": ("list", "tuple", "iterable"), "tuple": ("tuple", "iterable")}.get(
            form.kind, (form.kind,)
        )
        matching = [other for other in known if other.kind in kinds and other.name == form.name]
        if not any(not any(map(has_other_forms, form.parts, other.parts, strict=False)) for other in matching):
            return True
    return False
