"""A finding's values in full, and the paired steps that lead to it."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from workbench.execution.engine import Rules, Step
from workbench.execution.tracepoints import Point
from workbench.execution.tracing import Traces
from workbench.pinpoint.acceptance.differences import DifferenceIndex
from workbench.pinpoint.acceptance.records import Acceptance
from workbench.pinpoint.details.call_log import outcome_values
from workbench.pinpoint.details.container import FindingKey, Packed
from workbench.pinpoint.details.value_pairs import ValuePair
from workbench.pinpoint.findings.grouping import Group
from workbench.pinpoint.findings.wording import argument_names, label
from workbench.pinpoint.locate.differences import CallDifferences
from workbench.pinpoint.locate.locator import Located
from workbench.pinpoint.locate.trace_walk import Walk
from workbench.pinpoint.report import Finding
from workbench.pinpoint.verdict.call_states import CallStates
from workbench.syntax.outline import PRINTED, RESULT, Program, Statement

MAX_STEPS = 500  # The last ones before the divergence.
MAX_STEPPED_FINDINGS = 100
DIVERGES = "Diverges:"
_TITLES = {"entry": "Enters {}", "before": "Reaches", "iteration": "Loops", "after": "Runs", "exit": "Leaves {}"}

Lines = tuple[str, tuple[int, ...]]  # In a file.


@dataclass(frozen=True)
class PairedStep:
    title: str
    code: str
    depth: int
    source: Lines
    target: Lines
    # By name, and packed since only one step is shown at a time.
    values: Mapping[str, Packed[ValuePair]]  # Read at this step.
    earlier: Mapping[str, Packed[ValuePair]]  # The function's other variables, as they were last read.
    differs: bool


@dataclass(frozen=True)
class Explanation:
    written: tuple[ValuePair, ...]  # By the suspect line.
    read: tuple[ValuePair, ...]
    outcome: tuple[ValuePair, ...]
    variable: str | None  # The one to ignore, to look past this finding.
    acceptances: tuple[Acceptance, ...]  # Proposed for its calls.
    steps: tuple[PairedStep, ...]
    left_out: int  # Steps before those.


class _Passed(NamedTuple):
    line: int  # Of the port's trace.
    point: Point
    ours: Step
    theirs: Step
    call: CallDifferences


class _Stepper(Walk):
    """Walks again, and this time notes every step."""

    every_step = True

    def __init__(self, traces: Traces, rules: Rules) -> None:
        super().__init__(traces, rules)
        self.passed: list[_Passed] = []
        self.by_call = self.accounts()

    def paired(self, point: Point, ours: Step, theirs: Step, grades: dict[int, int]) -> None:
        self.passed.append(_Passed(theirs.line, point, ours, theirs, self.account))
        super().paired(point, ours, theirs, grades)

    def leading_to(self, located: Located, call: int) -> list[_Passed]:
        suspect = located.suspect
        ends = suspect.difference.lines if suspect.difference else suspect.steps
        if ends is None:
            return [step for step in self.passed if step.call is self.by_call.get(call)]
        before = self.passed[: bisect_right(self.passed, ends[1], key=lambda step: step.line)]
        return [step for step in before if step.call is before[-1].call]


def explain(
    groups: Sequence[Group], call_states: CallStates, strict: Rules, forgiving: Rules
) -> dict[FindingKey, Packed[Explanation]]:
    stepper = cache(lambda traces: _Stepper(traces, forgiving))
    calls, differences = call_states.recording.calls, DifferenceIndex(call_states, strict)
    explanations = {}
    for rank, group in enumerate(sorted(groups, key=lambda group: -len(group.calls))):
        failure, located, call = group.failure, group.located, calls[group.failure.call]
        written, read, name, passed, steps = [], [], None, [], []
        if located:
            difference = located.suspect.difference
            if difference and difference.variable:
                name = difference.variable.python
                written = [ValuePair(label(name), *located.blame.values(difference), forgiving)]
            inputs = located.blame.inputs(located.suspect)
            read = [ValuePair(label(other), *values, forgiving) for other, values in inputs.items()]
        if located and rank < MAX_STEPPED_FINDINGS:
            walk = stepper(located.blame.walk.traces)
            passed = walk.leading_to(located, failure.call)
            steps = list(_steps(walk, passed[-MAX_STEPS:]))
            if not written or not steps or steps[-1].target[1][:1] != group.finding.target_lines[:1]:
                steps.append(_divergence(group.finding, steps[-1] if steps else None, written))
        acceptances = differences.propose_acceptances(group.calls)
        outcome = outcome_values(
            failure.expected, failure.actual, argument_names(call) if "args" in call else (), strict
        )
        ignorable = label(name) if name and name not in (RESULT, PRINTED) else None
        left_out = max(len(passed) - MAX_STEPS, 0)
        explanation = Explanation((*written,), (*read,), (*outcome,), ignorable, acceptances, (*steps,), left_out)
        explanations[group.finding.place] = Packed(explanation)
    return explanations


def _steps(walk: _Stepper, passed: Sequence[_Passed]) -> Iterator[PairedStep]:
    traces, source, target = walk.traces, walk.map.source, walk.map.target
    frames: dict[int, dict[str, ValuePair]] = {}
    pack = cache(Packed)
    for step, following in zip(passed, [*passed[1:], None], strict=True):
        point = step.point
        ours, theirs = traces.python.entry(step.ours.line).values, traces.javascript.entry(step.line).values
        now = {
            variable.python: ValuePair(label(variable.python), ours[variable.slot], theirs[variable.slot], walk.rules)
            for variable in point.variables
            if variable.slot in ours and variable.slot in theirs
        }
        known = frames.setdefault(step.theirs.frame, {})
        kept = {name for name in now.keys() & known.keys() if now[name].python == known[name].python}
        known.update(now)
        # A line that is reached and then runs is one step, and the end of a block that changed nothing is none.
        runs_next = (
            following and following.point.kind in ("after", "iteration") and following.point.piece is point.piece
        )
        ends_block = point.kind == "after" and source.last_descendant[point.statements[0].id] > point.statements[0].id
        if (point.kind == "before" and runs_next) or (ends_block and not now):
            continue
        yield PairedStep(
            "Finishes" if ends_block else _TITLES[point.kind].format(point.scope.name),
            source.text(point.statements[0]).partition("\n")[0] if point.piece else "",
            step.theirs.depth,
            _lines(source, point.statements[0]),
            _lines(target, point.statements[1]),
            {now[name].name: pack(now[name]) for name in sorted(now, key=lambda name: name in kept)},
            {pair.name: pack(pair) for name, pair in known.items() if name not in now},
            any(pair.differs for pair in now.values()),
        )


def _lines(program: Program, statement: Statement) -> Lines:
    return str(program.files[statement.file].path), statement.lines


def _divergence(finding: Finding, last: PairedStep | None, written: Sequence[ValuePair]) -> PairedStep:
    """The finding itself, as the last step."""
    places = (finding.source_file, finding.source_lines), (finding.target_file, finding.target_lines[:1])
    values = {pair.name: Packed(pair) for pair in written}
    earlier = (
        {name: pair for name, pair in {**last.values, **last.earlier}.items() if name not in values} if last else {}
    )
    return PairedStep(DIVERGES, finding.message, last.depth if last else 1, *places, values, earlier, True)
