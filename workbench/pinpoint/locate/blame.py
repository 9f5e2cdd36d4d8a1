"""From a failed call back through its differences to the statement that made the first one that mattered."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from workbench.execution.engine import Element, Grade
from workbench.execution.recording import Call
from workbench.execution.values import ABSENT, Value, descendants, encode, kind_of
from workbench.pinpoint.locate.differences import CallDifferences, Difference
from workbench.pinpoint.locate.trace_walk import Walk
from workbench.pinpoint.options import LineRange
from workbench.pinpoint.verdict.judge import STACK_OVERFLOW, Failure
from workbench.syntax.outline import PRINTED, Statement

# What the port threw is the fault of that line whatever the state: an unknown name, or a constant that is assigned.
_OWN_FAULT = re.compile(
    r"is not defined|before initialization|constant variable|Must call super|without 'new'|is not a constructor"
)

_CLOCKS = frozenset({"time", "time_ns", "monotonic", "perf_counter", "process_time", "now", "utcnow", "today"})

Signature = tuple[str, int, int]


@dataclass(frozen=True, eq=False)
class Suspect:
    kind: Literal["value", "path", "exception"]
    statement: Statement
    difference: Difference | None = None
    line: int | None = None  # Where an exception gives the very line.
    also: tuple[Statement, ...] = ()  # Where the mistake could be mended just as well.
    steps: tuple[int, int] | None = None  # Without a difference: the last lines at which the traces agreed.
    lacking: Statement | None = None  # The Python's statement that the port has nothing for.


def signature(difference: Difference) -> Signature:
    """Equal for differences that arise at the same place in other calls."""
    return difference.kind, difference.point.id, difference.variable.slot if difference.variable else -1


def is_void(value: Value) -> bool:
    """Whether a value of the port's is what reading a missing element leads to."""
    return any(
        (isinstance(part, list) and (part[0] == "none" or part[:1] + part[2:3] == ["float", "nan"]))
        or (isinstance(part, str) and ("undefined" in part or "NaN" in part))
        for part in descendants(value)
    )


def _reads_clock(difference: Difference) -> bool:
    """Return whether Python reads a clock where `difference` has its origin. No two runs agree on that."""
    while len(difference.parents) == 1:
        difference = difference.parents[0]
    piece = difference.point.piece
    return piece is not None and any(not _CLOCKS.isdisjoint(item.usage.calls) for item in piece.source)


