# ruff: noqa
from dataclasses import dataclass


@dataclass
class Move:
    x: int
    y: int


def describe(value):
    match value:
        case None | True:
            return "constant"
        case 0 | 1:
            return "bit"
        case int(n) if n < 0:
            return f"minus {-n}"
        case str():
            return "text"
        case []:
            return "empty"
        case [first, *middle, last]:
            return f"{first} {middle} {last}"
        case {"kind": kind, **rest}:
            return f"{kind} {rest}"
        case Move(0, y=y):
            return f"vertical {y}"
        case Move() as move:
            return f"to {move.x}"
        case _:
            return "other"


def first_prime_after(n):
    while True:
        n += 1
        for divisor in range(2, n):
            if n % divisor == 0:
                break
        else:
            return n


def attempt(work):
    try:
        result = work()
    except (IndexError, KeyError) as error:
        print("lookup", type(error).__name__)
    except ZeroDivisionError:
        print("zero")
    except ValueError:
        print("value")
        raise
    else:
        print("fine", result)
    finally:
        print("done")


def chained():
    try:
        return int("x")
    except ValueError as error:
        raise RuntimeError("wrapped") from error


def loops(items):
    for i in range(len(items)):
        items.append(i)
    for i in range(3):
        i *= 2
    print(i, items)
    limit = 3
    for j in range(limit):
        limit = 10
    previous = None
    for k in range(10, 0, -4):
        if previous is not None:
            print(previous - k, end=" ")
        previous = k
    for step in (2, -2):
        print(list(range(4, 4 + 3 * step, step)), sep="", end="|")
    for n in range(2):
        if n:
            print(carried)
        carried = n
    return j, limit


def unpacking():
    a, (b, c), *d = 1, "xy", 3, 4
    *e, f = range(3)
    g, *h, i = [1, 2, 3, 4]
    a, g = g + 1, a
    table = {}
    table["p"], table["q"] = 5, 6
    row = [3, 0, 1, 2]
    row[0], row[row[0]] = row[-1], 9
    j = k = []
    j.append(1)
    _, last = divmod(7, 2)
    try:
        m, n = row
    except ValueError:
        m = n = None
    return a, b, c, d, e, f, g, h, i, table, row, k, last, m, n


def comprehensions(words):
    seen = set()
    fresh = [seen.add(word) or word for word in words if word not in seen]
    lengths = {word: size for word in words if (size := len(word)) > 1}
    pairs = [(i, j) for i in range(3) if i for j in range(i) if (i + j) % 2]
    lazy = (print("made", n) or n for n in range(3))
    print("before", next(lazy))
    grid = [[0] * 2 for _ in range(2)]
    grid[0][-1] += 1
    return fresh, lengths, pairs, grid, any(len(word) > 2 for word in words), {len(word) for word in words}


def slices():
    items = list(range(8))
    print(items[::3], items[-2::-2], items[5:2], items[:-5], "python"[::-1], "python"[1:-1:2], "a😀b"[1], len("a😀b"))
    items[1:3] = "abc"
    del items[::4], items[0]
    items[:0] = [None]
    items += (1, 2)
    alias = items
    alias *= 1
    return items, alias is items


def logic(empty, full):
    return (
        empty or full,
        full and empty,
        not empty,
        empty or None,
        0 or "",
        1 < 2 <= 2 != 3,
        [1, 2] < [1, 3],
        True + True,
    )


for subject in (None, 1, -4, "s", [], [1, 2, 3, 4], {"kind": "k", "n": 1}, Move(0, 3), Move(2, 3), 9.5):
    print(describe(subject))
print(first_prime_after(24))
attempt(lambda: [1][3])
attempt(lambda: {}["k"])
attempt(lambda: 1 % len([]))
attempt(lambda: 5)
try:
    attempt(lambda: float("one"))
except Exception as caught:
    print(caught)
try:
    chained()
except RuntimeError as caught:
    print(caught, "<-", caught.__cause__)
try:
    assert len(describe(0)) > 5, "too short"
except AssertionError as caught:
    print(caught)
print(loops([7]))
print(unpacking())
print(comprehensions(["to", "be", "a", "to", "bee"]))
print(slices())
print(
    isinstance((1,), tuple), isinstance([1], tuple), isinstance((1,), list), {1: 0, 2: 0}.keys() == {2: 1, 1: 1}.keys()
)
print(logic([], {"a": 1}))
