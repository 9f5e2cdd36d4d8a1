import json
import subprocess
from pathlib import Path

import pytest
from helpers import javascript_of, python_of
from hypothesis import given
from hypothesis import strategies as st

from workbench.mapping.memo import Alignments
from workbench.mapping.source_map import build_map, map_files
from workbench.mapping.v3 import write_v3

# Each has the Python, the port, and the Python lines for each of the port's lines that has any.
CASES = {
    "split": (
        "def f(m, n):\n    a, b = m + 1, n + 2\n    grid = [[0] * n for _ in range(m)]\n    return grid",
        "function f(m, n) {\n  let a = m + 1;\n  let b = n + 2;\n  const grid = [];\n  for (let i = 0; i < m; i++)\n    grid.push(Array(n).fill(0));\n  return grid;\n}",
        {1: [1], 2: [2], 3: [2], 4: [3], 5: [3], 6: [3], 7: [4]},
    ),
    "merged": (
        "def f(a):\n    low = 0\n    high = len(a)\n    if low < high:\n        return 1\n    return 2",
        "function f(a) {\n  let low = 0, high = a.length;\n  if (low < high) return 1;\n  return 2;\n}",
        {1: [1], 2: [2, 3], 3: [4, 5], 4: [6]},
    ),
    "reordered statements": (
        "def f(a):\n    size = len(a)\n    best = max(a)\n    name = 'x'\n    return size",
        "function f(a) {\n  const name = 'x';\n  const size = a.length;\n  const best = Math.max(...a);\n  return size;\n}",
        {1: [1], 2: [4], 3: [2], 4: [3], 5: [5]},
    ),
    "reordered functions": (
        "def first_one(a):\n    return a\ndef second(a):\n    return a",
        "function second(a) {\n  return a;\n}\nconst firstOne = (a) => {\n  return a;\n};",
        {1: [3], 2: [4], 4: [1], 5: [2]},
    ),
    "renamed": (
        "def mean(values):\n    total = 0\n    count = 0\n    for value in values:\n        total += value\n        count += 1\n    return total / count",
        "function avg(xs) {\n  let s = 0;\n  let n = 0;\n  for (const x of xs) {\n    s += x;\n    n += 1;\n  }\n  return s / n;\n}",
        {1: [1], 2: [2], 3: [3], 4: [4], 5: [5], 6: [6], 8: [7]},
    ),
    "comments": (
        'def f(a):\n    """b = a + 1"""\n    # return b\n    b = a + 1\n    return b',
        "/* function f(a) */\nfunction f(a) {\n  // return b\n  const b = a + 1; // b\n  return b;\n}",
        {2: [1], 4: [4], 5: [5]},
    ),
    "a port that does not parse": (
        "def f(xs):\n    total = 0\n    ys = [x * 2 for x in xs]\n    for y in ys:\n        total += y\n    return total",
        "function f(xs) {\n  let total = 0;\n  let ys = [x * 2 for x in xs;\n  for (const y of ys) {\n    total += y;\n  return total;\n}",
        {1: [1], 2: [2], 3: [3], 4: [4], 5: [5], 6: [6]},
    ),
    "an empty port": ("x = 1", "", {}),
}


@pytest.mark.parametrize("name", CASES)
def test_pieces(name):
    python, javascript, expected = CASES[name]
    pieces = build_map(python_of(python), javascript_of(javascript)).line_pieces
    assert {line: list(piece.source_lines) for piece in pieces for line in piece.target_lines} == expected


def test_long_files_are_aligned_around_an_insertion():
    python = "".join(f"v{n} = w + {n}\n" for n in range(1500))
    javascript = "".join(f"let v{n} = w + {n};\n" + "extra();\n" * 200 * (n == 700) for n in range(1500))
    pieces = build_map(python_of(python), javascript_of(javascript)).line_pieces
    assert [piece.target_lines[0] - piece.source_lines[0] for piece in pieces] == [0] * 701 + [200] * 799


def test_node_reads_the_v3_map(project):
    source = project.write("my src/lib.py", "#\n#\ndef f(x):\n    y = '😀'; z = x.missing.more\n\n\nf(1)\n")
    target = project.write(
        "out/a b.mjs", b"function f(x) {\r\n  const y = '\xf0\x9f\x98\x80'; const z = x.missing.more;\r\n}\r\nf(1);"
    )
    for _ in range(2):
        assert write_v3(map_files(source, target), link=True) == [Path("out/a b.mjs.map")]
    assert target.read_bytes().endswith(b"f(1);\r\n//# sourceMappingURL=a%20b.mjs.map\r\n")
    assert json.loads(Path("out/a b.mjs.map").read_text())["version"] == 3
    errors = subprocess.run(["node", "--enable-source-maps", target], capture_output=True, text=True).stderr
    assert "lib.py:4:15)" in errors
    assert "lib.py:7:1)" in errors


@given(
    st.lists(st.tuples(st.integers(0, 13), st.sampled_from(["", "x += 1;", "// note", "let s = 0;", "}"])), max_size=3)
)
def test_updated_map_is_the_map_made_afresh(edits):
    python = python_of(CASES["renamed"][0] + "\n" + CASES["merged"][0])
    lines = (CASES["renamed"][1] + "\n" + CASES["merged"][1]).split("\n")
    first = Alignments()
    build_map(python, javascript_of("\n".join(lines)), None, first)
    for at, text in edits:
        lines[at : at + (not text)] = [text]
    edited, stored = javascript_of("\n".join(lines)), Alignments(json.loads(json.dumps(first.current)))
    assert build_map(python, edited, None, stored).line_pieces == build_map(python, edited).line_pieces
    assert stored.remade == 0 or any(text != "// note" for _, text in edits)
