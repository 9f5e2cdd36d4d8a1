"""`workbench map`."""

from contextlib import nullcontext
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli.check_options import pair_option
from workbench.cli.common import EXIT_SAME, PATH, explicit_paths, json_option, open_project, print_json, progress, say
from workbench.commands.map import map_port, write_maps
from workbench.mapping.source_map import LinePiece, SourceMap
from workbench.project.migration import GivenFiles
from workbench.syntax.files import SourceFile

if TYPE_CHECKING:
    from workbench.mapping.by_model import Method


@click.command("map")
@click.argument("source", type=PATH, required=False)
@click.argument("target", type=PATH, required=False)
@pair_option
@click.option("--write", is_flag=True, help="Save a Source Map v3 file, NAME.map, beside each JavaScript file.")
@click.option(
    "--link", is_flag=True, help="Save it, and add the comment by which `node --enable-source-maps` finds it."
)
@click.option("--model", help="A name from `workbench models list`, a GGUF file or an address.")
@click.option(
    "--method",
    type=click.Choice(["structure", "model", "both"]),
    help="What maps. With --model the default is both: the model decides only what the structure leaves unsure.",
)
@json_option
def command(
    source: Path | None,
    target: Path | None,
    pair: dict[str, str],
    write: bool,
    link: bool,
    model: str | None,
    method: Method | None,
    as_json: bool,
) -> int:
    """Show which JavaScript lines port which Python lines. Neither program is run. In a project, give no paths."""
    if method in ("model", "both") and not model:
        raise click.UsageError(f"`--method {method}` needs --model.", click.get_current_context())
    paths = explicit_paths(source, target)
    with progress() as control, nullcontext(GivenFiles(*paths)) if paths else open_project() as migration:
        pairs, confidences = map_port(migration, control, pair, model, method or "both")
        written = write_maps(migration, pairs, link=link) if write or link else []
    if as_json:
        pieces = pairs.pieces_json()
        for piece, confidence in zip(pieces, confidences, strict=False):
            piece["confidence"] = confidence
        print_json({"pieces": pieces, "written": list(map(str, written))})
    elif written:
        say(*(f"Wrote {path}" for path in written))
    else:
        _show(pairs, dict(zip(pairs.line_pieces, confidences, strict=False)))
    return EXIT_SAME


def _show(pairs: SourceMap, confidences: dict[LinePiece, float | None]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    from workbench.cli.report_view import MAX_LINE_LENGTH, new_console, print_trimmed, text

    def cell(file: SourceFile, lines: tuple[int, ...]) -> Text:
        shown = (
            text(f"{line:>4} ", "blue") + text(file.lines[line - 1].expandtabs(4).rstrip()[:MAX_LINE_LENGTH])
            for line in lines
        )
        return Text("\n").join(shown)

    console = new_console()
    for files, pieces in groupby(pairs.line_pieces, key=lambda piece: (piece.source_file, piece.target_file)):
        ours, theirs = pairs.source.files[files[0]], pairs.target.files[files[1]]
        table = Table(box=box.MINIMAL)
        for file in (ours, theirs):
            table.add_column(text(str(file.path)), overflow="fold")
        if confidences:
            table.add_column("model", justify="right")
        for piece in pieces:
            sure = [] if (confidence := confidences.get(piece)) is None else [f"{confidence:.0%}"]
            table.add_row(cell(ours, piece.source_lines), cell(theirs, piece.target_lines), *sure)
        print_trimmed(console, table)
    if not pairs.pieces:
        console.print("No statement of the port corresponds to one of the Python.")
