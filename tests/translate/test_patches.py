"""Edits to the interpreter's modules either match or end the translation with a message."""

import ast
import sys
from pathlib import Path

import pytest

from workbench.errors import SetupError
from workbench.syntax.files import SourceFile, read_source
from workbench.translate.compiler.loading.interpreter import Interpreter
from workbench.translate.compiler.loading.libraries import Rule, library_rules

ORIGINAL = SourceFile(
    Path("shapes.py"),
    '''"""Shapes."""
UNIT = 2

def scale(value):
    return value * UNIT

class Square:
    @staticmethod
    def count_sides():
        return 4
    sides = count_sides
''',
)


def run_patched(rule, python=sys.executable):
    members = {}
    exec(rule.patch_source("shapes", ORIGINAL, Interpreter(python)).text, members)
    return members


def create_patch_rule(tmp_path, text):
    (tmp_path / "patch.py").write_text(text)
    return Rule(patch=tmp_path / "patch.py")


def test_every_library_edit_matches(python):
    interpreter = Interpreter(python)
    rules = {
        name: rule for name, rule in library_rules().items() if rule.replacements or rule.replacements_if or rule.patch
    }
    assert "datetime" in rules
    for name, rule in rules.items():
        locations = (interpreter.find(module_name, only_standard=True) for module_name in rule.interpreter)
        if path := next((location.path for location in locations if location and location.path), None):
            assert ast.parse(rule.patch_source(name, read_source(path), interpreter).text).body


def test_a_conditional_replacement_follows_the_version_table(python):
    rule = Rule(replacements_if={"hasExtendedIsoFormat and not acceptsHour24": {"UNIT = 2": "UNIT = 3"}})
    assert run_patched(rule, python)["UNIT"] == {(3, 11): 3, (3, 15): 2}[Interpreter(python).version[:2]]


def test_an_unmatched_replacement_names_the_module_and_the_text():
    with pytest.raises(SetupError, match=r"module shapes in shapes\.py .* lacks the text 'UNIT = 5'.*--python"):
        run_patched(Rule(replacements={"UNIT = 5": "UNIT = 3"}))


def test_a_patch_replaces_definitions_and_can_call_the_originals(tmp_path):
    patch_text = """
from shapes import UNIT, _original_scale

def _add_unit(value):
    return value + UNIT

def scale(value):
    return _add_unit(_original_scale(value))

class Square:
    if acceptsHour24:
        @classmethod
        def count_sides(cls):
            return cls._original_count_sides() + 1
    else:
        def absent(self): ...

setattr(Square, "size", scale(1))
"""
    members = run_patched(create_patch_rule(tmp_path, patch_text))
    assert (members["scale"](5), members["Square"].sides(), members["Square"].size) == (12, 5, 4)


@pytest.mark.parametrize(
    ("patch_text", "expected"),
    [
        ("def rotate(): ...", "the function rotate"),
        ("def _unused(): ...", "the function _unused"),
        ("class Circle:\n    def area(self): ...", "the class Circle"),
        ("class Square:\n    def area(self): ...", "the function Square.area"),
    ],
)
def test_an_unmatched_definition_is_named(tmp_path, patch_text, expected):
    with pytest.raises(SetupError, match=f"lacks {expected}"):
        run_patched(create_patch_rule(tmp_path, patch_text))
