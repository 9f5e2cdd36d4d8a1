"""Long chains, which both languages parse as deep trees, go through every command."""

import pytest

LENGTH = 600
LAST = LENGTH - 1
BRANCHES = "".join(f"    elif code == {index}:\n        return {index}\n" for index in range(1, LENGTH))
PYTHON = f"""def classify(code):
    if code == 0:
        return 0
{BRANCHES}
def add_copies(value):
    return {" + ".join(["value"] * LENGTH)}
def subtract_copies(value):
    return {" - ".join(["value"] * LENGTH)}
def find_truthy(value):
    return {" or ".join(["value"] * LENGTH)}
def strip_text(text):
    return text{".strip()" * (LENGTH // 2)}
"""
TESTS = f"""from codes import *
assert classify({LAST}) == {LAST}
assert add_copies(1) == {" + ".join(["1"] * LENGTH)}
assert (subtract_copies(1), find_truthy(0), strip_text(" a")) == ({2 - LENGTH}, 0, "a")
"""
PORT_BRANCHES = "".join(f"  }} else if (code === {index}) {{\n    return {index};\n" for index in range(1, LENGTH))
PORT = f"""export function classify(code) {{
  if (code === 0) {{
    return 0;
{PORT_BRANCHES}  }}
}}
export const add_copies = (value) => {" + ".join(["value"] * LENGTH)};
export const subtract_copies = (value) => {" - ".join(["value"] * LENGTH)};
export const find_truthy = (value) => {" || ".join(["value"] * LENGTH)};
export const strip_text = (text) => text{".trim()" * (LENGTH // 2)};
"""


@pytest.fixture(autouse=True)
def write_python(project):
    project.write("codes.py", PYTHON)
    project.write("calls.py", TESTS)


def test_long_chains_are_translated_explored_and_exported(project):
    status, report = project.ask("translate", "codes.py", "-o", "js/codes.mjs", "--tests", "calls.py")
    assert (status, report["verdict"], report["findings"]) == (0, "same", [])
    assert report["explored"]["generated_calls"]
    assert project.run("export", "codes.py", "js/codes.mjs", "--tests", "calls.py", "-o", "out").returncode == 0


def test_a_wrong_last_branch_is_located_and_repaired(project):
    port = project.write("codes.mjs", PORT.replace(f"return {LAST};", f"return {LENGTH};"))
    status, report = project.ask("pinpoint", "codes.py", port, "--tests", "calls.py")
    assert (status, report["findings"][0]["target_lines"][0]) == (1, 2 * LENGTH + 1)
    assert project.run("map", "codes.py", port).returncode == 0
    repair = project.run("repair", "codes.py", port, "--tests", "calls.py", "--no-explore")
    assert (repair.returncode, f"+    return {LAST};" in repair.stdout) == (0, True)
