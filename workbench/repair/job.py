"""Repairing a port: one finding after another, until it is the same or nothing helps."""

import difflib
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from workbench.control import Control
from workbench.execution.subject import Subject
from workbench.execution.suites import Suite
from workbench.execution.workspace import Workspace
from workbench.explore.confirming import Confirmed
from workbench.explore.job import BRIEFLY, explore_after, is_worth_exploring
from workbench.explore.saving import with_calls
from workbench.llm.worker import Model
from workbench.mapping.gaps import gaps_for
from workbench.naturalness.lexing.compilers import dialect_of
from workbench.naturalness.typos.locator import TooLongError, ranked_edits
from workbench.pinpoint.check import Memory
from workbench.pinpoint.options import Options
from workbench.pinpoint.report import Finding, Report
from workbench.repair.budget import Budget
from workbench.repair.candidates import declarations, rewrites
from workbench.repair.candidates.by_model import from_the_model
from workbench.repair.candidates.exact import ExactPieces
from workbench.repair.candidates.translated import Pieces
from workbench.repair.prover import Files, Mark, Prover, State, gains
from workbench.repair.search import Chain, Proposers, RepairSearch
from workbench.repair.site import Candidate, Means, Site

SECONDS = 60.0
MODEL_SECONDS = 600.0
MAX_TYPO_EDITS = 6


@dataclass(frozen=True)
class Fix:
    """Edits that the calls prove together."""

    finding: Finding
    titles: tuple[str, ...]
    means: tuple[Means, ...]
    prompt: str | None  # If a model wrote any of it.
    before: Files
    after: Files
    calls_fixed: int
    results_fixed: int  # Calls that now end rightly, but still print something else.
    calls_kept: int

    @property
    def diff(self) -> str:
        return diff_of(self.before, self.after)

    def to_json(self) -> dict[str, Any]:
        place = {name: getattr(self.finding, name) for name in ("target_file", "target_lines", "message", "call")}
        counts = {name: getattr(self, name) for name in ("calls_fixed", "results_fixed", "calls_kept")}
        return {"titles": self.titles, "means": self.means, **place, **counts, "diff": self.diff}


@dataclass(frozen=True)
class Repair:
    before: Report
    after: Report
    original: Files
    fixes: tuple[Fix, ...]
    out_of_time: bool
    blocked: bool  # A finding is in the port's own checks.
    candidates: int
    model: str | None
    found: Sequence[Confirmed] = ()  # By exploring the repaired port, or an earlier attempt at it.
    runtimes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # Folders that exact candidates import.

    @property
    def repaired(self) -> Files:
        return self.fixes[-1].after if self.fixes else self.original

    @property
    def added(self) -> dict[str, str]:
        """The files that the fixes import, by their paths from the port's folder. It fails without them."""
        used = (folder for folder in self.runtimes if any(folder in file.text for file in self.repaired))
        return {f"{folder}/{name}": text for folder in used for name, text in self.runtimes[folder].items()}

    @property
    def diff(self) -> str:
        return diff_of(self.original, self.repaired)


def diff_of(before: Files, after: Files) -> str:
    def lines(text: str) -> list[str]:
        return text.removesuffix("\n").split("\n")

    diffs = (
        difflib.unified_diff(lines(old.text), lines(new.text), str(old.path), str(new.path), lineterm="")
        for old, new in zip(before, after, strict=True)
    )
    return "".join(f"{line}\n" for diff in diffs for line in diff)


def repair(
    subject: Subject,
    options: Options,
    control: Control,
    memory: Memory | None = None,
    *,
    model: Model | None = None,
    seconds: float | None = None,
    only: Finding | None = None,
) -> Repair:
    """Writes nothing. `seconds` counts from the end of the first check. With `only`, mends just that finding."""
    with Workspace(subject, options.run, budget := Budget(control)) as workspace:
        prover = Prover(workspace, options, memory or Memory())
        start = prover.check(tuple(subject.target))
        seconds = seconds or (MODEL_SECONDS if model else SECONDS)
        search = partial(_search, prover, budget, model)
        done, state = search(start, seconds, only)
        if not done.fixes or not is_worth_exploring(done.after, subject, options):
            return done
        done, found = _explored(done, state, prover, budget)
        # A fix that fails on other inputs was lucky. The search is made again with those among the tests.
        if lucky := [each for each in found if _is_in_a_fix(each.finding, done)]:
            file = workspace.new_stem().with_suffix(".py")
            file.write_text(with_calls(lucky), encoding="utf-8")
            workspace.subject = replace(workspace.subject, explored=[*subject.explored, Suite("unittest", file)])
            second, state = search(prover.check(start.files), seconds / 2, None)
            if second.after.verdict == "same":
                second, others = _explored(replace(second, before=done.before), state, prover, budget)
                done, found = second, [*lucky, *others]
        return replace(done, found=found)


