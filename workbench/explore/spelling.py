"""Scenarios as Python tests."""

import hashlib
import json
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from textwrap import indent

from workbench.execution.values import Value, pairs
from workbench.explore.differences import DifferingInput
from workbench.explore.scenarios import NotPortableError, Scenario, ScenarioStep, portable, steps_used, title_of

MAX_ITEMS = 20  # As many as the child takes from an iterator.
MAX_EXPECTED = 2000
_BUILT_INS = {f"__{name}__": name for name in ("len", "str", "repr", "iter", "reversed", "bool", "abs", "int", "float")}
_FORMS = {"__getitem__": "{on}[{0}]", "__contains__": "({0} in {on})"}
_BRACKETS = {"list": "[{}]", "tuple": "({})", "set": "{{{}}}", "dict": "{{{}}}"}
_ASYNC_ITERATION = """{items}, iterator = [], {call}
async for item in iterator:
    {items}.append(item)
    if len({items}) == {count}:
        await iterator.aclose()"""
KEPT_HEADING = '''"""Calls on which `workbench explore` found the port to differ. They join every check of the project.

Each is compared with what the Python does at the time of the check, and so none states a result.
"""

import unittest
from contextlib import suppress


class Explored(unittest.TestCase):'''


class _Speller:
    def __init__(self) -> None:
        self.imports: set[str] = set()

    def name(self, text: str) -> str:
        module, _, path = text.partition(":")
        if module == "builtins":
            return path
        self.imports.add(module)
        return f"{module}.{path}" if path else module

    def value(self, value: Value) -> str:
        if not isinstance(value, list):
            return f'float("{value}")' if type(value) is float and not math.isfinite(value) else repr(value)
        tag, kind, payload = value[:3]
        extra = value[3] if len(value) > 3 else {}
        if tag == "result":
            return f"step{payload[0] + 1}" + "".join(
                f"[{key}]" if type(key) is int else f".{key}" for key in payload[1:]
            )
        if tag == "bytes":
            return repr((bytearray if kind == "bytearray" else bytes).fromhex(payload))
        if kind == "pattern":
            pattern = payload.encode("latin-1") if extra.get("bytes") else payload
            return f"{self.name('re:compile')}({pattern!r}, {extra['flags']})"
        if kind == "enum":
            return f"{self.name(extra['class'])}({self.value(portable(extra['value']))})"
        return self.name(payload) if tag == "ref" else self.collection(tag, kind, payload, extra)

    def collection(self, tag: str, kind: str, payload: list[Value], extra: dict[str, Value]) -> str:
        members = list(map(self.value, payload))
        if codec := extra.get("codec"):
            ways = codec.get("give") or [""] * len(members)
            if kind in ("datetime", "time") and not payload[-1]:  # Without the arguments that are at their defaults.
                count = max(
                    3 if kind == "datetime" else 1, *(index + 1 for index, part in enumerate(payload) if part), 0
                )
                ways = [*ways[:count], *"-" * (len(ways) - count)]
            listed = ", ".join(way + member for way, member in zip(ways, members, strict=True) if way != "-")
            return f"{self.name(codec['class'])}({f'({listed})' if codec.get('packed') else listed})"
        if "class" in extra:
            return f"{self.name(extra['class'])}._make([{', '.join(members)}])"
        if tag == "map":
            members = [f"{key}: {item}" for key, item in zip(members[::2], members[1::2], strict=True)]
        listed = ", ".join(members) + ("," if kind == "tuple" and len(members) == 1 else "")
        if kind in _BRACKETS and (members or kind != "set"):
            return _BRACKETS[kind].format(listed)
        given = [f"{{{listed}}}" if tag == "map" else f"[{listed}]", *([str(extra["most"])] if "most" in extra else [])]
        given = [extra.get("factory", "None"), *given] if kind == "defaultdict" else given
        return (
            f"{kind if tag == 'set' or kind == 'frozendict' else self.name(f'collections:{kind}')}({', '.join(given)})"
        )

    def step(self, step: ScenarioStep) -> str:
        on, args = self.value(step.on), list(map(self.value, step.args))
        if step.op in ("get", "set"):
            return f"{on}.{step.name}" + (f" = {args[0]}" if step.op == "set" else "")
        listed = ", ".join([*args, *(self.keyword(name, value) for name, value in step.keywords.items())])
        if step.name in _BUILT_INS and not listed and step.on[0] == "result":
            return f"{_BUILT_INS[step.name]}({on})"
        if step.name in _FORMS and len(args) == 1:
            return _FORMS[step.name].format(*args, on=on)
        return f"{on}({listed})" if step.op == "new" or step.name == "__call__" else f"{on}.{step.name}({listed})"

    def keyword(self, name: str, value: Value) -> str:
        return f"{name}={self.value(value)}" if name.isidentifier() else f"**{{{name!r}: {self.value(value)}}}"

    def statements(self, difference: DifferingInput) -> list[str]:
        used = {number for step in difference.scenario for number in steps_used(step)}
        statements = []
        for index, step in enumerate(difference.scenario):
            is_awaited, *are_items_awaited = _list_async_flags(difference, index) or [False]
            text, variable = "await " * is_awaited + self.step(step), f"step{index + 1}"
            if any(are_items_awaited):
                statements.append(_ASYNC_ITERATION.format(items=variable, call=text, count=MAX_ITEMS))
                continue
            if are_items_awaited:
                text = f"list({self.name('itertools:islice')}({text}, {MAX_ITEMS}))"
            statements.append(f"{variable} = {text}" if index in used else text)
        return statements

    def join_statements(self, difference: DifferingInput, statements: Sequence[str]) -> str:
        """If any of `statements` awaits, they all run in one event loop."""
        body = "\n".join(statements)
        if not any(any(_list_async_flags(difference, index)) for index in range(len(difference.scenario))):
            return body
        return f"async def run_steps():\n{indent(body, '    ')}\n\n{self.name('asyncio:run')}(run_steps())"

    def asserting(self, difference: DifferingInput) -> list[str]:
        *before, last = self.statements(difference)
        result, at = difference.last, len(difference.scenario) - 1
        outcomes = [
            json.loads(line)
            for step, line in zip(result.python["steps"], result.lines[1::2], strict=True)
            if step == at
        ]
        if outcomes and (raised := outcomes[-1][3].get("type")):
            pytest = self.name("pytest:")
            return [
                *before,
                f"with {pytest}.raises(Exception) as caught:",
                indent(last, "    "),
                f"assert caught.typename == {raised!r}",
            ]
        if len(outcomes) == 1 and "result" in (parts := dict(pairs(outcomes[0]))):
            with suppress(NotPortableError):
                expected = self.value(portable(parts["result"]))
                if len(expected) < MAX_EXPECTED and "nan" not in expected and " at 0x" not in expected:
                    last = f"assert {last} {'is' if expected in ('None', 'True', 'False') else '=='} {expected}"
        return [*before, last]


