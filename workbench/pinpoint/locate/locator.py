"""Choosing which calls to trace, and finding a suspect for each call that failed."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass

from workbench.execution.engine import Rules
from workbench.execution.recording import callee, is_call
from workbench.execution.repeats import Repeat
from workbench.execution.replay import Replay, Replayer
from workbench.execution.tracepoints import TracePlan
from workbench.execution.tracing import Traces, TraceWindow, trace_calls
from workbench.pinpoint.findings.source_lines import called_scope
from workbench.pinpoint.locate.at_import import Imports
from workbench.pinpoint.locate.blame import Blame, Suspect, signature
from workbench.pinpoint.locate.checkpoints import CheckpointSearch
from workbench.pinpoint.locate.differences import CallDifferences
from workbench.pinpoint.locate.omissions import at_omission
from workbench.pinpoint.locate.text_parts import blame_text_part
from workbench.pinpoint.locate.trace_walk import Walk
from workbench.pinpoint.options import LineRange
from workbench.pinpoint.verdict.call_states import CallStates
from workbench.pinpoint.verdict.judge import Failure

# The cheapest call of each way of failing is always traced. More are, while their statements add up to less than:
OTHER_PATHS_BUDGET = 5000  # failing calls that take another path through the Python
FAILING_BUDGET = 2000  # any other failing calls, which vote
PASSING_BUDGET = 500  # passing calls, which show what differences are harmless
MAX_TRACED_CALLS = 400  # In each of those groups.
MAX_EARLIER_CALLS = 30  # On the same objects as a failing call.
EARLIER_FOR_MODULE_STATE = 5
MAX_ZOOMS = 3  # Long calls that are searched to the end.
PROGRAM_WINDOW = TraceWindow(steps=60_000, bytes=40_000_000)


@dataclass(frozen=True, eq=False)
class Located:
    suspect: Suspect
    blame: Blame


class Locator:
    def __init__(
        self,
        port: Replayer,
        plan: TracePlan,
        replay: Replay,
        repeat: Repeat,
        rules: Rules,
        ignored: Collection[LineRange],
    ) -> None:
        self.port, self.plan, self.fatal, self.rules, self.ignored = port, plan, replay.fatal, rules, ignored
        self.calls = port.recording.calls
        self.costs, self.paths = (
            [*known, *[0] * (len(self.calls) - len(known))] for known in (repeat.costs, repeat.paths)
        )
        self.spare = repeat.spare
        self.leave = replay.fatal | replay.not_run
        written = (variable for point in plan.points.values() if point.kind == "after" for variable in point.variables)
        self.has_state = any(variable.shared and variable.python[0] not in ".<" for variable in written)

    def failure_keys(self, failure: Failure) -> tuple[Hashable, Hashable]:
        """What calls that fail in the same way have in common: with their path through the Python, and without."""
        failure_key = callee(self.calls[failure.call]), failure.symptom, str(failure.error.get("stack", [])[:1])
        return (failure_key, self.paths[failure.call]), failure_key

    def locate(self, call_states: CallStates) -> tuple[dict[int, Located], Collection[int] | None]:
        """The suspects, cheapest call first, and the port's coverage."""
        failures = {index: failure for index, failure in call_states.failures.items() if self.is_traceable(failure)}
        window = PROGRAM_WINDOW if self.port.recording.is_program else TraceWindow()
        chosen = self.choose([failures[index] for index in failures.keys() - self.leave], call_states.passed)
        windows = dict.fromkeys(chosen, window)
        traces = trace_calls(
            self.port,
            self.plan,
            windows,
            leave=self.leave | self.unneeded(chosen),
            uncounted=call_states.uncompared,
            idle=self.idle(chosen),
            to_the_end=True,
            eager=list(filter(self.is_eager, chosen)),
        )
        located = self.read(traces, failures, call_states.passed) if chosen else {}
        for index in self.cheapest([failures[index] for index in self.fatal & failures.keys()], 1):
            self.port.workspace.control.report("Tracing a call that does not end")
            windows = dict.fromkeys([*self.earlier(index), index], window)
            alone = trace_calls(self.port, self.plan, windows, leave=self.leave - {index}, hanging=[index])
            located.update(self.read(alone, {index: failures[index]}, ()))
        if not self.port.recording.is_program:
            imports = Imports(self.port, self.plan, self.rules, self.ignored)
            located = {index: Located(*imports.origin(found.suspect, found.blame)) for index, found in located.items()}
        return located, traces.hits

    def is_eager(self, index: int) -> bool:
        """Return whether the call gives a generator in Python, and does all of its work at once in the port."""
        source_map, call = self.port.source_map, self.calls[index]
        scope = called_scope(source_map.source, call) if call["op"] == "call" else None
        counterpart = source_map.scopes.get(scope.id) if scope and scope.lazy else None
        return counterpart is not None and not source_map.target.scopes[counterpart].lazy

    def find_eager_maker(self, index: int) -> int | None:
        """Return the eager call that made the iterator which the call at `index` advances."""
        call = self.calls[index]
        makers = (other for other in self.earlier(index) if call["on"][2] in self.calls[other]["uses"])
        return next(filter(self.is_eager, makers), None) if call["op"] == "next" else None

    def is_traceable(self, failure: Failure) -> bool:
        return failure.symptom != "missing" and is_call(self.calls[failure.call])

    def unneeded(self, chosen: Collection[int]) -> frozenset[int]:
        """Costly calls that add no coverage, and on whose results no later call works. Only if none is traced."""
        if chosen or not self.spare:
            return frozenset()
        first: dict[int, int] = {}
        needed = {
            first[handle]
            for at, call in enumerate(self.calls)
            for handle in call.get("uses", ())
            if first.setdefault(handle, at) != at
        }
        return frozenset(self.spare) - needed

    def idle(self, chosen: Collection[int]) -> list[int]:
        """Calls that leave nothing for the chosen ones: well before them, on no object, in a module with no state."""
        near = {index - back for index in chosen for back in range(MAX_EARLIER_CALLS)}
        calls = () if self.has_state else enumerate(self.calls)
        return [index for index, call in calls if index not in near and call["op"] == "call" and not call["uses"]]

    def by_cost(self, calls: Iterable[int]) -> list[int]:
        return sorted(calls, key=lambda index: (self.costs[index], index))

    def cheapest(self, failures: Iterable[Failure], level: int) -> list[int]:
        """One call for each manner of failing."""
        failure_keys = {failure.call: self.failure_keys(failure)[level] for failure in failures}
        return self.by_cost({failure_keys[index]: index for index in reversed(self.by_cost(failure_keys))}.values())

    def choose(self, failures: list[Failure], passed: Collection[int]) -> list[int]:
        chosen = set(self.cheapest(failures, 1)[:MAX_TRACED_CALLS])
        names = {callee(self.calls[index]) for index in chosen}
        similar = [index for index in passed if callee(self.calls[index]) in names] if names else []
        for candidates, budget in (
            (self.cheapest(failures, 0), OTHER_PATHS_BUDGET),
            (self.by_cost(failure.call for failure in failures), FAILING_BUDGET),
            (self.by_cost(similar), PASSING_BUDGET),
        ):
            for index in candidates[:MAX_TRACED_CALLS]:
                if (budget := budget - self.costs[index]) >= 0:
                    chosen.add(index)
        return sorted(chosen.union(*(self.earlier(index) for index in chosen if index not in passed)))

    def earlier(self, index: int) -> list[int]:
        """The calls that built the call's objects; in a module with variables of its own, also those just before."""
        objects, found = set(self.calls[index].get("uses", ())), []
        reach = 50 * MAX_EARLIER_CALLS if objects else (EARLIER_FOR_MODULE_STATE if self.has_state else 0)
        for other in reversed(range(max(index - reach, 0), index)):
            call = self.calls[other]
            recent = self.has_state and index - other <= EARLIER_FOR_MODULE_STATE
            replayed = other not in self.leave and "skip" not in call and is_call(call)
            if replayed and (recent or not objects.isdisjoint(call["uses"])):
                objects.update(call["uses"])
                found.append(other)
        return found if len(found) <= MAX_EARLIER_CALLS else [*found[: MAX_EARLIER_CALLS - 1], found[-1]]

    def read(self, traces: Traces, failures: Mapping[int, Failure], passed: Collection[int]) -> dict[int, Located]:
        walk = Walk(traces, self.rules)
        accounts = walk.accounts()
        harmless = {signature(found) for index in accounts.keys() & passed for found in accounts[index].differences}
        blame = Blame(walk, harmless, self.ignored)
        blame.accounts = accounts
        located, zooms = {}, 0
        for index in self.by_cost(accounts.keys() & failures.keys()):
            failure, account = failures[index], accounts[index]
            suspect = blame.suspect(failure, account) or blame.field(failure, account, self.calls[index])
            if (maker := self.find_eager_maker(index)) in accounts:
                suspect = blame.first(accounts[maker]) or _blame_collecting(blame, accounts[maker]) or suspect
            if _hangs_in_a_detour(failure, account):
                suspect = _last_resort(blame, failure, account) or suspect
            if suspect is None and account.cut and (zooms := zooms + 1) <= MAX_ZOOMS:
                zoom = CheckpointSearch(
                    self.port, self.plan, self.rules, index, self.leave - {index}, index in self.fatal
                )
                if found := zoom.search(failure, account, self.costs[index], self.ignored):
                    located[index] = Located(*found)
                    continue
            if suspect := suspect or _last_resort(blame, failure, account):
                located[index] = Located(
                    at_omission(blame_text_part(suspect, blame, failure, account), blame.map), blame
                )
        return located


