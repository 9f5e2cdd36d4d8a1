"""The `type` declarations for the aliases that a module defines, and the use of their names."""

import ast
from dataclasses import dataclass

from workbench.translate.compiler.inference.callers import convert_forms
from workbench.translate.compiler.inference.lattice import Type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.inference.typed_dicts import TypedDictClass
from workbench.translate.compiler.lower.type_erasure import get_defined_name
from workbench.translate.compiler.tree import Variable

_TYPE_VARIABLES = ("ParamSpec", "TypeVar", "TypeVarTuple")


@dataclass(frozen=True)
class TypeDefinition:
    variable: Variable
    statement: ast.stmt
    type: Type


def list_type_definitions(types: ProgramTypes) -> list[TypeDefinition]:
    definitions: dict[Variable, TypeDefinition] = {}
    for module in types.facts.program.sources:
        for statement in module.type_definitions:
            value, name = getattr(statement, "value", None), str(get_defined_name(statement))
            if not (isinstance(value, ast.Call) and ast.unparse(value.func).endswith(_TYPE_VARIABLES)):
                forms = types.aliases.read_annotation(module, "", ast.Name(name))
                declared = convert_forms(types, statement, forms, is_declaration=True)
                definitions.setdefault(
                    module.variables[name], TypeDefinition(module.variables[name], statement, declared)
                )
    return list(definitions.values())


def get_key_types(types: ProgramTypes, cls: TypedDictClass) -> dict[str, Type]:
    return {
        name: convert_forms(
            types, (cls, name), types.aliases.read_annotation(key.module, "", key.annotation), is_declaration=True
        )
        for name, key in cls.keys.items()
    }
