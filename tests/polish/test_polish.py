"""What a rewrite must pass, and undoing it. The model here gives set answers; the checks are real."""

from pathlib import Path

import pytest
from helpers import options, translate

from workbench.commands.polish import apply_rewrites
from workbench.control import Control
from workbench.errors import InputError
from workbench.execution.subject import subject_of
from workbench.llm.worker import Completion
from workbench.polish import proving
from workbench.polish.guessing import guessed_rewrite
from workbench.polish.helper_import import helper_import, pruned, restored, without_import
from workbench.polish.job import polish
from workbench.polish.simplicity import shortcoming
from workbench.project.history import timeline
from workbench.project.project import Project


class Answers:
    """Each function's answers in turn, by its name."""

    name = "answers"

    def __init__(self, **bodies):
        self.bodies, self.prompts = bodies, []

    def complete(self, prompt, control):
        self.prompts.append(prompt.text)
        waiting = self.bodies[prompt.answer_start.partition("function ")[2].partition("(")[0]]
        return Completion(waiting.pop(0) if len(waiting) > 1 else waiting[0], False)


@pytest.fixture
def polished(project, monkeypatch):
    monkeypatch.setattr(proving, "INPUTS", 400)
    monkeypatch.setattr(proving, "INPUTS_A_FUNCTION", 100)
    monkeypatch.setattr(proving, "INPUTS_A_SECOND", 1)

    def run(python, calls, model, javascript=None, **given):
        source, tests = project.write("lib.py", python), project.write("calls.py", f"from lib import *\n{calls}")
        if javascript:
            project.write("lib.mjs", javascript)
        else:
            translate(source, Path("lib.mjs"), None, tests, options())
        return polish(subject_of(source, Path("lib.mjs"), tests), model, options(), Control(), **given)

    return run


SHOP = """
    def is_rising(values):
        for i in range(1, len(values)):
            if values[i] < values[i - 1]:
                return False
        return True

    class Box:
        def __init__(self, size):
            self.size = size

        def fits(self, low, high):
            return low < self.size < high
"""
RISING = "\n  for (let i = 1; i < values.length; i++) {\n    if (values[i] < values[i - 1]) return false;\n  }\n  return true;\n}"
FITS = "\n  return low < this.size && this.size < high;\n}"


def test_rewrites_are_proved_kept_in_the_history_and_undone_one_by_one(project, polished):
    model = Answers(is_rising=[RISING], fits=[FITS])
    done = polished(SHOP, "is_rising([1, 2]); is_rising([2, 1]); Box(2).fits(1, 3)", model)
    before, old_map = Path("lib.mjs").read_text(), Path("lib.mjs.map").read_text()
    assert [each.function for each in done.rewrites] == ["is_rising", "Box.fits"] and done.report.verdict == "same"
    assert "values: list[int] -> bool" in model.prompts[0] and "values[i]" not in before
    with Project.create(project.folder, target=".") as opened:
        apply_rewrites(opened, done)
        assert [row["note"] for row in timeline.page(opened.database, "lib.mjs")[:2]] == [
            "polished Box.fits",
            "polished is_rising",
        ]
    assert "\n    return low < this.size" in Path("lib.mjs").read_text() and Path("lib.mjs.map").read_text() != old_map
    undo = ("polish", "lib.py", "lib.mjs", "--tests", "calls.py", "--undo")
    status, said = project.ask(*undo, "--only", "is_rising")
    assert (status, said["verdict"], said["undone"]) == (0, "same", ["is_rising"])
    assert "low < this.size" in Path("lib.mjs").read_text()
    assert project.run(*undo).returncode == 0 and Path("lib.mjs").read_text() == before
    assert "nothing is undone" in project.run(*undo).stderr


def test_a_rewrite_that_only_the_tests_agree_with_is_refused_and_the_retry_hears_why(polished):
    model = Answers(wrap=["\n  return n % 7;\n}"])
    done = polished("def wrap(n):\n    return n % 7\n", "wrap(9)", model)
    assert (done.rewrites, done.report.verdict) == ((), "same")
    assert "differs on wrap(" in done.left[0].reason and "earlier rewrite was wrong" in model.prompts[1]


