"""Text as a model's tokens, and a chat as its template spells it."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Sequence
from datetime import date
from typing import Any

import llama_cpp
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

llama: Any = llama_cpp
Chat = Sequence[Sequence[str]]  # Each message's role and text.
_CONTROL = llama.LLAMA_TOKEN_ATTR_CONTROL | llama.LLAMA_TOKEN_ATTR_UNKNOWN
_OPEN_REASONING = re.compile(r"<((?:\w+:)?think)>(\s*)\Z")
_MARK = "\0"
_HIDDEN = re.compile(r"\0(\d+)\0")


class _Formatter(Jinja2ChatFormatter):
    @staticmethod
    def strftime_now(f: str) -> str:
        """Some templates state today's date, which would give another answer tomorrow."""
        return date(2025, 1, 1).strftime(f)


class Vocabulary:
    def __init__(self, model: Any) -> None:
        self.handle = llama.llama_model_get_vocab(model)
        self.width: int = llama.llama_vocab_n_tokens(self.handle)
        self.template: str = (llama.llama_model_chat_template(model, None) or b"").decode(errors="replace")

    def tokens(self, text: str, *, first: bool = False, special: bool = False) -> list[int]:
        """With `first`, they begin with one start token if the model asks for it."""
        data = text.encode(errors="replace")
        room = (llama.llama_token * (3 * len(data) + 8))()
        tokens = list(room[: llama.llama_tokenize(self.handle, data, len(data), room, len(room), False, special)])
        return self._started(tokens) if first else tokens

    def _started(self, tokens: list[int]) -> list[int]:
        start = llama.llama_vocab_bos(self.handle)
        return [start, *tokens] if llama.llama_vocab_get_add_bos(self.handle) and tokens[:1] != [start] else tokens

    def piece(self, token: int, *, special: bool = False) -> bytes:
        room = ctypes.create_string_buffer(1024)
        size = llama.llama_token_to_piece(self.handle, token, room, len(room), 0, special) if token >= 0 else 0
        return room.raw[: max(size, 0)]

    def ends(self, token: int) -> bool:
        return bool(llama.llama_vocab_is_eog(self.handle, token))

    def chat_tokens(self, messages: Chat, answer_start: str) -> list[int] | None:
        """None if the model has no chat template that can be filled.

        The text is tokenised whole, since SentencePiece puts a space before each piece. Only where the user's own
        text spells a control token is the stretch around it tokenised apart, so that it stays text.
        """
        texts = [*(text for _, text in messages), answer_start]
        spelled = [_MARK, *self._controls_in("\n".join(texts))]
        pattern = re.compile("|".join(map(re.escape, spelled)))
        *contents, start = (pattern.sub(lambda found: f"\0{spelled.index(found[0])}\0", text) for text in texts)
        frame = self.chat_text([(message[0], contents[at]) for at, message in enumerate(messages)])
        if frame is None:
            return None
        controls = "|".join(map(re.escape, self._controls_in(frame))) or "(?!)"
        tokens, waiting = [], ""
        for stretch in re.split(f"({controls})", frame + start):
            if _MARK in stretch:
                tokens += self.tokens(waiting, special=True)
                tokens += self.tokens(_HIDDEN.sub(lambda found: spelled[int(found[1])], stretch))
                waiting = ""
            else:
                waiting += stretch
        return self._started(tokens + self.tokens(waiting, special=True))

    def _controls_in(self, text: str) -> list[str]:
        found = (
            x for x in set(self.tokens(text, special=True)) if llama.llama_vocab_get_attr(self.handle, x) & _CONTROL
        )
        spellings = (self.piece(token, special=True).decode(errors="replace") for token in found)
        return sorted(filter(None, spellings), key=lambda spelling: (-len(spelling), spelling))

    def chat_text(self, messages: Chat) -> str | None:
        """As far as the place where the answer itself begins, and so past any reasoning."""
        asking = self._rendered(messages, is_asking=True)
        if not asking:
            return None
        if opened := _OPEN_REASONING.search(asking):
            return f"{asking}{opened[2]}</{opened[1]}>{opened[2] * 2}"
        # Other templates leave it to the model to open its reasoning or its answer. A finished answer shows how.
        answered = self._rendered([*messages, ("assistant", "\0answer\0")], is_asking=False) or ""
        before, found, _ = answered.partition("\0answer\0")
        return before if found and before.startswith(asking) and before[len(asking) :].strip() else asking

    def _rendered(self, messages: Chat, *, is_asking: bool) -> str | None:
        first, last = (
            self.piece(find(self.handle), special=True).decode(errors="replace")
            for find in (llama.llama_vocab_bos, llama.llama_vocab_eos)
        )
        listed: Any = [{"role": role, "content": text} for role, text in messages]
        try:
            return _Formatter(self.template, last, first, is_asking)(messages=listed, enable_thinking=False).prompt
        except Exception:  # A template is a program, and may fail in any way.
            return None
