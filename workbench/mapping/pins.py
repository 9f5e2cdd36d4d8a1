"""Pairings that the user made by hand. They name statements by their text, so they hold when lines move."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from workbench.errors import InputError
from workbench.mapping.source_map import HEADER_SCORE, SourceMap
from workbench.mapping.statements import Piece
from workbench.syntax.outline import Program, Statement


@dataclass(frozen=True)
class Pin:
    """Each text is a statement's head. It ends in ` #2` for the second like it in its function, and so on."""

    scope: str  # The Python function, as `module:Class.method`.
    python: tuple[str, ...]
    javascript: tuple[str, ...]


def _scope_name(source: Program, scope: int) -> str:
    found = source.scopes[scope]
    return f"{source.module_name(found.file)}:{source.qualified_name(found)}"


def _by_text(program: Program, scope: int) -> dict[str, Statement]:
    found: dict[str, Statement] = {}
    for statement in program.bodies[scope]:
        name = text = " ".join(program.head_source(statement).split())
        number = 1
        while name in found:
            name = f"{text} #{(number := number + 1)}"
        found[name] = statement
    return found


def statements_on(program: Program, file: str, lines: Collection[int]) -> list[Statement]:
    numbers = [number for number, found in enumerate(program.files) if str(found.path) == file]
    return [item for item in program.statements if item.file in numbers and any(n in lines for n in item.lines)]


def make_pin(pairs: SourceMap, ours: Sequence[Statement], theirs: Sequence[Statement]) -> Pin:
    if not ours or not theirs:
        raise InputError("There is no statement to pair. Put the cursor on one in each editor, or select several.")
    scope = ours[0].scope
    if {item.scope for item in ours} != {scope} or {item.scope for item in theirs} != {pairs.scopes.get(scope)}:
        raise InputError("These lines are not in one function and its port. Pair the functions' first lines first.")
    texts = (
        tuple(text for text, item in _by_text(program, chosen[0].scope).items() if item in chosen)
        for program, chosen in ((pairs.source, ours), (pairs.target, theirs))
    )
    return Pin(_scope_name(pairs.source, scope), *texts)


def pinned_pieces(pairs: SourceMap, pins: Sequence[Pin]) -> dict[Pin, Piece]:
    """A pin lapses while none of its statements is left on one side."""
    scopes = {_scope_name(pairs.source, left): (left, right) for left, right in pairs.scopes.items()} if pins else {}
    pieces = {}
    for pin in (pin for pin in pins if pin.scope in scopes):
        left, right = scopes[pin.scope]
        ours, theirs = (
            tuple(item for text, item in _by_text(program, scope).items() if text in texts)
            for program, scope, texts in ((pairs.source, left, pin.python), (pairs.target, right, pin.javascript))
        )
        if ours and theirs:
            pieces[pin] = Piece(ours, theirs, ours[0], theirs[0], HEADER_SCORE)
    return pieces


def with_pins(pairs: SourceMap, pins: Sequence[Pin]) -> SourceMap:
    """Later pins win over earlier ones."""
    pieces = list(pairs.pieces)
    for pinned in pinned_pieces(pairs, pins).values():
        pieces = [*filter(None, (_without(piece, pinned) for piece in pieces)), pinned]
    return replace(pairs, pieces=tuple(sorted(pieces, key=lambda piece: piece.source_anchor.id))) if pins else pairs


def _without(piece: Piece, taken: Piece) -> Piece | None:
    ours = tuple(item for item in piece.source if item not in taken.source)
    theirs = tuple(item for item in piece.target if item not in taken.target)
    if not ours or not theirs:
        return None
    source_anchor = piece.source_anchor if piece.source_anchor in ours else ours[0]
    return Piece(
        ours, theirs, source_anchor, piece.target_anchor if piece.target_anchor in theirs else theirs[0], piece.score
    )
