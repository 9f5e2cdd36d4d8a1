"""The settings of this machine, and of the open project."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QPlainTextEdit, QWidget
from shiboken6 import isValid

from workbench.execution.options import RunOptions
from workbench.gui.dialogs.base import Form, PathField
from workbench.gui.state.session import Session
from workbench.gui.workers.worker import Worker
from workbench.preferences import read_preferences
from workbench.project.settings import editing

_USUAL = RunOptions()
# For each setting: its name, unit, default, lowest and highest value, and decimals.
_LIMITS = {
    "timeout": ("A call of the port may take", " s", _USUAL.call_seconds, 0.001, 1e6, 3),
    "python_timeout": ("The Python tests may take", " s", _USUAL.python_seconds, 0.001, 1e6, 3),
    "memory": ("Each may use", " MB", _USUAL.memory_mb, 64, 1 << 20, 0),
}
_LISTS = {"accepted": "Accepted differences", "ignore_variables": "Ignored variables"}


class _Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 10).replace(self.locale().groupSeparator(), "")


class SettingsDialog(Form):
    def __init__(self, parent: QWidget, worker: Worker, session: Session | None, written: Mapping[str, Any]) -> None:
        """`written` is what the project's file says now."""
        super().__init__(parent, "Settings", "Save")
        self._worker, self._session, self._written = worker, session, written
        self._preferences = read_preferences()
        self.node = PathField("Node", self._preferences.node, "the one on PATH", "All files (*)")
        self.models = PathField("Model folder", self._preferences.model_folder, "in the workbench's own data folder")
        self.add_text("This machine", "heading")
        self.add("Node", self.node)
        self.add("Model folder", self.models)
        self.add_text("This project", "heading")
        self.limits: dict[str, _Number] = {}
        self.lists: dict[str, QPlainTextEdit] = {}
        self.python = PathField(
            "Python", written.get("python", ""), "the project's .venv, or the workbench's own", "All files (*)"
        )
        self.output = QCheckBox("Compare printed text")
        self.output.setChecked(not written.get("ignore_output"))
        if session:
            self._add_project()
        else:
            self.add_text("Open a project to choose its Python and its limits.")
        self._shown = self._entered()

    def _add_project(self) -> None:
        self.add("Python", self.python)
        for key, (name, unit, usual, lowest, highest, decimals) in _LIMITS.items():
            self.limits[key] = field = _Number(decimals=decimals, minimum=lowest, maximum=highest, suffix=unit)
            field.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
            field.setValue(self._written.get(key, usual))
            self.add(name, field)
        self.add("", self.output)
        for key, name in _LISTS.items():
            self.lists[key] = box = QPlainTextEdit(tabChangesFocus=True, placeholderText="one to a line")
            box.setPlainText("\n".join(self._written.get(key, [])))
            box.setFixedHeight(box.fontMetrics().height() * 4)
            self.add(name, box)

    def _entered(self) -> dict[str, Any]:
        numbers = {key: field.value() for key, field in self.limits.items()}
        return {
            "python": self.python.text or None,
            "ignore_output": not self.output.isChecked() or None,
            **{key: int(value) if value.is_integer() else value for key, value in numbers.items()},
            **{key: [*filter(None, map(str.strip, box.toPlainText().split("\n")))] for key, box in self.lists.items()},
        }

    def confirm(self) -> None:
        changes = {key: value for key, value in self._entered().items() if value != self._shown[key]}
        node = str(self.node.path) if "/" in self.node.text else self.node.text
        preferences = replace(self._preferences, node=node, model_folder=str(self.models.path or ""))
        location = self._session.location if self._session else None
        job = partial(
            editing.apply_settings, preferences if preferences != self._preferences else None, location, changes
        )
        self._worker.ask(job, self._saved, self.refuse)

    def _saved(self, _: object) -> None:
        if self._session:
            self._session.open_files.catch_up(self._session.refresh)
        if isValid(self):  # It may have been cancelled meanwhile.
            self.accept()
