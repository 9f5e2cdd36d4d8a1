"""Choosing among the edits after which a text compiles, by the names that each leaves undefined or unused.

Scopes can be read only once the text compiles, so this evidence comes after the ranking.
"""

from collections.abc import Sequence
from dataclasses import replace

from workbench.naturalness.edits.token_edits import Proposal
from workbench.naturalness.lexing.tokens import Edit, Lexed
from workbench.naturalness.scopes.names import Names
from workbench.naturalness.typos.analysis import TextAnalysis
from workbench.naturalness.typos.compiling import Outcome, try_edits
from workbench.naturalness.typos.ranking import RankedEdit

MAX_EDITS = 5
BUDGET = 200_000  # Characters whose scopes may be read.
# In the units of a candidate's score.
UNDEFINED, IDLE, UNUSED = 5.0, 3.0, 1.5


def affordable(analysis: TextAnalysis) -> int:
    return min(MAX_EDITS, BUDGET // (len(analysis.lexed.text) + 1))


def _penalty(names: Names) -> float:
    undefined = len({use.name for use in names.undefined})
    return UNDEFINED * undefined + IDLE * (len(names.idle) + len(names.miscalled)) + UNUSED * len(names.unused)


def _names_after(analysis: TextAnalysis, candidate: RankedEdit) -> Names:
    analysis.control.check()
    return analysis.names_of(Lexed(candidate.proposal.edit.apply(analysis.lexed.text), analysis.language))


def _renamed(analysis: TextAnalysis, candidate: RankedEdit, names: Names) -> list[RankedEdit]:
    """Where an edit has to make up a name, the one that the text then lacks is a better guess."""
    (kind, edit), words = candidate.proposal, candidate.splice.words
    if kind not in ("insert", "replace") or len(words) != 1 or not analysis.is_name(words[0]):
        return []
    later = (use.name for use in names.undefined if use.offset > edit.start + len(edit.replacement))
    return [
        replace(
            candidate,
            proposal=Proposal(kind, Edit(edit.start, edit.end, edit.replacement.replace(words[0], name))),
            splice=candidate.splice._replace(words=[name]),
        )
        for name in list(dict.fromkeys(later))[:1]
    ]


def by_names(analysis: TextAnalysis, candidates: Sequence[RankedEdit]) -> list[RankedEdit]:
    """The candidates, which all compile, best first."""
    count = affordable(analysis)
    if count < 2:
        return list(candidates)
    read = [(candidate, _names_after(analysis, candidate)) for candidate in candidates[:count]]
    guesses = [guess for pair in read if analysis.fault for guess in _renamed(analysis, *pair)][:1]
    if guesses and try_edits(analysis, [guesses[0].proposal.edit], 1) == [Outcome.COMPILES]:
        read.append((guesses[0], _names_after(analysis, guesses[0])))
    read.sort(key=lambda pair: _penalty(pair[1]) - pair[0].score)
    return [candidate for candidate, _ in read] + list(candidates[count:])
