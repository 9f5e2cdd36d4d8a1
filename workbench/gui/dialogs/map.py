"""Mapping one module and its port with a model, and showing how sure it was of each piece."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QComboBox, QTreeWidgetItem, QWidget

from workbench.gui.dialogs.job_dialog import JobDialog
from workbench.gui.widgets.basic import Slices, button, label, listing, named, row, tip
from workbench.gui.workers.jobs import map_module, run_command
from workbench.gui.workers.process import WorkersControl
from workbench.llm.opening import model_choices
from workbench.mapping.by_model import MapRow
from workbench.phrases import printable
from workbench.project.location import Location

_METHODS = {"both": "The structure, then the model where unsure", "model": "The model", "structure": "The structure"}


class MapDialog(JobDialog):
    def __init__(self, parent: QWidget, location: Location, source: str) -> None:
        """The files are mapped as they are saved."""
        super().__init__(parent, printable(f"Map of {source}"))
        self._location, self._source, self._filling = location, source, Slices(self)
        self.model, self.method = named(QComboBox(), "Model"), named(QComboBox(), "Mapped by")
        for method, words in _METHODS.items():
            self.method.addItem(words, method)
        self.pieces = listing("Pieces", ["Python", "JavaScript", "Model's confidence"], [0, 1])
        self.pieces.setUniformRowHeights(False)
        self._map = button("Map", self.map, "primary")
        self.arrange([row(label("Model"), self.model, label("Mapped by"), self.method, None, self._map), self.pieces])
        self.resize(900, 520)
        self.work(model_choices, self._offer)

    def enable(self, idle: bool) -> None:
        for part in (self.model, self.method, self._map):
            part.setEnabled(idle)

    def _offer(self, models: Mapping[str, str]) -> None:
        for name, model in models.items():
            self.model.addItem(printable(name), model)

    def map(self) -> None:
        model, method = self.model.currentData(), self.method.currentData()
        if model is None and method != "structure":
            self.banner.say("There is no model on this machine. Get one, or connect a server, in Models.", problem=True)
            return
        self.banner.hide()
        job = partial(run_command, self._location, map_module, WorkersControl(), self._source, model, method)
        self.work(job, lambda rows: self._filling.run(self._fill(rows)))

    def _fill(self, rows: Sequence[MapRow]) -> Iterator[None]:
        self.pieces.clear()
        for python, javascript, confidence in rows:
            sides = [printable(side, lines=True) for side in (python, javascript)]
            item = QTreeWidgetItem(self.pieces, [*sides, "" if confidence is None else f"{confidence:.0%}"])
            for at, side in enumerate(sides):
                item.setToolTip(at, tip(side))
            yield None
