"""Starting the window."""

import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.display import start_failure
from workbench.errors import SetupError
from workbench.gui.widgets.theme import LOOKS
from workbench.gui.window import Window
from workbench.gui.workers.process import unexpected


def run(path: Path | None, give_up: Callable[[SetupError], object]) -> int:
    """`give_up` has to end the process, since Qt aborts it as soon as that returns."""
    qInstallMessageHandler(lambda kind, *_: give_up(start_failure()) if kind == QtMsgType.QtFatalMsg else None)
    application = QApplication(["workbench"])
    qInstallMessageHandler(None)
    application.setApplicationName("Migration Workbench")
    application.setDesktopFileName("migration-workbench")
    application.setWindowIcon(QIcon(str(LOOKS / "workbench.svg")))
    for number in (signal.SIGINT, signal.SIGTERM):  # Python would hear of them only at the next event. Drafts stay.
        signal.signal(number, signal.SIG_DFL)
    window = Window()
    sys.excepthook = lambda _, error, __: window.show_problem(unexpected(error))
    window.start(path)
    gc.freeze()  # Or each full collection would walk Qt's bindings while the user types.
    return application.exec()