def _blame_collecting(blame: Blame, account: CallDifferences) -> Suspect | None:
    """Where every variable agreed, the wrong item came from the port's counterpart of the `yield`."""
    for _, statement in blame.history.ran(account.last_line):
        piece = blame.map.target_pieces.get(statement.id)
        if statement.usage.calls.keys() & {"push", "unshift"} or (piece and "yield" in piece.source_anchor.words):
            return Suspect("value", statement, steps=account.last_paired)
    return None


def _hangs_in_a_detour(failure: Failure, account: CallDifferences) -> bool:
    """Whether the port never came back from a function that only it calls there, with values that agreed."""
    detour = account.unrejoined
    return failure.symptom == "timeout" and detour is not None and detour.callee is not None and not detour.parents


def _last_resort(blame: Blame, failure: Failure, account: CallDifferences) -> Suspect | None:
    """For a failure that no chain of differences leads to."""
    if failure.symptom in ("timeout", "memory") and (looping := blame.walk.traces.looping):
        statements = [blame.target.statements[number] for number in looping]
        loop = next((item for item in statements if item.kind == "loop"), None)
        return Suspect("path" if loop else "exception", loop or statements[0], steps=account.last_paired)
    if failure.element is None:
        return blame.thrower(failure, account)
    return blame.first(account) or blame.thrower(failure, account)
