"""One open file: its text, and what is known of it on disk."""

from weakref import WeakSet

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from workbench.gui.editor.highlighter import Highlighter
from workbench.gui.sequences import count_common_prefix
from workbench.gui.state.line_tracker import LineTracker
from workbench.gui.widgets.qt_text import from_qt, to_qt
from workbench.project.editing.files import Content, Stamp
from workbench.syntax.colouring import JAVASCRIPT, PYTHON
from workbench.syntax.program import JAVASCRIPT_SUFFIXES


def is_port(name: str) -> bool:
    return name.endswith(JAVASCRIPT_SUFFIXES)


class Document(QObject):
    edited = Signal()
    changed = Signal()  # In anything but its text.

    def __init__(self, parent: QObject, name: str, content: Content) -> None:
        super().__init__(parent)
        self.name, self.content = name, content
        self.on_disk: Stamp = content.stamp  # As last seen. Where it is not the content's, the user has to choose.
        self.problem: str | None = None  # Why it could not be saved.
        self.recovered = False
        self.version = 0
        self.folds_documentation: bool | None = None  # As its editor last folded it.
        self.view = 0, 1  # The cursor and the first line in sight, while it is in no editor.
        self.qt = QTextDocument(self)
        self.qt.setDocumentLayout(QPlainTextDocumentLayout(self.qt))
        self.qt.setPlainText(to_qt(content.text))
        self.qt.setModified(False)
        self.highlighter = Highlighter(self.qt, JAVASCRIPT if is_port(name) else PYTHON)
        self._trackers: WeakSet[LineTracker] = WeakSet()
        self._lines = self.qt.blockCount()
        self.qt.contentsChange.connect(self._follow)
        self.qt.modificationChanged.connect(self.changed)

    @property
    def text(self) -> str:
        return from_qt(self.qt.toRawText())  # The plain text would lose no-break spaces.

    @property
    def modified(self) -> bool:
        return self.qt.isModified()

    @property
    def in_conflict(self) -> bool:
        return self.on_disk != self.content.stamp

    def track(self) -> LineTracker:
        self._trackers.add(tracker := LineTracker(self._lines))
        return tracker

    def _follow(self, position: int, removed: int, added: int) -> None:
        first = self.qt.findBlock(position)
        if grown := self.qt.blockCount() - self._lines:
            self._lines += grown
            last = self.qt.findBlock(min(position + added, self.qt.characterCount() - 1))
            breaks = last.blockNumber() - first.blockNumber()
            whole = position == first.position() and position + added == last.position()
            for tracker in self._trackers:
                tracker.splice(first.blockNumber() + 1, breaks - grown, breaks, whole_lines=whole)
        self.highlighter.forget_from(first.blockNumber())
        self.version += 1
        self.edited.emit()

    def replace(self, text: str) -> None:
        """As one edit that can be undone, of no more lines than it takes."""
        old, new = self.text.split("\n"), text.split("\n")
        head = min(count_common_prefix([old, new]), len(old) - 1, len(new) - 1)
        tail = count_common_prefix([old[head:][::-1], new[head:][::-1]])
        if old == new:
            return
        cursor, keep = QTextCursor(self.qt.findBlockByNumber(head)), QTextCursor.MoveMode.KeepAnchor
        end = self.qt.findBlockByNumber(len(old) - tail).position() if tail else self.qt.characterCount() - 1
        cursor.setPosition(end, keep)
        cursor.beginEditBlock()
        cursor.insertText(to_qt("\n".join([*new[head : len(new) - tail], *([""] if tail else [])])))
        cursor.endEditBlock()

    def take(self, content: Content) -> None:
        """Becomes what is on disk."""
        self.replace(content.text)
        self.saved(content, self.version)

    def saved(self, content: Content, version: int) -> None:
        """Of the text at that version. More may have been typed since."""
        self.content, self.on_disk, self.problem, self.recovered = content, content.stamp, None, False
        self.qt.setModified(False)
        self.qt.setModified(version != self.version)
        self.changed.emit()
