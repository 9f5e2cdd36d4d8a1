"""Writing one answer or several in the same batches, with guessed tokens checked along the way."""

from __future__ import annotations

import codecs
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import Any

import numpy as np
from model_drafts import MOST_GUESSES, Drafter, worth_checking
from model_engine import MOST_ANSWERS, Engine, Row
from model_grammar import Grammar
from model_vocabulary import Vocabulary

Message = dict[str, Any]
Send = Callable[[Message], None]

FEWEST_NEW_TOKENS = 256
TOP_TOKENS = 20
MOST_REDRAWS = 2
REDRAW_WARMTH = 0.4
STRAGGLING = 2  # An answer is given up when it is this many times as long as every one that has ended.


class Answer:
    def __init__(self, vocabulary: Vocabulary, job: Message, random: np.random.Generator, redraw: int) -> None:
        self.vocabulary, self.job, self.random, self.redraw = vocabulary, job, random, redraw
        self.grammar = Grammar(vocabulary, job["grammar"]) if job["grammar"] else None
        self.avoided = job["avoid"] if redraw < MOST_REDRAWS else []
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.tokens: list[int] = []
        self.drafter: Drafter | None = None
        self.text, self.has_ended, self.is_avoided = "", False, False

    def close(self) -> None:
        if self.grammar:
            self.grammar.close()

    @property
    def in_first_line(self) -> bool:
        return "\n" not in self.text.lstrip()

    def go_on(self, row: Row) -> int:
        token, was_in_first_line = self._pick(row), self.in_first_line
        self.tokens.append(token)
        if self.vocabulary.ends(token):
            self.has_ended = True
            return token
        if self.grammar:
            self.grammar.accept(token)
        if self.drafter:
            self.drafter.add(token)
        self.text += self.decoder.decode(self.vocabulary.piece(token))
        if was_in_first_line and not self.in_first_line:
            self.is_avoided = self.text.lstrip().partition("\n")[0].strip() in self.avoided
        stops = [self.text.index(stop) for stop in self.job["stop"] if stop in self.text]
        self.text = self.text[: min(stops, default=len(self.text))]
        self.has_ended = bool(stops) or self.is_avoided
        return token

    def _pick(self, row: Row) -> int:
        temperature = self.job["temperature"] + (REDRAW_WARMTH * self.redraw if self.in_first_line else 0)
        for token in _ranked(row, temperature, self.random):
            if not self._is_forbidden(token) and (not self.grammar or self.grammar.allowed([token])):
                return token
        possible = self.grammar.allowed(np.arange(len(row))) if self.grammar else range(len(row))
        return possible[int(row[possible].argmax())]

    def _is_forbidden(self, token: int) -> bool:
        pattern = self.job["forbid"]
        return bool(pattern and re.search(pattern, self.text + self.vocabulary.piece(token).decode(errors="ignore")))


def _ranked(row: Row, temperature: float, random: np.random.Generator) -> Iterator[int]:
    """The token to take, and then those to take in its place."""
    if not temperature:
        yield int(row.argmax())
    best = np.sort(np.argpartition(row, -TOP_TOKENS)[-TOP_TOKENS:])
    yield from map(int, best[np.argsort(-row[best] - temperature * random.gumbel(size=TOP_TOKENS))])


def complete(engine: Engine, job: Message, send: Send) -> Message:
    vocabulary = engine.vocabulary
    prompt = vocabulary.chat_tokens(job["messages"], job["answer_start"]) or vocabulary.tokens(job["text"], first=True)
    wanted = job["most_tokens"] or max(int(len(prompt) * job["most_tokens_per_prompt_token"]), FEWEST_NEW_TOKENS)
    engine.reserve(len(prompt) + wanted // 2)
    wanted = min(wanted, engine.limit - len(prompt))
    count = min(job["count"], MOST_ANSWERS if engine.can_rewind else 1, (engine.limit - len(prompt)) // wanted)
    engine.reserve(len(prompt) + count * wanted)
    texts = [*map(vocabulary.tokens, job["drafts"]), prompt]
    randoms = [np.random.default_rng([job["seed"], number]) for number in range(count)]
    first = engine.after(prompt).copy()
    send({"begun": True})
    started, written = time.monotonic(), 0
    for redraw in range(MOST_REDRAWS + 1):
        with ExitStack() as stack:
            answers = [stack.enter_context(closing(Answer(vocabulary, job, random, redraw))) for random in randoms]
            for answer in answers:
                answer.drafter = Drafter(texts) if job["speculates"] and engine.can_rewind else None
                answer.go_on(first)
            with engine.branches(prompt, count):
                _write(engine, answers, len(prompt), wanted, send)
        written += sum(len(answer.tokens) for answer in answers)
        if kept := [answer for answer in answers if not answer.is_avoided]:
            return {
                "answers": [{"text": answer.text, "cut_off": not answer.has_ended} for answer in kept],
                "cost": {"written": written, "writing_seconds": time.monotonic() - started},
            }
    raise AssertionError("The last draw avoids nothing.")


def _write(engine: Engine, answers: Sequence[Answer], start: int, most: int, send: Send) -> None:
    """Each answer's last token is evaluated with the guesses after it. Those that the model also picks stand."""
    shown, sent = answers[0], 0
    while True:
        ended = [len(answer.tokens) for answer in answers if answer.has_ended]
        limit = min(most, STRAGGLING * max(ended) + MOST_GUESSES) if ended else most
        going = {at: answer for at, answer in enumerate(answers) if not answer.has_ended and len(answer.tokens) < limit}
        if not going:
            return
        if len(shown.text) > sent and not (shown.avoided and shown.in_first_line) and not shown.has_ended:
            send({"more": shown.text[sent:]})
            sent = len(shown.text)
        guesses = worth_checking(
            [each.drafter.guess()[: limit - len(each.tokens) - 1] if each.drafter else [] for each in going.values()]
        )
        runs = {
            at: (start + len(answer.tokens) - 1, [answer.tokens[-1], *guesses[order]])
            for order, (at, answer) in enumerate(going.items())
        }
        for at, rows in engine.advance(runs).items():
            answer, guessed = going[at], [*runs[at][1][1:], None]
            for offset, row in enumerate(rows):
                if answer.go_on(row) != guessed[offset] or answer.has_ended:
                    break
            if offset + 1 < len(rows):
                engine.rewind(at, start + len(answer.tokens) - 1)
