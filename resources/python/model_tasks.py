"""What the model's child can be asked: to write, to choose among given answers, and to score given answers."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from model_engine import Engine, Row, shared_length
from model_writing import Message, Send, complete

UNLIKELY = math.log(1e-3)  # Answers that begin less likely than this are not evaluated to their end.


def _log_probabilities(row: Row, tokens: Sequence[int]) -> list[float]:
    top = row.max()
    total = float(top) + math.log(np.exp(row - top).sum(dtype=np.float64))
    return [float(row[token]) - total for token in tokens]


def score(engine: Engine, job: Message, send: Send) -> Message:
    """The log-probability of each slot's one answer, given all the text and answers before it. One pass gives all."""
    text, spans = "", []
    for lead, (answer,) in job["slots"]:
        before = engine.vocabulary.tokens(text + lead, first=True)
        text += lead + answer
        tokens = engine.vocabulary.tokens(text, first=True)
        spans.append(range(shared_length(before, tokens) - 1, len(tokens) - 1))
    found: dict[int, float] = {}

    def take(position: int, row: Row) -> None:
        found[position] = _log_probabilities(row, [tokens[position + 1]])[0]

    engine.read(tokens[:-1], {position for span in spans for position in span}, take)
    return {"scores": [sum(found[position] for position in span) for span in spans]}


def choose(engine: Engine, job: Message, send: Send) -> Message:
    """Fills each slot with the likeliest of its numbers that is not below the one before."""
    text, chosen, floor = "", [], 0
    for lead, offered in job["slots"]:
        answers = [answer for answer in offered if int(answer) >= floor] or offered
        text += lead
        odds = np.array(_weigh(engine, text, answers) if len(answers) > 1 else [0.0])
        best = int(odds.argmax())
        chosen.append([answers[best], float(1 / np.exp(odds - odds[best]).sum())])
        text, floor = text + answers[best], int(answers[best])
        send({"filled": len(chosen)})
    return {"chosen": chosen}


def _weigh(engine: Engine, text: str, answers: Sequence[str]) -> list[float]:
    """An answer may take several tokens, may share one with the text before it, and may be the start of another."""
    tail = text[-40:]
    plain, spelled = engine.vocabulary.tokens(tail), [engine.vocabulary.tokens(tail + answer) for answer in answers]
    shared = min(shared_length(plain, tokens) for tokens in spelled)
    stem = engine.vocabulary.tokens(text, first=True)
    stem = stem[: len(stem) - (len(plain) - shared)]
    paths = [tuple(tokens[shared:]) for tokens in spelled]
    odds: dict[tuple[int, ...], float] = {}
    pending: list[tuple[tuple[int, ...], float]] = [((), 0.0)]
    while pending:
        path, so_far = pending.pop()
        longer = [other for other in paths if other[: len(path)] == path and other != path]
        if not longer or so_far < UNLIKELY:
            odds.update(dict.fromkeys([path, *longer], so_far - math.log(len(longer) + 1)))
            continue
        following = sorted({other[len(path)] for other in longer})
        steps = _log_probabilities(engine.after([*stem, *path]), following)
        odds[path] = so_far + math.log(max(1 - sum(map(math.exp, steps)), 1e-9))
        pending += [((*path, token), so_far + steps[index]) for index, token in enumerate(following)]
    return [odds[path] for path in paths]


TASKS = {"complete": complete, "score": score, "choose": choose}
