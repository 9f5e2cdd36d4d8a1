"""What the tests look at in an exception is part of the outcome, and nothing else is."""

import pytest

PYTHON = """
    class Refused(Exception):
        def __init__(self, code):
            super().__init__("refused")
            self.code = code

    def root(x):
        if x < 0:
            raise ValueError(f"{x} is negative")
        if x == 0:
            raise KeyError("zero")
        if x == 1:
            raise OSError(2, "No such file")
        raise Refused(x)
"""


def port(thrown):
    return f"""
        class ValueError extends Error {{}}
        export function root(x) {{
          throw {thrown};
        }}
    """


def under_pytest(body):
    return "import pytest\ndef test_it():\n" + "".join(f"    {line}\n" for line in body.split("; "))


CLASS = under_pytest("with pytest.raises(ValueError):;     root(-1)")
MATCH = under_pytest("with pytest.raises(ValueError, match='is neg'):;     root(-1)")
TEXT = under_pytest("with pytest.raises(ValueError) as info:;     root(-1); assert 'neg' in str(info.value)")
REGEX = "import unittest\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertRaisesRegex(ValueError, 'neg', root, -1)\n"
ARGS = "try:\n    root(-1)\nexcept ValueError as error:\n    assert error.args == ('-1 is negative',)\n"
ANY = "try:\n    root(-1)\nexcept Exception:\n    pass\n"
ERRNO = "try:\n    root(1)\nexcept OSError as error:\n    assert error.errno == 2\n"
OWN = "try:\n    root(2)\nexcept Refused as error:\n    assert error.code == 2\n"
TWO = under_pytest("pytest.raises(ValueError, root, -1); pytest.raises(KeyError, root, 0)")


@pytest.mark.parametrize(
    ("tests", "right", "wrong"),
    [
        (CLASS, 'new RangeError("other words")', 'new TypeError("-1 is negative")'),
        (CLASS, "new ValueError()", '"-1 is negative"'),
        (MATCH, 'new RangeError("x is negative")', 'new RangeError("too small")'),
        (TEXT, "new RangeError(`${x} is negative`)", 'new RangeError("too small")'),
        (REGEX, "new Error(`${x} is negative`)", 'new Error("too small")'),
        (ARGS, "new RangeError(`${x} is negative`)", 'new RangeError("negative")'),
        (ANY, '"anything"', "undefinedName"),
        (ERRNO, "Object.assign(new Error(), { errno: -2 })", "Object.assign(new Error(), { errno: -13 })"),
        (OWN, 'Object.assign(new Error(), { name: "Refused", code: x })', "Object.assign(new Error(), { code: x })"),
        (TWO, "x ? new ValueError() : new RangeError()", "new RangeError()"),
    ],
    ids=["class", "not-an-error", "match", "text", "regex", "args", "any", "errno", "own", "told-apart"],
)
def test_what_the_tests_look_at(project, tests, right, wrong):
    project.assert_same(PYTHON, port(right), tests)
    report = project.check(PYTHON, port(wrong), tests)
    assert (report.verdict, report.findings[0].target_lines) == ("differs", (3,))


def test_a_doctest_looks_at_the_message(project):
    python = 'def f():\n    """\n    >>> f()\n    Traceback (most recent call last):\n    ValueError: no\n    """\n    raise ValueError("no")\n'
    verdicts = [
        project.check(python, f"export function f() {{ throw new RangeError('{text}'); }}").verdict
        for text in ("no", "never")
    ]
    assert verdicts == ["same", "differs"]
