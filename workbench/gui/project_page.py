"""The page of an open project: the tree, and beside it the editors with their panels, the overview or a review."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QApplication, QStackedWidget, QTabWidget, QWidget

from workbench.errors import SetupError, WorkbenchError
from workbench.gui.dialog_actions import DialogActions
from workbench.gui.dialogs.go_to import GoToDialog
from workbench.gui.editor.line_commands import LINE_COMMANDS, LineCommand
from workbench.gui.editor.review import Review, ReviewWords
from workbench.gui.editor.side_by_side import SideBySide
from workbench.gui.editor.typo_marks import TypoMarks
from workbench.gui.overview.page import OverviewPage
from workbench.gui.panels.calls import CallsPanel
from workbench.gui.panels.evaluate import EvaluatePanel
from workbench.gui.panels.findings import FindingsPanel
from workbench.gui.panels.history import HistoryPanel
from workbench.gui.panels.project_tree import ProjectTree
from workbench.gui.panels.search import SearchPanel
from workbench.gui.panels.steps import StepsPanel
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Banner, Choice, column, fill, named, split
from workbench.gui.widgets.qt_text import from_qt
from workbench.gui.widgets.theme import code_font
from workbench.gui.widgets.wording import in_window
from workbench.phrases import printable
from workbench.project.editing.proposals import Proposal
from workbench.project.location import Location
from workbench.project.settings.project_file import FILE_NAME
from workbench.project.status.next_steps import NextStep

PANELS = ("findings", "steps", "calls", "history", "evaluate", "search")
FEW_MODULES = 6


class ProjectPage(QWidget):
    settings_asked = Signal()
    view_changed = Signal()
    switch_asked = Signal(str)  # The name of a switch that has to be on for what the user asked.

    def __init__(self, parent: QWidget, location: Location, view: Any) -> None:
        """`view` is what `self.view()` gave when the project was last left. Nothing works until `build` has ended."""
        super().__init__(parent)
        self.session = Session(self, location)
        self._view, self._wants_panels = view, True

    def build(self) -> Iterator[None]:
        """In steps, since all at once would stall the window."""
        session = self.session
        self.banner, self.tree, self.sides = Banner(), ProjectTree(session), SideBySide(session)
        self.typos = {pane: TypoMarks(session, pane) for pane in self.sides.panes}
        self.dialog_actions = DialogActions(session, self.sides, self.say, self._begin_review)
        yield
        self.findings, self.steps = FindingsPanel(session), StepsPanel(session)
        yield
        self.calls, self.history = CallsPanel(session), HistoryPanel(session)
        yield
        self.evaluate, self.search = EvaluatePanel(session, lambda: self.sides.left.name), SearchPanel(session)
        yield
        self.overview, self.review, self._views = OverviewPage(session), Review(), QStackedWidget()
        yield
        self.tabs = named(QTabWidget(), "Panels")
        self.tabs.tabBar().setAccessibleName("Panels")
        # Put together from the outside in, since each move restyles all that a widget holds.
        across, down = self.splitters = split({}), split({}, across=False)
        self.setLayout(layout := column(self.banner, down))
        layout.setStretch(1, 1)
        fill(down, {across: 420, self.tabs: 210})
        fill(across, {self.tree: 210, self._views: 1070})
        for view in (self.sides, self.overview, self.review):
            self._views.addWidget(view)
            yield
        across.setStretchFactor(1, 1)
        for name in PANELS:
            self.tabs.addTab(getattr(self, name), name.capitalize())
            yield
        self._connect()

    def begin(self) -> None:
        """Starts the workers, which take the processor from the window for a moment."""
        self.session.begin()
        self.session.open_files.recover(self._show_recovered)

    def _connect(self) -> None:
        session = self.session
        for source in (self.tree.chosen, self.calls.place_asked, self.search.place_asked, self.overview.place_asked):
            source.connect(self.show_code)
        self.overview.step_asked.connect(self._take_step)
        self.overview.plan.translate_asked.connect(self.dialog_actions.translate)
        self.overview.plan.settings_asked.connect(self.settings_asked)
        self.findings.export_asked.connect(self.dialog_actions.export)
        self.review.ended.connect(self.show_code)
        self.sides.left.file_changed.connect(lambda: self.tree.point_at(self.sides.left.name))
        self.findings.steps_asked.connect(partial(self.show_panel, self.steps))
        self.findings.calls_asked.connect(self._show_calls)
        self.steps.stepped.connect(self.sides.show_step)
        self.calls.finding_asked.connect(partial(self.show_panel, self.findings))
        session.failed.connect(self.show_problem)
        session.amended.connect(lambda done, undo: self.say(done, ("Undo", undo)))
        session.overview_changed.connect(self._open_first_files)
        session.report_changed.connect(self._take_report)
        session.open_files.refused.connect(self.show_code)
        session.restored.connect(self._show_restored)
        session.retried.connect(self.banner.hide)

    def handlers(self) -> dict[str, Callable[[], object]]:
        """By the names of the commands."""
        session, sides = self.session, self.sides
        return {
            "save": session.save,
            "save_copy": self.dialog_actions.save_copy,
            **{name: partial(_edit, name) for name in ("undo", "redo", "cut", "copy", "paste")},
            "find": lambda: sides.active.find_bar.open("find"),
            "find_next": lambda: sides.active.find_bar.find_next(),
            "find_previous": lambda: sides.active.find_bar.find_previous(),
            "replace": lambda: sides.active.find_bar.open("find", "replace"),
            "fix_typo": lambda: self.typos[sides.active].apply(),
            "line": lambda: sides.active.find_bar.open("line"),
            "next_finding": partial(self._walk, 1),
            "previous_finding": partial(self._walk, -1),
            "step_back": partial(self._step, -1),
            "step_forward": partial(self._step, 1),
            "definition": sides.go_to_definition,
            "counterpart": sides.go_to_counterpart,
            "next_area": partial(self._move_focus, 1),
            "previous_area": partial(self._move_focus, -1),
            "pair": sides.pair_lines,
            "unpair": sides.forget_pairing,
            "map_by_model": self.dialog_actions.map_by_model,
            "check": session.check,
            "check_afresh": partial(session.check, fresh=True),
            "explore": session.explore,
            "stop": session.cancel,
            "translate": self.dialog_actions.translate,
            "export": self.dialog_actions.export,
            "polish": self.dialog_actions.polish,
            "fix": session.fix,
            "fix_all": partial(session.fix, everything=True),
            **{name: partial(self.show_panel, getattr(self, name)) for name in PANELS},
            **{name: partial(self._edit_lines, command) for name, command in LINE_COMMANDS.items()},
            "select_next": lambda: sides.active.find_bar.select_next(),
            "fold": lambda: sides.active.editor.folds.fold(sides.active.editor.line),
            "unfold": lambda: sides.active.editor.folds.unfold(sides.active.editor.line),
            "unfold_all": lambda: sides.active.editor.folds.unfold_all(),
            "search": self._search,
            "go_to": self._ask_where,
            "overview": lambda: self._show_view(self.sides if self.shows_overview else self.overview),
            "sync": session.sync,
            "translate_function": self.dialog_actions.translate_function,
        }

    def apply_switches(self, on: Mapping[str, bool]) -> None:
        self.session.check_on_save, self.session.sandbox = on["check_on_save"], on["sandbox"]
        self.sides.follows, self._wants_panels = on["follow"], on["show_panels"]
        self.sides.set_reading(wrap=on["wrap"], fold_documentation=on["fold_documentation"])
        self.tree.setVisible(on["show_tree"])
        self.tabs.setVisible(self._wants_panels and self.shows_code)
        for watch in self.typos.values():
            watch.enable(on["typos"])

    def say(self, text: str, *choices: Choice) -> None:
        self.banner.say(text, *choices)

    def show_problem(self, error: WorkbenchError) -> None:
        message, choices = in_window(str(error)), list[Choice]()
        if FILE_NAME in message and not self.session.location.files:
            choices.append((f"Open {FILE_NAME}", partial(self.show_code, FILE_NAME)))
        if isinstance(error, SetupError) or "Settings" in message:
            choices.append(("Settings…", self.settings_asked.emit))
        self.banner.say(message, *choices, problem=True)

    @property
    def shows_code(self) -> bool:
        return self._views.currentWidget() is self.sides

    @property
    def shows_overview(self) -> bool:
        return self._views.currentWidget() is self.overview

    def _show_view(self, view: QWidget) -> None:
        if view is not self._views.currentWidget():
            self.tabs.setVisible(self._wants_panels and view is self.sides)
            self._views.setCurrentWidget(view)
        self.view_changed.emit()

    def show_code(self, name: str | None = None, line: int | None = None) -> None:
        self._show_view(self.sides)
        if name:
            self.sides.show_file(name, line)

    def _ask_where(self) -> None:
        if self.session.overview:
            GoToDialog(self, self.session.overview, self._go_to).open()

    def _go_to(self, name: str, line: int) -> None:
        self.show_code(name, line)
        self.sides.active.editor.setFocus()

    def set_zoom(self, zoom: int) -> None:
        self.sides.set_zoom(zoom)
        self.review.set_code_font(code_font(zoom))

    def _begin_review(self, words: ReviewWords, proposals: list[Proposal], then: Callable[[list[int]], object]) -> None:
        self._show_view(self.review)
        self.review.begin(words, proposals, then)
        self.review.setFocus()

    def _take_step(self, step: NextStep, place: int | None) -> None:
        findings = self.session.report.findings if self.session.report and step.findings else ()
        if found := next((each for each in findings if each.place == step.findings[place or 0]), None):
            self.show_panel(self.findings)
            self.session.choose(found)
        elif step.places and (place is not None or step.action in ("open", "finding")):
            self.show_code(*step.places[place or 0])
        elif step.action == "calls":
            self._show_calls("skipped")
        elif not self.session.activity:
            self.handlers()[step.action]()

    def _edit_lines(self, command: LineCommand) -> None:
        if (editor := self.sides.active.editor).hasFocus():
            editor.edit_lines(command)

    def _search(self) -> None:
        if (chosen := self.sides.active.editor.textCursor().selectedText()) and "\u2029" not in chosen:
            self.search.wanted.setText(from_qt(chosen))
        self.show_panel(self.search)
        self.search.wanted.selectAll()

    def show_panel(self, panel: QWidget) -> None:
        self.show_code()
        self.switch_asked.emit("show_panels")
        self.tabs.setCurrentWidget(panel)
        self._focus_panel()

    def _focus_panel(self) -> None:
        (_first_control(self.tabs.currentWidget()) or self.tabs.tabBar()).setFocus()

    def _show_calls(self, state: str) -> None:
        self.calls.filter(state)
        self.show_panel(self.calls)

    def _take_report(self) -> None:
        report = self.session.report
        counts = (len(report.findings), sum(report.calls.values())) if report else (0, 0)
        for panel, name, count in zip((self.findings, self.calls), ("Findings", "Calls"), counts, strict=True):
            self.tabs.setTabText(self.tabs.indexOf(panel), f"{name}  {count:,}" if count else name)
        if self.tabs.currentWidget() is self.steps:
            self.tabs.setCurrentWidget(self.findings)

    def _walk(self, step: int) -> None:
        self.show_code()
        if self.tabs.currentWidget() is not self.steps:
            self.tabs.setCurrentWidget(self.findings)
        self.session.walk(step)
        self.sides.active.editor.setFocus()

    def _step(self, step: int) -> None:
        self.show_code()
        self.switch_asked.emit("show_panels")
        if self.tabs.currentWidget() is self.steps:
            self.steps.move_by(step)
        self.tabs.setCurrentWidget(self.steps)

    def _move_focus(self, step: int) -> None:
        areas = [self.banner, self.tree, self.overview, self.review]
        for pane in self.sides.panes:
            areas += [pane.banner, pane.editor if pane.editor.isVisible() else pane.hint]
        areas = [area for area in (*areas, self.tabs) if area.isVisible()]
        focus = QApplication.focusWidget()
        at = next((at for at, area in enumerate(areas) if focus and (area is focus or area.isAncestorOf(focus))), -1)
        for area in (areas[(at + step * distance) % len(areas)] for distance in range(1, len(areas))):
            if area is self.tabs:
                return self._focus_panel()
            if found := _first_control(area):
                return found.setFocus()
        return None

    def _show_recovered(self, names: list[str]) -> None:
        self.sides.show_file(names[0])
        if len(names) > 1:
            self.say(printable(f"Unsaved edits were recovered in {', '.join(names)}. A check saves them all."))

    def _show_restored(self, name: str) -> None:
        self.sides.show_file(name)
        self.say(printable(f"{name} is restored. What it held before is in the history."))

    def _open_first_files(self) -> None:
        self.session.overview_changed.disconnect(self._open_first_files)
        overview = self.session.overview
        modules = overview.modules if overview else ()
        if self.sides.left.name or self.sides.right.name:  # Recovered, or opened to mend the settings.
            self.sides.show_file(self.sides.left.name or self.sides.right.name or "")
        elif not self._restore() and modules:
            self.sides.show_file(max(modules, key=lambda module: (bool(module.size), module.has_port)).source)
            # A package is first seen whole, unless it is small enough for the list of modules to say as much.
            if overview and len(modules) > (FEW_MODULES if overview.has_port else 1):
                self._show_view(self.overview)

    def _restore(self) -> bool:
        with suppress(TypeError, ValueError, KeyError):
            self.tabs.setCurrentIndex(self._view["panel"])
            (source, line), (port, port_line) = self._view["files"]
            if (self.session.location.root / source).is_file():
                self.sides.show_file(source, int(line))
                if port and (self.session.location.root / port).is_file():
                    self.sides.right.open(port, int(port_line))
                if self._view.get("overview"):
                    self._show_view(self.overview)
                return True
        return False

    def view(self) -> Any:
        if not self.sides.left.name:
            return self._view
        files = [(pane.name, pane.editor.line) for pane in self.sides.panes]
        return {"files": files, "panel": self.tabs.currentIndex(), "overview": self.shows_overview}


def _first_control(area: QWidget) -> QWidget | None:
    """The one that it names, or else the nearest to its top left corner."""
    parts = (part for part in (area, *area.findChildren(QWidget)) if part.isVisible() and part.isEnabled())
    controls = [part for part in parts if part.focusPolicy() & Qt.FocusPolicy.TabFocus]
    return area.focusProxy() or min(
        controls, key=lambda part: part.mapTo(area, QPoint()).manhattanLength(), default=None
    )


def _edit(command: str) -> None:
    """Acts on what has the keyboard, and so never on an editor that the user is not in."""
    focus = QApplication.focusWidget()
    if isinstance(focus, QAbstractItemView) and command == "copy":
        QApplication.clipboard().setText(str(focus.currentIndex().data() or ""))
    elif action := getattr(focus, command, None):
        action()
