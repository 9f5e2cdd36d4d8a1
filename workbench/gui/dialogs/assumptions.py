"""What a translation rests on."""

from PySide6.QtWidgets import QWidget

from workbench.gui.dialogs.base import Form
from workbench.gui.widgets.diff_view import DiffView
from workbench.gui.widgets.wording import quoted
from workbench.gui.workers.jobs import Translated
from workbench.phrases import printable
from workbench.translate.compiler.results import describe_kept_names


class AssumptionsDialog(Form):
    def __init__(self, parent: QWidget, done: Translated) -> None:
        super().__init__(parent, "What the Port Rests On", "Close", "")
        gaps = [
            f"{gap.file}:{gap.line}: not translated, for want of a rule for {gap.what}" for gap in done.untranslated
        ]
        assumed = (
            f"{item.file}:{item.lines[0]}: {item.function or 'the module'}: {item.text}" for item in done.assumptions
        )
        kept = (f"not renamed to camelCase: {line}" for line in describe_kept_names(done.kept_names))
        types = done.type_coverage.describe(max_cause_count=None) if done.type_coverage else ()
        self.add_text("The port relies on these, and only the tests have shown them.")
        self.text = DiffView("Assumptions")
        self.text.show_text(printable(quoted("\n".join([*gaps, *assumed, *kept, *types])), lines=True))
        self.text.setMinimumSize(760, 280)
        self.rows.addRow(self.text)
