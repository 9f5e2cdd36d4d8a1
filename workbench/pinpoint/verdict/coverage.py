"""What the compared calls reached, and whether a whole program's port entered the same functions."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from workbench.execution.probes import counter_of_scope
from workbench.execution.recording import Call, callee
from workbench.execution.repeats import Repeat
from workbench.execution.replay import Replayer
from workbench.execution.values import pairs as fields_of
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.findings.source_lines import called_scope, missing_function, placed
from workbench.pinpoint.report import Finding, Reach, Report
from workbench.pinpoint.verdict.call_states import CallStates
from workbench.syntax.outline import Program, Scope

Callers = Mapping[str, Sequence[tuple[str, int]]]
Lines = dict[str, tuple[int, ...]]

# Python calls these for its own ends, as when `list` asks how much room to make.
_CALLED_UNASKED = ("__len__", "__length_hint__", "__hash__")
_UNCHECKED = "It could not be checked that the port enters the same functions. Give tests with --tests."
_IDLE = "Run as a program, the Python calls none of its functions and prints nothing. Give its tests with --tests."


def unreached(program: Program, hits: Collection[int]) -> Lines:
    lines: dict[int, set[int]] = {}
    for statement in program.statements:
        if statement.runs and statement.id not in hits and statement.kind != "declare":
            lines.setdefault(statement.file, set()).update(statement.lines)
    return {str(program.files[file].path): tuple(sorted(numbers)) for file, numbers in lines.items()}


def reach_of(pairs: SourceMap, call_states: CallStates, repeat: Repeat, theirs: Collection[int] | None) -> Reach:
    """`theirs` is the port's coverage."""
    source, recording = pairs.source, call_states.recording
    modules = {scope.file: scope.id for scope in source.scopes if scope.kind == "module"}

    def entered(calls: Collection[int]) -> frozenset[int]:
        paths = {str(repeat.paths[index]) for index in calls if index < len(repeat.paths)}
        return frozenset(scope for path in paths for scope in repeat.entered[path]) | called(calls)

    def called(calls: Collection[int]) -> frozenset[int]:
        """A module counts as called where the tests use one of its variables."""
        found = set()
        for call in {(callee(call), _module_of(call)): call for call in (recording.calls[at] for at in calls)}.values():
            if scope := called_scope(source, call):
                found.add(scope.id)
            elif _module_of(call) in recording.modules:
                found.add(modules[recording.modules[_module_of(call)]])
        return frozenset(found)

    everything = [*call_states.passed, *call_states.failures, *call_states.skipped]
    agreed, reached = entered(call_states.passed), entered(everything)
    ours = {number for number, count in enumerate(repeat.hits) if count}
    loaded = _run_at_import(pairs, ours, theirs or ()) - reached
    if (
        call_states.passed and not call_states.failures
    ):  # What that code leaves behind is judged by all the calls together.
        agreed |= loaded
    agreed |= _classes_used(pairs, agreed, ours)
    failed, skipped, accepted = called(call_states.failures), called(call_states.skipped), entered(call_states.accepted)
    return Reach(agreed, reached | loaded | agreed, failed, skipped, accepted)


def _run_at_import(pairs: SourceMap, ours: Collection[int], theirs: Collection[int]) -> frozenset[int]:
    """Among others. A function counts only if the port runs it too, or has none and so must spell its work out."""
    source, target = pairs.source, pairs.target
    modules = {scope.id for scope in source.scopes if scope.kind == "module" and scope.id in pairs.scopes}
    return frozenset(modules.intersection(item.scope for item in source.statements if item.id in ours)) | {
        scope.id
        for scope in _entered(source, ours)
        if scope.id not in pairs.scopes or counter_of_scope(target, target.scopes[pairs.scopes[scope.id]]) in theirs
    }


