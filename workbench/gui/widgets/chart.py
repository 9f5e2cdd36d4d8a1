"""The share of calls that agreed in each check."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.gui.widgets.theme import colour, draw_icon
from workbench.gui.widgets.wording import STATES
from workbench.project.history.database import Row

_STATES = ("passed", "failed", "skipped", "accepted")
_MARGIN, _AXIS, _TITLE, _FOOT, _NARROWEST, _WIDEST = 10, 36, 42, 22, 5, 34


class Chart(QWidget):
    """A bar for each check: filled for the calls that agree, and hollow for the rest."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(accessibleName="Chart of agreeing calls over time")
        self.runs: Sequence[Row] = ()  # The oldest first.
        self.current: int | None = None
        self.setMinimumWidth(200)

    def show_runs(self, runs: Sequence[Row]) -> None:
        self.runs = runs
        self.setAccessibleDescription(", ".join(f"{run['passed']} of {_total(run)}" for run in runs[-10:]))
        self.update()

    def _slots(self) -> list[tuple[Row, QRectF]]:
        area = QRectF(self.rect()).adjusted(_AXIS, _TITLE, -_MARGIN, -_FOOT)
        runs = self.runs[-max(int(area.width() / _NARROWEST), 1) :]
        width = min(area.width() / max(len(runs), 1), _WIDEST)
        return [
            (run, QRectF(area.left() + at * width, area.top(), width, area.height())) for at, run in enumerate(runs)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        slots, left, right = self._slots(), Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
        most, floor = max((_total(run) for run, _ in slots), default=0) or 1, self.height() - _FOOT
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("base"))
            painter.setPen(colour("muted"))
            title = "Calls that agree, check by check" if slots else "Checks will be charted here"
            painter.drawText(self.rect().adjusted(_MARGIN, 6, 0, 0), left, title)
            for number, height in ((most, _TITLE), (0, floor)) if slots else ():
                painter.drawText(QRect(0, height - 8, _AXIS - 4, 16), right, _brief(number))
                painter.fillRect(_AXIS, height, self.width() - _AXIS - _MARGIN, 1, colour("border"))
            if slots:
                foot = QRect(_AXIS, floor + 3, self.width() - _AXIS - _MARGIN, 18)
                painter.drawText(foot, left, " to ".join(dict.fromkeys(slots[at][0]["when"][:10] for at in (0, -1))))
            for run, slot in slots:
                if run["id"] == self.current:
                    painter.fillRect(slot.adjusted(0, -17, 0, 0), colour("selection"))
                bar = slot.adjusted(slot.width() / 6, slot.height() * (1 - _total(run) / most), -slot.width() / 6, 0)
                painter.drawRect(bar)
                painter.fillRect(
                    bar.adjusted(0, slot.height() * (_total(run) - run["passed"]) / most, 1, 1), colour("good")
                )
                if slot.width() > 14:
                    draw_icon(
                        painter,
                        QRect(int(bar.center().x()) - 6, int(bar.top()) - 15, 13, 13),
                        *STATES[run["verdict"]][1:],
                    )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for run, slot in self._slots():
            if slot.left() <= event.position().x() < slot.right():
                self.chosen.emit(run["id"])


def _total(run: Row) -> int:
    return sum(run[state] for state in _STATES)


def _brief(number: int) -> str:
    return str(number) if number < 1000 else f"{number / 1000:.0f}k"
