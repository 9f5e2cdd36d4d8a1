"""The binding of the C n-gram engine, whose contract is in native/ngram.h."""

import os
from array import array
from collections.abc import Iterator, Sequence
from math import log2
from mmap import mmap
from pathlib import Path
from typing import Any, Self

from workbench.errors import InputError
from workbench.naturalness._ngram import ffi, lib  # type: ignore[import-not-found, import-untyped, unused-ignore]

type Words = array[int]  # Words by their numbers in one model.

DEFAULT_ORDER = 10
MAX_ORDER: int = lib.WB_MAX_ORDER
UNKNOWN: int = lib.WB_UNKNOWN
START: int = lib.WB_START
STOP: int = lib.WB_STOP


class DamagedModelError(Exception):
    """An image, or what it was asked to forget, is not as it was saved."""


def _checked(result: int) -> int:
    if result == lib.WB_EXHAUSTED:
        raise InputError("The model has outgrown the memory, or its 2 million distinct tokens. Learn fewer files.")
    if result == lib.WB_DAMAGED:
        raise DamagedModelError
    if result < 0:
        raise ValueError("the n-gram engine refused its arguments")
    return result


def _pointer(words: Words) -> Any:
    return ffi.from_buffer("uint32_t[]", words)


class NgramModel:
    """An interpolated modified Kneser-Ney model. A word is any text without white space."""

    def __init__(self, handle: Any, image: Any = None) -> None:
        self._handle = ffi.gc(handle, lib.wb_model_close)
        self._image = image
        self.order: int = lib.wb_model_order(handle)

    @classmethod
    def empty(cls, order: int = DEFAULT_ORDER) -> Self:
        made = ffi.new("wb_model **")
        _checked(lib.wb_model_new(order, made))
        return cls(made[0])

    @classmethod
    def from_image(cls, buffer: bytes | mmap, start: int = 0, size: int | None = None) -> Self:
        """Takes no memoryview: CPython can crash when it collects one that has lent its memory."""
        made, data = ffi.new("wb_model **"), ffi.from_buffer(buffer)
        size = len(buffer) - start if size is None else size
        is_inside = 0 <= start <= start + size <= len(buffer)
        if not is_inside or (result := lib.wb_model_open(data + start, size, made)) == lib.WB_REFUSED:
            raise DamagedModelError
        _checked(result)
        return cls(made[0], data)

    @classmethod
    def from_arpa(cls, path: Path) -> Self:
        try:
            text = path.read_bytes() if path.is_file() else None
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
        if text is None:
            raise InputError(f"{path} is not a file. Give the path of an ARPA file.")
        made, line = ffi.new("wb_model **"), ffi.new("size_t *")
        result = lib.wb_model_read_arpa(text, len(text), made, line)
        if result == lib.WB_DAMAGED:
            raise InputError(f"{path} is not valid ARPA at line {line[0]}. Give a whole, uncompressed ARPA file.")
        if result == lib.WB_REFUSED:
            raise InputError(f"{path} has an order above the limit of {MAX_ORDER}. Estimate it with a lower one.")
        _checked(result)
        return cls(made[0])

    def ngrams(self, order: int) -> int:
        return int(lib.wb_model_ngrams(self._handle, order))

    def number(self, words: Sequence[str]) -> Words:
        return self.number_text(" ".join(words).encode(), len(words))

    def number_text(self, text: bytes, count: int, *, add: bool = False) -> Words:
        """Numbers the `count` words that spaces part in the text."""
        numbers = array("I", bytes(4 * count))
        if _checked(lib.wb_model_number(self._handle, text, len(text), add, _pointer(numbers), count)) != count:
            raise ValueError("a word is empty")
        return numbers

    def spell(self, word: int) -> str:
        return str(ffi.string(lib.wb_model_spell(self._handle, word)).decode(errors="replace"))

    def add_words(self, words: Sequence[str]) -> Words:
        return self.number_text(" ".join(words).encode(), len(words), add=True)

    def learn(self, sentence: Words) -> None:
        self._change(lib.wb_model_learn, sentence)

    def forget(self, sentence: Words) -> None:
        self._change(lib.wb_model_forget, sentence)

    def _change(self, change: Any, sentence: Words) -> None:
        result = change(self._handle, _pointer(sentence), len(sentence))
        _checked(lib.WB_DAMAGED if result == lib.WB_REFUSED and self._image else result)

    def bits(self, words: Words, first: int = 0) -> float:
        """The cost of the words from `first` on."""
        return float(lib.wb_model_score(self._handle, _pointer(words), len(words), first, ffi.NULL, ffi.NULL))

    def chances(self, words: Words, first: int = 0) -> tuple[list[float], bytearray]:
        """For each word from `first` on: its probability, and the length of the longest known n-gram that it ends."""
        count = len(words) - first
        chances, matched = ffi.new("double[]", count), bytearray(count)
        lib.wb_model_score(self._handle, _pointer(words), len(words), first, chances, ffi.from_buffer(matched))
        return ffi.unpack(chances, count), matched

    def compare(self, before: Words, options: Words, after: Words) -> list[float]:
        """The cost of each option between `before` and `after`, with that of `after`."""
        words, costs = before + array("I", [UNKNOWN]) + after, ffi.new("double[]", len(options))
        lib.wb_model_compare(
            self._handle, _pointer(words), len(words), len(before), _pointer(options), len(options), costs
        )
        return list(costs)

    def recall(self, before: Words) -> str | None:
        """The word that came next, where `before` ends in something that was seen only once."""
        word = lib.wb_model_recall(self._handle, _pointer(before), len(before))
        return self.spell(word) if word > STOP else None

    def perplexity(self, sentences: Sequence[Sequence[str]]) -> float:
        """As MITLM counts it: the end of a sentence is scored, and unknown words are left out."""
        costs: list[float] = []
        for sentence in sentences:
            words = array("I", [START]) + self.number(sentence) + array("I", [STOP])
            chances, matched = self.chances(words, 1)
            scored = zip(words[1:], chances, matched, strict=True)
            costs += (-log2(chance) for word, chance, length in scored if length and word != UNKNOWN)
        return float(2 ** (sum(costs) / len(costs))) if costs else 1.0

    def image(self) -> Iterator[memoryview]:
        """The pieces of an image for `from_image`. They are valid until the model changes."""
        _checked(lib.wb_model_pack(self._handle))
        size, index = ffi.new("size_t *"), 0
        while (part := lib.wb_model_part(self._handle, index, size)) != ffi.NULL:
            owner = ffi.gc(ffi.cast("char *", part), lambda _: self)  # Keeps the model alive as long as the piece.
            yield memoryview(ffi.buffer(owner, size[0]))
            index += 1

    def write_arpa(self, path: Path) -> None:
        result = lib.wb_model_write_arpa(self._handle, os.fsencode(path))
        if result == lib.WB_UNWRITABLE:
            raise OSError(ffi.errno, os.strerror(ffi.errno))
        _checked(result)
