"""Choosing where the package goes."""

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.gui.dialogs.base import Form, PathField
from workbench.gui.state.session import Session


class ExportDialog(Form):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Export", "Export")
        self._session, root = session, session.location.root
        self.folder = PathField(
            "Folder", str(root / "package" if session.location.files else root.with_name(f"{root.name}-package"))
        )
        self.name, self.version = QLineEdit(placeholderText="the Python's"), QLineEdit(placeholderText="the Python's")
        for name, field in (("Folder", self.folder), ("Package name", self.name), ("Version", self.version)):
            self.add(name, field)
        self.add_text("Checks the port, and writes an npm package with types, tests and a report for a reviewer.")

    def confirm(self) -> None:
        if folder := self.folder.path:
            self.accept()
            self._session.export(folder, self.name.text().strip() or None, self.version.text().strip() or None)
        else:
            self.refuse("Give a new or empty folder.")
