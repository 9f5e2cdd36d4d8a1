"""Findings: the suspects of the failed calls, grouped by place, with their evidence."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.execution.engine import Rules
from workbench.execution.recording import call_text, callee, error_text
from workbench.execution.replay import Replayer
from workbench.pinpoint.causes.catalogue import explain
from workbench.pinpoint.causes.evidence import Evidence
from workbench.pinpoint.causes.origins import origins_of
from workbench.pinpoint.findings.source_lines import (
    at_function,
    called_scope,
    counterparts,
    finding_at,
    missing_function,
    placed,
)
from workbench.pinpoint.findings.wording import headline, label, outcomes, side_by_side
from workbench.pinpoint.locate.blame import Suspect
from workbench.pinpoint.locate.locator import Located
from workbench.pinpoint.locate.transmap import Divergence
from workbench.pinpoint.report import Finding, FindingKind
from workbench.pinpoint.verdict.judge import STACK_OVERFLOW, Failure
from workbench.syntax.outline import Statement
from workbench.syntax.small_edits import SmallEdit
from workbench.syntax.words import plain_name

_KINDS: dict[str, FindingKind] = {
    "arguments": "arguments", "shared": "arguments", "printed": "output", "timeout": "timeout", "missing": "missing",
    "raised": "exception", "memory": "exception", "crash": "exception", "effects": "output",
    "warning": "output", "late": "exception",
}  # fmt: skip
_RANKS = {"arguments": 1, "output": 2}


@dataclass(frozen=True)
class Group:
    """A finding, and what it was made from."""

    finding: Finding
    failure: Failure
    located: Located | None
    calls: list[int]
    leads: tuple[Statement, ...] = ()  # The suspect, and what it depends on that no tracepoint vouches for.
    edit: SmallEdit | None = None  # That mends the calls.


def ranked(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Wrong results and exceptions, then changed arguments, then printed output; within each, by calls broken.

    A difference of convention comes after the others of its rank.
    """
    return tuple(
        sorted(
            findings, key=lambda finding: (_RANKS.get(finding.kind, 0), finding.is_convention, -finding.calls_broken)
        )
    )


def _kind(failure: Failure, suspect: FindingKind | None = None) -> FindingKind:
    """By how the call failed, or where that is only a wrong result, by what went wrong at the suspect."""
    if suspect == "exception" and failure.symptom in ("result", "callbacks"):
        return "value"  # The suspect is merely the last statement that ran.
    if failure.symptom == "threw" and (suspect is None or STACK_OVERFLOW in failure.error["message"]):
        return "exception"
    return _KINDS.get(failure.symptom, suspect or "value")


def _merged(groups: list[Group]) -> list[Group]:
    """A finding that names another's line as the origin of their common cause is the same mistake."""
    kept: list[Group] = []
    for group in sorted(groups, key=lambda group: len(group.finding.target_lines) > 1):
        finding = group.finding
        for at, other in enumerate(earlier.finding for earlier in kept):
            alike = finding.cause_id and (other.target_file, other.cause_id) == (finding.target_file, finding.cause_id)
            if alike and other.target_lines[0] in finding.target_lines[1:]:
                kept[at] = replace(kept[at], finding=other.with_calls_of(finding), calls=kept[at].calls + group.calls)
                break
        else:
            kept.append(group)
    order = [group.finding.call for group in groups]
    return sorted(kept, key=lambda group: order.index(group.finding.call))


