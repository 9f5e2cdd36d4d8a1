"""The binding manifest: for each Python callable, which export it is and how the port takes and gives its values."""

import difflib
import json
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.syntax.files import read_source

MANIFEST_KEYS = ("bindings", "values", "adapter", "strict")
MANIFEST_PREFIX = "// manifest: "  # The second line of a helper module that has no object model.
ADAPTER_SUFFIX = ".adapter.mjs"
_MOMENTS = ("Temporal", "Date", "local Date", "luxon", "string")
# By Python class. resources/node/values/ implements them.
REPRESENTATIONS = {
    "Decimal": ("decimal.js", "big.js", "bignumber.js", "string", "number"),
    "date": _MOMENTS,
    "datetime": ("Temporal.Instant", *_MOMENTS),
    "time": ("Temporal", "string"),
    "timedelta": ("Temporal", "luxon", "milliseconds", "seconds", "days", "string"),
}
_PARAMETER_FIELDS = ("dicts", "floats", "integers", "none", "tuples", "values")
_CHOICES = {
    "option_keys": ("camelCase", "snake_case"),
    "dicts": ("object", "Map"),
    "camel_case_keys": ("arguments", "all"),
    "tuples": ("array", "object", "frozen"),
    "floats": ("number", "boxed"),
    "integers": ("number", "bigint"),
    "none": ("null", "undefined"),
    "star": ("spread", "array"),
}


@dataclass(frozen=True)
class Binding:
    """docs/adapting.md describes each field. One that is None is inferred."""

    export: str | None = None
    options_from: int | None = None
    option_keys: str | None = None
    dicts: str | None = None
    camel_case_keys: str | None = None
    tuples: str | None = None
    floats: str | None = None
    integers: str | None = None
    none: str | None = None
    star: str | None = None
    # The position or keyword of the one argument to which `dicts` and `integers` apply, or do not.
    argument: int | str | None = None
    except_argument: int | str | None = None
    status_field: str | None = None
    value_field: str | None = None
    values: Mapping[str, str] | None = None
    tuple_fields: Sequence[str] | None = None
    parameters: Mapping[str, Mapping[str, Any]] | None = None  # The _PARAMETER_FIELDS of each, by its Python name.

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def __or__(self, override: Binding) -> Binding:
        parameters = {**(self.parameters or {}), **(override.parameters or {})}
        return Binding(**{**self.to_json(), **override.to_json(), "parameters": parameters or None})


@dataclass(frozen=True)
class Manifest:
    bindings: Mapping[str, Binding] = field(default_factory=dict)  # By `get_binding_key`.
    values: Mapping[str, str] = field(default_factory=dict)  # The representation of each library class.
    adapter: Path | None = None
    strict: bool = False  # Whether classes, identities, order and messages count even if no test looks at them.
    # Only the built-in translator sets these two.
    exact_types: bool = False  # Whether each value and exception must also have its Python type.
    defaults: Binding = Binding()  # For what a callable's own binding leaves out.

    def __or__(self, override: Manifest) -> Manifest:
        overridden = {key: self.bindings.get(key, Binding()) | binding for key, binding in override.bindings.items()}
        return Manifest(
            {**self.bindings, **overridden},
            {**self.values, **override.values},
            override.adapter or self.adapter,
            override.strict or self.strict,
            override.exact_types or self.exact_types,
            self.defaults | override.defaults,
        )

    def list_bound_values(self) -> list[tuple[str, str]]:
        """Return each library class and representation that a function or a parameter has a binding for."""
        functions = self.bindings.values()
        parameters = (entry for binding in functions for entry in (binding.parameters or {}).values())
        tables = (*(binding.values for binding in functions), *(entry.get("values") for entry in parameters))
        return [pair for table in tables for pair in (table or {}).items()]

    def to_json(self) -> dict[str, Any]:
        bindings = {key: binding.to_json() for key, binding in self.bindings.items() if binding != Binding()}
        return {"bindings": bindings, "values": dict(self.values)}


def get_binding_key(call: Mapping[str, Any]) -> str:
    """Return `function`, `Class` for a constructor, or `Class.member`, as `getBindingKey` in the replay's names.mjs."""
    kind, type_name, payload = call["on"][:3] if isinstance(call.get("on"), list) else ("", "", "")
    if kind == "obj":
        return f"{type_name}.{call['name']}"
    if type_name == "class" and call["op"] != "new":
        return f"{payload.rpartition(':')[2].rpartition('.')[2]}.{call['name']}"
    return str(call["name"])


def _parse_values(path: Path, label: str, table: Any) -> dict[str, str]:
    if type(table) is not dict:
        raise InputError(f'In {path}, `{label}` is {table!r}. Make it a table, such as {{ Decimal = "string" }}.')
    for name, representation in table.items():
        if name not in REPRESENTATIONS:
            raise InputError(
                f"In {path}, `{label}` has {name}, which is not one of {', '.join(REPRESENTATIONS)}. "
                "Convert other classes in an adapter."
            )
        if representation not in REPRESENTATIONS[name]:
            choices = ", ".join(REPRESENTATIONS[name])
            raise InputError(f"In {path}, `{label}.{name}` is {representation!r}. Make it one of {choices}.")
    return table


