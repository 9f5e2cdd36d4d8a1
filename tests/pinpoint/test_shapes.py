"""Ports whose API has another shape than the Python's, and names that must not be paired."""

import subprocess
from pathlib import Path

import pytest
from helpers import options

from workbench.errors import InputError
from workbench.execution.manifest import Binding, Manifest, read_manifest
from workbench.pinpoint.check import check_port

ITEM = """
    from dataclasses import dataclass, field
    @dataclass
    class Item:
        unit_cents: int
        tags: list = field(default_factory=list)
        def get_total(self, count): return self.unit_cents * count
        @property
        def tag_count(self): return len(self.tags)
"""
ITEM_TESTS = "item = Item(5)\nitem.get_total(2); item.tag_count; isinstance(item, Item); item == Item(5)"
COUNTER = "class Counter:\n    def add(self, step): self.total = step\n    def double(self, step): return 2 * step\n"
VALIDATE = "def validate(text):\n    if not text: raise ValueError('empty')\n    return text.upper()"
# Each has the Python, its tests, a right port, and the edit that makes the port wrong.
SHAPES = {
    "interface": (
        ITEM,
        ITEM_TESTS,
        "export const getTotal = (item, count) => item.unitCents * count, tagCount = (item) => item.tags.length;",
        ("* count", "+ count"),
    ),
    "options that Babel compiled": (
        "def join(words, separator='-'): return separator.join(words)",
        "join(['a', 'b'], '_'); join(['a', 'b'])",
        "export function join(words) {\n"
        "var options = arguments.length > 1 && arguments[1] !== undefined ? arguments[1] : {};\n"
        "return words.join(options.separator ?? '-'); }",
        ("'-'", "'+'"),
    ),
    "optional field": (
        "from dataclasses import dataclass\n@dataclass\nclass Note:\n    text: str | None = None\ndef create(): return Note()",
        "create().text",
        "export const create = () => ({});",
        ("{}", "{ text: '' }"),
    ),
    "static comparison": (
        ITEM + "        def __lt__(self, other): return self.unit_cents < other.unit_cents",
        "Item(1) < Item(2)",
        "export const Item = { compare: (left, right) => left.unitCents - right.unitCents };",
        (" - ", " + "),
    ),
    "enum as a union of strings": (
        "import enum\nState = enum.Enum('State', 'IN_DRAFT DONE')\ndef advance(state): return State(state.value + 1)",
        "advance(State.IN_DRAFT)",
        "export const advance = (state) => (state === 'in-draft' ? 'done' : state);",
        ("===", "!=="),
    ),
    "value of an IntEnum": (
        "import enum\nclass Level(enum.IntEnum):\n    LOW = 1\ndef get_level(): return Level.LOW",
        "assert get_level() == 1",
        "export const Level = { Low: 1 }, getLevel = () => Level.Low;",
        ("Low: 1", "Low: 0"),
    ),
    "text of a date and a UUID": (
        "import datetime, uuid\ndef get_key(): return datetime.date(2024, 1, 2), uuid.UUID(int=10)",
        "get_key()",
        "export const getKey = () => ['2024-01-02', '00000000-0000-0000-0000-00000000000a'];",
        ("02'", "02T00:00:00.000Z'"),
    ),
    "namespace and factory": (
        ITEM,
        ITEM_TESTS,
        "export const Item = { create: (unitCents) => ({ unitCents, tags: [], tagCount: 0 }),\n"
        "getTotal: (item, count) => item.unitCents * count };",
        ("tagCount: 0", "tagCount: 1"),
    ),
    "static method": (
        COUNTER,
        "Counter().double(2)",
        "export class Counter { static double(step) { return 2 * step; } }",
        ("2 *", "3 *"),
    ),
    "chaining": (
        COUNTER,
        "Counter().add(2)",
        "export class Counter { add(step) { this.total = step; return this; } }",
        ("return this", "return 1"),
    ),
    "not equal": (
        "class Box:\n    def __ne__(self, other): return True",
        "Box() != Box()",
        "export class Box { equals() { return false; } }",
        ("false", "true"),
    ),
    "result object": (
        VALIDATE,
        "import pytest\nvalidate('a')\nwith pytest.raises(ValueError): validate('')",
        "export const validate = (text) => text ? { isValid: true, size: 1, compact: text.toUpperCase() }\n"
        ": { isValid: false, error: new RangeError('empty') };",
        ("isValid: false", "isValid: true"),
    ),
    "options read in a helper": (
        "def pad(text, fill_with='.', width=3): return text.ljust(width, fill_with)",
        "pad('a', '-'); pad('a', width=2)",
        "const read = (given) => ({ fill_with: '.', width: 3, ...given });\n"
        "export function pad(text, extra) { const all = read(extra); return text.padEnd(all.width, all.fill_with); }",
        ("width: 3", "width: 4"),
    ),
    "tuple as object": (
        "def split(text): return text[0], text[1:]",
        "split('abc')",
        "export const split = (text) => ({ head: text[0], tail: text.slice(1) });",
        ("slice(1)", "slice(2)"),
    ),
    "static constant": ("LIMIT = 3", "LIMIT", "export class Rules { static LIMIT = 3; }", ("3", "4")),
    "async mock": (
        "async def notify(send): return await send('hi') + 1",
        "import asyncio, unittest.mock\nasyncio.run(notify(unittest.mock.AsyncMock(return_value=1)))",
        "export const notify = async (send) => (await send('hi')) + 1;",
        ("'hi'", "'ho'"),
    ),
}