class FindingMaker:
    def __init__(self, port: Replayer, strict: Rules, forgiving: Rules) -> None:
        self.map, self.calls = port.source_map, port.recording.calls
        self.strict, self.forgiving = strict, forgiving

    def grouped(
        self,
        failures: Mapping[int, Failure],
        located: Mapping[int, Located],
        failure_keys: Callable[[Failure], Sequence[Hashable]],
    ) -> list[Group]:
        """One finding to a place. A call that was not traced goes with the traced calls that fail most like it."""
        groups: dict[Hashable, list[int]] = {}
        votes: dict[Hashable, Counter[Hashable]] = {}
        for index, found in located.items():
            place = found.suspect.statement.file, found.suspect.line or found.suspect.statement.line
            groups.setdefault(place, []).append(index)
            for failure_key in failure_keys(failures[index]):
                votes.setdefault(failure_key, Counter())[place] += 1
        for index in sorted(failures.keys() - located.keys()):
            ways = failure_keys(failures[index])
            likeliest = next((votes[way].most_common(1)[0][0] for way in ways if way in votes), ways[-1])
            groups.setdefault(likeliest, []).append(index)
        made = []
        for members in groups.values():
            traced = [index for index in members if index in located]
            # The cheapest call comes first, and is the one shown unless another fails in a graver way.
            first = min(traced or members, key=lambda index: _RANKS.get(_kind(failures[index]), 0))
            finding = self.traced(failures[first], located[first]) if traced else self.untraced(failures[first])
            is_convention = all(failures[index].is_convention for index in members)
            finding = replace(finding, calls_broken=len(members), calls_traced=len(traced), is_convention=is_convention)
            made.append(Group(finding, failures[first], located.get(first), members))
        return _merged(made)

    def with_call(self, finding: Finding, failure: Failure) -> Finding:
        call = self.calls[failure.call]
        expected, actual, outcome = outcomes(failure, call, self.strict)
        test = call["test"] or None
        return replace(finding, call=call_text(call), test=test, expected=expected, actual=actual, outcome=outcome)

    def traced(self, failure: Failure, located: Located) -> Finding:
        suspect, blame = located.suspect, located.blame
        difference, statement = suspect.difference, suspect.statement
        variable = difference.variable if difference else None
        values = blame.values(difference) if difference and variable else None
        inputs = blame.inputs(suspect)
        ours = [suspect.lacking] if suspect.lacking else counterparts(self.map, statement)
        rule, places = ("", []) if suspect.lacking else origins_of(suspect, failure, blame, inputs)
        piece = self.map.target_pieces.get(statement.id)
        threw_here = failure.symptom == "threw" and suspect.kind == "exception"
        cause = explain(
            Evidence(
                kind=suspect.kind,
                python=[self.map.source.head_source(item) for item in ours],
                javascript="\n".join(map(self.map.target.text, piece.target if piece else [statement])),
                values=values,
                element=blame.element(difference) if difference else failure.element,
                inputs=inputs,
                thrown=error_text(failure.error) if threw_here else "",
                raised=error_text(failure.expected[3]) if failure.part(0, "raised") else "",
                rule=rule,
                parameter=variable.python if difference and variable and difference.point.kind == "entry" else "",
            )
        )
        kind, lines = _kind(failure, suspect.kind), self.lines(suspect, places)
        finding = replace(
            finding_at(self.map, kind, headline(failure, suspect), statement.file, lines, ours),
            variables=(side_by_side(label(variable.python), values, self.forgiving),) if variable and values else (),
            inputs=tuple(side_by_side(label(name), pair, self.forgiving) for name, pair in inputs.items()),
            cause=cause.text if cause else None,
            cause_id=cause.id if cause else None,
        )
        return self.with_call(finding, failure)

    def lines(self, suspect: Suspect, places: Sequence[Statement]) -> list[int]:
        """The suspect's lines, then the first line of each other place in that file."""
        statement = suspect.statement
        text = self.map.target.files[statement.file].lines
        own = [suspect.line] if suspect.line else [line for line in statement.lines if re.search(r"\w", text[line - 1])]
        own = own[-1:] if suspect.lacking else own
        others = [item.line for item in places if item.file == statement.file]
        return list(dict.fromkeys([*(own or [statement.line]), *others]))

    def untraced(self, failure: Failure) -> Finding:
        """With no trace to go by: the line that threw, the one that sets what was read, or the function called."""
        call, kind = self.calls[failure.call], _kind(failure)
        if failure.symptom == "missing":
            finding = missing_function(self.map, called_scope(self.map.source, call), callee(call), failure.actual[2])
        elif stack := failure.error.get("stack"):
            message = error_text(failure.error) if failure.symptom == "threw" else f"the port {failure.actual[2]}"
            finding = placed(self.map, kind, message, stack[0][0], [stack[0][1]])
        elif call["op"] == "get" and (
            writer := self.writer_of(call["name"]) or self.writer_of(callee(call).partition(".")[0])
        ):
            finding = placed(self.map, kind, f"`{callee(call)}` differs", writer.file, writer.lines)
        else:
            finding = at_function(
                self.map, kind, f"`{callee(call)}` behaves differently", called_scope(self.map.source, call)
            )
        return self.with_call(finding, failure)

    def writer_of(self, name: str) -> Statement | None:
        wanted = plain_name(name)
        for item in self.map.target.statements:
            is_field = item.words[:2] == (wanted, "=")
            if is_field or wanted in (plain_name(written.lstrip(".")) for written in item.usage.writes):
                return item
        return None

    def plain(self, failure: Failure, divergence: Divergence | None) -> Finding:
        if divergence is None or not divergence.target:
            return self.untraced(failure)
        ours = [self.map.source.statements[number] for number in sorted(divergence.source)]
        theirs = [self.map.target.statements[number] for number in sorted(divergence.target)]
        lines = sorted({line for item in theirs if item.file == theirs[0].file for line in item.lines})
        kind = _kind(failure, None if failure.symptom == "threw" else "value" if divergence.variables else "path")
        finding = finding_at(self.map, kind, "the traces diverge in these lines", theirs[0].file, lines, ours)
        differing = (side_by_side(label(name), pair, self.forgiving) for name, pair in divergence.variables.items())
        return self.with_call(replace(finding, variables=tuple(differing)), failure)
