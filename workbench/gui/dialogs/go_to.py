"""Going to a file or a function by a part of its name."""

from collections.abc import Callable, Iterator
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem, QWidget

from workbench.gui.dialogs.base import Form
from workbench.gui.widgets.basic import listing, named
from workbench.phrases import printable
from workbench.project.status.overview import Overview

MOST_SHOWN = 100
_Target = tuple[str, str, int]  # A name, its file and its line.


def _targets(overview: Overview) -> Iterator[_Target]:
    ports = (module.port for module in overview.modules if module.has_port)
    for file in (*(module.source for module in overview.modules), *ports, *overview.other_ports, *overview.other_files):
        yield file.rpartition("/")[2], file, 0
    for module in overview.modules:
        yield from ((function.name, module.source, function.line) for function in module.functions.open())


class GoToDialog(Form):
    def __init__(self, parent: QWidget, overview: Overview, then: Callable[[str, int], object]) -> None:
        super().__init__(parent, "Go to File or Function", "Go")
        self._targets, self._shown, self._then = list(_targets(overview)), list[_Target](), then
        self.text, self.list = (
            named(QLineEdit(placeholderText="A part of its name"), "Name"),
            listing("Matches", ("", ""), [1]),
        )
        self.list.setMinimumSize(560, 280)
        for part in (self.text, self.list):
            self.rows.addRow(part)
        self.text.textChanged.connect(self._filter)
        self.list.itemDoubleClicked.connect(self.confirm)
        self.text.setFocus()
        self._filter()

    def _filter(self) -> None:
        words = self.text.text().lower().split()
        found = [x for x in self._targets if all(word in f"{x[0]} {x[1]}".lower() for word in words)]
        found.sort(key=lambda target: not all(word in target[0].lower() for word in words))
        self._shown = list(islice(found, MOST_SHOWN))
        self.list.clear()
        items = [QTreeWidgetItem(self.list, [printable(name), printable(file)]) for name, file, _ in self._shown]
        for item in items[:1]:
            self.list.setCurrentItem(item)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.text.hasFocus():
            at = self.list.currentIndex().row() + (1 if event.key() == Qt.Key.Key_Down else -1)
            if item := self.list.topLevelItem(at):
                self.list.setCurrentItem(item)
        else:
            super().keyPressEvent(event)

    def confirm(self) -> None:
        if self._shown:
            target = self._shown[self.list.currentIndex().row()]
            self.accept()
            self._then(*target[1:])
