"""Comparing a table that both programs spell out, entry by entry, to find the line of the first wrong one."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

from tree_sitter import Node

from workbench.syntax.builder import children_of, text_of
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.outline import Program, Statement

MOST_ENTRIES = 20_000
_READS_ALIKE = re.compile(r"(?:[^\\]|\\[\\'\"nrtx]|\\u[\da-cA-C])*")  # With only the escapes that Python has too.
_CONSTANTS = {"true": "True", "false": "False", "null": "None"}
_CONTAINERS = frozenset({"array", "object", "pair", "arguments", "parenthesized_expression"})
# JavaScript's, and the built-in translator's.
_MAKERS = frozenset({"Dict", "Map", "Set", "Object.freeze", "tupleOf", "setOf", "constantSet", "dictOf"})


class _NotLiteralError(Exception):
    pass


def wrong_line(source: Program, ours: Statement, target: Program, theirs: Statement) -> int | None:
    """None if they hold the same, if either is more than a literal, or if the port lays its table out otherwise."""
    try:
        value = _python_value(source.files[ours.file].data[slice(*ours.span)].decode())
        wanted = list(_leaves(value))
        with_keys = any(isinstance(part, dict) for part in _parts(value))
        entries = list(_entries(_port_value(target.files[theirs.file], theirs), with_keys))
    except _NotLiteralError, SyntaxError, ValueError, TypeError, RecursionError:
        return None
    found = [text for text, _ in entries]
    has_order = not any(isinstance(part, dict | set) for part in _parts(value))
    if found == wanted or not 0 < len(found) <= MOST_ENTRIES or (not has_order and Counter(found) == Counter(wanted)):
        return None
    matcher = SequenceMatcher(None, wanted, found)
    if len(wanted) > 1 and matcher.quick_ratio() < 0.5:
        return None
    if not has_order and (extra := Counter(found) - Counter(wanted)):
        at = next((at for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal"
                   for at in range(start, end) if found[at] in extra), 0)  # fmt: skip
    else:
        at = next((at for at, pair in enumerate(zip(wanted, found, strict=False)) if pair[0] != pair[1]), len(wanted))
    return entries[min(at, len(entries) - 1)][1]


def _python_value(text: str) -> object:
    statement = ast.parse(text).body[0]
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        raise _NotLiteralError
    return ast.literal_eval(statement.value)


def _parts(value: object) -> Iterator[object]:
    yield value
    if isinstance(value, dict | list | tuple | set):
        for member in (part for pair in value.items() for part in pair) if isinstance(value, dict) else value:
            yield from _parts(member)


def _leaves(value: object) -> Iterator[str]:
    """As text, since an object's keys are that."""
    for part in _parts(value):
        if isinstance(part, bytes | complex):
            raise _NotLiteralError
        if not isinstance(part, dict | list | tuple | set):
            yield str(int(part) if isinstance(part, float) and part.is_integer() else part)


def _port_value(file: SourceFile, statement: Statement) -> Node:
    node = parse_javascript(file).descendant_for_byte_range(*statement.span)
    while node is not None:
        if value := node.child_by_field_name("value") or node.child_by_field_name("right"):
            return value
        node = inner[0] if len(inner := children_of(node)) == 1 else None
    raise _NotLiteralError


def _entries(node: Node, with_keys: bool) -> Iterator[tuple[str, int]]:
    """Each constant with its line. Without `with_keys`, an object stands for a tuple, and its keys do not count."""
    text, line, field = text_of(node), node.start_point[0] + 1, node.child_by_field_name
    if node.type in _CONTAINERS:
        for child in children_of(node)[node.type == "pair" and not with_keys :]:
            yield from _entries(child, with_keys)
    elif text_of(field("constructor") or field("function")) in _MAKERS and (arguments := field("arguments")):
        yield from _entries(arguments, with_keys)
    elif node.type == "property_identifier" or node.type in _CONSTANTS:
        yield _CONSTANTS.get(node.type, text), line
    elif node.type in ("number", "unary_expression", "string") and _READS_ALIKE.fullmatch(text):
        yield from ((leaf, line) for leaf in _leaves(ast.literal_eval(text.removesuffix("n"))))
    else:
        raise _NotLiteralError
