"""What the probes call: writes steps, and counts statements. resources/node/tracer.mjs is its counterpart."""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from workbench_child.canonical import ABSENT, Snapshot, fields, line
from workbench_child.chance import add_chance_probes
from workbench_child.exploring.coverage import Coverage
from workbench_child.output import Tee
from workbench_child.probes import HITS, TRACER, add_probes
from workbench_child.recursion import raise_recursion_limit

BEGIN, END, CUT = 0, 1, 2
NEVER = 1 << 29
# Room for the tracer's own frames and for nested values, so that tracing overflows no stack that would have held.
SPARE_FRAMES = 100


class Tracer:
    def __init__(self, job: dict[str, Any], modules: set[str], finish: Callable[[], None]) -> None:
        self.on = False
        self.left = NEVER  # Marks until the next one that matters.
        self.sites: list[Any] = job["sites"]
        self.hits = [0] * job["statements"]
        self.callers: dict[int, list[Any]] = {}
        self.ran: dict[int, None] = {}
        self.finish = finish
        self.coverage = Coverage(job) if job.get("coverage") else None
        self.plan = plan = job["trace"]
        self.windows = {int(index): window for index, window in plan["windows"].items()} if plan else {}
        self.window: dict[str, int] | None = None
        self.index = self.steps = self.size = 0
        self.tee = Tee(echo=False)
        if plan:
            self.file = open(plan["file"], "wb")  # noqa: SIM115
            self.snapshot = Snapshot(modules, plan["limits"], reads_libraries=not job["exact"])
        vars(builtins).update({TRACER: self, HITS: self.hits})

    @raise_recursion_limit()
    def compile(self, source: bytes, path: str, number: int) -> CodeType:
        tree = ast.parse(source, path)
        if self.coverage:
            self.coverage.add_probes(tree, number)
        add_probes(tree, self.sites[number] if self.sites else {})
        add_chance_probes(tree)
        return compile(tree, path, "exec", dont_inherit=True)

    def enter(self, number: int) -> None:
        """Notes the first entry into a function, and the places that it was called from."""
        self.hits[number] = 1
        frame: FrameType | None = sys._getframe(2)
        places = self.callers.setdefault(number, [])
        while frame is not None and len(places) < 8:
            places.append([frame.f_code.co_filename, frame.f_lineno])
            frame = frame.f_back

    def begin(self, index: int, tee: Tee) -> None:
        self.window, self.index, self.tee = self.windows.pop(index, None), index, tee
        if self.window:
            self.steps = self.size = 0
            self.ran.clear()
            self.signal(BEGIN)
            self.on = not self.window["start"] and not self.window["stride"]
            self.left = self.window["start"] or self.window["stride"]

    def end(self, signal: int = END) -> None:
        self.on, self.left = False, NEVER
        if self.window:
            self.window = None
            self.signal(signal)
            self.file.flush()
            if signal == CUT and not self.windows:
                self.finish()  # The rest of a long call is of no interest.

    def signal(self, point: int) -> None:
        self.file.write(line([point, 0, self.index, 0, -1, list(self.ran)]))

    def mark(self, point: int) -> None:
        if not self.window:
            self.left = NEVER
            return
        self.left = self.window["stride"]
        self.on = not self.left
        self.write(point, sys._getframe(1), ABSENT)

    def step(self, point: int) -> None:
        self.write(point, sys._getframe(1), ABSENT)

    def give(self, point: int, value: Any) -> Any:
        if self.on:
            self.write(point, sys._getframe(1), value)
        return value

    def write(self, point: int, frame: FrameType, result: Any) -> None:
        assert self.window
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + SPARE_FRAMES)
        step: list[Any] = [point, _depth(frame), 0, 0, -1, list(self.ran)]
        self.ran.clear()
        local = frame.f_locals
        for slot, name, receiver in self.plan["points"][point]:
            if name[0] == "<":
                value = result if name == "<result>" else self.tee.text()[-self.plan["limits"]["printed"] :]
            else:
                value = _variable(frame, local, receiver or name)
                if receiver and value is not ABSENT:
                    value = _field(value, name[1:])
            if value is not ABSENT:
                step += (slot, self.snapshot.take(value))
        self.size += self.file.write(line(step))
        self.steps += 1
        if self.steps >= self.window["steps"] or self.size >= self.window["bytes"]:
            self.end(CUT)
        _restore_limit(limit)


def _restore_limit(limit: int) -> None:
    try:
        sys.setrecursionlimit(limit)
    except RecursionError:  # Our own frames are past it.
        return


def _depth(frame: FrameType | None) -> int:
    """1 in a module's own code, and one more for each traced function that is running."""
    depth = 1
    while frame is not None:
        code = frame.f_code
        depth += TRACER in code.co_names and "mark" in code.co_names and code.co_name != "<module>"
        frame = frame.f_back
    return depth


def _variable(frame: FrameType, local: Any, name: str) -> Any:
    if name in local:
        return local[name]
    code = frame.f_code
    unbound = name in code.co_varnames or name in code.co_cellvars or name in code.co_freevars
    return ABSENT if unbound else frame.f_globals.get(name, ABSENT)


def _field(owner: Any, name: str) -> Any:
    stored = fields(owner)
    if name.startswith("__"):
        name = next((key for key in stored if key.endswith(name)), name)
    return stored.get(name, ABSENT)
