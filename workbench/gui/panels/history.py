"""The timeline of revisions and checks."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Slices, button, column, framed, listing, row, split, tip
from workbench.gui.widgets.chart import Chart
from workbench.gui.widgets.diff_view import DiffView
from workbench.gui.widgets.theme import icon
from workbench.gui.widgets.wording import STATES, quoted
from workbench.phrases import printable
from workbench.project.editing import history
from workbench.project.history.database import Row
from workbench.project.history.wording import local_time, run_lines, summary

PAGE = 200
_ADVICE = "Choose a revision to see what it changed, or two to compare them."


class HistoryPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.entries: list[Row] = []
        self._limit = PAGE
        self.list = listing("History", ("", "", ""), [2])
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.chart, self.text = Chart(), DiffView("The revision's changes, or the check's findings")
        self.text.setPlaceholderText(_ADVICE)
        self.restore_button, self.older_button = (
            button("Restore this version", self._restore),
            button("Older…", self._more),
        )
        self.restore_button.setToolTip("What the file holds now stays in the history.")
        actions = row(self.restore_button, None, self.older_button, margins=(8, 4))
        self.setLayout(
            column(split({framed("surface", column(self.list, actions)): 470, self.text: 520, self.chart: 290}))
        )
        self._filling = Slices(self)
        self.list.itemSelectionChanged.connect(self._describe)
        self.chart.chosen.connect(self.select)
        session.overview_changed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _more(self) -> None:
        self._limit *= 2
        self._load()

    def _load(self) -> None:
        def take(entries: list[Row]) -> None:
            self.older_button.setVisible(len(entries) == self._limit)
            if entries != self.entries:
                self._filling.run(self._fill(entries))

        if self.isVisible():
            self.session.quick_jobs.ask(
                partial(history.entries, self.session.location, self._limit), take, topic="history"
            )

    def _fill(self, entries: list[Row]) -> Iterator[None]:
        self.list.clear()
        self.entries = entries
        self.chart.show_runs([{**run, "when": local_time(run)} for run in reversed(entries) if run["kind"] == "run"])
        for entry in entries:
            item = QTreeWidgetItem(self.list, [str(entry["id"]), local_time(entry), printable(summary(entry))])
            item.setIcon(2, icon(*STATES[entry["verdict"]][1:]) if entry["kind"] == "run" else icon("edit", "muted"))
            item.setTextAlignment(0, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setToolTip(2, tip(item.text(2)))
            if self.list.topLevelItemCount() == 1:
                self.list.setCurrentItem(item)
            yield

    def select(self, number: int) -> None:
        if item := self.list.topLevelItem([entry["id"] for entry in self.entries].index(number)):
            self.list.setCurrentItem(item)

    def _chosen(self) -> list[Row]:
        """The oldest first."""
        rows = sorted(map(self.list.indexOfTopLevelItem, self.list.selectedItems()), reverse=True)
        return [self.entries[at] for at in rows]

    def _describe(self) -> None:
        chosen, location, quick_jobs = self._chosen(), self.session.location, self.session.quick_jobs
        kinds, numbers = [entry["kind"] for entry in chosen], [entry["id"] for entry in chosen]
        self.restore_button.setEnabled(kinds == ["revision"] and not chosen[0]["deleted"])
        self.chart.current = next(iter(numbers), None)
        self.chart.update()
        self.text.clear()
        if kinds == ["run"]:
            job = partial(history.run_details, location, numbers[0])
            quick_jobs.ask(job, lambda run: self._put(numbers, quoted("\n".join(run_lines(run)))), topic="entry")
        elif kinds in (["revision"], ["revision"] * 2):
            diff = partial(history.revision_diff, location, numbers[0], next(iter(numbers[1:]), None))
            quick_jobs.ask(diff, lambda text: self._put(numbers, text or "No difference."), topic="entry")

    def _put(self, numbers: list[int], text: str) -> None:
        if numbers == [entry["id"] for entry in self._chosen()]:
            self.text.show_text(text)

    def _restore(self) -> None:
        for entry in self._chosen()[:1]:
            self.session.restore(entry["id"])
