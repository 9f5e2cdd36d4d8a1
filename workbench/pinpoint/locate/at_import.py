"""Mistakes in what runs at import, which a call only shows where it reads what that code left behind."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property

from workbench.execution.engine import Rules
from workbench.execution.replay import LOADING, Replayer
from workbench.execution.tracepoints import TracePlan
from workbench.execution.tracing import TraceWindow, trace_calls
from workbench.pinpoint.locate.blame import Blame, Suspect
from workbench.pinpoint.locate.literal_tables import wrong_line
from workbench.pinpoint.locate.trace_walk import Walk
from workbench.pinpoint.options import LineRange
from workbench.syntax.outline import Statement

WINDOW = TraceWindow(steps=60_000, bytes=40_000_000)
MAX_TRACED_MODULES = 3


class Imports:
    def __init__(self, port: Replayer, plan: TracePlan, rules: Rules, ignored: Collection[LineRange]) -> None:
        self.port, self.plan, self.rules, self.ignored = port, plan, rules, ignored
        self.map, self.source = plan.source_map, plan.source_map.source
        self._traced: dict[int, Blame] = {}
        self._lines: dict[Statement, int | None] = {}

    @cached_property
    def definitions(self) -> dict[str, list[Statement]]:
        """The Python's variables of modules and classes, each with the statements that set it."""
        found: dict[str, list[Statement]] = {}
        for statement in self.source.statements:
            if statement.kind == "simple" and self.source.scopes[statement.scope].kind != "function":
                for name in (name for name, depth in statement.usage.writes.items() if not depth):
                    found.setdefault(name, []).append(statement)
        return found

    def origin(self, suspect: Suspect, blame: Blame) -> tuple[Suspect, Blame]:
        """What made the table that the suspect reads differ, or else the suspect itself."""
        in_call = self.map.target.scopes[suspect.statement.scope].kind == "function"
        also = (suspect.statement,) if in_call else ()
        for name, definition in self.unchecked_reads(suspect, blame, in_call):
            piece = self.map.source_pieces.get(definition.id)
            if piece and (line := self.wrong_entry(definition, piece.target_anchor, blame)):
                difference = None if in_call else suspect.difference
                return Suspect("value", piece.target_anchor, difference, line, also), blame
            if self.source.scopes[definition.scope].kind == "module" and (found := self.traced(name, definition.file)):
                return replace(found[0], also=(*found[0].also, *also)), found[1]
        return suspect, blame

    def unchecked_reads(self, suspect: Suspect, blame: Blame, in_call: bool) -> Iterator[tuple[str, Statement]]:
        """Those that the call's trace did not show to be equal."""
        piece, variable = (
            self.map.target_pieces.get(suspect.statement.id),
            suspect.difference and suspect.difference.variable,
        )
        if not in_call:
            names = {variable.python} if variable else set()
        elif piece is None:
            return
        else:
            loops = [item for item in self.source.ancestors(piece.source_anchor) if item.kind == "loop"]
            names = {name for item in (*piece.source, *loops) for name in re.findall(r"\w+", self.source.text(item))}
            scope = self.source.scopes[piece.source_anchor.scope]
            paired = self.plan.variables.get(scope.id, {})
            # A paired variable that differed would have been followed back from here.
            names -= {*scope.variables, *(name.lstrip(".") for name in blame.inputs(suspect)), *paired}
        home = piece.source_anchor.file if piece else None
        for name in sorted(names & self.definitions.keys()):
            found = self.definitions[name]
            found = [item for item in found if item.file == home] or found
            if len({item.scope for item in found}) == 1:
                yield name, found[-1]

    def wrong_entry(self, ours: Statement, theirs: Statement, blame: Blame) -> int | None:
        if ours not in self._lines:
            self._lines[ours] = wrong_line(self.source, ours, self.map.target, theirs)
        line = self._lines[ours]
        return None if line is None or blame.ignores(theirs.file, line) else line

    def traced(self, name: str, file: int) -> tuple[Suspect, Blame] | None:
        """One module at a time, since the two languages import modules in different orders."""
        if file not in self._traced and len(self._traced) < MAX_TRACED_MODULES:
            points = {number: point for number, point in self.plan.points.items() if point.scope.file == file}
            if not points:
                return None
            walk = Walk(
                trace_calls(self.port, replace(self.plan, points=points), {LOADING: WINDOW}, leave=()), self.rules
            )
            walk.accounts()
            self._traced[file] = Blame(walk, (), self.ignored)
        if (blame := self._traced.get(file)) is None:
            return None
        left = (found for key, found in blame.walk.differing.live.items() if not key[0])
        lead = blame.best(found for found in left if found.variable and found.variable.python == name)
        return (blame.root(lead), blame) if lead else None
