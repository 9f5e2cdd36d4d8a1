"""The bindings that are worth trying for a function whose calls fail, by what its calls and the port's text show."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from workbench.execution.manifest import REPRESENTATIONS, Binding, get_binding_key
from workbench.execution.recording import Call
from workbench.execution.replay import Replayer
from workbench.execution.values import Value, descendants, is_library_value, kind_of, pairs
from workbench.pinpoint.findings.source_lines import called_scope
from workbench.pinpoint.verdict.judge import Failure
from workbench.syntax.outline import Scope
from workbench.syntax.words import plain_name

MAX_ALTERNATIVES = 12
BIGINT = re.compile(r"\b(\d+|0x[\da-fA-F]+)n\b|\b(BigInt|bigint)\b")
_MAP = re.compile(r"\bMap\b|\.(get|has|set|entries|keys|values|forEach)\(|\.size\b|\bof\b|\.\.\.|py-helpers")
_STATUS_FIELDS = ("isValid", "valid", "ok", "success")
_ERROR_FIELDS = ("error", "errors", "message")
# What a port's text must have for each representation to be tried. The others need no evidence.
_EVIDENCE = {
    "decimal.js": r"\bdecimal\.js",
    "big.js": r"\bbig\.js",
    "bignumber.js": r"\bbignumber\.js",
    "Temporal": r"\bTemporal\b",
    "Temporal.Instant": r"\bTemporal\b[\s\S]*\bInstant\b",
    "luxon": r"""["']luxon["']""",
    "Date": r"\bDate\b|\bdate-fns\b|\.get(UTC\w+|Time|FullYear|Month|Date|Day|Hours)\(",
    "local Date": r"\bdate-fns\b|\.[gs]et(FullYear|Month|Date|Day|Hours)\(|\bnew Date\([^()]*,",
}

type ArgumentKey = int | str | None


def list_representations(class_name: str, port_text: str) -> list[str]:
    """Return the representations that a port with `port_text` may give `class_name`, the likeliest first."""
    is_utc = not (time.timezone or time.daylight)
    candidates = (name for name in REPRESENTATIONS[class_name] if not (is_utc and name == "local Date"))
    return [name for name in candidates if re.search(_EVIDENCE.get(name, ""), port_text)]


def list_library_classes(values: Iterable[Value]) -> list[str]:
    members = (member for value in values for member in descendants(value, into_library_values=False))
    return sorted({member[1] for member in members if is_library_value(member)} & REPRESENTATIONS.keys())


def _list_arguments(calls: Sequence[Call]) -> Iterator[tuple[ArgumentKey, Value]]:
    """Yield each argument with its position or keyword, and each answer of a callback."""
    for call in calls:
        yield from enumerate(call.get("args", ()))
        yield from call.get("keywords", {}).items()
        yield from ((None, entry.get("result")) for entry in call.get("callbacks", ()))


def _find_port_scope(port: Replayer, call: Call) -> Scope | None:
    source_map = port.source_map
    scope = called_scope(source_map.source, call)
    if scope and scope.kind == "class":
        scope = next(
            (inner for inner in source_map.source.scopes_named.get("__init__", ()) if inner.parent == scope.id), scope
        )
    return source_map.target.scopes[source_map.scopes[scope.id]] if scope and scope.id in source_map.scopes else None


def _reads_as_object(port: Replayer, call: Call, position: ArgumentKey) -> bool:
    """Return whether the port's function lists the keys of this parameter, as only suits a plain object."""
    target, scope = port.source_map.target, _find_port_scope(port, call)
    if scope is None or scope.header is None or not isinstance(position, int) or position >= len(scope.parameters):
        return False
    text = target.files[scope.file].data[slice(*target.statements[scope.header].span)].decode()
    name = re.escape(scope.parameters[position])
    as_map = rf"\bMap\b|\.(get|has|set)\(|\b{name}\.(size|keys|values|entries|forEach)\b"
    as_object = rf"\bObject\.(keys|values|entries|hasOwn)\({name}\b[,)]|\bin {name}\)"
    return bool(re.search(as_object, text)) and not re.search(as_map, text)


def _has_only_camel_case(port_text: str, keys: Iterable[str]) -> bool:
    """Return whether the port spells one of the snake_case `keys` in camelCase alone."""
    absent = {plain_name(key) for key in keys if "_" in key.strip("_") and key not in port_text}
    return bool(absent) and not absent.isdisjoint(map(plain_name, re.findall(r"\b[a-z]+[A-Z]\w*", port_text)))


