"""Order-preserving alignment of two sequences."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from workbench.mapping.similarity import Features, similarity

# Past this many cells, lines that are unique and equal on both sides cut the table into smaller ones.
MAX_TABLE = 10_000
# What is still too large is searched only this far from its diagonal.
BAND = 60

Pairs = list[tuple[int, int]]


def align(left: Sequence[Features], right: Sequence[Features]) -> Pairs:
    """The pairs of indexes, increasing on both sides, with the highest total similarity."""
    if len(left) * len(right) <= MAX_TABLE:
        return _best_path(left, right)
    pairs: Pairs = []
    row = column = 0
    for anchor in [*_unique_anchors(left, right), (len(left), len(right))]:
        between = _best_path(left[row : anchor[0]], right[column : anchor[1]])
        pairs += [(row + i, column + j) for i, j in between] + [anchor]
        row, column = anchor[0] + 1, anchor[1] + 1
    return pairs[:-1]


def increasing(pairs: Pairs) -> Pairs:
    """The longest run of pairs that increases on both sides. They must come sorted by the first."""
    tails: list[int] = []
    ends: list[int] = []
    previous: list[int | None] = []
    for index, (_, second) in enumerate(pairs):
        length = bisect_left(tails, second)
        previous.append(ends[length - 1] if length else None)
        tails[length : length + 1], ends[length : length + 1] = [second], [index]
    kept: Pairs = []
    at = ends[-1] if ends else None
    while at is not None:
        kept.append(pairs[at])
        at = previous[at]
    return kept[::-1]


def _unique_anchors(left: Sequence[Features], right: Sequence[Features]) -> Pairs:
    counts = Counter(item.words for item in (*left, *right))
    places = {item.words: index for index, item in enumerate(right)}
    unique = [
        (i, places[item.words]) for i, item in enumerate(left) if counts[item.words] == 2 and item.words in places
    ]
    return increasing(unique)


def _best_path(left: Sequence[Features], right: Sequence[Features]) -> Pairs:
    if not left or not right:
        return []
    width = len(right) if len(left) * len(right) <= MAX_TABLE else BAND + len(right) // len(left)
    # best[j] is the best total that uses right[:j], with the chain of pairs that reaches it.
    Chain = tuple[int, int, object] | None
    best: list[tuple[float, Chain]] = [(0.0, None)] * (len(right) + 1)
    reached = 0
    for i, item in enumerate(left):
        middle = i * len(right) // len(left)
        low, high = max(0, middle - width), min(len(right), middle + width + 1)
        best[reached + 1 : high + 1] = [best[reached]] * (high - reached)
        reached = high
        diagonal = best[low]
        for j in range(low, high):
            above = best[j + 1]
            cell = above if above[0] >= best[j][0] else best[j]
            score = similarity(item, right[j])
            if score > 0 and diagonal[0] + score > cell[0] + 1e-9:
                cell = (diagonal[0] + score, (i, j, diagonal[1]))
            best[j + 1], diagonal = cell, above
    pairs: Pairs = []
    chain: object = best[reached][1]
    while isinstance(chain, tuple):
        pairs.append(chain[:2])
        chain = chain[2]
    return pairs[::-1]
