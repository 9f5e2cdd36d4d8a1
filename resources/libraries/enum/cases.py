import copy
import enum
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


class Color(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1
    name = "shadow"

    @classmethod
    def _missing_(cls, value):
        return cls.RED if value == "red" else None

    def lower(self):
        return self.name.lower()


class Planet(Enum):
    EARTH = (5.0, 6)
    LISTED = ([1], 2)

    def __init__(self, mass, radius):
        self.radius = radius


class Level(IntEnum):
    LOW = 1
    HIGH = 2


class Word(StrEnum):
    YES = auto()


class Mixed(str, Enum):
    A = "a"


class Labelled(int, Enum):
    def __new__(cls, value, label):
        member = int.__new__(cls, value)
        member._value_ = value
        member.label = label
        return member

    ONE = 1, "one"


class Access(Flag):
    R = auto()
    W = auto()
    X = auto()
    RW = R | W


class Bits(IntFlag):
    A = 1
    B = 4


show(lambda: list(Color))


show(
    lambda: (
        Color,
        Color(2),
        Color["CRIMSON"],
        Color("red"),
        str(Color.RED),
        f"{Color.RED:>10}",
        Color.RED.lower(),
        Color.name.name,
        len(Color),
        Color.RED in Color,
    )
)


show(lambda: Color(9))


show(lambda: Color["x"])


show(lambda: Color.x)
show(lambda: Color.__members__)
show(lambda: setattr(Color, "RED", 2))
show(lambda: setattr(Color.RED, "value", 2))
show(lambda: Color.RED < Color.GREEN)
show(lambda: enum.unique(Color))
show(lambda: copy.deepcopy([Color.RED]))
show(lambda: {Color.RED: 1}[Color(1)])
show(lambda: (Planet.EARTH.radius, Planet(([1], 2)), Labelled(1).label, Labelled.ONE))
show(
    lambda: (
        Level.LOW,
        str(Level.LOW),
        f"{Level.HIGH:03}",
        Level.LOW + 1,
        "abc"[Level.LOW],
        {1: "a"}[Level.LOW],
        sorted(Level, reverse=True),
    )
)
show(lambda: (Word.YES, str(Word.YES), Word.YES.upper(), Word("yes") == "yes"))
show(lambda: (Mixed.A, str(Mixed.A), f"{Mixed.A}", Mixed.A + "b"))
show(
    lambda: (
        list(Access),
        Access.RW,
        Access.R | Access.X,
        ~Access.R,
        Access(0),
        str(Access(5)),
        list(Access(6)),
        Access.R in Access.RW,
        bool(Access(0)),
        Access(-1),
    )
)
show(lambda: Access(8))
show(lambda: Access.R | 1)
show(lambda: (Bits.A | 2, Bits(8), Bits.A | Bits.B, ~Bits.A, str(Bits(5)), 4 & Bits(5)))
show(lambda: list(Enum("Animal", "ANT BEE", start=5)))
show(lambda: list(IntEnum("Pair", {"A": 3})))


class IgnoresNothing(Enum):
    _ignore_ = ""
    ONLY = 1


print(list(IgnoresNothing))
