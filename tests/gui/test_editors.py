"""Editing, and the source map between the editors."""

from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from workbench.gui.state.document import Document
from workbench.project.editing.files import Content

PYTHON = "LIMIT = 3\n\n\ndef f(x):\n    low = x - 1\n    high = x + LIMIT\n    return low * high\n"
PORT = "const LIMIT = 3;\n\nexport function f(x) {\n  const low = x - 1;\n  const high = x + LIMIT;\n  return low * high;\n}\n"


def lit(pane):
    marks = pane.editor.marks
    return marks.lines_of(marks.lit)


def test_cursor_and_pointer_light_the_counterpart_and_marks_follow_edits(opened):
    person = opened(PYTHON, PORT)
    person.select(person.python, "high =")
    assert lit(person.port) == [5]
    editor = person.port.editor
    QTest.mouseMove(editor.viewport(), QPoint(30, int(editor.top_of(4)) + 5))
    assert lit(person.python) == [5]
    person.select(person.port, "const LIMIT = 3;")
    person.press("End")
    person.type("\n\n")
    person.select(person.python, "return")
    assert lit(person.port) == [8]  # At once, before the map is made again.
    person.press("Ctrl+J")
    assert QApplication.focusWidget() is editor and editor.line == 8


def test_scrolling_follows_the_map(opened):
    python = "".join(f"def f{n}(x):\n    return x + {n}\n\n\n" for n in range(80))
    port = "".join(f"/**\n * Adds.\n */\nexport function f{n}(x) {{\n  return x + {n};\n}}\n\n" for n in range(80))
    person = opened(python, port)
    person.python.editor.go_to(4 * 50 + 1)
    assert 7 * 50 + 4 in person.port.editor.lines_in_sight()
    person.choose("follow")
    person.python.editor.go_to(1)
    assert 7 * 50 + 4 in person.port.editor.lines_in_sight()


def test_a_pairing_made_by_hand_is_kept_and_can_be_forgotten(opened, start, project):
    person = opened(PYTHON, PORT)
    person.select(person.python, "low =")
    person.select(person.port, "high =")
    person.press("Ctrl+L")
    assert lit(person.python) == [5] and person.port.editor.marks.symbol_at(5)[0] == "pinned"
    person.press("Ctrl+W")
    project.write("lib.mjs", "// Moved down.\n" + PORT)
    assert ([5], [6]) in [(piece["source_lines"], piece["target_lines"]) for piece in project.ask("map")[1]["pieces"]]
    again = start(project.folder)
    again.select(again.port, "high =")
    assert lit(again.python) == [5]
    again.press("Ctrl+Shift+L")
    assert lit(again.python) == [6] and "line_pairs" not in (project.folder / "workbench.toml").read_text()


def test_pairing_two_first_lines_pairs_the_functions(opened):
    person = opened(PYTHON, PORT.replace("function f", "function area"))
    person.select(person.python, "def f")
    person.select(person.port, "area")
    person.press("Ctrl+L")
    person.press("F5")
    assert person.verdict == "Same"


def test_indenting_follows_the_file(opened):
    person = opened(PYTHON.replace("    ", "\t"), PORT)
    for pane, typed, wanted in (
        (person.python, "def g():\nif x:\nreturn 1\nreturn 2\n", "def g():\n\tif x:\n\t\treturn 1\n\treturn 2\n"),
        (person.port, "if (a) {\nif (b) {\nc();\n}\n\b\td();\n}", "if (a) {\n  if (b) {\n    c();\n  }\n  d();\n}"),
    ):
        pane.editor.setFocus()
        person.press("Ctrl+End")
        person.type(typed)
        assert pane.file.text.endswith("\n" + wanted)
    person.press("Ctrl+A")
    person.type("\t")
    assert person.port.file.text.startswith("  const LIMIT = 3;\n\n  export")
    person.press("Ctrl+Z")
    assert person.port.file.text.startswith(PORT)


