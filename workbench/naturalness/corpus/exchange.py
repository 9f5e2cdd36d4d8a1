"""A corpus's model of words as an ARPA file or as training text, and scoring files with either kind of model."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError
from workbench.naturalness.corpus.corpus import Corpus
from workbench.naturalness.corpus.learning import open_corpus
from workbench.naturalness.engine import START, STOP, NgramModel
from workbench.naturalness.lexing.languages import language_of
from workbench.naturalness.lexing.tokens import Language, Lexed
from workbench.syntax.drafts import open_draft
from workbench.syntax.files import read_source


@dataclass(frozen=True)
class Score:
    file: str
    tokens: int
    unknown: int
    bits: float  # For each token, with the unknown ones.
    perplexity: float  # Without them, as MITLM has it.


def export(corpus: Corpus, language: Language, output: Path, *, as_text: bool, replace: bool) -> None:
    if not corpus.tokens_in(language):
        raise InputError(f"The corpus holds no {language.name}. Choose the other --language, or learn some.")
    if output.exists() and not (replace and output.is_file()):
        raise InputError(f"{output} exists. Give a new name, or --force to replace a file.")
    if corpus.path and output.exists() and output.samefile(corpus.path):
        raise InputError(f"{output} is the corpus itself. Give another name.")
    try:
        with open_draft(output) as draft:
            if as_text:
                lines = (" ".join(corpus.words_of(item)) + "\n" for item in corpus.documents_in(language))
                draft.file.writelines(map(str.encode, lines))
            else:
                corpus.models(language).words.write_arpa(draft.path)
            draft.commit()
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}. Choose another place or make room.") from error


def score_files(paths: Sequence[Path], corpus_path: Path | None, arpa: Path | None, control: Control) -> list[Score]:
    """A .txt file holds words that are parted by spaces, a sentence to a line, and needs an ARPA model."""
    files = [read_source(path) for path in paths]
    source = NgramModel.from_arpa(arpa) if arpa else open_corpus(corpus_path, control)
    scores = []
    for file in files:
        control.report(f"Scoring {file.path}")
        if isinstance(source, NgramModel) and file.path.suffix == ".txt":
            model, sentences = source, [line.split() for line in file.lines if line.strip()]
        else:
            language = language_of(file.path, file.text)
            if isinstance(source, Corpus) and not source.tokens_in(language):
                raise InputError(f"The corpus holds no {language.name} to score {file.path} with. Learn some first.")
            model = source if isinstance(source, NgramModel) else source.models(language, control).words
            sentences = [Lexed(file.text, language).words]
        numbered = [array("I", [START]) + model.number(words) + array("I", [STOP]) for words in sentences]
        count = sum(map(len, sentences))
        unknown = sum(model.chances(words, 1)[1].count(0) for words in numbered)
        bits = sum(map(model.bits, numbered)) / max(1, count + len(sentences))
        scores.append(Score(str(file.path), count, unknown, bits, model.perplexity(sentences)))
    return scores
