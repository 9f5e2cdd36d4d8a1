"""Findings that point at a place in the port and at the Python that it stands for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from workbench.execution.recording import Call, callee
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.report import Finding, FindingKind
from workbench.syntax.outline import Program, Scope, Statement
from workbench.syntax.words import plain_name


def finding_at(
    pairs: SourceMap, kind: FindingKind, message: str, file: int, lines: Iterable[int], ours: Sequence[Statement]
) -> Finding:
    source = pairs.source.files[ours[0].file].path if ours else pairs.source.root
    source_lines = sorted({line for item in ours if item.file == ours[0].file for line in item.lines})
    return Finding(kind, message, str(pairs.target.files[file].path), tuple(lines), str(source), tuple(source_lines))


def placed(pairs: SourceMap, kind: FindingKind, message: str, file: int, lines: Sequence[int]) -> Finding:
    """With the Python lines that the map gives for the first of the port's."""
    statement = pairs.target.statement_at(file, lines[0]) if lines else None
    return finding_at(pairs, kind, message, file, lines, counterparts(pairs, statement) if statement else [])


def counterparts(pairs: SourceMap, statement: Statement) -> list[Statement]:
    """The Python of the statement's piece, or else of the nearest thing around it that has a piece."""
    target = pairs.target
    scopes = target.enclosing(target.scopes[statement.scope])
    headers = (target.statements[scope.header] for scope in scopes if scope.header is not None)
    for item in (statement, *target.ancestors(statement), *headers):
        if piece := pairs.target_pieces.get(item.id):
            return list(piece.source)
    return []


def called_scope(source: Program, call: Call) -> Scope | None:
    """The function that was called or that made what was called, or else its class."""
    name = call.get("maker") or callee(call)
    owner, _, last = name.rpartition(".")
    named = source.scopes_named.get(last, [])
    on = call.get("on")
    module = (call.get("home") or on[2]).rpartition(".")[2] if on and on[1] == "module" else ""
    exact = [scope for scope in named if source.qualified_name(scope) == name]
    at_home = [scope for scope in exact if source.files[scope.file].path.stem == module]
    return next(iter(at_home or exact or named or (source.scopes_named.get(owner, []) if owner else [])), None)


def at_function(pairs: SourceMap, kind: FindingKind, message: str, scope: Scope | None) -> Finding:
    """At the header of a Python function's counterpart. Without one, in its module's file, or else the folder."""
    if scope is None or scope.header is None:
        return finding_at(pairs, kind, message, 0, (), [])
    if scope.kind == "class" and scope.id not in pairs.scopes:
        constructors = (item for item in pairs.source.scopes_named.get("__init__", ()) if item.id in pairs.scopes)
        scope = next((item for item in constructors if item.parent == scope.id), scope)
    assert scope.header is not None
    around = (pairs.scopes[outer.id] for outer in pairs.source.enclosing(scope) if outer.id in pairs.scopes)
    other = pairs.target.scopes[next(around, 0)]
    lines = [] if other.header is None else [pairs.target.statements[other.header].line]
    finding = finding_at(pairs, kind, message, other.file, lines, [pairs.source.statements[scope.header]])
    is_its_file = lines or plain_name(pairs.source.module_name(scope.file)) == plain_name(
        pairs.target.module_name(other.file)
    )
    return finding if is_its_file else replace(finding, target_file=str(pairs.target.root))


def missing_function(pairs: SourceMap, scope: Scope | None, name: str, problem: str) -> Finding:
    message = f"`{name}` {problem} in the port"
    if scope and scope.id in pairs.scopes and problem == "is not defined" and name.endswith(scope.name):
        other = pairs.target.scopes[pairs.scopes[scope.id]].name
        if plain_name(other) not in (plain_name(scope.name), "exports", "default") and other.startswith(
            "_"
        ) <= scope.name.startswith("_"):
            message += f". `{other}` looks like its port: rename it, or pass --pair {scope.name}={other}"
    return at_function(pairs, "missing", message, scope)
