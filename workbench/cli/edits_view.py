"""Diffs and written files, as the commands that edit a port show them."""

import click

from workbench.cli.common import printable
from workbench.project.migration import Written

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def written_fields(written: Written) -> dict[str, list[str]]:
    return {"written": list(map(str, written)), "backups": [str(backup) for backup in written.values() if backup]}


def written_lines(written: Written) -> list[str]:
    return [
        f"Wrote {path}; what was there is now {backup}" if backup else f"Wrote {path}"
        for path, backup in written.items()
    ]


def show_diff(diff: str) -> None:
    for line in diff.split("\n"):
        click.secho(printable(line), fg=_COLOURS.get(line[:1]))
