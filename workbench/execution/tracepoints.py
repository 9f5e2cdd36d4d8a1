"""Tracepoints: the places where both programs, if they are the same, pass in the same order with the same values."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from workbench.execution.variables import Pairing, Variable
from workbench.mapping.sequences import increasing
from workbench.mapping.source_map import SourceMap
from workbench.mapping.statements import Piece
from workbench.syntax.outline import PRINTED, RESULT, Program, Scope, Statement

# The first points are the tracers' own signals: a call begins, it ends, or its trace is cut short.
BEGIN, END, CUT = range(3)
# Top-level code is often arranged differently, so only clearly matching statements there are traced.
MIN_MODULE_SCORE = 0.6

PointKind = Literal["entry", "before", "iteration", "after", "exit"]


@dataclass(frozen=True, eq=False)
class Point:
    id: int
    kind: PointKind
    scope: Scope
    piece: Piece | None  # None at a function's entry and exit.
    statements: tuple[Statement, Statement]  # Where the probes go, in the Python and in the JavaScript.
    variables: tuple[Variable, ...]


@dataclass(frozen=True, eq=False)
class TracePlan:
    """Ids ascend through each function's text, so the points inside a statement are a range."""

    source_map: SourceMap
    points: Mapping[int, Point] = field(default_factory=dict)
    variables: Mapping[int, Mapping[str, Variable]] = field(default_factory=dict)  # By Python scope and name.

    def with_all_variables(self, wanted: Iterable[Point]) -> TracePlan:
        """A plan of those points alone, each holding every variable of its scope."""
        points = {}
        for point in wanted:
            held = (variable for variable in self.variables[point.scope.id].values() if variable.python != RESULT)
            points[point.id] = replace(point, variables=_ordered(held))
        return replace(self, points=points)

    def reads(self, piece: Piece) -> tuple[Variable, ...]:
        """The variables that both sides of the piece read."""
        variables = self.variables.get(piece.source_anchor.scope, {})
        theirs = {name for statement in piece.target for name in statement.usage.reads}
        ours = {name for statement in piece.source for name in statement.usage.reads} - {PRINTED}
        return _ordered(variables[name] for name in ours if name in variables and variables[name].javascript in theirs)


class _Draft(NamedTuple):
    kind: PointKind
    piece: Piece
    statements: tuple[Statement, Statement]
    variables: tuple[Variable, ...]


def plan_points(source_map: SourceMap, ignored: Collection[str] = ()) -> TracePlan:
    source, target = source_map.source, source_map.target
    pairing = Pairing(source_map, ignored)
    points: dict[int, Point] = {}
    variables: dict[int, Mapping[str, Variable]] = {}
    plan = TracePlan(source_map, points, variables)
    pieces: dict[int, list[Piece]] = {}
    for piece in source_map.pieces:
        pieces.setdefault(piece.source_anchor.scope, []).append(piece)

    def add(
        kind: PointKind, scope: Scope, piece: Piece | None, at: tuple[Statement, Statement], held: Iterable[Variable]
    ) -> None:
        number = CUT + 1 + len(points)
        points[number] = Point(number, kind, scope, piece, at, _ordered(held))

    for left, right in sorted(source_map.scopes.items()):
        scope, other = source.scopes[left], target.scopes[right]
        if scope.kind == "class" or scope.file in source.unparsed or other.file in target.unparsed:
            continue
        paired = variables[left] = pairing.variables(scope)
        own = [piece for piece in pieces.get(left, []) if piece.target_anchor.scope == right]
        if scope.header is None or other.header is None:
            own = [piece for piece in own if piece.score >= MIN_MODULE_SCORE]
            headers = None
        else:
            headers = source.statements[scope.header], target.statements[other.header]
            parameters = (paired[name] for name in scope.parameters if name in paired)
            add(
                "entry",
                scope,
                None,
                headers,
                (v for v in parameters if not _is_defaulted_later(target, scope, other, v)),
            )
        for draft in _in_common_order(source_map, [draft for piece in own for draft in _drafts(plan, piece)]):
            add(draft.kind, scope, draft.piece, draft.statements, draft.variables)
        if headers and scope.lazy == other.lazy:
            add("exit", scope, None, headers, _handed_back(source.bodies[left], target.bodies[right], scope, paired))
    return plan


def _is_defaulted_later(target: Program, scope: Scope, counterpart: Scope, parameter: Variable) -> bool:
    """Return whether the port applies Python's default for `parameter` in its body, and so lacks it at the entry."""
    if parameter.python not in scope.defaults or parameter.javascript in counterpart.defaults:
        return False
    name = re.escape(parameter.javascript)
    fallback = re.compile(rf"typeof {name}\b|\b{name} *(\?\?|\|\||[!=]==? *(undefined|null|void)\b)|!{name}\b")
    return any(fallback.search(target.text(statement)) for statement in target.bodies[counterpart.id])


def _ordered(variables: Iterable[Variable]) -> tuple[Variable, ...]:
    return tuple(sorted(set(variables), key=lambda variable: variable.slot))


def _handed_back(
    ours: list[Statement], theirs: list[Statement], scope: Scope, paired: Mapping[str, Variable]
) -> Iterator[Variable]:
    """The result, and the fields and the parameters' contents that the function may have changed."""
    rebound = {name for statement in ours for name, depth in statement.usage.writes.items() if not depth}
    if RESULT in paired:
        yield paired[RESULT]
    for variable in changed_by(ours, theirs, paired):
        if variable.python[0] == "." or (variable.python in scope.parameters and variable.python not in rebound):
            yield variable


