"""`workbench prompts`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from workbench.cli.common import EXIT_SAME, PATH, json_option, print_json, progress, say
from workbench.llm.scoring import Ranked, score_prompts, stored_ranking

model_option = click.option(
    "--model", required=True, help="A name from `workbench models list`, a GGUF file or an address."
)


@click.group("prompts")
def command() -> None:
    """Find the wording with which a model maps best."""


@command.command("score")
@model_option
@click.option("--variants", "own", type=PATH, help="A TOML file with variants of your own, to rank with the others.")
@click.option("--only-mine", is_flag=True, help="Leave out the 32 bundled variants.")
@click.option("--examples", "count", type=click.IntRange(1), help="Take only the first N of the 10 examples.")
@json_option
def score(model: str, own: Path | None, only_mine: bool, count: int | None, as_json: bool) -> int:
    """Rank wordings of the mapping prompt, and keep the best for this model. An interrupted run goes on."""
    with progress() as control:
        ranking = score_prompts(model, control, own, only_own=only_mine, count=count)
    return _present(ranking, as_json)


@command.command("show")
@model_option
@json_option
def show(model: str, as_json: bool) -> int:
    """Show the ranking that is stored for a model."""
    return _present(stored_ranking(model), as_json)


def _present(ranking: Sequence[Ranked], as_json: bool) -> int:
    if as_json:
        print_json({"winner": asdict(ranking[0].variant) if ranking else None, "ranking": list(map(asdict, ranking))})
    elif ranking:
        rows = (
            f"{item.mean_rank:9.1f}{sum(item.scores):10.2f}  {item.variant.marker:<17} {item.variant.instruction}"
            for item in ranking
        )
        say(f"mean rank  log-prob  {'marker':<17} instruction", *rows, "`workbench map --model` uses the first.")
    else:
        say("No prompts have been scored for this model. Run `workbench prompts score`.")
    return EXIT_SAME
