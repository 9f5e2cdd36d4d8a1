"""Values that reach a variable, a field or a collection by a path that type inference could miss.

test_inference.py also translates each `check_` function alone, so that one lost type cannot hide another.
"""

import argparse
import copy
import functools
import json
import operator
from dataclasses import dataclass, replace


def show(work):
    try:
        print(repr(work()))
    except (TypeError, AttributeError, IndexError, KeyError, ValueError) as error:
        print(type(error).__name__)


def hide(value):
    return json.loads("[0]")[0] or value


class Node:
    def __init__(self, value: int, parent: "Node | None" = None):
        self.value = value
        self.parent = parent
        self.label = "n"

    def detach(self):
        self.parent = None

    def describe(self, suffix="!"):
        return self.label + suffix

    def read_after_detach(self):
        if self.parent is not None:
            self.detach()
            return self.parent.value
        return 0

    def __getitem__(self, key):
        return [1, 2, 3][key] * 2


class Leaf(Node):
    def describe(self, suffix=1):
        return suffix * 2


class Settings:
    def __init__(self):
        self.size = 1


class Counter:
    def __init__(self):
        self._count = 1

    def scale(self, factor):
        return factor * self._count


@dataclass(frozen=True)
class Point:
    x: int

    def double(self):
        return self.x + self.x


class Store:
    def __init__(self):
        self.cache = None

    def load(self):
        if self.cache is None:
            vars(self)["cache"] = "loaded"
            return self.cache == "loaded"
        return False


class Shape:
    def get_size(self):
        return 1

    def double_size(self):
        return self.get_size() + self.get_size()


def swap(method):
    return lambda self, other: method(other, self)


class Amount:
    def __init__(self):
        self.real = 5

    def _subtract(self, other):
        return self.real - other.real

    __rsub__ = swap(_subtract)


class Plain:
    def _scale(self, factor):
        return factor * 2


def _twice(value: int, other=1):
    return value + value, other + other


class Row:
    def __init__(self):
        self.tags, self.cells = ["a"], ["b"]

    def format_cells(self):
        return ",".join([str(cell) for cell in self.cells])

    def get_title(self):
        return "t"

    def format_title(self):
        return "<" + str(self.get_title()) + ">"

    def write(self, data):
        self.tags.append(str(len(data)))


class Lexer:
    def __init__(self, text):
        self._characters, self.current, self.token, self.row = list(text), "", "", None

    def advance(self):
        self.token = self._characters.pop(0) if self._characters else ""
        self.current, self.row = self.token or None, Row()

    def read_rest(self):
        while self.current is not None:
            yield self.current
            self.advance()

    def join_rest(self):
        rest = self.read_rest()
        return "".join(rest) + str(self.current) if self.current is not None else ""

    def read_pair(self):
        self.row = None
        self.advance()
        if self.token == "(" and self.row is not None:
            self.advance()
            return self.token != ")", self.row.tags
        return None


class Cache:
    def __init__(self):
        self._entry = "a"

    def __getstate__(self):
        return {"_entry": None}

    def format_entry(self):
        return str(self._entry) + "!"


def check_class_pattern():
    match row := Row():
        case Row(cells=cells):
            cells.append(None)
    show(row.format_cells)


def check_attribute_getter():
    row = Row()
    operator.attrgetter("tags", "cells")(row)[1].append(None)
    show(row.format_cells)


def check_replaced_method():
    for name in ["get_title"]:
        setattr(Row, name, lambda self: None)
    show(Row().format_title)


def check_calls_by_the_run_time():
    row = Row()
    row.write([1])
    print("\U0001f600", file=row)
    show(lambda: (row.tags, copy.copy(Cache()).format_entry()))


def check_fields_that_change_after_a_test():
    show(lambda: (Lexer("12").join_rest(), Lexer("()").read_pair()))


def check_list_in_dynamic_code():
    words = ["a"]
    hide(words).append(1)
    show(lambda: words[1] + words[1])
    alias = hide(flags := [True])
    alias += [None]
    show(lambda: [not flag for flag in flags])


def check_list_in_callbacks():
    sizes = [1]
    append = sizes.append
    append(0.5)
    show(lambda: sizes[1] + sizes[1])
    rows = [[1], [2]]
    sorted(rows, key=lambda row: row.append("x") or 0)
    show(lambda: rows[0][1] * 2)


