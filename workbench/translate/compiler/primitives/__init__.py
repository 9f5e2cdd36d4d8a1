"""The table of primitives: for an operation and its operand types, the result's type and the code to emit.

Importing a module adds its entries. The first entry that matches wins, so the order of these imports counts.
"""

from workbench.translate.compiler.primitives import (
    arrays,
    generic,
    instances,
    iteration,
    library_collections,
    logic,
    numbers,
    ordering,
    regexes,
    strings,
    tables,
)

__all__ = [
    "arrays",
    "generic",
    "instances",
    "iteration",
    "library_collections",
    "logic",
    "numbers",
    "ordering",
    "regexes",
    "strings",
    "tables",
]
