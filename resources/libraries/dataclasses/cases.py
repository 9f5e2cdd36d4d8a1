import dataclasses
from dataclasses import KW_ONLY, InitVar, asdict, astuple, dataclass, field, fields, replace
from typing import ClassVar, get_type_hints


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


@dataclass(order=True)
class Item:
    name: str
    tags: list = field(default_factory=list, compare=False)
    size: float = 1.0
    total: int = field(init=False, repr=False, default=0)
    count: ClassVar[int] = 0
    scale: InitVar[int] = 1

    def __post_init__(self, scale):
        self.total = self.size * scale


@dataclass(frozen=True, slots=True)
class Point:
    x: int
    _: KW_ONLY
    y: int = 0


@dataclass
class Box(Item):
    inner: Point = None


item = Item("a", size=2.0, scale=3)
show(
    lambda: (
        item,
        item.total,
        item < Item("b"),
        item == Item("a", [1], 2.0, 3),
        Item.size,
        [each.name for each in fields(item)],
    )
)
show(lambda: hash(item))
show(lambda: Item())
show(lambda: replace(item, name="z"))
show(lambda: replace(item, total=1))
show(lambda: (Point(1, y=2), {Point(1): 1}[Point(1)], Point.__match_args__))
show(lambda: Point(1, 2))
show(lambda: setattr(Point(1), "x", 2))
show(lambda: asdict(Box("b", [(1,)], inner=Point(3))))
show(lambda: astuple(item))
show(lambda: dataclasses.is_dataclass(1))
show(lambda: dataclasses.make_dataclass("Made", ["a", ("b", int, field(default=2))])(1))
match item:
    case Item(name, _, size):
        print(name, size)
show(lambda: [each.type for each in fields(Box)])
show(lambda: get_type_hints(Item))
