"""`type` statements and type parameters."""

import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypedDict, cast

T = "global"
type Pair = tuple[int, int]
type Tree[T] = T | list[Tree[T]]
type Later = Defined | None
type Broken = Undefined  # noqa: F821
type Handler[**P, R = int] = Callable[P, R]


class Defined:
    type Inner = list[Defined]


class Box[T, U = str]:
    def __init__(self, value: T):
        self.value = value

    def get_parameter(self):
        return T

    def convert[V](self, value: V) -> V:
        return cast(V, value), V, T


class IntBox(Box[int]):
    pass


class Row[*Ts]:
    pass


@dataclass
class Cell[T: int]:
    value: T


class Entry[T](NamedTuple):
    value: T


class Options[T](TypedDict):
    value: T


class Reader[T](Protocol):
    def read(self) -> T: ...


def describe[T: int, U: (int, str), *Ts, **P](value: T, default=T):
    return T, U, Ts, P, default, [T for _ in range(1)], (lambda: U)()


def shadow[T](value: T):
    T = 1
    return T + value


def create_class():
    class Local[T]:
        parameter = T

    return Local


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


for compute in (
    lambda: (Pair, Pair.__value__, Pair.__name__, Pair.__type_params__, type(Pair), Pair.__module__),
    lambda: (Tree.__value__, Tree[int], Tree[int].__args__, typing.get_origin(Tree[int]), Tree.__parameters__),
    lambda: (Later.__value__, Pair | None, None | Pair, list[Pair], Defined.Inner.__value__),
    lambda: Broken.__value__,
    lambda: Pair[int],
    lambda: isinstance((1, 2), Pair),
    lambda: (Handler.__value__, Handler.__type_params__[1].__default__, isinstance(Pair, typing.TypeAliasType)),
    lambda: typing.TypeAliasType("Made", int).__value__,
    lambda: (Box.__type_params__, Box.__parameters__, Box.__orig_bases__, Box.__mro__, Box[int], Box[int, bytes]),
    lambda: (Box[int](3).value, IntBox(4).value, IntBox.__type_params__, issubclass(IntBox, Generic)),
    lambda: (Box(1).get_parameter(), Box(1).convert(2), Box.convert.__type_params__, Box[int](1).__orig_class__),
    lambda: Box[int, int, int],
    lambda: (Row.__orig_bases__, Row[int, str], Row.__type_params__),
    lambda: (Cell(1), Cell[int](2), Cell.__type_params__[0].__bound__),
    lambda: (Entry(1), Entry[int](2), Options[int](value=1), Options.__required_keys__),
    lambda: (Reader.__type_params__, typing.is_protocol(Reader), typing.get_protocol_members(Reader)),
    lambda: describe(1),
    lambda: [(item.__bound__, item.__constraints__, item.has_default()) for item in describe.__type_params__[:2]],
    lambda: (describe.__type_params__[3].args, describe.__type_params__[0].__default__, show.__type_params__),
    lambda: (shadow(0), T, create_class().parameter, create_class().parameter is create_class().parameter),
    lambda: (list[int] == list[int], dict[str, Box.__type_params__[0]][int], (int | str) == (str | int)),
):
    show(compute)
