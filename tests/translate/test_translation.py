from pathlib import Path

import pytest
from helpers import Scripted, translate

from workbench.errors import InputError
from workbench.syntax.files import SourceFile
from workbench.translate.by_rules import Choices
from workbench.translate.model.prompt import without_annotations


@pytest.fixture
def halves(project):
    return project.write("lib.py", "def half(n: int) -> int:\n    return n // 2\n"), project.write(
        "calls.py", "import lib\nlib.half(3)"
    )


def test_annotations_are_stripped():
    text = "from typing import List\nclass P:\n    x: int\ndef f(a: List[int], *b: str, c: 'é' = 1) -> int:\n    d: dict = {1: 2}  # note\n"
    assert (
        without_annotations(SourceFile(Path("a.py"), text))
        == "class P:\n    x = None\ndef f(a, *b, c = 1):\n    d = {1: 2}  # note"
    )


@pytest.mark.parametrize(
    ("name", "ending"), [("out.mjs", "export { half };\n"), ("out.cjs", "module.exports = { half };\n")]
)
def test_answer_is_written_as_a_module_and_pinpointed(halves, name, ending):
    model = Scripted("function half(n) {\n  return n / 2;\n}\n```\nThis function halves.")
    report = translate(halves[0], Path(name), model, halves[1]).report
    assert Path(name).read_text() == "function half(n) {\n  return n / 2;\n}\n\n" + ending
    assert (report.findings[0].target_lines, report.findings[0].cause_id) == ((2,), "floor-division")
    assert "def half(n):" in model.prompts[0].messages[-1][1]


def test_answer_that_was_cut_off_says_so_and_keeps_the_old_file(project, halves):
    done = translate(
        halves[0],
        project.write("out.mjs", "mine"),
        Scripted("function half(n) {", cut_off=True),
        halves[1],
        choices=Choices("model", replace=True),
    )
    assert (done.report.verdict, done.backup.read_text()) == ("syntax-error", "mine")
    assert "token limit" in done.report.notes[0]


def test_bad_input_is_refused_before_the_model_runs(project, halves):
    model = Scripted("")
    for source, target, tests in [
        (project.write("bad.py", "def ("), "a.mjs", None),
        (halves[0], "lib.py", None),
        (halves[0], "a.mjs", Path("gone.py")),
    ]:
        with pytest.raises(InputError):
            translate(source, Path(target), model, tests)
    assert model.prompts == []


def test_real_model_translates_and_the_result_is_checked(project, model_file):
    project.write("lib.py", "def add(a: int, b: int) -> int:\n    return a + b\n")
    project.write("calls.py", "from lib import add\nadd(1, 2); add(-4, 9)")
    status, said = project.ask(
        "translate", "lib.py", "-o", "out.mjs", "--tests", "calls.py", "--model", model_file, "--engine", "model"
    )
    assert (status, said["verdict"], said["calls"]["passed"]) == (0, "same", 2)
    assert "function add(a, b)" in Path("out.mjs").read_text()
