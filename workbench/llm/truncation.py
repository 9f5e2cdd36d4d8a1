"""Detection of prompts that a server truncates without reporting an error."""

from typing import Any

from workbench.llm.connection import Connection
from workbench.llm.resident import TooLongError

TRUNCATING_FINGERPRINT = "fp_ollama"  # The `system_fingerprint` of Ollama's OpenAI-compatible API.
_PADDING_TOKEN = " x"


def check_prompt_fits(connection: Connection, body: dict[str, Any], answer_token_count: int) -> None:
    """Raise TooLongError unless the context holds every message of `body` and `answer_token_count` more tokens.

    Neither the tokenizer nor the context size is known, so the first message that the server may drop is padded.
    `usage.prompt_tokens` grows by the padding only if the server keeps that message and truncates nothing.
    """
    messages = [dict(message) for message in body["messages"]]
    token_count = connection.count_prompt_tokens(body["model"], messages)
    next(message for message in messages if message["role"] != "system")["content"] += (
        _PADDING_TOKEN * answer_token_count
    )
    if connection.count_prompt_tokens(body["model"], messages) < token_count + answer_token_count:
        raise TooLongError(
            f"The code is too long for {connection.server.address}, which truncated the prompt "
            f"(usage.prompt_tokens is {token_count:,}). Give the server a larger context."
        )
