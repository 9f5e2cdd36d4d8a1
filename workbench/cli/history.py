"""`workbench history`."""

from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import EXIT_SAME, PATH, counted, json_option, open_project, print_json, say
from workbench.project.history import timeline
from workbench.project.history.database import Row
from workbench.project.history.wording import local_time, run_lines, summary

ENTRY = click.IntRange(1, timeline.LAST_ID - 1)


@click.group("history", invoke_without_command=True)
@json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List, show, diff, restore and prune the project's revisions and runs. By itself, lists."""
    if context.invoked_subcommand is None:
        context.invoke(list_entries, as_json=as_json)


def _summary(entry: Row) -> str:
    return f"{entry['id']:>6}  {local_time(entry)}  {summary(entry)}"


@command.command("list")
@click.argument("file", type=PATH, required=False)
@click.option(
    "--limit", type=click.IntRange(1, 10**6), default=timeline.PAGE, show_default=True, help="How many entries."
)
@click.option("--before", type=ENTRY, metavar="ID", help="Start below this entry.")
@json_option
def list_entries(file: Path | None, limit: int, before: int | None, as_json: bool) -> int:
    """List the newest revisions and runs, or the revisions of one FILE."""
    with open_project() as project:
        project.notice_edits()
        entries = timeline.page(
            project.database, project.name_of(file) if file else None, before or timeline.LAST_ID, limit + 1
        )
    more = entries[limit - 1]["id"] if len(entries) > limit else None
    if as_json:
        print_json({"entries": entries[:limit], "next": more})
    else:
        say(
            *map(_summary, entries[:limit]),
            *([f"Older entries: add `list --before {more}`"] if more else []),
            *(["No entries."] if not entries else []),
        )
    return EXIT_SAME


@command.command("show")
@click.argument("number", metavar="ID", type=ENTRY)
@click.option("--prompt", is_flag=True, help="Show what the model was asked, in place of the text.")
@json_option
def show(number: int, prompt: bool, as_json: bool) -> int:
    """Show a revision's text, or a run's findings and timings."""
    with open_project() as project:
        entry = timeline.details(project.database, number)
    if as_json:
        print_json(entry)
    elif entry["kind"] == "run":
        say(_summary(entry).strip(), *run_lines(entry))
    else:
        text = entry["prompt"] or "No model made this revision." if prompt else entry["text"] or ""
        say(_summary(entry).strip(), "", *text.replace("\r\n", "\n").removesuffix("\n").split("\n"))
    return EXIT_SAME


@command.command("diff")
@click.argument("first", metavar="ID", type=ENTRY)
@click.argument("second", metavar="[ID]", type=ENTRY, required=False)
@json_option
def diff(first: int, second: int | None, as_json: bool) -> int:
    """Show what a revision changed, or the difference between two."""
    with open_project() as project:
        text = project.revisions.diff(first, second)
    print_json({"diff": text}) if as_json else say(*(text or "No difference.").split("\n"))
    return EXIT_SAME


@command.command("restore")
@click.argument("number", metavar="ID", type=ENTRY)
@json_option
def restore(number: int, as_json: bool) -> int:
    """Put a revision back into its file. What is there now stays in the history."""
    with open_project() as project:
        path, revision = project.revisions.restore(number)
    print_json({"path": path, "revision": revision}) if as_json else say(f"{path} is now as in revision {number}.")
    return EXIT_SAME


@command.command("prune")
@click.option(
    "--keep",
    type=click.IntRange(1, 10**9),
    required=True,
    help="How many runs, and versions of each file, always stay.",
)
@click.option(
    "--older-than", type=click.IntRange(0, 10**5), default=0, metavar="DAYS", help="Remove only entries this old."
)
@click.option("--dry-run", is_flag=True, help="Only count what would go.")
@json_option
def prune(keep: int, older_than: int, dry_run: bool, as_json: bool) -> int:
    """Remove old revisions and runs for good."""
    with open_project() as project:
        pruned = timeline.prune(project.database, keep, older_than, dry_run=dry_run)
    if as_json:
        print_json({**asdict(pruned), "dry_run": dry_run})
    else:
        verb = "Would remove" if dry_run else "Removed"
        say(f"{verb} {counted(pruned.revisions, 'revision')} and {counted(pruned.runs, 'run')}.")
    return EXIT_SAME
