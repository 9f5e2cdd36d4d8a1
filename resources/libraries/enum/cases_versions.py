"""The behaviour of enums that differs between interpreter versions."""

import dataclasses
import enum
import functools
import sys
from enum import Enum, Flag, IntEnum, IntFlag, auto


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


class Color(Enum):
    RED = 1
    GREEN = 2
    CRIMSON = 1


class Point(Enum):
    CORNER = (1, 2)


class Level(IntEnum):
    LOW = 1


class Letter(str, Enum):
    A = "a"


class Access(Flag):
    RUN = 1
    WRITE = 2
    READ = 4
    EDIT = 6


class Mask(IntFlag):
    LOW = 1
    HIGH = 4


class Inverted(Flag):
    LOW = 1
    HIGH = 2
    ALL = -1


class Outer(Enum):
    FIRST = 1
    LARGEST = functools.partial(max)

    class Inner:
        pass


@dataclasses.dataclass
class Build:
    size: str
    leg_count: int = dataclasses.field(repr=False, default=4)


class Creature(Build, Enum):
    BEETLE = "small", 6


def append_auto(first, second):
    class Sequence(Enum):
        A = first
        B = second
        C = auto()

    return Sequence.C


show(lambda: Color.missing)
show(lambda: Color.value)
show(lambda: Point(1, 2))
show(lambda: Enum("Empty"))
show(lambda: (1 in Color, 3 in Color, Level.LOW in Color))
show(lambda: (3 in Access, 8 in Access, "a" in Access))
show(lambda: 2 in Mask)
show(lambda: Access(3) in Access)
show(
    lambda: (str(Level.LOW), f"{Level.LOW}", str(Letter.A), f"{Letter.A}", f"{Color.RED}", f"{Mask.LOW}", str(Mask.LOW))
)
show(lambda: (Access, list(Access), Access(3), str(Access(7)), Access(0), Access(3).name, ~Access.RUN, dir(Access)[:4]))
show(lambda: Inverted.ALL)
show(lambda: list(Outer.__members__))
show(lambda: Creature.BEETLE)
show(lambda: append_auto(5, 1))
show(lambda: append_auto("a", "b"))
show(lambda: append_auto(3, "a"))
show(lambda: Enum("Rich", {"_repr_html_": 1}))
show(lambda: (enum.EnumMeta, type(enum.EnumMeta.__prepare__("Name", (Enum,)))))
show(lambda: enum.verify(enum.UNIQUE)(Color))
show(lambda: enum.verify(enum.CONTINUOUS, enum.NAMED_FLAGS)(Access))
show(lambda: enum.verify(enum.CONTINUOUS)(Enum("Gaps", {"A": 1, "B": 4})))
show(lambda: enum.verify(enum.CONTINUOUS)(Mask))
show(lambda: enum.verify(enum.NAMED_FLAGS)(Flag("Unnamed", {"A": 1, "B": 3, "C": 5})))
show(lambda: enum.verify(enum.NAMED_FLAGS)(Flag("Unnamed", {"A": 1, "B": 3})))
if sys.version_info >= (3, 13):
    show(lambda: (Color.RED._add_alias_("SCARLET"), Color.SCARLET, Color["SCARLET"], list(Color)))
    show(lambda: (Color.RED._add_value_alias_("r"), Color("r"), "r" in Color))
    show(lambda: Color.RED._add_alias_("GREEN"))
    show(lambda: Color.RED._add_value_alias_(2))
    namespace = enum.EnumDict()
    namespace["A"], namespace["__doc__"] = 1, "text"
    show(lambda: namespace.member_names)
