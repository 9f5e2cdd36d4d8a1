"""The ribbons that join suspect lines, and those at the cursor, to their counterparts."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent

from workbench.gui.editor.margins import Margin
from workbench.gui.editor.text_area import Editor
from workbench.gui.widgets.theme import colour

WIDTH = 20
# A band whose other end is further away than this many heights of the view would only be a sliver.
MAX_REACH = 3


class Connectors(Margin):
    def __init__(self, left: Editor, right: Editor) -> None:
        super().__init__(left, "Source map")
        self.editors = left, right
        self.follow(right)
        self.setFixedWidth(WIDTH)

    def _ends(self, editor: Editor, band: int) -> tuple[float, float] | None:
        """The top and bottom of the band's first run of lines."""
        lines = editor.marks.lines_of(band) if editor.isVisible() and band < len(editor.marks.bands) else []
        if not lines:
            return None
        length = next((at for at, line in enumerate(lines) if line != lines[0] + at), len(lines))
        shift = self.mapFromGlobal(editor.viewport().mapToGlobal(QPointF())).y()
        return editor.top_of(lines[0]) + shift, editor.top_of(lines[0] + length) + shift

    def paintEvent(self, event: QPaintEvent) -> None:
        left, right = self.editors
        bands = {editor.marks.band_at(line) for editor in self.editors for line in editor.lines_in_sight()}
        top = min(self.mapFromGlobal(editor.mapToGlobal(QPointF())).y() for editor in self.editors)
        with QPainter(self) as painter:
            painter.fillRect(0, int(top), self.width(), self.height(), colour("base"))
            painter.fillRect(0, int(top) - 1, self.width(), 1, colour("border"))
            painter.setClipRect(0, int(top), self.width(), self.height())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for band in sorted((band for band in bands if band is not None), key=lambda band: band == left.marks.lit):
                ours, theirs = self._ends(left, band), self._ends(right, band)
                if not ours or not theirs or abs(ours[0] - theirs[0]) > MAX_REACH * self.height():
                    continue
                marks, lit = right.marks, band == right.marks.lit
                checked = [marks.report_lines.then(line) for line in marks.lines_of(band)]
                suspect = any(line in marks.suspects for line in checked)
                if not (suspect or lit):
                    continue
                edges = self._curve(ours[0], theirs[0]), self._curve(ours[1], theirs[1])
                ribbon = QPainterPath(edges[0])
                ribbon.connectPath(edges[1].toReversed())
                painter.fillPath(ribbon, colour("bad", 0.26) if suspect else colour("accent", 0.08))
                for edge in edges if lit else ():
                    painter.strokePath(edge, colour("muted", 0.55))

    def _curve(self, left: float, right: float) -> QPainterPath:
        path = QPainterPath(QPointF(0, left))
        path.cubicTo(WIDTH / 2, left, WIDTH / 2, right, WIDTH, right)
        return path
