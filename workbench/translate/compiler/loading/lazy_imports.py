"""`lazy import`: which statements are lazy, and which modules run only on first use."""

import ast
from collections.abc import Collection, Iterator

from workbench.translate.compiler.loading.bindings import absolute_name, statements_in
from workbench.translate.compiler.loading.modules import Module


def list_imported_modules(module: Module, node: ast.Import | ast.ImportFrom) -> Iterator[str]:
    """Yield the name of each module that `node` may run, enclosing packages included."""
    prefix = f"{absolute_name(node, module.package)}." if isinstance(node, ast.ImportFrom) else ""
    for alias in node.names:
        parts = (prefix + alias.name).split(".")
        yield from (".".join(parts[:count]) for count in range(1, len(parts) + 1))


def list_eager_imports(module: Module) -> set[str]:
    statements = (node for node in statements_in(module.statements) if isinstance(node, (ast.Import, ast.ImportFrom)))
    return {name for node in statements if not node.is_lazy for name in list_imported_modules(module, node)}


def find_lazy_modules(modules: Collection[Module]) -> list[Module]:
    """Return the installed modules that SOURCE reaches only through a lazy import."""
    if not any(module.lazy_imports for module in modules if module.kind != "standard"):
        return []
    eager_names = _follow_imports(modules, {module.name for module in modules if module.is_source})
    lazy_names = {
        name
        for module in modules
        for node in module.lazy_imports.values()
        for name in list_imported_modules(module, node)
    }
    deferred_names = _follow_imports(modules, lazy_names) - eager_names
    return [module for module in modules if module.kind == "installed" and module.name in deferred_names]


def _follow_imports(modules: Collection[Module], root_names: set[str]) -> set[str]:
    """Return `root_names` with the names of all that those modules import eagerly, transitively."""
    names, visited = set(root_names), set[Module]()
    while pending := [module for module in modules if module.name in names and module not in visited]:
        visited.update(pending)
        names.update(*map(list_eager_imports, pending))
    return names
