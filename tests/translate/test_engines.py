"""The command around the built-in translator: packages, projects, --plan, and a model for what the rules leave."""

import re
from pathlib import Path

import pytest
from helpers import Scripted, options, translate

from workbench.commands import translate as translating
from workbench.control import Control
from workbench.llm.worker import Completion
from workbench.project.history import timeline
from workbench.project.project import Project
from workbench.translate.by_rules import Choices, task_for
from workbench.translate.job import draft_task

HELPERS = Path("py-helpers.mjs")


@pytest.fixture
def shop(project):
    project.write("shop/__init__.py", "from . import rates\nfrom .basket import *\n")
    project.write("shop/rates.py", "import math\nVAT = 20\ndef _rounded(n):\n    return math.floor(n + 0.5)\n")
    project.write("shop/parts/__init__.py", "")
    project.write(
        "shop/parts/wheel.py", "from ..rates import _rounded as whole\ndef spokes(n):\n    return whole(n % 7)\n"
    )
    project.write(
        "shop/basket.py",
        """
        import math
        import shop.parts.wheel
        from shop import rates
        __all__ = ["total", "reduce_vat", "be_generous"]
        def total(prices):
            return rates._rounded(sum(prices) * (100 + rates.VAT) / 100) + shop.parts.wheel.spokes(-1)
        def reduce_vat(points):
            rates.VAT -= points
        def be_generous(on, floor=math.floor):
            math.floor = (lambda n: int(n) - 1) if on else floor
        """,
    )
    project.write(
        "tests/test_shop.py",
        """
        import shop
        def test_total():
            assert shop.total([50, 50]) == 126
            shop.reduce_vat(10)
            assert (shop.total([100]), shop.rates.VAT) == (116, 10)
            shop.reduce_vat(-10)
        """,
    )
    return project


def test_a_package_becomes_a_folder_of_modules(shop):
    status, said = shop.ask("translate", "shop", "-o", "js", "--tests", "tests")
    assert (status, said["verdict"], said["untranslated"]) == (0, "same", [])
    names = ["index", "basket", "rates", "parts/index", "parts/wheel", "py-helpers"]
    assert sorted(said["written"]) == sorted(f"js/{name}.mjs" for name in names)
    assert 'import { _rounded as whole } from "../rates.mjs";' in Path("js/parts/wheel.mjs").read_text()
    assert "rates.set_VAT(isub(rates.VAT, points));" in Path("js/basket.mjs").read_text()


def test_in_a_project_the_revisions_are_the_translators(shop):
    with Project.create(Path(), javascript=True) as project:
        done = translating.translate(project, Control(), None, None, None)
        assert done.report.verdict == "same"
        for path in ("js/basket.mjs", "js/py-helpers.mjs"):
            assert (
                timeline.details(project.database, timeline.page(project.database, path)[0]["id"])["author"]
                == "translator"
            )
        helpers = Path("js/py-helpers.mjs").read_text()
        assert translating.translate(project, Control(), Path("shop/rates.py"), None, None).report.verdict == "same"
        assert Path("js/py-helpers.mjs").read_text() == helpers
    assert shop.run("status").returncode == 0
    Path("js/py-helpers.mjs").write_text(helpers.replace("const sum = a + b;", "const sum = a;"))
    assert shop.run("status").returncode == 1


def test_ports_in_one_folder_share_the_helpers_and_edits_to_those_are_kept(project):
    first = project.write("a.py", "def f(a, b):\n    '''\n    >>> f(-1, 3)\n    2\n    '''\n    return a % b\n")
    second = project.write("b.py", "def g(s):\n    '''\n    >>> g('7')\n    '007'\n    '''\n    return s.zfill(3)\n")
    translate(first, Path("a.mjs"))
    assert translate(second, Path("b.mjs")).backups == ()
    assert {"mod", "zfill"} <= exported()
    HELPERS.write_text(HELPERS.read_text() + "// mine\n")
    Path("a.mjs").unlink()
    done = translate(second, Path("b.mjs"), choices=Choices(replace=True))
    assert (done.report.verdict, done.backup.read_text()[-8:]) == ("same", "// mine\n")
    assert "mod" not in exported()


