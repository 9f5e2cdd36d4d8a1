"""Uses the real window as a person would. The screenshots and the window's benchmark are made with it too."""

import time

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QTreeWidgetItemIterator

from workbench.gui.window import Window


def rows(tree):
    """The texts of every row that has been filled in."""
    found, walker = [], QTreeWidgetItemIterator(tree)
    while item := walker.value():
        found.append([item.text(at) for at in range(tree.columnCount())])
        walker += 1
    return found


def marked_words(side):
    """Of one pane of a review."""
    return [side.marked.text[start:end] for start, end in side.marked.words]


class Person:
    patience = 120

    def __init__(self, path=None, size=(1280, 720), typos=False):
        self.window = Window()
        self.window.bars.actions["typos"].setChecked(typos)  # A first corpus takes seconds to learn.
        if size:
            self.window.resize(*size)
        self.window.start(path)
        self.activate()
        self.wait()

    page = property(lambda self: self.window.page)
    session = property(lambda self: self.page.session)
    python = property(lambda self: self.page.sides.left)
    port = property(lambda self: self.page.sides.right)
    verdict = property(lambda self: self.window.bars.verdict.text())

    @property
    def dialog(self):
        return next((d for d in reversed(self.window.findChildren(QDialog)) if d.isVisible()), None)

    def activate(self):
        (self.dialog or self.window).activateWindow()
        QApplication.processEvents()

    def until(self, holds):
        deadline = time.monotonic() + self.patience
        while not holds():
            assert time.monotonic() < deadline, f"still waiting; the window says {self.says()}"
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            time.sleep(0.003)

    def wait(self):
        """Until the window has nothing left to do, twice in a row."""
        for _ in range(2):
            turns = iter(range(5))
            self.until(lambda turns=turns: next(turns, None) is None)
            self.until(
                lambda: not (self.window.worker.busy or self.window.coming) and (not self.page or self._is_idle())
            )
        self.activate()

    def _is_idle(self):
        return self.session.idle and not any(watch.pending for watch in self.page.typos.values())

    def press(self, keys, *, wait=True):
        self.activate()
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        if wait:
            self.wait()

    def type(self, text):
        for character in text:
            special = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab, "\b": Qt.Key.Key_Backspace}.get(character)
            QTest.keyClick(QApplication.focusWidget(), special or character)

    def buttons(self):
        """Those that can be clicked, by their words."""
        shown = (
            b for b in (self.dialog or self.window).findChildren(QAbstractButton) if b.isVisible() and b.isEnabled()
        )
        return {button.text().replace("&", "") or button.accessibleName(): button for button in shown}

    def click(self, words, *, wait=True):
        QTest.mouseClick(self.buttons()[words], Qt.MouseButton.LeftButton)
        if wait:
            self.wait()

    def accept(self, words, reason="it is intended"):
        """Clicks the button `words`, and gives `reason` in the dialog that it opens."""
        self.click(words)
        self.dialog.reason.setText(reason)
        self.click("Accept")

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, data, buttons, keys))
        self.wait()

    def choose(self, command):
        """From a menu."""
        self.window.bars.actions[command].trigger()
        self.wait()

    def click_row(self, tree, words, column=0):
        [item, *_] = tree.findItems(words, Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive, column)
        tree.scrollToItem(item)
        QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=tree.visualItemRect(item).center())
        self.wait()

    def select(self, pane, text):
        pane.editor.setFocus()
        pane.editor.moveCursor(QTextCursor.MoveOperation.Start)
        assert pane.editor.find(text), f"{text!r} is not in {pane.name}"

    def retype(self, pane, old, new):
        self.select(pane, old)
        self.type(new)

    def says(self):
        return "\n".join(
            label.text() for label in self.window.findChildren(QLabel) if label.isVisible() and label.text()
        )

    def leave(self):
        if self.dialog:
            self.dialog.reject()
        if not self.window.close():
            self.click("Discard")
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
