"""A module's text, cut up by the Python statements that it comes from."""

import ast
import re
from collections.abc import Iterator, Mapping
from textwrap import dedent

from workbench.translate.compiler.loading.bindings import FUNCTIONS
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.printing.statements import Line
from workbench.translate.compiler.results import Part

_WORD = re.compile(r"(?<![\w$])(?<![^.]\.)[A-Za-z]\w*")


def _nested(node: ast.AST, owners: tuple[ast.stmt, ...]) -> Iterator[tuple[ast.AST, tuple[ast.stmt, ...]]]:
    """Each statement and handler, with the statements that it is or is in."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.stmt, ast.ExceptHandler, ast.match_case)):
            own = (*owners, child) if isinstance(child, ast.stmt) else owners
            yield child, own
            yield from _nested(child, own)


def _function_name(owners: tuple[ast.stmt, ...]) -> tuple[str, ast.stmt | None]:
    classes: list[str] = []
    for each in owners:
        if isinstance(each, FUNCTIONS):
            return ".".join([*classes, each.name]), each
        classes += [each.name] if isinstance(each, ast.ClassDef) else []
    return "", None


def parts_of(module: Module, lines: list[Line], helpers: Mapping[str, str]) -> tuple[Part, ...]:
    owners = dict(_nested(ast.Module(module.statements, []), ()))
    spans: dict[ast.stmt, list[int]] = {}
    for number, line in enumerate(lines, 1):
        for owner in owners.get(line.origin, ()) if line.text and line.origin else ():
            spans.setdefault(owner, []).append(number)
    parts = []
    for node, numbers in spans.items():
        function, outermost = _function_name(owners[node])
        text = dedent("\n".join(each.text for each in lines[numbers[0] - 1 : numbers[-1]]))
        own = tuple(each for each in numbers if lines[each - 1].origin is node and lines[each - 1].is_own)
        words = set(_WORD.findall(text))
        used = {name: alias for name, alias in helpers.items() if alias in words}
        source = node.lineno, node.end_lineno or node.lineno
        parts.append(Part(function, node is outermost, source, (numbers[0], numbers[-1]), own, text, used))
    return tuple(sorted(parts, key=lambda part: part.source_lines[0]))
