"""Scenarios from recorded calls: each call, after those that made and changed its objects."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest

from workbench.execution.recording import Call, Recording
from workbench.execution.values import IDENTITY, Value, encode, pairs
from workbench.explore.interface import Interface
from workbench.explore.scenarios import NotPortableError, Scenario, ScenarioStep, portable
from workbench.pinpoint.verdict.judge import has_raised

MAX_SEEDS = 4000
MIN_FOR_A_FUNCTION = 30
MAX_STEPS = 16
MAX_EARLIER_USES = 8
MAX_CHARACTERS = 6000  # Of one call's arguments.
MAX_OBJECTS = 200  # That are followed in one result.
Path = list[int | str]


def seeds_of(recordings: Sequence[Recording], interface: Interface) -> list[Scenario]:
    """Taking turns among the functions, so that a short run reaches them all."""
    groups: dict[str, list[tuple[_Slicer, int]]] = {}
    for recording in recordings:
        slicer, seen = _Slicer(recording, interface), set[bytes]()
        for index, call in enumerate(recording.calls):
            if _can_be_a_step(call):
                text = encode([call["on"], call["name"], call["args"], call.get("keywords")])
                if text not in seen and len(text) < MAX_CHARACTERS:
                    seen.add(text)
                    groups.setdefault(interface.key_of(call), []).append((slicer, index))
    share = max(MIN_FOR_A_FUNCTION, MAX_SEEDS // max(len(groups), 1))
    chosen = (group[:: -(-len(group) // share)] for group in groups.values())
    seeds = []
    for slicer, index in (found for turn in zip_longest(*chosen) for found in turn if found):
        with suppress(NotPortableError):
            seeds.append(slicer.scenario(index))
    return seeds


def _can_be_a_step(call: Call) -> bool:
    if call["op"] not in ("call", "new", "get", "set") or not isinstance(call["on"], list):
        return False
    is_special = {"skip", "unjudged", "stored", "internal", "via", "maker", "callbacks"} & call.keys()
    on_object = call["on"][0] != "ref" and call["name"] != "__dict__"
    return not is_special and (on_object or (call["op"] in ("call", "new") and call["on"][1] in ("module", "class")))


class _Slicer:
    def __init__(self, recording: Recording, interface: Interface) -> None:
        self.recording, self.interface = recording, interface
        self.origins: dict[int, tuple[int, Path]] = {}  # The call that gave each object, and where in its result.
        self.users: dict[int, list[int]] = {}  # The calls of each object's methods.
        iterators: dict[int, list[int]] = {}  # The call that gave each, and how many items were taken.
        for index, (call, outcome) in enumerate(zip(recording.calls, recording.outcomes, strict=True)):
            if "skip" in call or call["op"] == "update" or has_raised(outcome):
                continue
            if call["op"] in ("call", "set") and _can_be_a_step(call) and (own := _handle(call["on"])) is not None:
                self.users.setdefault(own, []).append(index)
            origin: tuple[int, Path] = index, []
            if call["op"] == "next" and (known := iterators.get(call["on"][2])):
                origin = known[0], [known[1]]
                known[1] += 1
            if b'"<id>"' in outcome or b'"iterator"' in outcome or b'"handle"' in outcome:
                result = dict(pairs(json.loads(outcome))).get("result")
                if call["op"] == "next" and result:
                    result = result[2][1]
                if isinstance(result, list) and result[:2] == ["ref", "iterator"]:
                    iterators.setdefault(result[2], [index, 0])
                for _, (handle, path) in zip(range(MAX_OBJECTS), _objects(result, origin[1]), strict=False):
                    self.origins.setdefault(handle, (origin[0], path))

    def scenario(self, last: int) -> Scenario:
        needed = self.makers([last])
        handles = {handle for index in needed for handle in self.handles_of(index)}
        earlier = sorted({index for handle in handles for index in self.users.get(handle, ()) if index < last})
        for index in reversed(earlier[-MAX_EARLIER_USES:]):
            with suppress(NotPortableError):
                needed = self.makers([*needed, index])
        numbers = {index: at for at, index in enumerate(sorted(needed))}
        return tuple(self.step(index, numbers) for index in numbers)

    def handles_of(self, index: int) -> list[int]:
        call, found = self.recording.calls[index], list[int]()
        for value in (call["on"], *call["args"], *call.get("keywords", {}).values()):
            portable(value, lambda handle, _: found.append(handle))
        return found

    def makers(self, calls: list[int]) -> list[int]:
        """The calls, and those that gave their objects."""
        for index in calls:
            if len(calls) > MAX_STEPS or not _can_be_a_step(self.recording.calls[index]):
                raise NotPortableError
            for handle in self.handles_of(index):
                if handle not in self.origins or self.origins[handle][0] >= index:
                    raise NotPortableError
                if self.origins[handle][0] not in calls:
                    calls.append(self.origins[handle][0])
        return calls

    def step(self, index: int, numbers: Mapping[int, int]) -> ScenarioStep:
        def find(handle: int, kind: str) -> Value:
            maker, path = self.origins[handle]
            return ["result", kind, [numbers[maker], *path]]

        call = self.recording.calls[index]
        args = [portable(value, find) for value in call["args"]]
        keywords = {name: portable(value, find) for name, value in call.get("keywords", {}).items()}
        return ScenarioStep(
            self.interface.key_of(call), call["op"], portable(call["on"], find), call["name"], args, keywords
        )


def _handle(value: Value) -> int | None:
    if value[0] == "obj" and value[2][:1] == [IDENTITY]:
        return int(value[2][1])
    return value[3].get("handle") if len(value) > 3 else None


def _objects(value: Value, path: Path) -> Iterator[tuple[int, Path]]:
    if isinstance(value, list) and value[0] in ("obj", "seq"):
        if (handle := _handle(value)) is not None:
            yield handle, path
        for key, member in pairs(value) if value[0] == "obj" else enumerate(value[2]):
            if not str(key).startswith("<"):
                yield from _objects(member, [*path, key])
