"""The state of one open project, and the work on it. Panels listen to it, and do not know each other."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.commands.export import export
from workbench.commands.sync import Synced
from workbench.errors import CancelledError, WorkbenchError
from workbench.gui.state.document import Document
from workbench.gui.state.line_tracker import LineTracker
from workbench.gui.state.open_files import OpenFiles
from workbench.gui.widgets.basic import timer
from workbench.gui.workers import jobs
from workbench.gui.workers.jobs import Translated
from workbench.gui.workers.process import WorkersControl
from workbench.gui.workers.worker import Worker
from workbench.pinpoint.acceptance.records import Acceptance
from workbench.pinpoint.quick import QuickAnswer
from workbench.pinpoint.report import Finding, Report
from workbench.polish.job import Polish
from workbench.project.editing import history, source_map
from workbench.project.editing.proposals import Proposal
from workbench.project.editing.source_map import LineMap
from workbench.project.history.last_check import LastCheck, last_check, load_calls, quick_answer
from workbench.project.location import Location
from workbench.project.settings import editing
from workbench.project.settings.accepting import accept_differences
from workbench.project.settings.editing import Undoing
from workbench.project.status.overview import Overview, read_overview
from workbench.repair.job import Repair
from workbench.translate.by_rules import Choices
from workbench.translate.merging.merge import Resolution

Trackers = dict[str, LineTracker]
MAP_MILLISECONDS = 400  # After the last key.


class Session(QObject):
    overview_changed = Signal()
    map_changed = Signal()
    report_changed = Signal()
    finding_changed = Signal()
    state_changed = Signal()  # Of `activity`, `verdict` or the unsaved files.
    retried = Signal()  # What was said or failed last may no longer hold.
    failed = Signal(object)
    amended = Signal(str, object)  # What was done, and the function that undoes it.
    translated = Signal(object)
    synced = Signal(object, list, object)  # With its conflicts, and the one function that it was for, if any.
    repaired = Signal(object, list)  # With its edits, for review.
    polished = Signal(object, list)
    exported = Signal(object)
    restored = Signal(str)

    def __init__(self, parent: QObject, location: Location) -> None:
        super().__init__(parent)
        self.location = location
        # Several workers, so that a check, a large map, a save and the search for typos do not hold each other up.
        self.workers = [Worker(self, self.failed.emit) for _ in range(5)]
        self.work, self.mapper, self.quick_jobs, self.reader, self.replayer = self.workers
        self.open_files = OpenFiles(self, location, self.quick_jobs)
        self.overview: Overview | None = None
        self.line_map = LineMap({})
        self.report: Report | None = None
        self.finding: Finding | None = None
        self.map_lines: Trackers = {}  # From when the map was made, and below, the report.
        self.report_lines: Trackers = {}
        self.moved_files: Collection[str] = ()  # Those that changed between the report and the opening of the project.
        self.quick_answer: QuickAnswer | None = None  # While the check that it began is running.
        self.activity: str | None = None
        self.check_on_save, self.sandbox = False, True
        self.holds_still = False  # The user is at work in an editor, which a new finding must not move.
        self._pending: list[Trackers] = []
        self._job, self._withdrawals, self._is_unreadable, self._is_mapping = 0, 0, False, False
        self._mapping = timer(self, MAP_MILLISECONDS, self.remap)
        self.open_files.opened.connect(self._track)
        self.open_files.edited.connect(self._mapping.start)
        self.open_files.changed.connect(self.state_changed)
        self.open_files.disk_changed.connect(self.refresh)
        self.open_files.failed.connect(self.failed)
        self.work.progressed.connect(self._set_activity)

    @property
    def idle(self) -> bool:
        return not (self.activity or self._mapping.isActive() or any(worker.busy for worker in self.workers))

    @property
    def verdict(self) -> str | None:
        """Only while it holds for what is on disk and in the editors."""
        outdated = any(
            file.modified or (file.in_conflict and file.on_disk) for file in self.open_files.documents.values()
        )
        return self.overview.verdict if self.overview and not (outdated or self.activity) else None

    def close(self) -> None:
        self._mapping.stop()
        self.open_files.close()
        for worker in self.workers:
            worker.close()
        for worker in self.workers:
            worker.join()

    def _track(self, document: Document) -> None:
        for trackers in (self.map_lines, self.report_lines, *self._pending):
            trackers[document.name] = document.track()
        if document.name in self.moved_files:
            self.report_lines[document.name] = LineTracker(0)

    def _from_now(self) -> Trackers:
        self._pending = [*self._pending[-7:], {name: file.track() for name, file in self.open_files.documents.items()}]
        return self._pending[-1]

    def begin(self) -> None:
        """Reads the project, and then its last check."""

        def take(last: LastCheck | None) -> None:
            if last and self.report is None and not self.activity:
                self.holds_still = True  # The files open as they were left.
                trackers = self._from_now() | {name: LineTracker(0) for name in last.changed}
                self.take_report(last.report, trackers, last.changed)

        self.refresh()
        self.quick_jobs.ask(
            partial(last_check, self.location), take, lambda _: None
        )  # The overview says what is wrong.

    def refresh(self) -> None:
        def withdraw(error: WorkbenchError) -> None:
            self._withdraw_verdict()
            self._is_unreadable = True
            self.failed.emit(error)

        take = partial(self._take_overview, self._withdrawals)
        self.quick_jobs.ask(partial(read_overview, self.location), take, withdraw, topic="overview")

    def _take_overview(self, withdrawals: int, overview: Overview) -> None:
        self.overview = overview if withdrawals == self._withdrawals else replace(overview, verdict=None)
        if self._is_unreadable:
            self._is_unreadable = False
            self.retried.emit()
        self.open_files.watch(overview.inputs)
        self.overview_changed.emit()
        if not self._is_mapping:  # Not before, since workers that start together take the processor from the window.
            self._is_mapping = True
            self._mapping.start()
        self.state_changed.emit()

    def _withdraw_verdict(self) -> None:
        self._withdrawals += 1
        self.overview = self.overview and replace(self.overview, verdict=None)
        self.state_changed.emit()

    def remap(self) -> None:
        if (
            self.mapper.busy or self.replayer.busy
        ):  # Reading every text is worth doing only when the worker can start on them.
            self._mapping.start()
            return
        trackers = self._from_now()

        def take(found: LineMap) -> None:
            self.line_map, self.map_lines = found, trackers
            self.map_changed.emit()

        # What stops a map, such as a missing port, is said where the user meets it.
        self.mapper.ask(
            partial(source_map.line_map, self.location, self.open_files.texts()), take, lambda _: take(LineMap({}))
        )

    def choose(self, finding: Finding | None) -> None:
        self.finding, self.holds_still = finding, False
        self.finding_changed.emit()

    def hold_still(self) -> None:
        self.holds_still = self.holds_still or bool(self.activity)

    def walk(self, step: int) -> None:
        if findings := self.report.findings if self.report else ():
            at = findings.index(self.finding) + (0 if self.holds_still else step) if self.finding else 0
            self.choose(findings[at % len(findings)])

    def save(self) -> None:
        if self.open_files.unsaved and self.check_on_save:
            self.check()
            self.hold_still()
        elif self.open_files.unsaved:
            self._withdraw_verdict()
            self.open_files.save(self.open_files.unsaved, lambda _: self.refresh())

    def _set_activity(self, activity: str | None) -> None:
        self.activity, self.quick_answer = activity, self.quick_answer if activity else None
        self.state_changed.emit()

    def cancel(self) -> None:
        self._job += 1
        if self.work.busy:
            self.work.cancel()
        elif self.activity:
            self.refresh()
        self._set_activity(None)

    def run[T](self, activity: str, job: Callable[[], T], done: Callable[[T, Trackers], object]) -> None:
        """Long work, in place of any that is running. It sees files on disk, so editors and disk first agree."""
        self.cancel()
        self._withdraw_verdict()
        self._set_activity(activity)
        self.holds_still = False
        self.retried.emit()
        number, trackers = self._job, Trackers()

        def begin() -> None:
            nonlocal trackers
            if number == self._job:
                trackers = self._from_now()
                self.work.ask(job, lambda result: end(lambda: done(result, trackers)), stop)

        def stop(error: WorkbenchError) -> None:
            end(lambda: None if isinstance(error, CancelledError) else self.failed.emit(error))

        def end(conclude: Callable[[], object]) -> None:
            def last() -> None:
                if number == self._job:
                    self._set_activity(None)
                    conclude()

            self._withdraw_verdict()
            self.refresh()
            self.open_files.catch_up(last)
            self._mapping.start()

        unsaved = WorkbenchError("Nothing was run, because a file could not be saved. Its editor says why.")

        def begin_in_turn() -> None:  # A first answer gets the processor before the rest of the work does.
            self.replayer.ask(tuple, lambda _: begin()) if self.replayer.busy else begin()

        self.open_files.save(
            self.open_files.unsaved, lambda saved: self.open_files.catch_up(begin_in_turn) if saved else stop(unsaved)
        )

    def command[T](self, command: Callable[..., T], *arguments: Any, **more: Any) -> Callable[[], T]:
        """As a job for a worker, which gives it the project and a control."""
        return partial(
            jobs.run_command, self.location, command, WorkersControl(), *arguments, sandbox=self.sandbox, **more
        )

    def check(self, *, fresh: bool = False) -> None:
        def show_early(answer: QuickAnswer | None) -> None:
            if number == self._job and self.activity:
                self.quick_answer = answer
                self.state_changed.emit()

        if self.report and not fresh:
            job = partial(quick_answer, self.location, self.open_files.texts(), WorkersControl(), sandbox=self.sandbox)
            self.replayer.ask(job, show_early, lambda _: None, topic="quick")  # The check says what is wrong.
        self.run("Checking", self.command(jobs.check, self.location, fresh=fresh), self.take_report)
        number = self._job

    def explore(self) -> None:
        """Each time on other inputs."""
        self.run("Exploring", self.command(jobs.explore, self.location, self._job), self.take_report)

    def translate(self, source: str | None, model: str | None, choices: Choices) -> None:
        def take(translation: Translated, _: Trackers) -> None:
            self.take_report(translation.report, self._from_now())
            self.translated.emit(translation)

        self.run("Translating", self.command(jobs.translate, self.location, source, model, choices), take)

    def sync(self, resolutions: Mapping[str, Resolution] | None = None, only: tuple[str, str] | None = None) -> None:
        """`only` is a module and the one function of it to translate."""

        def take(done: tuple[Synced, list[Proposal]], _: Trackers) -> None:
            self.take_report(done[0].report, self._from_now())
            self.synced.emit(*done, only)

        self.run("Bringing the port in step", self.command(jobs.sync, self.location, resolutions or {}, only), take)

    def fix(self, *, everything: bool = False) -> None:
        """Only proposes."""
        job = self.command(jobs.repair, None if everything else self.finding, detailed=False)
        self.run("Looking for a fix", job, lambda done, _: self.repaired.emit(*done))

    def polish(self, model: str, only: list[str]) -> None:
        """Only proposes."""
        job = self.command(jobs.polish, model, only, detailed=False)
        self.run("Polishing", job, lambda done, _: self.polished.emit(*done))

    def apply(self, done: Repair | Polish, chosen: Collection[int]) -> None:
        def write(saved: bool) -> None:
            if saved:
                job = partial(jobs.run_command, self.location, jobs.apply, done, chosen)
                self.quick_jobs.ask(job, lambda _: self.open_files.catch_up(self.check))

        self._withdraw_verdict()
        self.open_files.save(self.open_files.unsaved, write)

    def export(self, folder: Path, name: str | None, version: str | None) -> None:
        job = self.command(export, folder, name, version)
        self.run("Exporting", job, lambda done, _: self.exported.emit(done))

    def take_report(self, report: Report, trackers: Trackers, moved_files: Collection[str] = ()) -> None:
        self.moved_files = moved_files
        self.report, self.report_lines, self.finding = report, trackers, next(iter(report.findings), None)
        self.report_changed.emit()
        self.finding_changed.emit()
        self.replayer.ask(partial(load_calls, self.location), lambda _: None, topic="load")

    def amend(self, done: str, job: Undoing, *, check: bool, worker: Worker | None = None) -> None:
        """Runs a job that changes the settings. `done` says so afterwards, with the offer to undo it."""

        def changed(undoing: Undoing) -> None:
            self._withdraw_verdict()
            self.refresh()
            self.remap()
            self.check() if check else self.open_files.catch_up()
            self.amended.emit(done, partial(self.amend, "Undone.", undoing, check=check))

        (worker or self.quick_jobs).ask(job, changed)

    def accept(self, summary: str, proposals: Sequence[Acceptance], reason: str) -> None:
        self.amend(f"Accepted {summary}.", partial(accept_differences, self.location, proposals, reason), check=True)

    def ignore(self, name: str) -> None:
        job = partial(editing.extend, self.location, "ignore_variables", [name])
        self.amend(f"Findings now look past `{name}`. That changes no verdict.", job, check=True)

    def restore(self, revision: int) -> None:
        def restore(saved: bool) -> None:
            if saved:
                self._withdraw_verdict()
                self.quick_jobs.ask(partial(history.restore, self.location, revision), restored)

        def restored(name: str) -> None:
            self.open_files.catch_up(self.refresh)
            self.restored.emit(name)

        self.open_files.save(self.open_files.unsaved, restore)  # So that the history holds what was typed as well.
