"""Locks that the tests make."""

from __future__ import annotations

from typing import Any


def _lock(lock: Any) -> dict[str, Any]:
    return {"make": "threading:Lock", "then": [["acquire"]] if lock.locked() else []}


RECIPES = {"_thread:lock": _lock, "_thread:RLock": lambda _: {"make": "threading:RLock"}}
