"""Finding the names of the ints that SOURCE uses as positions in strings and lists.

An int that is declared under such a name is checked against MAX_POSITION, so that the arithmetic on it can be
JavaScript's own. Any choice of names is exact, since a greater value throws.
"""

import ast
from collections.abc import Iterator, Sequence

from workbench.translate.compiler.loading.modules import Module

_LENGTH = "<length>"
_POSITION_METHODS = ("end", "find", "index", "rfind", "start")
_ORDER_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def _list_terms(node: ast.expr | None) -> Iterator[str]:
    """Yield the names that `node` adds or subtracts. An item goes by the name of its list."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            yield name
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            yield from (*_list_terms(left), *_list_terms(right))
        case ast.Subscript(ast.Name(name) | ast.Attribute(attr=name), ast.Name() | ast.BinOp()):
            yield f"{name}[]"
        case ast.Call(ast.Name("len")):
            yield _LENGTH
        case ast.Call(ast.Attribute(attr=name)) if name in _POSITION_METHODS:
            yield _LENGTH


def _list_related_terms(node: ast.AST) -> list[str]:
    match node:
        case ast.Slice(lower, upper):
            return [_LENGTH, *_list_terms(lower), *_list_terms(upper)]
        case ast.Subscript(slice=ast.BinOp(right=ast.Constant(int())) as index):
            return [_LENGTH, *_list_terms(index)]
        case ast.Compare(left, [operator], [right]) if isinstance(operator, _ORDER_COMPARISONS):
            return [*_list_terms(left), *_list_terms(right)]
        case ast.Assign([target], value) | ast.AugAssign(target, ast.Add() | ast.Sub(), value):
            return [*_list_terms(target), *_list_terms(value)]
    return []


def find_position_names(modules: Sequence[Module]) -> set[str]:
    groups = [terms for module in modules for node in ast.walk(module.tree) if (terms := _list_related_terms(node))]
    names = {_LENGTH}
    while related := [terms for terms in groups if not names.isdisjoint(terms) and not names.issuperset(terms)]:
        names.update(*related)
    return names
