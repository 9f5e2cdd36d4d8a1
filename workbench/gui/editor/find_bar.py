"""Find, replace and go to line, under an editor."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QLineEdit, QSizePolicy, QWidget

from workbench.gui.editor.text_area import Editor
from workbench.gui.widgets.basic import button, column, icon_button, label, named, row, switch
from workbench.gui.widgets.qt_text import from_qt, to_qt, word_at
from workbench.project.editing.search import search_pattern


def _field(name: str, entered: Callable[[], object]) -> QLineEdit:
    field = named(QLineEdit(placeholderText=name), name)
    field.returnPressed.connect(entered)
    return field


class FindBar(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self.setProperty("kind", "footer")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.wanted, self.replacement = _field("Find", self.find_next), _field("Replace with", self.replace_one)
        self.number = _field("Go to line", self._go_to_line)
        self.exact, self.whole = switch("Aa", "Match case"), switch("W", "Whole words")
        self.outcome = label(kind="muted")
        steps = (
            icon_button("up", "Previous match", self.find_previous),
            icon_button("down", "Next match", self.find_next),
        )
        replacers = button("Replace", self.replace_one), button("All", self.replace_all)
        replacers[1].setAccessibleName("Replace all")
        self._rows = {"find": QWidget(), "replace": QWidget(), "line": QWidget()}
        self._rows["find"].setLayout(row(self.wanted, self.exact, self.whole, *steps, spacing=2))
        self._rows["replace"].setLayout(row(self.replacement, *replacers, spacing=4))
        self._rows["line"].setLayout(row(self.number))
        close = icon_button("close", "Close the bar", self.dismiss)
        self.setLayout(row(column(*self._rows.values(), spacing=4), self.outcome, close, margins=(6, 4)))
        for signal in (self.wanted.textEdited, self.exact.toggled, self.whole.toggled):
            signal.connect(lambda: self._search(self.editor.textCursor().selectionStart()))
        self.hide()

    def open(self, *rows: str) -> None:
        for name, part in self._rows.items():
            part.setVisible(name in rows)
        if (chosen := self.editor.textCursor().selectedText()) and "\u2029" not in chosen:
            self.wanted.setText(from_qt(chosen))
        self.outcome.setText(f"1 to {self.editor.blockCount():,}" if "line" in rows else "")
        self.show()
        field = self.number if "line" in rows else self.wanted
        field.setFocus()
        field.selectAll()

    def dismiss(self) -> None:
        self.hide()
        self.editor.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.dismiss() if event.key() == Qt.Key.Key_Escape else super().keyPressEvent(event)

    def _go_to_line(self) -> None:
        if re.fullmatch(r"\s*[0-9]{1,9}\s*", self.number.text()):
            self.editor.go_to(int(self.number.text()))
            self.dismiss()
        else:
            self.outcome.setText(f"Give a number from 1 to {self.editor.blockCount():,}")

    def _pattern(self) -> re.Pattern[str]:
        return search_pattern(self.wanted.text(), match_case=self.exact.isChecked(), whole_words=self.whole.isChecked())

    def _matches(self, cursor: QTextCursor) -> bool:
        """Qt's own idea of a whole word ends at an underscore."""
        document = self.editor.document()
        around = (document.characterAt(at) for at in (cursor.selectionStart() - 1, cursor.selectionEnd()))
        return not (self.whole.isChecked() and any(re.match(r"[\w$]", character) for character in around))

    def _search(self, start: int, *, back: bool = False) -> None:
        document, flag = self.editor.document(), QTextDocument.FindFlag
        flags = flag(
            (flag.FindBackward.value if back else 0) | (flag.FindCaseSensitively.value if self.exact.isChecked() else 0)
        )
        self.outcome.setText("No match" if self.wanted.text() else "")
        for position in (start, (document.characterCount() - 1) * back):
            found = document.find(to_qt(self.wanted.text()), position, flags)
            while not found.isNull() and not self._matches(found):
                found = document.find(to_qt(self.wanted.text()), found, flags)
            if not found.isNull():
                self.editor.setTextCursor(found)
                self.outcome.setText("" if position == start else "Wrapped")
                return

    def find_next(self) -> None:
        self._search(self.editor.textCursor().selectionEnd()) if self.wanted.text() else self.open("find")

    def select_next(self) -> None:
        """The word at the cursor, or the next place that has what is selected."""
        cursor = self.editor.textCursor()
        if cursor.hasSelection():
            self.wanted.setText(from_qt(cursor.selectedText()))
            self.find_next()
        else:
            self.editor.setTextCursor(word_at(cursor))

    def find_previous(self) -> None:
        self._search(self.editor.textCursor().selectionStart(), back=True) if self.wanted.text() else self.open("find")

    def replace_one(self) -> None:
        cursor = self.editor.textCursor()
        is_match = self._pattern().fullmatch(from_qt(cursor.selectedText())) and self._matches(cursor)
        if is_match and cursor.hasSelection() and not self.editor.isReadOnly():
            cursor.insertText(to_qt(self.replacement.text()))
        self.find_next()

    def replace_all(self) -> None:
        if (file := self.editor.file) and self.wanted.text() and not self.editor.isReadOnly():
            line, replacement = self.editor.line, self.replacement.text()
            text, count = self._pattern().subn(lambda _: replacement, file.text)
            file.replace(text)
            self.editor.go_to(line)
            self.outcome.setText(f"{count:,} replaced")
