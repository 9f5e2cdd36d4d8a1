"""The functions at which JavaScript callers need their bare numbers and arrays read, or want bare numbers back."""

import ast
from collections import Counter
from math import isfinite

from workbench.translate.compiler.inference.heap import get_item_type, get_value_type
from workbench.translate.compiler.inference.lattice import COLLECTIONS, NUMERICS, Type, get_type
from workbench.translate.compiler.inference.program import ProgramTypes
from workbench.translate.compiler.loading.bindings import dotted_name
from workbench.translate.compiler.primitives.numbers import ARITHMETIC
from workbench.translate.compiler.specialise.facts import Entrance, Facts
from workbench.translate.compiler.specialise.floats import is_float
from workbench.translate.compiler.specialise.generic_uses import GenericUses
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Assign,
    Const,
    Evaluate,
    Expression,
    Function,
    LibraryRef,
    Node,
    Op,
    Parameter,
    Return,
    Runtime,
    Var,
    Variable,
)

_MAX_DEPTH = 4
_MAKE_FLOATS = {"div", "idiv", "float"}
_PASS_ON_FLOATS = {"abs", "divmod", "neg", "round", "sum"}


class _Floats:
    """Whether running a function may box a float: for certain, or only if it is given floats."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.own: dict[Variable, tuple[bool, bool, set[Variable]]] = {}

    def _may_be_float(self, node: Node) -> bool:
        return get_type(node).may_be("float", "dynamic")

    def _read(self, variable: Variable) -> tuple[bool, bool, set[Variable]]:
        if variable not in self.own:
            nodes = list(walk(*filter(None, (each.value for each in variable.definitions))))
            names = {each.name for each in nodes if isinstance(each, (Op, Runtime))}
            members = [each.member for each in nodes if isinstance(each, LibraryRef)]
            makes = any(
                isinstance(each, Const) and isinstance(each.value, float) and isfinite(each.value) for each in nodes
            )
            makes |= bool(names & _MAKE_FLOATS) or any(
                each.namespace.rule.returns.get(each.name) == "float" for each in members
            )
            computes = any(
                isinstance(each, Op) and each.name in ARITHMETIC and self._may_be_float(each) for each in nodes
            )
            used = {each.variable for each in nodes if isinstance(each, Var) and each.variable.is_global}
            self.own[variable] = makes, computes or bool(names & _PASS_ON_FLOATS) or bool(members), used
        return self.own[variable]

    def of(self, start: Variable) -> tuple[bool, bool]:
        reached, waiting = {start}, [start]
        while waiting:
            more = self._read(waiting.pop())[2] - reached
            reached |= more
            waiting += more
        return any(self.own[each][0] for each in reached), any(self.own[each][1] for each in reached)


def _annotated_shape(node: ast.expr | None) -> str:
    """Only tuples: Python takes an int where `float` is written, and prints it as one."""
    name = (dotted_name(node.value if isinstance(node, ast.Subscript) else node) or [""])[-1].lower() if node else ""
    if name == "tuple":
        return "tuple"
    inner = _annotated_shape(node.slice) if isinstance(node, ast.Subscript) and name == "list" else "any"
    return "any" if inner == "any" else f"list[{inner}]"


def _shapes(function: Function, entrance: Entrance | None) -> list[str]:
    assert isinstance(function.origin, (ast.FunctionDef, ast.AsyncFunctionDef))
    listed = function.origin.args
    annotated = [_annotated_shape(each.annotation) for each in (*listed.posonlyargs, *listed.args)]
    shapes = list(entrance.shapes if entrance else annotated)
    while shapes and shapes[-1] == "any":
        shapes.pop()
    return shapes


def _reaches_boxed_float(value: Type, depth: int = 0) -> bool:
    """Return whether a caller could find a boxed float in a typed port's result of this type."""
    if value.is_open or (value.may_be("float") and (depth or not is_float(value))):
        return True
    members = get_item_type(value.select(*COLLECTIONS)) | get_value_type(value)
    return bool(members) and depth < _MAX_DEPTH and _reaches_boxed_float(members, depth + 1)


def _is_converted_inside(types: ProgramTypes, function: Function, parameter: Parameter, shape: str) -> bool:
    """Return whether a typed port's function takes a caller's value for `parameter` without a wrapper."""
    value = types.get_signature(function).parameters[parameter].type
    return is_float(value) if shape == "float" else shape == "tuple" and _takes_only_tuples(function, parameter, value)


