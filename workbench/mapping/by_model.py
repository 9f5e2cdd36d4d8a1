"""Source maps by a model's log-probabilities, alone or where the structure leaves a statement unsure.

The model never writes. It is fed both programs and only picks among numbers that exist, so every map is valid.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from pathlib import Path
from typing import Literal

from workbench.control import Control
from workbench.llm.annotation import Pair, slots_for
from workbench.llm.scoring import best_variant
from workbench.llm.worker import FullModel
from workbench.mapping.pins import Pin, pinned_pieces
from workbench.mapping.source_map import SourceMap
from workbench.mapping.statements import Piece
from workbench.syntax.files import SourceFile
from workbench.syntax.outline import Program, Statement

Method = Literal["structure", "model", "both"]
MapRow = tuple[str, str, float | None]  # A piece's numbered lines in each language, and its confidence.
Window = tuple[Sequence[Statement], Sequence[Statement]]

SURE_SCORE = 0.6  # The similarity from which the structure's pairing stands. A perfect pair has about 1.7.
OVERRULING = 0.99  # The confidence from which the model's choice replaces the structure's guess, which is rarely wrong.
MOST_STATEMENTS = 40  # Of each language in one prompt. TransMap found about 50 lines workable.
MOST_LINE_LENGTH = 120


@dataclass(frozen=True)
class ModelMap:
    pairs: SourceMap
    confidences: Mapping[Statement, float]  # For the JavaScript statements that the model placed.

    def line_confidences(self) -> list[float | None]:
        """For each of the map's `line_pieces`, that of its least sure statement. None if the model placed none."""
        least: dict[tuple[int, int], float] = {}
        for statement, confidence in self.confidences.items():
            place = statement.file, statement.line
            least[place] = min(confidence, least.get(place, 1))
        places = ([(piece.target_file, line) for line in piece.target_lines] for piece in self.pairs.line_pieces)
        return [min((least[place] for place in lines if place in least), default=None) for lines in places]


def map_with_model(
    structure: SourceMap,
    model: FullModel,
    method: Method,
    control: Control,
    pins: Sequence[Pin] = (),
    only: Path | None = None,
) -> ModelMap:
    """Functions are paired as in `structure`, and the user's pins stand, whatever the method.

    `only` is the one Python file that the model is asked about.
    """
    variant, windows = best_variant(model), list(windows_of(structure)) if method != "structure" else []
    windows = [window for window in windows if only in (None, structure.source.files[window[0][0].file].path)]
    chosen: dict[Statement, tuple[Statement, float]] = {}
    closed = _settled(structure, pins) | (_sure(structure) if method == "both" else set())
    for number, (ours, theirs) in enumerate(windows, 1):
        control.report(f"Mapping with {model.name}: part {number} of {len(windows)}")
        fixed = [item in closed for item in theirs]
        offered = _offered(structure, (ours, theirs), fixed, method)
        if method == "both":
            placed = (item.id in structure.target_pieces for item in theirs)
            fixed = [is_placed and len(numbers) == 1 for is_placed, numbers in zip(placed, offered, strict=True)]
        if all(fixed):
            continue
        end = len(fixed) - fixed[::-1].index(False)  # What follows the last open slot changes nothing.
        pair = Pair(lines_of(structure.source, ours), lines_of(structure.target, theirs[:end]), offered[:end])
        answers = model.choose(slots_for(variant, pair), control)
        for item, is_fixed, (answer, confidence) in zip(theirs, fixed, answers, strict=False):
            if not is_fixed and (
                method == "model" or confidence >= OVERRULING or item.id not in structure.target_pieces
            ):
                chosen[item] = ours[answer - 1], confidence
    pieces = _pieces([x for x in structure.pieces if method != "model" or closed.intersection(x.target)], chosen)
    return ModelMap(replace(structure, pieces=pieces), {item: choice[1] for item, choice in chosen.items()})


def map_rows(pairs: SourceMap, confidences: Sequence[float | None], source: Path) -> list[MapRow]:
    """The pieces of one Python file, as text for showing."""
    ours, theirs = pairs.source.files, pairs.target.files

    def text(file: SourceFile, lines: Sequence[int]) -> str:
        return "\n".join(f"{line}  {file.lines[line - 1].strip()[:MOST_LINE_LENGTH]}" for line in lines)

    return [
        (text(ours[x.source_file], x.source_lines), text(theirs[x.target_file], x.target_lines), confidence)
        for x, confidence in zip_longest(pairs.line_pieces, confidences)
        if ours[x.source_file].path == source
    ]


def _settled(structure: SourceMap, pins: Sequence[Pin]) -> set[Statement]:
    """The JavaScript statements that are headers of paired scopes, or that the user pinned."""
    headers = (structure.target.scopes[scope].header for scope in structure.scopes.values())
    settled = {structure.target.statements[header] for header in headers if header is not None}
    settled.update(item for piece in pinned_pieces(structure, pins).values() for item in piece.target)
    return {item for item in settled if item.id in structure.target_pieces}


