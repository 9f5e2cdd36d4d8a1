"""Runs a program in CPython and as a port."""

import re
import subprocess
import sys

import pytest

from workbench.execution.runtimes import find_node
from workbench.syntax.files import read_source
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.port import CompilerSettings, translate_modules
from workbench.translate.compiler.specialise import facts
from workbench.translate.compiler.specialise.passes import PASSES


def pair_with_versions(programs, get_name):
    """Return a parameter for each program and each tested version that can run it: `x_py315.py` needs 3.15."""
    return [
        pytest.param(program, version, id=f"{get_name(program)}-{version}")
        for program in programs
        for version in ("3.11", "3.15")
        if int(version[2:]) >= int((re.findall(r"_py3(\d+)$", program.stem) or [0])[0])
    ]


def capture_lines(*command):
    process = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert process.returncode == 0, process.stderr
    return process.stdout.split("\n")


def run_python(python, source):
    return capture_lines(python, "-P", "-X", "utf8", source)


def run_port(port):
    return capture_lines(find_node(None).path, port.target)


def write_port(source, output_directory, python=sys.executable, passes=PASSES, import_path=(), suffix=".mjs"):
    target, helpers = output_directory / f"port{suffix}", output_directory / "py-helpers.mjs"
    settings = CompilerSettings(Interpreter(python, import_path), facts.Tested(is_run=True), passes=passes)
    ports = translate_modules({read_source(source): target}, helpers, settings)
    for module in (*ports.modules, *ports.dependencies):
        module.target.parent.mkdir(exist_ok=True)
        module.target.write_text(module.text, encoding="utf-8")
    helpers.write_text(ports.helper_text, encoding="utf-8")
    return ports.modules[0]
