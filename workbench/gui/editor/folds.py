"""Folding an editor's lines away. A line is folded when the one after it is hidden."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from workbench.gui.state.document import Document, is_port
from workbench.gui.widgets.theme import colour
from workbench.syntax.folding import documentation, foldable_at

if TYPE_CHECKING:
    from workbench.gui.editor.text_area import Editor


class Folds:
    def __init__(self, editor: Editor) -> None:
        self.editor, self._folds_documentation = editor, False

    def is_folded(self, line: int) -> bool:
        following = self.editor.block(line).next()
        return following.isValid() and not following.isVisible()

    def fold_documentation(self, on: bool) -> None:
        self._folds_documentation = on
        if self.editor.file:
            self.show_file(self.editor.file)

    def show_file(self, file: Document) -> None:
        """Only once for each file, so that what the user unfolds stays so."""
        wanted, was = self._folds_documentation, file.folds_documentation
        file.folds_documentation = wanted
        if wanted != bool(was):
            self._show(documentation(file.text, python=not is_port(file.name)), visible=not wanted)

    def fold(self, line: int) -> None:
        file = self.editor.file
        if file and (run := foldable_at(file.text, line, python=not is_port(file.name))):
            self._show([run], visible=False)

    def unfold(self, line: int) -> None:
        last = line
        while self.is_folded(last):
            last += 1
        self._show([range(line, last + 1)], visible=True)

    def toggle(self, line: int) -> None:
        self.unfold(line) if self.is_folded(line) else self.fold(line)

    def unfold_all(self) -> None:
        self._show([range(1, self.editor.blockCount() + 1)], visible=True)

    def reveal(self, line: int) -> None:
        if not self.editor.block(line).isVisible():
            while line > 1 and not self.editor.block(line).isVisible():
                line -= 1
            self.unfold(line)

    def _show(self, runs: Iterable[range], *, visible: bool) -> None:
        editor, document = self.editor, self.editor.document()
        for run in (run for run in runs if len(run) > 1):
            if not visible and editor.line in run[1:]:
                editor.go_to(run.start)
            block = first = editor.block(run.start)
            for _ in run[1:]:
                (block := block.next()).setVisible(visible)
            document.markContentsDirty(first.position(), block.position() + block.length() - first.position())
        editor.viewport().update()
        editor.marks_changed.emit()

    def _signs(self) -> Iterator[tuple[int, QRectF]]:
        """The box at the end of each folded line."""
        editor, height = self.editor, self.editor.line_height
        for line, box in editor.boxes_in_sight():
            if self.is_folded(line):
                layout = editor.block(line).layout()
                end = layout.lineAt(layout.lineCount() - 1).naturalTextRect().right() + editor.contentOffset().x()
                yield line, QRectF(min(end + 6, box.width() - 24), box.bottom() - height + 2, 22, height - 4)

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for _, box in self._signs():
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("raised"))
            painter.drawRoundedRect(box, 3, 3)
            painter.setBrush(colour("muted"))
            for shift in (-5, 0, 5):
                painter.drawEllipse(box.center() + QPointF(shift, 0), 1.2, 1.2)

    def click(self, point: QPointF) -> None:
        if line := next((line for line, box in self._signs() if box.contains(point)), None):
            self.unfold(line)
