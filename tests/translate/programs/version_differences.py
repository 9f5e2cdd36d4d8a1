"""Built-in behaviour and messages that differ between versions of Python."""

# Many of these expressions are wrong on purpose.
# ruff: noqa: C405, F501, F506, F507, F508, F509, RUF016, UP031

import abc
import dataclasses
import types
import typing


class Returning:
    """Each special method returns a value of the wrong type."""

    def get_wrong_value(self, *args):
        return []

    __bool__ = __int__ = __index__ = __float__ = __complex__ = __bytes__ = get_wrong_value
    __str__ = __repr__ = __format__ = __iter__ = __len__ = __hash__ = get_wrong_value


class Truncatable:
    def __trunc__(self):
        return 1


class Entering:
    def __enter__(self):
        pass


class Exiting:
    def __exit__(self, *args):
        pass


class Abstract(abc.ABC):
    @abc.abstractmethod
    def first(self): ...


class MoreAbstract(Abstract):
    @abc.abstractmethod
    def second(self): ...


class Slotted:
    __slots__ = ("value",)


class Described:
    """Summary.

    Details.
    \tIndented.
    """

    @property
    def size(self):
        return 1

    @classmethod
    @property
    def chained(cls):
        return 2

    def resize(self, width, *, height=0):
        pass


class Naming:
    def __set_name__(self, owner, name):
        raise ValueError("rejected")


class Power:
    def __rpow__(self, other, modulus=None):
        return modulus


class Equal:
    def __eq__(self, other):
        return False


@dataclasses.dataclass
class Reading:
    value: float
    total: int = dataclasses.field(default=0, init=False)


@dataclasses.dataclass
class Scaled:
    factor: dataclasses.InitVar[int]


@typing.runtime_checkable
class Sized(typing.Protocol):
    size: int


class Exporting:
    def __init__(self):
        self.size, self.data = 2, b"ab"

    def __buffer__(self, flags):
        return memoryview(self.data)


class Dynamic:
    def __getattr__(self, name):
        return 1


def count_up():
    try:
        yield 1
    except GeneratorExit:
        return "closed"


def close_generator():
    generator = count_up()
    next(generator)
    return generator.close()


def enter_context(manager):
    with manager:
        pass


def unpack_pair(items):
    first, second = items
    return first, second


def read_unbound():
    value += 1  # noqa: F821, F841


def catch_error(compute):
    try:
        compute()
    except Exception as error:
        return error


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


