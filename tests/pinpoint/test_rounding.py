"""The tolerance for floats passes no value on which the test's own assertion fails."""

import pytest

PYTHON = """
    def scale(seconds): return seconds * 1e6
    def describe(seconds): return {"values": (1, [scale(seconds)])}
    def generate(seconds): yield scale(seconds)
    def fill(values, seconds): values.append(scale(seconds))
    async def fetch(seconds): return scale(seconds)
    class Clock:
        def __init__(self, seconds): self.time = scale(seconds)
        def __getitem__(self, index): return self.time
"""
PORT = """
    export function scale(seconds) {
      return seconds * 1e6 + 100;
    }
    export const describe = (seconds) => ({ values: [1, [scale(seconds)]] });
    export function* generate(seconds) { yield scale(seconds); }
    export function fill(values, seconds) { values.push(scale(seconds)); }
    export const fetch = async (seconds) => scale(seconds);
    export class Clock {
      constructor(seconds) { this.time = scale(seconds); }
      get(index) { return this.time; }
    }
"""
HEADER = "import asyncio, math, pytest\nSECONDS, TIME = 1700000000, 1.7e15\n"
EXPRESSIONS = {
    "result": "scale(SECONDS)",
    "nested": "describe(SECONDS)['values'][1][0]",
    "yielded": "sum(generate(SECONDS))",
    "argument": "fill(values := [], SECONDS) or values[0]",
    "field": "Clock(SECONDS).time",
    "operator": "Clock(SECONDS)[0]",
    "awaited": "asyncio.run(wait())",
}


def write_tests(assertion):
    tests = (
        f"def test_{name}():\n    value = ({text})\n    assert {assertion}\n" for name, text in EXPRESSIONS.items()
    )
    return HEADER + "async def wait(): return await fetch(SECONDS)\n" + "".join(tests)


@pytest.mark.parametrize("assertion", ["value == TIME", "abs(value - TIME) < 1", "int(value) % 1000 == 0"])
def test_a_strict_assertion_rejects_the_rounded_value(project, assertion):
    report = project.check(PYTHON, PORT, write_tests(assertion))
    assert (report.verdict, report.skipped) == ("differs", ())
    assert report.calls["failed"] >= len(EXPRESSIONS)
    assert report.findings[0].target_lines[0] == 2


@pytest.mark.parametrize("assertion", ["value == pytest.approx(TIME)", "round(value, -3) == TIME"])
def test_a_tolerant_assertion_passes_it(project, assertion):
    report = project.check(PYTHON, PORT, write_tests(assertion))
    assert (report.verdict, report.skipped) == ("same", ())
    assert "only within the tolerance" in report.notes[0]


def test_only_the_calls_of_the_failing_test_differ(project):
    tests = "def test_near(): assert math.isclose(scale(SECONDS + 1), TIME + 1e6)\ndef test_exact(): assert scale(SECONDS) == TIME"
    report = project.check(PYTHON, PORT, HEADER + tests, relative_tolerance=1e-6)
    assert (report.calls["passed"], report.findings[0].call) == (1, "scale(1700000000)")


@pytest.mark.parametrize(
    "tests",
    [
        "assert scale(SECONDS) == TIME",
        "time = scale(SECONDS)\ndef test_global(): assert time == TIME",
        "@pytest.fixture(scope='module')\ndef time(): return scale(SECONDS)\n"
        "def test_first(time): assert time > 0\ndef test_second(time): assert time == TIME",
    ],
    ids=["script", "global", "fixture"],
)
def test_an_assertion_outside_the_calling_test_counts(project, tests):
    assert project.check(PYTHON, PORT, HEADER + tests).verdict == "differs"


def test_a_float_that_cannot_be_given_to_the_test_is_not_compared(project):
    python = "def notify(listener): listener(1.7e15)"
    port = "export function notify(listener) { listener(1.7e15 + 100); }"
    tests = (
        "def test_notify():\n    times = []\n    notify(lambda time: times.append(time))\n    assert times == [1.7e15]"
    )
    report = project.check(python, port, tests)
    assert (report.verdict, "port's floats" in report.skipped[0].reason) == ("unknown", True)


def test_a_rounded_result_that_the_test_keeps_is_verified_once(project):
    tests = "def test_kept():\n    kept = describe(SECONDS)\n    describe(0)\n    scale(0)\n    assert kept['values'][0] == 1"
    report = project.check(PYTHON, PORT.replace("+ 100", "* (1 + 1e-14)"), HEADER + tests)
    assert (report.verdict, report.skipped) == ("same", ())
