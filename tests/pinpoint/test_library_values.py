"""Decimals, dates, UUIDs and paths in ports that hold them as JavaScript's libraries do."""

import json
import runpy
import subprocess
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import ROOT, options
from hypothesis import given, strategies

from workbench.execution.manifest import read_manifest
from workbench.pinpoint.check import check_port

IMPORTS = "import uuid, pathlib, zoneinfo\nfrom datetime import *\nfrom decimal import Decimal\n"
TAX = IMPORTS + "def add_tax(net):\n    tax = net * Decimal('0.2')\n    return net + tax\n"
TAX_TESTS = "assert add_tax(Decimal('10.00')) == 12\nadd_tax(Decimal('0.5'))"
DECIMAL_PORTS = {
    "decimal.js": ('import { Decimal } from "decimal.js";', 'net.times("0.2")', "net.plus(tax)"),
    "big.js": ('import Big from "big.js";', 'net.times(new Big("0.2"))', "net.plus(tax)"),
    "string": ("", "(Number(net) * 2) / 10", "(Number(net) + tax).toFixed(2)"),
}
NEXT_DAY = IMPORTS + "def advance(moment): return moment + timedelta(days=1)"
LUXON = 'import { DateTime } from "luxon";\n'
# Each has a Python value, and the port's expression with `DAYS` for the number of days that it adds.
MOMENTS = {
    "PlainDate": ("date(2024, 2, 28)", "Temporal.PlainDate.from(moment).add({ days: DAYS })"),
    "Date": ("date(2024, 2, 28)", "new Date(moment.getTime() + DAYS * 864e5)"),
    "text": ("date(2024, 2, 27)", "moment.slice(0, 8) + (Number(moment.slice(8)) + DAYS)"),
    "PlainDateTime": ("datetime(2024, 2, 28, 1, 2, 3, 4)", "Temporal.PlainDateTime.from(moment).add({ days: DAYS })"),
    "aware Date": ("datetime(2024, 2, 28, tzinfo=timezone(timedelta(hours=2)))", "new Date(+moment + DAYS * 864e5)"),
    "ZonedDateTime": (
        "datetime(2024, 3, 30, 12, tzinfo=zoneinfo.ZoneInfo('Europe/Paris'))",
        "Temporal.ZonedDateTime.from(moment).add({ days: DAYS })",
    ),
    "Luxon": (
        "datetime(2024, 3, 30, 12, tzinfo=zoneinfo.ZoneInfo('Europe/Paris'))",
        "DateTime.max(moment).plus({ days: DAYS })",
    ),
    "Duration": ("timedelta(hours=5)", "Temporal.Duration.from(moment).add({ hours: 24 * DAYS })"),
    "milliseconds": ("timedelta(hours=5)", "moment + DAYS * 864e5"),
}


@pytest.fixture
def packages(project):
    (project.folder / "node_modules").symlink_to(ROOT / "node_modules")
    return project


def write_tax_port(library):
    header, tax, total = DECIMAL_PORTS[library]
    return f"{header}\nexport function addTax(net) {{\n  const tax = {tax}; // wrong\n  return {total};\n}}\n"


@pytest.mark.parametrize("library", DECIMAL_PORTS)
def test_a_decimal_meets_each_representation(packages, library):
    assert packages.assert_same(TAX, write_tax_port(library), TAX_TESTS).manifest.values == {"Decimal": library}


@pytest.mark.parametrize("library", ["decimal.js", "big.js"])
def test_a_wrong_decimal_is_found_where_it_is_made(packages, library):
    finding = packages.assert_located(TAX, write_tax_port(library).replace("0.2", "0.21"), TAX_TESTS)
    assert finding.variables[0].name == "tax"


def test_trailing_zeros_count_where_the_test_shows_them(packages):
    tests = "assert str(add_tax(Decimal('10.00'))) == '12.000'"
    assert packages.check(TAX, write_tax_port("decimal.js"), tests).verdict == "differs"


@pytest.mark.parametrize(("value", "expression"), MOMENTS.values(), ids=MOMENTS)
def test_a_date_meets_each_representation(packages, value, expression):
    port = f"{LUXON * ('DateTime.max' in expression)}export const advance = (moment) => {expression};"
    verdicts = [packages.check(NEXT_DAY, port.replace("DAYS", days), f"advance({value})").verdict for days in "12"]
    assert verdicts == ["same", "differs"]


def test_a_day_of_24_hours_differs_across_a_transition(project):
    port = "export const advance = (moment) => Temporal.ZonedDateTime.from(moment).add({ hours: 24 });"
    assert project.check(NEXT_DAY, port, f"advance({MOMENTS['Luxon'][0]})").verdict == "differs"