@pytest.mark.parametrize(("python", "tests", "port", "edit"), SHAPES.values(), ids=SHAPES)
def test_another_shape_is_inferred_and_still_judged(project, python, tests, port, edit):
    project.assert_same(python, port, tests)
    assert project.check(python, port.replace(*edit), tests).verdict == "differs"


def test_a_none_that_the_test_reads_is_not_this(project):
    assert project.check(COUNTER, SHAPES["chaining"][2], "assert Counter().add(2) is None").verdict == "differs"


def test_values_of_an_interface_alone_prove_nothing(project):
    assert project.check(ITEM, "export const other = 1;", "assert Item(5).unit_cents == 5").verdict == "unknown"


def test_an_interface_cannot_stand_for_a_class_with_logic_in_its_constructor(project):
    python = ITEM.rstrip() + "\n        def __post_init__(self): self.unit_cents += 1\n"
    assert project.check(python, SHAPES["interface"][2], ITEM_TESTS).findings[0].kind == "missing"


def test_a_name_is_not_paired_with_another_modules_or_with_a_factory(project):
    project.write("shop/__init__.py", "")
    project.write("shop/luhn.py", "def validate(text): return True")
    project.write("shop/postcode.py", "def validate(text): return len(text) == 1\ndef compact(text): return text")
    project.write(
        "js/postcode.cjs",
        "module.exports = function (text) { return text; };\nmodule.exports.validate = (text) => text.length === 1;",
    )
    tests = "from shop import luhn, postcode\nluhn.validate('1'); postcode.validate('1'); postcode.compact('1')"
    report = check_port(Path("shop"), Path("js"), project.write("calls.py", tests), options())
    [finding] = report.findings
    assert (report.calls["passed"], finding.calls_broken) == (1, 2)
    assert "lacks `validate`, `compact`" in finding.message


def test_a_retry_with_bigints_does_not_hide_failures_behind_a_constructor(project):
    python = "class Pad:\n    def __init__(self, width): self._width = width\n    def apply(self, text): return text"
    port = """
        export class Pad {
          constructor(width) { this.width = width + Number(BigInt(0)); }
          apply(text) {
            return `${text}!`; // wrong
          }
        }
    """
    assert project.assert_located(python, port, "pad = Pad(1)\nfor text in 'abc': pad.apply(text)").calls_broken == 3


