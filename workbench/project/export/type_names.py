"""TypeScript's names for the values that the tests showed, and for Python's annotations."""

import ast
import json
from collections.abc import Callable, Iterable, Sequence

from workbench.execution.manifest import Binding
from workbench.execution.values import IDENTITY, Value, is_library_value, kind_of, pairs
from workbench.translate.compiler.expected import Form, Forms, of_annotation

ClassName = Callable[[str], str | None]  # How a file of declarations can name one of the port's classes.
MAX_DEPTH = 5
MAX_SAMPLES = 2000  # Of the members of collections, at one place.
FUNCTION = "((...args: any[]) => any)"
_SCALARS = {"bool": "boolean", "float": "number", "str": "string", "bytes": "Uint8Array"}
_REFERENCES = {"function": FUNCTION, "iterator": "Iterable<unknown>", "pattern": "RegExp"}
_ANNOTATED = {**_SCALARS, "int": "number", "none": "null", "callable": FUNCTION}


def either(names: Iterable[str]) -> str:
    distinct = sorted(set(names), key=lambda name: (name in ("null", "undefined"), name))
    return "unknown" if not distinct or "unknown" in distinct else " | ".join(distinct)


def array_of(name: str) -> str:
    return f"Array<{name}>" if "|" in name else f"{name}[]"


class Namer:
    """`style` is how the port takes the Python's values. Without one, the values are the port's own."""

    def __init__(self, class_name: ClassName, style: Binding | None = None, *, takes_either: bool = False) -> None:
        """A port that `takes_either` reads a Map or a plain object as a dict."""
        self.class_name, self.style, self.takes_either = class_name, style, takes_either

    def name(self, values: Sequence[Value], depth: int = 0) -> str:
        if depth > MAX_DEPTH:
            return "unknown"
        groups: dict[str, list[Value]] = {}
        for value in values[:MAX_SAMPLES]:
            groups.setdefault(self._kind(value), []).append(value)
        return either(self._group(kind, group, depth + 1) for kind, group in groups.items())

    def _kind(self, value: Value) -> str:
        kind = kind_of(value)
        if is_library_value(value) and value[1] != "range":
            return "unknown"
        if kind == "map":
            return "Map" if (self.style.dicts == "Map" if self.style else value[1] != "Object") else "Record"
        if kind == "obj" and value[1] == "Object":
            return "Record"
        return kind if kind in ("seq", "set") else self._plain(value)

    def _plain(self, value: Value) -> str:
        kind, style = kind_of(value), self.style
        if kind == "int":
            is_big = (
                (style.integers or ("bigint" if isinstance(value, list) else "")) == "bigint"
                if style
                else value[1:2] == ["BigInt"]
                if isinstance(value, list)
                else False
            )
            return "bigint" if is_big else "number"
        if kind == "none":
            return "null" if value is None and not (style and style.none == "undefined") else "undefined"
        if kind == "obj":
            return self.class_name(value[1]) or "object"
        return _REFERENCES.get(value[1], "unknown") if kind == "ref" else _SCALARS.get(kind, "unknown")

    def _group(self, kind: str, group: list[Value], depth: int) -> str:
        if kind in ("seq", "set"):
            members = self.name([member for value in group for member in value[2]], depth)
            if kind == "set":
                return f"Set<{members}>"
            # Short sequences of one length, whose places hold different types, are tuples.
            if len({len(value[2]) for value in group}) == 1 and 1 < len(group[0][2]) <= 6:
                places = [self.name(list(place), depth) for place in zip(*(value[2] for value in group), strict=True)]
                if len(set(places)) > 1 and members not in places:
                    return f"[{', '.join(places)}]"
            return array_of(members)
        if kind not in ("Map", "Record"):
            return kind
        entries = [entry for value in group for entry in pairs(value) if entry[0] != IDENTITY]
        held = self.name([member for _, member in entries], depth)
        if self.takes_either and kind_of(group[0]) == "map":
            return f"Map<{self.name([key for key, _ in entries], depth)}, {held}> | Record<string, {held}>"
        if kind == "Map":
            return f"Map<{self.name([key for key, _ in entries], depth)}, {held}>"
        keys = {(*(key for key, _ in pairs(value) if isinstance(key, str) and key != IDENTITY),) for value in group}
        if len(keys) == 1 and 0 < len(names := keys.pop()) <= 12 and ("|" in held or kind_of(group[0]) == "obj"):
            fields = (
                f"{json.dumps(name)}: {self.name([v for key, v in entries if key == name], depth)}" for name in names
            )
            return f"{{ {'; '.join(fields)} }}"
        return f"Record<string, {held}>"


def annotated(node: ast.expr | None, class_name: ClassName) -> str:
    return _of_forms(of_annotation(node, lambda choices: frozenset().union(*choices)), class_name)


def _of_forms(forms: Forms, class_name: ClassName) -> str:
    return either(_of_form(form, class_name) for form in forms)


def _of_form(form: Form, class_name: ClassName) -> str:
    """`unknown` for a dict, since the annotation cannot say whether the port has a Map or an object."""
    parts = [_of_forms(part, class_name) for part in form.parts]
    match form.kind, form.name:
        case ("list" | "tuple", _) | ("instance", "deque" | "Deque"):
            return array_of(parts[0])
        case "record", _:
            return f"[{', '.join(parts)}]"
        case "set" | "iterable", _:
            return f"{form.kind.title()}<{parts[0]}>"
        case "pattern", _:
            return "RegExp"
        case "instance", name:
            return class_name(name) or "unknown"
    return _ANNOTATED.get(form.kind, "unknown")
