"""The source map, and what else follows from the text alone, while files are being edited."""

from collections.abc import Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.errors import InputError
from workbench.mapping.memo import Alignments
from workbench.mapping.pins import make_pin, pinned_pieces, statements_on
from workbench.mapping.source_map import SourceMap
from workbench.pinpoint.check import map_subject
from workbench.pinpoint.details.container import Packed
from workbench.project.layout import Layout
from workbench.project.location import Location
from workbench.project.settings.editing import Undoing, amend, extend, retract, written_settings
from workbench.syntax.definitions import find_definition
from workbench.syntax.files import SourceFile, read_source
from workbench.syntax.program import javascript_program, python_program

Texts = Mapping[str, str]  # Of the files that are open, by name.
Selection = tuple[str, range]  # Lines of a file.
Band = tuple[tuple[int, ...], tuple[int, ...], bool]  # Lines of the Python, lines of the port, and paired by hand.

_latest: dict[Location, Alignments] = {}  # So that after an edit only the edited function is aligned again.


@dataclass(frozen=True)
class LineMap:
    bands: Mapping[tuple[str, str], Packed[list[Band]]]  # By the two files, the pair with the most bands first.

    def partner(self, name: str) -> str | None:
        return next((files[files[0] == name] for files in self.bands if name in files), None)

    def counterpart(self, name: str, line: int) -> tuple[str, int] | None:
        for files in (files for files in self.bands if name in files):
            for ours, theirs, _ in self.bands[files].open():
                if line in (ours if files[0] == name else theirs):
                    return (files[1], theirs[0]) if files[0] == name else (files[0], ours[0])
        return None


def _layout(location: Location) -> Layout:
    with location.open() as project:
        return project.look()


def _edited(files: Sequence[SourceFile], texts: Texts) -> list[SourceFile]:
    return [replace(file, text=texts.get(file.path.as_posix(), file.text)) for file in files]


def _map(location: Location, texts: Texts) -> SourceMap:
    with chdir(location.root):
        layout = _layout(location)
        subject = layout.subject()
    subject = replace(subject, source=_edited(subject.source, texts), target=_edited(subject.target, texts))
    alignments = Alignments(_latest[location].current if location in _latest else None)
    pairs = map_subject(subject, layout.settings.options.run.names, alignments)
    _latest[location] = alignments
    return pairs


def line_map(location: Location, texts: Texts) -> LineMap:
    pairs = _map(location, texts)
    pinned = pinned_pieces(pairs, location.settings().pins).values()
    by_hand = {(piece.target_anchor.file, piece.target_anchor.line) for piece in pinned}
    bands: dict[tuple[str, str], list[Band]] = {}
    for piece in pairs.line_pieces:
        ours, theirs = pairs.source.files[piece.source_file], pairs.target.files[piece.target_file]
        is_pinned = any((piece.target_file, line) in by_hand for line in piece.target_lines)
        band = piece.source_lines, piece.target_lines, is_pinned
        bands.setdefault((ours.path.as_posix(), theirs.path.as_posix()), []).append(band)
    return LineMap({files: Packed(bands[files]) for files in sorted(bands, key=lambda files: -len(bands[files]))})


def pair_lines(location: Location, texts: Texts, source: Selection, target: Selection) -> Undoing:
    """Keeps a pairing in the project file. Two first lines of functions or classes pair those."""
    pairs = _map(location, texts)
    ours, theirs = statements_on(pairs.source, *source), statements_on(pairs.target, *target)
    heads = [
        next((scope for scope in program.scopes if chosen and scope.header == chosen[0].id), None)
        for program, chosen in ((pairs.source, ours), (pairs.target, theirs))
    ]
    if heads[0] and heads[1]:
        return amend(location, {"pairs": {**location.settings().options.run.names, heads[0].name: heads[1].name}})
    pin = make_pin(pairs, ours, theirs)
    return extend(location, "line_pairs", [{"in": pin.scope, "python": [*pin.python], "javascript": [*pin.javascript]}])


def forget_pairing(location: Location, texts: Texts, source: Selection, target: Selection) -> Undoing:
    """Drops the pairings made by hand that hold any of the lines."""
    pairs, settings = _map(location, texts), location.settings()
    chosen = {*statements_on(pairs.source, *source), *statements_on(pairs.target, *target)}
    pieces = pinned_pieces(pairs, settings.pins)
    doomed = [pin for pin, piece in pieces.items() if not chosen.isdisjoint((*piece.source, *piece.target))]
    if doomed:
        written = zip(settings.pins, written_settings(location)["line_pairs"], strict=True)
        return retract(location, "line_pairs", [row for pin, row in written if pin in doomed])
    scopes, names = pairs.source.scopes, settings.options.run.names
    heads = {
        scope.name for scope in scopes if scope.header is not None and pairs.source.statements[scope.header] in chosen
    }
    if heads.isdisjoint(names):
        raise InputError("These lines were not paired by hand. Put the cursor on a line that was.")
    return amend(location, {"pairs": {old: new for old, new in names.items() if old not in heads} or None})


def definition_of(
    location: Location, texts: Texts, file: str, line: int, name: str, is_member: bool
) -> tuple[str, int]:
    layout = _layout(location)
    names, outline = (layout.sources, python_program) if file.endswith(".py") else (layout.ports, javascript_program)
    files = []
    for other in dict.fromkeys([file, *names]):
        text = texts[other] if other in texts else read_source(location.root / other).text
        if other == file or name in text:
            files.append(SourceFile(Path(other), text))
    found = find_definition(outline(Path(), files), 0, line, name, is_member=is_member)
    if found is None:
        raise InputError(f"`{name}` is not defined in this project's files. It may be built in or from a library.")
    return files[found[0]].path.as_posix(), found[1]
