"""Edits that are not of one token: indentation, quotes, a stray comment mark, and a line that is missing."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from workbench.naturalness.edits.token_edits import Proposal
from workbench.naturalness.lexing.python import PYTHON, State
from workbench.naturalness.lexing.tokens import CLOSERS, LAYOUT, OPENERS, STRING, UNCLOSED, Edit
from workbench.naturalness.typos.analysis import TextAnalysis

MAX_FOUND = 40
_STRAY_COMMENT = re.compile(r"(?<=[^\s#])#|#(?=[^\s#!:])|(?<=\S )#(?= )")
_DAMAGED_TRIPLE = re.compile(r"""(["'])(?:\1\1\1|\1([^\s"'])\1|([^\s"'])\1\1|\1(?!\1))""")
_QUOTING = re.compile(r"""["'`\\]""")
_TYPESET = re.compile("[\u2018\u201c][^\u2018\u2019\u201c\u201d]*[\u2019\u201d]")
_TYPED = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_BOUNDARY = re.compile(r"(?<=\w)(?!\w)|(?<=[^\w\s])|(?=\S)(?<=\s)")


def reindentations(analysis: TextAnalysis, sites: list[int]) -> Iterator[Proposal]:
    if analysis.language is not PYTHON:
        return
    lexed, rows, unit = analysis.lexed, analysis.statement_rows, analysis.indent_unit
    offsets = [lexed.tokens[at].start for at in sites if lexed.words[at] in LAYOUT or lexed.words[at - 1] in LAYOUT]
    places = {bisect_right(rows, lexed.row_at(offset)) - 1 for offset in offsets}
    chosen = {rows[at] for place in places for at in (place - 1, place, place + 1) if 0 <= at < len(rows)}
    if analysis.fault:
        chosen.update(islice((row for row in rows if len(analysis.margin(row)) % unit), MAX_FOUND))
        place = bisect_right(rows, lexed.row_at(analysis.fault_offset))
        chosen.update(rows[max(0, place - 6) : place + 2])
        width = len(analysis.margin(rows[place - 1])) if place else 0
        chosen.update(islice((row for row in reversed(rows[:place]) if len(analysis.margin(row)) < width), 2))
    for row in sorted(chosen):
        margin, start, state = analysis.margin(row), lexed.rows[row].start, lexed.rows[row].state
        assert isinstance(state, State)
        place = bisect_right(rows, row)
        neighbours = [analysis.margin(other) for other in rows[max(0, place - 2) : place + 1]]
        letter = "".join(neighbours)[:1] or " "
        widths = {len(margin) + unit, len(margin) - unit, *(state.indents[-3:] if analysis.fault else ())}
        if analysis.fault:
            widths |= {len(neighbours[0]) + unit, len(margin) - 1, len(margin) + 1}
        margins = {letter * width for width in widths if width >= 0} | set(neighbours if analysis.fault else ())
        for new in sorted(margins - {margin}):
            yield Proposal("indent", Edit(start, start + len(margin), new))


def uncommentings(analysis: TextAnalysis) -> Iterator[Proposal]:
    """For a `#` that has cut a line of Python short."""
    if analysis.language is not PYTHON:
        return
    lexed = analysis.lexed

    def begins_comment(at: int) -> bool:
        token = lexed.tokens[lexed.token_at(at)]
        line = lexed.line_span(lexed.line_at(at))[0]
        if not (analysis.fault or analysis.undefined or lexed.text[line:at].strip()):
            return False  # A whole line was put aside on purpose.
        return not token.start <= at < token.end and "#" not in lexed.text[max(line, min(token.end, at)) : at]

    marks = [found.start() for found in _STRAY_COMMENT.finditer(lexed.text) if begins_comment(found.start())]
    if analysis.fault:
        marks.sort(key=lambda at: abs(at - analysis.fault_offset))
    for at in marks[:MAX_FOUND]:
        yield Proposal("uncomment", Edit(at, at + 1, ""))


