"""The main window: opening and leaving projects, and what holds across them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget
from shiboken6 import isValid

from workbench.commands.doctor import examine_machine
from workbench.errors import WorkbenchError
from workbench.gui.bars import Bars
from workbench.gui.dialogs.base import Form, ask, pick_path
from workbench.gui.dialogs.compare import CompareDialog
from workbench.gui.dialogs.doctor import DoctorDialog
from workbench.gui.dialogs.guide import Guide
from workbench.gui.dialogs.models import ModelsDialog
from workbench.gui.dialogs.settings import SettingsDialog
from workbench.gui.editor.text_area import Editor
from workbench.gui.menus import EDITOR_MENU
from workbench.gui.project_page import ProjectPage
from workbench.gui.saved_state import SavedState
from workbench.gui.welcome_page import Welcome
from workbench.gui.widgets.basic import Slices
from workbench.gui.widgets.theme import theme
from workbench.gui.workers.process import WorkersControl
from workbench.gui.workers.worker import Worker
from workbench.phrases import printable
from workbench.project.archives import SUFFIXES, is_archive
from workbench.project.examples import copy_example
from workbench.project.location import Location, archive_location, folder_location, pair_location, sort_files
from workbench.project.settings.editing import written_settings
from workbench.project.settings.project_file import FILE_NAME

TITLE = "Migration Workbench"
ZOOMS = range(-4, 25)
_ARCHIVES = f"Sdists and wheels ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})"
_SWITCHES = {
    "check_on_save": False,
    "follow": True,
    "typos": True,
    "wrap": True,
    "fold_documentation": True,
    "show_tree": True,
    "show_panels": True,
}


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle(TITLE)
        self.setAcceptDrops(True)
        self.page: ProjectPage | None = None
        self.coming: ProjectPage | None = None  # While it is being built.
        self._building = Slices(self)
        self.saved_state = SavedState()
        theme().choose(self.saved_state.get("theme", "system"))
        self.worker = Worker(self, self.show_problem)
        self.welcome, self.bars, self._pages = Welcome(), Bars(self, self.perform), QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(self._pages)
        self._may_close = False
        self.welcome.folder_asked.connect(partial(self.perform, "open_folder"))
        self.welcome.archive_asked.connect(partial(self.perform, "open_archive"))
        self.welcome.comparison_asked.connect(partial(self.perform, "compare"))
        self.welcome.example_asked.connect(lambda name: self.worker.ask(partial(copy_example, name), self.open))
        self.welcome.location_asked.connect(self.open)
        self.bars.actions[f"theme_{theme().choice}"].setChecked(True)
        for name, usual in _SWITCHES.items():
            self.bars.actions[name].setChecked(self.saved_state.get(name, usual))
        self.resize(self.screen().availableSize().boundedTo(QSize(1400, 880)))
        self.restoreGeometry(QByteArray.fromBase64(self.saved_state.get("geometry", "").encode()))
        self._show_welcome()

    def start(self, path: Path | None) -> None:
        self.show()
        if path:
            self.open_paths([path.absolute()])
        elif self.saved_state.get("open", False) and (recent := self.saved_state.recent):
            self.open(recent[0])

    def perform(self, name: str) -> None:
        own: dict[str, Callable[[], object]] = {
            "open_folder": lambda: pick_path(self, "Open Folder", lambda folder: self.open_paths([folder])),
            "open_archive": lambda: pick_path(
                self, "Open an Sdist or Wheel", lambda file: self.open_paths([file]), _ARCHIVES
            ),
            "compare": lambda: CompareDialog(self, self._open_pair).open(),
            "settings": self._edit_settings,
            "close": lambda: self._leave(self._close_project),
            "quit": self.close,
            "guide": lambda: Guide(self).open(),
            "models": lambda: ModelsDialog(self, [self.page.session.work] if self.page else []).open(),
            "doctor": self._examine_machine,
            "zoom_in": partial(self._zoom, 1),
            "zoom_out": partial(self._zoom, -1),
            "zoom_reset": partial(self._zoom, 0),
            **dict.fromkeys((*_SWITCHES, "sandbox"), self._apply_switches),
        }
        if name.startswith("theme_"):
            theme().choose(name.removeprefix("theme_"))
            self.saved_state.set("theme", theme().choice)
        else:
            {**own, **(self.page.handlers() if self.page else {})}[name]()

    def show_problem(self, error: WorkbenchError) -> None:
        self.page.show_problem(error) if self.page else self.welcome.banner.say(str(error), problem=True)

    def open_paths(self, paths: Sequence[Path]) -> None:
        """A folder, its project file, an sdist, a wheel, or files to compare."""
        source, target, tests = sort_files(paths)
        if len(paths) == 1 and (paths[0].is_dir() or paths[0].name == FILE_NAME):
            folder = paths[0] if paths[0].is_dir() else paths[0].parent
            self.worker.ask(partial(folder_location, folder), lambda found: self.open(*found))
        elif len(paths) == 1 and is_archive(paths[0]):
            self.worker.ask(partial(archive_location, paths[0]), lambda found: self.open(*found))
        elif source and target and (tests or len(paths) == 2):
            self.worker.ask(partial(pair_location, source, target, tests), self.open)
        elif source or target or tests:
            CompareDialog(self, self._open_pair, paths).open()
        else:
            self.show_problem(
                WorkbenchError(
                    "That is neither Python nor JavaScript. Give a folder, an sdist, a wheel, or a file of each."
                )
            )

    def _open_pair(self, source: Path, target: Path, tests: Path | None, dialog: Form) -> None:
        def opened(location: Location) -> None:
            if isValid(dialog):
                dialog.accept()
                self.open(location)

        self.worker.ask(partial(pair_location, source, target, tests), opened, dialog.refuse)

    def open(self, location: Location, is_new: bool = False) -> None:
        self._leave(lambda: self._building.run(self._enter(location, is_new)))

    def _enter(self, location: Location, is_new: bool) -> Iterator[None]:
        self.coming = page = ProjectPage(self._pages, location, self.saved_state.view_of(location))
        yield from page.build()
        self.page, self.coming = page, None
        self._pages.addWidget(page)
        QTimer.singleShot(0, page, self._show_page)  # Building and first painting it are each near a stall.
        self.setWindowTitle(f"{printable(location.title).replace('[*]', '')}[*] - {TITLE}")
        for splitter, state in zip(page.splitters, self.saved_state.get("splitters", list[str]()), strict=False):
            splitter.restoreState(QByteArray.fromBase64(str(state).encode()))
        for signal in (
            page.session.state_changed,
            page.session.finding_changed,
            page.sides.active_changed,
            page.view_changed,
        ):
            signal.connect(self._update)
        for pane in page.sides.panes:
            pane.editor.zoom_asked.connect(self._zoom)
            pane.editor.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            pane.editor.customContextMenuRequested.connect(partial(self._show_editor_menu, pane.editor))
        page.sides.cursor_moved.connect(partial(self.bars.show_cursor, page))
        page.session.reader.progressed.connect(self.bars.background.setText)
        self.bars.background.clear()
        page.switch_asked.connect(self._switch_on)
        page.settings_asked.connect(self._edit_settings)
        self.bars.actions["sandbox"].setChecked(True)  # Lifting it holds for one project, and is never kept.
        self._apply_switches()
        page.set_zoom(self._zoom_level)
        if is_new:
            about = f"{location.root} is a project now. {FILE_NAME} says which files are its Python, tests and port."
            page.say(printable(about), (f"Open {FILE_NAME}", partial(page.show_code, FILE_NAME)))
        self._remember()

    def _show_page(self) -> None:
        if self.page:
            self._pages.setCurrentWidget(self.page)
            self.page.tree.tree.setFocus()
            self._update()
            QTimer.singleShot(0, self.page, self.page.begin)

    def _close_project(self) -> None:
        self._remember()
        self._show_welcome()

    def _show_welcome(self) -> None:
        self.welcome.banner.hide()
        self.welcome.show_recent(self.saved_state.recent)
        self.welcome.first.setFocus()
        self.setWindowModified(False)
        self.setWindowTitle(TITLE)
        self._update()

    def _update(self) -> None:
        self.bars.update(self.page)
        if self.page:
            self.setWindowModified(bool(self.page.session.open_files.unsaved))

    def _leave(self, then: Callable[[], object]) -> None:
        """Closes the open project, once nothing that was typed in it can be lost unasked."""
        page = self.page

        def leave() -> None:
            if coming := self.coming:
                self._building.run(iter(()))
                self.coming = None
                coming.session.close()
                coming.deleteLater()
            if page and page is self.page:
                self._remember()
                self.page = None
                page.session.close()
                self._pages.removeWidget(page)
                page.deleteLater()
            then()

        def saved(all_of_them: bool) -> None:
            if all_of_them:
                self._leave(then)

        if page and (unsaved := page.session.open_files.unsaved):
            names = "\n".join(printable(file.name) for file in unsaved[:10])
            save = partial(page.session.open_files.save, unsaved, saved)
            choices = ("&Save", save), ("&Discard", leave), ("Cancel", lambda: None)
            ask(self, "Unsaved Edits", f"Save your edits to these files?\n\n{names}", choices)
        else:
            leave()

    def _remember(self) -> None:
        saved_state = self.saved_state
        saved_state.set("geometry", _text(self.saveGeometry()))
        saved_state.set("open", bool(self.page))
        if page := self.page:
            saved_state.set("splitters", [_text(splitter.saveState()) for splitter in page.splitters])
            saved_state.keep_view(page.session.location, page.view())
        saved_state.write()

    def _switch_on(self, name: str) -> None:
        if not self.bars.actions[name].isChecked():
            self.bars.actions[name].trigger()

    def _apply_switches(self) -> None:
        on = {name: self.bars.actions[name].isChecked() for name in (*_SWITCHES, "sandbox")}
        for name in _SWITCHES:
            self.saved_state.set(name, on[name])
        if self.page:
            self.page.apply_switches(on)

    @property
    def _zoom_level(self) -> int:
        return max(min(self.saved_state.get("zoom", 0), ZOOMS[-1]), ZOOMS[0])

    def _zoom(self, step: int) -> None:
        """A step of 0 goes back to the usual size."""
        self.saved_state.set("zoom", step and self._zoom_level + step)
        if self.page:
            self.page.set_zoom(self._zoom_level)

    def _edit_settings(self) -> None:
        session = self.page.session if self.page else None
        job: Callable[[], dict[str, Any]] = partial(written_settings, session.location) if session else dict
        self.worker.ask(job, lambda written: SettingsDialog(self, self.worker, session, written).open())

    def _examine_machine(self) -> None:
        location = self.page.session.location if self.page else None
        job = partial(examine_machine, location.root if location and not location.files else None, WorkersControl())
        self.worker.ask(job, lambda symptoms: DoctorDialog(self, symptoms).open())

    def _show_editor_menu(self, editor: Editor, point: QPoint) -> None:
        if not editor.textCursor().hasSelection():
            editor.setTextCursor(editor.cursorForPosition(point))
        menu = editor.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.insertActions(menu.insertSeparator(menu.actions()[0]), [self.bars.actions[name] for name in EDITOR_MENU])
        menu.popup(editor.viewport().mapToGlobal(point))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.page:
            self.page.session.open_files.look_at_disk()  # For new files, and disks that report no changes.
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        def close() -> None:
            self._may_close = True
            self.worker.close()
            self.worker.join()
            if event_is_over:
                self.close()

        event_is_over = False
        if not self._may_close:
            if not self.page:
                self._remember()
            self._leave(close)
        event_is_over = True
        event.setAccepted(self._may_close)


def _text(state: QByteArray) -> str:
    return bytes(state.toBase64().data()).decode()
