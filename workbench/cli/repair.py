"""`workbench repair`."""

from pathlib import Path
from typing import Any

import click

from workbench.cli.check_options import check_options, explore_option
from workbench.cli.common import PATH, json_option, printable, progress, say
from workbench.cli.edits_view import show_diff, written_fields, written_lines
from workbench.cli.opening import open_migration
from workbench.cli.pinpoint import present
from workbench.commands.repair import apply_fixes, repair, write_copy
from workbench.commands.shared.edited_files import check_output
from workbench.project.migration import Written
from workbench.repair import wording
from workbench.repair.job import MODEL_SECONDS, SECONDS, Repair


@click.command("repair")
@click.argument("source", type=PATH, required=False)
@click.argument("target", type=PATH, required=False)
@click.option("-o", "--output", type=PATH, help="Write the repaired port to this file or folder.")
@click.option("--apply", is_flag=True, help="Write the fixes into the port itself.")
@click.option("--model", help="Also ask this model: a name from `workbench models list`, a GGUF file or an address.")
@click.option(
    "--seconds",
    type=click.IntRange(1, 10**6),
    metavar="N",
    help=f"How long to search.  [default: {SECONDS:g}, or {MODEL_SECONDS:g} with a model]",
)
@explore_option
@check_options
@json_option
def command(
    source: Path | None,
    target: Path | None,
    output: Path | None,
    apply: bool,
    model: str | None,
    seconds: int | None,
    tests: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Propose fixes that the recorded calls prove, as a diff.

    Nothing is written without -o or --apply, and the verdict is that of the repaired port. With no paths, repairs the
    project that you are in.
    """
    with progress() as control, open_migration(source, target, tests, given, writes=apply) as migration:
        root = migration.subject().target_root
        if output:
            check_output(output, root)
        done = repair(migration, control, model, seconds)
        written = write_copy(done, root, output) if output else {}
        if apply:
            written |= apply_fixes(migration, done)
        if apply and done.fixes:
            migration.update_status(control)
    if not as_json:
        _show(done, written)
    return present(done.after, as_json, _fields(done, written))


def _fields(done: Repair, written: Written) -> dict[str, Any]:
    return {
        "verdict_before": done.before.verdict,
        "fixes": [fix.to_json() for fix in done.fixes],
        "diff": done.diff,
        "shortfall": wording.shortfall(done),
        **written_fields(written),
    }


def _show(done: Repair, written: Written) -> None:
    for fix in done.fixes:
        click.secho(printable(f"fix: {wording.title(fix)}"), bold=True)
        say(f"  {wording.evidence(fix)}", "")
        show_diff(fix.diff)
    lines = written_lines(written)
    if done.fixes and not written:
        lines.append("Nothing is written. Use --apply or -o to keep the fixes.")
    lines += filter(None, [wording.shortfall(done)])
    if done.fixes:
        lines.append("With the fixes, the port stands as follows.")
    say(*lines or ["There is nothing to repair."], "")
