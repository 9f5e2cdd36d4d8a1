"""What can be asked of a model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Protocol

from workbench.control import Control
from workbench.errors import InputError
from workbench.llm.resident import Message, request

LOOP_REPEATS = 5
LOOP_LENGTH = 240  # Characters. Shorter repetition is ordinary code.
_SAMPLE_BYTES = 1 << 20


@dataclass(frozen=True)
class Prompt:
    """One request in two forms: a chat, and plain text for a model with no chat template."""

    messages: Sequence[tuple[str, str]]
    answer_start: str  # Put into the model's mouth, so that it begins with code.
    text: str
    stop: Sequence[str]
    most_tokens_per_prompt_token: float = 1.0
    most_tokens: int | None = None  # In place of the share above.
    temperature: float = 0.0
    seed: int = 0
    avoid: Sequence[str] = ()  # First lines that are drawn again.
    forbid: str = ""  # A pattern. A token that would make the answer match it is passed over.
    may_repeat: bool = False  # Whether an answer that repeats itself is left to run.
    grammar: str = ""  # In GBNF, for what follows `answer_start`.
    drafts: Sequence[str] = ()  # Texts that the answer may resemble, beside the prompt. They change only the speed.
    speculates: bool = True
    count: int = 1  # Of answers that are wanted. Fewer may come.


@dataclass(frozen=True)
class Cost:
    written: int = 0  # Tokens.
    evaluated: int = 0  # Tokens that were not in the cache.
    batches: int = 0
    cpu_seconds: float = 0.0
    writing_seconds: float = 0.0  # By the clock, once the prompt was read.


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
    looping: bool = False  # Why it was cut off, if not at its token limit.
    cost: Cost = field(default=Cost(), compare=False)
    others: Sequence[Completion] = ()  # Further answers to the same prompt.


class Slot(NamedTuple):
    """Known text, and the answers that may follow it."""

    lead: str
    answers: Sequence[str]


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def complete(self, prompt: Prompt, control: Control) -> Completion: ...


class FullModel(Model, Protocol):
    """A file or a server, which can also weigh given answers."""

    @property
    def costs(self) -> list[Cost]: ...

    def choose(self, slots: Sequence[Slot], control: Control) -> list[tuple[int, float]]: ...

    def score(self, slots: Sequence[Slot], control: Control) -> list[float]: ...

    def identity(self) -> bytes: ...


class _LoopError(Exception):
    pass


def is_looping(text: str) -> bool:
    """Whether the text ends in the same stretch over and over, be it with other numbers."""
    text = re.sub(r"\d+", "0", text[-4000:])
    for period in range(1, len(text) // LOOP_REPEATS + 1):
        length = max(period * LOOP_REPEATS, LOOP_LENGTH)
        if length <= len(text) and text[-length:-period] == text[period - length :]:
            return True
    return False


@dataclass(frozen=True)
class LocalModel:
    """A GGUF file. It stays loaded between requests, and what a prompt shares with the last is not evaluated again."""

    path: Path
    costs: list[Cost] = field(default_factory=list, compare=False, repr=False)  # Of each request that was answered.

    @property
    def name(self) -> str:
        return self.path.name

    def complete(self, prompt: Prompt, control: Control) -> Completion:
        pieces: list[str] = []

        def hear(events: list[Message]) -> None:
            pieces.extend(event["more"] for event in events if "more" in event)
            control.show_writing(text := "".join(pieces))
            control.report(f"{self.name} is writing: {len(text):,} characters")
            if prompt.count == 1 and not prompt.may_repeat and is_looping(text):
                raise _LoopError

        try:
            result = request(self.path, {"do": "complete", **vars(prompt)}, control, hear)
        except _LoopError:
            return Completion("".join(pieces), cut_off=True, looping=True)
        first, *others = (Completion(**answer) for answer in result["answers"])
        return replace(first, cost=self._cost(result), others=others)

    def choose(self, slots: Sequence[Slot], control: Control) -> list[tuple[int, float]]:
        """For each slot the likeliest number that is not below the one before, and its share of their probability."""
        result = request(self.path, {"do": "choose", "slots": slots}, control, lambda _: None)
        self._cost(result)
        return [(int(answer), confidence) for answer, confidence in result["chosen"]]

    def score(self, slots: Sequence[Slot], control: Control) -> list[float]:
        """The log-probability of each slot's one answer, given everything before it."""
        result = request(self.path, {"do": "score", "slots": slots}, control, lambda _: None)
        self._cost(result)
        return list(result["scores"])

    def identity(self) -> bytes:
        """Its size and both its ends, so that it may be moved or renamed."""
        try:
            with self.path.open("rb") as file:
                start, size = file.read(_SAMPLE_BYTES), file.seek(0, 2)
                file.seek(max(size - _SAMPLE_BYTES, 0))
                return b"%d" % size + start + file.read()
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}. Check the path.") from error

    def _cost(self, result: Message) -> Cost:
        self.costs.append(Cost(**result["cost"]))
        return self.costs[-1]
