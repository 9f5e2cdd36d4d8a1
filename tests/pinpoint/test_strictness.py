"""The manifest's `strict`, which holds a port with JavaScript's own values to what no test looks at."""

import pytest

from workbench.execution.manifest import Manifest

STRICT = Manifest(strict=True)
VALUE_ERROR = 'class ValueError extends Error {}\nexport function run() { throw new ValueError("empty"); }'
RAISES = "try: run()\nexcept Exception: pass"
BOX = "class Box:\n    def __init__(self): self.size = 1\ndef run(): return Box()"
BOX_PORT = "export class Box { size = 1; }\nexport const run = () => new Box();"
# Each has the Python, its tests, a port that is strictly the same, and an edit that only a strict replay rejects.
CASES = {
    "dict order": (
        "def run(): return {'a': 1, 'b': 2}",
        "run()",
        "export const run = () => ({ a: 1, b: 2 });",
        ("a: 1, b: 2", "b: 2, a: 1"),
    ),
    "message": ("def run(): raise ValueError('empty')", RAISES, VALUE_ERROR, ("empty", "blank")),
    "exception class": ("def run(): raise ValueError('empty')", RAISES, VALUE_ERROR, ("new ValueError", "new Error")),
    "list type": ("def run(): return [1]", "run()", "export const run = () => Array.of(1);", ("Array", "Int32Array")),
    "subclass": (BOX, "run()", BOX_PORT, ("new Box()", "new (class extends Box {})()")),
    "private field": (BOX, "run()", BOX_PORT, ("size", "#size")),
    "identity": (
        "_items = []\ndef run(): return _items",
        "first = run()\nsecond = run()",
        "const items = [];\nexport const run = () => items;",
        ("=> items", "=> [...items]"),
    ),
}


@pytest.mark.parametrize(("python", "tests", "port", "edit"), CASES.values(), ids=CASES)
def test_only_a_strict_replay_rejects(project, python, tests, port, edit):
    project.assert_same(python, port, tests, manifest=STRICT)
    assert project.check(python, port.replace(*edit), tests).verdict == "same"
    assert project.check(python, port.replace(*edit), tests, manifest=STRICT).verdict == "differs"
