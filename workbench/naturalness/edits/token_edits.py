"""Edits of one token that might undo a mistake. They are ranked elsewhere, so most may be wrong."""

from collections.abc import Iterator
from functools import cached_property
from heapq import nlargest
from itertools import islice
from math import prod
from typing import NamedTuple
from urllib.parse import unquote

from workbench.naturalness.edits.spelling import Speller, halves, one_letter_from
from workbench.naturalness.lexing.tokens import CLOSERS, LAYOUT, NAME, NAMES, NEWLINE, NUMBER, OPENERS, STRING, Edit
from workbench.naturalness.scopes.names import Use
from workbench.naturalness.typos.analysis import TextAnalysis, imbalance

NEARBY = 120  # Tokens on each side whose words are tried in a place.
MAX_RARE = 150
_HUGS_LEFT = frozenset({",", ";", ":", ".", "?.", "(", "[", ")", "]", "}", "++", "--"})
_HUGS_RIGHT = frozenset({".", "?.", "(", "[", "{", "~", "!", "@", "..."})
_DECLARES = frozenset({"def", "class", "import", "as", "for", "lambda", "let", "const", "var", "function", "catch"})


class Proposal(NamedTuple):
    kind: str
    edit: Edit


def _touches(left: str, right: str) -> bool:
    return all(letter.isalnum() or letter in "_$" for letter in (left[-1:] or " ", right[:1] or " "))


