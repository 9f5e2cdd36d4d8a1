"""A model on an OpenAI-compatible server."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from workbench.control import Control
from workbench.errors import InputError, SetupError
from workbench.llm import served_odds
from workbench.llm.connection import Connection, RefusedError
from workbench.llm.grammar import ANY_TEXT, beginning_with
from workbench.llm.ollama import OllamaConnection, has_ollama_model_names
from workbench.llm.replies import after_opening, chat_of, opening_of, without_opening
from workbench.llm.resident import MAX_SECONDS, TooLongError
from workbench.llm.servers import Server
from workbench.llm.truncation import TRUNCATING_FINGERPRINT, check_prompt_fits
from workbench.llm.worker import Completion, Cost, Prompt, Slot, is_looping

FEWEST_TOKENS = 256
SPARE_TOKENS = 48  # For words before the code, where no grammar keeps them out.
REASONING_TOKENS = 8192
CHARACTERS_A_TOKEN, MOST_CHARACTERS_A_TOKEN = 3, 40
MOST_LISTED = 8


class ServedModel:
    """Asks the server for its models at once, so that a wrong address stops a command before its long work."""

    def __init__(self, server: Server) -> None:
        self.connection, self.costs = Connection(server), list[Cost]()
        served = self.connection.models()
        self.model = _chosen(server, list(served))
        self._owner, self._takes_extras, self._reasoning_room = served[self.model], True, 0
        self._may_be_ollama = has_ollama_model_names(served)
        if self._may_be_ollama and (native_connection := OllamaConnection(server)).is_available():
            self.connection = native_connection

    @cached_property
    def name(self) -> str:
        """llama.cpp names a model by its path on the server."""
        model = PurePosixPath(self.model).name if self.model.endswith(".gguf") else self.model
        return f"{model} at {urlsplit(self.connection.server.address).netloc}"

    def identity(self) -> bytes:
        return f"{self.connection.server.address}#{self.model}".encode()

    def choose(self, slots: Sequence[Slot], control: Control) -> list[tuple[int, float]]:
        return served_odds.choose(self.connection, self.model, slots, control)

    def score(self, slots: Sequence[Slot], control: Control) -> list[float]:
        control.check()
        if not self._scores_prompts:
            raise SetupError(
                f"{self.connection.server.address} gives no usable log-probabilities for a prompt, which scoring "
                "prompts needs. It can still translate, repair and polish. To score prompts, use a GGUF file."
            )
        return served_odds.score(self.connection, self.model, slots)

    @cached_property
    def _scores_prompts(self) -> bool:
        return served_odds.scores_prompts(self.connection, self.model)

    def complete(self, prompt: Prompt, control: Control) -> Completion:
        """Several answers are asked for in turn, since not every server takes `n`."""
        first, *others = (self._answer(prompt, prompt.seed * prompt.count + at, control) for at in range(prompt.count))
        return replace(first, others=others)

    def _answer(self, prompt: Prompt, seed: int, control: Control) -> Completion:
        opening = opening_of(prompt)
        most = prompt.most_tokens or int(len(prompt.text) / CHARACTERS_A_TOKEN * prompt.most_tokens_per_prompt_token)
        most = (most if prompt.most_tokens else max(most, FEWEST_TOKENS)) + len(opening) + SPARE_TOKENS
        body = {"model": self.model, "messages": chat_of(prompt), "temperature": prompt.temperature, "seed": seed}
        is_shortened = False
        while True:
            extras = self._extras(beginning_with(opening, prompt.grammar or ANY_TEXT)) if self._takes_extras else {}
            asked = {**body, **extras, "max_tokens": most if is_shortened else most + self._reasoning_room}
            try:
                answer, has_reasoned = self._stream(asked, prompt, control)
            except TooLongError:
                if is_shortened:
                    raise
                most, is_shortened = most // 2, True  # vLLM counts the room for the answer against the context.
            except RefusedError:
                if not self._takes_extras:
                    raise
                self._takes_extras = False
            else:
                if not (answer.cut_off and has_reasoned) or self._reasoning_room:
                    return answer
                self._reasoning_room = REASONING_TOKENS

    def _extras(self, grammar: str) -> dict[str, Any]:
        """Fields beyond OpenAI's. Most servers pass over those that they do not know."""
        constraint = {"structured_outputs": {"grammar": grammar}} if self._owner == "vllm" else {"grammar": grammar}
        # Only Ollama needs `reasoning_effort`. A server that rejects its value would lose the grammar with it.
        effort = {"reasoning_effort": "none"} if self._may_be_ollama else {}
        return {**constraint, **effort, "chat_template_kwargs": {"enable_thinking": False}}

    def _stream(self, body: dict[str, Any], prompt: Prompt, control: Control) -> tuple[Completion, bool]:
        """And whether the model reasoned. Stop texts are sought here, since a server finds them in reasoning too."""
        opening, reply, reasoning, finish = opening_of(prompt), "", "", None
        times, is_loop, may_be_truncated = [], False, False
        deadline = time.monotonic() + MAX_SECONDS
        control.report(f"Asking {self.name}")
        with closing(self.connection.chat(body)) as chunks:
            for chunk in chunks:
                times.append(time.monotonic())
                may_be_truncated |= chunk.get("system_fingerprint") == TRUNCATING_FINGERPRINT
                with self.connection.explained():
                    choice = (chunk.get("choices") or [{}])[0]
                    delta, finish = choice.get("delta") or {}, choice.get("finish_reason") or finish
                    reply += delta.get("content") or ""
                    reasoning += delta.get("reasoning_content") or delta.get("reasoning") or ""
                text = after_opening(reply, opening) or ""
                control.show_writing(text)
                control.report(f"{self.name} is writing: {len(reply):,} characters")
                if any(stop in text for stop in prompt.stop):
                    finish = "stop"
                    break
                is_loop = not prompt.may_repeat and is_looping(text)
                if is_loop or len(reply) + len(reasoning) > MOST_CHARACTERS_A_TOKEN * body["max_tokens"]:
                    break
                if times[-1] > deadline:
                    raise SetupError(f"{self.name} did not finish in {MAX_SECONDS // 60} minutes. Use a faster model.")
        if not times:
            raise SetupError(f"{self.name} sent an empty response. See the server's log.")
        if may_be_truncated:
            check_prompt_fits(self.connection, body, answer_token_count=len(times))
        if not reply and opening and reasoning.startswith(opening):  # The grammar held inside an open <think>.
            reply, reasoning = reasoning, ""
        self.costs.append(cost := Cost(written=len(times), writing_seconds=times[-1] - times[0]))
        rest = after_opening(reply, opening)
        text = without_opening(reply, opening) if rest is None else rest
        # Without a grammar the reply may lack the opening, and then runs past a stop text to the token limit.
        if stop_indices := [text.index(stop) for stop in prompt.stop if stop in text]:
            text, finish, is_loop = text[: min(stop_indices)], "stop", False
        return Completion(text, finish != "stop", is_loop, cost), bool(reasoning) or "<think>" in reply


def _chosen(server: Server, served: Sequence[str]) -> str:
    if not served:
        raise SetupError(f"{server.address} serves no model. Load one there.")
    for name in (server.model, f"{server.model}:latest"):  # Ollama's spelling.
        if name in served:
            return name
    if len(served) == 1 and not server.model:
        return served[0]
    cause = f"has no model {server.model}" if server.model else "serves several models"
    raise InputError(f"{server.address} {cause}. Put one after a # in the address: {', '.join(served[:MOST_LISTED])}.")
