"""Calls made in a way that JavaScript has no counterpart for: from threads at once, or under a low recursion limit.

A port is held to what Python does when it makes the same calls in the ordinary way.
"""

import json
from collections.abc import Collection

from workbench.execution.recording import Recording, read_recording
from workbench.execution.repeats import finish_repeat, start_repeat
from workbench.execution.values import encode
from workbench.execution.workspace import Workspace


def one_at_a_time(workspace: Workspace, recording: Recording, tests: Collection[str]) -> Recording:
    """Orders those tests' calls by their start, and takes their outcomes from a repeat in Python in that order."""
    lines = recording.text.split(b"\n")[:-1]
    places = [index for index, call in enumerate(recording.calls) if call["test"] in tests]
    calls = [json.loads(lines[2 * index]) for index in places]
    shared = [{name: call.pop(name) for name in ("run", "defines", "forget") if name in call} for call in calls]
    ordered = sorted(
        zip(calls, (lines[2 * index + 1] for index in places), strict=True), key=lambda pair: pair[0]["began"]
    )
    for at, (index, (call, outcome)) in enumerate(zip(places, ordered, strict=True)):
        call["serial"] = True
        # What any call of a test defines is there from its first, and nothing is forgotten before its last.
        same_test = [other for other, each in zip(shared, calls, strict=True) if each["test"] == call["test"]]
        if at == 0 or ordered[at - 1][0]["test"] != call["test"]:
            call["defines"] = {key: one for other in same_test for key, one in other.get("defines", {}).items()}
            call.update(("run", other["run"]) for other in same_test if "run" in other)
        if at + 1 == len(ordered) or ordered[at + 1][0]["test"] != call["test"]:
            call["forget"] = [number for other in same_test for number in other.get("forget", ())]
        lines[2 * index : 2 * index + 2] = encode(call), outcome
    return _repeated(workspace, recording, lines, places)


def at_the_usual_limit(workspace: Workspace, recording: Recording) -> Recording:
    places = [index for index, call in enumerate(recording.calls) if "shallow" in call]
    return _repeated(workspace, recording, recording.text.split(b"\n")[:-1], places) if places else recording


def _repeated(workspace: Workspace, recording: Recording, lines: list[bytes], places: list[int]) -> Recording:
    recording = _rewritten(recording, lines)
    repeat = finish_repeat(workspace, recording, start_repeat(workspace, recording, exact=True, last=places[-1]))
    for index in places:
        if index < len(repeat.outcomes) and repeat.outcomes[index].startswith(b'["obj"'):
            lines[2 * index + 1] = repeat.outcomes[index]
    return _rewritten(recording, lines)


def _rewritten(recording: Recording, lines: list[bytes]) -> Recording:
    recording.file.write_bytes(b"\n".join([*lines, b""]))
    return read_recording(recording.file, recording.modules, recording.import_path, recording.seconds)
