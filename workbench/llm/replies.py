"""A prompt as a plain chat, and a reply as what follows the prompt's `answer_start`.

Servers have no common way to begin an answer for the model, so it is asked to begin so itself.
"""

import re

from workbench.llm.worker import Prompt

_FENCE = "```"
_REASONING = re.compile(r"\A\s*<think>.*?(</think>|\Z)|\A.*?^</think>", re.DOTALL | re.MULTILINE)
_ANY_FENCE = re.compile(r"```[\w+-]*[ \t]*\n")


def opening_of(prompt: Prompt) -> str:
    """Where the start of the answer is a long transcript, the model repeats only its last line."""
    start = prompt.answer_start
    return start if start.startswith(_FENCE) else start.rpartition("\n")[2]


def chat_of(prompt: Prompt) -> list[dict[str, str]]:
    *earlier, (role, last) = prompt.messages
    opening = opening_of(prompt)
    parts = [last, prompt.answer_start.removesuffix(opening).strip()]
    if opening:
        parts.append(f"Begin your answer with exactly this, and go on from there:\n{opening}")
    return [{"role": who, "content": text} for who, text in (*earlier, (role, "\n\n".join(filter(None, parts))))]


def after_opening(reply: str, opening: str) -> str | None:
    """None if the opening is not there, or not yet. Spacing and the fence's language may differ."""
    reply = _REASONING.sub("", reply, count=1)
    code = _ANY_FENCE.sub("", opening, count=1)
    fence = _ANY_FENCE.pattern if code != opening else ""
    words = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", code)))
    found = re.search(rf"{fence}\s*{words}" if words else fence, reply)
    return reply[found.end() :] if found else None


def without_opening(reply: str, opening: str) -> str:
    """For a model that began in its own way. Callers know a fenced block for a fresh start."""
    reply = _REASONING.sub("", reply, count=1).strip()
    fence = _ANY_FENCE.search(reply)
    if opening.startswith(_FENCE):
        return reply[fence.start() :] if fence else reply
    reply, words = reply[fence.end() :] if fence else reply, opening.split()
    endings = (" ".join(words[at:]) for at in range(len(words)))
    return reply.removeprefix(next((ending for ending in endings if reply.startswith(ending)), ""))
