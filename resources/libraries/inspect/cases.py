import functools
import inspect


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


def function(a, /, b=2, *rest, c, d=None, **more):
    """First.

    Second.
    """
    yield a


class Thing:
    def __init__(self, size=1):
        pass

    def method(self, x):
        pass

    def __call__(self, y, z=3):
        pass


for target in (
    function,
    Thing,
    Thing(),
    Thing().method,
    Thing.method,
    functools.partial(function, 1, c=4),
    lambda x, y=1: x,
    len,
    sorted,
    map,
    1,
):
    show(lambda: inspect.signature(target))
bound = inspect.signature(function).bind(1, c=2, e=3)
bound.apply_defaults()
show(lambda: bound)
show(lambda: inspect.signature(function).bind())
show(lambda: [(each.name, each.kind) for each in inspect.signature(function).parameters.values()])
show(lambda: inspect.getdoc(function))
show(lambda: inspect.getfullargspec(function))
show(
    lambda: [
        inspect.isclass(Thing),
        inspect.isfunction(len),
        inspect.ismethod(Thing().method),
        inspect.isgeneratorfunction(function),
        inspect.isbuiltin(len),
    ]
)
show(lambda: [name for name, _ in inspect.getmembers(Thing, inspect.isfunction)])
code = function.__code__
print(code.co_name, code.co_argcount, code.co_varnames, code.co_flags, Thing.method.__code__.co_varnames)
