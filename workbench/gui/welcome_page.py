"""The first page."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QPushButton, QScrollArea, QWidget

from workbench.gui.widgets.basic import Banner, Shortened, Symbol, column, framed, label, named, row
from workbench.gui.widgets.theme import LOOKS
from workbench.phrases import printable
from workbench.project.examples import examples
from workbench.project.location import Location

WIDTH = 900


class _Card(QPushButton):
    def __init__(self, shape: str, title: str, about: str, action: Callable[[], object]) -> None:
        super().__init__(autoDefault=True)
        self.setAccessibleName(title)
        self.setAccessibleDescription(about)
        self.setProperty("kind", "card")
        texts = column(Shortened(printable(title), "heading"), Shortened(printable(about), "muted"), spacing=2)
        self._parts = row(Symbol(22, shape, "accent"), texts, margins=(14, 9), spacing=12)
        self.setLayout(self._parts)
        self.clicked.connect(lambda: action())

    def sizeHint(self) -> QSize:
        return QSize(WIDTH // 2, self._parts.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self._parts.minimumSize()


class Welcome(QWidget):
    folder_asked = Signal()
    archive_asked = Signal()
    comparison_asked = Signal()
    example_asked = Signal(str)
    location_asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.banner, self._recent = Banner(), column(spacing=6)
        logo = named(QLabel(), "Migration Workbench")
        logo.setPixmap(QIcon(str(LOOKS / "workbench.svg")).pixmap(QSize(56, 56), self.devicePixelRatioF()))
        about = label(
            "Port Python to JavaScript, prove it with your own tests, and find the line that is wrong.", "muted"
        )
        head = row(logo, column(label("Migration Workbench", "title"), about, spacing=2), None, spacing=16)
        self.first = _Card(
            "folder", "Open a folder", "Python modules and tests, with or without a port.", self.folder_asked.emit
        )
        archive = _Card(
            "package", "Open an sdist or a wheel", "It is unpacked into a folder beside it.", self.archive_asked.emit
        )
        compare = _Card(
            "compare", "Compare two files", "One Python file and its JavaScript.", self.comparison_asked.emit
        )
        cards = (_Card("check", e.title, e.about, partial(self.example_asked.emit, e.name)) for e in examples())
        start = column(
            label("Start", "heading"),
            self.first,
            archive,
            compare,
            label(" "),
            label("Try an example", "heading"),
            *cards,
            None,
            spacing=6,
        )
        recent = column(label("Recent", "heading"), self._recent, None, spacing=6)
        lists = row(start, recent, spacing=28)
        lists.setStretch(0, 11)
        lists.setStretch(1, 9)
        page = QWidget(maximumWidth=WIDTH)
        page.setLayout(
            column(head, lists, label("Or drop a folder, a package or files on this window.", "muted"), spacing=26)
        )
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        centred = row(None, page, None, margins=(24, 16))
        centred.setStretch(1, 100)
        scroller.setWidget(framed("", column(None, centred, None)))
        self.setLayout(column(self.banner, scroller))

    def show_recent(self, locations: Sequence[Location]) -> None:
        while (item := self._recent.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for location in locations:
            shape = "compare" if location.files else "folder"
            self._recent.addWidget(
                _Card(shape, location.title, str(location.root), partial(self.location_asked.emit, location))
            )
        if not locations:
            self._recent.addWidget(label("What you open will be listed here.", "muted"))
