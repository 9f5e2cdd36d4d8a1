"""`translate --plan` lists what keeps a port from loading."""

import venv
from pathlib import Path

import pytest

BROKEN_PACKAGE = {
    "shapes/__init__.py": "from .units import SCALE\n",
    "shapes/units.py": "import sys\n\nSCALE = int('not a number')\n",
    "plugins/__init__.py": """
        from importlib import import_module
        def __getattr__(name):
            return getattr(import_module("." + name.lower(), __name__), name)
    """,
    "plugins/model.py": "from ._native import Model\n",
    "plugins/_native.so": "",
    "fine.py": "LIMIT = 3\n",
}


@pytest.fixture
def plan(project):
    venv.create(project.folder / ".venv", symlinks=True)
    packages = next((project.folder / ".venv").glob("lib/*/site-packages"))
    for name, text in BROKEN_PACKAGE.items():
        project.write(packages / name, text)

    def plan(source, *words):
        return project.ask("translate", project.write("lib.py", source), "--plan", *words)

    return plan


@pytest.mark.parametrize(
    ("source", "line"),
    [("import os\nfrom shapes import SCALE\nx = SCALE", 2), ("import shapes\n\nx = shapes.SCALE", 3)],
)
def test_dependency_that_fails_is_listed_with_its_own_line(project, plan, source, line):
    status, answer = plan(source)
    (failure,) = answer["load_failures"]
    assert (status, failure["file"], failure["line"], failure["what"]) == (1, "lib.py", line, "shapes.SCALE")
    assert failure["error"].startswith("ValueError") and failure["chain"][-1].endswith("shapes/units.py:3")
    assert "Does not load:\n  lib.py:" in project.run("translate", "lib.py", "--plan").stdout


def test_member_that_a_package_takes_from_its_compiled_part_on_demand(plan):
    status, answer = plan("from plugins import Model\nclass User(Model):\n    name: str")
    assert (status, [failure["what"] for failure in answer["load_failures"]]) == (1, ["plugins.Model"])


def test_imports_that_work_or_are_not_taken_are_clear(plan):
    source = """
        import os, string
        from typing import TYPE_CHECKING
        from fine import LIMIT
        if TYPE_CHECKING:
            from shapes import SCALE
        FLAGS = os.O_BINARY if os.name == "nt" else 0
        def shorten(text):
            return string.capwords(text)[:LIMIT]
    """
    status, answer = plan(source)
    assert (status, answer["load_failures"], answer["load_error"]) == (0, [], None)
    assert not list(Path().glob("*.mjs"))


def test_own_modules_are_loaded_only_with_tests(project, plan):
    project.write("sibling.py", "import fine\nraise SystemError('only when it runs')")
    assert plan("import sibling\nraise SystemError('only when it runs')")[1]["load_failures"] == []
    project.write("calls.py", "import lib\nassert lib.get_size() == 1")
    source = "import sys\nSIZE = len([sys.modules['__main__'].__file__])\ndef get_size():\n    return SIZE"
    status, answer = plan(source, "--tests", "calls.py")
    assert (status, [(failure["file"], failure["line"]) for failure in answer["load_failures"]]) == (1, [("lib.py", 2)])


def test_plan_without_node_says_that_nothing_was_loaded(plan):
    status, answer = plan("from fine import LIMIT\nx = LIMIT", "--node", "no-such-node")
    assert status == 0 and "no-such-node is not a program" in answer["load_error"]
