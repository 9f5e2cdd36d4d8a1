"""Giving the tests the port's floats in place of SOURCE's, to learn whether their assertions still hold."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Sequence
from typing import Any

from workbench_child.canonical import fields

# A float within this many times the port's error is the recorded one, changed by earlier substitutions.
_DRIFT_FACTOR = 1000


def _substitute_float(current: float, recorded: float, ported: float) -> float:
    """A call with random arguments has another result in each run, which gets the port's relative error."""
    if abs(current - recorded) <= _DRIFT_FACTOR * abs(ported - recorded):
        return ported
    return current * (ported / recorded) if recorded else current + ported


def _substitute(value: Any, path: Sequence[Any], recorded: float, ported: float) -> Any:
    """Return `value` with the float at `path` replaced, in place if it is mutable. Raises LookupError otherwise."""
    if not path:
        if type(value) is not float:
            raise LookupError(type(value).__name__)
        return _substitute_float(value, recorded, ported)
    step, rest = path[0], path[1:]
    if type(value) is complex:
        return complex(*_substitute([value.real, value.imag], path, recorded, ported))
    if type(step) is str:
        object.__setattr__(value, step, _substitute(fields(value)[step], rest, recorded, ported))
    elif isinstance(value, tuple):
        return tuple.__new__(type(value), _substitute(list(value), path, recorded, ported))
    elif isinstance(value, (list, deque, dict)):
        key = list(value)[step] if isinstance(value, dict) else step
        value[key] = _substitute(value[key], rest, recorded, ported)
    else:
        raise LookupError(type(value).__name__)
    return value


class Substitutions:
    def __init__(self, calls: list[dict[str, Any]]) -> None:
        """Each of `calls` has the `index` and `key` of a recorded call, and `substitutions` for its outcome."""
        self.calls = {tuple(call["key"]): call for call in calls}
        self.counts: Counter[tuple[str, str, str]] = Counter()
        self.applied: list[int] = []  # The indices of the calls whose substitutions all reached the tests.
        # A call's index, its immutable result, and the replacement that the test's expression is still to get.
        self.pending: tuple[int, Any, Any] | None = None

    def substitute_outcome(self, test: str, head: dict[str, Any], result: Any, arguments: list[Any]) -> None:
        """An outermost call has ended. `arguments` end with its receiver."""
        position = test, head["op"], head["name"]
        self.counts[position] += 1
        call = self.calls.get((*position, self.counts[position]))
        if call is None:
            return
        parts = {"result": result, "arguments": list(arguments)}
        try:
            for (part, *path), recorded, ported in call["substitutions"]:
                parts[part] = _substitute(parts[part], path, recorded, ported)
        except (LookupError, TypeError, AttributeError):
            return
        if parts["result"] is result:
            self.applied.append(call["index"])
        else:
            self.pending = call["index"], result, parts["result"]

    def substitute_expression(self, value: Any) -> Any:
        """Return what an expression of the tests gives in place of `value`."""
        pending, self.pending = self.pending, None
        if pending is None or pending[1] is not value:
            return value
        self.applied.append(pending[0])
        return pending[2]
