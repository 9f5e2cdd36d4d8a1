"""One small Python module for each thing that the user's code takes from the standard library or a package.

Translating and loading these shows whether the imports of a port work, and runs none of the user's own code.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from workbench.translate.by_rules import RulesPort
from workbench.translate.compiler.loading.program import is_standard_module
from workbench.translate.compiler.results import ModulePort

_CONDITIONS = (ast.If, ast.IfExp, ast.BoolOp, ast.Try, ast.TryStar, ast.Match)


@dataclass(frozen=True)
class ImportProbe:
    file: str  # The first place at which the user's code imports or reads it.
    line: int
    module: str
    member: str | None
    is_conditional: bool  # Whether the code may not use it, or may handle its absence.

    @property
    def name(self) -> str:
        return f"{self.module}.{self.member}" if self.member else self.module

    @property
    def text(self) -> str:
        return (
            f"from {self.module} import {self.member} as member\nvalue = member\n"
            if self.member
            else f"import {self.module}\n"
        )


def is_in_site_packages(path: Path) -> bool:
    return any(part in ("site-packages", "dist-packages") for part in path.parts)


def is_user_code(module: ModulePort) -> bool:
    """A module beside SOURCE, or in an editable install, is the user's as well."""
    return module.kind == "source" or (module.kind == "installed" and not is_in_site_packages(module.source.path))


def list_import_probes(port: RulesPort) -> list[ImportProbe]:
    translated = {module.target.stem.partition(".")[0] for module in port.made.dependencies}
    probes: dict[str, ImportProbe] = {}
    for module in filter(is_user_code, (*port.modules, *port.made.dependencies)):
        for probe in _list_uses(module):
            # The translator has already settled the conditions, and takes only what it reaches of a dependency.
            may_be_unreached = probe.is_conditional or module.kind != "source"
            if _is_probed(port, probe) and (probe.module.partition(".")[0] in translated or not may_be_unreached):
                probes.setdefault(probe.name, probe)
    return list(probes.values())


def _is_probed(port: RulesPort, probe: ImportProbe) -> bool:
    interpreter = port.interpreter
    if probe.module in port.task.supplied or probe.module == "__future__":
        return False
    if is_standard_module(probe.module) and not interpreter.is_shadowed(probe.module):
        is_submodule = interpreter.find(probe.name) is not None
        return probe.member is None or is_submodule or interpreter.has_member(probe.module, probe.member)
    location = interpreter.find(probe.module)
    return bool(location and location.path and is_in_site_packages(location.path))


def _list_uses(module: ModulePort) -> Iterator[ImportProbe]:
    """Yield each absolute import, and each attribute that is read from an imported module."""
    file, nodes = str(module.source.path), list(_walk(ast.parse(module.source.text)))
    aliases: dict[str, tuple[str, bool]] = {}
    used = {node.id for node, _ in nodes if isinstance(node, ast.Name)}
    for node, is_conditional in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield ImportProbe(file, node.lineno, alias.name, None, is_conditional)
                bound = alias.name if alias.asname else alias.name.partition(".")[0]
                aliases[alias.asname or bound] = bound, is_conditional
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            for alias in node.names:
                member = None if alias.name == "*" else alias.name
                is_unused = (alias.asname or alias.name) not in used  # The port has it only if it is re-exported.
                yield ImportProbe(file, node.lineno, node.module, member, is_conditional or is_unused)
    # A variable or parameter of the same name may hide the module.
    rebound = {node.arg for node, _ in nodes if isinstance(node, ast.arg)}
    rebound |= {node.id for node, _ in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for node, is_conditional in nodes:
        match node:
            case ast.Attribute(ast.Name(name), member, ast.Load()) if name in aliases:
                imported, is_optional = aliases[name]
                yield ImportProbe(file, node.lineno, imported, member, is_conditional or is_optional or name in rebound)


def _walk(tree: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    """Yield the nodes in source order, each with whether it is under a condition."""
    pending = [(tree, False)]
    while pending:
        node, is_conditional = pending.pop()
        yield node, is_conditional
        children = reversed(list(ast.iter_child_nodes(node)))
        pending += ((child, is_conditional or isinstance(node, _CONDITIONS)) for child in children)
