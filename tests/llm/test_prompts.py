import json

import pytest
from click.testing import CliRunner

from workbench.cli.prompts import command
from workbench.control import Control
from workbench.errors import CancelledError, InputError
from workbench.llm.annotation import Variant, bundled_variants, examples, read_variants
from workbench.llm.scoring import best_variant, rank, score_prompts
from workbench.llm.worker import LocalModel

MINE = """
    [[variant]]
    instruction = "Match the statements"
    [[variant]]
    instruction = "Write a random number [b]"
    marker = "dice"
"""


def test_there_are_32_variants_and_10_examples_with_numbers_that_exist():
    assert (len(set(bundled_variants())), len(examples())) == (32, 10)
    assert all(1 <= number <= len(pair.python) for pair in examples() for [number] in pair.numbers)


def test_mean_rank_decides_and_not_the_sum():
    ranking = rank(list("abc"), [[-1, -1, -90], [-2, -2, -2], [-2, -3, -3]])
    assert [(item.variant, round(item.mean_rank, 2)) for item in ranking] == [("a", 1.67), ("b", 1.83), ("c", 2.5)]


def test_scoring_resumes_and_its_winner_is_kept_for_the_model(project, model_file):
    own, said = project.write("mine.toml", MINE), []
    stopping = Control(lambda message: message.startswith("Variant 2") and stopping.cancel())
    with pytest.raises(CancelledError):
        score_prompts(str(model_file), stopping, own, only_own=True, count=1)
    assert best_variant(LocalModel(model_file)) == bundled_variants()[0]
    ranking = score_prompts(str(model_file), Control(said.append), own, only_own=True, count=1)
    assert [message for message in said if message.startswith("Variant")] == ["Variant 2 of 2, example 1 of 1"]
    assert (
        0 > ranking[0].scores[0] > ranking[1].scores[0] and best_variant(LocalModel(model_file)) == ranking[0].variant
    )
    words = ["score", "--model", str(model_file), "--variants", str(own), "--only-mine", "--examples", "1", "--json"]
    assert Variant(**json.loads(CliRunner().invoke(command, words).stdout)["winner"]) == ranking[0].variant
    assert "random number [b]" in CliRunner().invoke(command, ["show", "--model", str(model_file)]).stdout


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[[variant",
        "variant = [1]",
        "[[variant]]\nmarker = 'a'",
        "[[variant]]\ninstruction = 3",
        '[[variant]]\ninstruction = "a\\nb"',
    ],
)
def test_variants_that_cannot_be_used(project, text):
    with pytest.raises(InputError, match=r"mine\.toml"):
        read_variants(project.write("mine.toml", text))
