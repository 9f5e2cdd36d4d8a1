"""How a function's arguments depend on each other: equal lengths, a count, an index."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Literal

from workbench.explore.distances import Distance
from workbench.explore.scenarios import ScenarioStep, Slot, length_of
from workbench.explore.shapes import resized

MAX_SLOTS = 6


@dataclass(frozen=True)
class Relation:
    kind: Literal["as long as", "length of", "last index of", "index in", "count in", "at least"]
    slot: Slot
    other: Slot
    until: Distance  # The farthest inputs that keep it.

    def applied(self, step: ScenarioStep) -> ScenarioStep:
        slots = step.slots()
        if self.slot not in slots or self.other not in slots:
            return step
        value, other = step.given(self.slot), step.given(self.other)
        if self.kind == "at least":
            is_less = type(value) is int and type(other) is int and value < other
            return step.giving(self.slot, other).giving(self.other, value) if is_less else step
        if (length := length_of(other)) is None:
            return step
        if self.kind == "as long as":
            if length_of(value) == 0:  # It has no member to repeat.
                return step.giving(self.other, resized(other, 0))
            return step.giving(self.slot, resized(value, length))
        if type(value) is not int:
            return step
        most = length - (self.kind in ("last index of", "index in"))
        is_kept = self.kind in ("index in", "count in") and value <= most
        return step if is_kept else step.giving(self.slot, most)


def relations_in(steps: Sequence[ScenarioStep]) -> list[Relation]:
    """Those that hold in all of the calls. Lengths come first, since the others read them."""
    slots = [slot for slot in steps[0].slots()[:MAX_SLOTS] if all(slot in step.slots() for step in steps)]
    found: list[Relation] = []
    for slot, other in permutations(slots, 2):
        ours, theirs = ([step.given(each) for step in steps] for each in (slot, other))
        lengths = [length for value in theirs if (length := length_of(value)) is not None]
        are_numbers, is_later = all(type(value) is int for value in ours), slots.index(slot) > slots.index(other)
        if len(lengths) < len(steps):
            if (
                are_numbers
                and len(steps) >= 3
                and all(type(b) is int and a >= b for a, b in zip(ours, theirs, strict=True))
            ):
                found.append(Relation("at least", slot, other, Distance.USUAL))
            continue
        # Lengths that agree in one call may do so by chance.
        until = Distance.EXTREME if len(set(lengths)) > 1 else Distance.WIDER if lengths[0] > 2 else Distance.USUAL
        if list(map(length_of, ours)) == lengths and is_later:
            found.append(Relation("as long as", slot, other, until))
        elif ours == lengths:
            found.append(Relation("length of", slot, other, until))
        elif ours == [length - 1 for length in lengths] and len(set(lengths)) > 1:
            found.append(Relation("last index of", slot, other, Distance.WIDER))
        elif are_numbers and all(0 <= value <= length for value, length in zip(ours, lengths, strict=True)):
            is_index = len(steps) >= 3 and all(value < length for value, length in zip(ours, lengths, strict=True))
            found.append(Relation("index in" if is_index else "count in", slot, other, Distance.WIDER))
    return sorted(found, key=lambda relation: relation.kind != "as long as")
