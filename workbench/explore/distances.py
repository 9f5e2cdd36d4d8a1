"""How far an input is from the known ones."""

from enum import IntEnum


class Distance(IntEnum):
    """A difference on a nearer input is the likelier to matter."""

    USUAL = 0
    WIDER = 1  # Zero, larger numbers, other letters.
    EDGE = 2  # Negative numbers, empty collections, punctuation.
    EXTREME = 3  # Numbers past 32 bits, characters past ASCII.
