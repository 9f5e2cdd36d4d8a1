"""TransMap's dynamic granularity tracing (Algorithm 1 of the paper) as it stands, for comparison."""

from collections.abc import Collection
from dataclasses import dataclass

from workbench.execution.engine import Grade, Rules, TraceCursor, TraceStatus
from workbench.execution.replay import Replayer
from workbench.execution.tracepoints import BEGIN, END, TracePlan
from workbench.execution.tracing import Trace, Traces, TraceWindow, trace_calls
from workbench.execution.values import Value
from workbench.syntax.outline import Program, Statement

_WHOLE = TraceWindow(steps=200_000, bytes=200_000_000)


@dataclass(frozen=True, eq=False)
class Divergence:
    source: frozenset[int]  # The suspicious statements.
    target: frozenset[int]
    variables: dict[str, tuple[Value, Value]]


def _level(program: Program, statement: Statement) -> int:
    """Lexical depth: 0 at the top of a module."""
    depth = sum(outer.kind not in ("else", "catch", "finally", "case") for outer in program.ancestors(statement))
    scope = program.scopes[statement.scope]
    return (
        depth
        if scope.header is None
        else depth + (scope.kind == "function") + _level(program, program.statements[scope.header])
    )


def narrow(
    port: Replayer, plan: TracePlan, rules: Rules, call: int, leave: Collection[int], hanging: bool
) -> Divergence | None:
    pairs = plan.source_map
    levels = {
        point: level
        for point in plan.points.values()
        if point.kind == "before"
        and (level := _level(pairs.source, point.statements[0])) == _level(pairs.target, point.statements[1])
    }
    found: Divergence | None = None
    for deepest in range(1, max(levels.values(), default=1) + 1):
        enabled = [
            point
            for point, level in levels.items()
            if level <= deepest
            and (found is None or (point.statements[0].id in found.source and point.statements[1].id in found.target))
        ]
        if found is not None and not any(levels[point] == deepest for point in enabled):
            continue
        # Those that bounded the last round stay on, or nothing would show where the suspicious lines end.
        enabled += [
            point for point, level in levels.items() if level < deepest and found is not None and point not in enabled
        ]
        traces = trace_calls(
            port,
            plan.with_all_variables(enabled),
            {call: _WHOLE},
            leave=leave,
            hanging=[call] if hanging else [],
            with_coverage=True,
        )
        found = _diverging_step(traces, rules) or found
    return found


def _diverging_step(traces: Traces, rules: Rules) -> Divergence | None:
    """The statements that ran between the last step that agrees and the first that does not."""
    pairs = traces.plan.source_map
    with TraceCursor(traces.python.path, traces.javascript.path, rules) as cursor:
        status = cursor.next()
        while status == TraceStatus.PAIRED and cursor.current(0).point == BEGIN:
            status = cursor.next()
        if status == TraceStatus.END:
            return None
        lines, point, grades = (
            (cursor.current(0).line, cursor.current(1).line),
            cursor.current(0).point,
            cursor.grades(),
        )
    ours, theirs = _covered(traces.python, lines[0]), _covered(traces.javascript, lines[1])
    variables = {}
    if status == TraceStatus.PAIRED and point > END + 1:
        values = traces.python.entry(lines[0]).values, traces.javascript.entry(lines[1]).values
        differing = (v for v in traces.plan.points[point].variables if grades.get(v.slot, 0) > Grade.ALIKE)
        variables = {v.python: (values[0][v.slot], values[1][v.slot]) for v in differing}
    source = ours | {
        item.id for number in theirs if number in pairs.target_pieces for item in pairs.target_pieces[number].source
    }
    target = theirs | {
        item.id for number in ours if number in pairs.source_pieces for item in pairs.source_pieces[number].target
    }
    return Divergence(frozenset(source), frozenset(target), variables)


def _covered(trace: Trace, line: int) -> set[int]:
    return set(trace.head(line).ran) if line < len(trace.lines) else set()
