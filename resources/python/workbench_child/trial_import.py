"""Imports modules that the tests do not import, to see which files they read as they load."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any


def import_modules(job: dict[str, Any], summary: dict[str, Any], finish: Callable[[], None]) -> None:
    guard = job["guard"]
    guard.end_imports()
    for name in job["optional"] if guard.is_confined else ():
        with suppress(BaseException):
            import_module(name)
