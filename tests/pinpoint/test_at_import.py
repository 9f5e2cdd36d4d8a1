"""A mistake in what runs at import is not the fault of the code that reads its result."""

from pathlib import Path

import pytest
from helpers import options, translate

from workbench.pinpoint.check import check_port

PYTHON = """
NUMERALS = (("X", 10), ("IX", 9), ("V", 5), ("IV", 4), ("I", 1))
RULES = []
SQUARES = {}
LIMIT = 7 // 2

def _rule(a, b):
    half = b // 2
    RULES.append((a, half))

_rule("a", 5)
_rule("b", 7)
for i in range(5):
    SQUARES[i] = i * i

def to_roman(n):
    result = ""
    for numeral, integer in NUMERALS:
        while n >= integer:
            result += numeral
            n -= integer
    return result

def weigh(word):
    total = 0
    for letter, weight in RULES:
        if letter in word:
            total += weight
    return total

def square(n):
    return SQUARES[n] + LIMIT

class Box:
    SIZES = [1, 2, 3]
    def total(self):
        t = 0
        for s in self.SIZES:
            t += s
        return t
"""
PORT = """
const NUMERALS = [
  ["X", 10], ["IX", 9],
  ["V", 5],
  ["IV", 4],
  ["I", 1],
];
const RULES = [];
const SQUARES = new Map();
const LIMIT = Math.floor(7 / 2);
function _rule(a, b) {
  const half = Math.floor(b / 2);
  RULES.push([a, half]);
}
_rule("a", 5);
_rule("b", 7);
for (let i = 0; i < 5; i++) {
  SQUARES.set(i, i * i);
}
export function toRoman(n) {
  let result = "";
  for (const [numeral, integer] of NUMERALS) {
    while (n >= integer) {
      result += numeral;
      n -= integer;
    }
  }
  return result;
}
export function weigh(word) {
  let total = 0;
  for (const [letter, weight] of RULES) {
    if (word.includes(letter)) {
      total += weight;
    }
  }
  return total;
}
export function square(n) {
  return SQUARES.get(n) + LIMIT;
}
export class Box {
  static SIZES = [1, 2, 3];
  total() {
    let t = 0;
    for (const s of Box.SIZES) {
      t += s;
    }
    return t;
  }
}
"""
CALLS = 'to_roman(4), to_roman(10), weigh("ab"), weigh("c"), square(3), Box().total()'
MISTAKES = [
    ('"IV", 4', '"VI", 4'),
    ("Math.floor(b / 2)", "b / 2"),
    ('_rule("b", 7)', '_rule("b", 9)'),
    ("push([a, half", "push([a, b"),
    ("i * i", "i + i"),
    ("i < 5", "i < 3"),
    ("Math.floor(7 / 2)", "7 / 2"),
    ("1, 2, 3", "1, 2, 4"),
]


def with_mistake(right, wrong):
    return "\n".join(f"{line.replace(right, wrong)} // wrong" if right in line else line for line in PORT.split("\n"))


@pytest.mark.parametrize("mistake", MISTAKES)
def test_the_line_that_made_the_table_is_blamed(project, mistake):
    project.assert_located(PYTHON, with_mistake(*mistake), CALLS)


@pytest.mark.parametrize(
    "mistake", [("n -= integer", "n -= 2 * integer + 1"), ("t += s", "t += 1"), ("total += weight", "total = weight")]
)
def test_a_reader_that_is_wrong_is_still_blamed(project, mistake):
    project.assert_located(PYTHON, with_mistake(*mistake), f"{CALLS}, to_roman(3)")


@pytest.mark.parametrize("mistake", MISTAKES[:3])
def test_a_table_in_another_module(project, mistake):
    tables, _, readers = PYTHON.partition("def to_roman")
    project.write("lib/tables.py", tables)
    project.write("lib/__init__.py", f"from .tables import LIMIT, NUMERALS, RULES, SQUARES\ndef to_roman{readers}")
    tables, _, readers = with_mistake(*mistake).lstrip().partition("export")
    names = "{ LIMIT, NUMERALS, RULES, SQUARES }"
    project.write("js/tables.mjs", f"{tables}export {names};")
    project.write("js/index.mjs", f"import {names} from './tables.mjs';\nexport{readers}")
    calls = project.write("calls.py", f"from lib import *\n{CALLS}")
    finding = check_port(Path("lib"), Path("js"), calls, options()).findings[0]
    assert finding.target_file == "js/tables.mjs" and "// wrong" in tables.split("\n")[finding.target_lines[0] - 1]


def test_an_entry_of_a_table_in_a_built_in_translation(project):
    rows = "".join(f'    (r"\\{number}", {number}),\n' for number in range(30))
    source = project.write("lib.py", f"ROWS = [\n{rows}]\n\ndef total():\n    return sum(size for _, size in ROWS)\n")
    calls = project.write("calls.py", "import lib\nlib.total()")
    translate(source, port := Path("lib.mjs"), None, calls)
    port.write_text(text := port.read_text().replace(", 17)", ", 71) /* wrong */"))
    [finding] = check_port(source, port, calls, options()).findings
    assert "wrong" in text.split("\n")[finding.target_lines[0] - 1]
