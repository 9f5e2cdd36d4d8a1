"""The names of a JavaScript file that compiles. A declaration counts for the whole of its function."""

import re
from itertools import accumulate
from pathlib import Path

from tree_sitter import Node

from workbench.naturalness.lexing.tokens import Lexed
from workbench.naturalness.scopes.names import Collector, Names, Scope
from workbench.syntax.builder import children_of, text_of
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.javascript_head import FUNCTIONS, parameters_of

# What a module loader or a browser provides, beside Node's own globals.
_PROVIDED = frozenset(
    """require module exports __dirname __filename arguments define window self document navigator location history
    localStorage sessionStorage alert confirm prompt requestAnimationFrame cancelAnimationFrame XMLHttpRequest Worker
    WebSocket Image Element HTMLElement Node FileReader getComputedStyle""".split()  # noqa: SIM905
)
_DECLARED = frozenset({"function_declaration", "generator_function_declaration", "class_declaration"})
_USES = frozenset({"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"})
_IDLE = frozenset({"identifier", "member_expression", "subscript_expression", "number", "binary_expression", "array"})
_OPEN = re.compile(r"\bwith\s*\(|\beval\(|/\*\s*globals?\s|\bglobal(?:This)?(?:\.\w+|\[.*\])\s*=[^=]")


class _Walk(Collector):
    def __init__(self, lexed: Lexed) -> None:
        super().__init__()
        self.is_open = bool(_OPEN.search(lexed.text))
        self.binding: set[int] = set()  # Identifiers that are not uses.
        self.offsets: dict[int, int] = {}
        if not lexed.text.isascii():
            starts = accumulate((len(letter.encode()) for letter in lexed.text), initial=0)
            self.offsets = {start: offset for offset, start in enumerate(starts)}

    def offset(self, node: Node) -> int:
        return self.offsets.get(node.start_byte, node.start_byte)

    def bind(self, pattern: Node | None, scope: Scope, *, must_be_read: bool = True) -> None:
        patterns = [pattern]
        while patterns:
            if (node := patterns.pop()) is None:
                continue
            if node.type in _USES:
                self.binding.add(node.id)
                scope.bound.setdefault(text_of(node), self.offset(node) if must_be_read else None)
            elif part := node.child_by_field_name("left") or node.child_by_field_name("value"):
                patterns.append(part)
            else:
                patterns += children_of(node)

    def visit(self, node: Node, scope: Scope) -> Scope:
        """Returns the scope of the node's children."""
        kind, field = node.type, node.child_by_field_name
        if kind in _USES:
            if node.id not in self.binding:
                self.uses.append((scope, text_of(node), self.offset(node)))
        elif kind in _DECLARED or kind in FUNCTIONS or kind == "class":
            self.definition(node, scope)
            if "class" not in kind:
                scope = self.open(scope, self.offset(node))
                self.bind(parameters_of(node), scope)
        elif kind == "variable_declarator":
            exported = node.parent and node.parent.parent and node.parent.parent.type == "export_statement"
            self.bind(field("name"), scope, must_be_read=not exported)
        elif kind == "catch_clause" or (kind == "for_in_statement" and field("kind")):
            self.bind(field("parameter") or field("left"), scope, must_be_read=kind != "catch_clause")
        elif kind in ("import_clause", "namespace_export") or (kind == "export_statement" and field("source")):
            self.bind(node, scope, must_be_read=kind == "import_clause")
        elif kind == "export_specifier" or (kind == "unary_expression" and node.children[0].type == "typeof"):
            named = field("alias") or field("argument")  # `typeof` is how code asks whether a global exists.
            if named and named.type == "identifier":
                self.module.bound.setdefault(text_of(named), None)
        elif kind == "expression_statement" and (value := node.children[0]).type in _IDLE:
            if value.type != "binary_expression" or value.children[1].type not in ("&&", "||", "??"):
                self.idle.add(self.offset(node))
        elif kind == "call_expression" and (callee := field("function")) and (given := field("arguments")):
            items = children_of(given)
            if callee.type == "identifier" and not any(item.type == "spread_element" for item in items):
                self.calls.append((text_of(callee), len(items), self.offset(node)))
        return scope

    def definition(self, node: Node, scope: Scope) -> None:
        name, parameters = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        if name and name.type == "identifier":
            exported = node.parent and node.parent.type == "export_statement"
            self.bind(name, scope, must_be_read=node.type in _DECLARED and not exported)
            if parameters and not any(item.type == "rest_pattern" for item in children_of(parameters)):
                self.signatures.setdefault(text_of(name), []).append(range(len(children_of(parameters)) + 1))


def javascript_names(lexed: Lexed, built_in: frozenset[str]) -> Names:
    root = parse_javascript(SourceFile(Path(), lexed.text))
    if root.has_error:  # Valid for Node, but not for tree-sitter.
        return Names()
    walk = _Walk(lexed)
    pending = [(root, walk.module)]
    while pending:
        node, scope = pending.pop()
        inner = walk.visit(node, scope)
        pending += ((child, inner) for child in reversed(node.named_children))
    return walk.finish(built_in | _PROVIDED)
