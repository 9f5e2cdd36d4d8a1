"""A collection as it is seen through a declaration."""

from workbench.translate.compiler.inference.heap import Cell, Collection, Heap
from workbench.translate.compiler.inference.lattice import Type


class View(Collection):
    """It stands for the collections in `sources`. The guards of its cells give their items the declared types."""

    def __init__(self, heap: Heap, kind: str, part_count: int | None, subject: str) -> None:
        super().__init__(heap, kind, part_count)
        self.subject, self.sources = subject, Cell(heap)
        self._stored_items, self._stored_values = Cell(heap), Cell(heap)
        for cell in self.parts or ():
            heap.connect(cell, self.items)
        heap.schedule(self._exchange_items)

    @property
    def is_trusted(self) -> bool:
        return any(cell.guard and cell.guard.is_used for cell in self.list_cells())

    def _exchange_items(self) -> None:
        for source in self.sources.read().get_objects(Collection):
            for cell, source_cell in zip(self.parts or [self.items], source.parts or [source.items], strict=True):
                cell.add(source_cell.read())
            self.values.add(source.values.read())
            source.store(self._stored_items.read(), self._stored_values.read())

    def store(self, items: Type, values: Type) -> None:
        super().store(items, values)
        self._stored_items.add(items)
        self._stored_values.add(values)

    def escape(self) -> None:
        super().escape()
        self.heap.escape_cell(self.sources)

    def expose(self, *, is_writable: bool) -> None:
        super().expose(is_writable=is_writable)
        self.heap.expose_cell(self.sources)