def _parse_parameters(path: Path, key: str, table: Any) -> None:
    entries = table.values() if type(table) is dict else [None]
    if not all(type(entry) is dict and entry.keys() <= {*_PARAMETER_FIELDS} for entry in entries):
        raise InputError(
            f'In {path}, `bindings."{key}".parameters` is {table!r}. '
            f"Give each parameter a table of {', '.join(_PARAMETER_FIELDS)}."
        )
    for entry in entries:
        _parse_binding(path, key, entry)


def _parse_binding(path: Path, key: str, entry: Any) -> Binding:
    table, names = {"export": entry} if type(entry) is str else entry, [item.name for item in fields(Binding)]
    if type(table) is not dict:
        raise InputError(f"In {path}, the binding of {key} is {entry!r}. Make it the name of an export, or a table.")
    for name, value in table.items():
        label = f'bindings."{key}".{name}'
        if name not in names:
            suggestion = (difflib.get_close_matches(name, names, 1) or [", ".join(names)])[0]
            raise InputError(f"{path} has no setting `{label}`. Use {suggestion}.")
        if name == "values":
            _parse_values(path, label, value)
        elif name == "parameters":
            _parse_parameters(path, key, value)
        elif name == "tuple_fields":
            if type(value) is not list or not all(type(item) is str for item in value):
                raise InputError(f"In {path}, `{label}` is {value!r}. Make it a list of the object's keys.")
        elif name in _CHOICES and value not in _CHOICES[name]:
            raise InputError(f"In {path}, `{label}` is {value!r}. Make it {' or '.join(_CHOICES[name])}.")
        elif name == "options_from" and not (type(value) is int and 0 <= value < 256):
            raise InputError(f"In {path}, `{label}` is {value!r}. Make it a parameter's position, from 0.")
        elif value == "":
            raise InputError(f"In {path}, `{label}` is empty. Give it a name, or remove it.")
        elif name != "options_from" and type(value) not in ((int, str) if name.endswith("argument") else (str,)):
            raise InputError(f"In {path}, `{label}` is {value!r}. Make it a string.")
    return Binding(**table)


def parse_manifest(path: Path, document: Mapping[str, Any]) -> Manifest:
    """Read the MANIFEST_KEYS from `document`, which is the content of the TOML file `path`."""
    entries, adapter = document.get("bindings", {}), document.get("adapter")
    if type(entries) is not dict:
        raise InputError(f'In {path}, `bindings` is {entries!r}. Make it a table, such as {{ total = "sum" }}.')
    if adapter is not None and not (type(adapter) is str and adapter.endswith(ADAPTER_SUFFIX)):
        raise InputError(f"In {path}, `adapter` is {adapter!r}. Make it a file whose name ends in {ADAPTER_SUFFIX}.")
    if type(strict := document.get("strict", False)) is not bool:
        raise InputError(f"In {path}, `strict` is {strict!r}. Make it true or false.")
    bindings = {key: _parse_binding(path, key, entry) for key, entry in entries.items()}
    values = _parse_values(path, "values", document.get("values", {}))
    return Manifest(bindings, values, path.parent / adapter if adapter else None, strict)


def read_manifest(path: Path) -> Manifest:
    try:
        document = tomllib.loads(read_source(path).text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    if unknown := [key for key in document if key not in MANIFEST_KEYS]:
        raise InputError(f"{path} has no setting `{unknown[0]}`. Use {', '.join(MANIFEST_KEYS)}.")
    return parse_manifest(path, document)


def format_emitted_manifest(manifest: Manifest) -> str:
    """Return the comment in which a helper module states `manifest`."""
    flags = {"strict": manifest.strict, "exact_types": manifest.exact_types}
    return MANIFEST_PREFIX + json.dumps({**flags, "defaults": manifest.defaults.to_json(), **manifest.to_json()})


def read_emitted_manifest(helper_module: Path) -> Manifest | None:
    """Return the manifest that `helper_module` states, or None if it links the object model."""
    with helper_module.open(encoding="utf-8", errors="replace") as file:
        line = next((line for line in islice(file, 2) if line.startswith(MANIFEST_PREFIX)), None)
    if line is None:
        return None
    try:
        document = dict(json.loads(line.removeprefix(MANIFEST_PREFIX)))
    except ValueError, TypeError:
        raise InputError(f"The manifest at the top of {helper_module} is not a JSON object. Translate again.") from None
    return replace(
        parse_manifest(helper_module, document),
        exact_types=document.get("exact_types") is True,
        defaults=_parse_binding(helper_module, "defaults", document.get("defaults", {})),
    )
