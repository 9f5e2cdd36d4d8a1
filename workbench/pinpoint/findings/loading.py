"""Findings for a port that cannot be loaded, or does more or less while it loads than the Python."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.errors import InputError
from workbench.execution.insertions import javascript_text
from workbench.execution.probes import counters, instrument
from workbench.execution.recording import error_text
from workbench.execution.repeats import Repeat
from workbench.execution.replay import LOADING, Replay, Replayer
from workbench.execution.syntax_check import locate_syntax_error
from workbench.execution.tracepoints import TracePlan
from workbench.pinpoint.findings.load_locations import FileLine, LoadLocation, LoadLocator
from workbench.pinpoint.findings.source_lines import placed
from workbench.pinpoint.findings.syntax_errors import with_suggestion
from workbench.pinpoint.report import Finding, FindingKind
from workbench.syntax.files import read_source
from workbench.syntax.typescript import erased

_HANG_MILLISECONDS = 400


def load_finding(port: Replayer, failure: Mapping[str, Any]) -> Finding:
    if "ending" in failure:
        return _ended(port, failure["ending"])
    error = failure["load"]
    locator = LoadLocator(failure, {file.absolute: file.text for file in port.workspace.target})
    if unparsed := failure.get("unparsed"):
        return _report_syntax_error(port, unparsed, error["message"], locator.trace_imports(unparsed))
    is_missing = "unresolved" in failure or "unlinked" in failure
    kind: FindingKind = "missing" if is_missing else "exception"
    message = error_text(error) if is_missing else f"{error_text(error)}, while the port loads"
    location = locator.locate()
    return _report_at(port, kind, message, location) if location else placed(port.source_map, kind, message, 0, [])


def _report_at(port: Replayer, kind: FindingKind, message: str, location: LoadLocation) -> Finding:
    """The Python lines are those of the innermost step of `location` that is in one of the port's own files."""
    files = port.workspace.target
    indices = {file.absolute: index for index, file in enumerate(files)}

    def get_name(path: str) -> str:
        if path in indices:
            return str(files[indices[path]].path)
        return path if files[0].path.is_absolute() else os.path.relpath(path)

    own = next((step for step in (location.failing, *reversed(location.chain)) if step.path in indices), None)
    finding = placed(port.source_map, kind, message, indices[own.path] if own else 0, [own.line] if own else [])
    return replace(
        finding,
        target_file=get_name(location.failing.path),
        target_lines=(location.failing.line,),
        import_chain=tuple(f"{get_name(step.path)}:{step.line}" for step in location.chain),
    )


def import_findings(port: Replayer, replay: Replay, repeat: Repeat) -> list[Finding]:
    findings = []
    if error := replay.late_load_error:
        file, *lines = error["stack"][0] if error["stack"] else [0]
        what = f"prints {error['printed'][:200]!r}" if "printed" in error else f"ends Node with {error_text(error)}"
        kind: FindingKind = "output" if "printed" in error else "exception"
        findings.append(placed(port.source_map, kind, f"work that begins while the port loads {what}", file, lines))
    if replay.printed is None or repeat.printed is None or not port.workspace.options.compare_output:
        return findings
    # Modules may load in another order.
    ours, theirs = (Counter(text.splitlines(keepends=True)) for text in (repeat.printed, replay.printed))
    if ours != theirs:
        extra = next(iter(theirs - ours), None)
        places = (place for end, place in replay.printers if place and extra and end > replay.printed.index(extra))
        file, *lines = next(places, [0])
        finding = placed(port.source_map, "output", "the port prints something else while it loads", file, lines)
        expected, actual = (f"prints {text[:200]!r}" for text in (repeat.printed, replay.printed))
        findings.append(replace(finding, call="import", expected=expected, actual=actual))
    return findings


def _report_syntax_error(port: Replayer, path: str, message: str, chain: tuple[FileLine, ...]) -> Finding:
    own = next((file for file in port.workspace.target if file.absolute == path), None)
    try:
        file = own or read_source(Path(path))
    except InputError:  # It is too large, or not UTF-8.
        return _report_at(port, "syntax", f"SyntaxError: {message}", LoadLocation(FileLine(path, 1), chain))
    last = len(file.text.rstrip().split("\n"))
    if error := erased(file).syntax_error:
        location = LoadLocation(FileLine(path, min(error.line, last)), chain)
        return _report_at(port, "syntax", f"SyntaxError: {error.message}", location)
    loaded = port.describe(file, file.text)
    is_module = loaded["kind"] == "module"
    fault = locate_syntax_error(port.workspace, javascript_text(file), module=is_module, strict=loaded["strict"])
    location = LoadLocation(FileLine(path, min(fault.line, last) if fault else last), chain)
    finding = _report_at(port, "syntax", f"SyntaxError: {(fault and fault.message) or message}", location)
    if fault is None:
        return finding
    finding = replace(finding, target_column=fault.column if fault.line <= last else None)
    return with_suggestion(finding, port.workspace, file.text, strict=is_module or loaded["strict"]) if own else finding


def _ended(port: Replayer, ending: list[Any]) -> Finding:
    pairs = port.source_map
    file, *lines = (ending[3]["stack"] or [[0]])[0] if len(ending) > 3 else [0]
    if ending[1] in ("timeout", "memory") and not lines:
        run = port.start(
            texts=instrument(TracePlan(pairs)),
            statements=counters(pairs.target),
            patience={LOADING: _HANG_MILLISECONDS},
            last=LOADING,
        )
        port.wait(run)
        looping = (pairs.target.statements[number] for number in (run.summary() or {}).get("looping", ()))
        file, *lines = next(([item.file, item.line] for item in looping if item.kind == "loop"), [0])
    message = error_text(ending[3]) if ending[1] == "threw" else f"the port {ending[2]}"
    return placed(
        pairs, "timeout" if ending[1] == "timeout" else "exception", f"{message}, while it loads", file, lines
    )
