"""Mapping and prompt scoring on a server, from the log-probabilities of its plain completions."""

import math
from collections.abc import Sequence
from typing import Any

from workbench.control import Control
from workbench.errors import SetupError
from workbench.llm.connection import Connection, RefusedError
from workbench.llm.worker import Slot

TOP_TOKENS = 20  # The most that vLLM and Ollama give by default.
UNLIKELY = 1e-3  # Answers that begin less likely than this are not followed to their end.
_UNSEEN = 1e-9
_PROBE = "one, two, three,"


def scores_prompts(connection: Connection, model: str) -> bool:
    """Whether it echoes a prompt with log-probabilities, each at its own token.

    llama-cpp-python's are one token out for a model with no start token. Then the echo lacks the token that was
    written, or does not show it as the likeliest.
    """
    odds = _echo(connection, model, _PROBE)
    with connection.explained():
        tokens, tops = odds.get("tokens") or [], odds.get("top_logprobs") or [None]
        is_whole = "".join(tokens[:-1]).endswith(_PROBE)
        return bool(is_whole and tops[-1] and odds["token_logprobs"][-1] >= max(tops[-1].values()))


def score(connection: Connection, model: str, slots: Sequence[Slot]) -> list[float]:
    """The log-probability of each slot's one answer, from the echo of the prompt."""
    text, spans = "", []
    for lead, (answer,) in slots:
        spans.append((len(text + lead), len(text + lead + answer)))
        text += lead + answer
    odds = _echo(connection, model, text)
    with connection.explained():
        # A start token or a space may stand before the text, so the echo is found by its end.
        ending, tokens = text[-80:], odds["tokens"]
        scores, at = [0.0] * len(spans), len(text) - len(ending) - "".join(tokens).rindex(ending)
        for token, value in zip(tokens, odds["token_logprobs"], strict=True):
            for number, (first, last) in enumerate(spans):
                if at < last and at + len(token) > first:
                    scores[number] += value
            at += len(token)
        return scores


def _echo(connection: Connection, model: str, text: str) -> Any:
    return _log_probabilities(connection, {"model": model, "prompt": text, "echo": True, "logprobs": 1})


def choose(connection: Connection, model: str, slots: Sequence[Slot], control: Control) -> list[tuple[int, float]]:
    """Fills each slot with the likeliest of its numbers that is not below the one before."""
    text, chosen, floor = "", [], 0
    for lead, offered in slots:
        control.check()
        answers = [answer for answer in offered if int(answer) >= floor] or offered
        text += lead
        odds = _weigh(connection, model, text, answers) if len(answers) > 1 else [1.0]
        best = answers[odds.index(max(odds))]
        chosen.append((int(best), max(odds) / sum(odds)))
        text, floor = text + best, int(best)
    return chosen


def _weigh(connection: Connection, model: str, text: str, answers: Sequence[str]) -> list[float]:
    """The space before a number may be part of its first token, and one number may be the start of another."""
    stem = text.rstrip(" ")
    odds = {text[len(stem) :] + answer: _UNSEEN for answer in answers}
    pending = {"": 1.0}
    while pending:
        begun = min(pending, key=len)
        chance = pending.pop(begun)
        if chance >= UNLIKELY and any(answer.startswith(begun) and answer != begun for answer in odds):
            following = _next_tokens(connection, model, stem + begun)
            for token, share in following.items():
                if token and any(answer.startswith(begun + token) for answer in odds):
                    pending[begun + token] = pending.get(begun + token, 0) + chance * share
            chance *= max(1 - sum(share for token, share in following.items() if token[:1].isdigit()), 0)
        if begun in odds:
            odds[begun] += chance
    return list(odds.values())


def _next_tokens(connection: Connection, model: str, text: str) -> dict[str, float]:
    odds = _log_probabilities(connection, {"model": model, "prompt": text, "logprobs": TOP_TOKENS})
    with connection.explained():
        if odds.get("content"):  # llama-server answers in the shape of a chat.
            top = {each["token"]: each["logprob"] for each in reversed(odds["content"][0]["top_logprobs"])}
        else:
            top = (odds.get("top_logprobs") or [{}])[0]
        if not top:
            raise SetupError(
                f"{connection.server.address} gives no log-probabilities, which mapping with a model needs. "
                "Map by structure, or use a GGUF file."
            )
        return {token: math.exp(value) for token, value in top.items() if value is not None}


def _log_probabilities(connection: Connection, body: dict[str, Any]) -> Any:
    try:
        return connection.text_completion({**body, "max_tokens": 1, "temperature": 0}).get("logprobs") or {}
    except RefusedError:
        return {}