def _classes_used(pairs: SourceMap, agreed: Collection[int], ours: Collection[int]) -> frozenset[int]:
    """A class has no code to enter. It is exercised where agreeing code raises, makes or extends it."""
    source = pairs.source
    classes = [scope for scope in source.scopes if scope.kind == "class" and scope.id in pairs.scopes]
    ran = (item for item in source.statements if item.id in ours and item.scope in agreed)
    texts = [source.text(item) for item in ran if not item.usage.writes.keys() & {"__all__"}]
    owners = {*agreed, *(source.scopes[number].parent for number in agreed)}
    used: set[int] = set()
    while True:
        names = set(re.findall(r"\w+", "\n".join(texts)))
        found = [scope for scope in classes if scope.id not in used and (scope.name in names or scope.id in owners)]
        if not found:
            return frozenset(used)
        used.update(scope.id for scope in found)
        texts = [source.text(source.statements[scope.header]) for scope in found if scope.header is not None]


def _module_of(call: Call) -> str:
    return str(call["on"][2]) if "on" in call and call["on"][1] == "module" else ""


def check_program(
    report: Report, port: Replayer, ours: Collection[int], theirs: Collection[int] | None, callers: Callers | None
) -> Report:
    """Two programs that end and print alike are the same only if the port did the work. `callers` asks for that."""
    pairs = port.source_map
    findings: list[Finding] = []
    if pairs.source.statements and not pairs.target.statements:
        findings = [placed(pairs, "missing", "the port is empty", port.main or 0, [])]
    elif callers is not None:
        printed = dict(fields_of(json.loads(port.recording.outcomes[0])))["printed"]
        if theirs is None or pairs.source.unparsed or pairs.target.unparsed:
            return replace(report, reason=_UNCHECKED)
        if not _entered(pairs.source, ours) and not (printed and port.workspace.options.compare_output):
            return replace(report, reason=_IDLE)
        findings, inlined = _unentered(pairs, (ours, theirs), callers)
        if inlined:
            note = f"The port has no function for {', '.join(inlined)}; it has and runs the statements that call them."
            report = replace(report, notes=(*report.notes, note))
    if not findings:
        return report
    return replace(report, calls={"failed": 1}, findings=tuple(findings), reach=Reach(entered=report.reach.entered))


def _entered(program: Program, hits: Collection[int]) -> list[Scope]:
    return [scope for scope in program.scopes if scope.kind == "function" and counter_of_scope(program, scope) in hits]


def _unentered(
    pairs: SourceMap, hits: tuple[Collection[int], Collection[int]], callers: Callers
) -> tuple[list[Finding], list[str]]:
    """A finding for each function that only the Python enters, and the names of those that the port has inlined."""
    findings, inlined = [], []
    for scope in _entered(pairs.source, hits[0]):
        name = pairs.source.qualified_name(scope)
        if scope.id in pairs.scopes:
            other = pairs.target.scopes[pairs.scopes[scope.id]]
            if counter_of_scope(pairs.target, other) not in hits[1] and scope.name not in _CALLED_UNASKED:
                findings.append(missing_function(pairs, scope, name, "is never called"))
        elif _is_inlined(pairs, callers.get(str(counter_of_scope(pairs.source, scope)), ()), hits[1]):
            inlined.append(name)
        else:
            findings.append(missing_function(pairs, scope, name, "is not defined"))
    return findings, inlined


def _is_inlined(pairs: SourceMap, stack: Sequence[tuple[str, int]], hits: Collection[int]) -> bool:
    """Whether the first call came, perhaps through other helpers, from a statement that the port has and ran."""
    files = {file.absolute: number for number, file in enumerate(pairs.source.files)}
    for path, line in stack:
        statement = pairs.source.statement_at(files[path], line) if path in files else None
        if statement is not None and statement.scope in pairs.scopes:
            piece = pairs.source_pieces.get(statement.id)
            # A statement that is nothing but the call has no counterpart once the call is gone.
            does_more = bool(statement.usage.writes) or statement.kind != "simple"
            return piece is not None and does_more and any(item.id in hits for item in piece.target)
    return False
