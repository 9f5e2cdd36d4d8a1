"""What the scopes of a file say about its names. Where in doubt, a name counts as defined."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Use(NamedTuple):
    name: str
    offset: int
    since: int  # Where the innermost function around it starts.


@dataclass(frozen=True)
class Names:
    undefined: tuple[Use, ...] = ()
    unused: dict[int, str] = field(default_factory=dict)  # Variables and imports that nothing reads, by offset.
    idle: frozenset[int] = frozenset()  # The offsets of statements that compute a value and drop it.
    miscalled: frozenset[int] = frozenset()  # Those of calls whose arguments do not fit the file's own function.
    is_open: bool = False  # Names may come from where a reader cannot see, such as `import *`.


@dataclass(eq=False)
class Scope:
    parent: Scope | None = None
    start: int = 0
    is_class: bool = False
    bound: dict[str, int | None] = field(default_factory=dict)  # With an offset if it is odd never to read it.
    read: set[str] = field(default_factory=set)


class Collector:
    def __init__(self) -> None:
        self.module = Scope()
        self.scopes = [self.module]
        self.uses: list[tuple[Scope, str, int]] = []
        self.idle: set[int] = set()
        self.is_open = False
        self.signatures: dict[str, list[range]] = {}  # The numbers of arguments that each definition takes.
        self.calls: list[tuple[str, int, int]] = []  # A name, the number of arguments, and the offset.

    def open(self, parent: Scope, start: int, *, is_class: bool = False) -> Scope:
        self.scopes.append(Scope(parent, start, is_class))
        return self.scopes[-1]

    def finish(self, built_in: frozenset[str]) -> Names:
        undefined = []
        for scope, name, offset in self.uses:
            home: Scope | None = scope
            while home and (name not in home.bound or (home.is_class and home is not scope)):
                home = home.parent
            if home:
                home.read.add(name)
            elif name not in built_in:
                undefined.append(Use(name, offset, scope.start))
        unused = {
            offset: name
            for scope in self.scopes
            for name, offset in scope.bound.items()
            if offset is not None and name not in scope.read and name != "_"
        }
        miscalled = frozenset(
            offset
            for name, count, offset in self.calls
            if name in self.signatures and not any(count in taken for taken in self.signatures[name])
        )
        undefined.sort(key=lambda use: use.offset)
        return Names(tuple(undefined), unused, frozenset(self.idle), miscalled, self.is_open)
