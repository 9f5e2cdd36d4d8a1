"""Proposed edits, one at a time in two panes with the changed words marked, each to be accepted or not."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont, QTextCursor, QTextFormat
from PySide6.QtWidgets import QTextEdit, QWidget

from workbench.gui.editor.margins import Gutter
from workbench.gui.editor.text_area import Editor
from workbench.gui.state.document import Document
from workbench.gui.widgets.basic import Shortened, button, column, framed, label, row, timer
from workbench.gui.widgets.qt_text import to_qt, units
from workbench.gui.widgets.theme import colour, theme
from workbench.gui.widgets.wording import quoted
from workbench.phrases import printable
from workbench.project.editing.files import Content
from workbench.project.editing.proposals import MarkedText, Proposal

MOST_MARKS = 400
ROWS_ABOVE = 6


class ReviewWords(NamedTuple):
    noun: str
    before: str
    after: str
    accept: str
    skip: str


FIXES = ReviewWords("Fix", "as it is", "with the fix", "Accept", "Skip")
REWRITES = ReviewWords("Rewrite", "as it is", "rewritten", "Accept", "Skip")
CONFLICTS = ReviewWords("Conflict", "your version", "the new translation", "Take the new one", "Keep mine")


class _Side(QWidget):
    def __init__(self, name: str, ink: str) -> None:
        super().__init__()
        self.editor, self.title, self._ink = Editor(name), Shortened(kind="heading"), ink
        self.editor.setReadOnly(True)
        self.marked = MarkedText("", (), (), 1)
        self.setLayout(
            column(framed("header", row(self.title, margins=(10, 5))), row(Gutter(self.editor), self.editor, spacing=0))
        )
        theme().changed.connect(self._mark)

    def show_text(self, title: str, marked: MarkedText) -> None:
        old, self.marked = self.editor.file, marked
        self.title.setText(printable(title))
        self.editor.show_file(Document(self, ".mjs", Content(marked.text, b"", "", None)))
        if old:
            old.deleteLater()
        self._mark()

    def _mark(self) -> None:
        text, selections = self.marked.text, []
        for line in self.marked.lines[:MOST_MARKS]:
            block = self.editor.block(line)
            selections.append(whole := self._selection(block.position(), block.position() + block.length(), 0.1))
            style = whole.format
            style.setProperty(QTextFormat.Property.FullWidthSelection, True)
            whole.format = style
        for span in self.marked.words[:MOST_MARKS]:
            start, end = (units(to_qt(text[:at])) for at in span)
            selections.append(self._selection(start, end, 0.36))
        self.editor.setExtraSelections(selections)

    def _selection(self, start: int, end: int, strength: float) -> QTextEdit.ExtraSelection:
        selection, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.editor.document())
        cursor.setPosition(start)
        cursor.setPosition(min(end, self.editor.document().characterCount() - 1), QTextCursor.MoveMode.KeepAnchor)
        style = selection.format
        style.setBackground(colour(self._ink, strength))
        selection.cursor, selection.format = cursor, style
        return selection


class Review(QWidget):
    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.before, self.after = self.sides = _Side("Before the edit", "bad"), _Side("After the edit", "good")
        self.heading, self.evidence = label(kind="heading", wrap=True), label(kind="muted", wrap=True)
        self.accept_button, self.skip_button = (
            button("", lambda: self._decide(True), "primary"),
            button("", lambda: self._decide(False)),
        )
        self.rest_button = button("Accept the rest", self._accept_rest)
        buttons = self.accept_button, self.skip_button, self.rest_button, button("Cancel", self.ended.emit)
        head = row(column(self.heading, self.evidence, spacing=2), *buttons, margins=(10, 7))
        head.setStretch(0, 1)
        self.setLayout(column(framed("header", head), row(*self.sides, spacing=1)))
        self.setFocusProxy(self.accept_button)
        self._proposals: Sequence[Proposal] = ()
        self._words, self._accepted, self._at = FIXES, list[int](), 0
        self._then: Callable[[list[int]], object] = lambda _: None
        self._scrolling = timer(self, 0, self._scroll_to_change)  # Once the panes have their size.
        self._is_following = False
        for side, other in (self.sides, self.sides[::-1]):
            side.editor.verticalScrollBar().valueChanged.connect(lambda _, a=side, b=other: self._follow(a, b))

    def set_code_font(self, font: QFont) -> None:
        for side in self.sides:
            side.editor.set_code_font(font)

    def begin(self, words: ReviewWords, proposals: Sequence[Proposal], then: Callable[[list[int]], object]) -> None:
        """`then` is given the numbers of those that were accepted, once each has been decided."""
        self._words, self._proposals, self._then, self._accepted, self._at = words, proposals, then, [], 0
        self.accept_button.setText(words.accept)
        self.skip_button.setText(words.skip)
        self._show()

    def _show(self) -> None:
        shown, words, count = self._proposals[self._at], self._words, len(self._proposals)
        position = f"{words.noun} {self._at + 1} of {count}" if count > 1 else words.noun
        self.heading.setText(printable(quoted(f"{position}: {shown.title}")))
        self.evidence.setText(printable(shown.evidence))
        self.rest_button.setVisible(self._at + 1 < count and words is not CONFLICTS)
        self.before.show_text(f"{shown.file}, {words.before}", shown.before)
        self.after.show_text(f"{shown.file}, {words.after}", shown.after)
        self._scrolling.start()

    def _scroll_to_change(self) -> None:
        self._is_following = True
        for side in self.sides:
            side.editor.go_to(side.marked.first)
            side.editor.scroll_to(side.marked.first, ROWS_ABOVE)
        self._is_following = False

    def _follow(self, side: _Side, other: _Side) -> None:
        if not self._is_following:
            self._is_following = True
            other.editor.scroll_to(other.marked.first, side.editor.rows_above(side.marked.first))
            self._is_following = False

    def _decide(self, accepts: bool) -> None:
        if accepts:
            self._accepted.append(self._at)
        self._at += 1
        self._show() if self._at < len(self._proposals) else self._finish()

    def _accept_rest(self) -> None:
        self._accepted += range(self._at, len(self._proposals))
        self._finish()

    def _finish(self) -> None:
        self.ended.emit()
        self._then(self._accepted)
