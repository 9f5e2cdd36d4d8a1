"""Recorded values as Python values again, for repeating the calls without the tests."""

from __future__ import annotations

import builtins
import re
import sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from workbench_child.boundary import CONTENTS, IDENTITY, MUTABLE
from workbench_child.canonical import ABSENT, contents, fields, scalar
from workbench_child.handles import Handles, UnreplayableError
from workbench_child.library_values import arguments_of, parts_of
from workbench_child.new_types import FrozenDict
from workbench_child.operations import Operations
from workbench_child.origins import Origins, is_standard
from workbench_child.set_order import create_frozenset, fill_set

_MAPPINGS = {"Counter": Counter, "OrderedDict": OrderedDict}


class Rebuilder:
    def __init__(self, handles: Handles, origins: Origins, operations: Operations) -> None:
        self.handles, self.origins, self.operations = handles, origins, operations
        self.definitions: dict[int, dict[str, Any]] = {}
        self.hashes: dict[int, Any] = {}  # What the `__hash__` of each of the tests' objects gave.
        self.open_namespaces: list[Any] = []  # Those being built, outermost first.
        self.construct: Callable[[int, dict[str, Any]], Any] = lambda _number, _definition: None

    def build(self, value: Any) -> Any:
        if type(value) is not list:
            return value
        tag, kind, payload = value[:3]
        extra = value[3] if len(value) > 3 else {}
        if tag == "int":
            return int(payload, 0)
        if tag == "float":
            return float(payload)
        if tag == "ref":
            return self.reference(kind, payload, extra)
        if "hash" in extra:
            self.hashes[payload[1]] = int(extra["hash"])
        if "namespace" in extra:
            return self.open_namespaces[-1 - extra["namespace"]]
        if tag == "obj" or tag == "cycle":
            return self.known(payload[1] if tag == "obj" else extra["id"])
        if "handle" in extra:
            return self.known(extra["handle"])
        if "id" in extra:
            return self.handles.values[extra["id"]] if extra["id"] in self.handles.values else self.refill(value)
        if tag == "bytes":
            return bytes.fromhex(payload)
        if tag == "map" and kind != "frozendict":
            return self.build_namespace(kind, payload)
        items = [self.build(item) for item in payload]
        if tag == "map":
            return FrozenDict(zip(items[::2], items[1::2]))
        if "codec" in extra:
            return self.library_value(extra["codec"], items)
        if "recursive" in extra and (inner := _find_inner_tuple(items)) is not None:
            return inner
        if "fields" in extra:
            return tuple.__new__(self.record_class(kind, extra), items)
        if kind.endswith(("_keys", "_values", "_items")):
            return _view(kind, items)
        return create_frozenset(items, extra) if tag == "set" else tuple(items)

    def build_namespace(self, kind: str, payload: list[Any]) -> Any:
        namespace = import_module("argparse").Namespace() if kind == "Namespace" else SimpleNamespace()
        self.open_namespaces.append(namespace)
        try:
            vars(namespace).update(zip(payload[::2], map(self.build, payload[1::2])))
        finally:
            self.open_namespaces.pop()
        return namespace

    def record_class(self, kind: str, extra: dict[str, Any]) -> Any:
        if "class" in extra:
            return self.find(extra["class"])
        if "type" in extra:
            return self.build(extra["type"])
        return namedtuple(kind, extra["fields"], rename=True) if extra["fields"] else tuple

    def library_value(self, codec: dict[str, Any], parts: list[Any], kind: Any = None) -> Any:
        given = arguments_of(parts, codec)
        if "method" in codec:
            return getattr(given.args[0], codec["method"])(*given.args[1:])
        maker = self.library(codec["class"])
        create = partial(maker.__new__, kind) if kind else maker
        # `Template` refuses even an empty dict of keywords.
        return create(*given.args, **given.keywords) if given.keywords else create(*given.args)

    def find(self, name: str) -> Any:
        """Only SOURCE's own modules are looked in, whatever a stored recording names."""
        module, _, path = name.partition(":")
        return self.operations.find(sys.modules[module] if module in self.origins.modules else None, path)

    def library(self, name: str) -> Any:
        module, _, path = name.partition(":")
        found = import_module(module)
        if not is_standard(module):
            raise UnreplayableError(f"{module} is not part of the standard library")
        return self.operations.find(found, path)

    def known(self, number: int) -> Any:
        if number not in self.handles.values:
            if number not in self.definitions:
                raise UnreplayableError("it uses the result of a call that could not be replayed")
            self.handles.described.add(number)
            self.construct(number, self.definitions[number])
        return self.handles.values[number]

    def reference(self, kind: str, payload: Any, extra: dict[str, Any]) -> Any:
        if kind == "enum":
            owner = self.build(extra["type"]) if "type" in extra else self.find(extra["class"])
            return owner.__members__.get(payload.partition(".")[2]) or owner(self.build(extra["value"]))
        if kind == "pattern":
            return re.compile(payload.encode("latin-1") if extra.get("bytes") else payload, extra["flags"])
        if kind in ("module", "class", "named"):
            return self.find(payload)
        return self.library(payload) if kind == "library" else self.known(payload)

    def refill(self, value: list[Any]) -> Any:
        """Gives the collection that has this handle the recorded members."""
        tag, kind, payload, extra = value
        number = extra["id"]
        if number not in self.handles.values and number not in self.definitions:
            self.handles.bind(number, self.empty(tag, kind, extra))
        made = self.known(number)
        fill(made, bytes.fromhex(payload) if tag == "bytes" else [self.build(item) for item in payload], extra)
        return made

    def empty(self, tag: str, kind: str, extra: dict[str, Any]) -> Any:
        if kind == "defaultdict":
            return defaultdict(
                getattr(builtins, extra["factory"]) if "factory" in extra else self.build(extra.get("maker"))
            )
        if tag == "map":
            return _MAPPINGS.get(kind, dict)()
        if kind == "deque":
            return deque(maxlen=extra.get("most"))
        return {"seq": list, "set": set, "bytes": bytearray}[tag]()

    def adopt(self, expected: Any, actual: Any, fresh: set[int]) -> None:
        """Gives the objects in a result the handles that the recording gave those in the same places."""
        if type(expected) is not list:
            return
        tag, kind, payload = expected[:3]
        extra = expected[3] if len(expected) > 3 else {}
        number, pairs = None, []
        if tag == "obj":
            wanted, stored = dict(zip(payload[::2], payload[1::2])), fields(actual)
            number = wanted.get(IDENTITY)
            stored[CONTENTS] = actual
            pairs = [(item, stored[name]) for name, item in wanted.items() if name in stored]
        elif tag == "ref" and kind in ("function", "iterator", "token", "type"):
            number = payload
        elif tag == "ref" and "type" in extra:
            pairs = [(extra["type"], type(actual))]
        elif "codec" in extra and type(actual).__name__ == kind:
            pairs = list(zip(payload, parts_of(actual, extra["codec"]["read"])))
        elif tag in ("seq", "map", "set", "bytes"):
            number = extra.get("id") or extra.get("handle")
            members = _members(actual, kind)
            pairs = list(zip(payload, members[1])) if members and tag == members[0] != "set" else []
        if number is not None and number not in self.handles.values and id(actual) not in self.handles.numbers:
            self.handles.bind(number, actual)
            fresh.add(number)
        for item, found in pairs:
            self.adopt(item, found, fresh)


