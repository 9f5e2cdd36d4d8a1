"""The commands that VS Code has for whole lines. Each takes the cursor, and whether the file is Python."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QTextCursor

from workbench.gui.editor.indenting import margin, new_line, selected_blocks, shift_lines

LineCommand = Callable[[QTextCursor, bool], None]
_KEEP, _MOVE = QTextCursor.MoveMode.KeepAnchor, QTextCursor.MoveOperation


def _span(cursor: QTextCursor, start: int, end: int) -> QTextCursor:
    span = QTextCursor(cursor)
    span.setPosition(start)
    span.setPosition(end, _KEEP)
    return span


def _lines(cursor: QTextCursor) -> tuple[int, int]:
    """Where the selected lines start and end, without the last break."""
    blocks = selected_blocks(cursor)
    return blocks[0].position(), blocks[-1].position() + blocks[-1].length() - 1


def _select(cursor: QTextCursor, anchor: int, position: int) -> None:
    last = cursor.document().characterCount() - 1
    cursor.setPosition(min(anchor, last))
    cursor.setPosition(min(position, last), _KEEP)


def delete(cursor: QTextCursor, python: bool) -> None:
    start, end = _lines(cursor)
    is_last = end == cursor.document().characterCount() - 1
    _span(cursor, *((max(start - 1, 0), end) if is_last else (start, end + 1))).removeSelectedText()


def _move(cursor: QTextCursor, python: bool, *, down: bool) -> None:
    """The neighbouring line goes to the other side."""
    (start, end), blocks, was = _lines(cursor), selected_blocks(cursor), (cursor.anchor(), cursor.position())
    other = blocks[-1].next() if down else blocks[0].previous()
    if not other.isValid():
        return
    text, length = other.text(), other.length()
    if down:
        _span(cursor, end, end + length).removeSelectedText()
        _span(cursor, start, start).insertText(text + "\n")
    else:
        _span(cursor, end, end).insertText("\n" + text)
        _span(cursor, start - length, start).removeSelectedText()
    _select(cursor, *(at + (length if down else -length) for at in was))


def _duplicate(cursor: QTextCursor, python: bool, *, down: bool) -> None:
    (start, end), was = _lines(cursor), (cursor.anchor(), cursor.position())
    _span(cursor, end, end).insertText("".join(f"\n{block.text()}" for block in selected_blocks(cursor)))
    _select(cursor, *(at + (end - start + 1 if down else 0) for at in was))


def _toggle_comment(cursor: QTextCursor, python: bool) -> None:
    sign = "#" if python else "//"
    blocks = [block for block in selected_blocks(cursor) if block.text().strip()]
    comments = [re.match(rf"([ \t]*){sign} ?", block.text()) for block in blocks]
    depth = min((len(margin(block.text())) for block in blocks), default=0)
    for block, found in zip(blocks, comments, strict=True):
        if found and all(comments):
            _span(cursor, block.position() + found.end(1), block.position() + found.end()).removeSelectedText()
        else:
            _span(cursor, block.position() + depth, block.position() + depth).insertText(f"{sign} ")


def _open_below(cursor: QTextCursor, python: bool) -> None:
    cursor.movePosition(_MOVE.EndOfBlock)
    new_line(cursor, python=python)


def _open_above(cursor: QTextCursor, python: bool) -> None:
    indent = margin(cursor.block().text())
    cursor.movePosition(_MOVE.StartOfBlock)
    cursor.insertText(indent + "\n")
    cursor.movePosition(_MOVE.PreviousCharacter)


def home(cursor: QTextCursor, *, select: bool) -> None:
    """To the line's code, and from there to its very start."""
    block = cursor.block()
    code = block.position() + len(margin(block.text()))
    mode = _KEEP if select else QTextCursor.MoveMode.MoveAnchor
    cursor.setPosition(block.position() if cursor.position() == code else code, mode)


# By the names of the window's commands.
LINE_COMMANDS: dict[str, LineCommand] = {
    "toggle_comment": _toggle_comment,
    "delete_line": delete,
    "move_up": partial(_move, down=False),
    "move_down": partial(_move, down=True),
    "copy_up": partial(_duplicate, down=False),
    "copy_down": partial(_duplicate, down=True),
    "line_below": _open_below,
    "line_above": _open_above,
    "indent": lambda cursor, python: shift_lines(cursor, python=python, back=False),
    "outdent": lambda cursor, python: shift_lines(cursor, python=python, back=True),
}
