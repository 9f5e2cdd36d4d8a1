"""A built-in translation is judged through its exports, as JavaScript callers get them."""

import json
import subprocess
from pathlib import Path

import pytest
from helpers import options, translate

from workbench.pinpoint.check import check_port

PYTHON = """
    from dataclasses import dataclass

    def halve(values, offset=0.0):
        return [value / 2 + offset for value in values]

    def describe(point, scale):
        return f"{point} {scale}"

    def scale_in_place(rows, *, scale_factor=2):
        for key in rows:
            rows[key] = rows[key] * scale_factor / 1
        return {rows[key] for key in rows}, rows

    def show(rows):
        return str(rows)

    @dataclass(kw_only=True)
    class Customer:
        customer_id: str
        payment_term_days: int = 30

    class Cart:
        def __init__(self, *, max_items=3):
            self.max_items = max_items

        def add(self, name, count=1):
            return [name, count]
"""
TESTS = """
    from lib import *
    def test_exports():
        assert show(halve([4, 6])) == "[2.0, 3.0]" and halve(values=[2]) == [1.0]
        assert describe((1, 2), 2.0) == "(1, 2) 2.0"
        rows = {1: 2.0}
        assert scale_in_place(rows, scale_factor=3) == ({6.0}, rows) and show(rows) == "{1: 6.0}"
        assert Cart().add("pen") == ["pen", 1] and Customer(customer_id="c").payment_term_days == 30
"""
FILES = Path("lib.py"), Path("lib.mjs"), Path("test_lib.py")


@pytest.fixture
def translated(project):
    project.write("lib.py", PYTHON)
    project.write("test_lib.py", TESTS)
    assert translate(*FILES[:2], tests=FILES[2], options=options()).report.verdict == "same"
    return project


@pytest.mark.parametrize(
    ("original", "edited"),
    [
        ("return unboxed(result, seen, false);", "return null;"),
        ('typeof value === "number" ? toFloat(value) : value', "value"),
        (": inner(...args));", ": null);"),
        (": exact.apply(this, args);", ": null;"),
    ],
    ids=["results", "arguments", "options of functions", "options of methods"],
)
def test_a_broken_conversion_differs(translated, original, edited):
    helpers = Path("py-helpers.mjs")
    assert original in helpers.read_text()
    helpers.write_text(helpers.read_text().replace(original, edited))
    assert check_port(*FILES, options()).verdict == "differs"


def test_an_argument_that_the_conversion_would_misread_goes_to_the_exact_function(translated):
    translated.write("test_lib.py", "from lib import *\nassert describe([1, 2], 2) == '[1, 2] 2'")
    assert check_port(*FILES, options()).verdict == "same"


def test_keyword_only_parameters_take_either_spelling_and_no_other_key(translated):
    script = """
        import * as lib from "./lib.mjs";
        const attempt = (call) => { try { return call(); } catch (error) { return error.name; } };
        console.log(JSON.stringify([
          () => new lib.Customer({ customerId: "c", paymentTermDays: 10 }),
          () => new lib.Cart({ maxItems: 1 }).max_items,
          () => lib.scale_in_place(new Map([[1, 2]]), { scaleFactor: 5 })[1].get(1),
          () => new lib.Customer({ customerId: "c", term: 10 }),
          () => new lib.Customer(),
        ].map(attempt)));
    """
    output = subprocess.run(["node", "--input-type=module"], input=script, capture_output=True, text=True, check=True)
    expected = [{"customer_id": "c", "payment_term_days": 10}, 1, 10, "TypeError", "TypeError"]
    assert json.loads(output.stdout) == expected


def test_a_method_that_a_subclass_of_list_inherits_is_compared(project):
    project.write("lib.py", "class Stack(list):\n    def peek(self): return self[-1]")
    project.write("test_lib.py", "from lib import *\nstack = Stack()\nstack.append(1)\nassert stack.peek() == 1")
    assert project.ask("translate", "lib.py", "-o", "lib.mjs", "--tests", "test_lib.py")[1]["verdict"] == "same"
