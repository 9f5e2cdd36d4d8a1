"""A call that Python can repeat is compared, in each interpreter that the recorder supports."""

import tempfile
from pathlib import Path

import pytest
from helpers import options, translate

from workbench.pinpoint.check import check_port
from workbench.translate.by_rules import Choices


@pytest.fixture
def assert_translated(project):
    """Translate the package `files`, and require every call of the script `tests` to agree."""

    def assert_translated(files, tests, **given):
        for name, text in ({"__init__": files} if isinstance(files, str) else files).items():
            project.write(f"lib/{name}.py", text)
        script = project.write("calls.py", tests)
        report = translate(Path("lib"), Path("js"), None, script, options(**given), choices=Choices()).report
        assert (report.verdict, report.findings, report.skipped) == ("same", (), ()), report.reason
        return report

    return assert_translated


def test_named_tuple_keeps_the_attributes_beside_its_items(assert_translated, python):
    source = """
        from collections import namedtuple
        class Address(namedtuple("Address", "host port")):
            def __new__(cls, host, port, encoding="utf-8"):
                address = super().__new__(cls, host, port)
                address.encoding = encoding
                return address
            def encode(self):
                return self.host.encode(self.encoding)
        def parse(text):
            return [Address(text, 80, "latin-1")]
    """
    tests = """
        import copy
        from lib import Address, parse
        first, second = Address("é", 80), parse("é")[0]
        assert first == second and first.encode() != second.encode()
        first.encoding = "latin-1"
        assert first.encode() == second.encode() == copy.copy(first).encode()
    """
    assert_translated(source, tests, python=Path(python))


def test_set_is_rebuilt_in_its_iteration_order(assert_translated, python):
    tests = """
        from lib import list_members
        for count in (3, 6, 10, 24):
            names = [f"name{index}" for index in range(count)]
            for members in (set(names), {*frozenset(names)}, frozenset(dict.fromkeys(names)), {8, 0, 16, count}):
                assert list_members(members) == list(members)
    """
    assert_translated("def list_members(members):\n    return list(members)", tests, python=Path(python))


def test_handled_import_error_leaves_the_other_modules_comparable(assert_translated, python):
    files = {
        "__init__": """
            try:
                from .fast import double
            except ImportError:
                def double(number):
                    return 2 * number
        """,
        "fast/__init__": "from . import limits\nfrom accelerator_that_is_not_installed import double",
        "fast/limits": "MAXIMUM = 9",
    }
    assert_translated(files, "import lib\nassert lib.double(2) == 4", python=Path(python))


WALK = """
    import os
    def walk(directory):
        with os.scandir(os.path.realpath(directory)) as entries:
            for entry in entries:
                yield entry.name, entry.is_symlink(), os.path.exists(entry.path)
                if entry.is_dir():
                    yield from walk(entry.path)
"""
TREE = """
    import os, tempfile
    from lib import walk
    with tempfile.TemporaryDirectory() as root:
        os.mkdir(f"{root}/inner")
        for name in ("m", "z", "a", "inner/b"):
            open(f"{root}/{name}", "w").close()
        os.symlink(f"{root}/inner", f"{root}/absolute")
        os.symlink("../a", f"{root}/inner/relative")
        os.symlink("gone", f"{root}/dangling")
        assert len(list(walk(root))) == 10
"""


@pytest.mark.parametrize("temporary_directory", [None, "/dev/shm"])
def test_generator_over_temporary_files_and_links(assert_translated, monkeypatch, temporary_directory):
    """The second is a tmpfs, which lists a directory in the order of creation."""
    monkeypatch.setattr(tempfile, "tempdir", temporary_directory)
    assert assert_translated(WALK, TREE).calls["passed"] == 12


