"""What a new project's TypeScript looks like, and what its callers get."""

import subprocess
import tomllib
from pathlib import Path

from javascript_tools import type_errors

from workbench.execution.runtimes import find_node

ORDERS = """
    from dataclasses import dataclass
    from enum import StrEnum, auto
    from typing import NotRequired, TypedDict

    class Status(StrEnum):
        NEW = auto()
        PAST_DUE = "past due"

    class Summary(TypedDict):
        mean_price: float
        tags: set[str]
        note: NotRequired[str]

    @dataclass(frozen=True)
    class Line:
        unit_price: float
        unit_count: int | None = None
        status: Status = Status.NEW

        def get_half(self) -> float:
            return self.unit_price / 2

    def parse_status(text: str) -> Status:
        return Status(text)

    def summarize(lines: list[Line]) -> Summary:
        cheapest = min(lines, key=lambda line: line.unit_price)
        return {"mean_price": cheapest.unit_price * len(lines), "tags": {"a"}}
"""
ORDER_TESTS = """
    import pytest
    from orders import *

    def test_all():
        line = Line(4.0, status=Status.PAST_DUE)
        assert repr(line) == "Line(unit_price=4.0, unit_count=None, status=<Status.PAST_DUE: 'past due'>)"
        assert (line.get_half(), line.status.value, line.status.name) == (2.0, "past due", "PAST_DUE")
        assert summarize([line, Line(1.0, 2)])["mean_price"] == 2.0
        assert parse_status("new") is Status.NEW
        with pytest.raises(ValueError):
            parse_status("old")
        with pytest.raises(AttributeError):
            line.unit_price = 1.0
"""
CALLER = """
    import { Line, Status, parseStatus, summarize } from "./js/orders.ts";

    const line = new Line(4, null, "past due");
    const summary = summarize([line]);
    const values: boolean[] = [line.getHalf() === 2, line.status === Status.PAST_DUE, summary.mean_price === 4];
    console.log(JSON.stringify([values, parseStatus("new") === "new", summary, line]));
    export function misuse(): unknown[] {
      // @ts-expect-error
      const unknownStatus = new Line(1, null, "old");
      // @ts-expect-error
      const unknownKey = summary.mean;
      return [unknownStatus, unknownKey];
    }
"""


def run_node(*arguments):
    process = subprocess.run([find_node(None).path, *arguments], capture_output=True, text=True)
    return process.stdout.strip() or process.stderr


def test_a_new_project_gets_camel_case_typescript_with_plain_values(project):
    project.write("orders.py", ORDERS)
    project.write("test_orders.py", ORDER_TESTS)
    project.run("init").check_returncode()
    answer = project.ask("translate", "--no-explore")[1]
    assert (answer["verdict"], answer["types"]["dynamic_reason"], answer["kept_names"]) == ("same", None, [])
    project.write("use.ts", CALLER)
    assert type_errors(project.folder) == ""
    assert run_node("use.ts") == (
        '[[true,true,true],true,{"mean_price":4,"tags":["a"]},{"unitPrice":4,"unitCount":null,"status":"past due"}]'
    )

    project.write("orders.py", Path("orders.py").read_text().replace("price / 2", "price * 0.5"))
    assert project.ask("sync", "--no-explore")[1]["verdict"] == "same"
    assert run_node("use.ts").startswith("[[true,true,true]")
    assert project.run("export", "-o", "out").returncode == 0
    script = "const { Line } = await import('./out/index.js'); console.log(new Line(3).getHalf())"
    assert run_node("--input-type=module", "-e", script) == "1.5"


def test_a_project_with_a_port_or_the_option_keeps_javascript(project):
    for name in ("ported/lib.py", "ported/js/lib.mjs", "chosen/lib.py"):
        project.write(name, "")
    project.run("init", "ported").check_returncode()
    project.run("init", "chosen", "--javascript").check_returncode()
    for directory in ("ported", "chosen"):
        settings = tomllib.loads(Path(directory, "workbench.toml").read_text())
        assert (settings["typescript"], settings["camel_case"]) == (False, False)


def test_an_explored_input_of_the_declared_types_refutes_an_inner_annotation(project):
    project.write(
        "lib.py",
        """
        import json
        def _double(value: str):
            return value + value
        def double_first(flag: bool):
            return _double(json.loads('"a"' if flag else "2"))
        """,
    )
    project.write("calls.py", "from lib import *\ndouble_first(True)\n")
    answer = project.ask("translate", "lib.py", "-o", "ts/lib.ts", "--tests", "calls.py")[1]
    assert (answer["verdict"], answer["backups"]) == ("same", [])
    assert answer["types"]["refuted_annotations"] == ["_double(value)"]
    assert list(Path("ts").glob("*.bak")) == []


def test_a_callers_keys_and_options_are_not_misread(project):
    project.write(
        "lib.py",
        """
        def get_name(names, key): return names.get(key, "unknown")
        def merge(base: dict, overrides: dict = None, strict=False): return {**base, **(overrides or {})}
        def get_limit(name, limit=10): return limit
        def count_into(counts, words):
            for word in words: counts[word] = counts.get(word, 0) + 1
            return list(counts)
        """,
    )
    project.write("calls.py", "from lib import *\nget_limit('a', limit=2)\nget_limit('a', {'b': 1}.get('b'))\n")
    assert project.ask("translate", "lib.py", "-o", "lib.mjs", "--tests", "calls.py", "--no-explore")[0] == 0

    def evaluate(expression):
        script = f"try {{ console.log(JSON.stringify({expression})) }} catch (error) {{ console.log(error.message) }}"
        return run_node("--input-type=module", "-e", f"import * as lib from './lib.mjs'; {script}")

    assert evaluate("lib.get_name({ 1: 'a' }, 1)").endswith("Pass a Map.")
    assert evaluate("lib.get_name(new Map([[1, 'a']]), 1n)") == '"a"'
    assert evaluate("lib.merge({ a: 1 }, { strict: true })") == '{"a":1,"strict":true}'
    assert evaluate("lib.merge({ a: 1 }, { overrides: { b: 2 }, strict: true })") == '{"a":1,"b":2}'
    assert "unexpected keyword argument 'limt'" in evaluate("lib.get_limit('a', { limt: 2 })")
    assert evaluate("lib.count_into({}, ['b', '10', '2'])") == '["b","10","2"]'
