"""The commands that ask something first or show something afterwards: their dialogs, reviews and messages."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from workbench.commands.sync import Synced
from workbench.gui.dialogs.assumptions import AssumptionsDialog
from workbench.gui.dialogs.base import pick_path
from workbench.gui.dialogs.export import ExportDialog
from workbench.gui.dialogs.map import MapDialog
from workbench.gui.dialogs.polish import PolishDialog
from workbench.gui.dialogs.translate import TranslateDialog
from workbench.gui.editor.review import CONFLICTS, FIXES, REWRITES, ReviewWords
from workbench.gui.editor.side_by_side import SideBySide
from workbench.gui.state.session import Session
from workbench.gui.widgets.wording import STATES
from workbench.gui.workers.jobs import Translated
from workbench.llm.opening import model_choices
from workbench.phrases import counted, printable
from workbench.polish.job import Polish
from workbench.project.editing import files
from workbench.project.editing.proposals import Proposal
from workbench.project.export.job import Export
from workbench.repair import wording
from workbench.repair.job import Repair
from workbench.translate.merging.merge import Resolution

MOST_NAMES = 4


class DialogActions(QObject):
    def __init__(
        self, session: Session, sides: SideBySide, say: Callable[..., object], review: Callable[..., object]
    ) -> None:
        super().__init__(sides)
        self.session, self.sides, self.say, self.review = session, sides, say, review
        sides.translate_asked.connect(self.translate)
        session.translated.connect(self._show_translation)
        session.synced.connect(self._show_sync)
        session.repaired.connect(self._offer_fixes)
        session.polished.connect(self._offer_rewrites)
        session.exported.connect(self._show_export)

    def translate(self) -> None:
        source = self.sides.left.name
        self.session.quick_jobs.ask(
            model_choices, lambda models: TranslateDialog(self.sides.window(), self.session, source, models).open()
        )

    def _show_translation(self, done: Translated) -> None:
        if done.assumptions or done.untranslated or done.kept_names or done.type_coverage:
            gaps = f" {counted(len(done.untranslated), 'place')} had no rule." if done.untranslated else ""
            kept = f" {counted(len(done.kept_names), 'name')} kept snake_case." if done.kept_names else ""
            typed = f" {done.type_coverage.summarize()}" if done.type_coverage else ""
            said = f"Translated, on {counted(len(done.assumptions), 'assumption')}.{gaps}{kept}{typed}"
            self.say(said, ("Show them", lambda: AssumptionsDialog(self.sides.window(), done).open()))

    def _offer(
        self, said: str, words: ReviewWords, proposals: list[Proposal], then: Callable[[list[int]], object]
    ) -> None:
        review = partial(self.review, words, proposals, then)
        if self.session.holds_still:  # The review would take the keys that are being typed.
            self.say(printable(said), ("Review…", review))
        else:
            review()

    def _apply(self, done: Repair | Polish, chosen: list[int]) -> None:
        if chosen:
            self.session.apply(done, chosen)

    def _offer_fixes(self, done: Repair, proposals: list[Proposal]) -> None:
        if proposals:
            self._offer(
                f"The calls prove {counted(len(proposals), 'fix')}.", FIXES, proposals, partial(self._apply, done)
            )
        else:
            self.say(wording.shortfall(done) or "There is nothing to fix.")

    def translate_function(self) -> None:
        if function := self.sides.function_at_cursor():
            self.session.sync(only=function)
        else:
            self.say("Put the cursor in the function first.")

    def _show_sync(self, done: Synced, conflicts: list[Proposal], only: tuple[str, str] | None) -> None:
        def settle(taken: list[int]) -> None:
            keys = (f"{path.as_posix()}:{step.name}" for path, step in done.conflicts)
            resolutions: dict[str, Resolution] = {
                key: "replace" if at in taken else "keep" for at, key in enumerate(keys)
            }
            if taken or not only:
                self.session.sync(resolutions, only)

        names: dict[str, list[str]] = {}
        for _, step in done.steps:
            names.setdefault("in conflict" if step.outcome == "conflict" else step.outcome, []).append(step.name)
        parts = (f"{outcome.capitalize()}: {_some(each)}." for outcome, each in names.items())
        said = " ".join(parts) or "The port is in step already."
        self.say(printable(said))
        if conflicts:
            self._offer(said, CONFLICTS, conflicts, settle)

    def polish(self) -> None:
        self.session.quick_jobs.ask(
            model_choices, lambda models: PolishDialog(self.sides.window(), self.session, models).open()
        )

    def _offer_rewrites(self, done: Polish, proposals: list[Proposal]) -> None:
        reasons = (f"{each.function} is left: {each.reason}." for each in done.left[:2])
        self.say(printable(" ".join([done.summary, *reasons])))
        if proposals:
            self._offer(done.summary, REWRITES, proposals, partial(self._apply, done))

    def map_by_model(self) -> None:
        source, port = (pane.name for pane in self.sides.panes)
        if source and port:
            MapDialog(self.sides.window(), self.session.location, source).open()
        else:
            self.say("Choose a module that has a port first.")

    def export(self) -> None:
        ExportDialog(self.sides.window(), self.session).open()

    def _show_export(self, done: Export) -> None:
        report = QUrl.fromLocalFile(done.folder / "report.html")
        said = f"The package is in {done.folder}. Its verdict is: {STATES[done.report.verdict].word}."
        self.say(printable(said), ("Open the report", lambda: QDesktopServices.openUrl(report)))

    def save_copy(self) -> None:
        if file := self.sides.active.file:

            def save(path: Path) -> None:
                job = partial(files.save_copy, path, file.text, file.content.data)
                self.session.quick_jobs.ask(job, lambda _: self.say(printable(f"A copy is saved as {path}.")))

            pick_path(self.sides.window(), "Save a Copy", save, "All files (*)", new=True)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMES:,} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more
