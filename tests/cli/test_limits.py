"""Each stated limit is a refusal with its cause, in a workbench that has little memory."""

import json
import resource

import pytest

PYTHON, PORT = "def f(n):\n    return n\n", "export function f(n) {\n  return n;\n}\n"
CAP = 1 << 30


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))


def check(project, python=PYTHON, port=PORT, tests="f(1)", more=()):
    files = project.write("lib.py", python.encode()), project.write("lib.mjs", port.encode())
    project.write("calls.py", f"from lib import *\n{tests}")
    done = project.run("pinpoint", *files, "--tests", "calls.py", "--json", *more, preexec_fn=capped)
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout)


REFUSALS = {
    "Python size": ({"python": PYTHON + "#" * 3_000_000}, "limit of 2 MB"),
    "port size": ({"port": PORT + "/" * 3_000_000}, "limit of 2 MB"),
    "nesting": ({"python": PYTHON.replace("return n", f"return {'(' * 9999}n{')' * 9999}")}, "too many nested"),
    "parts": ({"tests": "f([0] * 6_000_000)"}, "more than 5,000,000 parts"),
    "text": ({"tests": "f('x' * 110_000_000)"}, "more than 5,000,000 parts"),
    "texts": ({"tests": "f(['x' * 1_000_000] * 110)"}, "more than 5,000,000 parts"),
    "depth": ({"tests": "a = []\nfor _ in range(5000): a = [a]\nf(a)"}, "nested more than 250 deep"),
    "calls": ({"tests": "while True: f(1)"}, "more than 500,000 calls"),
    "output": ({"python": "def f(n):\n    print('x' * 9_000_000)"}, "prints more than 8,000,000 characters"),
    "memory": ({"python": "def f(n):\n    return bytearray(1 << 31)", "more": ["--memory", 256]}, "--memory"),
    "time": ({"python": "def f(n):\n    while True: pass", "more": ["--python-timeout", 1]}, "--python-timeout"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_refusal(project, name):
    given, cause = REFUSALS[name]
    status, said = check(project, **given)
    assert (status, said["verdict"]) == (2, "unknown")
    assert cause in json.dumps(said)


@pytest.mark.parametrize(
    "body",
    [
        f"return {'[' * 99_999}n{']' * 99_999};",
        "if (n) {\n" * 900 + "return 2;" + "}\n" * 900,
        "let a = [];\nfor (let i = 0; i < 1e5; i++) a = [a];\nreturn a;",
        "return 'x'.repeat(4e8);",
        "return Array(4e9);",
    ],
    ids=["brackets", "blocks", "deep value", "long text", "long array"],
)
def test_a_port_past_a_limit_differs(project, body):
    status, said = check(project, port=PORT.replace("return n;", body))
    assert (status, said["verdict"]) == (1, "differs")


def test_a_call_too_long_to_trace_is_still_located(project):
    python = "def f(n):\n    total = 0\n    for i in range(n):\n        total += i % 7\n    return total\n"
    port = "export function f(n) {\n  let total = 0;\n  for (let i = 0; i < n; i++) {\n    total += i < 2e5 ? i % 7 : 0;\n  }\n  return total;\n}\n"
    assert check(project, python, port, "f(300_000)")[1]["findings"][0]["target_lines"] == [4]