class Blame:
    def __init__(self, walk: Walk, harmless: Collection[Signature], ignored: Collection[LineRange]) -> None:
        """`harmless` holds the differences that also arose in calls that passed."""
        self.walk, self.harmless, self.ignored = walk, harmless, ignored
        self.target, self.map, self.history = walk.map.target, walk.map, walk.history
        self.accounts: Mapping[int, CallDifferences] = {}  # Of the traced calls, where they are known.
        self._elements: dict[Difference, Element | None] = {}

    @cached_property
    def differing(self) -> set[tuple[int, int]]:
        """Each point and slot at which a traced call had a difference."""
        return {signature(found)[1:] for account in self.accounts.values() for found in account.differences}

    def is_doubtful(self, suspect: Suspect) -> bool:
        """Whether the trace falls short of showing that the statement does the wrong thing with the right values."""
        difference = suspect.difference
        if difference is None:
            return suspect.kind != "exception" or suspect.line is None
        is_counter = difference.variable is not None and suspect.statement.kind == "loop"
        is_elsewhere = difference.point.piece not in (None, self.map.target_pieces.get(suspect.statement.id))
        is_mild = not difference.plain or difference.callee is not None or signature(difference) in self.harmless
        return is_counter or is_elsewhere or is_mild or self.is_filled_later(suspect.statement, difference)

    def is_filled_later(self, statement: Statement, difference: Difference) -> bool:
        """Whether the port goes on building the variable where the Python has finished, as for `Counter(items)`."""
        if (variable := difference.variable) is None:
            return False
        later = (item for item in self.target.bodies[statement.scope] if item.id > statement.id)
        writers = (item for item in later if item.usage.writes.get(variable.javascript))
        pieces = filter(None, (self.map.target_pieces.get(item.id) for item in writers))
        return any(all(variable.python not in item.usage.writes for item in piece.source) for piece in pieces)

    def ran_up_to(self, suspect: Suspect) -> list[tuple[int, Statement]]:
        """The latest first, each with the line of the trace that reports it."""
        difference, steps = suspect.difference, suspect.steps
        line = difference.lines[1] + (difference.kind == "path") if difference else steps[1] + 1 if steps else 0
        return list(self.history.ran(line))

    def values(self, difference: Difference) -> tuple[Value, Value]:
        traces, slot = self.walk.traces, difference.variable.slot if difference.variable else -1
        ours, theirs = traces.python.entry(difference.lines[0]), traces.javascript.entry(difference.lines[1])
        return ours.values.get(slot, ABSENT), theirs.values.get(slot, ABSENT)

    def element(self, difference: Difference) -> Element | None:
        if difference not in self._elements:
            ours, theirs = self.values(difference)
            found = self.walk.rules.first_difference(encode(ours), encode(theirs)) if difference.variable else None
            self._elements[difference] = found
        return self._elements[difference]

    def inputs(self, suspect: Suspect) -> dict[str, tuple[Value, Value]]:
        """What the suspect's piece read, the last time that both programs came to it."""
        piece, walk = self.map.target_pieces.get(suspect.statement.id), self.walk
        point = next(
            (point for point in walk.plan.points.values() if point.kind == "before" and point.piece is piece), None
        )
        starts = suspect.difference.lines if suspect.difference else suspect.steps
        if point is None or starts is None:
            return {}
        ours, theirs = (
            trace.latest(point.id, start)
            for trace, start in zip((walk.traces.python, walk.traces.javascript), starts, strict=True)
        )
        return {
            v.python: (ours[v.slot], theirs[v.slot]) for v in point.variables if v.slot in ours and v.slot in theirs
        }

    def suspect(self, failure: Failure, account: CallDifferences) -> Suspect | None:
        """None where the trace does not explain the failure."""
        if failure.symptom == "threw" and not account.cut:
            return self.thrown(failure, account)
        if failure.is_aliasing:
            return self.aliasing(account)
        if account.unrejoined:
            return self.root(account.unrejoined)
        if failure.symptom == "printed":
            leads = [found for found in account.differences if found.variable and found.variable.python == PRINTED][:1]
        elif account.cut:
            leads = [found for found in account.differences if found.used and signature(found) not in self.harmless][:1]
        else:
            leads = [
                found
                for found in account.returned
                if (found.variable and found.variable.python == "<result>") == (failure.symptom == "result")
            ]
            leads = leads or account.returned or account.at_end
        lead = self.best(leads, void=True)
        return self.root(lead) if lead else None

    def aliasing(self, account: CallDifferences) -> Suspect | None:
        """The first statement after which a variable of the port's had rows that are one array."""
        lines = self.walk.traces.javascript.lines
        steps = [entry for at, entry in self.history.backwards(account.last_line) if b'"aliased":true}' in lines[at]]
        found = [entry.statement for entry in steps if entry.statement >= 0]
        return Suspect("value", self.target.statements[found[-1]], steps=account.last_paired) if found else None

    def field(self, failure: Failure, account: CallDifferences, call: Call) -> Suspect | None:
        """For a field or global that the tests found wrong: what last made it differ, in any call."""
        names = [*(failure.element.path[1:] if failure.element else ()), call["name"]]
        found = [d for d in account.fields if d.variable and d.variable.python.lstrip(".") in names]
        return self.root(found[0]) if found else None

    def first(self, account: CallDifferences, known: Collection[Signature] = ()) -> Suspect | None:
        """The first plain difference, for a trace that does not lead to the failure."""
        found = [d for d in account.differences if d.grade == Grade.DIFFERENT and signature(d) not in known]
        lead = self.best(found[:50])
        return self.root(lead) if lead else None

    def thrown(self, failure: Failure, account: CallDifferences) -> Suspect | None:
        message = failure.error.get("message", "")
        own = self.thrower(failure, account)
        if own is not None and _OWN_FAULT.search(message):
            return own
        if account.unrejoined:
            return self.root(account.unrejoined)
        lead = self.best(account.at_end, void="undefined" in message or "null" in message)
        if lead is not None and message.endswith("is not a function"):
            receiver = message.partition(".")[0].partition("[")[0]
            named = [found for found in account.at_end if found.variable and found.variable.javascript == receiver]
            lead = self.best(named)
        suspect = self.root(lead, own.statement if own else None) if lead else None
        is_deliberate = own is not None and own.statement.kind == "throw"
        return own if suspect is None or (is_deliberate and self.is_mispaired(suspect)) else suspect

    def is_mispaired(self, suspect: Suspect) -> bool:
        """Whether its variable holds another kind of value on each side, and does so in passing calls too."""
        difference = suspect.difference
        return difference is not None and signature(difference) in self.harmless and self.changes_kind(difference)

    def thrower(self, failure: Failure, account: CallDifferences) -> Suspect | None:
        stack = failure.error.get("stack", [])
        if STACK_OVERFLOW in failure.error.get("message", "") and stack:
            stack = [max(stack, key=stack.count)]
        ran, steps = [item for _, item in self.history.ran(account.last_line)], account.last_paired
        for file, line in stack:
            here = [item for item in ran if item.file == file and line in item.lines]
            if statement := next(iter(here), None) or self.target.statement_at(file, line):
                return Suspect("exception", statement, line=line, steps=steps)
        return Suspect("exception", ran[0], steps=steps) if ran else None

    # ---- Following differences to their origin.

    def counts(self, parent: Difference, symptom: Element | None, void: bool) -> bool:
        """Whether a difference among the inputs can be why the output differs as it does."""
        if self.is_ignored(parent) or self.is_representation(parent):
            return False
        if parent.plain:
            return True
        if parent.grade == Grade.RESPELLED:
            mistyped = symptom is not None and kind_of(symptom.python) != kind_of(symptom.javascript)
            return mistyped or signature(parent) not in self.harmless
        if symptom is not None:
            return symptom.grade == Grade.UNFILLED or is_void(symptom.javascript)
        return void or self.is_table(parent)

    def is_representation(self, difference: Difference) -> bool:
        """Whether a parameter is an options object, or has a string or a number for a library value of Python's."""
        if difference.point.kind != "entry" or difference.variable is None:
            return False
        python, javascript = self.values(difference)
        if difference.statement is None and kind_of(javascript) == "map" and self.changes_kind(difference):
            return kind_of(python) not in ("obj", "seq")
        element = self.walk.rules.first_difference(encode(python), encode(javascript))
        return (
            element is not None
            and kind_of(element.python) == "ref"
            and kind_of(element.javascript) in ("str", "int", "float")
        )

    def is_table(self, difference: Difference) -> bool:
        """Whether what the port left unfilled is an array. A dict that lacks a key is usually meant to."""
        return all(kind_of(value) == "seq" for value in self.values(difference))

    def is_ignored(self, difference: Difference) -> bool:
        return bool(self.ignored) and self.ignores((item := self.statement(difference)).file, item.line)

    def ignores(self, file: int, line: int) -> bool:
        return any(lines.holds(self.target.files[file].path, line) for lines in self.ignored)

    def best(
        self, differences: Iterable[Difference], symptom: Element | None = None, *, void: bool = False
    ) -> Difference | None:
        fit = [found for found in differences if self.counts(found, symptom, void)]

        def rank(found: Difference) -> tuple[bool, bool, bool, tuple[int, int]]:
            is_clock = _reads_clock(found)
            return not found.plain, signature(found) in self.harmless or is_clock, is_clock, found.lines

        return min(fit, key=rank, default=None)

    def root(self, difference: Difference, child: Statement | None = None) -> Suspect:
        while difference.parents:
            needs_symptom = not all(parent.plain for parent in difference.parents)
            parent = self.best(difference.parents, self.element(difference) if needs_symptom else None)
            if parent is None:
                break
            milder = not parent.plain or (
                signature(parent) in self.harmless and signature(difference) not in self.harmless
            )
            if milder and parent.point is not difference.point:
                child = self.statement(difference)
            difference = parent
        # Another representation is only wrong together with the line that reads it as if it were the Python's.
        doubtful = not difference.plain and not (difference.grade == Grade.UNFILLED and self.is_table(difference))
        doubtful |= difference.plain and self.changes_kind(difference)
        return Suspect(
            difference.kind, self.statement(difference), difference, also=(child,) if child and doubtful else ()
        )

    def changes_kind(self, difference: Difference) -> bool:
        """Whether the port seems to use the name for something else, such as a key where the Python has the item."""
        kinds = {kind_of(value) for value in self.values(difference)} if difference.variable else set()
        return len(kinds - {"none"}) == 2 and kinds != {"int", "float"}

    def statement(self, difference: Difference) -> Statement:
        piece = difference.point.piece
        if difference.point.kind == "entry" and self.is_default(difference):
            return difference.point.statements[1]
        if difference.statement is not None or piece is None:
            return difference.statement or difference.point.statements[1]
        if len(piece.target) == 1:
            return piece.target_anchor
        if difference.variable is None:
            return next((item for item in piece.target if item.kind in ("if", "loop")), piece.target_anchor)
        element, name = self.element(difference), difference.variable.javascript
        depth = len(element.path) if element else 0
        writers = []
        for line, item in self.history.ran(difference.lines[1]):
            if item in piece.target and name in item.usage.writes:
                writers.append(item)
            if self.history.head(line).point == difference.point.id and line < difference.lines[1]:
                break
        exact = [item for item in writers if item.usage.writes[name] <= depth]
        if difference.grade != Grade.DIFFERENT:  # Reordering changes no element's form.
            exact = [item for item in exact if item.usage.calls.keys().isdisjoint(("sort", "reverse"))]
        return next(iter(exact or writers), piece.target_anchor)

    def is_default(self, difference: Difference) -> bool:
        """Whether a parameter differs because neither caller gave it, so that the defaults differ."""
        scope, variable, caller = difference.point.scope, difference.variable, difference.statement
        piece = self.map.target_pieces.get(caller.id) if caller else None
        if variable is None or caller is None or piece is None or variable.python not in scope.defaults:
            return False
        other = self.target.scopes[self.map.scopes[scope.id]]
        ours = max(item.usage.calls.get(scope.name, 0) for item in piece.source)
        given = max(ours, caller.usage.calls.get(other.name, 0))
        by_keyword = any(re.search(rf"\b{variable.python}\s*=", self.map.source.text(item)) for item in piece.source)
        return given <= scope.parameters.index(variable.python) and not by_keyword
