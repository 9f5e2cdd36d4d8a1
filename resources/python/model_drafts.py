"""Guessing a model's next tokens from texts that its answer will resemble, for speculative decoding.

A guess is kept only where the model then picks the same token, so guesses change the speed and never the answer.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

Guess = tuple[int, float]  # A token, and the chance that it and every guess before it are right.

# What a batch of so many tokens costs a processor, in single tokens. llama.cpp multiplies four rows at a time.
COSTS = {1: 1.0, 4: 1.9, 8: 3.4, 12: 4.6, 16: 5.4}
MOST_GUESSES = max(COSTS) - 1
MOST_PLACES = 60  # Of one token, that are looked at.
LONGEST_MATCH = 24
GROWTH = 2.0  # How much more a place counts for each further token that matches.
NEARBY, NEARBY_WEIGHT = 12, 4.0  # An answer tends to go on from where it last followed a text.
# The chance of a token that no text offers: after a match of one token, and what is left of it for each further one.
DOUBT, FADING = 0.5, 0.85
_BETWEEN = -1


class Drafter:
    """Each place where the last token occurred votes for the token that followed it there."""

    def __init__(self, texts: Sequence[Sequence[int]]) -> None:
        """The last of the texts is the one that is being written."""
        self.tokens: list[int] = []
        self.places: defaultdict[int, list[int]] = defaultdict(list)
        self.followed: list[int] = []
        for text in texts:
            for token in (_BETWEEN, *text):
                self._append(token)

    def _append(self, token: int) -> None:
        self.places[token].append(len(self.tokens))
        self.tokens.append(token)

    def add(self, token: int) -> None:
        self._append(token)
        self.followed = self._following(self._matches(self.tokens[-LONGEST_MATCH:]), self.followed)

    def guess(self) -> list[Guess]:
        context, followed = self.tokens[-LONGEST_MATCH:], self.followed
        guesses: list[Guess] = []
        chance = 1.0
        while len(guesses) < MOST_GUESSES and (matches := self._matches(context)):
            votes: defaultdict[int, float] = defaultdict(float)
            for place, length in matches.items():
                votes[self.tokens[place + 1]] += _weight(place, length, followed)
            token = max(votes, key=votes.__getitem__)
            chance *= votes[token] / sum(votes.values()) * (1 - DOUBT * FADING ** (max(matches.values()) - 1))
            guesses.append((token, chance))
            context, followed = [*context, token][-LONGEST_MATCH:], self._following(matches, followed)
        return guesses

    def _matches(self, context: Sequence[int]) -> dict[int, int]:
        """For each place of the context's last token, how many of its tokens match there."""
        matches, tokens = {}, self.tokens
        for place in self.places[context[-1]][-MOST_PLACES:]:
            if place + 1 < len(tokens) and tokens[place + 1] != _BETWEEN:
                length = 1
                while length < len(context) and length <= place and tokens[place - length] == context[-1 - length]:
                    length += 1
                matches[place] = length
        return matches

    def _following(self, matches: dict[int, int], followed: list[int]) -> list[int]:
        best = max(matches, key=lambda place: _weight(place, matches[place], followed), default=None)
        return followed if best is None or matches[best] == 1 else [*followed[-2:], best]


def _weight(place: int, length: int, followed: Sequence[int]) -> float:
    return GROWTH**length * (NEARBY_WEIGHT if any(0 < place - last <= NEARBY for last in followed) else 1)


def worth_checking(guesses: Sequence[Sequence[Guess]]) -> list[list[int]]:
    """Of the guesses for each answer in a batch, those that should give the most tokens for the time."""
    count = len(guesses)
    ranked = sorted(((chance, at) for at, own in enumerate(guesses) for _, chance in own), reverse=True)
    gains = {
        size - count: (count + sum(chance for chance, _ in ranked[: size - count])) / cost
        for size, cost in COSTS.items()
        if size >= count
    }
    taken = Counter(at for _, at in ranked[: max(gains, key=gains.__getitem__)])
    return [[token for token, _ in own[: taken[at]]] for at, own in enumerate(guesses)]
