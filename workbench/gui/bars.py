"""The menus, the toolbar with the verdict, and the status bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QProgressBar, QSizePolicy, QToolBar, QToolButton, QWidget

from workbench.gui.menus import COMMANDS, MENUS, SHORT_NAMES, TOOLBAR, Command
from workbench.gui.project_page import ProjectPage
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import Shortened, Symbol, label, named, row
from workbench.gui.widgets.theme import icon
from workbench.gui.widgets.wording import STATES, Look, call_counts, early_words
from workbench.phrases import counted, printable


class Bars:
    def __init__(self, window: QMainWindow, perform: Callable[[str], object]) -> None:
        self.actions = {name: _action(window, command, perform) for name, command in COMMANDS.items()}
        themes = QActionGroup(window)
        for name in (name for name in self.actions if name.startswith("theme_")):
            themes.addAction(self.actions[name])
        for title, commands in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for command in commands:
                menu.addAction(self.actions[command.name]) if command else menu.addSeparator()
        self.symbol, self.verdict, self.detail = Symbol(18), label(kind="heading"), Shortened(kind="muted")
        self.progress = named(QProgressBar(maximum=0, textVisible=False), "Working")
        self.progress.setMaximumWidth(90)
        self.toolbar = self._toolbar()
        window.addToolBar(self.toolbar)
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # It would offer to hide the toolbar.
        self.mark, self.position, self._status = Shortened(kind="muted"), label(kind="muted"), window.statusBar()
        self.mark.setContentsMargins(8, 0, 0, 0)
        self._status.setSizeGripEnabled(False)
        self._status.addWidget(self.mark, 1)
        self.background = Shortened(kind="muted")  # What goes on unasked.
        self._status.addWidget(self.background)
        self._status.addPermanentWidget(self.position)

    def _toolbar(self) -> QToolBar:
        bar = QToolBar("Toolbar", movable=False, iconSize=QSize(16, 16))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        state = QWidget()
        state.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        state.setLayout(line := row(self.symbol, self.verdict, self.progress, self.detail, margins=(10, 0), spacing=8))
        line.setStretch(3, 1)
        for name in (*TOOLBAR, None, "export", "settings"):
            if name == "export":
                bar.addWidget(state)
            if name == "export":  # It comes and goes here, while its place in the menu stays.
                self._export = QAction(icon("package", "on_accent"), "Export", bar)
                self._export.triggered.connect(self.actions[name].trigger)
                bar.addAction(self._export)
                bar.widgetForAction(self._export).setProperty("kind", "primary")
                continue
            bar.addAction(self.actions[name]) if name else bar.addSeparator()
            if name and isinstance(made := bar.widgetForAction(self.actions[name]), QToolButton):
                made.setProperty("kind", "primary" if name == "check" else "")
                if name.endswith("_finding") or name in ("stop", "settings"):
                    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        return bar

    def update(self, page: ProjectPage | None) -> None:
        session = page.session if page else None
        holds = {
            "": True,
            "project": bool(page),
            "editor": bool(page and page.shows_code and page.sides.active.file),
            "idle": bool(session and session.overview and not session.activity),
            "busy": bool(session and session.activity),
            "finding": bool(session and session.finding),
        }
        for name, action in self.actions.items():
            action.setEnabled(holds[COMMANDS[name].needs])
        self._export.setVisible(bool(session and session.verdict == "same"))
        self.actions["overview"].setChecked(bool(page and page.shows_overview))
        self.toolbar.setVisible(bool(page))
        self._status.setVisible(bool(page))
        if session:
            look, detail = _standing(session)
            self.symbol.set(look.shape, look.ink)
            self.verdict.setText(printable(look.word[:1].upper() + look.word[1:]))
            self.detail.setText(printable(detail))
            self.progress.setVisible(bool(session.activity))

    def show_cursor(self, page: ProjectPage) -> None:
        editor = page.sides.active.editor
        symbol = editor.marks.symbol_at(editor.line)
        self.mark.setText(printable(symbol[2]) if symbol else "")
        self.position.setText(f"Line {editor.line}, column {editor.textCursor().positionInBlock() + 1}  ")


def _action(window: QMainWindow, command: Command, perform: Callable[[str], object]) -> QAction:
    action = QAction(command.text, window, checkable=command.switch, iconVisibleInMenu=False)
    action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
    action.setIconText(SHORT_NAMES.get(command.name, action.iconText()))
    action.setToolTip(f"{command.text.replace('&', '').rstrip('…')} ({command.keys})")
    if command.icon:
        action.setIcon(icon(command.icon, "on_accent" if command.name == "check" else "text"))
    action.triggered.connect(partial(lambda name, *_: perform(name), command.name))
    return action


def _standing(session: Session) -> tuple[Look, str]:
    report, overview, waiting = session.report, session.overview, STATES["stale"]
    if answer := session.quick_answer:
        look = STATES["differs"] if answer.differing or answer.load_error else waiting
        return look._replace(word="Working"), early_words(answer)
    if session.activity:
        return waiting._replace(word="Working"), session.activity
    if overview and not overview.has_port and not session.open_files.unsaved:
        return STATES["not-translated"], "Translate the Python, or write its port."
    if session.verdict is None:
        change = "There are unsaved edits" if session.open_files.unsaved else overview and overview.change
        return (
            waiting._replace(word="Not checked"),
            f"{change[0].upper() + change[1:] if change.startswith('the ') else change}. Press F5."
            if change
            else "Press F5.",
        )
    if report is None or report.verdict != session.verdict:
        return STATES[session.verdict], "in the latest check. Press F5 for the details."
    parts = [counted(len(report.findings), "finding")] if report.findings else []
    return STATES[report.verdict], "; ".join(filter(None, [*parts, call_counts(report)]))
