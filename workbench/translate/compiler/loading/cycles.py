"""Import cycles. JavaScript runs those in another order than Python, so their modules run from a function instead."""

import ast
from itertools import takewhile

from workbench.translate.compiler.loading.lazy_imports import find_lazy_modules, list_imported_modules
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.traversal import blocks_of, rewrite, walk
from workbench.translate.compiler.tree import Binary, Const, Evaluate, Exports, Node, Op, Statement, assignment_of


def _reachable(start: Module) -> dict[Module, None]:
    """In the order in which they are first imported."""
    found: dict[Module, None] = {}

    def visit(module: Module) -> None:
        for each in module.imported:
            if each not in found:
                found[each] = None
                visit(each)

    visit(start)
    return found


def settle_cycles(modules: list[Module]) -> None:
    """Fills in each module's `cycle`, starting with the one that Python runs first, and keeps only the loads in it."""
    reached = {module: _reachable(module) for module in modules}
    roots = sorted(modules, key=lambda each: (not each.is_source, each.name.count("."), not each.is_package, each.name))
    order = list({each: None for root in roots for each in (root, *reached[root])})
    for module in modules:
        if module in reached[module]:
            module.cycle = [each for each in order if each in reached[module] and module in reached[each]]
    lazy_modules = find_lazy_modules(modules)
    for module in lazy_modules:
        module.is_lazy, module.cycle = True, module.cycle or [module]
    for module in modules:
        if module.cycle and not module.is_source:
            eager_imports = _list_top_level_imports(module, [*module.cycle, *lazy_modules])
            module.imported.update(dict.fromkeys(eager_imports))
            # The interpreter's module may read the constants of the library module that overrides it.
            index = len(list(takewhile(_assigns_constant, module.body))) if module.kind == "library" else 0
            origin = module.body[index - 1].origin if index else None
            module.body[index:index] = (Evaluate(Op("load", [Exports(each)]), origin=origin) for each in eager_imports)
        _remove_needless_loads(module)


def _assigns_constant(statement: Statement) -> bool:
    assignment = assignment_of(statement)
    return assignment is not None and isinstance(assignment.value, Const)


def _remove_needless_loads(module: Module) -> None:
    def is_needless(node: Node) -> bool:
        if not (isinstance(node, Op) and node.name == "load" and isinstance(node.arguments[0], Exports)):
            return False
        source = node.arguments[0].source
        return source not in module.cycle and not (isinstance(source, Module) and source.is_lazy)

    for block in (module.body, *(each for node in walk(*module.body) for each in blocks_of(node))):
        block[:] = (each for each in block if not (isinstance(each, Evaluate) and is_needless(each.value)))
    for statement in module.body if module.lazy_imports else ():
        rewrite(statement, lambda node: node.right if isinstance(node, Binary) and is_needless(node.left) else node)


def _list_top_level_imports(module: Module, candidates: list[Module]) -> list[Module]:
    statements = (node for node in module.statements if isinstance(node, (ast.Import, ast.ImportFrom)))
    names = {name for node in statements if not node.is_lazy for name in list_imported_modules(module, node)}
    names -= {name for name in names if module.name.startswith(f"{name}.")}
    return [each for each in dict.fromkeys(candidates) if each is not module and each.name in {*names, module.name}]
