"""What the known values of an argument have in common, and how far another value is from that."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from workbench.execution.values import Value
from workbench.explore.distances import Distance
from workbench.explore.library_ranges import measure_distance
from workbench.explore.library_values import get_class_name
from workbench.explore.scenarios import COLLECTIONS, has_fixed_parts, is_library_value, length_of, with_members

MAX_SAMPLES = 300
# Bits of evidence. With more than the first an order is kept for ordinary inputs, and with the second for all.
LIKELY, EVIDENT = 2, 12
MAX_RECORD = 4  # The longest list whose places may each have their own meaning.


def _bits_of_order(members: Sequence[Value]) -> float:
    """How unlikely it is that chance sorted them."""
    ways = math.lgamma(len(members) + 1) - sum(math.lgamma(members.count(one) + 1) for one in set(members))
    return ways / math.log(2)


def is_orderable(members: Sequence[Value]) -> bool:
    kinds = set(map(type, members))
    return kinds <= {int, float} or kinds == {str}


class Shape:
    def __init__(self, samples: Sequence[Value], *, may_be_sorted: bool = True, is_seen: bool = True) -> None:
        """Only samples that `is_seen` in the tests are evidence of anything but a type."""
        self.samples = samples[:: 1 + len(samples) // MAX_SAMPLES]
        self.may_be_sorted, self.is_seen = may_be_sorted and is_seen, is_seen
        self.numbers = [value for value in samples if type(value) in (int, float) and abs(value) < 1e300]
        self.low, self.high = min(self.numbers, default=0), max(self.numbers, default=10)
        self.texts = [value for value in self.samples if type(value) is str]
        self.texts += [bytes.fromhex(value[2]).decode("latin-1") for value in self.tagged("bytes")]
        self.rows: list[list[Value]] = [value[2] for value in self.tagged("seq", "set")]
        self.lengths = {length for value in samples if (length := length_of(value)) is not None}
        self.longest = max(self.lengths, default=4)

    def tagged(self, *tags: str) -> list[Value]:
        tagged = (value for value in self.samples if type(value) is list and value[0] in tags)
        return [value for value in tagged if not get_class_name(value)]

    def list_samples_like(self, value: Value) -> list[Value]:
        return [sample for sample in self.samples if get_class_name(sample) == value[1]]

    def part(self, samples: Sequence[Value]) -> Shape:
        return Shape(samples, may_be_sorted=self.may_be_sorted, is_seen=self.is_seen)

    @cached_property
    def alphabet(self) -> str:
        return "".join(sorted(set("".join(self.texts)))) or "ab"

    @cached_property
    def member(self) -> Shape:
        return self.part([member for row in self.rows for member in row] or [1, 2, 3])

    @cached_property
    def keys(self) -> Shape:
        return self.part([key for value in self.tagged("map") for key in value[2][::2]] or ["a", "b"])

    @cached_property
    def items(self) -> Shape:
        return self.part([item for value in self.tagged("map") for item in value[2][1::2]] or [1, 2, 3])

    def item_of(self, key: Value) -> Shape:
        """A dict with names for keys is a record, whose items each have their own type."""
        return self.fields.get(key, self.items) if type(key) is str else self.items

    @cached_property
    def fields(self) -> dict[str, Shape]:
        found: dict[str, list[Value]] = {}
        for value in self.tagged("map"):
            for key, item in zip(value[2][::2], value[2][1::2], strict=True):
                if type(key) is str:
                    found.setdefault(key, []).append(item)
        return {key: self.part(items) for key, items in found.items()}

    @cached_property
    def columns(self) -> list[Shape] | None:
        """For a pair, a named tuple or the parts of a fraction: the shape of each place."""
        values = self.tagged("seq")
        if not values or len(set(map(len, self.rows))) > 1 or not self.rows[0]:
            return None
        is_made = has_fixed_parts(values[0])
        is_short = len(self.rows[0]) <= MAX_RECORD and (len(self.rows) >= 3 or values[0][1] == "tuple")
        is_table = values[0][1] == "list" and any(type(member) is list for member in self.rows[0])
        if is_made or (is_short and not is_table):
            return [self.part(column) for column in zip(*self.rows, strict=True)]
        return None

    @cached_property
    def text_length(self) -> int | None:
        is_fixed = self.is_seen and len(self.lengths) == 1 and len(self.texts) >= (2 if self.longest == 1 else 6)
        return self.longest if is_fixed and self.longest else None

    @cached_property
    def order(self) -> tuple[Distance, Distance]:
        """Up to what distance the members are kept sorted, and distinct. Below USUAL is never."""
        rows = self.rows if self.is_seen and not self.columns and all(map(is_orderable, self.rows)) else []
        is_sorted = self.may_be_sorted and all(a <= b for row in rows for a, b in pairwise(row))
        bits = sum(map(_bits_of_order, rows)) if is_sorted else 0
        is_distinct = all(len(set(row)) == len(row) for row in rows) and sum(map(len, rows)) >= 8
        never: Distance = -1  # type: ignore[assignment]
        sorted_until = Distance.EXTREME if bits >= EVIDENT else Distance.USUAL if bits >= LIKELY else never
        return sorted_until, Distance.USUAL if is_distinct else never

    @cached_property
    def is_table(self) -> bool:
        """Whether its rows are all as long as each other."""
        widths = [{length_of(member) for member in row} for row in self.rows]
        are_texts = bool(self.member.texts)
        enough = sum(map(len, self.rows)) >= (6 if are_texts else 2) and (self.is_seen or not are_texts)
        return enough and all(len(each) <= 1 and None not in each for each in widths) and not self.member.tagged("map")

    @cached_property
    def is_square(self) -> bool:
        return self.is_seen and self.is_table and all(length_of(row[0]) == len(row) for row in self.rows if row)

    def conformed(self, value: Value, distance: Distance) -> Value:
        """The value, with the order and the outline that the known ones have."""
        if type(value) is str:
            return (
                resized(value, self.text_length) if self.text_length and value and distance < Distance.EDGE else value
            )
        if type(value) is not list or value[0] != "seq" or not self.rows or self.columns or is_library_value(value):
            return value
        members, (sorted_until, distinct_until) = value[2], self.order
        if max(sorted_until, distinct_until) >= distance and is_orderable(members):
            members = list(dict.fromkeys(members)) if distinct_until >= distance else members
            members = sorted(members) if sorted_until >= distance else members
        elif members and self.is_table:
            members = [row for row in members if length_of(row)]
            width = len(members) if self.is_square or not members else length_of(members[0]) or 1
            members = [self.member.conformed(resized(row, width), Distance.EXTREME) for row in members]
        return with_members(value, members)

    def distance(self, value: Value) -> Distance:
        if type(value) in (int, float):
            if self.low <= value <= self.high or 0 < value <= 10:
                return Distance.USUAL
            if not abs(value) < 2**31:
                return Distance.EXTREME
            return Distance.EDGE if value < 0 <= self.low or abs(value) > 1e4 + 10 * self.high else Distance.WIDER
        if get_class_name(value):
            return measure_distance(value, self.list_samples_like(value))
        if length_of(value) == 0:
            return Distance.USUAL if 0 in self.lengths else Distance.EDGE
        if type(value) is str:
            new = "".join(set(value).difference(self.alphabet))
            return Distance(3 if not new.isascii() else 0 if not new else 1 if new.replace(" ", "a").isalnum() else 2)
        if type(value) is not list or value[0] not in COLLECTIONS:
            return Distance.USUAL
        is_reordered = self.conformed(value, Distance.USUAL) != value
        return max([Distance(is_reordered), *(shape.distance(member) for shape, member in self.parts(value))])

    def parts(self, value: Value) -> list[tuple[Shape, Value]]:
        """The members of a collection, each with its shape."""
        return [(self.shape_at(value, at), member) for at, member in enumerate(value[2])]

    def shape_at(self, value: Value, at: int) -> Shape:
        if value[0] == "map":
            return self.item_of(value[2][at - 1]) if at % 2 else self.keys
        if self.columns and len(self.columns) == len(value[2]):
            return self.columns[at]
        return Shape([value[2][at]]) if is_library_value(value) else self.member


def resized(value: Value, length: int) -> Value:
    """A string or a sequence, cut short or repeated."""
    members: Value = value if type(value) is str else value[2] if type(value) is list and value[0] == "seq" else None
    if not members or len(members) == length:
        return value
    members = (members * (length // len(members) + 1))[:length]
    return members if type(value) is str else with_members(value, members)
