"""A unified diff, or plain text."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QSyntaxHighlighter
from PySide6.QtWidgets import QPlainTextEdit

from workbench.gui.widgets.qt_text import units
from workbench.gui.widgets.theme import code_font, colour, theme

MAX_LINES = 1500
MAX_LINE_LENGTH = 1000
_INKS = {"+++": "muted", "---": "muted", "@@": "muted", "+": "good", "-": "bad"}


class _Signs(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if ink := next((ink for sign, ink in _INKS.items() if text.startswith(sign)), None):
            self.setFormat(0, units(text), colour(ink))


class DiffView(QPlainTextEdit):
    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFont(code_font())
        self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._signs = _Signs(self.document())
        theme().changed.connect(self._signs.rehighlight)

    def show_text(self, text: str) -> None:
        lines = text.replace("\r", "").split("\n")
        rest = [f"… and {len(lines) - MAX_LINES:,} more lines"] if len(lines) > MAX_LINES else []
        self.setPlainText("\n".join([*(line[:MAX_LINE_LENGTH] for line in lines[:MAX_LINES]), *rest]))
