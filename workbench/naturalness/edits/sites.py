"""The tokens at which an edit is worth trying."""

from collections.abc import Iterable, Sequence
from heapq import nlargest

from workbench.naturalness.lexing.tokens import CLOSERS, NEWLINE, OPENERS
from workbench.naturalness.typos.analysis import TextAnalysis, imbalance

MAX_NAMED = 30  # Of the places that the scopes point at, for each kind of sign.
MAX_NEAR = 40  # Tokens on each side of the compiler's place.
LOOK_BACK = 400  # Tokens before it, among which the most surprising are tried too.


def _peaks(bits: Sequence[float], among: Iterable[int], count: int, back: int) -> set[int]:
    """A mistake often shows only a token or two later."""
    return {at - step for at in nlargest(count, among, key=bits.__getitem__) for step in range(back + 1)}


def _line_tokens(analysis: TextAnalysis, lines: Iterable[int]) -> set[int]:
    lexed = analysis.lexed
    rows = (lexed.row_at(lexed.line_span(line)[0]) for line in sorted(lines)[:MAX_NAMED])
    return {at for row in rows for at in lexed.row_tokens(row)[:MAX_NEAR]}


def _surprising(analysis: TextAnalysis, among: range, count: int) -> set[int]:
    surprise = analysis.surprise
    sites = _peaks(surprise.shape_bits, among, count, 2) | _peaks(surprise.mixed_bits, among, count, 1)
    sites |= _peaks(surprise.gap_bits, among, count // 2, 1)
    # In a text that the corpus knows, the place where it stops matching.
    full, matched = surprise.words.model.order, surprise.matched
    breaks = (at for at in among if at and matched[at - 1] >= min(full, at + 1) > matched[at] - (at < full - 1))
    return sites | _peaks(surprise.word_bits, breaks, count // 2, 0)


def _unmatched_brackets(analysis: TextAnalysis) -> list[int]:
    open_at: list[int] = []
    found = []
    for at, word in enumerate(analysis.lexed.words):
        if word in CLOSERS:
            open_at.append(at)
        elif word in OPENERS:
            opener = open_at.pop() if open_at else at
            if analysis.lexed.words[opener] != OPENERS[word]:
                found += [opener, at]
    return (found[:2] + open_at[-1:])[:3]


def _near_fault(analysis: TextAnalysis) -> set[int]:
    lexed = analysis.lexed
    at, count = lexed.token_at(analysis.fault_offset), len(lexed.tokens)
    sites = _surprising(analysis, range(max(0, at - LOOK_BACK), min(count, at + MAX_NEAR * 3)), 4)
    sites |= _surprising(
        analysis, range(at, count), 2
    )  # For a bracket that is never closed, the compiler names its start.
    for centre in {at, *(_unmatched_brackets(analysis) if imbalance(analysis.counts) else ())}:
        first = last = centre
        while first > max(0, centre - MAX_NEAR) and lexed.words[first - 1] != NEWLINE:
            first -= 1
        while last < min(count - 1, centre + MAX_NEAR) and lexed.words[last] != NEWLINE:
            last += 1
        sites.update(range(first - 2, last + 3))
    return sites | set([at for at, word in enumerate(lexed.words) if analysis.is_error(word)][:5])


def choose_sites(analysis: TextAnalysis, line: int | None) -> list[int]:
    count = len(analysis.lexed.tokens)
    if line is not None:
        sites = _line_tokens(analysis, [line] if 0 < line <= len(analysis.lexed.line_starts) else [])
    elif analysis.fault:
        sites = _near_fault(analysis) | _surprising(analysis, range(count), 4)
    else:
        sites = _surprising(analysis, range(count), 8 + count // 1500)
        sites |= _line_tokens(analysis, analysis.idle_lines) | _line_tokens(analysis, analysis.miscalled_lines)
        firsts = {use.name: at for at, use in reversed(analysis.undefined.items())}
        sites.update(at + step for at in sorted(firsts.values())[:MAX_NAMED] for step in (-1, 0, 1))
    return sorted(at for at in sites if 0 <= at < count)
