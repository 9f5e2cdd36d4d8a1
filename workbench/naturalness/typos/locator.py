"""Finding typos in a text: what the commands, the window and `repair` call.

Nothing here runs the text. For JavaScript, Node is started up to twice to parse it. Offsets count code points, and
lines and columns are 1-based.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.control import Control
from workbench.errors import InputError
from workbench.naturalness.corpus.corpus import Corpus
from workbench.naturalness.corpus.learning import gather, open_corpus, stand_in, with_project
from workbench.naturalness.corpus.per_project import project_of
from workbench.naturalness.edits.idioms import python_idiom
from workbench.naturalness.edits.sites import MAX_NAMED
from workbench.naturalness.edits.wording import describe, marked_span, quoted
from workbench.naturalness.lexing.compilers import Dialect, Fault, dialect_of
from workbench.naturalness.lexing.languages import LANGUAGES, language_of
from workbench.naturalness.lexing.tokens import LAYOUT, Edit, Lexed
from workbench.naturalness.typos.analysis import TextAnalysis
from workbench.naturalness.typos.compiling import Outcome, try_edits
from workbench.naturalness.typos.ranking import RankedEdit, rank, weights
from workbench.naturalness.typos.reranking import affordable, by_names
from workbench.naturalness.typos.surprise import worst_window
from workbench.syntax.files import SourceFile

MAX_TOKENS = 400_000
MAX_CONFIDENT = 20
MIN_CORPUS = 2000  # Tokens. Below this, a corpus knows less of a language than the stand-in does.
CALM_BITS, HOT_BITS = 4.0, 10.0  # Of a line's tokens on average: the two ends of the heat scale.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class TooLongError(InputError):
    """A text has more tokens than the locator takes."""


@dataclass(frozen=True)
class Typo:
    line: int
    column: int
    length: int  # Of what to underline from there, which stays on the line.
    token: str  # That text.
    reason: str
    suggestion: str | None  # The edit in words, or advice where no edit of one token will do.
    edit: Edit | None
    compiles: bool  # Whether the text does after the edit.
    confident: bool
    score: float


@dataclass(frozen=True)
class TokenWindow:
    """UnnaturalCode's answer: the 20 tokens with the highest cross-entropy."""

    line: int
    column: int
    end_line: int
    bits: float  # For each token.
    start: int
    end: int


@dataclass(frozen=True)
class Examination:
    suspects: tuple[Typo, ...]  # Best first, and at most one to a line.
    line_bits: tuple[float, ...]  # For each line, the mean cost of its tokens; 0 where it has none.
    window: TokenWindow | None
    fault: Fault | None  # The compiler's complaint.

    @property
    def heat(self) -> tuple[float, ...]:
        """`line_bits` on a scale from 0 to 1."""
        return tuple(min(1.0, max(0.0, (bits - CALM_BITS) / (HOT_BITS - CALM_BITS))) for bits in self.line_bits)


def analyse_text(
    text: str,
    language: str,
    corpus: Corpus | None,
    control: Control,
    dialect: Dialect = "either",
    node: str | None = None,
) -> TextAnalysis:
    # Stand-ins of the same length keep the offsets true.
    lexed = Lexed(re.sub("\r(?!\n)", "\n", _NOT_TEXT.sub("\ufffd", text)), LANGUAGES[language])
    if len(lexed.tokens) > MAX_TOKENS:
        raise TooLongError(f"The text has more than {MAX_TOKENS:,} tokens, the limit for finding typos. Split it.")
    if corpus is None or corpus.tokens_in(lexed.language) < MIN_CORPUS:
        corpus = stand_in(lexed.language, corpus)
    return TextAnalysis(lexed, corpus.models(lexed.language, control), control, dialect, node)


def examine(
    text: str,
    language: str,
    corpus: Corpus | None = None,
    control: Control | None = None,
    *,
    top: int | None = None,
    dialect: Dialect = "either",
    node: str | None = None,
) -> Examination:
    """The confident suspects, or with `top` the best so many. `language` is "python" or "javascript"."""
    analysis = analyse_text(text, language, corpus, control or Control(), dialect, node)
    candidates = rank(analysis)
    if analysis.fault:
        suspects = _mendings(analysis, candidates, top or 1)
        if idiom := python_idiom(analysis):
            first = replace(
                _bare(analysis, idiom.offset, analysis.fault.message, confident=True), suggestion=idiom.advice
            )
            suspects = [first, *(replace(suspect, confident=False) for suspect in suspects)]
        suspects = _one_a_line(suspects)[: top or 1]
    else:
        suspects = _doubts(analysis, candidates, top)
    return Examination(tuple(suspects), analysis.surprise.line_bits(), _window(analysis), analysis.fault)


