"""What the latest check found."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QScrollArea, QStackedWidget, QTreeWidgetItem, QWidget

from workbench.gui.dialogs.acceptance import AcceptanceDialog
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import (
    Choice,
    Hint,
    Slices,
    button,
    column,
    framed,
    label,
    listing,
    named,
    row,
    split,
    tip,
)
from workbench.gui.widgets.theme import code_font, icon
from workbench.gui.widgets.value_tree import ValueTree
from workbench.gui.widgets.wording import STATES, call_counts, early_words, in_window, quoted
from workbench.phrases import counted, printable
from workbench.pinpoint.details.explanations import Explanation
from workbench.pinpoint.report import Finding, Report

_FIELDS = ("Cause", "Shows at", "Confirmed", "Call", "Python", "Port", "Test", "Note")
_LONG_WORD = re.compile(r"\S{40}(?=\S{10})")  # A label breaks lines only between words.
_CODE_FIELDS = ("Call", "Python", "Port")


class FindingsPanel(QStackedWidget):
    steps_asked = Signal()
    export_asked = Signal()
    calls_asked = Signal(str)  # Their state.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.explanation: Explanation | None = None
        self.hint, self.values = Hint(), ValueTree("The finding's values")
        self.list = listing("Findings", ("", ""), [1])
        self.heading = label(kind="heading", wrap=True)
        self._outdated = label(kind="bad", wrap=True)
        self.fields = {name: label(wrap=True) for name in _FIELDS}
        self._form = QFormLayout(verticalSpacing=3, horizontalSpacing=10)
        for name, field in self.fields.items():
            self._form.addRow(heading := label(name, "muted"), field)
            for part in (heading, field):
                part.setAlignment(Qt.AlignmentFlag.AlignTop)
        for name in _CODE_FIELDS:
            self.fields[name].setFont(code_font())
        self.fix_button = button("Fix", session.fix, "primary")
        self.fix_button.setToolTip("Look for an edit that the recorded calls prove (F8)")
        self.step_button = button("Step through", self.steps_asked.emit)
        self.ignore_button, self.accept_button = button("", self.ignore), button("Accept difference", self.accept)
        self.ignore_button.setToolTip("Never blame this variable. The verdict stays as it is.")
        self.buttons = row(
            self.fix_button, self.step_button, self.ignore_button, self.accept_button, None, margins=(12, 6)
        )
        text = named(QScrollArea(widgetResizable=True), "The finding")
        text.setProperty("kind", "surface")
        text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        text.setWidget(
            framed("surface", column(self._outdated, self.heading, self._form, None, margins=(12, 8), spacing=6))
        )
        self._page: QWidget = split(
            {self.list: 290, framed("surface", column(text, self.buttons)): 480, self.values: 510}
        )
        self.addWidget(self.hint)
        self.addWidget(self._page)
        self._filling = Slices(self)
        self._said: object = None
        self.list.currentItemChanged.connect(self._choose)
        self.list.itemClicked.connect(self._choose)
        session.report_changed.connect(lambda: self._filling.run(self._fill()))
        session.finding_changed.connect(self._describe)
        session.state_changed.connect(self._conclude)
        self._conclude()

    def _fill(self) -> Iterator[None]:
        self.list.clear()
        self._conclude()
        for finding in self.session.report.findings if self.session.report else ():
            place = ":".join(map(str, (PurePosixPath(finding.target_file).name, *finding.target_lines[:1])))
            item = QTreeWidgetItem(self.list, [printable(place), printable(quoted(finding.message))])
            item.setIcon(0, icon("differs", "bad"))
            item.setToolTip(1, tip(quoted(finding.message)))
            yield

    def _conclude(self) -> None:
        report, session = self.session.report, self.session
        holds = report is not None and session.verdict == report.verdict
        if (said := (id(report), holds, bool(session.activity), session.quick_answer)) == self._said:
            return
        self._said = said
        early = printable(early_words(session.quick_answer)) if session.quick_answer else ""
        again = "A check is running." if session.activity else "Press F5 to see if it still holds."
        self._outdated.setText(f"From an earlier check. {early or again}")
        self._outdated.setVisible(not holds)
        self.setCurrentWidget(self._page if report and report.findings else self.hint)
        check: Choice = "Check (F5)", session.check
        if session.activity:
            self.hint.say("Working…", f"{early}\nEsc stops it. You can go on editing.".strip(), shape="stale")
        elif report is None:
            about = (
                "A check runs your Python tests, replays their calls on the port, and points at the lines that differ."
            )
            self.hint.say("No check has run yet", about, check)
        elif not holds:
            self.hint.say(
                "Changed since the last check", "Check again to see where the port stands.", check, shape="stale"
            )
        elif not report.findings:
            self._give_verdict(report)

    def _give_verdict(self, report: Report) -> None:
        look, unreached = STATES[report.verdict], {**report.unreached_source, **report.unreached_target}
        lines = [report.reason] if report.reason else []
        lines += [f"{printable(skipped.call)}: {skipped.reason}." for skipped in report.skipped[:1]]
        if count := sum(map(len, unreached.values())):
            where = f"in {counted(len(unreached), 'file')}, marked with a ring in the margin"
            lines.append(f"Not checked, because no call reaches them: {counted(count, 'line')} {where}.")
        if strength := report.strength:
            lines += strength.sentences()
            lines += [
                f"Not explored: {printable(each.function)}, as {each.reason}." for each in strength.unexplored[:3]
            ]
        if report.python_fails:
            first = report.python_fails[0]
            lines.append(f"Where Python only falls over, the port does otherwise, as in {printable(first.call or '')}.")
        if report.python and report.python.fallback_notice:
            lines.append(f"No environment of yours was found, so the Python is {printable(report.python.path)}.")
        state = "skipped" if report.skipped else ""
        calls: list[Choice] = [("Show the calls", lambda: self.calls_asked.emit(state))] if report.details.pages else []
        if report.verdict == "same":
            explore: Choice = "Explore other inputs (Ctrl+F5)", self.session.explore
            calls = [("Export…", self.export_asked.emit), explore, *calls]
        heading = ": ".join(filter(None, (look.word.capitalize(), call_counts(report))))
        self.hint.say(heading, "\n".join([*lines, *report.notes]), *calls, shape=look.shape, ink=look.ink)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item and self.session.report:
            self.session.choose(self.session.report.findings[self.list.indexOfTopLevelItem(item)])

    def _describe(self) -> None:
        finding, report = self.session.finding, self.session.report
        if finding is None or report is None:
            self.explanation = None
            return
        self.list.blockSignals(True)
        if item := self.list.topLevelItem(report.findings.index(finding)):
            self.list.setCurrentItem(item)
        self.list.blockSignals(False)
        packed = report.details.explanations.get(finding.place)
        self.explanation = explanation = packed.open() if packed else None
        self.heading.setText(printable(in_window(finding.message)))
        for name, text in zip(_FIELDS, _texts(finding, report), strict=True):
            self.fields[name].setText(
                _LONG_WORD.sub(
                    "\\g<0>\u200b", printable(text or "") if name in _CODE_FIELDS else printable(quoted(text or ""))
                )
            )
            self._form.setRowVisible(self.fields[name], bool(text))
        self.values.setVisible(bool(explanation))
        self.step_button.setVisible(bool(explanation and explanation.steps))
        self.ignore_button.setVisible(bool(explanation and explanation.variable))
        self.accept_button.setVisible(bool(explanation))
        if explanation:
            self.values.show_values(
                ("after", explanation.written), ("before", explanation.read), ("", explanation.outcome)
            )
            self.ignore_button.setText(f"Ignore {explanation.variable}")

    def ignore(self) -> None:
        if self.explanation and self.explanation.variable:
            self.session.ignore(self.explanation.variable)

    def accept(self) -> None:
        if explanation := self.explanation:
            AcceptanceDialog(self, self.session, explanation.acceptances).open()


def _texts(finding: Finding, report: Report) -> tuple[str | None, ...]:
    others = f"  (and {counted(finding.calls_broken - 1, 'other')})" if finding.calls_broken > 1 else ""
    call = finding.call and finding.call + others
    return (
        finding.cause or finding.suggestion,
        ", by way of ".join(filter(None, [finding.symptom, finding.route]))
        or ", ".join(f"imported by {step}" for step in reversed(finding.import_chain)),
        finding.experiment,
        call,
        finding.expected,
        finding.actual,
        finding.test,
        " ".join(report.notes),
    )
