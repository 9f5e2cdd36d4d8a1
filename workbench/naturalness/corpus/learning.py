"""Putting code into a corpus: the user's files, those that passed a check, and a starter from what is installed."""

import os
import re
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError
from workbench.naturalness.corpus import pending
from workbench.naturalness.corpus.corpus import Corpus, digest_of, document_of, update
from workbench.naturalness.corpus.file_format import Change, CorpusDocument, CorpusError
from workbench.naturalness.corpus.per_project import project_corpora, project_corpus
from workbench.naturalness.lexing.compilers import first_faults, node_program
from workbench.naturalness.lexing.languages import SUFFIXES, language_of
from workbench.naturalness.lexing.tokens import Language, Lexed
from workbench.paths import RESOURCES, user_home
from workbench.syntax.files import SourceFile, read_source, write_bytes

MAX_FILES = 20_000
STARTER_BYTES = 5_000_000  # Of each language.
_MINIFIED_LINE = 200  # Characters in an average line.
_NOT_OWN = frozenset({"node_modules", "__pycache__", "site-packages"})
_NOT_STARTER = frozenset({"test", "tests", "dist", "__pycache__", "site-packages", "encodings", "lib2to3", "idlelib"})
_ABOUT_THIS_MACHINE = re.compile(r"^(_sysconfigdata|config-|sitecustomize)")


@dataclass(frozen=True)
class Learned:
    corpus: Path
    files: tuple[str, ...]  # New or changed.
    tokens: int
    unchanged: int
    skipped: tuple[str, ...]  # A message for each.


def default_path() -> Path:
    return user_home() / "corpus"


def open_default(near: Path | None = None) -> Corpus | None:
    """At once: None if there is no corpus yet. What waits in the inbox is left there."""
    return with_project(Corpus.open(default_path()), near) if default_path().exists() else None


def with_project(corpus: Corpus, near: Path | None) -> Corpus:
    """With what was learned in the project that the file `near` belongs to."""
    own = near and project_corpus(near)
    return corpus.with_documents(Corpus.open(own).documents) if own and own.exists() else corpus


def prepare_default(control: Control) -> Corpus:
    """The default corpus, after learning the starter if there is none. The inbox goes to the projects' corpora."""
    if not default_path().exists() and (bundled := RESOURCES / "starter.corpus").exists():  # The installer's.
        write_bytes(default_path(), bundled.read_bytes(), keep=False)
    if not default_path().exists():
        update(default_path(), _starter(control), control)
    waiting = pending.waiting()
    projects: dict[Path, list[SourceFile]] = {}
    for file in filter(None, (file for _, file in waiting.values())):
        projects.setdefault(project_corpus(file.path), []).append(file)
    for path, files in projects.items():
        known = Corpus.open(path).documents if path.exists() else {}
        changes = []
        for file in files:
            if file.absolute not in known or known[file.absolute].digest != digest_of(file.text):
                control.report(f"Learning {file.path.name}")
                changes += _changes([file])
        if changes:
            update(path, changes, control)
    for place, (inode, _) in waiting.items():
        pending.discard(place, inode)
    return Corpus.open(default_path())


def open_corpus(path: Path | None, control: Control, near: Path | None = None) -> Corpus:
    return Corpus.open(path) if path else with_project(prepare_default(control), near)


@lru_cache(maxsize=4)
def stand_in(language: Language, small: Corpus | None) -> Corpus:
    """The workbench's own code in that language, added to a corpus that holds little or none of it."""
    files = _readable(sources_in(RESOURCES / ("python" if language.name == "python" else "node")))
    documents = {file.absolute: document_for(file) for file in files}
    return Corpus.in_memory({**documents, **small.documents}, small.order) if small else Corpus.in_memory(documents)


def sources_in(top: Path, left_out: frozenset[str] = _NOT_OWN) -> Iterator[Path]:
    """Breadth first, and without hidden folders or virtual environments."""
    folders = [top]
    for folder in folders:
        _, inner, names = next(os.walk(folder), ("", [], []))
        if folder == top or "pyvenv.cfg" not in names:
            wanted = (name for name in sorted(inner) if name not in left_out and not name.startswith("."))
            folders += (folder / name for name in wanted if not (folder / name).is_symlink())
            yield from (folder / name for name in sorted(names) if Path(name).suffix in SUFFIXES and name[0] != ".")


def gather(paths: Sequence[Path], control: Control) -> tuple[list[SourceFile], list[str]]:
    """The files that are named or lie in a named folder, and a message for each of the latter that is unusable."""
    files: dict[str, SourceFile] = {}
    skipped = []
    for path in paths:
        if not path.is_dir():
            language_of(path, (file := read_source(path)).text)
            files[file.absolute] = file
            continue
        for inner in sources_in(path):
            control.check()
            if len(files) >= MAX_FILES:
                raise InputError(f"{path} holds more than {MAX_FILES:,} source files. Give one part at a time.")
            try:
                file = read_source(inner)
                if _is_minified(file):
                    raise InputError(f"{inner} is minified or generated. Name the file itself to use it anyway.")
                files[file.absolute] = file
            except InputError as error:
                skipped.append(str(error))
    if not files:
        found = f"No usable source file is in {', '.join(map(str, paths))}."
        raise InputError(f"{found} {skipped[0] if skipped else 'Give Python or JavaScript files, or their folder.'}")
    return list(files.values()), skipped


