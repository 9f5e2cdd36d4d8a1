"""The findings as a reader gets them: on the lines of the sources, and with all that is missing said once."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.pinpoint.findings.built_ports import move_findings_to_sources
from workbench.pinpoint.report import Finding, Report
from workbench.syntax.files import SourceFile

MAX_NAMED = 8
_UNDEFINED = " is not defined in the port"


def _merge_missing(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    missing = [finding for finding in findings if finding.kind == "missing" and _UNDEFINED in finding.message]
    if len(missing) <= MAX_NAMED:  # A finding that suggests another name for its function then stays.
        missing = [finding for finding in missing if finding.message.endswith(_UNDEFINED)]
    if len(missing) < 2:
        return tuple(findings)
    names = list(dict.fromkeys(finding.message.partition(_UNDEFINED)[0] for finding in missing))
    more = f" and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
    merged = replace(
        missing[0],
        message=f"the port covers only part of what the tests use. It lacks {', '.join(names[:MAX_NAMED])}{more}",
        calls_broken=sum(finding.calls_broken for finding in missing),
    )
    return *(finding for finding in findings if finding not in missing), merged


def summarize_findings(report: Report, files: Sequence[SourceFile]) -> Report:
    """`files` are the port's. `repair` and the window work on the findings as they were before."""
    return move_findings_to_sources(replace(report, findings=_merge_missing(report.findings)), files)
