"""Partial functions that the tests make."""

from __future__ import annotations

from typing import Any


def _partial(function: Any) -> dict[str, Any]:
    return {"make": "functools:partial", "args": [function.func, *function.args], "keywords": function.keywords}


RECIPES = {"functools:partial": _partial}
