"""Comparing sequences."""

from collections.abc import Iterable, Sequence


def count_common_prefix(sequences: Iterable[Sequence[object]]) -> int:
    """Return the number of leading items that all the sequences share, or 0 if there are no sequences."""
    sequences = list(sequences)
    low, high = 0, min(map(len, sequences), default=0)
    while low < high:  # Bisection compares slices in C, which keeps a long document's text fast.
        middle = (low + high + 1) // 2
        if all(sequence[low:middle] == sequences[0][low:middle] for sequence in sequences[1:]):
            low = middle
        else:
            high = middle - 1
    return low
