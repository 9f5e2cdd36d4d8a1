"""Text as Qt holds and counts it."""

import re

from PySide6.QtGui import QTextCursor

# Qt takes four of these for breaks and two for byte-order marks, so in a document, non-characters stand for them.
_STAND_INS = dict(zip("\u2028\u2029\ufdd0\ufdd1\ufeff\ufffe", "\ufde0\ufde1\ufde2\ufde3\ufde4\ufde5", strict=True))
_ESCAPE = "\ufdef"  # Goes before a stand-in, or itself, that the text really has.
_HELD = _STAND_INS | {own: _ESCAPE + own for own in (*_STAND_INS.values(), _ESCAPE)}
_REAL = {held: real for real, held in _HELD.items()} | {"\u2028": "\n"}
_ANY_REAL, _ANY_HELD = re.compile("|".join(_HELD)), re.compile("|".join(_REAL))


def to_qt(text: str) -> str:
    return text if text.isascii() else _ANY_REAL.sub(lambda found: _HELD[found[0]], text)


def from_qt(raw: str) -> str:
    text = raw.replace("\u2029", "\n")
    return text if text.isascii() else _ANY_HELD.sub(lambda found: _REAL[found[0]], text)


def units(text: str) -> int:
    """The length as Qt counts it, in UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def before_cursor(cursor: QTextCursor) -> str:
    """The cursor's line up to it."""
    whole = cursor.block().text().encode("utf-16-le", "surrogatepass")
    return whole[: 2 * cursor.positionInBlock()].decode("utf-16-le", "surrogatepass")


def name_at(cursor: QTextCursor) -> tuple[str, bool]:
    """The name that the cursor touches, and whether a dot stands before it."""
    line, at = cursor.block().text(), len(before_cursor(cursor))
    found = next((name for name in re.finditer(r"[\w$]+", line) if name.start() <= at <= name.end()), None)
    return (found[0], bool(re.search(r"(?<!\.)\.#?$", line[: found.start()]))) if found else ("", False)


def word_at(cursor: QTextCursor) -> QTextCursor:
    """With the name that it touches selected. Qt's own idea of a word ends at a dollar sign."""
    line, at, selected = cursor.block().text(), len(before_cursor(cursor)), QTextCursor(cursor)
    for found in (name for name in re.finditer(r"[\w$]+", line) if name.start() <= at <= name.end()):
        selected.setPosition(cursor.block().position() + units(line[: found.start()]))
        selected.setPosition(cursor.block().position() + units(line[: found.end()]), QTextCursor.MoveMode.KeepAnchor)
    return selected
