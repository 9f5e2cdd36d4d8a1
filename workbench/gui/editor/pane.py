"""One side of the window: a file's name, its notices, its editor and its margins."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workbench.errors import WorkbenchError
from workbench.gui.editor.find_bar import FindBar
from workbench.gui.editor.margins import Gutter, OverviewStrip
from workbench.gui.editor.text_area import Editor
from workbench.gui.state.document import Document
from workbench.gui.state.open_files import OpenFiles
from workbench.gui.widgets.basic import Banner, Choice, Hint, Shortened, column, framed, label, row
from workbench.phrases import printable
from workbench.project.editing.files import Content


class Pane(QWidget):
    file_changed = Signal()

    def __init__(self, open_files: OpenFiles, language: str, *, is_left: bool) -> None:
        super().__init__()
        self.open_files = open_files
        self.name: str | None = None  # Of the file that is shown, or is being read.
        self.editor, self.hint, self.banner = Editor(f"{language} editor"), Hint(), Banner()
        self.gutter, self.strip, self.find_bar = Gutter(self.editor), OverviewStrip(self.editor), FindBar(self.editor)
        self.title, self._state, self.form = Shortened(language, "heading"), label(), label(kind="muted")
        self._page, self._pages = QWidget(), QStackedWidget()
        parts = (self.strip, self.gutter, self.editor) if is_left else (self.gutter, self.editor, self.strip)
        self._page.setLayout(row(*parts, spacing=0))
        for page in (self.hint, self._page):
            self._pages.addWidget(page)
        self._header = row(self.title, self._state, None, self.form, margins=(10, 0), spacing=8)
        header = framed("header", self._header)
        header.setFixedHeight(self.fontMetrics().height() + 11)  # Or the text would jump when a button comes.
        self.setLayout(column(header, self.banner, self._pages, self.find_bar))
        self.hint.say(f"No {language} file is open", "Choose a module in the list on the left.")
        self._line: int | None = None
        self._notice: object = None
        self.previewing, self._preview = False, Document(self, ".mjs", Content("", b"", "", None))
        self._preview.qt.setUndoRedoEnabled(False)
        open_files.changed.connect(self._describe)

    def add_to_header(self, widget: QWidget) -> None:
        self._header.insertWidget(self._header.count() - 1, widget)

    @property
    def file(self) -> Document | None:
        """None while a hint or a preview is shown."""
        shown = self.editor.file
        return shown if shown and shown is not self._preview and self._pages.currentWidget() is self._page else None

    def open(self, name: str, line: int | None = None) -> None:
        self.name, self._line = name, line or (self._line if name == self.name else None)
        self.open_files.open(name, self._show, partial(self._refuse, name))

    def _show(self, file: Document) -> None:
        if file.name != self.name or self.previewing:
            return
        if file is not self.file:
            self._put(file)
        if self._line:
            self.editor.go_to(self._line)
        self._line = None

    def _put(self, file: Document) -> None:
        self._pages.setCurrentWidget(self._page)
        self.editor.show_file(file)
        self.editor.setReadOnly(file is self._preview)
        self.title.setText(printable(file.name))
        self.editor.setAccessibleDescription(file.name)
        self._describe()
        self.file_changed.emit()

    def _refuse(self, name: str, error: WorkbenchError) -> None:
        if name == self.name:
            self.show_hint(name, "This file cannot be opened", str(error), ("Try again", partial(self.open, name)))

    def show_hint(self, name: str | None, heading: str, text: str, *choices: Choice) -> None:
        self.name = name
        self.title.setText(printable(name or " "))
        self.hint.say(heading, text, *choices)
        self._pages.setCurrentWidget(self.hint)
        self.find_bar.hide()
        self._describe()
        self.file_changed.emit()

    def preview(self, name: str, text: str) -> None:
        """Shows text that is still being written, in place of the file, which stays as it is."""
        if not self.previewing:
            self.previewing, self._preview.name = True, name
            self._put(self._preview)
        self._preview.replace(text)
        self.editor.verticalScrollBar().setValue(self.editor.verticalScrollBar().maximum())

    def end_preview(self) -> None:
        self.previewing = False
        self.show_hint(self.name, "", "")

    def _describe(self) -> None:
        file = self.file
        self._state.setText("being written…" if self.previewing else "● unsaved" if file and file.modified else "")
        self.form.setText(file.content.form if file else "")
        notice = file and (file, file.problem, file.in_conflict, file.on_disk, file.recovered)
        if notice == self._notice:
            return
        self._notice = notice
        if file and file.in_conflict:
            keep = "Keep my version", partial(self.open_files.keep_mine, file)
            if file.on_disk is None:
                self.banner.say("This file is gone from the disk.", keep, problem=True, stays=True)
            else:
                reload = "Reload", partial(self.open_files.reload, file)
                self.banner.say("This file changed on disk.", reload, keep, stays=True)
        elif file and file.problem:
            self.banner.say(file.problem, problem=True)
        elif file and file.recovered:
            self.banner.say("Unsaved edits were recovered.", ("Discard them", partial(self.open_files.reload, file)))
        else:
            self.banner.hide()
