"""A GGUF model through llama.cpp's C interface, which gives load progress and single rows of logits."""

from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from model_vocabulary import Vocabulary, llama
from numpy.typing import NDArray

Row = NDArray[np.float32]
Run = tuple[int, Sequence[int]]  # Tokens, after the position of the first.
MOST_ANSWERS = 4  # In one batch.
BATCH = 128  # Nothing interrupts a batch, so this bounds the wait for a cancel, and the rows of logits that are held.


class TooLongError(Exception):
    pass


class GpuUnavailableError(Exception):
    """`gpu_layers` is positive, but llama.cpp cannot offload and would silently run on the CPU."""


def _log_failures(level: int, text: bytes, _: object) -> None:
    """By their words, since the numbers of the levels differ between releases."""
    if b"error" in text or b"failed" in text:
        os.write(2, text)


_LOG = llama.llama_log_callback(_log_failures)


class Engine:
    def __init__(self, settings: dict[str, Any], loaded: Callable[[float], None], pulse: Callable[[], None]) -> None:
        """`pulse` is called before each batch, and may raise to abandon the work."""

        def progress(share: float, _: object) -> bool:
            loaded(share)
            return True

        llama.llama_log_set(_LOG, None)
        llama.llama_backend_init()
        if settings["gpu_layers"] and not llama.llama_supports_gpu_offload():
            raise GpuUnavailableError
        options = llama.llama_model_default_params()
        options.n_gpu_layers = settings["gpu_layers"]
        options.progress_callback = callback = llama.llama_progress_callback(progress)
        self.model = llama.llama_model_load_from_file(settings["model"].encode(errors="surrogateescape"), options)
        del callback
        if not self.model:
            raise SystemExit(1)  # llama.cpp has logged the cause.
        self.settings, self.pulse = settings, pulse
        self.vocabulary = Vocabulary(self.model)
        # A recurrent state cannot give back a wrong guess.
        self.can_rewind = not (llama.llama_model_is_recurrent(self.model) or llama.llama_model_is_hybrid(self.model))
        self.limit: int = min(llama.llama_model_n_ctx_train(self.model) or 2048, settings["most_context"])
        self.batch = llama.llama_batch_init(BATCH, 0, 1)
        self.context: Any = None
        self.size = 0
        self.held: list[int] = []  # The tokens whose keys and values are in the cache.
        self.evaluated = self.batches = 0
        self.reserve(min(settings["first_context"], self.limit))

    def reserve(self, tokens: int) -> None:
        """The context starts small and doubles, since its cache can take gigabytes."""
        if tokens > self.limit:
            raise TooLongError(f"it takes {tokens:,} tokens, and the context holds {self.limit:,}")
        if tokens <= self.size:
            return
        if self.context:
            llama.llama_free(self.context)
        options = llama.llama_context_default_params()
        options.n_ctx = self.size = min(max(tokens, 2 * self.size), self.limit)
        options.n_batch = options.n_ubatch = BATCH
        options.n_seq_max, options.kv_unified = MOST_ANSWERS if self.can_rewind else 1, True
        if not self.settings["gpu_layers"]:  # On a processor it makes small batches slower.
            options.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
        options.n_threads = options.n_threads_batch = self.settings["threads"]
        self.context, self.held = llama.llama_init_from_model(self.model, options), []
        if not self.context:
            raise SystemExit(f"no memory for a context of {self.size:,} tokens")

    def read(
        self, tokens: Sequence[int], wanted: Collection[int], take: Callable[[int, Row], None] | None = None
    ) -> None:
        """Evaluates what the cache lacks, and hands `take` the logits after each of the `wanted` positions."""
        self.reserve(len(tokens))
        kept = min(shared_length(self.held, tokens), *wanted)
        if kept < len(self.held):
            memory = llama.llama_get_memory(self.context)
            if not llama.llama_memory_seq_rm(memory, 0, kept, -1):  # A recurrent model cannot go back.
                llama.llama_memory_clear(memory, True)
                kept = 0
            del self.held[kept:]
        for start in range(kept, len(tokens), BATCH):
            part = tokens[start : start + BATCH]
            self._decode({0: (start, part)}, wanted)
            for offset in range(len(part)):
                if take and start + offset in wanted:
                    take(start + offset, self._row(offset))

    def after(self, tokens: Sequence[int]) -> Row:
        """The logits of the next token. They hold until the next evaluation."""
        self.read(tokens, [len(tokens) - 1])
        return self._row(-1)

    @contextmanager
    def branches(self, prompt: Sequence[int], count: int) -> Iterator[None]:
        """So many sequences go on from the prompt, and share its cache. Only the first is kept afterwards."""
        if len(self.held) != len(prompt):
            self.after(prompt)
        memory = llama.llama_get_memory(self.context)
        for sequence in range(1, count):
            llama.llama_memory_seq_cp(memory, 0, sequence, -1, -1)
        try:
            yield
        finally:
            for sequence in range(1, count):
                self.rewind(sequence, -1)

    def advance(self, runs: Mapping[int, Run]) -> dict[int, list[Row]]:
        """Evaluates a run for each sequence in one batch, and gives the logits after every token."""
        self._decode(runs, None)
        indexes = itertools.count()
        return {sequence: [self._row(next(indexes)) for _ in tokens] for sequence, (_, tokens) in runs.items()}

    def rewind(self, sequence: int, length: int) -> None:
        llama.llama_memory_seq_rm(llama.llama_get_memory(self.context), sequence, length, -1)
        if sequence == 0:
            del self.held[length:]

    def _decode(self, runs: Mapping[int, Run], wanted: Collection[int] | None) -> None:
        self.pulse()
        batch = self.batch
        entries = [(sequence, *item) for sequence, (start, run) in runs.items() for item in enumerate(run, start)]
        batch.n_tokens = len(entries)
        for offset, (sequence, position, token) in enumerate(entries):
            batch.token[offset], batch.pos[offset] = token, position
            batch.n_seq_id[offset], batch.seq_id[offset][0] = 1, sequence
            batch.logits[offset] = wanted is None or position in wanted
        if status := llama.llama_decode(self.context, batch):
            raise SystemExit(f"llama_decode returned {status}")
        self.held += [token for sequence, _, token in entries if sequence == 0]
        self.evaluated += len(entries)
        self.batches += 1

    def _row(self, index: int) -> Row:
        return np.ctypeslib.as_array(llama.llama_get_logits_ith(self.context, index), (self.vocabulary.width,))


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    most = min(len(first), len(second))
    return next((index for index in range(most) if first[index] != second[index]), most)