def _takes_only_tuples(function: Function, parameter: Parameter, value: Type) -> bool:
    if not isinstance(function.origin, ast.FunctionDef) or function.is_generator or parameter.kind.endswith("star"):
        return False
    arguments = (node for node in ast.walk(function.origin.args) if isinstance(node, ast.arg))
    annotation = next((node.annotation for node in arguments if node.arg == parameter.name), None)
    kinds = {form.kind for form in parameter.expected} - {"none"}
    is_declared = "tuple" in ast.unparse(annotation).lower() if annotation else bool(kinds)
    return (
        is_declared
        and not kinds & {"list", "iterable", "any"}
        and value.may_be("sequence")
        and not value.may_be("list", "dynamic")
    )


def convert_tuple_arguments(types: ProgramTypes, uses: GenericUses) -> None:
    """Make a tuple of a caller's array, where a generic helper could otherwise take it for a list."""
    for function, analysis in types.analyses.items():
        for parameter in function.parameters if isinstance(function, Function) and analysis.module.is_source else ():
            assert isinstance(function, Function)
            value, target = types.get_signature(function).parameters[parameter].type, parameter.target
            is_told = any(map(uses.may_tell_from_list, value.select("sequence").objects))
            if is_told and isinstance(target, Var) and _takes_only_tuples(function, parameter, value):
                conversion = Op("toTuple", [given := Var(target.variable)])
                given.type = conversion.type = value
                function.body.insert(0, Evaluate(Assign(Var(target.variable), conversion)))


def add_boundaries(types: ProgramTypes) -> None:
    facts = types.facts
    floats = _Floats(facts)
    mentions = Counter(each.variable for nodes in facts.nodes.values() for each in nodes if isinstance(each, Var))
    for module in facts.program.sources:
        for variable in module.variables.values():
            function = variable.constant
            if not variable.name.startswith("_") and isinstance(function, Function) and not function.is_arrow:
                entrance = facts.tested.entrances.get((module.name, variable.name))
                is_internal = mentions[variable] > 1 or module.is_value
                _add_boundary(types, variable, function, entrance, floats, is_internal=is_internal)


def _add_boundary(
    types: ProgramTypes,
    variable: Variable,
    function: Function,
    entrance: Entrance | None,
    floats: _Floats,
    *,
    is_internal: bool,
) -> None:
    assert function.origin
    if function.given:
        return
    shapes = _shapes(function, entrance)
    if types.facts.is_typed:
        pairs = zip(function.positional, shapes, strict=False)
        shapes = ["any" if _is_converted_inside(types, function, *pair) else pair[1] for pair in pairs]
        shapes = shapes if set(shapes) - {"any"} else []
    makes, computes = floats.of(variable)
    makes &= not floats.facts.tested.is_run
    in_results = makes or bool(computes and entrance and entrance.gives_numbers)
    in_arguments = makes or bool(computes and entrance and entrance.takes_numbers)
    in_results &= not types.facts.is_typed or _reaches_boxed_float(types.get_signature(function).result.type)
    stores = in_arguments and any(_stores(each) for each in walk(*function.body))
    own = (each for each in walk(*function.body, enter_functions=False) if isinstance(each, Return))
    is_direct = not function.is_generator and not function.is_async
    returns = [each for each in own if in_results and is_direct and each.value and not _is_bare(each.value)]
    # A collection may come back in from the caller, so its floats must stay boxed in the exact function.
    is_scalar = (
        entrance.gives_scalars
        if entrance
        else all(get_type(each.value).is_only(*NUMERICS) for each in returns if each.value)
    )
    if shapes or stores or (returns and (is_internal or not is_scalar)):
        function.shapes = shapes
    else:
        for each in returns:
            each.value = each.value and Op("plain", [each.value])
    read = [
        f"{each.name} is {shape}" for each, shape in zip(function.positional, shapes, strict=False) if shape != "any"
    ]
    if read:
        text = f"in a call from JavaScript, {', '.join(read)}"
        variable.module.assume(function.qualified_name, "types", function.origin.lineno, text)


def _is_bare(value: Expression) -> bool:
    return get_type(value).is_only("int", "bool", "str", "none") or isinstance(value, Const)


def _stores(node: Node) -> bool:
    """Whether it puts what may be a float into a collection that may be the caller's."""
    if not isinstance(node, Op) or node.name != "setAt" or _is_bare(node.arguments[2]):
        return False
    owner = node.arguments[0]
    while isinstance(owner, Op) and owner.name == "at":
        owner = owner.arguments[0]
    return isinstance(owner, Var) and any(each.kind == "parameter" for each in owner.variable.definitions)
