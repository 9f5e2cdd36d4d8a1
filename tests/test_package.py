"""The project as a whole: its layers, its docs and its package."""

import ast
import re
import shutil
import subprocess
import sys
import sysconfig
import venv

import click
import pytest
from helpers import ROOT, leaves
from javascript_tools import complaints

import workbench
from workbench.cli.main import workbench as commands

LAYERS = [
    "syntax",
    "llm",
    "naturalness",
    "mapping",
    "execution",
    "pinpoint",
    "explore",
    "translate",
    "repair",
    "polish",
    "project",
    "commands",
    "gui",
    "cli",
]
MANUAL = "\n".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))


def test_imports_run_one_way():
    for file in (ROOT / "workbench").glob("*/**/*.py"):
        layer = file.relative_to(ROOT / "workbench").parts[0]
        for node in ast.walk(ast.parse(file.read_text())):
            parts = (node.module or "").split(".") if isinstance(node, ast.ImportFrom) else []
            if parts[:1] == ["workbench"] and parts[1:2] and parts[1] in LAYERS:
                assert LAYERS.index(parts[1]) <= LAYERS.index(layer), file


@pytest.mark.parametrize(("name", "command"), leaves(commands, ["workbench"]))
def test_every_command_and_option_is_documented(name, command):
    options = [option for option in command.params if isinstance(option, click.Option)]
    assert command.help and name in MANUAL
    assert "--json" in [option.opts[-1] for option in options]
    assert [option.opts for option in options if not option.help or f"{option.opts[-1]}" not in MANUAL] == []


def test_public_functions_are_listed_and_exist():
    listed = re.findall(r"^\| `workbench\.(\w+)", MANUAL, re.MULTILINE)
    assert sorted(listed) == sorted(workbench.__all__)
    assert all(callable(getattr(workbench, name)) for name in listed)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installs_and_works_outside_the_checkout(tmp_path, route):
    def run(*words, **given):
        return subprocess.run(
            list(map(str, words)), capture_output=True, text=True, **{"check": True, "cwd": tmp_path, **given}
        )

    copy, place = tmp_path / "copy", tmp_path / "environment"
    shutil.copytree(
        ROOT,
        copy,
        ignore=shutil.ignore_patterns(".*", "build", "*.so", "*.egg-info", "__pycache__", "*.gguf", "node_modules"),
    )
    if route == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, copy)  # By way of the source distribution.
        package = next(tmp_path.glob("*.whl"))
    else:
        for words in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "all"],
        ):
            run("git", *words, cwd=copy)
        package = f"git+{copy.as_uri()}"
    venv.create(place)
    run(sys.executable, "-m", "pip", "--python", place / "bin/python", "install", "--no-deps", package)
    shutil.rmtree(copy)
    packages = next(place.glob("lib/*/site-packages"))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    example = packages / "workbench/resources/examples/shift_rota"
    done = run(
        place / "bin/workbench", "pinpoint", "rota.py", "rota.mjs", "--tests", "test_rota.py", cwd=example, check=False
    )
    assert "--> rota.mjs:9" in done.stdout
    run(
        place / "bin/workbench",
        "translate",
        example / "rota.py",
        "-o",
        "rota.ts",
        "--tests",
        example / "test_rota.py",
        "--no-explore",
    )
    export = ["export", example / "rota.py", "rota.ts", "--tests", example / "test_rota.py", "-o", "package"]
    run(place / "bin/workbench", *export)
    assert complaints(tmp_path / "package")["prettier"] == ""
    assert "smollm2" in run(place / "bin/workbench", "models", "list").stdout
