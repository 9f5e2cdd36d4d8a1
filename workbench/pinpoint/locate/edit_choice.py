"""Which edits of the port are worth an experiment, the likeliest first."""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice, zip_longest

from workbench.execution.replay import Replayer
from workbench.execution.variables import mentioned, plain_variables
from workbench.pinpoint.findings.source_lines import counterparts
from workbench.pinpoint.locate.additions import additions
from workbench.pinpoint.locate.blame import Blame, Suspect
from workbench.pinpoint.locate.differences import CallDifferences, Difference
from workbench.pinpoint.locate.likeness import Likeness
from workbench.pinpoint.locate.own_checks import protected_lines
from workbench.pinpoint.locate.substitutions import substitution
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.outline import Statement
from workbench.syntax.small_edits import SmallEdit, small_edits
from workbench.syntax.words import plain_name

MAX_ADDITIONS = 24
MAX_SUBSTITUTIONS = 12
MAX_NAMES = 6
MAX_OTHER_STATEMENTS = 40
MAX_DIFFERENCES = 200
_TOKEN = re.compile(r"\w+|[^\w\s]+")


def likely(gains: Mapping[SmallEdit, int]) -> dict[SmallEdit, int]:
    """Likeness says little of a method, which Python names otherwise."""
    return {edit: gain for edit, gain in gains.items() if gain > 0 or (gain == 0 and edit.is_of_a_method)}


def _in_turns(lists: Sequence[Mapping[SmallEdit, int]]) -> dict[SmallEdit, int]:
    return dict(filter(None, chain(*zip_longest(*(edits.items() for edits in lists)))))


def _repeated(gains: Mapping[SmallEdit, int]) -> dict[SmallEdit, int]:
    """Edits that lose and gain the same words, made together. Whoever made a mistake once often makes it again."""
    alike: dict[Hashable, list[SmallEdit]] = {}
    for edit in sorted(gains, key=lambda edit: edit.span):
        old, new = (Counter(_TOKEN.findall(text)) for text in (edit.old, edit.text))
        edits = alike.setdefault((edit.statement.file, frozenset(old - new), frozenset(new - old)), [])
        if gains[edit] > 0 and edit.text != ";" and (not edits or edits[-1].span[1] <= edit.span[0]):
            edits.append(edit)
    several = (edits for edits in alike.values() if len({edit.statement for edit in edits}) > 1)
    return {replace(edits[0], also=tuple(edits[1:])): min(map(gains.__getitem__, edits)) for edits in several}


class EditChoice:
    def __init__(self, port: Replayer, ignored: Collection[str]) -> None:
        self.map, self.target = port.source_map, port.source_map.target
        self.ignored = plain_variables(ignored)
        self.is_program = port.recording.is_program
        # A whole program's checks are its tests.
        self.checks = cache(lambda file: protected_lines(self.map, file, is_program=True))
        self.root = cache(lambda file: parse_javascript(self.target.files[file]))

    def candidates(
        self, suspect: Suspect, blame: Blame, account: CallDifferences | None, leads: Collection[Statement]
    ) -> dict[SmallEdit, int]:
        """With their gains in likeness. Beyond the slice of a firm suspect, only a likely edit is worth a run."""
        # The suspect's difference may be harmless, and a later one the mistake.
        later = [blame.statement(each) for each in account.differences[:MAX_DIFFERENCES]] if account else []
        later += [item for _, item in blame.history.ran(account.last_line)] if account else []
        others = [item for item in dict.fromkeys(later) if item not in leads][:MAX_OTHER_STATEMENTS]
        near, far = ([self.edits(statement, blame) for statement in statements] for statements in (leads, others))
        gains = dict(islice(self.additions([*leads, *others], blame), MAX_ADDITIONS))
        gains |= {edit: gain for edits in (*near, *far) for edit, gain in likely(edits).items()}
        gains |= _repeated({edit: gain for edits in near for edit, gain in edits.items()})
        if suspect.lacking is None:
            gains |= _in_turns(near)
        if suspect.lacking is None and blame.is_doubtful(suspect) and not self.is_program:
            gains |= {edit: gain for edit, gain in _in_turns(far).items() if gain == 0}
        return gains

    def substitutions(self, first: Difference, blame: Blame, account: CallDifferences) -> dict[SmallEdit, Difference]:
        """For a difference and those after it, in the order of the trace."""
        later = (each for each in account.differences if each.lines > first.lines)
        edits: dict[SmallEdit, Difference] = {}
        for each in (first, *islice(later, MAX_DIFFERENCES)):
            edit = substitution(blame, each, self.root(each.point.statements[1].file))
            if edit and len(edits) < MAX_SUBSTITUTIONS and self.may_edit(edit.statement, blame):
                edits.setdefault(edit, each)
        return edits

    def additions(self, statements: Sequence[Statement], blame: Blame) -> Iterator[tuple[SmallEdit, int]]:
        """In the statements' functions, in those that they call, and in those that set a field which they may use."""
        source, ours = self.map.source, {right: left for left, right in self.map.scopes.items()}
        scopes = [item.scope for item in statements]
        scopes += (
            s.id for item in statements for name in item.usage.calls for s in self.target.scopes_named.get(name, ())
        )
        words = {word for item in statements[:1] for word in item.words}
        setters = (
            item.scope
            for item in source.statements
            if any(name[0] == "." and plain_name(name[1:]) in words for name in item.usage.writes)
        )
        for scope in dict.fromkeys([*(ours[each] for each in scopes if each in ours), *setters]):
            if scope in self.map.scopes and source.scopes[scope].kind == "function":
                for edit, gain in additions(self.map, scope):
                    if edit.added and self.may_edit(edit.statement, blame) and not self.writes_ignored(edit.added):
                        yield edit, gain

    def writes_ignored(self, statement: Statement) -> bool:
        return not self.ignored.isdisjoint(map(plain_name, statement.usage.writes))

    def may_edit(self, statement: Statement, blame: Blame) -> bool:
        if statement.file in self.target.unparsed or (
            self.is_program and statement.line in self.checks(statement.file)
        ):
            return False
        return not self.writes_ignored(statement) and not blame.ignores(statement.file, statement.line)

    def edits(self, statement: Statement, blame: Blame) -> dict[SmallEdit, int]:
        if not self.may_edit(statement, blame):
            return {}
        likeness = Likeness(self.map, statement)
        edits = small_edits(self.target, self.root(statement.file), statement, self.names(statement))
        # Without one of its calls, a program may just skip the check that fails.
        is_needed = self.is_program and not self.target.scopes_named.keys().isdisjoint(statement.usage.calls)
        return {edit: likeness.gain(edit) for edit in edits if not (is_needed and edit.text == ";")}

    def names(self, statement: Statement) -> list[str]:
        """The variables that it may have meant: those that its Python mentions, then those that were set last."""
        scope = self.target.scopes[statement.scope]
        wanted = {plain_name(name) for name in mentioned(counterparts(self.map, statement))}
        earlier = (item for item in self.target.bodies[scope.id] if item.id < statement.id)
        written = {name: item.id for item in earlier for name in item.usage.writes}
        recent = sorted({*scope.variables, *scope.parameters}, key=lambda name: (-written.get(name, -1), name))
        likeliest = sorted(recent, key=lambda name: plain_name(name) not in wanted)[:MAX_NAMES]
        return list(dict.fromkeys([*likeliest, *recent[:1]]))
