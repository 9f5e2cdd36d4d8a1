"""Records what the tests did to shared state while SOURCE was not running."""

from __future__ import annotations

import sys
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from workbench_child.boundary import outcome
from workbench_child.canonical import ABSENT, contents
from workbench_child.definitions import NamingEncoder, copied_fields
from workbench_child.handles import UnreplayableError
from workbench_child.new_types import LazyImport
from workbench_child.origins import module_of
from workbench_child.sharing import Watched, changed_names

if TYPE_CHECKING:
    from workbench_child.recorder import Recorder

_NOTHING_CHANGED = outcome(False, {"shared": ["seq", "list", []]})
_OWN_BOOKKEEPING = ("__warningregistry__", "__test__", "__builtins__", "__spec__", "__loader__", "__cached__")


def note_changes(recorder: Recorder, *, patches: bool = True) -> None:
    if patches:
        found = recorder.namespaces.changes()
        if recorder.may_patch:
            found += recorder.libraries.changes()
        for owner, name, before, value in found:
            _note_patch(recorder, owner, name, before, value)
    if changed := recorder.sharing.changed():
        if refilled := [entry for entry in changed if entry.has_other_members()]:
            _note_members(recorder, refilled)
        for entry in changed:
            if entry.is_object:
                for name, value in changed_names(copied_fields(entry.value), entry.fields).items():
                    # SOURCE's objects keep private caches, which unrecorded methods such as `__hash__` fill.
                    if entry.owned or not name.startswith("_"):
                        _note_name(recorder, entry.value, name, value, {})
            entry.effort = 0
            entry.note()


def _note_members(recorder: Recorder, changed: list[Watched]) -> None:
    """Also says what that left in the other collections, which shows those that the port has made one."""
    encoder = NamingEncoder(recorder)
    head: dict[str, Any] = {"op": "update", "name": changed[0].maker, "args": [], "uses": []}
    try:
        for entry in changed:
            encoder.defining = entry.owned
            head["args"].append(_with_members(encoder, entry))
        encoder.defining, encoder.outgoing = False, True
        others = (entry for entry in recorder.sharing.watched.values() if not (entry.is_object or entry.owned))
        shared = [encoder.encode(entry.value) for entry in list(others) if entry not in changed]
        ending = outcome(False, {"shared": ["seq", "list", shared]})
    except UnreplayableError as reason:  # The calls that depend on it will fail their repeat in Python.
        head["skip"], ending = str(reason), None
    recorder.share(encoder, head["name"], keep=True)
    recorder.write(head, ending)


def _with_members(encoder: NamingEncoder, entry: Watched) -> Any:
    if not entry.is_object:
        return encoder.encode(entry.value)
    held = contents(entry.value) or ("seq", [])
    number = encoder.handle(entry.value, True)
    return [held[0], type(entry.value).__name__, encoder.members(held, *held, True), {"id": number}]


def _note_patch(recorder: Recorder, owner: Any, name: str, before: Any, value: Any) -> None:
    is_module = isinstance(owner, ModuleType)
    is_library = is_module and owner.__name__ not in recorder.origins.modules
    if name in _OWN_BOOKKEEPING or isinstance(value, ModuleType) or _is_frozen_clock(value):
        return
    if type(before) is LazyImport:  # The first use of a lazy import replaces it, which is no patch.
        with suppress(Exception):
            before = before.resolve()
        if before is value:
            return
    originals, key = recorder.namespaces.originals, (id(owner), name)
    marks: dict[str, Any] = {}
    if key in originals and originals[key] is value:
        del originals[key]
        marks["restores"] = True
    elif _is_frozen_clock(before) or (is_library and not _is_library_patch(recorder, owner, name, value)):
        return
    else:
        originals.setdefault(key, before)
    if is_library or callable(value) or callable(before) or name.startswith("__"):
        marks["internal"] = True
    _note_name(recorder, owner, name, value, marks)


def _is_frozen_clock(value: Any) -> bool:
    """What freezegun puts in place of the clock. The readings are recorded instead."""
    kind = value if isinstance(value, type) else type(value)
    module = value.__module__ if type(value) is FunctionType else module_of(kind)
    return module == "freezegun.api"


def _is_library_patch(recorder: Recorder, module: ModuleType, name: str, value: Any) -> bool:
    """Libraries and test runners assign their own names too."""
    if module is sys:
        return name == "stdin" and value is not sys.__stdin__ and module_of(type(value)) != "_pytest.capture"
    home = value.__module__ if type(value) is FunctionType else module_of(type(value))
    return callable(value) and (home in recorder.test_modules or home.startswith(("unittest.mock", "mock")))


def _note_name(recorder: Recorder, owner: Any, name: str, value: Any, marks: dict[str, Any]) -> None:
    encoder = NamingEncoder(recorder)
    encoder.defining = True
    head = {"op": "delete" if value is ABSENT else "set", "name": name, "args": [], "stored": True, **marks}
    try:
        head["on"] = encoder.encode(owner)
        if value is not ABSENT:
            head["args"] = [None if "restores" in marks else encoder.encode(value)]
    except UnreplayableError:  # The calls that depend on it will fail their repeat in Python.
        return
    recorder.share(encoder, name, keep=True)
    recorder.write({**head, "uses": sorted(encoder.used)}, _NOTHING_CHANGED)


def note_unpickled(recorder: Recorder, original: Any, copy: Any) -> None:
    """A replay that skips `pickle`'s own calls makes `copy` from `original` instead."""
    if id(original) not in recorder.handles.numbers or type(copy) is not type(original) or copy is original:
        return
    encoder = NamingEncoder(recorder)
    try:
        head = {"op": "unpickle", "name": "loads", "on": encoder.encode(original), "args": [], "stored": True}
        encoder.encode(copy)
    except UnreplayableError:
        return
    recorder.share(encoder, "loads", keep=True)
    handle = recorder.handles.numbers.get(id(copy))
    recorder.write({**head, "copy": handle, "uses": sorted(encoder.used)}, _NOTHING_CHANGED)
