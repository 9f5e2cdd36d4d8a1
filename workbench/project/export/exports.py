"""What a file of the port offers to others, and in what kind of module."""

import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tree_sitter import Node

from workbench.execution.insertions import javascript_text
from workbench.syntax.builder import children_of, text_of, walk
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.resolution import Resolver

_NAMED = ("function_declaration", "generator_function_declaration", "class_declaration")
_VARIABLES = ("lexical_declaration", "variable_declaration")


def field(node: Node, name: str) -> Node:
    """Or the node itself, where it has none."""
    return node.child_by_field_name(name) or node


def shipped_name(name: str) -> str:
    return re.sub(r"\.(m?)ts$", r".\1js", name)


def shipped_text(file: SourceFile) -> str:
    return with_whole_names(file, javascript_text(file))


def with_whole_names(file: SourceFile, text: str) -> str:
    """`text`, with each import naming the JavaScript file that Node is to load."""
    return Resolver().rewrite_imports(file.absolute, text, shipped_name)


@dataclass(frozen=True, eq=False)
class PortModule:
    file: SourceFile
    number: int
    path: str  # In the package.
    kind: Literal["module", "commonjs", "script"]  # A script exports nothing, and in the package it exports all.

    @cached_property
    def statements(self) -> list[Node]:
        return children_of(parse_javascript(self.file))

    @cached_property
    def declared(self) -> dict[str, Node]:
        """The top-level names, each with its function, class or value."""
        found = {}
        for statement in self.statements:
            found.update(_names_in(field(statement, "declaration")))
        # What is assigned straight to an export stands as if it had been declared under that name.
        values = (item for item in self._assigned.items() if not item[1].type.endswith("identifier"))
        return {**{name: node for name, node in values if name != "default"}, **found}

    @cached_property
    def _assigned(self) -> dict[str, Node]:
        """What CommonJS exports, wherever the assignments stand."""
        found: dict[str, Node] = {}
        objects = {name: node for top in self.statements for name, node in _names_in(top).items()}
        for node in (node for top in self.statements for node in walk(top)) if self.kind == "commonjs" else ():
            left, right = (
                (text_of(field(node, "left")) if node.type == "assignment_expression" else ""),
                field(node, "right"),
            )
            if named := re.fullmatch(r"(?:module\.)?exports\.([\w$]+)", left):
                found[named[1]] = right
            elif left == "module.exports" and (listed := objects.get(text_of(right), right)).type == "object":
                keys = ((text_of(p.child_by_field_name("key") or field(p, "name")), p) for p in children_of(listed))
                found.update({name: field(part, "value") for name, part in keys if re.fullmatch(r"[\w$]+", name)})
            elif left == "module.exports":
                found["default"] = right
        return found

    @cached_property
    def exported(self) -> dict[str, str]:
        """Each exported name, with the name that it has inside. That is empty for one from another module."""
        if self.kind == "script":
            return {name: name for name in self.declared}
        found = {
            name: text_of(node) if node.type.endswith("identifier") else ("" if name == "default" else name)
            for name, node in self._assigned.items()
        }
        for statement in self.statements:
            found.update(_exported_by(statement) if statement.type == "export_statement" else {})
        return found

    @property
    def entry(self) -> str:
        """The ES module through which it is imported."""
        return f"{posixpath.splitext(self.path)[0]}.esm.mjs" if self.kind == "commonjs" else self.path

    @cached_property
    def passed_on(self) -> list[str]:
        """Its statements that import from, or export what is in, other modules."""
        wanted = (node for node in self.statements if node.child_by_field_name("source"))
        return [
            text_of(node)
            for node in wanted
            if text_of(field(node, "source"))[1:].startswith(".") and not re.search(r"\.json['\"]", text_of(node))
        ]

    @property
    def text(self) -> str:
        listed = f"\nexport {{ {', '.join(self.exported)} }};\n" if self.kind == "script" else ""
        return re.sub(r"(?m)^//# sourceMappingURL=.*\n?", "", shipped_text(self.file)).rstrip("\n") + "\n" + listed


def _names_in(node: Node) -> dict[str, Node]:
    if node.type in _NAMED:
        return {text_of(field(node, "name")): node}
    found = {}
    for part in children_of(node) if node.type in _VARIABLES else ():
        if (name := field(part, "name")).type == "identifier":
            found[text_of(name)] = field(part, "value")
        else:
            found.update(
                {
                    text_of(one): one
                    for one in walk(name)
                    if one.type.endswith(("identifier_pattern", "identifier")) and one.type != "property_identifier"
                }
            )
    return found


def _exported_by(statement: Node) -> dict[str, str]:
    declared = list(_names_in(field(statement, "declaration")))
    if any(child.type == "default" for child in statement.children):
        value = field(statement, "value")
        return {"default": declared[0] if declared else (text_of(value) if value.type == "identifier" else "")}
    clauses = (
        part for clause in children_of(statement) if clause.type == "export_clause" for part in children_of(clause)
    )
    is_own = statement.child_by_field_name("source") is None
    listed = {
        text_of(part.child_by_field_name("alias") or field(part, "name")): (
            text_of(field(part, "name")) if is_own else ""
        )
        for part in clauses
    }
    spaces = (text_of(child.children[-1]) for child in children_of(statement) if child.type == "namespace_export")
    return {**{name: name for name in declared}, **listed, **dict.fromkeys(spaces, "")}
