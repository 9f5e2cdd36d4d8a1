"""Running the recorded calls on edited texts of a port, which never touch the disk."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from workbench.execution.recording import Recording
from workbench.execution.replay import LOADING, Replayer
from workbench.execution.suites import Suite
from workbench.execution.tracepoints import BEGIN
from workbench.execution.workspace import Workspace
from workbench.mapping.memo import Alignments
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.check import Listening, Memory, check_in
from workbench.pinpoint.comparison import Comparison
from workbench.pinpoint.findings.grouping import Group
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Finding, Report
from workbench.pinpoint.verdict.judge import Failure
from workbench.syntax.files import SourceFile
from workbench.syntax.outline import Statement
from workbench.syntax.small_edits import SmallEdit

Files = tuple[SourceFile, ...]
CallId = tuple[int, int]  # The number of a recording, and of a call in it.
# Many candidates never end, so a first look waits only this long for a call, plus the usual share for a slow Python.
SCREEN_SECONDS = 0.6


class Mark(IntEnum):
    FAILS = 0
    PRINTS_DIFFERENTLY = 1
    AGREES = 2


Marks = Mapping[CallId, Mark]  # A call that is missing fails.


def _mark(failure: Failure) -> Mark:
    return Mark.PRINTS_DIFFERENTLY if failure.symptom == "printed" else Mark.FAILS


def gains(before: Marks, after: Marks) -> list[CallId] | None:
    """The calls that do better, or None if any does worse."""
    if any(after.get(call, Mark.FAILS) < mark for call, mark in before.items()):
        return None
    return [call for call, mark in after.items() if mark > before.get(call, Mark.FAILS)]


@dataclass(frozen=True)
class Glimpse:
    """What one quick run shows. Only a full check proves anything."""

    marks: Marks
    loads: bool
    ways: Mapping[CallId, str]  # How each failing call fails, as text that changes when that does.


@dataclass(frozen=True, eq=False)
class State:
    """A port after a full check."""

    files: Files
    report: Report
    pairs: SourceMap
    comparisons: Sequence[Comparison]
    marks: Marks

    @property
    def loads(self) -> bool:
        return all(comparison.call_states for comparison in self.comparisons)

    def _group(self, finding: Finding) -> tuple[int, Group] | None:
        groups = ((at, group) for at, comparison in enumerate(self.comparisons) for group in comparison.groups)
        return next((found for found in groups if found[1].finding.place == finding.place), None)

    def calls_of(self, finding: Finding) -> list[CallId]:
        """For a finding that no one call leads to, all that do not agree."""
        if found := self._group(finding):
            return [(found[0], index) for index in dict.fromkeys([found[1].failure.call, *found[1].calls])]
        every = ((at, index) for at, one in enumerate(self.comparisons) for index in one.list_comparable())
        return [call for call in every if self.marks.get(call, Mark.FAILS) < Mark.AGREES]

    def finding_of(self, calls: Sequence[CallId]) -> Finding | None:
        return next((found for found in self.report.findings if not set(calls).isdisjoint(self.calls_of(found))), None)

    def edit_for(self, finding: Finding) -> SmallEdit | None:
        """One that an experiment confirms."""
        at, group = self._group(finding) or (0, None)
        confirmer = group and self.comparisons[at].confirmer
        return group.edit or confirmer.own_edit(group) if group and confirmer else None

    def lacking(self, finding: Finding) -> Statement | None:
        """The Python's statement that the port has nothing for, or that the map could only join to the suspect's."""
        found = self._group(finding)
        if found is None or (located := found[1].located) is None:
            return None
        piece = self.pairs.target_pieces.get(located.suspect.statement.id)
        is_short = piece and len(piece.target) < len(piece.source) and piece.source[-1] is not piece.source_anchor
        return located.suspect.lacking or (piece.source[-1] if piece and is_short else None)

    def leads(self, finding: Finding) -> Sequence[Statement]:
        """The statements that the finding's line depends on."""
        found = self._group(finding)
        return found[1].leads if found else ()

    def thrown(self, finding: Finding) -> str:
        found = self._group(finding)
        return str(found[1].failure.error.get("message", "")) if found else finding.message

    def progress(self, finding: Finding) -> tuple[int, int]:
        """How far the port gets before the finding: through its text if it does not load, and else in paired steps."""
        if not self.loads:
            return int(finding.kind != "syntax"), next(iter(finding.target_lines), 0)
        found = self._group(finding)
        if found is None or (located := found[1].located) is None:
            return 2, 0
        ends = located.suspect.difference.lines if located.suspect.difference else located.suspect.steps or (0, 0)
        before = located.blame.walk.traces.python.lines[: ends[0]]
        return 2, next((steps for steps, line in enumerate(reversed(before)) if line.startswith(b"[%d," % BEGIN)), 0)


