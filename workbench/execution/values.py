"""Canonical values (docs/formats.md) as the text that a programmer of each language would write."""

import json
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import Any, Literal

type Value = Any
Language = Literal["python", "javascript"]

ABSENT: Value = ["none", "absent", None]
IDENTITY = "<id>"
_CONSTANTS = {
    "python": {None: "None", True: "True", False: "False"},
    "javascript": {None: "null", True: "true", False: "false"},
}
_FLOATS = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity", "-0": "-0"}
_NOTHING = {"undefined": "undefined", "hole": "<empty>", "absent": "<absent>", "default": "<default>"}
_BRACKETS = {"list": "[]", "Array": "[]", "tuple": "()", "dict": "{}", "Object": "{}", "set": "{}"}


def encode(value: Value) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace")


def kind_of(value: Value) -> str:
    """The tag of a value, or what it would be if plain values had one."""
    if isinstance(value, list):
        return str(value[0])
    return {type(None): "none", bool: "bool", int: "int", float: "float", str: "str"}[type(value)]


def pairs(value: Value) -> list[tuple[Value, Value]]:
    """The entries of a mapping, or the fields of an object."""
    return list(zip(value[2][::2], value[2][1::2], strict=True))


def count_common_prefix(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second, strict=False)))


def is_library_value(value: Value) -> bool:
    return isinstance(value, list) and len(value) > 3 and "codec" in value[3]


def descendants(value: Value, *, into_library_values: bool = True) -> Iterator[Value]:
    """The value and everything in it."""
    yield value
    if isinstance(value, list) and isinstance(value[2], list) and (into_library_values or not is_library_value(value)):
        for member in value[2]:
            yield from descendants(member, into_library_values=into_library_values)


def type_name(value: Value, language: Language) -> str:
    if isinstance(value, list):
        return "undefined" if value[1] == "hole" else str(value[1])
    if language == "python":
        return type(value).__name__
    return {"none": "null", "bool": "boolean", "str": "string"}.get(kind_of(value), "number")


def show(value: Value, language: Language, width: int = 200) -> str:
    text = ""
    for part in _parts(value, language):
        text += part
        if len(text) > width:
            return text[: width - 1] + "…"
    return text


def show_path(path: Sequence[Value], value: Value) -> str:
    """Such as `[2].name`, for a path into the Python value."""
    text = ""
    for key in path:
        kind = kind_of(value)
        text += f".{key}" if kind == "obj" else f"[{show(key, 'python', 40)}]"
        if kind == "seq" and isinstance(key, int):
            value = value[2][key] if key < len(value[2]) else None
        else:
            value = next((item for name, item in pairs(value) if name == key), None) if kind in ("map", "obj") else None
    return text


def _parts(value: Value, language: Language) -> Iterator[str]:
    if not isinstance(value, list):
        yield _plain(value, language)
        return
    kind, name, payload = value[:3]
    if isinstance(payload, list):
        yield from _collection(value, language)
    elif kind == "int":
        yield payload + ("n" if name == "BigInt" else "")
    elif kind == "float":
        yield payload if language == "python" else _FLOATS[payload]
    elif kind == "none":
        yield _NOTHING[name]
    elif kind == "bytes":
        content = bytes.fromhex(payload[:2000])
        yield repr(content) if language == "python" else f"{name}{list(content)}"
    elif kind == "ref" and name in ("enum", "class", "named", "module", "library"):
        yield payload.removesuffix(":").rpartition(":")[2]
    elif kind == "ref" and name == "type" and len(value) > 3:
        yield value[3]["name"]
    elif kind == "ref" and name != "pattern" and name != "hash" and isinstance(payload, str):
        yield f"{name}({payload})"
    elif kind == "ref":
        yield f"re.compile({payload!r})" if name == "pattern" else f"<{name}>"
    elif kind == "opaque":
        yield f"<{name}: {payload}>" if payload else f"<{name}>"
    else:
        yield "<cycle>" if kind == "cycle" else "…"


def _plain(value: Value, language: Language) -> str:
    if value is None or isinstance(value, bool):
        return _CONSTANTS[language][value]
    if isinstance(value, str) and language == "javascript":
        return encode(value[:4000]).decode()
    return repr(value[:4000] if isinstance(value, str) else value)


def _collection(value: Value, language: Language) -> Iterator[str]:
    kind, name, members = value[:3]
    brackets = _BRACKETS.get(name) if members or name != "set" else None
    if brackets is None:
        brackets = "()" if language == "python" else "[]" if kind == "seq" else "{}"
        yield name + (" " if language == "javascript" else "")
    yield brackets[0]
    entries = [pair for pair in pairs(value) if pair[0] != IDENTITY] if kind in ("map", "obj") else None
    for index, member in enumerate(members if entries is None else entries):
        yield ", " if index else ""
        if entries is not None:
            key, member = member
            if isinstance(key, str) and key.isidentifier() and (kind == "obj" or name == "Object"):
                yield key + ("=" if language == "python" else ": ")
            else:
                yield from _parts(key, language)
                yield " => " if name == "Map" else ": "
        yield from _parts(member, language)
    yield ("," if name == "tuple" and len(members) == 1 else "") + brackets[1]
