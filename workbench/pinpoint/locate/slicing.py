"""A backward slice: what a suspect depends on, by data or control, that no tracepoint vouches for."""

import re
from collections.abc import Iterable, Iterator

from workbench.execution.values import descendants, kind_of
from workbench.pinpoint.locate.blame import Blame, Suspect
from workbench.syntax.outline import Statement

MAX_STATEMENTS = 24
_CLOSURE = re.compile(r"=>|\bfunction\b")


class Slice:
    def __init__(self, suspect: Suspect, blame: Blame) -> None:
        self.suspect, self.blame, self.map, self.target = suspect, blame, blame.map, blame.target
        self.points = {(point.kind, point.piece): point for point in blame.walk.plan.points.values() if point.piece}
        leaving = (point for point in blame.walk.plan.points.values() if point.kind == "exit")
        self.exits = {self.map.scopes[point.scope.id]: point for point in leaving}  # By the port's scope.
        self.history = blame.ran_up_to(suspect)
        self.ran = list(dict.fromkeys(item for _, item in self.history))

    def statements(self, others: Iterable[Statement]) -> dict[Statement, Statement | None]:
        """The nearest first, each with the one that depends on it. `others` are under suspicion already."""
        first = self.suspect.statement
        found: dict[Statement, Statement | None] = {first: None}
        found |= {item: first for item in (*others, *self.beside(first)) if item is not first}
        for statement in (queue := list(found)):
            kinds = self.writers, self.governors, self.callees, self.callers
            for earlier in (item for kind in kinds for item in kind(statement)):
                if earlier not in found and len(found) < MAX_STATEMENTS:
                    found[earlier] = statement
                    queue.append(earlier)
        return found

    def beside(self, statement: Statement) -> Iterator[Statement]:
        """The rest of its piece, and what ran since the last tracepoint, such as a closure that it called."""
        piece = self.map.target_pieces.get(statement.id)
        yield from (item for item in (piece.target if piece else ()) if item.runs)
        latest = next((line for line, item in self.history if item is statement), None)
        yield from (item for line, item in self.history if line == latest and not self.is_watched(item))

    def is_watched(self, statement: Statement) -> bool:
        """Whether it has a piece to itself, which both programs were seen to come to."""
        piece = self.map.target_pieces.get(statement.id)
        return (
            not statement.inline and piece is not None and ("before", piece) in self.points and len(piece.target) == 1
        )

    def is_vouched_for(self, writer: Statement, name: str) -> bool:
        """Whether the variable was compared after each run of the statement, and never differed."""
        piece = self.map.target_pieces.get(writer.id)
        if piece is None or piece is self.map.target_pieces.get(self.suspect.statement.id):
            return False
        points = filter(None, (self.points.get((kind, piece)) for kind in ("after", "iteration")))
        held = [(point.id, each.slot) for point in points for each in point.variables if each.javascript == name]
        return bool(held) and self.blame.differing.isdisjoint(held) and not any(self.is_opaque(*each) for each in held)

    def is_opaque(self, point: int, slot: int) -> bool:
        """Such as a function or a match, of which a trace shows too little to compare."""
        difference, steps = self.suspect.difference, self.suspect.steps
        line = difference.lines[0] if difference else steps[0] if steps else 0
        values = self.blame.walk.traces.python.latest(point, line)
        return slot not in values or any(kind_of(part) == "opaque" for part in descendants(values[slot]))

    def writers(self, statement: Statement) -> Iterator[Statement]:
        target, usage = self.target, statement.usage
        around = {scope.id for scope in target.enclosing(target.scopes[statement.scope])}
        # What ran at import, or in an earlier call, is not in this call's trace.
        outer = [item for scope in sorted(around - {statement.scope}) for item in target.bodies[scope]]
        is_deferred = bool(_CLOSURE.search(target.text(statement)))  # It may read them after they were compared.
        # A call of a name that no function has may be of a closure in a field.
        fields = (f".{name}" for name in usage.calls if name not in target.scopes_named)
        for name in sorted({*usage.reads, *usage.calls, *fields}):
            near = target.statements if name[0] == "." else (*(i for i in self.ran if i.scope in around), *outer)
            writers = [item for item in near if name in item.usage.writes and item.runs]
            writers = writers if is_deferred or name[0] == "." else self.reaching(writers, statement, name)
            yield from (item for item in writers if is_deferred or not self.is_vouched_for(item, name))

    def reaching(self, writers: list[Statement], reader: Statement, name: str) -> list[Statement]:
        """Without those above an assignment that always runs before the reader."""
        blocks = {None, *(item.id for item in self.target.ancestors(reader))}
        own = [item for item in writers if item.scope == reader.scope and item.id < reader.id]
        anew = (item for item in own if item.parent in blocks and item.kind == "simple" and not item.usage.writes[name])
        last = max((item.id for item in anew if name not in item.usage.reads), default=0)
        return [item for item in writers if item not in own or item.id >= last]

    def callees(self, statement: Statement) -> Iterator[Statement]:
        """All that ran of a function that the Python lacks, and of another its `return`, if the result is opaque."""
        for scope in (scope for name in statement.usage.calls for scope in self.target.scopes_named.get(name, ())):
            ran, leaving = [item for item in self.ran if item.scope == scope.id], self.exits.get(scope.id)
            if leaving is None:
                yield from ran
            elif any(self.is_opaque(leaving.id, each.slot) for each in leaving.variables):
                yield from (item for item in ran if item.kind == "return")

    def governors(self, statement: Statement) -> Iterator[Statement]:
        """What decides whether it runs, unless both programs were seen to decide alike."""
        piece = self.map.target_pieces.get(statement.id)
        outer = next((item for item in self.target.ancestors(statement) if item.runs), None)
        if outer and (statement.inline or ("before", piece) not in self.points or not self.is_watched(outer)):
            yield outer

    def callers(self, statement: Statement) -> Iterator[Statement]:
        """For a function that the Python lacks, whose arguments were not compared."""
        scope = self.target.scopes[statement.scope]
        if scope.id not in self.map.scopes.values() and not statement.usage.reads.isdisjoint(scope.parameters):
            yield from (item for item in self.ran if scope.name in item.usage.calls)
