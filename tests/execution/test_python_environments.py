"""Which interpreter runs the user's code, and what the reports say about it."""

import sys
import venv
from pathlib import Path

import pytest

from workbench.execution.python_environments import PythonInterpreter, find_python

WORKSPACE = '[tool.uv.workspace]\nmembers = ["packages/*"]\nexclude = ["packages/legacy"]\n'


@pytest.fixture(autouse=True)
def deactivate_environments(monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "UV_PROJECT_ENVIRONMENT"):
        monkeypatch.delenv(name, raising=False)


def create_environment(directory):
    venv.create(directory, symlinks=True)
    return str(directory / "bin/python")


def create_member(project, name, workspace=WORKSPACE):
    project.write("pyproject.toml", workspace)
    project.write(f"{name}/pyproject.toml", "")
    return project.write(f"{name}/src/lib.py", "")


@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "CONDA_PREFIX"])
def test_activated_environment_yields_only_to_that_of_the_project(project, monkeypatch, variable):
    source = project.write("lib.py", "")
    activated = create_environment(project.folder / "activated")
    monkeypatch.setenv(variable, str(project.folder / "activated"))
    assert find_python(None, [source]) == PythonInterpreter(activated, variable)
    local = create_environment(project.folder / ".venv")
    assert find_python(None, [source]) == PythonInterpreter(local, "project")
    assert find_python(Path("activated"), [source]) == PythonInterpreter(activated, "chosen")


def test_virtual_environment_comes_before_conda_unless_it_is_deleted_or_the_workbench_s_own(project, monkeypatch):
    for variable, name in (("VIRTUAL_ENV", "virtual"), ("CONDA_PREFIX", "conda")):
        create_environment(project.folder / name)
        monkeypatch.setenv(variable, str(project.folder / name))
    assert find_python(None, [project.folder]).origin == "VIRTUAL_ENV"
    for directory in (project.folder / "deleted", sys.prefix):
        monkeypatch.setenv("VIRTUAL_ENV", str(directory))
        assert find_python(None, [project.folder]).origin == "CONDA_PREFIX"
    monkeypatch.setenv("CONDA_DEFAULT_ENV", "base")
    assert find_python(None, [project.folder]) == PythonInterpreter(sys.executable, "workbench")


@pytest.mark.parametrize(
    ("member", "workspace", "origin"),
    [
        ("packages/shop", WORKSPACE, "uv workspace"),
        ("packages/shop", '[tool.uv.workspace]\nmembers = ["./packages/shop/"]', "uv workspace"),
        ("packages/legacy", WORKSPACE, "workbench"),
        ("tools/shop", WORKSPACE, "workbench"),
        ("packages/shop", "", "workbench"),
        ("packages/shop", "[tool.uv.workspace]\nmembers = 3", "workbench"),
        ("packages/shop", "not TOML", "workbench"),
    ],
)
def test_only_members_use_the_environment_of_a_uv_workspace(project, member, workspace, origin):
    create_environment(project.folder / ".venv")
    assert find_python(None, [create_member(project, member, workspace)]).origin == origin


@pytest.mark.parametrize("is_absolute", [False, True])
def test_uv_project_environment_is_relative_to_the_workspace_root(project, monkeypatch, is_absolute):
    create_environment(project.folder / ".venv")
    expected = create_environment(project.folder / "build/env")
    monkeypatch.setenv("UV_PROJECT_ENVIRONMENT", str(project.folder / "build/env") if is_absolute else "build/env")
    assert find_python(None, [create_member(project, "packages/shop")]).path == expected


def test_reports_name_the_interpreter(project, monkeypatch):
    project.write("lib.py", "print(1)")
    project.write("port.mjs", "console.log(1);")
    command = "pinpoint", "lib.py", "port.mjs"
    assert f"the workbench's own, {sys.executable}" in project.run(*command).stdout
    assert project.ask(*command)[1]["python"] == {"path": sys.executable, "origin": "workbench"}
    assert "the workbench's own" in str(project.ask("doctor")[1])
    activated = create_environment(project.folder / "activated")
    monkeypatch.setenv("VIRTUAL_ENV", str(project.folder / "activated"))
    assert "workbench's own" not in project.run(*command).stdout
    assert project.ask(*command)[1]["python"] == {"path": activated, "origin": "VIRTUAL_ENV"}
