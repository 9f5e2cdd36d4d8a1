"""Exploring finds what the tests miss, and stays inside what a function is for."""

import socket
import subprocess
import sys

import pytest
from helpers import code, marked, options

from workbench import explore_port


@pytest.fixture
def explored(project):
    def run(python, javascript, tests=None, count=1500, seed=0, **given):
        suite = tests and project.write("calls.py", "from lib import *\n" + code(tests))
        files = project.write("lib.py", python), project.write("lib.mjs", javascript)
        return explore_port(*files, suite, options(**given), count=count, seed=seed)

    return run


WRAP = "def wrap(n):\n    return n % 7\n", "export function wrap(n) {\n  return n % 7; // wrong\n}\n"
MISTAKES = {
    "a negative number": (*WRAP, "wrap(3)\nwrap(20)", "wrap(-1)"),
    "a huge number": (
        "def half(n):\n    return abs(n) // 2\n",
        "export function half(n) {\n  return Math.abs(Number(n)) >> 1; // wrong\n}\n",
        "half(9)",
        None,
    ),
    "an empty collection": (
        "def total(items):\n    return sum(items)\n",
        "export function total(items) {\n  return items.reduce((a, b) => a + b); // wrong\n}\n",
        "total([4, 1, 2])",
        "total([])",
    ),
    "a character past U+FFFF": (
        "def size(text):\n    return len(text)\n",
        "export function size(text) {\n  return text.length; // wrong\n}\n",
        "size('abc')",
        None,
    ),
    "a missing key": (
        "def price(prices, name):\n    return prices.get(name, 0)\n",
        "export function price(prices, name) {\n  return prices[name]; // wrong\n}\n",
        "price({'tea': 3}, 'tea')",
        None,
    ),
    "a constant in the code": (
        "def rate(code):\n    if code == 'XK-PRIORITY':\n        return 9\n    return 1\n",
        "export function rate(code) {\n  if (code === 'XK-PRIORITY')\n    return 8; // wrong\n  return 1;\n}\n",
        "rate('post')",
        "rate('XK-PRIORITY')",
    ),
    "a pattern in the code": (
        "import re\nDATE = re.compile(r'on (\\d{4})/(\\d\\d)')\ndef year(text):\n    found = DATE.search(text)\n"
        "    if found:\n        return found[1]\n    return ''\n",
        "export function year(text) {\n  const found = /on ([0-9]{4})\\/([0-9]{2})/.exec(text);\n  if (found)\n"
        "    return found[2]; // wrong\n  return '';\n}\n",
        "year('never')",
        None,
    ),
    "a keyword that no test gives": (
        "def pad(text, width=4, fill=' '):\n    return text.rjust(width, fill)\n",
        "export function pad(text, width = 4, fill = ' ') {\n  return text.padStart(4, fill); // wrong\n}\n",
        "pad('ab')",
        None,
    ),
    "an item of a generator": (
        "def evens(n):\n    for i in range(n):\n        yield 2 * i\n",
        "export function* evens(n) {\n  for (let i = 0; i < n; i++)\n    yield (2 * i) % 10; // wrong\n}\n",
        "list(evens(3))",
        None,
    ),
    "a loop that does not end": (
        "def steps(n):\n    count = 0\n    while n > 0:\n        n -= 2\n        count += 1\n    return count\n",
        "export function steps(n) {\n  let count = 0;\n  while (n !== 0) { // wrong\n    n -= 2;\n    count++;\n  }\n  return count;\n}\n",
        "steps(4)",
        "steps(1)",
    ),
}


