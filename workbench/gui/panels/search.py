"""Searching the whole project."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem, QWidget

from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Slices, column, framed, label, listing, named, row, switch, timer
from workbench.gui.widgets.theme import code_font
from workbench.phrases import counted, printable
from workbench.project.editing.search import MOST_MATCHES, Match, search, search_pattern

SEARCH_MILLISECONDS = 200  # After the last key.


class SearchPanel(QWidget):
    place_asked = Signal(str, int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.matches = session, list[Match]()
        name = "Search the Python, the port and the tests"
        self.wanted = named(QLineEdit(placeholderText=name, clearButtonEnabled=True), name)
        self.exact, self.whole = switch("Aa", "Match case"), switch("W", "Whole words")
        self.count, self.list = label(kind="muted"), listing("Matches", ("", ""), [1])
        self.setLayout(
            column(framed("header", row(self.wanted, self.exact, self.whole, self.count, margins=(8, 3))), self.list)
        )
        self.setFocusProxy(self.wanted)
        self._filling, self._waiting = Slices(self), timer(self, SEARCH_MILLISECONDS, self.search)
        for signal in (self.wanted.textChanged, self.exact.toggled, self.whole.toggled):
            signal.connect(lambda: self._waiting.start())
        self.wanted.returnPressed.connect(self.search)
        for chosen in (self.list.itemClicked, self.list.itemActivated):
            chosen.connect(lambda item: self.place_asked.emit(*self.matches[self.list.indexOfTopLevelItem(item)][:2]))

    def search(self) -> None:
        self._waiting.stop()
        if not (wanted := self.wanted.text()):
            self._filling.run(self._fill([]))
            return
        pattern = search_pattern(wanted, match_case=self.exact.isChecked(), whole_words=self.whole.isChecked())
        job = partial(search, self.session.location, self.session.open_files.texts(), pattern)
        self.session.quick_jobs.ask(job, lambda found: self._filling.run(self._fill(found)), topic="search")

    def _fill(self, matches: Sequence[Match]) -> Iterator[None]:
        self.list.clear()
        self.matches, font = list(matches), code_font()
        found = f"{counted(len(matches), 'line')} in {counted(len({match.file for match in matches}), 'file')}"
        self.count.setText(
            "" if not self.wanted.text() else f"The first {found}" if len(matches) == MOST_MATCHES else found
        )
        for match in matches:
            QTreeWidgetItem(self.list, [printable(f"{match.file}:{match.line}"), printable(match.text)]).setFont(
                1, font
            )
            yield
