"""From a study to its edits, best first."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from workbench.naturalness.edits import line_edits
from workbench.naturalness.edits.sites import MAX_NAMED, choose_sites
from workbench.naturalness.edits.token_edits import Proposal, Proposer
from workbench.naturalness.lexing.tokens import Splice
from workbench.naturalness.typos.analysis import TextAnalysis
from workbench.naturalness.typos.features import Signs, signs_of
from workbench.naturalness.typos.surprise import Cost
from workbench.paths import RESOURCES

MAX_ROW_WORK = 150_000  # Each edit lexes its row again, so a row of thousands of tokens gets few.


@dataclass(frozen=True)
class RankedEdit:
    proposal: Proposal
    splice: Splice
    signs: Signs
    score: float  # For a text that compiles, the log of the odds against its having no mistake.


@cache
def weights() -> Mapping[str, Mapping[str, float]]:
    return tomllib.loads((RESOURCES / "typo_weights.toml").read_text(encoding="utf-8"))


def _proposals(proposer: Proposer, line: int | None) -> Iterator[Proposal]:
    analysis, lexed = proposer.analysis, proposer.lexed
    sites = choose_sites(analysis, line)
    chosen, rows = set(sites), defaultdict(list)
    for site in sorted({*sites, *proposer.rare_words(sites)}):
        rows[lexed.row_at(lexed.tokens[site].start)].append(site)
    for row, members in rows.items():
        analysis.control.check()
        with analysis.surprise.without_row(row):
            for site in members:
                yield from proposer.at(site) if site in chosen else ()
                yield from proposer.respellings(site, thorough=site in chosen)
    firsts = {use.name: use for use in reversed(analysis.names.undefined)}
    for use in list(firsts.values())[-MAX_NAMED // 3 :]:
        yield from proposer.definitions(use)
    yield from line_edits.reindentations(analysis, sites)
    yield from line_edits.uncommentings(analysis)
    yield from line_edits.requotings(analysis)
    yield from line_edits.closings(analysis)
    yield from line_edits.missing_lines(analysis, sites)


def rank(analysis: TextAnalysis, line: int | None = None) -> list[RankedEdit]:
    """With `line`, edits are tried at each token of that line in place of the surprising ones."""
    lexed, surprise = analysis.lexed, analysis.surprise
    if not lexed.tokens:
        return []
    proposer, rows = Proposer(analysis), defaultdict(list)
    for proposal in dict.fromkeys(_proposals(proposer, line)):
        rows[lexed.row_at(proposal.edit.start)].append(proposal)
    weight = weights()["broken" if analysis.fault else "compiling"]
    candidates = []
    for row, proposals in rows.items():
        analysis.control.check()
        costs: dict[tuple[int, int], Cost] = {}
        with surprise.without_row(row):
            for proposal in proposals[: MAX_ROW_WORK // (len(lexed.row_tokens(row)) + 1)]:
                first, last, words = splice = lexed.splice(proposal.edit)
                if first == last and not words and not (analysis.fault and proposal.kind == "indent"):
                    continue
                if (first, last) not in costs:
                    costs[first, last] = surprise.cost(Splice(first, last, lexed.words[first:last]))
                signs = signs_of(proposer, proposal, splice, costs[first, last], surprise.cost(splice))
                score = sum(value * weight.get(name, 0) for name, value in signs.items())
                candidates.append(RankedEdit(proposal, splice, signs, score))
    return sorted(candidates, key=lambda candidate: -candidate.score)
