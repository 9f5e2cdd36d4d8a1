"""Digests that identify a difference across runs, in which handles, stacks and durations change."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import sha256

from workbench.execution.engine import Rules
from workbench.execution.recording import call_text, callee
from workbench.execution.values import IDENTITY, Value, encode, kind_of, pairs
from workbench.pinpoint.acceptance.records import Acceptance, Difference
from workbench.pinpoint.findings.wording import outcomes
from workbench.pinpoint.verdict.call_states import UNREPEATABLE, CallStates

_DIGEST_LENGTH = 32


def _compute_digest(*parts: Value) -> str:
    return sha256(encode(parts)).hexdigest()[:_DIGEST_LENGTH]


def _normalize_value(value: Value) -> Value:
    """Return `value` without its handles and rebuilding data, and with the members of sets sorted."""
    if not isinstance(value, list):
        return value
    kind, type_name, payload = value[:3]
    if kind == "ref" and isinstance(payload, int):
        return [kind, type_name, None]
    if not isinstance(payload, list):
        return [kind, type_name, payload]
    if kind == "obj":
        return [kind, type_name, [[name, _normalize_value(field)] for name, field in pairs(value) if name != IDENTITY]]
    members = list(map(_normalize_value, payload))
    return [kind, type_name, sorted(members, key=encode) if kind == "set" else members]


def _normalize_outcome(outcome: Value) -> Value:
    error = outcome[3] if len(outcome) > 3 else {}
    exception = [error.get("type"), error.get("message")]
    if kind_of(outcome) != "obj":  # The text of a timeout or of a memory error quotes the limit.
        return [outcome[1], None if outcome[1] in ("timeout", "memory") else outcome[2], exception]
    parts = dict(pairs(outcome))
    if callbacks := parts.get("callbacks"):  # Each starts with the callback's handle.
        parts["callbacks"] = ["seq", "list", [["seq", "list", entry[2][1:]] for entry in callbacks[2]]]
    return [{name: _normalize_value(part) for name, part in parts.items()}, exception]


def describe_unported(name: str) -> Difference:
    return Difference(name, "is defined", "is not defined", _compute_digest("unported", name))


class DifferenceIndex:
    """The differences of one comparison: its calls that failed or were not compared, by call index."""

    def __init__(self, call_states: CallStates, rules: Rules) -> None:
        self.call_states, self.rules, self.calls = call_states, rules, call_states.recording.calls

    @cached_property
    def _positions(self) -> Sequence[tuple[str, str, int]]:
        """For each call: its test, its callee, and its ordinal among that test's calls of that callee."""
        counts: Counter[tuple[str, str]] = Counter()
        positions = []
        for call in self.calls:
            counts[key := (call["test"], callee(call))] += 1
            positions.append((*key, counts[key]))
        return positions

    def _digest_position(self, index: int, *, is_unrepeatable: bool) -> str:
        """A call that is not compared may have other arguments in each run, so its position identifies it."""
        return _compute_digest("unrepeatable" if is_unrepeatable else "uncompared", *self._positions[index])

    def get_digest(self, index: int) -> str:
        failure, call = self.call_states.failures.get(index), self.calls[index]
        if failure is None:
            return self._digest_position(index, is_unrepeatable=self.call_states.skipped[index] == UNREPEATABLE)
        keywords = {name: _normalize_value(value) for name, value in call.get("keywords", {}).items()}
        operands = [_normalize_value(value) for value in (call.get("on"), *call.get("args", ()))]
        both_outcomes = map(_normalize_outcome, (failure.expected, failure.actual))
        return _compute_digest("differs", call["op"], callee(call), operands, keywords, *both_outcomes)

    def list_covering_digests(self, index: int) -> list[str]:
        """An unrepeatable call repeats by chance in some runs, and then shows as a value that differs."""
        failure = self.call_states.failures.get(index)
        may_be_chance = failure is not None and failure.element is not None
        return [self.get_digest(index), *([self._digest_position(index, is_unrepeatable=True)] * may_be_chance)]

    def describe(self, index: int) -> Difference:
        call = self.calls[index]
        if failure := self.call_states.failures.get(index):
            python, javascript, _ = outcomes(failure, call, self.rules)
        else:
            python, javascript = "not compared", self.call_states.skipped[index]
        return Difference(call_text(call), python, javascript, self.get_digest(index))

    def propose_acceptances(self, indices: Iterable[int]) -> tuple[Acceptance, ...]:
        """Return an acceptance without a reason for each callee, which covers exactly the calls at `indices`."""
        differences: dict[str, dict[Difference, None]] = {}
        for index in indices:
            differences.setdefault(callee(self.calls[index]), {})[self.describe(index)] = None
        return tuple(Acceptance(name, "", tuple(covered)) for name, covered in differences.items())