def test_parity_comes_before_the_findings(project):
    python = """
        LIMIT = 3
        def pad(text, width=4, fill=" ", strict=False): return text
        def trim(text): return text.strip()
        def wrap(text): return [text]
    """
    port = """
        export function pad(text, width = 5, fill = " ") { return text + "!"; }
        export function trim(text) { throw new Error("not implemented"); }
    """
    report = project.check(python, port, "pad('a')")
    assert [(entry.name, entry.state) for entry in report.parity if entry.state != "ported"] == [
        ("LIMIT", "missing"),
        ("pad(width)", "differs"),
        ("pad(strict)", "missing"),
        ("trim", "stub"),
        ("wrap", "missing"),
    ]
    output = project.run("pinpoint", "lib.py", "port.mjs", "--tests", "test_lib.py").stdout
    assert 0 < output.index("pad(width) (4 in Python, 5 in the port)") < output.index("error[value]")


def test_a_difference_of_convention_comes_after_a_wrong_result(project):
    python = "def parse(text): raise ValueError('bad')\ndef one(): return 1"
    port = "export function parse() {\n  throw new Error('worse');\n}\nexport const one = () => 2;"
    tests = "import pytest\nfor text in 'ab':\n    with pytest.raises(ValueError, match='bad'): parse(text)\none()"
    assert [finding.is_convention for finding in project.check(python, port, tests).findings] == [False, True]


def test_bindings_and_an_adapter_say_what_cannot_be_inferred_and_are_exported(project):
    project.write("lib.py", COUNTER + "def shout(text): return text.upper()\n")
    project.write("test_lib.py", "from lib import *\ndef test_all():\n    Counter().double(2); shout('a')")
    project.write(
        "js/lib.mjs",
        "export class Tally { twice(step) { return 2 * step; } }\nexport const convert = (how, text) => text[how]();",
    )
    project.write(
        "port.adapter.mjs", 'export default (port) => ({ shout: (text) => port.convert("toUpperCase", text) });'
    )
    settings = """
        sources = ["lib.py"]
        target = "js"
        tests = ["test_lib.py"]
        adapter = "port.adapter.mjs"
        accepted = ["Counter*", "shout"]
        bindings = { Counter = "Tally", "Counter.double" = "twice" }
    """
    project.write("workbench.toml", settings)
    status, answer = project.ask("export", "-o", "out")
    assert (status, answer["calls"]["passed"], answer["calls"]["accepted"]) == (0, 3, 0)
    assert subprocess.run(["node", "--test"], cwd="out", capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bindngs = {}", "no setting `bindngs`"),
        ('[bindings]\nf = { dict = "Map" }', "Use dicts"),
        ('[bindings]\nf = { dicts = "map" }', "object or Map"),
        ("[bindings]\nf = { options_from = -1 }", "position"),
        ("[bindings]\nf = 1", "name of an export"),
        ('[values]\nDecimal = "float"', "one of decimal.js"),
        ('adapter = "a.mjs"', r"\.adapter\.mjs"),
        ('adapter = "absent.adapter.mjs"', "absent.adapter.mjs"),
        ('adapter = "broken.adapter.mjs"', "does not load: TypeError: its default export"),
        ("[values", "not valid TOML"),
        ('[bindings]\nf = { parameters = { a = "Map" } }', "Give each parameter a table"),
        ('[bindings]\nf = { parameters = { a = { dicts = "map" } } }', "object or Map"),
        ('[bindings]\nf = { tuple_fields = "low" }', "list of the object's keys"),
        ("strict = 1", "true or false"),
    ],
)
def test_a_bad_manifest_gets_one_message(project, text, message):
    project.write("broken.adapter.mjs", "export const values = {};")
    with pytest.raises(InputError, match=message):
        project.check(
            "def f(): pass", "export function f() {}", "f()", manifest=read_manifest(project.write("b.toml", text))
        )


