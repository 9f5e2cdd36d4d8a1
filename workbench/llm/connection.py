"""Talking to an OpenAI-compatible server, and saying what its refusals mean."""

import json
import logging
import re
import ssl
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import httpx2
import openai
import truststore

from workbench.errors import SetupError, WorkbenchError
from workbench.llm.resident import TooLongError
from workbench.llm.servers import Server

CONNECT_SECONDS = 10.0
SILENT_SECONDS = 600.0  # A server on a processor may read a long prompt for minutes before its first token.
RETRIES = 4  # After a time-out, a rate limit or a fault of the server's. The client waits as Retry-After says.
MOST_QUOTED = 200
# As llama.cpp, vLLM, llama-cpp-python and Ollama word it.
_FULL_CONTEXT = re.compile(r"context[ _](size|length|window)|maximum model length|max_model_len", re.IGNORECASE)


class RefusedError(SetupError):
    """The server does not take the request as it is, and might take a plainer one."""


class Connection:
    """Requests go to the server's own address alone: through no proxy, and after no redirect."""

    def __init__(self, server: Server) -> None:
        self.server = server
        logging.getLogger("openai._base_client").disabled = True  # With OPENAI_LOG set, it would print each request.
        timeout = httpx2.Timeout(SILENT_SECONDS, connect=CONNECT_SECONDS)
        trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        # What is not given here, the client would take from OPENAI_ variables that are meant for another service.
        self.client = openai.OpenAI(
            base_url=server.address,
            api_key=server.key or "none",
            admin_api_key="",
            organization="",
            project="",
            timeout=timeout,
            max_retries=RETRIES,
            http_client=httpx2.Client(verify=trust, trust_env=False, follow_redirects=False, timeout=timeout),
        )

    def models(self) -> dict[str, str]:
        """Each with its owner, which is where llama.cpp and vLLM name themselves."""
        with self.explained():
            listed = self.client.get("/models", cast_to=dict[str, Any])["data"] or ()
            return {str(each["id"]): str(each.get("owned_by")) for each in listed}

    def text_completion(self, body: dict[str, Any]) -> dict[str, Any]:
        """The first choice. Servers differ in the shape of its `logprobs`, so it is left as plain JSON."""
        with self.explained():
            return dict(self.client.post("/completions", body=body, cast_to=dict[str, Any])["choices"][0])

    def count_prompt_tokens(self, model: str, messages: list[dict[str, str]]) -> int:
        """Return the number of tokens of `messages` that the server evaluates."""
        body = {"model": model, "messages": messages, "max_tokens": 1}
        with self.explained():
            response = self.client.post("/chat/completions", body=body, cast_to=dict[str, Any])
            return int(response["usage"]["prompt_tokens"])

    def chat(self, body: dict[str, Any]) -> Generator[dict[str, Any]]:
        """The chunks of one answer. Closing the iterator ends the request, which stops the server's work."""
        with self.explained():
            stream = self.client.post(
                "/chat/completions",
                body={**body, "stream": True},
                cast_to=object,
                stream=True,
                stream_cls=openai.Stream[object],
            )
            with stream:
                first = _read_first_chunk(stream)
                yield from (chunk for chunk in chain([first], stream) if isinstance(chunk, dict))
            if first is None:  # llama-cpp-python's server gives its reason only where the answer is not streamed.
                choice = self.client.post("/chat/completions", body=body, cast_to=dict[str, Any])["choices"][0]
                yield {"choices": [{**choice, "delta": choice["message"]}]}

    @contextmanager
    def explained(self) -> Iterator[None]:
        """The causes are dropped, since they hold the request and so the key."""
        address = self.server.address
        try:
            yield
        except openai.APITimeoutError, httpx2.TimeoutException:
            raise SetupError(f"{address} gave no answer in time. Check that it runs and is not overloaded.") from None
        except (openai.APIConnectionError, httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = self._quoted(error.__cause__ or error)
            raise SetupError(f"Cannot reach {address} ({cause}). Check the address, and that it runs.") from None
        except openai.APIError as error:
            raise self._refusal(error) from None
        except ValueError, LookupError, TypeError, AttributeError:
            raise SetupError(
                f"{address} does not answer as an OpenAI-compatible server does. Its address usually ends in /v1."
            ) from None

    def _refusal(self, error: openai.APIError) -> WorkbenchError:
        address, status = self.server.address, getattr(error, "status_code", 500)
        detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        said = self._quoted(detail or error.message)
        if status in (401, 403):
            return SetupError(
                f"{address} {'refuses the key' if self.server.key else 'needs a key'}. "
                "Store one with `workbench models connect NAME ADDRESS --ask-key`."
            )
        if status == 429:
            return SetupError(f"{address} limits the rate of requests, and waiting did not help. Try again later.")
        if status == 413 or _FULL_CONTEXT.search(json.dumps(error.body, default=str)):
            return TooLongError(f"The code is too long for {address} ({said}). Give the server a larger context.")
        if 300 <= status < 400:
            return SetupError(f"{address} redirects to another address, which is not followed. Give that one.")
        if status == 404:
            return RefusedError(f"{address} has no such path or model ({said}). Its address usually ends in /v1.")
        if status in (400, 422, 501) or "no echo" in said:  # llama-server says that with a 500.
            return RefusedError(f"{address} refuses the request ({said}). See the server's log.")
        return SetupError(f"{address} failed with status {status} ({said}). See the server's log.")

    def _quoted(self, said: object) -> str:
        text = str(said).replace(self.server.key, "[key]") if self.server.key else str(said)
        return " ".join(text.split())[:MOST_QUOTED].rstrip(".")


def _read_first_chunk(stream: openai.Stream[object]) -> object | None:
    """Return None if the server ends or aborts the stream before it has sent a chunk."""
    try:
        return next(stream, None)
    except (openai.APIConnectionError, httpx2.RemoteProtocolError) as error:
        if any(isinstance(item, httpx2.RemoteProtocolError) for item in (error, error.__cause__)):
            return None
        raise
