# ruff: noqa
"""Which special method answers an operator, and what happens when none does."""


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Metres:
    def __init__(self, size):
        self.size = size

    def __repr__(self):
        return f"{type(self).__name__}({self.size!r})"

    def __add__(self, other):
        return Metres(self.size + other.size) if isinstance(other, Metres) else NotImplemented

    def __radd__(self, other):
        return self if other == 0 else ("added to", other)

    def __rmul__(self, other):
        return Metres(other * self.size)

    def __lt__(self, other):
        return self.size < other.size if isinstance(other, Metres) else NotImplemented

    def __neg__(self):
        return Metres(-self.size)

    def __divmod__(self, other):
        return "divmod"

    def __pow__(self, other, modulus=None):
        return other, modulus

    def __round__(self, digits=None):
        return "rounded", digits


class Miles(Metres):
    def __radd__(self, other):
        return "the subclass goes first"

    def __gt__(self, other):
        return "not a bool"


class Three:
    def __index__(self):
        return 3


class Bag:
    def __init__(self):
        self.items = []

    def __iadd__(self, item):
        self.items.append(item)
        return self

    def __len__(self):
        return len(self.items)

    def __getitem__(self, key):
        return self.items[key] if isinstance(key, int) else key


def reflection():
    one, two = Metres(1), Metres(2.0)
    print(one + two, sum([one, two]), 3 * one, -two, [1] + one, "a" + one, one + Miles(1))
    print(one < two, one > two, one < Miles(0), sorted([two, one]), max(one, two), one == Metres(1), one != one)
    print(divmod(one, 1), one**2, pow(one, 2, 5), round(one), round(one, 2))
    for action in (lambda: one + 1, lambda: one * 3, lambda: one <= two, lambda: one < 1, lambda: ~one):
        attempt(action)


def in_place():
    bag = alias = Bag()
    print(bool(bag))
    bag += 1
    bag += 2
    print(bag is alias, list(bag), 2 in bag, list(reversed(bag)), bag[1:2], bag[..., ::2])
    items = same = [1]
    items += "ab"
    items *= 2
    pair = before = (1,)
    pair += (2,)
    print(items, same is items, pair, before)
    items += Metres(1)
    print(items)
    nested = ([],)
    try:
        nested[0] += [1]
    except TypeError as error:
        print(error, nested)


def indexes():
    three = Three()
    print("abcde"[three], [0] * three, three * "ab", "abcde"[:three], range(three), hex(three), float(three))
    print("abc"[True], chr(True), "%d %x" % (three, three), int(three), bytes(three), round(1.23456, three))
    for action in (
        lambda: list("a")[1.0],
        lambda: "a" * 2.0,
        lambda: range(2.0),
        lambda: [1][2**70],
        lambda: tuple()["a"],
    ):
        attempt(action)


reflection()
in_place()
indexes()