def test_the_lines_that_are_right_are_kept_of_a_rewrite_that_is_not(polished):
    python = "def f(a, b):\n    if a < b:\n        return 0\n    return a % 7\n"
    javascript = "export function f(a, b) {\n  if ((a < b) === true) return 0;\n  return Number(((BigInt(a) % 7n) + 7n) % 7n);\n}\n"
    done = polished(python, "f(1, 2); f(9, 2)", Answers(f=["\n  if (a < b) return 0;\n  return a % 7;\n}"]), javascript)
    assert done.polished[0].text == javascript.replace("(a < b) === true", "a < b")


def test_code_that_no_call_reaches_is_neither_dropped_nor_added(polished):
    python = (
        "def f(text):\n    if len(text) < 0:\n        return None\n    return text\n\ndef g(text):\n    return text\n"
    )
    javascript = "export function f(text) {\n  if (text.length < 0) return null;\n  return text;\n}\n"
    javascript += "export function g(text) {\n  const a = text, b = a, c = b, d = c, e = d;\n  return e;\n}\n"
    model = Answers(g=["\n  if (text === 5) return 1;\n  return text;\n}"])
    done = polished(python, "f('a'); g('b')", model, javascript, attempts=1)
    assert [each.reason for each in done.left] == [
        "no call reaches line 3 of lib.py",
        "the calls do not reach all of the rewrite",
    ]


def test_a_port_that_fails_is_not_polished(polished):
    done = polished("def f(a):\n    return a\n", "f(1)", Answers(), "export function f(a) { return 0; }")
    assert (done.report.verdict, done.rewrites, "Mend it first" in done.summary) == ("differs", (), True)


def test_typescript_is_refused(project):
    source, tests = (
        project.write("lib.py", "def f(a):\n    return a\n"),
        project.write("calls.py", "import lib\nlib.f(1)"),
    )
    subject = subject_of(source, project.write("lib.ts", "export function f(a: number) { return a; }"), tests)
    with pytest.raises(InputError, match="TypeScript"):
        polish(subject, Answers(), options(), Control())


def test_a_real_model_changes_nothing_unproved(project, model_file):
    project.write("lib.py", "def below(a, b):\n    '''\n    >>> below(1, 2)\n    True\n    '''\n    return a < b\n")
    project.write("lib.mjs", "export function below(a, b) {\n  const answer = a < b;\n  return answer === true;\n}\n")
    status, said = project.ask("polish", "lib.py", "lib.mjs", "--model", model_file, "--attempts", 1, "--apply")
    assert (status, len(said["rewrites"]) + len(said["left"])) == (0, 1)
    assert said["backups"] == ["lib.mjs.1.bak"] * len(said["rewrites"])


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        ("{ /* why */ return a * b; }", None),
        ("{\n  /* why */\n  return (plain(mul(a, b)));\n}", "no simpler"),
        ("{ return a * b; }", "comments"),
        ("{ /* why */ return eval('a * b'); }", "uses eval"),
        ("{ /* why */ return mul(a, b); }", "Float"),
    ],
)
def test_what_counts_as_simpler(new, reason):
    said = shortcoming("{ /* why */ return plain(mul(a, b)); }", new, {"plain", "mul"}, "")
    assert said is reason or reason in said


def test_the_guess_spells_only_helpers_plainly():
    text = "for (const é of range(len(a))) { if (lt(at(a, é), eq(1, 2))) f(); }"
    guess = "for (let é = 0; é < a.length; é++) { if (a[é] < eq(1, 2)) f(); }"
    assert guessed_rewrite(text, {"range", "len", "lt", "at"}) == guess


def test_imports_follow_what_is_used():
    text = '// Licence\nimport { a, b as c } from "../py-helpers.mjs";\n\nexport const x = a(c);\n'
    assert pruned(text.replace("a(c)", "c")).split("\n")[1] == 'import { b as c } from "../py-helpers.mjs";'
    assert restored(without_import(text), helper_import(text)) == text
