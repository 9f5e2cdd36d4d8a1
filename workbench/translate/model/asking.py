"""The prompt for one segment as a whole."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any

from workbench.control import Control
from workbench.llm.grammar import code_after
from workbench.llm.worker import Prompt
from workbench.paths import RESOURCES
from workbench.translate.model.answers import answer_start
from workbench.translate.model.segments import Segment

MOST_SIGNATURES = 30
RETRY_TEMPERATURE = 0.3
CANDIDATES = 4  # Of a retry. A processor writes four answers together in the time of two.
CANDIDATES_TEMPERATURE = 0.8
_FENCE = "```"
_CODE_START = f"{_FENCE}javascript\n"


class Staged(Control):
    """Says which part of the work each report is about, and shows a model's text after what it goes on from."""

    def __init__(self, outer: Control, stage: str = "", above: str = "") -> None:
        lead = f"{stage}. " if stage else ""
        super().__init__(lambda message: outer.report(lead + message), lambda text: outer.show_writing(above + text))
        self._outer = outer

    def check(self) -> None:
        self._outer.check()


@cache
def prompt_texts(name: str) -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "prompts" / f"{name}.toml").read_text(encoding="utf-8"))


def segment_prompt(
    segment: Segment,
    imports: Sequence[str],
    signatures: Sequence[str],
    attempt: int,
    problem: str,
    facts: str = "",
    *,
    big_integers: bool = False,
) -> Prompt:
    """The worked example comes first and never changes, so the model evaluates it once."""
    fixed, texts = prompt_texts("translate"), prompt_texts("segment")
    fixed = fixed["big_integers"] if big_integers else fixed
    notes = ["\n".join([texts["signatures"], *signatures[:MOST_SIGNATURES]])] if signatures else []
    if facts:
        notes.append(facts)
    if problem:
        notes.append(texts["retry"] + problem)
    request = "".join(f"{note}\n\n" for note in notes)
    messages = [
        ("user", fixed["request"].replace("{python}", fixed["example_python"])),
        ("assistant", f"{_CODE_START}{fixed['example_javascript']}\n{_FENCE}"),
        ("user", request + fixed["request"].replace("{python}", "\n".join([*imports, segment.python]))),
    ]
    start = _CODE_START + answer_start(segment)
    # After a definition, models go on to show how it is used.
    usage = ["\nconsole.log(", "\n// Example", "\n// Test"] if segment.kind not in ("statements", "main") else []
    is_code = segment.kind in ("function", "method")  # The others may need imports, which the grammar lacks.
    return Prompt(
        messages,
        start,
        "\n\n".join([*(text for _, text in messages), start]),
        [f"\n{_FENCE}", *usage],
        most_tokens=160 + len(segment.python),  # About three times the Python's own tokens.
        temperature=CANDIDATES_TEMPERATURE if attempt else 0.0,
        seed=attempt,
        may_repeat=segment.kind in ("statements", "fields", "main"),  # Tables do.
        grammar=code_after(answer_start(segment), comments="#" in segment.python, goes_on=True) if is_code else "",
        count=CANDIDATES if attempt else 1,
    )
