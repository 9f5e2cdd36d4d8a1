"""All that is known about one text before any edit is tried."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from workbench.control import Control
from workbench.naturalness.corpus.corpus import Models
from workbench.naturalness.edits.spelling import Parts
from workbench.naturalness.lexing.compilers import UNCHANGED, Dialect, ask_node, python_fault
from workbench.naturalness.lexing.python import PYTHON, State
from workbench.naturalness.lexing.tokens import CLOSERS, LAYOUT, MISALIGNED, NAMES, Lexed, shape_of
from workbench.naturalness.scopes.names import Names
from workbench.naturalness.scopes.python import BUILT_IN, MEMBERS, python_names
from workbench.naturalness.typos.surprise import Surprise

_MARGIN = re.compile(r"[ \t]*")


def imbalance(counts: Counter[str]) -> int:
    return sum(abs(counts[opener] - counts[closer]) for opener, closer in CLOSERS.items())


class TextAnalysis:
    def __init__(self, lexed: Lexed, models: Models, control: Control, dialect: Dialect, node: str | None) -> None:
        self.lexed, self.language, self.control, self.dialect, self.node = lexed, lexed.language, control, dialect, node
        if self.language is PYTHON:
            self.fault, self.built_in, self.members = python_fault(lexed.text), BUILT_IN, MEMBERS
        else:
            answer = ask_node([(lexed.text, dialect, UNCHANGED)], control, node)
            self.fault, self.built_in, self.members = answer.faults[0], answer.globals, answer.members
        self.names = Names() if self.fault else self.names_of(lexed)
        self.surprise = Surprise(lexed, models, control)
        self.counts = Counter(lexed.words)
        self.own_names = [word for word in self.counts if self.is_name(word)]
        self.undefined = {lexed.token_at(use.offset): use for use in self.names.undefined}
        self.undefined_counts = Counter(use.name for use in self.names.undefined)
        self.unused = {lexed.token_at(offset) for offset in self.names.unused}
        self.unused_names = frozenset(self.names.unused.values())
        self.idle_lines = {lexed.line_at(offset) for offset in self.names.idle}
        self.miscalled_lines = {lexed.line_at(offset) for offset in self.names.miscalled}

    def shape(self, word: str) -> str:
        return shape_of(self.language, word)

    def is_name(self, word: str) -> bool:
        return self.shape(word) in NAMES

    def in_corpus(self, words: Iterable[str]) -> list[str]:
        listed = list(words)
        return [word for word, number in zip(listed, self.surprise.words.model.number(listed), strict=True) if number]

    def is_foreign(self, word: str) -> bool:
        """A name that neither the language nor the corpus knows."""
        return word not in self.built_in and word not in self.members and not self.in_corpus([word])

    def is_error(self, word: str) -> bool:
        """A token that no valid text has."""
        is_mark = word not in self.language.operators and word not in self.language.keywords and word not in LAYOUT
        return word == MISALIGNED or (is_mark and self.shape(word) == word)

    @cached_property
    def parts(self) -> Parts:
        return Parts(self.lexed.text, self.in_corpus)

    def names_of(self, lexed: Lexed) -> Names:
        """Of this text or an edited one, which must compile."""
        if self.language is PYTHON:
            return python_names(lexed)
        from workbench.naturalness.scopes.javascript import javascript_names  # It loads tree-sitter.

        return javascript_names(lexed, self.built_in)

    @cached_property
    def fault_offset(self) -> int:
        """Where the compiler stopped. At the end of the text, that is the last token."""
        assert self.fault
        start, end = self.lexed.line_span(min(self.fault.line, len(self.lexed.line_starts)))
        return max(0, min(start + self.fault.column - 1, end, len(self.lexed.text.rstrip()) - 1))

    @cached_property
    def statement_rows(self) -> list[int]:
        """The rows whose indentation means something: in Python, those that begin a statement."""
        rows = enumerate(self.lexed.rows)
        return [
            number
            for number, row in rows
            if any(self.lexed.words[at] not in LAYOUT for at in self.lexed.row_tokens(number)[:30])
            and (not isinstance(row.state, State) or row.state.begins_statement)
        ]

    def margin(self, row: int) -> str:
        found = _MARGIN.match(self.lexed.text, self.lexed.rows[row].start)
        return found[0] if found else ""

    @cached_property
    def indent_unit(self) -> int:
        """The usual step of indentation, in characters."""
        widths = (len(self.margin(row)) for row in self.statement_rows)
        steps = Counter(after - before for before, after in pairwise(widths) if after > before)
        return max(steps, key=lambda step: (steps[step], step == 4), default=4)
