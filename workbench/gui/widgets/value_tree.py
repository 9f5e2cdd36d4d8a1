"""Values of both sides, as rows that unfold."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem, QWidget

from workbench.gui.widgets.basic import column, listing, tip
from workbench.gui.widgets.theme import code_font, colour, icon, theme
from workbench.phrases import printable
from workbench.pinpoint.details.value_pairs import ValuePair

Section = tuple[str, Sequence[ValuePair]]  # A remark for after each name, and the values.
MAX_UNFOLDED_DEPTH = 4


class _Row(QTreeWidgetItem):
    def __init__(self, parent: QTreeWidgetItem, pair: ValuePair, remark: str = "") -> None:
        (ours, theirs), types = pair.texts, pair.types
        remark = "too large to compare" if pair.is_cut else remark
        name = f"{pair.name}  ({remark})" if remark else pair.name
        super().__init__(parent, [*map(printable, (name, ours, types[0], theirs, types[1]))])
        self.pair = pair
        for at, text in ((1, ours), (3, theirs)):
            self.setFont(at, code_font())
            self.setToolTip(at, tip(text))
            self.setForeground(at + 1, colour("muted"))
            self.setForeground(at, colour("bad" if pair.differs else "text"))
        self.setIcon(0, icon("differs", "bad") if pair.differs else icon("not-translated", "base"))
        self.setData(0, Qt.ItemDataRole.AccessibleTextRole, f"{name}, {'differs' if pair.differs else 'agrees'}")
        if pair.unfolds:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class ValueTree(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tree = listing(name, ("Name", "Python", "Type", "JavaScript", "Type"), [1, 3], nested=True)
        self.setLayout(column(self.tree))
        self._sections: Sequence[Section] = ()
        self.tree.itemExpanded.connect(self._unfold)
        theme().changed.connect(self._fill)

    def show_values(self, *sections: Section) -> None:
        self._sections = sections
        self._fill()

    def _fill(self) -> None:
        self.tree.clear()
        root = self.tree.invisibleRootItem()
        rows = [_Row(root, pair, remark) for remark, pairs in self._sections for pair in pairs]
        for top in rows:
            top.setExpanded(isinstance(top.pair.python, str) and "\n" in top.pair.python)
        for _ in range(MAX_UNFOLDED_DEPTH):  # Down to the element that differs.
            if not (first := next((row for row in rows if row.pair.differs and row.pair.unfolds), None)):
                break
            first.setExpanded(True)
            rows = [row for at in range(first.childCount()) if isinstance(row := first.child(at), _Row)]
        if differing := next((row for row in rows if row.pair.differs), None):
            self.tree.scrollToItem(differing)

    def _unfold(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Row) and not item.childCount():
            members, more = item.pair.members()
            for member in members:
                _Row(item, member)
            if more:
                QTreeWidgetItem(item, [f"and {more:,} more"])
