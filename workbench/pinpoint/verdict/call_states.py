"""The state of every recorded call: it agrees, differs, was accepted, or could not be compared."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from workbench.execution.denials import describe_denial, is_denial
from workbench.execution.engine import Grade, Rules
from workbench.execution.recording import Recording, call_text, callee, is_call
from workbench.execution.repeats import Repeat
from workbench.execution.replay import Replay
from workbench.execution.values import IDENTITY
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import CallState, Skipped
from workbench.pinpoint.verdict.judge import REORDERED, Failure, Unreplayable, has_raised, judge
from workbench.pinpoint.verdict.rounding import UNVERIFIED, RoundingResult

UNREPEATABLE = (
    "Python itself answers differently when the call is repeated "
    "(chance, time, set order, overlapping calls, or state that the tests set up outside SOURCE)"
)
OUTDATED_OBJECT = "an earlier call that changes its object could not be made on the port"
_RETURNS_NONE = b'["obj","outcome",["raised",false,"result",null,'
_HANDS_OUT_ONLY = re.compile(rb'"raised",false,"result",\["ref","(iterator|function)".*"printed",""\],\{\}\]$')


@dataclass(frozen=True, eq=False)
class CallStates:
    recording: Recording
    passed: frozenset[int]
    failures: Mapping[int, Failure]
    skipped: Mapping[int, str]
    accepted: Mapping[int, str] = field(default_factory=dict)  # Each with the user's reason.

    @property
    def uncompared(self) -> frozenset[int]:
        return frozenset({*self.accepted, *self.skipped})

    def counts(self) -> dict[CallState, int]:
        states = len(self.passed), len(self.failures), len(self.skipped), len(self.accepted)
        return dict(zip(("passed", "failed", "skipped", "accepted"), states, strict=True))

    def doubt(self) -> str | None:
        """Why the port cannot be called the same even if no call failed."""
        if self.skipped:
            return (
                f"{len(self.skipped):,} of {sum(self.counts().values()):,} calls could not be compared. "
                "Remove the cause, or accept them with --accept."
            )
        if not self.passed and not self.accepted:
            return "The tests run none of the port's code, so nothing was compared. Give tests that call its functions."
        if not self.passed:
            return "Every call was accepted, so nothing was compared. Accept fewer."
        if all(_HANDS_OUT_ONLY.search(self.recording.outcomes[index]) for index in self.passed):
            return "The tests only get generators or functions from the Python, and never run them. Make them do so."
        return None

    def listed(self) -> tuple[Skipped, ...]:
        calls = self.recording.calls
        groups = [(callee(calls[index]), reason) for index, reason in self.skipped.items()]
        counts, firsts = Counter(groups), dict(zip(reversed(groups), reversed(list(self.skipped)), strict=True))
        return tuple(
            Skipped(name, reason, call_text(calls[firsts[name, reason]]), count, reason == UNREPEATABLE)
            for (name, reason), count in counts.items()
        )


class CallClassifier:
    def __init__(self, recording: Recording, options: Options, rules: Rules, *, exact: bool = False) -> None:
        """An `exact` port is held to Python's own protocols too."""
        self.recording, self.options, self.rules, self.exact = recording, options, rules, exact
        calls, failed = recording.calls, recording.remarks.get("failed", {})
        # They are made, for the state that they leave, but do not judge the port.
        self.left_out = {
            index for index, call in enumerate(calls) if call["test"] in failed or ("internal" in call and not exact)
        }
        self.unusable = {index: str(call["skip"]) for index, call in enumerate(calls) if "skip" in call}
        self.always_returns: set[int] = set()  # Unrepeatable, but only in what is returned.
        self.unordered: set[int] = set()  # Repeatable, but for the order of a set or dict.
        self.rounding = RoundingResult()
        self._classified: dict[tuple[Replay, int], CallStates] = {}
        self._judged: dict[Replay, dict[int, Failure | Unreplayable | None]] = {}

    def comparable(self) -> list[int]:
        calls = enumerate(self.recording.calls)
        return [at for at, call in calls if at not in self.unusable and at not in self.left_out and is_call(call)]

    def judge_call(self, index: int, actual: bytes) -> Failure | Unreplayable | None:
        return judge(index, self.recording.outcomes[index], actual, allows_rounding=index not in self.rounding.rejected)

    def note_rounding(self, rounding: RoundingResult) -> None:
        self.rounding = rounding
        self.unusable.update(dict.fromkeys(rounding.unverified, UNVERIFIED))
        self._classified.clear()
        self._judged.clear()

    def note_repeat(self, repeat: Repeat, among: Collection[int]) -> None:
        """A call that Python itself does not repeat from the recording cannot judge the port."""
        for index in among:
            if index in self.unusable:
                continue
            if index >= len(repeat.outcomes):
                self.unusable[index] = f"it cannot be repeated in Python without the tests ({repeat.problem})"
            elif repeat.outcomes[index].startswith(b'["opaque"'):
                self.unusable[index] = json.loads(repeat.outcomes[index])[2]
            elif not self._repeats(self.recording.outcomes[index], repeat.outcomes[index]):
                self.unusable[index] = UNREPEATABLE
                if not (has_raised(self.recording.outcomes[index]) or has_raised(repeat.outcomes[index])):
                    self.always_returns.add(index)
            elif self.recording.outcomes[index] != repeat.outcomes[index]:
                self.unordered.add(index)

    def _repeats(self, first: bytes, second: bytes) -> bool:
        if first == second or self.rules.grade(first, second) == Grade.SAME:
            return True
        element = self.rules.first_difference(first, second)
        return element is not None and element.path[0] == "printed" and not self.options.run.compare_output

    def classify(self, replay: Replay) -> CallStates:
        if (key := (replay, len(self.unusable) + len(self.unordered))) not in self._classified:
            self._classified[key] = self._classify(replay)
        return self._classified[key]

    def _classify(self, replay: Replay) -> CallStates:
        if replay not in self._judged:
            replayed = (index for index, call in enumerate(self.recording.calls) if "skip" not in call)
            self._judged[replay] = {index: self.judge_call(index, replay.outcomes[index]) for index in replayed}
        passed, failures, skipped, supplied = set(), {}, {}, set(replay.supplied)
        outdated = self._list_outdated_calls(self._judged[replay])
        for index, call in enumerate(self.recording.calls):
            verdict = self._judged[replay].get(index)
            denial = replay.denied.get(index)
            reason = describe_denial(denial) if denial else self._obstacle(index, verdict)
            if index in outdated and isinstance(verdict, Failure) and verdict.symptom != "missing":
                reason = reason or OUTDATED_OBJECT
            if index in self.left_out or index in supplied:
                continue
            if not is_call(call) and (verdict is None or (reason and call["op"] == "update")):
                continue  # The tests' own doing, which is a call only where the port takes it differently.
            if verdict is None and reason is None:
                passed.add(index)
            elif reason is not None:
                skipped[index] = reason
            elif isinstance(verdict, Failure):
                failures[index] = verdict
        return CallStates(self.recording, frozenset(passed), failures, skipped)

    def _list_outdated_calls(self, verdicts: Mapping[int, Failure | Unreplayable | None]) -> set[int]:
        """Return the calls that use an object which the port could not be told to change, or one made from that."""
        unmade = {
            index
            for index, verdict in verdicts.items()
            if isinstance(verdict, Unreplayable) or (verdict and verdict.symptom == "missing")
            if self.recording.outcomes[index].startswith(_RETURNS_NONE)  # Then it is made for its effect.
        }
        indices, outdated_handles, seen_handles = set[int](), set[int](), set[int]()
        for index, call in enumerate(self.recording.calls if unmade else ()):
            handles = set(call.get("uses", ()))
            if not outdated_handles.isdisjoint(handles):
                indices.add(index)
                outdated_handles |= (handles - seen_handles) | {call.get("copy", 0)}
            if index in unmade and call["op"] == "call" and call["on"][0] == "obj" and IDENTITY in call["on"][2][:1]:
                outdated_handles.add(call["on"][2][1])
            seen_handles |= handles
        return indices

    def _obstacle(self, index: int, verdict: Failure | Unreplayable | None) -> str | None:
        reason = self.unusable.get(index)
        if unjudged := self.recording.calls[index].get("unjudged"):
            is_wrong = isinstance(verdict, Failure) and verdict.element is not None and reason is None
            return None if is_wrong else str(unjudged)
        if isinstance(verdict, Failure) and verdict.remark == REORDERED and index in self.unordered:
            return UNREPEATABLE
        if verdict is None and self.exact and reason == UNREPEATABLE and self.recording.allows_for_chance:
            return None  # The port was given what Python cannot be given again, such as the hash of None.
        if isinstance(verdict, Unreplayable):
            return reason or verdict.reason
        if verdict is not None and is_denial(verdict.error):
            return reason or describe_denial(verdict.error)
        return None if verdict is not None and index in self.always_returns and verdict.fell_over else reason
