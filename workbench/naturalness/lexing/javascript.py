"""A lexer for JavaScript that goes on after any error.

Line ends and changes of indentation are tokens, although the language ignores most of them: they are what shows where
a brace is missing. A template or a regular expression is one token.
"""

import re
from typing import NamedTuple

from workbench.naturalness.lexing.tokens import DEDENT, INDENT, MARKS, NEWLINE, Language, Token, literal_word

_KEYWORDS = frozenset(
    """async await break case catch class const continue debugger default delete do else export extends false finally
    for from function if import in instanceof let new null of return static super switch this throw true try typeof
    undefined var void while with yield""".split()  # noqa: SIM905
)
_OPERATORS = frozenset(
    """{ } ( ) [ ] . ... ; , < > <= >= == != === !== + - * / % ** ++ -- << >> >>> & | ^ ! ~ && || ?? ? ?. : = += -= *=
    /= %= **= <<= >>= >>>= &= |= ^= &&= ||= ??= =>""".split()  # noqa: SIM905
)
_BEFORE_OPERAND = frozenset(
    {"await", "case", "delete", "do", "else", "in", "instanceof", "new", "of", "return", "typeof", "void", "yield"}
) | (_OPERATORS - {")", "]", "}", "++", "--"})
_TOKEN = re.compile(
    rf"""[^\S\n]*+(?:
    (?P<operand>\#?(?:[^\W\d]|\$)[\w${MARKS}]*+|0[xXoObB][\da-fA-F_]++n?
        |(?:\d[\d_]*+\.?[\d_]*+|\.\d[\d_]*+)(?:[eE][-+]?\d[\d_]*+)?(?:n\b)?)
  | (?P<end>(?://[^\n]*+|\A\#![^\n]*+)?(?:\n|\Z))
  | (?P<comment>/\*.*?\*/)
  | (?P<string>'(?:[^\\\n']++|\\\r?.)*+'|"(?:[^\\\n"]++|\\\r?.)*+")
  | (?P<operator>/\*|\?(?=\.\d)|{"|".join(map(re.escape, sorted(_OPERATORS, key=lambda text: (-len(text), text))))})
  | (?P<stray>.))""",
    re.VERBOSE | re.DOTALL,
)
_PATTERN = re.compile(r"/(?:[^\\/\[\n]++|\\.|\[(?:[^\\\]\n]++|\\.)*+\])++/[a-z]*")
_IN_TEMPLATE = re.compile(r"\\.|`|\$\{", re.DOTALL)
_IN_FIELD = re.compile(r"""[`{}]|'(?:[^\\\n']|\\.)*+'|"(?:[^\\\n"]|\\.)*+"|(?<=[(,])\s*""" + _PATTERN.pattern)
_MARGIN = re.compile(r"[ \t]*")


class State(NamedTuple):
    width: int = 0  # Of the indentation of the last line with code.
    expects_operand: bool = True  # Then a slash begins a regular expression.


def _template_end(text: str, at: int) -> int | None:
    """`at` is just past the opening backtick."""
    nesting = ["`"]
    while nesting:
        found = (_IN_TEMPLATE if nesting[-1] == "`" else _IN_FIELD).search(text, at)
        if not found:
            return None
        at, mark = found.end(), found[0]
        if mark == "}" or mark == nesting[-1] == "`":
            nesting.pop()
        elif mark in ("`", "${", "{"):
            nesting.append(mark)
    return at


def _scan(text: str, at: int, state: State, tokens: list[Token]) -> tuple[int, State]:
    (width, expects_operand), margin, has_code = state, _MARGIN.match(text, at), False
    while (found := _TOKEN.match(text, at)) and (kind := found.lastgroup or "") != "end":
        word, (start, at) = found[kind], found.span(kind)
        if kind == "comment":
            continue
        if margin and not has_code:
            has_code, before, width = True, width, len(margin[0].expandtabs(4))
            if width != before:
                tokens.append(Token(INDENT if width > before else DEDENT, start, start))
        if word == "`":
            kind, at = "string", _template_end(text, at) or at
        elif expects_operand and word in ("/", "/=") and (pattern := _PATTERN.match(text, start)):
            kind, at = "string", pattern.end()
        tokens.append(Token(literal_word(text[start:at]) if kind in ("string", "stray") else word, start, at))
        expects_operand = kind != "string" and word in _BEFORE_OPERAND
    assert found
    if has_code:
        tokens.append(Token(NEWLINE, tokens[-1].end, tokens[-1].end))
    return found.end() + (not found[0].endswith("\n")), State(width, expects_operand)


JAVASCRIPT = Language("javascript", _KEYWORDS, _OPERATORS, "//", State(), _scan)
