"""The place of a finding, as those who propose edits see it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tree_sitter import Node

from workbench.mapping.gaps import Gap
from workbench.pinpoint.report import Finding
from workbench.repair.candidates.code_style import CodeStyle, margin_of
from workbench.repair.exact_helpers import exported_by, imported_by
from workbench.repair.prover import State
from workbench.syntax.builder import text_of, walk
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.outline import Scope, Span, Statement

Means = Literal["rewrite", "typo", "piece", "model", "function", "exact"]


@dataclass(frozen=True)
class Candidate:
    means: Means
    title: str
    text: str  # Of the whole file.
    prompt: str | None = None  # If a model wrote it.


@dataclass(frozen=True, eq=False)
class Site:
    state: State
    finding: Finding
    number: int  # Of the port's file.

    @property
    def file(self) -> SourceFile:
        return self.state.files[self.number]

    @cached_property
    def root(self) -> Node:
        return parse_javascript(self.file)

    @cached_property
    def scope(self) -> Scope | None:
        """The outermost function of the port's around the suspect line."""
        target = self.state.pairs.target
        statement = target.statement_at(self.number, next(iter(self.finding.target_lines), 0))
        if statement is None:
            return None
        own = next((scope for scope in target.scopes if scope.header == statement.id), target.scopes[statement.scope])
        return next((scope for scope in reversed(list(target.enclosing(own))) if scope.kind == "function"), None)

    @cached_property
    def function_lines(self) -> range:
        """Or the whole file's, outside a function."""
        if self.scope is None or self.scope.header is None:
            return range(1, len(self.file.lines) + 1)
        start, end = self.state.pairs.target.statements[self.scope.header].span
        return range(self.file.data.count(b"\n", 0, start) + 1, self.file.data.count(b"\n", 0, end) + 2)

    @cached_property
    def source(self) -> SourceFile | None:
        files = self.state.pairs.source.files
        return next(
            (f for f in files if str(f.path) == self.finding.source_file), files[0] if len(files) == 1 else None
        )

    @cached_property
    def python(self) -> str:
        """The text that the port's function stands for."""
        pairs = self.state.pairs
        for left, right in pairs.scopes.items():
            if self.scope and right == self.scope.id and (header := pairs.source.scopes[left].header) is not None:
                statement = pairs.source.statements[header]
                return pairs.source.files[statement.file].data[slice(*statement.span)].decode()
        return self.source.text if self.source else ""

    @cached_property
    def code_style(self) -> CodeStyle:
        return CodeStyle(self.file.text)

    @cached_property
    def imported(self) -> set[str]:
        """The names that the file has from the built-in translator's helper module."""
        return imported_by(self.file.text)

    @cached_property
    def importable(self) -> set[str]:
        """The further names that it could have from there, since it does not use them for anything else."""
        helpers = (
            self.state.comparisons[0].workspace.exact_helpers if self.imported and self.state.comparisons else None
        )
        return exported_by(helpers) - self.identifiers

    @cached_property
    def identifiers(self) -> set[str]:
        return {text_of(node) for node in self._nodes if node.type == "identifier"}

    @cached_property
    def renames(self) -> dict[str, str]:
        """The port's name for each Python name that the map pairs with another."""
        pairs, found = self.state.pairs, {}
        for left, right in pairs.scopes.items():
            ours, theirs = pairs.source.scopes[left], pairs.target.scopes[right]
            if ours.name != theirs.name and ours.name != "__init__":
                is_method = ours.parent is not None and pairs.source.scopes[ours.parent].kind == "class"
                found[("." if is_method else "") + ours.name] = theirs.name
            if self.scope and self.scope in pairs.target.enclosing(theirs):
                found.update({old: new for new, old in pairs.renames.get(left, {}).items()})
        return found

    def statements(self, lines: range | tuple[int, ...]) -> list[Statement]:
        """Those whose heads are on the lines, in the order of those."""
        own = (item for item in self.state.pairs.target.statements if item.file == self.number)
        found = {item: places for item in own if (places := [lines.index(at) for at in item.lines if at in lines])}
        return sorted(found, key=lambda item: min(found[item]))

    def nodes(self, lines: range | tuple[int, ...]) -> Iterator[Node]:
        """Those that start on the lines."""
        return (node for node in self._nodes if node.start_point[0] + 1 in lines)

    @cached_property
    def _nodes(self) -> list[Node]:
        return list(walk(self.root))

    def with_nodes(self, parts: Mapping[Node, str]) -> str:
        data = self.file.data
        for node in sorted(parts, key=lambda node: -node.start_byte):
            data = data[: node.start_byte] + parts[node].encode() + data[node.end_byte :]
        return data.decode()

    def margin(self, line: int) -> str:
        return margin_of(self.file.lines[line - 1])

    def margin_at(self, span: Span) -> str:
        return self.margin(self.file.data.count(b"\n", 0, span[0]) + 1)

    def text_at(self, span: Span) -> str:
        return self.file.data[slice(*span)].decode()

    def with_span(self, span: Span, text: str) -> str:
        return self.text_at((0, span[0])) + text + self.text_at((span[1], len(self.file.data)))

    def with_line(self, gap: Gap, code: str) -> str:
        lines, style = self.file.lines, self.code_style
        margin = self.margin(gap.beside.line) + (style.step if gap.is_inside else "")
        return "\n".join([*lines[: gap.line], margin + style.laid_out(code, margin), *lines[gap.line :]])

    def without(self, span: Span) -> str:
        """And without its line, if that leaves it empty."""
        return re.sub(r"(?m)^[ \t]*\0[ \t]*\n|\0", "", self.with_span(span, "\0"))
