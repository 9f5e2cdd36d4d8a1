import collections
import dataclasses
import pprint
import sys
import types

pprint.pprint({"b": list(range(30)), "a": collections.OrderedDict(x="word " * 20), "c": {1, 2}}, width=50, compact=True)


@dataclasses.dataclass
class Order:
    lines: list
    note: str


pprint.pp(Order([{"sku": "a" * 20, "count": 10**6}] * 2, "word " * 12), width=40, underscore_numbers=True)
for value in (collections.OrderedDict(a=[1] * 9), collections.Counter("abracadabra"), collections.deque(range(12), 20), collections.defaultdict(list, a=[2] * 9), types.SimpleNamespace(a=[3] * 9, b=2), set(range(12)), b"bytes " * 8, {"b": [1] * 9, "a": 2}.items()):  # fmt: skip
    pprint.pprint(value, width=24, compact=True)
if sys.version_info >= (3, 15):
    pprint.pprint({"b": [1, 2] * 4, "a": frozendict(c=(3,) * 9)}, width=20, expand=True, indent=4)  # noqa: F821
