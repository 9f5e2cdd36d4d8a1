"""A module of SOURCE as a value."""

from collections.abc import Callable

from workbench.translate.compiler.inference.heap import Cell, Heap, Reachable
from workbench.translate.compiler.inference.lattice import DYNAMIC, Type
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.tree import Var, Variable


class ModuleValue(Reachable):
    def __init__(self, heap: Heap, module: Module, get_cell: Callable[[Variable], Cell]) -> None:
        super().__init__(heap, "module")
        self._module, self._get_cell = module, get_cell

    def _list_variables(self) -> dict[str, Variable]:
        reexported = {name: value.variable for name, value in self._module.reexported.items() if isinstance(value, Var)}
        return self._module.variables | reexported

    def read_attribute(self, name: str) -> Type:
        variable = self._list_variables().get(name)
        if variable and variable.definitions:
            return self._get_cell(variable).read()
        self.escape()
        return DYNAMIC

    def escape(self) -> None:
        for variable in self._list_variables().values():
            self.heap.escape_cell(self._get_cell(variable))
