"""`workbench sync`."""

from dataclasses import asdict
from difflib import unified_diff
from pathlib import Path
from typing import Any

import click

from workbench.cli.check_options import check_options, data_option, explore_option
from workbench.cli.common import EXIT_DIFFERS, PATH, counted, json_option, printable, progress, say
from workbench.cli.edits_view import show_diff, written_fields, written_lines
from workbench.cli.opening import open_migration
from workbench.cli.pinpoint import present
from workbench.commands.sync import Synced, sync
from workbench.translate.data.omissions import create_data_fields
from workbench.translate.merging.merge import Resolution


@click.command("sync")
@click.argument("source", type=PATH, required=False)
@click.argument("target", type=PATH, required=False)
@click.option("--keep", multiple=True, metavar="FUNCTION", help="Settle this conflict by keeping your version.")
@click.option("--replace", multiple=True, metavar="FUNCTION", help="Settle it by taking the new translation.")
@data_option
@explore_option
@check_options
@json_option
def command(
    source: Path | None,
    target: Path | None,
    keep: tuple[str, ...],
    replace: tuple[str, ...],
    tests: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Bring a port in step with its Python, and keep your edits. Then check it.

    What has changed is translated again and merged with the port. Where you changed the same lines, your version stays
    and the conflict is shown. FUNCTION may be * for all of them. With no paths, works on the project that you are in.
    """
    resolutions: dict[str, Resolution] = {**dict.fromkeys(replace, "replace"), **dict.fromkeys(keep, "keep")}
    with progress() as control, open_migration(source, target, tests, given, writes=True) as migration:
        done = sync(migration, control, resolutions)
    remedy = "Edit yours to match and give `--keep FUNCTION`, or take the new one with `--replace FUNCTION`."
    return present_sync(done, as_json, remedy)


def present_sync(done: Synced, as_json: bool, remedy: str) -> int:
    if not as_json:
        _show(done, remedy)
    steps = [{"file": str(path), **asdict(step)} for path, step in done.steps]
    fields = {"functions": steps, **written_fields(done.written), **create_data_fields(done.data_files)}
    status = present(done.report, as_json, fields)
    return status or (EXIT_DIFFERS if done.conflicts else status)


def _show(done: Synced, remedy: str) -> None:
    for path, step in done.conflicts:
        click.secho(printable(f"conflict: {path}: {step.name}"), bold=True)
        sides = step.mine.split("\n"), step.theirs.split("\n")
        show_diff("\n".join([*unified_diff(*sides, "yours", "the new translation", lineterm="", n=1000), ""]))
    lines = [f"{step.outcome:<8} {path}: {step.name}" for path, step in done.steps if step.outcome != "conflict"]
    lines += written_lines(done.written)
    if done.conflicts:
        lines.append(f"{counted(len(done.conflicts), 'conflict')}, where your version stays. {remedy}")
    say(*lines or ["The port is in step already."], "")