def exported():
    return set(re.findall(r"(\w+),", HELPERS.read_text().rpartition("export {")[2]))


def test_helpers_that_another_translator_wrote_are_not_taken_from_under_its_ports(project):
    project.write("a.mjs", 'import { lookup } from "./py-helpers.mjs";\n')
    project.write(HELPERS.name, "export function lookup() {}\n")
    project.write("b.py", "def g(a):\n    return a + 1\n")
    done = project.run("translate", "b.py", "-o", "b.mjs")
    assert (done.returncode, "Translate the whole folder again" in done.stderr) == (2, True)
    assert (HELPERS.read_text(), Path("b.mjs").exists()) == ("export function lookup() {}\n", False)


def test_plan_lists_what_has_no_rule_and_runs_and_writes_nothing(project):
    python = """
        import socket, math
        open("ran", "w")
        class A:
            def f(self):
                def inner():
                    return eval("1")
        def g(): pass
    """
    project.write("lib.py", python)
    status, said = project.ask("translate", "lib.py", "--plan")
    assert (status, said["functions"], said["functions_without_rule"]) == (1, 3, 1)
    assert [(gap["line"], gap["what"]) for gap in said["no_rule"]] == [(1, "socket"), (6, "eval")]
    assert "  lib.py:6: eval, in A.f\n" in project.run("translate", "lib.py", "--plan").stdout
    assert not Path("ran").exists() and not list(Path().glob("*.mjs"))


def test_plan_ranks_what_blocks_by_the_calls_that_it_holds_up(project):
    python = """
        def rare(text): return exec(text)
        def _read(text): return eval(text)
        def common(text): return _read(text)
    """
    project.write("lib.py", python)
    project.write("calls.py", "import lib\nlib.rare('1')\nfor n in '123': lib.common(n)\n")
    said = project.ask("translate", "lib.py", "--plan", "--tests", "calls.py")[1]
    assert [(gap["what"], gap["calls"]) for gap in said["no_rule"]] == [("eval", 3), ("exec", 1)]


def test_a_draft_writes_nothing(project):
    source, tests = (
        project.write("lib.py", "def f(a):\n    return a % 3\n"),
        project.write("t.py", "import lib\nlib.f(1)"),
    )
    port = draft_task(task_for(source, Path("js/lib.mjs"), tests), None, options(), Control(), Choices())
    assert (list(port.texts), Path("js").exists()) == ([Path("js/lib.mjs"), "js" / HELPERS], False)


@pytest.fixture
def mixed(project):
    """The rules have nothing for `evaluate`, and JavaScript frees no object in time for `kind`."""
    python = """
        import weakref
        def double(n):
            return 2 * n
        def evaluate(text):
            return eval(text)
        class Watched:
            pass
        def kind(n):
            ended = ["whole"]
            if weakref.ref(Watched())() is None:
                ended.append("real")
            return ended[-1]
    """
    return project.write("lib.py", python), project.write("calls.py", "import lib\nlib.double(2); lib.evaluate('7')")


def test_the_model_gets_only_the_function_that_has_no_rule(mixed):
    model = Scripted("function evaluate(text) {\n  return Number(text);\n}")
    done = translate(mixed[0], Path("lib.mjs"), model, mixed[1], options(), choices=Choices())
    assert (done.report.verdict, done.untranslated, [name for _, name in done.port.rewrites]) == (
        "same",
        (),
        ["evaluate"],
    )
    assert [
        ("double" in prompt.messages[-1][1], "eval(text)" in prompt.messages[-1][1]) for prompt in model.prompts
    ] == [(False, True)]
    assert "export function evaluate(text) {\n  return Number(text);\n}" in Path("lib.mjs").read_text()