def _sure(structure: SourceMap) -> set[Statement]:
    """The statements that closely match one of the Python's, and those that share their line."""
    close = (piece for piece in structure.pieces if piece.score >= SURE_SCORE)
    return {item for piece in close for item in piece.target if item.line in piece.target_anchor.lines}


def _offered(structure: SourceMap, window: Window, fixed: Sequence[bool], method: Method) -> list[list[int]]:
    """For an open slot beside the structure, only the numbers between those of its sure neighbours."""
    ours, theirs = window
    numbers = {item: number for number, item in enumerate(ours, 1)}
    pieces = (structure.target_pieces.get(item.id) for item in theirs)
    guesses = [numbers.get(piece.source_anchor) if piece else None for piece in pieces]
    sure = [guess if is_fixed else None for guess, is_fixed in zip(guesses, fixed, strict=True)]
    offered = []
    for index, guess in enumerate(guesses):
        low = next(filter(None, reversed(sure[: index + 1])), 1)
        high = next(filter(None, sure[index:]), len(ours))
        between = range(min(low, high), max(low, high) + 1)
        if method == "both" and guess and not fixed[index]:
            own = structure.target_pieces[theirs[index].id].source
            rivals = [n for n in between if ours[n - 1] not in own and _is_rival(theirs[index], own, ours[n - 1])]
            offered.append(sorted([guess, *rivals]))
        else:
            offered.append([low] if fixed[index] else list(between))
    return offered


def _is_rival(statement: Statement, guess: Sequence[Statement], other: Statement) -> bool:
    """Whether the variables speak more for the other Python statement than for the structure's guess.

    Small models are all but certain that each line takes the next number, so they are not asked where this says no.
    """

    def shared(items: Sequence[Statement]) -> tuple[int, int]:
        writes = {name for item in items for name in item.usage.writes}
        names = writes.union(*(item.usage.reads for item in items))
        usage = statement.usage
        return len(writes.intersection(usage.writes)), len(names & {*usage.reads, *usage.writes})

    return shared([other]) > shared(guess)


def windows_of(structure: SourceMap) -> Iterator[Window]:
    """Each pair of scopes with its headers. A long one is cut where the structure begins a piece."""
    for left, right in sorted(structure.scopes.items()):
        ours, theirs = _statements(structure.source, left), _statements(structure.target, right)
        # Modules may share a file, and then each has only its own statements.
        if structure.source.scopes[left].kind == "module" and len(structure.source.files) > 1:
            pieces = ((item, structure.target_pieces.get(item.id)) for item in theirs)
            theirs = [item for item, piece in pieces if piece and piece.source_anchor.scope == left]
        while ours and theirs:
            cut = _cut(structure, ours, theirs)
            yield ours[: cut[0]], theirs[: cut[1]]
            ours, theirs = ours[cut[0] :] or ours[-1:], theirs[cut[1] :]


def _statements(program: Program, scope: int) -> list[Statement]:
    header = program.scopes[scope].header
    return [*([] if header is None else [program.statements[header]]), *program.bodies[scope]]


def _cut(structure: SourceMap, ours: Sequence[Statement], theirs: Sequence[Statement]) -> tuple[int, int]:
    if max(len(ours), len(theirs)) > MOST_STATEMENTS:
        rows = {item: index for index, item in enumerate(ours[: MOST_STATEMENTS + 1])}
        for column in range(min(len(theirs) - 1, MOST_STATEMENTS), 0, -1):
            piece = structure.target_pieces.get(theirs[column].id)
            if piece and piece.target[0] is theirs[column] and (row := rows.get(piece.source[0])):
                return row, column
    return MOST_STATEMENTS, MOST_STATEMENTS


def lines_of(program: Program, statements: Sequence[Statement]) -> list[str]:
    """One line for each statement's head, indented by its depth."""
    lines = []
    for item in statements:
        depth = sum(1 for _ in program.ancestors(item)) + (item.scope != statements[0].scope)
        head = " ".join(program.head_source(item).split())[:MOST_LINE_LENGTH]
        lines.append("    " * min(depth, 8) + head)
    return lines


def _pieces(kept: Sequence[Piece], chosen: Mapping[Statement, tuple[Statement, float]]) -> tuple[Piece, ...]:
    members = {piece: [item for item in piece.target if item not in chosen] for piece in kept}
    owners = {item: piece for piece in kept for item in piece.source}
    for item, (origin, confidence) in chosen.items():
        piece = owners.setdefault(origin, Piece((origin,), (), origin, item, confidence))
        members.setdefault(piece, []).append(item)
    pieces = (
        replace(
            piece,
            target=tuple(sorted(items, key=lambda item: item.id)),
            target_anchor=next(item for item in chain([piece.target_anchor], items) if item in items),
        )
        for piece, items in members.items()
        if items
    )
    return tuple(sorted(pieces, key=lambda piece: piece.source_anchor.id))
