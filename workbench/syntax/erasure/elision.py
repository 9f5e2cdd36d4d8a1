"""Removes the imports and exports that name no value, as `tsc` does. Node keeps those that lack the `type` keyword."""

import re
from collections.abc import Set

from tree_sitter import Node

from workbench.syntax.builder import children_of, text_of
from workbench.syntax.erasure.buffer import SourceBuffer

_SPECIFIER_LISTS = ("named_imports", "export_clause")
_SPECIFIERS = ("import_specifier", "export_specifier")


def elide_type_specifiers(root: Node, identifiers: list[Node], source: bytes, stripped: bytes) -> bytes:
    """`stripped` is `source` without types, `root` is its JavaScript tree, and `identifiers` has all of that tree's."""
    buffer = SourceBuffer(stripped)
    statements = [node for node in root.children if node.type in ("import_statement", "export_statement")]
    clauses = {statement: clause for statement in statements if (clause := _find_specifier_list(statement))}
    specifier_names = {name for clause in clauses.values() for item in children_of(clause) for name in item.children}
    value_names = {text_of(node) for node in identifiers if node not in specifier_names}
    imported_names, exported_names = (
        {_get_local_name(item) for clause in clauses.values() for item in children_of(clause) if item.type == kind}
        for kind in _SPECIFIERS
    )
    unbound_names = exported_names - value_names - imported_names
    type_names = {name for name in unbound_names if _is_in_erased_text(name, source, stripped)}
    unused_names = imported_names - value_names - exported_names
    for statement, clause in clauses.items():
        is_reexport = clause.type == "export_clause" and statement.child_by_field_name("source") is not None
        _elide_names(statement, clause, set() if is_reexport else type_names | unused_names, source, buffer)
    return bytes(buffer)


def _find_specifier_list(statement: Node) -> Node | None:
    parts = [part for child in children_of(statement) for part in (child, *children_of(child))]
    return next((part for part in parts if part.type in _SPECIFIER_LISTS), None)


def _get_local_name(specifier: Node) -> str:
    alias = specifier.child_by_field_name("alias") if specifier.type == "import_specifier" else None
    return text_of(alias or specifier.child_by_field_name("name"))


def _is_in_erased_text(name: str, source: bytes, stripped: bytes) -> bool:
    """An exported name that is declared nowhere stays, since it is an error."""
    matches = re.finditer(rf"(?<![\w$]){re.escape(name)}(?![\w$])".encode(), source)
    return any(stripped[match.start() : match.end()].isspace() for match in matches)


def _elide_names(statement: Node, clause: Node, names: Set[str], source: bytes, buffer: SourceBuffer) -> None:
    specifiers = children_of(clause)
    elided = [specifier for specifier in specifiers if _get_local_name(specifier) in names]
    had_specifiers = bool(specifiers) or source[clause.start_byte : clause.end_byte] != clause.text
    has_default_import = clause.type == "named_imports" and clause.prev_named_sibling is not None
    if had_specifiers and elided == specifiers and not has_default_import:
        buffer.overwrite_node(statement, b";")  # The semicolon keeps the adjacent statements apart.
        return
    for specifier in elided:
        buffer.overwrite_node(specifier)
        if comma := next((node for node in clause.children if _is_comma_after(node, specifier)), None):
            buffer.overwrite_node(comma)


def _is_comma_after(node: Node, specifier: Node) -> bool:
    return node.type == "," and node.start_byte >= specifier.end_byte