def test_a_default_that_the_port_applies_in_its_body_is_not_blamed(project):
    python = "def clip(text, strip=True):\n    head = text[:2]\n    return head.strip() if strip else head"
    port = """
        export function clip(text, strip) {
          if (strip === undefined) strip = true;
          const head = text.slice(0, 3); // wrong
          return strip ? head.trim() : head;
        }
    """
    project.assert_located(python, port, "clip('abcd')", sandbox=False)  # Without experiments, which would mend it.


def test_a_generator_ported_as_an_array_is_traced(project):
    python = (
        "def square_all(numbers):\n    for number in numbers:\n        square = number * number\n        yield square"
    )
    port = """
        export function squareAll(numbers) {
          const squares = [];
          for (const number of numbers) {
            const square = number + number; // wrong
            squares.push(square);
          }
          return squares;
        }
    """
    project.assert_located(python, port, "list(square_all([2, 3]))")


def test_the_part_of_a_joined_string_that_differs_is_blamed(project):
    python = """
        def show(release, local, build):
            text = ".".join(release)
            text += "+" + ".".join(local)
            return text + f"#{build}"
    """
    port = """
        export function show(release, local, build) {
          const parts = [];
          parts.push(release.join("."));
          parts.push(`+${local}`); // wrong
          parts.push("#" + build);
          return parts.join("");
        }
    """
    project.assert_located(python, port, "show(['1', '0'], ['a', 'b'], 7)")


def test_a_mistake_is_traced_past_the_other_calls_that_an_adapter_makes(project):
    python = "def parse(text): return int(text)\ndef describe(text):\n    half = int(text) // 2\n    return half"
    port = """
        export function parse(text) { return Number(text); }
        export function describe(number) {
          const half = number / 2; // wrong
          return half;
        }
    """
    project.write(
        "a.adapter.mjs", "export default (port) => ({ describe: (text) => port.describe(port.parse(text)) });"
    )
    manifest = read_manifest(project.write("bindings.toml", 'adapter = "a.adapter.mjs"'))
    project.assert_located(python, port, "describe('3')", manifest=manifest, ignored_variables=("text",))


STEPS = """
    class Steps:
        def __init__(self, count): self.count = count
        def __iter__(self): return iter(range(self.count))
        def grow(self): self.count += 1
"""
STEPS_PORT = """
    export class Steps {
      constructor(count) { this.count = count; }
      toArray() { return [...Array(this.count).keys()]; }
      grow() { this.count += 1; }
      clone() { return new Steps(this.count); }
    }
"""


def test_a_listing_method_stands_for_iteration_to_the_end(project):
    assert project.assert_same(STEPS, STEPS_PORT, "list(Steps(2))").conventions == {"Steps.__iter__": "is toArray"}
    assert project.check(STEPS, STEPS_PORT.replace("keys()", "keys(), 9"), "list(Steps(2))").verdict == "differs"
    report = project.check(STEPS, STEPS_PORT, "next(iter(Steps(10**9)))")
    assert (report.verdict, "stops iterating early" in report.skipped[0].reason) == ("unknown", True)


def test_a_round_trip_through_pickle_is_a_clone(project):
    tests = "import pickle\nsteps = Steps(1)\ncopy = pickle.loads(pickle.dumps(steps))\nsteps.grow()\nlist(copy)"
    project.assert_same(STEPS, STEPS_PORT, tests)
    assert project.check(STEPS, STEPS_PORT.replace("new Steps(this.count)", "this"), tests).verdict == "differs"
    assert project.check(STEPS, STEPS_PORT.replace("clone", "other"), tests).verdict == "unknown"
    changed = "import pickle\nsteps = Steps(1)\ndata = pickle.dumps(steps)\nsteps.grow()\nlist(pickle.loads(data))"
    assert project.check(STEPS, STEPS_PORT, changed).verdict == "unknown"


