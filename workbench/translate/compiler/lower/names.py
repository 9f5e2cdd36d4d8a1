"""Names, and attributes of modules."""

import ast
from collections.abc import Callable

from workbench.translate.compiler.loading.bindings import Imported, dotted_name
from workbench.translate.compiler.loading.lazy_imports import list_imported_modules
from workbench.translate.compiler.loading.modules import (
    LibraryMember,
    Missing,
    Module,
    Namespace,
    RuntimeMember,
    Target,
)
from workbench.translate.compiler.lower.context import Context, Scope, lowers
from workbench.translate.compiler.tree import (
    Assign,
    AttributeName,
    Binary,
    Builtin,
    Call,
    Const,
    Entry,
    Exports,
    Expression,
    LibraryRef,
    Member,
    Object,
    Op,
    Runtime,
    Statement,
    Var,
    Variable,
    assigning,
    undefined,
)


def static_target(cx: Context, node: ast.expr) -> Target | None:
    """What a name, or an attribute of a module, stands for."""
    if isinstance(node, ast.Name):
        found = cx.find(node.id)
        return None if isinstance(found, Scope) else found
    if isinstance(node, ast.Subscript) and dotted_name(node.slice) == ["__name__"]:
        is_own = qualified_name(static_target(cx, node.value)) == "sys.modules"
        return Namespace(cx.module.name, [cx.module]) if is_own else None
    owner = static_target(cx, node.value) if isinstance(node, ast.Attribute) else None
    if isinstance(node, ast.Attribute) and isinstance(owner, Missing):
        return owner if owner.is_absent else Missing(f"{owner.what}.{node.attr}")
    if not isinstance(node, ast.Attribute) or not isinstance(owner, Namespace):
        return None
    found = cx.module.program.member(owner, node.attr)
    is_dynamic = node.attr.startswith("__") or any(
        each.is_source or "__getattr__" in each.variables or "globals()" in each.file.text for each in owner.modules
    )
    return found or (None if is_dynamic else cx.module.program.missing(owner, node.attr))


def is_fixed_value(cx: Context, node: ast.expr) -> bool:
    """Whether `node` is a literal or a name that gives the same value each time that it is evaluated."""
    inner = node.operand if isinstance(node, ast.UnaryOp) else node
    is_fixed = isinstance(inner, ast.Constant) or (isinstance(node, ast.Tuple) and not node.elts)
    target = static_target(cx, node)
    if isinstance(target, Variable):
        bindings = target.module.bindings[target.name] if target.is_global else []
        is_single = len(bindings) == 1 and not isinstance(bindings[0].statement, (ast.For, ast.While))
        is_fixed = (
            is_single and not target.is_assigned_outside and target.name not in target.module.assigned_by_functions
        )
    elif target:
        is_fixed = getattr(target, "piece", True) is not None
    return is_fixed


def qualified_name(target: Target | None) -> str | None:
    """`len`, or `sys.modules`, for what is built in or comes from a library."""
    if isinstance(target, RuntimeMember):
        return target.name
    if isinstance(target, LibraryMember):
        return f"{target.namespace.name}.{target.name}"
    if isinstance(target, Variable) and not target.module.is_source and target.is_global:
        return f"{target.module.name}.{target.name}"
    return target.what if isinstance(target, Missing) else None


def get_library_member(cx: Context, node: ast.expr | ast.stmt, module: str, name: str) -> Expression:
    """Return the member of a library that implements a construct of the language."""
    return _refer_directly(cx, node, cx.module.program.imported(Imported(module, name)))


