"""Repairs, with real Python and Node."""

import time
import tomllib
from pathlib import Path

import pytest
from helpers import Scripted, code, options, translate

from workbench.control import Control
from workbench.execution.subject import subject_of
from workbench.llm.worker import LocalModel
from workbench.paths import RESOURCES
from workbench.repair.candidates.kinds import Kinds, annotated_kinds
from workbench.repair.candidates.patterns import parse, rewritten, splice, steps_of
from workbench.repair.candidates.plain_forms import plain_forms
from workbench.repair.candidates.rewrites import known_rewrites
from workbench.repair.job import repair
from workbench.syntax.files import SourceFile
from workbench.translate.compiler.port import translate_modules


@pytest.fixture
def mend(project):
    def run(python, javascript, tests=None, model=None, **given):
        suite = tests and project.write("test_lib.py", "from lib import *\n" + code(tests))
        subject = subject_of(project.write("lib.py", python), project.write("port.mjs", javascript), suite)
        done = repair(subject, options(**given), Control(), model=model, seconds=300)
        assert Path("port.mjs").read_text() == code(javascript)
        return done

    return run


def added(done):
    return [line[1:] for line in done.diff.split("\n") if line.startswith("+") and not line.startswith("+++")]


@pytest.mark.parametrize(
    ("python", "wrong", "calls", "means", "mended"),
    [
        ("return n // 2 + 1", "return n / 2 + 1;", "f(3), f(4)", "rewrite", "return Math.floor(n / 2) + 1;"),
        (
            "return 10 - (n - 5) % 3",
            "return 10 - (n - 5) % 3;",
            "f(1), f(7)",
            "rewrite",
            "return 10 - (((n - 5) % 3) + 3) % 3;",
        ),
        ("a = b = n\n    return a + b", "let a = b = n;\n  return a + b;", "f(1)", "rewrite", "let a = n, b = n;"),
        ("total = n + 1\n    return total", "const total = n + 1;\n  return totl;", "f(1)", "typo", "return total;"),
        ("return 1 if n else 2", "return 1 if n else 2;", "f(0), f(1)", "piece", "return n ? 1 : 2;"),
        ("return len(n) < 2", "return n.length * 3 > 17;", "f([1]), f([1, 2])", "piece", "return n.length < 2;"),
    ],
)
def test_one_line_is_mended_by_the_smallest_means(mend, python, wrong, calls, means, mended):
    done = mend(f"def f(n):\n    {python}\n", f"export function f(n) {{\n  {wrong}\n}}\n", calls)
    assert (done.after.verdict, done.fixes[0].means, added(done)) == ("same", (means,), [f"  {mended}"])


def test_a_translated_piece_takes_the_port_s_names_shapes_and_manner(mend):
    python = """
        def tally_up(word_list):
            seen_counts = {}
            for word in word_list:
                seen_counts[word] = seen_counts.get(word, 0) + len(word + "s")
            return seen_counts
        """
    javascript = """
        export function tallyUp(wordList) {
        \tvar seenCounts = {}
        \tfor (var word of wordList) {
        \t\tseenCounts[word] = 2 * (word + 's').length
        \t}
        \treturn seenCounts
        }
        """
    done = mend(python, javascript, "tally_up(['a', 'bb', 'a'])")
    assert added(done) == ["\t\tseenCounts[word] = (seenCounts[word] ?? 0) + (word + 's').length"]


@pytest.mark.parametrize(
    ("python", "mended"),
    [
        ("def f(a: dict, b):\n    return a[b]", "return a.get(b);"),
        ("def f(a, b):\n    return a[b]", "return a[b];"),
        ("def f(a: set, b):\n    return b in a", "return a.has(b);"),
        ("def f(a: str, b):\n    return a * b", "return a.repeat(Math.max(b, 0));"),
        ("def f(a, b):\n    return [a] + b", "return [a, ...b];"),
        ("def f(a, b):\n    return max(a, key=len)", "reduce("),
        ("def add(a, b):\n    return a\ndef f(a, b):\n    return add(a, b) + a", "return add(a, b) + a;"),
    ],
)
def test_a_plain_form_fits_the_kind_of_its_operands(python, mended):
    port = translate_modules({SourceFile(Path("lib.py"), python): Path("lib.mjs")}, Path("h.mjs")).modules[0]
    last = port.statements[-1]
    kinds = Kinds([parse(port.text)], annotated_kinds(python), {alias: name for name, alias in last.helpers.items()})
    assert mended in next(plain_forms(last.text, kinds, own_methods=(), imported=()))


