"""Whether an edit makes a statement of the port read more like its Python. One that does is unlikely to fit by luck."""

import re
from collections import Counter
from itertools import pairwise

from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.findings.source_lines import counterparts
from workbench.syntax.outline import Statement
from workbench.syntax.small_edits import SmallEdit
from workbench.syntax.words import plain_name

MAX_LOST = 4
_TOKEN = re.compile(r"\w+|[-+*/%<>=!&|^]+")
_PARAMETERS = re.compile(r"(?:\([\w, ]*\)|\w+) *=>")
_SPELLINGS = {
    "===": "==", "!==": "!=", "&&": "and", "||": "or", "!": "not", "//": "floor", "of": "in", "push": "append",
    "length": "len", "size": "len", "this": "self", "Infinity": "inf", "null": "none",
}  # fmt: skip
_UNSAID = frozenset({"var", "let", "const", "Math"})


def _grams(text: str) -> Counter[object]:
    tokens = [_SPELLINGS.get(token) or plain_name(token) for token in _TOKEN.findall(text) if token not in _UNSAID]
    return Counter([*tokens, *pairwise(tokens)])


def gain_of_adding(pairs: SourceMap, statement: Statement) -> int:
    """In the words of the Python's statement that its function has more often than the port's has."""
    ours = Counter(word for item in pairs.source.bodies[statement.scope] for word in item.words)
    theirs = Counter(word for item in pairs.target.bodies[pairs.scopes[statement.scope]] for word in item.words)
    gain = (Counter(statement.words) & (ours - theirs)).total()
    return gain if gain > 1 or len(statement.words) <= 2 else 0  # One word of many is a matter of spelling.


class Likeness:
    def __init__(self, pairs: SourceMap, statement: Statement) -> None:
        piece, self.statement = pairs.target_pieces.get(statement.id), statement
        self.python = _grams(" ".join(map(pairs.source.head_source, counterparts(pairs, statement))))
        self.heads = {item: pairs.target.head_source(item) for item in (piece.target if piece else [statement])}
        self.words = Counter(word for item in pairs.target.bodies[statement.scope] for word in item.words)
        scope, listed = pairs.target.scopes[statement.scope], _PARAMETERS.findall(self.heads[statement])
        self.declared = {*scope.variables, *re.findall(r"\w+", " ".join(listed))} - set(scope.parameters)
        self.before = self._score(self.heads[statement])

    def _score(self, head: str) -> int:
        theirs = _grams(" ".join({**self.heads, self.statement: head}.values()))
        return (theirs & self.python).total() - (theirs - self.python).total()

    def is_unused(self, name: str) -> bool:
        """Whether the function declares the name, and does no more with it."""
        return self.words[plain_name(name)] == 1 and name in self.declared

    def gain(self, edit: SmallEdit) -> int:
        """In the port's words and pairs of words that the Python has too, less those that it has not."""
        head, (start, end) = self.heads[self.statement].encode(), (at - self.statement.span[0] for at in edit.span)
        gain = self._score((head[:start] + edit.text.encode() + head[end:]).decode(errors="ignore")) - self.before
        if edit.text.isidentifier() and edit.old.isidentifier() and self.is_unused(edit.text):
            gain = max(gain, 1)
        # A port has much that the Python does not spell out, so to lose a large part of it is no gain.
        return gain if (_grams(edit.old) - _grams(edit.text)).total() <= MAX_LOST else min(gain, 0)
