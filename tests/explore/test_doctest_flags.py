"""Doctests that run without pytest have the flags of the user's pytest configuration."""

import pytest
from helpers import options

from workbench.errors import InputError, PythonFailedError
from workbench.execution.pytest_configuration import read_doctest_flags
from workbench.pinpoint.check import check_port

SOURCE = 'def pair(number):\n    """\n    >>> pair(1)\n    [1,   0.333]\n    """\n    return [number, number / 3]\n'
PORT = "export const pair = (number) => [number, number / 3];\n"
FLAGS = ["NORMALIZE_WHITESPACE", "NUMBER"]
INI = "[pytest]\ndoctest_optionflags = NORMALIZE_WHITESPACE NUMBER\n"
CONFIGURATIONS = {
    "pytest.ini": INI,
    ".pytest.ini": INI.replace("NUMBER", '"NUMBER"'),
    "tox.ini": "[testenv]\ncommands = pytest %s\n" + INI,
    "setup.cfg": "[tool:pytest]\ndoctest_optionflags =\n    NORMALIZE_WHITESPACE\n    NUMBER\n",
    "pytest.toml": f"[pytest]\ndoctest_optionflags = {FLAGS}\n",
    "pyproject.toml": '[tool.pytest.ini_options]\ndoctest_optionflags = "NORMALIZE_WHITESPACE NUMBER"\n',
    "src/pyproject.toml": f"[tool.pytest]\ndoctest_optionflags = {FLAGS}\n",
}


def read_flags(project):
    return list(read_doctest_flags([str(project.folder / "src" / "lib.py")]).names)


@pytest.mark.parametrize("prefix", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_each_file_is_read(project, name, prefix):
    project.write(name, prefix + CONFIGURATIONS[name].replace("\n", "\r\n").encode())
    assert read_flags(project) == FLAGS


def test_the_nearest_file_that_configures_pytest_counts(project):
    project.write("tox.ini", INI)
    project.write("src/pyproject.toml", '[project]\ndependencies = ["pytest"]\n')
    assert read_flags(project) == FLAGS
    project.write("src/pytest.ini", "")
    assert read_flags(project) == ["ELLIPSIS"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("pytest.ini", "flags"), ("pytest.toml", "[pytest"), ("pytest.toml", "[pytest]\ndoctest_optionflags = 3")],
)
def test_a_damaged_file_is_named(project, name, text):
    project.write(name, text)
    with pytest.raises(InputError, match=name):
        read_flags(project)


@pytest.mark.parametrize("tests_name", ["lib.py", "usage.txt"])
def test_the_flags_decide_whether_doctests_pass(project, tests_name):
    project.write("usage.txt", ">>> from lib import pair\n>>> pair(2)\n[2,\n 0.67]\n")
    paths = project.write("lib.py", SOURCE), project.write("lib.mjs", PORT), project.folder / tests_name
    with pytest.raises(PythonFailedError):
        check_port(*paths, options())
    project.write("pytest.ini", INI)
    assert check_port(*paths, options()).verdict == "same"


def test_a_project_records_again_when_the_flags_change(project):
    project.write("src/lib.py", SOURCE + 'def two():\n    """\n    >>> two()\n    2\n    """\n    return 2\n')
    project.write("js/lib.mjs", PORT.replace("/ 3", "/ 4") + "export const two = () => 2;\n")
    project.write("workbench.toml", 'sources = ["src"]\ntarget = "js"\n')
    assert project.ask("pinpoint")[1]["findings"] == []
    project.write("src/pytest.toml", CONFIGURATIONS["pytest.toml"])
    assert project.ask("pinpoint")[1]["findings"][0]["call"] == "pair(1)"
