"""`explore` and `repair` use the user's bindings, values and adapter, and the inferred manifest."""

import pytest

WRAP = "def wrap(number):\n    return number % 7\n"
WRAP_BODY = "  return number % 7;\n}\n"
# The Python, the port, a test that passes, one that fails, the user's manifest, and the adapter.
CASES = {
    "bindings": (
        WRAP,
        "export function reduceWeek(number) {\n" + WRAP_BODY,
        "wrap(3)",
        "wrap(-1)",
        '[bindings]\nwrap = "reduceWeek"',
        "",
    ),
    "values": (
        "from datetime import timedelta\ndef wrap(duration):\n    number = duration.days\n    return number % 7\n",
        "export function wrap(duration) {\n  const number = duration;\n" + WRAP_BODY,
        "wrap(timedelta(0))",
        "wrap(timedelta(-1))",
        '[values]\ntimedelta = "days"',
        "",
    ),
    "adapter": (
        WRAP,
        "export function wrap(unit, number) {\n" + WRAP_BODY,
        "wrap(3)",
        "wrap(-1)",
        'adapter = "rules.adapter.mjs"',
        'export default (port) => ({ wrap: (number) => port.wrap("day", number) });\n',
    ),
    "inferred": (
        "def wrap(table):\n    return table.get('day', 0) % 7\n",
        'export function wrap(table) {\n  const number = table.get("day") ?? 0;\n' + WRAP_BODY,
        "wrap({'day': 3})",
        "wrap({'day': -1})",
        "",
        "",
    ),
}


def write_case(project, name, *, has_failing_test):
    python, javascript, passing_test, failing_test, manifest, adapter = CASES[name]
    project.write("lib.py", python)
    project.write("lib.mjs", javascript)
    project.write("calls.py", f"from lib import *\n{passing_test}\n{failing_test * has_failing_test}\n")
    project.write("bindings.toml", manifest)
    project.write("rules.adapter.mjs", adapter)
    return "--tests", "calls.py", "--bindings", "bindings.toml"


@pytest.mark.parametrize("name", CASES)
def test_explore_finds_only_the_real_difference(project, name):
    arguments = write_case(project, name, has_failing_test=False)
    status, answer = project.ask("explore", "lib.py", "lib.mjs", *arguments, "--count", "300")
    assert (status, ["-1" in finding["call"] for finding in answer["findings"]]) == (1, [True])
    assert answer["calls"]["passed"] > 30


@pytest.mark.parametrize("name", CASES)
def test_repair_proves_its_fix(project, name):
    arguments = write_case(project, name, has_failing_test=True)
    status, answer = project.ask("repair", "lib.py", "lib.mjs", *arguments, "-o", "repaired.mjs")
    assert (status, len(answer["fixes"])) == (0, 1)
    assert answer["explored"]["generated_calls"] > 30
