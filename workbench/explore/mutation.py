"""Small changes to a value that keep its type."""

import re
import string
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from workbench.execution.values import Value
from workbench.explore.constants import Constants
from workbench.explore.distances import Distance
from workbench.explore.library_mutation import LibraryMutator
from workbench.explore.library_ranges import Limits
from workbench.explore.library_values import get_class_name
from workbench.explore.patterns import example_of
from workbench.explore.scenarios import has_fixed_parts, is_library_value, with_members
from workbench.explore.shapes import Shape, resized

T = TypeVar("T")
MAX_TEXT, MAX_MEMBERS = 2000, 60
_TOKEN = re.compile(r"\d+|[^\W\d]+|\s+|.", re.DOTALL)
_HUGE = (2**31 - 1, 2**31, 2**32, 2**32 + 1, 10**10, 2**53 - 1, 2**53 + 1, 2**63, 2**64, 10**21)
_ODD_FLOATS = (-0.0, 1e16, 1e21, 1e-7, 1e300, 5e-324, float("inf"), float("-inf"), float("nan"))
# All from old versions of Unicode, on which Python and Node agree.
_FOREIGN = "éßİÅñдλ中\u0663²\u00a0\u2028\u0301ǆﬁ😀𝒳"  # noqa: RUF001
_CHARACTERS = {
    Distance.WIDER: string.ascii_letters + string.digits + " ",
    Distance.EDGE: string.punctuation + "    \t\n\n\r",
    Distance.EXTREME: _FOREIGN + "\0\x1f\x7f",
}


