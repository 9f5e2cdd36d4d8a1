"""Reading and assigning variables and narrowed fields, during one pass over a body."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbench.translate.compiler.inference.environment import Environment, Path, get_assigned_type, join_environments
from workbench.translate.compiler.inference.heap import Cell, get_item_type, get_part_types
from workbench.translate.compiler.inference.lattice import STR, Type
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.traversal import targets_in, walk
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Expression,
    ForOf,
    Function,
    Member,
    Parameter,
    Statement,
    Var,
    Variable,
)

if TYPE_CHECKING:
    from workbench.translate.compiler.inference.program import ProgramTypes


class VariableAnalysis:
    """For the `body` of `function`, or of a module."""

    def __init__(self, program: ProgramTypes, module: Module, function: Function | None, body: list[Statement]) -> None:
        self.module, self.is_library = module, module.kind not in ("source", "installed")
        self.program, self.heap, self.function, self.body = program, program.heap, function, body
        nodes = walk(*body, *(function.parameters if function else ()), enter_functions=False)
        targets = (node.target for node in nodes if isinstance(node, Assign | ForOf | Parameter))
        assigned = {target.variable for pattern in targets for target, _ in targets_in(pattern)}
        self.local_variables = assigned - program.volatile_variables
        # An arrow function sees a variable that has one assignment as it was narrowed where the function was created.
        self.captured: dict[Variable, Cell] = {}
        inner_nodes = list(walk(function)) if function and function.is_arrow else []
        inner_functions = {node for node in inner_nodes if isinstance(node, Function)}
        for variable in (node.variable for node in inner_nodes if isinstance(node, Var)):
            if variable.owner not in inner_functions and variable not in assigned and self._is_capturable(variable):
                self.captured.setdefault(variable, Cell(self.heap))
        self.environment: Environment = {}
        self.try_environments: list[dict[Path, Type]] = []  # Each has the types at any point of an open `try`.

    def _is_capturable(self, variable: Variable) -> bool:
        """A variable that is not shared is used only by callbacks that finish at once."""
        if len(variable.definitions) != 1 or variable.owner is None or variable in self.program.volatile_variables:
            return False
        return variable.definitions[0].kind == "parameter" or not variable.is_shared

    def join(self, *environments: Environment) -> Environment:
        return join_environments(self.local_variables, *environments)

    def read_variable(self, variable: Variable) -> Type:
        if self.environment and variable in self.environment:
            return self.environment[variable]
        return (self.captured.get(variable) or self.program.get_variable_cell(variable)).read()

    def bind_parameters(self) -> None:
        for parameter in self.function.parameters if self.function else ():
            assert self.function
            cell = self.program.get_signature(self.function).parameters[parameter]
            self.heap.node = parameter
            if parameter.kind == "star":
                self.assign(parameter.target, self.heap.allocate(parameter, "tuple", cell.read()))
            elif parameter.kind == "double-star":
                self.assign(parameter.target, self.heap.allocate(parameter, "dict", STR, cell.read()))
            else:
                self.assign(parameter.target, cell.read())
        self.heap.node = None

    def assign(self, target: Expression, value: Type) -> None:
        target.type = value
        if isinstance(target, Var):
            self._assign_variable(target.variable, value.exclude("undefined"))
        elif isinstance(target, Array):
            parts = get_part_types(value) if value.is_only("tuple", "sequence") else None
            for index, item in enumerate(target.items):
                self.assign(item, parts[index] if parts and index < len(parts) else get_item_type(value))
        elif isinstance(target, Member) and (cls := self.program.find_class_of_namespace(target.owner)):
            self.program.define_member(cls, target.name, value)
        else:
            self.heap.escape(value)

    def _assign_variable(self, variable: Variable, value: Type) -> None:
        cell = self.program.get_variable_cell(variable)
        value = cell.add(value)
        value = get_assigned_type(value, cell.read()) if value.objects else value
        for environment in (*self.try_environments, *([] if self.environment is None else [self.environment])):
            for path in [path for path in environment if isinstance(path, tuple) and path[0] is variable]:
                del environment[path]
            if variable in self.local_variables:
                is_current = environment is self.environment or variable not in environment
                environment[variable] = value if is_current else environment[variable] | value

    def forget_fields(self, name: str | None = None) -> None:
        """Drop the narrowing of the fields called `name`, or else of all that other code may have assigned."""
        is_final = self.program.is_final_field if self.function is None or self.function.name != "__init__" else None
        for environment in filter(None, (self.environment, *self.try_environments)):
            for path in [path for path in environment if isinstance(path, tuple)]:
                if path[1] == name or (name is None and not (is_final and is_final(path[1]))):
                    del environment[path]

    def forget_paths(self) -> None:
        """Drop the narrowing of all but the local variables."""
        for environment in filter(None, (self.environment, *self.try_environments)):
            for path in environment.keys() - self.local_variables:
                del environment[path]
