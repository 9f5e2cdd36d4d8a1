"""A statement that the port lacks. It never ran, so following values back leads past it to an earlier write."""

import re
from dataclasses import replace

from workbench.execution.variables import Variable
from workbench.mapping.gaps import empty_blocks
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.findings.source_lines import counterparts
from workbench.pinpoint.locate.blame import Blame, Suspect
from workbench.pinpoint.locate.differences import CallDifferences
from workbench.syntax.outline import Program, Scope, Statement

MAX_DIFFERENCES = 50
_EMPTY = re.compile(r"[^{]*\{\s*\}")


def at_omission(suspect: Suspect, pairs: SourceMap) -> Suspect:
    """Moved to where the missing statement would stand, if there is one."""
    difference, piece = suspect.difference, pairs.target_pieces.get(suspect.statement.id)
    if difference is None or (variable := difference.variable) is None:
        return suspect
    point, own = difference.point, piece.target if piece else ()
    is_seen_at_once = point.piece is piece and point.kind != "before" and suspect.statement.kind not in ("if", "loop")
    scopes = _seeing(variable, point.scope, pairs)
    body = [item for scope in scopes for item in pairs.source.bodies[scope]]
    writes = [item for item in body if item.kind == "simple" and variable.python in item.usage.writes]
    for block in (block for scope in scopes for block in empty_blocks(pairs.target, pairs.scopes[scope])):
        inside = [item for outer in counterparts(pairs, block) for item in pairs.source.subtree(outer)]
        lacking = next((item for item in reversed(writes) if item in inside), None)
        if lacking and (block in own or not is_seen_at_once or lacking in _joined(suspect, pairs)):
            return replace(suspect, statement=block, lacking=lacking)
    lacking = next((item for item in writes if _is_unported(item, variable, pairs)), None)
    if lacking and (not is_seen_at_once or lacking in _joined(suspect, pairs)):
        return replace(suspect, statement=_before_the_gap(lacking, pairs) or suspect.statement, lacking=lacking)
    # Of the assignments that stand for one of several variables, this one's is missing.
    is_unwritten = is_seen_at_once and all(
        item.kind == "simple" and not item.usage.calls and variable.javascript not in item.usage.writes for item in own
    )
    return (
        replace(suspect, statement=own[-1])
        if own and (suspect.statement.kind == "declare" or is_unwritten)
        else suspect
    )


def unexplained_gap(suspect: Suspect, blame: Blame, account: CallDifferences) -> Suspect | None:
    """For a suspect that no experiment confirms: a later write that the port lacks, or an empty block that ran."""
    pairs, target = blame.map, blame.target
    if suspect.lacking:
        return None
    for each in account.differences[:MAX_DIFFERENCES] if blame.is_doubtful(suspect) else ():
        found = at_omission(Suspect(each.kind, blame.statement(each), each), pairs) if each.variable else None
        if found and found.lacking and each.variable and _is_outnumbered(found.lacking, each.variable, pairs):
            return None if blame.ignores(found.statement.file, found.statement.line) else found
    ran = {item.id: item for _, item in blame.history.ran(account.last_line)}
    ours = {right: left for left, right in pairs.scopes.items()}
    for scope in dict.fromkeys(item.scope for item in ran.values()):
        body = pairs.source.bodies[ours[scope]] if scope in ours else []
        if any(pairs.source.head_source(item) in ("pass", "...") for item in body):
            continue
        for block in empty_blocks(target, scope):
            has_run = (block.parent if block.kind == "else" else block.id) in ran
            # A comment in it, or a loop that works in its head, says that it is meant.
            is_bare = _EMPTY.match(target.head_source(block)) and not (block.kind == "loop" and _is_scan(block))
            if has_run and is_bare and not blame.ignores(block.file, block.line):
                return Suspect("value", block)
    return None


def _is_scan(loop: Statement) -> bool:
    return "and" in loop.words or bool(loop.usage.calls)


def _seeing(variable: Variable, scope: Scope, pairs: SourceMap) -> list[int]:
    """The scope, and the others that may write its variable: inner functions, or for a field the class's methods."""
    source, name = pairs.source, variable.python
    others = (source.scopes[at] for at in pairs.scopes if variable.shared and at != scope.id)
    if name[0] == ".":
        return [scope.id, *(other.id for other in others if other.parent == scope.parent)]
    return [scope.id, *(other.id for other in others if other.parent == scope.id and name not in other.variables)]


def _joined(suspect: Suspect, pairs: SourceMap) -> list[Statement]:
    """The Python that the map put with the suspect's own, for want of a counterpart."""
    piece = pairs.target_pieces.get(suspect.statement.id)
    return [item for item in piece.source if item is not piece.source_anchor] if piece else []


def _is_unported(write: Statement, variable: Variable, pairs: SourceMap) -> bool:
    piece = pairs.source_pieces.get(write.id)
    if piece is None:
        return True
    ours = sum(variable.python in item.usage.writes for item in piece.source)
    theirs = sum(variable.javascript in item.usage.writes for item in piece.target)
    if write is piece.source_anchor:
        # For want of its own, the map may have given it the counterpart of the variable's first assignment.
        is_misplaced = _in_a_loop(pairs.source, write) and not any(_in_a_loop(pairs.target, i) for i in piece.target)
        return (len(piece.source) > 1 and not theirs) or (is_misplaced and _is_outnumbered(write, variable, pairs))
    # Neighbours may have become one statement.
    return ours > theirs and (write.parent != piece.source_anchor.parent or not theirs)


def _in_a_loop(program: Program, statement: Statement) -> bool:
    return any(item.kind == "loop" for item in program.ancestors(statement))


def _is_outnumbered(write: Statement, variable: Variable, pairs: SourceMap) -> bool:
    ours = sum(variable.python in item.usage.writes for item in pairs.source.bodies[write.scope])
    return ours > sum(variable.javascript in i.usage.writes for i in pairs.target.bodies[pairs.scopes[write.scope]])


def _before_the_gap(lacking: Statement, pairs: SourceMap) -> Statement | None:
    """The counterpart of the Python's statement before it, which may be the head of its block."""
    earlier = (item for item in reversed(pairs.source.bodies[lacking.scope]) if item.id < lacking.id)
    pieces = ((item, pairs.source_pieces.get(item.id)) for item in earlier)
    return next((piece.target_anchor for item, piece in pieces if piece and piece.source_anchor is item), None)
