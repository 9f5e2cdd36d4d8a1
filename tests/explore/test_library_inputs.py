"""Exploring generates decimals, dates, durations, UUIDs and paths that the port's representations can hold."""

import subprocess
import sys

import pytest
from helpers import code, marked

IMPORTS = """from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import PurePosixPath
from uuid import UUID
from zoneinfo import ZoneInfo
"""
ROUND = "def round_cents(amount: Decimal):\n    return amount.quantize(Decimal('0.01'))\n"
ROUND_PORT = 'import Decimal from "decimal.js";\nexport function roundCents(amount) {\n  return amount.toDP(2, MODE); // wrong\n}\n'
# The Python, the port, the tests, and the correct and the wrong text for MODE in the port.
CASES = {
    "rounding tie": (ROUND, ROUND_PORT, "round_cents(Decimal('19.99'))", "6", "4"),
    "negative amount": (
        "def truncate(amount: Decimal):\n    return Decimal(int(amount))\n",
        'import Big from "big.js";\nexport function truncate(amount) {\n  return MODE; // wrong\n}\n',
        None,
        "amount.round(0, Big.roundDown)",
        "amount.abs().round(0, Big.roundDown)",
    ),
    "leap day": (
        "def add_year(day: date):\n"
        "    return day.replace(year=day.year + 1, day=28 if (day.month, day.day) == (2, 29) else day.day)\n",
        "export function addYear(day) {\n  const date = day.getUTCDate();\n"
        "  return new Date(Date.UTC(day.getUTCFullYear() + 1, day.getUTCMonth(), MODE)); // wrong\n}\n",
        None,
        "day.getUTCMonth() === 1 && date === 29 ? 28 : date",
        "date",
    ),
    "transition": (
        "def add_day(moment):\n    return moment + timedelta(days=1)\n",
        "export function addDay(moment) {\n  return Temporal.ZonedDateTime.from(moment).add(MODE); // wrong\n}\n",
        "add_day(datetime(2024, 6, 5, 12, tzinfo=ZoneInfo('Europe/Paris')))",
        "{ days: 1 }",
        "{ hours: 24 }",
    ),
    "weekend in Luxon": (
        "def count_workdays(moments: list[datetime]):\n    return sum(moment.weekday() < 5 for moment in moments)\n",
        'import "luxon";\nimport { DateTime } from "luxon";\nexport function countWorkdays(moments) {\n'
        "  return moments.filter((moment) => moment.weekday < MODE).length; // wrong\n}\n",
        None,
        "6",
        "7",
    ),
    "duration in seconds": (
        "def count_days(duration: timedelta):\n    return duration.days\n",
        "export const countDays = (duration) => Math.MODE(duration / 86400) + 0; // wrong\n",
        None,
        "floor",
        "trunc",
    ),
    "time": (
        "def is_open(clock: time):\n    return clock < time(17)\n",
        "export function isOpen(clock) {\n  return Temporal.PlainTime.compare(clock, '17:00') MODE 0; // wrong\n}\n",
        None,
        "<",
        "<=",
    ),
    "UUID": (
        "def get_prefix(key: UUID):\n    return key.hex[:4]\n",
        "export function getPrefix(key) {\n  return MODE; // wrong\n}\n",
        None,
        "key.slice(0, 4)",
        "parseInt(key.slice(0, 4), 16).toString(16)",
    ),
    "path": (
        "def get_suffix(path: PurePosixPath):\n    return path.suffix\n",
        'import { extname } from "node:path";\nexport function getSuffix(path) {\n  return MODE; // wrong\n}\n',
        None,
        "extname(path)",
        "path.match(/\\.[^/]*$/)?.[0] ?? ''",
    ),
    "interface": (
        "@dataclass\nclass Line:\n    price: Decimal\n    due: date\n"
        "def get_total(lines: list[Line], today: date):\n"
        "    return sum((line.price for line in lines if line.due <= today), Decimal(0))\n",
        'import Decimal from "decimal.js";\nexport function getTotal(lines, today) {\n'
        "  const due = lines.filter((line) => line.due MODE today); // wrong\n"
        "  return due.reduce((sum, line) => sum.plus(line.price), new Decimal(0)); // wrong\n}\n",
        None,
        "<=",
        "<",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_correct_port_has_no_finding(explore_library, name):
    python, javascript, tests, correct, _ = CASES[name]
    report = explore_library(IMPORTS + python, javascript.replace("MODE", correct), tests)
    assert (report.verdict, report.findings, report.strength.unexplored) == ("same", (), ())
    assert report.strength.generated_calls > 200
    assert report.strength.dropped < 20


@pytest.mark.parametrize("name", CASES)
def test_a_mistake_is_found(explore_library, name):
    python, javascript, tests, _, wrong = CASES[name]
    report = explore_library(IMPORTS + python, javascript.replace("MODE", wrong), tests)
    assert report.verdict == "differs"
    assert report.findings[0].target_lines[0] in marked(javascript)


def test_making_values_of_an_interface_is_no_agreement(explore_library):
    report = explore_library(IMPORTS + "@dataclass\nclass Line:\n    price: Decimal\n", "export const version = 1;\n")
    assert (report.verdict, report.strength.generated_calls) == ("unknown", 0)


@pytest.mark.parametrize(("name", "spelling"), [("rounding tie", "decimal.Decimal('0."), ("transition", "ZoneInfo(")])
def test_saved_inputs_are_shrunk_and_pass_in_python(project, explore_library, name, spelling):
    python, javascript, tests, _, wrong = CASES[name]
    project.write("lib.py", IMPORTS + python)
    project.write("lib.mjs", javascript.replace("MODE", wrong))
    project.write("calls.py", "from lib import *\n" + tests)
    project.run("explore", "lib.py", "lib.mjs", "--tests", "calls.py", "--count", "400", "--save", "test_found.py")
    assert spelling in (project.folder / "test_found.py").read_text()
    assert subprocess.run([sys.executable, "-m", "pytest", "-q", "test_found.py"], cwd=project.folder).returncode == 0


def test_a_translated_port_gets_library_values_from_annotations(project):
    python = code("""
        from __future__ import annotations
        from datetime import datetime, timedelta
        from decimal import Decimal
        from pathlib import PurePosixPath
        from uuid import UUID
        def describe(amount: Decimal, start: datetime, duration: timedelta, key: UUID, path: PurePosixPath):
            end = max(start + duration + timedelta(hours=1), datetime(2000, 1, 1))
            return amount.quantize(Decimal("0.01")), end, key > UUID(int=5), PurePosixPath("data") / path
    """)
    project.run("translate", project.write("lib.py", python), "-o", "lib.mjs")
    status, answer = project.ask("explore", "lib.py", "lib.mjs", "--count", "300")
    assert (status, answer["findings"], answer["explored"]["unexplored"]) == (0, [], [])
    assert answer["explored"]["generated_calls"] > 250


def test_an_annotation_may_name_a_class_that_only_type_checkers_import(explore_library):
    python = "import typing\nif typing.TYPE_CHECKING:\n    from decimal import Decimal\n"
    python += "def double(amount: Decimal):\n    return amount * 2\n"
    report = explore_library(python, 'import "big.js";\nexport const double = (amount) => amount.times(2);\n')
    assert (report.verdict, report.manifest.values) == ("same", {"Decimal": "big.js"})
