"""Choosing the model that polishes."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from workbench.gui.dialogs.base import Form
from workbench.gui.state.session import Session
from workbench.phrases import printable


class PolishDialog(Form):
    def __init__(self, parent: QWidget, session: Session, models: Mapping[str, str]) -> None:
        super().__init__(parent, "Polish", "Polish")
        self._session, self.model = session, QComboBox()
        self.only = QLineEdit(placeholderText="all, or such as: total, Cart.add")
        self.only.setMinimumWidth(340)
        usual = session.overview.model if session.overview else None
        for name in dict.fromkeys([*filter(None, [usual]), *models]):
            self.model.addItem(printable(Path(name).name), name)
        self.add("Model", self.model)
        self.add("Functions", self.only)
        self.add_text(
            "The model rewrites each function into plainer JavaScript. You are shown those that are simpler and agree "
            "on the tests and on generated inputs. Nothing changes until you accept them."
        )

    def confirm(self) -> None:
        if self.model.currentData() is None:
            self.refuse("There is no model. Get one, or connect a server, in File > Models.")
            return
        self.accept()
        self._session.polish(self.model.currentData(), [*filter(None, map(str.strip, self.only.text().split(",")))])
