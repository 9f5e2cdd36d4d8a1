"""Running the tests once before translating. The check of the port then uses the same recordings."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench.control import Control
from workbench.errors import InputError, PythonFailedError, SetupError
from workbench.execution.options import RunOptions
from workbench.execution.recording import Call, PendingRecording, Recording
from workbench.execution.subject import Subject
from workbench.execution.suites import Suite
from workbench.execution.usage import usage_of, walk_calls
from workbench.execution.values import pairs
from workbench.execution.workspace import Run, Workspace
from workbench.pinpoint.check import Memory
from workbench.pinpoint.verdict.judge import has_raised
from workbench.translate.compiler.expected import Samples
from workbench.translate.compiler.linking.encoding_tables import encodings_chosen
from workbench.translate.compiler.specialise.facts import Entrance, Tested
from workbench.translate.data.reads import ReadLog

MOST_CALLS = 500  # Of one function, whose arguments are looked at.
MOST_DEPTH = 4


class Recorded(Memory):
    def __init__(self, *, is_run: bool = False) -> None:
        super().__init__()
        self.recordings: dict[Suite, Recording] = {}
        self.tested = Tested(is_run=is_run)
        self.reads = ReadLog()

    def recall(self, workspace: Workspace, suite: Suite) -> Recording | None:
        if suite not in self.recordings:
            return None
        recording = self.recordings[suite]
        file = workspace.new_stem().with_suffix(".calls")
        file.write_bytes(recording.text)
        return replace(recording, file=file)

    def is_trusted(self, suite: Suite) -> bool:
        return True


def record_tests(subject: Subject, options: RunOptions, control: Control, *, samples_types: bool = False) -> Recorded:
    """A suite that cannot be recorded is left to the check, which says why."""
    recorded = Recorded(is_run=not subject.tests)
    control.report("Running the Python tests")
    with Workspace(subject, replace(options, traces_reads=True, samples_types=samples_types), control) as workspace:
        for suite in subject.suites:
            with suppress(InputError, PythonFailedError, SetupError):
                recorded.recordings[suite] = PendingRecording(workspace, suite).finish()
        recorded.reads.add_runs(workspace.python_runs)
        type_samples = _merge_type_samples(workspace.python_runs)
    tested = tested_by(list(recorded.recordings.values()), is_run=recorded.tested.is_run)
    recorded.tested = replace(tested, type_samples=type_samples)
    return recorded


def _merge_type_samples(runs: Iterable[Run]) -> dict[str, dict[str, set[str]]]:
    merged: dict[str, dict[str, set[str]]] = {}
    for key, samples in (item for run in runs for item in (run.summary() or {}).get("types", {}).items()):
        for name, annotations in samples.items():
            merged.setdefault(key, {}).setdefault(name, set()).update(annotations)
    return merged


def tested_by(recordings: Sequence[Recording], *, is_run: bool) -> Tested:
    usage = usage_of(recordings)
    return Tested(
        is_run=is_run,
        library_names=usage.library_names,
        subclassed=usage.subclassed,
        patched=usage.patched,
        attribute_names=usage.attribute_names,
        encodings=encodings_chosen(recording.text for recording in recordings),
        needs_runtime=usage.needs_runtime,
        passes_keywords=any(b'"keywords":' in recording.text for recording in recordings),
        entrances=_entrances(recordings),
        samples=_samples(recordings),
        stored_values=_collect_stored_values(recordings),
    )


def _list_calls(recordings: Iterable[Recording]) -> Iterator[tuple[Call, bytes | None]]:
    """Yield each call with its outcome. One that a callback makes has none."""
    for recording in recordings:
        for call, outcome in zip(recording.calls, recording.outcomes, strict=True):
            if "skip" not in call:
                yield from ((inner, outcome if inner is call else None) for inner in walk_calls([call]))


def _get_owner_name(on: list[Any]) -> str:
    """Return the name of the class of a call's receiver."""
    return str(on[2]).rpartition(":")[2] if on[0] == "ref" else str(on[1])