def _members(value: Any, kind: str) -> tuple[str, list[Any]] | None:
    if type(value).__name__ == kind and kind.endswith(("_keys", "_values", "_items")):
        return "seq", list(value)
    if type(value).__name__ == kind and kind.endswith("Namespace"):
        return contents(vars(value))
    return contents(value)


def _find_inner_tuple(items: list[Any]) -> Any:
    """Return the tuple of `items` that is reachable from them, or None. A recursive tuple is built there first."""
    pending, visited = list(items), set()
    while pending:
        value = pending.pop()
        if id(value) not in visited and (found := contents(value)):
            visited.add(id(value))
            members = found[1]
            if isinstance(value, tuple) and len(members) == len(items) and all(map(_is_same_member, members, items)):
                return value
            pending += members
    return None


def _is_same_member(first: Any, second: Any) -> bool:
    return first is second or (scalar(first) is not ABSENT and type(first) is type(second) and first == second)


def _view(kind: str, items: list[Any]) -> Any:
    maker = OrderedDict if kind.startswith("odict") else dict
    if kind.endswith("_values"):
        return maker(enumerate(items)).values()
    return maker(items).items() if kind.endswith("_items") else maker.fromkeys(items).keys()


def fill(made: Any, items: Any, insertion_plan: dict[str, Any] | None = None) -> None:
    """Through the built-in class, so that no method of a subclass runs."""
    base: Any = next(base for base in (OrderedDict, *MUTABLE) if isinstance(made, base))
    base.clear(made)
    if issubclass(base, dict):
        for key, item in zip(items[::2], items[1::2]):
            base.__setitem__(made, key, item)
    elif base is set:
        fill_set(made, items, insertion_plan or {})
    else:
        base.extend(made, items)
