"""What the marks mean, and the keys."""

from PySide6.QtWidgets import QWidget

from workbench import __version__
from workbench.gui.dialogs.base import Form
from workbench.gui.menus import COMMANDS
from workbench.gui.widgets.basic import Symbol, column, label, row
from workbench.gui.widgets.wording import STATES

_MEANINGS = {
    "same": "calls that agree reach it",
    "differs": "a suspect line, or a call that differs",
    "unknown": "it could not be compared",
    "never-exercised": "no test reaches it",
    "stale": "new, or changed since the last check",
    "not-translated": "nothing in the port stands for it",
    "accepted": "a difference that you accepted",
}
_KEYS = (
    "check", "stop", "next_finding", "previous_finding", "step_back", "step_forward", "counterpart", "definition",
    "pair", "fix_typo", "fix", "translate", "sync", "overview", "go_to", "search", "next_area",
)  # fmt: skip


class Guide(Form):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, f"Migration Workbench {__version__}", "Close", "")
        marks = (
            row(Symbol(16, *STATES[state][1:]), label(f"{STATES[state].word}: {text}"), None)
            for state, text in _MEANINGS.items()
        )
        keys = (
            row(label(command.text.replace("&", "").rstrip("…")), None, label(command.keys, "muted"), spacing=20)
            for command in map(COMMANDS.__getitem__, _KEYS)
        )
        sides = (
            column(label("Marks", "heading"), *marks, None, spacing=6),
            column(label("Keys", "heading"), *keys, spacing=6),
        )
        self.rows.addRow(row(*sides, spacing=40))
        self.add_text(
            "The lines at the cursor are outlined on both sides. The amber strip shows how unusual a line is. "
            "Tab indents in an editor; F6 leaves it."
        )
