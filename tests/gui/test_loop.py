"""Open, check, see the wrong line, fix it, check again: with real Python and Node."""

import pytest
from person import marked_words, rows
from PySide6.QtWidgets import QApplication

from workbench.paths import RESOURCES
from workbench.project.project import Project

FIXES = {
    "js/packing.mjs": (".sort()", ".sort((a, b) => a - b)"),
    "js/zones.mjs": ("replace(", "replaceAll("),
    "js/money.mjs": ("cents / ways", "Math.floor(cents / ways)"),
    "js/orders.mjs": ("if (this.fragile)", "if (this.fragile.length > 0)"),
}
DOUBLE = "def f(x):\n    y = x * 2\n    return y\n"
TRIPLE = "export function f(x) {\n  const y = x * 3;\n  return y;\n}\n"


def test_the_library_example_from_welcome_page_to_same(example):
    person = example("Parcel post")
    assert person.verdict == "Not checked" and "No check has run" in person.says()
    person.press("F5")
    assert person.verdict == "Differs" and "8 of 13 functions same" in person.says()
    assert ["pack", "differs"] in rows(person.page.tree.tree) and ["areas_in", "untested"] in rows(
        person.page.tree.tree
    )

    for _ in FIXES:
        person.press("F4")
        editor, (wrong, right) = person.port.editor, FIXES[person.port.name]
        assert wrong in editor.textCursor().block().text() and QApplication.focusWidget() is editor
        for pane in (person.python, person.port):
            assert pane.editor.marks.symbol_at(pane.editor.line)[0] == "differs"
        person.retype(person.port, wrong, right)
    person.press("F5")

    assert person.verdict == "Same" and "29 of 29 calls agree" in person.says()
    assert "replaceAll" in (person.session.location.root / "js/zones.mjs").read_text()
    assert "replaceAll" not in (RESOURCES / "examples/parcel_post/js/zones.mjs").read_text()
    person.click_row(person.page.tree.tree, "areas_in")
    assert (person.python.name, person.python.editor.line, person.port.name) == ("parcels/zones.py", 19, "js/zones.mjs")
    assert person.port.editor.marks.symbol_at(20)[0] == "never-exercised"


def test_same_is_withdrawn_by_typing_and_by_changes_elsewhere(opened, project):
    person = opened(DOUBLE, TRIPLE.replace("3", "2"))
    person.press("F5")
    person.retype(person.port, "2", "4")
    assert person.verdict == "Not checked" and "Same" not in person.says()
    person.press("Ctrl+Z")
    assert person.verdict == "Same"
    project.write("test_lib.py", "from lib import f\ndef test_it():\n    f(5)\n")
    person.until(lambda: "test_lib.py changed" in person.says())
    assert "Same" not in person.says()


def test_a_finding_shows_its_call_cause_and_unfolded_values(example):
    person = example("Shift rota")
    person.press("F5")
    assert "rota(['north', 'south', 'west']" in person.says() and "takes the divisor's sign" in person.says()
    values = person.page.findings.values.tree
    assert ["seat  (after)", "2", "int", "-1", "number"] in rows(values)
    result = values.topLevelItem(values.topLevelItemCount() - 1)
    members = {result.child(at).text(0): result.child(at).pair.differs for at in range(result.childCount())}
    assert members == {"['west']": True, "['north']": False, "['south']": False, "[undefined]": True}


def test_the_stepper_moves_both_editors_and_the_variables(example):
    person = example("Shift rota")
    person.press("F5")
    person.click("Step through")
    assert (person.python.editor.line, person.port.editor.line) == (10, 9)
    seen = []
    for _ in range(3):
        person.press("Alt+Left")
        seen.append((person.python.editor.line, person.port.editor.line, rows(person.page.steps.values.tree)[0][:2]))
    assert seen == [(9, 8, ["turn", "-1"]), (4, 3, ["return value", "-1"]), (5, 4, ["day", "98"])]
    assert person.port.editor.marks.symbol_at(4)[0] == "step"
    person.press("Alt+Right")
    assert person.python.editor.line == 4
    person.press("Ctrl+1")
    assert person.port.editor.marks.symbol_at(3) is None


def test_calls_are_listed_filtered_and_show_what_was_printed(example):
    person = example("Parcel post")
    person.press("F5")
    person.press("Ctrl+3")
    panel = person.page.calls
    assert panel.model.rowCount() == 5  # Those that differ.
    panel.filter("")
    assert panel.model.rowCount() == 29
    person.type("label()")
    assert ["line 2", r"'Fragile: lamp\n'", "str", r'"Fragile: lamp\n"', "string"] in rows(panel.values.tree)
    panel.filter("failed")
    assert panel.model.rowCount() == 5
    assert [panel.model.index(0, at).data() for at in range(3)] == [
        "differs",
        "split_evenly(1000, 3)",
        "returns [334, 333, 333]",
    ]
    person.click("Show in the code")
    assert (person.port.name, person.port.editor.line) == ("js/money.mjs", 17)