ZERO, NAN, INFINITY = 0, float("nan"), float("inf")
for compute in (
    lambda: 1.0 / ZERO,
    lambda: 1 // ZERO,
    lambda: 1.0 // ZERO,
    lambda: 1 % ZERO,
    lambda: 1.0 % ZERO,
    lambda: divmod(1, ZERO),
    lambda: divmod(1.0, ZERO),
    lambda: 0.0**-1,
    lambda: 1j / ZERO,
    lambda: 0j**-1,
    lambda: (sum([0.1] * 10), sum([1e100, 1.0, -1e100]), sum([1, 0.1, 2, 0.2, True, 0.3]), sum([0.1] * 10, 0.0)),
    lambda: (sum([1e100, 1, -1e100]), sum([2**70, 0.1, 0.2, 0.3]), sum([0.1, 2**70, 0.2, -(2**70), 0.3])),
    lambda: (sum([INFINITY, 1.0]), sum([1e308, 1e308, -1e308]), sum([-0.0], -0.0), sum([0.1] * 10, False)),
    lambda: (sum([0.1j] * 10), sum([0.1] * 10 + [0.1j] * 10), sum([1e100 + 0j, 1, 1.0, -1e100])),
    lambda: (complex(1, INFINITY) * 2, 2.0 * complex(INFINITY, 1), complex(0, -0.0) + 1, 1 - complex(0, 0.0)),
    lambda: (complex(INFINITY, 1) / 2, 1 / complex(INFINITY, INFINITY), complex(INFINITY, NAN) * complex(1, 1)),
    lambda: (-0.0 + complex(0, -0.0), complex(1, -0.0) - 1, 2 / complex(1, 0), complex(1, 2) / complex(0, INFINITY)),
    lambda: complex("1", 2),
    lambda: complex(1, "2"),
    lambda: complex([]),
    lambda: complex([], 1),
    lambda: complex(1, []),
    lambda: (complex.from_number(2), complex.from_number(1j)),
    lambda: (float.from_number(2), float.from_number(True)),
    lambda: float.from_number("1"),
    lambda: float([]),
    lambda: ((3).is_integer(), True.is_integer()),
    lambda: int(Truncatable()),
    lambda: int([]),
    lambda: (1).to_bytes(-1, "big"),
    lambda: (-1).to_bytes(0, "big", signed=True),
    lambda: pow(2, Power(), 5),
    lambda: pow(2, 2, "a"),
    lambda: pow(2, 2.0, 3),
    lambda: bool(NotImplemented),
    lambda: bool(Returning()),
    lambda: int(Returning()),
    lambda: [0][Returning()],
    lambda: float(Returning()),
    lambda: complex(Returning()),
    lambda: bytes(Returning()),
    lambda: str(Returning()),
    lambda: repr(Returning()),
    lambda: format(Returning()),
    lambda: iter(Returning()),
    lambda: hash(Returning()),
    lambda: format(1234.123456, ",.6_f"),
    lambda: (
        format(1234.5678901, ".,f"),
        format(1234.5678901, "020_.7_e"),
        format(0.5, ".4_%"),
        format(1.23456j, "._"),
    ),
    lambda: format(1.5, ".2,_f"),
    lambda: format(15, ".,d"),
    lambda: format("a", ".2,"),
    lambda: format(1.5, "abc"),
    lambda: "%*d" % ("a", 1),
    lambda: "%.*f" % ("a", 1),
    lambda: "%y" % 1,
    lambda: "a%\x01" % 1,
    lambda: "%c" % "ab",
    lambda: "%c" % 1.5,
    lambda: "%c" % -1,
    lambda: "%d" % "a",
    lambda: "%s %d" % (1, "a"),
    lambda: "%(key)x" % {"key": 1.5},
    lambda: "%f" % "a",
    lambda: "%s %s" % (1,),
    lambda: "%s" % (1, 2),
    lambda: "a" % 1,
    lambda: "%" % (),
    lambda: "%(a" % {},
    lambda: "%(a)s" % 1,
    lambda: "%(a)s %s" % {"a": 1},
    lambda: "%s %(a)s" % {"a": 1},
    lambda: "%(a)*d" % {"a": 1},
    lambda: b"%c" % 256,
    lambda: b"%c" % b"ab",
    lambda: b"%c" % "a",
    lambda: b"%b" % "a",
    lambda: b"%d" % "a",
    lambda: b"%f" % "a",
    lambda: b"%s" % (b"a", b"b"),
    lambda: "aa".replace("a", "b", count=1),
    lambda: bytearray(b"aa").replace(b"a", b"b", count=1),
    lambda: "a".replace(1, "b"),
    lambda: "a".find(1),
    lambda: "a".count(1),
    lambda: "a".rindex(1),
    lambda: "a".split(1),
    lambda: "a".startswith(1),
    lambda: "a".center(3, "ab"),
    lambda: b"a".center(3, b"ab"),
    lambda: b"a".center(3, "a"),
    lambda: "a".encode(1),
    lambda: "a".removeprefix(None),
    lambda: "a"["a"],
    lambda: str.maketrans({1.5: 1}),
    lambda: str.maketrans({"ab": 1}),
    lambda: str(1, "ascii"),
    lambda: chr(2**40),
    lambda: bytes.fromhex(b"61"),
    lambda: bytes.fromhex("616"),
    lambda: bytes.fromhex("6g"),
    lambda: bytes.fromhex(1),
    lambda: bytearray(b"abc").take_bytes(1),
    lambda: ((buffer := bytearray(b"abc")).take_bytes(-1), buffer.take_bytes(), buffer),
    lambda: bytearray(b"abc").take_bytes(4),
    lambda: bytearray(b"abc").take_bytes("a"),
    lambda: ((buffer := bytearray(b"abc")).resize(1), buffer.resize(3), buffer),
    lambda: bytearray().resize(-1),
    lambda: bytearray().extend("a"),
    lambda: (memoryview(b"aba").count(97), memoryview(b"aba").index(97, 1)),
    lambda: memoryview(b"a").index(1),
    lambda: [1].index(2),
    lambda: range(2).index(5),
    lambda: max([]),
    lambda: min([]),
    lambda: sorted([1], reverse="yes"),
    lambda: "a\n".splitlines("yes"),
    lambda: 1 in 2,
    lambda: {[1]: 2},
    lambda: {}[(1, [])],
    lambda: {}.get({}),
    lambda: [] in {1: 2},
    lambda: {[1]},
    lambda: set().add([]),
    lambda: [] in {1},
    lambda: set([[]]),
    lambda: frozenset().union([[]]),
    lambda: dict([1]),
    lambda: dict([(1,)]),
    lambda: len({slice(1, 2): 1, slice(1, 2): 2}),
    lambda: (hash(slice(1, 2, 3)), hash(None) == hash(None)),
    lambda: {**1},
    lambda: list(map(max, [1], [1, 2], strict=True)),
    lambda: list(map(max, [1, 2], [1], strict=True)),
    lambda: unpack_pair([1, 2, 3]),
    lambda: unpack_pair({1: 1, 2: 2, 3: 3}),
    lambda: unpack_pair("abc"),
    lambda: unpack_pair(iter([1, 2, 3])),
    close_generator,
    lambda: enter_context(1),
    lambda: enter_context(Entering()),
    lambda: enter_context(Exiting()),
    read_unbound,
    Abstract,
    MoreAbstract,
    lambda: setattr(Slotted(), "other", 1),
    lambda: Slotted().value,
    lambda: setattr(1, "other", 1),
    lambda: setattr(int, "other", 1),
    lambda: delattr(Described(), "other"),
    lambda: setattr(Described(), "size", 1),
    lambda: Described.size.__name__,
    lambda: type(Described.chained).__name__,
    lambda: Described.__doc__,
    lambda: Described().resize(widht=1),
    lambda: Described().resize(1, heigth=1),
    lambda: Described().resize(1, other=1),
    lambda: Described().resize(1, 2),
    lambda: type("Named", (), {"field": Naming()}),
    lambda: type("Ordered", (object, int), {}),
    lambda: super(int, "a"),
    lambda: isinstance(1, 1),
    lambda: 1[0],
    lambda: int[0],
    lambda: (catch_error(lambda: Described().other).name, catch_error(lambda: (1).other).obj),
    lambda: (catch_error(lambda: undefined).name, AttributeError().name, ImportError().name),  # noqa: F821
    lambda: ImportError("failed", name="module", path="file"),
    lambda: (slice[int], memoryview[int], types.GeneratorType[int]),
    lambda: types.SimpleNamespace({"a": 1}, b=2),
    lambda: hasattr(types.SimpleNamespace(), "__replace__") and types.SimpleNamespace(a=1).__replace__(b=2),
    lambda: hash(types.MappingProxyType({})),
    lambda: types.get_original_bases(Sized),
    lambda: (Reading(NAN) == Reading(NAN), Reading(equal := Equal()) == Reading(equal)),
    lambda: dataclasses.replace(Reading(1), total=2),
    lambda: dataclasses.replace(Scaled(1)),
    lambda: Reading(1).__replace__(value=2),
    lambda: dataclasses.make_dataclass("Late", [("a", int, 1), "b"]),
    lambda: dataclasses.make_dataclass("Made", ["a"])(1).__class__,
    lambda: isinstance(Dynamic(), Sized),
    lambda: issubclass(Dynamic, Sized),
    lambda: (typing.Optional[int], typing.Union[int, str], typing.List[int] | None, typing.Union[int, "Name"]),  # noqa: F821, UP006, UP007, UP045
    lambda: typing.get_origin(int | str),
    lambda: typing.NoDefault,
    lambda: (
        annotated := typing.Annotated[typing.Annotated[int, "a"], "b"],
        annotated.__metadata__,
        annotated.__args__,
    ),
    lambda: (
        typing.get_origin(annotated := typing.Annotated[int, "a"]) is typing.Annotated,
        typing.get_args(annotated),
    ),
    lambda: b"a".join([Exporting(), Exporting()]),
    lambda: (Exporting.__static_attributes__, Reading.__firstlineno__),
    lambda: {4847, 62, 5, 36, 68},
    lambda: "a"[1.5:],
    lambda: range(3)[1.5:],
):
    show(compute)