def examine_files(
    paths: Sequence[Path], corpus_path: Path | None, control: Control, top: int | None = None
) -> tuple[list[tuple[SourceFile, Examination]], list[str]]:
    """Each file that is named or lies in a named folder, and a message for each of the latter that is unusable."""
    files, skipped = gather(paths, control)
    shared, results = open_corpus(corpus_path, control), []
    corpora: dict[Path, Corpus] = {}
    for file in files:
        if (project := project_of(file.path)) not in corpora:
            corpora[project] = shared if corpus_path else with_project(shared, file.path)
        corpus = corpora[project]
        control.report(f"Reading {file.path}")
        language = language_of(file.path, file.text).name
        try:
            results.append(
                (file, examine(file.text, language, corpus, control, top=top, dialect=dialect_of(file.path)))
            )
        except TooLongError as error:
            raise InputError(f"{file.path}: {error}") from None
    return results, skipped


def ranked_edits(
    text: str,
    language: str,
    corpus: Corpus | None = None,
    control: Control | None = None,
    *,
    limit: int = 10,
    line: int | None = None,
    dialect: Dialect = "either",
    node: str | None = None,
) -> tuple[Typo, ...]:
    """Different edits of one token, best first, after each of which the text compiles or gets past its first fault.

    With `line`, for a text that compiles, only the edits of that line, each of whose tokens is then tried.
    """
    analysis = analyse_text(text, language, corpus, control or Control(), dialect, node)
    if analysis.fault:
        return tuple(suspect for suspect in _mendings(analysis, rank(analysis), limit) if suspect.edit)[:limit]
    candidates = [
        item for item in rank(analysis, line) if line in (None, analysis.lexed.line_at(item.proposal.edit.start))
    ]
    return tuple(_compiling(analysis, candidates, limit))


def _distinct(candidates: Sequence[RankedEdit]) -> list[RankedEdit]:
    best: dict[tuple[int, int, tuple[str, ...]], RankedEdit] = {}
    for candidate in candidates:
        first, last, words = candidate.splice
        best.setdefault(
            (first, last, tuple(words) or ((candidate.proposal.edit.replacement,) if first == last else ())), candidate
        )
    return list(best.values())


def _one_a_line(suspects: Sequence[Typo]) -> list[Typo]:
    best: dict[int, Typo] = {}
    for suspect in suspects:
        best.setdefault(suspect.line, suspect)
    return list(best.values())


def _mendings(analysis: TextAnalysis, candidates: Sequence[RankedEdit], count: int) -> list[Typo]:
    """For a text that does not compile. Only the first is confident, since the others explain the same fault."""
    assert analysis.fault
    candidates = _distinct(candidates)
    outcomes = try_edits(
        analysis, [candidate.proposal.edit for candidate in candidates], max(count, affordable(analysis))
    )
    pairs = list(zip(outcomes, candidates, strict=False))
    mended = by_names(analysis, [candidate for outcome, candidate in pairs if outcome is Outcome.COMPILES])
    tried = [(Outcome.COMPILES, candidate) for candidate in mended] + [
        pair for pair in pairs if pair[0] is Outcome.ADVANCES
    ]
    found = [
        _suspect(analysis, candidate, analysis.fault.message, outcome is Outcome.COMPILES, confident=not place)
        for place, (outcome, candidate) in enumerate(tried)
    ]
    return [*found, _bare(analysis, analysis.fault_offset, analysis.fault.message, confident=not found)]


def _compiling(analysis: TextAnalysis, candidates: Sequence[RankedEdit], count: int) -> Iterator[Typo]:
    """For a text that compiles: the first edits after which it still does."""
    candidates, least = _distinct(candidates), weights()["confidence"]["least_score"]
    rivals = min(affordable(analysis), sum(item.score > least for item in candidates)) if analysis.undefined else 0
    outcomes = try_edits(analysis, [candidate.proposal.edit for candidate in candidates], max(count, rivals))
    good = [item for outcome, item in zip(outcomes, candidates, strict=False) if outcome is Outcome.COMPILES]
    if rivals > 1:
        good[:rivals] = by_names(analysis, good[:rivals])
    for candidate in good[:count]:
        yield _suspect(analysis, candidate, _reason(analysis, candidate), True, confident=candidate.score > least)


