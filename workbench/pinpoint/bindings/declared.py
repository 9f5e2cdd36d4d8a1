"""The bindings that a port's declared types give, before any call is tried."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.execution.manifest import REPRESENTATIONS, Binding, Manifest, get_binding_key
from workbench.execution.recording import Call
from workbench.execution.values import Value, descendants, kind_of, pairs
from workbench.pinpoint.bindings.alternatives import list_library_classes
from workbench.syntax.declarations import Declarations, Members
from workbench.syntax.words import plain_name

MAX_SAMPLED_CALLS = 50  # Of each function.
_TYPE_PATTERNS = {
    "decimal.js": r"\bDecimal\b",
    "big.js": r"\bBig(Source)?\b",
    "bignumber.js": r"\bBigNumber\b",
    "Temporal": r"\b(Plain(Date|Time|DateTime)|ZonedDateTime|Temporal\.Duration)\b",
    "Temporal.Instant": r"\bInstant\b",
    "luxon": r"(?<![\w.])(DateTime|Duration)\b",
    "string": r"\bstring\b",
    **dict.fromkeys(("Date", "local Date"), r"\bDate\b"),
    **dict.fromkeys(("number", "milliseconds", "seconds", "days"), r"\bnumber\b"),
}
_PRIMITIVES = ("string", "number", "milliseconds", "seconds", "days")
# A field of a binding, the kind of value that it applies to, and what a type must mention to allow each choice.
_CHOICE_PATTERNS = (
    ("dicts", "map", {"Map": r"Map<", "object": r"Record<|\{"}),
    ("integers", "int", {"bigint": r"\bbigint\b", "number": r"\bnumber\b"}),
    ("none", "none", {"null": r"\bnull\b", "undefined": r"\bundefined\b"}),
)


def _name_arguments(call: Call) -> Iterator[tuple[int | None, str, Value]]:
    """Yield the position, the Python name and the value of each argument."""
    names = call.get("parameters", [])
    if "fields" in call:
        yield from ((None, name, value) for name, value in pairs(call["fields"]))
    for position, value in enumerate(call["args"][: call.get("star", len(names))]):
        yield position, names[position], value
    for name, value in call.get("keywords", {}).items():
        yield names.index(name) if name in names else None, name, value


def _find_options(declarations: Declarations, parameters: Members, calls: Sequence[Call]) -> tuple[int, Members] | None:
    """Return the position and the fields of the parameter that holds Python's parameters from that position on."""
    keywords = (name for call in calls for name in call.get("keywords", {}))
    keys = list(map(plain_name, dict.fromkeys([*calls[0].get("parameters", []), *keywords])))
    arguments = (argument for call in calls for argument in _name_arguments(call))
    object_keys = {plain_name(name) for _, name, value in arguments if kind_of(value) in ("map", "obj")}
    for position, (name, type_text) in enumerate(parameters):
        fields, remaining = declarations.list_fields(type_text), keys[position:]
        # A single object is more likely the argument itself, whose type happens to have a field of its name.
        is_plausible = remaining and plain_name(name) not in keys and (remaining[1:] or remaining[0] not in object_keys)
        if is_plausible and {plain_name(field) for field, _ in fields}.issuperset(remaining[:2]):
            return position, fields
    return None


def _derive_parameter(type_text: str, value: Value, port_values: Mapping[str, str]) -> dict[str, Any]:
    """Return the fields of a binding that `type_text` decides for `value`."""
    kinds = {kind_of(member) for member in descendants(value, into_library_values=False)}
    fields: dict[str, Any] = {}
    for name, kind, patterns in _CHOICE_PATTERNS:
        allowed = [choice for choice, pattern in patterns.items() if re.search(pattern, type_text)]
        if len(allowed) == 1 and (value is None if kind == "none" else kind in kinds):
            fields[name] = allowed[0]
    for class_name in port_values.keys() & list_library_classes([value]):
        allowed = [item for item in REPRESENTATIONS[class_name] if re.search(_TYPE_PATTERNS[item], type_text)]
        # Beside a class such as Date, a string or a number is more likely the type of another field.
        allowed = [item for item in allowed if item not in _PRIMITIVES] or allowed
        if allowed:
            fields.setdefault("values", {})[class_name] = (
                port_values[class_name] if port_values[class_name] in allowed else allowed[0]
            )
    return fields


class DeclaredBindings:
    """A parameter's binding overrides its function's, so no trial can give it a value that its type forbids."""

    def __init__(
        self, declarations: Declarations, calls: Sequence[Call], outcomes: Sequence[bytes], configured: Manifest
    ) -> None:
        """`configured` is the user's manifest, whose bindings override the declarations."""
        self.declarations, self.configured = declarations, configured
        self.calls: dict[str, list[Call]] = {}
        self.tuple_keys: set[str] = set()  # Of the functions that return a tuple.
        for call, outcome in zip(calls, outcomes, strict=False):
            if (
                call["op"] in ("call", "new")
                and len(group := self.calls.setdefault(get_binding_key(call), [])) < MAX_SAMPLED_CALLS
            ):
                group.append(call)
                self.tuple_keys.update([get_binding_key(call)] * (b'"result",["seq","tuple"' in outcome[:80]))

    def derive_manifest(self, port_values: Mapping[str, str]) -> Manifest:
        """`port_values` has the representation of each library class where a type allows several."""
        bindings = {key: self._derive_binding(key, port_values) for key in self.calls}
        return Manifest({key: binding for key, binding in bindings.items() if binding != Binding()}, port_values)

    def _derive_binding(self, key: str, port_values: Mapping[str, str]) -> Binding:
        declarations, calls, configured = (
            self.declarations,
            self.calls[key],
            self.configured.bindings.get(key, Binding()),
        )
        parameters = declarations.get_parameters(configured.export or key)
        options_from, fields = _find_options(declarations, parameters, calls) or (None, ())
        types_by_name = {plain_name(name): type_text for name, type_text in (*parameters, *fields)}
        positional_count = len(parameters) if options_from is None else options_from
        preferred_values = {**port_values, **self.configured.values}
        derived: dict[str, dict[str, Any]] = {}
        for position, name, value in (argument for call in calls for argument in _name_arguments(call)):
            by_position = parameters[position][1] if position is not None and position < positional_count else ""
            type_text = declarations.expand_type(types_by_name.get(plain_name(name), by_position))
            for field, choice in _derive_parameter(type_text, value, preferred_values).items():
                if getattr(configured, field) is None:
                    derived.setdefault(name, {})[field] = choice
        return_fields = declarations.list_fields(declarations.get_return_type(configured.export or key))
        tuple_fields = [name for name, _ in return_fields] if key in self.tuple_keys else None
        choices = {
            field: {entry[field] for entry in derived.values() if field in entry} for field in ("dicts", "integers")
        }
        return Binding(
            dicts="Map" if choices["dicts"] == {"Map"} else None,
            integers="bigint" if choices["integers"] == {"bigint"} else None,
            options_from=None if "star" in calls[0] else options_from,
            tuples="object" if tuple_fields else None,
            tuple_fields=tuple_fields or None,
            parameters=derived or None,
        )
