"""`workbench status`."""

from collections.abc import Iterator
from pathlib import Path

import click

from workbench.cli.common import EXIT_DIFFERS, EXIT_SAME, PATH, json_option, open_project, print_json, printable
from workbench.project.status.junit import write_junit
from workbench.project.status.summary import Status, gravest

_COLOURS = {
    "same": "green",
    "differs": "red",
    "stale": "yellow",
    "unknown": "yellow",
    "accepted": "yellow",
    "not-translated": "magenta",
    "never-exercised": "cyan",
}
_LABELS = {state: click.style(f"{state.replace('-', ' '):<16}", fg=colour) for state, colour in _COLOURS.items()}


@click.command("status")
@click.option("--strict", is_flag=True, help="Also fail for functions that are accepted or never exercised.")
@click.option("--junit", type=PATH, metavar="FILE", help="Also write the status as JUnit XML.")
@json_option
def command(strict: bool, junit: Path | None, as_json: bool) -> int:
    """Show the state of each module and function of the project. Runs no code.

    Exits with 0 only if the last check still holds and found everything the same.
    """
    with open_project() as project:
        status = project.status()
    if junit:
        write_junit(status, junit, strict=strict)
    passes = status.passes(strict=strict)
    if as_json:
        modules = [
            {"module": name, "state": gravest(functions), "functions": [function.to_json() for function in functions]}
            for name, functions in status.modules.items()
        ]
        objection = status.objection and status.objection[1]
        print_json(
            {"passes": passes, "run": status.run, "objection": objection, "counts": status.counts, "modules": modules}
        )
    else:
        click.echo("\n".join(_lines(status)))
    return EXIT_SAME if passes else EXIT_DIFFERS


def _lines(status: Status) -> Iterator[str]:
    for name, functions in status.modules.items():
        same = sum(function.state == "same" for function in functions)
        title = click.style(printable(name), bold=True)
        yield f"{_LABELS[gravest(functions)]} {title}  ({same} of {len(functions)} the same)"
        for function in functions:
            detail = f"  ({printable(function.detail)})" if function.detail else ""
            yield f"{_LABELS[function.state]}   {printable(function.name)}{detail}"
    counts = ", ".join(f"{count:,} {state.replace('-', ' ')}" for state, count in status.counts.items() if count)
    yield f"\nFunctions: {counts or 'none'}."
    if status.objection:
        state, why = status.objection
        remedy = "Run `workbench pinpoint`" if state == "stale" else f"`workbench history show {status.run}` says why"
        yield printable(f"The project: {why}. {remedy}.")
