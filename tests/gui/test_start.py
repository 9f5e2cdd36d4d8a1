"""Ways in, and what holds for the window as a whole."""

import os
import subprocess
from collections import Counter
from itertools import product

import pytest
from helpers import COMMAND
from person import rows
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from workbench import display
from workbench.gui.menus import COMMANDS, MENUS
from workbench.gui.project_page import ProjectPage
from workbench.gui.widgets import basic
from workbench.gui.widgets.theme import PALETTES, theme
from workbench.paths import RESOURCES
from workbench.project.location import folder_location

ROTA = RESOURCES / "examples/shift_rota"


def drop(person, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    person.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    person.wait()


def test_dropped_files_are_compared_and_nothing_is_left_beside_them(start, project):
    names = ["rôta dir/rota.py", "other/port.mjs", "rôta dir/test_rota.py"]
    for name, original in zip(names, ("rota.py", "rota.mjs", "test_rota.py"), strict=True):
        project.write(name, (ROTA / original).read_bytes())
    person = start()
    drop(person, *(project.folder / name for name in reversed(names)))
    person.press("F5")
    assert (person.port.name, person.port.editor.line) == ("other/port.mjs", 9)
    person.accept("Accept difference")
    assert person.verdict == "Same"
    left = [file.relative_to(project.folder).as_posix() for file in project.folder.rglob("*") if file.is_file()]
    assert sorted(left) == sorted(names)


def test_a_port_can_be_begun_from_one_python_file(start, project):
    project.write("hello.py", "print(1 + 1)\n")
    person = start()
    drop(person, project.folder / "hello.py")
    person.dialog.target.line.setText(str(project.folder / "hello.txt"))
    person.click("Open")
    assert "is no name for a JavaScript file" in person.says()
    person.dialog.target.line.setText(str(project.folder / "hello.mjs"))
    person.click("Open")
    person.click("Write it myself")
    person.type("console.log(1 + 2);")
    person.press("F5")
    assert person.verdict == "Differs"
    person.press("Ctrl+T")
    person.click("Translate")
    assert "edited by hand" in person.says() and "1 + 2" in person.port.file.text
    person.press("Ctrl+T")
    person.dialog.replace.setChecked(True)
    person.click("Translate")
    assert person.verdict == "Same" and "1 + 1" in person.port.file.text


def test_what_cannot_be_opened_says_why(start, project):
    person = start(project.folder)
    assert "holds no Python modules" in person.says() and person.page is None
    project.write("lib.py", "x = 1\n")
    project.write("workbench.toml", 'sources = ["lib.py"]\ntarget = "js"\ntimeuot = 3\n')
    drop(person, project.folder)
    assert "Did you mean \u201ctimeout\u201d" in person.says()
    person.click("Open workbench.toml")
    person.retype(person.python, "timeuot", "timeout")
    person.press("Ctrl+S")
    assert rows(person.page.tree.tree)[0][0] == "lib.py" and "Did you mean" not in person.says()


def test_users_text_stays_text(opened):
    python = "def f(x):\n    return '<b>bold</b> & \\x1b'\n"
    person = opened(python, "export function f(x) {\n  throw new Error('<img src=x>\\u202e');\n}\n")
    person.press("F5")
    assert "<img src=x>\\u202e" in person.says() and "<b>bold</b> &" in person.says()
    shown = [label for label in person.window.findChildren(QLabel) if "<" in label.text()]
    assert {label.textFormat() for label in shown} == {Qt.TextFormat.PlainText}
    assert "&lt;img" in person.page.findings.list.topLevelItem(0).toolTip(1)


def test_everything_has_a_name_is_reached_by_keyboard_and_fits_1280_by_720(example):
    def controls():
        widgets = (person.dialog or person.window).findChildren(QWidget)
        return [widget for widget in widgets if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus]

    def unnamed():
        own = (w for w in controls() if not w.objectName().startswith("qt_") and not w.accessibleName())
        return [widget for widget in own if not (isinstance(widget, QAbstractButton) and widget.text())]

    person = example("Parcel post")
    person.press("F5")
    for keys in ("Ctrl+H", "Ctrl+4", "Ctrl+3", "Ctrl+2", "Ctrl+1", "Ctrl+,", "Ctrl+T", "Ctrl+E", "Ctrl+Shift+O", "F1"):
        person.press(keys)
        assert unnamed() == []
        needed = (person.dialog or person.window).minimumSizeHint()
        assert needed.width() <= 1280 and needed.height() <= 660
        if person.dialog:
            person.press("Esc")
    reached = []
    for _ in range(4):
        person.press("F6")
        reached.append(QApplication.focusWidget().accessibleName())
    assert sorted(reached) == ["Findings", "JavaScript editor", "Modules and functions", "Python editor"]


def test_the_doctor_is_in_the_window(start, monkeypatch):
    monkeypatch.setenv("WORKBENCH_NODE", "/no/node")
    person = start()
    person.choose("doctor")
    assert "Faulty: /no/node is not a program" in person.says() and "with pytest" in person.says()


def test_no_two_commands_share_a_key(qapp):
    keys = Counter(QKeySequence(key).toString() for command in COMMANDS.values() for key in command.keys.split())
    letters = Counter((menu, item.text.partition("&")[2][0].lower()) for menu in MENUS for item in MENUS[menu] if item)
    assert "" not in keys and max(keys.values()) == 1
    assert [letter for letter, count in letters.items() if count > 1] == []


def luminance(name):
    parts = (((part + 0.055) / 1.055) ** 2.4 if part > 0.04045 else part / 12.92 for part in QColor(name).getRgbF()[:3])
    return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), parts, strict=True))


