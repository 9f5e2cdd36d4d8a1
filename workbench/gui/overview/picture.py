"""The modules as tiles: in import order, sized by their code, and coloured by how much of it is proved."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolTip, QWidget

from workbench.gui.widgets.basic import tip
from workbench.gui.widgets.theme import colour
from workbench.phrases import counted, printable
from workbench.project.status.progress import LINE_STATES, LineState, ModuleProgress

# The ink and strength of each, and a pattern so that colour is not the only sign.
_FILLS: dict[LineState, tuple[str, float, Qt.BrushStyle]] = {
    "proved": ("good", 0.42, Qt.BrushStyle.NoBrush),
    "differing": ("bad", 0.62, Qt.BrushStyle.DiagCrossPattern),
    "unreached": ("heat", 0.45, Qt.BrushStyle.BDiagPattern),
    "unchecked": ("faint", 0.5, Qt.BrushStyle.NoBrush),
    "untranslated": ("faint", 0.16, Qt.BrushStyle.Dense7Pattern),
}
GAP = 3


def fill(painter: QPainter, box: QRectF, state: LineState) -> None:
    ink, strength, pattern = _FILLS[state]
    painter.fillRect(box, colour(ink, strength))
    painter.fillRect(box, QBrush(colour(ink, 0.45), pattern))


def _rows(sizes: Sequence[int], box: QRectF) -> Iterator[QRectF]:
    """A strip treemap: a row takes tiles for as long as that leaves them nearer to the shape that suits a name."""
    scale, top, start = box.width() * box.height() / (sum(sizes) or 1), box.top(), 0

    def misfit(row: Sequence[int]) -> float:
        height = sum(row) * scale / box.width()
        shapes = (size * scale / height / height / 1.8 for size in row)
        return sum(max(shape, 1 / shape) for shape in shapes) / len(row)

    while start < len(sizes):
        end = min(range(start + 1, min(start + 40, len(sizes)) + 1), key=lambda end: misfit(sizes[start:end]))
        end = len(sizes) if sum(sizes[end:]) * scale / box.width() < 22 else end  # No last row too low to read.
        height, left = sum(sizes[start:end]) * scale / box.width(), box.left()
        for size in sizes[start:end]:
            yield QRectF(left, top, width := size * scale / height, height)
            left += width
        top, start = top + height, end


class Picture(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__(accessibleName="The modules, in import order")
        self.modules: Sequence[ModuleProgress] = ()
        self._current = 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumSize(200, 140)

    def show_modules(self, modules: Sequence[ModuleProgress]) -> None:
        self.modules, self._current = modules, min(self._current, max(len(modules) - 1, 0))
        self.__dict__.pop("tiles", None)
        self.update()

    @cached_property
    def tiles(self) -> list[QRectF]:
        boxes = _rows([module.size for module in self.modules], QRectF(self.rect()).adjusted(0, 0, GAP - 1, GAP - 1))
        return [box.adjusted(0, 0, -min(GAP, box.width() / 3), -min(GAP, box.height() / 3)) for box in boxes]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.__dict__.pop("tiles", None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for at, (module, box) in enumerate(zip(self.modules, self.tiles, strict=True)):
                bottom = box.bottom()
                for state in LINE_STATES:  # From the bottom up, as a glass fills.
                    height = box.height() * module.lines.get(state, 0) / module.size
                    fill(painter, QRectF(box.left(), bottom := bottom - height, box.width(), height), state)
                painter.setPen(colour("text") if self.hasFocus() and at == self._current else colour("border"))
                painter.drawRect(box)
                self._paint_name(painter, module, box)

    def _paint_name(self, painter: QPainter, module: ModuleProgress, box: QRectF) -> None:
        folder, _, name = module.source.removesuffix(".py").rpartition("/")
        name, metrics = f"{folder.rpartition('/')[2]}/" if name == "__init__" else name, self.fontMetrics()
        text = metrics.elidedText(printable(name), Qt.TextElideMode.ElideRight, int(box.width()) - 9)
        if len(text) > 2 and box.height() > metrics.height() + 3:
            tag = QRectF(box.left() + 2, box.top() + 2, metrics.horizontalAdvance(text) + 6, metrics.height())
            painter.fillRect(tag, colour("base", 0.82))
            painter.setPen(colour("text"))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)

    def _at(self, x: float, y: float) -> ModuleProgress | None:
        return next((module for module, box in zip(self.modules, self.tiles, strict=True) if box.contains(x, y)), None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            module = self._at(event.x(), event.y())
            QToolTip.showText(event.globalPos(), tip(_describe(module) if module else ""), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if module := self._at(event.position().x(), event.position().y()):
            self.chosen.emit(module.source)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self.modules:
            self._current = (self._current + step) % len(self.modules)
            self.setAccessibleDescription(_describe(self.modules[self._current]))
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.modules:
            self.chosen.emit(self.modules[self._current].source)
        else:
            super().keyPressEvent(event)


def _describe(module: ModuleProgress) -> str:
    parts = ", ".join(f"{module.lines[state]:,} {state}" for state in LINE_STATES if module.lines.get(state))
    return printable(f"{module.source}: {counted(module.size, 'line')}; {parts}")


class Swatch(QWidget):
    def __init__(self, state: LineState) -> None:
        super().__init__()
        self.state = state
        self.setFixedSize(14, 14)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill(painter, QRectF(self.rect()), self.state)
