"""Each cause is named where the values show it, and not where only the text suggests it."""

import pytest

from workbench.pinpoint.causes import checks
from workbench.pinpoint.causes.catalogue import catalogue


def function(python, javascript, arguments, names="a"):
    def indented(text):
        return "".join(f"    {line}\n" for line in text.split("\n"))

    return (
        f"def f({names}):\n{indented(python)}",
        f"export function f({names}) {{\n{indented(javascript)}}}",
        f"try: f({arguments})\nexcept Exception: pass",
    )


def expression(python, javascript, arguments, names="a"):
    return function(f"r = {python}\nreturn r", f"const r = {javascript};\nreturn r;", arguments, names)


GAPS = {
    "lost-this": (
        "def each(g): g()\nclass A:\n    def __init__(self): self.n = 1\n    def get(self):\n        return self.n\n    def run(self):\n        each(self.get)",
        "function each(g) { g(); }\nexport class A {\n  constructor() { this.n = 1; }\n  get() {\n    return this.n;\n  }\n  run() {\n    each(this.get);\n  }\n}",
        "A().run()",
    ),
    "property-as-method": (
        "class A:\n    @property\n    def size(self):\n        return 0\n    def empty(self):\n        return self.size == 0",
        "export class A {\n  size() {\n    return 0;\n  }\n  empty() {\n    return this.size === 0;\n  }\n}",
        "A().empty()",
    ),
    "closed-generator": (
        "def g():\n    yield 1\n    yield 2\ndef f():\n    it = g()\n    for x in it:\n        break\n    return list(it)",
        "function* g() {\n  yield 1;\n  yield 2;\n}\nexport function f() {\n  const it = g();\n  for (const x of it) {\n    break;\n  }\n  return [...it];\n}",
        "f()",
    ),
    "block-scope": function("if a:\n    b = 1\nreturn b", "if (a) {\n  let b = 1;\n}\nreturn b;", "1"),
    "constant-assigned": function("b = 1\nb += a", "const b = 1;\nb += a;", "1"),
    "python-builtin": expression("len(a)", "len(a)", "[1]"),
    "python-method": function("a.append(1)", "a.append(1);", "[]"),
    "mixed-bigint": expression("a + 1", "BigInt(a) + 1", "1"),
    "mutable-default": (
        "def note(x, seen=[]):\n    seen.append(x)\n    return len(seen)",
        "export function note(x, seen = []) {\n  seen.push(x);\n  return seen.length;\n}",
        "note(1); note(2)",
    ),
    "keyword-argument": (
        "def g(a, b=1, c=2):\n    return b - c\ndef f(a):\n    return g(0, c=a)",
        "function g(a, b = 1, c = 2) {\n  return b - c;\n}\nexport function f(a) {\n  return g(0, a);\n}",
        "f(7)",
    ),
    "shared-rows": function(
        "g = [[0] for _ in range(a)]\ng[0][0] = 1\nreturn g",
        "const g = Array(a).fill([0]);\ng[0][0] = 1;\nreturn g;",
        "2",
    ),
    "unfilled-array": function(
        "t = [0] * a\nt[0] += 1\nreturn t[0]", "const t = new Array(a);\nt[0] += 1;\nreturn t[0];", "2"
    ),
    "list-repetition": expression("[1] * a", "[1] * a", "3"),
    "comma-operator": function("return a, 2", "return a, 2;", "1"),
    "default-sort": expression("sorted(a)", "[...a].sort()", "[10, 9]"),
    "sort-in-place": expression("sorted(a)[0]", "a.sort((x, y) => x - y)[0]", "[2, 1]"),
    "locale-order": expression("sorted(a)", "a.toSorted((x, y) => x.localeCompare(y))", "['b', 'Z']"),
    "object-keys-are-text": expression("list(a)", "Object.keys(a)", "{1: 2}"),
    "object-key-order": expression("list(a.values())", "Object.values(a)", "{'2': 'x', '1': 'y'}"),
    "for-in-array": function("for x in a:\n    return x", "for (const x in a) {\n  return x;\n}", "[7]"),
    "in-operator": expression("5 in a", "5 in a", "[5]"),
    "inherited-key": expression("a in {}", "a in {}", "'constructor'"),
    "identity-keys": function(
        "s = {(a, a)}\nreturn (a, a) in s", "const s = new Set([[a, a]]);\nreturn s.has([a, a]);", "1"
    ),
    "container-equality": expression("a == [1]", "a === [1]", "[1]"),
    "sequence-order": expression("a < [10]", "a < [10]", "[9]"),
    "chained-comparison": expression("0 <= a < 3", "0 <= a < 3", "5"),
    "empty-is-truthy": function("if a:\n    return 1\nreturn 2", "if (a) {\n  return 1;\n}\nreturn 2;", "[]"),
    "negative-index": expression("a[-1]", "a[-1]", "[1]"),
    "missing-key": expression("a['x']", "a['x']", "{}"),
    "missing-default": expression("a['x'] + 1", "a['x'] + 1", "__import__('collections').Counter()"),
    "pop-index": expression("a.pop(0)", "a.pop(0)", "[1, 2]"),
    "division-by-zero": expression("1 / a", "1 / a", "0"),
    "floor-division": expression("a // 2", "a / 2", "3"),
    "floor-division-sign": expression("a // 2", "Math.trunc(a / 2)", "-3"),
    "int-truncates": expression("int(a)", "Math.floor(a)", "-1.5"),
    "negative-modulo": expression("(a - 5) % 3", "(a - 5) % 3", "1"),
    "32-bit-operators": expression("a << 31", "a << 31", "1"),
    "integer-precision": expression("a * a % 10", "a * a % 10", "2**31 + 1"),
    "round-digits": expression("round(a, 1)", "Math.round(a, 1)", "1.26"),
    "round-half-even": expression("round(a)", "Math.round(a)", "2.5"),
    "lenient-parsing": expression("int(a)", "parseInt(a)", "'12px'"),
    "float-text": expression("f'{a / 2} kg'", "`${a / 2} kg`", "4"),
    "constant-text": expression("f'is {a}'", "`is ${a}`", "True"),
    "plus-concatenates": expression("a + [2]", "a + [2]", "[1]"),
    "split-limit": expression("a.split('=', 1)", "a.split('=', 2)", "'a=b=c'"),
    "split-whitespace": expression("a.split()", "a.split(' ')", "'a  b'"),
    "strip-characters": expression("a.strip('/')", "a.trim()", "'/a/'"),
    "replace-first-only": expression("a.replace('-', '')", "a.replace('-', '')", "'a-b-c'"),
    "replacement-pattern": expression("'x'.replace('x', a)", "'x'.replaceAll('x', a)", "'$$'"),
    "regex-anchor": expression("bool(__import__('re').match('b', a))", "/b/.test(a)", "'ab'"),
    "regex-unicode": expression(r"__import__('re').findall(r'\w+', a)", r"a.match(/\w+/g)", "'naïve'"),
    "utf-16": expression("len(a)", "a.length", "'😀'"),
    "loop-variable": function(
        "for i in range(a):\n    a += 0\nreturn i + 0",
        "for (var i = 0; i < a; i++) {\n  a += 0;\n}\nreturn i + 0;",
        "3",
    ),
}
# The text invites a cause, but the mistake is another.
LOOK_ALIKES = [
    expression("a % 3 + 1", "a % 3", "4"),
    expression("a // 2 + 1", "a / 2", "4"),
    expression("sorted(a)[::-1]", "[...a].sort()", "[1, 2, 3]"),
    expression("round(a) + 1", "Math.round(a)", "2.2"),
    expression("a.replace('-', '+')", "a.replace('-', '')", "'a-b'"),
    expression("a.split()[1]", "a.split(' ')[0]", "'a b'"),
    expression("len(a) + 1", "a.length", "'é'"),
    expression("a << 2", "a << 3", "1"),
    expression("a[-1]", "a[a.length - 2]", "[1]"),
    expression("a.strip() + '.'", "a.trim()", "' a '"),
    function("if a:\n    return 1\nreturn 2", "if (a.length > 1) {\n  return 1;\n}\nreturn 2;", "[0]"),
]


@pytest.mark.parametrize("cause", GAPS)
def test_cause_is_named(project, cause):
    assert project.check(*GAPS[cause]).findings[0].cause_id == cause


@pytest.mark.parametrize("case", LOOK_ALIKES)
def test_no_cause_without_evidence(project, case):
    assert project.check(*case).findings[0].cause is None


def test_every_cause_is_tested_and_rests_on_more_than_text():
    assert {cause.id for cause in catalogue()} == GAPS.keys()
    for cause in catalogue():
        assert cause.thrown or callable(getattr(checks, cause.check, None)) or cause.rule


def test_shared_rows_are_one_finding_whether_or_not_they_were_written(project):
    python, javascript, _ = function(
        "g = [[0] for _ in range(2)]\nif a:\n    g[0][0] = 1\nreturn g",
        "const g = Array(2).fill([0]);\nif (a)\n  g[0][0] = 1;\nreturn g;",
        "",
    )
    [finding] = project.check(python, javascript, "f(0); f(1)").findings
    assert (finding.target_lines, finding.cause_id, finding.calls_broken) == ((2,), "shared-rows", 2)
