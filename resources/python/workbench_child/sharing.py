"""State that both the tests and SOURCE can reach, and that either may change behind the other's back."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from gc import get_referents
from itertools import chain
from operator import is_
from types import FrameType
from typing import Any

from workbench_child.boundary import MUTABLE
from workbench_child.canonical import ABSENT, contents, fields
from workbench_child.definitions import copied_fields, is_copied
from workbench_child.handles import Handles
from workbench_child.loading import is_machinery

# Of what one call shares, and in all. What the tests defined is followed further, since SOURCE reads it unseen.
MAX_WATCHED, MAX_OBJECTS, MAX_OWNED, MAX_MEMBERS = 16, 6, 200, 2000
# A larger collection is compared after a call only if the Python changed it.
ALWAYS_COMPARED = 100
# And it is given up once this many members have been looked at in vain.
MAX_EFFORT = 200_000
MAX_ACTIVE = 16
_address = object.__hash__  # Each `id` is an audit event, which the recorder's hook makes slow.


def _same(now: list[Any], before: list[Any]) -> bool:
    return len(now) == len(before) and all(map(is_, now, before))


def _members(value: Any) -> list[Any]:
    if type(value) is list:
        return value[:]
    found = contents(value)
    if found:
        return found[1]
    return list(value) if type(value) is bytearray else []


def changed_names(now: Any, before: dict[str, Any]) -> dict[str, Any]:
    """The new value of each name that differs, or ABSENT for one that is gone."""
    names = (name for name in {**before, **now} if is_copied(name))
    return {name: now.get(name, ABSENT) for name in names if now.get(name, ABSENT) is not before.get(name, ABSENT)}


class Watched:
    """A collection or an object, and what it held when SOURCE last ran."""

    def __init__(self, value: Any, maker: str, *, owned: bool, is_object: bool) -> None:
        self.value, self.maker, self.owned, self.is_object = value, maker, owned, is_object
        self.has_members = issubclass(type(value), MUTABLE)
        self.members: list[Any] = []
        self.fields: dict[str, Any] = {}
        self.storage = _storage(value) if is_object else None
        self.outline: list[Any] | None = None
        self.effort = 0
        self.note()

    def sketch(self) -> list[Any]:
        """All that it refers to, which is quick to get and differs after any change."""
        value = self.value
        if type(value) is bytearray:
            return list(value)
        if self.storage is not None:
            return [*get_referents(value, self.storage), *self.storage]
        if type(value) is dict:
            return [*value, *value.values()]
        return _members(value) if not self.is_object else get_referents(value)

    def note(self) -> bool:
        """Takes what it holds now for known. Returns whether that is news."""
        if self.is_too_costly() and self.outline is not None:
            return False
        now = self.sketch()
        self.effort += len(now)
        if self.outline is not None and _same(now, self.outline):
            return False
        self.outline = now
        self.members = now if not self.is_object else _members(self.value) if self.has_members else []
        if self.is_object:
            self.fields = copied_fields(self.value)
        return True

    def has_changed(self) -> bool:
        return not self.is_too_costly() and not _same(self.sketch(), self.outline or [])

    def is_large(self) -> bool:
        return len(self.members) > ALWAYS_COMPARED

    def is_too_costly(self) -> bool:
        return len(self.members) > 2 * MAX_MEMBERS or (self.effort > MAX_EFFORT and self.is_large())

    def has_other_members(self) -> bool:
        return self.has_members and not _same(_members(self.value), self.members)


def _storage(value: Any) -> Any:
    try:
        return object.__getattribute__(value, "__dict__")
    except AttributeError:
        return None


class Still:
    """Watched entries that are not expected to change."""

    def __init__(self, entries: list[Watched]) -> None:
        storages = [entry.storage for entry in entries if entry.storage is not None]
        self.holders = [*(entry.value for entry in entries), *storages]
        self.keyed = [holder for holder in self.holders if type(holder) in (dict, bytearray)]
        self.outline = self.sketch()

    def sketch(self) -> list[Any]:
        return [*get_referents(*self.holders), *chain.from_iterable(self.keyed)]

    def is_unchanged(self) -> bool:
        return _same(self.sketch(), self.outline)


class Sharing:
    def __init__(self, handles: Handles, modules: set[str]) -> None:
        self.handles, self.modules = handles, modules
        self.watched: dict[int, Watched] = {}
        self.still = Still([])
        self.sorted_at = 0
        self.active: dict[int, Watched] = {}  # The rest: those that are new, or have changed of late.
        self.stirring: dict[int, Watched] = {}  # Those that have changed since the two were last sorted.
        self.unreported: dict[int, Watched] = {}
        self.dropped: list[int] = []

    def watch(self, number: int, value: Any, maker: str, *, owned: bool, is_object: bool) -> None:
        entry = self.watched.pop(number, None)
        if entry or not issubclass(type(value), MUTABLE) or len(_members(value)) <= 2 * MAX_MEMBERS:
            self.watched[number] = entry or Watched(value, maker, owned=owned, is_object=is_object)
            if not entry:
                self.active[number] = self.watched[number]

    def refresh(self) -> None:
        """Notes what everything holds now that SOURCE has run."""
        for number, entry in self.suspects():
            if entry.note():
                self.unreported[number] = self.stirring[number] = entry

    def take_news(self) -> list[Watched]:
        """What SOURCE has changed since this was last asked."""
        self.refresh()
        news, self.unreported = self.unreported, {}
        return [entry for number, entry in news.items() if number in self.watched]

    def changed(self) -> list[Watched]:
        changed = {number: entry for number, entry in self.suspects() if entry.has_changed()}
        self.stirring.update(changed)
        return list(changed.values())

    def suspects(self) -> list[tuple[int, Watched]]:
        """The entries that may have changed. Most lie still, and those are looked at all at once."""
        watched = self.watched
        if len(self.active) > self.sorted_at + MAX_ACTIVE or not self.still.is_unchanged():
            self.active = {number: entry for number, entry in self.stirring.items() if number in watched}
            # A large one stays apart, so that the effort spent on it is counted.
            moved = {number: entry for number, entry in watched.items() if entry.is_large() or entry.has_changed()}
            self.active, self.stirring = {**self.active, **moved} if len(self.active) < MAX_ACTIVE else moved, {}
            self.sorted_at = len(self.active)
            self.still = Still([entry for number, entry in watched.items() if number not in self.active])
        return [(number, entry) for number, entry in self.active.items() if number in watched]

    def trim(self, containers: Iterable[int], *, between_tests: bool = False) -> None:
        """Stops watching the oldest and the largest. A collection that is not watched loses its handle."""
        watched = self.watched
        dropped = [number for number, entry in watched.items() if entry.is_too_costly()]
        if between_tests or len(watched) > 2 * MAX_WATCHED:
            owned = [number for number, entry in watched.items() if entry.owned]
            others = [number for number, entry in watched.items() if not (entry.owned or entry.is_object)]
            for group, most in ((others, MAX_WATCHED), (owned, MAX_WATCHED // 2 if between_tests else MAX_OWNED // 2)):
                if len(group) > (most if between_tests else 2 * most):
                    held = self.held()
                    dropped += sorted(group, key=lambda number: _address(watched[number].value) in held)[:-most]
        self.drop(dropped)
        self.release([number for number in containers if number not in watched])

    def trim_objects(self) -> None:
        """Assignments to SOURCE's objects are recorded as they happen, so watching the latest few is enough."""
        objects = [number for number, entry in self.watched.items() if entry.is_object and not entry.owned]
        for number in objects[:-MAX_OBJECTS]:
            del self.watched[number]

    def drop(self, numbers: Iterable[int]) -> None:
        entries = {number: self.watched.pop(number) for number in set(numbers)}
        self.unreported = {number: entry for number, entry in self.unreported.items() if number not in entries}
        self.release([number for number, entry in entries.items() if not entry.is_object])

    def let_go(self) -> None:
        self.drop(self.watched)
        self.still, self.active, self.stirring = Still([]), {}, {}

    def release(self, numbers: list[int]) -> None:
        for number in numbers:
            self.handles.release(number)
        self.dropped += numbers

    def visible(self, given: list[Any], changed: list[Watched]) -> list[Any]:
        """What the tests hold and could see a call change, besides what it is given."""
        found = [entry for entry in changed if entry.owned]
        collections = [entry for entry in self.watched.values() if not entry.is_object and entry not in found]
        if collections:
            held = self.held()
            entries = (entry for entry in collections if _address(entry.value) in held)
            found += [entry for entry in entries if len(entry.members) <= ALWAYS_COMPARED or entry in changed]
        taken = set(map(id, given))
        return [entry.value for entry in found if id(entry.value) not in taken and not callable(entry.value)]

    def held(self) -> set[int]:
        """The addresses of the tests' variables, and of the fields of their `self`."""
        spaces: list[Any] = []
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_code.co_name not in ("pytest_pyfunc_call", "_callTestMethod"):
            module = frame.f_globals.get("__name__") or ""
            if not module.startswith("workbench_child") and module not in self.modules and not is_machinery(frame, ()):
                local = frame.f_locals
                for space in (local, frame.f_globals, fields(local["self"]) if "self" in local else local):
                    if not any(space is other for other in spaces):
                        spaces.append(space)
            frame = frame.f_back
        return {*chain.from_iterable(map(_address, space.values()) for space in spaces)}


