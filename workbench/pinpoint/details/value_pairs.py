"""A value as each side has it, which unfolds into its members."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from workbench.execution.engine import Grade, Rules
from workbench.execution.values import ABSENT, IDENTITY, Value, encode, kind_of, pairs, show, type_name
from workbench.pinpoint.findings.wording import side_by_side
from workbench.syntax.words import plain_name

# Of one collection. Past these, only the first few that differ are listed.
MAX_MEMBERS = 200
MAX_LATE_DIFFERENCES = 10

_Member = tuple[str, Value, Value]


@dataclass(frozen=True, eq=False)
class ValuePair:
    name: str
    python: Value
    javascript: Value
    rules: Rules | None  # None where the two are known to agree.

    @property
    def texts(self) -> tuple[str, str]:
        return show(self.python, "python"), show(self.javascript, "javascript")

    @property
    def types(self) -> tuple[str, str]:
        ours, theirs = type_name(self.python, "python"), type_name(self.javascript, "javascript")
        return "" if self.python == ABSENT else ours, "" if self.javascript == ABSENT else theirs

    @cached_property
    def differs(self) -> bool:
        if self.rules is None:
            return False
        if (self.python == ABSENT) != (self.javascript == ABSENT):
            return True
        worst = Grade.ALIKE if self.rules.forgiving else Grade.SAME
        return self.rules.grade(encode(self.python), encode(self.javascript)) > worst

    @property
    def is_cut(self) -> bool:
        """Whether a side was too large to be traced."""
        return "cut" in (kind_of(self.python), kind_of(self.javascript))

    @property
    def unfolds(self) -> bool:
        return next(self._members(), None) is not None

    def members(self) -> tuple[list[ValuePair], int]:
        """Those that are listed, and how many are not."""
        every = [ValuePair(*member, self.rules if self.differs else None) for member in self._members()]
        listed = every[:MAX_MEMBERS]
        for member in every[MAX_MEMBERS:]:
            if len(listed) < MAX_MEMBERS + MAX_LATE_DIFFERENCES and member.differs:
                listed.append(member)
        return listed, len(every) - len(listed)

    def _members(self) -> Iterator[_Member]:
        if isinstance(self.python, str) and isinstance(self.javascript, str):
            yield from self._parts_of_text()
            return
        ours, theirs = _keyed(self.python, "python"), _keyed(self.javascript, "javascript")
        for key, (name, value) in ours.items():
            yield name, value, theirs.pop(key, (name, ABSENT))[1]
        yield from ((name, ABSENT, value) for name, value in theirs.values())

    def _parts_of_text(self) -> Iterator[_Member]:
        """The lines of a text, or the stretch of a long line where it first differs."""
        lines = self.python.splitlines(keepends=True), self.javascript.splitlines(keepends=True)
        if max(map(len, lines)) > 1:
            yield from ((f"line {at}", *pair) for at, pair in enumerate(zip_longest(*lines, fillvalue=ABSENT), 1))
        elif self.rules and (part := side_by_side("", (self.python, self.javascript), self.rules).element):
            start, end = map(int, part.name.strip("[]").split(":"))
            yield part.name, self.python[start:end], self.javascript[start:end]


def _keyed(value: Value, language: str) -> dict[object, tuple[str, Value]]:
    """A collection's members with their names, under keys that are equal on both sides."""
    kind = kind_of(value)
    if kind == "seq":
        return {str(at): (f"[{at}]", member) for at, member in enumerate(value[2])}
    if kind == "set":
        return {("member", _key(member)): ("member", member) for member in value[2]}
    if kind == "obj":
        return {plain_name(name): (f".{name}", member) for name, member in pairs(value) if name != IDENTITY}
    if kind != "map":
        return {}
    found: dict[object, tuple[str, Value]] = {}
    for key, member in pairs(value):
        # Keys that differ only in their type, such as 1 and "1", both keep their place.
        name = f"[{show(key, 'python' if language == 'python' else 'javascript', 60)}]"
        found[name if _key(key) in found else _key(key)] = name, member
    return found


def _key(value: Value) -> str:
    """As a JavaScript object would spell it."""
    if kind_of(value) == "seq":
        return ",".join(map(_key, value[2]))
    return value if isinstance(value, str) else show(value, "javascript").removesuffix(".0").removesuffix("n")
