"""`same` is never a lie, and what cannot be compared says why."""

import sys
from pathlib import Path

import pytest
from helpers import options

from workbench.errors import InputError, PythonFailedError, SetupError
from workbench.pinpoint.check import check_port
from workbench.pinpoint.options import LineRange

IDENTITY = "def f(x): return x", "export function f(x) { return x; }"


def test_no_calls_is_unknown(project):
    report = project.check(*IDENTITY, "pass")
    assert report.verdict == "unknown"
    assert "no call into lib.py" in report.reason


def test_generator_that_is_never_run_proves_nothing(project):
    report = project.check("def f():\n    yield 1", "export function* f() { yield 2; }", "f()")
    assert report.verdict == "unknown"


@pytest.mark.parametrize(
    ("argument", "reason"),
    [
        ("__import__('fractions').Fraction(1)", "fractions.Fraction has no counterpart"),
        ("1j", "complex has no counterpart"),
        ("[[0] * 3000] * 2000", "more than 5,000,000 parts"),
        ("__import__('functools').reduce(lambda a, _: [a], range(300), [])", "nested more than 250 deep"),
    ],
)
def test_call_that_cannot_be_replayed_is_listed_and_makes_the_verdict_unknown(project, argument, reason):
    report = project.check(*IDENTITY, f"f(1); f({argument})")
    assert (report.verdict, report.calls["passed"], report.calls["skipped"]) == ("unknown", 1, 1)
    assert reason in report.skipped[0].reason
    assert report.skipped[0].function == "f"


def test_subclass_made_by_the_tests_is_listed(project):
    tests = "class Mine(Base):\n    def hook(self): return 2\nMine().run()"
    report = project.check("class Base:\n    def run(self): return self.hook()", "export class Base {}", tests)
    assert report.verdict == "unknown"
    assert "subclass that the tests define" in report.skipped[0].reason


@pytest.mark.parametrize(
    "python",
    [
        "import random\ndef f(): return random.random()",
        "import time\ndef f(): return time.time_ns()",
        "def f(): return list({'pear', 'fig'})",
    ],
)
def test_python_that_answers_differently_is_unrepeatable_and_not_a_wrong_port(project, python):
    report = project.check(python, "export const f = () => ['no'];", "f()")
    assert (report.verdict, report.findings) == ("unknown", ())
    assert report.skipped[0].unrepeatable


def test_port_that_falls_over_differs_whatever_python_answers(project):
    report = project.check(
        "import random\ndef f(): return random.random()", "export const f = () => random.random();", "f()"
    )
    assert report.verdict == "differs"


def test_patched_dependency_is_not_held_against_the_port(project):
    tests = (
        "import lib\ndef test_it(monkeypatch):\n    monkeypatch.setattr(lib, 'rate', lambda: 9)\n    assert cost() == 9"
    )
    report = project.check("def rate(): return 1\ndef cost(): return rate()", "export const cost = () => 1;", tests)
    assert (report.verdict, report.findings) == ("unknown", ())


def test_accepting_the_only_difference_makes_it_the_same(project):
    python, javascript = "def f(x): return x\ndef g(x): return x", "export const f = (x) => x, g = (x) => -x;"
    tests = "f(1); g(0); g(2); f(1j)"
    assert project.check(python, javascript, tests, accepted=("g(2)",)).verdict == "unknown"
    report = project.check(python, javascript, tests, accepted=("g", "f(complex*"))
    assert (report.verdict, report.calls["passed"], report.calls["accepted"]) == ("same", 2, 2)


def test_accepting_everything_is_unknown(project):
    assert project.check("def f(): return 1", "export const f = () => 2;", "f()", accepted=("*",)).verdict == "unknown"


def test_float_tolerance(project):
    case = "def f(): return 1.0", "export const f = () => 1.0001;", "f()"
    assert project.check(*case).verdict == "differs"
    assert project.check(*case, relative_tolerance=1e-3).verdict == "same"


def test_output_can_be_left_out(project):
    case = "def f(): print(1)", "export function f() { console.log(2); }", "f()"
    assert project.check(*case).findings[0].kind == "output"
    project.assert_same(*case, compare_output=False)


def test_renamed_function_is_missing_until_it_is_paired(project):
    case = (
        "def total(xs):\n    return sum(xs)",
        "\nexport function addUp(xs) {\n  return xs.reduce((a, b) => a + b);\n}",
        "total([1])",
    )
    [finding] = project.check(*case).findings
    assert (finding.kind, finding.target_lines) == ("missing", (1,))
    assert "--pair total=addUp" in finding.message
    project.assert_same(*case, names={"total": "addUp"})


@pytest.mark.parametrize(
    "ignoring", [{"ignored_variables": ("at",)}, {"ignored_lines": (LineRange(2, 2, Path("port.mjs")),)}]
)
def test_ignoring_moves_the_finding_and_not_the_verdict(project, ignoring):
    python = "def f(xs):\n    at = 0\n    first = xs[at]\n    return first"
    javascript = "export function f(xs) {\n  const at = 1;\n  const first = xs[at - 1] * 7 + 9;\n  return first;\n}"
    assert project.check(python, javascript, "f([5, 7])").findings[0].target_lines[0] == 2
    assert project.check(python, javascript, "f([5, 7])", **ignoring).findings[0].target_lines[0] == 3


