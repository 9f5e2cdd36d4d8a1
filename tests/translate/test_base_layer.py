"""The base layer of the run time, and the ports that link nothing else."""

import json
import subprocess
from itertools import product
from pathlib import Path

import pytest
from helpers import options, translate
from javascript_tools import failure, in_browser, type_errors
from translate.differential import capture_lines

from workbench.errors import InputError
from workbench.pinpoint.check import check_port
from workbench.syntax.files import SourceFile
from workbench.translate.compiler.linking.bundle import Needs
from workbench.translate.compiler.linking.layers import BASE_DIRECTORY, is_in_base_layer, read_base_function_types
from workbench.translate.compiler.linking.scripts import Scripts
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.port import CompilerSettings, translate_modules
from workbench.translate.compiler.typescript.declaration_files import declarations

FILES = Path("lib.py"), Path("lib.mjs"), Path("test_lib.py")
HELPERS = Path("py-helpers.mjs")
MAX_BASE_LINES = 600
PYTHON = """
    class Rejected(ValueError):
        def __init__(self, code):
            self.code = code

    class Box:
        def __init__(self, item):
            self.item = item

        def get(self):
            if self.item is None:
                raise KeyError("item")
            return self.item

    def require(value):
        if value is None:
            raise ValueError("x")
        return value

    def select_second(first, second):
        return second

    def fail_with(value):
        raise TypeError(value)

    def reject():
        raise Rejected(3)

    def convert():
        try:
            require(None)
        except ValueError as error:
            raise LookupError("converted") from error

    def generate(item):
        yield item
        yield [item]
"""
TESTS = """
    import pytest
    from lib import *

    def test_values():
        for value in (1, 2**70, 1.5, 2.0, "a", True, [1, 2], (1,), {"b": 1, "a": 2}, {1: 2}, {-0.0: 1}, b"a"):
            assert require(value) == value
        assert select_second(1, 2) == 2
        assert list(generate(1)) == [1, [1]]

    def test_objects():
        box = Box(1)
        assert box.get() == box.item == 1
        box.item = None
        with pytest.raises(KeyError):
            box.get()

    def test_exceptions():
        with pytest.raises(Exception):
            require(None)
        with pytest.raises(TypeError, match="None"):
            fail_with([1, "a'", {"k": None}, 1.5])
        with pytest.raises(Rejected) as raised:
            reject()
        assert raised.value.code == 3
        with pytest.raises(LookupError) as raised:
            convert()
        assert raised.value.__cause__ is not None
"""

NUMBERS = [0, 1, -7, 3, 2**31, 2**53 - 1, -(2**53), 2**70, 0.0, -0.0, 2.0, -1.5]
INTS = [value for value in NUMBERS if isinstance(value, int)]
INDICES = [0, 1, 2, -1, -3, 9, -9, 2**60, -(2**60), 1.0, 0.5, -0.0]
BOUNDS = [None, 2**70, *INDICES]
TEXTS = ["", "a", " a,b, ", "a😀B,😀"]
PARTS = ["", "a", ",", "😀"]
SEQUENCES = [[], [1, 2, 3], (1, 2, 3)]
# Each helper's Python expression, and the values of its parameters a, b, c and d.
OPERATIONS = {
    "addNumbers": ("a + b", NUMBERS, NUMBERS),
    "subtractNumbers": ("a - b", NUMBERS, NUMBERS),
    "multiplyNumbers": ("a * b", NUMBERS, NUMBERS),
    "divideNumbers": ("a / b", NUMBERS, NUMBERS),
    "floorDivideNumbers": ("a // b", NUMBERS, NUMBERS),
    "moduloNumbers": ("a % b", NUMBERS, NUMBERS),
    "numbersEqual": ("a == b", NUMBERS, NUMBERS),
    "negateNumber": ("-a", NUMBERS),
    "shiftIntLeft": ("a << b", INTS, [-1, 0, 5, 40, 70]),
    "shiftIntRight": ("a >> b", INTS, [-1, 0, 5, 40, 70]),
    "andInts": ("a & b", INTS, INTS),
    "orInts": ("a | b", INTS, INTS),
    "xorInts": ("a ^ b", INTS, INTS),
    "formatInt": ("str(a)", INTS),
    "textLength": ("len(a)", TEXTS),
    "characterAt": ("a[b]", TEXTS, [2**70, *INDICES]),
    "substring": ("a[b:c]", TEXTS, BOUNDS, BOUNDS),
    "getCodePoint": ("ord(a)", [*TEXTS, "😀"]),
    "fromCodePoint": ("chr(a)", [97, 0x1F600, -1, 0x110000, 97.0]),
    "containsText": ("b in a", TEXTS, PARTS),
    "findText": ("a.find(b, c, d)", TEXTS, PARTS, BOUNDS, [None, 3, -1, 1.0]),
    "startsWithText": ("a.startswith(b, c)", TEXTS, PARTS, BOUNDS),
    "endsWithText": ("a.endswith(b)", TEXTS, PARTS),
    "stripText": ("a.strip(b)", TEXTS, [None, *PARTS]),
    "stripTextStart": ("a.lstrip(b)", TEXTS, [None, *PARTS]),
    "stripTextEnd": ("a.rstrip(b)", TEXTS, [None, *PARTS]),
    "splitText": ("a.split(b, c)", TEXTS, [None, *PARTS], INDICES),
    "replaceText": ("a.replace(b, c, d)", TEXTS, PARTS, ["$&"], INDICES),
    "lowerText": ("a.lower()", TEXTS),
    "upperText": ("a.upper()", TEXTS),
    "joinTexts": ("a.join(b)", PARTS, [[], TEXTS, "a😀"]),
    "repeatText": ("a * b", TEXTS, [-1, 0, 2, 2**70, 2.0]),
    "getItem": ("a[b]", SEQUENCES, [2**70, *INDICES]),
    "setItem": ("operator.setitem(a, b, c)", SEQUENCES, INDICES, [7]),
    "popItem": ("a.pop(b)", SEQUENCES[:2], INDICES),
    "insertItem": ("a.insert(b, c)", SEQUENCES[:2], INDICES, [7]),
    "sliceList": ("a[b:c]", SEQUENCES, BOUNDS, BOUNDS),
    "getValue": ("a[b]", [{"a": None}], PARTS),
}
PYTHON_RUNNER = """
import ast, operator, sys
for expression, args in ast.literal_eval(open(sys.argv[1], encoding="utf-8").read()):
    try:
        print(repr([eval(expression, {"operator": operator}, dict(zip("abcd", args))), args[0]]))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")
"""
JAVASCRIPT_RUNNER = """
import * as helpers from "./py-helpers.mjs";
const { toFloat } = helpers.python;
for (const [name, args] of CASES) {
  try {
    console.log(helpers.formatPlainRepr([helpers[name](...args), args[0]]));
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
}
"""


