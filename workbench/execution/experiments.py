"""Running many small edits of a port in one Node, to see which calls each one mends."""

import json
import time
from collections.abc import Collection, Sequence
from pathlib import Path

from workbench.execution.replay import LOADING, SLOWDOWN, START_SECONDS, Replayer
from workbench.syntax.small_edits import SmallEdit
from workbench.syntax.typescript import erased

MAX_SECONDS = 2.0  # For all the edits of one finding, after Node has started.
# An edit counts as endless after this long, plus the usual share for a slow Python.
CALL_SECONDS, LOAD_SECONDS = 0.025, 0.25


def mended_calls(
    port: Replayer,
    edits: Sequence[SmallEdit],
    *,
    first: Sequence[int],
    every: Sequence[int],
    needed: Collection[int],
    trace: Path | None = None,
) -> dict[SmallEdit, set[int]]:
    """For each edit under which the `needed` calls agree, all of `every` that do. `first` rules most edits out.

    `trace` is the Python's, for edits that take values from it.
    """
    workspace, calls = port.workspace, port.recording.calls
    seconds = {index: CALL_SECONDS + SLOWDOWN * calls[index].get("seconds", 0) for index in {*first, *every}}
    seconds[LOADING] = LOAD_SECONDS
    if port.recording.is_program:
        seconds[0] = LOAD_SECONDS + calls[0].get("seconds", 0)
    # With no edit the calls must fail, or else the failure lies in what this quick way of running leaves out.
    changes = [(0, 0, 0, ""), *(_placed(port, edit) for edit in edits)]
    experiments = {"edits": changes, "first": first, "every": every, "needed": sorted(needed)}
    patience = {index: 1000 * each for index, each in seconds.items()}
    run = port.start(experiments={**experiments, "trace": trace and str(trace)}, patience=patience)
    outcomes, deadline = run.file("outcomes"), time.monotonic() + START_SECONDS

    def is_overdue() -> bool:
        nonlocal deadline
        if outcomes.stat().st_size:
            deadline = min(deadline, time.monotonic() + MAX_SECONDS)
        return time.monotonic() > deadline

    run.child.wait(workspace.control, is_overdue)
    unedited, *results = [json.loads(line) for line in run.lines("outcomes")] or [None]
    run.discard()
    return {} if unedited else {edit: set(found) for edit, found in zip(edits, results, strict=False) if found}


def _placed(port: Replayer, edit: SmallEdit) -> tuple[int, int, int, str]:
    """In the text that Node gets. TypeScript's enums and parameter properties add to it, and imports may differ."""
    file = edit.statement.file
    (start, end), new = edit.as_one(port.workspace.target[file].data)
    shift = sum(len(text.encode()) for at, text in erased(port.workspace.target[file]).additions if at <= start)
    above = port.workspace.target[file].data[:start].decode()
    shift += len(port.workspace.redirected(above).encode()) - start
    return file, start + shift, end + shift, new