def test_edits_that_prove_nothing_alone_are_offered_together(mend):
    python = "def f(xs):\n    xs = sorted(xs)\n    middle = len(xs) // 2\n    return xs[middle]\n"
    javascript = (
        "export function f(xs) {\n  xs = [...xs].sort();\n  const middle = xs.length / 2;\n  return xs[middle];\n}\n"
    )
    done = mend(python, javascript, "f([100, 9, 10])")
    [fix] = done.fixes
    assert done.after.verdict == "same" and len(added(done)) == 2 and fix.calls_fixed == 1


def test_a_function_is_written_anew_last_and_a_missing_one_is_added(mend):
    python = "def f(n):\n    total = 0\n    while n:\n        total += n % 10\n        n //= 10\n    return total\n\ndef g(n):\n    return -n\n"
    done = mend(python, "// Kept.\nexport function f(n) {\n  switch (n) {}\n}\n", "f(123), f(9), g(1)")
    assert done.after.verdict == "same" and {fix.means for fix in done.fixes} == {("function",)}
    assert done.repaired[0].text.startswith("// Kept.\nexport function f(n) {\n  let total = 0;")


NO_RULE = "import sqlite3\n\ndef f(n):\n    return sqlite3.SQLITE_PROTOCOL + n\n"
OFF_BY_ONE = "export function f(n) {\n  return 14 + n;\n}\n"


def test_nothing_is_offered_without_proof_and_a_model_s_answer_needs_it_too(mend):
    done = mend(NO_RULE, OFF_BY_ONE, "f(1), f(2)", Scripted("return 13 + n;"))
    assert (done.fixes, done.diff, done.after.verdict) == ((), "", "differs")
    model = Scripted("return 15 + n;\n```\nThere you are.")
    done = mend(NO_RULE, OFF_BY_ONE, "f(1), f(2)", model)
    assert added(done) == ["  return 15 + n;"] and done.fixes[0].means == ("model",)
    assert all(
        part in model.prompts[0].text for part in ("sqlite3.SQLITE_PROTOCOL + n", "return 14 + n;", "returns 16")
    )


def test_an_edit_that_breaks_a_call_or_names_a_test_s_value_is_refused(mend):
    python = "import sqlite3\n\ndef f(n):\n    return max(n, sqlite3.SQLITE_PROTOCOL)\n"
    javascript = "export function f(n) {\n  return n;\n}\n"
    for answer in ("return n + 8;", "return n === 7 ? 15 : n;"):
        assert mend(python, javascript, "f(7), f(99)", Scripted(answer)).fixes == ()


def test_a_real_model_is_asked_and_only_what_replay_proves_is_kept(mend, model_file):
    python = "import locale\n\ndef f(text):\n    return locale.atoi(text) + 1\n"
    done = mend(
        python, "export function f(text) {\n  return text.atoi() + 1;\n}\n", "f('41'), f('7')", LocalModel(model_file)
    )
    assert done.model == model_file.name and (done.after.verdict == "same") == bool(done.fixes)


def test_a_program_s_own_checks_are_never_edited(mend):
    python = "def half(n):\n    return n // 2\n\ndef test():\n    assert half(5) == 2\n\ntest()\n"
    program = 'import assert from "node:assert";\nfunction half(n) {{\n  return {};\n}}\nfunction test() {{\n  assert(half(5) === {});\n}}\ntest();\n'
    assert added(mend(python, program.format("n / 2", "2"))) == ["  return Math.floor(n / 2);"]
    assert mend(python, program.format("n >> 1", "5 / 2")).fixes == ()


@pytest.mark.parametrize(
    ("step", "before", "after"),
    [
        ("$A / $B ==> Math.floor($A / $B)", "(a + b) / 2 / c", "Math.floor(Math.floor((a + b) / 2) / c)"),
        ("f($A) ==> $A + 1", "2 * f(a ? b : c).x", "2 * ((a ? b : c) + 1).x"),
        ("f($A) ==> $A ?? 0", "f(x) || f(y)", "(x ?? 0) || (y ?? 0)"),
        ("f($A) ==> $A * $A", "f(stack.pop()) + f('=')", "f(stack.pop()) + '=' * '='"),
        ("f($A) ==> xs.map((k) => k + $A)", "f(k)", "xs.map((k_) => k_ + k)"),
        ("$A == $A ==> true", "[a === a, a == b]", "[true, a == b]"),
    ],
)
def test_patterns_keep_the_meaning_of_what_they_move(step, before, after):
    root = parse(before)
    assert splice(root, rewritten(root, steps_of([step]), lambda node: True)) == after


