"""The overview of a package."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QTreeWidgetItem

from workbench.gui.overview.picture import Picture, Swatch
from workbench.gui.overview.plan import PlanView
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Slices, column, framed, label, listing, row, tip
from workbench.gui.widgets.chart import Chart
from workbench.gui.widgets.theme import icon
from workbench.gui.widgets.wording import in_window
from workbench.phrases import counted, printable
from workbench.project.status.next_steps import Action, NextStep
from workbench.project.status.progress import LINE_STATES, Progress, read_progress

MOST_PLACES = 50  # Listed under one step.
_STEP = Qt.ItemDataRole.UserRole
_ICONS: dict[Action, tuple[str, str]] = {
    "check": ("check", "accent"),
    "translate": ("translate", "accent"),
    "sync": ("sync", "accent"),
    "finding": ("differs", "bad"),
    "calls": ("unknown", "doubt"),
    "open": ("edit", "muted"),
    "explore": ("explore", "accent"),
    "export": ("package", "accent"),
}


class OverviewPage(QFrame):
    place_asked = Signal(str, int)
    step_asked = Signal(object, object)  # With the number of one of its places, or None for the step as a whole.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("kind", "surface")
        self.session, self.progress = session, Progress((), (), ())
        self.picture, self.chart, self.plan = Picture(), Chart(), PlanView(session)
        self.heading = label("Reading the project…", "heading")
        self.queue = listing("What to do next", ("What to do next", "Where", "Calls held up"), [0], nested=True)
        self.legend = {state: (Swatch(state), label(kind="muted")) for state in LINE_STATES}
        keys = (row(*parts, spacing=4) for parts in self.legend.values())
        self.chart.setFixedWidth(290)
        self._work, self._below = framed("surface", row(self.queue, self.chart, spacing=12)), QStackedWidget()
        for part in (self._work, self.plan):
            self._below.addWidget(part)
        layout = column(
            row(self.heading, None, *keys, spacing=14), self.picture, self._below, margins=(14, 10), spacing=10
        )
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._filling = Slices(self)
        self.picture.chosen.connect(lambda name: self.place_asked.emit(name, 0))
        self.plan.place_asked.connect(self.place_asked)
        for signal in (self.queue.itemClicked, self.queue.itemActivated):
            signal.connect(self._choose)
        session.overview_changed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        if self.isVisible() and (overview := self.session.overview):
            self._below.setCurrentWidget(self._work if overview.has_port else self.plan)
            self.session.quick_jobs.ask(partial(read_progress, self.session.location), self._take, topic="progress")
            if not overview.has_port:
                self.plan.load(overview.version)

    def _take(self, progress: Progress) -> None:
        if progress == self.progress:
            return
        self.progress, lines = progress, sum((Counter(module.lines) for module in progress.modules), Counter[str]())
        self.heading.setText(f"{counted(len(progress.modules), 'module')}, {counted(lines.total(), 'line')}")
        for state, (swatch, text) in self.legend.items():
            text.setText(f"{lines[state]:,} {state}")
            for part in (swatch, text):
                part.setVisible(bool(lines[state]))
        self.picture.show_modules(progress.modules)
        self.chart.show_runs(progress.runs)
        self._filling.run(self._fill(progress.steps))

    def _fill(self, steps: tuple[NextStep, ...]) -> Iterator[None]:
        self.queue.clear()
        for number, step in enumerate(steps):
            places = [f"{file.rpartition('/')[2]}{f':{line}' if line else ''}" for file, line in step.places]
            where = counted(len(places), "place") if places[1:] else "".join(places)
            text = printable(in_window(step.text))
            item = QTreeWidgetItem(self.queue, [text, printable(where), f"{step.calls:,}" if step.calls else ""])
            item.setIcon(0, icon(*_ICONS[step.action]))
            item.setToolTip(0, tip(text))
            item.setData(0, _STEP, (number, None))
            for at, (file, line) in enumerate(step.places[:MOST_PLACES] if places[1:] else ()):
                QTreeWidgetItem(item, [printable(f"{file}:{line}" if line else file)]).setData(0, _STEP, (number, at))
            yield

    def _choose(self, item: QTreeWidgetItem) -> None:
        number, place = item.data(0, _STEP)
        self.step_asked.emit(self.progress.steps[number], place)
