"""Typos in a text that is being edited."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from workbench.control import Control
from workbench.naturalness.corpus import pending
from workbench.naturalness.corpus.corpus import Corpus
from workbench.naturalness.corpus.learning import default_path, prepare_default
from workbench.naturalness.corpus.per_project import project_corpus
from workbench.naturalness.lexing.compilers import dialect_of
from workbench.naturalness.lexing.languages import language_of
from workbench.naturalness.typos.locator import Typo, examine
from workbench.syntax.typescript import is_typescript


@dataclass(frozen=True)
class Reading:
    heat: tuple[float, ...]  # For each line, from 0 to 1.
    suspects: tuple[Typo, ...]


@lru_cache(maxsize=1)
def _corpus(versions: tuple[tuple[Path, int], ...]) -> Corpus:
    """Of the default corpus and perhaps a project's, each with the time at which it changed."""
    shared, *own = (Corpus.open(path) for path, _ in versions)
    return shared.with_documents(own[0].documents) if own else shared


def read_for_typos(path: Path, text: str, control: Control) -> Reading:
    """First learns the starter corpus if there is none, and whatever has passed a check since the last time."""
    if is_typescript(path):  # The corpus knows nothing of types.
        return Reading((), ())
    if not default_path().exists() or any(pending.pending_folder().glob("*.json")):
        prepare_default(control)
    locations = (default_path(), project_corpus(path))
    corpus = _corpus(tuple((location, location.stat().st_mtime_ns) for location in locations if location.exists()))
    found = examine(text, language_of(path, text).name, corpus, dialect=dialect_of(path))
    return Reading(found.heat, found.suspects)
