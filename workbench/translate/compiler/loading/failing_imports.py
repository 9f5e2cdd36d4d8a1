"""Modules whose import always raises ImportError, because they need one that is not installed."""

from __future__ import annotations

import ast
import sys
from typing import TYPE_CHECKING

from workbench.translate.compiler.loading.bindings import absolute_name

if TYPE_CHECKING:
    from workbench.translate.compiler.loading.program import LoadedProgram


def fails_to_import(program: LoadedProgram, name: str) -> bool:
    """Whether the unconditional top-level imports of the module `name` lead to one that Python does not have."""
    if name.partition(".")[0] in sys.stdlib_module_names and not program.interpreter.is_shadowed(name):
        return False
    pending, visited = [name], {name}
    for current in pending:
        namespace = program.namespace(current)
        for module in (
            each for each in (namespace.modules if namespace else ()) if each.kind in ("source", "installed")
        ):
            if module.is_folding:  # It is being imported already, so importing it again runs nothing.
                continue
            for node in module.tree.body:
                if not isinstance(node, (ast.Import, ast.ImportFrom)) or node.is_lazy:
                    continue
                if isinstance(node, ast.Import):
                    required, optional = [alias.name for alias in node.names], []
                else:
                    required = [absolute_name(node, module.package)]
                    optional = [f"{required[0]}.{alias.name}" for alias in node.names]  # Each may be a submodule.
                if any(_is_absent(program, each.partition(".")[0]) for each in required):
                    return True
                # Only the package's own modules are followed, so that no other is loaded for this question.
                inner = (each for each in (*required, *optional) if each.partition(".")[0] == name.partition(".")[0])
                pending += (each for each in inner if each not in visited)
                visited.update(required, optional)
    return False


def _is_absent(program: LoadedProgram, name: str) -> bool:
    return bool(name) and not program.interpreter.find(name) and program.namespace(name) is None
