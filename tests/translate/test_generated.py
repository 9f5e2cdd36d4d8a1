"""Programs print the same in CPython and as ports, with and without the specialising passes and assumed types.

WORKBENCH_TEST_SEEDS=200 tries that many generated programs of each kind.
"""

import os
from pathlib import Path

import pytest
from interpreters import find_python
from translate.differential import pair_with_versions, run_port, run_python, write_port
from translate.generator import EDGE_KINDS, VARIABLE_KINDS, expressions_program, functions_program

from workbench.translate.compiler.specialise.passes import PASSES

SEEDS = range(int(os.environ.get("WORKBENCH_TEST_SEEDS", "2")))
PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.py"))


def check(output_directory, python, program, settings=(((), ".mjs"), (PASSES, ".mjs"), (PASSES, ".ts"))):
    source = output_directory / "program.py"
    source.write_text(program, encoding="utf-8")
    expected = run_python(python, source)
    assert len(set(expected)) > 5
    for passes, suffix in settings:
        port = write_port(source, output_directory, python, passes, suffix=suffix)
        assert port.gaps == ()
        assert run_port(port) == expected, f"{port.target} with the passes {passes}"


@pytest.mark.parametrize(("program", "version"), pair_with_versions(PROGRAMS, lambda path: path.stem))
def test_written_programs_need_no_pass(tmp_path, program, version):
    """test_rules.py runs them with the passes."""
    check(tmp_path, find_python(version), program.read_text(encoding="utf-8"), [((), ".mjs")])


@pytest.mark.parametrize("seed", SEEDS)
def test_operations_on_built_in_types(tmp_path, python, seed):
    check(tmp_path, python, expressions_program(seed, 400))


@pytest.mark.parametrize("kinds", [VARIABLE_KINDS, EDGE_KINDS], ids=["any", "edges"])
@pytest.mark.parametrize("seed", SEEDS)
def test_variables_in_branches_and_loops(tmp_path, python, seed, kinds):
    check(tmp_path, python, functions_program(seed, 14, kinds))