def working(files: Sequence[SourceFile], control: Control) -> tuple[list[SourceFile], list[str]]:
    """The files that compile, and a message for each that does not."""
    faults = list(zip(files, first_faults(files, control), strict=True))
    return [file for file, fault in faults if not fault], [
        f"{file.path}, line {fault.line}, does not compile: {fault.message}. `workbench typos` can help to mend it."
        for file, fault in faults
        if fault
    ]


def learn(paths: Sequence[Path], corpus_path: Path | None, control: Control, order: int | None = None) -> Learned:
    files, skipped = gather(paths, control)
    place = corpus_path or default_path()
    is_new = corpus_path and not (place.exists() and place.stat().st_size)
    known = {} if is_new else open_corpus(corpus_path, control).documents
    fresh = [
        file for file in files if file.absolute not in known or known[file.absolute].digest != digest_of(file.text)
    ]
    good, broken = working(fresh, control)
    if len(broken) == len(files):
        raise InputError(f"Nothing was learned: {broken[0]}")
    changes = []
    for number, file in enumerate(good, 1):
        control.report(f"Reading file {number:,} of {len(good):,}")
        changes += _changes([file])
    update(place, changes, control, order=order)
    tokens = sum(document.count for _, document in changes if document)
    return Learned(place, tuple(str(file.path) for file in good), tokens, len(files) - len(fresh), (*skipped, *broken))


def forget(paths: Sequence[Path], corpus_path: Path | None, control: Control) -> list[str]:
    """Forgets the named files and all under the named folders, which need not exist any more."""
    corpora = {corpus_path or default_path(): open_corpus(corpus_path, control)}
    if not corpus_path:
        corpora |= {path: Corpus.open(path) for path in project_corpora()}
    tops, forgotten = [os.path.realpath(path) for path in paths], []
    for path, corpus in corpora.items():
        if names := [name for name in corpus.documents if any(Path(name).is_relative_to(top) for top in tops)]:
            # Rebuilt, so that their tokens leave the file too.
            update(path, [(name, None) for name in names], control, rebuild=True)
            forgotten += names
    if not forgotten:
        raise CorpusError(f"The corpus holds nothing from {', '.join(tops)}. `workbench corpus info --json` lists all.")
    return list(dict.fromkeys(forgotten))


def rebuild(path: Path, control: Control) -> None:
    Corpus.open(path)  # So that a wrong name makes no new corpus.
    update(path, [], control, rebuild=True)


def document_for(file: SourceFile) -> CorpusDocument:
    language = language_of(file.path, file.text)
    return document_of(language, digest_of(file.text), Lexed(file.text, language).words)


def _changes(files: Iterable[SourceFile]) -> list[Change]:
    try:
        return [(file.absolute, document_for(file)) for file in files]
    except InputError:  # A check accepts files of any name, whose language cannot be told here.
        return []


def _is_minified(file: SourceFile) -> bool:
    return len(file.text) > 10 * _MINIFIED_LINE and len(file.text) > _MINIFIED_LINE * len(file.lines)


def _readable(paths: Iterable[Path]) -> Iterator[SourceFile]:
    for path in paths:
        try:
            file = read_source(path)
        except InputError:
            continue
        if not _is_minified(file):
            yield file


def _starter_folders() -> dict[str, list[Path]]:
    """Python's standard library, and the packages that come with Node."""
    node = Path(os.path.realpath(node_program() or "node")).parent
    packages = [node.parent / "lib/node_modules/npm", node / "node_modules/npm", node.parent / "share/nodejs"]
    return {
        "python": [RESOURCES / "python", Path(sysconfig.get_path("stdlib"))],
        "javascript": [RESOURCES / "node", *(packages if node_program() else ())],
    }


def _starter(control: Control) -> list[Change]:
    changes: list[Change] = []
    for name, folders in _starter_folders().items():
        # Named from their folder, since the installer ships this corpus to other machines.
        paths = {
            path: f"starter/{folder.name}/{path.relative_to(folder).as_posix()}"
            for folder in folders
            for path in sources_in(folder, _NOT_STARTER)
            if SUFFIXES[path.suffix].name == name
            and not _ABOUT_THIS_MACHINE.search(path.relative_to(folder).as_posix())
        }
        size = 0
        for file in _readable(paths):
            if (size := size + len(file.text)) > STARTER_BYTES:
                break
            control.report(f"Learning a first corpus from the installed {name}: {100 * size // STARTER_BYTES}%")
            changes += ((paths[file.path], document) for _, document in _changes([file]))
    return changes
