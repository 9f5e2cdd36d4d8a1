"""A translation replaces what a person wrote only when it is asked to."""

from pathlib import Path

import pytest
from helpers import Scripted, translate

from workbench.errors import InputError
from workbench.translate.by_rules import Choices
from workbench.translate.edits import WRITTEN_FILE

PYTHON = "def half(n):\n    '''\n    >>> half(4)\n    2\n    '''\n    return n // 2\n"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("in_project", [False, True])
def test_an_edited_port_stays_and_an_untouched_one_is_replaced(project, in_project):
    source, port = project.write("lib.py", PYTHON), Path("js/lib.mjs")
    words = ["translate", source, *["-o", port] * (not in_project)]
    if in_project:
        project.run("init", "--javascript")
    assert project.run(*words).returncode == 0
    port.write_bytes(port.read_bytes().replace(b"\n", b"\r\n"))
    source.write_text(PYTHON.replace("n // 2", "n >> 1"))
    assert project.run(*words).returncode == 0
    port.write_text(port.read_text() + "// mine\n")
    before = contents("js")
    status, said = project.ask(*words)
    assert (
        (status, contents("js")) == (2, before) and "edited by hand" in said["error"] and "--replace" in said["error"]
    )
    status, said = project.ask(*words, "--replace")
    assert status == 0 and "// mine" not in port.read_text()
    if in_project:
        mine = project.ask("history", "list", port)[1]["entries"][1]
        assert "// mine" in project.run("history", "show", mine["id"]).stdout
        Path("js", WRITTEN_FILE).unlink()
        source.write_text(PYTHON)
        assert project.run(*words).returncode == 0
    else:
        assert "// mine" in Path(said["backup"]).read_text()


def test_a_model_replaces_neither_a_hand_written_port_nor_an_edited_function(project):
    source, port = project.write("lib.py", PYTHON), project.write("lib.mjs", "export const half = (n) => n >> 1;")
    model = Scripted("function half(n) {\n  return Math.floor(n / 2);\n}")
    with pytest.raises(InputError, match="by hand"):
        translate(source, port, model)
    assert not model.prompts
    port.unlink()
    translate(source, port, model)
    port.write_text(port.read_text().replace("Math.floor", "Math.trunc"))
    source.write_text(PYTHON.replace("n // 2", "n >> 1"))
    model = Scripted("function half(n) {\n  return n >> 1;\n}")
    for choices in (None, Choices("rules")):
        with pytest.raises(InputError, match="by hand"):
            translate(source, port, model, choices=choices)
    assert "Math.trunc" in translate(source, port, model, choices=Choices("model", replace=True)).backup.read_text()


def test_a_helper_module_of_an_earlier_release_is_not_replaced_under_its_ports(project):
    project.write("first.py", "def add(a, b):\n    return a + b\n")
    project.write("second.py", "def subtract(a, b):\n    return a - b\n")
    project.ask("translate", "first.py", "-o", "js/first.mjs", "--no-explore")
    helper_module = project.folder / "js" / "py-helpers.mjs"
    text = helper_module.read_text().replace('"helpers": [', '"helpers": ["removedHelper", ', 1)
    helper_module.write_text(text)
    status, answer = project.ask("translate", "second.py", "-o", "js/second.mjs", "--no-explore")
    assert status == 2 and "an earlier release wrote" in answer["error"]
    assert helper_module.read_text() == text
