"""Alignments kept from an earlier map, so that after an edit only the edited functions are aligned again."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from workbench import __version__
from workbench.mapping.statements import Alignment, Piece
from workbench.syntax.outline import Program, Statement

Sides = tuple[Sequence[Statement], Sequence[Statement]]


class Alignments:
    """Known by everything that an alignment depends on, and by no line number. `current` is plain JSON data."""

    def __init__(self, earlier: Mapping[str, Any] | None = None) -> None:
        self.earlier = earlier or {}
        self.current: dict[str, Any] = {}
        self.remade = 0

    def align(
        self, programs: tuple[Program, Program], sides: Sides, renames: Mapping[str, str]
    ) -> tuple[list[Piece], Mapping[str, str]]:
        key = hashlib.sha256(ascii((__version__, *map(_shape, sides), sorted(renames.items()))).encode()).hexdigest()[
            :32
        ]
        if key not in self.current:
            self.current[key] = self.earlier.get(key) or self._made(programs, sides, renames)
        ours, theirs = sides
        pieces = [
            Piece(tuple(ours[i] for i in left), tuple(theirs[j] for j in right), ours[first], theirs[second], score)
            for left, right, first, second, score in self.current[key]["pieces"]
        ]
        return pieces, self.current[key]["renames"]

    def _made(self, programs: tuple[Program, Program], sides: Sides, renames: Mapping[str, str]) -> dict[str, Any]:
        self.remade += 1
        alignment = Alignment(programs, sides, renames)
        at = {statement: index for side in sides for index, statement in enumerate(side)}
        pieces = [
            [
                [at[s] for s in piece.source],
                [at[s] for s in piece.target],
                at[piece.source_anchor],
                at[piece.target_anchor],
                piece.score,
            ]
            for piece in alignment.pieces()
        ]
        return {"pieces": pieces, "renames": alignment.renames}


def _shape(statements: Sequence[Statement]) -> list[object]:
    at: dict[int | None, int] = {statement.id: index for index, statement in enumerate(statements)}
    uses = ((sorted(item.usage.reads), list(item.usage.writes), sorted(item.usage.calls)) for item in statements)
    return [*((item.kind, item.words, at.get(item.parent), item.inline) for item in statements), *uses]
