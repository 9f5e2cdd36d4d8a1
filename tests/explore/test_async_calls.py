"""Exploring awaits async functions, methods and generators."""

import subprocess
import sys

import pytest
from helpers import marked

PYTHON = """
    import asyncio
    async def wrap(number: int):
        await asyncio.sleep(0.01)
        return number % 7
    class Account:
        def __init__(self):
            self.balance = 0
        async def deposit(self, amount: int):
            if amount < 0:
                raise ValueError("negative")
            self.balance += amount
            return self.balance
    async def count_from(start: int):
        while True:
            yield start
            start += 1
"""
PORT = """
    export async function wrap(number) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      return ((number % 7) + 7) % 7; // wrong
    }
    export class Account {
      balance = 0;
      async deposit(amount) {
        if (amount < 0) throw new RangeError("negative"); // wrong
        this.balance += amount;
        return this.balance;
      }
    }
    export async function* countFrom(start) {
      while (true) {
        yield start; // wrong
        start += 1;
      }
    }
"""
MISTAKES = {
    "function": ("((number % 7) + 7) % 7", "number % 7"),
    "method": ("amount < 0", "amount <= 0"),
    "generator": ("yield start", "yield Math.abs(start)"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_found_and_saved(project, name):
    project.write("lib.py", PYTHON)
    project.write("lib.mjs", PORT.replace(*MISTAKES[name]))
    status, answer = project.ask("explore", "lib.py", "lib.mjs", "--count", "300", "--save", "test_found.py")
    assert (status, answer["explored"]["unexplored"]) == (1, [])
    assert any(set(finding["target_lines"]) & set(marked(PORT)) for finding in answer["findings"])
    assert subprocess.run([sys.executable, "-m", "pytest", "-q", "test_found.py"], cwd=project.folder).returncode == 0


def test_a_translated_port_agrees(project):
    project.write("calls.py", "from lib import *\nasyncio.run(wrap(3))")
    project.run("translate", project.write("lib.py", PYTHON), "-o", "lib.mjs")
    status, answer = project.ask("explore", "lib.py", "lib.mjs", "--tests", "calls.py", "--count", "200")
    assert (status, answer["findings"], answer["explored"]["unexplored"]) == (0, [], [])
    assert answer["explored"]["generated_calls"] > 200


def test_a_promise_that_never_settles_is_a_difference(explore_library):
    python = "async def get_value(number: int):\n    return number\n"
    port = (
        "export function getValue(number) {\n  return new Promise((resolve) => number !== 0 && resolve(number));\n}\n"
    )
    assert [finding.call for finding in explore_library(python, port, count=200).findings] == ["get_value(0)"]


def test_long_waits_threads_and_effects_are_not_explored(project, explore_library):
    python = """
        import asyncio
        async def sleep_long(number: int):
            await asyncio.sleep(60)
        async def use_thread(number: int):
            return await asyncio.to_thread(abs, number)
        async def write_file(number: int):
            open("written.txt", "w").close()
        async def negate(number: int):
            return number < 0
    """
    report = explore_library(python, "export const negate = async (number) => number < 0;\n", count=100)
    assert {entry.function: entry.reason for entry in report.strength.unexplored} == {
        "sleep_long": "it takes too long",
        "use_thread": "it awaits work in another thread or process",
        "write_file": "it changes files",
    }
    assert not (project.folder / "written.txt").exists()
