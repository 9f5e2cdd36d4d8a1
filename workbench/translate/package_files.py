"""The licence of what a port takes from Python's standard library."""

from collections.abc import Iterable
from pathlib import Path

from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.results import ModulePort

LICENCE_FILE = "LICENSE.python.txt"


def python_licence(dependencies: Iterable[ModulePort], interpreter: Interpreter) -> dict[Path, bytes]:
    standard = next((each for each in dependencies if each.kind == "standard"), None)
    licence = interpreter.library / "LICENSE.txt" if standard else None
    if standard is None or licence is None or not licence.is_file():
        return {}
    return {standard.target.with_name(LICENCE_FILE): licence.read_bytes()}
