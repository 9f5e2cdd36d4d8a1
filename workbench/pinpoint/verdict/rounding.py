"""Floats that agree only within the tolerance. The tests run again with the port's, and their assertions decide."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.execution.recording import PendingRecording, Recording
from workbench.execution.suites import Suite
from workbench.execution.values import Value, kind_of
from workbench.execution.workspace import Workspace

UNVERIFIED = "its floats agree only within the tolerance, and its test could not be run with the port's floats"

# The path of a float in an outcome, Python's value and the port's. A step is an index, a dict position or a field.
type Substitution = tuple[tuple[int | str, ...], float, float]


@dataclass(frozen=True)
class RoundingResult:
    rejected: frozenset[int] = frozenset()  # Calls whose test fails on the port's floats.
    unverified: frozenset[int] = frozenset()  # Calls whose floats did not reach the test.


def list_rounded_calls(outcomes: Sequence[bytes], passed: Collection[int]) -> list[int]:
    """Return those of `passed` whose `outcomes` agree only within the tolerance."""
    return sorted(index for index in passed if not outcomes[index].endswith(b',"same"]'))


def _create_substitution(expected: Value, difference: dict[str, Any]) -> Substitution | None:
    """Return None for a float in a set or in a key, since the path of `difference` then ends at its collection."""
    steps = []
    for key in difference["path"]:
        if kind_of(expected) == "seq":
            step, expected = key, expected[2][key]
        else:
            position = expected[2][::2].index(key)
            step, expected = key if kind_of(expected) == "obj" else position, expected[2][2 * position + 1]
        steps.append(step)
    actual = difference["actual"]
    ported = float(actual[2] if isinstance(actual, list) else actual)
    return (tuple(steps), expected, ported) if type(expected) is float else None


def _plan_substitutions(recording: Recording, outcomes: Sequence[bytes], rounded: Collection[int]) -> Iterator[Any]:
    """Yield the calls as the recorder's substitution.py takes them. One that cannot be fully described is left out."""
    counts: Counter[tuple[str, str, str]] = Counter()
    planned: set[str] = set()
    for index, call in enumerate(recording.calls):
        counts[position := (call["test"], call["op"], call["name"])] += 1
        if index in rounded:
            expected, differences = json.loads(recording.outcomes[index]), json.loads(outcomes[index])[4]["rounded"]
            # A collection that the tests still hold has the floats that an earlier call put there.
            substitutions = [
                _create_substitution(expected, difference)
                for difference in differences
                if difference["path"][0] != "shared"
                or str([difference["expected"], difference["actual"]]) not in planned
            ]
            if None not in substitutions:
                planned.update(
                    str([item["expected"], item["actual"]]) for item in differences if item["path"][0] != "shared"
                )
                yield {"index": index, "key": [*position, counts[position]], "substitutions": substitutions}


def verify_rounding(
    workspace: Workspace, suite: Suite, recording: Recording, outcomes: Sequence[bytes], rounded: Collection[int]
) -> RoundingResult:
    """`rounded` has the calls whose `outcomes` on the port agree only within the tolerance."""
    workspace.control.report("Running the Python tests with the port's floats")
    plan = list(_plan_substitutions(recording, outcomes, set(rounded)))
    summary = PendingRecording(workspace, suite, substitutions=plan).wait_for_summary()
    tests = {index: recording.calls[index]["test"] for index in rounded}
    applied = frozenset(summary.get("substituted", ()))
    failed = {test for test, _ in summary.get("failures", ())} - recording.remarks.get("failed", {}).keys()
    # A script is one test. A failed test with no such call of its own got its floats from a fixture or a global.
    is_attributable = "error" not in summary and failed <= set(tests.values())
    rejected = frozenset(index for index in rounded if tests[index] in failed or not is_attributable)
    if not applied:  # Then the failure has another cause.
        rejected = frozenset()
    return RoundingResult(rejected, frozenset(rounded) - applied - rejected)
