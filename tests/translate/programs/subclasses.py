# ruff: noqa
"""Subclasses of the built-in types: what they inherit, and where the built-ins ignore what they override."""


class Loud(str):
    def __str__(self):
        return self.upper()

    def __getitem__(self, key):
        return Loud(super().__getitem__(key))


class Money(int):
    def __repr__(self):
        return f"${int.__repr__(self)}"

    def __add__(self, other):
        return Money(super().__add__(other))


class Ratio(float):
    def __new__(cls, top, bottom):
        self = super().__new__(cls, top / bottom)
        self.top = top
        return self


class Stack(list):
    def pop(self):
        return "popped", super().pop()

    def __iter__(self):
        return reversed(self)

    def length(self):
        return len(self)


class Point(tuple):
    def __new__(cls, x, y):
        return tuple.__new__(cls, (x, y))

    @property
    def x(self):
        return self[0]


class Folded(dict):
    def __setitem__(self, key, value):
        dict.__setitem__(self, key.lower(), value)

    def __missing__(self, key):
        return f"no {key}"

    def keys(self):
        return sorted(super().keys())


class Tags(set):
    def add(self, tag):
        super().add(tag * 2)


class Frozen(frozenset):
    pass


class Packet(bytes):
    def size(self):
        return len(self)


def scalars():
    word = Loud("héllo😀")
    print(word, repr(word), f"{word}|{word:>8}", "%s" % word, word[1:], type(word + "!"), len(word), "-".join([word]))
    print(word == "héllo😀", "ll" in word, word in "héllo😀!", "a héllo😀".split(word), sorted([word, "a"]))
    price = Money(5)
    print(price, price + 1, 1 + price, price * 2, f"{price} {price:03}", "%d" % price, [0] * price, -price, price / 2)
    half = Ratio(1, 2)
    print(half, half.top, half + 1, half == 0.5, round(half), f"{half:.2f}", type(float(half)), half.is_integer())


def containers():
    stack = Stack("abc")
    stack += "d"
    print(stack, list(stack), stack.pop(), stack.length(), type(stack[:]), stack + ["x"], stack == ["a", "b", "c"])
    point = Point(1, 2)
    x, y = point
    print(point, point.x, x + y, point + (3,), point < (1, 3), hash(point) == hash((1, 2)), "%s,%s" % point)
    table = Folded(Z=0)
    table["A"] = 1
    table.update(B=2)
    print(table, table["A"], table.get("A"), table.keys(), dict(table), type(table.copy()), Folded.fromkeys("XY"))
    tags = Tags([1])
    tags.add(2)
    print(tags, tags | {3}, Tags(), Frozen([1]), Frozen([1]) | {2}, {Frozen([1]): 1}[frozenset([1])])
    packet = Packet(b"a b")
    print(packet, packet.size(), packet.split(), type(packet[1:]), packet == b"a b", bytearray(packet), packet.decode())


scalars()
containers()
