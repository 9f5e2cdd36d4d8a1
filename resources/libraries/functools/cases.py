import functools
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


@functools.lru_cache(maxsize=2)
def square(x, offset=0):
    """Squares."""
    return x * x + offset


show(lambda: [square(1), square(2), square(1), square(3), square(2), square(2, offset=1)])


show(lambda: square.cache_info())


show(lambda: (square.__name__, square.__doc__, square.__wrapped__(4)))


show(lambda: square([]))
bound = functools.partial(functools.partial(int, base=2), "11")
show(lambda: (bound(), bound(base=8), bound.args, bound.keywords, bound))
show(lambda: functools.reduce(max, []))
show(lambda: functools.reduce(lambda a, b: a + b, "ab", "c"))
show(lambda: sorted("bca", key=functools.cmp_to_key(lambda a, b: ord(b) - ord(a))))


@functools.total_ordering
class Size:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == other.n

    def __ge__(self, other):
        return self.n >= other.n

    @functools.cached_property
    def double(self):
        print("computed")
        return self.n * 2

    def plus(self, a, b):
        return self.n + a + b

    plus_one = functools.partialmethod(plus, 1)

    @functools.singledispatchmethod
    def kind(self, value):
        return "other"

    @kind.register(int)
    def _(self, value):
        return "int"


size = Size(2)
show(lambda: [(size < Size(n), size <= Size(n), size > Size(n)) for n in (1, 2, 3)])
show(lambda: (size.double, size.double, size.plus_one(3), size.kind(1), size.kind("")))


@functools.singledispatch
def describe(value):
    return "thing"


@describe.register
def _(value: int | None):
    return "int"


describe.register(list, lambda value: "list")
show(lambda: [describe(value) for value in (True, None, [], "a")])


@functools.wraps(describe)
def wrapper():
    pass


show(lambda: wrapper.__name__)


class Partial(functools.partial):
    pass


class Bound:
    count_arguments = functools.partial(lambda *args: len(args))


show(lambda: (Bound().count_arguments(1), Bound.count_arguments(1)))
show(lambda: (Partial(max, 1), Partial(functools.partial(max, 1), 2).args))
show(lambda: functools.WRAPPER_ASSIGNMENTS)
show(lambda: functools.lru_cache(1)(1))
if sys.version_info >= (3, 14):
    hole = functools.Placeholder
    template = functools.partial("{} {} {} {}".format, hole, "b", hole, "d")
    show(lambda: (template("a", "c"), template.args, hole))
    show(lambda: (functools.partial(template, hole, "c")("a"), functools.partial(template, "a").args))
    show(lambda: template("a"))
    show(lambda: functools.partial(max, hole))
    show(lambda: functools.partial(max, key=hole))
    show(lambda: functools.partial(sorted, hole, reverse=True))
    show(lambda: functools.reduce(max, [], initial=1))