def reference(cx: Context, node: ast.expr | ast.stmt, target: Target) -> Expression:
    name = (dotted_name(node) or [""])[0]
    statement = cx.module.lazy_imports.get(name)
    if statement is None or cx.find(name) != cx.module.program.resolve(cx.module.variables[name]):
        return _refer_directly(cx, node, target)
    if isinstance(target, Missing) and target.is_absent and target.is_member and isinstance(node, ast.Name):
        return Op("failImport", [Const(part) for part in target.what.rsplit(".", 1)])
    value = _refer_directly(cx, node, target)
    # The first use of a lazily imported name runs its module.
    namespaces = map(cx.module.program.namespace, dict.fromkeys(list_imported_modules(cx.module, statement)))
    home = [target.module] if isinstance(target, Variable) else []
    modules = [*(module for namespace in namespaces if namespace for module in namespace.modules), *home]
    for module in reversed(dict.fromkeys(modules)):
        if module is not cx.module and not cx.module.name.startswith(f"{module.name}."):
            if module.is_source:
                cx.module.assume("", "lazy", statement.lineno)
            value = Binary(",", Op("load", [Exports(module)]), value)
    return value


def _refer_directly(cx: Context, node: ast.expr | ast.stmt, target: Target) -> Expression:
    if isinstance(target, Variable):
        return _variable(cx, node, target)
    if isinstance(target, RuntimeMember):
        if target.name in ("id", "hash") and not cx.outermost.endswith("__hash__"):
            cx.assume(node, "identity")
        return Runtime(target.name)
    if isinstance(target, LibraryMember):
        if limit := target.namespace.rule.limits.get(target.name):
            cx.assume(node, "library", limit)
        return LibraryRef(target)
    if isinstance(target, Namespace):
        return module_value(cx, target)
    if target.is_absent and target.is_member:
        return Op("missingMember", [Const(each) for each in target.what.rsplit(".", 1)])
    if target.is_absent:
        return Op("missingModule", [Const(target.what.partition(".")[0])])
    return cx.gap(node, target.what)


def _variable(cx: Context, node: ast.expr | ast.stmt, variable: Variable) -> Expression:
    if not variable.is_global:
        return Var(variable)
    cx.lowering.reach(variable)
    if variable.module is cx.module:
        return Var(variable)
    cx.module.imported[variable.module] = None
    variable.module.exported.add(variable)
    cx.lowering.library_uses.append((cx.module, cx.outermost, node.lineno, variable))
    if isinstance(node, ast.Attribute):
        owner = static_target(cx, node.value)
        is_direct = isinstance(owner, Namespace) and variable.module in owner.modules and node.attr == variable.name
        parts = dotted_name(node.value) if is_direct else None
        return Var(variable, qualifier=parts[-1] if parts else None)
    return Var(variable, alias=node.id if isinstance(node, ast.Name) else None)


def module_value(cx: Context, namespace: Namespace) -> Expression:
    if not namespace.script:
        source: Module | Namespace = namespace.modules[-1] if namespace.modules else namespace
        if isinstance(source, Module):
            cx.lowering.reach_all(source)
            cx.module.imported.update({} if source is cx.module else {source: None})
        return Op("asModule", [Const(namespace.name), Exports(source)])
    program = cx.module.program
    # A computed name finds the translated members that some string spells out. Any other throws.
    translated: list[Expression] = []
    lacking = []
    for name, is_function in program.interpreter.members_of(namespace.name).items():
        if not name.startswith("_") and not program.is_in_javascript(namespace, name):
            member = program.member(namespace, name) if cx.lowering.is_spelled_out(cx.module, name) else None
            if isinstance(member, Variable):
                translated.append(Entry(name, _variable(cx, ast.Pass(lineno=1), member)))
            lacking.append(f"{name}()" if is_function else name)
    arguments = [Const(namespace.name), Exports(namespace), Const(" ".join(lacking))]
    return Op("asModule", [*arguments, Object(translated)] if translated else arguments)


def own_module(cx: Context) -> Expression:
    return module_value(cx, Namespace(cx.module.name, [cx.module]))


def module_name(cx: Context) -> Expression:
    """`__name__`."""
    if cx.lowering.is_runnable(cx.module):
        return Op("moduleName", [Builtin("import.meta"), Const(cx.module.name)])
    return Const(cx.module.name)


_MODULE_ATTRIBUTES: dict[str, Callable[[Context], Expression]] = {
    "__name__": module_name,
    "__doc__": lambda cx: Const(cx.module.get_docstring(cx.module.tree)),
    "__package__": lambda cx: Const(cx.module.package),
    "__file__": lambda cx: Op("fileOf", [Builtin("import.meta")]),
    "__spec__": lambda cx: Op("moduleSpec", [Const(cx.module.name), Const(cx.module.package)]),
    "__debug__": lambda cx: Const(True),
}


