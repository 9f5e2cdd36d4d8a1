"""The text area, with the marks on its lines."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QMimeData, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from workbench.gui.editor import indenting, line_commands
from workbench.gui.editor.folds import Folds
from workbench.gui.editor.marks import Marks
from workbench.gui.state.document import Document, is_port
from workbench.gui.widgets.qt_text import from_qt, to_qt
from workbench.gui.widgets.theme import colour, theme

_CONTROL = Qt.KeyboardModifier.ControlModifier
MOST_ROWS = 200  # In sight at once.
_KEYS = QKeySequence.StandardKey


class Editor(QPlainTextEdit):
    pointed = Signal(int)  # The line under the pointer, or 0.
    focused = Signal()
    used = Signal()  # By a key or a click.
    zoom_asked = Signal(int)
    definition_asked = Signal()
    marks_changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.file: Document | None = None
        self.marks = Marks()
        self._font = self.font()
        self._colouring = False
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)  # The overview strip does its work.
        self.setMouseTracking(True)
        self.folds = Folds(self)
        self.cursorPositionChanged.connect(lambda: self.folds.reveal(self.line))
        for signal in (self.textChanged, self.verticalScrollBar().valueChanged):
            signal.connect(self._colour)
        theme().changed.connect(self._restyle)

    def _restyle(self) -> None:
        self.set_code_font(self._font)  # A new style sheet resets it.
        self.marks_changed.emit()

    def show_file(self, file: Document) -> None:
        if self.file:
            self.file.view = self.textCursor().position(), self.firstVisibleBlock().blockNumber() + 1
        self.file, self.marks = file, Marks()
        self.setDocument(file.qt)
        self.set_code_font(self._font)
        self.folds.show_file(file)
        cursor = self.textCursor()
        cursor.setPosition(min(file.view[0], file.qt.characterCount() - 1))
        self.setTextCursor(cursor)
        self.scroll_to(file.view[1], 0)
        self._colour()

    def set_code_font(self, font: QFont) -> None:
        self._font = font
        self.setFont(font)
        if self.document().defaultFont() != font:
            self.document().setDefaultFont(font)
        self.setTabStopDistance(4 * QFontMetricsF(font).horizontalAdvance(" "))
        self._colour()

    @property
    def line(self) -> int:
        return self.textCursor().blockNumber() + 1

    @property
    def line_height(self) -> float:
        """Of one row. A line that wraps has several."""
        layout = self._laid_out(self.firstVisibleBlock()).layout()  # None while another file is being put in.
        return layout.lineAt(0).height() if layout and layout.lineCount() else self.fontMetrics().height()

    def set_wrap(self, wraps: bool) -> None:
        modes = QPlainTextEdit.LineWrapMode
        self.setLineWrapMode(modes.WidgetWidth if wraps else modes.NoWrap)
        self.marks_changed.emit()

    def _laid_out(self, block: QTextBlock) -> QTextBlock:
        self.blockBoundingRect(block)  # Until then a line counts as one row.
        return block

    def _next_shown(self, block: QTextBlock) -> QTextBlock:
        following = block.next()
        if following.isValid() and not following.isVisible():
            following = self.document().findBlockByLineNumber(block.firstLineNumber() + block.lineCount())
        return following if following.blockNumber() > block.blockNumber() and following.isVisible() else QTextBlock()

    def top_of(self, line: int) -> float:
        """Also for lines that are out of sight, and for the one after the last."""
        first, block = self.firstVisibleBlock(), self.block(line)
        rows = (
            block.firstLineNumber() - first.firstLineNumber() + (block.lineCount() if line > self.blockCount() else 0)
        )
        return self.blockBoundingGeometry(first).translated(self.contentOffset()).top() + rows * self.line_height

    def line_at(self, y: float) -> int:
        return next((line for line, box in self.boxes_in_sight() if box.top() <= y < box.bottom()), 0)

    def lines_in_sight(self) -> list[int]:
        return [line for line, _ in self.boxes_in_sight()]

    def boxes_in_sight(self) -> Iterator[tuple[int, QRectF]]:
        block, row, size = self.firstVisibleBlock(), self.line_height, self.viewport().size()
        top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
        while block.isValid() and top < size.height():
            height = self._laid_out(block).lineCount() * row
            yield block.blockNumber() + 1, QRectF(0, top, size.width(), height)
            block, top = self._next_shown(block), top + height

    def rows_above(self, line: int) -> int:
        """How far below the top of the view the line is."""
        return self.block(line).firstLineNumber() - self.verticalScrollBar().value()

    def scroll_to(self, line: int, rows_above: int) -> None:
        row = self.block(line).firstLineNumber()
        near = range(max(row - min(rows_above, MOST_ROWS), 0), row)
        for above in {self.document().findBlockByLineNumber(at).blockNumber() for at in near}:
            self._laid_out(self.block(above + 1))
        self.verticalScrollBar().setValue(self.block(line).firstLineNumber() - rows_above)

    def selected_lines(self) -> range:
        blocks = indenting.selected_blocks(self.textCursor())
        return range(blocks[0].blockNumber() + 1, blocks[-1].blockNumber() + 2)

    def block(self, line: int) -> QTextBlock:
        return self.document().findBlockByNumber(max(min(line, self.blockCount()), 1) - 1)

    def go_to(self, line: int) -> None:
        """To the first character of the line's code."""
        block = self.block(line)
        self.folds.reveal(block.blockNumber() + 1)
        hidden = block.blockNumber() + 1 not in self.lines_in_sight()[1:-3]
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + len(indenting.margin(block.text())))
        self.setTextCursor(cursor)
        if hidden:
            self.centerCursor()

    def _colour(self) -> None:
        if self.file and not self._colouring:
            self._colouring = True
            self.file.highlighter.colour(map(self.block, self.lines_in_sight()))
            self._colouring = False

    def paint_tints(self, painter: QPainter, width: float) -> None:
        marks = self.marks
        for line, box in self.boxes_in_sight():
            band, then = marks.band_at(line), marks.report_lines.then(line)
            box.setWidth(width)
            if then in marks.step:
                painter.fillRect(box, colour("accent", 0.28))
            elif then in marks.suspects:
                painter.fillRect(box, colour("bad", 0.26 if then in marks.chosen else 0.13))
            elif band is not None and band == marks.lit:
                painter.fillRect(box, colour("accent", 0.08))
            if band is not None and band == marks.lit:  # An outline as well, so that colour is not the only sign.
                # The lower edge is outside the line, or it would hide underscores.
                for edge, beside in ((box.top(), line - 1), (box.bottom(), line + 1)):
                    if marks.band_at(beside) != band:
                        painter.fillRect(QRectF(0, edge, width, 1), colour("muted", 0.55))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self.paint_tints(painter, self.viewport().width())
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            self.folds.paint(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._colour()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor, key = self.textCursor(), event.key()
        self.used.emit()
        if key == Qt.Key.Key_Home and not event.modifiers() & _CONTROL:
            line_commands.home(cursor, select=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            return self.setTextCursor(cursor)
        if not cursor.hasSelection() and (event.matches(_KEYS.Copy) or event.matches(_KEYS.Cut)):
            return self.copy() if event.matches(_KEYS.Copy) else self.cut()
        if self.isReadOnly() or self.file is None or event.modifiers() & _CONTROL:
            return super().keyPressEvent(event)
        python = not is_port(self.file.name)
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indenting.new_line(cursor, python=python)
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            indenting.tab(cursor, python=python, back=key == Qt.Key.Key_Backtab)
        elif key == Qt.Key.Key_Backspace and indenting.is_in_margin(cursor):
            indenting.tab(cursor, python=python, back=True)
        elif event.text() == "}" and not python and indenting.is_in_margin(cursor):
            indenting.close_block(cursor)
        else:
            return super().keyPressEvent(event)
        self.setTextCursor(cursor)
        return None

    def event(self, event: QEvent) -> bool:
        # On X11 Qt takes Ctrl+E for the end of the line, which would keep it from the menu.
        is_export = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_E and event.modifiers() == _CONTROL
        return False if is_export and event.type() == QEvent.Type.ShortcutOverride else super().event(event)

    def copy(self) -> None:
        """With nothing selected, the whole line."""
        if self.textCursor().hasSelection():
            super().copy()
        else:
            QApplication.clipboard().setText(from_qt(self.textCursor().block().text()) + "\n")

    def cut(self) -> None:
        if self.textCursor().hasSelection():
            super().cut()
        else:
            self.copy()
            self.edit_lines(line_commands.delete)

    def edit_lines(self, command: line_commands.LineCommand) -> None:
        if self.file and not self.isReadOnly():
            cursor, lines = self.textCursor(), self.selected_lines()
            self.used.emit()
            for line in range(max(lines.start - 1, 1), lines.stop + 1):  # Text that is out of sight is never moved.
                self.folds.reveal(line)
            with indenting.one_edit(cursor):
                command(cursor, not is_port(self.file.name))
            self.setTextCursor(cursor)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() and not source.hasUrls()  # Dropped files are for the window.

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(to_qt(source.text()))

    def createMimeDataFromSelection(self) -> QMimeData:
        data = super().createMimeDataFromSelection()
        data.data("text/plain")  # Makes it fill itself in now, and not later over the text below.
        data.setText(from_qt(self.textCursor().selectedText()))
        return data

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointed.emit(self.line_at(event.position().y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.used.emit()
        self.folds.click(event.position())
        if event.modifiers() & _CONTROL and event.button() == Qt.MouseButton.LeftButton:
            self.definition_asked.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & _CONTROL and event.angleDelta().y():
            self.zoom_asked.emit(1 if event.angleDelta().y() > 0 else -1)
        else:
            super().wheelEvent(event)
