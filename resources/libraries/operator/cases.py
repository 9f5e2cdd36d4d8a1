import operator
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


for function in (
    operator.add,
    operator.truediv,
    operator.pow,
    operator.and_,
    operator.lt,
    operator.is_not,
    operator.iadd,
):
    show(lambda: (function.__name__, function(7, 2)))
show(lambda: operator.add(1))
show(lambda: operator.concat(1, 2))
show(lambda: operator.contains("ab", "a"))
show(lambda: operator.not_([]))
show(lambda: operator.index(True))
show(lambda: operator.indexOf("ab", "b"))
show(lambda: operator.length_hint([1]))
show(lambda: operator.itemgetter(1, 0)("ab"))
show(lambda: operator.attrgetter("real.imag")(3))
show(lambda: operator.methodcaller("split", sep=",")("a,b"))
show(lambda: operator.methodcaller("a", 1, b=2))
show(lambda: sorted([(1, "b"), (2, "a")], key=operator.itemgetter(1)))
if sys.version_info >= (3, 14):
    show(lambda: ([(operator.is_none(value), operator.is_not_none(value)) for value in (None, 0)]))
