"""A queue of jobs for one worker process."""

import pickle
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from workbench.errors import CancelledError, WorkbenchError
from workbench.gui.workers.process import HEADER, frame

Failed = Callable[[WorkbenchError], object]
# A cancelled worker gets this long to stop its children and remove its scratch folder.
GRACE_MILLISECONDS = 3000


@dataclass(frozen=True)
class _Request:
    job: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Failed
    topic: str | None


class Worker(QObject):
    progressed = Signal(str)
    wrote = Signal(str)

    def __init__(self, parent: QObject, failed: Failed) -> None:
        """`failed` hears of the failures that a job has no listener of its own for."""
        super().__init__(parent)
        self._failed = failed
        self._waiting: deque[_Request] = deque()
        self._running: _Request | None = None
        self._process: QProcess | None = None
        self._received = bytearray()
        self._closed = False

    @property
    def busy(self) -> bool:
        return self._running is not None

    def ask[T](
        self, job: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None, topic: str | None = None
    ) -> None:
        """`job` must pickle. It takes the place of one with the same `topic` that has not begun."""
        if not self._closed:
            self._waiting = deque(request for request in self._waiting if topic is None or request.topic != topic)
            self._waiting.append(_Request(job, done, failed or self._failed, topic))
            self._next()

    def cancel(self) -> None:
        """Acts at once. The worker winds down by itself, and the next job gets a new one."""
        dropped = [*filter(None, [self._running]), *self._waiting]
        self._retire()
        self._waiting.clear()
        for request in dropped:
            request.failed(CancelledError())

    def close(self) -> None:
        """No listener is called after this."""
        self._closed = True
        self._waiting.clear()
        self._retire()

    def join(self) -> None:
        for process in self.findChildren(QProcess):
            if process.state() != QProcess.ProcessState.NotRunning and not process.waitForFinished(500):
                process.kill()
                process.waitForFinished()

    def _retire(self) -> None:
        process, self._process, self._running = self._process, None, None
        self._received.clear()
        if process is not None:
            process.closeWriteChannel()
            QTimer.singleShot(GRACE_MILLISECONDS, process, process.kill)

    def _next(self) -> None:
        if self._running is None and self._waiting:
            self._running = request = self._waiting.popleft()
            (self._process or self._start()).write(frame(request.job))

    def _start(self) -> QProcess:
        self._process = process = QProcess(self)
        process.setStandardErrorFile(QProcess.nullDevice())
        process.readyReadStandardOutput.connect(self._read)
        process.stateChanged.connect(self._check_alive)
        process.start(sys.executable, ["-P", "-c", "from workbench.gui.workers.process import main; main()"])
        return process

    def _check_alive(self, state: QProcess.ProcessState) -> None:
        process = self.sender()
        if state == QProcess.ProcessState.NotRunning:
            process.deleteLater()
            if process is self._process:
                self._process = None
                self._received.clear()
                cause = "The process that did this work ended early, perhaps for lack of memory. Try it again."
                self._finish("failed", WorkbenchError(cause))

    def _read(self) -> None:
        if (process := self._process) is None or self.sender() is not process:
            return
        self._received += process.readAllStandardOutput().data()
        while len(self._received) >= HEADER.size:
            end = HEADER.size + HEADER.unpack_from(self._received)[0]
            if len(self._received) < end:
                return
            kind, content = pickle.loads(self._received[HEADER.size : end])
            del self._received[:end]
            if kind in ("done", "failed"):
                self._finish(kind, content)
            else:
                (self.progressed if kind == "progress" else self.wrote).emit(content)

    def _finish(self, kind: str, content: Any) -> None:
        request, self._running = self._running, None
        self._next()
        if request is not None:
            (request.done if kind == "done" else request.failed)(content)