class Namespaces:
    """Modules and classes, whose names the tests may assign or patch in any way."""

    def __init__(self) -> None:
        self.owners: dict[int, Any] = {}
        self.storages: list[dict[str, Any]] = []
        self.copies: list[dict[str, Any]] = []
        self.outline: list[Any] = []
        self.originals: dict[tuple[int, str], Any] = {}  # What each patched name held before.

    def add(self, owner: Any) -> None:
        if id(owner) not in self.owners:
            self.owners[id(owner)] = owner
            storage = get_referents(vars(owner))[0] if isinstance(owner, type) else vars(owner)
            self.storages.append(storage)
            self.copies.append(dict(storage))
            self.outline += get_referents(storage)

    def remove(self, owners: list[Any]) -> None:
        gone = set(map(id, owners))
        kept = [entry for entry in zip(self.owners.items(), self.storages, self.copies) if entry[0][0] not in gone]
        self.owners = dict(entry[0] for entry in kept)
        self.storages, self.copies = [entry[1] for entry in kept], [entry[2] for entry in kept]
        self.outline = list(chain.from_iterable(map(get_referents, self.copies)))

    def changes(self) -> list[tuple[Any, str, Any, Any]]:
        """The owner, name, old value and new value of each change since this was last asked."""
        now = get_referents(*self.storages)
        if _same(now, self.outline):
            return []
        self.outline, found = now, []
        for owner, storage, copy in zip(self.owners.values(), self.storages, self.copies):
            if not _same(list(storage.values()), list(copy.values())):
                names = changed_names(storage, copy)
                found += [(owner, name, copy.get(name, ABSENT), value) for name, value in names.items()]
                copy.clear()
                copy.update(storage)
        return found
