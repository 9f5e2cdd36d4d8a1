"""`workbench polish`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from workbench.cli.check_options import check_options
from workbench.cli.common import PATH, json_option, printable, progress, say
from workbench.cli.edits_view import show_diff, written_fields, written_lines
from workbench.cli.opening import open_migration
from workbench.cli.pinpoint import present
from workbench.commands.polish import apply_rewrites, polish, undo_rewrites, write_copy
from workbench.commands.shared.edited_files import check_output
from workbench.polish.job import ATTEMPTS, Polish
from workbench.project.migration import Written
from workbench.repair.job import diff_of


@click.command("polish")
@click.argument("source", type=PATH, required=False)
@click.argument("target", type=PATH, required=False)
@click.option("--model", help="A name from `workbench models list`, a GGUF file or an address.")
@click.option("--apply", is_flag=True, help="Write the rewrites into the port itself.")
@click.option("-o", "--output", type=PATH, help="Write the polished port to this file or folder.")
@click.option("--only", multiple=True, metavar="FUNCTION", help="Take only this function, as the port names it.")
@click.option("--attempts", type=click.IntRange(1, 100), default=ATTEMPTS, help="How often each function may be tried.")
@click.option("--undo", is_flag=True, help="Put back what --apply replaced.")
@check_options
@json_option
def command(
    source: Path | None,
    target: Path | None,
    model: str | None,
    apply: bool,
    output: Path | None,
    only: tuple[str, ...],
    attempts: int,
    undo: bool,
    tests: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Have a model rewrite a port that passes into plainer JavaScript, a function at a time.

    A rewrite is proposed only if it is simpler, and the recorded and generated calls all agree. Nothing is written
    without --apply or -o. With no paths, polishes the project that you are in.
    """
    if undo and (apply or output):
        raise click.UsageError("--undo goes with neither --apply nor -o.")
    with progress() as control, open_migration(source, target, tests, given, writes=apply or undo) as migration:
        if undo:
            undone = undo_rewrites(migration, only)
            written, report = undone.written, migration.check(control)[0]
        else:
            if output:
                check_output(output, migration.subject().target_root)
            done = polish(migration, control, model, only, attempts)
            written, report = write_copy(done, output) if output else {}, done.report
            if apply and done.rewrites:
                written |= apply_rewrites(migration, done)
                migration.update_status(control)
    if undo and not as_json:
        show_diff(undone.diff)
        say(f"Put back {', '.join(undone.functions)}.", *written_lines(written), "")
    elif not as_json:
        _show(done, written, is_applied=apply)
    fields = {"undone": undone.functions, "diff": undone.diff} if undo else _fields(done)
    return present(report, as_json, {**fields, **written_fields(written)})


def _fields(done: Polish) -> dict[str, Any]:
    return {
        "model": done.model,
        "rewrites": [rewrite.to_json() for rewrite in done.rewrites],
        "left": list(map(asdict, done.left)),
        "diff": diff_of(done.original, done.polished),
    }


def _show(done: Polish, written: Written, *, is_applied: bool) -> None:
    for rewrite in done.rewrites:
        click.secho(printable(f"polished: {rewrite.function}"), bold=True)
        say(f"  {rewrite.evidence}", "")
        show_diff(rewrite.diff)
    lines = [*(f"left: {each.function}: {each.reason}" for each in done.left), done.summary, *written_lines(written)]
    if done.rewrites and is_applied:
        lines.append("`workbench polish --undo`, with the same paths, puts them back; `--only` names one.")
    elif done.rewrites and not written:
        lines.append("Nothing is written. Use --apply or -o to keep the rewrites.")
    say(*lines, "")
