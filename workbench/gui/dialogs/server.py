"""Naming the site's own model server."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.gui.dialogs.base import Form
from workbench.gui.workers.process import WorkersControl
from workbench.gui.workers.worker import Worker
from workbench.llm.opening import connect
from workbench.phrases import printable


class ServerDialog(Form):
    def __init__(self, parent: QWidget, then: Callable[[str], object]) -> None:
        """`then` is given the server's name once it has answered."""
        super().__init__(parent, "Connect a Server", "Connect")
        self._then, self.worker = then, Worker(self, self._failed)
        self.name = QLineEdit("site")
        self.address = QLineEdit(placeholderText="http://localhost:8080/v1")
        self.address.setMinimumWidth(380)
        self.key = QLineEdit(placeholderText="if it needs one", echoMode=QLineEdit.EchoMode.Password)
        for name, field in (("Name", self.name), ("Address", self.address), ("Key", self.key)):
            self.add(name, field)
        self.add_text(
            "Any OpenAI-compatible server, such as llama.cpp's, vLLM or Ollama. If it has several models, put #MODEL "
            "after the address. Your code is sent there whenever you choose it as the model."
        )
        self.address.setFocus()

    def confirm(self) -> None:
        name = self.name.text().strip()
        self.banner.say("Asking the server…")
        self.confirm_button.setEnabled(False)
        job = partial(connect, name, self.address.text(), self.key.text(), WorkersControl())
        self.worker.ask(job, lambda _: self._connected(name))

    def _connected(self, name: str) -> None:
        self._then(name)
        self.accept()

    def _failed(self, error: Exception) -> None:
        self.confirm_button.setEnabled(True)
        self.refuse(printable(str(error)))

    def done(self, result: int) -> None:
        self.worker.close()
        self.worker.join()
        super().done(result)
