"""The parity table of a report."""

from dataclasses import dataclass
from typing import Literal

ParityKind = Literal["function", "class", "method", "constant", "parameter", "default"]
ParityState = Literal["ported", "missing", "stub", "differs"]


@dataclass(frozen=True)
class ParityEntry:
    module: str
    name: str  # Such as `Cart.add`, or `Cart.add(count)` for a parameter or its default.
    kind: ParityKind
    state: ParityState
    detail: str | None = None  # Both values of a default that differs.