def test_find_replace_go_to_line_definition_and_zoom(opened):
    person = opened(PYTHON.replace("low = ", "low = low_x = len('😀😀') + "), PORT)
    editor = person.python.editor
    editor.setFocus()
    person.press("Ctrl+H")
    person.type("LOW")
    person.click("W")
    person.press("F3")
    assert (editor.line, editor.textCursor().selectedText()) == (7, "low")
    person.python.find_bar.replacement.setText(r"lo\1")
    person.click("All")
    assert r"lo\1 = low_x" in person.python.file.text and "2 replaced" in person.says()
    person.python.find_bar.wanted.setFocus()
    person.press("Esc")
    person.press("Ctrl+Z")
    assert not person.python.file.modified and not person.python.find_bar.isVisible()

    person.press("Ctrl+G")
    person.type("6\n")
    person.press("End")
    person.press("F12")
    assert editor.line == 1
    person.select(person.python, "x - 1")
    person.press("Left")
    person.press("F12")
    assert editor.line == 4

    height = person.port.editor.line_height
    for _ in range(3):
        person.press("Ctrl+=")
    person.choose("theme_dark")
    assert (
        person.port.editor.line_height > height
        and person.port.editor.font().family() == editor.document().defaultFont().family()
    )


def test_highlighting_counts_as_qt_does_and_follows_an_opened_comment(opened):
    def colours(line):
        block = person.port.editor.block(line)
        return [(part.start, part.length, part.format.fontItalic()) for part in block.layout().formats()]

    person = opened(PYTHON, 'f("😀"); // x\nlet a;\n')
    assert colours(1) == [(2, 4, False), (9, 4, True)] and colours(2) == [(0, 3, False)]
    person.retype(person.port, "//", "/*")
    assert colours(2) == [(0, 6, True)]


_LINES = st.lists(st.sampled_from(["", "a", "b", "😀", "\u2029", "\xa0", "c\u2028"]), min_size=1, max_size=8).map(
    "\n".join
)


@given(_LINES, _LINES)
def test_replacing_a_text_gives_that_text_in_one_undo_step(qapp, old, new):
    document = Document(None, "a.py", Content(old, b"", "", None))
    tracker = document.track()
    document.replace(new)
    assert document.text == new
    assert all(tracker.now(then) == line for line in range(1, new.count("\n") + 2) if (then := tracker.then(line)))
    document.qt.undo()
    assert document.text == old


@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), max_size=10))
def test_lines_are_followed_through_insertions_and_deletions(qapp, edits):
    document = Document(None, "a.py", Content("\n".join(f"line {n}" for n in range(1, 21)), b"", "", None))
    tracker = document.track()
    for number, inserts in edits:
        cursor = QTextCursor(document.qt.findBlockByNumber(number % (document.qt.blockCount() - 1)))
        cursor.movePosition(QTextCursor.MoveOperation.NextBlock, QTextCursor.MoveMode.KeepAnchor, int(not inserts))
        cursor.insertText("new\n" * inserts)
    for line, text in enumerate(document.text.split("\n"), 1):
        assert text == (f"line {tracker.then(line)}" if tracker.then(line) else "new")


def test_a_typo_is_underlined_and_mended_with_one_click(opened):
    person = opened(PYTHON.replace("low * high", "'😀' * low * high"), PORT)
    progress = []
    person.session.reader.progressed.connect(progress.append)
    person.choose("typos")
    assert any("Learning" in message for message in progress) and not person.python.editor.extraSelections()
    for pane in (person.python, person.port):
        before = pane.file.text
        person.retype(pane, "* high", "* hgih")
        person.wait()
        [underline] = pane.editor.extraSelections()
        assert underline.cursor.selectedText() == "hgih"
        assert pane.editor.marks.heat_at(pane.editor.line) > pane.editor.marks.heat_at(2)
        person.click(next(words for words in person.buttons() if words.startswith("Line ")))
        assert pane.file.text == before and not pane.editor.extraSelections()
