"""What the dialogs share."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QLineEdit, QMessageBox, QWidget
from shiboken6 import isValid

from workbench.errors import WorkbenchError
from workbench.gui.widgets.basic import Banner, Choice, button, column, label, named, row


def pick_path(
    parent: QWidget, title: str, then: Callable[[Path], object], files: str = "", *, new: bool = False
) -> None:
    """A folder, or with the filter `files` a file."""
    dialog, modes = QFileDialog(parent, title, filter=files), QFileDialog.FileMode
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(modes.AnyFile if new else modes.ExistingFile if files else modes.Directory)
    if new:
        dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Choose")
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def ask(parent: QWidget, title: str, text: str, choices: Sequence[Choice]) -> None:
    """The first choice is the default, and Esc takes the last."""
    box = QMessageBox(QMessageBox.Icon.Question, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = [box.addButton(words, QMessageBox.ButtonRole.ActionRole) for words, _ in choices]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.finished.connect(
        lambda: choices[buttons.index(chosen) if (chosen := box.clickedButton()) in buttons else -1][1]()
    )
    box.open()


class PathField(QWidget):
    def __init__(self, name: str, text: str = "", empty: str = "", files: str = "", *, new: bool = False) -> None:
        super().__init__()
        self.line = named(QLineEdit(text, placeholderText=empty), name)
        self.line.setMinimumWidth(300)
        browse = button(
            "Browse…", lambda: pick_path(self, name, lambda path: self.line.setText(str(path)), files, new=new)
        )
        browse.setAccessibleName(f"Browse for {name}")
        browse.setAutoDefault(False)
        self.setLayout(row(self.line, browse))
        self.setFocusProxy(self.line)

    @property
    def text(self) -> str:
        return self.line.text().strip()

    @property
    def path(self) -> Path | None:
        return Path(os.path.abspath(os.path.expanduser(self.text))) if self.text else None


class Form(QDialog):
    """Stays open, with the cause in view, when what was entered is refused."""

    def __init__(self, parent: QWidget, title: str, verb: str, refusal: str = "Cancel") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.banner, self.rows = Banner(), QFormLayout(verticalSpacing=7, horizontalSpacing=12)
        buttons = QDialogButtonBox()
        self.confirm_button = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm_button.setProperty("kind", "primary")
        self.confirm_button.setDefault(True)
        if refusal:
            buttons.addButton(refusal, QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.confirm)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.banner, self.rows, None, buttons, margins=(16, 14), spacing=10))

    def add(self, name: str, field: QWidget) -> None:
        field.setAccessibleName(field.accessibleName() or name)
        self.rows.addRow(name, field)

    def add_text(self, text: str, kind: str = "muted") -> None:
        self.rows.addRow(label(text, kind, wrap=True))

    def confirm(self) -> None:
        self.accept()

    def refuse(self, error: WorkbenchError | str) -> None:
        if isValid(self):  # It may have been cancelled meanwhile.
            self.banner.say(str(error), problem=True)
