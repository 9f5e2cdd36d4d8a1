"""Tokens of a text that may be broken, and what an edit does to them.

A text is lexed in rows: a row is a line, with any further lines that a string or comment carries it into. Each row
keeps the lexer's state, so the effect of an edit is found by lexing only a few rows again.
"""

import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

NEWLINE, INDENT, DEDENT, MISALIGNED = "<NEWLINE>", "<INDENT>", "<DEDENT>", "<MISALIGNED>"
LAYOUT = frozenset({NEWLINE, INDENT, DEDENT, MISALIGNED})
NAME, CLASS_NAME, CONSTANT, NUMBER, STRING = "<name>", "<Name>", "<NAME>", "<number>", "<string>"
NAMES = frozenset({NAME, CLASS_NAME, CONSTANT})
UNCLOSED = frozenset({"'", '"', "'''", '"""', "`", "/*"})  # What is left of a string or comment with no end.
CLOSERS = {"(": ")", "[": "]", "{": "}"}
OPENERS = {closer: opener for opener, closer in CLOSERS.items()}

# For a character class: the commonest combining marks, which may be in a name although `\w` lacks them.
MARKS = r"\u00b7\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0edf\u3099\u309a"

MAX_LITERAL = 40  # Longer ones are known by a checksum.
MAX_RELEXED = 300  # Tokens that one edit is followed for.
_ESCAPED = re.compile(r"[\s%\x00-\x1f]")


class Token(NamedTuple):
    word: str  # As the models know it. Layout tokens are empty in the text.
    start: int
    end: int


class Row(NamedTuple):
    start: int
    first: int  # The index of its first token.
    state: Hashable


@dataclass(frozen=True)
class Edit:
    """Replaces `text[start:end]`. Offsets count code points."""

    start: int
    end: int
    replacement: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.replacement + text[self.end :]


class Splice(NamedTuple):
    """An edit in tokens: those from `first` to before `last` give way to `words`."""

    first: int
    last: int
    words: list[str]


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    keywords: frozenset[str]  # With the few names that are as telling as keywords.
    operators: frozenset[str]
    comment: str
    first_state: Hashable
    # Appends the tokens of the row at an offset, and returns the next row's offset and state.
    scan: Callable[[str, int, Any, list[Token]], tuple[int, Hashable]] = field(repr=False)


def literal_word(text: str) -> str:
    """Words hold no white space, which is percent-encoded."""
    if len(text) > MAX_LITERAL:
        return f'"{zlib.crc32(text.encode()):08x}..."'
    return _ESCAPED.sub(lambda found: f"%{ord(found[0]):02X}", text)


@lru_cache(maxsize=1 << 17)
def shape_of(language: Language, word: str) -> str:
    """The word with its name or value abstracted. Saved corpora rest on this, so a change needs a new format."""
    if word in language.keywords or word in language.operators or word in LAYOUT or word in UNCLOSED:
        return word
    if word[-1] in "'\"`" or word[0] == "/":
        return STRING
    if word[0] in "0123456789.":
        return NUMBER
    if len(word) == 1 and not word.replace("$", "_").isidentifier():
        return word
    return CONSTANT if word.isupper() else CLASS_NAME if word.lstrip("_")[:1].isupper() else NAME


class Lexed:
    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language = text, language
        self.tokens: list[Token] = []
        self.rows: list[Row] = []
        at, state = 0, language.first_state
        while at <= len(text):
            self.rows.append(Row(at, len(self.tokens), state))
            at, state = language.scan(text, at, state, self.tokens)
        self.words = [token.word for token in self.tokens]

    @cached_property
    def shapes(self) -> list[str]:
        return [shape_of(self.language, word) for word in self.words]

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]

    @cached_property
    def _row_starts(self) -> list[int]:
        return [row.start for row in self.rows]

    @cached_property
    def _token_starts(self) -> list[int]:
        return [token.start for token in self.tokens]

    @cached_property
    def _left_open(self) -> int:
        """The start of a token that an edit on a later row could close."""
        starts = (token.start for token in self.tokens if token.word in UNCLOSED and token.word not in "'\"")
        return next(starts, len(self.text))

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line_span(self, line: int) -> tuple[int, int]:
        """Without its line end."""
        starts = self.line_starts
        return starts[line - 1], starts[line] - 1 if line < len(starts) else len(self.text)

    def row_at(self, offset: int) -> int:
        return bisect_right(self._row_starts, offset) - 1

    def row_tokens(self, row: int) -> range:
        return range(self.rows[row].first, self.rows[row + 1].first if row + 1 < len(self.rows) else len(self.tokens))

    def token_at(self, offset: int) -> int:
        """The last token that starts at or before the offset, or else the first."""
        return max(0, bisect_right(self._token_starts, offset) - 1)

    def spelling(self, index: int) -> str:
        return self.text[self.tokens[index].start : self.tokens[index].end]

    def splice(self, edit: Edit) -> Splice:
        closes = any(mark in edit.replacement for mark in "'\"`/")
        row = self.rows[self.row_at(min(edit.start, self._left_open) if closes else edit.start)]
        text, growth = edit.apply(self.text), len(edit.replacement) - (edit.end - edit.start)
        fresh: list[Token] = []
        at, state, last = row.start, row.state, len(self.tokens)
        while at <= len(text):
            at, state = self.language.scan(text, at, state, fresh)
            old = self.rows[self.row_at(max(0, at - growth))]
            if old.start == at - growth > edit.end and (old.state == state or len(fresh) > MAX_RELEXED):
                last = old.first
                break
        first, words, same = row.first, [token.word for token in fresh], 0
        while same < len(words) and first < last and words[same] == self.words[first]:
            first, same = first + 1, same + 1
        while same < len(words) and first < last and words[-1] == self.words[last - 1]:
            last -= 1
            words.pop()
        return Splice(first, last, words[same:])
