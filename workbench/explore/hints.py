"""Sample values for a parameter, from its annotation or from what the function does with it."""

import ast
from collections.abc import Sequence

from workbench.execution.values import Value
from workbench.explore.interface import Interface

_SCALARS: dict[str, list[Value]] = {
    "int": [3, 1, 7, 12],
    "float": [1.5, 0.25, 12.75],
    "str": ["abc", "Hello world", "a1"],
    "bool": [True, False],
    "bytes": [["bytes", "bytes", "616263"], ["bytes", "bytes", "0001ff"]],
    "bytearray": [["bytes", "bytearray", "616263"]],
    "None": [None],
    "NoneType": [None],
}
_SCALARS |= {"AnyStr": _SCALARS["str"], "Any": [3, "abc"], "object": [3, "abc"], "Hashable": [3, "abc"]}
_LISTS = ("list", "sequence", "mutablesequence", "iterable", "collection")
_SETS = ("set", "frozenset", "abstractset", "mutableset")
_DICTS = ("dict", "mapping", "mutablemapping")
_METHODS = {
    "str": set(dir(str)) - set(dir(list)),
    "dict[str, int]": {"get", "items", "keys", "values", "setdefault"},
    "set[int]": set(dir(set)) - set(dir(list)) - set(dir(dict)),
    "Decimal": {"quantize", "scaleb", "to_integral_value", "is_zero", "copy_abs", "as_tuple"},
    "datetime": {"hour", "minute", "astimezone", "timestamp", "tzinfo"},
    "date": {"year", "month", "day", "weekday", "isoweekday", "isocalendar", "toordinal"},
    "timedelta": {"total_seconds", "days"},
    "PurePath": {"suffix", "suffixes", "stem", "with_suffix", "with_name"},
    "list[int]": {"append", "extend", "insert", "sort", "reverse", "pop"},
}
_COLLECTIONS = ("list[int]", "str", "list[list[int]]", "list[str]", "dict[str, int]")
_ITERATING = frozenset({"len", "sorted", "sum", "enumerate", "zip", "list", "set", "reversed", "tuple"})


def annotated(text: str, interface: Interface) -> list[Value]:
    try:
        return _samples(ast.parse(text, mode="eval").body, interface)
    except SyntaxError:
        return []


def _name(node: ast.expr) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _samples(node: ast.expr, interface: Interface) -> list[Value]:
    match node:
        case (
            ast.Constant(value=str(text)) | ast.Call(args=[ast.Constant(value=str(text))])
        ):  # The second is a ForwardRef.
            return annotated(text, interface)
        case ast.Constant(value=None):
            return [None]
        case ast.UnaryOp():  # A type variable.
            return _SCALARS["int"]
        case ast.BinOp(left=left, right=right):
            return _samples(left, interface) + _samples(right, interface)
        case ast.Tuple(elts=choices):
            return [value for choice in choices for value in _samples(choice, interface)]
        case ast.Subscript(value=base, slice=ast.Tuple(elts=given)):
            return _generic(_name(base), given, interface)
        case ast.Subscript(value=base, slice=only):
            return _generic(_name(base), [only], interface)
    return _generic(_name(node), [], interface)


def _generic(name: str, given: Sequence[ast.expr], interface: Interface) -> list[Value]:
    if name in interface.enums:
        return list(interface.enums[name])
    if name in interface.members:
        return [["object", name, None]]
    if name in interface.library_samples:
        return list(interface.library_samples[name])
    if name == "Literal":
        return [each.value for each in given if isinstance(each, ast.Constant) and type(each.value) in (str, int, bool)]
    parts, kind = [_samples(each, interface) for each in given], name.lower()
    if name in ("Optional", "Union", "Annotated"):
        values = [value for part in parts[: 1 if name == "Annotated" else None] for value in part]
        return [*values, None] if name == "Optional" else values
    first = parts[0] if parts else _SCALARS["str" if kind in _DICTS else "int"]
    if not first:
        return []
    if kind == "tuple" and len(parts) > 1 and all(parts):
        return [["seq", "tuple", [part[at % len(part)] for part in parts]] for at in range(3)]
    rows = [[first[at % len(first)] for at in order] for order in ((0, 1, 2), (3, 0), (2, 1, 1, 0))]
    if kind in (*_LISTS, "tuple"):
        return [["seq", "tuple" if kind == "tuple" else "list", row] for row in rows]
    if kind in _SETS:
        return [["set", "frozenset" if kind == "frozenset" else "set", first[:3]]]
    if kind in _DICTS and (items := parts[1] if len(parts) > 1 else _SCALARS["int"]):
        return [["map", "dict", [each for pair in zip(first, items * 3, strict=False) for each in pair]]]
    return _SCALARS.get(name, [])


def tested_for(function: ast.AST, parameter: str, interface: Interface) -> list[Value]:
    """Values of the types that the function itself asks about."""
    found: list[Value] = []
    for node in ast.walk(function):
        match node:
            case ast.Call(func=ast.Name(id="isinstance"), args=[ast.Name(id=name), kinds]) if name == parameter:
                found += _samples(kinds, interface)[:4]
            case ast.Compare(left=ast.Name(id=name), comparators=[ast.Constant(value=None)]) if name == parameter:
                found.append(None)
    return found


def asks_for_type(function: ast.AST, parameter: str) -> bool:
    calls = (node for node in ast.walk(function) if isinstance(node, ast.Call) and _name(node.func) == "isinstance")
    return any(call.args and _name(call.args[0]) == parameter for call in calls)


def sorts(function: ast.AST, parameter: str) -> bool:
    """Then it does not expect sorted input, whatever the tests passed."""
    calls = (
        node for node in ast.walk(function) if isinstance(node, ast.Call) and _name(node.func) in ("sort", "sorted")
    )
    return any(isinstance(node, ast.Name) and node.id == parameter for call in calls for node in ast.walk(call))


def guesses(function: ast.AST | None, parameter: str, interface: Interface) -> list[list[Value]]:
    """For a parameter of which nothing is known: samples of each type that it may have, the likeliest first."""
    members, is_collection, is_number = set[str](), False, False
    for node in ast.walk(function) if function else ():
        match node:
            case ast.Call(func=ast.Name(id=name)) if name == parameter:
                return []
            case ast.Attribute(value=ast.Name(id=name), attr=member) if name == parameter:
                members.add(member)
            case ast.Subscript(value=ast.Name(id=name)) | ast.For(iter=ast.Name(id=name)):
                is_collection |= name == parameter
            case ast.comprehension(iter=ast.Name(id=name)):
                is_collection |= name == parameter
            case ast.Call(func=ast.Name(id=called), args=[ast.Name(id=name), *_]) if called in _ITERATING:
                is_collection |= name == parameter
            case (
                ast.BinOp(left=left, right=right)
                | ast.Compare(left=left, ops=[ast.Lt() | ast.Gt()], comparators=[right])
            ):
                is_number |= parameter in (_name(left), _name(right))
    types = [kind for kind, methods in _METHODS.items() if members & methods]
    owners = [kind for kind, known in interface.members.items() if members & known.keys()]
    types += sorted(owners, key=lambda kind: -len(members & interface.members[kind].keys()))[:2]
    types += (
        _COLLECTIONS if is_collection else ("int", "str", "list[int]") if is_number else ("str", "int", "list[int]")
    )
    return [annotated(kind, interface) for kind in dict.fromkeys(types)]
