"""Ports in TypeScript, under the real compiler."""

from pathlib import Path

from javascript_tools import type_errors

from workbench.control import Control
from workbench.execution.options import RunOptions
from workbench.translate.by_rules import Choices, by_rules, task_for
from workbench.translate.recorded import Recorded

STOCK = """
from .money import rounded

class Stock:
    def __init__(self, name: str, counts=None):
        self.name, self.counts = name, counts or {}

    def add(self, item, count=1):
        self.counts[item] = self.counts.get(item, 0) + count
        return self.counts[item]

    def __len__(self):
        return len(self.counts)

def price(amounts: list[float], places=2) -> float:
    return rounded(sum(amounts), places)
"""
TESTS = """
from shop.stock import Stock, price

def test_all():
    assert Stock("a", {"pen": 1}).add("pen", count=2) == 3
    assert price([0.25, 0.5], places=1) == 0.8
"""
CONSUMER = """
import { Stock, price } from "./ts/stock.ts";

const stock = new Stock("a", { pen: 1 });
export const numbers: number[] = [stock.add("pen", 2), stock.size, price([1]), price([1], 1)];
// @ts-expect-error
stock.add(1);
// @ts-expect-error
new Stock(1);
// @ts-expect-error
price([1], { places: 1 });
// @ts-expect-error
export const text: string = price([1]);
"""


def test_a_package_gets_types_from_annotations_and_tests_and_is_checked(project):
    project.write("shop/__init__.py", "")
    project.write(
        "shop/money.py",
        "import fractions\n\ndef rounded(x, places):\n    return round(float(fractions.Fraction(x)), places)\n",
    )
    project.write("shop/stock.py", STOCK)
    project.write("test_shop.py", TESTS)
    _, said = project.ask("translate", "shop", "-o", "ts", "--typescript", "--tests", "test_shop.py", "--no-explore")
    assert said["verdict"] == "same"
    project.write("use.ts", CONSUMER)
    assert type_errors(project.folder) == ""


def test_the_compiler_checks_the_fields_of_a_dataclass(tmp_path):
    source = tmp_path / "invoices.py"
    source.write_text(
        "from dataclasses import dataclass\n"
        "@dataclass\nclass Invoice:\n    total: int\n"
        "@dataclass\nclass Reminder(Invoice):\n    note: str\n"
    )
    task = task_for(source, tmp_path / "port.ts")
    for path, text in by_rules(task, Recorded(), RunOptions(), Choices(), Control()).texts.items():
        path.write_text(text)
    (tmp_path / "use.ts").write_text(
        'import { Invoice, Reminder } from "./port.ts";\n'
        'export const invoice: Invoice = new Reminder(1, "late");\n'
        "// @ts-expect-error\ninvoice.totl;\n"
        '// @ts-expect-error\nnew Invoice("1");\n'
    )
    assert type_errors(tmp_path) == ""


def test_the_whole_language_passes_the_strict_compiler(tmp_path):
    for source in sorted(Path(__file__).with_name("programs").glob("*.py")):
        task = task_for(source, tmp_path / source.stem / "port.ts")
        for path, text in by_rules(task, Recorded(), RunOptions(), Choices(), Control()).texts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    assert type_errors(tmp_path) == ""


def test_a_narrowing_that_a_call_outdates_passes_the_strict_compiler(tmp_path):
    source = tmp_path / "parser.py"
    source.write_text("""
class Parser:
    def __init__(self):
        self.token, self.children, self.last = "", [], None
    def advance(self):
        self.token, self.last = self.token + "(", Parser()
        self.children.append(self.last)
    def parse(self):
        self.last = None
        assert len(self.children) == 0
        self.advance()
        assert len(self.children) == 1
        if self.token == "(" and self.last is not None:
            self.advance()
            return self.token != ")" and self.last.token
        return None
""")
    for path, text in by_rules(
        task_for(source, tmp_path / "port.ts"), Recorded(), RunOptions(), Choices(), Control()
    ).texts.items():
        path.write_text(text)
    assert type_errors(tmp_path) == ""


def test_the_option_and_the_name_must_agree(project):
    project.write("source.py", "x = 1\n")
    code, said = project.ask("translate", "source.py", "-o", "port.mjs", "--typescript")
    assert code == 2 and "ends in .ts" in said["error"]
