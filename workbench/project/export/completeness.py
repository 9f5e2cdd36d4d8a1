"""A package stands for all of the Python, and not only for the part that the tests call."""

from collections.abc import Collection
from dataclasses import replace

from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.acceptance.acceptor import Acceptor
from workbench.pinpoint.findings.source_lines import missing_function
from workbench.pinpoint.report import Report
from workbench.project.status.functions import listed_scopes
from workbench.project.status.outdated import OUTDATED


def with_what_is_unported(
    report: Report, pairs: SourceMap, acceptor: Acceptor, outdated: Collection[tuple[str, str]]
) -> Report:
    """`outdated` has the modules and names of the functions that have changed since they were ported."""
    placed = {(finding.source_file, finding.source_lines[:1]) for finding in report.findings}
    unparsed = pairs.source.unparsed or pairs.target.unparsed
    missing = [
        finding
        for scope, _, name in (() if unparsed else listed_scopes(pairs.source))
        if scope.kind != "module" and scope.id not in pairs.scopes and scope.id not in report.reach.entered
        if not acceptor.is_unported_accepted(name)
        if (finding := missing_function(pairs, scope, name, "is not defined"))
        if (finding.source_file, finding.source_lines[:1]) not in placed
    ]
    if missing:
        return replace(report, verdict="differs", findings=(*report.findings, *missing), reason=None)
    if outdated and report.verdict == "same":
        module, name = min(outdated)
        more = (
            f" So have {len(outdated) - 1} more, which `workbench status` lists after a check."
            if len(outdated) > 1
            else ""
        )
        return replace(report, verdict="unknown", reason=f"`{name}` in {module} has {OUTDATED}.{more}")
    return report
