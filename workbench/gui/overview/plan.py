"""What was found in a project that has no port, and what would keep it from crossing."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QTreeWidgetItem, QWidget

from workbench.commands.translate import plan
from workbench.errors import WorkbenchError
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Slices, button, column, label, listing, row
from workbench.gui.widgets.wording import in_window
from workbench.phrases import counted, printable
from workbench.project.settings.project_file import FILE_NAME
from workbench.project.status.first_look import FirstLook, first_look
from workbench.translate.plan import TranslationPlan

_PLACE = Qt.ItemDataRole.UserRole


class PlanView(QWidget):
    place_asked = Signal(str, int)
    translate_asked = Signal()
    settings_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self._filling = session, Slices(self)
        self.found = {name: label(wrap=True) for name in ("Python", "Tests", "Interpreter", "Port")}
        form = QFormLayout(verticalSpacing=4, horizontalSpacing=12)
        for name, field in self.found.items():
            form.addRow(label(name, "muted"), field)
        self.summary, self.blockers = (
            label(kind="heading", wrap=True),
            listing("What blocks", ("No rule for", "Where", "Holds up"), [0, 1]),
        )
        self.count_button = button("Count the calls held up", partial(self._plan, run_tests=True))
        self.count_button.setToolTip("This runs your tests in Python.")
        changes = (
            button(f"Open {FILE_NAME}", partial(self.place_asked.emit, FILE_NAME, 0)),
            button("Settings…", self.settings_asked.emit),
        )
        actions = row(button("Translate…", self.translate_asked.emit, "primary"), self.count_button, None, *changes)
        self.setLayout(layout := column(form, self.summary, self.blockers, actions, None, spacing=10))
        layout.setStretch(2, 100)
        self._has_tests = False
        self._planned: object = None
        for part in (self.blockers, self.count_button):
            part.hide()
        for signal in (self.blockers.itemClicked, self.blockers.itemActivated):
            signal.connect(lambda item: self.place_asked.emit(*item.data(0, _PLACE)))

    def load(self, version: object) -> None:
        """The plan is made again only for another `version` of the Python."""
        self.session.quick_jobs.ask(partial(first_look, self.session.location), self._show_found, self._refuse, "look")
        if version != self._planned:
            self._planned = version
            self._plan(run_tests=False)

    def _plan(self, *, run_tests: bool) -> None:
        self.summary.setText("Running the tests…" if run_tests else "Reading the code. None of it runs…")
        job = self.session.command(plan, run_tests=run_tests, detailed=False)
        self.session.mapper.ask(job, lambda made: self._filling.run(self._show(made, run_tests)), self._refuse, "plan")

    def _refuse(self, error: WorkbenchError) -> None:
        self.summary.setText(printable(in_window(str(error))))

    def _show_found(self, found: FirstLook) -> None:
        self._has_tests = bool(found.tests)
        tests = f"{', '.join(found.tests[:4])} ({counted(found.test_files, 'file')})"
        none = f"None found, and a port is proved by tests. Put them in this folder, and list them in {FILE_NAME}."
        texts = (
            f"{', '.join(found.sources[:4])} ({counted(found.modules, 'module')})",
            tests if found.tests else none,
            found.python or "The workbench's own, which has pytest. If the code needs more, choose one in Settings.",
            f"Goes into {found.target}",
        )
        for field, text in zip(self.found.values(), texts, strict=True):
            field.setText(printable(text))

    def _show(self, made: TranslationPlan, is_counted: bool) -> Iterator[None]:
        share = f"{made.functions - made.without_rule:,} of {counted(made.functions, 'function')}"
        crossing = f"{share} will cross by rule, counting nested ones."
        obstacles = "These places have none, or do not load:" if made.load_failures else "These places have none:"
        unchecked = f" The imports were not loaded. {in_window(made.load_error)}" if made.load_error else ""
        self.summary.setText(f"{crossing}{printable(unchecked)} {'Nothing blocks.' if made.is_clear else obstacles}")
        self.blockers.clear()
        self.blockers.setVisible(not made.is_clear)
        self.count_button.setVisible(bool(made.blocks) and self._has_tests and not is_counted)
        for failure in made.load_failures:
            texts = f"{failure.what}: {failure.error}", f"{Path(failure.file).name}:{failure.line}", "loading the port"
            QTreeWidgetItem(self.blockers, [*map(printable, texts)]).setData(
                0, _PLACE, (Path(failure.file).as_posix(), failure.line)
            )
            yield
        for each in made.blocks:
            gap = each.gap
            extent = f"`{gap.function}`" if gap.function else "the module"
            held = "only what uses it" if gap.is_import else counted(each.calls, "call") if is_counted else extent
            cells = (
                f"import of {gap.what}" if gap.is_import else gap.what,
                f"{Path(gap.file).name}:{gap.line}",
                in_window(held),
            )
            QTreeWidgetItem(self.blockers, [*map(printable, cells)]).setData(
                0, _PLACE, (Path(gap.file).as_posix(), gap.line)
            )
            yield
