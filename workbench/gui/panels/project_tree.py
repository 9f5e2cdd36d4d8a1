"""The modules and functions with their states, and the progress of the whole."""

from collections import Counter
from collections.abc import Iterator, Mapping

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from workbench.gui.sequences import count_common_prefix
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Shortened, Slices, column, framed, label, listing, row, timer, tip
from workbench.gui.widgets.theme import colour, icon, theme
from workbench.gui.widgets.wording import STATES, quoted
from workbench.phrases import printable
from workbench.project.status.functions import State
from workbench.project.status.overview import Overview

MAX_UNFOLDED = 60  # With more functions than this, modules start folded.
_PLACE = Qt.ItemDataRole.UserRole
_DONE_FIRST: tuple[State, ...] = ("same", "differs", "unknown", "accepted", "never-exercised")


class _Progress(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Progress of the port")
        self.counts: Mapping[State, int] = {}
        self.setFixedHeight(6)

    def paintEvent(self, event: QPaintEvent) -> None:
        left, unit = 0.0, self.width() / (sum(self.counts.values()) or 1)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("border"))
            for state in _DONE_FIRST:
                width = self.counts.get(state, 0) * unit
                painter.fillRect(QRectF(left, 0, max(width - 1, 0), self.height()), colour(STATES[state].ink))
                left += width


class ProjectTree(QWidget):
    chosen = Signal(str, int)  # A file, and a line or 0.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tree = listing("Modules and functions", ("", ""), [0], nested=True)
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.summary, self._bar = label("Reading the project…", "muted", wrap=True), _Progress()
        header = framed("header", row(Shortened(printable(session.location.title), "heading"), margins=(10, 5)))
        footer = framed("footer", column(self._bar, self.summary, margins=(10, 8), spacing=5))
        self.setLayout(column(header, self.tree, footer))
        self._files: tuple[str, ...] = ()
        self._edited: set[str] = set()
        self._filling = Slices(self)
        self.tree.itemClicked.connect(self._choose)
        self.tree.itemActivated.connect(self._choose)
        self._unfolding = timer(self, 0, self._update)  # Once, however many rows one key unfolds.
        self.tree.itemExpanded.connect(lambda: self._unfolding.start())
        session.overview_changed.connect(self._update)
        session.open_files.changed.connect(self._note_edits)
        session.failed.connect(
            lambda: None if session.overview else self.summary.setText("The project cannot be read.")
        )
        theme().changed.connect(self._update)

    def point_at(self, name: str | None) -> None:
        """Marks the file's row, unless one of its functions is marked."""
        current = self.tree.currentItem()
        if name in self._files and not (current and current.data(0, _PLACE)[0] == name):
            item = self.tree.topLevelItem(self._files.index(name))
            if item is not None:
                self.tree.setCurrentItem(item)

    def _choose(self, item: QTreeWidgetItem) -> None:
        if place := item.data(0, _PLACE):
            self.chosen.emit(*place)

    def _note_edits(self) -> None:
        if (edited := {file.name for file in self.session.open_files.unsaved}) != self._edited:
            self._edited = edited
            self._update()

    def _update(self) -> None:
        if overview := self.session.overview and self.session.overview.with_edits(self._edited):
            self._bar.counts = counts = overview.counts
            self._bar.update()
            rest = [f"{count:,} {STATES[state].word}" for state, count in counts.items() if count and state != "same"]
            said = f"{counts['same']:,} of {sum(counts.values()):,} functions same"
            self.summary.setText(
                "\n".join([said, *([", ".join(rest).replace("differs", "different")] if rest else [])])
            )
            self._filling.run(self._fill(overview))

    def _fill(self, overview: Overview) -> Iterator[None]:
        """Rows are changed in place, so that what is unfolded, chosen and in sight stays so."""
        modules, others = overview.modules, (*overview.other_ports, *overview.other_files)
        root, files = self.tree.invisibleRootItem(), (*(module.source for module in modules), *others)
        if files != self._files:
            self._files = files
            self.tree.clear()
            root = self.tree.invisibleRootItem()
        short = _short_names(files) | _short_names(files[: len(modules)])

        def mark(*names: str) -> str:
            return "" if self._edited.isdisjoint(names) else " ●"

        small = sum(module.size for module in modules) <= MAX_UNFOLDED
        for at, module in enumerate(modules):
            is_new = at >= root.childCount()
            item = _row(
                root,
                at,
                short[module.source] + mark(module.source, module.port),
                module.state,
                (module.source, 0),
                module.source,
            )
            policies = QTreeWidgetItem.ChildIndicatorPolicy
            item.setChildIndicatorPolicy(policies.ShowIndicator if module.size else policies.DontShowIndicator)
            if is_new and small:
                item.setExpanded(True)
            functions = module.functions.open() if item.isExpanded() else []
            for number, function in enumerate(functions):
                _row(item, number, function.name, function.state, (module.source, function.line), function.detail)
                yield
            while item.childCount() > len(functions):
                item.takeChild(len(functions))
            yield
        for at, name in enumerate(others, len(modules)):
            _row(root, at, short[name] + mark(name), None, (name, 0), name)
            yield


def _short_names(files: tuple[str, ...]) -> dict[str, str]:
    """Without their folders, where that leaves them distinct."""
    shared_depth = count_common_prefix(name.split("/")[:-1] for name in files)
    ends = {name: ["/".join(name.split("/")[shared_depth:][-count:]) for count in (1, 2)] for name in files}
    counts = [Counter(pair[at] for pair in ends.values()) for at in (0, 1)]
    return {
        name: next((end for at, end in enumerate(pair) if counts[at][end] == 1), name) for name, pair in ends.items()
    }


def _row(
    parent: QTreeWidgetItem, at: int, name: str, state: State | None, place: tuple[str, int], detail: str | None
) -> QTreeWidgetItem:
    item = parent.child(at) or QTreeWidgetItem(parent)
    word, shape, ink = STATES[state] if state else ("", "file", "muted")
    item.setText(0, printable(name))
    item.setIcon(0, icon(shape, ink))
    item.setText(1, word)
    item.setForeground(1, colour(ink))
    item.setFirstColumnSpanned(state in ("same", None))  # The icon is enough, and long names need the room.
    item.setData(0, _PLACE, place)
    for number in (0, 1):
        item.setToolTip(number, tip(quoted(detail or "")))
    return item