def _list_async_flags(difference: DifferingInput, step_index: int) -> list[bool]:
    """Return whether each call of a step was awaited. Those after the first take items from its result."""
    heads = zip(difference.last.python["steps"], difference.last.lines[::2], strict=True)
    return ["async" in json.loads(head) for index, head in heads if index == step_index]


def name_of_test(scenario: Scenario) -> str:
    """The same for the same calls."""
    title = re.sub(r"\W+|__+", "_", title_of(scenario[-1].key)).strip("_").lower()
    return f"test_{title}_{hashlib.sha256(repr(scenario).encode()).hexdigest()[:8]}"


def pytest_file(differences: Sequence[DifferingInput]) -> str:
    speller = _Speller()
    tests = [
        f"def {name_of_test(each.scenario)}():\n"
        + indent(speller.join_statements(each, speller.asserting(each)), "    ")
        for each in differences
    ]
    imports = "".join(f"import {module}\n" for module in sorted(speller.imports))
    heading = f'"""Inputs on which `workbench explore` found the port to differ."""\n\n{imports}'
    return "\n\n\n".join([heading.rstrip(), *tests]) + "\n"


def calling_test(difference: DifferingInput) -> str:
    """A method for KEPT_HEADING's class. It passes whatever becomes of the Python."""
    speller = _Speller()
    statements = speller.join_statements(difference, speller.statements(difference))
    body = "\n".join([*(f"import {module}" for module in sorted(speller.imports)), statements])
    heading = f"\n    def {name_of_test(difference.scenario)}(self):\n        with suppress(Exception):\n"
    return f"{heading}{indent(body, ' ' * 12)}\n"
