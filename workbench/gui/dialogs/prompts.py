"""Scoring the wordings of the mapping prompt for one model, with a chart of the result."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QTreeWidgetItem, QWidget

from workbench.gui.dialogs.base import PathField
from workbench.gui.dialogs.job_dialog import JobDialog
from workbench.gui.widgets.basic import button, label, listing, row, tip
from workbench.gui.widgets.theme import colour
from workbench.gui.workers.process import WorkersControl
from workbench.llm.scoring import Ranked, score_prompts, stored_ranking
from workbench.phrases import printable

_MARGIN, _AXIS, _TITLE, _WIDEST = 10, 36, 34, 40


class RankChart(QWidget):
    """A bar for each variant, as high as its mean rank is good."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(accessibleName="Chart of each variant's mean rank")
        self.ranks: Sequence[float] = ()
        self.current = 0
        self.setFixedHeight(150)

    def show_ranks(self, ranks: Sequence[float], current: int) -> None:
        self.ranks, self.current = ranks, current
        self.setAccessibleDescription(", ".join(f"{rank:.1f}" for rank in ranks))
        self.update()

    def columns(self) -> list[QRectF]:
        area = QRectF(self.rect()).adjusted(_AXIS, _TITLE, -_MARGIN, -_MARGIN)
        width = min(area.width() / max(len(self.ranks), 1), _WIDEST)
        return [QRectF(area.left() + at * width, area.top(), width, area.height()) for at in range(len(self.ranks))]

    def paintEvent(self, event: QPaintEvent) -> None:
        count, columns = len(self.ranks), self.columns()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("base"))
            painter.setPen(colour("muted"))
            title = "Mean rank of each variant; 1 is the best" if count else "The ranking will be charted here"
            painter.drawText(self.rect().adjusted(_MARGIN, 6, 0, 0), Qt.AlignmentFlag.AlignLeft, title)
            for rank in {1, count} if count else ():
                height = int(_TITLE + columns[0].height() * (rank - 1) / count)
                painter.drawText(QRect(0, height - 8, _AXIS - 6, 16), Qt.AlignmentFlag.AlignRight, str(rank))
                painter.fillRect(_AXIS, height, self.width() - _AXIS - _MARGIN, 1, colour("border"))
            for at, (mean, slot) in enumerate(zip(self.ranks, columns, strict=True)):
                if at == self.current:
                    painter.fillRect(slot, colour("selection"))
                bar = slot.adjusted(slot.width() / 6, slot.height() * (mean - 1) / count, -slot.width() / 6, 0)
                painter.fillRect(bar, colour("faint" if at else "good"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for at, slot in enumerate(self.columns()):
            if slot.left() <= event.position().x() < slot.right():
                self.chosen.emit(at)


class PromptsDialog(JobDialog):
    def __init__(self, parent: QWidget, model: str) -> None:
        """`model` is a name or a GGUF file."""
        super().__init__(parent, printable(f"Prompts for {Path(model).name}"))
        self._model, self._ranks = model, list[float]()
        self.chart = RankChart()
        self.variants = listing("Variants", ["Mean rank", "Log-probability", "Marker", "Instruction"], [3])
        self.own = PathField("Your variants", empty="a TOML file, if you have any", files="Variants (*.toml)")
        self.only_own = QCheckBox("Only mine")
        self._score = button("Score", self.score, "primary")
        about = label(
            "Ranks wordings of the mapping prompt by how likely this model is to give the right statement numbers on "
            "10 examples. Mapping with the model then uses the first. If you stop, the next run goes on from there.",
            "muted",
            wrap=True,
        )
        self.arrange(
            [about, row(label("Your variants"), self.own, self.only_own, self._score), self.chart, self.variants]
        )
        self.resize(820, 580)
        self.variants.currentItemChanged.connect(self._follow)
        self.chart.chosen.connect(self._choose)
        self.work(partial(stored_ranking, model), self._show)

    def enable(self, idle: bool) -> None:
        for part in (self._score, self.own, self.only_own):
            part.setEnabled(idle)

    def score(self) -> None:
        self.banner.hide()
        only_own = self.only_own.isChecked()
        self.work(partial(score_prompts, self._model, WorkersControl(), self.own.path, only_own=only_own), self._show)

    def _show(self, ranking: Sequence[Ranked]) -> None:
        self._ranks = [item.mean_rank for item in ranking]
        self.variants.clear()
        for item in ranking:
            texts = [printable(text) for text in (item.variant.marker, item.variant.instruction)]
            line = QTreeWidgetItem(self.variants, [f"{item.mean_rank:.1f}", f"{sum(item.scores):.2f}", *texts])
            line.setToolTip(3, tip(texts[1]))
        self._choose(0)

    def _choose(self, at: int) -> None:
        if item := self.variants.topLevelItem(at):
            self.variants.setCurrentItem(item)

    def _follow(self) -> None:
        self.chart.show_ranks(self._ranks, self.variants.currentIndex().row())
