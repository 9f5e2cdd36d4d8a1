"""Keeping a module loadable where some of its top level has no rule, and saying where libraries may lack one."""

import ast

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.lower.effects import changed_names
from workbench.translate.compiler.lower.expressions import is_main_test
from workbench.translate.compiler.lower.reach import Lowering
from workbench.translate.compiler.traversal import children, targets_in, walk
from workbench.translate.compiler.tree import (
    Assign,
    ClassDef,
    Const,
    ForOf,
    Function,
    Node,
    Op,
    Statement,
    Try,
    Var,
    Variable,
    assigning,
    is_op,
)


def _run_at_load(node: Node) -> list[Node]:
    """The nodes that run with the statement: those of class bodies and callbacks too, but not of definitions."""
    found, waiting = [], [node]
    while waiting:
        found.append(each := waiting.pop())
        if not isinstance(each, Function) or each.origin is None:
            waiting += children(each)
    return found


def _assigned(nodes: list[Node]) -> list[Variable]:
    patterns = (each.target for each in nodes if isinstance(each, (Assign, ForOf)))
    found = (target.variable for pattern in patterns for target, _ in targets_in(pattern))
    return list(dict.fromkeys(each for each in found if each.is_global or each.owner is None))


def _changed(module: Module, statement: Statement) -> list[Variable]:
    names = changed_names(statement.origin) if isinstance(statement.origin, ast.stmt) else ()
    own = (each for each in map(module.variables.get, names) if each and module.program.resolve(each) is each)
    return [each for each in own if not _is_definition(each)]


def recover_from_gaps(lowering: Lowering, modules: list[Module]) -> None:
    if not any(not gap.is_import for module in modules for gap in module.gaps):
        return
    gap_in: dict[Variable, str] = {}  # Using the variable may meet this gap.
    users: dict[Variable, list[Variable]] = {}
    for module in modules:
        for statement in module.body:
            nodes, assigned = list(walk(statement)), [*_assigned(_run_at_load(statement)), *_changed(module, statement)]
            for node in nodes:
                if isinstance(node, Var) and node.variable.is_global:
                    users.setdefault(node.variable, []).extend(assigned)
                elif isinstance(node, Op) and node.name == "untranslated" and isinstance(node.arguments[0], Const):
                    gap_in.update(dict.fromkeys(assigned, str(node.arguments[0].value)))
    _note_library_gaps(lowering, gap_in)
    # Most gaps of the standard library are in branches that never run, so SOURCE is not rewritten for those.
    own = [each for each in gap_in if each.module.kind in ("source", "installed") or not _is_definition(each)]
    for_source, for_others = _with_users(own, users), _with_users(list(gap_in), users)
    for module in modules:
        module.body = [
            _recovering(module, each, for_source if module.is_source else for_others) for each in module.body
        ]


def _with_users(waiting: list[Variable], users: dict[Variable, list[Variable]]) -> set[Variable]:
    affected = set(waiting)
    while waiting:
        more = set(users.get(waiting.pop(), ())) - affected
        affected |= more
        waiting += more
    return affected


def _is_definition(variable: Variable) -> bool:
    nodes = (each.node for each in variable.module.bindings.get(variable.name, ()))
    return all(isinstance(each, (ast.FunctionDef, ast.ClassDef)) for each in nodes)


def _note_library_gaps(lowering: Lowering, gap_in: dict[Variable, str]) -> None:
    for module, function, line, variable in lowering.library_uses:
        if module.is_source and variable in gap_in and variable.module.kind in ("standard", "library"):
            what = gap_in[variable].partition(": ")[2]
            text = f"{variable.module.name}.{variable.name} does not get to its use of {what}, which has no rule"
            module.assume(function, "library", line, text)


def _recovering(module: Module, statement: Statement, affected: set[Variable]) -> Statement:
    """If the statement meets a gap, what it would have assigned or changed throws on use instead.

    If no variable shows what it changes, the module does not load.
    """
    origin, nodes = statement.origin, _run_at_load(statement)
    assigned = _assigned(nodes)
    called = (each.arguments[0] for each in nodes if is_op(each, "call", "callMethod") and isinstance(each, Op))
    bases = (base for each in nodes if isinstance(each, ClassDef) for base in each.bases)
    definite = {*called, *bases}
    may_throw = any(
        is_op(each, "untranslated")
        or (
            isinstance(each, Var)
            and each.variable in affected
            and each.variable not in assigned
            and (each in definite or not _is_definition(each.variable))
        )
        for each in nodes
    )
    if not may_throw or (isinstance(origin, ast.If) and is_main_test(origin.test)):
        return statement
    error = Variable("error", module, is_temporary=True)
    handler: list[Statement] = [
        assigning(Var(each), Op("untranslatedValue", [Var(error)]))
        for each in dict.fromkeys([*assigned, *_changed(module, statement)])
    ]
    return Try([statement], Var(error), handler, origin=origin) if handler else statement
