"""The runs of lines that an editor can fold away. Lines count from 1, and the first of a run stays in sight."""

import re
from collections.abc import Iterator, Sequence

_DOCSTRING = re.compile(r"""(?:\A(?:\s*#.*\n)*\s*|:[ \t]*(?:#.*)?\n\s*)[rRuU]?(?P<text>(\"\"\"|''')[\s\S]*?\2)""")
_DOC_COMMENT = re.compile(r"^[ \t]*(?P<text>/\*\*[\s\S]*?\*/)", re.MULTILINE)


def documentation(text: str, *, python: bool) -> Iterator[range]:
    """The docstrings, or the `/** */` comments, that have more than two lines."""
    line, done = 1, 0
    for found in (_DOCSTRING if python else _DOC_COMMENT).finditer(text):
        start, end = found.span("text")
        line, done = line + text.count("\n", done, start), start
        # Code that follows on the last line must stay in sight.
        if (more := text.count("\n", start, end)) > 1 and not text[end : end + 200].partition("\n")[0].strip():
            yield range(line, line + more + 1)


def _depth(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def block_at(lines: Sequence[str], line: int) -> range | None:
    """The line with all that is indented under it."""
    depth, last = _depth(lines[line - 1]), line
    for number in range(line + 1, len(lines) + 1) if lines[line - 1].strip() else ():
        text = lines[number - 1].strip()
        if text and _depth(lines[number - 1]) <= depth and not (text.startswith(")") and text.endswith((":", "{"))):
            break
        last = number if text else last
    return range(line, last + 1) if last > line else None


def foldable_at(text: str, line: int, *, python: bool) -> range | None:
    """The documentation that the line is in, or the block that it opens, or else the block that it is in."""
    lines = text.split("\n")
    if found := next((run for run in documentation(text, python=python) if line in run), None):
        return found
    blocks = (block_at(lines, first) for first in range(line, 0, -1))
    return next((block for block in blocks if block and line in block), None)
