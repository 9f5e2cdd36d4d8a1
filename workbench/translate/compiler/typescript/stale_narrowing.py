"""Casts for the reads that `tsc` narrows to a literal or to null, although a call may have changed the value since."""

from workbench.translate.compiler.inference.lattice import get_type
from workbench.translate.compiler.traversal import blocks_of, can_complete, children
from workbench.translate.compiler.tree import (
    Assign,
    Binary,
    Builtin,
    Cast,
    ClassDef,
    Conditional,
    Const,
    Expression,
    Function,
    If,
    Member,
    Node,
    Statement,
    Unary,
    Var,
    Variable,
    While,
)

Path = tuple[object, ...]  # A variable or `this`, and then the names of members.
Literals = dict[Path, frozenset[object]]  # The only values that `tsc` believes each path can have.


def _get_path(node: Expression) -> Path | None:
    if isinstance(node, Member):
        return (*owner, node.name) if (owner := _get_path(node.owner)) else None
    return (node.variable,) if isinstance(node, Var) else (node.name,) if isinstance(node, Builtin) else None


def _get_literal(node: Expression) -> object:
    """Return the value of a constant or of a StrEnum's member, or else `...`."""
    match node:
        case Const(value):
            return value
        case Member(Var(Variable(constant=ClassDef(string_members=members))), name) if name in members:
            return members[name]
    return ...


def _find_literals(test: Expression, *, outcome: bool) -> Literals:
    """Return what `test` may narrow where it has `outcome`."""
    match test:
        case Unary("!", operand):
            return _find_literals(operand, outcome=not outcome)
        case Binary("&&" | "||", left, right):
            first, second = _find_literals(left, outcome=outcome), _find_literals(right, outcome=outcome)
            return first | {path: values | first.get(path, frozenset()) for path, values in second.items()}
        case Binary("===" | "!==" as operator, left, right) if (operator == "===") == outcome:
            value = _get_literal(right)
            return {path: frozenset({value})} if value is not ... and (path := _get_path(left)) else {}
    return {path: frozenset({None})} if not outcome and (path := _get_path(test)) else {}


def _visit_block(body: list[Statement], literals: Literals) -> None:
    literals = dict(literals)
    for statement in body:
        _visit(statement, literals)


def _visit_branches(test: Expression, if_true: list[Statement], if_false: list[Statement], literals: Literals) -> None:
    outcomes = {outcome: _find_literals(test, outcome=outcome) for outcome in (True, False)}
    _visit(test, literals)
    for outcome, body in ((True, if_true), (False, if_false)):
        _visit_block(body, literals | outcomes[outcome])
    for outcome, body in ((True, if_true), (False, if_false)):
        literals |= {} if can_complete(body) else outcomes[not outcome]


def _visit_test(test: Expression, if_true: Expression | None, if_false: Expression | None, literals: Literals) -> None:
    outcomes = [(branch, _find_literals(test, outcome=branch is if_true)) for branch in (if_true, if_false) if branch]
    _visit(test, literals)
    for branch, narrowed in outcomes:
        _visit(branch, literals | narrowed)


def _visit(node: Node, literals: Literals) -> None:
    """`literals` is updated to what holds after `node`."""
    match node:
        case If(test, body, otherwise):
            _visit_branches(test, body, otherwise, literals)
        case While(test, body):
            after = _find_literals(test, outcome=False)
            _visit_branches(test, body, [], literals)
            literals |= after
        case Conditional(test, then, otherwise):
            _visit_test(test, then, otherwise, literals)
        case Binary("&&" | "||" as operator, left, right):
            _visit_test(left, right if operator == "&&" else None, right if operator == "||" else None, literals)
        case Assign(target, value):
            _visit(value, literals)
            if path := _get_path(target):
                literals.pop(path, None)
                is_null = isinstance(target, Member) and get_type(value).is_only("none")
                literals |= {path: frozenset({None})} if is_null else {}
                if isinstance(value, Member) and (member := _get_literal(value)) is not ...:
                    literals[path] = frozenset({member})
        case Member(owner):
            value_type = get_type(node)
            is_stale = literals.get(_get_path(node) or ()) == frozenset({None})
            _visit(owner, literals)
            if is_stale and value_type.exclude("none") and not value_type.is_dynamic:
                node.owner = Cast(owner)
        case _:
            _visit_other(node, literals)


def _visit_other(node: Node, literals: Literals) -> None:
    if isinstance(node, Binary) and node.operator in ("===", "!=="):
        values = literals.get(_get_path(node.left) or (), frozenset()) - {None}
        if values and _get_literal(node.right) not in (None, ..., *values):
            node.left = Cast(node.left)
    for child in children(node):
        if not isinstance(child, Statement):
            _visit(child, literals)
    for body in blocks_of(node):
        _visit_block(body, {} if isinstance(node, Function) and not node.is_arrow else literals)


def cast_stale_reads(body: list[Statement]) -> None:
    _visit_block(body, {})