class Mutator:
    """`distance` is how far from the known inputs it may go, and `constants` are those to try."""

    def __init__(self, chance: Random, limits: Limits, *, has_bigints: bool) -> None:
        """A port that has no BigInts cannot even be given an integer past 2^53."""
        self.largest = 10**30 if has_bigints else 2**53 - 1
        self.chance, self.random, self.limits = chance, chance.random, limits
        self.distance, self.constants = Distance.USUAL, Constants()

    def below(self, limit: float) -> int:
        return int(self.random() * limit)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.random() * len(choices))]

    def changed(self, value: Value, shape: Shape) -> Value:
        kind = type(value)
        if self.random() < 0.08 and shape.samples:
            return self.pick(shape.samples)
        if kind is int:
            return max(-self.largest, min(self.integer(value, shape), self.largest))
        if kind is str:
            return self.text(value, shape)
        if kind is float:
            return self.real(value, shape)
        if kind is bool:
            return not value
        if kind is not list or value[0] in ("ref", "result", "object"):
            return self.pick(shape.samples or [value])
        if get_class_name(value):
            mutator = LibraryMutator(self.chance, self.limits, self.distance, self.constants)
            return mutator.mutate_value(value, shape.list_samples_like(value))
        if value[0] == "bytes":
            text = self.text(bytes.fromhex(value[2]).decode("latin-1"), shape)
            text += chr(self.below(256)) if self.random() < 0.2 else ""
            return ["bytes", value[1], bytes(ord(each) & 255 for each in text).hex()]
        return with_members(value, self.entries(value, shape) if value[0] == "map" else self.members(value, shape))

    def fresh(self, shape: Shape, depth: int = 0) -> Value:
        """Like one of the samples, and mostly small, since a small value is the likelier to hit a special case."""
        value = self.pick(shape.samples)
        if type(value) is str and self.random() < 0.4:
            alphabet = [self.character(shape) for _ in range(1 + self.below(6))]
            return "".join(self.pick(alphabet) for _ in range(self.length(shape)))
        if type(value) is list and value[0] in ("seq", "set") and not is_library_value(value) and depth < 3:
            if shape.columns:
                return with_members(value, [self.fresh(column, depth + 1) for column in shape.columns])
            length = self.length(shape)
            pool = [self.fresh(shape.member, depth + 1) for _ in range(length)]
            few = pool[: 1 + self.below(length)] if self.random() < 0.3 else None
            return with_members(value, [self.pick(few) for _ in pool] if few else pool)
        return self.changed(value, shape) if self.random() < 0.7 else value

    def length(self, shape: Shape) -> int:
        return 1 + self.below(self.pick((3, 5, 8, min(shape.longest + 3, 14))))

    def integer(self, value: int, shape: Shape) -> int:
        way, distance = self.below(8), self.distance
        low, high = int(shape.low), int(shape.high)
        if distance >= Distance.EDGE and way < 3:
            if distance == Distance.EXTREME:
                return self.pick(_HUGE) * self.pick((1, 1, -1))
            return self.pick((-value, -1, -self.below(20), self.below(10 ** self.below(10))))
        if way == 3 and self.constants.numbers:
            made = int(self.pick(self.constants.numbers)) + self.pick((0, 0, 1, -1))
        elif way in (0, 4):
            made = value + self.pick((1, -1, 1, -1, 2, -2, 3))
        elif way == 5:
            made = low + self.below(high - low + 1)
        elif way == 6 and distance:
            made = self.below(self.pick((25, 120, 1200, 3 * abs(high) + 2))) * self.pick((1, -1 if low < 0 else 1))
        elif way == 1:
            made = self.pick((value * 2, value // 2, value // 10, value * 10 if distance else value))
        else:
            made = self.below(min(11, 2 * abs(high) + 2)) * self.pick((1, -1 if low < 0 else 1))
        if distance == Distance.USUAL:
            return min(max(made, min(low, 1)), high if high == 1 else max(high, 10))
        return abs(made) if low >= 0 and distance == Distance.WIDER else made

    def real(self, value: float, shape: Shape) -> float:
        if self.distance == Distance.EXTREME and self.random() < 0.4:
            return self.pick(_ODD_FLOATS)
        if self.constants.numbers and self.random() < 0.15:
            return float(self.pick(self.constants.numbers))
        whole = self.integer(int(value) if abs(value) < 1e15 else 1, shape)
        return whole + self.pick((0.0, 0.5, 0.25, round(self.random(), 2), self.random()))

    def character(self, shape: Shape) -> str:
        if self.distance and self.random() < 0.5:
            return self.pick(_CHARACTERS[self.distance])
        return self.pick(shape.alphabet)

    def word(self, shape: Shape) -> str:
        way, constants = self.below(6), self.constants
        if way < 2 and constants.patterns:
            return example_of(*self.pick(constants.patterns), self.chance)
        if way < 4 and constants.words:
            word = self.pick(constants.words)
            return self.pick(word) if way == 3 else word
        if way == 4 and shape.texts and (text := self.pick(shape.texts)):
            start = self.below(len(text))
            return str(self.pick(_TOKEN.findall(text[start : start + 40])))
        return self.character(shape)

    def text(self, value: str, shape: Shape) -> str:
        way, at = self.below(20), self.below(len(value) + 1)
        if self.distance == Distance.EDGE and self.random() < 0.05:
            return ""
        if way < 2:
            made = value[:at] + self.character(shape) + value[at + way :]
        elif way == 2:
            made = value[:at] + value[at + 1 + self.below(3) :]
        elif way == 3:
            made = self.pick(
                (value[:at], value[at:], value[:at] + value[self.below(at) :], value[:at].swapcase() + value[at:])
            )
        elif way == 4:
            other = self.pick(shape.texts or [value])
            made = self.pick(
                (value[:at] + other[self.below(len(other)) :], value + other, value[:at] + other + value[at:])
            )
        elif way == 5:
            made = self.word(shape)
        elif way < 8:
            at = self.pick((at, 0, len(value), value.rfind("\n", 0, at) + 1))
            made = value[:at] + self.word(shape) + value[at:]
        elif way < 14:
            made = self.retokened(_TOKEN.findall(value) or [""], shape)
        elif way < 17:
            made = self.with_a_phrase(value, at, shape)
        elif way == 17 and self.distance:
            made = self.nested(value, at)
        else:
            made = self.relined(value.split("\n"), shape)
        return made[:MAX_TEXT] if made or self.distance >= Distance.EDGE else value

    def with_a_phrase(self, value: str, at: int, shape: Shape) -> str:
        """Several words, set apart as the known texts set theirs apart, which a tokenizer then sees whole."""
        gap = self.pick([each for each in "  \n" if each in shape.alphabet] or [""])
        phrase = gap.join(self.word(shape) for _ in range(1 + self.below(4)))
        at = value.rfind(gap, 0, at) + 1 if gap else at
        return phrase if self.random() < 0.2 else value[:at] + phrase + gap + value[at:]

    def nested(self, value: str, at: int) -> str:
        """Repeats a piece before a place and one after it, which reaches limits of depth and length."""
        times, end = self.pick((2, 3, 8, 40, 120)), min(at + self.below(8), len(value))
        opening, closing = value[max(at - 1 - self.below(3), 0) : at], value[end : end + self.below(3)]
        return value[:at] + opening * times + value[at:end] + closing * times + value[end:]

    def relined(self, lines: list[str], shape: Shape) -> str:
        way, at = self.below(6), self.below(len(lines))
        if len(lines) == 1 or way == 0:
            lines[at] += self.word(shape)
        elif way == 1:
            lines[at] = self.pick((" ", "  ", "    ", "\t")) + lines[at]
        elif way == 2:
            lines.insert(at, self.pick(("", lines[at])))
        elif way == 3:
            lines.insert(at, self.pick(self.pick(shape.texts or [""]).split("\n")))
        elif way == 4:
            lines = lines[at : at + 1 + self.below(3)]
        else:
            lines[at] = self.pick((lines[at].replace(" ", "\t", 1), lines[at] + "\r", lines[at].strip()))
        return "\n".join(lines)

    def retokened(self, tokens: list[str], shape: Shape) -> str:
        """Changing whole tokens keeps most of a text's grammar."""
        way, at, other = self.below(7), self.below(len(tokens)), self.below(len(tokens))
        numbers = [at for at, token in enumerate(tokens) if token.isascii() and token.isdigit() and len(token) < 30]
        if way < 2 and numbers:
            at = self.pick(numbers)
            digits = str(self.integer(int(tokens[at]), _NUMBERS_IN_TEXT))
            tokens[at] = digits.zfill(len(tokens[at])) if way else digits
        elif way < 4:
            tokens[at] = self.word(shape)
        elif way == 4:
            del tokens[at : at + 1 + self.below(2)]
        elif way == 5:
            tokens[at], tokens[other] = tokens[other], tokens[at]
        else:
            tokens[other:other] = tokens[at : at + 1 + self.below(4)]
        return "".join(tokens)

    def members(self, value: Value, shape: Shape) -> list[Value]:
        members = list(value[2])
        way, at = self.below(12), self.below(len(members))
        is_fixed = has_fixed_parts(value)
        if members and (way < 5 or is_fixed or shape.columns):
            members[at] = self.changed(members[at], shape.shape_at(value, at))
        elif is_fixed or (self.distance == Distance.EDGE and self.random() < 0.15):
            return []
        elif way < 7 or not members:
            members.insert(self.below(len(members) + 1), self.fresh(shape.member, 1))
        elif way == 7:
            members.insert(self.pick((at, self.below(len(members) + 1))), members[at])
        elif way == 8 and len(members) > 1:
            del members[at]
        elif way == 9:
            members = self.pick((members[: at + 1], members[at:], members + self.pick(shape.rows or [members])))
        elif way == 10 and shape.is_table and not shape.member.columns:
            members[0] = resized(members[0], self.length(shape.member))
        else:
            other = self.below(len(members))
            members[at], members[other] = members[other], members[at]
        return members[: max(MAX_MEMBERS, len(value[2]))]

    def entries(self, value: Value, shape: Shape) -> list[Value]:
        members = list(value[2])
        way, at = self.below(8), 2 * self.below(len(members) // 2)
        if not members or way < 2:
            key = self.word(shape.keys) if shape.keys.texts and way else self.fresh(shape.keys, 1)
            members += key, self.fresh(shape.item_of(key), 1)
        elif way == 2 and (len(members) > 2 or self.distance >= Distance.EDGE):
            del members[at : at + 2]
        else:
            at += way > 3
            members[at] = self.changed(members[at], shape.shape_at(value, at))
        return members[: max(2 * MAX_MEMBERS, len(value[2]))]


_NUMBERS_IN_TEXT = Shape([0, 99])
