"""The codecs of library values. Each library's folder may hold a `codec.py`; docs/formats.md says what goes in it."""

from __future__ import annotations

import os
from collections.abc import Callable
from glob import escape, glob
from types import SimpleNamespace
from typing import Any

from workbench_child.loading import OURS, read_bytes

Codec = dict[str, Any]


def _load() -> tuple[dict[str, Codec], dict[str, Callable[[Any], Codec | None]]]:
    values, recipes = {}, {}
    for path in sorted(glob(os.path.join(escape(os.path.dirname(OURS)), "libraries", "*", "codec.py"))):
        names: dict[str, Any] = {"__name__": "workbench_child.codec"}
        exec(compile(read_bytes(path), path, "exec", dont_inherit=True), names)
        values.update(names.get("VALUES", {}))
        recipes.update(names.get("RECIPES", {}))
    return values, recipes


_BUILT_IN: dict[str, Codec] = {
    "builtins:complex": {"read": ["real", "imag"]},
    "builtins:range": {"read": ["start", "stop", "step"]},
    "builtins:slice": {"read": ["start", "stop", "step"]},
    "builtins:memoryview": {"read": ["tobytes()"]},
    "string.templatelib:Template": {"read": ["*"], "give": ["*"]},
    "string.templatelib:Interpolation": {"read": ["value", "expression", "conversion", "format_spec"]},
}
VALUES, RECIPES = _load()
VALUES.update(_BUILT_IN)


def parts_of(value: Any, readers: list[str]) -> list[Any]:
    """Each reader is an attribute's name, a method's with `()`, or `*` for a tuple of the value's items."""
    return [_read_part(value, reader) for reader in readers]


def _read_part(value: Any, reader: str) -> Any:
    if reader == "*":
        return tuple(value)
    return getattr(value, reader[:-2])() if reader.endswith("()") else getattr(value, reader)


def arguments_of(parts: list[Any], codec: Codec) -> SimpleNamespace:
    """How the parts are given to the maker: by position, by `name=`, spread with `*`, or with `-` not at all."""
    args, keywords = [], {}
    for part, way in zip(parts, codec.get("give") or [""] * len(parts)):
        if way == "*":
            args += part
        elif way.endswith("="):
            keywords[way[:-1]] = part
        elif way != "-":
            args.append(part)
    return SimpleNamespace(args=[tuple(args)] if codec.get("packed") else args, keywords=keywords)
