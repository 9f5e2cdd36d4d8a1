"""What a check shows of each Python function."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Literal

from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.report import Finding, Report
from workbench.syntax.digests import OUTSIDE
from workbench.syntax.outline import Program, Scope

State = Literal["differs", "stale", "not-translated", "unknown", "accepted", "same", "never-exercised"]
MODULE = OUTSIDE
_OVERLOAD = re.compile(r"\s*@(\w+\.)?overload\b")
_TYPE_CHECKING = re.compile(r"if (\w+\.)?TYPE_CHECKING:")


@dataclass(frozen=True)
class FunctionState:
    module: str
    line: int
    name: str
    state: State
    detail: str | None = None

    def to_json(self) -> dict[str, object]:
        return {"name": self.name, "line": self.line, "state": self.state, "detail": self.detail}


def listed_scopes(source: Program) -> Iterator[tuple[Scope, int, str]]:
    """Each function and method with its line and name. A class or module stands for itself only if it has none."""
    holders, typed_dicts = {scope.parent for scope in source.scopes}, _find_typed_dicts(source)
    for scope in (scope for scope in source.scopes if scope.id not in typed_dicts):
        nested = any(outer.kind == "function" for outer in list(source.enclosing(scope))[1:])
        has_code = scope.kind == "class" or any(item.kind != "import" for item in source.bodies[scope.id])
        is_listed = not nested and (scope.kind == "function" or (scope.id not in holders and has_code))
        if is_listed and not any(_is_for_type_checkers(source, outer) for outer in source.enclosing(scope)):
            yield scope, *_place(source, scope)


def _find_typed_dicts(source: Program) -> set[int]:
    """Return the scopes of the `TypedDict` classes. Each is only a type, so a port needs no code for it."""
    bases = {
        scope: set(
            re.findall(r"\w+", re.sub(r"\[.*\]", "", source.text(source.statements[scope.header])).partition("(")[2])
        )
        for scope in source.scopes
        if scope.kind == "class" and scope.header is not None
    }
    found: set[Scope] = set()
    names = {"TypedDict"}
    while added := [scope for scope in bases.keys() - found if not names.isdisjoint(bases[scope])]:
        found.update(added)
        names.update(scope.name for scope in added)
    return {scope.id for scope in found}


def _is_for_type_checkers(source: Program, scope: Scope) -> bool:
    """An overload, or what is defined under `if TYPE_CHECKING`. Neither runs, so neither has a port."""
    if scope.header is None:
        return False
    header = source.statements[scope.header]
    above = takewhile(
        lambda line: line.lstrip().startswith("@"), reversed(source.files[scope.file].lines[: header.line - 1])
    )
    guard = None if header.parent is None else source.statements[header.parent]
    return any(map(_OVERLOAD.match, above)) or bool(guard and _TYPE_CHECKING.match(source.text(guard)))


def with_outdated(
    states: Sequence[FunctionState], outdated: Collection[tuple[str, str]], detail: str
) -> list[FunctionState]:
    """`outdated` has modules with names. A module's own code is listed where it is among them."""
    listed = {(state.module, state.name) for state in states}
    own = [FunctionState(module, 0, name, "same") for module, name in outdated if name == MODULE]
    return [
        replace(state, state="stale", detail=detail)
        if (state.module, state.name) in outdated and state.state not in ("differs", "not-translated")
        else state
        for state in (*(state for state in own if (state.module, MODULE) not in listed), *states)
    ]


def _place(source: Program, scope: Scope) -> tuple[int, str]:
    return (0, MODULE) if scope.header is None else (source.statements[scope.header].line, source.qualified_name(scope))


def function_states(pairs: SourceMap, report: Report, name: Callable[[Path | str], str]) -> list[FunctionState]:
    source, reach = pairs.source, report.reach
    files = {str(file.path): number for number, file in enumerate(source.files)}
    blamed: dict[int, Finding] = {}
    for finding in reversed(report.findings):
        if finding.source_file in files and finding.source_lines:
            blamed[_listed_scope_at(source, files[finding.source_file], finding.source_lines[0])] = finding
    shown = {scope.id: (line, label) for scope, line, label in listed_scopes(source)}
    # A class or module with functions of its own is listed as well when something is wrong with it.
    shown.update(
        {
            number: _place(source, source.scopes[number])
            for number in {*blamed, *reach.failed, *reach.skipped, *reach.accepted}
            if source.scopes[number].kind != "function"
        }
    )
    unloaded = report.verdict != "same" and not reach.entered

    ports = {source.scopes[left].file: pairs.target.scopes[right].file for left, right in pairs.scopes.items()}

    def state(scope: Scope) -> tuple[State, str | None]:
        if scope.file in source.unparsed and scope.id not in reach.agreed:
            return "unknown", "it does not parse"
        if ports.get(scope.file) in pairs.target.unparsed and scope.id not in {*reach.agreed, *blamed}:
            return "unknown", f"{name(pairs.target.files[ports[scope.file]].path)} does not parse"
        if scope.id not in pairs.scopes and scope.id not in reach.agreed and pairs.target.unparsed:
            return "unknown", f"{name(pairs.target.files[min(pairs.target.unparsed)].path)} does not parse"
        if scope.id not in pairs.scopes and scope.id not in reach.agreed:
            return "not-translated", None
        if finding := blamed.get(scope.id):
            place = ":".join(map(str, (name(finding.target_file), *finding.target_lines[:1])))
            return "differs", f"{place}: {finding.message}"
        if scope.id in reach.failed:
            return "differs", "a call of it differs, through a mistake elsewhere"
        if scope.id in reach.skipped:
            return "unknown", "a call of it could not be compared"
        if scope.id in reach.accepted:
            return "accepted", "a call that reaches it was accepted, so it is not proved"
        if scope.id in reach.agreed:
            return "same", None
        if unloaded:
            return "unknown", "the last check compared no call"
        return ("unknown", "no call that reaches it agrees") if scope.id in reach.entered else ("never-exercised", None)

    modules = [name(file.path) for file in source.files]
    return [FunctionState(modules[source.scopes[n].file], *shown[n], *state(source.scopes[n])) for n in sorted(shown)]


def _listed_scope_at(source: Program, file: int, line: int) -> int:
    """The outermost function at a line, or else its class or module."""
    statement = source.statement_at(file, line)
    own = next((scope for scope in source.scopes if statement and scope.header == statement.id), None)
    module = next(scope for scope in source.scopes if scope.file == file)
    around = list(source.enclosing(own or (source.scopes[statement.scope] if statement else module)))
    return next((scope for scope in reversed(around) if scope.kind == "function"), around[0]).id
