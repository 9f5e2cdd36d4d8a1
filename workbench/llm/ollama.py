"""Ollama's native API, adapted to the OpenAI request and response formats.

Ollama's OpenAI-compatible API drops the earlier messages of a long chat, truncates what remains and returns status 200.
It also returns no log-probabilities for a text completion. The native API can do both correctly.
"""

import json
import re
from collections.abc import Collection, Generator
from contextlib import closing
from typing import Any

import httpx2

from workbench.errors import SetupError
from workbench.llm.connection import Connection
from workbench.llm.servers import Server

MIN_VERSION = (0, 13)  # Earlier releases may ignore `truncate`, `shift` and `logprobs`.


def has_ollama_model_names(model_names: Collection[str]) -> bool:
    """Ollama lists every model as `name:tag`."""
    return all(re.fullmatch(r"\S+:[\w.-]+", name) for name in model_names)


class OllamaConnection(Connection):
    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self._api_url = f"{server.address.removesuffix('/v1')}/api"

    def is_available(self) -> bool:
        """Return False for an earlier release, for another server, and behind a proxy that forwards only `/v1`."""
        if not self.server.address.endswith("/v1"):
            return False
        try:
            with self.explained():
                version = self.client.get(f"{self._api_url}/version", cast_to=dict[str, Any])["version"]
                return tuple(map(int, version.split(".")[:2])) >= MIN_VERSION
        except SetupError:
            return False

    def text_completion(self, body: dict[str, Any]) -> dict[str, Any]:
        if body.get("echo"):  # No endpoint returns the log-probabilities of a prompt.
            return {}
        request = _build_request(body) | {"prompt": body["prompt"], "raw": True, "stream": False}
        request |= {"logprobs": True, "top_logprobs": body["logprobs"]}
        with self.explained():
            response = self.client.post(f"{self._api_url}/generate", body=request, cast_to=dict[str, Any])
            return {"logprobs": {"content": response.get("logprobs")}}

    def chat(self, body: dict[str, Any]) -> Generator[dict[str, Any]]:
        request = _build_request(body) | {"messages": body["messages"], "stream": True}
        if body.get("reasoning_effort") == "none":
            request["think"] = False
        with self.explained():
            response = self.client.post(f"{self._api_url}/chat", body=request, cast_to=httpx2.Response, stream=True)
            with closing(response):
                for event in map(json.loads, response.iter_lines()):
                    if "error" in event:
                        cause = self._quoted(event["error"])
                        raise SetupError(f"{self.server.address} failed mid-response ({cause}). See the server's log.")
                    delta = {"content": event["message"]["content"], "reasoning": event["message"].get("thinking")}
                    yield {"choices": [{"delta": delta, "finish_reason": event.get("done_reason")}]}


def _build_request(body: dict[str, Any]) -> dict[str, Any]:
    """Without `truncate` a long prompt gets status 400. Without `shift` the answer ends when the context is full."""
    options = {"num_predict": body["max_tokens"], "temperature": body["temperature"], "seed": body.get("seed", 0)}
    return {"model": body["model"], "options": options, "truncate": False, "shift": False}
