"""Nothing typed is lost, and files keep their form."""

import os
import subprocess
import sys

import pytest
from helpers import ROOT
from person import rows
from PySide6.QtWidgets import QApplication

PYTHON = "def f(x):\n    return x * 2\n"
PORT = "export function f(x) {\n  return x * 3;\n}\n"


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfdef f(x):\r\n\treturn x * 2\r\n",
        b"# coding: latin-1\ndef f(x):\n    return x * 2  # caf\xe9\xa0!",
        "def f(x):\r\n    '''\u2028\u2029\xa0😀'''\n    return x * 2\r\n\n".encode(),
        "\ufeff\ufeffdef f(x):\n    return x * 2  # \ufde0\ufdef\ufde4\ufdd0\ufffe\n".encode(),
        b"# coding: cp932\n# \x87\x90 \x81\xe0\ndef f(x):\n    return x * 2  # \xfb\xfc\x87\x9a\n",
    ],
)
def test_saving_changes_only_what_was_typed(opened, project, data):
    person = opened(data, PORT)
    person.retype(person.python, "* 2", "* 3")
    person.press("Ctrl+S")
    assert (project.folder / "lib.py").read_bytes() == data.replace(b"* 2", b"* 3")
    assert not person.window.isWindowModified()


@pytest.mark.parametrize("typed", ["* 20", "*2"])
def test_saving_keeps_hard_links(opened, project, typed):
    person = opened(PYTHON, PORT)
    os.link(project.folder / "lib.mjs", other := project.folder / "other name")
    person.retype(person.port, "* 3", typed)
    person.press("Ctrl+S")
    assert other.read_text() == PORT.replace("* 3", typed) and other.samefile(project.folder / "lib.mjs")


def test_text_that_cannot_be_saved_stays_and_stops_both_check_and_close(opened):
    person = opened(b"# coding: ascii\n" + PYTHON.encode(), PORT)
    person.python.editor.appendPlainText("# €")
    person.press("F5")
    assert "line 5 has '\\u20ac', which ascii cannot hold" in person.says() and person.session.report is None
    person.press("Ctrl+Q")
    person.click("Save")
    assert person.window.isVisible() and person.python.file.modified


def test_closing_asks(opened, project):
    person = opened(PYTHON, PORT)
    person.retype(person.port, "3", "2")
    person.press("Ctrl+Q")
    person.click("Cancel")
    assert person.window.isVisible() and (project.folder / "lib.mjs").read_text() == PORT
    person.press("Ctrl+Q")
    person.click("Save")
    assert not person.window.isVisible() and "x * 2" in (project.folder / "lib.mjs").read_text()


def test_a_change_on_disk_is_offered_and_never_overwritten_unasked(opened, project):
    person = opened(PYTHON, PORT)
    project.write("lib.mjs", PORT.replace("3", "4"))
    person.until(lambda: "changed on disk" in person.says())
    person.click("Reload")
    assert "x * 4" in person.port.file.text

    person.retype(person.port, "4", "5")
    project.write("lib.mjs", PORT.replace("3", "6"))
    person.press("Ctrl+S")
    assert "x * 6" in (project.folder / "lib.mjs").read_text()
    person.click("Keep my version")
    person.press("Ctrl+S")
    assert "x * 5" in (project.folder / "lib.mjs").read_text()
    theirs = project.ask("history", "list", "lib.mjs")[1]["entries"][1]
    assert "x * 6" in project.ask("history", "show", theirs["id"])[1]["text"]


def test_a_killed_window_s_typing_comes_back(opened, start, project):
    opened(PYTHON, PORT).press("Ctrl+Q")
    script = (
        "import os, sys; from pathlib import Path; from PySide6.QtWidgets import QApplication; app = QApplication([])\n"
        "from person import Person; person = Person(Path.cwd()); person.retype(person.port, '3', '2 /* typed */')\n"
        "home = Path(os.environ['WORKBENCH_HOME'])\n"
        "person.until(lambda: any('typed */' in file.read_text() for file in home.glob('drafts/*/*.json')))\n"
        "os.kill(os.getpid(), 9)"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], env={**os.environ, "PYTHONPATH": str(ROOT / "tests")}).returncode
        == -9
    )
    person = start()
    assert "2 /* typed */" in person.port.file.text and "recovered" in person.says()
    assert (project.folder / "lib.mjs").read_text() == PORT
    assert "typed" not in start().port.file.text  # A living window's drafts are its own.
    person.click("Discard them")
    assert person.port.file.text == PORT
    person.press("Ctrl+Q")
    assert "recovered" not in start().says()


def test_layout_files_and_theme_come_back(example, start):
    person = example("Parcel post")
    person.click_row(person.page.tree.tree, "Order.postage")
    person.page.splitters[1].setSizes([300, 340])
    sizes = person.page.splitters[1].sizes()
    person.choose("theme_dark")
    person.press("Ctrl+4")
    person.press("Ctrl+Q")
    again = start()
    assert (again.python.name, again.python.editor.line, again.port.name) == ("parcels/orders.py", 22, "js/orders.mjs")
    assert again.page.splitters[1].sizes() == sizes and again.page.history.isVisible()
    assert again.window.palette().base().color().lightness() < 60
    again.press("Ctrl+W")
    again.click("parcel_post")
    assert again.python.name == "parcels/orders.py"


@pytest.mark.parametrize(
    "kept", ["{", "[1]", '{"open": true, "zoom": "x", "places": {"7": 1}, "splitters": [3], "theme": "?"}']
)
def test_a_damaged_layout_file_gives_the_welcome_page(start, project, monkeypatch, kept):
    monkeypatch.setenv("WORKBENCH_HOME", str(project.folder))
    project.write("window.json", kept)
    assert "Open a folder" in start().says()


def test_keys_go_only_where_the_user_is(opened):
    person = opened(PYTHON, "// Port.\n" + PORT)
    person.select(person.port, "Port")
    person.press("F5", wait=False)
    person.type("Still")
    person.wait()
    person.type(" typing")
    assert person.port.file.text == "// Still typing.\n" + PORT and "From an earlier check" in person.says()
    assert ["f", "unchecked"] in rows(person.page.tree.tree)
    person.press("F4")
    assert person.port.editor.line == 3
    QApplication.clipboard().setText("pasted")
    person.page.tree.tree.setFocus()
    person.press("Ctrl+V")
    assert "pasted" not in person.port.file.text + person.python.file.text


def test_a_deleted_or_read_only_file_is_not_written_unasked(opened, project):
    person, port = opened(PYTHON, PORT), project.folder / "lib.mjs"
    person.retype(person.port, "3", "2")
    port.unlink()
    person.press("F5")
    assert not port.exists() and "gone from the disk" in person.says()
    project.write("lib.mjs", PORT)
    port.chmod(0o444)
    person.until(lambda: "gone from the disk" not in person.says())
    person.press("Ctrl+S")
    assert port.read_text() == PORT and "is read-only" in person.says()
