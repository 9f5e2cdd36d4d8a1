"""The passes that only a TypeScript port gets, each on a small program."""

import pytest
from translate.test_inference import translate_text

from workbench.translate.compiler.expected import Samples

STATUS = "from enum import StrEnum\nclass Status(StrEnum):\n  NEW = 'new'\n  OLD = 'old'\n"
POINT = "from dataclasses import dataclass\n@dataclass\nclass Point:\n  x: int\n  y: int\n"


@pytest.mark.parametrize(
    ("body", "is_text"),
    [
        ("return status is Status.NEW", True),
        ("return f'{status} {status!r} {status.name}'", True),
        ("return [item.value for item in Status]", True),
        ("return status is text", False),
        ("return isinstance(text, Status)", False),
        ("return isinstance(status, StrEnum)", False),
        ("return status.__repr__()", False),
        ("return repr([status])", False),
        ("return text.format(status)", False),
        ("return type(status).__name__", False),
        ("try: return {'a': text}[status]\n  except KeyError as error: return str(error)", False),
    ],
)
def test_a_str_enum_is_its_strings_only_if_no_code_can_tell(body, is_text):
    text = translate_text(f"{STATUS}def f(status: Status, text: str):\n  {body}")
    assert ("Status = Object.freeze({" in text) == is_text


def test_a_class_pattern_is_a_native_test_and_a_final_match_does_not_return_none():
    python = f"{POINT}def f(value: Point | str) -> int:\n  match value:\n    case Point(0, y): return y\n    case str(): return 0"
    text = translate_text(python)
    assert "value instanceof Point && value.x === 0" in text
    assert "(value: Point | string): number {" in text
    assert "): number | null {" in translate_text(python, failed_guards=["f()"])


def test_an_abstract_method_keeps_its_body_only_if_a_subclass_calls_it():
    python = """
        from abc import ABC, abstractmethod
        class Shape(ABC):
            @abstractmethod
            def get_name(self): ...
        class Circle(Shape):
            def get_name(self): return RESULT
    """
    assert "NotImplementedError" in translate_text(python.replace("RESULT", "'circle'"))
    assert "NotImplementedError" not in translate_text(python.replace("RESULT", "super().get_name()"))


def test_a_class_gets_a_constructor_unless_its_initializer_runs_again():
    python = "class Counter:\n  def __init__(self, start: int):\n    self.count = start\n"
    assert "constructor(start: number) {" in translate_text(python)
    assert "__init__(start: number)" in translate_text(f"{python}  def reset(self):\n    self.__init__(0)\n")


def test_a_float_is_boxed_only_where_it_could_pass_for_an_int():
    text = translate_text("def f(price: float):\n  total = price * 2\n  return [total, 1], total - 1.5")
    assert "const total = price * 2;" in text
    assert "[toFloat(total), 1]" in text


def test_type_definitions_are_erased_and_a_typed_dict_is_an_interface():
    text = translate_text("""
        from typing import TypedDict, TypeVar
        T = TypeVar("T")
        class Base(TypedDict):
            name: str
        class User(Base, total=False):
            age: int
        def create_user(name: str):
            return {"name": name, "age": 1}
        def create_other(name: str):
            return {"title": name}
    """)
    assert "TypeVar" not in text
    assert "export interface User {\n  name: string;\n  age?: number;\n}" in text
    assert "(name: string): User {\n  return { name, age: 1 };" in text
    assert "(name: string): Map<string, string> {" in text


def test_a_position_is_bounded_unless_the_tests_refute_that():
    python = "def get_next(text: str, index: int):\n  return text[index + 1]"
    samples = {"lib:get_next": Samples({0: ["ab"], 1: [0]})}
    assert '"position"' in translate_text(python, samples=samples)
    assert "addInts(index, 1)" in translate_text(python, samples=samples, failed_guards=["get_next(index)"])


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("sorted(words, key=lambda word: len(word), reverse=True)", "sortBy(words, "),
        ("sorted(ratios)", "sorted(ratios)"),  # NaN has no order.
        ("max(words, key=lambda word: (len(word), word))", "maxByKey(words, "),
        ("min(ratios)", "minBy(ratios)"),
        ("max(count, 0)", "maxNumber(count, 0)"),
        ("sum([count, 1])", "sumInts([count, 1])"),
    ],
)
def test_ordering_is_native_for_keys_of_one_type(expression, expected):
    assert expected in translate_text(
        f"def f(words: list[str], ratios: list[float], count: int):\n  return {expression}"
    )
