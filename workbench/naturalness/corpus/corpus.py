"""A corpus: the files that were learned, and for each language a model of their words and one of their shapes."""

import hashlib
import os
import threading
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from workbench.control import Control
from workbench.naturalness.corpus import file_format
from workbench.naturalness.corpus.file_format import Change, Contents, CorpusDocument, CorpusError, damaged
from workbench.naturalness.engine import DEFAULT_ORDER, DamagedModelError, NgramModel
from workbench.naturalness.lexing.languages import LANGUAGES
from workbench.naturalness.lexing.tokens import Language, shape_of

SHAPE_ORDER = 7
# Every reader replays the records, so past this many tokens in them, and a tenth of the snapshot, it is made anew.
MIN_REPLAYED = 30_000


class Models(NamedTuple):
    words: NgramModel
    shapes: NgramModel


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def document_of(language: Language, digest: str, words: Sequence[str]) -> CorpusDocument:
    return CorpusDocument(language.name, digest, len(words), zlib.compress(" ".join(words).encode(), 1))


class Corpus:
    """What a corpus held when it was opened. It may be read from several threads."""

    def __init__(self, path: Path | None, contents: Contents) -> None:
        self.path, self.order, self._contents = path, contents.order, contents
        self.documents = dict(contents.documents)
        self._steps: list[tuple[CorpusDocument, bool]] = []  # What to learn or forget, on top of the images.
        self._models: dict[str, Models] = {}
        self._lock = threading.Lock()
        for change in contents.changes:
            self._apply(*change)

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(path, file_format.read(path))

    @classmethod
    def in_memory(cls, documents: Mapping[str, CorpusDocument], order: int = DEFAULT_ORDER) -> Self:
        return cls(None, Contents(order, {}, {}, tuple(documents.items()), 0))

    def with_documents(self, documents: Mapping[str, CorpusDocument]) -> Corpus:
        """A corpus in memory that also holds these, in place of earlier versions."""
        fresh = ((name, document) for name, document in documents.items() if self.documents.get(name) != document)
        return Corpus(self.path, replace(self._contents, changes=(*self._contents.changes, *fresh)))

    def _apply(self, name: str, document: CorpusDocument | None) -> None:
        if old := self.documents.pop(name, None):
            self._steps.append((old, False))
        if document:
            self.documents[name] = document
            self._steps.append((document, True))

    def documents_in(self, language: Language) -> list[CorpusDocument]:
        return [document for document in self.documents.values() if document.language == language.name]

    def tokens_in(self, language: Language) -> int:
        return sum(document.count for document in self.documents_in(language))

    def words_of(self, document: CorpusDocument) -> list[str]:
        try:
            text = zlib.decompress(document.packed).decode()
        except zlib.error, UnicodeDecodeError:
            raise damaged(self.path, "a file's tokens cannot be read") from None
        return text.split(" ") if text else []

    def models(self, language: Language, control: Control | None = None) -> Models:
        with self._lock:
            if language.name not in self._models:
                try:
                    self._models[language.name] = self._load(language, control or Control())
                except DamagedModelError:
                    raise self._damaged_model() from None
            return self._models[language.name]

    def _load(self, language: Language, control: Control) -> Models:
        def model(kind: str, order: int) -> NgramModel:
            saved = self._contents.images.get(f"{language.name} {kind}")
            return NgramModel.from_image(saved.mapped, saved.start, saved.size) if saved else NgramModel.empty(order)

        models = Models(model("words", self.order), model("shapes", min(self.order, SHAPE_ORDER)))
        for document, learning in self._steps:
            if document.language == language.name:
                control.check()
                words = self.words_of(document)
                shapes = {word: shape_of(language, word) for word in set(words)}
                for each, sentence in zip(models, (words, list(map(shapes.__getitem__, words))), strict=True):
                    (each.learn if learning else each.forget)(each.add_words(sentence))
        return models

    def _damaged_model(self) -> CorpusError:
        return CorpusError(f"A model in the corpus {self.path} is damaged. Run `workbench corpus rebuild` on it.")

    def verify(self) -> None:
        """Reads the whole file, which opening does not."""
        for document in self.documents.values():
            self.words_of(document)
        if not all(image.is_intact() for image in self._contents.images.values()):
            raise self._damaged_model()

    def _is_worth_rebuilding(self) -> bool:
        saved = sum(document.count for document in self._contents.documents.values())
        return sum(document.count for document, _ in self._steps) > max(MIN_REPLAYED, saved // 10)

    def _images(self, order: int, control: Control) -> Iterator[tuple[str, Iterable[memoryview]]]:
        for language in LANGUAGES.values():
            if count := self.tokens_in(language):
                control.report(f"Counting the n-grams of {count:,} tokens")
                fresh = Corpus.in_memory(self.documents, order)
                fresh.path = self.path
                for kind, model in fresh.models(language, control)._asdict().items():
                    yield f"{language.name} {kind}", model.image()


def update(
    path: Path, changes: Sequence[Change], control: Control, *, order: int | None = None, rebuild: bool = False
) -> None:
    """Makes the corpus if there is none. With `order`, it gets that order."""
    path = Path(os.path.realpath(path))
    with file_format.writing(path, control):
        is_new = not path.exists() or (path.is_file() and not path.stat().st_size)
        corpus = Corpus.in_memory({}) if is_new else Corpus.open(path)
        for change in changes:
            corpus._apply(*change)
        order = order or corpus.order
        if is_new or rebuild or order != corpus.order or corpus._is_worth_rebuilding():
            file_format.write(path, order, corpus._images(order, control), corpus.documents)
        elif changes:
            file_format.append(path, corpus._contents.end, changes)
