"""Checking a port on its tests, and then on inputs that they never tried."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.control import Control
from workbench.execution.subject import Subject, subject_of
from workbench.execution.workspace import Workspace
from workbench.explore.confirming import Confirmed
from workbench.explore.distances import Distance
from workbench.explore.explorer import Exploration, Explorer
from workbench.explore.search import Effort, effort_of
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.check import Listening, Memory, check_in
from workbench.pinpoint.comparison import Comparison
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report

BRIEFLY = Effort(seconds=3.0, count=1500, farthest=Distance.EDGE)
CALL_SECONDS = 1.0  # For confirming that the port hangs on a small input.
_NOTHING = "No generated call could be compared. Give tests with --tests, or annotate the parameters."


def explore_port(
    source: Path,
    target: Path,
    tests: Path | None = None,
    options: Options | None = None,
    control: Control | None = None,
    *,
    seconds: float | None = None,
    count: int | None = None,
    seed: int = 0,
) -> Report:
    """Compares a Python file or package with its port on generated inputs, as well as on its tests."""
    subject, effort = subject_of(source, target, tests), effort_of(seconds, count, seed)
    return explore(subject, options or Options(), effort, control or Control(), Memory()).report


def explore(subject: Subject, options: Options, effort: Effort, control: Control, memory: Memory) -> Exploration:
    """The report counts the generated calls with those of the tests."""
    with Workspace(subject, options.run, control) as workspace:
        tested, pairs = check_in(workspace, options, heard := Listening(memory), as_program=False)
        done = explore_after(tested, heard.comparisons, pairs, workspace, options, effort)
    report, compared = done.report, done.report.strength.generated_calls if done.report.strength else 0
    if agreed := compared - sum(each.finding.calls_broken for each in done.found):
        report = replace(report, calls={**report.calls, "passed": report.calls.get("passed", 0) + agreed})
    if report.verdict == "same" and not compared:
        report = replace(report, verdict="unknown", reason=_NOTHING)
    return replace(done, report=report)


def explore_after(
    report: Report,
    comparisons: Sequence[Comparison],
    pairs: SourceMap,
    checked: Workspace,
    options: Options,
    effort: Effort,
) -> Exploration:
    """Goes on from a check whose workspace is still open. The report's agreeing calls stay those of the tests."""
    if report.verdict == "syntax-error" or not all(each.call_states for each in comparisons):
        return Exploration(report)
    comparisons = [each for each in comparisons if not each.recording.is_program]
    safe = replace(options.run, guarded=True, call_seconds=min(options.run.call_seconds, CALL_SECONDS))
    with Workspace(checked.subject, safe, checked.control) as workspace:
        return Explorer(workspace, pairs, replace(options, run=safe), comparisons).explore(report, effort)


def is_worth_exploring(report: Report, subject: Subject, options: Options) -> bool:
    """Briefly, before a port is called done. Without tests, SOURCE is a program rather than something to call."""
    return options.explores and report.verdict == "same" and bool(subject.suites)


class ExploringCheck:
    """Stands in for `check`, and briefly explores a port that passes."""

    def __init__(self, *, is_whole: bool) -> None:
        """A port that is known to have untranslated places is not about to be called done."""
        self.is_whole = is_whole
        self.found: Sequence[Confirmed] = ()

    def __call__(
        self, subject: Subject, options: Options, control: Control, memory: Memory
    ) -> tuple[Report, SourceMap]:
        with Workspace(subject, options.run, control) as workspace:
            report, pairs = check_in(workspace, options, heard := Listening(memory))
            if self.is_whole and is_worth_exploring(report, subject, options):
                done = explore_after(report, heard.comparisons, pairs, workspace, options, BRIEFLY)
                report, self.found = done.report, done.found
        return report, pairs
