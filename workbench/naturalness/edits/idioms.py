"""Python that was left standing in JavaScript.

No edit of one token mends these, and one that happens to compile would only mislead.
"""

import re
from typing import NamedTuple

from workbench.naturalness.lexing.javascript import JAVASCRIPT
from workbench.naturalness.lexing.tokens import LAYOUT, NAMES, NUMBER, STRING
from workbench.naturalness.typos.analysis import TextAnalysis

MAX_TOKENS = 200  # Of the line.
_OPERAND = r"(?:[NLS)\]]|true|false|null)"
# Each is sought in the shapes of a line, in which a name is N, a number L and a string S. The group is what to mark.
_IDIOMS = (
    (rf"[(\[{{] .*{_OPERAND} (for) [N(]", "rewrite the comprehension with `filter` and `map`, or as a loop"),
    (rf"{_OPERAND} (if) [^;{{]* else\b", "write `a if test else b` as `test ? a : b`"),
    (r"for \( (?:var |let |const )?N (,) (?:N , )*N (?:in|of) ", "unpack in brackets: `for (const [a, b] of pairs)`"),
    (r"^(?:var|let|const) N (,) (?:N , )*N = .* , ", "unpack in brackets: `let [a, b] = [1, 2]`"),
    (rf"{_OPERAND} \[ [^\[\]?{{]*(:) [^\[\]]*\]", "write the slice `a[i:j]` as `a.slice(i, j)`"),
    (rf"{_OPERAND} (not) in ", "write `a not in b` as `!b.includes(a)` or `!b.has(a)`"),
    (r"(?:^| )(f) S", "write the f-string as a template, in backticks and with `${...}`"),
    (r"(?:in|=) (\{) [LS] (?:, [LS] )*\}", "write the set as `new Set([...])`"),
)


class Idiom(NamedTuple):
    offset: int
    advice: str


def python_idiom(analysis: TextAnalysis) -> Idiom | None:
    """One on the line at which Node stopped."""
    lexed = analysis.lexed
    if analysis.language is not JAVASCRIPT or not analysis.fault:
        return None
    tokens = [at for at in lexed.row_tokens(lexed.row_at(analysis.fault_offset)) if lexed.words[at] not in LAYOUT]
    line = " ".join(_letter(lexed.words[at], lexed.shapes[at], lexed.shapes[at + 1]) for at in tokens[:MAX_TOKENS])
    for pattern, advice in _IDIOMS:
        if found := re.search(pattern, line):
            return Idiom(lexed.tokens[tokens[line.count(" ", 0, found.start(1))]].start, advice)
    return None


def _letter(word: str, shape: str, following: str) -> str:
    if word == "not" or (word == "f" and following == STRING):
        return word
    return "N" if shape in NAMES else {NUMBER: "L", STRING: "S"}.get(shape, word)
