"""A result is held to what the tests go on to do with it."""

import pytest

COPY, SAME = "def f(a):\n    return list(a)\n", "def f(a):\n    return a\n"
POINT = "from collections import namedtuple\nP = namedtuple('P', 'x y')\ndef f(a):\n    return P(a, 2)\n"
GROUPS = "from collections import defaultdict\ndef f(a):\n    return defaultdict(list, {a: [1]})\n"
DEFAULTING = (
    "new (class extends Map { get(key) { if (!this.has(key)) this.set(key, []); return super.get(key); } })([[a, [1]]])"
)
TWO_KEYS = "def f(a):\n    return {'b': 1, 'a': 2}\n"

CASES = {
    "copy": (COPY, "a = [1]\nassert f(a) is not a", "[...a]", "a"),
    "same": (SAME, "a = [1]\nf(a).append(2)\nassert a == [1, 2]", "a", "[...a]"),
    "long": (COPY, "a = list(range(5000))\nf(a).pop()\nassert len(a) == 5000", "[...a]", "a"),
    "cached": ("T = [1]\ndef f(a):\n    return T\n", "assert f(1) is f(2)", "(f.table ??= [1])", "[1]"),
    "generator": ("def f(a):\n    yield a\n", "g = f(1)\nassert list(g) == [1]\nassert list(g) == []", "[a].values()", "[a]"),
    "frozen": (COPY, "b = f([1])\nb.append(2)\nassert b == [1, 2]", "[...a]", "Object.freeze([...a])"),
    "typed": (COPY, "b = f([1])\nb.append(2)", "[...a]", "Int32Array.from(a)"),
    "named": (POINT, "assert f(1).x == 1", "({ x: a, y: 2 })", "[a, 2]"),
    "default": (GROUPS, "assert f('a')['b'] == []", DEFAULTING, "({ [a]: [1] })"),
    "moved": ("def f(a):\n    return {3: a, 1: a}\n", "f(0)", "new Map([[3, a], [1, a]])", "({ 3: a, 1: a })"),
    "order": (TWO_KEYS, "assert list(f(0)) == ['b', 'a']", "({ b: 1, a: 2 })", "({ a: 2, b: 1 })"),
    "text": (TWO_KEYS, "import json\njson.dumps([f(0)])", "({ b: 1, a: 2 })", "({ a: 2, b: 1 })"),
    "tiny": ("def f(a):\n    return 6.626e-34 * a\n", "f(2.5)", "a * 6.626e-34", "0"),
    "timestamp": ("def f(a):\n    return a + 0.001\n", "f(1700000000.0)", "a + 0.001", "a"),
    "zero": ("def f(a):\n    return -a\n", "f(0.0)", "-a", "0 - a"),
}  # fmt: skip


@pytest.mark.parametrize(("python", "tests", "right", "wrong"), CASES.values(), ids=CASES)
def test_right_and_wrong(project, python, tests, right, wrong):
    project.assert_same(python, f"export const f = (a) => {right};", tests)
    assert project.check(python, f"export const f = (a) => {wrong};", tests).verdict == "differs"


@pytest.mark.parametrize("name", ["same", "generator", "named", "default", "moved", "zero"])
def test_the_translator_passes(project, name):
    python, tests, *_ = CASES[name]
    project.write("lib.py", python)
    project.write("test_lib.py", f"from lib import *\n{tests}")
    assert project.ask("translate", "lib.py", "-o", "lib.mjs", "--tests", "test_lib.py")[1]["verdict"] == "same"


@pytest.mark.parametrize(
    ("python", "tests", "port", "note"),
    [
        (TWO_KEYS, "assert sorted(f(0)) == ['a', 'b']", "({ a: 2, b: 1 })", "order of a dict's keys"),
        ("def f(a):\n    return a[0] + a[1] + a[2]\n", "f([0.1, 0.2, 0.3])", "a[2] + a[1] + a[0]", "rounding"),
    ],
)
def test_what_was_allowed_is_said(project, python, tests, port, note):
    report = project.check(python, f"export const f = (a) => {port};", tests)
    assert report.verdict == "same"
    assert note in report.notes[0]


INTEGERS = "def big(n):\n    return n + 1\ndef pair(n):\n    return [n, n]\ndef half(n):\n    return n // 2\ndef first(a):\n    return a[0] // 2\n"
BIG = "export const big = (n) => BigInt(n) + 1n;\nexport const pair = (n) => [BigInt(n), BigInt(n)];\n"


@pytest.mark.parametrize(
    "tests", ["half(big(3))", "x = big(3)\nhalf(n=x)", "a, b = pair(4)\nhalf(b)", "first(pair(4))", "first([big(3)])"]
)
def test_an_integer_goes_back_as_it_came(project, tests):
    takes = "export const half = (n) => {};\nexport const first = (a) => half(a[0]);\n"
    project.assert_same(INTEGERS, BIG + takes.format("n / 2n"), tests)
    assert project.check(INTEGERS, BIG + takes.format("Math.floor(n / 2)"), tests).verdict == "differs"