@pytest.mark.parametrize(("answer", "verdict"), [('"real"', "unknown"), ('"whole"', "differs"), ("(", "differs")])
def test_the_models_version_of_a_failing_function_is_kept_only_if_it_is_better(project, mixed, answer, verdict):
    tests = project.write("calls.py", "import lib\nlib.kind(2.0)")
    project.write("lib.py", mixed[0].read_text() + "kind(2)\n")
    done = translate(
        mixed[0], Path("lib.mjs"), Scripted(f"function kind(n) {{ return {answer}; }}"), tests, choices=Choices()
    )
    assert (done.report.verdict, "const ended" in Path("lib.mjs").read_text()) == (verdict, verdict == "differs")


def test_a_function_of_the_models_that_fails_does_not_replace_the_clear_error(mixed):
    done = translate(
        mixed[0], Path("lib.mjs"), Scripted("function evaluate(text) { return 0; }"), mixed[1], choices=Choices()
    )
    assert (done.port.rewrites, [gap.function for gap in done.untranslated]) == ({}, ["evaluate"])


class InTurn(Scripted):
    def __init__(self, *texts):
        self.texts, self.prompts = list(texts), []

    def complete(self, prompt, control):
        self.prompts.append(prompt)
        return Completion(self.texts.pop(0), False)


def test_the_model_has_evidence_and_on_a_retry_what_exploring_found(project):
    python = """
        def is_long(word):
            return len(word) > 300
        def fits(word: str, strict):
            exec("")
            return is_long(word) or (strict and word == "")
    """
    source, tests = project.write("lib.py", python), project.write("calls.py", "import lib\nlib.fits('a', True)")
    model = InTurn("\n  return false;\n}", '\n  return is_long(word) || (strict && word === "");\n}')
    done = translate(source, Path("lib.mjs"), model, tests, choices=Choices())
    assert done.report.verdict == "same" and "strict && word" in Path("lib.mjs").read_text()
    first, second = (prompt.messages[-1][1] for prompt in model.prompts)
    assert all(
        x in first for x in ("word: str, strict: bool -> bool", "fits('a', True) returns False", "is_long(word)\n")
    )
    assert "fits('', True) returns True in Python" in second.partition("was wrong")[2]
    assert model.prompts[1].count > 1 and model.prompts[0].grammar


def test_a_function_of_the_models_that_no_call_enters_is_not_kept(project, mixed):
    tests, model = project.write("calls.py", "import lib\nlib.double(2)"), Scripted(" return 0; }")
    done = translate(mixed[0], Path("lib.mjs"), model, tests, options(), choices=Choices())
    assert (done.report.verdict, done.port.rewrites, len(model.prompts)) == ("unknown", {}, 1)


def test_the_rules_alone_never_ask_the_model(mixed):
    model = Scripted("")
    done = translate(mixed[0], Path("lib.mjs"), model, mixed[1], choices=Choices("rules"))
    assert (model.prompts, [gap.what for gap in done.untranslated]) == ([], ["eval"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("lib.py", "-o", "a.cjs"), "Name it .mjs"),
        (("lib.py", "-o", "a.mjs", "--engine", "model"), "Give --model"),
        (("lib.py", "-o", "py-helpers.mjs"), "no name for a JavaScript file"),
        (("bad.py", "-o", "a.mjs"), "bad.py, line 2, is not valid Python"),
        (("loose.py", "-o", "a.mjs"), "loose.py, line 1, is not valid Python"),
        ((".", "-o", "a.mjs"), "Give -o a folder"),
        (("lib.py",), "Give SOURCE and -o"),
    ],
)
def test_bad_input_gets_one_message_and_nothing_is_written(project, words, message):
    project.write("lib.py", "x = 1\n")
    project.write("bad.py", "x = 1\ndef (")
    project.write("loose.py", "break\n")
    done = project.run("translate", *words)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert list(Path().glob("*js")) == []
