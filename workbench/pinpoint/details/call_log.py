"""Every recorded call, with what each side made of it."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workbench.execution.engine import Rules
from workbench.execution.recording import Call, call_text, callee, error_text
from workbench.execution.replay import Replayer
from workbench.execution.values import ABSENT, Language, Value, kind_of, pairs
from workbench.pinpoint.acceptance.differences import DifferenceIndex
from workbench.pinpoint.acceptance.records import Acceptance
from workbench.pinpoint.details.container import FindingKey, Packed
from workbench.pinpoint.details.value_pairs import ValuePair
from workbench.pinpoint.findings.source_lines import called_scope
from workbench.pinpoint.findings.wording import argument_names, ending, outcomes
from workbench.pinpoint.report import CallState
from workbench.pinpoint.verdict.call_states import CallStates

PAGE = 1000
MAX_OUTCOME_BYTES = 200_000  # A larger one is kept only as its one line of text.
_EFFECTS = {"shared": "the tests' collections", "callbacks": "callbacks"}


class LoggedCall(NamedTuple):
    state: CallState
    call: str
    test: str
    expected: str
    actual: str
    remark: str  # Why it was not compared, or was accepted.
    acceptances: tuple[Acceptance, ...]  # Proposed for this call, if it failed or was not compared.
    definition: tuple[str, int] | None  # Of the Python function.
    finding: FindingKey | None
    arguments: tuple[str, ...]
    outcomes: tuple[bytes, bytes]
    rules: Rules | None

    def values(self) -> list[ValuePair]:
        return outcome_values(json.loads(self.outcomes[0]), json.loads(self.outcomes[1]), self.arguments, self.rules)


def outcome_values(expected: Value, actual: Value, arguments: Sequence[str], rules: Rules | None) -> list[ValuePair]:
    """The result and the printed text, and whatever else the call left differently."""
    ours, theirs = (dict(pairs(side)) if kind_of(side) == "obj" else {} for side in (expected, actual))
    returned = [_result(side, outcome) for side, outcome in ((ours, expected), (theirs, actual))]
    both_raised = ours.get("raised") and theirs.get("raised")
    found = (
        [ValuePair("result", returned[0], returned[1], None if both_raised else rules)]
        if returned != [ABSENT, ABSENT]
        else []
    )
    if ours.get("printed") or theirs.get("printed"):
        found.append(ValuePair("printed text", ours.get("printed", ABSENT), theirs.get("printed", ABSENT), rules))
    if not (ours and theirs and rules):
        return found
    left: list[list[Value]] = [side["arguments"][2] if "arguments" in side else [] for side in (ours, theirs)]
    others = [ValuePair(f"{name} afterwards", a, b, rules) for name, a, b in zip(arguments, *left, strict=False)]
    others += (ValuePair(name, ours.get(part), theirs.get(part), rules) for part, name in _EFFECTS.items())
    return found + [pair for pair in others if pair.differs]


def _result(parts: Mapping[str, Value], outcome: Value) -> Value:
    if parts.get("raised") and outcome[3:] and outcome[3]:
        return ["opaque", outcome[3]["type"], outcome[3]["message"]]
    return parts.get("result", ABSENT)


def log_calls(
    port: Replayer, call_states: CallStates, actual: Sequence[bytes], rules: Rules, findings: Mapping[int, FindingKey]
) -> tuple[Packed[list[LoggedCall]], ...]:
    recording, source = port.recording, port.source_map.source
    states: dict[int, CallState] = {
        **dict.fromkeys(call_states.passed, "passed"),
        **dict.fromkeys(call_states.failures, "failed"),
        **dict.fromkeys(call_states.skipped, "skipped"),
        **dict.fromkeys(call_states.accepted, "accepted"),
    }
    differences = DifferenceIndex(call_states, rules)
    definitions: dict[str, tuple[str, int] | None] = {}

    def definition(call: Call) -> tuple[str, int] | None:
        key = f"{callee(call)} {call['on'][: 2 + (call['on'][1] == 'module')] if 'on' in call else ''}"
        if key not in definitions:
            scope = called_scope(source, call)
            header = source.statements[scope.header] if scope and scope.header is not None else None
            definitions[key] = (str(source.files[header.file].path), header.line) if header else None
        return definitions[key]

    def logged(index: int) -> LoggedCall:
        call, state = recording.calls[index], states[index]
        ours, theirs = recording.outcomes[index], actual[index] if index < len(actual) else b"null"
        if state == "failed":
            texts = outcomes(call_states.failures[index], call, rules)[:2]
        else:
            texts = _outcome_text(call, ours, "python"), _outcome_text(call, theirs, "javascript")
        kept = (ours, theirs) if len(ours) + len(theirs) <= MAX_OUTCOME_BYTES else (b"null", b"null")
        return LoggedCall(
            state,
            call_text(call),
            call["test"],
            *texts,
            call_states.skipped.get(index) or call_states.accepted.get(index, ""),
            differences.propose_acceptances([index] if state in ("failed", "skipped") else []),
            definition(call),
            findings.get(index),
            tuple(argument_names(call)) if state != "passed" and "args" in call else (),
            kept,
            None if state == "passed" else rules,
        )

    order = sorted(states)
    return tuple(Packed(list(map(logged, order[start : start + PAGE]))) for start in range(0, len(order), PAGE))


def _outcome_text(call: Call, line: bytes, language: Language) -> str:
    outcome = json.loads(line)
    if kind_of(outcome) != "obj":
        return outcome[2] if outcome and outcome[1] != "unreplayable" else "not run"
    parts = dict(pairs(outcome))
    if parts["raised"] and len(outcome) > 3 and outcome[3]:
        return f"{'raises' if language == 'python' else 'throws'} {error_text(outcome[3])}"
    if "result" not in parts:  # It is left out where nothing of it is compared.
        return ("raises" if language == "python" else "throws") if parts["raised"] else "returns"
    return ending(call, parts["result"], language)