def requotings(analysis: TextAnalysis) -> Iterator[Proposal]:
    if not analysis.fault:
        return
    lexed, text = analysis.lexed, analysis.lexed.text
    unclosed = [token for token in lexed.tokens if token.word in UNCLOSED]
    lines = {lexed.line_at(offset) for offset in (analysis.fault_offset, *(token.start for token in unclosed[:2]))}
    at = lexed.token_at(analysis.fault_offset)
    long = [token for token in lexed.tokens[max(0, at - 3) : at + 1] if "\n" in text[token.start : token.end]]
    lines.update(lexed.line_at(token.start) for token in long)
    if any(token.word == "`" for token in unclosed):  # Every later template is then inside out.
        odd = (line for line, content in enumerate(text.split("\n"), 1) if content.count("`") % 2)
        lines.update(islice(odd, 6))
    if lexed.shapes[at] == STRING and lexed.tokens[at].start < analysis.fault_offset:  # In a field of a template.
        for offset in (analysis.fault_offset - 1, analysis.fault_offset):
            yield from ([Proposal("unquote", Edit(offset, offset + 1, ""))] if not text[offset].isalnum() else [])
        yield from (Proposal("quote", Edit(analysis.fault_offset, analysis.fault_offset, mark)) for mark in ")]}")
    for line in sorted(lines):
        start, end = lexed.line_span(line)
        end = min(end, start + 300)
        for found in _TYPESET.finditer(text, start, end):  # As a word processor leaves them.
            yield Proposal("quote", Edit(found.start(), found.end(), found[0].translate(_TYPED)))
        for found in _QUOTING.finditer(text, start, end):
            yield Proposal("unquote", Edit(found.start(), found.end(), ""))
        for quote in "'\"`":
            if quote in text[start:end] and (text.count(quote, start, end) % 2 or unclosed):
                for found in _BOUNDARY.finditer(text, start, end):
                    yield Proposal("quote", Edit(found.start(), found.start(), quote))
    if analysis.language is PYTHON and any(len(token.word) == 3 for token in unclosed):
        for found in islice(_DAMAGED_TRIPLE.finditer(text), 10 * MAX_FOUND):
            is_whole = len(found[0]) == 2 and found[1] * 3 in text[max(0, found.start() - 1) : found.end()]
            if not is_whole:
                yield Proposal("triple", Edit(found.start(), found.end(), found[1] * 3))


def closings(analysis: TextAnalysis) -> Iterator[Proposal]:
    """For a bracket that ends a line, where the indentation shows that its block is over and nothing closes it."""
    lexed, found = analysis.lexed, 0
    if not analysis.fault or not any(
        analysis.counts[opener] > analysis.counts[closer] for opener, closer in CLOSERS.items()
    ):
        return
    blocks: list[tuple[str, str, int]] = []  # The margin, the closer, and the number of brackets open with it.
    depth = after_code = 0
    for row in range(len(lexed.rows)):
        words = [lexed.words[at] for at in lexed.row_tokens(row) if lexed.words[at] not in LAYOUT]
        if not words and row + 1 < len(lexed.rows):
            continue
        margin, closes = analysis.margin(row), bool(words) and words[0] in OPENERS
        while blocks and len(margin) + closes <= len(blocks[-1][0]) and found < MAX_FOUND:
            outer, closer, _ = blocks.pop()
            depth, found = depth - 1, found + 1
            if after_code <= len(lexed.text):
                yield Proposal("close", Edit(after_code, after_code, f"{outer}{closer}\n"))
        for word in words:
            depth += (word in CLOSERS) - (word in OPENERS)
            while blocks and blocks[-1][2] > depth:
                blocks.pop()
        if words and words[-1] in CLOSERS:
            blocks.append((margin, CLOSERS[words[-1]], depth))
        after_code = lexed.rows[row + 1].start if row + 1 < len(lexed.rows) else len(lexed.text)


def missing_lines(analysis: TextAnalysis, sites: list[int]) -> Iterator[Proposal]:
    """For a token that stood alone on its line, such as a closing brace."""
    lexed, surprise = analysis.lexed, analysis.surprise
    wanted = [closer for opener, closer in CLOSERS.items() if analysis.counts[opener] > analysis.counts[closer]]
    if analysis.fault and analysis.language is PYTHON and "indented block" in analysis.fault.message:
        wanted.append("pass")
    rows = {lexed.row_at(lexed.tokens[at].start) for at in sites if lexed.words[at] in LAYOUT}
    rows.update(lexed.row_at(found.start()) for found in islice(re.finditer(r"(?m)^[ \t]+$", lexed.text), MAX_FOUND))
    for row in sorted(rows | {len(lexed.rows) - 1}):
        first = lexed.rows[row].first
        if not first:
            continue
        start, margin = lexed.rows[row].start, analysis.margin(row)
        words = list(wanted)
        if surprise.familiarity > 0.5:
            recalled = (surprise.words.model.recall(surprise.words.before(first)) or "").replace('..."', '"')
            words += [recalled] if recalled and recalled not in LAYOUT else []
        if margin and not lexed.text[start + len(margin) : start + len(margin) + 1].strip("\n"):
            words += ['""', "break", "continue", "return"] if analysis.language is PYTHON else []
            yield from (Proposal("fill", Edit(start + len(margin), start + len(margin), word)) for word in words)
            continue
        above = lexed.row_at(lexed.tokens[first - 1].start)
        at, unit = lexed.rows[min(above + 1, row)].start, analysis.indent_unit
        outer = analysis.margin(above)
        for word in words:
            if analysis.shape(word) != STRING:
                new = outer + (outer[:1] or " ") * unit if word == "pass" else outer[: max(0, len(outer) - unit)]
                yield Proposal("line", Edit(at, at, f"{new}{word}\n"))
    if wanted and not lexed.text.endswith("\n"):
        yield from (Proposal("line", Edit(len(lexed.text), len(lexed.text), f"\n{word}")) for word in wanted)
