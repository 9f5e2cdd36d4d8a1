"""Which statements and branches a run reaches. resources/node/coverage.mjs is its counterpart."""

from __future__ import annotations

import ast
import builtins
from typing import Any

from workbench_child.recursion import raise_recursion_limit

_REACHED, _YES, _NO = "__wb_reached__", "__wb_yes__", "__wb_no__"
_ROUND = -1  # Counts towards the budget, and is no branch.
UNLIMITED = 1 << 60


class Stopped(BaseException):
    """Ends a generated call. SOURCE may catch it, so whoever raises it also notes why."""


class Coverage:
    """Statements have the workbench's numbers. A condition gets the next two: for true, and for false."""

    def __init__(self, job: dict[str, Any]) -> None:
        self.sites, self.first = job["coverage"]["sites"], job["coverage"]["statements"]
        self.conditions: list[list[int]] = []  # The file and line of each.
        self.numbers: dict[tuple[int, ...], int] = {}
        self.counts: dict[int, int] = {}
        self.left = UNLIMITED
        self.known: set[tuple[int, int]] = set()
        vars(builtins).update({_REACHED: self.counts, _YES: self.yes, _NO: self.no})
        # In the order of the files, so that the numbers do not depend on what is imported.
        for number, path in enumerate(job["files"]):
            with open(path, "rb") as file, raise_recursion_limit():
                self.add_probes(ast.parse(file.read(), path), number)

    def yes(self, number: int) -> bool:
        self.left -= 1
        if self.left < 0:
            raise Stopped
        self.counts[number] = self.counts.get(number, 0) + 1
        return True

    def no(self, number: int) -> bool:
        return not self.yes(number)

    def reached(self) -> list[int]:
        return [number for number in self.counts if number != _ROUND]

    def is_news(self) -> bool:
        """Whether something was reached for the first time, or a number of times of another order."""
        size = len(self.known)
        self.known.update(zip(self.counts, map(int.bit_length, self.counts.values())))
        return len(self.known) > size

    def add_probes(self, tree: ast.AST, file: int) -> None:
        for node in list(ast.walk(tree)):
            if isinstance(node, (ast.If, ast.While, ast.IfExp)):
                node.test = self.condition(node.test, file)
            elif isinstance(node, ast.comprehension):
                node.ifs = [_call(_YES, _ROUND), *(self.condition(test, file) for test in node.ifs)]
            for name in ("body", "orelse", "finalbody"):
                if isinstance(block := getattr(node, name, None), list):
                    block[:] = [made for statement in block for made in self.counted(statement, file)]
            if isinstance(node, (ast.For, ast.While)):
                node.body.insert(0, ast.Expr(_call(_YES, _ROUND)))
        ast.fix_missing_locations(tree)

    def counted(self, statement: ast.stmt, file: int) -> list[ast.stmt]:
        site = self.sites[file].get(f"{statement.lineno}:{statement.col_offset}", {})
        if "count" not in site:
            return [statement]
        place = ast.Subscript(ast.Name(_REACHED, ast.Load()), ast.Constant(site["count"]), ast.Store())
        return [ast.copy_location(ast.Assign([place], ast.Constant(1)), statement), statement]

    def condition(self, test: ast.expr, file: int) -> ast.expr:
        if isinstance(test, ast.BoolOp):
            test.values = [self.condition(value, file) for value in test.values]
        elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            test.operand = self.condition(test.operand, file)
        elif not isinstance(test, ast.Constant):
            place = file, test.lineno, test.col_offset, test.end_lineno or 0, test.end_col_offset or 0
            if place not in self.numbers:
                self.numbers[place] = self.first + 2 * len(self.conditions)
                self.conditions.append([file, test.lineno])
            number = self.numbers[place]
            return ast.copy_location(ast.IfExp(test, _call(_YES, number), _call(_NO, number + 1)), test)
        return test


def _call(name: str, number: int) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), [ast.Constant(number)], [])
