"""`workbench learn`."""

from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import EXIT_SAME, PATH, counted, json_option, print_json, progress, say
from workbench.cli.corpus_options import corpus_option, warn_skipped
from workbench.naturalness.corpus.learning import learn
from workbench.naturalness.engine import DEFAULT_ORDER, MAX_ORDER


@click.command("learn")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@corpus_option
@click.option(
    "--order",
    type=click.IntRange(2, MAX_ORDER),
    metavar="N",
    help=f"Make N tokens the corpus's longest n-gram. A new corpus has {DEFAULT_ORDER}.",
)
@json_option
def command(paths: tuple[Path, ...], corpus: Path | None, order: int | None, as_json: bool) -> int:
    """Add working Python and JavaScript to the corpus that `typos` compares with.

    A file that was learned before is replaced. One that does not compile is skipped.
    """
    with progress() as control:
        learned = learn(paths, corpus, control, order)
    warn_skipped(learned.skipped)
    if as_json:
        print_json({**asdict(learned), "corpus": str(learned.corpus)})
    else:
        unchanged = f"; {learned.unchanged:,} had not changed" if learned.unchanged else ""
        say(
            f"Learned {counted(len(learned.files), 'file')}, {counted(learned.tokens, 'token')}, "
            f"into {learned.corpus}{unchanged}"
        )
    return EXIT_SAME
