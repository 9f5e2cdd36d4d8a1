"""Names, closures, and the order in which things are evaluated."""

order = []


def noted(value):
    order.append(value)
    return value


def outcome(work, *args):
    try:
        return work(*args)
    except Exception as error:
        return type(error).__name__


def late_binding():
    made = [lambda: i for i in range(3)]  # noqa: B023
    kept = []
    for j in range(3):
        kept += [lambda: j, lambda j=j: j]  # noqa: B023
    return [each() for each in made + kept]


def last_of(items):
    for item in items:
        pass
    return item


def carried(items):
    found = []
    for item in items:
        if item:
            previous = item
        found.append(previous)
    return found


def deleted():
    value = 1
    del value
    return value  # noqa: F821


def counter():
    count = 0

    def step(by=1):
        nonlocal count
        count += by
        return count

    return step, lambda: count


def shadowing(len, Map=2, new=3):
    Math, Object = len * Map, {"new": new}
    return Math // 2, Object, [-len for len in range(len)], locals()["new"]


def finishing(fails):
    steps = []
    for turn in range(3):
        try:
            if turn == 1:
                continue
            if fails:
                raise ValueError(turn)
        except ValueError as error:
            steps.append(error.args)
        else:
            steps.append("else")
            break
        finally:
            steps.append(turn)
    else:
        steps.append("never broke")
    return steps


def defaults(item, seen=[], *rest, size=noted("default"), **named):  # noqa: B006, B008
    seen.append(item)
    return seen, rest, size, named


def pairs(items):
    items = iter(items)
    for first in items:
        yield first, next(items)


print(list(pairs("ab")), outcome(list, pairs("abc")))
step, read = counter()
print(late_binding(), last_of("ab"), outcome(last_of, ""), carried([1, 0, 2]), outcome(carried, [0]), outcome(deleted))
print(step(), step(by=2), read(), shadowing(2), finishing(True), finishing(False))
print(
    defaults(1),
    defaults(2),
    defaults(3, [], 4, colour=5),
    defaults(**dict.fromkeys(("item", "size"), 6)),
    outcome(defaults),
)

table = {}
table[noted("key")] = noted("value")
stack = [0, 1, 2]
table[stack.pop()] = stack.pop()
position = 0
position, stack[position] = 1 - 1, "moved"
first = second = stack[0:1] = [noted("once")]
defaults(size=noted("a"), item=noted("b"))
print(order, table, stack, first is second, noted(0) < noted(1) < noted(0) < noted(9), order[-3:])
print([y for x in range(4) if (y := x * x) > 1], y, [(a, b) for a in "xy" for b in range(2)], 0 or [] or None, 1 and ())  # noqa: SIM223

lazy = (noted(n) for n in stack)
stack = None
print(order[-1], next(lazy), order[-1], list(lazy))

sorted = sorted
print(sorted([2, 1]), outcome(lambda: undefined_name))  # noqa: F821


class Loops:
    codes = []  # noqa: RUF012
    for letter in "ab":
        codes.append(ord(letter))
    for index, (key, *rest) in enumerate(["cd", "efg"]):
        codes.append((index, key, rest))


print(Loops.codes, Loops.letter, Loops.index, Loops.key, Loops.rest)
