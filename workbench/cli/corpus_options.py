"""What the commands that use a corpus share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from workbench.cli.common import PATH, printable

if TYPE_CHECKING:
    from workbench.naturalness.typos.locator import Typo
    from workbench.syntax.files import SourceFile

SHOWN_COLUMNS = 100  # On each side of a suspect.

corpus_option = click.option("--corpus", type=PATH, metavar="FILE", help="The corpus, in place of your default one.")


def warn_skipped(messages: Iterable[str]) -> None:
    for message in messages:
        click.echo(f"skipped: {printable(message)}", err=True)


def show_suspect(file: SourceFile, suspect: Typo, *, err: bool = False) -> None:
    from rich.cells import cell_len

    def shown(code: str) -> str:
        return printable(code.replace("\t", "    "))

    line, at = file.lines[suspect.line - 1], suspect.column - 1
    before, token = shown(line[max(0, at - SHOWN_COLUMNS) : at]), shown(suspect.token[:SHOWN_COLUMNS])
    label = click.style("typo", fg="red", bold=True) if suspect.confident else click.style("weak", fg="yellow")
    gutter, marks = " " * len(str(suspect.line)), "^" * max(1, cell_len(token))
    lines = [
        f"{printable(str(file.path))}:{suspect.line}:{suspect.column}: {label}: {printable(suspect.reason)}",
        f"  {suspect.line} | {before}{shown(line[at : at + 2 * SHOWN_COLUMNS])}".rstrip(),
        f"  {gutter} | {' ' * cell_len(before)}{click.style(marks, fg='red')} {printable(suspect.suggestion or '')}",
    ]
    click.echo("\n".join(line.rstrip() for line in lines), err=err)
