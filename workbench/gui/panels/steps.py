"""The trace stepper: the paired steps that lead to the chosen finding."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QSlider, QStackedWidget, QTreeWidgetItem

from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import (
    Hint,
    Slices,
    column,
    framed,
    icon_button,
    label,
    listing,
    named,
    row,
    split,
    timer,
)
from workbench.gui.widgets.theme import code_font, icon
from workbench.gui.widgets.value_tree import ValueTree
from workbench.gui.widgets.wording import quoted
from workbench.phrases import printable
from workbench.pinpoint.details.explanations import DIVERGES, MAX_STEPS, PairedStep

MAX_INDENT = 12


class StepsPanel(QStackedWidget):
    stepped = Signal(object)  # To a step, or to None when the panel is left.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.steps: tuple[PairedStep, ...] = ()
        self._left_out, self._outdated = 0, True
        self.hint, self.values = Hint(), ValueTree("Variables at this step")
        self.list = listing("Steps", ("Python", "Port", "Step", "Code"), [3])
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Step")
        self.position = label(kind="muted")
        controls = (
            icon_button("first", "First step", lambda: self.move_by(-MAX_STEPS)),
            icon_button("back", "Step back (Alt+Left)", lambda: self.move_by(-1)),
            icon_button("forward", "Step forward (Alt+Right)", lambda: self.move_by(1)),
            icon_button("last", "The divergence", lambda: self.move_by(MAX_STEPS)),
        )
        bar = framed("header", row(*controls, self.slider, self.position, margins=(8, 2)))
        self._page = split({framed("surface", column(bar, self.list)): 680, self.values: 600})
        self.addWidget(self.hint)
        self.addWidget(self._page)
        self._filling = Slices(self)
        # Once the list has its size, which it has not when the panel is first shown.
        self._scrolling = timer(self, 0, lambda: self.list.scrollTo(self.list.currentIndex()))
        self.slider.valueChanged.connect(self._show_step)
        self.list.currentItemChanged.connect(self._choose)
        session.finding_changed.connect(self._take_finding)

    def move_by(self, steps: int) -> None:
        self.slider.setValue(self.slider.value() + steps)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self.slider.setValue(self.list.indexOfTopLevelItem(item))

    def _take_finding(self) -> None:
        self._outdated = not self.isVisible()
        if self._outdated:
            return
        finding, report = self.session.finding, self.session.report
        packed = report.details.explanations.get(finding.place) if finding and report else None
        explanation = packed.open() if packed else None
        self.steps, self._left_out = (explanation.steps, explanation.left_out) if explanation else ((), 0)
        self.setCurrentWidget(self._page if self.steps else self.hint)
        self.setFocusProxy(self.list if self.steps else None)  # type: ignore[arg-type]
        if finding is None:
            about = "After a check that finds a difference, you can step through both programs up to it here."
            self.hint.say("Nothing to step through", about, ("Check (F5)", self.session.check))
        elif not self.steps:
            self.hint.say(
                "This finding has no trace", "The two programs did not run side by side. See the Findings panel."
            )
        self.slider.blockSignals(True)
        self.slider.setRange(0, max(len(self.steps) - 1, 0))
        self.slider.setValue(self.slider.maximum())
        self.slider.blockSignals(False)
        self._filling.run(self._fill())

    def _fill(self) -> Iterator[None]:
        self.list.clear()
        outermost = min((step.depth for step in self.steps), default=0)
        for step in self.steps:
            indent = "   " * min(step.depth - outermost, MAX_INDENT)
            lines = [f"line {side[1][0]}" if side[1] else "" for side in (step.source, step.target)]
            code = quoted(step.code) if step.title == DIVERGES else step.code
            item = QTreeWidgetItem(self.list, [*lines, printable(indent + step.title), printable(code)])
            item.setIcon(0, icon("differs", "bad") if step.differs else icon("same", "faint"))
            item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, "differs" if step.differs else "agrees")
            item.setFont(3, code_font())
            yield
        self._show_step()

    def _show_step(self) -> None:
        if self.steps and self.isVisible():
            step = self.steps[at := self.slider.value()]
            self.position.setText(f"Step {self._left_out + at + 1:,} of {self._left_out + len(self.steps):,}")
            if item := self.list.topLevelItem(at):
                self.list.setCurrentItem(item)
                self._scrolling.start()
            now, earlier = ([packed.open() for packed in each.values()] for each in (step.values, step.earlier))
            self.values.show_values(("", now), ("last seen", earlier))
            self.stepped.emit(step)

    def showEvent(self, event: QShowEvent) -> None:
        self._take_finding() if self._outdated else self._show_step()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stepped.emit(None)
