"""Ports that are made from a thin test and then checked with a fuller one."""

import pytest


def check(project, python, thin, full=""):
    project.write("lib.py", python)
    project.write("thin.py", f"from lib import *\n{thin}\n")
    project.write("full.py", f"from lib import *\n{thin}\n{full}\n")
    made = project.ask("translate", "lib.py", "-o", "lib.mjs", "--tests", "thin.py")[1]
    said = project.ask("pinpoint", "lib.py", "lib.mjs", "--tests", "full.py")[1] if full else made
    assert (said["findings"], said["verdict"]) == ([], "same")
    return made


def test_none_that_the_code_can_give_is_allowed_for(project):
    python = """
        import re

        class Node:
            def __init__(self, kids=None):
                self.kids = kids

        def find(rows, first):
            for row in rows:
                if row[0] == first:
                    return row

        def uses(n):
            node, last = Node([n]) if n else Node(), None
            for i in range(n):
                last = [i]
            entry, group = {1: [2]}.get(n), re.match("(1)?", str(n)).group(1)
            tests = 1 if node.kids else 0, not last, entry or [], bool(find([[1]], n))
            return tests, f"{group} {max(range(n), default=None)}", str({1: 2.5}.get(n))

        def plain(name=None, marks=None):
            if name is None:
                name = "you"
            marks = marks or []
            return f"{name}!" if marks else name
    """
    check(project, python, "uses(1), plain('a', [1])", "uses(0), plain()")


def test_a_branch_that_did_not_run_may_bring_another_type(project):
    python = """
        def twice(n):
            if n:
                value = "x"
            else:
                value = [n]
            key = n if n else (n, n)
            return value + value, value * 2, (0, 0) in {key: 1}
    """
    check(project, python, "twice(1)", "twice(0)")


def test_a_class_attribute_may_be_called_name(project):
    python = """
        from dataclasses import dataclass

        class Named:
            name = "base"
            length = 3

        @dataclass
        class Child(Named):
            size: int

        def names():
            child = Child(1)
            return child.name, Child.name, child.length, Named.__name__, type(child).__name__, repr(child), names.__name__
    """
    check(project, python, "names()")


def test_an_enum_of_strs_acts_as_its_values(project):
    python = """
        from enum import Enum

        class Mode(str, Enum):
            NONE = ""
            FAST = "fast"

        def uses(text):
            mode = Mode(text)
            return mode == text, mode in ("fast", "slow"), mode.upper(), 1 if mode else 0
    """
    check(project, python, "uses('fast'), uses('')")


def test_astuple_goes_into_fields(project):
    python = """
        from dataclasses import astuple, dataclass

        @dataclass
        class Box:
            held: object

        def flat():
            return astuple(Box([Box(1)]))
    """
    check(project, python, "flat()")


def test_a_comprehension_follows_a_list_that_it_changes(project):
    check(project, "def half(xs): return [xs.pop() for _ in xs]", "half([1])", "half([1, 2, 3, 4])")


def test_a_copy_of_a_deque_keeps_its_bound(project):
    python = """
        import collections, copy

        def grown(n):
            recent = collections.deque([1], 2)
            copies = [recent.copy(), copy.copy(recent), copy.deepcopy(recent)]
            for each in copies:
                each.extend(range(n))
            return [list(each) for each in copies]
    """
    check(project, python, "grown(1)", "grown(3)")


def test_names_that_javascript_has_its_own_use_for(project):
    python = """
        import collections
        Span = collections.namedtuple("Span", "start length")
        class Parent(dict):
            def mark(self):
                self.__n = self.size = 1
        class Child(Parent):
            def keys(self):
                self.__n = 2
                return [self._Parent__n, self.__n, self.size, len(self)]
        def measure(n):
            child = Child(a=n)
            child.mark()
            return Span(1, n).length, len(Span(1, n)), child.keys()
    """
    check(project, python, "measure(1)", "measure(5)")


@pytest.mark.parametrize(
    ("python", "thin", "full"),
    [
        ("def f(n):\n a, b = 0, 1\n for _ in range(n): a, b = b, a + b\n return a", "f(5)", "f(90); f(300)"),
        ("def f(n, k): return n | k, n << k, n >> k, ~n", "f(6, 1)", "f(2**31, 1); f(-(2**53), 70)"),
        ("def f(a, b): return a * b % 1_000_003", "f(2, 3)", "f(2**40 + 1, 2**41 + 3); f(-7, 3); f(0.5, 4)"),
        ("def f(a, b): return a / b", "f(1, 2)", "f(10**30, 3)\ntry: f(1, 0)\nexcept ZeroDivisionError: pass"),
        ("def f(a): return a == (1, 2), isinstance(a, list), repr(a)", "f((1, 2))", "f([1, 2]); f(None)"),
        ("def f(a): return isinstance(a, int), str(a), {2: 'two'}[a]", "f(2.0)", "f(2)"),
        ("def f(s): return len(s), s[-1], s[::-1], s < '\\uff21'", "f('ab')", "f('a\\U0001f600'); f('\\U0001f600')"),
    ],
)
def test_what_the_tests_passed_is_not_taken_for_the_truth(project, python, thin, full):
    check(project, python, thin, full)