def test_a_value_that_the_representation_cannot_hold_is_not_compared(project):
    project.write("bindings.toml", '[values]\ndatetime = "Date"')
    port, manifest = (
        "export const advance = (moment) => new Date(+moment + 864e5);",
        read_manifest(Path("bindings.toml")),
    )
    report = project.check(NEXT_DAY, port, "advance(datetime(2024, 1, 1, microsecond=1))", manifest=manifest)
    assert (report.verdict, "cannot hold" in report.skipped[0].reason) == ("unknown", True)


def test_uuids_and_paths_are_strings_also_as_keys(project):
    python = IMPORTS + "def locate(key, root): return {key: root / f'{key}.json'}"
    port = "export const locate = (key, root) => ({ [key]: `${root}/${key}.json` });"
    tests = "locate(uuid.UUID(int=10), pathlib.PurePosixPath('/data'))"
    project.assert_same(python, port, tests)
    assert project.check(python, port.replace(".json", ".txt"), tests).verdict == "differs"


def test_an_adapter_converts_a_library_class_and_one_of_the_sources(project):
    python = """
        from dataclasses import dataclass
        from decimal import Decimal
        from fractions import Fraction
        @dataclass
        class Money:
            amount: Decimal
        def scale(money, factor): return Money(money.amount * factor.numerator / factor.denominator)
    """
    adapter = """
        export default () => ({ values: {
          Decimal: { toPort: (text) => BigInt(text.replace(".", "")), fromPort: (cents) => `${cents}e-2` },
          Money: { toPort: ({ amount }) => amount, fromPort: (amount) => ({ amount }) },
          Fraction: { toPort: (parts) => parts.map(BigInt), fromPort: (parts) => parts },
        } });
    """
    project.write("cents.adapter.mjs", adapter)
    manifest = read_manifest(project.write("bindings.toml", 'adapter = "cents.adapter.mjs"'))
    port = "export const scale = (cents, [top, bottom]) => (cents * top) / bottom;"
    tests = "assert scale(Money(Decimal('1.50')), Fraction(2, 3)).amount == 1"
    project.assert_same(python, port, tests, manifest=manifest)
    project.write("port.mjs", port.replace("/ bottom", ""))
    files = Path("lib.py"), Path("port.mjs"), Path("test_lib.py")
    assert check_port(*files, options(manifest=manifest)).findings[0].target_file == "port.mjs"


@pytest.fixture(scope="module")
def format_in_node():
    script = f"""
        import {{ createInterface }} from "node:readline";
        import Big from "big.js";
        import {{ Decimal }} from "decimal.js";
        import {{ formatLibraryValue }} from {json.dumps((ROOT / "resources/node/values/text.mjs").as_uri())};
        for await (const line of createInterface(process.stdin)) console.log(formatLibraryValue(eval(line)));
    """
    command = ["node", "--input-type=module", "-e", script]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as node:

        def format_value(expression):
            print(expression, file=node.stdin, flush=True)
            return node.stdout.readline().strip()

        yield format_value


@given(
    strategies.one_of(
        strategies.builds(
            Decimal.scaleb, strategies.decimals(-(10**20), 10**20, places=5), strategies.integers(-60, 60)
        ),
        strategies.dates(),
        strategies.datetimes(timezones=strategies.sampled_from([None, UTC])),
        strategies.timedeltas(timedelta(days=-9999), timedelta(days=9999)),
    )
)
def test_both_tracers_spell_a_library_value_alike(format_in_node, format_in_python, value):
    if isinstance(value, Decimal):
        expressions = [f'new Decimal("{value}")', f'new Big("{value}")']
    elif isinstance(value, timedelta):
        expressions = [f"Temporal.Duration.from({{ microseconds: {value // timedelta(microseconds=1)} }})"]
    else:
        kind = (
            "PlainDate"
            if type(value) is date
            else "Instant"
            if datetime.utcoffset(value) is not None
            else "PlainDateTime"
        )
        expressions = [f'Temporal.{kind}.from("{value.isoformat()}")']
    assert {format_in_node(expression) for expression in expressions} == {format_in_python(value)}


@pytest.fixture(scope="module")
def format_in_python():
    return runpy.run_path(ROOT / "resources/python/workbench_child/library_text.py")["format_library_value"]


def test_a_parameter_that_is_only_represented_otherwise_is_not_blamed(project):
    python = IMPORTS + "def count_days(duration):\n    days = duration.days\n    return days"
    port = """
        export function countDays(duration) {
          const days = Math.trunc(duration / 864e5); // wrong
          return days;
        }
    """
    project.assert_located(
        python, port, "count_days(timedelta(hours=50)); count_days(timedelta(hours=-30))", sandbox=False
    )
