"""Rewrites the enums, parameter properties and `<T>x` assertions that Node refuses to strip."""

import re

from tree_sitter import Node

from workbench.syntax.builder import children_of, text_of
from workbench.syntax.erasure.buffer import SourceBuffer

# Text that does not fit in place, with the offset at which it is inserted before the file runs.
type Addition = tuple[int, str]

_PROPERTY_MODIFIERS = ("accessibility_modifier", "override_modifier", "readonly")
_ADD_REVERSE_MAPPING = (
    '((e) => { for (const k of Object.keys(e)) if (typeof e[k] === "number") e[e[k]] = k; return e; })'
)


def lower_syntax(root: Node, data: bytes) -> tuple[str, tuple[Addition, ...]]:
    """Return the rewritten text and its additions. `root` is the TypeScript tree of `data`."""
    buffer, additions, pending = SourceBuffer(data), list[Addition](), [root]
    while pending:
        node = pending.pop()
        if node.type == "enum_declaration":
            additions += _lower_enum(node, buffer)
        elif node.type == "method_definition" and text_of(node.child_by_field_name("name")) == "constructor":
            additions += _lower_parameter_properties(node, buffer)
        elif node.type == "type_assertion":
            _lower_assertion(node, buffer)
        if node.type != "ambient_declaration":
            pending += node.named_children
    return buffer.decode(), tuple(additions)


def _lower_enum(node: Node, buffer: SourceBuffer) -> list[Addition]:
    """The enum becomes an object literal. When it runs, `$` holds the value of the previous member."""
    body = node.child_by_field_name("body")
    assert body
    buffer.blank_range(node.start_byte, body.start_byte)
    buffer.overwrite_at(node.start_byte, f"var {text_of(node.child_by_field_name('name'))}=".encode())
    if buffer.startswith(b" ", body.end_byte):
        buffer.overwrite_at(body.end_byte, b";")
    variables, additions = ["$ = -1"], list[Addition]()
    for member in children_of(body):
        name = member.child_by_field_name("name") or member
        is_variable = name.type == "property_identifier" and not text_of(name).islower()  # So it is no keyword.
        assignment = f"{text_of(name)} = " if is_variable else ""
        variables += [text_of(name)] if is_variable else []
        if equals := next((child for child in member.children if child.type == "="), None):
            buffer.overwrite_node(equals, b":")
            additions.append((equals.end_byte, f" {assignment}$ ="))
        elif is_variable:
            additions.append((member.end_byte, f": {assignment}++$"))
        else:  # A string or a keyword is not valid as a shorthand property.
            buffer.overwrite_node(member, b"$")
            additions.append((member.start_byte, f"{text_of(name)}: ++"))
    opening = f"(({', '.join(variables)}) => {_ADD_REVERSE_MAPPING}("
    return [*additions, (body.start_byte, opening), (body.end_byte, "))();")]


def _lower_parameter_properties(constructor: Node, buffer: SourceBuffer) -> list[Addition]:
    names, body = [], constructor.child_by_field_name("body")
    for parameter in children_of(constructor.child_by_field_name("parameters")):
        if modifiers := [child for child in parameter.children if child.type in _PROPERTY_MODIFIERS]:
            buffer.blank_range(modifiers[0].start_byte, modifiers[-1].end_byte)
            names.append(text_of(parameter.child_by_field_name("pattern")))
    if not names or body is None:
        return []
    super_calls = (statement.end_byte for statement in children_of(body) if re.match(r"super\s*\(", text_of(statement)))
    return [(next(super_calls, body.start_byte + 1), "".join(f";this.{name} = {name};" for name in names))]


def _lower_assertion(node: Node, buffer: SourceBuffer) -> None:
    """An assertion is left to be refused if its operand is on a later line, where `return` would not reach it."""
    type_arguments, operand = children_of(node)
    if operand.start_point[0] == node.start_point[0]:
        is_object_body = node.parent and node.parent.type == "arrow_function" and text_of(operand).startswith("{")
        buffer.overwrite_node(type_arguments, b"0||" if is_object_body else b"")
