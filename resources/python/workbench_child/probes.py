"""Puts counters and tracepoints into a module's syntax tree. Statements are known by `line:column`."""

from __future__ import annotations

import ast
from typing import Any

# Both live in builtins, so that they show in no namespace of the user's.
TRACER, HITS = "__wb__", "__wb_hits__"
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def _statements(text: str, at: ast.AST) -> list[ast.stmt]:
    made = ast.parse(text).body
    for statement in made:
        for node in ast.walk(statement):
            ast.copy_location(node, at)
    return made


def _step(point: int, at: ast.AST) -> list[ast.stmt]:
    return _statements(f"if {TRACER}.on: {TRACER}.step({point})", at)


def _mark(point: int, at: ast.AST) -> list[ast.stmt]:
    """A tracepoint that is also counted, so that a window of a long run can be found again."""
    return _statements(f"{TRACER}.left -= 1\nif {TRACER}.left <= 0: {TRACER}.mark({point})", at)


def _giving(point: int, value: ast.expr | None, at: ast.AST) -> ast.expr:
    statement = _statements(f"{TRACER}.give({point}, None)", at)[0]
    assert isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call)
    if value is not None:
        statement.value.args[1] = value
    return statement.value


def add_probes(node: ast.AST, sites: dict[str, dict[str, Any]]) -> None:
    for name in ("body", "orelse", "finalbody"):
        block = getattr(node, name, None)
        if isinstance(block, list):
            setattr(node, name, [made for statement in block for made in _with_probes(statement, sites)])
    for clause in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        add_probes(clause, sites)


def _with_probes(node: ast.stmt, sites: dict[str, dict[str, Any]]) -> list[ast.stmt]:
    add_probes(node, sites)
    site = sites.get(f"{node.lineno}:{node.col_offset}")
    if not site:
        return [node]
    before: list[ast.stmt] = []
    if "before" in site:
        before += _step(site["before"], node)
    if "count" in site:
        before += _statements(f"{HITS}[{site['count']}] += 1", node)
    if "ran" in site:
        before += _statements(f"{TRACER}.ran[{site['ran']}] = None", node)
    if "iteration" in site and isinstance(node, (ast.For, ast.AsyncFor, ast.While)):
        node.body[:0] = _mark(site["iteration"], node)
    if "give" in site:
        giver = node.value if isinstance(node, ast.Expr) else node
        if isinstance(giver, (ast.Return, ast.Yield)):
            giver.value = _giving(site["give"], giver.value, node)
    if isinstance(node, _DEFINITIONS):
        _add_to_function(node, site)
    return [*before, node, *(_step(site["after"], node) if "after" in site else [])]


def _add_to_function(node: ast.FunctionDef | ast.AsyncFunctionDef, site: dict[str, Any]) -> None:
    start = int(ast.get_docstring(node, clean=False) is not None)
    if "entered" in site:
        number = site["entered"]
        node.body[start:start] = _statements(f"if not {HITS}[{number}]: {TRACER}.enter({number})", node)
    if "entry" in site:
        node.body[start:start] = _mark(site["entry"], node)
    if "exit" in site:
        node.body.append(ast.copy_location(ast.Expr(_giving(site["exit"], None, node)), node))
