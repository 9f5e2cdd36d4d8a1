"""The types that the analysis finds, and the primitives that they select."""

import ast
import sys
from math import inf
from pathlib import Path

import pytest
from helpers import code
from translate.differential import run_port, run_python, write_port

from workbench.syntax.files import SourceFile
from workbench.translate.compiler.expected import Samples
from workbench.translate.compiler.inference.heap import Cell, Heap, get_item_type
from workbench.translate.compiler.inference.lattice import STR, create_int_type
from workbench.translate.compiler.inference.ranges import get_arithmetic_range
from workbench.translate.compiler.port import CompilerSettings, translate_modules
from workbench.translate.compiler.specialise import facts

FLOWS = ast.parse((Path(__file__).with_name("programs") / "typed_flows.py").read_text())
DEFINITIONS = {node.name: node for node in FLOWS.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}


def translate_text(python, suffix=".ts", **tested):
    targets = {SourceFile(Path("lib.py"), code(python)): Path(f"lib{suffix}")}
    return translate_modules(targets, Path("h.mjs"), CompilerSettings(tested=facts.Tested(**tested))).modules[0].text


def test_a_union_keeps_the_bounds_of_its_ints_until_they_are_excluded():
    union = create_int_type(0, 3) | STR | create_int_type(7, 9)
    assert (union.low, union.high, union.exclude("int"), union | STR) == (0, 9, STR, union)


@pytest.mark.parametrize(
    "operation", ["add", "sub", "mul", "floorDiv", "mod", "bitAnd", "bitOr", "bitXor", "shiftRight"]
)
def test_a_range_includes_every_result(operation):
    compute = getattr(
        int,
        {"floorDiv": "__floordiv__", "shiftRight": "__rshift__"}.get(
            operation, f"__{operation.removeprefix('bit').lower()}__"
        ),
    )
    intervals = [(-5, -2), (-3, 4), (0, 0), (0, 6), (3, 9)]
    for left in intervals:
        for right in intervals:
            result = get_arithmetic_range(operation, create_int_type(*left), create_int_type(*right))
            operands = [(a, b) for a in range(left[0], left[1] + 1) for b in range(right[0], right[1] + 1)]
            is_defined = {"floorDiv": bool, "mod": bool, "shiftRight": (0).__le__}.get(operation, lambda _: True)
            assert all(result.low <= compute(a, b) <= result.high for a, b in operands if is_defined(b))


def test_a_cell_that_keeps_growing_loses_only_the_bound_that_moves():
    cell = Cell(Heap())
    for high in range(10):
        cell.add(create_int_type(0, high))
    assert (cell.type.low, cell.type.high) == (0, 2**52)
    cell.add(create_int_type(0, 2**60))
    assert (cell.type.low, cell.type.high) == (0, inf)


def test_an_escape_reaches_nested_lists_and_those_added_later_but_changes_no_tuple():
    heap = Heap()
    inner, later = heap.allocate("inner", "list", STR), heap.allocate("later", "list", STR)
    outer = heap.allocate("outer", "tuple", inner)
    heap.escape(outer)
    heap.run_tasks()
    heap.allocate("outer", "tuple", later)
    heap.run_tasks()
    assert [get_item_type(item).is_dynamic for item in (outer, inner, later)] == [False, True, True]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return word == 'a'", 'return word === "a";'),
        ("return [len(word)]", "): number[] {"),
        ("return words[count]", "return getItem(words, count);"),
        ("return count + 1", "return addInts(count, 1);"),
        ("return len(words) - 1", "return words.length - 1;"),
        ("return ratio + count", "return ratio + Number(count);"),
        ("if not words: return 1", "if (words.length === 0) return 1;"),
        ("if name: return name + word", "if (name) return name + word;"),
        ("if name is None: name = ''\nreturn name + word", "return name + word;"),
        ("return name + word", "return add(name, word);"),
        ("for i in range(len(words)): print(i)", "for (let i = 0, stop = words.length; i < stop; i++) print(i);"),
        ("for i in range(9, 0, -2): print(i)", "for (let i = 9; i > 0; i -= 2) print(i);"),
        ("for i in range(ratio): print(i)", "for (const i of range(toFloat(ratio))) print(i);"),
        ("return name or word", "return name || word;"),
        ("seen = set()\nseen.add(word)\nreturn word in seen", "const seen: Set<string> = new Set();"),
        ("pair = count, word\nreturn pair[1]", "return pair[1];"),
        ("return ', '.join(words)", 'return words.join(", ");'),
        ("match = re.match('(a)(b)?', word)\nreturn match.group(1) if match else ''", "): string {"),
        ("match = re.match('(a)(b)?', word)\nreturn match.group(2) if match else ''", "): string | null {"),
        ("kept = [word]\nprint(*map(repr, [kept]))\nreturn kept[0] + word", "const kept: any[] = [word];"),
    ],
)
def test_declared_types_select_primitives(body, expected):
    head = "import re\ndef f(word: str, words: list[str], count: int, ratio: float, name: str | None):\n  "
    assert expected in translate_text(head + body.replace("\n", "\n  "))


