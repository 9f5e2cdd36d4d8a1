"""Generators of random numbers that the tests make."""

from __future__ import annotations

from typing import Any


def _generator(generator: Any) -> dict[str, Any]:
    return {"make": "random:Random", "args": [0], "then": [["setstate", generator.getstate()]]}


RECIPES = {"random:Random": _generator}
