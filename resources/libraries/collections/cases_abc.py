import collections
import types
from collections import abc


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


values = [
    "a",
    b"a",
    1,
    None,
    [],
    (),
    {},
    set(),
    frozenset(),
    range(1),
    iter([]),
    {}.keys(),
    {}.items(),
    {}.values(),
    (x for x in ""),
    len,
    bytearray(),
    collections.deque(),
    collections.Counter(),
    types.MappingProxyType({}),
    map(str, ""),
]
for kind in (
    abc.Hashable,
    abc.Iterable,
    abc.Iterator,
    abc.Generator,
    abc.Sized,
    abc.Container,
    abc.Callable,
    abc.Collection,
    abc.Reversible,
    abc.Sequence,
    abc.Mapping,
    abc.Set,
    abc.KeysView,
):
    print(kind, [int(isinstance(value, kind)) for value in values])


class Table(abc.MutableMapping[str, int]):
    def __init__(self):
        self.data = {}

    def __getitem__(self, key):
        return self.data[key]

    def __setitem__(self, key, value):
        self.data[key] = value

    def __delitem__(self, key):
        del self.data[key]

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)


table = Table()
table.update([("a", 1)], b=2)
show(
    lambda: (
        table == {"a": 1, "b": 2},
        table.pop("a"),
        list(table.items()),
        "b" in table,
        table.keys() & {"b"},
        dict(**table),
    )
)
show(lambda: abc.Sequence())
show(lambda: hash(table))
