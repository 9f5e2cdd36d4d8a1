"""`workbench pinpoint`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from workbench.cli.check_options import check_options
from workbench.cli.common import (
    EXIT_DIFFERS,
    EXIT_SAME,
    EXIT_UNKNOWN,
    PATH,
    json_option,
    print_json,
    printable,
    progress,
)
from workbench.cli.opening import open_migration
from workbench.commands.pinpoint import pinpoint
from workbench.pinpoint.report import Report


@click.command("pinpoint")
@click.argument("source", type=PATH, required=False)
@click.argument("target", type=PATH, required=False)
@check_options
@click.option("--fresh", is_flag=True, help="In a project, run the tests again even if nothing has changed.")
@json_option
def command(
    source: Path | None, target: Path | None, tests: Path | None, fresh: bool, as_json: bool, **given: Any
) -> int:
    """Compare a port with its Python, and locate each mistake.

    SOURCE is a Python file or package, and TARGET a JavaScript file or folder. With --tests, the calls that the tests
    make into SOURCE are replayed on TARGET. Without, both run as programs, and SOURCE's doctests count as tests.

    With no paths, checks the project that you are in and keeps the run in its history.
    """
    with progress() as control, open_migration(source, target, tests, given) as migration:
        report, extra = pinpoint(migration, control, fresh=fresh)
    return present(report, as_json, extra)


def present(report: Report, as_json: bool, extra: Mapping[str, Any] | None = None) -> int:
    """Prints the report, and returns the exit code."""
    if as_json:
        print_json({**report.to_json(), **(extra or {})})
        if report.reason:
            click.echo(f"unknown: {printable(report.reason)}", err=True)
    else:
        from workbench.cli.report_view import show_report

        show_report(report)
    return {"same": EXIT_SAME, "unknown": EXIT_UNKNOWN}.get(report.verdict, EXIT_DIFFERS)
