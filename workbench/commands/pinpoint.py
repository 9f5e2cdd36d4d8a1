"""Checking a port, and locating its mistakes."""

from typing import Any

from workbench.control import Control
from workbench.pinpoint.findings.summary import summarize_findings
from workbench.pinpoint.report import Report
from workbench.project.migration import Migration


def pinpoint(migration: Migration, control: Control, *, fresh: bool = False) -> tuple[Report, dict[str, Any]]:
    """With `fresh`, a project runs its tests again even if nothing has changed."""
    report, run = migration.check(control, fresh=fresh)
    if report.findings and not migration.options.detailed:  # The window's steps are on the lines that ran.
        report = summarize_findings(report, migration.subject().target)
    return report, run
