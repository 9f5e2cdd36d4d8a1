"""Annotations that are evaluated when they are read."""

# ruff: noqa: UP037, UP045

import annotationlib
import functools
import inspect
import typing
from annotationlib import Format, get_annotations
from dataclasses import dataclass, fields
from typing import Annotated, ClassVar, Literal, NamedTuple, NotRequired, TypedDict

if typing.TYPE_CHECKING:
    from decimal import Decimal

events = []


@dataclass
class Node:
    parent: Node | None
    children: list[Node]
    owner: Owner
    label: "str"
    count: ClassVar[Node] = None


class Owner:
    class Kind:
        pass

    kind: Kind
    size: events.append("evaluated") or int

    def get_node(self, key: Literal["a b"], *rest: Annotated[int, "no type"]) -> Node:
        return key


class Child(Owner):
    pass


class Point(NamedTuple):
    next: Point | None
    weight: int = 0


class Record(TypedDict):
    parent: NotRequired[Record]
    name: str


class Collecting(type):
    def __new__(cls, name, bases, namespace):
        annotate = annotationlib.get_annotate_from_class_namespace(namespace)
        print("__annotations__" in namespace, annotationlib.call_annotate_function(annotate, Format.STRING))
        return super().__new__(cls, name, bases, namespace)


class Model(metaclass=Collecting):
    key: list[Model]


def price(amount: Decimal, rate: list[Decimal], items: list["Node"]) -> None:
    pass


def link(first: "Node", others: list["Node"], flag: bool = False) -> "Node | None":
    pass


@functools.wraps(link)
def wrapper(*args):
    pass


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


for compute in (
    lambda: [(field.name, field.type) for field in fields(Node)],
    lambda: (Node.__annotations__, typing.get_type_hints(Node)),
    lambda: (list(events), Owner.__annotations__, Owner.__annotations__ is Owner.__annotations__, events),
    lambda: (Child.__annotations__, Child.__annotate__, "__annotations__" in Owner.__dict__),
    lambda: Owner().__annotations__,
    lambda: (Owner.get_node.__annotations__, typing.get_type_hints(Owner().get_node)),
    lambda: typing.get_type_hints(Owner.get_node, include_extras=True),
    lambda: (Point._fields, Point(None), Record.__optional_keys__, Record.__required_keys__),
    lambda: price.__annotations__,
    lambda: get_annotations(price, format=Format.STRING),
    lambda: get_annotations(price, format=Format.FORWARDREF)["rate"].__args__[0].__forward_arg__,
    lambda: (get_annotations(link), get_annotations(link, eval_str=True), typing.get_type_hints(link)),
    lambda: (wrapper.__annotations__, inspect.get_annotations(Model), str(inspect.signature(link))),
    lambda: (fields(Node)[2].type.evaluate(), link.__annotate__(Format.VALUE), show.__annotate__),
    lambda: (typing.Optional[int], typing.Union[int, "Node"], type(int | str), isinstance(int | str, typing.Union)),
):
    show(compute)
