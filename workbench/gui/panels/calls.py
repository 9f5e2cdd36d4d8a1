"""Every recorded call, with what each side made of it."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QStackedWidget

from workbench.gui.dialogs.acceptance import AcceptanceDialog
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Hint, Slices, button, column, framed, label, named, row, split
from workbench.gui.widgets.call_table import CallsModel, call_table
from workbench.gui.widgets.value_tree import ValueTree
from workbench.gui.widgets.wording import in_window
from workbench.phrases import printable
from workbench.pinpoint.details.call_log import PAGE, LoggedCall
from workbench.pinpoint.report import CallState

_URGENT: tuple[CallState, ...] = ("failed", "skipped")
_FILTERS = {
    "": "All calls",
    "failed": "Differing",
    "passed": "Agreeing",
    "skipped": "Not compared",
    "accepted": "Accepted",
}


class CallsPanel(QStackedWidget):
    place_asked = Signal(str, int)
    finding_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.model = session, CallsModel()
        self.hint, self.values = Hint(), ValueTree("The call's result and printed text")
        self.hint.say("No calls yet", "A check records each call that your tests make.", ("Check (F5)", session.check))
        name = "Filter by call, test or result"
        self.text = named(QLineEdit(placeholderText=name, clearButtonEnabled=True), name)
        self.state = named(QComboBox(), "Filter by state")
        for state, words in _FILTERS.items():
            self.state.addItem(words, state)
        self.shown, self.about = label(kind="muted"), label(wrap=True)
        self.table = call_table(self.model)
        self.go_button, self.accept_button = (
            button("Show in the code", self._go),
            button("Accept this call", self._accept),
        )
        bar = framed("header", row(self.text, self.state, self.shown, margins=(8, 3)))
        actions = column(self.about, row(self.go_button, self.accept_button, None), margins=(10, 6), spacing=5)
        sides = framed("surface", column(bar, self.table)), framed("surface", column(self.values, actions))
        self._page = split({sides[0]: 770, sides[1]: 510})
        self.addWidget(self.hint)
        self.addWidget(self._page)
        self._filling = Slices(self)
        session.report_changed.connect(self._take_report)
        for signal in (self.text.textChanged, self.state.currentIndexChanged):
            signal.connect(lambda: self._filling.run(self._fill()))
        self.table.selectionModel().currentRowChanged.connect(self._describe)
        self.table.activated.connect(self._go)

    @property
    def call(self) -> LoggedCall | None:
        at = self.table.currentIndex().row()
        return self.model.calls[at] if at >= 0 else None

    def _take_report(self) -> None:
        """The calls that need attention, if there are any."""
        counts = self.session.report.calls if self.session.report else {}
        self.state.blockSignals(True)
        self.state.setCurrentIndex(self.state.findData(next((x for x in _URGENT if counts.get(x)), "")))
        self.state.blockSignals(False)
        self._filling.run(self._fill())

    def filter(self, state: str) -> None:
        self.text.clear()
        self.state.setCurrentIndex(self.state.findData(state))

    def _fill(self) -> Iterator[None]:
        details = self.session.report.details if self.session.report else None
        self.setCurrentWidget(self._page if details and details.pages else self.hint)
        self.model.clear()
        self._describe()
        calls, state, words, total = (
            details.calls() if details else iter(()),
            self.state.currentData(),
            self.text.text().lower(),
            0,
        )
        while page := list(islice(calls, PAGE)):
            found = (call for call in page if state in ("", call.state))
            self.model.add([c for c in found if words in f"{c.call}\n{c.test}\n{c.expected}\n{c.actual}".lower()])
            self.shown.setText(f"{len(self.model.calls):,} of {(total := total + len(page)):,}")
            if self.call is None:
                self.table.selectRow(0)
            yield

    def _describe(self) -> None:
        call = self.call
        self.values.show_values(("", call.values() if call else ()))
        heading = "Accepted" if call and call.state == "accepted" else "Not compared"
        about = ([f"{heading}: {in_window(call.remark)}."] if call.remark else []) + [call.test] if call else []
        self.about.setText("\n".join(map(printable, filter(None, about))) if call else "No call passes the filter.")
        self.go_button.setVisible(bool(call and (call.finding or call.definition)))
        self.accept_button.setVisible(bool(call and call.state in ("failed", "skipped")))

    def _go(self) -> None:
        call, report = self.call, self.session.report
        if call and report and (found := next((f for f in report.findings if f.place == call.finding), None)):
            self.session.choose(found)
            self.finding_asked.emit()
        elif call and call.definition:
            self.place_asked.emit(*call.definition)

    def _accept(self) -> None:
        if call := self.call:
            AcceptanceDialog(self, self.session, call.acceptances).open()
