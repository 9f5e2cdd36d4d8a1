"""Samples the types of the parameters, variables and fields inside SOURCE, on Python 3.12 and later."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from itertools import islice
from types import CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType, MethodType
from typing import Any

TOOL_ID = 4  # It is not reserved for a debugger, a profiler or a coverage tool.
MAX_EVENTS_PER_FUNCTION = 50_000
MAX_EVENTS = 1_000_000  # Past this many, a function has only MIN_EVENTS_PER_FUNCTION.
MIN_EVENTS_PER_FUNCTION = 200
ITEM_SAMPLE_INTERVAL = 64
MAX_ITEMS = 6
MAX_DEPTH = 2
NO_ITEMS = "Never"
_get_class_name = type.__dict__["__name__"].__get__


def describe_value(value: Any, depth: int = 0) -> str:
    """Return an annotation for `value`, without running any of the user's code."""
    cls = type(value)
    if value is None:
        return "None"
    if cls is FunctionType or cls is MethodType:
        return "Callable"
    if cls is re.Pattern or cls is re.Match:
        return f"{cls.__name__}[{type((value if cls is re.Pattern else value.re).pattern).__name__}]"
    if not any(cls is collection for collection in (list, tuple, set, frozenset, dict)):
        name: str = _get_class_name(cls)
        return name if name.isidentifier() else "Any"
    if depth == MAX_DEPTH:
        return cls.__name__
    parts = [
        " | ".join(sorted({describe_value(item, depth + 1) for item in islice(items, MAX_ITEMS)})) or NO_ITEMS
        for items in ((value, value.values()) if cls is dict else (value,))
    ]
    return f"{cls.__name__}[{', '.join([*parts, '...'] if cls is tuple else parts)}]"


def _read_fields(instance: Any, descriptors: dict[str, Any]) -> dict[str, Any]:
    fields = {}
    for name, descriptor in descriptors.items():
        with suppress(AttributeError):  # The slot is empty.
            fields[name] = descriptor.__get__(instance)
    attributes = fields.pop("__dict__", None)
    return {**fields, **attributes} if type(attributes) is dict else fields


def _find_storage_descriptors(cls: type) -> dict[str, Any]:
    """Return the descriptors of the slots and of `__dict__`, which run none of the user's code."""
    return {
        name: member
        for base in type.__dict__["__mro__"].__get__(cls)
        for name, member in type.__dict__["__dict__"].__get__(base).items()
        if type(member) is (GetSetDescriptorType if name == "__dict__" else MemberDescriptorType)
    }


class TypeSampler:
    def __init__(self, files: list[str]) -> None:
        # The annotations seen for each name, by `parameters|variables:path:function` or `fields:Class`.
        self.samples: dict[str, dict[str, dict[str, None]]] = {}
        self._files = set(files)
        self._paths: dict[str, str] = {}
        self._event_counts: dict[CodeType, int] = {}
        self._event_count = 0
        self._descriptors: dict[int, tuple[type, dict[str, Any]]] = {}  # By `id`, since a metaclass may define `==`.
        self._seen: set[object] = set()

    def start(self) -> None:
        monitoring = getattr(sys, "monitoring", None)
        if monitoring is None:
            return
        events, self._disable = monitoring.events, monitoring.DISABLE
        monitoring.use_tool_id(TOOL_ID, "workbench types")
        monitoring.register_callback(TOOL_ID, events.PY_START, lambda code, _: self._sample("parameters", code))
        for event in (events.PY_RETURN, events.PY_YIELD):
            monitoring.register_callback(TOOL_ID, event, lambda code, *_: self._sample("variables", code))
        monitoring.set_events(TOOL_ID, events.PY_START | events.PY_RETURN | events.PY_YIELD)

    def _sample(self, table: str, code: CodeType) -> object:
        path = self._paths.get(code.co_filename)
        if path is None:
            path = self._paths[code.co_filename] = os.path.realpath(code.co_filename)
        if path not in self._files or not code.co_flags & 1:  # The flag marks a function.
            return self._disable
        count = self._event_counts[code] = self._event_counts.get(code, 0) + 1
        self._event_count += 1
        if count > (MAX_EVENTS_PER_FUNCTION if self._event_count < MAX_EVENTS else MIN_EVENTS_PER_FUNCTION):
            return self._disable
        variables = dict(sys._getframe(2).f_locals)
        reads_items = count < ITEM_SAMPLE_INTERVAL or count % ITEM_SAMPLE_INTERVAL < 2
        self._add_samples(f"{table}:{path}:{code.co_qualname}", variables, reads_items=reads_items)  # type: ignore[attr-defined,unused-ignore]
        if table == "variables" and "self" in variables:
            cls = type(variables["self"])
            if id(cls) not in self._descriptors:
                self._descriptors[id(cls)] = cls, _find_storage_descriptors(cls)
            fields = _read_fields(variables["self"], self._descriptors[id(cls)][1])
            self._add_samples(f"fields:{_get_class_name(cls)}", fields, reads_items=reads_items)
        return None

    def _add_samples(self, key: str, values: dict[str, Any], *, reads_items: bool) -> None:
        combination = (key, *map(id, map(type, values.values())))
        if reads_items or combination not in self._seen:
            self._seen.add(combination)
            samples = self.samples.setdefault(key, {})
            for name, value in list(values.items()):
                if type(name) is str:
                    samples.setdefault(name, {})[describe_value(value)] = None
