"""Searching a call that is too long to trace: on ever closer checkpoints, then step by step where it goes wrong."""

from collections.abc import Collection
from dataclasses import dataclass

from workbench.execution.engine import Grade, Rules, TraceCursor, TraceStatus
from workbench.execution.replay import Replayer
from workbench.execution.tracepoints import BEGIN, CUT, TracePlan
from workbench.execution.tracing import Traces, TraceWindow, trace_calls
from workbench.pinpoint.locate.blame import Blame, Suspect, signature
from workbench.pinpoint.locate.differences import CallDifferences
from workbench.pinpoint.locate.trace_walk import Walk
from workbench.pinpoint.options import LineRange
from workbench.pinpoint.verdict.judge import Failure

CHECKPOINTS = 4000  # In one pass.
SHORT_STRETCH = 2000  # Marks that are few enough to trace in full.
STEPS_PER_MARK = 40
MOST_BYTES = 50_000_000


@dataclass(frozen=True)
class CheckpointSearch:
    port: Replayer
    plan: TracePlan
    rules: Rules
    call: int
    leave: Collection[int]
    hangs: bool

    def trace(self, plan: TracePlan, window: TraceWindow) -> Traces:
        return trace_calls(
            self.port, plan, {self.call: window}, leave=self.leave, hanging=[self.call] if self.hangs else []
        )

    def search(
        self, failure: Failure, head: CallDifferences, cost: int, ignored: Collection[LineRange]
    ) -> tuple[Suspect, Blame] | None:
        """`head` is the account of the call's first steps, and `cost` an upper bound on its marks."""
        points = self.plan.points.values()
        marks = self.plan.with_all_variables(point for point in points if point.kind in ("entry", "iteration"))
        known = {found.variable.slot for found in head.differences if found.variable}
        start, length = 0, cost
        while length > SHORT_STRETCH:
            self.port.workspace.control.report("Searching a long call on checkpoints")
            stride = max(length // CHECKPOINTS, 2)
            traces = self.trace(marks, TraceWindow(start, stride, length // stride + 2, MOST_BYTES))
            if agreed := self.agreeing_checkpoints(traces, known):
                start = (start or stride) + (agreed - 1) * stride
            length = stride
        walk = Walk(
            self.trace(self.plan, TraceWindow(start, 0, STEPS_PER_MARK * (length + 50), MOST_BYTES)), self.rules
        )
        account = walk.accounts().get(self.call)
        if account is None:
            return None
        blame = Blame(walk, (), ignored)
        old = {signature(found) for found in account.differences if found.variable and found.variable.slot in known}
        suspect = (None if account.cut else blame.suspect(failure, account)) or blame.first(account, old)
        # What already differed in the head is better explained there, where its origin was seen.
        return (
            None
            if suspect is None or (suspect.difference and signature(suspect.difference) in old)
            else (suspect, blame)
        )

    def agreeing_checkpoints(self, traces: Traces, known: Collection[int]) -> int:
        """How many checkpoints come before the first that shows a new difference which lasts."""
        firsts: dict[int, int] = {}
        with TraceCursor(traces.python.path, traces.javascript.path, self.rules) as cursor:
            while cursor.next(every=bool(firsts)) == TraceStatus.PAIRED and not BEGIN < cursor.current(0).point <= CUT:
                for slot, grade in cursor.grades().items():
                    if grade < Grade.DIFFERENT:
                        firsts.pop(slot, None)
                    elif slot not in known:
                        firsts.setdefault(slot, cursor.current(0).line)
            return max(min(firsts.values(), default=cursor.current(0).line) - 1, 0)