def _search(
    prover: Prover, budget: Budget, model: Model | None, start: State, seconds: float, only: Finding | None
) -> tuple[Repair, State]:
    deadline = budget.deadline = time.monotonic() + seconds
    proposers = _proposers(prover.workspace, start, model)
    fixes, given_up = list[Fix](), set[object]()
    state, blocked = start, False
    while time.monotonic() < deadline and not (only and fixes):
        findings = [found for found in state.report.findings if only is None or _identity(found) == _identity(only)]
        findings = [found for found in findings if _identity(found) not in given_up]
        if not findings:
            break
        # One hard finding must not use up the time of the others.
        until = time.monotonic() + (deadline - time.monotonic()) / min(len(findings), 2)
        if chain := (search := RepairSearch(prover, proposers, state, findings[0], until)).run():
            fixes.append(_fix(state, findings[0], chain))
            state = chain.state
        else:
            blocked |= search.is_blocked
            given_up.add(_identity(findings[0]))
    late = bool(state.report.findings) and time.monotonic() >= deadline
    name = model.name if model else None
    done = Repair(start.report, state.report, start.files, (*fixes,), late, blocked, prover.runs, name)
    return replace(done, runtimes=prover.workspace.subject.added), state


def _explored(done: Repair, state: State, prover: Prover, budget: Budget) -> tuple[Repair, Sequence[Confirmed]]:
    budget.deadline = math.inf
    prover.workspace.retarget(state.files)
    made = explore_after(state.report, state.comparisons, state.pairs, prover.workspace, prover.options, BRIEFLY)
    return replace(done, after=made.report), made.found


def _is_in_a_fix(finding: Finding, done: Repair) -> bool:
    for old, new in zip(done.original, done.repaired, strict=True):
        if str(new.path) == finding.target_file:
            changes = difflib.SequenceMatcher(None, old.lines, new.lines, autojunk=False).get_opcodes()
            spans = [(first, end) for tag, _, _, first, end in changes if tag != "equal"]
            return any(first < line <= end for first, end in spans for line in finding.target_lines)
    return False


def _identity(finding: Finding) -> object:
    """Without the port's lines, which other fixes move."""
    return finding.source_file, finding.source_lines, finding.message, finding.actual


def _proposers(workspace: Workspace, start: State, model: Model | None) -> Proposers:
    recordings = [comparison.recording for comparison in start.comparisons]
    pieces = Pieces(workspace, recordings)
    small = (
        rewrites.for_the_cause,
        pieces.omitted,
        declarations.for_the_error,
        partial(_typo_edits, workspace),
        partial(_confirmed_edit, workspace),
        rewrites.at_the_suspect,
        pieces.at_the_suspect,
        declarations.for_statements,
        pieces.parameters,
        pieces.in_the_function,
        rewrites.in_the_function,
        pieces.at_the_leads,
    )
    large = (declarations.for_containers, pieces.blocks, pieces.functions, pieces.other_functions)
    slow = [partial(from_the_model, model, workspace.control)] if model else []
    exact = [ExactPieces(workspace, recordings).candidates]
    return Proposers(small, large, slow, exact, pieces.translations)


def _confirmed_edit(workspace: Workspace, site: Site) -> Iterator[Candidate]:
    workspace.retarget(site.state.files)  # Other candidates have been there since.
    if (edit := site.state.edit_for(site.finding)) and edit.added:
        line = site.file.data.count(b"\n", 0, edit.span[0])
        gap = next(gap for gap in gaps_for(site.state.pairs, edit.added) if gap.line == line)
        yield Candidate("rewrite", f"Write it with {edit}", site.with_line(gap, edit.text.strip().removeprefix(";")))
    elif edit:
        text = (
            site.without(edit.span)
            if edit.text == ";" and not edit.statement.bare
            else site.with_span(*edit.as_one(site.file.data))
        )
        yield Candidate("rewrite", f"Write it with {edit}", text)


def _typo_edits(workspace: Workspace, site: Site) -> Iterator[Candidate]:
    """Only where a slip is plain. Elsewhere an edit of one token can pass the tests by luck."""
    finding, text, node = site.finding, site.file.text, workspace.options.node
    if finding.kind != "syntax" and not any(
        words in site.state.thrown(finding) for words in ("is not defined", "is not a function")
    ):
        return
    try:
        line = next(iter(finding.target_lines), None)
        given: dict[str, Any] = {"line": line, "dialect": dialect_of(site.file.path), "node": node and str(node)}
        suspects: Sequence[Any] = ranked_edits(
            text, "javascript", None, workspace.control, limit=MAX_TYPO_EDITS, **given
        )
    except TooLongError:
        return
    for suspect in suspects:
        yield Candidate("typo", suspect.suggestion[0].upper() + suspect.suggestion[1:], suspect.edit.apply(text))


def _fix(state: State, finding: Finding, chain: Chain) -> Fix:
    gained = gains(state.marks, chain.state.marks) or []
    fixed = sum(chain.state.marks[call] == Mark.AGREES for call in gained)
    kept = sum(mark == Mark.AGREES for mark in state.marks.values())
    titles, means = (*dict.fromkeys(e.title for e in chain.edits),), (*dict.fromkeys(e.means for e in chain.edits),)
    prompt = next((edit.prompt for edit in chain.edits if edit.prompt), None)
    return Fix(finding, titles, means, prompt, state.files, chain.state.files, fixed, len(gained) - fixed, kept)
