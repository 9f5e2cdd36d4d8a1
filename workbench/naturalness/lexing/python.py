"""A lexer for Python that gives `tokenize`'s tokens for valid code, and goes on after any error.

An f-string or t-string is one token.
"""

import keyword
import re
from token import EXACT_TOKEN_TYPES
from typing import NamedTuple

from workbench.naturalness.lexing.tokens import (
    CLOSERS,
    DEDENT,
    INDENT,
    MARKS,
    MISALIGNED,
    NEWLINE,
    OPENERS,
    Language,
    Token,
    literal_word,
)

_OPERATORS = frozenset(EXACT_TOKEN_TYPES) - {"!", "<>"}
_STRING = "|".join(
    rf"{q}{q}{q}(?:[^\\{q}]++|\\.|{q}(?!{q}{q}))*+{q}{q}{q}|(?!{q}{q}{q}){q}(?:[^\\\n{q}]++|\\\r?.)*+{q}" for q in "'\""
)
_SHORT_STRING = "|".join(rf"{q}(?:[^\\\n{q}]++|\\[^\n])*+{q}" for q in "'\"")
# A replacement field may contain strings that use the enclosing literal's own quote.
_FIELD = rf"\{{(?:[^\n{{}}'\"]++|{_SHORT_STRING}|\{{[^\n{{}}]*+\}})*+\}}"
_INTERPOLATED_STRING = "|".join(rf"(?!{q}{q}{q}){q}(?:[^\\\n{{{q}]++|\\[^\n{{]?|\{{\{{|{_FIELD})*+{q}" for q in "'\"")
_TOKEN = re.compile(
    rf"""[ \t\f\r]*+(?:
    (?P<string>(?i:r[ft]|[ft]r?)(?:{_INTERPOLATED_STRING})|(?i:r[bft]?|[bft]r?|u)?(?:{_STRING}))
  | (?P<operand>(?:[^\W\d][\w{MARKS}]*+|0[xXoObB][\da-fA-F_]++
        |(?:\d[\d_]*+\.?[\d_]*+|\.\d[\d_]*+)(?:[eE][-+]?\d[\d_]*+)?(?:[jJ]\b)?))
  | (?P<operator>{"|".join(map(re.escape, sorted(_OPERATORS, key=lambda text: (-len(text), text))))})
  | (?P<end>(?:\#[^\n]*+)?(?:\n|\Z))
  | (?P<joined>\\\r?\n)
  | (?P<stray>'''|\"\"\"|.))""",
    re.VERBOSE | re.DOTALL,
)
_MARGIN = re.compile(r"([ \t\f]*+)([^#\r\n]?)")
# No valid line inside brackets begins like either of these; the second, after an operand.
_STATEMENT = re.compile(
    r"(?:def|class|return|import|while|try|except|finally|with|raise|elif|pass|break|continue|assert|del|global)\b"
)
_LIKELY_STATEMENT = re.compile(r"(?!(?:for|if|else|and|or|in|not|is|as|async|from)\b)[^\W\d]\w*+(?!['\"])")


class State(NamedTuple):
    indents: tuple[int, ...] = (0,)
    depth: int = 0  # Of brackets.
    joined: bool = False  # After a backslash.
    after_operand: bool = False  # Only inside brackets.

    @property
    def begins_statement(self) -> bool:
        return not (self.depth or self.joined)


def _indent(indents: tuple[int, ...], width: int, at: int, tokens: list[Token]) -> tuple[int, ...]:
    if width > indents[-1]:
        tokens.append(Token(INDENT, at, at))
        return (*indents, width)
    while width < indents[-1]:
        if width > indents[-2]:
            tokens.append(Token(MISALIGNED, at, at))
            return (*indents[:-1], width)
        tokens.append(Token(DEDENT, at, at))
        indents = indents[:-1]
    return indents


def _scan(text: str, at: int, state: State, tokens: list[Token]) -> tuple[int, State]:
    indents, depth, joined, after_operand = state
    margin = _MARGIN.match(text, at)
    assert margin
    if margin[2] and not joined:
        code, width = margin.end(1), len(margin[1].rpartition("\f")[2].expandtabs())
        shallow = after_operand and width <= indents[-1]
        if depth and (_STATEMENT.match(text, code) or (shallow and _LIKELY_STATEMENT.match(text, code))):
            tokens.append(Token(NEWLINE, at - 1, at - 1))  # A bracket was left open.
            depth = 0
        if not depth:
            indents = _indent(indents, width, code, tokens)
    has_code = joined or bool(margin[2])
    for found in _TOKEN.finditer(text, at):
        kind = found.lastgroup or ""
        if kind == "joined":
            return found.end(), State(indents, depth, True, after_operand and depth > 0)
        if kind == "end":
            break
        word = found[kind]
        if kind == "operator":
            depth += (word in CLOSERS) - (word in OPENERS and depth > 0)
            after_operand = word in OPENERS
        else:
            after_operand = not keyword.iskeyword(word)
        tokens.append(Token(word if kind in ("operand", "operator") else literal_word(word), *found.span(kind)))
    last = not found[0].endswith("\n")
    if (has_code and not depth) or (last and depth):
        tokens.append(Token(NEWLINE, found.start(), found.start()))
    if last:
        tokens += [Token(DEDENT, len(text), len(text))] * (len(indents) - 1)
    return found.end() + last, State(indents, depth, False, after_operand and depth > 0)


PYTHON = Language("python", frozenset({*keyword.kwlist, "self"}), _OPERATORS, "#", State(), _scan)
