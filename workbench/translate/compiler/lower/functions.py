"""Functions, lambdas and classes."""

import ast

from workbench.translate.compiler.loading.bindings import FUNCTIONS, bindings_in, dotted_name, own_nodes
from workbench.translate.compiler.loading.modules import Target
from workbench.translate.compiler.lower.annotations import lower_class_annotations, lower_function_annotations
from workbench.translate.compiler.lower.class_ancestry import ClassStatement, list_effective_decorators
from workbench.translate.compiler.lower.context import Context, Scope, lowers
from workbench.translate.compiler.lower.dataclass_analysis import analyse_dataclass
from workbench.translate.compiler.lower.dataclass_expansion import (
    lower_dataclass_body,
    lower_dataclass_metadata,
    lower_field_values,
)
from workbench.translate.compiler.lower.expressions import items_of
from workbench.translate.compiler.lower.finalizers import lower_finalizer
from workbench.translate.compiler.lower.names import class_member, is_fixed_value, module_name, name_target
from workbench.translate.compiler.lower.type_parameters import (
    build_generic_base,
    build_parameter_tuple,
    declare_type_parameters,
    uses_type_parameters,
)
from workbench.translate.compiler.traversal import can_complete
from workbench.translate.compiler.tree import (
    Call,
    ClassDef,
    Const,
    Entry,
    Expression,
    Function,
    Object,
    Op,
    Parameter,
    Return,
    Spread,
    Statement,
    Throw,
    Try,
    Var,
    Variable,
    assigning,
)

AnyFunction = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_WITHOUT_RESULT = {"__init__", "__setitem__", "__delitem__", "__setattr__", "__delattr__", "__post_init__"}


def _default(
    cx: Context, node: ast.expr, name: str, own: set[str], before: list[tuple[Variable, Expression]]
) -> Expression:
    """A default that could change, or be told from a copy, is evaluated once and kept in a variable."""
    if is_fixed_value(cx, node) and own.isdisjoint((dotted_name(node) or [""])[:1]):
        return cx.value(node)
    kept = cx.temporary(f"{name}_default")
    before.append((kept, cx.value(node)))
    return Var(kept)


def _parameters(arguments: ast.arguments) -> list[tuple[ast.arg, str, ast.expr | None]]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    listed = [
        (each, "positional-only" if each in arguments.posonlyargs else "positional", default)
        for each, default in zip(positional, defaults, strict=True)
    ]
    listed += [(arguments.vararg, "star", None)] if arguments.vararg else []
    listed += [
        (each, "keyword", default) for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    ]
    return listed + ([(arguments.kwarg, "double-star", None)] if arguments.kwarg else [])


def _is_procedure(node: AnyFunction) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    is_read = any(
        (dotted_name(each) or [""])[-1] not in ("setter", "staticmethod", "classmethod") for each in node.decorator_list
    )
    if is_read or (node.name.endswith("__") and node.name not in _WITHOUT_RESULT):
        return False
    returns = (each for statement in node.body for each in own_nodes(statement) if isinstance(each, ast.Return))
    return all(each.value is None for each in returns)


