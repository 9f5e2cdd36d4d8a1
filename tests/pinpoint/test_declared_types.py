"""Bindings that come from a port's TypeScript or declaration files."""

from pathlib import Path

import pytest

from workbench.execution.manifest import Binding, Manifest
from workbench.pinpoint.bindings.declared import DeclaredBindings
from workbench.syntax.declarations import Declarations
from workbench.syntax.files import SourceFile

DICT = ["map", "dict", ["a", 1]]
DATE = ["seq", "date", [2024, 1, 2], {"codec": {"class": "datetime:date"}}]


DATES = "from datetime import *\n"


@pytest.mark.parametrize(
    ("declaration", "args", "expected"),
    [
        (
            "function run(first: ReadonlyMap<string, number>): void",
            [DICT],
            {"first": {"dicts": "Map", "integers": "number"}},
        ),
        (
            "type Counts = Map<string, bigint>; const run = (x: Counts) => 0",
            [DICT],
            {"first": {"dicts": "Map", "integers": "bigint"}},
        ),
        ("function run(first: Record<string, unknown>): void", [DICT], {"first": {"dicts": "object"}}),
        ("function run(first: bigint | number, second: any): void", [1, 2], None),
        (
            "function run(first: string | null, second?: string): void",
            [None, None],
            {"first": {"none": "null"}, "second": {"none": "undefined"}},
        ),
        (
            "function run(first: string, second: string | Date): void",
            [DATE, DATE],
            {"first": {"values": {"date": "string"}}, "second": {"values": {"date": "Date"}}},
        ),
        (
            "interface Range { first: bigint; second?: 1 }\nfunction run(x: Partial<Range>): void",
            [1],
            {"first": {"integers": "bigint"}},
        ),
    ],
)
def test_a_declared_type_binds_its_parameter(declaration, args, expected):
    assert derive_binding(declaration, args).parameters == expected


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("x: Partial<Range>", 0),
        ("x: { first: Map<string, 1>, second: 2 }", 0),
        ("x: Range[]", None),
        ("first: Range", None),
    ],
)
def test_an_options_object_has_the_names_of_the_parameters(parameters, expected):
    declaration = f"interface Range {{ first: 1; second: 2 }}\nfunction run({parameters}): void"
    assert derive_binding(declaration, [1]).options_from == expected


def derive_binding(declaration, args):
    call = {
        "op": "call",
        "name": "run",
        "on": ["ref", "module", "lib"],
        "parameters": ["first", "second"],
        "args": args,
    }
    declared = DeclaredBindings(Declarations([SourceFile(Path("port.ts"), declaration)]), [call], [b""], Manifest())
    return declared.derive_manifest({"date": "Date"}).bindings.get("run", Binding())


# Each has the Python, its tests, a right port, and a mistake that another representation of the arguments would hide.
HIDDEN_MISTAKES = {
    "Date": (
        DATES + "def is_same(first, second): return first == second",
        "is_same(date(2024, 1, 2), date(2024, 1, 2))",
        "export const isSame = (first: Date, second: Date) => +first === +second;",
        ("+first === +second", "first === second"),
    ),
    "null": (
        "def is_blank(text): return text is None",
        "is_blank(None)",
        "export const isBlank = (text: string | null) => text === null;",
        ("=== null", "=== undefined"),
    ),
    "Map": (
        "def count_keys(table): return len(table)",
        "count_keys({'a': 1})",
        "export const countKeys = (table: Map<string, number>) => table.size;",
        ("table.size", "Object.keys(table).length"),
    ),
    "unit": (
        DATES + "def get_limit(): return timedelta(seconds=2)\ndef is_long(age): return age > get_limit()",
        "get_limit(); is_long(timedelta(seconds=1))",
        "export const getLimit = () => 2000, isLong = (age: number) => age > 2e3;",
        ("2e3", "2"),
    ),
    "tuple": (
        "def get_range(items): return min(items), max(items)",
        "get_range([1, 2])",
        "export const getRange = (items: number[]): { low: number; high: number } => ({ high: 2, low: 1 });",
        ("high: 2, low: 1", "high: 1, low: 2"),
    ),
}


@pytest.mark.parametrize(("python", "tests", "port", "mistake"), HIDDEN_MISTAKES.values(), ids=HIDDEN_MISTAKES)
def test_no_trial_overrides_a_declared_type(project, python, tests, port, mistake):
    project.assert_same(python, port, tests, target="port.ts")
    assert project.check(python, port.replace(*mistake), tests, target="port.ts").verdict == "differs"


def test_a_declaration_file_gives_the_types_of_javascript(project):
    project.write("port.d.mts", "export declare function countKeys(table: Map<string, number>): number;")
    port = "export const countKeys = (table) => Object.keys(table).length;"
    assert project.check("def count_keys(table): return len(table)", port, "count_keys({'a': 1})").verdict == "differs"
