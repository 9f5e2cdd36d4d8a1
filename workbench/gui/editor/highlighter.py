"""Colouring only the lines in sight. Qt's own highlighter colours them all, which stalls on a long file."""

from collections.abc import Iterable
from functools import cache

from PySide6.QtGui import QFont, QTextBlock, QTextCharFormat, QTextDocument, QTextLayout

from workbench.gui.widgets.qt_text import units
from workbench.gui.widgets.theme import colour, theme
from workbench.syntax.colouring import Grammar, Role, colour_line, left_open


@cache
def _format(role: Role, palette: str) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setForeground(colour(role))
    made.setFontItalic(role == "comment")
    made.setFontWeight(QFont.Weight.DemiBold if role == "definition" else QFont.Weight.Normal)
    return made


class Highlighter:
    def __init__(self, document: QTextDocument, grammar: Grammar) -> None:
        self.document, self.grammar = document, grammar
        self._open = [""]  # What is open at the start of each line, as far down as that is known.

    def forget_from(self, number: int) -> None:
        del self._open[number + 1 :]

    def _open_at(self, number: int) -> str:
        known = len(self._open) - 1
        if number - known > 200:
            lines = self.document.toRawText().split("\u2029")[known:number]
        else:
            lines = [self.document.findBlockByNumber(at).text() for at in range(known, number)]
        for line in lines:
            self._open.append(left_open(self.grammar, line, self._open[-1]))
        return self._open[number]

    def colour(self, blocks: Iterable[QTextBlock]) -> None:
        palette = theme().name
        for block in blocks:
            number, text = block.blockNumber(), block.text()
            opened = self._open_at(number)
            if len(self._open) == number + 1:
                self._open.append(left_open(self.grammar, text, opened))
            if block.userState() != (done := hash((text, opened, palette)) & 0x7FFFFFFF):
                block.setUserState(done)
                parts = colour_line(self.grammar, text, opened)[0]
                block.layout().setFormats([_range(text, *part, palette) for part in parts])
                self.document.markContentsDirty(block.position(), block.length())


def _range(text: str, start: int, end: int, role: Role, palette: str) -> QTextLayout.FormatRange:
    made = QTextLayout.FormatRange()
    made.start, made.length, made.format = units(text[:start]), units(text[start:end]), _format(role, palette)
    return made
