"""Checking a project, and keeping the run in its history."""

import time
from collections.abc import Callable, Collection
from dataclasses import asdict
from typing import Any

from workbench import __version__
from workbench.control import Control
from workbench.errors import PythonFailedError, SetupError
from workbench.execution.runtimes import find_node
from workbench.execution.subject import Subject
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.check import Memory, check
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Report
from workbench.project.history.database import Database
from workbench.project.history.memory import CHANGED_MEANWHILE, ProjectMemory, is_own
from workbench.project.layout import Layout
from workbench.project.status.functions import function_states, with_outdated
from workbench.project.status.machine import describe_machine
from workbench.project.status.outdated import OUTDATED, latest_record, outdated, updated_record
from workbench.project.status.summary import decisive_settings


class _Stopwatch(Control):
    """Times each stage that the check reports."""

    def __init__(self, control: Control) -> None:
        super().__init__(writing=control.show_writing)
        self.control, self.stage, self.since = control, "Reading the files", time.monotonic()
        self.stages: dict[str, float] = {}

    def check(self) -> None:
        self.control.check()

    def report(self, message: str) -> None:
        now = time.monotonic()
        self.stages[self.stage] = self.stages.get(self.stage, 0) + now - self.since
        self.stage, self.since = message, now
        self.control.report(message)


def run_check(
    database: Database,
    layout: Layout,
    control: Control,
    *,
    fresh: bool,
    translated: Collection[str] = (),
    conflicts: Collection[tuple[str, str]] = (),
    check: Callable[[Subject, Options, Control, Memory], tuple[Report, SourceMap]] = check,
) -> tuple[Report, dict[str, Any]]:
    """The report, and the run's number with what it reused. `translated` has the modules that were ported just now."""
    machine = describe_machine(layout)  # First, so that a change during the check counts as one since.
    watch, memory = _Stopwatch(control), ProjectMemory(database, layout, fresh=fresh)
    try:
        report, pairs = check(layout.subject(), layout.settings.options, watch, memory)
    except (PythonFailedError, SetupError) as error:
        # Otherwise an earlier `same` would still stand. It rests on no file, so that all of them count as changed.
        with database.transaction():
            said = Report("unknown", reason=str(error)).to_json()
            kept = {name: known for name, known in latest_record(database).items() if name not in translated}
            inputs, versions = {"files": {}, "ported": kept}, f"workbench {__version__}"
            _store_run(database, database.new_entry(), layout, said, inputs, watch.stages, versions, None)
        raise
    watch.report("Saving the run")
    with database.transaction():
        number = database.new_entry()
        states = function_states(pairs, report, layout.name)
        differing = {(state.module, state.name) for state in states if state.state == "differs"}
        ported = updated_record(
            database, layout, pairs, translated=translated, differing=differing, conflicts=conflicts
        )
        _store(database, number, layout, memory, report, pairs, watch.stages, {"machine": machine, "ported": ported})
        database.rows("DELETE FROM functions")
        rows = map(asdict, with_outdated(states, outdated(ported), OUTDATED))
        database.insert("functions", [{**row, "detail": _storable(row["detail"])} for row in rows])
    reused = {
        "recordings": [suite for suite, used in memory.used.items() if used.reused],
        "alignments": len(memory.alignments.current) - memory.alignments.remade,
    }
    return report, {"run": number, "reused": reused}


def _store(
    database: Database,
    number: int,
    layout: Layout,
    memory: ProjectMemory,
    report: Report,
    pairs: SourceMap,
    stages: dict[str, float],
    inputs: dict[str, Any],
) -> None:
    said = _from_root(layout, report.to_json())
    read = {name: was for used in memory.used.values() for name, was in used.details["read"].items()}
    own = {name: was for name, was in read.items() if is_own(name)}
    # Not the environment's variables, since `status` may well run in another shell.
    outside = {
        name: was for name, was in read.items() if not (name in own or name[0] == "$" or was == CHANGED_MEANWHILE)
    }
    inputs = {
        **inputs,
        "files": {**own, **layout.configuration, **layout.port_data, **layout.hashes},
        "outside": outside,
    }
    node = find_node(layout.settings.options.run.node).release
    source_map = database.store_json(
        {"pieces": pairs.pieces_json(layout.name), "alignments": memory.alignments.current}
    )
    _store_run(database, number, layout, said, inputs, stages, f"workbench {__version__}, Node {node}", source_map)
    for suite, used in memory.used.items():
        stored = {"calls": database.store(used.calls), "details": database.store_json(used.details)}
        database.insert("recordings", [{"run": number, "suite": suite, "reused": used.reused, **stored}])


def _store_run(
    database: Database,
    number: int,
    layout: Layout,
    said: dict[str, Any],
    inputs: dict[str, Any],
    stages: dict[str, float],
    versions: str,
    source_map: str | None,
) -> None:
    run = {
        "id": number,
        "verdict": said["verdict"],
        **said["calls"],
        "seconds": round(sum(stages.values()), 3),
        "versions": versions,
        "inputs": database.store_json({"settings": decisive_settings(layout), **inputs}),
        "map": source_map,
        "report": database.store_json(said),
    }
    database.insert("runs", [run])
    database.insert("findings", [_finding_row(number, rank, found) for rank, found in enumerate(said["findings"], 1)])
    database.insert(
        "timings", [{"run": number, "stage": stage, "seconds": round(took, 3)} for stage, took in stages.items()]
    )


def _from_root(layout: Layout, said: dict[str, Any]) -> dict[str, Any]:
    """A report whose paths hold wherever the project is, and wherever in it the user stands."""
    for finding in (*said["findings"], *said["python_fails"]):
        finding.update({side: layout.name(finding[side]) for side in ("source_file", "target_file")})
    for side, files in said["unreached"].items():
        said["unreached"][side] = {layout.name(file): lines for file, lines in files.items()}
        for branch in said["explored"][side]["unreached_branches"] if said["explored"] else ():
            branch["file"] = layout.name(branch["file"])
    return said


def _finding_row(run: int, rank: int, finding: dict[str, Any]) -> dict[str, Any]:
    texts = {
        name: _storable(finding[name]) for name in ("kind", "target_file", "source_file", "message", "call", "cause")
    }
    lines = {f"{side}_line": next(iter(finding[f"{side}_lines"]), None) for side in ("target", "source")}
    return {"run": run, "rank": rank, "calls_broken": finding["calls_broken"], **texts, **lines}


def _storable(text: str | None) -> str | None:
    """SQLite takes no lone surrogate, which a message may quote."""
    return text and text.encode(errors="backslashreplace").decode()
