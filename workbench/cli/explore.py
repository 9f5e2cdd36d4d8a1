"""`workbench explore`."""

from pathlib import Path
from typing import Any

import click

from workbench.cli.check_options import check_options
from workbench.cli.common import PATH, json_option, progress, say
from workbench.cli.opening import open_migration
from workbench.cli.pinpoint import present
from workbench.commands.explore import explore
from workbench.explore.saving import check_name, save_tests
from workbench.explore.search import SECONDS, effort_of


@click.command("explore")
@click.argument("source", type=PATH, required=False)
@click.argument("target", type=PATH, required=False)
@click.option(
    "--seconds",
    type=click.IntRange(1, 10**6),
    metavar="N",
    help=f"How long to generate inputs.  [default: {SECONDS:g}, or no limit with --count]",
)
@click.option("--count", type=click.IntRange(1), metavar="N", help="How many inputs to generate.")
@click.option("--seed", type=int, default=0, metavar="N", help="Another seed gives other inputs.")
@click.option("--save", type=PATH, help="Write the inputs that differ to this pytest file.")
@check_options
@json_option
def command(
    source: Path | None,
    target: Path | None,
    seconds: int | None,
    count: int | None,
    seed: int,
    save: Path | None,
    tests: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Compare a port with its Python on inputs that the tests never tried.

    Inputs are made from the tests' calls, the doctests, the annotations and the code itself. With no paths, explores
    the project that you are in, and keeps the inputs that differ for every later check.
    """
    effort = effort_of(seconds, count, seed)
    if save:
        check_name(save)
    with progress() as control, open_migration(source, target, tests, given) as migration:
        done, written = explore(migration, control, effort)
    backups = []
    if save and done.found:
        written, backups = [*written, save], list(filter(None, [save_tests(done.found, save)]))
    if not as_json and (written or save):
        lines = [f"Wrote {path}" for path in written] + [f"What was there is now {path}" for path in backups]
        say(*lines or [f"No generated input differs, so {save} is not written."], "")
    return present(done.report, as_json, {"written": list(map(str, written)), "backups": list(map(str, backups))})
