"""Metaclasses, descriptors and the hooks of attribute access."""

import abc
import functools
from collections.abc import MutableMapping, Sequence


def outcome(work):
    try:
        return work()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


class Registry(type):
    made = []  # noqa: RUF012

    @classmethod
    def __prepare__(cls, name, bases, **options):
        return {"prepared": name}

    def __new__(cls, name, bases, namespace, *, tag=None):
        made = super().__new__(cls, name, bases, {**namespace, "tag": tag})
        cls.made.append(name)
        return made

    def __init__(cls, name, bases, namespace, **options):
        super().__init__(name, bases, namespace)
        cls.count = 0

    def __call__(cls, *args, **named):
        cls.count += 1
        return super().__call__(*args, **named)

    def __getitem__(cls, key):
        return cls.__name__, key

    def __instancecheck__(cls, value):
        return value == "honorary" or super().__instancecheck__(value)

    @property
    def title(cls):
        return cls.__name__.upper()


class Tagged(metaclass=Registry, tag="t"):
    def __init__(self, size=1):
        self.size = size


class Untagged(Tagged):
    pass


print(Registry.made, Tagged.tag, Untagged.tag, Tagged.prepared, Tagged(size=3).size, Tagged.count, Untagged.count)
print(Tagged[1], Untagged.title, isinstance("honorary", Tagged), isinstance(Untagged(), Tagged), type(Tagged).__name__)
print(outcome(lambda: Tagged(1, 2)), outcome(lambda: Tagged(colour=1)), outcome(lambda: Tagged().title))


class Positive:
    def __set_name__(self, owner, name):
        self.name = f"_{name}"

    def __get__(self, instance, owner=None):
        return self.name if instance is None else getattr(instance, self.name, 0)

    def __set__(self, instance, value):
        if value < 0:
            raise ValueError(f"{self.name} is negative")
        setattr(instance, self.name, value)


class Lazy:
    def __init__(self, compute):
        self.compute = compute

    def __get__(self, instance, owner):
        instance.__dict__[self.compute.__name__] = value = self.compute(instance)
        return value


class Box:
    width = Positive()

    def __init__(self, width):
        self.width = width
        self.computed = 0

    @Lazy
    def area(self):
        self.computed += 1
        return self.width**2

    @property
    def half(self):
        return self.width / 2

    @half.deleter
    def half(self):
        self.width = 0


box = Box(4)
print(Box.width, box.area, box.area, box.computed, box.half, vars(box), outcome(lambda: Box(-1)))
del box.half
print(box.width, outcome(lambda: setattr(box, "half", 1)), outcome(lambda: box.depth), hasattr(box, "de" + "pth"))


class Recorder:
    __slots__ = ("log",)

    def __init__(self):
        object.__setattr__(self, "log", [])

    def __getattr__(self, name):
        if name.startswith("say_"):
            return lambda *words: f"{name[4:]} {' '.join(words)}"
        raise AttributeError(name)

    def __setattr__(self, name, value):
        self.log.append((name, value))

    def __delattr__(self, name):
        self.log.append(name)


recorder = Recorder()
recorder.colour = "red"
del recorder.colour
print(recorder.log, recorder.say_hello("to", "you"), getattr(recorder, "colour", None), hasattr(recorder, "__dict__"))


class Point:
    __slots__ = ("x", "y")


point = Point()
point.x = 1
print(point.x, outcome(lambda: point.y), outcome(lambda: setattr(point, "z", 1)))


class Plugin:
    known = {}  # noqa: RUF012

    def __init_subclass__(cls, /, key=None, **rest):
        super().__init_subclass__(**rest)
        Plugin.known[key or cls.__name__] = cls

    def __new__(cls, key=None):
        return super().__new__(cls.known[key] if cls is Plugin else cls)


class Zip(Plugin, key="zip"):
    pass


class Tar(Plugin):
    pass


print(list(Plugin.known), type(Plugin("zip")).__name__, [each.__name__ for each in Plugin.__subclasses__()])


class Root:
    def steps(self):
        return ["root"]


class Left(Root):
    def steps(self):
        return ["left", *super().steps()]


class Right(Root):
    side = "right"

    def steps(self):
        return [self.side, *super().steps()]


class Both(Left, Right):
    def steps(self):
        return ["both", *super().steps()]


print(Both().steps(), [each.__name__ for each in Both.__mro__], Left.steps(Both()))
Right.side = "changed"
Root.steps = lambda self: ["patched"]
print(Both().steps(), outcome(lambda: type("Bad", (Root, Left), {}))[:40], type("Made", (Left,), {"n": 1})().steps())


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...


class Folded(MutableMapping):
    def __init__(self):
        self.table = {}

    def __getitem__(self, key):
        return self.table[key.lower()]

    def __setitem__(self, key, value):
        self.table[key.lower()] = value

    def __delitem__(self, key):
        del self.table[key.lower()]

    def __iter__(self):
        return iter(self.table)

    def __len__(self):
        return len(self.table)


folded = Folded()
folded.update({"A": 1}, B=2)
print(folded.pop("b"), folded.setdefault("C", 3), list(folded.items()), folded == {"a": 1, "c": 3}, {**folded})
print(outcome(Shape)[:48], isinstance((), Sequence), isinstance("", Sequence), isinstance(folded, Sequence))


@functools.total_ordering
class Rank:
    def __init__(self, level):
        self.level = level

    def __eq__(self, other):
        return self.level == other.level

    def __lt__(self, other):
        return self.level < other.level

    def __call__(self, extra=0):
        return self.level + extra


@functools.singledispatch
def describe(value):
    return "thing"


@describe.register
def _(value: int):
    return "number"


@describe.register(Sequence)
def _(value):
    return "sequence"


print(Rank(1) >= Rank(2), Rank(2)(extra=1), outcome(lambda: {Rank(1)}), list(map(describe, (True, "", [], 1.0))))


class Failure(KeyError):
    def __init__(self, name, *, code=1):
        super().__init__(name)
        self.name, self.code, self.message = name, code, "own"


try:
    try:
        raise Failure("k", code=2)
    except LookupError as error:
        print(str(error), repr(error), error.args, error.name, error.message, vars(error))
        raise RuntimeError("outer") from error
except RuntimeError as error:
    print(repr(error.__cause__), error.__context__ is error.__cause__)
