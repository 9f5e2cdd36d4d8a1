"""Where the port would have a statement of the Python's that it lacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.mapping.source_map import SourceMap
from workbench.syntax.outline import Program, Statement

MAX_GAPS = 4  # Places that are tried for a missing statement.
_BLOCKS = ("if", "else", "loop")


@dataclass(frozen=True)
class Gap:
    """The place between two lines of the port."""

    beside: Statement  # Its neighbour, or the head of its block.
    line: int  # The one above it.
    is_inside: bool = False  # Whether `beside` is the head.


def gaps_for(pairs: SourceMap, lacking: Statement) -> list[Gap]:
    """After the statement before it or at the start of its block, then before the next, then in empty blocks."""
    source, target = pairs.source, pairs.target
    if lacking.scope not in pairs.scopes:
        return []
    siblings = [item for item in source.bodies[lacking.scope] if item.parent == lacking.parent]
    at, scope = siblings.index(lacking), pairs.scopes[lacking.scope]
    earlier = next(filter(None, (_ported(pairs, item) for item in reversed(siblings[:at]))), [])
    later = next(filter(None, (_ported(pairs, item) for item in siblings[at + 1 :])), [])
    gaps = [Gap(item, _last_line(target, item)) for item in reversed(earlier) if not item.bare]
    if not earlier:
        header = target.scopes[scope].header
        around = [] if header is None else [target.statements[header]]
        heads = around if lacking.parent is None else _ported(pairs, source.statements[lacking.parent])
        gaps += filter(None, (_inside(target, head) for head in heads))
    gaps += [Gap(item, item.line - 1) for item in later[:1] if not item.bare]
    gaps += filter(None, (_inside(target, block) for block in empty_blocks(target, scope)))
    return list({gap.line: gap for gap in gaps if gap.beside.scope == scope or gap.is_inside}.values())


def empty_blocks(program: Program, scope: int) -> Iterator[Statement]:
    for block in program.bodies[scope]:
        if block.kind in _BLOCKS:
            first = program.subtree(block)[1:2]
            if not first or first[0].kind == "else":
                yield block


def code_above(program: Program, gap: Gap) -> tuple[Statement, int]:
    """The last statement before the gap, and its last line that is more than brackets."""
    file = program.files[gap.beside.file]
    found = (
        (item, line)
        for item in program.statements
        if item.file == gap.beside.file
        for line in item.lines
        if line <= gap.line and re.search(r"\w", file.lines[line - 1])
    )
    return max(found, key=lambda place: place[1], default=(gap.beside, gap.beside.line))


def _ported(pairs: SourceMap, statement: Statement) -> list[Statement]:
    """The outermost statements of its piece, if it is the one that the piece was made for."""
    piece = pairs.source_pieces.get(statement.id)
    if piece is None or piece.source_anchor is not statement:
        return []
    members = {item.id for item in piece.target}
    return [item for item in piece.target if item.parent not in members]


def _last_line(program: Program, statement: Statement) -> int:
    return program.files[statement.file].data.count(b"\n", 0, statement.span[1]) + 1


def _inside(program: Program, head: Statement) -> Gap | None:
    """None for a block that has no braces, or is all on one line."""
    lines = program.files[head.file].lines
    opening = (line for line in range(head.line, max(head.lines) + 2) if line <= len(lines))
    line = next((line for line in opening if lines[line - 1].partition("//")[0].rstrip().endswith("{")), None)
    return Gap(head, line, is_inside=True) if line and line < _last_line(program, head) else None
