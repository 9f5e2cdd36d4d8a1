"""What each part of one line is, for highlighting. A line needs only what was still open at the end of the last."""

import keyword
import re
from typing import Literal, NamedTuple

Role = Literal["keyword", "constant", "definition", "string", "number", "comment"]
MAX_COLUMNS = 2000  # The rest of a longer line stays plain.


class Grammar(NamedTuple):
    tokens: re.Pattern[str]
    closers: dict[str, re.Pattern[str]]  # For each opening mark that may span lines.
    words: dict[str, Role]
    definers: frozenset[str]
    openers: re.Pattern[str]


def _grammar(
    comment: str, string: str, closers: dict[str, str], keywords: str, constants: str, definers: str
) -> Grammar:
    openers = "|".join(map(re.escape, closers))
    prefix = "[rRbBuUfFtT]{0,2}" if "'''" in closers else ""
    tokens = (
        rf"{prefix}(?P<open>{openers})|(?P<comment>{comment}.*)|(?P<string>{prefix}(?:{string}))"
        r"|(?P<number>\d[\w.]*)|(?P<word>[^\W\d][\w$]*|\$[\w$]*)"
    )
    words: dict[str, Role] = {
        **dict.fromkeys(keywords.split(), "keyword"),
        **dict.fromkeys(constants.split(), "constant"),
    }
    ends = {mark: re.compile(end) for mark, end in closers.items()}
    return Grammar(re.compile(tokens), ends, words, frozenset(definers.split()), re.compile(openers))


_QUOTED = r""""(?:\\.?|[^"\\])*+"?|'(?:\\.?|[^'\\])*+'?"""
# A slash starts a regular expression only where no value stands before it.
_PATTERN = r"(?:^|(?<=[(,=:\[!&|?{;>])|(?<=return))\s*/(?![/*])(?:\\.|\[(?:\\.|[^\]\\])*+\]|[^/\\\[])++/[a-z]*"

PYTHON = _grammar(
    "#",
    _QUOTED,
    {mark: rf"(?:\\.|(?!{mark})[^\\])*+{mark}" for mark in ('"""', "'''")},
    " ".join(keyword.kwlist),
    "True False None self cls",
    "def class",
)
JAVASCRIPT = _grammar(
    "//",
    f"{_QUOTED}|{_PATTERN}",
    {"`": r"(?:\\.|[^`\\])*+`", "/*": r".*?\*/"},
    "as async await break case catch class const continue default delete do else export extends finally for from "
    "function if import in instanceof let new of return static switch throw try typeof var void while yield",
    "true false null undefined NaN Infinity this super",
    "function class",
)


def colour_line(grammar: Grammar, line: str, opened: str) -> tuple[list[tuple[int, int, Role]], str]:
    """The start, end and role of each part, and the mark that is open at the end of the line, if any."""
    parts: list[tuple[int, int, Role]] = []
    start = at = 0
    defining = False
    while at < MAX_COLUMNS:
        if opened:
            closed = grammar.closers[opened].match(line, at)
            at = closed.end() if closed else len(line)
            parts.append((start, at, "comment" if opened == "/*" else "string"))
            if not closed:
                break
            opened = ""
        if (token := grammar.tokens.search(line, at)) is None:
            break
        (start, at), kind = token.span(), token.lastgroup
        if kind == "open":
            opened = token["open"]
        elif kind != "word":
            parts.append((start, at, "comment" if kind == "comment" else "string" if kind == "string" else "number"))
        elif role := "definition" if defining else line[start - 1 : start] != "." and grammar.words.get(token[0]):
            parts.append((start, at, role))
        defining = token[0] in grammar.definers
    return parts, opened


def left_open(grammar: Grammar, line: str, opened: str) -> str:
    """As `colour_line` gives it, and much sooner for most lines."""
    return colour_line(grammar, line, opened)[1] if opened or grammar.openers.search(line) else ""
