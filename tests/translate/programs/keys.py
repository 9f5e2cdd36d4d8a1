# ruff: noqa
"""Dicts and sets find keys by equality, whatever their types."""


class Name:
    """Equal to its text."""

    def __init__(self, text):
        self.text = text

    def __hash__(self):
        return hash(self.text)

    def __eq__(self, other):
        return self.text == getattr(other, "text", other)

    def __repr__(self):
        return f"Name({self.text!r})"


class Text(str):
    pass


class Level(int):
    pass


class Pair(tuple):
    pass


class Unhashable:
    def __eq__(self, other):
        return True


def equal_keys():
    table = {1: "int", "a": "str", (1, 2): "tuple", 2.5: "float", 2**70: "big", None: "none", b"a": "bytes"}
    for key in (True, 1.0, Level(1), 1 + 0j, Text("a"), Name("a"), Pair([1.0, 2]), Name(2.5), 2.0**70, Name(None)):
        print(repr(key), table[key], key in set(table))
    aliases = {Text("a"): 1, Name("b"): 2, Level(3): 3, 4.0: 4, False: 5, frozenset([1, 2]): 6}
    print(aliases["a"], aliases["b"], aliases.get(3), aliases[4], aliases[-0.0], aliases[frozenset([2, 1.0])])
    aliases["a"] = aliases[4] = aliases[0] = 0
    del aliases["b"]
    print(aliases, "b" in aliases, [type(key).__name__ for key in aliases], {-0.0: 1, 0: 2})
    print({1, 2} in {frozenset([1, 2])}, {1: 2} == {1.0: 2.0}, {(1,): 1}.items() & {((True,), 1)})


def refused_keys():
    for key in ([], {}, set(), (1, []), Unhashable(), bytearray(), slice(1), {}.keys()):
        try:
            print(key in {})
        except TypeError as error:
            print(error)


def changes_while_iterating():
    for container, grow in (({1: 1}, lambda table: table.update({2: 2})), ({1}, lambda members: members.add(2))):
        try:
            for _ in container:
                grow(container)
        except RuntimeError as error:
            print(error)
    table = {"a": 1, "b": 2}
    view = table.items()
    for key in table:
        table[key] += 1
    table["c"] = 0
    print(view, len(view), ("a", 2) in view, list(reversed(table.values())))


def order_of_sets():
    members = {100, 8, 16, 1, -1}
    members.update(range(30, 50, 3))
    members -= {33, 8}
    members.add(64)
    print(members, members.pop(), {(1, 2), (2, 1), (0, 0), 2.5}, frozenset(range(20, 0, -4)))


equal_keys()
refused_keys()
changes_while_iterating()
order_of_sets()