def _function(cx: Context, node: AnyFunction, outer: Context) -> tuple[Function, list[tuple[Variable, Expression]]]:
    """With the defaults that must be evaluated first, in `outer`, which lacks the function's type parameters."""
    name = getattr(node, "name", "<lambda>")
    body = [node.body] if isinstance(node, ast.Lambda) else node.body
    found = bindings_in(body, cx.module.package)
    function = Function(name, origin=node, qualified_name=cx.prefix + name, needs_signature=True)
    function.is_generator, function.is_async = found.yields, isinstance(node, ast.AsyncFunctionDef)
    function.is_procedure = not found.yields and _is_procedure(node)
    scope = Scope("function", cx.scope, function, global_names=found.global_names)
    listed = _parameters(node.args)
    before: list[tuple[Variable, Expression]] = []
    for argument, kind, default in listed:
        variable = scope.names[argument.arg] = Variable(argument.arg, cx.module, function)
        own = {each.arg for each, _, _ in listed}
        value = _default(outer, default, argument.arg, own, before) if default else None
        function.parameters.append(Parameter(Var(variable), kind, value, argument.arg))  # type: ignore[arg-type]
    for local, bindings in found.names.items():
        if local not in scope.names and local not in found.global_names | found.nonlocal_names:
            alias: Target | None = cx.module.program.alias_of(bindings)
            scope.names[local] = alias or Variable(local, cx.module, function)
    outermost = cx.outermost or ("" if isinstance(node, ast.Lambda) else function.qualified_name)
    inner = cx.but(
        scope=scope, prefix=f"{function.qualified_name}.<locals>.", outermost=outermost, loop=None, handled=None
    )
    function.details = _details(cx, node, function)
    function.given = None if cx.outermost else cx.lowering.given(cx.module, outermost)
    if isinstance(node, ast.Lambda):
        function.body = [Return(inner.value(node.body))]
    elif function.given is None:
        function.body = inner.block(node.body)
        if not function.is_procedure and not function.is_generator and can_complete(function.body):
            function.body.append(Return(Const(None)))
        if function.is_coroutine and _may_raise_stop_iteration(node):
            error = inner.temporary("error")
            handler: list[Statement] = [Throw(Op("convertCoroutineError", [Var(error)]))]
            function.body = [Try(function.body, Var(error), handler, is_internal=True)]
    return function, before


def _may_raise_stop_iteration(node: AnyFunction) -> bool:
    names = (getattr(child, "id", getattr(child, "attr", "")) for child in ast.walk(node))
    return not {"next", "__next__", "send", "StopIteration"}.isdisjoint(names)


def _details(cx: Context, node: AnyFunction, function: Function) -> list[Expression]:
    """What only introspection can see, for programs that introspect."""
    details: list[Expression] = []
    mentions = cx.mentions
    if mentions("__qualname__") and cx.prefix:
        details.append(Entry("qualname", Const(function.qualified_name)))
    if mentions("__module__"):
        details.append(Entry("module", module_name(cx)))
    if isinstance(node, FUNCTIONS) and cx.lowering.keeps_docs(cx.module) and (doc := cx.module.get_docstring(node)):
        details.append(Entry("doc", Const(doc)))
    optional = [each for each in function.parameters if each.default]
    if optional and (mentions("inspect") or mentions("(__defaults__|__kwdefaults__)")):
        entries: list[Expression] = [Entry(each.name, _again(each.default)) for each in optional if each.default]
        details.append(Entry("defaults", Object(entries)))
    is_dispatched = getattr(node, "decorator_list", None) and mentions("singledispatch(method)?")
    if isinstance(node, FUNCTIONS) and (is_dispatched or cx.lowering.reads_annotations(cx.module)):
        annotations = {cx.mangled(each.arg): each.annotation for each, _, _ in _parameters(node.args)}
        if present := {name: value for name, value in {**annotations, "return": node.returns}.items() if value}:
            details.append(Entry("annotations", lower_function_annotations(cx, present)))
    return details


def _again(default: Expression) -> Expression:
    return Var(default.variable, default.alias, default.qualifier) if isinstance(default, Var) else default


def _decorated(decorators: list[Expression], value: Expression) -> Expression:
    for decorator in reversed(decorators):
        value = Op("call", [decorator, value])
    return value


def _is_replaced(cx: Context, name: str) -> bool:
    return cx.scope is None and name_target(cx, name) is None


