"""The model manager."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox, QTreeWidgetItem, QWidget

from workbench.errors import WorkbenchError
from workbench.gui.dialogs.base import ask, pick_path
from workbench.gui.dialogs.job_dialog import JobDialog
from workbench.gui.dialogs.prompts import PromptsDialog
from workbench.gui.dialogs.server import ServerDialog
from workbench.gui.widgets.basic import button, label, listing, named, row, tip
from workbench.gui.workers.process import WorkersControl
from workbench.gui.workers.worker import Worker
from workbench.llm import local_models, resident
from workbench.llm.catalogue import Listing, catalogue, name_of
from workbench.llm.download import get_model
from workbench.llm.local_models import Connected, Installed, size_text
from workbench.llm.opening import disconnect
from workbench.phrases import printable
from workbench.preferences import MOST_GPU_LAYERS, MOST_THREADS, Preferences
from workbench.translate.model.tryout import try_model

Entry = Installed | Connected | Listing
_ENTRY = Qt.ItemDataRole.UserRole


class ModelsDialog(JobDialog):
    def __init__(self, parent: QWidget, holders: Sequence[Worker] = ()) -> None:
        """`holders` are the window's other workers that may have a model loaded."""
        super().__init__(parent, "Models")
        self._holders, self._entries = holders, list[Entry]()
        self.models = listing("Models", ["Name", "State", "Size", "Quantisation", "Context", "Memory"], [0])
        self.about = label(kind="muted", wrap=True)
        self.about.setMinimumHeight(self.about.fontMetrics().height() * 2)
        self.threads = named(QSpinBox(maximum=MOST_THREADS), "Threads")
        self.gpu_layers = named(QSpinBox(maximum=MOST_GPU_LAYERS), "GPU layers")
        self._get, self._remove = button("Download", self.get), button("Remove…", self.remove)
        self._try, self._score = button("Try", self.try_out), button("Score prompts…", self.score)
        self._always = [
            button("Import a file…", lambda: pick_path(self, "Model", self.add, "Models (*.gguf)")),
            button("Add a folder…", lambda: pick_path(self, "Folder of models", self.add)),
            button("Connect a server…", lambda: ServerDialog(self, self._connected).open()),
            button("Unload", self.unload),
        ]
        for each in (self._get, self._remove, self._try, self._score, *self._always):
            each.setAutoDefault(False)
        for field, lowest in ((self.threads, "automatic"), (self.gpu_layers, "none")):
            field.setSpecialValueText(lowest)
            field.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            field.setKeyboardTracking(False)
        actions = row(self._get, self._try, self._score, self._remove, None, *self._always[:3])
        settings = row(label("Threads"), self.threads, label("GPU layers"), self.gpu_layers, None, self._always[3])
        self.arrange([self.models, self.about, actions, settings])
        self.resize(900, 440)
        self.models.currentItemChanged.connect(lambda: self.enable(not self.worker.busy))
        self.work(partial(local_models.change_settings, None, None), self._show_settings)
        self.work(local_models.describe_all, self._show_models)

    @property
    def chosen(self) -> Entry | None:
        item = self.models.currentItem()
        return self._entries[item.data(0, _ENTRY)] if item else None

    def enable(self, idle: bool) -> None:
        chosen = self.chosen
        usable = isinstance(chosen, Connected) or (isinstance(chosen, Installed) and chosen.header is not None)
        self._get.setEnabled(idle and isinstance(chosen, Listing))
        self._remove.setEnabled(idle and isinstance(chosen, Installed | Connected))
        for each in (self._try, self._score):
            each.setEnabled(idle and usable)
        for part in (*self._always, self.threads, self.gpu_layers):
            part.setEnabled(idle)
        if isinstance(chosen, Listing):
            self.about.setText(f"{chosen.about} {chosen.repository}, {chosen.licence}. Downloading uses the network.")
        elif isinstance(chosen, Connected):
            self.about.setText(printable(f"{chosen.address}. Your code is sent there when you choose it."))
        else:
            self.about.setText(printable(chosen.problem or str(chosen.file)) if chosen else "")

    def _show_settings(self, preferences: Preferences) -> None:
        for field, value in ((self.threads, preferences.threads), (self.gpu_layers, preferences.gpu_layers)):
            field.setValue(value)
            field.valueChanged.connect(self._save_settings)

    def _save_settings(self) -> None:
        """Not in the worker, since closing the dialog at once would drop the job."""
        try:
            local_models.change_settings(self.threads.value(), self.gpu_layers.value())
        except WorkbenchError as error:
            self.banner.say(printable(str(error)), problem=True)

    def _show_models(self, installed: Sequence[Installed | Connected], wanted: str = "") -> None:
        self.models.clear()
        names = {model.name for model in installed}
        self._entries = [*installed, *(entry for entry in catalogue() if entry.name not in names)]
        for index, entry in enumerate(self._entries):
            item = QTreeWidgetItem(self.models, [printable(entry.name), *map(printable, _cells(entry))])
            item.setData(0, _ENTRY, index)
            item.setToolTip(0, tip(printable(entry.name)))
            if index == 0 or entry.name == wanted:
                self.models.setCurrentItem(item)

    def _change(self, job: Callable[[], object], said: str) -> None:
        def changed(result: object) -> None:
            self.banner.say(printable(said))
            wanted = name_of(result) if isinstance(result, Path) else ""
            self.work(local_models.describe_all, partial(self._show_models, wanted=wanted))

        self.banner.hide()
        self.work(job, changed)

    def get(self) -> None:
        if chosen := self.chosen:
            self._change(partial(get_model, chosen.name, WorkersControl()), f"{chosen.name} is ready.")

    def add(self, path: Path) -> None:
        self._change(partial(local_models.import_model, path, WorkersControl()), f"{path} is imported.")

    def _connected(self, name: str) -> None:
        self.banner.say(printable(f"{name} answers."))
        self.work(local_models.describe_all, partial(self._show_models, wanted=name))

    def remove(self) -> None:
        if isinstance(chosen := self.chosen, Connected):
            forget = partial(self._change, partial(disconnect, chosen.name), f"{chosen.name} is forgotten.")
            ask(
                self,
                "Remove",
                printable(f"Forget {chosen.address} and its key?"),
                [("Forget", forget), ("Keep", lambda: None)],
            )
        elif isinstance(chosen, Installed):
            job = partial(local_models.remove_model, str(chosen.file), even_mine=True)
            warning = " It is in a folder of your own." if not chosen.is_own else ""
            choices = [("Delete", lambda: self._change(job, f"{chosen.name} is deleted.")), ("Keep", lambda: None)]
            ask(self, "Remove", printable(f"Delete {chosen.file}?{warning}"), choices)

    def try_out(self) -> None:
        if isinstance(chosen := self.chosen, Installed | Connected):
            self.banner.hide()
            job = partial(try_model, _model_of(chosen), WorkersControl())
            self.work(job, lambda done: self.banner.say(printable(done.summary)))

    def score(self) -> None:
        if isinstance(chosen := self.chosen, Installed | Connected):
            self.work(resident.unload, lambda _: PromptsDialog(self, _model_of(chosen)).open())

    def unload(self) -> None:
        for worker in self._holders:
            worker.ask(resident.unload, lambda _: None)
        self.work(resident.unload, lambda _: self.banner.say("A model is unloaded as soon as it is not working."))


def _model_of(entry: Installed | Connected) -> str:
    return str(entry.file) if isinstance(entry, Installed) else entry.name


def _cells(entry: Entry) -> list[str]:
    if isinstance(entry, Connected):
        return ["server"]
    if isinstance(entry, Listing):
        return [
            "not downloaded",
            size_text(entry.megabytes * 10**6),
            (entry.quantisation or entry.converted_to).upper(),
        ]
    if (header := entry.header) is None:
        return ["damaged"]
    state = "ready" if entry.fits else "too large"
    return [state, size_text(header.size), header.quantisation, f"{header.context:,}", size_text(header.memory())]
