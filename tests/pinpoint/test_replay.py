"""What suites do, replayed on a right port and on a wrong one."""

import pytest
from samples import BAG, BAG_PORT, COUNTER, COUNTER_PORT, SHAPES, SHAPES_PORT

# Each has the Python, a right port, the tests, and an edit that makes the port wrong.
CASES = {
    "fixtures and parametrize": (
        "def area(w, h): return w * h",
        "export function area(w, h) { return w * h; }",
        """
        import pytest
        @pytest.fixture
        def width(): return area(1, 3)
        @pytest.mark.parametrize("h", [1, 2])
        def test_area(width, h): assert area(width, h) == 3 * h
        """,
        ("w * h", "w * 3"),
    ),
    "unittest": (
        "def area(w, h): return w * h",
        "export function area(w, h) { return w * h; }",
        """
        import unittest
        class Areas(unittest.TestCase):
            def test_area(self): self.assertEqual(area(2, 3), 6)
        if __name__ == "__main__": unittest.main()
        """,
        ("w * h", "w + h"),
    ),
    "methods that return self": (
        COUNTER,
        COUNTER_PORT,
        "c = Counter(); assert c.add().add(2) is c",
        ("return this;", "return new Counter(this.value);"),
    ),
    "attribute read": (
        COUNTER,
        COUNTER_PORT,
        "c = Counter(4); assert c.value == 4",
        ("this.value = start", "this.value = 0"),
    ),
    "attribute write": (
        COUNTER,
        COUNTER_PORT,
        "c = Counter(); c.value = 7; assert c.add().last_seen == 8",
        ("at(-1)", "at(1)"),
    ),
    "property setter": (
        COUNTER,
        COUNTER_PORT,
        "c = Counter(); c.last_seen = 2; assert c.last_seen == 4",
        ("value * 2", "value"),
    ),
    "class method": (
        COUNTER,
        COUNTER_PORT,
        "assert Fast.of_text('3').add().value == 13",
        ("new this(", "new Counter("),
    ),
    "static method": (COUNTER, COUNTER_PORT, "Counter.double(2); Counter().double(3)", ("2 * n", "n * n")),
    "inheritance": (COUNTER, COUNTER_PORT, "Fast().add()", ("this.constructor.STEP", "Counter.STEP")),
    "class attribute read": (
        COUNTER,
        COUNTER_PORT,
        "Counter(); Fast(); assert Counter.made == 2",
        ("made += 1", "made = 1"),
    ),
    "class attribute write": (
        COUNTER,
        COUNTER_PORT,
        "Counter.STEP = 5; Counter().add()",
        ("this.constructor.STEP", "1"),
    ),
    "len": (BAG, BAG_PORT, "assert len(Bag([1, 2])) == 2", ("items.length", "items.length - 1")),
    "iter": (
        BAG,
        BAG_PORT,
        "assert [x for x in Bag([1, 2])] == [1, 2]",
        ("yield* this.items", "yield* this.items.slice(1)"),
    ),
    "getitem": (BAG, BAG_PORT, "assert Bag([1, 2])[-1] == 2", (".at(at)", "[at]")),
    "contains": (BAG, BAG_PORT, "assert 2 in Bag([1, 2])", ("this.items.includes(item)", "item in this.items")),
    "eq": (BAG, BAG_PORT, "assert Bag([1, 2]) == Bag([2, 1])", (".toSorted()", "")),
    "str": (BAG, BAG_PORT, "str(Bag([1]))", ("bag of", "Bag of")),
    "list shared with an object": (
        BAG,
        BAG_PORT,
        "xs = [1]; b = Bag(xs); xs.append(2); assert len(b) == 2",
        ("= items;", "= [...items];"),
    ),
    "list reached through an object": (
        BAG,
        BAG_PORT,
        "b = Bag([]); b.items.append(5); assert b[0] == 5",
        (".at(at)", ".at(1)"),
    ),
    "dataclass": (SHAPES, SHAPES_PORT, "assert shift(Point(1, 2), by=3) == Point(x=4, y=2)", ("point.y)", "by)")),
    "dataclass that is never looked at": (SHAPES, SHAPES_PORT, "shift(Point(1, 2), 3)", ("point.y)", "by)")),
    "enum": (
        SHAPES,
        SHAPES_PORT,
        "assert other(Colour.RED) is Colour.DARK_BLUE",
        ("colour === Colour.RED", "colour === 1"),
    ),
    "enum keys": (SHAPES, SHAPES_PORT, "tally([Colour.RED, Colour.DARK_BLUE, Colour.RED])", ("d === c", "d !== c")),
    "named tuple": (SHAPES, SHAPES_PORT, "assert widen(Span(1, 2)).high == 3", ("high + 1", "high")),
    "linked objects": (
        """
        class Node:
            def __init__(self, value, next_node=None): self.value, self.next_node = value, next_node
        def ring(values):
            first = last = Node(values[0])
            for value in values[1:]:
                last.next_node = last = Node(value)
            last.next_node = first
            return first
        """,
        """
        export class Node { constructor(value, nextNode = null) { this.value = value; this.nextNode = nextNode; } }
        export function ring(values) {
          const first = new Node(values[0]);
          let last = first;
          for (const value of values.slice(1)) last = last.nextNode = new Node(value);
          last.nextNode = first;
          return first;
        }
        """,
        "ring([1, 2, 3])",
        ("nextNode = first", "nextNode = new Node(values[0])"),
    ),
    "cyclic list": (
        "def close(xs):\n    xs.append(xs)\n    return xs",
        "export function close(xs) { xs.push(xs); return xs; }",
        "xs = [1]; close(close(xs))",
        ("push(xs)", "push([...xs])"),
    ),
    "one list given twice": (
        "def same(a, b): return a is b",
        "export function same(a, b) { return a === b; }",
        "xs = [1]; same(xs, xs); same(xs, [1])",
        ("a === b", "a[0] === b[0]"),
    ),
    "module state": (
        "_count = 0\ndef ticket():\n    global _count\n    _count += 1\n    return _count",
        "let count = 0;\nexport function ticket() { return ++count; }",
        "ticket(); ticket()",
        ("++count", "count + 1"),
    ),
    "module constant": (
        "LIMITS = {'low': 1}",
        "export const LIMITS = { low: 1 };",
        "assert LIMITS['low'] == 1",
        ("1", "2"),
    ),
    "module variable that the tests set": (
        "RATE = 2\ndef cost(n): return n * RATE",
        "export const RATE = 2;\nexport function cost(n) { return n * RATE; }",
        "import lib\ndef test_rate(monkeypatch):\n    monkeypatch.setattr(lib, 'RATE', 5)\n    assert cost(2) == 10",
        ("n * RATE", "n * 2"),
    ),
    "keywords by position": (
        "def pad(text, width=4, fill_with='.'): return text.ljust(width, fill_with)",
        "export function pad(text, size = 4, fill = '.') { return text.padEnd(size, fill); }",
        "pad('a'); pad('a', fill_with='-'); pad(width=2, text='b')",
        ("size = 4", "size = 3"),
    ),
    "keywords as an options object": (
        "def pad(text, width=4, *, fill_with='.'): return text.ljust(width, fill_with)",
        "export function pad(text, { width = 4, fillWith = '.' } = {}) { return text.padEnd(width, fillWith); }",
        "pad('a'); pad('a', 2, fill_with='-')",
        ("width, fillWith)", "width, '.')"),
    ),
    "star arguments": (
        "def join(*parts, **extra): return extra.get('sep', ' ').join(parts)",
        """
        export function join(...parts) {
          const extra = typeof parts.at(-1) === "object" ? parts.pop() : {};
          return parts.join(extra.sep ?? " ");
        }
        """,
        "join('a', 'b'); join('a', 'b', sep='-')",
        ("extra.sep ?? ", ""),
    ),
    "expected exception": (
        "def root(n):\n    if n < 0: raise ValueError('negative')\n    return n ** 0.5",
        "export function root(n) { if (n < 0) throw new RangeError('below zero'); return Math.sqrt(n); }",
        "import pytest\ndef test_it():\n    with pytest.raises(ValueError): root(-1)",
        ("n < 0", "n < -5"),
    ),
    "exception that is only an accident": (
        "def fail(): raise ValueError('no')",
        "export function fail() { throw new Error('no'); }",
        "try: fail()\nexcept ValueError: pass",
        ("new Error", "new ValueError"),
    ),
    "attribute of an exception": (
        "class Refused(Exception):\n    def __init__(self, code): self.code = code\ndef ask(): raise Refused(7)",
        "export class Refused extends Error { constructor(code) { super(); this.code = code; } }\nexport function ask() { throw new Refused(7); }",
        "try: ask()\nexcept Refused as error: assert error.code == 7",
        ("(7)", "(8)"),
    ),
    "endless generator": (
        "def naturals():\n    n = 0\n    while True:\n        n += 1\n        yield n",
        "export function* naturals() { for (let n = 1; ; n++) yield n; }",
        "from itertools import islice\nassert list(islice(naturals(), 3)) == [1, 2, 3]",
        ("n++", "n *= 2"),
    ),
    "generator ported as an array": (
        "def evens(n): yield from range(0, n, 2)",
        "export const evens = (n) => Array.from({ length: Math.ceil(n / 2) }, (_, i) => 2 * i);",
        "list(evens(5))",
        ("ceil", "floor"),
    ),
    "generator that is sent values": (
        "def adder():\n    total = 0\n    while True: total += yield total",
        "export function* adder() { let total = 0; for (;;) total += yield total; }",
        "g = adder(); next(g); g.send(2); g.send(3)",
        ("total += yield", "total = yield"),
    ),
    "iterator from the tests": (
        "def total(numbers): return sum(numbers)",
        "export function total(numbers) { let sum = 0; for (const n of numbers) sum += n; return sum; }",
        "total(n * n for n in range(4))",
        ("sum += n", "sum = n"),
    ),
    "callback with effects": (
        "def visit(items, seen):\n    for item in items: seen(item)",
        "export function visit(items, seen) { items.forEach(seen); }",
        "log = []; visit([1, 2], log.append); assert log == [1, 2]",
        ("items.forEach", "items.toReversed().forEach"),
    ),
    "pure callback in another order": (
        "def best(items, key): return sorted(items, key=key)",
        "export function best(items, key) { return items.toSorted((a, b) => key(a) - key(b)); }",
        "best(['ccc', 'a', 'bb'], len); best([1, 3, 2], key=lambda n: -n)",
        ("key(a) - key(b)", "key(b) - key(a)"),
    ),
    "callback that raises": (
        "def retry(work, times):\n    for _ in range(times):\n        try: return work()\n        except OSError: pass",
        "export function retry(work, times) { for (let i = 0; i < times; i++) try { return work(); } catch {} }",
        "from unittest.mock import Mock\nassert retry(Mock(side_effect=[OSError(), 5]), 3) == 5",
        ("i < times", "i < 1"),
    ),
    "stored callback": (
        "class Bus:\n    def __init__(self): self._all = []\n    def on(self, f): self._all.append(f)\n"
        "    def off(self, f): self._all.remove(f)\n    def emit(self, x):\n        for f in self._all: f(x)",
        "export class Bus { all = []; on(f) { this.all.push(f); } off(f) { this.all = this.all.filter((g) => g !== f); }\n"
        "emit(x) { for (const f of this.all) f(x); } }",
        "log = []; bus = Bus(); bus.on(log.append); bus.emit(1); bus.off(log.append); bus.emit(2); assert log == [1]",
        ("g !== f", "g === f"),
    ),
    "function of SOURCE as an argument": (
        "def double(n): return 2 * n\ndef twice(f, n): return f(f(n))",
        "export const double = (n) => 2 * n;\nexport const twice = (f, n) => f(f(n));",
        "assert twice(double, 3) == 12",
        ("2 * n", "2 + n"),
    ),
    "returned closures": (
        "def cell(n):\n    def bump():\n        nonlocal n\n        n += 1\n    return bump, lambda: n",
        "export function cell(n) { return [() => { n += 1; }, () => n]; }",
        "bump, read = cell(1); bump(); assert read() == 2",
        ("n += 1", "n += 2"),
    ),
    "decorated function": (
        "from functools import lru_cache\n@lru_cache(None)\ndef fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)",
        "export function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }",
        "fib(10); fib.cache_clear(); fib(3)",
        ("? n :", "? 1 :"),
    ),
    "bytes": (
        "def mask(data, out):\n    out[0] = 9\n    return bytes(b ^ 255 for b in data)",
        "export function mask(data, out) { out[0] = 9; return data.map((b) => b ^ 255); }",
        "mask(b'\\x00\\xfe', bytearray(2))",
        ("255", "127"),
    ),
    "async": (
        "import asyncio\nasync def slow(n, fetch):\n    await asyncio.sleep(0)\n    return n + await fetch(n)",
        "export async function slow(n, fetch) { await new Promise((go) => setTimeout(go)); return n + await fetch(n); }",
        """
        import asyncio
        async def fetch(n): return 10 * n
        async def main(): return await asyncio.gather(slow(1, fetch), slow(2, fetch))
        assert asyncio.run(main()) == [11, 22]
        """,
        ("await fetch", "fetch"),
    ),
    "async generator": (
        "async def ticks(n):\n    for i in range(n): yield i",
        "export async function* ticks(n) { for (let i = 0; i < n; i++) yield i; }",
        "import asyncio\nasync def main(): return [i async for i in ticks(2)]\nasyncio.run(main())",
        ("i < n", "i <= n"),
    ),
    "dict as a Map": (
        "def price(table, key): return table.get(key, 0)",
        "export function price(table, key) { return table.get(key) ?? 0; }",
        "price({'a': 1}, 'a'); price({1: 2}, 1); price({}, 'b')",
        ("?? 0", "?? 1"),
    ),
    "dict kept by a constructor as a Map": (
        "class Menu:\n    def __init__(self, table): self._table = table\n    def price(self, key): return self._table[key]",
        "export class Menu { constructor(table) { this._table = table; } price(key) { return this._table.get(key); } }",
        "Menu({'a': 1}).price('a')",
        ("get(key)", "get(0)"),
    ),
    "integers as BigInts": (
        "def power(n): return 3 ** n",
        "export function power(n) { return 3n ** n; }",
        "power(2); power(50)",
        ("3n ** n", "3 ** Number(n)"),
    ),
    "special floats": (
        "def edges(): return [float('nan'), float('inf'), -0.0, 0.1 + 0.2]",
        "export const edges = () => [NaN, Infinity, -0, 0.1 + 0.2];",
        "edges()",
        ("NaN", "null"),
    ),
    "sets and lone surrogates": (
        "def letters(text): return set(text)",
        "export const letters = (text) => new Set(text);",
        "letters('b\\ud800a\\n\\u2028\\U0001f600')",
        ("new Set(text)", "new Set(text.split(''))"),
    ),
    "truth value against a number": (
        "def odd(n): return n % 2 == 1",
        "export const odd = (n) => n % 2 === 1;",
        "odd(3)",
        (" === 1", ""),
    ),
    "changed argument": (
        "def top(xs): return sorted(xs)[-1]",
        "export const top = (xs) => [...xs].sort().at(-1);",
        "top([2, 1])",
        ("[...xs]", "xs"),
    ),
    "printed text": (
        "def greet(name): print('hi', name, end='!\\n')",
        "export function greet(name) { console.log('hi', name + '!'); }",
        "def test_it(capsys):\n    greet('é')\n    assert capsys.readouterr().out == 'hi é!\\n'",
        (" + '!'", ""),
    ),
    "command line and environment": (
        "import os, sys\ndef main(): return sys.argv[1:], os.environ.get('MODE')",
        "export const main = () => [process.argv.slice(2), process.env.MODE];",
        """
        def test_set(monkeypatch):
            monkeypatch.setattr("sys.argv", ["tool", "-v"])
            monkeypatch.setenv("MODE", "fast")
            main()
        def test_unset(): main()
        """,
        ("slice(2)", "slice(3)"),
    ),
    "namespace": (
        "from argparse import Namespace\ndef parse(): return Namespace(dry_run=True)",
        "export const parse = () => ({ dryRun: true });",
        "assert parse().dry_run",
        ("true", "false"),
    ),
    "module's dict that the tests hold": (
        "sizes = {}\ndef note(word): sizes[word] = len(word)",
        "export const sizes = {};\nexport function note(word) { sizes[word] = word.length; }",
        "note('abc'); assert sizes == {'abc': 3}",
        (".length", ".length + 1"),
    ),
    "list that the tests lend to an object": (
        "class Log:\n    def __init__(self, out): self._out = out\n    def write(self, text): self._out.append(text.strip())",
        "export class Log { #out; constructor(out) { this.#out = out; } write(text) { this.#out.push(text.trim()); } }",
        "def test_it():\n    out = []\n    Log(out).write(' a ')\n    assert out == ['a']",
        (".trim()", ""),
    ),
    "subclass of dict": (
        "class Lower(dict):\n    def put(self, key, value): self[key.lower()] = value",
        "export class Lower extends Map { put(key, value) { this.set(key.toLowerCase(), value); } }",
        "d = Lower(); d.put('A', 1); assert d == {'a': 1}",
        (".toLowerCase()", ""),
    ),
    "vars": (BAG, BAG_PORT, "assert vars(Bag([1])) == {'items': [1]}", ("this.items = items", "this.things = items")),
    "one result passed on": (
        "def counts(word): return {word: 1}\ndef total(table): return sum(table.values())",
        "export const counts = (word) => ({ [word]: 1 });\nexport const total = (table) => Object.values(table).length;",
        "total(counts('a'))",
        ("({ [word]: 1 })", "new Map([[word, 1]])"),
    ),
    "rows that are one array": (
        "def grid(n): return [[0] * n for _ in range(n)]",
        "export const grid = (n) => Array.from({ length: n }, () => Array(n).fill(0));",
        "grid(2)",
        ("Array.from({ length: n }, () => ", "Array(n).fill("),
    ),
    "copy that the tests then change": (
        "def clone(grid): return [row[:] for row in grid]",
        "export const clone = (grid) => grid.map((row) => [...row]);",
        "grid = [[1]]; clone(grid)[0][0] = 9; assert grid == [[1]]",
        ("[...row]", "row"),
    ),
    "copy of an object": (
        "class Box:\n    def copy(self): return Box()",
        "export class Box { copy() { return new Box(); } }",
        "box = Box(); assert box.copy() is not box",
        ("new Box()", "this"),
    ),
    "generator that reuses its array": (
        "def pages():\n    yield [1]\n    yield [2]",
        "export function* pages() { let page = [1]; yield page; page = [2]; yield page; }",
        "list(pages())",
        ("page = [2]", "page[0] = 2"),
    ),
    "slip on the way to an exception": (
        "def parse(text): raise ValueError(text.strip())",
        "export function parse(text) { throw new RangeError(text.trim()); }",
        "try: parse('a')\nexcept ValueError: pass",
        ("trim", "strip"),
    ),
    "the port's own class of exception": (
        "class Denied(Exception): pass\ndef ask(): raise Denied",
        "export class Denied extends Error {}\nexport function ask() { throw new Denied(); }",
        "try: ask()\nexcept Denied: pass",
        ("new Denied", "new Error"),
    ),
    "enum values and flags": (
        "from enum import IntFlag\nclass Perm(IntFlag):\n    R = 4\n    X = 1\ndef can(has, needs): return needs in has",
        "export const Perm = { R: 4, X: 1 };\nexport const can = (has, needs) => (has & needs) === needs;",
        "assert Perm.R.value == 4; can(Perm.R | Perm.X, Perm.X)",
        ("R: 4", "R: 2"),
    ),
    "property that the port lacks": (
        COUNTER,
        COUNTER_PORT,
        "c = Counter(); c.last_seen = 0; c.last_seen",
        ("lastSeen", "other"),
    ),
    "ordered dict": (
        "from collections import OrderedDict\ndef ranked(): return OrderedDict(b=1, a=2)",
        "export const ranked = () => new Map([['b', 1], ['a', 2]]);",
        "ranked()",
        ("]]);", "]].sort());"),
    ),
    "pattern as a result": (
        "import re\ndef rule(): return re.compile('a', re.I)",
        "export const rule = () => /a/gi;",
        "rule()",
        ("gi", "g"),
    ),
    "None as undefined, and a sentinel": (
        "def pick(a, b=None): return a if b is None else b",
        "export const pick = (a, b) => (b === undefined ? a : b);",
        "mark = object(); assert pick(mark, None) is mark",
        ("? a", "? { ...a }"),
    ),
    "a BigInt beside a Number": (
        "def shift(value, count): return value * 2 ** count",
        "export function shift(value, count) { while (count-- > 0) value *= 2n; return value + BigInt(count + 1); }",
        "shift(3, 70)",
        ("2n", "3n"),
    ),
    "counts kept by a decorator": (
        "def counted(f):\n    def w():\n        w.calls += 1\n        return f()\n    w.calls = 0\n    return w",
        "export const counted = (f) => () => f();",
        "g = counted(lambda: 7); g(); assert g.calls == 1",
        ("=> f()", "=> f"),
    ),
    "regular expression": (
        "def count(pattern, text): return len(pattern.findall(text))",
        "export const count = (pattern, text) => text.match(new RegExp(pattern, pattern.flags + 'g')).length;",
        "import re\ncount(re.compile('a', re.I), 'aAb')",
        ("pattern.flags + ", ""),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_right_port_is_the_same_and_wrong_port_differs(project, name):
    python, javascript, tests, (right, wrong) = CASES[name]
    project.assert_same(python, javascript, tests)
    assert right in javascript
    report = project.check(python, javascript.replace(right, wrong), tests)
    assert report.verdict == "differs"
    assert report.findings[0].target_lines


def test_a_private_attribute_is_found_from_its_mangled_name(project):
    python = "class Box:\n    def __init__(self):\n        self.__size = 2"
    port = "export class Box {\n  __size = %d;\n}"
    project.assert_same(python, port % 2, "assert Box()._Box__size == 2")
    assert project.check(python, port % 3, "assert Box()._Box__size == 2").verdict == "differs"
