"""Published packages in the window, from the sdist to the export: the time from save to verdict, and the stalls.

xvfb-run -a .venv/bin/python tests/benchmarks/window_packages.py FOLDER [PICTURES]

FOLDER holds sqlparse-0.6.1.tar.gz and mistune-3.4.0.tar.gz, from PyPI.
"""

import gc
import os
import random
import re
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parent.parent))
from person import Person
from window import Stalls

EDITS = 3


def editable_lines(person):
    """The `return` statements that the tests reach, each with its file."""
    session = person.session
    for module in (module for module in session.overview.modules if module.has_port):
        unreached = session.report.unreached_target.get(module.port, ())
        for number, text in enumerate((session.location.root / module.port).read_text().split("\n"), 1):
            if number not in unreached and re.fullmatch(r" +return .{8,};", text):
                yield module.port, number


def edit_and_save(person, port, line):
    """Seconds to the first answer and to the verdict, after a line is made to return nothing."""
    person.page.show_code(port, line)
    person.wait()
    person.port.editor.setFocus()
    person.type("return null; // ")
    began, session = time.perf_counter(), person.session
    person.press("Ctrl+S", wait=False)
    person.until(lambda: session.quick_answer or not session.activity)
    first, answer = time.perf_counter() - began, session.quick_answer
    person.until(lambda: not session.activity)
    last = time.perf_counter() - began
    print(f"    {port}:{line}: {first:.2f} s to {answer}; {last:.1f} s to {person.verdict}")
    return first, last


def undo(person):
    person.port.editor.setFocus()
    while "return null; // " in person.port.file.text:
        person.press("Ctrl+Z", wait=False)
    person.press("Ctrl+S")
    assert person.verdict == "Same", person.says()


def measure(archive, pictures):
    person, stalls, times = Person(), Stalls(), []
    person.patience = 900
    gc.freeze()  # As the application does.

    def picture(name):
        if pictures:
            person.window.grab().save(f"{pictures}/{archive.name.partition('-')[0]}-{name}.png")

    def translate():
        person.click("Translate…")
        person.click("Translate")

    def export():
        person.click("Export")
        person.click("Export")
        assert "The package is in" in person.says(), person.says()

    def move_about():
        for keys in ("Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+M", "Ctrl+M", "Ctrl+1"):
            person.press(keys)

    stalls.during("dropping it, and the plan", lambda: person.drop(archive))
    picture("plan")
    stalls.during("translating", translate)
    picture("overview")
    print(f"    {person.verdict}: {person.window.bars.detail.text()}")
    person.choose("check_on_save")
    for place in random.Random(0).sample(list(editable_lines(person)), EDITS):
        stalls.during("an edit and its check", lambda place=place: times.append(edit_and_save(person, *place)))
        picture("finding")
        stalls.during("the panels and the overview", move_about)
        person.page.show_code(place[0])
        undo(person)
    stalls.during("exporting", export)
    first, last = map(statistics.median, zip(*times, strict=True))
    print(f"  median from save: {first:.2f} s to the first answer, {last:.1f} s to the verdict")
    person.leave()


if __name__ == "__main__":
    application = QApplication([])
    for archive in sorted(Path(sys.argv[1]).glob("*.tar.gz")):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["WORKBENCH_HOME"] = f"{scratch}/home"
            print(f"{archive.name}; the longest stall in:")
            measure(Path(shutil.copy(archive, scratch)), next(iter(sys.argv[2:]), None))
