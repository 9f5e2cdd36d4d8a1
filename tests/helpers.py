"""Lets a test read like what a user does: write some files, check them, look at the report."""

import json
import os
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from textwrap import dedent

import click

from workbench.commands import translate as translating
from workbench.control import Control
from workbench.execution.options import RunOptions
from workbench.execution.subject import subject_of
from workbench.llm.worker import Completion
from workbench.pinpoint.check import check_port
from workbench.pinpoint.options import Options
from workbench.project.migration import GivenFiles
from workbench.repair.job import repair
from workbench.syntax.files import SourceFile
from workbench.syntax.program import javascript_program, python_program

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "workbench"]
WRONG = "// wrong"


def code(text):
    return dedent(text).lstrip("\n")


def python_of(text):
    return python_program(Path("a.py"), [SourceFile(Path("a.py"), code(text))])


def javascript_of(text):
    return javascript_program(Path("a.js"), [SourceFile(Path("a.js"), code(text))])


def marked(text):
    """The numbers of the lines that a test has marked as wrong."""
    return [number for number, line in enumerate(code(text).split("\n"), 1) if WRONG in line]


def options(**given):
    if "WORKBENCH_TEST_PYTHON" in os.environ:  # Runs the suite's users' code in another interpreter.
        given.setdefault("python", Path(os.environ["WORKBENCH_TEST_PYTHON"]))
    given.setdefault("explores", False)  # Seconds for each check, which only the tests of exploring spend.
    run = {field.name: given.pop(field.name) for field in fields(RunOptions) if field.name in given}
    return Options(RunOptions(**run), **given)


def translate(source, target, model=None, tests=None, options=None, control=None, choices=None):
    files = GivenFiles(source, target, tests, options)
    return translating.translate(files, control or Control(), source, target, model, choices)


def leaves(command, words):
    """Each command under it, with its full name."""
    if not isinstance(command, click.Group):
        return [(" ".join(words), command)]
    return [
        leaf for name in command.list_commands(None) for leaf in leaves(command.get_command(None, name), [*words, name])
    ]


class Scripted:
    """A model with one answer, for testing what goes on around it."""

    name = "scripted"

    def __init__(self, text, cut_off=False):
        self.completion, self.prompts = Completion(text, cut_off), []

    def complete(self, prompt, control):
        self.prompts.append(prompt)
        return self.completion


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else code(text).encode())
        return Path(name)

    def check(self, python, javascript, tests=None, /, *, target="port.mjs", **given):
        """The tests get `from lib import *` put before them."""
        suite = tests and self.write("test_lib.py", "from lib import *\n" + code(tests))
        return check_port(self.write("lib.py", python), self.write(target, javascript), suite, options(**given))

    def assert_same(self, python, javascript, tests, /, **given):
        report = self.check(python, javascript, tests, **given)
        assert (report.verdict, report.findings, report.skipped, report.notes) == ("same", (), (), ())
        return report

    def assert_located(self, python, javascript, tests, /, **given):
        """The first finding's first line is one that is marked as wrong."""
        report = self.check(python, javascript, tests, **given)
        assert report.verdict == "differs"
        assert report.findings[0].target_lines[0] in marked(javascript), report.findings[0]
        return report.findings[0]

    def repair(self):
        """Of the files that `check` wrote."""
        files = (self.folder / name for name in ("lib.py", "port.mjs", "test_lib.py"))
        return repair(subject_of(*files), options(), Control())

    def run(self, *words, **given):
        return subprocess.run([*COMMAND, *map(str, words)], cwd=self.folder, capture_output=True, text=True, **given)

    def ask(self, *words):
        done = self.run(*words, "--json")
        return done.returncode, json.loads(done.stdout)
