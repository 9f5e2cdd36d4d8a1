"""What to do next in a project, the most useful first."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.phrases import counted
from workbench.pinpoint.details.container import FindingKey
from workbench.pinpoint.report import Finding, Report
from workbench.project.status.outdated import OUTDATED
from workbench.project.status.summary import Status

Action = Literal["check", "translate", "sync", "finding", "calls", "open", "explore", "export"]


@dataclass(frozen=True)
class NextStep:
    action: Action
    text: str
    calls: int = 0  # That it holds up.
    places: tuple[tuple[str, int], ...] = ()
    findings: tuple[FindingKey, ...] = ()  # One for each of the places.


def next_steps(
    status: Status,
    report: Report | None,
    modules: Sequence[str],
    ported: Collection[str],
    gaps: Mapping[str, Mapping[int, str]],
) -> Iterator[NextStep]:
    """`modules` is in import order. `gaps` has, for each of them, what has no rule at which line."""
    functions = [function for name in modules for function in status.modules.get(name, ())]
    is_stale = bool(status.objection and status.objection[0] == "stale")
    if ported and is_stale and status.objection:
        why = status.objection[1]
        if why.endswith(".py changed") and why.removesuffix(" changed") in ported:
            yield NextStep("sync", f"Bring the port in step: {why}")
        yield NextStep("check", f"Check the port: {why}")
    if outdated := [each for each in functions if each.detail == OUTDATED]:
        text = f"Bring {counted(len(outdated), 'function')} in step with the Python, such as `{outdated[0].name}`"
        yield NextStep("sync", text, places=tuple((each.module, each.line) for each in outdated))
    unported = [
        name
        for name in modules
        if name not in ported and any(each.state == "not-translated" for each in status.modules.get(name, ()))
    ]
    if unported:
        text = f"Translate {counted(len(unported), 'module')} with no port"
        yield NextStep("translate", text, places=tuple((name, 0) for name in unported))
    yield from sorted(_from_report(report) if report else (), key=lambda step: -step.calls)
    if missing := [each for each in functions if each.state == "not-translated" and each.module in ported]:
        text = f"Add {counted(len(missing), 'function')} that the port lacks, such as `{missing[0].name}`"
        yield NextStep("sync", text, places=tuple((each.module, each.line) for each in missing))
    by_cause: dict[str, list[tuple[str, int]]] = {}
    for name in modules:
        for line, what in gaps.get(name, {}).items():
            by_cause.setdefault(what, []).append((name, line))
    for what, places in by_cause.items():
        yield NextStep("open", f"Write by hand what has no rule: `{what}`", places=tuple(places))
    if report and report.reason and not (report.findings or report.skipped or is_stale):
        yield NextStep("check", report.reason)
    if report and report.verdict == "same" and not is_stale:
        yield NextStep("export", "Export the package: every compared call agrees")
        yield NextStep("explore", "Explore inputs that the tests never tried")
    if untested := [each for each in functions if each.state == "never-exercised"]:
        text = f"Write tests for {counted(len(untested), 'function')} that no call reaches"
        yield NextStep("open", text, places=tuple((each.module, each.line) for each in untested))


def _from_report(report: Report) -> Iterator[NextStep]:
    causes: dict[object, list[Finding]] = {}
    for finding in report.findings:
        # Two values that differ need have nothing in common, but one exception or missing name in two places does.
        is_general = finding.kind in ("exception", "missing", "syntax")
        causes.setdefault(finding.cause_id or (finding.message if is_general else finding.place), []).append(finding)
    for findings in causes.values():
        yield NextStep(
            "finding",
            findings[0].cause or findings[0].message,
            sum(finding.calls_broken for finding in findings),
            tuple((finding.target_file, next(iter(finding.target_lines), 0)) for finding in findings),
            tuple(finding.place for finding in findings),
        )
    for reason in dict.fromkeys(skipped.reason for skipped in report.skipped):
        calls = sum(skipped.count for skipped in report.skipped if skipped.reason == reason)
        if reason != "the port does not load":
            yield NextStep("calls", f"Look at the calls that were not compared: {reason}", calls)
