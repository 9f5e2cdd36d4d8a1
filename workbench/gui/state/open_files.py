"""The open files of a project: reading, saving, watching and recovering them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal

from workbench.errors import ChangedOnDiskError, WorkbenchError
from workbench.gui.state.document import Document
from workbench.gui.state.drafts import Draft, Drafts
from workbench.gui.widgets.basic import timer
from workbench.gui.workers.worker import Failed, Worker
from workbench.project.editing.files import Content, Stamp, read_file, read_stamps, save_file
from workbench.project.location import Location

DRAFT_MILLISECONDS = 500  # The most typing that a crash can lose.


class OpenFiles(QObject):
    opened = Signal(Document)
    edited = Signal()
    changed = Signal()
    disk_changed = Signal()
    failed = Signal(object)
    refused = Signal(str)  # The name of a file that could not be saved.

    def __init__(self, parent: QObject, location: Location, worker: Worker) -> None:
        super().__init__(parent)
        self.location, self._worker = location, worker
        self.documents: dict[str, Document] = {}
        self._drafts = Drafts(location)
        self._drafted: dict[str, tuple[int, Stamp]] = {}
        self._saving: dict[Document, list[Callable[[bool], object]]] = {}
        self._drafting = timer(self, DRAFT_MILLISECONDS, self._keep_drafts)
        self._watcher = QFileSystemWatcher(self)
        self._settling = timer(self, 150, self.look_at_disk)
        for signal in (self._watcher.fileChanged, self._watcher.directoryChanged):
            signal.connect(lambda: None if self._settling.isActive() else self._settling.start())

    @property
    def unsaved(self) -> list[Document]:
        return [document for document in self.documents.values() if document.modified]

    def texts(self) -> dict[str, str]:
        return {name: document.text for name, document in self.documents.items()}

    def open(self, name: str, then: Callable[[Document], object], failed: Failed | None = None) -> None:
        if name in self.documents:
            then(self.documents[name])
        else:
            self._worker.ask(partial(read_file, self.location, name), lambda read: then(self._add(name, read)), failed)

    def _add(self, name: str, content: Content) -> Document:
        if name not in self.documents:
            self.documents[name] = document = Document(self, name, content)
            document.edited.connect(self._note_edit)
            document.changed.connect(self._note_change)
            self.watch([name])
            self.opened.emit(document)
        return self.documents[name]

    def _note_edit(self) -> None:
        if not self._drafting.isActive():
            self._drafting.start()
        self.edited.emit()

    def _note_change(self) -> None:
        self._keep_drafts()
        self.changed.emit()

    def _keep_drafts(self) -> None:
        for name, document in self.documents.items():
            state = document.version, document.content.stamp
            if not document.modified and name in self._drafted:
                del self._drafted[name]
                self._drafts.drop(name)
            elif document.modified and self._drafted.get(name) != state:
                self._drafted[name] = state
                try:
                    self._drafts.keep(Draft(name, document.text, document.content.stamp))
                except OSError as error:
                    where = f"Cannot keep a copy of your unsaved text in {error.filename}: {error.strerror}."
                    self.failed.emit(WorkbenchError(f"{where} Make room there; until then a crash would lose it."))

    def recover(self, then: Callable[[list[str]], object]) -> None:
        """`then` hears of the files that have got unsaved edits back."""

        def restore(draft: Draft, document: Document) -> None:
            self._drafted[draft.name] = -1, None
            if draft.text != document.text:
                document.replace(draft.text)
                document.content, document.recovered = replace(document.content, stamp=draft.based_on), True
                then([name for name, other in self.documents.items() if other.recovered])
            document.changed.emit()

        def restore_alone(draft: Draft, error: WorkbenchError) -> None:
            restore(draft, self._add(draft.name, Content("", b"", "", draft.based_on)))
            self.look_at_disk()

        for draft in self._drafts.adopt():
            self.open(draft.name, partial(restore, draft), partial(restore_alone, draft))

    def save(self, documents: Iterable[Document], then: Callable[[bool], object]) -> None:
        """`then` hears whether all of them were saved."""
        results: list[bool] = []
        wanted = list(documents)

        def note(saved: bool) -> None:
            results.append(saved)
            if len(results) == len(wanted):
                then(all(results))

        for document in wanted:
            self._save(document, note)
        if not wanted:
            then(True)

    def _save(self, document: Document, then: Callable[[bool], object]) -> None:
        if document in self._saving:  # It needs the stamp that the save before it will give.
            self._saving[document].append(lambda saved: self._save(document, then) if saved else then(False))
            return
        self._saving[document] = [then]
        version, content = document.version, document.content

        def end(result: Content | WorkbenchError) -> None:
            if isinstance(result, Content):
                document.saved(result, version)
                self.watch([document.name])
            elif isinstance(result, ChangedOnDiskError):
                self.look_at_disk()
            else:
                document.problem = str(result)
                document.changed.emit()
            if not isinstance(result, Content):
                self.refused.emit(document.name)
            for listener in self._saving.pop(document):
                listener(isinstance(result, Content))

        job = partial(save_file, self.location, document.name, document.text, content.data, content.stamp)
        self._worker.ask(job, end, end)

    def reload(self, document: Document, *, unless_edited: bool = False) -> None:
        """What was typed stays within reach of Undo."""

        def take(content: Content) -> None:
            if not (unless_edited and document.modified):
                document.take(content)
            elif content.stamp != document.on_disk:
                document.on_disk = content.stamp
                document.changed.emit()

        self._worker.ask(partial(read_file, self.location, document.name), take)

    def keep_mine(self, document: Document) -> None:
        """The next save goes over what is on disk, which the history then holds."""
        document.content = replace(document.content, stamp=document.on_disk)
        document.qt.setModified(True)
        document.changed.emit()

    def catch_up(self, then: Callable[[], object] = lambda: None) -> None:
        """Reloads, without asking, each file that changed on disk and has no edits."""

        def reload(stamps: dict[str, Stamp]) -> None:
            self._note_stamps(stamps)
            for document in self.documents.values():
                if document.in_conflict and document.on_disk and not document.modified:
                    self.reload(document, unless_edited=True)
            self._worker.ask(tuple, lambda _: then())  # Its turn comes after those.

        self._worker.ask(partial(read_stamps, self.location, list(self.documents)), reload, lambda _: then())

    def watch(self, names: Iterable[str]) -> None:
        """With their folders, which tell of files that are new or come back."""
        files = [self.location.root / name for name in names]
        paths = {str(path) for file in files for path in (file, file.parent)}
        if paths := paths - {*self._watcher.files(), *self._watcher.directories()}:
            self._watcher.addPaths(list(paths))

    def look_at_disk(self) -> None:
        self._worker.ask(partial(read_stamps, self.location, list(self.documents)), self._note_stamps, topic="stamps")
        self.disk_changed.emit()

    def _note_stamps(self, stamps: dict[str, Stamp]) -> None:
        self.watch(stamps)  # A file that was replaced is no longer watched.
        for name, stamp in stamps.items():
            if (document := self.documents[name]).on_disk != stamp:
                document.on_disk = stamp
                document.changed.emit()

    def close(self) -> None:
        """The user has saved or given up what was unsaved."""
        self._drafting.stop()
        for name in self._drafted:
            self._drafts.drop(name)
        self._drafts.close()
