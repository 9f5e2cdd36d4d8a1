"""Recorded calls as a table, with what each side made of them."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.gui.widgets.basic import named, tip
from workbench.gui.widgets.theme import code_font, icon
from workbench.gui.widgets.wording import STATES
from workbench.phrases import printable
from workbench.pinpoint.details.call_log import LoggedCall

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_HEADINGS = ("State", "Call", "Expected (Python)", "Actual (JavaScript)")


class CallsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[LoggedCall] = []
        self._font = code_font()

    def clear(self) -> None:
        self.beginResetModel()
        self.calls = []
        self.endResetModel()

    def add(self, calls: list[LoggedCall]) -> None:
        if calls:
            self.beginInsertRows(QModelIndex(), len(self.calls), len(self.calls) + len(calls) - 1)
            self.calls += calls
            self.endInsertRows()

    def rowCount(self, parent: _Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.calls)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        return _HEADINGS[section] if role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        call, at = self.calls[index.row()], index.column()
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            text = printable((STATES[call.state].word, call.call, call.expected, call.actual)[at])
            return text if role == _Role.DisplayRole else tip(text)
        if role == _Role.DecorationRole and not at:
            return icon(*STATES[call.state][1:])
        return self._font if role == _Role.FontRole and at else None


def call_table(model: CallsModel) -> QTableView:
    table = named(QTableView(showGrid=False, wordWrap=False), "Calls")
    table.setTabKeyNavigation(False)
    table.setModel(model)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 6)
    header = table.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    header.setHighlightSections(False)
    header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
    header.resizeSection(0, table.fontMetrics().horizontalAdvance(STATES["skipped"].word) + 34)
    return table