def test_link_out_of_the_temporary_directory_needs_no_sandbox(project):
    python = "import os\ndef is_link(path):\n    return os.path.islink(path)"
    javascript = "import fs from 'node:fs';\nexport const isLink = (path) => fs.lstatSync(path).isSymbolicLink();"
    tests = f"import os, tempfile\npath = tempfile.mkdtemp() + '/link'\nos.symlink({str(project.folder)!r}, path)\nis_link(path)"
    assert "--no-sandbox" in project.check(python, javascript, tests).skipped[0].reason
    project.assert_same(python, javascript, tests, sandbox=False)


def test_iterators_of_itertools_are_arguments(assert_translated, python):
    source = """
        def take(items, count):
            return [item for _, item in zip(range(count), items)]
        def square(items):
            return (item * item for item in items)
    """
    tests = """
        from itertools import chain, count, repeat
        from lib import *
        numbers = count(5)
        assert take(numbers, 2) == [5, 6] and take(numbers, 1) == [7]
        assert take(items=chain("a", "b"), count=3) == ["a", "b"]
        assert take(map(abs, repeat(-1)), 1) == [1]
        assert take(zip([1], [2], strict=True), 2) == [(1, 2)]
        assert list(square(number for number in [2, 3])) == [4, 9]
    """
    assert_translated(source, tests, python=Path(python))


def test_new_built_in_types_cross_the_boundary(assert_translated):
    source = """
        from string.templatelib import Interpolation
        MISSING = sentinel("MISSING")
        type Identifier = int | str
        def get(table, key, default=MISSING):
            return table.get(key, default)
        def freeze(**entries):
            return frozendict(entries)
        def render(template):
            return "".join(repr(part.value) if isinstance(part, Interpolation) else part for part in template)
        def greet(name):
            return t"Hello, {name!r:>8}"
        def list_types():
            return [Identifier, list[int], int | None]
        def describe(alias):
            return f"{alias.__name__} = {alias.__value__}"
    """
    tests = """
        from lib import *
        type Rows = list[int | None]
        class Settings(frozendict): ...
        own, size = sentinel("OWN", repr="<own>"), 3
        assert get(frozendict(a=[1]), "a") == get(Settings(a=[1]), "a") == [1]
        assert get({}, "a") is MISSING and get({}, "a", own) is own
        assert freeze(a=1) == frozendict(a=1)
        assert render(t"{size} by {[size]}") == "3 by [3]"
        assert greet("Ada").interpolations[0].format_spec == ">8"
        assert list_types()[0] is Identifier
        assert describe(Identifier) == "Identifier = int | str"
        assert describe(Rows) == "Rows = list[int | None]"
    """
    assert_translated(source, tests)


@pytest.mark.parametrize(
    ("result", "verdict"),
    [("new Map([['a', table.a]])", "same"), ("({ a: table.a })", "same"), ("({ a: 0 })", "differs")],
)
def test_frozendict_is_a_map_or_object_in_a_handwritten_port(project, result, verdict):
    python = "def copy(table, marker):\n    return frozendict(a=table['a'])"
    javascript = f"export const copy = (table, marker) => {result};"
    assert project.check(python, javascript, "copy(frozendict(a=1), sentinel('S'))").verdict == verdict


def test_annotations_and_type_parameters_are_no_calls(project):
    python = """
        type Pair[T: int] = tuple[T, T]
        def first[T: (int, str)](pair: Pair[T]) -> T:
            return pair[0]
    """
    tests = """
        import typing
        class Holder[T: int]:
            type Item = type(Pair[T])
        assert typing.get_type_hints(first)["pair"].__origin__.__value__
        assert Pair.__type_params__[0].__bound__ is int
        assert first((*[*row for row in [[1], [2]]],)) == 1
    """
    assert project.assert_same(python, "export const first = (pair) => pair[0];", tests).calls["passed"] == 1