def _doubts(analysis: TextAnalysis, candidates: Sequence[RankedEdit], top: int | None) -> list[Typo]:
    """For a text that compiles."""
    lexed, per_line = analysis.lexed, dict[int, list[RankedEdit]]()
    for candidate in candidates:
        if top or candidate.score > weights()["confidence"]["least_score"]:
            per_line.setdefault(lexed.line_at(candidate.proposal.edit.start), []).append(candidate)
    shortlist = sorted((item for items in per_line.values() for item in items[:3]), key=lambda item: -item.score)
    found = _one_a_line(list(_compiling(analysis, shortlist, 1 if top == 1 else 3 * (top or MAX_CONFIDENT))))
    sure, explained = [], set[str]()
    for suspect in found:
        # Mending the definition of a name and mending its use are two answers to one question.
        about = {name for name in analysis.undefined_counts if suspect.reason.startswith(quoted(name))}
        if suspect.confident and not about & explained:
            sure.append(suspect)
            explained |= about
    sure = _one_a_line([*sure, *_undefined(analysis, explained)])
    if top is None:
        return sure[:MAX_CONFIDENT]
    return _one_a_line([*sure, *(replace(suspect, confident=False) for suspect in found)])[:top]


def _undefined(analysis: TextAnalysis, explained: set[str]) -> Iterator[Typo]:
    """An undefined name is a suspect even with nothing to suggest, unless the corpus has seen it work there."""
    matched, order = analysis.surprise.matched, analysis.surprise.words.model.order
    firsts = {use.name: (at, use) for at, use in reversed(analysis.undefined.items())}
    for at, use in sorted(firsts.values())[:MAX_NAMED]:
        if not analysis.names.is_open and use.name not in explained and matched[at] < min(order, at + 2):
            yield _bare(analysis, use.offset, f"{quoted(use.name)} is not defined", confident=True)


def _reason(analysis: TextAnalysis, candidate: RankedEdit) -> str:
    first, last, words = candidate.splice
    signs = candidate.signs
    if "undefined" in signs or "open_undefined" in signs or "defines" in signs:
        named = [analysis.undefined[at].name for at in range(first, last) if at in analysis.undefined] + words
        name = next(name for name in named if name in analysis.undefined_counts)
        return f"{quoted(name)} is not defined{' in this file' if analysis.names.is_open else ''}"
    if "idle_line" in signs:
        return "the statement has no effect"
    if "miscalled_line" in signs:
        return "the arguments do not fit the function"
    if "known_seen_after" in signs and signs["known_seen_after"] > signs.get("known_seen_before", 0):
        return "it differs from the code that was learned"
    if "misspelled_unique" in signs or "parted_unique" in signs:
        return "the name occurs nowhere else in the file"
    return "it is unlike the rest of the file and the corpus"


def _place(lexed: Lexed, start: int, end: int) -> tuple[int, int, int, str]:
    line = lexed.line_at(start)
    first, last = lexed.line_span(line)
    token = lexed.text[start : min(end, last)]
    return line, start - first + 1, len(token), token


def _suspect(analysis: TextAnalysis, candidate: RankedEdit, reason: str, compiles: bool, *, confident: bool) -> Typo:
    place = _place(analysis.lexed, *marked_span(analysis.lexed, candidate.proposal))
    words = describe(analysis.lexed, candidate.proposal)
    return Typo(*place, reason, words, candidate.proposal.edit, compiles, confident, round(candidate.score, 2))


def _bare(analysis: TextAnalysis, offset: int, reason: str, *, confident: bool) -> Typo:
    lexed, span = analysis.lexed, (offset, offset + 1)
    if lexed.tokens:
        word, start, end = lexed.tokens[lexed.token_at(offset)]
        if word not in LAYOUT and start <= offset < end and "\n" not in lexed.text[start:offset]:
            span = start, end
    return Typo(*_place(lexed, *span), reason, None, None, False, confident, 0.0)


def _window(analysis: TextAnalysis) -> TokenWindow | None:
    lexed = analysis.lexed
    tokens, bits = worst_window(analysis.surprise.word_bits)
    if not tokens:
        return None
    start, end = lexed.tokens[tokens[0]].start, lexed.tokens[tokens[-1]].end
    line, column, *_ = _place(lexed, start, end)
    return TokenWindow(line, column, lexed.line_at(min(end, len(lexed.text.rstrip()))), round(bits, 2), start, end)
