"""The main job: is the port the same, and if not, where is it wrong?"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.recording import PendingRecording, Recording
from workbench.execution.repeats import record_program
from workbench.execution.replay import Replayer
from workbench.execution.runtimes import find_node
from workbench.execution.subject import Subject, subject_of
from workbench.execution.suites import Suite
from workbench.execution.workspace import Workspace
from workbench.mapping.memo import Alignments
from workbench.mapping.pins import with_pins
from workbench.mapping.source_map import SourceMap, build_map
from workbench.pinpoint.acceptance.acceptor import Acceptor
from workbench.pinpoint.comparison import Comparison, OutdatedRecordingError
from workbench.pinpoint.details.container import FindingKey
from workbench.pinpoint.findings.built_ports import check_build_is_current
from workbench.pinpoint.findings.grouping import ranked
from workbench.pinpoint.findings.summary import summarize_findings
from workbench.pinpoint.options import Options
from workbench.pinpoint.parity.table import list_parity
from workbench.pinpoint.report import Finding, Report
from workbench.syntax.files import SourceFile
from workbench.syntax.program import javascript_program, python_program

_SEVERITY = ("same", "unknown", "differs", "syntax-error")


class Memory:
    """What a check may take from earlier ones. This one remembers nothing."""

    def __init__(self) -> None:
        self.alignments = Alignments()

    def recall(self, workspace: Workspace, suite: Suite) -> Recording | None:
        return None

    def keep(self, workspace: Workspace, suite: Suite, recording: Recording) -> None:
        return None

    def is_trusted(self, suite: Suite) -> bool:
        """Whether a recording that it recalls was made just now, and so cannot be out of date."""
        return False

    def note(self, comparison: Comparison) -> None:
        """Hears of each comparison once it is made."""


class Listening(Memory):
    """Passes everything on to another memory, and keeps the comparisons that a check makes."""

    def __init__(self, outer: Memory) -> None:
        super().__init__()
        self.outer, self.alignments, self.comparisons = outer, outer.alignments, list[Comparison]()

    def recall(self, workspace: Workspace, suite: Suite) -> Recording | None:
        return self.outer.recall(workspace, suite)

    def keep(self, workspace: Workspace, suite: Suite, recording: Recording) -> None:
        self.outer.keep(workspace, suite, recording)

    def is_trusted(self, suite: Suite) -> bool:
        return self.outer.is_trusted(suite)

    def note(self, comparison: Comparison) -> None:
        self.outer.note(comparison)
        self.comparisons.append(comparison)


def check_port(
    source: Path,
    target: Path,
    tests: Path | None = None,
    options: Options | None = None,
    control: Control | None = None,
) -> Report:
    """Compares a Python file or package with its port. Raises a WorkbenchError where it cannot."""
    subject = subject_of(source, target, tests)
    report = check(subject, options or Options(), control or Control(), Memory())[0]
    return summarize_findings(report, subject.target)


def map_subject(subject: Subject, names: Mapping[str, str], alignments: Alignments) -> SourceMap:
    source = python_program(subject.source_root, subject.source)
    target = javascript_program(subject.target_root, subject.target)
    return with_pins(build_map(source, target, names, alignments), subject.pins)


def check(subject: Subject, options: Options, control: Control, memory: Memory) -> tuple[Report, SourceMap]:
    with Workspace(subject, options.run, control) as workspace:
        report, source_map = check_in(workspace, options, listener := Listening(memory))
    return replace(report, parity=list_parity(source_map, listener.comparisons)), source_map


def check_in(
    workspace: Workspace, options: Options, memory: Memory, *, as_program: bool = True
) -> tuple[Report, SourceMap]:
    """With `as_program`, a SOURCE that has no tests but its doctests also runs as a program.

    Without it, a port that no test calls has nothing against it yet, and the caller must compare calls of its own.
    """
    acceptor = Acceptor(workspace.subject.acceptance_file, options)
    report, pairs = _compare_all(workspace, options, memory, acceptor, as_program=as_program)
    acceptor.save_bindings(pairs)
    report = check_build_is_current(report, workspace.target)
    return replace(report, notes=(*report.notes, *acceptor.list_notes()), python=workspace.interpreter), pairs


def _compare_all(
    workspace: Workspace, options: Options, memory: Memory, acceptor: Acceptor, *, as_program: bool
) -> tuple[Report, SourceMap]:
    subject, control = workspace.subject, workspace.control
    # The first suite runs while the map is made.
    begun = [_begin(workspace, suite, memory) for suite in subject.suites[:1]]
    find_node(options.run.node)
    pairs = map_subject(subject, options.run.names, memory.alignments)
    reports = []
    for suite in subject.suites:
        recording = begun.pop() if begun else _begin(workspace, suite, memory)
        reports += _compare_suite(workspace, pairs, options, memory, acceptor, suite, recording)
    if subject.tests and not reports:
        reason = f"The tests in {subject.tests[0].path} make no call into {subject.source_root}."
        return Report("unknown", reason=f"{reason} Check that they import it, and not another copy."), pairs
    # A package that has only explored calls may have no module to run.
    is_program = _is_also_a_program(subject, reports[0]) if reports else not subject.explored or _has_main(subject)
    if as_program and not subject.tests and is_program:
        control.report("Running the Python")
        program = _compare_programs(workspace, pairs, options, memory, acceptor, alone=not reports)
        # With doctests, those give the coverage, since the program may call nothing.
        reports += [
            replace(program, unreached_source=reports[0].unreached_source, unreached_target=reports[0].unreached_target)
            if reports
            else program
        ]
    for suite in subject.explored:
        reports += _compare_suite(workspace, pairs, options, memory, acceptor, suite, _begin(workspace, suite, memory))
    if not reports:
        return Report("unknown", reason="No test calls SOURCE. Give its tests.") if as_program else Report(
            "same"
        ), pairs
    report = reduce(_combine, reports)
    unparsed = [str(subject.target[number].path) for number in sorted(pairs.target.unparsed)]
    if unparsed and report.verdict != "syntax-error":
        note = f"The workbench cannot parse these, so it can neither trace nor measure them: {', '.join(unparsed)}."
        report = replace(report, notes=(*report.notes, note))
    return report, pairs


def _begin(workspace: Workspace, suite: Suite, memory: Memory) -> Recording | PendingRecording:
    workspace.control.report("Running the Python tests")
    return memory.recall(workspace, suite) or PendingRecording(workspace, suite)


def _compare_suite(
    workspace: Workspace,
    pairs: SourceMap,
    options: Options,
    memory: Memory,
    acceptor: Acceptor,
    suite: Suite,
    begun: Recording | PendingRecording,
) -> list[Report]:
    """No report, if the suite makes no call."""
    if isinstance(begun, Recording):
        try:
            comparison = Comparison(
                Replayer(workspace, begun, pairs), options, acceptor, suite=suite, reused=not memory.is_trusted(suite)
            )
            return [_made(comparison, memory)] if begun.calls else []
        except OutdatedRecordingError:
            workspace.control.report("Running the Python tests")
            begun = PendingRecording(workspace, suite)
    recording = begun.finish()
    memory.keep(workspace, suite, recording)
    return (
        [_made(Comparison(Replayer(workspace, recording, pairs), options, acceptor, suite=suite), memory)]
        if recording.calls
        else []
    )


def _made(comparison: Comparison, memory: Memory) -> Report:
    report = comparison.report()
    memory.note(comparison)
    return report


def _is_also_a_program(subject: Subject, doctests: Report) -> bool:
    """Not so a package, or a module whose main program only runs its doctests."""
    only_tests = re.search(r"\btestmod\(", subject.source[0].text)
    return len(subject.source) == len(subject.target) == 1 and doctests.verdict != "syntax-error" and not only_tests


def _has_main(subject: Subject) -> bool:
    return len(subject.source) == 1 or any(file.path.stem in ("__main__", "main") for file in subject.source)


def _compare_programs(
    workspace: Workspace, pairs: SourceMap, options: Options, memory: Memory, acceptor: Acceptor, *, alone: bool
) -> Report:
    ours = _main_file(workspace.source, workspace.subject.source_root, ("__main__", "main"))
    theirs = _main_file(workspace.target, workspace.subject.target_root, ("main", "index", "__main__"))
    port = Replayer(workspace, record_program(workspace, ours), pairs, theirs)
    return _made(Comparison(port, options, acceptor, check_entries=alone), memory)


def _main_file(files: Sequence[SourceFile], root: Path, stems: Sequence[str]) -> int:
    top = {file.path.stem: number for number, file in enumerate(files) if file.path.parent == root}
    found = 0 if len(files) == 1 else next((top[stem] for stem in stems if stem in top), None)
    if found is None:
        raise InputError(
            f"{root} has no {' or '.join(stems[:2])} module to run as a program. Give its tests with --tests."
        )
    return found


def _combine(first: Report, second: Report) -> Report:
    places: dict[FindingKey, Finding] = {}
    for finding in (*first.findings, *second.findings):
        key = finding.place
        places[key] = places[key].with_calls_of(finding) if key in places else finding
    verdict = max(first.verdict, second.verdict, key=_SEVERITY.index)
    return Report(
        verdict,
        Counter(first.calls) + Counter(second.calls),
        ranked(places.values()),
        first.skipped + second.skipped,
        _in_both(first.unreached_source, second.unreached_source),
        _in_both(first.unreached_target, second.unreached_target),
        (first.reason or second.reason) if verdict == "unknown" else None,
        tuple(dict.fromkeys(first.notes + second.notes)),
        first.reach | second.reach,
        first.details | second.details,
        manifest=first.manifest | second.manifest,
        conventions={**first.conventions, **second.conventions},
    )


def _in_both(first: Mapping[str, Sequence[int]], second: Mapping[str, Sequence[int]]) -> dict[str, tuple[int, ...]]:
    common = {file: tuple(sorted(set(lines).intersection(second.get(file, ())))) for file, lines in first.items()}
    return {file: lines for file, lines in common.items() if lines}
