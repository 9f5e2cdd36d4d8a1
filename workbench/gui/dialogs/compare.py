"""Choosing two files to compare, and their tests."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.gui.dialogs.base import Form, PathField
from workbench.project.location import sort_files

Opener = Callable[[Path, Path, Path | None, Form], object]


class CompareDialog(Form):
    def __init__(self, parent: QWidget, opener: Opener, files: Sequence[Path] = ()) -> None:
        super().__init__(parent, "Compare Two Files", "Open")
        self._opener = opener
        source, target, tests = (str(path or "") for path in sort_files(files))
        self.source = PathField("Python file", source, files="Python (*.py)")
        self.target = PathField(
            "JavaScript file",
            target,
            "need not exist yet",
            "JavaScript or TypeScript (*.mjs *.js *.cjs *.ts *.mts)",
            new=True,
        )
        self.tests = PathField("Tests", tests, "optional", "Python (*.py);;All files (*)")
        for name, field in (("Python", self.source), ("JavaScript", self.target), ("Tests", self.tests)):
            self.add(name, field)
        self.add_text("Without tests, both files run as programs. Nothing is written beside your files.")

    def confirm(self) -> None:
        if self.source.path and self.target.path:
            self._opener(self.source.path, self.target.path, self.tests.path, self)
        else:
            self.refuse("Give the Python file and the JavaScript file.")