def check_keys_and_lengths():
    table = {"a": 1}
    table.update({2.0: "b"})
    show(lambda: (table.get(2), 2 in table, table["a"] + 1))
    pairs = [(1, "a"), (2, "b", 3.0)]
    show(lambda: [pair[-1] for pair in pairs])
    show(lambda: [first for first, _ in pairs])
    show(lambda: (bool(range(3).start), b"%r" % None))


def check_dynamic_slices():
    numbers = [1, 2, 3]
    show(lambda: numbers[json.loads("0") or hide(slice(1, 2))] * 2)


def check_members():
    show(Node(1, Node(2)).read_after_detach)
    show(lambda: [node.describe() for node in (Node(1), Leaf(2))])
    show(lambda: (Node(1)[0], Node(1)[1:]))


def check_dynamic_store():
    node = Node(1)
    hide(node).label = 2
    show(lambda: node.describe(3))


def check_computed_store():
    node = Node(1)
    setattr(node, hide("value"), "v")
    show(lambda: node.value + node.value)
    show(Store().load)


def check_method_caller():
    show(lambda: (Counter().scale(2), operator.methodcaller("scale", "ab")(Counter())))


def check_bypassing_store():
    counter = Counter()
    object.__setattr__(counter, "_count", 0.5)
    show(lambda: copy.copy(counter).scale(4))


def check_argument_namespace():
    settings = Settings()
    parser = argparse.ArgumentParser()
    parser.add_argument("--size")
    parser.parse_args(["--size", "7"], settings)
    show(lambda: settings.size * 2)


def check_replace():
    show(lambda: (Point(1).double(), replace(Point(1), x="a").double()))


def check_class_made_at_run_time(unused: None = None):
    derived = type("Derived", (Shape,), {"get_size": lambda self: "s"})
    show(lambda: (Shape().double_size(), derived().double_size()))


def check_unbound_method():
    show(lambda: (Plain()._scale(1), hide(Plain)._scale(Plain(), "a")))
    show(lambda: 7 - Amount())


def check_closures():
    value = 1

    def change():
        nonlocal value
        value = "a"

    change()
    show(lambda: value + value)
    text = "a"
    later = (text + suffix for suffix in "xy") if text is not None else None
    text = None
    show(lambda: list(later))


def check_control_flow():
    state = 1
    try:
        state = "b"
        int("x")
        state = 2
    except ValueError:
        print(state + state)
    for _ in range(2):
        try:
            result = 1
            break
        finally:
            result = "c"
    print(result + result)
    total = 1
    for _ in range(70):
        total = total * 2
    print(total, total + 1 == total)


def check_argument_passing():
    keywords = {"value": [1]}
    show(lambda: [_twice(1), _twice(*("a", 0.5)), _twice(**keywords), functools.partial(_twice, 2.5)()])


def check_pattern_bindings():
    @dataclass
    class Pair:
        first: object
        second: object = None

    def describe(value):
        name = "unbound"
        match value:
            case [name, 0]:
                return f"zero after {name}"
            case [int(name), [inner]] if name > 1:
                return f"nested {inner}"
            case str() | float() as value:
                return f"scalar {value}"
            case Pair(Pair(value), second=None):
                return f"inner {value}"
        return name

    print([describe(item) for item in ([1, 0], [1, [2]], (2, [3]), [1, 2], "ab", 2.0, Pair(Pair(1)), Pair(1))])


def check_orderings():
    words = ["b", "\U0001f600", "\uffff", "aa", "ab"]
    print(sorted(words), min(words), max(words), sorted(words, key=lambda word: len(word), reverse=True))
    print(max(words, key=lambda word: len(word)), min(words, key=lambda word: len(word) / 2))
    values = [float("nan"), 1.0, 2.0]
    print(min(values), max(values[::-1]), min(2.0, 2), max(1.0, 0.5), max(2**70, 1), sum([2**53, 1, 1]))


def check_guarded_float():
    def pick(text):
        rate: float = json.loads(text) if text else 1.0
        return [rate]

    print(pick(""), pick("2"), pick("2.0"))


check_pattern_bindings()
check_orderings()
check_guarded_float()
check_class_pattern()
check_attribute_getter()
check_replaced_method()
check_calls_by_the_run_time()
check_fields_that_change_after_a_test()
check_list_in_dynamic_code()
check_list_in_callbacks()
check_keys_and_lengths()
check_dynamic_slices()
check_members()
check_dynamic_store()
check_computed_store()
check_method_caller()
check_bypassing_store()
check_argument_namespace()
check_replace()
check_class_made_at_run_time()
check_unbound_method()
check_closures()
check_control_flow()
check_argument_passing()
