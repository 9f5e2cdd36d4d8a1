"""Looking for the smallest edit, or chain of edits, that the recorded calls prove."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from workbench.pinpoint.locate.own_checks import protected_lines
from workbench.pinpoint.report import Finding
from workbench.repair.budget import OutOfTimeError
from workbench.repair.candidates.code_style import with_comments
from workbench.repair.candidates.patterns import parse
from workbench.repair.exact_helpers import calls_fewer, with_imports
from workbench.repair.hunks import changed_lines, hunks_of, new_lines, patched, size_of, touches
from workbench.repair.prover import Files, Glimpse, Marks, Prover, State, gains
from workbench.repair.site import Candidate, Site
from workbench.syntax.builder import walk
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.outline import Statement
from workbench.syntax.typescript import without_gaps

Proposer = Callable[[Site], Iterable[Candidate]]

MAX_CANDIDATES = 80  # Of each proposer, for one finding.
MAX_CHAIN = 12  # Edits that prove nothing by themselves.
LEADS = (3, 2, 1)  # How many of those are followed, at each depth.
MAX_BEFORE_EXACT = 2  # After more of them, no exact translation is tried.
_CARE = ("...", "BigInt(", ".at(", "hasOwn(")
SMALL = 2  # Lines. With a proved edit of this size, no chain is worth looking for.


@dataclass(frozen=True, eq=False)
class Chain:
    """Edits, and the port that they lead to."""

    edits: tuple[Candidate, ...]
    state: State


@dataclass(frozen=True, eq=False)
class _Tried:
    candidate: Candidate
    files: Files
    glimpse: Glimpse


@dataclass(frozen=True)
class Proposers:
    """In the order in which they are asked."""

    small: Sequence[Proposer]
    large: Sequence[Proposer]  # What these give is cut down to the lines that matter.
    slow: Sequence[Proposer]  # Asked once, before the large ones are settled for.
    exact: Sequence[Proposer]  # Settled for only when no other edit is proved.
    translations: Callable[[Site, Statement], Sequence[Candidate]]  # Of one statement's Python.


class RepairSearch:
    """For one finding of one port."""

    def __init__(self, prover: Prover, proposers: Proposers, start: State, finding: Finding, deadline: float) -> None:
        self.prover, self.proposers, self.start, self.finding, self.deadline = (
            prover,
            proposers,
            start,
            finding,
            deadline,
        )
        self.goal = start.calls_of(finding)
        self.is_blocked = False  # By a finding in the port's own checks.
        self._has_exact = False
        self._seen = {start.files}
        self._partial: Chain | None = None  # The best that fixes only some of the finding's calls.

    def run(self) -> Chain | None:
        """When the time runs out, the best that was proved until then."""
        found = None
        with suppress(OutOfTimeError):
            if found := self._solve(Chain((), self.start), self.finding, self.deadline) or self._partial:
                found = self._shrunk(found)
                found = self._faithful(found)
        return found or self._partial

    def _faithful(self, chain: Chain) -> Chain:
        """A rewrite may fit the calls by luck. Where the translation of its statement does as well, that is taken."""
        means = {edit.means for edit in chain.edits}
        if "exact" in means or means.isdisjoint(("rewrite", "typo")):
            return chain
        for number, old in enumerate(self.start.files):
            lines = changed_lines(chain.state.files[number].text, old.text)
            for line in reversed([line for changed, _ in lines for line in changed]):
                site = Site(chain.state, replace(self.finding, target_lines=(line,)), number)
                chain = self._translated(chain, site) or chain
        return chain

    def _translated(self, chain: Chain, site: Site) -> Chain | None:
        state, text = chain.state, site.file.text
        # The port's own helpers, spreads and BigInts are care that a translation's plain form would undo.
        paired = set(state.pairs.scopes.values())
        own = {scope.name for scope in state.pairs.target.scopes if scope.id not in paired}

        def propose(site: Site) -> Iterator[Candidate]:
            for statement in site.statements(site.finding.target_lines):
                for candidate in self.proposers.translations(site, statement):
                    is_less_careful = any(candidate.text.count(sign) < text.count(sign) for sign in _CARE)
                    is_longer = _steps(candidate.text) > _steps(text)
                    if site.imported or not (is_longer or is_less_careful or calls_fewer(text, candidate.text, own)):
                        yield candidate

        for tried in self._tried(site, [propose], math.inf, anew=True):
            if gains(state.marks, tried.glimpse.marks) is not None:
                checked = self.prover.check(tried.files)
                if gains(state.marks, checked.marks) is not None:
                    return Chain(self._named((*chain.edits, tried.candidate), tried.files), checked)
        return None

    def _is_met(self, marks: Marks) -> bool:
        gained = gains(self.start.marks, marks)
        return bool(gained) and set(self.goal) <= set(gained or ())

    def _size(self, files: Files) -> int:
        return sum(size_of(old.text, new.text) for old, new in zip(self.start.files, files, strict=True) if old != new)

    def _solve(self, chain: Chain, finding: Finding, deadline: float) -> Chain | None:
        state, leads = chain.state, list[_Tried]()
        numbers = [at for at, file in enumerate(state.files) if str(file.path) == finding.target_file]
        if not numbers:
            return None
        site = Site(state, finding, numbers[0])
        if found := self._first_proved(chain, site, self.proposers.small, leads, deadline):
            return found
        large = self._first_proved(chain, site, self.proposers.large, leads, self.deadline)
        large = large and self._shrunk(large)
        if large and self._size(large.state.files) <= SMALL + len(chain.edits):
            return large
        # Before the chains, which may use up the time.
        exact = None if large else self._exact(chain, site, leads, deadline)
        # With a larger edit in hand, or a model still to ask, only a part of the time goes into chains.
        share = 0.25 if large or exact or (self.proposers.slow and not chain.edits) else 1
        found = self._follow(chain, site, leads, time.monotonic() + share * (deadline - time.monotonic()))
        if not found and not chain.edits:
            found = self._first_proved(chain, site, self.proposers.slow, [], deadline)
        choices = [self._shrunk(found)] if found else []
        return min([*choices, *filter(None, [large])], key=lambda one: self._size(one.state.files), default=exact)

    def _exact(self, chain: Chain, site: Site, leads: list[_Tried], deadline: float) -> Chain | None:
        if self._has_exact or len(chain.edits) > MAX_BEFORE_EXACT:
            return None
        own: list[_Tried] = []
        if found := self._first_proved(chain, site, self.proposers.exact, own, deadline):
            self._has_exact, self._partial = True, found
        else:
            leads += own
        return found

    def _tried(
        self, site: Site, proposers: Sequence[Proposer], deadline: float, *, anew: bool = False
    ) -> Iterator[_Tried]:
        state, old = site.state, site.file
        is_program = any(comparison.recording.is_program for comparison in state.comparisons)
        protected = protected_lines(state.pairs, site.number, is_program=is_program)
        self.is_blocked |= not anew and not protected.isdisjoint(site.finding.target_lines[:1])
        for proposer in proposers:
            if time.monotonic() > deadline:
                return
            for _, candidate in zip(range(MAX_CANDIDATES), proposer(site), strict=False):
                if candidate.means == "rewrite" and calls_fewer(old.text, candidate.text, site.imported):
                    continue
                text = with_imports(with_comments(old.text, without_gaps(old, candidate.text)), site.importable)
                candidate = replace(candidate, text=text)
                files = tuple(replace(file, text=candidate.text) if file is old else file for file in state.files)
                if time.monotonic() > deadline:
                    return
                if (files in self._seen and not anew) or touches(old.text, candidate.text, protected):
                    continue
                self._seen.add(files)
                if site.root.has_error or _parses(old, candidate.text):
                    self.prover.workspace.control.report(f"Trying candidate {self.prover.runs + 1}: {candidate.title}")
                    yield _Tried(candidate, files, self.prover.glimpse(state, files))

    def _first_proved(
        self, chain: Chain, site: Site, proposers: Sequence[Proposer], leads: list[_Tried], deadline: float
    ) -> Chain | None:
        for tried in self._tried(site, proposers, deadline):
            if self._is_met(tried.glimpse.marks):
                longer = self._longer(chain, tried)
                if self._is_met(longer.state.marks):
                    return longer
            elif gains(self.start.marks, tried.glimpse.marks) is not None:
                leads.append(tried)
        return None

    def _longer(self, chain: Chain, tried: _Tried) -> Chain:
        longer = Chain((*chain.edits, tried.candidate), self.prover.check(tried.files))
        if self._worth(longer) > (self._worth(self._partial) if self._partial else (0, 0)):
            self._partial = longer
        return longer

    def _worth(self, chain: Chain) -> tuple[int, int]:
        return len(gains(self.start.marks, chain.state.marks) or ()), -self._size(chain.state.files)

    def _follow(self, chain: Chain, site: Site, leads: list[_Tried], deadline: float) -> Chain | None:
        """Goes on from edits that fix some calls, or that move the first divergence later."""
        state, depth = site.state, len(chain.edits)
        now, reached = self.prover.glimpse(state, state.files), state.progress(site.finding)

        def promise(tried: _Tried) -> tuple[int, bool, bool]:
            glimpse = tried.glimpse
            changes = any(glimpse.ways.get(call) != now.ways.get(call) for call in [*self.goal[:3], *now.ways][:4])
            return len(gains(state.marks, glimpse.marks) or ()), glimpse.loads, changes and glimpse.loads >= now.loads

        distinct = {str(tried.glimpse.ways): tried for tried in reversed(leads) if promise(tried)[::2] != (0, False)}
        ranked = sorted(sorted(distinct.values(), key=leads.index), key=promise, reverse=True)
        followed = 0
        for tried in ranked[: 3 * LEADS[0]] if depth < MAX_CHAIN else ():
            if time.monotonic() > deadline or followed >= LEADS[min(depth, len(LEADS) - 1)]:
                break
            longer = self._longer(chain, tried)
            if self._is_met(
                longer.state.marks
            ):  # The quick run passes dicts and integers only as the old port took them.
                return longer
            finding = longer.state.finding_of(self.goal)
            if finding is None or gains(self.start.marks, longer.state.marks) is None:
                continue
            later = longer.state.progress(finding)
            moved = (finding.target_lines[:1], finding.message) != (site.finding.target_lines[:1], site.finding.message)
            # A throw hides the wrong values before it, so getting past it is progress wherever the next finding is.
            is_past_throw = site.finding.kind == "exception" and finding.kind != "exception" and later[0] >= reached[0]
            if (
                gains(state.marks, longer.state.marks)
                or later > reached
                or (later == reached and moved)
                or is_past_throw
            ):
                followed += 1
                if found := self._solve(longer, finding, deadline):
                    return found
        return None

    def _shrunk(self, chain: Chain) -> Chain:
        """Takes back each changed line, or run of lines, that no call needs."""
        if any(edit.means == "exact" for edit in chain.edits):
            return chain  # A part of an exact translation is not exact.
        files = chain.state.files
        for number, old in enumerate(self.start.files):
            hunks = hunks_of(old.text, files[number].text)
            for hunk in reversed(hunks[:]) if len(hunks) > 1 else ():
                rest = [other for other in hunks if other is not hunk]
                text = patched(old.text, rest)
                if time.monotonic() > self.deadline or (not _parses(old, text) and _parses(old, files[number].text)):
                    continue
                fewer = (*files[:number], replace(old, text=text), *files[number + 1 :])
                if gains(chain.state.marks, self.prover.glimpse(chain.state, fewer).marks) is not None:
                    files, hunks = fewer, rest
        if files == chain.state.files:
            return chain
        state = self.prover.check(files)
        if gains(chain.state.marks, state.marks) is None:
            return chain
        return Chain(self._named(chain.edits, files), state)

    def _named(self, made: tuple[Candidate, ...], files: Files) -> tuple[Candidate, ...]:
        """Without the edits of which no line is left."""
        left = {
            line for old, new in zip(self.start.files, files, strict=True) for line in new_lines(old.text, new.text)
        }
        edits, earlier = [], set[str]()
        for edit in made:
            if own := left.intersection(edit.text.split("\n")) - earlier:
                edits.append(edit)
            earlier |= own
        return tuple(edits) or made


def _steps(text: str) -> int:
    return sum(node.type.endswith(("_statement", "_declarator")) for node in walk(parse(text)))


def _parses(file: SourceFile, text: str) -> bool:
    return not parse_javascript(replace(file, text=text)).has_error
