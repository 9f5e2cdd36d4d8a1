"""The smallest changes that one statement of JavaScript allows: an operator, a number, a name, a negation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from tree_sitter import Node

from workbench.syntax.builder import children_of, text_of
from workbench.syntax.javascript_head import FUNCTIONS, bound_names, parameters_of
from workbench.syntax.outline import Program, Span, Statement

# Any word of a group may have been meant for another.
_OPERATORS = (
    "< <= > >=",
    "=== !==",
    "== !=",
    "&& ||",
    "+ - *",
    "* / %",
    "<< >>",
    "& | ^",
    "++ --",
    "+= -= *= =",
    "of in",
)
_METHODS = (
    "min max",
    "floor ceil round",
    "push unshift concat",
    "pop shift",
    "slice splice",
    "length size",
    "some every",
)
_OTHERS = {
    word: [other for group in map(str.split, groups) if word in group for other in group if other != word]
    for groups in (_OPERATORS, _METHODS, ("true false",))
    for word in " ".join(groups).split()
} | {"var": ["let"], "0": ["Infinity", "-Infinity"], "Infinity": ["-Infinity", "0"]}
_TESTED = ("if_statement", "while_statement", "do_statement", "ternary_expression")
_READERS = ("binary_expression", "subscript_expression", "arguments", "return_statement", "array", "member_expression")


@dataclass(frozen=True)
class SmallEdit:
    statement: Statement
    span: Span
    text: str
    old: str
    line: int | None = None  # For an added statement: the line of code above it,
    added: Statement | None = None  # and the Python's statement that it stands for.
    also: tuple[SmallEdit, ...] = ()  # Like edits that are made with it, further on in the same file.

    def as_one(self, data: bytes) -> tuple[Span, str]:
        """With the file's text between its parts."""
        text, end = self.text, self.span[1]
        for other in self.also:
            text, end = text + data[end : other.span[0]].decode() + other.text, other.span[1]
        return (self.span[0], end), text

    @property
    def is_of_a_method(self) -> bool:
        return any({self.old, self.text} <= set(group.split()) for group in _METHODS)

    def __str__(self) -> str:
        if self.added:
            return f"`{self.text.strip().strip(';')}` added"
        if self.also:
            return f"`{self.text}` in place of `{self.old}` (and the like, {1 + len(self.also)} times in all)"
        return f"`{self.text}` in place of `{self.old}`" if self.text != ";" else "this statement left out"


def small_edits(program: Program, root: Node, statement: Statement, names: Sequence[str]) -> Iterator[SmallEdit]:
    """`names` are the variables that may have been meant for those that it reads. Those edits come last."""
    nodes = list(_head(program, root, statement))
    changes = [change for node in nodes for change in _changes(node)]
    if statement.kind in ("simple", "break", "continue") and nodes and not statement.implicit:
        changes.append((nodes[0], ";"))
    read = [node for node in nodes if node.type == "identifier" and node.parent and node.parent.type in _READERS]
    local = {node: _callback_parameters(node, statement) for node in read}
    read = [node for node in read if text_of(node) in {*statement.usage.reads, *local[node]}]
    swaps = [*((node, name) for node in read for name in local[node]), *((n, name) for name in names for n in read)]
    changes += [(node, name) for node, name in swaps if name != text_of(node)]
    for node, text in dict.fromkeys(changes):
        yield SmallEdit(statement, (node.start_byte, node.end_byte), text, text_of(node))


def _callback_parameters(node: Node, statement: Statement) -> list[str]:
    """Of the functions around the node that are part of the statement, and of the callback that it is in."""
    names: list[str] = []
    while node.parent and (statement.inline or node.parent.start_byte >= statement.span[0]):
        node = node.parent
        if node.type in FUNCTIONS:
            names += bound_names(parameters_of(node))
            if node.start_byte < statement.span[0]:
                break
    return names


def _head(program: Program, root: Node, statement: Statement) -> Iterator[Node]:
    """Its nodes, without those of the statements inside it."""
    start, end = statement.span
    later = takewhile(
        lambda item: item.file == statement.file and item.span[0] < end, program.statements[statement.id + 1 :]
    )
    inner = {item.span for item in later}
    waiting = [node] if (node := root.descendant_for_byte_range(start, end)) else []
    while waiting:
        yield (node := waiting.pop())
        waiting += [child for child in reversed(node.children) if (child.start_byte, child.end_byte) not in inner]


def _changes(node: Node) -> Iterator[tuple[Node, str]]:
    field, parent = node.child_by_field_name, node.parent
    if not node.children and parent and node.type != "string_fragment":
        text = text_of(node)
        if node.type == "number" and text.isdigit():
            yield from ((node, str(int(text) + step)) for step in (-1, 1))
        if parent.type != "variable_declarator" or text != "=":
            yield from ((node, other) for other in _OTHERS.get(text, ()))
    elif node.type in _TESTED and (condition := field("condition")):
        inner = children_of(condition)[0] if condition.type == "parenthesized_expression" else condition
        yield inner, f"!{_operand(inner)}"
    elif node.type == "unary_expression" and (argument := field("argument")):
        is_whole = argument.type == "parenthesized_expression" and parent and parent.type == argument.type
        yield node, text_of(argument)[1:-1] if is_whole else text_of(argument)
    elif node.type == "subscript_expression" and (index := field("index")):
        yield from _off_by_one(index)
        yield from [(index, f"Math.floor({text_of(index)})")] if re.search("[*/]", text_of(index)) else []
    elif node.type == "variable_declarator" and (value := field("value")) and value.type == "member_expression":
        yield value, f"{text_of(value)}.bind({text_of(value.child_by_field_name('object'))})"
    elif node.type in ("variable_declarator", "assignment_expression") and (value := field("value") or field("right")):
        yield from _off_by_one(value) if value.type == "identifier" else ()
    elif node.type == "return_statement":
        yield from (
            change for value in children_of(node) if value.type == "identifier" for change in _off_by_one(value)
        )
    elif node.type == "arguments":
        yield from (change for argument in children_of(node) for change in _off_by_one(argument))
    elif node.type == "binary_expression":
        left, sign, right = (text_of(field(name)) for name in ("left", "operator", "right"))
        if sign in ("+", "-") and right == "1":
            yield node, left
        if sign in ("&&", "||"):
            yield from ((node, side) for side in (left, right))
        if sign == "/":
            yield node, f"Math.floor({text_of(node)})"
        if sign == "-":
            yield node, f"{right} - {left}"


def _off_by_one(node: Node) -> Iterator[tuple[Node, str]]:
    if node.type in ("identifier", "binary_expression", "member_expression"):
        yield from ((node, f"{text_of(node)} {sign} 1") for sign in "+-")


def _operand(node: Node) -> str:
    is_simple = node.type in ("identifier", "call_expression", "member_expression", "subscript_expression")
    return text_of(node) if is_simple else f"({text_of(node)})"
