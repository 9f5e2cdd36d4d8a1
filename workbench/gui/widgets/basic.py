"""Small parts that every panel uses. None of them reads markup in the text that it is given."""

import html
import time
from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QObject, QRect, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from workbench.gui.widgets.theme import draw_icon, icon
from workbench.gui.widgets.wording import in_window

Choice = tuple[str, Callable[[], object]]
Part = QWidget | QLayout | None  # None takes up the spare room.
SLICE_SECONDS = 0.01
MAX_BANNER_LENGTH = 700


def named[W: QWidget](widget: W, name: str) -> W:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", kind: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    if wrap:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        made.setMinimumWidth(40)  # Or one long word would widen the window.
    return made


def tip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def button(text: str, action: Callable[[], object], kind: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"), autoDefault=True)
    made.setProperty("kind", kind)
    made.clicked.connect(lambda: action())
    return made


def icon_button(shape: str, name: str, action: Callable[[], object]) -> QToolButton:
    made = named(QToolButton(), name)
    made.setIcon(icon(shape))
    made.setToolTip(name)
    made.clicked.connect(lambda: action())
    return made


def switch(text: str, name: str) -> QToolButton:
    made = named(QToolButton(), name)
    made.setText(text)
    made.setCheckable(True)
    made.setToolTip(name)
    return made


def _filled(layout: QBoxLayout, parts: Sequence[Part], margins: tuple[int, int], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(*margins, *margins)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(part) if isinstance(part, QWidget) else layout.addLayout(part)
    return layout


def row(*parts: Part, margins: tuple[int, int] = (0, 0), spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: tuple[int, int] = (0, 0), spacing: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, spacing)


def framed(kind: str, layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setProperty("kind", kind)
    frame.setLayout(layout)
    if kind in ("header", "footer"):
        frame.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return frame


def split(parts: dict[QWidget, int], *, across: bool = True) -> QSplitter:
    orientation = Qt.Orientation.Horizontal if across else Qt.Orientation.Vertical
    splitter = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    fill(splitter, parts)
    return splitter


def fill(splitter: QSplitter, parts: dict[QWidget, int]) -> None:
    """Each part with its first size."""
    for part in parts:
        splitter.addWidget(part)
    splitter.setSizes(list(parts.values()))


class _Listing(QTreeWidget):
    def clear(self) -> None:
        """PySide removes the rows one by one, and each in turn would become the current one and be scrolled to."""
        with QSignalBlocker(self):
            self.selectionModel().clear()
            super().clear()


def listing(name: str, headings: Sequence[str], stretching: Sequence[int], *, nested: bool = False) -> QTreeWidget:
    """Columns that do not stretch fit their contents. With empty headings there is no header."""
    tree = named(_Listing(), name)
    tree.setRootIsDecorated(nested)
    tree.setUniformRowHeights(True)
    tree.setIndentation(14)
    tree.setHeaderLabels(list(headings))
    tree.setHeaderHidden(not any(headings))
    tree.setAllColumnsShowFocus(True)
    header, modes = tree.header(), QHeaderView.ResizeMode
    header.setStretchLastSection(False)
    header.setResizeContentsPrecision(60)
    for at in range(len(headings)):
        header.setSectionResizeMode(at, modes.Stretch if at in stretching else modes.ResizeToContents)
    return tree


def timer(owner: QObject, milliseconds: int, action: Callable[[], object]) -> QTimer:
    made = QTimer(owner, singleShot=True, interval=milliseconds)
    made.timeout.connect(action)
    return made


class Slices(QObject):
    """Runs a generator a little at a time, so that filling a long list never stalls the window."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._work: Iterator[object] = iter(())
        self._timer = timer(self, 0, self._go_on)

    def run(self, work: Iterator[object]) -> None:
        """In place of what was running."""
        self._work = work
        self._go_on()

    def _go_on(self) -> None:
        until = time.perf_counter() + SLICE_SECONDS
        for _ in self._work:
            if time.perf_counter() > until:
                self._timer.start()
                return


class Symbol(QWidget):
    def __init__(self, side: int = 16, shape: str = "info", ink: str = "text") -> None:
        super().__init__()
        self.shape, self.ink = shape, ink
        self.setFixedSize(side, side)

    def set(self, shape: str, ink: str) -> None:
        self.shape, self.ink = shape, ink
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_icon(painter, self.rect(), self.shape, self.ink)


class Shortened(QLabel):
    """One line that gives up its middle before it would widen the window."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("kind", kind)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box: QRect = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, box.width() + 1)
            painter.drawText(box, self.alignment(), text)


class _Offer(QFrame):
    """A message with buttons."""

    def __init__(self) -> None:
        super().__init__()
        self.message, self._buttons = label(wrap=True), row()

    def _offer(self, text: str, choices: Sequence[Choice], first: str = "") -> None:
        self.message.setText(in_window(text))
        self.setAccessibleName(self.message.text())
        while (item := self._buttons.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for at, (words, action) in enumerate(choices):
            self._buttons.addWidget(button(words, action, first if at == 0 else ""))


class Banner(_Offer):
    """Says something in place, without taking the keyboard."""

    def __init__(self) -> None:
        super().__init__()
        self._symbol, self._dismiss = Symbol(), icon_button("close", "Dismiss", self.hide)
        self.setLayout(layout := row(self._symbol, self.message, self._buttons, self._dismiss, margins=(10, 5)))
        layout.setStretch(1, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.hide()

    def say(self, text: str, *choices: Choice, problem: bool = False, stays: bool = False) -> None:
        """One that `stays` goes only when its owner hides it."""
        half = MAX_BANNER_LENGTH // 2
        self._offer(text if len(text) <= MAX_BANNER_LENGTH else f"{text[:half]} … {text[-half:]}", choices)
        self._symbol.set(*(("differs", "bad") if problem else ("info", "accent")))
        self._dismiss.setVisible(not stays)
        self.setProperty("kind", "problem" if problem else "info")
        self.style().unpolish(self)
        self.style().polish(self)
        self.show()


class Hint(_Offer):
    """Fills a panel that has nothing to show, and says what to do next."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "surface")
        self._symbol, self.heading = Symbol(22), label(kind="heading")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setProperty("kind", "muted")
        top, buttons = row(None, self._symbol, self.heading, None), row(None, self._buttons, None)
        self.setLayout(column(None, top, self.message, buttons, None, margins=(40, 6), spacing=8))

    def say(self, heading: str, text: str, *choices: Choice, shape: str = "info", ink: str = "muted") -> None:
        self.heading.setText(heading)
        self._symbol.set(shape, ink)
        self._offer(text, choices, "primary")
