"""A port's import of the built-in translator's helpers, kept to those that it uses."""

from dataclasses import dataclass

from tree_sitter import Node

from workbench.syntax.builder import text_of, walk
from workbench.syntax.program import HELPER_MODULE
from workbench.translate.model.assembly import parse

WIDTH = 80


@dataclass(frozen=True)
class HelperImport:
    text: str  # With the line ends after it.
    line: int  # From 0.


def _statement(root: Node) -> Node | None:
    """One that also takes a default or a namespace is left alone."""
    for node in root.children:
        if node.type == "import_statement" and text_of(node.child_by_field_name("source"))[1:-1].endswith(
            HELPER_MODULE
        ):
            clauses = (
                part for child in node.children if child.type == "import_clause" for part in child.named_children
            )
            if all(part.type == "named_imports" for part in clauses):
                return node
    return None


def _specifiers(statement: Node | None) -> dict[str, str]:
    """The text of each, by its name in the port."""
    found = (node for node in walk(statement) if node.type == "import_specifier") if statement else ()
    return {text_of(node.named_children[-1]): text_of(node) for node in found}


def _end(data: bytes, statement: Node) -> int:
    return len(data) - len(data[statement.end_byte :].lstrip(b"\n"))


def helper_names(text: str) -> set[str]:
    return set(_specifiers(_statement(parse(text))))


def helper_import(text: str) -> HelperImport | None:
    data, node = text.encode(), _statement(parse(text))
    return HelperImport(data[node.start_byte : _end(data, node)].decode(), node.start_point[0]) if node else None


def pruned(text: str, more: dict[str, str] | None = None) -> str:
    """With no helper left the module is still imported, since only then does a check pass Python's exact values."""
    root = parse(text)
    if (node := _statement(root)) is None:
        return text
    others = (inner for child in root.children if child != node for inner in walk(child))
    used = {text_of(each) for each in others if each.type in ("identifier", "shorthand_property_identifier")}
    present = _specifiers(node)
    kept = [written for name, written in (present | (more or {})).items() if name in used]
    if kept == list(present.values()):
        return text
    source = text_of(node.child_by_field_name("source"))
    kept = sorted(kept) if more else kept
    statement = f"import {{ {', '.join(kept)} }} from {source};" if kept else f"import {source};"
    if kept and len(statement) > WIDTH and "\n" in text_of(node):
        statement = "\n".join(["import {", *(f"  {each}," for each in kept), f"}} from {source};"])
    data = text.encode()
    return data[: node.start_byte].decode() + statement + data[node.end_byte :].decode()


def without_import(text: str) -> str:
    data, node = text.encode(), _statement(parse(text))
    return (data[: node.start_byte] + data[_end(data, node) :]).decode() if node else text


def restored(text: str, earlier: HelperImport) -> str:
    """Imports again what an earlier body needs."""
    present, text = _specifiers(_statement(parse(text))), without_import(text)
    data, nodes = text.encode(), parse(text).children
    at = next((node.start_byte for node in nodes if node.end_point[0] >= earlier.line), 0)
    return pruned(data[:at].decode() + earlier.text + data[at:].decode(), present)
