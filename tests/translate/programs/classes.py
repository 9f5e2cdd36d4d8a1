# ruff: noqa
from abc import ABC, abstractmethod
from collections import namedtuple
from dataclasses import asdict, dataclass, field, replace
from enum import Enum, IntEnum, auto
from functools import cached_property, total_ordering
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Shape(ABC):
    made = 0
    unit = "cm"

    def __init__(self, name):
        self.name = name
        Shape.made += 1

    @abstractmethod
    def area(self): ...

    def __str__(self):
        return f"{self.name} of {self.area():.1f} {self.unit}"

    @classmethod
    def default(cls):
        return cls(1)

    @staticmethod
    def double(n):
        return 2 * n


class Square(Shape):
    unit = "m"

    def __init__(self, side):
        super().__init__("square")
        self._side = side

    @property
    def side(self):
        return self._side

    @side.setter
    def side(self, value):
        if value < 0:
            raise ValueError("negative side")
        self._side = value

    def area(self):
        return self.side**2

    @cached_property
    def perimeter(self):
        print("measuring")
        return self.double(self.double(self.side))


class Late(Shape):
    def __init__(self, size):
        self.size = size
        super().__init__(f"late {self.size}")

    def area(self):
        return self.size


@total_ordering
class Vector:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor):
        return type(self)(self.x * factor, self.y * factor)

    __rmul__ = __mul__

    def __neg__(self):
        return self * -1

    def __abs__(self):
        return abs(self.x) + abs(self.y)

    def __eq__(self, other):
        if not isinstance(other, Vector):
            return NotImplemented
        return (self.x, self.y) == (other.x, other.y)

    def __lt__(self, other):
        return abs(self) < abs(other)

    def __hash__(self):
        return hash((self.x, self.y))

    def __bool__(self):
        return bool(self.x or self.y)

    def __repr__(self):
        return f"Vector({self.x!r}, {self.y!r})"


class Stack(Generic[T]):
    def __init__(self, *items):
        self.items = list(items)

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, value):
        self.items[index] = value

    def __contains__(self, item):
        return item in self.items

    def __iter__(self):
        return reversed(self.items)

    def __call__(self, item):
        self.items.append(item)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        self.items.clear()
        return kind is IndexError

    def pop(self):
        return self.items.pop()

    def scaled(self, factor):
        def one(item):
            return item * factor + len(self)

        def every():
            for item in self.items:
                yield one(item)

        return list(every())


class Countdown:
    def __init__(self, start):
        self.left = start

    def __iter__(self):
        return self

    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left


class Base:
    def __init__(self):
        self.trail = ["base"]

    def who(self):
        return "base"


class Left(Base):
    def __init__(self):
        super().__init__()
        self.trail.append("left")

    def who(self):
        return "left " + super().who()


class Right(Base):
    def __init__(self):
        super().__init__()
        self.trail.append("right")

    def who(self):
        return "right " + super().who()


class Both(Left, Right):
    pass


class BankError(Exception):
    pass


class Overdrawn(BankError):
    def __init__(self, amount):
        super().__init__(f"short by {amount}")
        self.amount = amount


@dataclass(order=True)
class Item:
    name: str
    price: float = 0.0
    tags: list[str] = field(default_factory=list, compare=False)

    def __post_init__(self):
        self.name = self.name.title()


@dataclass
class Book(Item):
    pages: int = 1


@dataclass(frozen=True)
class Cell:
    row: int
    column: int


class Colour(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1

    def shout(self):
        return self.name + "!"


class Level(IntEnum):
    LOW = 0
    HIGH = 5


class Settings(dict):
    def __init__(self, name, **values):
        super().__init__(**values)
        self.name = name

    def __missing__(self, key):
        return key.upper()

    def __setitem__(self, key, value):
        super().__setitem__(key.lower(), value)

    def _get_label(self):
        return f"{self.name}: {len(self)}"

    label = property(_get_label)
    is_empty = lambda self: not self


class Path(list):
    def total(self):
        return sum(self)


class Refusal(Exception):
    def __init__(self, code):
        self.code = code
        Exception.__init__(self, "refused", code)


Point = namedtuple("Point", "x y")


class Span(NamedTuple):
    start: int
    stop: int = 10

    def size(self):
        return self.stop - self.start


def main():
    square = Square.default()
    square.side += 2
    print(square, Late(4), Shape.made, square.perimeter, square.perimeter, isinstance(square, Shape))
    try:
        square.side = -1
    except ValueError as error:
        print(error, repr(error), error.args[0])
    a, b = Vector(1, 2), Vector(3, -4)
    a += b
    print(a, 2 * b, -a, abs(b), a == Vector(4, -2), a != b, a >= b, sorted([b, a]), not Vector(0, 0), a == 3)
    print(len({Vector(1, 1), Vector(1, 1)}), {a: "found"}[Vector(4, -2)], sum([a, b], Vector(0, 0)))
    with Stack(1, 2, 3) as stack:
        stack(4)
        stack[0] = 9
        print(len(stack), stack[-1], stack[1:], 2 in stack, list(stack), stack.scaled(2))
        for owner in (stack, [7, 8]):
            print(owner.pop())
        print(stack[10])
    print(bool(stack), list(Countdown(3)), [n for n in Countdown(2)], next(Countdown(5)))
    print(Both().who(), Both().trail, Left().who(), isinstance(Both(), Right), isinstance(Left(), Right))
    try:
        raise Overdrawn(5)
    except BankError as error:
        print(type(error).__name__, error, error.amount)
    item = Item("pen", price=2.0)
    print(item, item == Item("PEN", 2.0, ["x"]), item < Item("z"), replace(item, price=1.5), Book("tome", pages=3))
    print(asdict(Cell(1, 2)), Cell(1, 2) in {Cell(1, 2)})
    print(Colour.RED, Colour(2), Colour["GREEN"].value, list(Colour), Colour.CRIMSON is Colour.RED, Colour.RED.shout())
    print(Level.HIGH > 3, Level.HIGH + 1, Level(0) == 0, bool(Level.LOW))
    x, y = point = Point(1, y=2)
    print(point, x + y, point.y, point[0], point._replace(x=5), Span(4).size(), Span(1, 2) == (1, 2))
    settings, path = Settings("mine", depth=1), Path([1, 2])
    settings["WIDTH"] = 2
    path.append(4)
    print(settings, settings["other"], settings.get("width"), sorted(settings), settings.label, settings.is_empty())
    print(path, path.total(), path[1:], Refusal(4).code, Refusal(4))
    print(square.__class__.__name__, isinstance(TypeError(), Exception))
    method = square.area
    print(method(), square.area(), hasattr(square, "nothing"), list(map(Square.area, [square])))


main()
