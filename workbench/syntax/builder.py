"""What the readers of both languages share while they build an outline."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from workbench.syntax.outline import Scope, Statement, Usage
from workbench.syntax.words import text_words, word


def text_of(node: Node | None) -> str:
    return node.text.decode() if node is not None and node.text else ""


def children_of(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node is not None else []


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(children_of(node))


@dataclass
class Head:
    """Collects the words, lines and variables of one statement's head."""

    words: list[str] = field(default_factory=list)
    lines: set[int] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    writes: dict[str, int] = field(default_factory=dict)
    lends: set[str] = field(default_factory=set)
    calls: dict[str, int] = field(default_factory=dict)

    def token(self, node: Node) -> None:
        if node.type not in ("{", "}", ";") and not node.is_missing:
            self.cover(node)
            if (shared := word(text_of(node))) is not None:
                self.words.append(shared)

    def literal(self, node: Node) -> None:
        self.cover(node)
        self.words.extend(text_words(text_of(node)))

    def cover(self, node: Node) -> None:
        self.lines.update(range(node.start_point[0] + 1, node.end_point[0] + 2))

    def write(self, name: str, depth: int) -> None:
        self.writes[name] = min(depth, self.writes.get(name, depth))
        if depth:
            self.reads.add(name)

    def root(self, node: Node | None) -> tuple[str | None, int]:
        """The variable that a chain of subscripts and members starts from, and the chain's length."""
        raise NotImplementedError

    def use(self, node: Node | None) -> None:
        raise NotImplementedError

    def store(self, target: Node | None) -> None:
        name, depth = self.root(target)
        if name:
            self.write(name, depth)
        if depth or not name:
            self.use(target)

    def hand_over(self, receiver: Node | None, arguments: list[Node], *, mutates: bool) -> None:
        """Notes what a call changes, or may."""
        name, depth = self.root(receiver)
        if name and mutates:
            self.write(name, depth + 1)
        elif name:
            self.lends.add(name)
        self.lends.update(name for argument in arguments if (name := self.root(argument)[0]))

    def usage(self) -> Usage:
        return Usage(frozenset(self.reads), self.writes, frozenset(self.lends), self.calls)


@dataclass
class Builder:
    """The statements and scopes so far. A scope takes its id on opening, and is stored once its body is read."""

    statements: list[Statement] = field(default_factory=list)
    scopes: dict[int, Scope] = field(default_factory=dict)
    opened: int = 0

    def open_scope(self) -> int:
        self.opened += 1
        return self.opened - 1


@dataclass
class OpenScope:
    """A scope whose body is being read."""

    id: int
    is_class: bool = False
    receiver: str | None = None
    variables: set[str] = field(default_factory=set)
    outer_names: set[str] = field(default_factory=set)
    lazy: bool = False
