"""Choosing what translates, and what it translates."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from workbench.gui.dialogs.base import Form, pick_path
from workbench.gui.dialogs.server import ServerDialog
from workbench.gui.state.session import Session
from workbench.gui.widgets.basic import button, row
from workbench.phrases import counted, printable
from workbench.project.settings.project_file import FILE_NAME, PortStyle
from workbench.translate.by_rules import Choices

_ENGINES = {
    "rules": "The built-in translator",
    "auto": "The built-in translator, then the model for what fails",
    "model": "The model alone",
}


class TranslateDialog(Form):
    def __init__(self, parent: QWidget, session: Session, source: str | None, models: Mapping[str, str]) -> None:
        super().__init__(parent, "Translate", "Translate")
        self._session = session
        self._style = session.overview.style if session.overview else PortStyle()
        modules = [module for module in session.overview.modules if module.size] if session.overview else []
        self.what, self.engine, self.model = QComboBox(), QComboBox(), QComboBox()
        self.camel_case = QCheckBox("Spell names in camelCase")
        self.typescript = QCheckBox("Write TypeScript")
        self.replace = QCheckBox("Replace hand edits")
        for module in modules:
            self.what.addItem(
                printable(module.source + (" (replaces its port)" if module.has_port else "")), module.source
            )
        self.what.setCurrentIndex(max(self.what.findData(source), 0))
        if (count := sum(not module.has_port for module in modules)) > 1:
            self.what.addItem(f"All {counted(count, 'module')} that have no port", None)
            if count == len(modules):  # They import each other, so one alone would not load.
                self.what.setCurrentIndex(count)
        usual = session.overview.model if session.overview else None
        for name in dict.fromkeys([*filter(None, [usual]), *models]):
            self.model.addItem(printable(Path(name).name), name)
        for engine, words in _ENGINES.items():
            self.engine.addItem(words, engine)
        self.engine.setCurrentIndex(self.engine.findData("auto" if usual else "rules"))
        self._browse = button("Use another GGUF file…", lambda: pick_path(self, "Model", self.use, "Models (*.gguf)"))
        self._connect = button("Use a server…", lambda: ServerDialog(self, self.use_server).open())
        for name, field in (("Module", self.what), ("Translator", self.engine), ("Model", self.model)):
            self.add(name, field)
        self.rows.addRow("", row(self._browse, self._connect))
        self.rows.addRow("", self.camel_case)
        self.rows.addRow("", self.typescript)
        self.rows.addRow("", self.replace)
        self.add_text(
            "This runs your tests, to see types and to check the port. What it replaces stays in the history."
        )
        self.engine.currentIndexChanged.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        for part in (self.model, self._browse, self._connect):
            part.setEnabled(self.engine.currentData() != "rules")
        for option, is_set in ((self.camel_case, self._style.camel_case), (self.typescript, self._style.typescript)):
            option.setEnabled(self.engine.currentData() != "model" and not is_set)
            if is_set:
                option.setChecked(self.engine.currentData() != "model")
                option.setToolTip(f"Set in {FILE_NAME}.")

    def use(self, file: Path) -> None:
        self.model.addItem(printable(file.name), str(file))
        self.model.setCurrentIndex(self.model.count() - 1)

    def use_server(self, name: str) -> None:
        if self.model.findData(name) < 0:
            self.model.addItem(printable(name), name)
        self.model.setCurrentIndex(self.model.findData(name))

    def confirm(self) -> None:
        engine = self.engine.currentData()
        if engine != "rules" and self.model.currentData() is None:
            self.refuse("There is no model on this machine. Use a GGUF file or a server, or get one in Models.")
            return
        self.accept()
        choices = Choices(
            engine=engine,
            camel_case=self.camel_case.isChecked(),
            replace=self.replace.isChecked(),
            typescript=self.typescript.isChecked() and engine != "model",
        )
        self._session.translate(self.what.currentData(), self.model.currentData(), choices)
