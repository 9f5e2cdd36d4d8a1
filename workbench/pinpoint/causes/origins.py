"""Other lines where a mistake may really lie, when the line that shows it only uses what they set up."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from workbench.execution.values import Value, descendants, kind_of
from workbench.pinpoint.locate.blame import Blame, Suspect
from workbench.pinpoint.verdict.judge import Failure
from workbench.syntax.outline import Statement
from workbench.syntax.words import word

MAX_PLACES = 2
_PLAIN_ITERATION = frozenset({"range", "enumerate", "zip", "len", "items", "keys", "values"})


def origins_of(
    suspect: Suspect, failure: Failure, blame: Blame, inputs: Mapping[str, tuple[Value, Value]]
) -> tuple[str, list[Statement]]:
    """The name of the first rule that applies, and its places."""
    case = _Case(suspect, failure.error.get("message", "") if suspect.kind == "exception" else "", blame, inputs)
    rules = (
        case.reader, case.undeclared, case.constant, case.lost_receiver, case.uncalled_property, case.shared_rows,
        case.identity_keys, case.closed_iterator, case.counter, case.callback_body, case.guard, case.other_writer,
        case.temporaries, case.loop_items,
    )  # fmt: skip
    for rule in rules:
        if places := [item for item in dict.fromkeys(rule()) if item.line != suspect.statement.line]:
            return rule.__name__, places[:MAX_PLACES]
    return "", []


def has_aliased_rows(value: Value) -> bool:
    return any(isinstance(part, list) and part[3:] == [{"aliased": True}] for part in descendants(value))


def has_composite_keys(value: Value) -> bool:
    """Whether a Set or Map holds arrays as members or keys, which JavaScript tells apart by identity."""
    return kind_of(value) in ("set", "map") and any(
        kind_of(key) == "seq" for key in value[2][:: 1 + (value[0] == "map")]
    )


@dataclass(frozen=True)
class _Case:
    suspect: Suspect
    error: str
    blame: Blame
    inputs: Mapping[str, tuple[Value, Value]]

    @cached_property
    def ran(self) -> list[Statement]:
        """What ran up to the suspect, the latest first."""
        return [item for _, item in self.blame.ran_up_to(self.suspect)]

    @property
    def statement(self) -> Statement:
        return self.suspect.statement

    @cached_property
    def paired(self) -> dict[str, str]:
        """The Python name for each JavaScript name in the suspect's scope."""
        return {
            name: variable.python
            for name, variable in self.blame.walk.differing.by_name.get(self.statement.scope, {}).items()
        }

    def writers(self, name: str, *, whole: bool = False) -> list[Statement]:
        return [item for item in self.ran if name in item.usage.writes and not (whole and item.usage.writes[name])]

    def reader(self) -> Iterator[Statement]:
        yield from self.suspect.also

    def undeclared(self) -> Iterator[Statement]:
        """A name that is read where the port does not have it: its declaration elsewhere, or the Python's."""
        name = self.error.removesuffix(" is not defined")
        if name == self.error or name in self.statement.usage.writes or name in self.statement.usage.calls:
            return
        pairs, piece = self.blame.map, self.blame.map.target_pieces.get(self.statement.id)
        declaring = re.compile(r"\b(let|const)\b")
        if declarations := [item for item in self.writers(name) if declaring.search(pairs.target.text(item))]:
            yield declarations[0]
        elif piece is not None:
            scope = pairs.source.scopes[piece.source_anchor.scope]
            ours = [
                item
                for item in pairs.source.bodies[scope.id]
                if item.id < piece.source_anchor.id and name in item.usage.writes
            ]
            header = (
                [pairs.source.statements[scope.header]] if scope.header is not None and name in scope.parameters else []
            )
            for item in (ours or header)[-1:]:
                if item.id in pairs.source_pieces:
                    yield pairs.source_pieces[item.id].target_anchor

    def constant(self) -> Iterator[Statement]:
        if "constant variable" in self.error:
            target, names = self.blame.target, self.statement.usage.writes.keys()
            earlier = reversed(target.statements[: self.statement.id])
            yield from [item for item in earlier if names & item.usage.writes.keys() and "const" in target.text(item)][
                :1
            ]

    def lost_receiver(self) -> Iterator[Statement]:
        """`this` is undefined in a method: the statement that took the method from its object."""
        read = re.search(r"of undefined \((?:reading|setting) '(.+)'\)", self.error)
        if read and f".{read[1]}" in {*self.statement.usage.reads, *self.statement.usage.writes}:
            name = self.blame.target.scopes[self.statement.scope].name
            taken = (item for item in self.ran if word(name) in item.words and name not in item.usage.calls)
            yield from list(taken)[:1]

    def uncalled_property(self) -> Iterator[Statement]:
        """Python ran a property here, and the port only named a method."""
        callee, pairs = self.suspect.difference and self.suspect.difference.callee, self.blame.map
        other = pairs.target.scopes[pairs.scopes[callee.id]] if callee else None
        usage = self.statement.usage
        if (
            other
            and other.header is not None
            and word(other.name) in self.statement.words
            and other.name not in usage.calls
        ):
            yield pairs.target.statements[other.header]

    def shared_rows(self) -> Iterator[Statement]:
        difference = self.suspect.difference
        if difference and difference.variable:
            ours, theirs = self.blame.values(difference)
            if has_aliased_rows(theirs) and not has_aliased_rows(ours):
                name = difference.variable.javascript
                deepest = self.statement.usage.writes.get(name, 0)
                yield from [item for item in self.writers(name) if item.usage.writes[name] < deepest][:1] or [
                    self.blame.history.last_change(name, self.statement, 0)[1]
                ]

    def identity_keys(self) -> Iterator[Statement]:
        """A look-up among arrays: where the key was made, and where the keys were put in."""
        names = {python: name for name, python in self.paired.items()}
        holders = [names[name] for name, (_, theirs) in self.inputs.items() if has_composite_keys(theirs)]
        if holders and {"has", "get", "delete", "set", "add"} & self.statement.usage.calls.keys():
            keys = [
                names[name] for name, (ours, _) in self.inputs.items() if kind_of(ours) == "seq" and ours[1] == "tuple"
            ]
            for name in (*keys[:1], holders[0]):
                yield from self.writers(name)[:1]

    def closed_iterator(self) -> Iterator[Statement]:
        """An iterator that an earlier `for … of` left early, which closes it."""
        target = self.blame.target
        iterators = [
            name
            for name, python in self.paired.items()
            if python in self.inputs and kind_of(self.inputs[python][0]) == "opaque"
        ]
        loops = (
            item
            for item in self.ran
            if item.kind == "loop" and item is not self.statement and item.usage.reads.intersection(iterators)
        )
        yield from [loop for loop in loops if any(item.kind in ("break", "return") for item in target.subtree(loop))][
            :1
        ]

    def counter(self) -> Iterator[Statement]:
        """Python's `for` ignores what the body does to its variable, and leaves it at the last item."""
        difference, loop = self.suspect.difference, self.statement
        if loop.kind != "loop" or difference is None:
            return
        body = self.blame.target.subtree(loop)[1:]
        yield from [
            item
            for item in self.ran
            if item in body and any(item.usage.writes.get(name) == 0 for name in loop.usage.writes)
        ][:1]
        if difference.variable and difference.point.kind == "before" and difference.point.statements[1] not in body:
            yield difference.point.statements[1]

    def callback_body(self) -> Iterator[Statement]:
        if self.statement.kind != "loop" and self.suspect.kind != "exception":
            yield from (
                item
                for item in self.blame.target.subtree(self.statement)[1:]
                if item.inline and item.kind == "return" and self.statement.kind != "if"
            )

    def guard(self) -> Iterator[Statement]:
        """One Python statement became several: the loop or condition among them that governs this one."""
        piece, difference = self.blame.map.target_pieces.get(self.statement.id), self.suspect.difference
        if piece is None or difference is None or difference.kind != "value" or not difference.plain:
            return
        around = [item for item in self.blame.target.ancestors(self.statement) if item in piece.target]
        if not around and self.statement.kind == "return":
            around = [item for item in self.ran if item.kind == "if" and item in piece.target]
        yield from [item for item in around if item.kind in ("if", "loop")][:1]

    def other_writer(self) -> Iterator[Statement]:
        """One assignment became several to the same variable, as in a swap."""
        piece, difference = self.blame.map.target_pieces.get(self.statement.id), self.suspect.difference
        if piece and difference and difference.variable and difference.plain:
            name, depth = (
                difference.variable.javascript,
                self.statement.usage.writes.get(difference.variable.javascript),
            )
            yield from [
                item
                for item in piece.target
                if item is not self.statement and depth and item.usage.writes.get(name) == depth
            ][:1]

    def temporaries(self) -> Iterator[Statement]:
        """The line reads a variable that only the port has, so nothing has checked it."""
        if self.suspect.kind == "exception" and "undefined" not in self.error:
            return
        own = sorted(self.statement.usage.reads - self.paired.keys() - self.statement.usage.writes.keys())
        writers = [
            found[0]
            for name in own
            if (found := [item for item in self.writers(name) if item.scope == self.statement.scope])
        ]
        yield from sorted(
            (item for item in writers if item.kind != "loop" and len(item.words) > 3), key=self.ran.index
        )[:1]

    def loop_items(self) -> Iterator[Statement]:
        """The Python line reads the items of a loop that does more than count, and the port has no such variable."""
        pairs = self.blame.map
        piece = pairs.target_pieces.get(self.statement.id)
        if piece is None or self.suspect.kind == "exception":
            return
        unpaired = {name for item in piece.source for name in item.usage.reads} - set(self.paired.values())
        for loop in pairs.source.ancestors(piece.source_anchor):
            does_more = loop.usage.calls.keys() - _PLAIN_ITERATION or ":" in pairs.source.text(loop)[:-1]
            if (
                loop.kind == "loop"
                and unpaired & loop.usage.writes.keys()
                and does_more
                and loop.id in pairs.source_pieces
            ):
                yield pairs.source_pieces[loop.id].target_anchor
