"""Choosing the parameters, results, fields and variables whose annotations become guards."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from workbench.translate.compiler.expected import NOTHING, Forms, joined
from workbench.translate.compiler.inference.callers import bound_positions, format_subject, has_other_forms
from workbench.translate.compiler.inference.classes import is_special
from workbench.translate.compiler.inference.field_annotations import list_field_annotations
from workbench.translate.compiler.inference.guards import create_guard
from workbench.translate.compiler.inference.heap import Cell
from workbench.translate.compiler.inference.observations import Observations
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Assign,
    Conditional,
    Const,
    Evaluate,
    Expression,
    ForOf,
    Function,
    Node,
    Op,
    Return,
    Runtime,
    Var,
    Variable,
)

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.program import ProgramTypes


def _may_be_none_literal(value: Expression | None) -> bool:
    if isinstance(value, Conditional):
        return _may_be_none_literal(value.then) or _may_be_none_literal(value.otherwise)
    return value is None or (isinstance(value, Const) and value.value is None)


class GuardedCells:
    def __init__(self, program: ProgramTypes) -> None:
        self.program = program
        self._observations = Observations(program.facts)

    def _add_guard(self, cell: Cell, subject: str, name: str, forms: Forms, *, is_annotated: bool) -> None:
        cell.guard = create_guard(
            self.program, subject, bound_positions(self.program, subject, name, forms), narrows=is_annotated
        )

    def add_guards(self) -> None:
        for analysis in (analysis for analysis in self.program.analyses.values() if analysis.module.is_source):
            function, nodes = analysis.function, list(walk(*analysis.body, enter_functions=False))
            self._guard_variables(analysis.module, function, nodes)
            if function and function.origin:
                self._guard_parameters(function)
                self._guard_result(function, nodes)
        self._guard_fields()

    def _guard_parameters(self, function: Function) -> None:
        # A function that tests the class of a parameter may be ready for one that the annotation leaves out.
        tests = (node for node in walk(*function.body) if isinstance(node, Op) and node.name in ("isinstance", "type"))
        tested = {subject.variable for test in tests for subject in test.arguments[:1] if isinstance(subject, Var)}
        for parameter, cell in self.program.get_signature(function).parameters.items():
            target, forms = parameter.target, parameter.expected
            if not isinstance(target, Var) or target.variable in tested or parameter.kind == "double-star":
                continue
            if not parameter.is_annotated:
                observed = self._observations.get_variable_forms(function, target.variable, is_parameter=True)
                forms = (observed and parameter.kind != "star" and joined([forms, observed])) or NOTHING
            if not has_other_forms(parameter.refused, forms):
                self._add_guard(
                    cell,
                    format_subject(function, parameter),
                    parameter.name,
                    forms,
                    is_annotated=parameter.is_annotated,
                )

    def _guard_result(self, function: Function, nodes: list[Node]) -> None:
        may_decline = any(isinstance(node, Runtime) and node.name == "NotImplemented" for node in nodes)
        may_decline |= is_special(function.name) and function.name != "__new__"
        is_direct = not (function.is_procedure or function.is_generator or function.is_async)
        if getattr(function.origin, "returns", None) and is_direct and not may_decline:
            cell = self.program.get_signature(function).result
            values = (node.value for node in nodes if isinstance(node, Return))
            name = next((value.variable.name for value in values if isinstance(value, Var)), "")
            self._add_guard(cell, format_subject(function), name, function.expected, is_annotated=True)
            if cell.guard:
                cell.guard.admits_none = any(
                    isinstance(node, Return) and _may_be_none_literal(node.value) for node in nodes
                )

    def _guard_variables(self, module: Module, function: Function | None, nodes: list[Node]) -> None:
        declarations: dict[Variable, Forms] = {}
        for node in nodes:
            match node:
                case Evaluate(Assign(Var(variable)), origin=ast.AnnAssign(ast.Name(name), annotation)) if (
                    variable.name == name
                ):
                    declarations[variable] = self.program.aliases.read_annotation(module, "", annotation)
                # The samples are taken as the function returns, and so show only the last of several assignments.
                case Assign(Var(variable)) | ForOf(Var(variable)) if function and len(variable.definitions) == 1:
                    observed = self._observations.get_variable_forms(function, variable, is_parameter=False)
                    declarations.setdefault(variable, observed)
        for variable, forms in declarations.items():
            is_plain = all(item.kind in ("value", "item") and not item.path for item in variable.definitions)
            if is_plain and not variable.is_assigned_outside and not variable.is_temporary:
                subject = f"{format_subject(function)[:-2] if function else module.name}.{variable.name}"
                self._add_guard(
                    self.program.get_variable_cell(variable), subject, variable.name, forms, is_annotated=False
                )

    def _guard_fields(self) -> None:
        """Classes that inheritance connects share each field's cell, so it is declared with all their annotations."""
        declarations: dict[Cell, tuple[str, list[Forms]]] = {}
        for cls in self.program.classes.instances:
            annotations: dict[str, ast.expr | None] = {}
            for name, annotation in list_field_annotations(cls):
                annotations.setdefault(name, annotation)
            for name, annotation in annotations.items():
                if annotation and not any(member.function(name, "get") for member in cls.family):
                    cell = self.program.classes.get_field(cls, name)
                    forms = self.program.aliases.read_annotation(cls.module, cls.node.name, annotation)
                    declarations.setdefault(cell, (f"{cls.node.name}.{name}", []))[1].append(forms)
        for cell, (subject, alternatives) in declarations.items():
            self._add_guard(cell, subject, subject.rpartition(".")[2], joined(alternatives), is_annotated=False)
        for cls in self.program.classes.list_root_classes():
            for name, forms in self._observations.list_field_forms(member.node.name for member in cls.family).items():
                if forms and (cell := self.program.classes.get_field(cls, name)) not in declarations:
                    self._add_guard(cell, f"{cls.node.name}.{name}", name, forms, is_annotated=False)
