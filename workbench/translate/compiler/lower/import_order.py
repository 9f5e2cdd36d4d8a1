"""Modules of SOURCE whose top level changes another module, so that it matters when they run."""

import ast
from collections.abc import Iterator

from workbench.translate.compiler.loading.bindings import FUNCTIONS, dotted_name, own_nodes
from workbench.translate.compiler.loading.lazy_imports import list_eager_imports, list_imported_modules
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.lower.context import Context
from workbench.translate.compiler.lower.expressions import is_main_test
from workbench.translate.compiler.tree import Evaluate, Statement, Variable

_MUTATING_METHODS = frozenset(
    {"add", "append", "appendleft", "clear", "extend", "insert", "pop", "register", "remove", "setdefault", "update"}
)


def _resolve_root(module: Module, node: ast.expr) -> Variable | None:
    """Return the module variable that `node` is, or is an attribute or item of."""
    while isinstance(node, (ast.Attribute, ast.Subscript)) and not dotted_name(node):
        node = node.value
    parts = dotted_name(node) or []
    targets = (module.program.resolve_dotted(module, parts[:count]) for count in range(1, len(parts) + 1))
    return next((target for target in targets if isinstance(target, Variable)), None)


def _list_callees(node: ast.AST) -> list[ast.expr]:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return [node.func] if isinstance(node, ast.Call) else [*decorators, *getattr(node, "bases", ())]


def _list_changed_modules(module: Module, nodes: list[ast.AST], visited: set[ast.AST]) -> Iterator[Module]:
    """Yield the modules whose variables `nodes` of `module` may change, also through the functions that they call."""
    for node in nodes:
        is_store = isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load)
        if isinstance(node, ast.Global):
            yield module
        elif is_store and isinstance(node, ast.expr) and (variable := _resolve_root(module, node)):
            yield variable.module
        for callee in _list_callees(node):
            variable = _resolve_root(module, callee)
            if variable is None or not variable.module.is_source:
                continue
            if isinstance(callee, ast.Attribute) and callee.attr in _MUTATING_METHODS and callee.attr != variable.name:
                yield variable.module
            for definition in _list_definitions(variable, is_base=callee in getattr(node, "bases", ())):
                if definition not in visited:
                    visited.add(definition)
                    yield from _list_changed_modules(variable.module, list(ast.walk(definition)), visited)
                    yield from [variable.module] if definition.name == "__init_subclass__" else ()


def _list_definitions(variable: Variable, *, is_base: bool) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
    """Return the functions that run when `variable` is called, or with `is_base` when a class derives from it."""
    nodes: list[ast.AST] = [binding.node for binding in variable.module.bindings.get(variable.name, ())]
    if is_base:
        members = (member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body)
        nodes = [member for member in members if getattr(member, "name", "") == "__init_subclass__"]
    return [node for node in nodes if isinstance(node, FUNCTIONS)]


def _list_top_level_nodes(module: Module) -> list[ast.AST]:
    statements = (node for node in module.statements if not (isinstance(node, ast.If) and is_main_test(node.test)))
    return [node for statement in statements for node in own_nodes(statement)]


def _find_changed_modules(module: Module) -> list[Module]:
    changed = _list_changed_modules(module, _list_top_level_nodes(module), set())
    return [other for other in dict.fromkeys(changed) if other is not module and other.is_source]


def _list_eager_closure(root: Module) -> list[Module]:
    """Return the modules of SOURCE that have run when `root` has, its packages apart."""
    modules = [root]
    for module in modules:
        names = list_eager_imports(module)
        imported = (other for other in root.program.sources if other.name in names and other not in modules)
        modules += [other for other in imported if not root.name.startswith(f"{other.name}.")]
    return modules


def import_configuring_packages(sources: list[Module]) -> None:
    """Python runs a package before its modules. A port does so for a module that running the package changes."""
    for package in (module for module in sources if module.is_package):
        for changed in (other for module in _list_eager_closure(package) for other in _find_changed_modules(module)):
            if changed.name.startswith(f"{package.name}."):
                changed.imported[package] = None


def reject_lazy_effects(cx: Context, node: ast.Import | ast.ImportFrom) -> list[Statement]:
    """A port runs a lazily imported module of SOURCE at once. Return a statement that throws if that can be seen."""
    names = set(list_imported_modules(cx.module, node))
    roots = (module for module in cx.module.program.sources if module.name in names)
    deferred = {module: None for root in roots for module in _list_eager_closure(root)}
    for module in _list_eager_closure(cx.module):
        deferred.pop(module, None)
    for module in (module for module in deferred if not cx.module.name.startswith(f"{module.name}.")):
        calls = (child for child in _list_top_level_nodes(module) if isinstance(child, ast.Call))
        prints = any(dotted_name(call.func) == ["print"] for call in calls)
        if prints or any(changed not in deferred for changed in _find_changed_modules(module)):
            return [Evaluate(cx.gap(node, f"a lazy import of {module.name}, which prints or changes another module"))]
    return []
