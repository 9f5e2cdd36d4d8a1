"""Grammars that keep a model's answer to code, in the GBNF that both llama.cpp and xgrammar accept."""

import re
from functools import cache

from workbench.paths import RESOURCES

ANY_TEXT = r"root ::= [^\x00]*"
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LITERAL = re.compile(r"""(["'`])(?:\\.|(?!\1).)*\1|//[^\n]*|/\*.*?\*/""", re.DOTALL)
_COMMENT = r'"//" [^\n]* "\n" | "/*" ([^*] | "*"+ [^*/])* "*"+ "/"'


@cache
def _rules() -> str:
    return (RESOURCES / "prompts" / "code.gbnf").read_text(encoding="utf-8")


def _quote_literal(text: str) -> str:
    """JSON quoting would not do: llama.cpp rejects its escapes for backspace and form feed."""
    escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda match: f"\\u{ord(match[0]):04X}", text)
    return f'"{escaped}"'


def code_after(start: str, *, comments: bool = True, goes_on: bool = False) -> str:
    """For code that goes on from `start`. Unless it `goes_on`, it ends with the last bracket that `start` opened."""
    opened: list[str] = []
    for mark in _LITERAL.sub("", start):
        if mark in _CLOSERS:
            opened.append(_CLOSERS[mark])
        elif mark in opened[-1:]:
            opened.pop()
    parts = [f"code {_quote_literal(closer)}" for closer in reversed(opened)]
    if opened[-1:] == [")"] and not goes_on:  # Of a function's parameters.
        parts.insert(1, '" "? "{" code "}"')
    if goes_on or not parts:
        parts.append("code")
    return f"root ::= {' '.join(parts)}\ncomment ::= {_COMMENT if comments else _quote_literal(';')}\n{_rules()}"


def beginning_with(start: str, grammar: str) -> str:
    """For a model into whose mouth nothing can be put."""
    return grammar.replace("root ::= ", f"root ::= {_quote_literal(start)} ", 1)