def test_javascript_output_assumes_no_type():
    assert "return add(a, b);" in translate_text("def f(a: str, b: str):\n  return a + b", ".mjs")


def test_a_parameter_is_not_assumed_to_be_a_primitive_if_a_class_derives_from_its_type():
    python = """
        class Name(str): pass
        def is_admin(name: str, level: int):
            return name == "admin" and level == 1
    """
    text = translate_text(python)
    assert ("(name: string, level: number)" in text, 'name === "admin"' in text, "level === 1" in text) == (
        True,
        False,
        True,
    )


def test_inner_functions_and_fields_get_their_types_from_the_calls():
    text = translate_text("""
        class Line:
            def __init__(self, text):
                self.text, self.next = text, None
        def _link(first, second):
            first.next = second
            return first.next.text if first.next else first.text
        def build(text: str):
            return _link(Line(text), Line(text))
    """)
    assert "function _link(first: Line, second: Line): string {" in text
    assert "  next: Line | null;" in text
    assert "this.text = text;\n    this.next = null;" in text
    assert "first.next !== null ? first.next.text : first.text" in text


def test_isinstance_narrows_a_union_behind_an_alias():
    text = translate_text("""
        from typing import Union
        class Circle:
            def __init__(self, name: str): self.name = name
        Shape = Union["Circle", str]
        def get_name(shape: Shape):
            return shape.name if isinstance(shape, Circle) else shape
    """)
    assert "(shape: Circle | string): string {\n  return shape instanceof Circle ? shape.name : shape;" in text


def test_a_dynamic_value_is_checked_against_an_annotation_only_if_tests_can_try_the_check():
    python = """
        import json
        def _shout(text: str):
            return text + "!"
        def read(text: str):
            return _shout(json.loads(text))
    """
    samples = {"lib:read": Samples({0: ['"a"']})}
    check = 'checkType(text, "_shout(text)", "str");'
    assert check in translate_text(python, samples=samples)
    assert check not in translate_text(python)
    assert check not in translate_text(python, samples=samples, failed_guards=["_shout(text)"])


@pytest.mark.parametrize("name", [name for name in DEFINITIONS if name.startswith("check_")])
def test_no_flow_of_a_value_is_missed(tmp_path, name):
    names = [name]
    for reached in names:
        used = (node.id for node in ast.walk(DEFINITIONS.get(reached, ast.Pass())) if isinstance(node, ast.Name))
        names += sorted(set(used).difference(names))
    imports = (node for node in FLOWS.body if isinstance(node, ast.Import | ast.ImportFrom))
    statements = [node for node in imports if any(alias.name in names for alias in node.names)]
    statements += [node for key, node in DEFINITIONS.items() if key in names]
    source = tmp_path / "program.py"
    source.write_text("\n".join([*map(ast.unparse, statements), f"{name}()"]))
    assert run_port(write_port(source, tmp_path, suffix=".ts")) == run_python(sys.executable, source)
