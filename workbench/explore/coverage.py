"""The statements and branches of both programs, numbered as the children count them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tree_sitter import Node

from workbench.execution.insertions import Insertions
from workbench.execution.probes import counting_sites
from workbench.pinpoint.strength import Branch, Counts, Reached
from workbench.pinpoint.verdict.coverage import unreached
from workbench.syntax.builder import children_of, text_of, walk
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.outline import Program

_BRANCHING = frozenset({"if_statement", "while_statement", "do_statement", "for_statement", "ternary_expression"})


@dataclass(frozen=True)
class Counters:
    """Each statement has the number of its id. After those, each condition has two: for true, and for false."""

    program: Program
    conditions: Sequence[Sequence[int]]  # The file and line of each.

    @property
    def statements(self) -> int:
        return len(self.program.statements)

    @property
    def size(self) -> int:
        return self.statements + 2 * len(self.conditions)

    def opposite(self, branch: int) -> int:
        return self.statements + ((branch - self.statements) ^ 1)

    def place(self, branch: int) -> Sequence[int]:
        return self.conditions[(branch - self.statements) // 2]

    def summary(self, by_tests: Collection[int], by_exploring: Collection[int]) -> Reached:
        program, either = self.program, {*by_tests, *by_exploring}
        lines = [sum(map(len, unreached(program, hits).values())) for hits in ((), by_tests, either)]
        branches = range(self.statements, self.size)
        missed = [branch for branch in branches if branch not in either]
        tested = sum(branch in by_tests for branch in branches)
        places = ((*self.place(branch), (branch - self.statements) % 2 == 0) for branch in missed)
        return Reached(
            Counts(lines[0], lines[0] - lines[1], lines[1] - lines[2]),
            Counts(len(branches), tested, len(branches) - tested - len(missed)),
            tuple(Branch(str(program.files[file].path), line, bool(outcome)) for file, line, outcome in sorted(places)),
        )


def python_coverage(source: Program) -> dict[str, Any]:
    """For the job of a Python child, which finds the conditions itself."""
    return {"sites": counting_sites(source), "statements": len(source.statements)}


def with_counters(target: Program) -> tuple[Counters, list[str]]:
    """And the text of each of the port's files, with probes."""
    insertions, conditions = Insertions(target.files), list[tuple[int, int]]()
    for statement in target.statements:
        if statement.runs and statement.file not in target.unparsed:
            probe = f"__wbc.at({statement.id})"
            opening, closing = (f"({probe},", ")") if statement.implicit else (f";{probe};", "")
            if statement.bare and not statement.implicit:
                opening, closing = "{" + opening, "}"
            insertions.wrap(statement.file, statement.span, opening, closing)
    for number, file in enumerate(target.files):
        for node in () if number in target.unparsed else walk(parse_javascript(file)):
            for leaf in _leaves(node.child_by_field_name("condition")) if node.type in _BRANCHING else ():
                counter = len(target.statements) + 2 * len(conditions)
                insertions.wrap(number, (leaf.start_byte, leaf.end_byte), f" __wbc.test({counter},(", "))")
                conditions.append((number, leaf.start_point[0] + 1))
    return Counters(target, conditions), insertions.texts()


def literals_of(target: Program) -> Iterator[int | str]:
    for file in target.files:
        for node in walk(parse_javascript(file)):
            if node.type == "string_fragment":
                yield text_of(node)
            elif node.type == "number" and text_of(node).isdecimal() and len(text_of(node)) < 30:
                yield int(text_of(node))


def _leaves(condition: Node | None) -> Iterator[Node]:
    """The parts that `&&`, `||` and `!` join."""
    waiting = [condition] if condition else []
    while waiting:
        node = waiting.pop()
        operator = text_of(node.child_by_field_name("operator"))
        if node.type in ("parenthesized_expression", "expression_statement") or operator in ("&&", "||", "!"):
            waiting += reversed(children_of(node))
        elif node.type not in ("true", "false", "number", "empty_statement", ";"):
            yield node
