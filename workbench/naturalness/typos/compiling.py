"""Trying edits on the compiler."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from workbench.naturalness.lexing.compilers import Fault, ask_node, python_fault
from workbench.naturalness.lexing.python import PYTHON
from workbench.naturalness.lexing.tokens import LAYOUT, Edit
from workbench.naturalness.typos.analysis import TextAnalysis

# Characters that may be compiled for one text. V8 parses about ten times as fast as CPython.
BUDGET = {"python": 2_500_000, "javascript": 25_000_000}
MAX_TRIALS = 250


class Outcome(IntEnum):
    COMPILES = 0
    ADVANCES = 1  # The next fault is further on, so the text may have two.
    FAILS = 2


def try_edits(analysis: TextAnalysis, edits: Sequence[Edit], enough: int) -> list[Outcome]:
    """An outcome for each of the first edits, until enough compile or the budget is spent."""
    text = analysis.lexed.text
    if analysis.language is PYTHON:
        faults = list(_python_faults(analysis, edits[:MAX_TRIALS], enough))
    else:
        edits = edits[: min(MAX_TRIALS, BUDGET["javascript"] // (len(text) + 1))]
        faults = (
            ask_node([(text, analysis.dialect, edits)], analysis.control, analysis.node, enough).faults if edits else []
        )
    return [_outcome(analysis, edit, fault) for edit, fault in zip(edits, faults, strict=False)]


def _outcome(analysis: TextAnalysis, edit: Edit, fault: Fault | None) -> Outcome:
    if fault is None:
        return Outcome.COMPILES
    line = analysis.lexed.line_at(edit.start) + edit.replacement.count("\n")
    is_near = analysis.fault and analysis.fault.line - 3 <= line
    return (
        Outcome.ADVANCES
        if analysis.fault and is_near and fault.line > max(line, analysis.fault.line) + 1
        else Outcome.FAILS
    )


def _python_faults(analysis: TextAnalysis, edits: Sequence[Edit], enough: int) -> Iterator[Fault | None]:
    lexed, left = analysis.lexed, BUDGET["python"]
    starts = _definition_starts(analysis)
    for edit in edits:
        analysis.control.check()
        text = edit.apply(lexed.text)
        # Most edits fail, which parsing from the nearest definition shows at a small part of the cost.
        limit = min(edit.start, analysis.fault_offset) if analysis.fault else edit.start
        start, head = next((place for place in reversed(starts) if place[0] < limit - 200), (0, ""))
        skipped = lexed.line_at(start) - 1 - head.count("\n")
        fault = python_fault(head + text[start:], grammar_only=True) if start and analysis.fault else None
        if fault:
            fault = Fault(fault.line + skipped, fault.column, fault.message)
            left -= (len(text) - start) // 10 + 1000
        else:
            fault = python_fault(text)
            left -= len(text)
        yield fault
        enough -= not fault
        if not enough or left < 0:
            return


def _definition_starts(analysis: TextAnalysis) -> list[tuple[int, str]]:
    """Where top-level definitions and their methods start, each with what must stand before it."""
    lexed, found = analysis.lexed, []
    in_class, inner = False, None
    for row in analysis.statement_rows:
        margin = analysis.margin(row)
        word = next(lexed.words[at] for at in lexed.row_tokens(row) if lexed.words[at] not in LAYOUT)
        if not margin:
            in_class, inner = word == "class", None
        elif inner is None:
            inner = margin
        if word in ("def", "class") and (not margin or (in_class and margin == inner)):
            found.append((lexed.rows[row].start, "class _:\n" if margin else ""))
    return found
