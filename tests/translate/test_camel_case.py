"""`--camel-case` renames every name that a program cannot observe, and reports the others."""

import subprocess
import sys
from pathlib import Path

import pytest
from helpers import code, translate

from workbench.execution.runtimes import find_node
from workbench.translate.by_rules import Choices

# No test case inspects this class, so its names must always be renamed.
UNRELATED_CODE = """
class Counter:
    def __init__(self, start_value): self.current_value = start_value
    def read_value(self): return self.current_value
def read_counter(): return Counter(start_value=1).read_value()
print(read_counter())
"""
ACCOUNT_CLASS = """
class Account:
    def __init__(self, owner_name: str): self.owner_name = owner_name
    def to_text(self): return self.owner_name
"""
SERIALIZER = """
def dump(value): return sorted(vars(value)) if hasattr(value, '__dict__') else value
class Model:
    def describe(self): return [dump(value) for value in vars(self).values()]
"""
CASES = {
    "computed name on self": (
        """
        class Visitor:
            def visit(self, kind): return getattr(self, f"visit_{kind}")()
            def visit_number(self): return self.count_nodes()
            def count_nodes(self): return 1
        print(Visitor().visit("number"))
        """,
        {"visit_number"},
    ),
    "computed name on any object": (
        ACCOUNT_CLASS
        + "def convert(value, kind): return getattr(value, 'to_' + kind)()\nprint(convert(Account('a'), 'text'))",
        {"to_text"},
    ),
    "vars": (ACCOUNT_CLASS + "account = Account('a')\nprint(vars(account))", {"owner_name", "to_text"}),
    "constant names": (
        ACCOUNT_CLASS + "print(getattr(Account('a'), 'to_text')(), '{0.owner_name}'.format(Account('a')))",
        {"owner_name"},
    ),
    "dataclass": (
        """
        from dataclasses import asdict, dataclass, replace
        @dataclass(kw_only=True)
        class Order:
            unit_price: int
            def compute_total(self, *, item_count): return self.unit_price * item_count
        order = replace(Order(unit_price=2), unit_price=3)
        print(order, asdict(order), order.compute_total(**{"item_count": 2}))
        """,
        {"unit_price"},
    ),
    "function and method names": (
        """
        class Job:
            def run_once(self): return 1
        def parse_line(raw_line): return locals()
        for function in (parse_line, Job.run_once): print(function.__name__)
        print(parse_line(raw_line=1))
        """,
        {"run_once"},
    ),
    "attributes from data": (
        """
        from types import SimpleNamespace
        class Settings:
            def __init__(self): self.dry_run = False
        def is_enabled(settings): return settings.dry_run
        print(is_enabled(Settings()), is_enabled(SimpleNamespace(**{"DRY_RUN".lower(): True})))
        """,
        {"dry_run"},
    ),
    "attribute hook": (
        """
        class Recorder:
            def __setattr__(self, name, value): print(name)
        Recorder().last_seen = 1
        """,
        {"last_seen"},
    ),
    "enum": ("import enum\nclass Color(enum.Enum):\n    dark_red = 1\nprint(Color.dark_red.name)", {"dark_red"}),
    "dependency given a string": (
        ACCOUNT_CLASS
        + "import serializer\ndef show(text: str): print(serializer.dump(text))\nshow(Account('a').to_text())",
        set(),
    ),
    "dependency given a comprehension variable": (
        ACCOUNT_CLASS + "import serializer\nprint([serializer.dump(number) for number in range(2)])",
        set(),
    ),
    "dependency as the base of a class that holds an instance": (
        ACCOUNT_CLASS
        + "import serializer\nclass Bank(serializer.Model):\n    def __init__(self): self.account = Account('a')\n"
        + "print(Bank().describe())",
        {"owner_name", "to_text"},
    ),
    "dependency given an instance": (
        ACCOUNT_CLASS + "import serializer\nprint(serializer.dump(Account('a')))",
        {"owner_name", "to_text"},
    ),
}


def translate_program(project, monkeypatch, python):
    """Assert that the port prints what the Python does, and return the kept names."""
    project.write("site/serializer.py", SERIALIZER)
    monkeypatch.setenv("PYTHONPATH", str(project.folder / "site"))
    source = project.write("program.py", python)
    translation = translate(source, Path("program.mjs"), choices=Choices(camel_case=True))
    expected = subprocess.check_output([sys.executable, source], text=True)
    assert subprocess.check_output([find_node(None).path, "program.mjs"], text=True) == expected
    return {kept.name for kept in translation.kept_names}


@pytest.mark.parametrize(("python", "expected_names"), CASES.values(), ids=CASES)
def test_only_observable_names_are_kept(project, monkeypatch, python, expected_names):
    assert translate_program(project, monkeypatch, code(python) + "\n" + UNRELATED_CODE) == expected_names
    port = Path("program.mjs").read_text()
    assert all(name in port for name in ("readCounter", "startValue", "currentValue", "readValue"))


@pytest.mark.parametrize(
    "function",
    [
        "def inspect_value(some_value): return getattr(some_value, 'OWNER_NAME'.lower())",
        "def inspect_value(some_value): return '{0.OWNER_NAME}'.lower().format(some_value)",
        "import serializer\ndef inspect_value(some_value): return serializer.dump(some_value)",
    ],
)
def test_reflection_on_an_unknown_object_keeps_attributes_but_not_variables(project, monkeypatch, function):
    python = f"{ACCOUNT_CLASS}{function}\nprint(inspect_value(Account('a')))\n"
    assert translate_program(project, monkeypatch, python) == {"owner_name", "to_text"}
    assert "function inspectValue(someValue)" in Path("program.mjs").read_text()


def test_kept_names_are_reported_and_one_module_does_not_affect_another(project):
    project.write("shop/__init__.py", "")
    project.write("shop/commands.py", "def run_sale(): return 1\ndef dispatch(name): return globals()[name]()\n")
    project.write(
        "shop/config.py",
        "from importlib.resources import files\ndef has_rates(): return files('shop').joinpath('rates').is_file()\n",
    )
    project.write("calls.py", "from shop import commands, config\ncommands.dispatch('run_sale')\nconfig.has_rates()\n")
    arguments = ("translate", "shop", "-o", "js", "--tests", "calls.py", "--camel-case", "--no-explore")
    _, report = project.ask(*arguments)
    reason = "its module shop.commands is used as an object"
    assert report["verdict"] == "same"
    assert report["kept_names"] == [
        {"name": "run_sale", "kind": "variable", "reason": reason, "file": "shop/commands.py", "line": 2}
    ]
    assert "function hasRates(" in Path("js/config.mjs").read_text()
    assert f"run_sale: {reason} (shop/commands.py:2)" in project.run(*arguments).stdout
