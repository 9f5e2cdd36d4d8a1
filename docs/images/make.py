"""Makes the pictures of the window that the docs show, at 1280 by 720.

xvfb-run -a -s "-screen 0 2560x1600x24" .venv/bin/python docs/images/make.py sqlparse-0.6.1.tar.gz

The sdist is from PyPI.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent.parent / "tests"))
from person import Person  # noqa: E402


def take(person, name):
    person.page.banner.hide()
    person.choose(f"theme_{name.rpartition('-')[2]}")
    person.window.grab().save(str(HERE / f"{name}.png"))


def example(person):
    person.click("Parcel post")
    person.press("F5")
    take(person, "finding-light")
    for keys in ("Shift+F4", "Alt+Left", "Alt+Left", "Alt+Left"):
        person.press(keys)
    take(person, "steps-dark")
    person.press("Shift+F8")
    take(person, "review-light")
    person.click("Cancel")


def package(person, archive):
    person.drop(archive)
    take(person, "plan-light")
    person.click("Translate…")
    person.click("Translate")
    port = person.session.location.root / "js/filters/output.mjs"
    port.write_text(port.read_text().replace("count, 1", "count, 2", 1))
    person.press("F5")
    take(person, "overview-dark")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WORKBENCH_HOME=home, QT_SCALE_FACTOR="1.5")
        application = QApplication([])
        person = Person(typos=True)
        person.patience = 900
        example(person)
        for given in sys.argv[1:]:
            package(person, Path(shutil.copy(given, home)))
        person.leave()
