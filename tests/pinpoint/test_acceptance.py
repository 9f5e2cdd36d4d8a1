"""An acceptance covers the differences that were seen, and no others."""

import json

import pytest

from workbench.errors import InputError

PYTHON = (
    "def encode(number):\n    return to_id(number)\ndef to_id(number):\n    return str(number)\ndef one(): return 1\n"
)
PORT = """
    export const encode = (number) => toId(number);
    const toId = (number) => (number < 0 ? "minus" : `${number}`);
    export const one = () => 1;
"""
TESTS = "def test_encode():\n    encode(1)\n    encode(-1)\n    one()\n"
ACCEPTED = {"accepted": ("encode",), "acceptance_reasons": {"encode": "negative numbers are not supported"}}


def read_entries(project, name="port.mjs.accepted.json"):
    return json.loads((project.folder / name).read_text())["accepted"]


def test_the_file_has_the_call_both_outcomes_and_the_reason(project):
    assert project.check(PYTHON, PORT, TESTS, **ACCEPTED).verdict == "same"
    [entry] = read_entries(project)
    [difference] = entry["differences"]
    assert (entry["pattern"], entry["reason"]) == ("encode", "negative numbers are not supported")
    assert [difference[key] for key in ("call", "python", "javascript")] == [
        "encode(-1)",
        "returns '-1'",
        'returns "minus"',
    ]
    report = project.check(PYTHON, PORT, TESTS, **ACCEPTED)
    assert (report.verdict, report.notes, report.calls["accepted"]) == ("same", (), 1)


@pytest.mark.parametrize(
    ("python", "port", "tests"),
    [
        (PYTHON, PORT.replace("`${number}`", "'WRONG'"), TESTS),
        (PYTHON, PORT.replace('"minus"', '"negative"'), TESTS),
        (PYTHON, PORT.replace('"minus"', "missing()"), TESTS),
        (PYTHON.replace("str(number)", "str(abs(number))"), PORT, TESTS),
        (PYTHON, PORT, TESTS + "    encode(-2)\n"),
    ],
    ids=["another call", "another result", "an exception", "another Python result", "a new call"],
)
def test_any_other_outcome_is_a_new_finding(project, python, port, tests):
    project.check(PYTHON, PORT, TESTS, **ACCEPTED)
    report = project.check(python, port, tests, **ACCEPTED)
    assert (report.verdict, report.calls["failed"]) == ("differs", 1)
    assert "were not accepted (1)" in report.notes[-1]


def test_a_pattern_that_matched_no_difference_accepts_none_later(project):
    assert project.check(PYTHON, PORT, TESTS, accepted=("encode", "one")).verdict == "same"
    assert project.check(PYTHON, PORT.replace("=> 1", "=> 2"), TESTS, accepted=("encode", "one")).verdict == "differs"


def test_a_new_reason_accepts_the_current_differences(project):
    project.check(PYTHON, PORT, TESTS, **ACCEPTED)
    tests, reasons = TESTS + "    encode(-2)\n", {"encode": "nor is this one"}
    assert project.check(PYTHON, PORT, tests, accepted=("encode",), acceptance_reasons=reasons).verdict == "same"
    assert [len(entry["differences"]) for entry in read_entries(project)] == [1, 1]
    assert project.check(PYTHON, PORT, tests, accepted=("encode",)).verdict == "same"
    assert project.check(PYTHON, PORT, tests).verdict == "differs"


def test_an_acceptance_survives_moved_lines_and_new_tests(project):
    python = "class Box:\n    def open(self, items, visit):\n        visit(items)\n        return {'a', 'b'}\n"
    port = "export class Box {\n  open(items, visit) {\n    visit(items);\n    throw new Error('shut');\n  }\n}\n"
    tests = "def test_open():\n    Box().open([1], lambda items: print(items))\n"
    assert project.check(python, port, tests, accepted=("Box.open",)).verdict == "same"
    tests = "def test_first():\n    boxes = [Box(), Box()]\n" + tests
    assert project.check(python, "\n\n" + port, tests, accepted=("Box.open",)).verdict == "same"


def test_an_unrepeatable_call_stays_accepted_until_the_port_throws(project):
    python = "import random\ndef draw(limit): return random.random() * limit\ndef one(): return 1\n"
    port = "export const draw = (limit) => Math.random() * limit, one = () => 1;"
    tests = "import time\ndraw(time.time()); one()"
    for _ in range(2):
        assert project.check(python, port, tests, accepted=("draw",)).verdict == "same"
    assert project.check(python, port.replace("Math.", ""), tests, accepted=("draw",)).verdict == "differs"


def test_a_port_that_does_not_load_binds_no_pattern(project):
    assert project.check(PYTHON, PORT + "(", TESTS, **ACCEPTED).verdict == "syntax-error"
    assert project.check(PYTHON, PORT, TESTS, **ACCEPTED).verdict == "same"


@pytest.mark.parametrize("text", ["", "[]", '{"format": 1}', '{"format": 2}', '{"format": 1, "accepted": [{}]}'])
def test_a_damaged_file_is_refused_and_kept(project, text):
    path = project.write("port.mjs.accepted.json", text)
    with pytest.raises(InputError, match=r"port\.mjs\.accepted\.json"):
        project.check(PYTHON, PORT, TESTS, **ACCEPTED)
    assert path.read_text() == text


def test_a_pattern_of_a_released_project_is_bound_and_never_shown_as_proved(project):
    project.write("lib.py", PYTHON)
    project.write("js/lib.mjs", PORT)
    project.write("test_lib.py", "from lib import *\n" + TESTS)
    settings = 'format = 1\nsources = ["lib.py"]\ntarget = "js"\ntests = ["test_lib.py"]\naccepted = ["enc*"]\n'
    project.write("workbench.toml", settings)
    status, answer = project.ask("pinpoint")
    assert (status, "No reason is recorded for accepting enc*" in answer["notes"][-1]) == (0, True)
    status, answer = project.ask("status")
    states = {function["name"]: function["state"] for function in answer["modules"][0]["functions"]}
    assert (status, states) == (0, {"encode": "accepted", "to_id": "accepted", "one": "same"})
    assert project.run("status", "--strict").returncode == 1
    assert project.run("pinpoint", "--accept", "enc*", "--reason", "no negative numbers").returncode == 0
    assert [entry["reason"] for entry in read_entries(project, "workbench.accepted.json")] == ["no negative numbers"]
    project.write("js/lib.mjs", PORT.replace("`${number}`", "'WRONG'"))
    assert project.run("pinpoint").returncode == 1
