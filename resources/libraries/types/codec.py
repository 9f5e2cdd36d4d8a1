"""Read-only views of dicts, and type expressions, that the tests make."""

from __future__ import annotations

from gc import get_referents
from operator import or_
from typing import Any


def _describe_union(union: Any) -> dict[str, Any]:
    return {"make": "functools:reduce", "args": [or_, union.__args__]}


RECIPES = {
    "builtins:mappingproxy": lambda view: {"make": "types:MappingProxyType", "args": get_referents(view)},
    "types:GenericAlias": lambda alias: {"make": "types:GenericAlias", "args": [alias.__origin__, alias.__args__]},
    "types:UnionType": _describe_union,
    "typing:Union": _describe_union,  # Its name from Python 3.14 on.
    "typing:TypeAliasType": lambda alias: {"make": "typing:TypeAliasType", "args": [alias.__name__, alias.__value__]},
}
