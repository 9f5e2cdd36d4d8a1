"""Dataclasses that are expanded at translation time, in a program that never reads their metadata."""

import itertools
from dataclasses import KW_ONLY, FrozenInstanceError, InitVar, dataclass, field
from enum import Enum
from typing import ClassVar, final


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


class Colour(Enum):
    RED = 1


SERIALS = itertools.count(1)
LIMIT = 2 * 8


@dataclass(frozen=True)
class Tier:
    """A price band."""

    upper_bound: int | None  # None for the last one.
    cents: int = 0


@dataclass(order=True)
class Item:
    count: ClassVar[int] = 0
    name: str = "item"
    tags: list[str] = field(default_factory=list, compare=False)
    length: float = 1.0
    colour: Colour = field(default=Colour.RED, compare=False)
    serial: int = field(default_factory=lambda: next(SERIALS), compare=False)
    total: float = field(init=False, repr=False, default=0)
    scale: InitVar[int] = 1

    def __post_init__(self, scale):
        Item.count += 1
        self.total = self.length * scale


@final
@dataclass
class Box(Item):
    _: KW_ONLY
    tier: Tier = Tier(LIMIT)
    length: float = 2.5
    labels: dict[str, int] = field(default_factory=dict)


first, second = Item(), Item("b", length=2.0, scale=3)
first.tags.append("x")
print(first, second, second.total, Item.count, Item.name, Item.length, Item.colour, hasattr(Item, "tags"))
print(first < second, first >= second, first == Item(), first != Item("z"), first == 1, sorted([first, second])[0].name)
print(Box("box", length=4.0), Box(labels={"a": 1}) == Box(), Box() == Item(), Box.name)
show(lambda: first < Box())
show(lambda: hash(first))
show(lambda: Box("a", [], Colour.RED, 1, 2, 3))
show(lambda: Item(size=1))
show(lambda: Tier())
first.tags.append(first)
print(first)

tier = Tier(10, cents=5)
print({tier: 1}[Tier(10, 5)], hash(tier) == hash((10, 5)), len({tier, Tier(10, 5), Tier(None)}))
show(lambda: setattr(tier, "cents", 1))
show(lambda: setattr(tier, "other", 1))
show(lambda: delattr(tier, "cents"))
try:
    tier.cents += 1
except FrozenInstanceError as error:
    print(error, isinstance(error, AttributeError), tier)


class LabelledTier(Tier):
    def relabel(self, label):
        self.label = label
        return self.label

    def reprice(self):
        self.cents = 1


show(lambda: (LabelledTier(1), LabelledTier(1).relabel("a"), LabelledTier(1) == Tier(1)))
show(LabelledTier(1).reprice)


@dataclass(frozen=True)
class Span:
    start: int
    stop: int
    width: int = field(init=False)

    def __post_init__(self):
        object.__setattr__(self, "width", self.stop - self.start)

    def stretch(self):
        object.__setattr__(self, "stop", self.stop + 1)
        return self


@dataclass(slots=True)
class Cursor:
    line: int
    column: int = 0
    offset: int = field(init=False, default=-1)


@dataclass(slots=True)
class Selection(Cursor):
    anchors: set[int] = field(default_factory=set)


print(Span(1, 4).stretch(), Selection(1), Cursor.__slots__, Selection.__slots__)
show(lambda: setattr(Cursor(1), "row", 1))


@dataclass(eq=False, repr=False)
class Token:
    self: int
    pending: int = field(init=False)


@dataclass(unsafe_hash=True, kw_only=True)
class Key:
    text: str
    weight: float = field(default=0.0, hash=False)


token = Token(self=1)
print(token.self, token == Token(1), token in {token}, repr(token).startswith("<"))
show(lambda: token.pending)
print(hash(Key(text="a", weight=1.0)) == hash(Key(text="a")), Key(text="a", weight=1.0) == Key(text="a"))
show(lambda: Key())
not_a_number = float("nan")
key = Key(text="", weight=not_a_number)
print(key == key, key == Key(text="", weight=not_a_number))


@dataclass
class ParseError(Exception):
    message: str
    line: int = 1


try:
    raise ParseError("unexpected", 3)
except ParseError as error:
    print(repr(error), error.args, error.message, error.line)


@dataclass
class Audited:
    value: int

    def __setattr__(self, name, value):
        print("set", name, value)
        super().__setattr__(name, value)


def create_local(size):
    @dataclass
    class Local:
        items: list[int] = field(default_factory=lambda: [0] * size)

    return Local


print(Audited(1), create_local(1)(), create_local(2)())
for subject in (Tier(1, 2), Selection(3, 4), Key(text="k")):
    match subject:
        case Tier(bound, cents):
            print("tier", bound, cents)
        case Cursor(line, column):
            print("cursor", line, column)
        case Key(text=text):
            print("key", text)
