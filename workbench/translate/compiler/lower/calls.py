"""Calls, and the built-in functions that look at the place from which they are called."""

import ast

from workbench.translate.compiler.loading.modules import Namespace
from workbench.translate.compiler.lower.call_sites import build_logging_site, drop_computed_stack_level
from workbench.translate.compiler.lower.context import Context, lowers
from workbench.translate.compiler.lower.expressions import items_of
from workbench.translate.compiler.lower.finalizers import has_weak_callback
from workbench.translate.compiler.lower.names import (
    constant_name,
    enclosing_class,
    get_library_member,
    module_name,
    module_value,
    own_module,
    qualified_name,
    reference,
    static_target,
)
from workbench.translate.compiler.tree import (
    Array,
    Call,
    Const,
    Entry,
    Expression,
    Object,
    Op,
    Spread,
    Unary,
    Var,
    Variable,
)


def keyword_arguments(cx: Context, keywords: list[ast.keyword]) -> list[Expression]:
    """What follows the positional arguments: nothing, or one expression."""
    parts: list[Expression] = []
    for keyword in keywords:
        if keyword.arg is None:
            parts.append(cx.value(keyword.value))
            continue
        if not parts or not isinstance(parts[-1], Object):
            parts.append(Object([]))
        assert isinstance(parts[-1], Object)
        parts[-1].entries.append(Entry(keyword.arg, cx.value(keyword.value)))
    if not parts:
        return []
    return [Op("keywords", parts)] if all(each.arg for each in keywords) else [Spread(Op("mergeKeywords", parts))]


@lowers(ast.Call)
def _call(cx: Context, node: ast.Call) -> Expression:
    if special := _special_call(cx, node):
        return special
    callee = node.func
    if qualified_name(static_target(cx, callee)) == "warnings.warn":
        node = drop_computed_stack_level(node)
    elif site := build_logging_site(cx, node):
        return Op(
            "callFromSite", [site, cx.value(callee), *items_of(cx, node.args), *keyword_arguments(cx, node.keywords)]
        )
    if isinstance(callee, ast.Attribute) and not static_target(cx, callee):
        name, first = "callMethod", [cx.value(callee.value), cx.attribute(callee.attr)]
    else:
        name, first = "call", [cx.value(callee)]
    return Op(name, [*first, *items_of(cx, node.args), *keyword_arguments(cx, node.keywords)])


def _special_call(cx: Context, node: ast.Call) -> Expression | None:
    target = static_target(cx, node.func)
    name = (qualified_name(target) or "").removeprefix("builtins.")
    if target is None and isinstance(node.func, ast.Name) and cx.find(node.func.id) is None:
        name = node.func.id
    if has_weak_callback(cx, name, node):
        return cx.gap(node, "a weak reference callback, which a port cannot run in time")
    if name == "typing.cast" and cx.lowering.is_typed and len(node.args) == 2 and not node.keywords:
        return None if isinstance(node.args[1], ast.Starred) else cx.value(node.args[1])
    if name == "super":
        return _super(cx, node)
    if name in ("globals", "locals", "vars") and not node.args:
        return _variables(cx, node, of_module=name == "globals" or cx.scope is None)
    if name == "asyncio.run" and cx.scope is None and len(node.args) == 1:  # Only a module's top level can wait.
        return Unary("await", Call(get_library_member(cx, node, "asyncio", "_run_main"), [cx.value(node.args[0])]))
    if name == "dataclasses.make_dataclass" and all(each.arg not in ("module", None) for each in node.keywords):
        module = ast.keyword("module", ast.copy_location(ast.Name("__name__"), node))
        arguments = [*items_of(cx, node.args), *keyword_arguments(cx, [*node.keywords, module])]
        return Op("call", [cx.value(node.func), *arguments])
    if name == "sentinel":
        arguments = [*items_of(cx, node.args), *keyword_arguments(cx, node.keywords)]
        return Op("setSentinelModule", [Op("call", [cx.value(node.func), *arguments]), module_name(cx)])
    if name in ("sorted", "min", "max") and cx.lowering.is_typed and cx.module.is_source and node.keywords:
        return _lower_keyed_call(cx, node, name)
    if node.keywords or any(isinstance(each, ast.Starred) for each in node.args):
        return None
    if name in ("getattr", "hasattr", "setattr", "delattr") and len(node.args) >= 2:
        return _by_name(cx, node, name)
    if name in ("importlib.metadata.version", "importlib_metadata.version") and len(node.args) == 1:
        return _installed_version(cx, node.args[0])
    if name in ("importlib.import_module", "__import__") and len(node.args) == 1:
        given = constant_name(node.args[0])
        is_whole = given and (name != "__import__" or "." not in given.value)
        namespace = cx.module.program.namespace(given.value) if given and is_whole else None
        return module_value(cx, namespace) if namespace else None
    return None


