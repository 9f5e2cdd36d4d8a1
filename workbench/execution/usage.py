"""What replaying the tests will need of a port, beyond what SOURCE itself uses."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from workbench.execution.recording import Call, Recording

# Values are searched as text, since a recording may hold millions of them.
_NAMED = re.compile(rb'\["ref","library","([^"]+)"\]')
_CODEC = re.compile(rb'\{"codec":(\{[^{}]*\})')
_FACTORY = re.compile(rb'"factory":"(\w+)"')
_COLLECTIONS = {
    b'["seq","deque",': "collections:deque",
    b'["map","defaultdict",': "collections:defaultdict",
    b'["map","OrderedDict",': "collections:OrderedDict",
    b'["map","frozendict",': "builtins:frozendict",
    b'["map","Counter",': "collections:Counter",
    b'["map","SimpleNamespace",': "types:SimpleNamespace",
    b'["map","Namespace",': "types:SimpleNamespace",
    b'["bytes","bytearray",': "builtins:bytearray",
    b'["ref","pattern",': "re:compile",
    b'{"fields":["': "collections:namedtuple",
    b'"name":"__dict__"': "types:SimpleNamespace",
    b'"insertion":[': "builtins:frozenset",
    b'"random":[': "random:setstate",
    b'"dataclass":[': "dataclasses:dataclass",
}
_ATTRIBUTES = {
    b'["ref","pattern",': ("pattern", "flags"),
    b'["ref","enum",': ("_name_", "_value_"),
    b'["seq","dict_': ("keys", "values", "items"),
    b'["seq","odict_': ("keys", "values", "items"),
    b'["seq","deque",': ("append", "clear"),
    b'"insertion":[': ("update", "discard"),
    b'"members":[': ("exceptions",),
    b'["bytes","bytearray",': ("extend", "clear"),
}
# What a port can be given, and can give back, with nothing but JavaScript's own values.
_NOT_PLAIN = re.compile(rb'"defines":|"internal":|"via":|"clock":|\{"codec":|\["ref","(library|pattern)"|"frozendict"')


@dataclass(frozen=True)
class Usage:
    library_names: frozenset[str] = frozenset()  # Such as "datetime:date" and "builtins:len".
    subclassed: frozenset[str] = frozenset()  # SOURCE's classes that the tests derive from, as "module:Class".
    patched: frozenset[str] = frozenset()  # What the tests assign, as "module:name" or "module:Class.name".
    attribute_names: frozenset[str] = frozenset()
    needs_runtime: bool = False  # Whether the calls can be replayed only through the port's helper module.


def usage_of(recordings: Iterable[Recording]) -> Usage:
    library: set[str] = set()
    subclassed: set[str] = set()
    patched: set[str] = set()
    attributes: set[str] = set()
    needs_runtime = False
    for recording in recordings:
        text = recording.text
        needs_runtime |= bool(_NOT_PLAIN.search(text))
        needs_runtime |= any(map(_is_failed_attribute_access, recording.calls, recording.outcomes, strict=False))
        library.update(name.decode() for name in _NAMED.findall(text))
        library.update(f"builtins:{name.decode()}" for name in _FACTORY.findall(text))
        library.update(name for mark, name in _COLLECTIONS.items() if mark in text)
        attributes.update(name for mark, names in _ATTRIBUTES.items() if mark in text for name in names)
        for codec in map(json.loads, set(_CODEC.findall(text))):
            library.add(codec["class"])
            attributes.update(name.removesuffix("()") for name in (*codec["read"], codec.get("method", "__init__")))
        for call in walk_calls(recording.calls):
            attributes.add(
                "aclose" if call["name"] == "close" and call["op"] == "next" and "async" in call else call["name"]
            )
            needs_runtime |= _has_wrong_argument_count(call)
            if call["op"] == "copy":
                library.add(f"copy:{call['name']}")
            if call["op"] in ("set", "delete") and call["on"][0] == "ref" and isinstance(call["on"][2], str):
                patched.add(_member_name(call["on"], call["name"]))
            for definition in call.get("defines", {}).values():
                subclassed.update(_source_classes(definition))
                attributes.update(_attributes_of(definition))
    attributes.update(name.rpartition(".")[2] for name in library if "." in name.partition(":")[2])
    return Usage(frozenset(library), frozenset(subclassed), frozenset(patched), frozenset(attributes), needs_runtime)


def walk_calls(calls: Iterable[Call]) -> Iterator[Call]:
    for call in calls:
        yield call
        for entry in call.get("callbacks", ()):
            yield from walk_calls(entry.get("calls", ()))


def _has_wrong_argument_count(call: Call) -> bool:
    """Whether Python rejected the positional arguments. The object model produces that TypeError in a replay."""
    if "signature" not in call:
        return False
    parameters = [part for part in call["signature"].split(", ") if part not in ("", "/")]
    positional = list(takewhile(lambda part: not part.startswith("*"), parameters))
    required = [part for part in parameters if not part.startswith("*") and not part.endswith("=")]
    count = len(call["args"])
    is_too_many = count > len(positional) and "star" not in call
    return is_too_many or not set(required) <= set(positional[:count])


def _is_failed_attribute_access(call: Call, outcome: bytes) -> bool:
    """Whether Python raised for an absent or frozen attribute, for which JavaScript has no error of its own."""
    is_plain_access = call["op"] == "delete" or (call["op"] in ("get", "set") and not call.get("property"))
    return is_plain_access and b'"outcome",["raised",true' in outcome


def _member_name(owner: list[Any], name: str) -> str:
    place = str(owner[2])
    if owner[1] == "module":
        return f"{place}:{name}"
    return place + name if place.endswith(":") else f"{place}.{name}"


def _source_classes(definition: dict[str, Any]) -> list[str]:
    bases = [*definition.get("bases", ()), definition.get("metaclass")]
    return [base[2] for base in bases if base and base[1] == "class"]


def _attributes_of(definition: dict[str, Any]) -> list[str]:
    recipe = definition.get("made", definition)
    names = [name for name, _ in recipe.get("then", ())]
    if recipe.get("make") == ["ref", "library", "builtins:getattr"]:
        names.append(recipe["args"][1])
    return names