def test_lines_that_no_compared_call_reached(project):
    python = "def f(x):\n    if x:\n        return 1\n    return 2\ndef g(x):\n    return 3"
    javascript = (
        "export function f(x) {\n  if (!x)\n    return 5;\n  return 1;\n}\nexport function g() {\n  return 3;\n}"
    )
    report = project.check(python, javascript, "f(1); g(1j)")
    assert (report.unreached_source, report.unreached_target) == ({"lib.py": (4, 6)}, {"port.mjs": (3, 7)})


# ---- Whole programs.

PROGRAM = "def twice(n):\n    return 2 * n\n\nassert twice(2) == 4\n"


def test_programs_that_print_alike(project):
    python = "import sys\nif __name__ == '__main__':\n    print('a')\n    sys.exit(3)"
    project.assert_same(
        python,
        "if (require.main === module) setTimeout(() => { console.log('a'); process.exitCode = 3; });",
        None,
        target="port.js",
    )
    assert project.check(python, "console.log('a');", target="port.js").findings[0].actual == "exits with status 0"


@pytest.mark.parametrize(
    "javascript", ["", "// nothing\n", "function twice(n) { return 2 * n; }", "let unrelated = 1;"]
)
def test_port_that_does_not_do_the_work_differs(project, javascript):
    report = project.check(PROGRAM, javascript, target="port.js")
    assert (report.verdict, report.findings[0].kind) == ("differs", "missing")


def test_port_that_drops_a_check_differs(project):
    python = "def check_a(): pass\ndef check_b(): pass\ndef main():\n    check_a()\n    check_b()\nmain()"
    report = project.check(python, "function checkA() {}\nfunction main() { checkA(); }\nmain();", target="port.js")
    assert "`check_b`" in report.findings[0].message


def test_inlined_helper_is_noted(project):
    python = "def helper(n): return n + 1\ndef main():\n    x = helper(1)\n    print(x)\nmain()"
    report = project.check(
        python, "function main() {\n  const x = 1 + 1;\n  console.log(x);\n}\nmain();", target="port.js"
    )
    assert report.verdict == "same"
    assert "helper" in report.notes[0]


def test_library_without_tests_is_unknown(project):
    report = project.check(*IDENTITY)
    assert report.verdict == "unknown"
    assert "--tests" in report.reason


def test_doctests_count_as_tests(project):
    python = 'def twice(n):\n    """\n    >>> twice(4)\n    8\n    """\n    return 2 * n\n'
    project.assert_same(python, "export const twice = (n) => 2 * n;", None)
    assert project.check(python, "export const twice = (n) => n * n;").findings[0].call == "twice(4)"


def test_doctest_file(project):
    tests = project.write("usage.txt", ">>> from lib import f\n>>> f(3)\n3\n")
    assert (
        check_port(project.write("lib.py", IDENTITY[0]), project.write("port.mjs", IDENTITY[1]), tests).verdict
        == "same"
    )


# ---- Where nothing can be said.


@pytest.mark.parametrize(
    ("python", "tests", "message"),
    [
        ("def f(): return 1", "def test_f(): assert f() == 2", "test_lib.py::test_f"),
        ("def f(): return 1", "assert f() == 2", "test_lib.py, line 2, with AssertionError"),
        ("def f(:", "f()", "lib.py, line 1, with SyntaxError"),
        ("import no_such_package", "pass", "choose your own environment with --python"),
        ("raise KeyError(1)", None, "lib.py, line 1, with KeyError"),
        ("def f(): return bytearray(2**32)", "f()", "raise it with --memory"),
    ],
)
def test_failing_python(project, python, tests, message):
    with pytest.raises(PythonFailedError, match=message):
        project.check(python, "", tests)


def test_python_that_does_not_end(project):
    with pytest.raises(PythonFailedError, match="--python-timeout"):
        project.check("while True: pass", "", python_seconds=0.5)


def test_missing_things(project, monkeypatch):
    source, target = project.write("lib.py", "print(1)"), project.write("port.mjs", "")
    with pytest.raises(InputError, match=r"gone\.py does not exist"):
        check_port(Path("gone.py"), target)
    with pytest.raises(InputError, match="Python first"):
        check_port(target, source)
    with pytest.raises(SetupError, match="not a Python interpreter"):
        check_port(source, target, options=options(python=Path("no-python")))
    with pytest.raises(SetupError, match="does not answer as Node"):
        check_port(source, target, options=options(node=Path(sys.executable)))
    monkeypatch.delenv("WORKBENCH_NODE", raising=False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SetupError, match="Install Node 26"):
        check_port(source, target)


def test_other_order_of_keys_is_noted(project):
    report = project.check("def f(): return {'b': 1, 'a': 2}", "export const f = () => ({ a: 2, b: 1 });", "f()")
    assert report.verdict == "same"
    assert "order of a dict's keys" in report.notes[0]


def test_misspelt_export_is_no_bare_script(project):
    report = project.check(
        "def f(): return 1", "function f() { return 1; }\nmodule.export = { f };", "f()", target="port.js"
    )
    assert "not exported" in report.findings[0].message


def test_older_node_is_refused(project):
    node = project.write("node", "#!/bin/sh\necho v24.6.1\n").absolute()
    node.chmod(0o755)
    with pytest.raises(SetupError, match=r"is Node 24\.6\.1\. Install Node 26 or later"):
        project.check("def f(): pass", "export function f() {}", "f()", node=node)
