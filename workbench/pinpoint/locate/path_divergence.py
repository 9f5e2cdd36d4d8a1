"""Where two traces take different paths: which statement chose, and where they meet again."""

from collections.abc import Iterator
from itertools import takewhile

from workbench.execution.engine import Step, TraceCursor
from workbench.execution.tracepoints import BEGIN, CUT, END, Point
from workbench.execution.tracing import Traces
from workbench.execution.variables import Variable
from workbench.mapping.statements import Piece
from workbench.pinpoint.locate.differences import CallDifferences, Difference, DifferingVariables, key_of
from workbench.pinpoint.locate.trace_history import TraceHistory
from workbench.syntax.outline import Statement

_NO_POINTS = (1, 0)
# A call that one side reaches within this many more steps is the same call.
MAX_CATCH_UP = 2
MAX_LOOKAHEAD = 3000
_OUTERMOST_DEPTH = 2  # Of the functions that a recorded call enters directly.


class PathDivergences:
    def __init__(self, traces: Traces, history: TraceHistory, differing: DifferingVariables) -> None:
        self.traces, self.history, self.differing = traces, history, differing
        self.points, self.map = traces.plan.points, traces.plan.source_map
        self.skipped: list[tuple[range, Difference]] = []  # Lines of the port's trace that had no counterpart.
        # The range of points inside each compound statement, and inside each function.
        self.inside: dict[Piece, tuple[int, int]] = {}
        self.bodies: dict[int, tuple[int, int]] = {}
        self.shared: set[Variable] = set()  # What a call may change for its caller.
        for point in self.points.values():
            if point.piece is not None:
                self.bodies[point.scope.id] = (self.bodies.get(point.scope.id, (point.id,))[0], point.id)
                around = {
                    self.map.source_pieces.get(outer.id) for outer in self.map.source.ancestors(point.statements[0])
                }
                for piece in filter(
                    None, around | {point.piece} if point.kind == "iteration" else around - {point.piece}
                ):
                    self.inside[piece] = (self.inside.get(piece, (point.id,))[0], point.id)
            if point.kind == "after" and point.scope.kind == "function":
                self.shared.update(variable for variable in point.variables if variable.shared)

    def kind_at(self, step: Step) -> str | None:
        return self.points[step.point].kind if step.point > CUT else None

    def rejoin(self, cursor: TraceCursor, account: CallDifferences) -> bool:
        """Skips to where the traces meet again. False if they do not, in this call."""
        steps, before = (cursor.current(0), cursor.current(1)), (cursor.previous(0), cursor.previous(1))
        if any(step.point in (CUT, BEGIN, -1) for step in steps):
            return False
        entering = [side for side in (0, 1) if self.kind_at(steps[side]) == "entry"]
        if len(entering) == 2:
            extra = [side for side in entering if self.enters_later(side, steps[side], steps[1 - side].point)]
            if len(extra) == 1 and steps[extra[0]].depth == _OUTERMOST_DEPTH:
                return self.skip_calls(cursor, extra, account, None, 0, (before[0].line, before[1].line))
        if len(entering) == 1 and self.catch_up(cursor, 1 - entering[0], steps[entering[0]].point):
            return True
        if (
            not entering
            and min(step.point for step in steps) > CUT
            and self.points[steps[0].point].scope is self.points[steps[1].point].scope
        ):
            frame, depths = steps[1].frame, [step.depth for step in steps]
        else:
            left = self.kind_at(before[1]) == "exit"
            frame, depths = (
                before[1].caller if left else before[1].frame,
                [max(step.depth - left, 1) for step in before],
            )
        found = self.history.last_in_frame(steps[1].line - 1, frame if before[1].depth else 0)
        point = self.points[found[1].point] if found else None
        lines = (before[0].line, found[0] if found else before[1].line)
        if entering:
            return self.skip_calls(cursor, entering, account, point, frame, lines)
        if point is None or steps[1].point == END:
            return False
        statement, piece = self.decider(point, steps)
        parents = self.differing.inputs(piece.target if piece else [statement] if statement else [], frame)
        divergence = Difference("path", point, lines, parents, statement)
        account.differences.append(divergence)
        for (first, last), statements in self.ways_out(piece or point.piece, point):
            for side in (0, 1):
                cursor.skip(side, depths[side], first, last)
            if cursor.current(0).point == cursor.current(1).point > CUT:
                self.taint(divergence, statements, frame)
                self.skipped.append((range(steps[1].line, cursor.current(1).line + 1), divergence))
                return True
        account.unrejoined = divergence
        return False

    def enters_later(self, side: int, step: Step, entry: int) -> bool:
        """Return whether that side goes on to the point `entry` at the depth of `step`, as an adapter's calls do."""
        trace = (self.traces.python, self.traces.javascript)[side]
        ahead = map(trace.head, range(step.line, min(step.line + MAX_LOOKAHEAD, len(trace.lines))))
        within_call = takewhile(lambda later: later.depth >= step.depth, ahead)
        return any(later.point == entry and later.depth == step.depth for later in within_call)

    def catch_up(self, cursor: TraceCursor, side: int, entry: int) -> bool:
        """Both may be about to call one function, from statements that the map did not pair."""
        trace, step = (self.traces.python, self.traces.javascript)[side], cursor.current(side)
        ahead = [trace.head(line) for line in range(step.line, min(step.line + MAX_CATCH_UP + 1, len(trace.lines)))]
        points = [later.point for later in ahead]
        if step.point == END:  # What follows belongs to the next call.
            return False
        if entry not in points or any(later.depth != step.depth for later in ahead[: points.index(entry)]):
            return False
        for _ in range(points.index(entry)):
            cursor.step(side)
        return True

    def taint(self, divergence: Difference, statements: tuple[list[Statement], list[Statement]], frame: int) -> None:
        """Whatever the skipped code may have written is now under suspicion."""
        differing, variables = self.differing, self.traces.plan.variables[divergence.point.scope.id]
        ours = {name for item in statements[0] for name in (*item.usage.writes, *item.usage.lends)}
        keys = [key_of(variables[name], frame) for name in ours if name in variables]
        keys += [differing.key(name, item.scope, frame) for item in statements[1] for name in item.usage.writes]
        differing.tainted.update({key: [divergence] for key in keys})
        if any(item.usage.calls for item in statements[0]):
            for variable in self.shared:
                differing.tainted.setdefault(key_of(variable, frame), [divergence])
        differing.received[frame] = [divergence]

    def skip_calls(
        self,
        cursor: TraceCursor,
        sides: list[int],
        account: CallDifferences,
        point: Point | None,
        frame: int,
        lines: tuple[int, int],
    ) -> bool:
        """One side calls a function that the other does not call here."""
        start = cursor.current(1)
        callee = self.points[cursor.current(sides[0]).point].scope
        for side in sides:
            step = cursor.current(side)
            last = self.bodies.get(self.points[step.point].scope.id, (0, step.point))[1]
            following = self.points.get(last + 1)
            cursor.skip(side, step.depth, step.point, last + (following is not None and following.kind == "exit"))
        if point is None or point.piece is None or point.kind != "before":
            return True
        statement = self.map.target.statements[start.statement] if 1 in sides and start.statement >= 0 else None
        detour = Difference(
            "path", point, lines, self.differing.inputs(point.piece.target, frame), statement, callee=callee
        )
        account.differences.append(detour)
        self.differing.received.setdefault(frame, []).append(detour)
        self.skipped.append((range(start.line + 1, cursor.current(1).line), detour))
        if cursor.current(1).point <= CUT and 1 in sides:
            account.unrejoined = detour
        return account.unrejoined is None

    def decider(self, point: Point, steps: tuple[Step, Step]) -> tuple[Statement | None, Piece | None]:
        """The port's statement that chose another way, after `point` was the last that both passed in this frame."""
        piece, target = point.piece, self.map.target
        if point.kind == "before" and piece is not None and piece.source_anchor.kind not in ("continue", "break"):
            return (piece.target_anchor if piece in self.inside else None), piece
        loops = [self.points[step.point] for step in steps if self.kind_at(step) == "iteration"]
        ran = [target.statements[number] for number in reversed(self.history.head(steps[1].line).ran)]
        condition = next((item for item in ran if item.kind in ("if", "switch")), None)
        if loops and (condition is None or condition not in target.subtree(loops[0].statements[1])):
            innermost = max(loops, key=lambda other: other.id)
            return innermost.statements[1], innermost.piece
        chosen = condition or next((item for item in ran if item.kind == "loop"), None) or next(iter(ran), None)
        if chosen is None:
            following = self.points.get(steps[1].point)
            chosen = following.statements[1] if following and following.piece else point.statements[1]
        return chosen, self.map.target_pieces.get(chosen.id)

    def ways_out(
        self, piece: Piece | None, point: Point
    ) -> Iterator[tuple[tuple[int, int], tuple[list[Statement], list[Statement]]]]:
        """Ever larger ranges of points to skip, each with its statements on both sides."""
        source, target = self.map.source, self.map.target
        anchors = [piece.source_anchor, *source.ancestors(piece.source_anchor)] if piece else []
        for around in filter(None, (self.map.source_pieces.get(anchor.id) for anchor in anchors)):
            yield (
                self.inside.get(around, _NO_POINTS),
                (source.subtree(around.source_anchor), target.subtree(around.target_anchor)),
            )
        scope = point.scope.id
        yield self.bodies.get(scope, _NO_POINTS), (source.bodies[scope], target.bodies[self.map.scopes[scope]])
