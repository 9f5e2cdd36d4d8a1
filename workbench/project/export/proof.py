"""The check that an export rests on, with all that it saw."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.recording import Call, Recording
from workbench.execution.runtimes import find_node
from workbench.execution.subject import Subject
from workbench.execution.values import encode
from workbench.execution.workspace import Workspace
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.acceptance.acceptor import Acceptor
from workbench.pinpoint.check import Memory, check_in
from workbench.pinpoint.comparison import Comparison
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.project.export.completeness import with_what_is_unported

# The modules and names of the functions that have changed since they were ported, which only a history can tell.
Outdated = Callable[[SourceMap], Collection[tuple[str, str]]]


@dataclass(frozen=True, eq=False)
class ExportProof:
    subject: Subject
    options: Options
    report: Report
    pairs: SourceMap
    comparisons: Sequence[Comparison]
    recordings: Sequence[bytes]  # One to a comparison.
    node: str

    def agreeing(self) -> Iterator[tuple[Comparison, Call, int]]:
        for comparison in self.comparisons:
            for index in sorted(comparison.call_states.passed if comparison.call_states else ()):
                yield comparison, comparison.recording.calls[index], index


class _Noting(Memory):
    def __init__(self) -> None:
        super().__init__()
        self.comparisons: list[Comparison] = []

    def note(self, comparison: Comparison) -> None:
        self.comparisons.append(comparison)


def _publishable(recording: Recording, *, is_strict: bool) -> bytes:
    """Without what is never compared and may name this machine's folders, such as the details of exceptions."""
    lines: list[bytes] = []
    for call, outcome in zip(recording.file.read_bytes().split(b"\n")[::2], recording.outcomes, strict=False):
        if b'"message"' in outcome:
            kind, name, parts, error = json.loads(outcome)
            if parts[2] == "exception" and not is_strict:
                del parts[2:4]
            outcome = encode(
                [kind, name, parts, {key: error[key] for key in ("type", "meant", "handle") if key in error}]
            )
        if b'"reads":' in call or call.startswith(b'{"run":'):
            call = encode({key: part for key, part in json.loads(call).items() if key not in ("reads", "run")})
        lines += call, outcome
    return b"\n".join([*lines, b""])


def prove(subject: Subject, options: Options, control: Control, outdated: Outdated) -> ExportProof:
    """No recording is taken from earlier checks."""
    subject, memory = replace(subject, project=subject.project or Path.cwd()), _Noting()
    with Workspace(subject, options.run, control) as workspace:
        report, pairs = check_in(workspace, replace(options, detailed=True), memory)
        recordings = [_publishable(each.recording, is_strict=each.port.is_strict) for each in memory.comparisons]
    if not all(comparison.call_states for comparison in memory.comparisons):
        cause = report.findings[0].message if report.findings else report.reason
        raise InputError(f"The port does not load ({cause}), so nothing is exported. Mend it first.")
    report = with_what_is_unported(report, pairs, Acceptor(subject.acceptance_file, options), outdated(pairs))
    node = find_node(options.run.node).release
    return ExportProof(subject, options, report, pairs, memory.comparisons, recordings, node)
