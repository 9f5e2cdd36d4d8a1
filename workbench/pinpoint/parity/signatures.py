"""Comparing the parameters and defaults of a Python function with those of its counterpart."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from workbench.pinpoint.parity.entries import ParityEntry
from workbench.syntax.builder import children_of, text_of
from workbench.syntax.words import plain_name

_KEYWORDS = {"true": True, "false": False, "null": None, "undefined": None}
_NOT_LITERAL = object()

type FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef


def _read_literal(node: ast.expr | str) -> Any:
    """`node` is a Python expression, or the text of a JavaScript one."""
    try:
        value = _KEYWORDS[node] if isinstance(node, str) and node in _KEYWORDS else ast.literal_eval(node)
    except ValueError, SyntaxError, TypeError, RecursionError:
        return _NOT_LITERAL
    return value if value is None or isinstance(value, int | float | str) else _NOT_LITERAL


def _list_patterns(node: Node) -> Iterator[tuple[str, str | None]]:
    """Yield each name that a parameter declares or destructures, with the text of its default."""
    left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
    if node.type == "pair_pattern":
        value = node.child_by_field_name("value")
        default = value and value.child_by_field_name("right")
        yield text_of(node.child_by_field_name("key")), text_of(default) if default else None
    elif left and left.type == "object_pattern":
        yield from _list_patterns(left)
    elif left:
        yield text_of(left), text_of(right)
    elif node.type in ("object_pattern", "formal_parameters"):
        for child in children_of(node):
            yield from _list_patterns(child)
    else:
        yield text_of(node), None


def _find_parameters(definition: Node) -> Node | None:
    pending = [definition]
    for node in pending:
        if parameters := node.child_by_field_name("parameters") or node.child_by_field_name("parameter"):
            return parameters
        pending += node.named_children
    return None


def _list_python_parameters(function: FunctionNode, *, is_method: bool) -> list[tuple[str, ast.expr | None, bool]]:
    """Return each name and default, and whether the parameter can be given by position."""
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults: list[ast.expr | None] = [*[None] * (len(positional) - len(arguments.defaults)), *arguments.defaults]
    has_receiver = is_method and "staticmethod" not in map(ast.unparse, function.decorator_list)
    return [
        *((item.arg, default, True) for item, default in list(zip(positional, defaults, strict=True))[has_receiver:]),
        *(
            (item.arg, default, False)
            for item, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        ),
    ]


def compare_signatures(entry: ParityEntry, function: FunctionNode, definition: Node) -> Iterator[ParityEntry]:
    """`entry` is that of `function`, and `definition` is the statement that defines its counterpart."""
    parameters = _find_parameters(definition)
    declared = {plain_name(name): default for name, default in (_list_patterns(parameters) if parameters else ())}
    expected = _list_python_parameters(function, is_method=entry.kind == "method")
    renamed = [name for name in declared if name not in {plain_name(name) for name, _, _ in expected}]
    words = set(map(plain_name, re.findall(r"[\w$]+", text_of(definition))))
    takes_any = "arguments" in words or any(re.match(r"\.\.\.|opt|kw|config|settings", name) for name in renamed)
    for position, (name, default, is_positional) in enumerate(expected):
        if name.startswith("_"):
            continue
        label, key = f"{entry.name}({name})", plain_name(name)
        if key not in declared and is_positional and [*declared][position:][:1] in ([other] for other in renamed):
            key = [*declared][position]
        is_ported = key in words or takes_any
        yield ParityEntry(entry.module, label, "parameter", "ported" if is_ported else "missing")
        if default is not None and (text := declared.get(key)):
            values = _read_literal(default), _read_literal(text)
            if _NOT_LITERAL not in values and values[0] != values[1]:
                detail = f"{ast.unparse(default)} in Python, {text} in the port"
                yield ParityEntry(entry.module, label, "default", "differs", detail)
            elif _NOT_LITERAL not in values:
                yield ParityEntry(entry.module, label, "default", "ported")
