"""Looking back through the port's trace."""

from collections.abc import Iterator

from workbench.execution.tracepoints import BEGIN
from workbench.execution.tracing import TraceEntry, Traces
from workbench.syntax.outline import Statement

# How many steps a search goes back.
MAX_LOOKBACK = 3000


class TraceHistory:
    def __init__(self, traces: Traces) -> None:
        self.trace, self.target = traces.javascript, traces.plan.source_map.target
        self._heads: dict[int, TraceEntry] = {}

    def head(self, line: int) -> TraceEntry:
        if line not in self._heads:
            self._heads[line] = self.trace.head(line)
        return self._heads[line]

    def backwards(self, line: int) -> Iterator[tuple[int, TraceEntry]]:
        """The steps from `line` back to the beginning of its call."""
        line = min(line, len(self.trace.lines) - 1)
        for at in range(line, max(line - MAX_LOOKBACK, -1), -1):
            entry = self.head(at)
            yield at, entry
            if entry.point == BEGIN:
                return

    def ran(self, line: int) -> Iterator[tuple[int, Statement]]:
        """The statements that ran before the step, the latest first, each with the line that reports it."""
        for at, entry in self.backwards(line):
            if entry.point != BEGIN:
                yield from ((at, self.target.statements[number]) for number in reversed(entry.ran))

    def last_in_frame(self, line: int, frame: int) -> tuple[int, TraceEntry] | None:
        return next(((at, entry) for at, entry in self.backwards(line) if entry.depth and entry.frame == frame), None)

    def latest_caller(self, line: int, scope: int) -> int | None:
        """The scope's latest statement before the steps that lead up to `line`."""
        return next((item.id for _, item in self.ran(line - 1) if item.scope == scope), None)

    def last_change(self, name: str, near: Statement, line: int) -> tuple[int, Statement]:
        """The latest statement that wrote the variable or something that is part of it, and the line that reports it.

        For a variable that the call never wrote, it is the statement that sets the variable up.
        """
        around = [scope.id for scope in self.target.enclosing(self.target.scopes[near.scope])]
        statements = [item for scope in around for item in self.target.bodies[scope]]
        parts = {
            other
            for item in statements
            if name in item.usage.reads
            for other, depth in item.usage.writes.items()
            if not depth
        }
        for at, item in self.ran(line):
            usage = item.usage
            if name in usage.writes or any(usage.writes.get(part) or part in usage.calls for part in parts):
                return at, item
        candidates = (
            self.target.statements
            if name[0] == "."
            else [item for item in statements if item.id < near.id or item.scope != near.scope]
        )
        writers = [item for item in candidates if name in item.usage.writes]
        return -1, min(writers, key=lambda item: item.usage.writes[name], default=near)
