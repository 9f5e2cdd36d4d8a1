"""A three-way merge of texts, line by line."""

from collections.abc import Sequence
from difflib import SequenceMatcher

_Edit = tuple[int, int, tuple[str, ...]]  # Lines of the base, and what replaces them.


def _edits(base: Sequence[str], other: Sequence[str]) -> set[_Edit]:
    changes = SequenceMatcher(None, base, other, autojunk=False).get_opcodes()
    return {(start, end, tuple(other[first:last])) for tag, start, end, first, last in changes if tag != "equal"}


def merge_lines(base: str, mine: str, theirs: str) -> str | None:
    """None if both sides change one line, or one adds lines where the other changes or adds some."""
    if base in (mine, theirs) or mine == theirs:
        return theirs if base == mine else mine
    lines, merged, done, after_insertion = base.split("\n"), list[str](), -1, False
    for start, end, new in sorted(_edits(lines, mine.split("\n")) | _edits(lines, theirs.split("\n"))):
        if start < done or (start == done and (after_insertion or start == end)):
            return None
        merged += [*lines[max(done, 0) : start], *new]
        done, after_insertion = end, start == end
    return "\n".join([*merged, *lines[max(done, 0) :]])