def test_one_click_ignores_a_variable_or_accepts_exactly_those_calls(opened, project):
    python = "def f(x, sign):\n    y = x * 2\n    return y\n"
    javascript = "export function f(x, sign) {\n  const y = sign ? x * 3 : x * 2;\n  return y;\n}\n"
    person = opened(python, javascript, "def test_it():\n    f(1, '*')\n    f(1, '')\n")
    person.press("F5")
    person.click("Ignore y")
    assert person.verdict == "Differs" and person.port.editor.line == 3
    person.accept("Accept difference")
    assert person.verdict == "Same" and "1 accepted" in person.says()
    assert "# Known differences" in (project.folder / "workbench.toml").read_text()
    assert "it is intended" in (project.folder / "workbench.accepted.json").read_text()
    assert project.ask("status")[1]["counts"]["accepted"] == 1
    person.click("Undo")
    assert person.verdict == "Differs"
    person.accept("Accept difference")
    project.write("test_lib.py", "from lib import f\ndef test_it():\n    f(1, '*')\n    f(1, '+')\n")
    person.press("F5")
    assert person.verdict == "Differs"


def test_a_call_that_cannot_be_compared_is_explained_and_accepted(opened):
    tests = "from fractions import Fraction\ndef test_it():\n    f(2)\n    f(Fraction(1))\n"
    person = opened(DOUBLE, TRIPLE.replace("3", "2"), tests)
    person.press("F5")
    assert person.verdict == "Unknown" and "--accept" not in person.says()
    person.click("Show the calls")
    assert "Not compared" in person.says()
    person.accept("Accept this call")
    assert person.verdict == "Same"


def test_saving_checks_again_if_asked_and_history_restores(opened):
    person = opened(DOUBLE, TRIPLE)
    person.press("F5")
    person.choose("check_on_save")
    person.retype(person.port, "3", "2")
    person.press("Ctrl+S")
    assert person.verdict == "Same"
    person.press("Ctrl+4")
    history = person.page.history
    assert [(run["passed"], run["verdict"]) for run in history.chart.runs] == [(0, "differs"), (1, "same")]
    person.click_row(history.list, "lib.mjs", 2)
    assert "-  const y = x * 3;\n+  const y = x * 2;" in history.text.toPlainText()
    history.select([entry["id"] for entry in history.entries if entry.get("path") == "lib.mjs"][-1])
    person.click("Restore this version")
    assert person.port.file.text == TRIPLE and not person.port.file.modified and person.verdict == "Not checked"


def test_escape_stops_a_check_and_its_children(opened, project):
    tests = "import os, time\ndef test_it():\n    open('pid', 'w').write(str(os.getpid()))\n    time.sleep(500)\n"
    person = opened(DOUBLE, TRIPLE, tests)
    person.press("F5", wait=False)
    person.until(lambda: (project.folder / "pid").exists() and (project.folder / "pid").read_text())
    person.press("Esc", wait=False)
    assert person.session.activity is None
    process = project.folder / "/proc" / (project.folder / "pid").read_text()
    person.until(lambda: not process.exists())
    project.write("test_lib.py", "from lib import f\ndef test_it():\n    f(1)\n")
    person.press("F5")
    assert person.verdict == "Differs"


def test_a_worker_that_dies_gives_a_message_and_is_replaced(opened):
    person = opened(DOUBLE, TRIPLE)
    person.press("F5", wait=False)
    person.until(lambda: person.session.work.busy)
    person.session.work._process.kill()
    person.wait()
    assert "ended early" in person.says()
    person.press("F5")
    assert person.verdict == "Differs" and "ended early" not in person.says()


@pytest.mark.parametrize(
    ("javascript", "tests", "said"),
    [
        (TRIPLE, "def test_it():\n    assert f(1) == 0\n", "Make the Python work first"),
        (TRIPLE.replace("x * 3", "x * * 3"), "def test_it():\n    f(1)\n", "SyntaxError"),
        ("export const g = 1;\n", "def test_it():\n    f(1)\n", "is not defined"),
    ],
)
def test_failures_appear_in_place(opened, javascript, tests, said):
    person = opened(DOUBLE, javascript, tests)
    person.press("F5")
    assert said in person.says() and person.dialog is None
    for keys in ("Ctrl+2", "Ctrl+3", "Ctrl+4"):
        person.press(keys)


