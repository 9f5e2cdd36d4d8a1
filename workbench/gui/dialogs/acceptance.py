"""Asking for the reason to accept differences."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.gui.dialogs.base import Form
from workbench.gui.state.session import Session
from workbench.phrases import counted, printable
from workbench.pinpoint.acceptance.records import Acceptance


class AcceptanceDialog(Form):
    def __init__(self, parent: QWidget, session: Session, proposals: Sequence[Acceptance]) -> None:
        super().__init__(parent, "Accept", "Accept")
        self._session, self._proposals = session, proposals
        count = counted(sum(len(proposal.differences) for proposal in proposals), "difference")
        self._summary = printable(f"{count} of {', '.join(proposal.pattern for proposal in proposals)}")
        self.reason = QLineEdit(placeholderText="why the port may differ here")
        self.reason.setMinimumWidth(380)
        self.add_text(f"This accepts {self._summary}. Any other outcome of those calls will be a new finding.")
        self.add("Reason", self.reason)
        self.confirm_button.setEnabled(False)
        self.reason.textChanged.connect(lambda text: self.confirm_button.setEnabled(bool(text.strip())))

    def confirm(self) -> None:
        self.accept()
        self._session.accept(self._summary, self._proposals, self.reason.text())