def _lower_keyed_call(cx: Context, node: ast.Call, name: str) -> Expression | None:
    """Return an operation that has the key function as an operand, so that inference sees its calls."""
    signatures = (["key"], ["key", "reverse"]) if name == "sorted" else (["key"],)
    has_one_iterable = len(node.args) == 1 and not isinstance(node.args[0], ast.Starred)
    if not has_one_iterable or [keyword.arg for keyword in node.keywords] not in signatures:
        return None
    return Op(f"{name}ByKey", items_of(cx, [*node.args, *(keyword.value for keyword in node.keywords)]))


def _installed_version(cx: Context, node: ast.expr) -> Expression | None:
    """A port has no installed distributions to ask, so it gets the answer of the user's Python."""
    own = {"__name__": cx.module.name, "__package__": cx.module.package}
    given = own.get(node.id) if isinstance(node, ast.Name) else getattr(constant_name(node), "value", None)
    version = cx.module.program.interpreter.version_of(given) if given else None
    return Const(version) if version else None


def _super(cx: Context, node: ast.Call) -> Expression:
    if len(node.args) == 2:
        return Op("superOf", items_of(cx, node.args))
    scope = cx.scope
    while scope and scope.kind == "comprehension":
        scope = scope.parent
    cls, parameters = enclosing_class(cx), scope.function.positional if scope and scope.kind == "function" else []
    if node.args or not cls or not parameters or not isinstance(parameters[0].target, Var):
        return cx.gap(node, "super() outside a method")
    return Op("superOf", [cls, Var(parameters[0].target.variable)])


def _variables(cx: Context, node: ast.Call, *, of_module: bool) -> Expression:
    if of_module:
        return Op("vars", [own_module(cx)])
    if cx.scope is None or cx.scope.kind != "function":
        return cx.gap(node, "locals() outside a function")
    own = (each for each in cx.scope.names.values() if isinstance(each, Variable) and not each.is_global)
    return Op("localsOf", [Array([Array([Const(each.name), Var(each)]) for each in own])])


def _by_name(cx: Context, node: ast.Call, function: str) -> Expression | None:
    """With a constant name, these are the operations that attribute syntax lowers to."""
    name = constant_name(node.args[1])
    if name is None:
        return None
    owner = static_target(cx, node.args[0])
    if isinstance(owner, Namespace) and function in ("getattr", "hasattr") and not name.value.startswith("__"):
        program = cx.module.program
        member = program.member(owner, name.value)
        # The user's code takes no fallback for a member that its interpreter has.
        if not member and cx.module.kind in ("source", "installed") and program.is_unsupported(owner, name.value):
            member = program.missing(owner, name.value)
        if function == "hasattr" and (member or not any(each.is_source for each in owner.modules)):
            return Const(member is not None)
        if member or (len(node.args) == 3 and not any(each.is_source for each in owner.modules)):
            return reference(cx, node, member) if member else cx.value(node.args[2])
    return Op(function, [cx.value(node.args[0]), name, *items_of(cx, node.args[2:])])
