"""The lines that an edit changes."""

import difflib
from collections.abc import Iterator, Sequence

Hunk = tuple[range, list[str]]


def changed_lines(old: str, new: str) -> list[Hunk]:
    """Each run of old lines, from 1, with the lines that take its place."""
    before, after = old.split("\n"), new.split("\n")
    head = next((at for at, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]), 0)
    tail = next(
        (
            at
            for at, pair in enumerate(zip(before[head:][::-1], after[head:][::-1], strict=False))
            if pair[0] != pair[1]
        ),
        0,
    )
    before, after = before[head : len(before) - tail], after[head : len(after) - tail]
    found = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [(range(head + a + 1, head + b + 1), after[c:d]) for tag, a, b, c, d in found if tag != "equal"]


def size_of(old: str, new: str) -> int:
    return sum(max(len(lines), len(replacement)) for lines, replacement in changed_lines(old, new))


def new_lines(old: str, new: str) -> Iterator[str]:
    return (line for _, lines in changed_lines(old, new) for line in lines)


def hunks_of(old: str, new: str) -> list[Hunk]:
    """Line by line, where as many lines come as go."""
    hunks: list[Hunk] = []
    for lines, replacement in changed_lines(old, new):
        if len(lines) == len(replacement):
            hunks += ((range(line, line + 1), [text]) for line, text in zip(lines, replacement, strict=True))
        else:
            hunks.append((lines, replacement))
    return hunks


def patched(text: str, hunks: Sequence[Hunk]) -> str:
    lines = text.split("\n")
    for old, replacement in reversed(hunks):
        lines[old.start - 1 : old.stop - 1] = replacement
    return "\n".join(lines)


def touches(old: str, new: str, protected: set[int]) -> bool:
    """An insertion touches them if it goes between two."""
    return any(
        not protected.isdisjoint(lines) if lines else {lines.start - 1, lines.start} <= protected
        for lines, _ in changed_lines(old, new)
    )