def _drafts(plan: TracePlan, piece: Piece) -> Iterator[_Draft]:
    source, target = plan.source_map.source, plan.source_map.target
    runs = _run(source, piece.source, piece.source_anchor), _run(target, piece.target, piece.target_anchor)
    if not runs[0] or not runs[1] or not _repeat_alike(plan.source_map, runs[0][0], runs[1][0]):
        return
    variables = plan.variables[piece.source_anchor.scope]
    yield _Draft("before", piece, (runs[0][0], runs[1][0]), plan.reads(piece))
    anchors = piece.source_anchor, piece.target_anchor
    if _is_paired_loop(piece) and anchors[0] in runs[0] and anchors[1] in runs[1]:
        # One Python loop may have become several, nested; it is the innermost that repeats the body.
        loops = [item for item in target.subtree(anchors[1]) if item.kind == "loop" and item in piece.target]
        loops = [item for item in loops if item is anchors[1] or _holds_other_pieces(plan.source_map, item, piece)]
        written = {name for item in loops for name in item.usage.writes}
        counters = [variables[name] for name in anchors[0].usage.writes if name in variables]
        yield _Draft(
            "iteration", piece, (anchors[0], loops[-1]), _ordered(v for v in counters if v.javascript in written)
        )
    last = runs[0][-1], runs[1][-1]
    # The port has a loop's `else` after the loop, so the two do not end at the same moment.
    has_else = last[0].kind == "loop" and any(
        item.kind == "else" and item.parent == last[0].id for item in source.subtree(last[0])
    )
    leaves = any(item.kind in ("return", "throw", "break", "continue") or "yield" in item.words for item in last)
    if not leaves and not has_else:
        ours = [nested for item in runs[0] for nested in source.subtree(item)]
        theirs = [nested for item in runs[1] for nested in target.subtree(item)]
        yield _Draft("after", piece, last, changed_by(ours, theirs, variables))


def changed_by(
    ours: list[Statement], theirs: list[Statement], variables: Mapping[str, Variable]
) -> tuple[Variable, ...]:
    """What either side's statements may change. A loop leaves its counter differently in the two languages."""
    written = [{name for item in side for name in item.usage.writes} for side in (ours, theirs)]
    counters = [{name for item in side if item.kind == "loop" for name in item.usage.writes} for side in (ours, theirs)]
    written[0].update(name for item in ours for name in item.usage.lends)
    return _ordered(
        variable
        for variable in variables.values()
        if (variable.python in written[0] or variable.javascript in written[1])
        and variable.python not in counters[0]
        and (variable.javascript not in counters[1] or variable.python in written[0])
    )


def _run(program: Program, members: tuple[Statement, ...], anchor: Statement) -> list[Statement]:
    """The piece's consecutive sibling statements around its anchor, which the probes will enclose."""
    root = anchor
    for outer in program.ancestors(anchor):
        if outer not in members:
            break
        root = outer
    if not root.runs:
        return []
    siblings = [item for item in members if item.parent == root.parent and item.runs and item.inline == root.inline]
    low = high = siblings.index(root)
    while low > 0 and program.last_descendant[siblings[low - 1].id] + 1 == siblings[low].id:
        low -= 1
    while high + 1 < len(siblings) and program.last_descendant[siblings[high].id] + 1 == siblings[high + 1].id:
        high += 1
    return siblings[low : high + 1]


def _is_paired_loop(piece: Piece) -> bool:
    return piece.source_anchor.kind == piece.target_anchor.kind == "loop"


def _repeat_alike(source_map: SourceMap, ours: Statement, theirs: Statement) -> bool:
    """Whether the same loops are around both. A statement with others in it holds a callback, and so repeats them."""
    repeaters = ("loop", "simple", "return", "throw")
    around = [outer for outer in source_map.source.ancestors(ours) if outer.kind in repeaters]
    pieces = [source_map.source_pieces.get(outer.id) for outer in around]
    others = [
        source_map.target_pieces.get(outer.id)
        for outer in source_map.target.ancestors(theirs)
        if outer.kind in repeaters
    ]
    paired = all(
        piece and piece.source_anchor is outer and _is_paired_loop(piece)
        for piece, outer in zip(pieces, around, strict=True)
    )
    return paired and pieces == list(dict.fromkeys(others))


def _holds_other_pieces(source_map: SourceMap, loop: Statement, piece: Piece) -> bool:
    return any(source_map.target_pieces.get(item.id, piece) is not piece for item in source_map.target.subtree(loop))


def _in_common_order(source_map: SourceMap, drafts: list[_Draft]) -> list[_Draft]:
    """The most points that stand in the same order in both texts."""

    def place(draft: _Draft, side: int) -> tuple[int, ...]:
        statement = draft.statements[side]
        if draft.kind == "after":
            return (source_map.source, source_map.target)[side].last_descendant[statement.id], 2, -statement.id
        return statement.id, draft.kind == "iteration", 0

    drafts = sorted(drafts, key=lambda draft: place(draft, 0))
    ranks = {index: rank for rank, index in enumerate(sorted(range(len(drafts)), key=lambda at: place(drafts[at], 1)))}
    return [drafts[index] for index, _ in increasing(sorted(ranks.items()))]
