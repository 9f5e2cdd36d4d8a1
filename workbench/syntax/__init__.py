"""Source files of both languages: their text, statements, scopes and tokens."""

import sys

# Each `elif`, operator or method call of a chain is one level of a tree, and a walk takes a dozen frames for it.
# Every command reads its trees through this package. CPython guards the C stack by itself.
RECURSION_LIMIT = 50_000
sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
