"""Aligning the statements of one pair of scopes into pieces."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.mapping.sequences import MAX_TABLE, align
from workbench.mapping.similarity import Features, features, similarity
from workbench.syntax.outline import Program, Statement
from workbench.syntax.words import plain_name

# How alike two statements must be to be paired out of order.
MIN_MOVED = 0.75
# A statement this far from every paired one has no counterpart, rather than being a part of one.
MAX_SPLIT = 40


@dataclass(frozen=True, eq=False)
class Piece:
    """TransMap's atomic piece: statements that do the same work. The anchors are its most alike pair."""

    source: tuple[Statement, ...]
    target: tuple[Statement, ...]
    source_anchor: Statement
    target_anchor: Statement
    score: float


class Alignment:
    """Aligns two lists of statements; `renames` then holds the Python name of each renamed JavaScript variable."""

    def __init__(
        self,
        programs: tuple[Program, Program],
        statements: tuple[Sequence[Statement], Sequence[Statement]],
        renames: Mapping[str, str],
    ) -> None:
        self.programs, self.statements = programs, statements
        self.renames = dict(renames)
        self.left = [features(programs[0], item, {}) for item in statements[0]]
        self._match()
        if learned := self._learn_renames():
            self.renames.update(learned)
            self._match()
            self.renames.update(self._learn_renames())

    def _match(self) -> None:
        plain = {plain_name(new.lstrip(".")): plain_name(old.lstrip(".")) for new, old in self.renames.items()}
        self.right = [features(self.programs[1], item, plain) for item in self.statements[1]]
        self.pairs = dict(align(self.left, self.right))
        self._match_moved()
        self._follow_bodies()

    def _match_moved(self) -> None:
        """Pairs statements out of order where that is clearly better than what each has."""
        scores = {i: similarity(self.left[i], self.right[j]) for i, j in self.pairs.items()}
        owners = {j: i for i, j in self.pairs.items()}
        left = [i for i in range(len(self.left)) if scores.get(i, 0) < MIN_MOVED and len(self.left[i].words) > 1]
        right = [j for j in range(len(self.right)) if scores.get(owners.get(j, -1), 0) < MIN_MOVED]
        if len(left) * len(right) > MAX_TABLE:
            return
        moves = [(similarity(self.left[i], self.right[j]), i, j) for i in left for j in right]
        for score, i, j in sorted(moves, key=lambda move: (-move[0], abs(move[1] - move[2]))):
            if score < MIN_MOVED:
                break
            if score > max(scores.get(i, 0), scores.get(owners.get(j, -1), 0)) + 0.3:
                if j in owners:
                    del self.pairs[owners[j]], scores[owners[j]]
                owners.pop(self.pairs.get(i, -1), None)
                self.pairs[i], owners[j], scores[i] = j, i, score

    def _follow_bodies(self) -> None:
        """Headers look alike, so a loop or condition goes with the one that holds its body's counterparts."""
        source, target = self.programs
        rows = {item.id: index for index, item in enumerate(self.statements[0])}
        columns = {item.id: index for index, item in enumerate(self.statements[1])}
        taken = set(self.pairs.values())
        for i, statement in reversed(list(enumerate(self.statements[0]))):
            if statement.kind not in ("loop", "if"):
                continue
            inner = [
                rows[item.id] for item in source.subtree(statement)[1:MAX_SPLIT] if rows.get(item.id) in self.pairs
            ]
            around = [
                [columns.get(outer.id) for outer in target.ancestors(self.statements[1][self.pairs[at]])]
                for at in inner
            ]
            if around and not any(self.pairs.get(i, -1) in chain for chain in around):
                common = [
                    j for j in around[0] if j is not None and j not in taken and all(j in chain for chain in around)
                ]
                if fitting := [j for j in common if self.statements[1][j].kind == statement.kind]:
                    taken.discard(self.pairs.get(i, -1))
                    self.pairs[i] = fitting[0]
                    taken.add(fitting[0])

    def _learn_renames(self) -> dict[str, str]:
        """Variables that only one side has, and that paired statements write in the same position."""
        known = [
            {plain_name(name) for item in side for name in (*item.usage.writes, *item.usage.reads)}
            for side in self.statements
        ]
        known[1].update(map(plain_name, self.renames.values()))
        votes: Counter[tuple[str, str]] = Counter()
        for i, j in self.pairs.items():
            python, javascript = self.statements[0][i], self.statements[1][j]
            old = [name for name in python.usage.writes if plain_name(name) not in known[1] and name != "_"]
            new = [name for name in javascript.usage.writes if plain_name(name) not in known[0]]
            # `for x in xs` against `for (i = 0; …)` writes an item on one side and an index on the other.
            counted = ("+=" in javascript.words or "-=" in javascript.words) and javascript.kind == "loop"
            if (
                python.kind == javascript.kind
                and len(old) == len(new)
                and counted == ("range" in python.usage.calls and python.kind == "loop")
            ):
                votes.update(
                    pair for pair in zip(new, old, strict=True) if pair[0].isidentifier() == pair[1].isidentifier()
                )
        learned: dict[str, str] = {}
        for (new_name, old_name), _ in votes.most_common():
            if new_name not in learned and new_name not in self.renames and old_name not in learned.values():
                learned[new_name] = old_name
        return learned

    def pieces(self) -> list[Piece]:
        anchors = sorted(self.pairs.items())
        left = _attach(self.left, {i: n for n, (i, _) in enumerate(anchors)}, [self.right[j] for _, j in anchors], True)
        right = _attach(
            self.right, {j: n for n, (_, j) in enumerate(anchors)}, [self.left[i] for i, _ in anchors], False
        )
        return [
            Piece(
                tuple(left[number]),
                tuple(right[number]),
                self.left[i].statement,
                self.right[j].statement,
                similarity(self.left[i], self.right[j]),
            )
            for number, (i, j) in enumerate(anchors)
        ]


