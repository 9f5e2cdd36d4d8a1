"""Settling between a suspect and the statements that it depends on, by experiment: which edit makes the calls agree."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from workbench.execution.experiments import mended_calls
from workbench.execution.replay import Replayer
from workbench.pinpoint.findings.grouping import FindingMaker, Group
from workbench.pinpoint.findings.source_lines import counterparts, finding_at
from workbench.pinpoint.locate.blame import Suspect
from workbench.pinpoint.locate.edit_choice import MAX_DIFFERENCES, EditChoice, likely
from workbench.pinpoint.locate.locator import Located, Locator
from workbench.pinpoint.locate.omissions import at_omission, unexplained_gap
from workbench.pinpoint.locate.slicing import Slice
from workbench.pinpoint.report import Finding
from workbench.syntax.outline import Statement
from workbench.syntax.small_edits import SmallEdit

MAX_FINDINGS = 2
MAX_EDITS = 160
MAX_STATEMENT_RUNS = 3_000_000  # As the Python counts them, for the first calls of all the edits.
MAX_CALLS = 300  # That an edit which passes the first ones must also pass.
MAX_LINES = 3
MAX_RIVALS = 2


def can_experiment(port: Replayer) -> bool:
    # An edited port may do what the port never would, so it runs in the sandbox only.
    is_async = any(call.get("async") for call in port.recording.calls)
    return port.workspace.options.sandbox and not port.workspace.exact_helpers and not is_async


def _symptom(old: Finding, new: Finding) -> str:
    line = old.target_lines[0]
    return f"{f'line {line}' if new.target_file == old.target_file else f'{old.target_file}:{line}'}: {old.message}"


class Confirmer:
    def __init__(
        self, locator: Locator, maker: FindingMaker, passed: Collection[int], ignored: Collection[str]
    ) -> None:
        self.locator, self.maker, self.passed, self.port = locator, maker, passed, locator.port
        self.map, self.target = self.port.source_map, self.port.source_map.target
        self.choice = EditChoice(self.port, ignored)

    def confirmed(self, groups: Sequence[Group]) -> list[Group]:
        """A finding whose calls are all mended by another's edit is the same mistake."""
        done, waiting = list[Group](), list(groups)
        while waiting and len(done) < MAX_FINDINGS:
            group, mended = self.confirm(waiting.pop(0))
            for other in [other for other in waiting if mended.issuperset(other.calls)]:
                waiting.remove(other)
                finding = group.finding.with_calls_of(other.finding)
                group = replace(group, finding=finding, calls=group.calls + other.calls)
            done.append(group)
        return done + waiting

    def confirm(self, group: Group) -> tuple[Group, set[int]]:
        if group.located is None:
            return group, set()
        suspect, blame = group.located.suspect, group.located.blame
        shown = (self.target.statement_at(suspect.statement.file, line) for line in group.finding.target_lines)
        leads = Slice(suspect, blame).statements(filter(None, shown))
        group = replace(group, leads=tuple(leads))
        gains = self.choice.candidates(suspect, blame, blame.accounts.get(group.failure.call), leads)
        has_rivals = any(edit.statement is not suspect.statement or edit.added for edit in gains)
        if not has_rivals or not (mended := self.mended(group, list(gains))):
            return self.at_an_unexplained_gap(group) or self.by_substitution(group), set()
        alone = {edit: calls for edit, calls in mended.items() if not edit.also}
        mended = alone or mended
        rank = {statement: -at for at, statement in enumerate(leads)}
        # Calls that edits of many statements would satisfy say little about any of them, so the trace decides.
        is_telling = len({edit.added or edit.statement for edit in mended}) <= MAX_RIVALS

        def worth(edit: SmallEdit) -> tuple[int, bool, int, int]:
            is_near = is_telling or edit.statement in leads or edit.added is not None
            return len(mended[edit]), is_near, gains[edit], rank.get(edit.statement, -len(leads))

        best = max(mended, key=worth)
        if best.added:
            return self.at_the_gap(group, best), mended[best]
        is_sure = is_telling and gains[best] > 0
        if not is_sure and (at_gap := self.at_an_unexplained_gap(group)):
            return at_gap, set()
        return self.moved(group, best, leads, is_sure=is_sure), mended[best]

    def at_an_unexplained_gap(self, group: Group) -> Group | None:
        assert group.located
        suspect, blame, old = group.located.suspect, group.located.blame, group.finding
        account = blame.accounts.get(group.failure.call)
        if account is None or (gap := unexplained_gap(suspect, blame, account)) is None:
            return None
        group = self.anew(group, gap)
        if gap.lacking:
            return group
        new = replace(group.finding, message="this block is empty", target_lines=group.finding.target_lines[-1:])
        return replace(group, finding=replace(new, symptom=_symptom(old, new)))

    def by_substitution(self, group: Group) -> Group:
        """Where a doubtful suspect has later rivals: the first at which the Python's value or branch mends the call."""
        assert group.located
        suspect, blame, index = group.located.suspect, group.located.blame, group.failure.call
        account = blame.accounts.get(index)
        if account is None or suspect.difference is None or not blame.is_doubtful(suspect):
            return group
        edits = self.choice.substitutions(suspect.difference, blame, account)
        # Whatever comes after a mistake mends the call too, so only a failure at the suspect itself tells anything.
        if next(iter(edits.values()), None) is not suspect.difference or len(edits) < 2:
            return group
        calls, trace = self.first_calls(index), blame.walk.traces.python.path
        mended = mended_calls(self.port, list(edits), first=calls, every=calls, needed={index}, trace=trace)
        if (edit := next(iter(mended), None)) is None:
            return group
        difference, old = edits[edit], group.finding
        if edit.statement is not suspect.statement:
            group = self.anew(group, at_omission(Suspect(difference.kind, edit.statement, difference), self.map))
            shown = old.target_lines[:1] if old.target_file == group.finding.target_file else ()
            lines = tuple(dict.fromkeys([*group.finding.target_lines, *shown]))
            group = replace(group, finding=replace(group.finding, target_lines=lines))
        given = "branch at" if difference.kind == "path" else "values after"
        experiment = f"With the Python's {given} line {edit.statement.line}, this call agrees."
        return replace(group, finding=replace(group.finding, experiment=experiment))

    def own_edit(self, group: Group) -> SmallEdit | None:
        """For a suspect that needed no confirming: an edit that mends the calls, and is no less like the Python."""
        edits = self.choice.edits(group.leads[0], group.located.blame) if group.leads and group.located else {}
        mended = self.mended(group, list(likely(edits)))
        return max(mended, key=edits.__getitem__, default=None)

    def first_calls(self, index: int) -> list[int]:
        return [*sorted(self.locator.earlier(index)), index]

    def mended(self, group: Group, edits: Sequence[SmallEdit]) -> dict[SmallEdit, set[int]]:
        """The edits under which the finding's calls agree and no other breaks, with all the calls that then agree."""
        locator, index = self.locator, group.failure.call
        first = self.first_calls(index)
        most = min(MAX_EDITS, MAX_STATEMENT_RUNS // (1 + sum(locator.costs[each] for each in first)))
        usable = [at for at, call in enumerate(locator.calls) if "skip" not in call and at not in locator.leave]
        every, own = usable[:MAX_CALLS], set(group.calls)
        needed = {index, *(at for at in every if at in self.passed or at in own)}
        if not edits[:most]:
            return {}
        return mended_calls(self.port, edits[:most], first=first, every=sorted({*every, *first}), needed=needed)

    def moved(
        self, group: Group, edit: SmallEdit, leads: Mapping[Statement, Statement | None], *, is_sure: bool
    ) -> Group:
        """An edit that is not sure may fit the calls by luck, so the lines that were suspected stay in view."""
        old, origin, file = group.finding, edit.statement, self.target.files[edit.statement.file]
        line, *more = (file.data.count(b"\n", 0, each.span[0]) + 1 for each in (edit, *edit.also))
        shown = old.target_lines if str(file.path) == old.target_file else ()
        lines = tuple(dict.fromkeys([line, *more, *(() if is_sure else shown)]))[:MAX_LINES]
        if origin not in leads:
            group = self.anew(group, self.own_suspect(group, origin))
        elif leads[origin] and line not in shown[:1]:
            group = replace(group, finding=self.with_symptom(old, origin, leads))
        experiment = f"With {edit} on line {line}, the calls of this finding agree."
        return replace(group, finding=replace(group.finding, target_lines=lines, experiment=experiment), edit=edit)

    def at_the_gap(self, group: Group, edit: SmallEdit) -> Group:
        assert group.located
        assert edit.added
        old, account = group.finding, group.located.blame.accounts.get(group.failure.call)
        differences = account.differences[:MAX_DIFFERENCES] if account else []
        written = (each for each in differences if each.variable and each.variable.python in edit.added.usage.writes)
        own = next(written, None)
        group = self.anew(group, Suspect("value", edit.statement, own, edit.line, lacking=edit.added))
        new = replace(group.finding, experiment=f"With {edit} after line {edit.line}, the calls of this finding agree.")
        is_apart = own is None and (old.target_file, old.target_lines[:1]) != (new.target_file, new.target_lines)
        return replace(group, finding=replace(new, symptom=_symptom(old, new)) if is_apart else new, edit=edit)

    def own_suspect(self, group: Group, origin: Statement) -> Suspect:
        """The first suspect's difference was harmless, so the evidence is that of the statement's own."""
        assert group.located
        blame = group.located.blame
        differences = blame.accounts[group.failure.call].differences[:MAX_DIFFERENCES]
        own = (Suspect(each.kind, origin, each) for each in differences if blame.statement(each) is origin)
        return next(own, Suspect("value", origin))

    def anew(self, group: Group, suspect: Suspect) -> Group:
        assert group.located
        old, located = group.finding, Located(suspect, group.located.blame)
        finding = self.maker.traced(group.failure, located)
        finding = replace(finding, calls_broken=old.calls_broken, calls_traced=old.calls_traced)
        return replace(group, finding=finding, located=located)

    def with_symptom(self, old: Finding, origin: Statement, leads: Mapping[Statement, Statement | None]) -> Finding:
        path = [origin]
        while later := leads[path[-1]]:
            path.append(later)
        new = finding_at(
            self.map, old.kind, "the difference starts here", origin.file, (), counterparts(self.map, origin)
        )
        keeps_cause = new.target_file == old.target_file and origin.line in old.target_lines
        return replace(
            old,
            message=new.message,
            target_file=new.target_file,
            source_file=new.source_file,
            source_lines=new.source_lines,
            cause=old.cause if keeps_cause else None,
            cause_id=old.cause_id if keeps_cause else None,
            symptom=_symptom(old, new),
            steps=tuple(dict.fromkeys(item.line for item in path if item.file == origin.file)),
        )
