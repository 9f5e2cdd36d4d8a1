"""A port's file cut into its functions, classes and other statements, without losing a character."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path

from tree_sitter import Node

from workbench.syntax.builder import text_of, walk
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.typescript import is_typescript, parse_typescript
from workbench.translate.model.assembly import declared

Name = tuple[str, ...]  # Such as ("Cart", "add").
EXPORTS = "export {}"
_STATEMENT = "statement "
_MODIFIERS = ("get", "set", "static")
_DESCRIPTION = re.compile(r"(?:\w+Class|\w*[sS]ignature)\(\s*([\w$]+)\s*[,)]")


@dataclass(frozen=True)
class Unit:
    """A class or a file has `members`. Its `code` then ends before the first, and its `tail` follows the last."""

    key: str  # What it is known by among its neighbours, however its inside is edited.
    name: str  # Of what it defines, if anything.
    lead: str  # The space and the comments before it.
    code: str
    members: tuple[Unit, ...] | None = None
    tail: str = ""
    about: str = ""  # What a statement such as `publicClass(Cart, …)` or `signature(fee, …)` describes.

    @property
    def body(self) -> str:
        return self.code + "".join(member.text for member in self.members or ()) + self.tail

    @property
    def text(self) -> str:
        return self.lead + self.body

    @property
    def is_import(self) -> bool:
        return self.key.startswith("import ")

    def named(self, name: str) -> list[Unit]:
        """A property has two."""
        return [member for member in self.members or () if member.name == name]

    def find(self, name: Name) -> list[Unit]:
        found = self.named(name[0])
        return [inner for outer in found for inner in outer.find(name[1:])] if name[1:] else found


def aligned(side: Unit, base: Unit) -> list[Unit]:
    """The members of `side`, in which a statement without a name has the key of the one in `base` that it was."""
    members, old = list(side.members or ()), base.members or ()
    keys, old_keys = [unit.key for unit in members], [unit.key for unit in old]
    for tag, start, end, first, last in SequenceMatcher(None, old_keys, keys, autojunk=False).get_opcodes():
        gone = [unit for unit in old[start:end] if unit.key.startswith(_STATEMENT) and unit.key not in keys]
        come = [at for at in range(first, last) if keys[at].startswith(_STATEMENT) and keys[at] not in old_keys]
        pairs = [(unit, at) for unit in gone for at in come] if tag == "replace" else []
        pairs.sort(key=lambda pair: -SequenceMatcher(None, pair[0].code, members[pair[1]].code).quick_ratio())
        for unit, at in pairs:
            if unit in gone and at in come:
                members[at] = replace(members[at], key=unit.key)
                gone.remove(unit)
                come.remove(at)
    return members


def parse(file: SourceFile) -> Node:
    return parse_typescript(file) if is_typescript(file.path) else parse_javascript(file)


def units_of(path: Path, text: str) -> Unit | None:
    """None if the text does not parse."""
    file = SourceFile(path, text)
    root = parse(file)
    if root.has_error and parse_javascript(file).has_error:  # The grammar of TypeScript lacks a few kinds of type.
        return None
    start = root.children[0].end_byte if root.children and root.children[0].type == "hash_bang_line" else 0
    members, end = _members(root.children[1:] if start else root.children, file.data, start)
    return Unit("", "", "", file.data[:start].decode(), members, file.data[end:].decode())


def _groups(nodes: Sequence[Node]) -> Iterator[tuple[Node, int]]:
    """Each statement, with its end after any semicolon or comment that follows on its line."""
    main, last = None, None
    for node in nodes:
        if last and node.type in ("comment", ";", "empty_statement") and node.start_point[0] == last.end_point[0]:
            last = node
        elif node.type != "comment":
            if main and last:
                yield main, last.end_byte
            main = last = node
    if main and last:
        yield main, last.end_byte


def _members(nodes: Sequence[Node], data: bytes, start: int) -> tuple[tuple[Unit, ...], int]:
    units, seen = list[Unit](), Counter[str]()
    for node, end in _groups(nodes):
        unit, start = _unit(node, data, start, end), end
        seen[unit.key] += 1
        units.append(unit if seen[unit.key] == 1 else replace(unit, key=f"{unit.key} #{seen[unit.key]}"))
    return tuple(units), start


def _unit(node: Node, data: bytes, start: int, end: int) -> Unit:
    lead, code, name = data[start : node.start_byte].decode(), data[node.start_byte : end].decode(), _name(node)
    if node.type == "import_statement":
        form = "*" if "*" in text_of(node) else "{}"
        return Unit(f"import {form} {text_of(node.child_by_field_name('source'))[1:-1]}", "", lead, code)
    if re.fullmatch(r"export \{[^}]*\};?", text_of(node)):
        return Unit(EXPORTS, "", lead, code)
    if not name:
        if found := _DESCRIPTION.match(code):
            return Unit(f"about {found[1]}", "", lead, code, about=found[1])
        return Unit(_STATEMENT + code, "", lead, code)
    key = " ".join([*(child.type for child in node.children if child.type in _MODIFIERS), name])
    if body := _class_body(node):
        members, last = _members(body.children[1:-1], data, body.start_byte + 1)
        head, tail = data[node.start_byte : body.start_byte + 1].decode(), data[last:end].decode()
        return Unit(key, name, lead, head, members, tail)
    return Unit(key, name, lead, code)


def _name(node: Node) -> str:
    if node.type == "expression_statement":  # A member of a class that `defineClass` makes.
        found = re.match(r"body\d*\.([\w$]+) = ", text_of(node)[:200])
        return found[1] if found else ""
    return next(iter(declared(node)), "")


def _class_body(node: Node) -> Node | None:
    node = node.child_by_field_name("declaration") or node
    if node.type.endswith("class_declaration"):
        return node.child_by_field_name("body")
    if node.type == "lexical_declaration" and "defineClass(" in text_of(node).partition("\n")[0]:
        arrow = next((inner for inner in walk(node) if inner.type == "arrow_function"), None)
        body = arrow and arrow.child_by_field_name("body")
        return body if body and body.type == "statement_block" else None
    return None


def placed(members: Sequence[Unit], new: Unit, order: Sequence[Unit]) -> list[Unit]:
    """With `new` after the nearest of the members that come before it in `order`."""
    keys, earlier = [member.key for member in members], [unit.key for unit in order]
    before = (key for key in reversed(earlier[: earlier.index(new.key)]) if key in keys)
    at = next((keys.index(key) + 1 for key in before), 0)
    while not new.is_import and at < len(members) and members[at].is_import:
        at += 1
    if at == 0 and members:  # What heads the file stays at its head.
        first = members[0]
        if new.is_import and first.is_import:
            return [replace(new, lead=first.lead), replace(first, lead="\n"), *members[1:]]
        lead = first.lead if first.lead.startswith("\n") else f"\n\n{first.lead}"
        top = "\n" if first.lead.startswith("\n") else ""  # As after a `#!` line.
        return [replace(new, lead=top) if new.is_import else new, replace(first, lead=lead), *members[1:]]
    if at and "\n" not in new.lead[:2]:
        new = replace(new, lead="\n" if new.is_import else f"\n{new.lead}")
    return [*members[:at], new, *members[at:]]


def grafted(into: Unit, source: Unit, name: Name) -> Unit:
    """With that function or class as `source` has it, or without it if `source` has none."""
    ours, theirs, members = into.named(name[0]), source.named(name[0]), list(into.members or ())
    if name[1:] and ours and theirs and ours[0].members is not None and theirs[0].members is not None:
        members[members.index(ours[0])] = grafted(ours[0], theirs[0], name[1:])
        ours, theirs = [], []
    elif name[1:] and ours and not theirs and ours[0].members is not None:
        members[members.index(ours[0])] = grafted(ours[0], Unit("", "", "", ""), name[1:])
        return replace(into, members=tuple(members))
    names = {unit.name for unit in (*into.named(name[0]), *source.named(name[0]))}
    ours += [unit for unit in members if unit.about in names]
    theirs += [unit for unit in source.members or () if unit.about in names]
    for old, new in zip(ours, theirs, strict=False):
        members[members.index(old)] = new if members.index(old) else replace(new, lead=old.lead)
    members = [member for member in members if member not in ours[len(theirs) :]]
    for new in theirs[len(ours) :]:
        members = placed(members, new, source.members or ())
    return replace(into, members=tuple(members))