@pytest.mark.parametrize("palette", PALETTES.values())
def test_all_text_has_the_contrast_that_wcag_asks(palette):
    inks = ["text", "muted", "good", "bad", "doubt", "keyword", "constant", "definition", "string", "number", "comment"]
    for ink, ground in [*product(inks, ("base", "window")), ("text", "selection"), ("on_accent", "accent")]:
        darker, lighter = sorted(luminance(palette[name]) for name in (ink, ground))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (ink, ground)


def test_colours_follow_the_system_until_one_is_chosen(start):
    person, hints = start(), QApplication.styleHints()
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert theme().name == "dark"
    person.choose("theme_light")
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert theme().name == "light"


@pytest.mark.parametrize(
    ("words", "variables", "said"),
    [
        ([], {}, "There is no display"),
        (["gui"], {"QT_QPA_PLATFORM": "xcb"}, "The display (none is set) does not answer"),
        (["gui"], {"QT_QPA_PLATFORM": "nonsense"}, "Unset that variable"),
        (["gui", "nowhere"], {"QT_QPA_PLATFORM": "offscreen"}, "nowhere does not exist"),
    ],
)
def test_a_window_that_cannot_open_says_why(words, variables, said):
    bare = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    done = subprocess.run([*COMMAND, *words], env={**bare, **variables}, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and said in done.stderr and len(done.stderr.splitlines()) == 1


def test_a_missing_library_is_named_with_its_package():
    error = display.missing_libraries({"libc.so.6": "libc6", "libabsent.so.9": "libabsent9"})
    assert "missing: libabsent.so.9." in str(error) and "`sudo apt install libabsent9`" in str(error)


@pytest.mark.parametrize("imported", ["part.py", "part.mjs"])
def test_two_files_are_no_longer_the_same_once_what_they_import_changes(start, project, imported):
    project.write("a.py", "from part import N\nprint(N)\n")
    project.write("a.mjs", 'import { N } from "./part.mjs";\nconsole.log(N);\n')
    project.write("part.py", "N = 1\n")
    project.write("part.mjs", "export const N = 1;\n")
    person = start()
    drop(person, project.folder / "a.py", project.folder / "a.mjs")
    person.press("F5")
    assert person.verdict == "Same"
    project.write(imported, (project.folder / imported).read_text().replace("1", "2"))
    person.until(lambda: f"{imported} changed" in person.says())


def test_a_place_that_is_still_opening_gives_way_to_the_next(start, project, monkeypatch):
    monkeypatch.setattr(basic, "SLICE_SECONDS", 0)
    locations = [folder_location(project.write(f"{name}/lib.py", "x = 1\n").parent.absolute())[0] for name in "ab"]
    person = start()
    for location in locations:
        person.window.open(location)
        assert person.page is None
    person.wait()
    assert [page.session.location for page in person.window.findChildren(ProjectPage)] == locations[1:]
