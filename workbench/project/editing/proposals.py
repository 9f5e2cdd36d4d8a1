"""Proposed edits as two texts with the changed words marked, and taking some of them without the others."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import accumulate

from workbench.errors import InputError
from workbench.polish.job import Rewrite
from workbench.repair.job import Fix
from workbench.repair.prover import Files
from workbench.syntax.files import SourceFile
from workbench.translate.merging.imports import with_needed_imports
from workbench.translate.merging.lines import merge_lines
from workbench.translate.merging.module import merge_module
from workbench.translate.merging.units import units_of

MOST_WORDS = 3000  # Of a run of changed lines. A longer one is marked as a whole.
_WORD = re.compile(r"[\w$]+|\s+|.")


@dataclass(frozen=True)
class MarkedText:
    text: str
    lines: tuple[int, ...]  # Those that change.
    words: tuple[tuple[int, int], ...]  # The start and end of each change, in characters.
    first: int  # The line at which the first change is, or would be.


@dataclass(frozen=True)
class Proposal:
    title: str
    evidence: str
    file: str
    before: MarkedText
    after: MarkedText


def proposal(title: str, evidence: str, file: str, before: str, after: str) -> Proposal:
    sides = before.split("\n"), after.split("\n")
    starts = [[0, *accumulate(len(line) + 1 for line in side)] for side in sides]
    lines: list[list[int]] = [[], []]
    words: list[list[tuple[int, int]]] = [[], []]
    hunks = [
        change[1:] for change in SequenceMatcher(None, *sides, autojunk=False).get_opcodes() if change[0] != "equal"
    ]
    for hunk in hunks:
        ranges = range(*hunk[:2]), range(*hunk[2:])
        texts = ["\n".join(side[each.start : each.stop]) for side, each in zip(sides, ranges, strict=True)]
        for at, changed in enumerate(_changed_words(*texts)):
            offset = starts[at][ranges[at].start]
            lines[at].extend(line + 1 for line in ranges[at])
            words[at].extend((offset + start, offset + end) for start, end in changed)
    firsts = (hunks[0][0] + 1, hunks[0][2] + 1) if hunks else (1, 1)
    marked = [MarkedText(text, (*lines[at],), (*words[at],), firsts[at]) for at, text in enumerate((before, after))]
    return Proposal(title, evidence, file, *marked)


def _changed_words(old: str, new: str) -> Iterator[list[tuple[int, int]]]:
    sides = _WORD.findall(old), _WORD.findall(new)
    if max(map(len, sides)) > MOST_WORDS:
        yield from ([(0, len(text))] for text in (old, new))
        return
    changes = [
        change[1:] for change in SequenceMatcher(None, *sides, autojunk=False).get_opcodes() if change[0] != "equal"
    ]
    for at, side in enumerate(sides):
        ends = [0, *accumulate(map(len, side))]
        spans = (change[2 * at : 2 * at + 2] for change in changes)
        yield [(ends[first], ends[last]) for first, last in spans if first < last]


def proposal_of(title: str, evidence: str, before: Files, after: Files) -> Proposal:
    """Where several files change, they follow each other under their names."""
    pairs = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    if len(pairs) == 1:
        return proposal(title, evidence, pairs[0][0].path.as_posix(), pairs[0][0].text, pairs[0][1].text)
    texts = ("\n".join(f"// {pair[at].path}\n{pair[at].text}" for pair in pairs) for at in (0, 1))
    return proposal(title, evidence, ", ".join(old.path.as_posix() for old, _ in pairs), *texts)


def only_chosen[Edit: (Fix, Rewrite)](edits: Sequence[Edit], chosen: Collection[int]) -> tuple[Edit, ...]:
    """Each edit was made on top of those before it. These are made on top of the chosen ones alone."""
    taken: list[Edit] = []
    for edit in (edit for at, edit in enumerate(edits) if at in chosen):
        now = taken[-1].after if taken else edits[0].before
        after = tuple(_moved(*files) for files in zip(edit.before, now, edit.after, strict=True))
        taken.append(replace(edit, before=now, after=after))
    return tuple(taken)


def _moved(before: SourceFile, now: SourceFile, after: SourceFile) -> SourceFile:
    text = merge_lines(before.text, now.text, after.text)
    if text is None:
        merged = merge_module(now.path, before.text, now.text, after.text, lambda _: None)
        if any(step.outcome == "conflict" for step in merged.steps):
            raise InputError(f"An edit of {now.path} builds on one that you skipped, so none is applied. Accept both.")
        text = merged.text
    ours, whole = (units_of(now.path, each) for each in (text, after.text)) if text != after.text else (None, None)
    if ours and whole:  # An edit that was skipped may have brought an import that this one needs too.
        text = with_needed_imports(now.path, ours, whole).text
    return SourceFile(now.path, text)
