"""Walks two traces with the engine, and notes each difference and the earlier differences that it came from."""

from workbench.execution.engine import Grade, Rules, Step, TraceCursor, TraceStatus
from workbench.execution.tracepoints import BEGIN, CUT, END, Point
from workbench.execution.tracing import Traces
from workbench.execution.variables import Variable
from workbench.pinpoint.locate.differences import CallDifferences, Difference, DifferingVariables, key_of
from workbench.pinpoint.locate.path_divergence import PathDivergences
from workbench.pinpoint.locate.trace_history import TraceHistory
from workbench.syntax.outline import RESULT, Statement


class Walk:
    every_step = False

    def __init__(self, traces: Traces, rules: Rules) -> None:
        self.traces, self.rules, self.plan = traces, rules, traces.plan
        self.map, self.history, self.differing = (
            traces.plan.source_map,
            TraceHistory(traces),
            DifferingVariables(traces.plan),
        )
        self.divergences = PathDivergences(traces, self.history, self.differing)
        self.account = CallDifferences()

    def accounts(self) -> dict[int, CallDifferences]:
        """An account of each traced call, by its index."""
        accounts: dict[int, CallDifferences] = {}
        with TraceCursor(self.traces.python.path, self.traces.javascript.path, self.rules) as cursor:
            # While nothing differs, the engine runs ahead by itself.
            while (status := cursor.next(every=self.every_step or bool(self.differing))) != TraceStatus.END:
                ours, theirs = cursor.current(0), cursor.current(1)
                if status == TraceStatus.PAIRED and ours.point > CUT:
                    self.paired(self.plan.points[ours.point], ours, theirs, cursor.grades())
                elif status == TraceStatus.PAIRED and ours.point == BEGIN:
                    self.account = CallDifferences()
                    accounts.update({ours.frame: self.account} if ours.frame == theirs.frame else {})
                    self.differing.forget(None)
                    self.divergences.skipped.clear()
                elif status == TraceStatus.PAIRED or not self.divergences.rejoin(cursor, self.account):
                    self.end(cursor)
                    if status == TraceStatus.PARTED and not _to_next_call(cursor):
                        break
        return accounts

    def end(self, cursor: TraceCursor) -> None:
        account, ours, theirs = self.account, cursor.current(0), cursor.current(1)
        account.cut = CUT in (ours.point, theirs.point)
        account.last_line, account.last_paired = theirs.line, (cursor.previous(0).line, cursor.previous(1).line)
        account.returned = self.differing.received.get(0, [])
        account.fields = [found for key, found in self.differing.remembered.items() if not key[0]]
        if theirs.point == END and self.differing:
            self.follow(theirs, theirs.caller)
            account.at_end = self.differing.piece_inputs(theirs.statement, theirs.caller)

    def follow(self, step: Step, frame: int) -> None:
        statements = self.map.target.statements
        if step.statement >= 0:
            # A statement that made a call was reported before that call, and only now has its result.
            caller = (
                self.history.latest_caller(step.line, statements[step.statement].scope)
                if self.differing.received.get(frame)
                else None
            )
            numbers = [*([] if caller is None else [caller]), *self.history.head(step.line).ran]
            scope = statements[step.statement].scope
            self.differing.follow(
                (statements[number] for number in numbers if statements[number].scope == scope), frame
            )

    def paired(self, point: Point, ours: Step, theirs: Step, grades: dict[int, int]) -> None:
        differing = self.differing
        if differing:
            self.follow(theirs, theirs.caller if point.kind == "entry" else theirs.frame)
        changes = {
            key_of(variable, theirs.frame): self.explain(point, ours, theirs, variable, Grade(grade))
            if grade > Grade.ALIKE
            else None
            for variable in point.variables
            if (grade := grades.get(variable.slot)) is not None
        }
        for key, difference in changes.items():
            differing.settle(key, difference)
        if point.kind == "after" and changes and not any(changes.values()):
            differing.clear_detours(point)
        differing.received.pop(theirs.frame, None)
        if point.kind == "exit":
            if handed := list(filter(None, changes.values())):
                differing.received.setdefault(theirs.caller, []).extend(handed)
            if not point.scope.lazy:
                differing.forget(theirs.frame)

    def explain(self, point: Point, ours: Step, theirs: Step, variable: Variable, grade: Grade) -> Difference:
        differing, frame, piece = self.differing, theirs.frame, point.piece
        key = key_of(variable, frame)
        old = differing.live.get(key) or (differing.remembered.get(key) if variable.python[0] == "." else None)
        statement = self.map.target.statements[theirs.statement] if theirs.statement >= 0 else point.statements[1]

        def new(parents: list[Difference], made_by: Statement | None) -> Difference:
            made = Difference("value", point, (ours.line, theirs.line), parents, made_by, variable, grade)
            self.account.differences.append(made)
            return made

        if point.kind == "entry" or variable.python == RESULT:
            return new(
                differing.piece_inputs(theirs.statement, theirs.caller if point.kind == "entry" else frame), statement
            )
        if point.kind == "iteration" and piece is not None:
            return new(differing.inputs(piece.target, frame), point.statements[1])
        if point.kind == "after" and piece is not None and piece not in self.divergences.inside:
            rebinds = any(item.usage.writes.get(variable.python) == 0 for item in piece.source)
            return (
                old if old and old.grade >= grade and not rebinds else new(differing.inputs(piece.target, frame), None)
            )
        if old and old.grade >= grade:
            return old
        # It changed where no tracepoint looked.
        known = [*differing.tainted.get(key, ()), *([old] if old else [])]
        line, writer = self.history.last_change(variable.javascript, point.statements[1], theirs.line)
        if line < 0 and point.kind in ("after", "exit"):  # The Python wrote it in this call, and the port did not.
            writer = self.missing_write(point, variable) or writer
        known += [difference for lines, difference in self.divergences.skipped if line in lines]
        return new([*known, *differing.piece_inputs(writer.id, frame)], writer)

    def missing_write(self, point: Point, variable: Variable) -> Statement | None:
        """Where the port would have the counterpart of the function's last write to the variable."""
        body = self.map.source.bodies[point.scope.id]
        last = next((item for item in reversed(body) if variable.python in item.usage.writes), None)
        near = (self.map.source_pieces.get(item.id) for item in reversed(body) if last and item.id <= last.id)
        return next((piece.target_anchor for piece in near if piece), point.statements[1]) if last else None


def _to_next_call(cursor: TraceCursor) -> bool:
    for side in (0, 1):
        cursor.skip(side, 0, END, CUT)
    return cursor.current(0).point == cursor.current(1).point == BEGIN
