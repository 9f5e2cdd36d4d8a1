"""The source map of two programs, made from their structure and tokens."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from workbench.mapping.memo import Alignments
from workbench.mapping.scopes import pair_scopes
from workbench.mapping.statements import Piece
from workbench.syntax.outline import Program, Scope, Statement
from workbench.syntax.program import javascript_files, javascript_program, python_files, python_program
from workbench.syntax.words import plain_name

HEADER_SCORE = 1.5
_OPTIONS = re.compile(r"(opt_)?(options?|opts|config|settings)(_\w*|[A-Z]\w*)?$")  # It holds several of the parameters.


@dataclass(frozen=True)
class LinePiece:
    """A piece in whole lines. No line is in two of them."""

    source_file: int
    source_lines: tuple[int, ...]
    target_file: int
    target_lines: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class SourceMap:
    source: Program
    target: Program
    scopes: Mapping[int, int]  # Python scope to JavaScript scope.
    pieces: tuple[Piece, ...]
    renames: Mapping[int, Mapping[str, str]]  # For each Python scope, JavaScript name to Python name.

    @cached_property
    def source_pieces(self) -> dict[int, Piece]:
        return {statement.id: piece for piece in self.pieces for statement in piece.source}

    @cached_property
    def target_pieces(self) -> dict[int, Piece]:
        return {statement.id: piece for piece in self.pieces for statement in piece.target}

    @cached_property
    def line_pieces(self) -> list[LinePiece]:
        """The pieces, merged where they share a line, in the order of the JavaScript."""
        leader = list(range(len(self.pieces)))

        def find(number: int) -> int:
            while leader[number] != number:
                leader[number] = leader[leader[number]]
                number = leader[number]
            return number

        first: dict[tuple[int, int, int], int] = {}
        for number, piece in enumerate(self.pieces):
            for side, statements in enumerate((piece.source, piece.target)):
                for place in ((side, item.file, line) for item in statements for line in item.lines):
                    leader[find(first.setdefault(place, number))] = find(number)
        groups: dict[int, list[Piece]] = {}
        for number, piece in enumerate(self.pieces):
            groups.setdefault(find(number), []).append(piece)
        merged = [
            LinePiece(
                *_lines([item for piece in group for item in piece.source]),
                *_lines([item for piece in group for item in piece.target]),
            )
            for group in groups.values()
        ]
        return sorted(merged, key=lambda piece: (piece.target_file, piece.target_lines))

    def pieces_json(self, name: Callable[[Path], str] = str) -> list[dict[str, object]]:
        return [
            {
                "source_file": name(self.source.files[piece.source_file].path),
                "source_lines": piece.source_lines,
                "target_file": name(self.target.files[piece.target_file].path),
                "target_lines": piece.target_lines,
            }
            for piece in self.line_pieces
        ]


def _lines(statements: list[Statement]) -> tuple[int, tuple[int, ...]]:
    file = statements[0].file
    return file, tuple(sorted({line for item in statements if item.file == file for line in item.lines}))


def map_files(source: Path, target: Path, names: Mapping[str, str] | None = None) -> SourceMap:
    """The source map of a Python file or package and its port. Runs neither."""
    python = python_program(source, python_files(source))
    return build_map(python, javascript_program(target, javascript_files(target, python.files)), names)


def build_map(
    source: Program, target: Program, names: Mapping[str, str] | None = None, alignments: Alignments | None = None
) -> SourceMap:
    """`names` gives the JavaScript name for Python functions, classes and variables that the user paired."""
    names, alignments = names or {}, alignments or Alignments()
    scopes = pair_scopes(source, target, names)
    headers = [
        (source.statements[left], target.statements[right])
        for pair in scopes.items()
        if (left := source.scopes[pair[0]].header) is not None and (right := target.scopes[pair[1]].header) is not None
    ]
    pieces = [Piece((left,), (right,), left, right, HEADER_SCORE) for left, right in headers]
    placed = {left.id for left, _ in headers}, {right.id for _, right in headers}
    chosen = {new: old for old, new in names.items()}
    renames: dict[int, Mapping[str, str]] = {}
    for left_id, right_id in sorted(scopes.items()):
        left_scope, right_scope = source.scopes[left_id], target.scopes[right_id]
        if left_scope.file in source.unparsed or right_scope.file in target.unparsed:
            sides = _whole_file(source, left_scope), _whole_file(target, right_scope)
        else:
            sides = source.bodies[left_id], target.bodies[right_id]
        unplaced = [[item for item in sides[side] if item.id not in placed[side]] for side in (0, 1)]
        inherited = renames.get(left_scope.parent or 0, {}) if left_scope.parent is not None else {}
        known = {**inherited, **_renamed_parameters(left_scope, right_scope), **chosen}
        found, renames[left_id] = alignments.align((source, target), (unplaced[0], unplaced[1]), known)
        if left_scope.kind == "module" and len(source.files) > 1:
            # Modules may share a file, so none may claim the statements around its own.
            found = [_anchors_only(piece) for piece in found if piece.score > 0.4]
        placed[1].update(item.id for piece in found for item in piece.target)
        pieces += found
    pieces.sort(key=lambda piece: piece.source_anchor.id)
    return SourceMap(source, target, scopes, tuple(pieces), renames)


def _whole_file(program: Program, scope: Scope) -> list[Statement]:
    return [statement for statement in program.statements if statement.file == scope.file]


def _anchors_only(piece: Piece) -> Piece:
    return Piece(piece.source, (piece.target_anchor,), piece.source_anchor, piece.target_anchor, piece.score)


def _renamed_parameters(left: Scope, right: Scope) -> dict[str, str]:
    old, new = set(map(plain_name, left.parameters)), set(map(plain_name, right.parameters))
    return {
        theirs: ours
        for ours, theirs in zip(left.parameters, right.parameters, strict=False)
        if plain_name(ours) not in new and plain_name(theirs) not in old
        if not _OPTIONS.match(theirs) or ours not in left.defaults or _OPTIONS.match(ours)
    }
