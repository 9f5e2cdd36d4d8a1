# ruff: noqa
"""Corners of the object model, of generators and of calls to built-in methods."""

import functools


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__)


def leaks_stop():
    yield 1
    next(iter([]))


class Lazy:
    def __init__(self, value):
        self.value = value

    @property
    def __class__(self):
        return type(self.value)


class Labelled(tuple):
    def __init__(self, items, label=None):
        self.label = label


class Doubling:
    def __set_name__(self, owner, name):
        self.name = name

    def __set__(self, instance, value):
        instance.__dict__[self.name] = value * 2


class Holder:
    size = Doubling()

    @classmethod
    @functools.lru_cache(None)
    def named(cls, suffix):
        return cls.__name__ + suffix


class Refuses:
    __add__ = None

    def __radd__(self, other):
        return "reflected"


def store(items, value):
    try:
        items[7] = value
    except Exception:
        print("no room")


store([], 1)
attempt(lambda: list(leaks_stop()))
print(isinstance(Lazy("a"), str), isinstance(Lazy(1), str), Labelled([1], label="x").label)
holder = Holder()
holder.size = 2
print(holder.size, Holder.named("!"), staticmethod(len)("ab"), hash(holder) == object.__hash__(holder))
print(str.lower, str.split, list.append, len, int.__add__, dict(**{"b": 1, "1": 2}), hash.__name__)
attempt(lambda: Refuses() + Refuses())
attempt(lambda: {}.get(1, default=2))
attempt(lambda: [].append())
attempt(lambda: "a".upper(1))
attempt(lambda: b"a".strip(b"a", b"b"))
attempt(lambda: pow(2.0, 3, 5))