def _samples(recordings: Iterable[Recording]) -> dict[str, Samples]:
    """Past MOST_CALLS of a function, only a call with a new combination of argument classes is added."""
    found: dict[str, Samples] = {}
    counts: Counter[str] = Counter()
    combinations: set[object] = set()
    for call, outcome in _list_calls(recordings):
        if call["op"] not in ("call", "new", "get") or not isinstance(on := call["on"], list):
            continue
        key = f"{_get_owner_name(on)}.{'__init__' if call['op'] == 'new' else call['name']}"
        key = f"{call.get('home', on[2])}:{call['name']}" if on[:2] == ["ref", "module"] else key
        arguments = (*enumerate(call["args"]), *call.get("keywords", {}).items())
        is_refused = outcome is not None and has_raised(outcome)
        combination = (
            key,
            is_refused,
            *((index, value[1] if isinstance(value, list) else type(value)) for index, value in arguments),
        )
        if counts[key] >= MOST_CALLS and combination in combinations:
            continue
        counts[key] += 1
        combinations.add(combination)
        samples = found.setdefault(key, Samples())
        for index, value in arguments:
            (samples.refused_arguments if is_refused else samples.arguments).setdefault(index, []).append(value)
        if outcome is not None and not is_refused:
            samples.results.append(dict(pairs(json.loads(outcome))).get("result"))
    return found


def _collect_stored_values(recordings: Iterable[Recording]) -> dict[str, dict[str, list[Any]]]:
    values: dict[str, dict[str, list[Any]]] = {}
    for call, _ in _list_calls(recordings):
        if call["op"] == "set" and isinstance(on := call["on"], list):
            values.setdefault(_get_owner_name(on), {}).setdefault(call["name"], []).extend(call["args"])
    return values


def _entrances(recordings: Iterable[Recording]) -> dict[tuple[str, str], Entrance]:
    calls: dict[tuple[str, str], list[tuple[list[Any], bytes]]] = {}
    for recording in recordings:
        for call, outcome in zip(recording.calls, recording.outcomes, strict=True):
            if call["op"] == "call" and call["on"][:2] == ["ref", "module"] and "skip" not in call:
                calls.setdefault((call.get("home", call["on"][2]), call["name"]), []).append((call["args"], outcome))
    return {name: _entrance(listed[:MOST_CALLS]) for name, listed in calls.items()}


def _entrance(calls: Sequence[tuple[list[Any], bytes]]) -> Entrance:
    count = max(len(arguments) for arguments, _ in calls)
    shapes = tuple(shape_of([given[at] for given, _ in calls if at < len(given)]) for at in range(count))
    fields = (json.loads(outcome)[2] for _, outcome in calls)
    outcomes = [dict(zip(each[::2], each[1::2], strict=True)) for each in fields]
    results = [each.get("result") for each in outcomes]
    is_scalar = all(not isinstance(each, list) or each[0] in ("int", "float") for each in results)
    return Entrance(
        shapes, _has_numbers(results), _has_numbers([each.get("arguments") for each in outcomes]), is_scalar
    )


def _has_numbers(values: list[Any]) -> bool:
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if type(value) in (int, float) or (isinstance(value, list) and value[0] in ("int", "float")):
            return True
        waiting += value[2] if isinstance(value, list) and value[0] in ("seq", "map", "set") else ()
    return False


def _kind(value: Any) -> str:
    if not isinstance(value, list):
        return type(value).__name__
    return str(value[0] if value[0] in ("int", "float") else value[1] if value[0] in ("seq", "map", "set") else "any")


def shape_of(values: Sequence[Any], depth: int = 0) -> str:
    """Where the recorded values have only tuples, or only floats: JavaScript cannot tell those from lists and ints."""
    kinds = set(map(_kind, values))
    numbers = kinds & {"int", "float"}
    collections = kinds & {"list", "tuple", "dict", "set"}
    if numbers == {"float"} and not collections:
        return "float"
    if len(collections) != 1 or depth >= MOST_DEPTH:
        return "any"
    (kind,) = collections
    members = [value[2] for value in values if _kind(value) == kind]
    if kind == "dict":
        parts = [shape_of([each for listed in members for each in listed[at::2]], depth + 1) for at in (0, 1)]
    else:
        parts = [shape_of([each for listed in members for each in listed], depth + 1)]
    if kind == "tuple" and parts == ["any"] and len(set(map(len, members))) == 1 and 1 < len(members[0]) <= 8:
        parts = [shape_of(column, depth + 1) for column in zip(*members, strict=True)]
    elif kind == "tuple" and parts != ["any"]:
        parts.append("...")
    if set(parts) == {"any"}:
        return "tuple" if kind == "tuple" else "any"
    return f"{kind}[{', '.join(parts)}]"
