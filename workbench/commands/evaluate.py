"""Running one expression on both sides."""

import ast
import symtable
from dataclasses import replace
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError, PythonFailedError
from workbench.execution.suites import Suite, module_name
from workbench.pinpoint.check import Memory, check
from workbench.pinpoint.report import Report
from workbench.project.migration import Migration
from workbench.scratch import scratch_folder
from workbench.syntax.files import SourceFile

# What the Python raises is compared like any result. Only a slip in the expression itself is an error.
_SCRIPT = """import {module}
import importlib
__module = importlib.import_module({module!r})
try:
    pass
except NameError:
    raise
except Exception:
    pass
"""


class _InModule(ast.NodeTransformer):
    """Reads the module's names through the module, since only so is the reading of a constant recorded."""

    def __init__(self, names: set[str]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Attribute(ast.Name("__module", ast.Load()), node.id, node.ctx) if node.id in self.names else node


def _script(text: str, file: SourceFile) -> str:
    try:
        code = ast.parse(text.strip())
        symbols = symtable.symtable(file.text, str(file.path), "exec").get_symbols()
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"That is not valid Python ({error}). Correct it.") from None
    module = module_name(file.path)
    if not all(map(str.isidentifier, module.split("."))):
        raise InputError(f"{file.path} cannot be imported by its name. Choose another module.")
    own = {node.id for node in ast.walk(code) if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)}
    own |= {node.arg for node in ast.walk(code) if isinstance(node, ast.arg)}
    names = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
    script = ast.parse(_SCRIPT.format(module=module))
    guarded = script.body[-1]
    assert isinstance(guarded, ast.Try)
    guarded.body += _InModule(names - own).visit(code).body
    return ast.unparse(script)


def evaluate(migration: Migration, control: Control, module: Path, text: str) -> Report:
    """The report's details have each call that the text makes. It sees the module's names. Nothing is kept."""
    subject, memory = migration.subject(), Memory()
    file = next((file for file in subject.source if file.path == module), None)
    if file is None:
        raise InputError(f"{module} is not one of the Python modules. Open the module whose names you want to use.")
    memory.alignments, options = migration.memory().alignments, replace(migration.options, detailed=True, accepted=())
    with scratch_folder() as folder:
        script = Path(folder, "expression.py")
        script.write_text(_script(text, file), encoding="utf-8")
        try:
            report, _ = check(replace(subject, tests=[Suite("script", script)], explored=()), options, control, memory)
        except PythonFailedError as error:
            cause = str(error).removesuffix(" Make the Python work first.").rpartition(", with ")[2]
            raise InputError(f"Python could not run that: {cause} Use the names of {module}.") from None
    if not report.calls and not report.findings:
        raise InputError(
            f"That makes no call into the Python, so there is nothing to compare. Call something of {module}."
        )
    return report
