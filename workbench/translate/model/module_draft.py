"""One module's port while a model is writing it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from workbench.errors import InputError
from workbench.syntax.files import SourceFile, read_source
from workbench.translate.model.answers import class_head, doc_comment, member_mark, stand_in
from workbench.translate.model.assembly import Part, assemble, blocks_of, parse, splice
from workbench.translate.model.journal import Journal, SegmentEntry
from workbench.translate.model.linking import Package
from workbench.translate.model.segments import Segment, js_name

PENDING = "Its turn has not come."


class ModuleDraft:
    def __init__(self, package: Package, file: SourceFile, model: str, *, again: bool) -> None:
        self.package, self.module, self.target = package, package.modules[file], package.targets[file]
        self.journal = Journal(self.target) if again else Journal.read(self.target)
        self._present: str | None = None  # The port on disk, where it grew from what the journal knows.
        if self.journal.written is not None and self.target.is_file():
            self._present = read_source(self.target).text
        elif self.journal.finished:  # The port was deleted.
            self.journal = Journal(self.target)
        if self._present == assemble(self.journal.written or ()):
            self._present = None
        if self._present is not None and parse(self._present).has_error:
            raise InputError(
                f"{self.target} has edits and a syntax error, so the edits cannot be kept. "
                "Correct the error, or give --again to translate it afresh."
            )
        known = self.journal.entries
        prints = {item.key: item.fingerprint for item in self.module.segments}
        # Edited segments whose Python has changed or gone, so that the edits would go too.
        self.outdated_edits = [
            key
            for key, code in _codes(self.journal.written or ())
            if self._present is not None
            and key in known
            and known[key].fingerprint != prints.get(key)
            and code not in self._present
        ]
        self.journal.entries = {
            item.key: known[item.key]
            for item in self.module.segments
            if item.key in known and self._holds(item, known[item.key], model)
        }

    def _holds(self, segment: Segment, entry: SegmentEntry, model: str) -> bool:
        """What another model wrote, or failed to, is asked for again unless the user has worked on it."""
        edited = self._present is not None and entry.code not in self._present
        return entry.fingerprint == segment.fingerprint and (edited or (entry.model == model and not entry.problem))

    @property
    def keeps_edits(self) -> bool:
        """Whether the port on disk has edits, among which the new segments are put."""
        return self._present is not None

    @property
    def entries(self) -> dict[str, SegmentEntry]:
        return self.journal.entries

    def keep(self, segment: Segment, entry: SegmentEntry) -> None:
        self.entries[segment.key], self.journal.finished = entry, False
        self.journal.save()

    def finish(self) -> None:
        self.journal.written, self.journal.finished = self.parts({}), True
        self.journal.save()

    def taken(self, segment: Segment) -> set[str]:
        """The names that the segment must not declare, and for a method its fellows as `.name`."""
        others = [item for item in self.module.segments if item != segment]
        if segment.owner:
            return {"." + member_mark(item).split(" ")[-1] for item in others if item.owner == segment.owner}
        codes = (self.entries[item.key].code for item in others if item.key in self.entries and not item.owner)
        names = {name for code in codes for block in blocks_of(code) for name in block.names}
        own = {*map(js_name, segment.defines)}
        return (names | set(map(js_name, self.package.names(self.module.file)))) - own

    def parts(self, trying: Mapping[str, SegmentEntry]) -> list[Part]:
        file, entries = self.module.file, {**self.entries, **trying}

        def part(item: Segment) -> Part:
            return Part(item.key, entries[item.key].code if item.key in entries else stand_in(item, PENDING))

        body: list[Part] = []
        for owner, group in groupby(self.module.segments, lambda item: item.owner):
            items = list(group)
            if owner:
                head = doc_comment(self.module.docs[owner]) + class_head(items[0], self.package.names(file))
                body.append(Part(owner, head, tuple(map(part, items))))
            else:
                body += map(part, items)
        wanted = (line for item in self.module.segments if item.key in entries for line in entries[item.key].imports)
        imports = dict.fromkeys([*wanted, *self.package.import_lines(file)])
        own = (name for item in body for name in _names(item))
        listed = ", ".join(dict.fromkeys([*own, *self.package.passed_on(file)]))
        exports = f"{'module.exports =' if self.package.is_commonjs(file) else 'export'} {{ {listed} }};"
        return [
            Part("the docstring", doc_comment(self.module.docs.get("", "")).rstrip()),
            Part("the imports", "\n".join(imports)),
            *body,
            Part("the exports", exports if listed else ""),
        ]

    def text(self, trying: Mapping[str, SegmentEntry] | None = None) -> str:
        parts = self.parts(trying or {})
        return assemble(parts) if self._present is None else splice(self._present, self.journal.written or (), parts)


def _codes(parts: Iterable[Part]) -> Iterator[tuple[str, str]]:
    for part in parts:
        yield part.key, part.code
        yield from _codes(part.members)


def _names(part: Part) -> list[str]:
    if part.members:
        return [js_name(part.key)]
    return [name for block in blocks_of(part.code) for name in block.names]
