"""How alike a Python statement and a JavaScript statement are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from workbench.syntax.outline import Program, Statement
from workbench.syntax.words import plain_name

Bag = frozenset[tuple[str, int]]

# What a pair of kinds adds to the score. Unlisted pairs of different kinds never match.
_SAME_KIND = {"simple": 0.15, "declare": 0.0, "import": 0.0}
_SAME_COMPOUND = 0.5
_MIXED_KINDS = {
    ("simple", "loop"): -0.2, ("loop", "simple"): -0.2, ("simple", "if"): -0.2, ("if", "simple"): -0.2,
    ("simple", "return"): -0.15, ("return", "simple"): -0.15, ("return", "if"): -0.25, ("if", "return"): -0.25,
    ("return", "loop"): -0.3, ("loop", "return"): -0.3, ("simple", "declare"): -0.25, ("import", "simple"): -0.3,
    ("if", "case"): 0.1, ("case", "if"): 0.1, ("else", "case"): 0.1, ("case", "else"): 0.1, ("if", "else"): -0.05,
    ("else", "if"): -0.05, ("if", "loop"): -0.5, ("loop", "if"): -0.5, ("continue", "return"): 0.1,
    ("with", "simple"): -0.1, ("with", "try"): 0.1, ("catch", "if"): 0.0, ("simple", "function"): -0.25,
    ("function", "simple"): -0.25, ("class", "simple"): -0.3,
}  # fmt: skip
NEVER = -1.0
MAX_BODY = 6


def bag(words: Iterable[str]) -> Bag:
    """Words with their occurrence numbers, so that set operations count repeats."""
    seen: dict[str, int] = {}
    numbered = []
    for word in words:
        seen[word] = seen.get(word, 0) + 1
        numbered.append((word, seen[word]))
    return frozenset(numbered)


def overlap(left: frozenset[object], right: frozenset[object]) -> float:
    """Dice's coefficient."""
    return 2 * len(left & right) / (len(left) + len(right)) if left or right else 0.0


@dataclass(frozen=True, eq=False)
class Features:
    statement: Statement
    words: Bag
    written: frozenset[str]
    depth: int
    loops: int
    body: frozenset[str]  # The words of the first statements in a loop.


def features(program: Program, statement: Statement, renames: Mapping[str, str]) -> Features:
    """`renames` spells this side's variables as the other side does, in plain names."""
    words = bag(renames.get(word, word) for word in statement.words)
    ancestors = list(program.ancestors(statement))
    nested = program.subtree(statement)[1:MAX_BODY] if statement.kind == "loop" else []
    depth = sum(outer.kind not in ("else", "case", "catch", "finally") for outer in ancestors)
    loops = sum(outer.kind == "loop" or statement.inline for outer in ancestors)
    written = (plain_name(name.lstrip(".")) for name in statement.usage.writes)
    body = frozenset(renames.get(word, word) for item in nested for word in item.words)
    return Features(statement, words, frozenset(renames.get(name, name) for name in written), depth, loops, body)


def similarity(python: Features, javascript: Features) -> float:
    """Above 0 for a pair worth matching; about 1.7 for a perfect one."""
    kinds = python.statement.kind, javascript.statement.kind
    if kinds[0] == kinds[1]:
        score = _SAME_KIND.get(kinds[0], _SAME_COMPOUND)
    elif kinds in _MIXED_KINDS:
        score = _MIXED_KINDS[kinds]
    else:
        return NEVER
    if javascript.statement.inline and kinds == ("return", "return"):
        return NEVER  # It returns from a callback only.
    score += overlap(python.words, javascript.words)
    if python.written and javascript.written:
        score += 0.45 * overlap(python.written, javascript.written) - 0.15
    if python.body and javascript.body:
        score += 0.3 * overlap(python.body, javascript.body) - 0.15
    score -= 0.04 * min(abs(python.depth - javascript.depth), 3) + 0.08 * min(abs(python.loops - javascript.loops), 2)
    # One close pair should outweigh two loose ones.
    return score - 0.1 + 0.5 * max(score - 0.7, 0)