@pytest.mark.parametrize(("limit", "verdict"), [(3, "same"), (4, "differs")])
def test_lazy_imports_in_the_package_and_its_tests(project, limit, verdict):
    project.write("lib/__init__.py", "lazy import json\nlazy from .core import double\nLIMIT = 3")
    project.write("lib/core.py", "def double(number):\n    return 2 * number")
    project.write("js/index.mjs", f"export {{ double }} from './core.mjs';\nexport const LIMIT = {limit};")
    project.write("js/core.mjs", "export function double(number) {\n  return 2 * number;\n}")
    tests = project.write(
        "calls.py", "lazy from lib import LIMIT\nlazy import lib\nassert LIMIT == 3\nassert lib.double(2) == 4"
    )
    report = check_port(Path("lib"), Path("js"), tests, options())
    assert (report.verdict, sum(report.calls.values())) == (verdict, 2)


GROUP = "def check():\n    raise ExceptionGroup('invalid', [ValueError('low'), TypeError('text')])"
GROUP_TESTS = {
    "except*": """
        try:
            check()
        except* ValueError as group:
            assert str(group.exceptions[0]) == "low"
        except* TypeError:
            pass
    """,
    "RaisesGroup": """
        import pytest
        def test_check():
            with pytest.RaisesGroup(pytest.RaisesExc(ValueError, match="low"), TypeError):
                check()
    """,
}


@pytest.mark.parametrize("style", GROUP_TESTS)
@pytest.mark.parametrize(
    ("members", "verdict"),
    [
        ("new RangeError('low'), new TypeError('text')", "same"),
        ("new RangeError('high'), new TypeError('text')", "differs"),
        ("new RangeError('low'), new RangeError('text')", "differs"),
        ("new RangeError('low')", "differs"),
    ],
)
def test_members_of_an_exception_group_are_compared(project, style, members, verdict):
    javascript = f"export function check() {{\n  throw new AggregateError([{members}], 'invalid');\n}}"
    assert project.check(GROUP, javascript, GROUP_TESTS[style]).verdict == verdict


def test_exception_group_of_a_translated_port(assert_translated):
    assert_translated(
        GROUP, "from lib import check\ntry:\n    check()\nexcept* ValueError: pass\nexcept* TypeError: pass"
    )


def test_port_is_given_the_entropy_that_libraries_drew(assert_translated, python):
    source = """
        import os, random, secrets, uuid
        def create_tokens():
            source = random.SystemRandom()
            numbers = [source.random(), source.getrandbits(70), secrets.randbelow(1000)]
            return [*numbers, secrets.choice("abcde"), secrets.token_hex(5), str(uuid.uuid4()), os.urandom(3)]
    """
    assert_translated(source, "from lib import *\nassert create_tokens() != create_tokens()", python=Path(python))


def test_library_functions_and_modules_are_arguments(assert_translated, python):
    source = (
        "def sign(value, serializer, create_digest):\n    return create_digest(serializer.dumps(value)).hexdigest()"
    )
    tests = "import hashlib, pickle\nfrom lib import sign\nassert sign([1], pickle, hashlib.sha256)"
    assert_translated(source, tests, python=Path(python))


def test_warning_at_the_frame_of_the_caller(assert_translated):
    source = """
        import inspect, warnings
        def parse(text):
            frame = inspect.currentframe().f_back
            warnings.warn_explicit("deprecated", DeprecationWarning, inspect.getfile(frame.f_code), frame.f_lineno)
            return int(text)
    """
    assert_translated(source, "from lib import parse\nassert parse('1') == 1")


def test_mock_is_a_result(assert_translated, python):
    tests = "from unittest.mock import MagicMock\nfrom lib import apply\nassert apply(MagicMock(size=1)) is not None"
    assert_translated("def apply(function):\n    return function(function.size)", tests, python=Path(python))


def test_patched_module_attribute_starts_with_its_own_value(assert_translated):
    tests = """
        from unittest.mock import patch
        from lib import get_package
        with patch("lib.__package__", ""):
            assert get_package() == "''"
        assert get_package() == "'lib'"
    """
    assert_translated("def get_package():\n    return repr(__package__)", tests)
