"""Indenting as one types, in the file's own style."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtGui import QTextBlock, QTextCursor

from workbench.gui.widgets.qt_text import before_cursor

_KEEP = QTextCursor.MoveMode.KeepAnchor
_SAMPLE_LINES = 200
_OPENS = {True: re.compile(r"[^#]*[:(\[{]\s*(#.*)?$"), False: re.compile(r"(?!\s*//).*([(\[{]|=>)\s*(//.*)?$")}
_LEAVES = re.compile(r"\s*(return|raise|pass|break|continue)\b")


def margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def is_in_margin(cursor: QTextCursor) -> bool:
    before = before_cursor(cursor)
    return bool(before) and before == margin(before) and not cursor.hasSelection()


def selected_blocks(cursor: QTextCursor) -> list[QTextBlock]:
    """Without a last line that the selection only touches."""
    document = cursor.document()
    first, last = (document.findBlock(at).blockNumber() for at in (cursor.selectionStart(), cursor.selectionEnd() - 1))
    return [document.findBlockByNumber(number) for number in range(first, max(first, last) + 1)]


def _step(cursor: QTextCursor, *, python: bool) -> str:
    """The commonest step from one line's margin to the next's."""
    document, steps, last = cursor.document(), Counter[str](), ""
    for number in range(min(document.blockCount(), _SAMPLE_LINES)):
        if (line := document.findBlockByNumber(number).text()).strip():
            now = margin(line)
            steps.update([now[len(last) :]] if now.startswith(last) and now[len(last) :] not in ("", " ") else [])
            last = now
    return max(steps, key=steps.__getitem__, default=" " * (4 if python else 2))


@contextmanager
def one_edit(cursor: QTextCursor) -> Iterator[None]:
    cursor.beginEditBlock()
    try:
        yield
    finally:
        cursor.endEditBlock()


def new_line(cursor: QTextCursor, *, python: bool) -> None:
    with one_edit(cursor):
        cursor.removeSelectedText()
        before = before_cursor(cursor)
        indent, after = margin(before), cursor.block().text()[len(before) :]
        if _OPENS[python].match(before[-500:]):
            cursor.insertText("\n" + indent + _step(cursor, python=python))
            if after[:1] in (")", "]", "}"):
                position = cursor.position()
                cursor.insertText("\n" + indent)
                cursor.setPosition(position)
        elif python and _LEAVES.match(before):
            cursor.insertText("\n" + indent.removesuffix(_step(cursor, python=python)))
        else:
            cursor.insertText("\n" + indent)


def tab(cursor: QTextCursor, *, python: bool, back: bool) -> None:
    if back or cursor.hasSelection():
        shift_lines(cursor, python=python, back=back)
    else:
        step = _step(cursor, python=python)
        cursor.insertText(step[cursor.positionInBlock() % len(step) :])


def shift_lines(cursor: QTextCursor, *, python: bool, back: bool) -> None:
    step, blocks = _step(cursor, python=python), selected_blocks(cursor)
    with one_edit(cursor):
        for block in blocks:
            start, line = QTextCursor(block), block.text()
            if back:
                width = 1 if line.startswith("\t") else min(len(margin(line)), len(step))
                start.setPosition(block.position() + width, _KEEP)
            start.insertText("" if back or not line else step)


def close_block(cursor: QTextCursor) -> None:
    """Types a closing brace, and one step back unless it is there already."""
    above = cursor.block().previous().text()
    with one_edit(cursor):
        if len(before_cursor(cursor)) > len(margin(above)) - (not _OPENS[False].match(above[-500:])):
            tab(cursor, python=False, back=True)
        cursor.insertText("}")
