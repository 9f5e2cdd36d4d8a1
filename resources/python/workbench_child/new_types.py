"""Built-in types that only newer interpreters have. Where one is missing, a class with no instances takes its place."""

from __future__ import annotations

import builtins
import types
import typing
from typing import Any


def _find_type(module: object, name: str) -> Any:
    return vars(module).get(name) or type(name, (), {})


ExceptionGroupBase = _find_type(builtins, "BaseExceptionGroup")
FrozenDict = _find_type(builtins, "frozendict")
LazyImport = _find_type(types, "LazyImportType")
Sentinel = _find_type(builtins, "sentinel")
TypeAliasType = _find_type(typing, "TypeAliasType")
UnionType = _find_type(types, "UnionType")
