"""Reading the comparison that the replay gives with each outcome (resources/node/comparator.mjs)."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from workbench.execution.engine import Element, Grade
from workbench.execution.values import Value, pairs

# Those up to "printed" name the part of the outcome that differs; the others are ways to have no outcome.
Symptom = Literal[
    "raised", "result", "arguments", "shared", "callbacks", "nested", "effects", "printed",
    "warning", "late", "threw", "timeout", "memory", "crash", "missing",
]  # fmt: skip
ONE_AND_THE_SAME = "the very same one as before, where Python has a separate one"  # From identities.mjs.
REORDERED = "the same keys in another order"
STACK_OVERFLOW = "Maximum call stack size exceeded"


@dataclass(frozen=True, eq=False)
class Failure:
    call: int
    symptom: Symptom  # "raised" is an exception in the Python alone, and "threw" one in the port.
    expected: Value
    actual: Value
    element: Element | None = None

    @cached_property
    def error(self) -> Mapping[str, Any]:
        """What the port threw, or where it was when it ended."""
        return self.actual[3] if len(self.actual) > 3 else {}

    @property
    def is_aliasing(self) -> bool:
        """Whether the port gave one collection where the Python gave two."""
        return self.remark == ONE_AND_THE_SAME

    @property
    def remark(self) -> str | None:
        """What the replay says in place of a value that differs in something other than its members."""
        found = self.element.javascript if self.element else None
        return found[2] if isinstance(found, list) and found[0] == "opaque" else None

    @property
    def fell_over(self) -> bool:
        """Whether the port failed in a way that no answer of the Python's could match."""
        if self.symptom == "threw":
            return self.error["type"] == "ReferenceError" or self.error.get("errorKind") in ("call", "read")
        return self.symptom in ("missing", "timeout", "memory", "late")

    @property
    def is_convention(self) -> bool:
        """Whether the port throws another class or message where Python raises, or orders the same keys otherwise."""
        throws_otherwise = self.symptom == "threw" and bool(self.part(0, "raised")) and not self.fell_over
        return throws_otherwise or self.remark == REORDERED

    def part(self, side: int, name: str) -> Value:
        outcome = (self.expected, self.actual)[side]
        return dict(pairs(outcome)).get(name) if outcome[0] == "obj" else None


@dataclass(frozen=True)
class Unreplayable:
    reason: str


def has_raised(outcome: bytes) -> bool:
    return outcome.startswith(b'["obj","outcome",["raised",true')


def judge(call: int, expected: bytes, actual: bytes, *, allows_rounding: bool = True) -> Failure | Unreplayable | None:
    """`actual` is the replay's line for the outcome `expected`. Returns None if the two agree."""
    if actual.endswith(b',"same"]'):
        return None
    if actual == b"null":
        return Unreplayable("an earlier call of the port's hung or ended Node")
    *outcome, comparison = json.loads(actual)
    symptom, difference = comparison.get("symptom"), comparison.get("difference")
    if symptom == "unreplayable":
        return Unreplayable(outcome[2])
    if "rounded" in comparison:
        if allows_rounding:
            return None
        difference = comparison["rounded"][0]
        symptom = difference["path"][0]
    element = difference and Element(
        Grade.DIFFERENT, tuple(difference["path"]), difference["expected"], difference["actual"]
    )
    return Failure(call, symptom, json.loads(expected), outcome, element)