def test_a_private_helper_stands_for_no_special_method(project):
    port = STEPS_PORT.replace("grow()", "_iter(visitor) { visitor.accept(); }\n grow()")
    project.assert_same(STEPS, port, "list(Steps(2))")


def test_a_class_may_be_inside_a_namespace_of_its_name(project):
    port = STEPS_PORT.replace("export class Steps", "class Inner") + "export const Steps = { Steps: Inner };"
    assert project.assert_same(STEPS, port, "Steps(2).grow()").conventions == {"Steps": "is Steps.Steps"}


def test_no_call_is_blamed_for_a_change_that_the_port_could_not_be_given(project):
    report = project.check(STEPS, STEPS_PORT.replace("grow", "other"), "steps = Steps(1)\nsteps.grow()\nlist(steps)")
    assert [finding.kind for finding in report.findings] == ["missing"]
    assert "an earlier call that changes its object" in report.skipped[0].reason


def test_a_finding_is_in_the_right_prototype_method(project):
    python = "class Rule:\n    def __init__(self, size):\n        if size < 0: raise ValueError\n    def __str__(self): return 'a'"
    project.write(
        "js/text.js", "function Text() {}\nText.prototype.toString = function () { return 'a'; };\nexports.Text = Text;"
    )
    project.write(
        "js/other.js",
        "function Rule(size) {}\nRule.prototype.toString = function () { return 'b'; };\nexports.Rule = Rule;",
    )
    tests = project.write("test_lib.py", "from lib import *\nstr(Rule(1))\ntry: Rule(-1)\nexcept ValueError: pass")
    report = check_port(project.write("lib.py", python), Path("js"), tests, options())
    assert {(finding.target_file, finding.target_lines[0]) for finding in report.findings} == {
        ("js/other.js", 1),
        ("js/other.js", 2),
    }


def test_camel_case_keys_are_inferred_for_arguments_and_never_for_results(project):
    python = "def get_width(style): return style['line_width']\ndef create_style(): return {'line_width': 2}"
    port = "export const getWidth = (style) => style.lineWidth, createStyle = () => ({ lineWidth: 2 });"
    report = project.assert_same(python, port, "get_width({'line_width': 1, 'user_data': 0})")
    assert report.manifest.bindings == {"get_width": Binding(camel_case_keys="arguments")}
    assert project.check(python, port, "create_style()").verdict == "differs"
    project.assert_same(
        python, port, "create_style()", manifest=Manifest({"create_style": Binding(camel_case_keys="all")})
    )


def test_a_keyword_is_not_passed_as_another_parameter(project):
    python = "def pad(text, fill=' ', width=2): return text.ljust(width, fill)"
    report = project.check(python, "export const pad = (text, width = 2) => text.padEnd(width);", "pad('a', fill=' ')")
    assert report.verdict == "same"


def test_a_callback_may_use_what_the_port_returned(project):
    python = "def one(): return 1\ndef add(left, right): return left + right\ndef apply(work): return work()"
    port = "export const one = () => 1, add = (left, right) => left + right, apply = (work) => work();"
    project.assert_same(python, port, "def work():\n    left = one()\n    return add(left, 2)\napply(work)")


def test_no_binding_is_chosen_that_makes_a_constructor_ignore_its_arguments(project):
    python = """
        class Steps:
            def __init__(self, count, cache=False): self._count = count
            def __iter__(self): return iter(range(self._count))
    """
    port = """
        export function Steps(options, isLazy) {
          if ("cache" in Object(options)) throw new Error("invalid option");
          this[Symbol.iterator] = () => Array(options.count ?? 0).keys();
        }
    """
    report = project.check(python, port, "list(Steps(9))\nSteps(1, cache=True)")
    assert [finding.call for finding in report.findings] == ["Steps(1, cache=True)"]