def test_every_pattern_parses_and_every_cause_exists():

    causes = tomllib.loads((RESOURCES / "causes.toml").read_text())
    forms = tomllib.loads((RESOURCES / "plain_forms.toml").read_text())
    steps = [step for rewrite in known_rewrites() for way in rewrite.ways for step in way]
    steps += steps_of(
        [
            *forms["always"],
            *forms["objects"],
            *forms["tidying"],
            *(step for choice in forms["choices"] for step in choice["steps"]),
        ]
    )
    assert [step for step in steps if not step[1] or any(parse(f"({side})").has_error for side in step)] == []
    assert {cause for rewrite in known_rewrites() for cause in rewrite.causes} <= causes.keys()


def test_a_checker_of_the_program_s_own_is_neither_defeated_nor_given_other_values(mend):
    python = "def check(got, want):\n    assert got == want\n\ndef half(n):\n    return n // 2\n\ncheck([1], [1])\ncheck(half(8), 4)\nprint('ok')\n"
    program = 'function check(got, want) {{\n  if (got !== want) {{\n    throw new Error("bad");\n  }}\n}}\nfunction half(n) {{\n  return n >> 1;\n}}\n{};\nconsole.log("ok");\n'
    for calls in ("check([1], [1]);\ncheck(half(8), 4)", "check(1, 1);\ncheck(half(8), 5)"):
        done = mend(python, program.format(calls))
        assert done.fixes == () and done.blocked


def test_comments_stay_and_no_default_is_invented(mend):
    python = 'def f(user, gap=" "):\n    return user["first"] + gap + user["last"]\n'
    javascript = 'export function f(user, gap = "-") {\n  return user.first + /* between */ user.last; // callers assert this\n}\n'
    done = mend(python, javascript, "f({'first': 'a', 'last': 'b'}, '+'), f({'first': 'a', 'last': 'b'})")
    assert done.after.verdict == "same"
    assert added(done) == [
        'export function f(user, gap = " ") {',
        "  /* between */",
        "  return user.first + gap + user.last; // callers assert this",
    ]


def test_the_translation_is_preferred_to_a_rewrite_that_fits_by_luck(mend):
    done = mend(
        "def f(a, b):\n    return (a + b) // 2\n",
        "export function f(a, b) {\n  return a + b / 2;\n}\n",
        "f(0, 5), f(0, 7)",
    )
    assert added(done) == ["  return Math.floor((a + b) / 2);"] and done.fixes[0].means == ("piece",)


@pytest.mark.parametrize("wrong", ["add(floorDiv(a, b), mod(b, a))", "add(a / b, mod(a, b))", "a"])
def test_a_built_in_translation_keeps_its_exact_helpers(project, wrong):
    source = project.write("lib.py", "class C:\n    def f(self, a, b):\n        return a // b + a % b\n")
    tests = project.write("calls.py", "from lib import C\nC().f(7, 2), C().f(9, 4)\n")
    translate(source, port := Path("port.mjs"), None, tests)
    right, text = "add(floorDiv(a, b), mod(a, b))", port.read_text()
    assert right in text
    edited = text.replace(right, wrong)
    port.write_text(edited if "floorDiv" in wrong else edited.replace(" floorDiv,", ""))
    done = repair(subject_of(source, port, tests), options(), Control(), seconds=300)
    assert done.after.verdict == "same" and f"    return {right};" in added(done)


def test_the_search_ends_on_time_though_the_port_hangs(project):
    python = project.write(
        "lib.py", "import time, sqlite3\ndef f(n):\n    time.sleep(0.3)\n    return sqlite3.SQLITE_PROTOCOL // n\n"
    )
    port = project.write(
        "port.mjs", "export function f(n) {\n  if (Number.isInteger(15 / n)) for (;;);\n  return 15 / n;\n}\n"
    )
    tests = project.write("calls.py", "from lib import f\nf(2), f(3)\n")
    starts = []
    control = Control(lambda message: message.startswith("Trying") and starts.append(time.monotonic()))
    done = repair(subject_of(python, port, tests), options(), control, seconds=3)
    assert done.out_of_time and time.monotonic() - starts[0] < 5


def test_a_whole_program_s_method_is_mended_though_an_abstract_one_of_its_name_only_throws(mend):
    python = """
        class Shape:
            def area(self, scale):
                raise NotImplementedError()

        class Square(Shape):
            def area(self, scale):
                return 4 * scale

            @staticmethod
            def twice(n):
                return 2 * n

            def both(self, scale):
                return self.twice(self.area(scale))

        assert Square().both(3) == 24
        """
    program = """
        import assert from "node:assert";
        class Shape {
          area(scale) {
            throw new Error();
          }
        }
        class Square extends Shape {
          area(scale) {
            return 4 * scale;
          }
          static twice(n) {
            return 2 * n;
          }
          both(scale) {
            return this.area(1) + "";
          }
        }
        assert(new Square().both(3) === 24);
        """
    done = mend(python, program)
    assert done.after.verdict == "same" and "Square.twice(this.area(scale)" in done.diff