def test_an_equal_integer_from_elsewhere_is_not_taken_for_it(project):
    port = BIG + "export const half = (n) => Math.floor(n / 2);\nexport const first = (a) => half(a[0]);"
    project.assert_same(INTEGERS, port, "for n in range(5):\n    big(n)\n    half(n)")


BOXES = "class Box:\n    def __init__(self, n):\n        self.items = [n]\n    def __hash__(self):\n        return self.items[0]\n"


def test_an_earlier_object_in_a_set_is_not_taken_for_a_new_one(project):
    python, tests = BOXES + "def f(box):\n    return {box, Box(2)}\n", "f(Box(1)); f(Box(3))"
    port = "export class Box { constructor(n) { this.items = [n]; } }\nexport const f = (box) => new Set([%s]);"
    project.assert_same(python, port % "box, new Box(2)", tests)
    assert project.check(python, port % "new Box(5), box", tests).verdict == "differs"


def test_a_translated_set_of_earlier_and_new_objects_may_have_any_order(project):
    project.write("lib.py", BOXES + "def f(box, a, b):\n    return {Box(a), box, Box(b)}\n")
    project.write(
        "test_lib.py",
        "from lib import *\nfrom itertools import permutations\nfor n, a, b in permutations([1, 2, 3]): f(Box(n), a, b)",
    )
    answer = project.ask("translate", "lib.py", "-o", "lib.mjs", "--tests", "test_lib.py", "--no-explore")[1]
    assert (answer["verdict"], answer["calls"]["passed"]) == ("same", 12)


def test_a_property_as_a_method(project):
    python = "class Box:\n    def __init__(self):\n        self._n = 1\n    @property\n    def size(self):\n        return self._n\n    @size.setter\n    def size(self, n):\n        self._n = n\n"
    port = "export class Box {{ #n = 1; size() {{ return {}; }} setSize(n) {{ this.#n = n; }} }}"
    tests = "box = Box()\nbox.size = 3\nassert box.size == 3"
    project.assert_same(python, port.format("this.#n"), tests)
    assert project.check(python, port.format("1"), tests).verdict == "differs"


def test_star_arguments_as_one_array(project):
    python = "def f(start, *rest, step=1):\n    return start + step * sum(rest)\n"
    port = "export const f = (start, rest, step = 1) => start + step * rest.reduce((a, b) => a + b, 0);"
    project.assert_same(python, port, "f(1)\nf(1, 2)\nf(1, 2, 3, step=2)")


SHAPES = """
    class Refused(ValueError):
        pass
    class Shape:
        pass
    class Square(Shape):
        def __init__(self, side):
            self.side = side
        def __hash__(self):
            return hash(self.side % 10)
        def grow(self):
            raise Refused()
"""


def test_a_class_that_the_tests_ask_about(project):
    port = "export class Shape {{}}\nexport class Square {} {{}}"
    tests = "assert isinstance(Square(1), Shape) and issubclass(Square, Shape)"
    project.assert_same(SHAPES, port.format("extends Shape"), tests)
    assert project.check(SHAPES, port.format(""), tests).calls["failed"] == 2


@pytest.mark.parametrize(
    ("old", "new"), [("", ""), ("% 10", "% 100"), ("% 10", "* 0"), ("(Shape)", ""), ("(ValueError)", "(Exception)")]
)
def test_the_translation_of_other_python_differs(project, old, new):
    tests = """
        from lib import *
        a, b, c = Square(1), Square(11), Square(2)
        assert hash(a) == hash(b) != hash(c) and isinstance(a, Shape)
        try:
            a.grow()
        except ValueError:
            pass
    """
    project.write("test_lib.py", tests)
    project.write("lib.py", SHAPES.replace(old, new))
    project.run("translate", "lib.py", "-o", "lib.mjs", "--tests", "test_lib.py")
    project.write("lib.py", SHAPES)
    said = project.ask("pinpoint", "lib.py", "lib.mjs", "--tests", "test_lib.py")[1]
    assert said["verdict"] == ("differs" if old else "same")


@pytest.mark.parametrize("result", ["list(set(words))", "random.sample(words, len(words))"])
def test_a_translated_result_that_depends_on_chance_needs_tests_that_allow_for_it(project, result):
    project.write("lib.py", f"import random\ndef mixed(words):\n    return {result}\n")
    words = "translate", "lib.py", "-o", "lib.mjs", "--no-explore", "--tests"
    project.write("calls.py", "from lib import *\nmixed(list('abcdefgh'))")
    project.write("checks.py", "from lib import *\nassert len(mixed(list('abcdefgh'))) == 8")
    assert [project.ask(*words, tests)[1]["verdict"] for tests in ("calls.py", "checks.py")] == ["unknown", "same"]
