"""What `workbench doctor` finds."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from workbench.commands.doctor import Symptom
from workbench.gui.dialogs.base import Form
from workbench.gui.widgets.basic import Symbol, label, row
from workbench.gui.widgets.wording import STATES, in_window

_LOOKS = {"fine": STATES["same"], "limited": STATES["unknown"], "faulty": STATES["differs"]}


class DoctorDialog(Form):
    def __init__(self, parent: QWidget, symptoms: Sequence[Symptom]) -> None:
        super().__init__(parent, "This Machine", "Close", "")
        for symptom in symptoms:
            said = label(f"{symptom.health.capitalize()}: {in_window(symptom.message)}", wrap=True)
            said.setMinimumWidth(520)
            self.rows.addRow(label(symptom.part, "heading"), row(Symbol(16, *_LOOKS[symptom.health][1:]), said))
