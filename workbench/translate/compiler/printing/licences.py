"""The notice at the head of a module that is translated from someone else's code."""

from pathlib import Path

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.printing.comments import comment

MOST_LICENCE_LINES = 400


def notice(module: Module) -> list[str]:
    again = "`workbench translate` writes this file, and will write it again."
    if module.kind == "library":
        return [f"// Stands in for Python's `{module.name}`. {again}"]
    rows = [f" From `{module.name}`, as far as the port reaches it. {again}"]
    if module.kind == "standard":
        rows += [
            " The original is part of Python: Copyright (c) 2001 Python Software Foundation; All Rights Reserved.",
            " It is under the Python Software Foundation License Version 2; see LICENSE.python.txt.",
        ]
    else:
        rows += [f" {row}" for path in _licence_files(module) for row in _rows(path)[:MOST_LICENCE_LINES]]
    own = []
    for row in module.file.lines:
        if not row.startswith("#"):
            break
        own.append(row[1:])
    return [comment(f"#{row}") for row in (*rows, *(each for each in own if not each.startswith("!")))]


def _rows(path: Path) -> list[str]:
    return ["", *path.read_text(encoding="utf-8", errors="replace").splitlines()]


def _licence_files(module: Module) -> list[Path]:
    """Those of the installed distribution that the module belongs to."""
    root = module.file.path.parents[module.name.count(".") + module.is_package]
    own = module.file.path.relative_to(root).as_posix()
    for record in root.glob("*.dist-info/RECORD"):
        if any(row.startswith(f"{own},") for row in _rows(record)):
            return sorted(
                each
                for each in record.parent.rglob("*")
                if each.is_file() and each.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
            )
    return []
