"""Stack depth for walking and compiling a syntax tree."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Each `elif`, operator or method call of a chain is one level of the tree, and a walk takes several frames for it.
TREE_FRAMES = 16_000


@contextmanager
def raise_recursion_limit() -> Iterator[None]:
    """The user's code must run outside of it, under its own limit."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + TREE_FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
