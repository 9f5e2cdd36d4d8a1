"""`workbench corpus`."""

from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import EXIT_SAME, PATH, counted, json_option, print_json, progress, say
from workbench.cli.corpus_options import corpus_option
from workbench.naturalness.corpus import exchange, learning
from workbench.naturalness.corpus.corpus import Corpus
from workbench.naturalness.lexing.languages import LANGUAGES


@click.group("corpus")
def command() -> None:
    """Look into the corpus of working code, and exchange its model as ARPA."""


@command.command("info")
@corpus_option
@click.option("--verify", is_flag=True, help="Read the whole file, and check every checksum.")
@json_option
def info(corpus: Path | None, verify: bool, as_json: bool) -> int:
    """Show where the corpus is and how much it holds."""
    opened = Corpus.open(path := corpus or learning.default_path())
    if verify:
        opened.verify()
    held = {
        name: {
            "files": len(opened.documents_in(language)),
            "tokens": opened.tokens_in(language),
            "ngrams": sum(map(opened.models(language).words.ngrams, range(1, opened.order + 1))),
        }
        for name, language in LANGUAGES.items()
    }
    size = path.stat().st_size
    if as_json:
        print_json(
            {
                "corpus": str(path),
                "order": opened.order,
                "bytes": size,
                "languages": held,
                "files": list(opened.documents),
            }
        )
    else:
        say(f"{path}: order {opened.order}, {size / 1e6:.1f} MB{', intact' if verify else ''}")
        for name, counts in held.items():
            say(
                f"  {name:<12}{counted(counts['files'], 'file')}, {counted(counts['tokens'], 'token')}, "
                f"{counted(counts['ngrams'], 'n-gram')}"
            )
    return EXIT_SAME


def _done(as_json: bool, message: str, **fields: object) -> int:
    if as_json:
        print_json(fields)
    else:
        say(message)
    return EXIT_SAME


@command.command("forget")
@click.argument("paths", metavar="PATH...", type=PATH, nargs=-1, required=True)
@corpus_option
@json_option
def forget(paths: tuple[Path, ...], corpus: Path | None, as_json: bool) -> int:
    """Take files, or all that was learned from a folder, out of the corpus."""
    with progress() as control:
        names = learning.forget(paths, corpus, control)
    return _done(as_json, f"Forgot {counted(len(names), 'file')}", files=names)


@command.command("rebuild")
@corpus_option
@json_option
def rebuild(corpus: Path | None, as_json: bool) -> int:
    """Count the models again from the tokens that the corpus keeps."""
    with progress() as control:
        learning.rebuild(path := corpus or learning.default_path(), control)
    return _done(as_json, f"Rebuilt {path}", corpus=str(path))


@command.command("export")
@click.argument("output", type=PATH)
@corpus_option
@click.option(
    "--language", type=click.Choice(list(LANGUAGES)), default="python", show_default=True, help="Whose model."
)
@click.option(
    "--text", "as_text", is_flag=True, help="Write the tokens, a file to a line, for another toolkit to learn."
)
@click.option("--force", is_flag=True, help="Replace OUTPUT if it exists.")
@json_option
def export(output: Path, corpus: Path | None, language: str, as_text: bool, force: bool, as_json: bool) -> int:
    """Write the model as an ARPA file, the format of MITLM and KenLM."""
    with progress() as control:
        opened = learning.open_corpus(corpus, control)
        control.report(f"Writing {output}")
        exchange.export(opened, LANGUAGES[language], output, as_text=as_text, replace=force)
    return _done(as_json, f"Wrote {output}", written=str(output))


@command.command("score")
@click.argument("paths", metavar="FILE...", type=PATH, nargs=-1, required=True)
@corpus_option
@click.option("--arpa", type=PATH, metavar="FILE", help="Score with this ARPA model in place of a corpus.")
@json_option
def score(paths: tuple[Path, ...], corpus: Path | None, arpa: Path | None, as_json: bool) -> int:
    """Print each file's cross-entropy and perplexity."""
    if corpus and arpa:
        raise click.UsageError("Give --corpus or --arpa, not both.", click.get_current_context())
    with progress() as control:
        scores = exchange.score_files(paths, corpus, arpa, control)
    if as_json:
        print_json({"files": list(map(asdict, scores))})
    else:
        for item in scores:
            say(
                f"{item.file}: {item.bits:.3f} bits a token, perplexity {item.perplexity:.3f}; "
                f"{counted(item.tokens, 'token')}, {item.unknown:,} unknown"
            )
    return EXIT_SAME
