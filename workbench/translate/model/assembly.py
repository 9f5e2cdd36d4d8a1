"""Putting translated segments together, and into a port that the user may have edited since."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node

from workbench.syntax.builder import text_of
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript

_MAIN = re.compile(r"if \(.*(process\.argv\[1\]|require\.main)")


@dataclass(frozen=True)
class Part:
    key: str
    code: str  # For a class with members, as far as its opening brace.
    members: tuple[Part, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.code}\n{assemble(self.members)}}}" if self.members else self.code


@dataclass(frozen=True)
class Block:
    """A statement or a member of a class, with the comments that touch it."""

    mark: str  # What it is known by, however its inside is edited.
    names: tuple[str, ...]
    text: str
    kind: str
    gap: str = "\n\n"  # The line ends before it.


def parse(code: str) -> Node:
    return parse_javascript(SourceFile(Path("port.mjs"), code))


def assemble(parts: Sequence[Part]) -> str:
    text = "\n\n".join(part.text for part in parts if part.text)
    return text + ("\n" if text else "")


def blocks_of(code: str, *, members: bool = False) -> list[Block]:
    """With `members`, the code is the inside of a class."""
    data = (f"class A {{\n{code}\n}}" if members else code).encode()
    root = parse(data.decode())
    body = root.children[0].child_by_field_name("body") if members and root.children else root
    groups: list[list[Node]] = []
    for node in (body.children[1:-1] if members else body.children) if body else ():
        before = groups[-1][-1] if groups else None
        apart = data[before.end_byte : node.start_byte].count(b"\n") if before else 2
        trails = node.type in ("comment", ";", "empty_statement") and apart == 0
        if trails or (apart < 2 and all(item.type == "comment" for item in groups[-1])):
            groups[-1].append(node)
        else:
            groups.append([node])
    blocks, end = [], 0
    for group in groups:
        main = next((node for node in group if node.type != "comment"), group[0])
        before_it = data[end : group[0].start_byte].decode()
        gap, _, margin = before_it.rpartition("\n")
        text = margin + data[group[0].start_byte : group[-1].end_byte].decode()
        names = declared(main)
        blocks.append(
            Block(_mark(main, names), names, text, main.type, "\n" * (gap.count("\n") + 1) if "\n" in before_it else "")
        )
        end = group[-1].end_byte
    return blocks


def declared(node: Node) -> tuple[str, ...]:
    node = node.child_by_field_name("declaration") or node
    if node.type in ("lexical_declaration", "variable_declaration"):
        patterns = (item.child_by_field_name("name") for item in node.named_children)
        return tuple(name for pattern in patterns if pattern for name in _bound(pattern))
    name = node.child_by_field_name("name") or (
        node.type == "field_definition" and node.child_by_field_name("property")
    )
    return (text_of(name),) if name else ()


def _bound(pattern: Node) -> list[str]:
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        return [text_of(pattern)]
    inner = pattern.child_by_field_name("left") or pattern.child_by_field_name("value")
    return [name for child in ([inner] if inner else pattern.named_children) for name in _bound(child)]


def _mark(node: Node, names: Sequence[str]) -> str:
    text = text_of(node)
    if names:
        return ("set " if any(child.type == "set" for child in node.children) else "") + names[0]
    if node.type == "import_statement" and (source := node.child_by_field_name("source")):
        return f"import {'*' if '*' in text else ''} {text_of(source)[1:-1]}"
    if re.match(r"export \{[^}]*\};?$|module\.exports =", text):
        return "the exports"
    return "the main program" if _MAIN.match(text) else "".join(text.split()).rstrip(";")


def splice(text: str, old: Sequence[Part], new: Sequence[Part], *, members: bool = False) -> str:
    """`text` was made from the `old` parts. Only those that differ in `new` are touched."""
    blocks, before = blocks_of(text, members=members), {part.key: part for part in old}
    if list(old) == list(new):
        return text

    def places(*parts: Part | None) -> list[int]:
        marks = {block.mark for part in parts if part for block in blocks_of(part.text, members=members)}
        return [index for index, block in enumerate(blocks) if block.mark in marks]

    for key in before.keys() - {part.key for part in new}:
        for index in reversed(places(before[key])):
            del blocks[index]
    following = 0
    for part in new:
        earlier = before.get(part.key)
        found = places(earlier, part)
        if earlier == part:
            following = found[-1] + 1 if found else following
            continue
        code = part.text
        if earlier and earlier.members and part.members and found:
            code = _splice_class(blocks[found[-1]].text, earlier, part)
        for index in reversed(found):
            del blocks[index]
        following = found[0] if found else following
        if code:
            blocks.insert(following, Block("", (), code, ""))
            following += 1
    joined = "".join((block.gap if index else "") + block.text for index, block in enumerate(blocks))
    return joined + ("\n" if joined else "")


def _splice_class(text: str, old: Part, new: Part) -> str:
    nodes = (node.child_by_field_name("declaration") or node for node in parse(text).children)
    body = next((node.child_by_field_name("body") for node in nodes if node.type == "class_declaration"), None)
    if body is None:
        return new.text
    data = text.encode()
    head = data[: body.start_byte + 1].decode() if old.code == new.code else new.code
    inside = data[body.start_byte + 1 : body.end_byte - 1].decode().strip("\n") + "\n"
    return f"{head}\n{splice(inside, old.members, new.members, members=True)}{data[body.end_byte - 1 :].decode()}"
