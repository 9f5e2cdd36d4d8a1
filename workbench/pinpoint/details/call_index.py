"""Which recorded calls reach each function of the port, kept so that an edit can be tried on those alone."""

import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from workbench.execution.options import RunOptions
from workbench.execution.repeats import Repeat
from workbench.execution.replay import Replayer
from workbench.execution.subject import Subject
from workbench.pinpoint.verdict.call_states import CallStates


class Span(NamedTuple):
    """Lines of the port, and the Python function that they stand for."""

    first: int
    last: int
    scope: int


@dataclass(frozen=True)
class CallIndex:
    subject: Subject
    options: RunOptions
    job: Mapping[str, Any]  # What Node was given.
    lines: Sequence[bytes]  # Of the recording: each call, and then its outcome.
    tests: Sequence[str]  # Of each call.
    seconds: Sequence[float]
    passed: frozenset[int]
    failed: frozenset[int]
    spans: Mapping[int, Sequence[Span]]  # By the number of the port's file.
    callers: Mapping[int, Sequence[int]]  # For each Python scope, the calls that enter it.
    counterparts: Mapping[tuple[int, int], int]  # The Python's statement, by the port's file and line.
    statements: Sequence[str | None]  # That each call ran, as `Repeat` has them.
    objects: Sequence[Sequence[int]]  # That each call uses.

    def runs_any(self, call: int, statements: Collection[int]) -> bool:
        packed = self.statements[call] if call < len(self.statements) else None
        return bool(packed and any(map(zlib.decompress(bytes.fromhex(packed)).__getitem__, statements)))


def index_calls(port: Replayer, states: CallStates, repeat: Repeat) -> CallIndex:
    pairs, calls = port.source_map, port.recording.calls
    spans: dict[int, list[Span]] = {}
    for ours, theirs in pairs.scopes.items():
        scope = pairs.target.scopes[theirs]
        if scope.kind == "function" and scope.header is not None:
            data, (start, end) = pairs.target.files[scope.file].data, pairs.target.statements[scope.header].span
            first = data.count(b"\n", 0, start) + 1
            spans.setdefault(scope.file, []).append(Span(first, first + data.count(b"\n", start, end), ours))
    callers: dict[int, list[int]] = {}
    for index, path in enumerate(repeat.paths):
        for entered in repeat.entered.get(str(path), ()):
            callers.setdefault(entered, []).append(index)
    return CallIndex(
        port.workspace.subject,
        port.workspace.options,
        port.job(),
        port.recording.file.read_bytes().split(b"\n"),
        [call["test"] for call in calls],
        [call.get("seconds", 0) for call in calls],
        states.passed,
        frozenset(states.failures),
        spans,
        callers,
        {
            (item.file, line): piece.source_anchor.id
            for piece in pairs.pieces
            for item in piece.target
            for line in item.lines
        },
        [repeat.statements.get(str(path)) for path in repeat.paths],
        [call.get("uses", ()) for call in calls],
    )
