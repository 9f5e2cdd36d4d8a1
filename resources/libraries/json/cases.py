import collections
import io
import json
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


value = {"b": [1, 2.0, 1e22, None, True, (), {}], "é😀\n\x7f": 10**20, 3: float("inf"), None: -0.0}
show(lambda: json.dumps(value))
show(lambda: json.dumps(value, indent=2, ensure_ascii=False))
show(lambda: json.dumps({"b": 1, "a": 2}, sort_keys=True, separators=(",", ":")))
show(lambda: json.dumps({(1,): 2}))
show(lambda: json.dumps({1}))
show(lambda: json.dumps({1}, default=list))
for text in (
    json.dumps(value),
    "",
    "[1,]",
    '{"a" 1}',
    '{"a":1,}',
    '"😀\\x"',
    '"a\n"',
    '"\\ud83d\\ude00\\u12"',
    "1 2",
    '"abc',
    "[-0, -0.0, 1E2, NaN]",
    "\n [1\n 2]",
    '["é"]'.encode("utf-16"),
):
    show(lambda: json.loads(text))


class Encoder(json.JSONEncoder):
    def default(self, o):
        return sorted(o) if isinstance(o, set) else super().default(o)


show(lambda: json.dumps([{2, 1}], cls=Encoder, indent=1))


show(lambda: Encoder().encode(1j))


show(lambda: json.loads('{"a": 1.5}', object_pairs_hook=collections.OrderedDict, parse_float=str))


show(lambda: json.JSONDecoder().raw_decode("[1] x"))
stream = io.StringIO()
json.dump([1], stream)
show(lambda: json.load(io.StringIO(stream.getvalue())))
show(lambda: json.loads('{"a": [1 , ] }'))
show(lambda: json.loads('"\\u1234'))
show(lambda: json.dumps(float("nan"), allow_nan=False))
show(lambda: json.dumps(float("-inf"), allow_nan=False, indent=1))
show(lambda: json.dumps({1j: 1}, skipkeys=True, indent=1))
for serialize in (json.dumps, lambda value, **options: json.dump(value, io.StringIO(), **options)):
    try:
        serialize({None: (1, {2})}, default=lambda value: [b""] if isinstance(value, set) else int("x"))
    except ValueError as error:
        print(getattr(error, "__notes__", None))
if sys.version_info >= (3, 15):
    from builtins import frozendict

    show(
        lambda: (json.loads('[1, [], {"a": [2]}]', array_hook=tuple), json.JSONDecoder(array_hook=len).decode("[1, 2]"))
    )
    show(lambda: json.dumps(frozendict(b=1, a=frozendict()), sort_keys=True))
show(lambda: json.dumps(10**5000))
show(lambda: json.JSONDecoder().raw_decode("1", -1))
