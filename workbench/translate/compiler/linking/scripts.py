"""The run time's and the libraries' JavaScript files, as declarations that can be taken one by one."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from tree_sitter import Node, Query, QueryCursor

from workbench.paths import RESOURCES
from workbench.syntax.builder import text_of
from workbench.syntax.files import SourceFile
from workbench.syntax.grammars import javascript_language
from workbench.syntax.javascript import parse_javascript

RUNTIME = RESOURCES / "runtime"
VERSIONS_SCRIPT = RUNTIME / "versions.mjs"
_KINDS = {
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "class_declaration": "class",
    "lexical_declaration": "value",
}


@cache
def _tokens_query() -> Query:
    names = "(identifier) @name [(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @shorthand"
    return Query(javascript_language(), f"{names} (string_fragment) @string (comment) @comment")


def is_for_tsc(comment: str) -> bool:
    """Such a comment gives a type, or excuses one, and is left out of the helper module."""
    return comment.startswith(("/** @", "// @ts-")) or (comment.startswith("/**") and " * @" in comment)


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    text: str
    kind: str  # `name`, `shorthand`, `string` or `comment`.

    @property
    def is_name(self) -> bool:
        return self.kind in ("name", "shorthand")


@dataclass(eq=False)
class Piece:
    """A statement at the top level of a file, or an entry of a table of methods, with the comments above it."""

    script: Script
    node: Node
    name: str  # What it declares or is attached to, or an entry's key.
    kind: str  # `function`, `class`, `value`, `attachment` or `entry`.
    comments: list[Node] = field(default_factory=list)

    @cached_property
    def entries(self) -> list[Piece]:
        """Those of `methods(Type, {...})`."""
        arguments = self.arguments if self.kind == "attachment" and self.callee == "methods" else []
        if len(arguments) != 2 or arguments[1].type != "object":
            return []
        entries, comments = [], []
        for child in arguments[1].named_children:
            if child.type == "comment":
                comments.append(child)
                continue
            key = child.child_by_field_name("key") or child.child_by_field_name("name") or child
            name = "" if child.type == "spread_element" else text_of(key).strip('"')
            entries.append(Piece(self.script, child, name, "entry", comments))
            comments = []
        return entries

    @property
    def callee(self) -> str:
        return text_of(self.node.children[0].children[0])

    @property
    def arguments(self) -> list[Node]:
        listed = self.node.children[0].child_by_field_name("arguments")
        return [each for each in listed.named_children if each.type != "comment"] if listed else []

    @cached_property
    def tokens(self) -> list[Token]:
        """Without those of its entries."""
        end = self.arguments[1].start_byte if self.entries else self.node.end_byte
        return self.script.tokens_between(self.node.start_byte, end)

    @cached_property
    def parameters(self) -> str | None:
        """What `signature` says of a function, or `declareClass` of a constructor."""
        for other in self.script.attachments:
            if other.name == self.name and other.callee == "signature" and other.arguments[1].type == "string":
                return text_of(other.arguments[1])[1:-1]
        return None

    @cached_property
    def class_member_names(self) -> list[str]:
        body = self.node.child_by_field_name("body") if self.kind == "class" else None
        keys = (member.child_by_field_name("name") for member in (body.named_children if body else ()))
        return [text_of(key) for key in keys if key]

    @property
    def takes_any_arguments(self) -> bool:
        """Whether it is a function of `...args` alone, which finds its keywords there."""
        listed = self.node.child_by_field_name("parameters")
        return listed is not None and [each.type for each in listed.named_children] == ["rest_pattern"]


@dataclass(eq=False)
class Script:
    path: Path
    text: str
    declarations: dict[str, Piece] = field(default_factory=dict)
    attachments: list[Piece] = field(default_factory=list)
    imports: dict[str, tuple[str, str]] = field(default_factory=dict)  # The specifier, and the name there or `*`.
    exports: dict[str, str | tuple[str, str]] = field(default_factory=dict)  # A name here, or one elsewhere.
    star_exports: list[str] = field(default_factory=list)
    specifiers: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.data = self.text.encode()
        self.root = parse_javascript(SourceFile(self.path, self.text))
        comments: list[Node] = []
        for node in self.root.named_children:
            if node.type == "comment":
                is_adjacent = bool(comments) and comments[-1].end_point.row + 1 == node.start_point.row
                comments = [*comments, node] if is_adjacent else [node]
                continue
            is_above = bool(comments) and comments[-1].end_point.row + 1 == node.start_point.row
            self._read(node, comments if is_above and comments[0].start_byte > 0 else [])
            comments = []

    def _read(self, node: Node, comments: list[Node]) -> None:
        source = node.child_by_field_name("source")
        specifier = text_of(source)[1:-1] if source else None
        inner = node.child_by_field_name("declaration") or node
        if specifier:
            self.specifiers.append(specifier)
        if inner.type in _KINDS:
            named = inner.named_children[0] if inner.type == "lexical_declaration" else inner
            name = text_of(named.child_by_field_name("name") or named)
            self.declarations[name] = Piece(self, inner, name, _KINDS[inner.type], comments)
            if inner is not node:
                self.exports[name] = name
        elif node.type == "import_statement" and specifier:
            self.imports.update({local: (specifier, name) for name, local in _listed(node)})
        elif node.type == "export_statement":
            listed = list(_listed(node))
            self.exports.update({outer: (specifier, name) if specifier else name for name, outer in listed})
            if specifier and not any(child.type == "export_clause" for child in node.children):
                self.star_exports.append(specifier)
        else:
            piece = Piece(self, node, "", "attachment", comments)
            piece.name = text_of(piece.arguments[0]).partition(".")[0] if piece.arguments else ""
            self.attachments.append(piece)

    @cached_property
    def _tokens(self) -> list[Token]:
        found = QueryCursor(_tokens_query()).captures(self.root)
        spans = sorted((node.start_byte, node.end_byte, kind) for kind, nodes in found.items() for node in nodes)
        return [Token(start, end, self.data[start:end].decode(), kind) for start, end, kind in spans]

    @cached_property
    def _starts(self) -> list[int]:
        return [token.start for token in self._tokens]

    def tokens_between(self, start: int, end: int) -> list[Token]:
        return self._tokens[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    @cached_property
    def member_names(self) -> frozenset[str]:
        """The names of the methods and properties that it gives to classes and types."""
        names = {entry.name for piece in self.attachments for entry in piece.entries}
        return frozenset(names.union(*(piece.class_member_names for piece in self.declarations.values())))


def _listed(node: Node) -> Iterator[tuple[str, str]]:
    """The names in an import or export statement, each with the name that it is given."""
    for child in node.named_children:
        if child.type in ("import_specifier", "export_specifier"):
            yield text_of(child.named_children[0]).strip('"'), text_of(child.named_children[-1]).strip('"')
        elif child.type == "namespace_import":
            yield "*", text_of(child.named_children[0])
        elif child.type == "identifier" and node.type == "import_clause":
            yield "default", text_of(child)
        else:
            yield from _listed(child)


@cache
def _read_script(path: str) -> Script:
    return Script(Path(path), Path(path).read_text(encoding="utf-8"))


class Scripts:
    """Follows imports from file to file. `generate` returns the text of a file that depends on the interpreter."""

    def __init__(self, generate: Callable[[Path], str]) -> None:
        self._generate = generate
        self._generated: dict[str, Script] = {}
        self._exports: dict[Script, dict[str, tuple[Script, str]]] = {}
        self.runtime = self.at(RUNTIME / "index.mjs")

    def at(self, path: Path | str) -> Script:
        name = os.path.normpath(path)
        if not self.is_generated(name):
            return _read_script(name)
        if name not in self._generated:
            self._generated[name] = Script(Path(name), self._generate(Path(name)))
        return self._generated[name]

    @staticmethod
    @cache
    def is_generated(path: str) -> bool:
        return path == str(VERSIONS_SCRIPT) or os.path.exists(f"{path}.py")

    def exported(self, script: Script) -> dict[str, tuple[Script, str]]:
        """Each export, with the file that lists it."""
        if script not in self._exports:
            found = self._exports[script] = {}
            for specifier in script.star_exports:
                found.update(self.exported(self.at(script.path.parent / specifier)))
            found.update({name: (script, name) for name in script.exports})
        return self._exports[script]

    def export(self, script: Script, name: str) -> Piece | None:
        if name not in self.exported(script):
            return None
        owner, _ = self.exported(script)[name]
        local = owner.exports[name]
        if isinstance(local, str):
            return self.resolve(owner, local)
        return self.export(self.at(owner.path.parent / local[0]), local[1])

    def resolve(self, script: Script, name: str) -> Piece | None:
        """What a name stands for at the top level of a file. None for JavaScript's and Node's own."""
        if name in script.declarations:
            return script.declarations[name]
        specifier, exported = script.imports.get(name, ("node:", ""))
        if specifier.startswith("node:"):
            return None
        found = self.export(self.at(script.path.parent / specifier), exported)
        if found is None:
            raise LookupError(f"{script.path} imports {exported}, which {specifier} does not export")
        return found

    def in_order(self, entries: list[Script], generated: set[Script]) -> list[Script]:
        """The files that these import, as JavaScript would run them. Of generated ones, only those given."""
        order: list[Script] = []
        seen: set[Script] = set()
        wanted = {str(script.path) for script in generated}

        def visit(script: Script) -> None:
            if script not in seen:
                seen.add(script)
                for specifier in (each for each in script.specifiers if not each.startswith("node:")):
                    path = os.path.normpath(script.path.parent / specifier)
                    if path in wanted or not self.is_generated(path):
                        visit(self.at(path))
                order.append(script)

        for entry in entries:
            visit(entry)
        return order
