"""Values that contain themselves, as arguments and as results."""

from pathlib import Path

from helpers import options, translate

from workbench.translate.by_rules import Choices

SOURCE = """
    from collections import deque
    from types import SimpleNamespace

    def describe(value):
        return repr(value)

    def get_size(namespace):
        return namespace.child.parent.size

    def make_cycles(size):
        items, table, queue, pair = [size], {"size": size}, deque([size]), ([], size)
        namespace = SimpleNamespace(size=size)
        items.append(items)
        table["self"] = table
        queue.append(queue)
        pair[0].append(pair)
        namespace.self = namespace
        return [items, table, queue, pair, namespace]
"""
TESTS = """
    from types import SimpleNamespace
    from lib import *

    def test_arguments():
        items, table, pair = [1], {"key": 1}, ([], 2)
        items.append(items)
        table["self"] = table
        pair[0].append(pair)
        assert [describe(items), describe(pair)] == ["[1, [...]]", "([(...)], 2)"]
        assert describe(table) == "{'key': 1, 'self': {...}}"

    def test_namespace():
        parent = SimpleNamespace(size=3)
        parent.child = SimpleNamespace(size=4, parent=parent)
        assert get_size(parent) == 3

    def test_results():
        assert describe(make_cycles(1)[:4]).count("...") == 4
"""


def test_cyclic_values_are_translated_explored_and_exported(project):
    source, tests = project.write("lib.py", SOURCE), project.write("test_lib.py", TESTS)
    report = translate(source, Path("port.mjs"), None, tests, options(explores=True), choices=Choices()).report
    assert (report.verdict, report.calls["passed"]) == ("same", 6)
    assert project.ask("export", source, "port.mjs", "--tests", tests, "-o", "package")[1]["verdict"] == "same"


def test_copy_does_not_stand_in_for_a_cycle(project):
    python = "def link(items):\n    items.append(items)\n    return len(items)"
    project.assert_same(python, "export const link = (items) => items.push(items);", "link([1])")
    assert (
        project.check(python, "export const link = (items) => items.push([...items]);", "link([1])").verdict
        == "differs"
    )


def test_handwritten_port_receives_a_cyclic_namespace(project):
    tests = (
        "from types import SimpleNamespace as N\nroot = N(size=3)\nroot.child = N(size=4, parent=root)\nget_size(root)"
    )
    project.assert_same(SOURCE, "export const getSize = (root) => root.child.parent.size;", tests)


def test_view_that_contains_itself_is_not_compared(project):
    tests = "table = {}\ntable[1] = table.values()\ncount(table)"
    report = project.check("def count(table): return len(table)", "export const count = () => 1;", tests)
    assert (report.verdict, report.skipped[0].reason) == ("unknown", "a dict_values view contains itself")