def _attach(
    side: list[Features], anchored: dict[int, int], partners: list[Features], strict: bool
) -> list[list[Statement]]:
    """Each piece's statements on one side: its anchor, and the unpaired neighbours that were split from it.

    With `strict`, a statement that shares no word with a neighbouring piece joins none.
    """
    owner = dict(anchored)
    gap: list[int] = []
    for index in [*range(len(side)), len(side)]:
        if index < len(side) and index not in anchored:
            gap.append(index)
            continue
        if 0 < len(gap) <= MAX_SPLIT:
            neighbours = [at if at in anchored else None for at in (gap[0] - 1, index)]
            pulls = [
                [_pull(side[at], side[near], partners[anchored[near]], strict) for at in gap]
                if near is not None
                else [-1.0] * len(gap)
                for near in neighbours
            ]
            cuts = [cut for cut in range(len(gap), -1, -1) if _can_cut(side, gap, cut)]
            cut = max(cuts, key=lambda cut: sum(pulls[0][:cut]) + sum(pulls[1][cut:]))
            for position, at in enumerate(gap):
                choice = position >= cut
                near = neighbours[choice]
                if near is not None and (pulls[choice][position] > 0 or not strict):
                    owner[at] = anchored[near]
        gap = []
    members: list[list[Statement]] = [[] for _ in partners]
    for index in sorted(owner):
        members[owner[index]].append(side[index].statement)
    return members


def _can_cut(side: list[Features], gap: list[int], cut: int) -> bool:
    """An unpaired compound statement stays with its body."""
    if cut in (0, len(gap)):
        return True
    return side[gap[cut]].statement.parent not in {side[at].statement.id for at in gap[:cut]}


def _pull(item: Features, anchor: Features, partner: Features, strict: bool) -> float:
    """How strongly an unpaired statement belongs with the piece whose anchors are given."""
    statement = item.statement
    if strict and statement.kind in ("import", "declare"):
        return 0.0
    wanted = {word for word, _ in partner.words}
    missing = wanted - {word for word, _ in anchor.words}
    words = {word for word, _ in item.words if word[0].isalnum() or word[0] in "'_"}
    pull = (len(words & missing) + 0.4 * len(words & wanted)) / (len(words) + 1)
    pull += (
        2 if item.written & partner.written and (statement.kind != "loop" or partner.statement.kind == "loop") else 0
    )
    feeds = statement.id < anchor.statement.id and not anchor.statement.usage.reads.isdisjoint(statement.usage.writes)
    pull += 0.3 if feeds else 0
    unfolded = statement.parent == anchor.statement.id and (
        partner.statement.kind != anchor.statement.kind or statement.inline
    )
    if unfolded or anchor.statement.parent == statement.id:
        pull += 1.0
    elif item.depth < anchor.depth and statement.id > anchor.statement.id:
        pull -= 0.2
    return pull
