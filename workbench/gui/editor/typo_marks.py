"""Underlines a pane's typos as one types, and offers the edit for the nearest."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QToolButton

from workbench.errors import WorkbenchError
from workbench.gui.editor.pane import Pane
from workbench.gui.state.document import Document, is_port
from workbench.gui.state.line_tracker import LineTracker
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import timer, tip
from workbench.gui.widgets.qt_text import units
from workbench.gui.widgets.theme import colour, icon, theme
from workbench.gui.widgets.wording import quoted
from workbench.gui.workers.process import WorkersControl
from workbench.naturalness.typos.locator import Typo
from workbench.phrases import printable
from workbench.project.editing.typos import Reading, read_for_typos

READ_MILLISECONDS = 500  # After the last key.
OFFER_WIDTH = 270
_NOTHING = Reading((), ())


class TypoMarks(QObject):
    def __init__(self, session: Session, pane: Pane) -> None:
        super().__init__(pane)
        self.session, self.pane, self.enabled = session, pane, False
        self.offer = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.offer.setIcon(icon("edit", "doubt"))
        self.offer.setProperty("kind", "offer")
        self.offer.hide()
        pane.add_to_header(self.offer)
        self._reading, self._read = _NOTHING, (pane.file, -1)
        self._waiting = timer(self, READ_MILLISECONDS, self._ask)
        self.offer.clicked.connect(self.apply)
        pane.file_changed.connect(self._start_over)
        pane.editor.cursorPositionChanged.connect(self._offer)
        session.open_files.edited.connect(self._note_edit)
        theme().changed.connect(self._underline)

    @property
    def pending(self) -> bool:
        return self._waiting.isActive()

    def enable(self, enabled: bool) -> None:
        if enabled != self.enabled:
            self.enabled = enabled
            self._start_over()

    def _is_current(self) -> bool:
        return self._read == (self.pane.file, self.pane.file and self.pane.file.version)

    def _start_over(self) -> None:
        self._reading, self._read = _NOTHING, (None, -1)
        self.pane.editor.marks.heat, self.pane.editor.marks.typos = (), {}
        self._underline()
        self._ask()

    def _note_edit(self) -> None:
        if self.enabled and not self._is_current():
            self._waiting.start()
            self._offer()

    def _ask(self) -> None:
        file = self.pane.file
        if self.enabled and file and (is_port(file.name) or file.name.endswith(".py")):
            job = partial(read_for_typos, self.session.location.root / file.name, file.text, WorkersControl())
            self.session.reader.ask(
                job, partial(self._take, file, file.version, file.track()), self._give_up, str(id(self))
            )

    def _give_up(self, error: WorkbenchError) -> None:
        self.session.reader.progressed.emit(f"Typos are not marked. {error}")

    def _take(self, file: Document, version: int, lines: LineTracker, reading: Reading) -> None:
        self.session.reader.progressed.emit("")
        if self.enabled and file is self.pane.file and version == file.version:
            self._reading, self._read = reading, (file, version)
            marks = self.pane.editor.marks
            marks.typo_lines, marks.heat = lines, reading.heat
            marks.typos = {suspect.line: _words(suspect) for suspect in reading.suspects}
            self._underline()

    def _underline(self) -> None:
        editor, style, underlines = self.pane.editor, QTextCharFormat(), []
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        style.setUnderlineColor(colour("bad"))
        for suspect in self._reading.suspects if self._is_current() else ():
            block = editor.block(suspect.line)
            text, cursor = block.text(), QTextCursor(block)
            start = max(min(suspect.column - 1, len(text) - 1), 0)  # What is missing at the end marks the last.
            cursor.setPosition(block.position() + units(text[:start]))
            end = block.position() + units(text[: start + max(suspect.length, 1)])
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            underlines.append(underline := QTextEdit.ExtraSelection())
            underline.cursor, underline.format = cursor, style
        editor.setExtraSelections(underlines)
        editor.marks_changed.emit()
        self._offer()

    def _nearest(self) -> Typo | None:
        """None once the text has changed, since the edit would then land in the wrong place."""
        mendable = (suspect for suspect in self._reading.suspects if suspect.edit and self._is_current())
        return min(mendable, key=lambda suspect: abs(suspect.line - self.pane.editor.line), default=None)

    def _offer(self) -> None:
        if suspect := self._nearest():
            words = printable(quoted(f"Line {suspect.line}: {suspect.suggestion}"))
            shown = self.offer.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, OFFER_WIDTH)
            self.offer.setText(shown.replace("&", "&&"))
            self.offer.setAccessibleName(words)
            self.offer.setToolTip(tip(f"{_words(suspect)} (Ctrl+.)"))
        self.offer.setVisible(bool(suspect))
        self.pane.form.setVisible(not suspect)  # The header has no room for both.

    def apply(self) -> None:
        if (suspect := self._nearest()) and suspect.edit and (file := self.pane.file):
            file.replace(suspect.edit.apply(file.text))
            self.pane.editor.go_to(suspect.line)
            self.pane.editor.setFocus()


def _words(suspect: Typo) -> str:
    return quoted(f"Perhaps a typo: {suspect.reason}" + (f"; {suspect.suggestion}" if suspect.suggestion else ""))
