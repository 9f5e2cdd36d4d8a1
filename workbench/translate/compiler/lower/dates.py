"""A function that takes dates needs `datetime` loaded to read a caller's Date, even if it names nothing from there."""

import ast
from collections.abc import Mapping

from workbench.translate.compiler.expected import DATES, Samples, of_annotation, of_values
from workbench.translate.compiler.lower.reach import Lowering
from workbench.translate.compiler.tree import Variable


def reach_dates(lowering: Lowering, samples: Mapping[str, Samples]) -> None:
    program = lowering.program
    given = {
        key.replace(":", ".").rpartition(".")[2]
        for key, seen in samples.items()
        if any(form.kind in DATES for values in seen.arguments.values() for form in of_values(values))
    }

    def takes_dates(node: ast.AST) -> bool:
        if isinstance(node, ast.arg):
            return any(form.kind in DATES for form in of_annotation(node.annotation))
        return isinstance(node, ast.FunctionDef) and node.name in given

    for module in (each for each in program.sources if any(map(takes_dates, ast.walk(each.tree)))):
        namespace = program.namespace("datetime")
        if namespace and isinstance(found := program.member(namespace, "datetime"), Variable):
            lowering.reach(found)
            module.imported[found.module] = None