def test_settings_are_checked_and_hold_for_the_command_line_too(opened, project, monkeypatch, tmp_path_factory):
    monkeypatch.delenv("WORKBENCH_NODE", raising=False)
    person = opened(DOUBLE, TRIPLE)
    person.press("Ctrl+,")
    person.dialog.node.line.setText("/no/such/node")
    person.click("Save")
    assert "/no/such/node is not a program" in person.says()
    folder = tmp_path_factory.mktemp("models")
    (folder / "mine.gguf").touch()
    person.dialog.node.line.clear()
    person.dialog.models.line.setText(str(folder))
    person.dialog.limits["timeout"].setValue(7.5)
    person.click("Save")
    assert person.dialog is None and person.session.location.settings().options.run.call_seconds == 7.5
    assert "mine" in project.run("models", "list").stdout


def test_a_real_model_streams_into_the_editor_and_is_checked(opened, project, model_file):
    person = opened(DOUBLE, TRIPLE)
    person.press("Ctrl+T")
    person.dialog.engine.setCurrentText("The model alone")
    person.dialog.use(model_file)
    person.dialog.replace.setChecked(True)
    seen = []
    person.session.work.wrote.connect(
        lambda _: seen.append((person.port.editor.toPlainText(), person.port.editor.isReadOnly()))
    )
    person.click("Translate")
    assert len(seen) > 1 and "function" in seen[-1][0] and all(locked for _, locked in seen)
    assert person.port.file.text == (project.folder / "lib.mjs").read_text() != TRIPLE
    assert person.verdict == "Same" and not person.port.editor.isReadOnly()
    person.port.editor.undo()
    assert person.port.file.text == TRIPLE


def test_translate_needs_no_model_and_says_what_it_assumed(example):
    person = example("Word counts")
    with (person.session.location.root / "words.py").open("a") as module:
        module.write("\n\ndef address(text):\n    return id(text)\n")
    person.click("Translate…")
    person.click("Translate")
    assert person.verdict == "Same" and "function countWords" in person.port.file.text
    person.click("Show them")
    assert all(part in person.dialog.text.toPlainText() for part in ("address: ", "have a known type"))


def test_fixes_are_shown_with_their_evidence_and_the_result_is_exported(example, tmp_path):
    person = example("Parcel post")
    person.press("F5")
    before = person.port.file.text
    person.click("Fix")
    assert "fixes 2 calls" in person.says() and marked_words(person.page.review.after) == ["(a, b) => a - b"]
    person.click("Skip")
    assert (person.session.location.root / "js/packing.mjs").read_text() == before
    person.press("F8")
    person.click("Accept")
    assert len(person.session.report.findings) == 3
    person.press("Shift+F8")
    assert "Fix 1 of 3" in person.says()
    for words in ("Skip", "Accept the rest"):
        person.click(words)
    assert len(person.session.report.findings) == 1
    person.press("F8")
    person.click("Accept")
    assert person.verdict == "Same"
    person.press("Ctrl+4")
    assert sum(entry.get("author") == "repair" for entry in person.page.history.entries) == 4

    person.press("Ctrl+E")
    person.dialog.folder.line.setText(str(tmp_path / "out"))
    person.click("Export")
    assert "Open the report" in person.buttons() and "A proved repair" in (tmp_path / "out/report.html").read_text()


def test_exploring_finds_what_the_tests_miss_and_then_says_how_strong_the_proof_is(opened, project):
    right = TRIPLE.replace("3", "2")
    person = opened(DOUBLE, right.replace("x * 2", "Math.abs(x) * 2"))
    person.press("F5")
    assert person.verdict == "Same"
    person.press("Ctrl+F5")
    assert (person.verdict, person.session.finding.call) == ("Differs", "f(-1)")
    project.write("lib.mjs", right)
    person.press("Ctrl+F5")
    assert person.verdict == "Same" and "exploring adds" in person.says()


def test_a_port_in_typescript_is_checked_and_marked(start, project):
    project.write("lib.py", DOUBLE)
    project.write("lib.ts", TRIPLE.replace("(x)", "(x: number): number"))
    project.write("test_lib.py", "from lib import *\ndef test_it():\n    assert f(2) == 4\n")
    Project.create(project.folder, target=".").database.close()
    person = start(project.folder)
    person.press("F5")
    person.press("F4")
    assert (person.verdict, person.port.name, person.port.editor.line) == ("Differs", "lib.ts", 2)
    person.retype(person.port, "* 3", "* 2")
    person.press("F5")
    assert person.verdict == "Same"