class _Remembering(Listening):
    """The tests run once, however many ports are held against them."""

    def __init__(self, outer: Memory) -> None:
        super().__init__(outer)
        self.recordings: dict[Suite, Recording] = {}

    def recall(self, workspace: Workspace, suite: Suite) -> Recording | None:
        return self.recordings.get(suite) or self.outer.recall(workspace, suite)

    def keep(self, workspace: Workspace, suite: Suite, recording: Recording) -> None:
        self.recordings[suite] = recording

    def is_trusted(self, suite: Suite) -> bool:
        return suite in self.recordings


class Prover:
    def __init__(self, workspace: Workspace, options: Options, memory: Memory) -> None:
        self.workspace, self.options, self._memory = workspace, options, _Remembering(memory)
        self.runs = 0

    def check(self, files: Files) -> State:
        memory = self._memory
        memory.comparisons, memory.alignments = (
            [],
            Alignments({**memory.alignments.earlier, **memory.alignments.current}),
        )
        self.workspace.retarget(files)
        report, pairs = check_in(self.workspace, self.options, memory)
        marks: dict[CallId, Mark] = {}
        for at, call_states in enumerate(comparison.call_states for comparison in memory.comparisons):
            if call_states:
                marks.update({(at, index): _mark(failure) for index, failure in call_states.failures.items()})
                marks.update({(at, index): Mark.AGREES for index in call_states.passed})
        return State(files, report, pairs, memory.comparisons, marks)

    def glimpse(self, state: State, files: Files) -> Glimpse:
        self.runs += 1
        self.workspace.retarget(files)
        marks: dict[CallId, Mark] = {}
        ways: dict[CallId, str] = {}
        for at, comparison in enumerate(state.comparisons):
            # A call that still hangs would hide all those after it, so then they run again without it.
            outcomes = self._outcomes(comparison.port, ())
            if isinstance(outcomes, str):
                return Glimpse({}, False, {(at, LOADING): outcomes})
            if len(outcomes) in comparison.replay.fatal:
                outcomes = self._outcomes(comparison.port, comparison.replay.fatal)
            for index in comparison.list_comparable():
                actual = outcomes[index] if not isinstance(outcomes, str) and index < len(outcomes) else b"null"
                found = comparison.classifier.judge_call(index, actual)
                marks[at, index] = (
                    Mark.AGREES if found is None else _mark(found) if isinstance(found, Failure) else Mark.FAILS
                )
                if isinstance(found, Failure):
                    ways[at, index] = _way(found)
        return Glimpse(marks, True, ways)

    def _outcomes(self, port: Replayer, leave: Sequence[int] | frozenset[int]) -> list[bytes] | str:
        """As far as the first call that takes Node down; or, where the port does not load, why not."""
        port = replace(port, hurry=min(SCREEN_SECONDS, self.options.run.call_seconds))
        run = port.start(leave=leave)
        index = port.wait(run)[1]
        summary = run.summary() or {}
        lines = run.lines("outcomes")[1:]
        run.discard()
        return str(summary.get("load", {}).get("message", "")) if index == LOADING or "load" in summary else lines


def _way(failure: Failure) -> str:
    if failure.symptom == "threw":
        return json.dumps([failure.error.get("message"), failure.error.get("stack")])
    return json.dumps([failure.symptom, failure.actual[:3]])[:2000]
