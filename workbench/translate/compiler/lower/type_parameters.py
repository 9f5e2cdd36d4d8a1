"""`type` statements, and the type parameters of functions and classes."""

import ast

from workbench.translate.compiler.lower.annotations import lower_thunk
from workbench.translate.compiler.lower.context import Context, lowers
from workbench.translate.compiler.lower.names import get_library_member, module_name, name_target
from workbench.translate.compiler.tree import (
    Array,
    Call,
    Const,
    Entry,
    Expression,
    Object,
    Op,
    Statement,
    Var,
    Variable,
    assigning,
)

type Generic = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.TypeAlias


def declare_type_parameters(cx: Context, node: Generic) -> tuple[Context, list[Statement], list[Variable]]:
    """Return the context in which the parameters are visible, the statements that create them, and their variables."""
    if not node.type_params:
        return cx, [], []
    variables = {_get_name(parameter): cx.temporary(_get_name(parameter)) for parameter in node.type_params}
    inner = cx.but(type_scopes=(*cx.type_scopes, (cx.scope, variables)))
    statements: list[Statement] = []
    for parameter, (name, variable) in zip(node.type_params, variables.items(), strict=True):
        bound = getattr(parameter, "bound", None)
        parts = {
            "constraints" if isinstance(bound, ast.Tuple) else "bound": bound,
            "default": getattr(parameter, "default_value", None),
        }
        thunks = Object([Entry(key, lower_thunk(inner, part)) for key, part in parts.items() if part])
        kind = get_library_member(cx, node, "typing", type(parameter).__name__)
        create = get_library_member(cx, node, "typing", "_create_type_parameter")
        statements.append(assigning(Var(variable), Call(create, [kind, Const(name), thunks])))
    return inner, statements, list(variables.values())


def _get_name(parameter: ast.type_param) -> str:
    assert isinstance(parameter, (ast.TypeVar, ast.ParamSpec, ast.TypeVarTuple))
    return parameter.name


def uses_type_parameters(cx: Context, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> bool:
    """Whether any code can observe the definition's type parameters."""
    if cx.mentions("__type_params__") or cx.lowering.reads_annotations(cx.module):
        return True
    names = {_get_name(parameter) for parameter in node.type_params}
    children = (child for statement in node.body for child in ast.walk(statement))
    return any(isinstance(child, ast.Name) and child.id in names for child in children)


def build_parameter_tuple(variables: list[Variable]) -> Expression:
    return Op("tupleOf", [Var(variable) for variable in variables])


def build_generic_base(cx: Context, node: ast.ClassDef, variables: list[Variable]) -> Expression:
    """Return `Generic[T, *Ts]`, the implicit last base of a class with type parameters."""
    arguments: list[Expression] = [
        Op("next", [Op("iter", [Var(variable)])]) if isinstance(parameter, ast.TypeVarTuple) else Var(variable)
        for parameter, variable in zip(node.type_params, variables, strict=True)
    ]
    return Op("at", [get_library_member(cx, node, "typing", "Generic"), Op("tupleOf", arguments)])


@lowers(ast.TypeAlias)
def _lower_type_alias(cx: Context, node: ast.TypeAlias) -> list[Statement]:
    target = name_target(cx, node.name.id)
    if target is None:
        return []
    inner, statements, variables = declare_type_parameters(cx, node)
    parameters = Array([Var(variable) for variable in variables])
    names = [Const(node.name.id), Const(cx.prefix + node.name.id), module_name(cx)]
    create = get_library_member(cx, node, "typing", "_create_type_alias")
    return [*statements, assigning(target, Call(create, [*names, parameters, lower_thunk(inner, node.value)]))]
