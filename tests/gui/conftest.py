import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from person import Person
from PySide6.QtWidgets import QApplication

from workbench.gui.window import Window
from workbench.project.project import Project


@pytest.fixture
def start(qtbot):
    """Starts a window. pytest-qt fails the test if one of its slots raises."""
    people = []

    def begin(path=None, **given):
        people.append(Person(path, **given))
        return people[-1]

    yield begin
    for person in people:
        person.leave()
    assert not [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, Window)]


@pytest.fixture
def example(start):
    def begin(title):
        person = start()
        person.click(title)
        return person

    return begin


@pytest.fixture
def opened(start, project):
    """A window on a folder with a module, its port and its tests."""

    def begin(python, javascript, tests="def test_it():\n    assert f(2) is not None\n"):
        project.write("lib.py", python)
        project.write("lib.mjs", javascript)
        project.write("test_lib.py", "from lib import *\n" + tests)
        Project.create(project.folder, target=".").database.close()
        return start(project.folder)

    return begin
