"""Running recorded calls, or the whole program, in Python again."""

import json
import os
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.errors import InputError
from workbench.execution.recording import Recording, python_failure, python_summary
from workbench.execution.suites import package_name
from workbench.execution.values import encode
from workbench.execution.workspace import Run, Workspace

# Probes and rebuilding may make a repeat this many times slower than the tests were.
REPEAT_SLOWDOWN = 40


@dataclass(frozen=True, eq=False)
class Repeat:
    outcomes: Sequence[bytes]  # Shorter than the recording if the run ended early.
    costs: Sequence[int]  # Statements run by each call.
    paths: Sequence[int]  # A checksum of which statements those were.
    entered: Mapping[str, Sequence[int]]  # For each checksum, the scopes of its statements.
    hits: Sequence[int]
    callers: Mapping[str, Sequence[tuple[str, int]]]
    problem: str | None
    spare: Sequence[int] = ()  # Costly calls that reach nothing new.
    printed: str | None = None  # While SOURCE was imported.
    # For each checksum, a byte for each statement that says whether it ran, compressed and in hexadecimal.
    statements: Mapping[str, str] = field(default_factory=dict)


def start_repeat(
    workspace: Workspace,
    recording: Recording,
    *,
    sites: Sequence[Mapping[str, Any]] = (),
    counters: int = 0,
    owners: Sequence[int] = (),
    trace: Mapping[str, Any] | None = None,
    leave: Collection[int] = (),
    uncounted: Collection[int] = (),
    hash_seed: int = 0,
    exact: bool = False,
    last: int | None = None,
    coverage: Mapping[str, Any] | None = None,
) -> Run:
    job = {
        "do": "replay",
        "calls": str(recording.file),
        "path": recording.import_path,
        "imports": [] if recording.is_program else list(recording.modules),
        "sites": sites,
        "statements": counters,
        "owners": owners,
        "trace": trace,
        "leave": sorted(leave),
        "uncounted": sorted(uncounted),
        "last": last,
        "coverage": coverage,
        "reseeds": recording.allows_for_chance,
        "exact": exact or workspace.has_object_model,
    }
    return workspace.start_python({**job, "modules": []} if recording.is_program else job, hash_seed=hash_seed)


def finish_repeat(workspace: Workspace, recording: Recording, run: Run) -> Repeat:
    limit = workspace.options.call_seconds + 10 + REPEAT_SLOWDOWN * recording.seconds
    status = run.child.wait_within(workspace.control, limit)
    summary = run.summary() or {}
    problem = None
    if error := summary.get("error"):
        problem = f"{error['type']}: {error['message']}"
    elif not summary:
        problem = "it did not end" if status is None else f"Python stopped with status {status}"
    costs, paths, hits = (summary.get(name, []) for name in ("costs", "paths", "hits"))
    entered, callers = summary.get("entered", {}), summary.get("callers", {})
    remarks = summary.get("spare", ()), summary.get("printed"), summary.get("statements", {})
    return Repeat(run.lines("outcomes"), costs, paths, entered, hits, callers, problem, *remarks)


def record_program(workspace: Workspace, main: int) -> Recording:
    """Runs SOURCE as `python` would. The run is the recording's one call."""
    source = workspace.source[main]
    file = workspace.new_stem().with_suffix(".calls")
    call = {"op": "program", "name": source.path.name, "file": main, "package": package_name(source.path), "test": ""}
    file.write_bytes(encode(call) + b"\nnull\n")
    path = [os.path.dirname(source.absolute), *workspace.import_path]
    started = time.monotonic()
    run = start_repeat(workspace, Recording(file, [call], [], {}, path, 0))
    python_summary(workspace, run, str(source.path))
    outcomes = run.lines("outcomes")
    ending = json.loads(outcomes[0])
    if ending[0] == "opaque":
        raise InputError(f"{source.path} cannot be compared: {ending[2]}. Give it smaller inputs.")
    if "type" in ending[3]:
        raise python_failure(workspace, ending[3], str(source.path))
    call["seconds"] = ending[3]["seconds"]
    return Recording(file, [call], outcomes, {}, path, time.monotonic() - started)
