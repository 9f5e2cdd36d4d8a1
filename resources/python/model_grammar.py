"""Holding an answer to a GBNF grammar, by llama.cpp's own matcher."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence

import numpy as np
from model_vocabulary import Vocabulary, llama
from numpy.typing import NDArray

_TOKEN_DATA = np.dtype([("id", np.intc), ("logit", np.single), ("p", np.single)], align=True)


class Grammar:
    def __init__(self, vocabulary: Vocabulary, text: str) -> None:
        self.sampler = llama.llama_sampler_init_grammar(vocabulary.handle, text.encode(), b"root")
        if not self.sampler:
            raise SystemExit("the grammar is not valid")

    def allowed(self, tokens: Sequence[int] | NDArray[np.intp]) -> list[int]:
        """Asking about a few likely tokens is far quicker than asking about the whole vocabulary."""
        data = np.zeros(len(tokens), _TOKEN_DATA)
        data["id"] = tokens
        array = llama.llama_token_data_array(data.ctypes.data_as(llama.llama_token_data_p), len(tokens), -1, False)
        llama.llama_sampler_apply(self.sampler, ctypes.byref(array))
        return list(map(int, data["id"][data["logit"] == 0]))

    def accept(self, token: int) -> None:
        llama.llama_sampler_accept(self.sampler, token)

    def close(self) -> None:
        llama.llama_sampler_free(self.sampler)