def _list_argument_forms(port: Replayer, calls: Sequence[Call], port_text: str) -> list[Binding]:
    dicts: dict[ArgumentKey, bool] = {}  # For each argument that holds any: whether they need a Map.
    integers: dict[ArgumentKey, bool] = {}  # Likewise: whether any is large.
    has_none, string_keys = False, set[str]()
    for key, argument in _list_arguments(calls):
        has_none |= argument is None and key is not None
        for value in descendants(argument, into_library_values=False):
            if kind_of(value) == "map":
                dicts[key] = dicts.get(key, False) or any(kind_of(name) != "str" for name, _ in pairs(value))
                string_keys.update(name for name, _ in pairs(value) if isinstance(name, str))
            elif kind_of(value) == "int":
                integers[key] = integers.get(key, False) or isinstance(value, list)
    # A Map looks empty to such a function, and an early `return` may then fail less badly than the real mistake.
    dicts = {
        key: needs_map for key, needs_map in dicts.items() if needs_map or not _reads_as_object(port, calls[0], key)
    }
    may_take_maps = bool(dicts) and (any(dicts.values()) or bool(_MAP.search(port_text)))
    may_take_bigints = bool(integers and BIGINT.search(port_text))
    integer_forms = [None, *["number"] * any(integers.values()), *["bigint"] * may_take_bigints]
    forms = product(integer_forms, [None, *["Map"] * may_take_maps])
    bindings = [Binding(integers=integer_form, dicts=dict_form) for integer_form, dict_form in forms][1:]
    if _has_only_camel_case(port_text, string_keys):
        bindings.insert(0, Binding(camel_case_keys="arguments"))
    if has_none:
        bindings.append(Binding(none="undefined"))
    if any("star" in call for call in calls):
        bindings = [Binding(star="array"), *bindings, *(replace(binding, star="array") for binding in bindings)]
    for binding, keys in (
        (Binding(dicts="Map"), list(dicts) * may_take_maps),
        (Binding(integers="bigint"), list(integers) * may_take_bigints),
    ):
        bindings += [replace(binding, argument=key) for key in keys if len(keys) > 1]
        bindings += [replace(binding, except_argument=key) for key in keys if len(keys) > 2]
    return bindings


def _list_option_layouts(port: Replayer, calls: Sequence[Call]) -> list[Binding]:
    """The port's last parameter may be an options object, unless it has the Python's name for that position."""
    names, scope = calls[0].get("parameters", []), _find_port_scope(port, calls[0])
    if not names or scope is None or scope.kind != "function" or not scope.parameters or "star" in calls[0]:
        return []
    position, binding = len(scope.parameters) - 1, port.manifest.bindings.get(get_binding_key(calls[0]), Binding())
    if binding.options_from is not None or any(name in (binding.parameters or ()) for name in names[position:][:1]):
        return []  # Its declared types have decided.
    is_renamed = position < len(names) and plain_name(scope.parameters[-1]) not in map(plain_name, names)
    is_used = any(call.get("keywords") or len(call["args"]) > position for call in calls)
    return [Binding(options_from=position)] if is_renamed and is_used else []


def _list_result_forms(failures: Sequence[Failure]) -> list[Binding]:
    bindings: list[Binding] = []
    for failure in failures:
        expected, actual = failure.part(0, "result"), failure.part(1, "result")
        fields = dict(pairs(actual)) if kind_of(actual) in ("map", "obj") and kind_of(expected) != "map" else {}
        status = next((name for name in _STATUS_FIELDS if type(fields.get(name)) is bool), None)
        if status and fields[status]:
            names = [name for name in fields if name not in (status, *_ERROR_FIELDS) and expected not in (None, True)]
            names.sort(key=lambda name: fields[name] != expected)
            bindings[:0] = [Binding(status_field=status, value_field=name) for name in names[:2] or [None]]
        elif status:
            bindings.append(Binding(status_field=status))
        elif fields and kind_of(expected) == "seq" and expected[1] == "tuple" and len(fields) == len(expected[2]):
            bindings.append(Binding(tuples="object"))
    return [binding for index, binding in enumerate(bindings) if binding not in bindings[:index]]


def list_alternatives(
    port: Replayer, calls: Sequence[Call], failures: Sequence[Failure], port_text: str
) -> list[Binding]:
    """`calls` are all calls of one function, and `failures` those of them that fail. The likeliest comes first."""
    shapes = [*_list_result_forms(failures[:MAX_ALTERNATIVES])[:3], *_list_option_layouts(port, calls)]
    return [*shapes, *_list_argument_forms(port, calls, port_text)][:MAX_ALTERNATIVES]
