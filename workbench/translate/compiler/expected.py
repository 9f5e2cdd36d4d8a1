"""What a parameter or a result is expected to be, by its annotation or by the tests. Nothing here is proved."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

DATES = ("datetime", "aware", "date")
MAX_DEPTH = 4
MAX_MEMBERS = 400  # Of one kind of collection at one position.
MAX_PLACES = 8  # Of a tuple whose places each have their own type.


@dataclass(frozen=True)
class Form:
    """`kind` is a built-in type, `callable`, `iterable`, `date`, `datetime`, `aware`, `pattern`, `match`,
    `instance` or `any`.
    """

    kind: str
    parts: tuple[Forms, ...] = ()  # Of a collection's members, a dict's keys and items, or a `record`'s places.
    name: str = ""  # Of an instance's class.


Forms = frozenset[Form]  # Any one of them. It is empty where nothing is known.
Join = Callable[[Iterable[Forms]], Forms]
NOTHING: Forms = frozenset()
ANYTHING: Forms = frozenset({Form("any")})


@dataclass
class Samples:
    """The recorded values of one function's calls."""

    arguments: dict[str | int, list[Any]] = field(default_factory=dict)  # By keyword or position.
    refused_arguments: dict[str | int, list[Any]] = field(default_factory=dict)  # Of the calls that raise.
    results: list[Any] = field(default_factory=list)


def one(kind: str, *parts: Forms) -> Forms:
    return frozenset({Form(kind, parts)})


def joined(choices: Iterable[Forms]) -> Forms:
    """Collections of one kind become one."""
    groups: dict[tuple[str, str, int], list[Form]] = {}
    for form in (form for each in choices for form in each):
        groups.setdefault((form.kind, form.name, len(form.parts)), []).append(form)
    return frozenset(
        Form(kind, tuple(map(joined, zip(*(each.parts for each in forms), strict=True))), name)
        for (kind, name, _), forms in groups.items()
    )


def of_values(values: Sequence[Any], depth: int = 0) -> Forms:
    if depth > MAX_DEPTH:
        return ANYTHING
    groups: dict[tuple[str, str], list[Any]] = {}
    for value in values:
        groups.setdefault(_kind_of(value), []).append(value)
    return joined(_of_group(*key, group[:MAX_MEMBERS], depth + 1) for key, group in groups.items())


def _kind_of(value: Any) -> tuple[str, str]:
    if not isinstance(value, list):
        return "none" if value is None else type(value).__name__, ""
    tag, name, extra = str(value[0]), str(value[1]), value[3] if len(value) > 3 else {}
    if tag == "cycle":  # A reference to an enclosing collection, whose payload is a depth and not its members.
        return "any", ""
    if tag in ("int", "float") or (tag == "bytes" and name in ("bytes", "bytearray")):
        return name if tag == "bytes" else tag, ""
    if name in ("date", "datetime") and "codec" in extra:
        is_aware = any(isinstance(each, list) and each[0] != "int" for each in value[2])
        return "aware" if is_aware else name, ""
    if tag == "obj" or "class" in extra or "handle" in extra:
        return "instance", str(extra.get("class", name)).rpartition(":")[2]
    if tag == "ref":
        return {"function": "callable", "iterator": "iterable"}.get(name, "any"), ""
    if "codec" in extra or name not in ("list", "tuple", "set", "frozenset", "dict", "OrderedDict", "defaultdict"):
        return "any", ""
    return {"map": "dict", "set": "set"}.get(tag, name), ""


def _of_group(kind: str, name: str, group: list[Any], depth: int) -> Forms:
    if kind == "dict":
        return one(kind, *(of_values([each for value in group for each in value[2][at::2]], depth) for at in (0, 1)))
    if kind not in ("list", "tuple", "set"):
        return frozenset({Form(kind, name=name)})
    rows = [value[2] for value in group]
    if kind == "tuple" and len(set(map(len, rows))) == 1 and 1 < len(rows[0]) <= MAX_PLACES:
        places = [of_values(place, depth) for place in zip(*rows, strict=True)]
        if len(set(places)) > 1:
            return one("record", *places)
    return one(kind, of_values([each for row in rows for each in row], depth))


_SCALARS = {
    name: name for name in ("int", "float", "str", "bool", "bytes", "bytearray", "memoryview", "date", "datetime")
}
_SCALARS |= {"None": "none", "AnyStr": "str", "Callable": "callable"}
_COLLECTIONS = {"list": "list", "mutablesequence": "list", "sequence": "tuple", "set": "set", "frozenset": "set"}
_COLLECTIONS |= dict.fromkeys(("iterable", "iterator", "generator", "collection"), "iterable")
_DICTS = ("dict", "mapping", "mutablemapping", "defaultdict", "ordereddict")


def of_annotation(node: ast.expr | None, join: Join = joined) -> Forms:
    """`join` makes one set of the alternatives of a union."""
    match node:
        case None:
            return NOTHING
        case ast.Constant(value=None):
            return one("none")
        case ast.Constant(value=str(text)):
            try:
                return of_annotation(ast.parse(text, mode="eval").body, join)
            except SyntaxError, ValueError:
                return ANYTHING
        case ast.BinOp(left=left, right=right):
            return join([of_annotation(left, join), of_annotation(right, join)])
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return _generic(name, [], join)
        case ast.Subscript(value=ast.Name(id=name) | ast.Attribute(attr=name), slice=inner):
            return _generic(name, inner.elts if isinstance(inner, ast.Tuple) else [inner], join)
    return ANYTHING


def _generic(name: str, given: list[ast.expr], join: Join) -> Forms:
    if name == "Literal":
        return joined(of_values([each.value]) if isinstance(each, ast.Constant) else ANYTHING for each in given)
    parts, kind = [*(of_annotation(each, join) for each in given), ANYTHING, ANYTHING], name.lower()
    if name in _SCALARS:
        return one(_SCALARS[name])
    if name in ("Union", "Optional"):
        return join([*parts[: len(given)], one("none") if name == "Optional" else NOTHING])
    if name in ("Annotated", "Final", "ClassVar"):
        return parts[0]
    if kind == "tuple":
        is_open = not given or getattr(given[-1], "value", None) is ...
        return one("tuple", parts[0]) if is_open else one("record", *parts[: len(given)])
    if kind in _DICTS:
        return one("dict", *parts[:2])
    if name in ("Pattern", "Match") and parts[0] == one("str"):
        return one(name.lower())
    if name in ("deque", "Deque"):  # An instance in a translation, and an array in a port written by hand.
        return frozenset({Form("instance", (parts[0],), name)})
    return one(_COLLECTIONS[kind], parts[0]) if kind in _COLLECTIONS else frozenset({Form("instance", name=name)})
