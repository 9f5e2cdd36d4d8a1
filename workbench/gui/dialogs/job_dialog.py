"""A dialog whose long work runs in a worker of its own, so that stopping it stops nothing else."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from workbench.errors import CancelledError, WorkbenchError
from workbench.gui.widgets.basic import Banner, Part, Shortened, button, column, named, row
from workbench.gui.workers.worker import Worker
from workbench.phrases import printable


class JobDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner, self.status = Banner(), Shortened(kind="muted")
        self.worker = Worker(self, self._failed)
        self.worker.progressed.connect(lambda message: self.status.setText(printable(message)))
        self._spinner = named(QProgressBar(minimum=0, maximum=0, textVisible=False), "Working")
        self._spinner.setFixedSize(70, 6)
        self._stop, self._close = button("Stop", self.worker.cancel), button("Close", self.reject)
        for each in (self._stop, self._close):
            each.setAutoDefault(False)

    def arrange(self, parts: Sequence[Part]) -> None:
        foot = row(self._spinner, self.status, self._stop, self._close)
        foot.setStretch(1, 1)
        self.setLayout(column(self.banner, *parts, foot, margins=(16, 14), spacing=10))
        self._show_state()

    def enable(self, idle: bool) -> None:
        """Hears whenever work begins or ends."""

    def work[T](self, job: Callable[[], T], then: Callable[[T], object]) -> None:
        def finished(result: T) -> None:
            then(result)
            self._show_state()

        self.worker.ask(job, finished)
        self._show_state()

    def _failed(self, error: WorkbenchError) -> None:
        stopped = isinstance(error, CancelledError)
        self.banner.say("Stopped." if stopped else printable(str(error)), problem=not stopped)
        self._show_state()

    def _show_state(self) -> None:
        for part in (self._spinner, self._stop):
            part.setVisible(self.worker.busy)
        if not self.worker.busy:
            self.status.clear()
        self.enable(not self.worker.busy)

    def done(self, result: int) -> None:
        """The worker's process holds any model that was loaded here, so closing frees that memory."""
        self.worker.close()
        self.worker.join()
        super().done(result)
