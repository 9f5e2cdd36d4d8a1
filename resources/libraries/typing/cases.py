import typing
from typing import Generic, NamedTuple, NewType, Protocol, TypedDict, TypeVar, cast, overload, runtime_checkable


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


T = TypeVar("T")


class Box(Generic[T]):
    def __init__(self, item):
        self.item = item


class Items(typing.Sequence[T]):
    def __getitem__(self, index):
        return "ab"[index]

    def __len__(self):
        return 2


class Pair(NamedTuple):
    left: int
    right: str = "r"

    def swapped(self):
        return Pair(self.right, self.left)


class Movie(TypedDict, total=False):
    title: str


@runtime_checkable
class Closable(Protocol):
    def close(self): ...


class Door(Closable):
    def close(self):
        return "closed"


@overload
def same(x: int) -> int: ...
@overload
def same(x: str) -> str: ...
def same(x):
    return cast("int", x)


show(lambda: (Box[int](1).item, Box[int], Box.__parameters__, list(reversed(Items[str]())), Items.__mro__[1]))


show(lambda: (Pair(1).swapped(), Pair._fields, NamedTuple("P", [("a", int)])(1)))
show(lambda: (Movie(title="x"), Movie.__optional_keys__))
show(lambda: (isinstance(Door(), Closable), isinstance(1, Closable), isinstance(1, typing.SupportsInt), Door().close()))
show(lambda: Closable())
show(
    lambda: (
        same(1),
        NewType("Id", int)(3),
        typing.TYPE_CHECKING,
        isinstance([], typing.Iterable),
        isinstance({}, typing.Mapping),
    )
)
alias = typing.Mapping[str, T]
show(
    lambda: (
        alias[int],
        alias | None,
        typing.get_args(alias),
        typing.get_origin(list[int]),
        typing.Callable[[int], None],
        typing.Literal["a"],
    )
)