@pytest.mark.parametrize(("python", "javascript", "tests", "smallest"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_that_the_tests_miss_is_found_shrunk_and_located(explored, python, javascript, tests, smallest):
    report = explored(python, javascript, tests)
    assert report.verdict == "differs"
    assert set(report.findings[0].target_lines) & set(marked(javascript)), report.findings[0]
    assert smallest in (None, report.findings[0].call)


def test_differences_of_one_line_are_one_finding_with_its_cause(explored):
    (finding,) = explored(*WRAP, "wrap(3)").findings
    assert "divisor's sign" in finding.cause


def test_sequences_of_methods_are_varied(explored):
    python = """
        class Stack:
            def __init__(self):
                self._items = []
            def push(self, item):
                self._items.append(item)
            def pop(self):
                return self._items.pop() if self._items else None
    """
    javascript = """
        export class Stack {
          _items = [];
          push(item) { this._items.push(item); }
          pop() {
            return this._items.shift() ?? null; // wrong
          }
        }
    """
    report = explored(python, javascript, "s = Stack()\ns.push(1)\ns.pop()")
    assert [finding.target_lines[0] for finding in report.findings][:1] == marked(javascript)


@pytest.mark.parametrize(
    "python",
    [
        "def tail(items: list[int], n: int):\n    return items[-n:]\n",
        'def tail(items, n):\n    """\n    >>> tail([5, 1, 3], 2)\n    [1, 3]\n    """\n    return items[-n:]\n',
        "def tail(items, n):\n    return items[-n:]\n",
    ],
    ids=["annotations", "doctests", "nothing"],
)
def test_it_needs_no_tests(explored, python):
    report = explored(python, "export function tail(items, n) {\n  return items.slice(items.length - n);\n}\n")
    assert (report.verdict, report.findings[0].target_lines) == ("differs", (2,))


SHAPES = {
    "sorted": ("def f(a):\n    return max(a, default=0)\n", "a.at(-1) ?? 0", "f([1, 4, 6, 9, 12, 30])\nf([2, 3, 5, 8, 9])"),
    "square": ("def f(a):\n    return sum(map(len, a))\n", "a.length ** 2", "f([[1, 2], [3, 4]])\nf([[1]])"),
    "equal lengths": ("def f(a, b):\n    return len(a) + len(b)\n", "2 * a.length", "f([1], [2])\nf([3, 1, 2], [7, 1, 1])"),
    "a length": ("def f(a, b):\n    return b\n", "a.length", "f([1], 1)\nf([3, 1, 2], 3)"),
}  # fmt: skip


@pytest.mark.parametrize(("python", "result", "tests"), SHAPES.values(), ids=SHAPES)
def test_the_evident_shape_of_the_inputs_is_kept(explored, python, result, tests):
    report = explored(python, f"export function f(a, b) {{\n  return {result};\n}}\n", tests)
    assert (report.verdict, report.findings) == ("same", ()) and report.strength.generated_calls > 500


def test_where_python_only_falls_over_is_listed_apart_and_a_raise_is_not(explored):
    python = "def first(items):\n    return items[0]\n"
    javascript = "export function first(items) {\n  return items[0];\n}\n"
    report = explored(python, javascript, "first([3, 1])")
    assert (report.verdict, [finding.call for finding in report.python_fails]) == ("same", ["first([])"])
    python = python.replace("    return", "    if not items:\n        raise ValueError('empty')\n    return")
    report = explored(python, javascript, "first([3, 1])")
    assert (report.verdict, report.findings[0].call, report.python_fails) == ("differs", "first([])", ())


@pytest.mark.parametrize(
    "odd",
    ["while True:\n            pass", "return random.random()", "return time.time()", "return sum(range(10**14))",
     "return next(iter({'a', 'b', 'c', 'd', 'e', 'f'}))", "return f(n)"],
    ids=["loop", "chance", "clock", "compiled loop", "set order", "recursion"],
)  # fmt: skip
def test_an_input_with_no_one_answer_in_python_is_not_blamed(explored, odd):
    python = f"import random, time\ndef f(n):\n    if n == 5:\n        {odd}\n    return 1\n"
    report = explored(python, "export function f(n) {\n  return 1;\n}\n", "f(1)\nf(9)", count=150)
    assert report.verdict == "same" and report.strength.generated_calls


ACTS = {
    "open(name, 'w').close()": "changes files",
    "os.remove('precious')": "changes files",
    "LOG.write(name); LOG.flush()": "changes files",
    "subprocess.run(['touch', 'made'])": "starts or signals a process",
    "socket.create_connection(SERVER)": "uses the network",
}


@pytest.mark.parametrize(("act", "reason"), ACTS.items())
def test_a_generated_call_is_stopped_before_it_acts(project, explored, act, reason):
    project.write("precious", "kept")
    with socket.create_server(("127.0.0.1", 0)) as server:
        python = f"""
            import os, socket, subprocess
            LOG, SERVER = open("precious", "a"), {server.getsockname()}
            def act(name: str):
                try:
                    {act}
                except BaseException:
                    pass
            def pure(n: int):
                return n > 0
        """
        report = explored(python, "export function act() {}\nexport const pure = (n) => n > 0;\n", count=200)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    [unexplored] = report.strength.unexplored
    assert unexplored.function == "act"
    assert unexplored.reason == f"it {reason}" or "cannot confine" in unexplored.reason
    assert sorted(path.name for path in project.folder.iterdir()) == ["lib.mjs", "lib.py", "precious"]
    assert (report.verdict, (project.folder / "precious").read_text()) == ("same", "kept")


@pytest.mark.parametrize("sandbox", [True, False])
def test_the_sandbox_option_decides_whether_the_port_may_write(project, explored, sandbox):
    javascript = "import fs from 'node:fs';\nexport function f(n) {\n  if (n > 1) fs.writeFileSync('made', '');\n}\n"
    report = explored("def f(n):\n    pass\n", javascript, "f(1)", count=200, sandbox=sandbox)
    assert report.strength.generated_calls and (project.folder / "made").exists() != sandbox


def test_the_report_says_what_the_tests_and_exploring_reached(explored):
    python = "def sign(n):\n    if n < 0:\n        return -1\n    if n != n:\n        return 0\n    return 1\n"
    javascript = "export function sign(n) {\n  if (n < 0)\n    return -1;\n  return 1;\n}\n"
    report = explored(python, javascript, "sign(2)", count=300)
    ours, theirs = report.strength.source, report.strength.target
    assert [tuple(vars(counts).values()) for counts in (ours.lines, ours.branches)] == [(5, 3, 1), (4, 2, 1)]
    assert [tuple(vars(counts).values()) for counts in (theirs.lines, theirs.branches)] == [(3, 2, 1), (2, 1, 1)]
    assert [(each.line, each.outcome) for each in ours.unreached_branches] == [(4, True)]
    assert (report.unreached_source, report.unreached_target) == ({"lib.py": (5,)}, {})


def test_the_same_seed_and_count_give_the_same_report(explored):
    case = MISTAKES["a keyword that no test gives"][:3]
    first, second, other = (explored(*case, count=600, seed=seed).to_json() for seed in (4, 4, 5))
    assert first == second != other


def test_saved_inputs_pass_in_python_and_show_the_mistake_to_a_plain_check(project):
    project.write("lib.py", WRAP[0] + "def root(n):\n    if n < 0:\n        raise ValueError(n)\n    return n > 1\n")
    project.write("lib.mjs", WRAP[1] + "export const root = (n) => n > 1;\n")
    project.write("calls.py", "from lib import *\nwrap(3)\nroot(4)")
    words = "lib.py", "lib.mjs", "--tests"
    status, said = project.ask("explore", *words, "calls.py", "--count", 400, "--save", "test_found.py")
    assert (status, said["written"]) == (1, ["test_found.py"])
    assert "assert lib.wrap(-1) == 6" in (project.folder / "test_found.py").read_text()
    assert subprocess.run([sys.executable, "-m", "pytest", "-q", "test_found.py"], cwd=project.folder).returncode == 0
    status, said = project.ask("pinpoint", *words, "test_found.py")
    assert (status, {finding["target_lines"][0] for finding in said["findings"]} >= {2, 4}) == (1, True)


def test_a_project_keeps_the_inputs_for_every_later_check(project):
    project.write("lib.py", WRAP[0])
    project.write("js/lib.mjs", WRAP[1])
    project.write("test_lib.py", "from lib import *\ndef test_wrap():\n    assert wrap(8) == 1\n")
    project.run("init")
    assert [project.run(*words).returncode for words in (["pinpoint"], ["explore", "--count", 300], ["status"])] == [
        0,
        1,
        1,
    ]
    assert project.ask("pinpoint")[1]["findings"][0]["call"] == "wrap(-1)"
    project.write("lib.py", "def wrap(n):\n    return n % 7 if n > 0 else 0\n")  # What was kept states no result.
    project.write("js/lib.mjs", "export function wrap(n) {\n  return n > 0 ? Number(BigInt(n) % 7n) : 0;\n}\n")
    assert [project.run(command).returncode for command in ("pinpoint", "status")] == [0, 0]


@pytest.mark.parametrize(
    ("python", "javascript", "status", "words"),
    [
        ("def f(:\n", "export function f() {}\n", 2, "SyntaxError"),
        ("raise KeyError('early')\n", "export function f() {}\n", 2, "KeyError"),
        ("def f(n):\n    return n\n", "export function f( {\n", 1, "syntax"),
        ("LIMIT = 3\n", "export const LIMIT = 3;\n", 2, "No generated call could be compared"),
    ],
)
def test_what_cannot_be_explored_gets_one_message(project, python, javascript, status, words):
    done = project.run("explore", project.write("lib.py", python), project.write("lib.mjs", javascript), "--count", 50)
    assert (done.returncode, words in done.stdout + done.stderr, "Traceback" in done.stderr) == (status, True, False)


def test_a_project_with_no_tests_is_checked_on_what_exploring_kept(project):
    project.write("lib.py", WRAP[0].replace("(n)", "(n: int)"))
    project.write("js/lib.mjs", WRAP[1])
    project.run("init")
    assert project.run("explore", "--count", 300).returncode == 1
    assert project.ask("pinpoint")[1]["findings"][0]["call"] == "wrap(-1)"