def format_javascript(value: object) -> str:
    match value:
        case float():
            return f"toFloat({value})"
        case int() if abs(value) >= 2**53:
            return f"{value}n"
        case list():
            return f"[{', '.join(map(format_javascript, value))}]"
        case tuple():
            return f"Object.freeze({format_javascript(list(value))})"
        case dict():
            return f"new Map({format_javascript([list(item) for item in value.items()])})"
    return json.dumps(value)


def link_helpers(names: set[str], python: str) -> str:
    settings = CompilerSettings(Interpreter(python), shared=Needs(helpers=names))
    text = translate_modules({SourceFile(FILES[0], ""): FILES[1]}, HELPERS, settings).helper_text
    assert "class PyObject" not in text
    return text


def test_the_base_layer_imports_nothing_above_it_and_has_only_declarations() -> None:
    scripts = Scripts(generate=lambda path: "")
    base_scripts = [scripts.at(path) for path in BASE_DIRECTORY.glob("*.mjs")]
    assert len(base_scripts) > 10
    for script in base_scripts:
        imported = [scripts.at(script.path.parent / specifier) for specifier in script.specifiers]
        assert all(map(is_in_base_layer, imported)), script.path
        assert script.attachments == [], script.path


def test_single_type_helpers_match_the_interpreter(tmp_path: Path, python: str) -> None:
    cases = [(name, list(args)) for name, (_, *values) in OPERATIONS.items() for args in product(*values)]
    (tmp_path / HELPERS).write_text(link_helpers({*OPERATIONS, "formatPlainRepr"}, python), encoding="utf-8")
    (tmp_path / "cases").write_text(repr([(OPERATIONS[name][0], args) for name, args in cases]), encoding="utf-8")
    script = JAVASCRIPT_RUNNER.replace("CASES", format_javascript([list(case) for case in cases]))
    (tmp_path / "run.mjs").write_text(script, encoding="utf-8")
    expected = capture_lines(python, "-X", "utf8", "-c", PYTHON_RUNNER, tmp_path / "cases")[:-1]
    actual = capture_lines("node", tmp_path / "run.mjs")[:-1]
    assert [row for row in zip(cases, expected, actual, strict=True) if row[1] != row[2]] == []


def test_base_functions_are_declared_with_their_types(tmp_path: Path) -> None:
    types = read_base_function_types()
    assert types.keys() >= {*OPERATIONS, "compareText"}
    (tmp_path / "py-helpers.d.mts").write_text(declarations([*types, "ValueError"], is_helper_module=True))
    (tmp_path / "use.ts").write_text("""
        import { getItem, textLength, ValueError } from "./py-helpers.mjs";
        export const length: number = textLength(getItem(["a"], 0));
        export const error = new ValueError("x");
        // @ts-expect-error
        textLength(getItem([1], 0));
    """)
    assert type_errors(tmp_path) == ""


@pytest.fixture
def translated(project):
    project.write("lib.py", PYTHON)
    project.write("test_lib.py", TESTS)
    assert translate(*FILES[:2], tests=FILES[2], options=options()).report.verdict == "same"
    assert HELPERS.read_text().count("\n") < MAX_BASE_LINES
    return project


