"""Running both programs under a plan, and reading the traces that they leave."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from workbench.execution.probes import counters, instrument, point_tables, tracing_sites
from workbench.execution.repeats import finish_repeat, start_repeat
from workbench.execution.replay import LOADING, Replayer
from workbench.execution.tracepoints import BEGIN, TracePlan
from workbench.execution.values import Value

# How much of one variable a step holds: items in a collection, depth, values in all, and printed characters.
VALUE_LIMITS = {"items": 1000, "depth": 12, "values": 5000, "printed": 1000}
# Probes may slow the port down this much before a call counts as hung.
PROBE_SLACK = 4
# A call that is known to hang is traced for this long, plus what the Python took times the same slack.
HANG_SECONDS = 0.4


@dataclass(frozen=True)
class TraceWindow:
    """The part of one call that is written down. A mark is a function's entry or a loop's iteration."""

    start: int = 0  # The mark to start at.
    stride: int = 0  # Above 0, only every such mark is written.
    steps: int = 10_000
    bytes: int = 8_000_000


class TraceEntry(NamedTuple):
    """One line of a trace."""

    point: int
    depth: int
    frame: int
    statement: int
    ran: list[int]
    values: dict[int, Value]


class Trace:
    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def lines(self) -> list[bytes]:
        return self.path.read_bytes().split(b"\n")[:-1]

    def entry(self, line: int) -> TraceEntry:
        step = json.loads(self.lines[line])
        return TraceEntry(*step[:3], *step[4:6], dict(zip(step[6::2], step[7::2], strict=True)))  # type: ignore[call-arg]

    def latest(self, point: int, line: int) -> dict[int, Value]:
        """The values of the last step at the point, up to the line and within its call."""
        wanted, beginning = b"[%d," % point, b"[%d," % BEGIN
        for at in range(min(line, len(self.lines) - 1), -1, -1):
            if self.lines[at].startswith((wanted, beginning)):
                return self.entry(at).values
        return {}

    def head(self, line: int) -> TraceEntry:
        """The entry without its values, which is far quicker to read."""
        text = self.lines[line]
        step = json.loads(text[: text.index(b"]") + 1] + b"]")
        return TraceEntry(step[0], step[1], step[2], step[4], step[5], {})


@dataclass(frozen=True, eq=False)
class Traces:
    plan: TracePlan
    python: Trace
    javascript: Trace
    hits: Collection[int] | None  # The port's counters that were reached, if it ran to its end.
    looping: Sequence[int]  # The statements that kept running in a call that was stopped.
    outcomes: Sequence[bytes]  # The port's, under the probes.


def trace_calls(
    port: Replayer,
    plan: TracePlan,
    windows: Mapping[int, TraceWindow],
    *,
    leave: Collection[int],
    hanging: Collection[int] = (),
    uncounted: Collection[int] = (),
    idle: Collection[int] = (),
    to_the_end: bool = False,
    with_coverage: bool = False,
    eager: Collection[int] = (),
) -> Traces:
    """Traces the calls in `windows`. The others run too, since they may leave state behind.

    The Python need not run the `idle` ones, which the port runs only for its coverage. It runs the generators
    that the `eager` ones return to their end at once, as the port does.
    """
    workspace, recording = port.workspace, port.recording
    tables = point_tables(plan)
    shared = {"windows": {index: vars(window) for index, window in windows.items()}, "limits": VALUE_LIMITS}
    patience = {
        index: HANG_SECONDS + (port.patience(index) - workspace.options.call_seconds) / PROBE_SLACK for index in hanging
    }
    node = port.start(
        texts=instrument(plan),
        leave=leave,
        uncounted=sorted(uncounted),
        idle=sorted(idle),
        statements=counters(plan.source_map.target),
        trace={**shared, "points": tables[1]} if windows else None,
        patience={index: 1000 * seconds for index, seconds in patience.items()},
        last=None if to_the_end else max(windows, default=LOADING),
    )
    python = node
    if windows:
        sites = tracing_sites(plan, with_coverage=with_coverage)
        python = start_repeat(
            workspace,
            recording,
            sites=sites,
            trace={**shared, "points": tables[0], "eager": sorted(eager)},
            leave={*leave, *idle},
        )
        finish_repeat(workspace, recording, python)
    port.wait(node, 1 if hanging else PROBE_SLACK)
    summary = node.summary() or {}
    hits = set(summary["hits"]) if "hits" in summary and "load" not in summary else None
    traces = Trace(python.file("trace")), Trace(node.file("trace"))
    return Traces(plan, *traces, hits, summary.get("looping", []), node.lines("outcomes")[1:])
