"""Which calls in the tests' text hand their results on to which others.

An integer has no identity to follow. So that one which the port returned as a BigInt goes back in as a BigInt, each
argument names the places that it may have come from.
"""

from __future__ import annotations

import ast
import os
from zlib import crc32

_PASSING_ON = frozenset({"list", "tuple", "set", "sorted", "reversed", "min", "max", "next", "iter", "dict"})
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef)
MAX_ORIGINS = 8
Origins = tuple[tuple["int | str", tuple[int, ...]], ...]


class Flows:
    def __init__(self, tree: ast.AST, path: str) -> None:
        self.name = os.path.basename(path)
        self.sites: dict[ast.AST, int] = {}  # Calls and attributes whose values are handed on.
        self.origins: dict[ast.AST, Origins] = {}  # For a call: the sites of each argument, by position or keyword.
        self.visit(tree, {})

    def visit(self, scope: ast.AST, outer: dict[str, list[ast.AST]]) -> None:
        nodes = list(ast.iter_child_nodes(scope))
        for node in nodes:
            if not isinstance(node, _SCOPES):
                nodes += ast.iter_child_nodes(node)
        own: dict[str, list[ast.AST]] = {}
        for node in nodes:
            for target, value in _assignments(node):
                for name in map(_name_of, _parts(target)):
                    own.setdefault(name, []).append(value)
        values = {**outer, **own}
        for node in nodes:
            if isinstance(node, _SCOPES):
                parameters = {item.arg for item in ast.walk(node.args) if isinstance(item, ast.arg)}
                self.visit(node, {name: given for name, given in values.items() if name not in parameters})
            elif isinstance(node, ast.Call) and not _name_of(node.func).rpartition(".")[2].startswith("assert"):
                given: list[tuple[int | str, ast.AST]] = [*enumerate(node.args)]
                given += [(keyword.arg, keyword.value) for keyword in node.keywords if keyword.arg]
                found = (("*" if type(arg) is ast.Starred else at, self.sites_of(arg, values)) for at, arg in given)
                self.origins[node] = tuple(entry for entry in found if entry[1])

    def sites_of(self, argument: ast.AST, values: dict[str, list[ast.AST]]) -> tuple[int, ...]:
        found, pending, seen = [], [argument], set()
        for node in pending:
            name = _name_of(node)
            if name in values and name not in seen:
                seen.add(name)
                pending += values[name][:MAX_ORIGINS]
            if isinstance(node, ast.Call) and _name_of(node.func) in _PASSING_ON:
                pending += node.args[:1]
            elif isinstance(node, (ast.Call, ast.Attribute)):
                found.append(node)
            elif isinstance(node, (ast.Subscript, ast.Starred, ast.Await, ast.NamedExpr)):
                pending.append(node.value)
            elif isinstance(node, (ast.List, ast.Tuple, ast.Set)):
                pending += node.elts
            elif isinstance(node, ast.Dict):
                pending += node.values
            elif isinstance(node, (ast.ListComp, ast.GeneratorExp, ast.SetComp)):
                pending.append(node.elt)
        for node in found[:MAX_ORIGINS]:
            self.sites[node] = crc32(f"{self.name}:{node.end_lineno}:{node.end_col_offset}".encode(errors="replace"))
        return tuple(self.sites[node] for node in found[:MAX_ORIGINS])


def _assignments(node: ast.AST) -> list[tuple[ast.AST, ast.AST]]:
    if isinstance(node, ast.Assign):
        return [(target, node.value) for target in node.targets]
    if isinstance(node, (ast.AnnAssign, ast.NamedExpr)) and node.value:
        return [(node.target, node.value)]
    return [(node.target, node.iter)] if isinstance(node, (ast.For, ast.comprehension)) else []


def _parts(target: ast.AST) -> list[ast.AST]:
    if isinstance(target, (ast.Tuple, ast.List)):
        return [part for item in target.elts for part in _parts(item)]
    return [target] if _name_of(target) else []


def _name_of(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_name_of(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
