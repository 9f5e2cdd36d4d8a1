# ruff: noqa
import functools
from contextlib import contextmanager, suppress
from functools import partial, reduce, wraps


def every_kind(a, /, b, c=3, *rest, key=None, flag=False, **others):
    return a, b, c, rest, key, flag, sorted(others.items())


def keywords(first, second=2, *, third=3, default=4):
    return [first, second, third, default]


def forward(*args, **kwargs):
    return keywords(*args, **kwargs)


def remembering(item, seen=[]):
    seen.append(item)
    return len(seen)


def counter(start):
    def step(by=1):
        nonlocal start
        start += by
        return start

    return step


def logged(function):
    @wraps(function)
    def wrapper(*args, **kwargs):
        print("calling", function.__name__)
        return function(*args, **kwargs)

    return wrapper


@logged
def area(width, height=2):
    return width * height


@functools.lru_cache(maxsize=None)
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@functools.cache
def paths(rows, columns):
    return 1 if not rows or not columns else paths(rows - 1, columns) + paths(rows, columns - 1)


def averages():
    total = count = 0
    while True:
        total += yield total / count if count else None
        count += 1


def flatten(tree):
    for node in tree:
        if isinstance(node, list):
            yield from flatten(node)
        else:
            yield node


@contextmanager
def section(name):
    print("enter", name)
    try:
        yield name.upper()
    except KeyError:
        print("swallowed")
    finally:
        print("leave", name)


def leave_early():
    with section("a") as first, section("b") as second:
        return first + second


calls = 0


def bump():
    global calls
    calls += 1
    return calls


def late_binding():
    shared = []
    own = []
    for i in range(3):
        shared.append(lambda: i)
        own.append(lambda i=i: i)
    return [f() for f in shared], [f() for f in own]


def reserved(new, this, var=1):
    function = new + this
    return function + var


def nothing():
    pass


def maybe(n):
    if n:
        return n


def main():
    print(keywords(1, nothing()), keywords(1, maybe(0)), keywords(second=bump(), first=bump()))
    print(every_kind(1, 2), every_kind(1, b=5, key="k", z=1, y=2), every_kind(1, 2, 3, 4, 5, flag=True))
    print(keywords(1, third=9), keywords(second=7, first=6), forward(1, default=0), forward(*[1, 5], third=8))
    print(remembering("a"), remembering("b"), remembering("c", []))
    step = counter(10)
    print(step(), step(5), step(by=2))
    print(area(3), area(3, height=4), area(width=1), area.__name__)
    print(fibonacci(100), paths(40, 40))
    running = averages()
    next(running)
    print(running.send(3), running.send(4))
    numbers = flatten([1, [2, [3, 4]], 5])
    for number in numbers:
        if number == 2:
            break
    print(list(numbers), next(numbers, "done"))
    print(leave_early())
    with section("c"):
        raise KeyError("lost")
    with suppress(ZeroDivisionError):
        print(1 // (calls - calls))
    print(bump(), bump(), 0 < bump() < 4, calls)
    print(late_binding(), reserved(1, this=2), reserved(1, 2, var=5))
    print(partial(keywords, 1, third=0)(default=5), reduce(lambda a, b: a * b, range(1, 25)))
    print(list(map(str, [1, 2])), list(map(len, ["a", "bcd"])), list(map(int, "123")), list(filter(None, [0, 1, 2])))
    print(sorted(["b", "A", "c"], key=str.lower), max({"a": 1, "b": 5}, key={"a": 1, "b": 5}.get))
    apply = lambda f, *args, **kwargs: f(*args, **kwargs)
    print(apply(keywords, 1, second=3), apply(abs, -2))


if __name__ == "__main__":
    main()