def test_a_port_that_only_raises_runs_without_the_object_model(translated) -> None:
    script = """
        import { require } from "./lib.mjs";
        import { python } from "./py-helpers.mjs";
        console.log(typeof require(python.toFloat(2)), python.keywords({ key: 1 }).key);
        try { require(null); } catch (error) { console.log(error instanceof Error, String(error)); }
    """
    output = subprocess.run(["node", "--input-type=module"], input=script, capture_output=True, text=True, check=True)
    assert output.stdout == "object 1\ntrue ValueError: x\n"


def test_a_wrong_class_message_type_or_order_differs(translated) -> None:
    port = FILES[1].read_text()
    edits = [
        ('new ValueError("x")', 'new Rejected("x")'),
        ('new ValueError("x")', 'new ValueError("y")'),
        ('new ValueError("x")', 'Object.assign(new Error("x"), { name: "ValueError" })'),
        ("this.code = code;", "this.code = 4;"),
        ("yield [item];", "yield Object.freeze([item]);"),
        ("return second;", "return second === 2 ? new Number(2) : second;"),
        ("return value;", "return value instanceof Map ? new Map([...value].reverse()) : value;"),
        ("return value;", "return value instanceof Map && value.has(1) ? Object.fromEntries(value) : value;"),
        ("return value;", "return value instanceof Number ? +value : value;"),
        ("return value;", "return Array.isArray(value) && value.length === 1 ? [...value] : value;"),
        ("this.item = item;", "this.item = item; Object.setPrototypeOf(this, class Other extends Box {}.prototype);"),
    ]
    for original, edited in edits:
        assert original in port
        FILES[1].write_text(port.replace(original, edited))
        assert check_port(*FILES, options()).verdict == "differs", edited


@pytest.mark.parametrize(
    ("call", "expected_verdict"),
    [
        ("assert select_second(second=2.0, first=(1,)) == 2.0", "same"),
        ("assert select_second(lambda: 1, 2) == 2", "same"),
        ("class Own: pass\nassert require(Own())", "same"),
        ("import collections\nassert require(collections.deque([1]))", "same"),
        ("class Own(Box): pass\nassert Own(1).get()", "unknown"),
    ],
    ids=["keywords", "function", "class", "deque", "subclass"],
)
def test_later_tests_are_replayed_as_on_a_handwritten_port(translated, call, expected_verdict) -> None:
    translated.write("test_lib.py", f"from lib import *\n{call}\n")
    assert check_port(*FILES, options()).verdict == expected_verdict


def test_the_manifest_can_give_a_function_bare_floats_and_plain_arrays(translated) -> None:
    translated.write("lib.py", "def scale(pair, *, factor):\n    return pair[0] * factor, 1\n")
    translated.write("test_lib.py", "from lib import *\nscale((1.0, 2.0), factor=3.0)\n")
    port = """
        import { python } from "./py-helpers.mjs";
        export function scale(pair, { factor }) {
          if (typeof pair[0] !== "number" || Object.isFrozen(pair)) throw new Error("not plain");
          return [pair[0] * factor, 1];
        }
    """
    translated.write("lib.mjs", port)
    assert check_port(*FILES, options()).verdict == "differs"
    binding = '"bindings": {"scale": {"floats": "number", "tuples": "array"}}'
    HELPERS.write_text(HELPERS.read_text().replace('"bindings": {}', binding))
    assert check_port(*FILES, options()).verdict == "same"
    translated.write("lib.mjs", port.replace(", 1]", ", python.toFloat(1)]"))
    assert check_port(*FILES, options()).verdict == "differs"


@pytest.mark.parametrize(
    ("original", "edited", "message"),
    [('{"strict"', "{strict", "is not a JSON object"), ('"boxed"', '"wrapped"', "Make it number or boxed")],
)
def test_a_damaged_manifest_gets_one_message(translated, original, edited, message) -> None:
    HELPERS.write_text(HELPERS.read_text().replace(original, edited, 1))
    with pytest.raises(InputError, match=message):
        check_port(*FILES, options())


@pytest.mark.parametrize(
    ("member", "check"),
    [
        ("code = 3", "assert create().code == 3"),
        ("pass", "assert create().__doc__ is None"),
        ("pass", "with pytest.raises(AttributeError):\n    create().absent"),
        ("pass", "create()\nwith pytest.raises(TypeError, match='takes 0 positional'):\n    create(1)"),
    ],
    ids=["class attribute", "special attribute", "absent attribute", "argument count"],
)
def test_the_object_model_is_linked_where_it_supplies_behaviour(project, member, check) -> None:
    project.write("lib.py", f"class Failure(Exception):\n    {member}\n\ndef create():\n    return Failure()\n")
    project.write("test_lib.py", f"import pytest\nfrom lib import *\n{check}\n")
    assert translate(*FILES[:2], tests=FILES[2], options=options()).report.verdict == "same"


def test_an_exported_package_replays_its_tests_in_node_and_in_a_browser(translated) -> None:
    assert translated.ask("export", *map(str, FILES[:2]), "--tests", "test_lib.py", "-o", "package")[0] == 0
    package = translated.folder / "package"
    assert failure(package, "node", "--test") == ""
    counts = in_browser(package)
    assert counts["agree"] > 15 and counts["differ"] == 0
