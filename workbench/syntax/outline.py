"""The outline of a program: its statements and scopes, in the same terms for both languages."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from workbench.syntax.files import SourceFile

Kind = Literal[
    "simple", "declare", "return", "throw", "break", "continue", "import",
    "if", "else", "loop", "try", "catch", "finally", "with", "switch", "case",
    "function", "class",
]  # fmt: skip
Span = tuple[int, int]

# Pseudo-variables. Neither can be an identifier.
PRINTED = "<printed>"
RESULT = "<result>"


@dataclass(frozen=True, eq=False)
class Usage:
    """The variables that a statement's head mentions. A field of `self` or `this` is named `.field`."""

    reads: frozenset[str] = frozenset()
    # How many subscripts or attributes deep each write goes: 0 for `x = …`, 2 for `x[i][j] = …` or `x[i].push(…)`.
    writes: Mapping[str, int] = field(default_factory=dict)
    # Given to a call, or the receiver of one, and so perhaps changed by it.
    lends: frozenset[str] = frozenset()
    # The name of each function called, with the number of arguments.
    calls: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Statement:
    """A statement or clause. Its head is what is left without the statements nested in it."""

    id: int
    kind: Kind
    file: int
    scope: int
    parent: int | None  # The enclosing statement in the same scope.
    line: int
    column: int  # In bytes from 0, as CPython counts.
    lines: tuple[int, ...]  # Of the head.
    span: Span
    words: tuple[str, ...]
    usage: Usage
    runs: bool  # Whether a probe may stand before it: not so for clauses, declarations of functions and class members.
    bare: bool = False  # A JavaScript body without braces.
    body: Span | None = None  # Of a JavaScript loop.
    value: Span | None = None  # What a JavaScript `return` or `yield` gives.
    implicit: bool = False  # The expression body of an arrow function.
    inline: bool = False  # Inside an anonymous function, where `return` does not leave the scope.


@dataclass(frozen=True, eq=False)
class Scope:
    """A module, a class or a named function. Lambdas and anonymous functions belong to their statement."""

    id: int
    kind: Literal["module", "class", "function"]
    name: str
    file: int
    parent: int | None
    header: int | None
    parameters: tuple[str, ...] = ()
    defaults: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()
    receiver: str | None = None  # What a Python method calls `self`.
    lazy: bool = False  # A generator.
    body: Span | None = None  # Inside a JavaScript function's braces, after its directives.


@dataclass(frozen=True, eq=False)
class Program:
    """One file, or the modules of a folder. Ids index the tuples, and follow the order of the text."""

    root: Path
    files: tuple[SourceFile, ...]
    statements: tuple[Statement, ...]
    scopes: tuple[Scope, ...]
    unparsed: frozenset[int]  # Files that were outlined line by line.

    @cached_property
    def bodies(self) -> list[list[Statement]]:
        """Each scope's statements at every depth, without those of nested scopes."""
        bodies: list[list[Statement]] = [[] for _ in self.scopes]
        for statement in self.statements:
            bodies[statement.scope].append(statement)
        return bodies

    @cached_property
    def last_descendant(self) -> list[int]:
        last = list(range(len(self.statements)))
        for statement in reversed(self.statements):
            if statement.parent is not None:
                last[statement.parent] = max(last[statement.parent], last[statement.id])
        return last

    @cached_property
    def scopes_named(self) -> dict[str, list[Scope]]:
        named: dict[str, list[Scope]] = {}
        for scope in self.scopes:
            named.setdefault(scope.name, []).append(scope)
        return named

    def subtree(self, statement: Statement) -> list[Statement]:
        nested = self.statements[statement.id : self.last_descendant[statement.id] + 1]
        return [other for other in nested if other.scope == statement.scope]

    def ancestors(self, statement: Statement) -> Iterator[Statement]:
        while statement.parent is not None:
            statement = self.statements[statement.parent]
            yield statement

    def enclosing(self, scope: Scope) -> Iterator[Scope]:
        """The scope, then those around it."""
        yield scope
        while scope.parent is not None:
            scope = self.scopes[scope.parent]
            yield scope

    def qualified_name(self, scope: Scope) -> str:
        return ".".join(reversed([outer.name for outer in self.enclosing(scope) if outer.kind != "module"]))

    def module_name(self, file: int) -> str:
        """The file's path below the root without its suffix; a package's `__init__` or `index` is the folder."""
        path = self.files[file].path
        parts = path.relative_to(self.root).with_suffix("").parts if path != self.root else ()
        return "/".join(parts[:-1] if parts and parts[-1] in ("__init__", "index") else parts)

    def text(self, statement: Statement) -> str:
        lines = self.files[statement.file].lines
        return "\n".join(lines[number - 1].strip() for number in statement.lines)

    def head_source(self, statement: Statement) -> str:
        """The statement's own text up to the first statement nested in it, which may be on the same line."""
        following = self.statements[statement.id + 1 : statement.id + 2]
        end = min([statement.span[1], *(item.span[0] for item in following if item.file == statement.file)])
        return self.files[statement.file].data[statement.span[0] : end].decode().strip()

    def statement_at(self, file: int, line: int) -> Statement | None:
        """The first statement whose head is on the line, one that runs if there is one."""
        found = self._by_line.get((file, line), [])
        return next((statement for statement in found if statement.runs), found[0] if found else None)

    @cached_property
    def _by_line(self) -> dict[tuple[int, int], list[Statement]]:
        index: dict[tuple[int, int], list[Statement]] = {}
        for statement in self.statements:
            for line in statement.lines:
                index.setdefault((statement.file, line), []).append(statement)
        return index
