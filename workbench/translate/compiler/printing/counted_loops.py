"""Recognising a loop over a `range` that JavaScript can count itself."""

from dataclasses import dataclass

from workbench.translate.compiler.inference.lattice import get_type
from workbench.translate.compiler.tree import Const, Expression, ForOf, Op, Var


@dataclass(frozen=True)
class CountedLoop:
    start: Expression
    stop: Expression
    step: int
    has_fixed_stop: bool  # `stop` can be evaluated again at each iteration.


def find_counted_loop(loop: ForOf) -> CountedLoop | None:
    """Return the bounds of `loop`, if its variable is its own, is never assigned, and stays a safe integer."""
    match loop:
        case ForOf(Var(), Op("range", [stop]), keyword="const", is_async=False):
            start: Expression = Const(0)
            step = 1
        case ForOf(Var(), Op("range", [start, stop]), keyword="const", is_async=False):
            step = 1
        case ForOf(Var(), Op("range", [start, stop, Const(int(step))]), keyword="const", is_async=False) if step:
            pass
        case _:
            return None
    is_small = [isinstance(bound, Const) or get_type(bound).is_small for bound in (start, stop)]
    bounds = (
        type(bound.value) is int if isinstance(bound, Const) else get_type(bound).is_only("int")
        for bound in (start, stop)
    )
    if not (all(bounds) and is_small[0] and get_type(loop.target).is_small):
        return None
    if not is_small[1]:
        return CountedLoop(start, Op("requireInt", [stop]), step, has_fixed_stop=False)
    is_fixed = isinstance(stop, Var) and len(stop.variable.definitions) == 1 and not stop.variable.is_global
    return CountedLoop(start, stop, step, has_fixed_stop=is_fixed or isinstance(stop, Const))
