"""Running an expression on both sides."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from workbench.errors import CancelledError, WorkbenchError
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Hint, button, column, framed, label, named, row, split
from workbench.gui.widgets.call_table import CallsModel, call_table
from workbench.gui.widgets.theme import code_font
from workbench.gui.widgets.value_tree import ValueTree
from workbench.gui.widgets.wording import call_counts, in_window
from workbench.gui.workers import jobs
from workbench.phrases import printable
from workbench.pinpoint.report import Report


class EvaluatePanel(QWidget):
    def __init__(self, session: Session, module: Callable[[], str | None]) -> None:
        """`module` gives the Python file whose names the expression may use."""
        super().__init__()
        self.session, self._module, self.model = session, module, CallsModel()
        self.text = named(
            QLineEdit(placeholderText="A Python expression, with the names of the module on the left"), "Expression"
        )
        self.text.setFont(code_font())
        self.outcome, self.hint = label(kind="muted"), Hint()
        self.table, self.values = call_table(self.model), ValueTree("The call's result on both sides")
        self._run, self._results = button("Run on both sides", self.run), split({self.table: 770, self.values: 510})
        self._pages = QStackedWidget()
        for page in (self.hint, self._results):
            self._pages.addWidget(page)
        self.hint.say("Try any input", "Each call that the expression makes is run in Python and then on the port.")
        self.setLayout(column(framed("header", row(self.text, self._run, self.outcome, margins=(8, 3))), self._pages))
        self.setFocusProxy(self.text)
        self.text.returnPressed.connect(self.run)
        self.table.selectionModel().currentRowChanged.connect(self._describe)

    def run(self) -> None:
        """Beside any check that is running. It sees files on disk, so they are saved first."""
        session, module, text = self.session, self._module(), self.text.text()

        def begin(saved: bool) -> None:
            if saved and module:
                session.mapper.ask(session.command(jobs.evaluate, module, text), self._show, self._refuse, "evaluate")
            else:
                self._refuse(
                    WorkbenchError("A file could not be saved." if module else "Choose a Python module first.")
                )

        if text.strip():
            self.outcome.setText("Running…")
            session.open_files.save(session.open_files.unsaved, begin)

    def _show(self, report: Report) -> None:
        self.model.clear()
        self.model.add(list(report.details.calls()))
        self.outcome.setText(call_counts(report))
        self._pages.setCurrentWidget(self._results)
        if report.findings and not (report.calls.get("passed") or report.calls.get("failed")):
            self._refuse(WorkbenchError(f"The port does not load: {report.findings[0].message}"))
        differing = (at for at, call in enumerate(self.model.calls) if call.state == "failed")
        self.table.selectRow(next(differing, len(self.model.calls) - 1))

    def _refuse(self, error: WorkbenchError) -> None:
        self.outcome.clear()
        if not isinstance(error, CancelledError):
            self.hint.say("Nothing was compared", printable(in_window(str(error))), shape="differs", ink="bad")
            self._pages.setCurrentWidget(self.hint)

    def _describe(self) -> None:
        at = self.table.currentIndex().row()
        self.values.show_values(("", self.model.calls[at].values() if at >= 0 else ()))