class Proposer:
    def __init__(self, analysis: TextAnalysis) -> None:
        self.analysis, self.lexed, self.surprise = analysis, analysis.lexed, analysis.surprise
        language = analysis.language
        self._shapes = [*sorted(language.operators | language.keywords), *sorted(NAMES), NUMBER, STRING]
        self._shape_numbers = self.surprise.shapes.model.number(self._shapes)
        self._brackets = [
            closer if analysis.counts[opener] > analysis.counts[closer] else opener
            for opener, closer in CLOSERS.items()
            if imbalance(analysis.counts) and analysis.counts[opener] != analysis.counts[closer]
        ]
        self._brackets += [CLOSERS.get(word) or OPENERS[word] for word in self._brackets][1:] * (
            len(self._brackets) > 1
        )
        self._known = frozenset(analysis.own_names) | language.keywords | analysis.built_in

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._known | self.analysis.members)

    def at(self, site: int) -> Iterator[Proposal]:
        word = self.lexed.words[site]
        if word == NEWLINE or word not in LAYOUT:
            for new in self._fitting(site, site):
                yield Proposal("insert", self._insertion(site, new))
        if word not in LAYOUT and not self._holds_fault(site):
            yield Proposal("delete", self._deletion(site))
            for new in self._fitting(site, site + 1):
                if new != word:
                    yield Proposal("replace", self._replacement(site, new))

    def _holds_fault(self, site: int) -> bool:
        """A literal with a mistake inside it is not to be thrown away."""
        fault, (word, start, end) = self.analysis.fault, self.lexed.tokens[site]
        if self.lexed.shapes[site] != STRING:
            return False
        if not fault or self.lexed.line_at(start) != fault.line:
            return site in self.analysis.undefined
        if "f-string" in fault.message or "regular expression" in fault.message:
            return word[0] in "fF/"
        return self.lexed.text[start] == "`" and start < self.analysis.fault_offset < end

    def _fitting(self, first: int, last: int) -> list[str]:
        """The text of the tokens that the models would put in place of those from `first` to before `last`."""
        surprise, analysis = self.surprise, self.analysis
        shapes = surprise.shapes.best(first, last, self._shapes, self._shape_numbers, 3)
        words = [shape for shape in shapes if shape not in (*NAMES, NUMBER, STRING)] + self._brackets
        if len(words) - len(self._brackets) < len(shapes):
            near = dict.fromkeys(self.lexed.words[max(0, first - NEARBY) : last + NEARBY])
            options = [word for word in near if analysis.shape(word) in shapes and word not in words]
            options += [number for number in "01" if NUMBER in shapes and number not in near]
            if NAME in shapes and self.lexed.words[first - 1] == ".":
                options += sorted(analysis.members.difference(options)) if last > first else ()
            options = [word for word in options if word not in analysis.undefined_counts]
            for stream in (surprise.own, surprise.words):
                words += stream.best(first, last, options, stream.model.number(options), 2)
        if surprise.familiarity > 0.5:
            words += surprise.words.best(first, last, self._shapes, surprise.words.model.number(self._shapes), 1)
            words += filter(None, [surprise.words.model.recall(surprise.words.before(first))])
        return [text for word in dict.fromkeys(words) if (text := self.text_of(word))]

    def text_of(self, word: str) -> str | None:
        """None for a word that stands for no text, or for text that is not kept."""
        if word in LAYOUT or word in (*NAMES, NUMBER, STRING) or word.endswith('..."'):
            return None
        return unquote(word) if self.analysis.shape(word) == STRING and "%0A" not in word else word

    def _insertion(self, site: int, new: str) -> Edit:
        text, token = self.lexed.text, self.lexed.tokens[site]
        left = self.lexed.tokens[site - 1] if site and self.lexed.words[site - 1] not in LAYOUT else None
        if left and (new in _HUGS_LEFT or token.word == NEWLINE):
            before = "" if new in _HUGS_LEFT or left.word in _HUGS_RIGHT else " "
            after = " " if new == "," and left.end == token.start < token.end else ""
            return Edit(left.end, left.end, before + new + after)
        tight = text[token.start - 1 : token.start].strip() and not (left and left.word in _HUGS_RIGHT)
        after = "" if new in _HUGS_RIGHT or (token.word in _HUGS_LEFT and new[-1].isalnum()) else " "
        return Edit(token.start, token.start, (" " if tight else "") + new + after)

    def _deletion(self, site: int) -> Edit:
        text, (_, start, end) = self.lexed.text, self.lexed.tokens[site]
        before, after = text[start - 1 : start], text[end : end + 1]
        if after == " " and (not before.strip() or before in _HUGS_RIGHT):
            return Edit(start, end + 1, "")
        follows_code = site and self.lexed.tokens[site - 1].end == start - 1 and before == " "
        return Edit(start - bool(follows_code and (after in _HUGS_LEFT or not after.strip())), end, "")

    def _replacement(self, site: int, new: str) -> Edit:
        text, (_, start, end) = self.lexed.text, self.lexed.tokens[site]
        before, after = _touches(text[start - 1 : start], new), _touches(new, text[end : end + 1])
        return Edit(start, end, (" " if before else "") + new + (" " if after else ""))

    def rare_words(self, sites: list[int]) -> list[int]:
        """The tokens whose spelling is in doubt."""
        analysis, words = self.analysis, self.lexed.words
        rare = (at for at, word in enumerate(words) if analysis.counts[word] == 1 and analysis.is_name(word))
        doubtful = {*sites, *list(analysis.undefined)[:MAX_RARE]}
        if not analysis.fault:
            doubtful.update(nlargest(MAX_RARE, rare, key=self.surprise.mixed_bits.__getitem__))
            doubtful.update(sorted(analysis.unused)[:MAX_RARE] if analysis.undefined else ())
        return sorted(at for at in doubtful if words[at] not in LAYOUT)

    def respellings(self, site: int, *, thorough: bool) -> Iterator[Proposal]:
        analysis, surprise, (word, start, end) = self.analysis, self.surprise, self.lexed.tokens[site]
        shape, undefined = self.lexed.shapes[site], site in analysis.undefined
        if shape == NUMBER or (shape in NAMES and (thorough or undefined or analysis.is_foreign(word))):
            near = sorted(analysis.in_corpus(one_letter_from(word)))
            if undefined and not analysis.names.is_open:  # Another undefined name would be no better.
                near = [new for new in near if new in self._known]
            for new in surprise.words.best(site, site + 1, near, surprise.words.model.number(near), 1):
                yield Proposal("respell", Edit(start, end, new))
        if shape == STRING and undefined:  # In a field of an f-string or a template.
            name, offset, _ = analysis.undefined[site]
            near = [new for new in self._speller.near(name) if new in self._known][:4]
            for new in near if self.lexed.text.startswith(name, offset) else ():
                yield Proposal("respell", Edit(offset, offset + len(name), new))
        if shape not in NAMES and shape not in analysis.language.keywords:
            return
        if (
            shape in NAMES
            and analysis.counts[word] == 1
            and not undefined
            and not analysis.fault
            and analysis.is_foreign(word)
        ):
            yield from (Proposal("reword", Edit(start, end, new)) for new in analysis.parts.mended(word)[:1])
        is_member = self.lexed.words[site - 1] in (".", "?.")
        near = [new for new in self._speller.near(word) if new in self._known or is_member]
        likely = surprise.own.best(site, site + 1, near, surprise.own.model.number(near), 2)
        wanted = [new for new in near if new in analysis.undefined_counts or new in analysis.unused_names][:3]
        for new in dict.fromkeys(likely + wanted + [new for new in near if new in analysis.language.keywords]):
            yield Proposal("respell", Edit(start, end, new))
        if shape in NAMES and (undefined or (analysis.counts[word] == 1 and (thorough or analysis.is_foreign(word)))):
            yield from self._splits(site)

    def _splits(self, site: int) -> Iterator[Proposal]:
        """For two words that have run together."""
        word, start, end = self.lexed.tokens[site]
        known = self._known | self.analysis.members
        shapes, own = self.surprise.shapes, self.surprise.own
        if site in self.analysis.undefined or self.analysis.is_foreign(word):
            tails = (word[at:] for at in range(1, min(len(word), 60)) if word[:at] in known)
            known |= {*self.analysis.in_corpus(tails)}
        ways = sorted(halves(word, known), key=lambda way: len(way[1]))
        for left, middle, right in islice(ways, 4):
            marks = [", ", " ", " = ", *(self._brackets or [" + ", " - "])]
            costs = {}
            for mark in marks:
                new = [left, *mark.split(), right]
                chances = shapes.chances(site, site + 1, list(map(self.analysis.shape, new)), 3)[0]
                costs[mark] = prod(chances) * prod(own.chances(site, site + 1, new, 1)[0])
            for mark in (".", *nlargest(2, marks, key=costs.__getitem__)):
                at = start + len(left)
                yield Proposal("split", Edit(at, at + len(middle), mark))
            if not middle:
                yield from (Proposal("trim", Edit(start, end, new)) for new in (left, right))

    def definitions(self, use: Use) -> Iterator[Proposal]:
        """Edits that would define a name, for when the mistake is not where the name is read."""
        lexed = self.lexed
        first, last = lexed.token_at(use.since), lexed.token_at(use.offset)
        places = {*range(first, min(last, first + NEARBY)), *range(max(first, last - NEARBY), last)}
        for at in sorted(places | set(sorted(self.analysis.unused)[:MAX_RARE])):
            word, previous = lexed.words[at], lexed.words[at - 1]
            is_named = self.analysis.is_name(word) or word == "self"
            if at in self.analysis.unused or (is_named and self.binds(at, at + 1)):
                yield Proposal("replace", self._replacement(at, use.name))
            if word == ")" and previous in ("(", ",") and self.binds(at, at):
                yield Proposal("insert", self._insertion(at, use.name))
            if word == use.name and self.binds(at, at + 1):
                return

    def binds(self, first: int, last: int) -> bool:
        """Whether a name in place of the tokens from `first` to before `last` would be defined there."""
        words = self.lexed.words
        previous, following = words[first - 1] if first else NEWLINE, words[last] if last < len(words) else NEWLINE
        if previous in _DECLARES or (following in ("=", ",") and previous in LAYOUT) or following == "=>":
            return True
        if previous not in ("(", ",", "*", "**", "{", "[", "..."):
            return False
        head = first
        while head > max(0, first - 40) and words[head - 1] not in LAYOUT:
            head -= 1
        rest = words[last : last + 12]
        rest = rest[: rest.index(NEWLINE)] if NEWLINE in rest else rest
        assigned = previous == "," and "=" in rest and "(" not in words[head:first]
        is_header = rest[-2:] == [")", "{"] and words[head] not in ("if", "while", "switch", "}")
        return assigned or is_header or "=>" in rest or words[head] in ("def", "async", "from", "import", "for")
