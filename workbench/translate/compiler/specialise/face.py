"""The public functions and classes as JavaScript calls them: with options objects, Dates and the usual method names."""

import ast

from workbench.translate.compiler.expected import DATES
from workbench.translate.compiler.inference.lattice import SCALARS, get_type
from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.specialise.hierarchy import Class
from workbench.translate.compiler.traversal import walk
from workbench.translate.compiler.tree import (
    Call,
    ClassDef,
    Const,
    Expression,
    Function,
    Member,
    Object,
    Parameter,
    Var,
    undefined,
)

# The special methods that get a second name. `public-classes.mjs` gives the names.
_RENAMED = frozenset(
    f"__{name}__"
    for name in "len contains getitem setitem delitem eq lt add sub mul truediv neg repr exit".split()  # noqa: SIM905
)
_OF_DICTS = ("get", "items", "keys", "values", "update", "setdefault", "pop", "copy")


def note_face(facts: Facts) -> None:
    """Before the passes, which leave a public function its signature and a public class its `__init__`."""
    for module in facts.program.sources:
        for variable in module.variables.values():
            function = variable.constant
            if isinstance(function, Function) and not function.is_arrow and not variable.name.startswith("_"):
                _offer(function, is_method=False, is_typed=facts.is_typed)
    public = [each for each in facts.hierarchy if each.module.is_source and "<" not in each.node.qualified_name]
    for cls in public:
        for member in cls.definitions:
            is_public = not member.name.startswith("_") or member.name in ("__init__", "__new__", "__call__")
            if is_public and member.kind in ("method", "static", "class") and isinstance(member.value, Function):
                _offer(member.value, is_method=True, is_typed=facts.is_typed)
    for cls in public:
        cls.node.is_public = any(map(_has_a_face, cls.ancestors))


def _has_a_face(cls: Class) -> bool:
    functions = (each.value for each in cls.definitions if isinstance(each.value, Function))
    is_made = cls.is_decorated or cls.is_opaque  # As a dataclass gets its methods.
    return is_made or not _RENAMED.isdisjoint(cls.members) or any(each.takes_options for each in functions)


def _offer(function: Function, *, is_method: bool, is_typed: bool) -> None:
    """In a typed port, only keyword-only parameters are in an options object, which the function reads itself."""
    _note_readings(function, reads_dicts=not is_typed)
    if function.given or (is_method and function.of_kind("star")):
        return
    if function.of_kind("star"):
        has_options = bool(function.of_kind("keyword")) and not function.of_kind("double-star")
    elif is_typed:
        has_options = False
    else:
        has_options = any(each.default and each.kind == "positional" for each in function.parameters)
        # A keyword-only parameter is read from its object under one spelling, and callers may use either.
        has_options |= any("_" in parameter.name.strip("_") for parameter in function.of_kind("keyword"))
    function.takes_options = has_options or any(each.takes in DATES for each in function.parameters)


def _note_readings(function: Function, *, reads_dicts: bool) -> None:
    for parameter in function.of_kind("positional-only", "positional", "keyword"):
        kinds = {form.kind for form in parameter.expected}
        if (
            reads_dicts
            and parameter.default
            and parameter.kind != "keyword"
            and ("dict" in kinds or _is_used_as_dict(function, parameter))
        ):
            parameter.takes = "annotatedDict" if parameter.is_annotated and "dict" in kinds else "dict"
        elif reads_dicts and parameter.kind == "positional" and _takes_only_scalars(parameter):
            parameter.takes = "scalar"
        else:
            parameter.takes = next((kind for kind in DATES if kind in kinds), "")


def _is_used_as_dict(function: Function, parameter: Parameter) -> bool:
    assert function.origin
    if _has_scalar_default(parameter):
        return False
    for node in ast.walk(function.origin):
        match node:
            case ast.Attribute(value=ast.Name(id=parameter.name), attr=member) if member in _OF_DICTS:
                return True
            case (
                ast.Subscript(value=ast.Name(id=parameter.name), slice=ast.Constant(value=str()))
                | ast.keyword(arg=None, value=ast.Name(id=parameter.name))
                | ast.Assign(targets=[ast.Name(id=parameter.name)], value=ast.Dict())
                | ast.BoolOp(values=[ast.Name(id=parameter.name), ast.Dict()])
                | ast.IfExp(body=ast.Name(id=parameter.name), orelse=ast.Dict())
                | ast.IfExp(body=ast.Dict(), orelse=ast.Name(id=parameter.name))
                | ast.Call(func=ast.Name(id="dict") | ast.Attribute(attr="update"), args=[ast.Name(id=parameter.name)])
            ):
                return True
    listed = function.origin.args
    defaults = zip(reversed([*listed.posonlyargs, *listed.args]), reversed(listed.defaults), strict=False)
    return any(each.arg == parameter.name and isinstance(default, ast.Dict) for each, default in defaults)


def _has_scalar_default(parameter: Parameter) -> bool:
    """A dict is then hardly what its place is for."""
    return isinstance(parameter.default, Const) and parameter.default.value is not None


def _takes_only_scalars(parameter: Parameter) -> bool:
    kinds = {form.kind for form in parameter.expected}
    return _has_scalar_default(parameter) and bool(kinds) and kinds.issubset(SCALARS)


def may_take_options(parameter: Parameter) -> bool:
    """Whether a plain object in its place could be either a dict or options."""
    is_optional = parameter.default is not None and parameter.kind != "keyword"
    return is_optional and not _has_scalar_default(parameter)


def keep_own_calls_exact(facts: Facts) -> None:
    """A dict that a caller gave as a plain object must not be taken for options when the port passes it on.

    Options come last, so a call of a method that could be misread gets `undefined` after its arguments.
    """
    offered = {each for cls in facts.hierarchy if cls.node.is_public for each in cls.ancestors}
    methods: dict[str, list[list[Parameter]]] = {}
    take_any_number: set[str] = set()
    for cls in facts.hierarchy:
        for name, function, kind in ((each.name, each.value, each.kind) for each in cls.definitions):
            if isinstance(function, Function) and function.of_kind("star"):
                take_any_number.add(name)
            elif isinstance(function, Function) and cls in offered and not name.startswith("_"):
                methods.setdefault(name, []).append(function.positional[kind != "static" :])

    def may_be_misread(parameters: list[Parameter], arguments: list[Expression]) -> bool:
        if not 0 < len(arguments) <= len(parameters) or isinstance(arguments[-1], Object | Function | ClassDef):
            return False
        return may_take_options(parameters[len(arguments) - 1]) and get_type(arguments[-1]).may_be("dynamic", "mapping")

    def parameters_of(call: Call) -> list[list[Parameter]]:
        if call.is_new and (made := facts.hierarchy.named(call.callee)) in offered:
            owner = made.owner_of("__init__") if made else None
            initialise = owner.function("__init__", "method") if owner else None
            return [initialise.positional[1:]] if initialise and not initialise.of_kind("star") else []
        is_method = isinstance(call.callee, Member) and call.callee.is_attribute
        name = getattr(call.callee, "name", "")
        return methods.get(name, []) if is_method and name not in take_any_number else []

    for call in (each for module in facts.modules for each in walk(*module.body) if isinstance(each, Call)):
        callee, arguments = call.callee, call.arguments
        if isinstance(callee, Var) and isinstance(called := callee.variable.constant, Function):
            is_plain = called.shapes is None and not called.of_kind("star", "keyword")
            callee.is_as_offered = is_plain and not may_be_misread(called.positional, arguments)
        elif any(may_be_misread(each, arguments) for each in parameters_of(call)):
            arguments.append(undefined())
