"""The whole package at a glance: how many lines of each module are proved, and how the checks have gone."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from workbench.pinpoint.report import Report
from workbench.project.history import timeline
from workbench.project.history.database import Row
from workbench.project.history.wording import local_time
from workbench.project.location import Location
from workbench.project.status.functions import FunctionState, State
from workbench.project.status.next_steps import NextStep, next_steps
from workbench.syntax.files import SourceFile
from workbench.syntax.import_graph import import_graph, import_order
from workbench.translate.stubs import stubs_in

LineState = Literal["proved", "differing", "unreached", "unchecked", "untranslated"]
LINE_STATES: tuple[LineState, ...] = get_args(LineState)
MOST_RUNS = 200
_OF_FUNCTIONS: Mapping[State, LineState] = {
    "same": "proved",
    "differs": "differing",
    "never-exercised": "unreached",
    "unknown": "unchecked",
    "accepted": "unchecked",
    "stale": "unchecked",
    "not-translated": "untranslated",
}


@dataclass(frozen=True)
class ModuleProgress:
    source: str
    lines: Mapping[LineState, int]  # Blank lines and comments do not count.

    @property
    def size(self) -> int:
        return sum(self.lines.values())


@dataclass(frozen=True)
class Progress:
    modules: tuple[ModuleProgress, ...]  # Each after those that it imports.
    runs: tuple[Row, ...]  # The oldest first.
    steps: tuple[NextStep, ...]


def read_progress(location: Location) -> Progress:
    with location.entered() as project:
        layout, status = project.look(), project.status()
        report = Report.from_json(timeline.details(project.database, status.run)["report"]) if status.run else None
        runs = [{**run, "when": local_time(run)} for run in reversed(timeline.runs(project.database, MOST_RUNS))]
        files = {
            file.path: (name, file) for name, file in zip(layout.sources, layout.read(layout.sources, "."), strict=True)
        }
        order = [files[path] for path in import_order(import_graph([file for _, file in files.values()]))]
        ports = {
            name: layout.read([port], ".")[0]
            for name in layout.sources
            if (port := layout.port_name(name)) in layout.ports
        }
    gaps = {name: dict(stubs_in(port.text)) for name, port in ports.items()}
    modules = []
    for name, file in order:
        unreached = report.unreached_source.get(name, ()) if report else ()
        usual: LineState = "untranslated" if name not in ports and not status.run else "unchecked"
        usual = "proved" if name in ports and not status.objection else usual
        if lines := _lines(file, status.modules.get(name, []), set(unreached), gaps.get(name, {}), usual):
            modules.append(ModuleProgress(name, lines))
    return Progress(
        tuple(modules), tuple(runs), tuple(next_steps(status, report, [name for name, _ in order], ports.keys(), gaps))
    )


def _lines(
    file: SourceFile,
    functions: Sequence[FunctionState],
    unreached: Collection[int],
    gaps: Collection[int],
    usual: LineState,
) -> Counter[LineState]:
    """A line counts with the function that it is in or follows. `usual` is for a module that has only imports."""
    functions = sorted(functions, key=lambda function: function.line)
    starts, states = (
        [function.line for function in functions],
        [_OF_FUNCTIONS[each.state] for each in functions] or [usual],
    )
    for line in gaps:
        states[max(bisect_right(starts, line) - 1, 0)] = "untranslated"
    counts = Counter[LineState]()
    for number, text in enumerate(file.lines, 1):
        if text.strip() and not text.lstrip().startswith("#"):
            state = states[max(bisect_right(starts, number) - 1, 0)]
            counts["unreached" if state == "proved" and number in unreached else state] += 1
    return counts
