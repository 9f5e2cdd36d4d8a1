"""Classes with slots or with ABC, Generic or Protocol as a base, and the reflection that reaches dataclasses."""

import abc
import copy
import dataclasses
import pprint
from abc import ABC, abstractmethod
from dataclasses import InitVar, dataclass, field
from functools import cached_property
from typing import ClassVar, Generic, Protocol, TypeVar, final, get_args, overload, runtime_checkable

T = TypeVar("T")


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


class Node:
    __slots__ = ("__secret", "next_node", "value")

    def __init__(self, value):
        self.value = value
        self.__secret = value * 2

    def reveal(self):
        return self.__secret


class Leaf(Node):
    __slots__ = "weight"


class OpenNode(Node):
    pass


leaf, open_node = Leaf(1), OpenNode(2)
leaf.weight = open_node.extra = 3
print(leaf.reveal(), copy.copy(leaf).weight, vars(open_node), Leaf.__slots__, hasattr(leaf, "__dict__"))
show(lambda: leaf.next_node)
show(lambda: setattr(leaf, "extra", 1))


class Shape(ABC):
    name = "shape"

    @abstractmethod
    def area(self):
        return 0

    @property
    @abstractmethod
    def sides(self): ...

    @classmethod
    @abstractmethod
    def create(cls): ...

    @final
    def describe(self):
        return f"{self.name} {self.sides} {self.area()}"


class Polygon(Shape):
    sides = 3

    @classmethod
    def create(cls):
        return cls()


class Triangle(Polygon):
    name = "triangle"

    def area(self):
        return super().area() + 6


class Reader(metaclass=abc.ABCMeta):
    @staticmethod
    @abstractmethod
    def read(): ...


class Failure(Exception, ABC):
    pass


show(lambda: Shape())
show(Polygon.create)
show(Reader)
print(Triangle.create().describe(), Triangle.name, Triangle.__name__, sorted(Shape.__abstractmethods__))
print(isinstance(Triangle(), ABC), type(Triangle).__name__, Shape.__subclasses__(), Shape.area.__isabstractmethod__)
Shape.register(Node)
print(isinstance(leaf, Shape), issubclass(Leaf, Polygon), Triangle.__mro__, repr(Failure("failed")))
show(lambda: type("Square", (Polygon,), {})())


class Stack(Generic[T]):
    def __init__(self):
        self.items = []

    @overload
    def push(self, item: int) -> int: ...
    @overload
    def push(self, item: str) -> int: ...
    def push(self, item):
        self.items.append(item)
        return len(self.items)


class IntegerStack(Stack[int]):
    def __init__(self):
        super().__init__()
        self.push(0)


print(Stack[str]().push("a"), Stack[int], Stack.__parameters__, IntegerStack().items, IntegerStack.__bases__)
print(get_args(IntegerStack.__orig_bases__[0]), IntegerStack.__parameters__, isinstance(IntegerStack(), Stack))


class Named(Protocol):
    label: str

    def greet(self):
        return f"hello {self.label}"


@runtime_checkable
class Greeter(Named, Protocol):
    pass


class Person(Named):
    def __init__(self, label):
        self.label = label


class Unlabelled:
    def greet(self): ...


show(lambda: Named())
show(lambda: isinstance(1, Named))
print(Person("Ada").greet(), isinstance(Person("Ada"), Greeter), isinstance(Unlabelled(), Greeter))


@dataclass(frozen=True, slots=True)
class Point:
    x: int
    y: int = 0


@dataclass(frozen=True)
class Route(Generic[T]):
    unit: ClassVar[str] = "km"
    points: list[T] = field(default_factory=list, metadata={"key": "p"})
    scale: InitVar[int] = 1

    @cached_property
    def size(self):
        return len(self.points)


def create_field():
    return field(default=7, repr=False)


@dataclass(frozen=True)
class Tour(Route[Point]):
    days: int = create_field()


route = Route([Point(index, index) for index in range(9)])
print(route.size, copy.deepcopy(route) == route, copy.copy(Point(1, 2)))
print(dataclasses.replace(Point(1), y=5), dataclasses.asdict(Tour([Point(1)])), dataclasses.astuple(Point(3)))
print([(item.name, item.default_factory, dict(item.metadata)) for item in dataclasses.fields(Route)])
print(list(Route.__dataclass_fields__), Point.__dataclass_params__.frozen, dataclasses.is_dataclass(Node))
print(Route[Point]([]), Tour().days)
pprint.pprint(route, width=40)
