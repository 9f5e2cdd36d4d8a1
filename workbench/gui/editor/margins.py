"""What is painted beside an editor: the gutter, and the strip that shows the whole file."""

from PySide6.QtCore import QEvent, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QEnterEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from workbench.gui.editor.indenting import margin
from workbench.gui.editor.text_area import Editor
from workbench.gui.widgets.basic import timer, tip
from workbench.gui.widgets.theme import colour, draw_icon, theme

SYMBOL_WIDTH = 17
HEAT_WIDTH = 4
FOLD_WIDTH = 11
STRIP_WIDTH = 12


class Margin(QWidget):
    """Repaints with its editor, and scrolls it."""

    def __init__(self, editor: Editor, name: str) -> None:
        super().__init__(accessibleName=name)
        self.editor = editor
        self.follow(editor)

    def follow(self, editor: Editor) -> None:
        for signal in (editor.verticalScrollBar().valueChanged, editor.blockCountChanged, editor.marks_changed):
            signal.connect(self.refresh)
        editor.verticalScrollBar().rangeChanged.connect(self.refresh)  # As when a line wraps.
        editor.textChanged.connect(self.refresh)

    def refresh(self) -> None:
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.editor.viewport(), event)


class Gutter(Margin):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Line numbers and marks")
        editor.cursorPositionChanged.connect(self.refresh)

    def refresh(self) -> None:
        digits = max(len(str(self.editor.blockCount())), 2)
        self.setFixedWidth(
            SYMBOL_WIDTH + self.editor.fontMetrics().horizontalAdvance("9" * digits) + FOLD_WIDTH + HEAT_WIDTH
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        editor, current = self.editor, self.editor.line
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("base"))
            painter.setClipRect(0, 0, self.width(), editor.viewport().height())
            editor.paint_tints(painter, self.width())
            painter.setFont(editor.font())
            for line, box in editor.boxes_in_sight():
                if heat := editor.marks.heat_at(line):  # Wider as well as stronger, for those who see no difference.
                    bar = QRectF(self.width() - HEAT_WIDTH, box.top(), 1 + (HEAT_WIDTH - 1) * heat, box.height())
                    painter.fillRect(bar, colour("heat", 0.2 + 0.8 * heat))
                box.setSize(QSizeF(self.width() - HEAT_WIDTH - FOLD_WIDTH, editor.line_height))
                if (folded := editor.folds.is_folded(line)) or (self.underMouse() and self._opens_block(line)):
                    sign = QRect(round(box.right()), round(box.center().y()) - 6, 12, 12)
                    draw_icon(painter, sign, "forward" if folded else "down", "muted")
                painter.setPen(colour("text") if line == current else colour("muted", 0.85))
                painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(line))
                if symbol := editor.marks.symbol_at(line):
                    draw_icon(painter, QRect(3, round(box.center().y()) - 7, 14, 14), *symbol[:2])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            symbol = self.editor.marks.symbol_at(self.editor.line_at(event.y()))
            QToolTip.showText(event.globalPos(), tip(symbol[2] if symbol else ""), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        line = self.editor.line_at(event.position().y())
        on_sign = event.position().x() >= self.width() - HEAT_WIDTH - FOLD_WIDTH
        if line and on_sign and (self.editor.folds.is_folded(line) or self._opens_block(line)):
            self.editor.folds.toggle(line)
        elif line:
            self.editor.go_to(line)
            self.editor.setFocus()

    def _opens_block(self, line: int) -> bool:
        text, following = (self.editor.block(at).text() for at in (line, line + 1))
        return text.lstrip().startswith(("/**", '"""')) or (
            bool(text.strip()) and len(margin(following)) > len(margin(text))
        )

    def enterEvent(self, event: QEnterEvent) -> None:
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.update()


class OverviewStrip(Margin):
    """Suspects are bars across it, and lines that no test reached are a thin rule along it."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Overview of the file")
        self.setFixedWidth(STRIP_WIDTH)
        self.setToolTip("The whole file. Wide bars are suspect lines, and thin ones were reached by no test.")
        self._picture = QPixmap()
        self._redrawing = timer(self, 300, self.redraw)
        editor.blockCountChanged.connect(lambda: self._redrawing.start())
        theme().changed.connect(self.redraw)

    def redraw(self) -> None:
        self._picture = QPixmap()
        self.update()

    def _scale(self) -> float:
        return min(self.height() / self.editor.blockCount(), self.editor.line_height)

    def _draw_marks(self) -> None:
        marks, scale, ratio = self.editor.marks, self._scale(), self.devicePixelRatioF()
        self._picture = QPixmap(self.size() * ratio)
        self._picture.setDevicePixelRatio(ratio)
        self._picture.fill(Qt.GlobalColor.transparent)
        with QPainter(self._picture) as painter:
            for lines, ink, width in ((marks.unreached, "doubt", 3), (marks.suspects, "bad", STRIP_WIDTH - 4)):
                tops = {int((now - 1) * scale) for line in lines if (now := marks.report_lines.now(line))}
                for top in tops:
                    painter.fillRect(QRectF(2, top, width, max(scale, 3)), colour(ink))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture.size() != self.size() * self.devicePixelRatioF():
            self._draw_marks()
        lines, scale = self.editor.lines_in_sight(), self._scale()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("window"))
            if lines and self.editor.verticalScrollBar().maximum():
                height = max((lines[-1] - lines[0] + 1) * scale, 16)
                top = min((lines[0] - 1) * scale, self.height() - height)
                painter.fillRect(QRectF(0, top, self.width(), height), colour("faint", 0.45))
            painter.drawPixmap(0, 0, self._picture)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        line = round(event.position().y() / self._scale()) + 1
        self.editor.scroll_to(line, self.editor.verticalScrollBar().pageStep() // 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