def initialise_module_attributes(cx: Context) -> list[Statement]:
    """An attribute such as `__file__` that only outside code assigns is a variable, and starts with Python's value."""
    module = cx.module
    assigned = (name for name in _MODULE_ATTRIBUTES if name in module.variables and not module.bindings[name])
    return [assigning(Var(module.variables[name]), _MODULE_ATTRIBUTES[name](cx)) for name in assigned]


def class_member(scope: Scope, name: str) -> Member:
    namespace = scope.function.parameters[0].target
    assert isinstance(namespace, Var)
    return Member(Var(namespace.variable), name, is_attribute=True)


def enclosing_class(cx: Context) -> Expression | None:
    """`__class__`."""
    scope = cx.scope
    while scope and scope.kind != "class":
        scope = scope.parent
    getter = scope.function.parameters[1].target if scope else None
    return Call(Var(getter.variable), []) if isinstance(getter, Var) else None


@lowers(ast.Name)
def _name(cx: Context, node: ast.Name) -> Expression:
    if node.id in _MODULE_ATTRIBUTES and node.id not in cx.module.variables:
        found = cx.find(node.id)
        if not isinstance(found, (Scope, Variable)):
            return _MODULE_ATTRIBUTES[node.id](cx)
    found = cx.find(node.id)
    if isinstance(found, Scope):
        return class_member(found, cx.mangled(node.id))
    if found:
        return reference(cx, node, found)
    if node.id == "__class__" and (cls := enclosing_class(cx)):
        return cls
    program = cx.module.program
    has_unlisted = any(
        not (each := program.namespace(name)) or each.script or each.supplied for name in cx.module.star_imports
    )
    if program.is_builtin(node.id) or node.id == "__annotations__" or has_unlisted:
        return cx.gap(node, node.id)
    if "globals()" in cx.module.file.text:
        return Op("boundGlobal", [Op("findAttribute", [own_module(cx), Const(node.id)]), Const(node.id)])
    return Op("boundGlobal", [undefined(), Const(node.id)])


@lowers(ast.Attribute)
def _attribute(cx: Context, node: ast.Attribute) -> Expression:
    if target := static_target(cx, node):
        return reference(cx, node, target)
    return Op("getattr", [cx.value(node.value), cx.attribute(node.attr)])


def name_target(cx: Context, name: str) -> Expression | None:
    """Where an assignment to the name goes. None if the name stands for something else, which needs no assignment."""
    scope = cx.scope
    if scope and scope.kind == "class" and name in scope.class_names:
        scope.bound_so_far.add(name)
        return class_member(scope, cx.mangled(name))
    found = cx.find(name)
    is_own = isinstance(found, Variable) and found.module is cx.module and found.name == name
    if not isinstance(found, Variable) or not is_own:
        return None
    if found.is_global and scope:
        cx.lowering.reach(found)
    return Var(found)


def assign_to_module(cx: Context, node: ast.Attribute, value: Expression) -> Expression | None:
    """`module.name = value`, which goes through a function that the module exports."""
    owner = static_target(cx, node.value)
    target = static_target(cx, node) if isinstance(owner, Namespace) else None
    if isinstance(target, Variable):
        target.is_assigned_outside = True
        if target.module is not cx.module:
            _variable(cx, node, target)
        return Call(Member(Exports(target.module), f"set_{target.name}"), [value])
    if isinstance(target, LibraryMember):
        setter = cx.module.program.member(target.namespace, f"set_{node.attr}")
        if isinstance(setter, LibraryMember):
            return Call(LibraryRef(setter), [value])
        if target.name in target.namespace.assigned:
            return Assign(LibraryRef(target), value)
        return cx.gap(node, f"assigning {qualified_name(target)}")
    return cx.gap(node, f"assigning {target.what}") if isinstance(target, Missing) else None


def constant_name(node: ast.expr) -> AttributeName | None:
    return AttributeName(node.value) if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
