"""How surprising each token of a text is, and how much less so the text is after an edit.

Three models judge: the corpus's words, the corpus's shapes, and the words of the text itself. The last is asked about
a row only while it has forgotten that row, or it would vouch for every mistake.
"""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from math import log2
from typing import NamedTuple

from workbench.control import Control
from workbench.naturalness.corpus.corpus import Models
from workbench.naturalness.engine import START, STOP, NgramModel, Words
from workbench.naturalness.lexing.tokens import DEDENT, INDENT, MISALIGNED, Lexed, Splice, shape_of

OWN_ORDER = 4
WINDOW = 20  # Tokens, as in UnnaturalCode.


class Cost(NamedTuple):
    """Of a stretch of tokens and of those after it, in bits."""

    words: float
    shapes: float
    own: float
    mixed: float  # With the chances of `words` and `own` averaged.
    seen: float  # From 0 to 1: how much of it, across both its ends, the corpus holds word for word.


def _bits(chances: Sequence[float]) -> float:
    return -sum(map(log2, chances))


class Stream:
    """A text's tokens in one model's numbers."""

    def __init__(self, model: NgramModel, words: Sequence[str]) -> None:
        self.model = model
        self.numbers = array("I", [START]) + model.number(words) + array("I", [STOP])

    def before(self, index: int) -> Words:
        return self.numbers[max(0, index + 2 - self.model.order) : index + 1]

    def after(self, index: int, count: int) -> Words:
        return self.numbers[index + 1 : index + 1 + count]

    def chances(self, first: int, last: int, words: Sequence[str], reach: int) -> tuple[list[float], bytearray]:
        before = self.before(first)
        return self.model.chances(before + self.model.number(words) + self.after(last, reach), len(before))

    def best(self, first: int, last: int, options: Sequence[str], numbers: Words, count: int) -> list[str]:
        """The options that fit best in place of the tokens from `first` to before `last`."""
        if len(options) <= count:
            return list(options)
        costs = self.model.compare(self.before(first), numbers, self.after(last, 4))
        return [options[at] for at in sorted(range(len(options)), key=costs.__getitem__)[:count]]


class Surprise:
    def __init__(self, lexed: Lexed, models: Models, control: Control) -> None:
        self.lexed = lexed
        self.words, self.shapes = Stream(models.words, lexed.words), Stream(models.shapes, lexed.shapes)
        own = NgramModel.empty(OWN_ORDER)
        own.add_words(lexed.words)
        self.own = Stream(own, lexed.words)
        rows = [row for row in range(len(lexed.rows)) if lexed.row_tokens(row)]
        for row in rows:
            own.learn(self._sentence(row))
        own_chances: list[float] = []
        for row in rows:
            control.check()
            with self.without_row(row):
                span = lexed.row_tokens(row)
                before = self.own.before(span.start)
                own_chances += own.chances(before + self.own.after(span.start, len(span)), len(before))[0]
        chances, self.matched = models.words.chances(self.words.numbers[:-1], 1)
        self.word_bits = [-log2(chance) for chance in chances]
        self.shape_bits = [-log2(chance) for chance in models.shapes.chances(self.shapes.numbers[:-1], 1)[0]]
        self.mixed_bits = [1 - log2(ours + theirs) for ours, theirs in zip(own_chances, chances, strict=True)]
        # Near 1 for a text that the corpus has learned in some version.
        self.familiarity = self.matched.count(models.words.order) / max(1, len(chances) - models.words.order)

    def _sentence(self, row: int) -> Words:
        span = self.lexed.row_tokens(row)
        return self.own.numbers[max(1, span.start) : span.stop + 1]  # With the token before, as context.

    @contextmanager
    def without_row(self, row: int) -> Iterator[None]:
        if not self.lexed.row_tokens(row):
            yield
            return
        self.own.model.forget(sentence := self._sentence(row))
        yield
        self.own.model.learn(sentence)

    def cost(self, splice: Splice) -> Cost:
        first, last, words = splice
        order = self.words.model.order
        chances, matched = self.words.chances(first, last, words, max(1, order - 1))
        own = self.own.chances(first, last, words, max(1, order - 1))[0]
        shapes = [shape_of(self.lexed.language, word) for word in words]
        shape_bits = _bits(self.shapes.chances(first, last, shapes, max(1, self.shapes.model.order - 1))[0])
        mixed = len(own) - sum(log2(ours + theirs) for ours, theirs in zip(own, chances, strict=True))
        middle = min(len(matched) - 1, len(words) + order // 2 - 1)
        return Cost(_bits(chances), shape_bits, _bits(own), mixed, matched[middle] / min(order, first + middle + 2))

    @cached_property
    def _shape_counts(self) -> Counter[str]:
        return Counter(self.lexed.shapes)

    def shape_rarity(self, shape: str) -> float:
        """In bits, within this text."""
        return -log2(self._shape_counts[shape] / len(self.lexed.shapes) or 1)

    @cached_property
    def gap_bits(self) -> list[float]:
        """How unusual, for this text, the space before each token is. A slip of the hand seldom leaves it tidy."""
        tokens, shapes, text = self.lexed.tokens, self.lexed.shapes, self.lexed.text
        gaps = {}
        for at in range(1, len(tokens)):
            gap = text[tokens[at - 1].end : tokens[at].start]
            if "\n" not in gap and shapes[at - 1] not in (INDENT, DEDENT, MISALIGNED):
                gaps[at] = min(2, len(gap)), shapes[at - 1], shapes[at]
                if gap and text.startswith("#", tokens[at].end) and tokens[at].start == tokens[at].end:
                    gaps[at] = 0, shapes[at - 1], shapes[at]  # Before a comment, any space is as good as none.
        counts: Counter[tuple[object, ...]] = Counter()
        for (width, left, right), count in Counter(gaps.values()).items():
            for sides in ((left, right), (left, None), (None, right)):
                counts[(width, *sides)] += count
                counts[(None, *sides)] += count

        def bits(width: int, left: str, right: str) -> float:
            def chance(sides: tuple[str | None, str | None], prior: float) -> float:
                return (counts[(width, *sides)] - 1 + prior) / counts[(None, *sides)]

            prior = 0.02 if width == 2 else 0.49
            return -log2(chance((left, right), min(chance((left, None), prior), chance((None, right), prior)) ** 0.5))

        known = {gap: bits(*gap) for gap in set(gaps.values())}
        return [known[gaps[at]] if at in gaps else 0.0 for at in range(len(tokens))]

    def line_bits(self) -> tuple[float, ...]:
        """The mean cost of the tokens that start on each line."""
        totals, counts = [0.0] * len(self.lexed.line_starts), [0] * len(self.lexed.line_starts)
        for token, bits in zip(self.lexed.tokens, self.mixed_bits, strict=True):
            if token.start < len(self.lexed.text):
                line = self.lexed.line_at(token.start) - 1
                totals[line] += bits
                counts[line] += 1
        return tuple(total / max(1, count) for total, count in zip(totals, counts, strict=True))


def worst_window(bits: Sequence[float]) -> tuple[range, float]:
    """UnnaturalCode's answer: the tokens of the window with the highest cross-entropy, and that in bits a token."""
    size = min(WINDOW, len(bits))
    best = total = sum(bits[:size])
    first = 0
    for at in range(size, len(bits)):
        if (total := total + bits[at] - bits[at - size]) > best:
            best, first = total, at - size + 1
    return range(first, first + size), best / max(1, size)