@lowers(ast.FunctionDef, ast.AsyncFunctionDef)
def _definition(cx: Context, node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[Statement]:
    is_overload = any((dotted_name(each) or [""])[-1] == "overload" for each in node.decorator_list)
    if is_overload or _is_replaced(cx, node.name):
        return []
    decorators = [cx.value(each) for each in list_effective_decorators(cx, node.decorator_list)]
    is_generic = node.type_params and uses_type_parameters(cx, node)
    inner, declarations, type_parameters = declare_type_parameters(cx, node) if is_generic else (cx, [], [])
    function, before = _function(inner, node, cx)
    if type_parameters:
        function.details.append(Entry("typeParameters", build_parameter_tuple(type_parameters)))
    place = name_target(cx, node.name)
    assert place
    return [
        *declarations,
        *(assigning(Var(kept), value) for kept, value in before),
        assigning(place, _decorated(decorators, function)),
    ]


@lowers(ast.Lambda)
def _lambda(cx: Context, node: ast.Lambda) -> Expression:
    function, before = _function(cx, node, cx)
    if not before:
        return function
    holder = Function(parameters=[Parameter(Var(kept)) for kept, _ in before], body=[Return(function)])
    for kept, _ in before:
        kept.owner = holder
    return Call(holder, [value for _, value in before])


@lowers(ast.ClassDef)
def _class(cx: Context, node: ast.ClassDef) -> list[Statement]:
    if _is_replaced(cx, node.name):
        return []
    dataclass = analyse_dataclass(ClassStatement(cx, node)) if node.decorator_list else None
    decorators = [] if dataclass else [cx.value(each) for each in list_effective_decorators(cx, node.decorator_list)]
    outer = cx
    erasure = cx.lowering.erasure
    is_erased = cx.module.is_source and erasure.is_generic_class(ast.Name(node.name))
    is_erased = is_erased and not (node.type_params and uses_type_parameters(cx, node))
    cx, declarations, type_parameters = (cx, [], []) if is_erased else declare_type_parameters(cx, node)
    bases = items_of(cx, [base for base in node.bases if not (is_erased and erasure.is_generic_marker(base))])
    if type_parameters:
        bases.append(build_generic_base(cx, node, type_parameters))
    keywords: list[Expression] = [
        Entry(each.arg, cx.value(each.value)) if each.arg else Spread(Op("optionsOf", [cx.value(each.value)]))
        for each in node.keywords
    ]
    fill = Function()
    fill.parameters = [Parameter(Var(Variable(name, cx.module, fill, True))) for name in ("body", "thisClass")]
    found = bindings_in(node.body, cx.module.package)
    names = found.names.keys() - found.global_names - found.nonlocal_names
    scope = Scope("class", cx.scope, fill, global_names=found.global_names, class_names=names)
    qualified = cx.prefix + node.name
    inner = cx.but(scope=scope, prefix=f"{qualified}.", class_name=node.name, loop=None)
    if cx.lowering.keeps_docs(cx.module) and (doc := cx.module.get_docstring(node)):
        fill.body.append(assigning(class_member(scope, "__doc__"), Const(doc)))
    fill.body += _lower_source_attributes(cx, scope, node)
    if type_parameters:
        fill.body.append(assigning(class_member(scope, "__type_params__"), build_parameter_tuple(type_parameters)))
    body = lower_dataclass_body(outer, inner, node, dataclass) if dataclass else inner.block(node.body)
    body += lower_finalizer(inner, scope, node)
    annotations = lower_class_annotations(inner, scope, node)
    # Evaluated annotations may name what the body defines.
    fill.body += [*body, *annotations] if cx.lowering.reads_annotations(cx.module) else [*annotations, *body]
    place = name_target(outer, node.name)
    assert place
    made = ClassDef(node.name, qualified, bases, keywords, fill, module_name(cx), node)
    statements = [*declarations, assigning(place, _decorated(decorators, made))]
    if dataclass:
        return [*lower_field_values(outer, dataclass), *statements, lower_dataclass_metadata(outer, node, dataclass)]
    return statements


def _lower_source_attributes(cx: Context, scope: Scope, node: ast.ClassDef) -> list[Statement]:
    """Return the assignments of what Python's compiler notes about a class, for programs that read it."""
    has_attributes = cx.module.program.interpreter.behaviour["hasClassSourceAttributes"]
    if not has_attributes or not cx.mentions("(__firstlineno__|__static_attributes__)"):
        return []
    methods = (child for statement in node.body for child in own_nodes(statement) if isinstance(child, FUNCTIONS))
    targets = (child for method in methods for child in ast.walk(method) if isinstance(child, ast.Attribute))
    names = {each.attr for each in targets if isinstance(each.ctx, ast.Store) and dotted_name(each.value) == ["self"]}
    first_line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
    return [
        assigning(class_member(scope, "__firstlineno__"), Const(first_line)),
        assigning(class_member(scope, "__static_attributes__"), Op("tupleOf", [*map(Const, sorted(names))])),
    ]
