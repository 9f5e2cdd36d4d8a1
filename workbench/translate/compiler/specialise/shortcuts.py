"""Common combinations of operations, as one that makes no value on the way."""

import re
from string import Formatter

from workbench.translate.compiler.specialise.facts import Facts
from workbench.translate.compiler.traversal import rewrite
from workbench.translate.compiler.tree import (
    Array,
    Builtin,
    Call,
    Const,
    Expression,
    ForOf,
    Member,
    Node,
    Op,
    Runtime,
    Spread,
    Template,
    Var,
    is_op,
)

_CONVERSIONS = {"s": "str", "r": "repr", "a": "ascii"}


def _is_read_only(node: Expression) -> bool:
    return isinstance(node, Const | Var | Builtin) or (isinstance(node, Member) and _is_read_only(node.owner))


def _may_interleave(values: list[Expression]) -> bool:
    """Python evaluates all values before it makes text of any, and a template takes them in turn."""
    return not any(isinstance(each, Spread) or is_op(each, "keywords") for each in values) and all(
        map(_is_read_only, values[1:])
    )


def _percent(text: str, given: Expression) -> Expression | None:
    """A single value may turn out to be a tuple, and so only a display of one will do."""
    parts = re.split(r"%(.?)", text, flags=re.DOTALL)
    marks = [each for each in parts[1::2] if each != "%"]
    if not isinstance(given, Op) or given.name != "tupleOf" or not _may_interleave(given.arguments):
        return None
    if len(marks) != len(given.arguments) or not all(each in _CONVERSIONS for each in marks):
        return None
    values = iter(given.arguments)
    pieces = (
        Const(each) if at % 2 == 0 or each == "%" else Op(_CONVERSIONS[each], [next(values)])
        for at, each in enumerate(parts)
    )
    return _template(list(pieces))


def _formatted(text: str, values: list[Expression]) -> Expression | None:
    try:
        fields = list(Formatter().parse(text))
    except ValueError:
        return None
    names = [name for _, name, _, _ in fields if name is not None]
    if names not in ([""] * len(values), list(map(str, range(len(values))))) or not _may_interleave(values):
        return None
    pieces: list[Expression] = []
    waiting = iter(values)
    for literal, name, spec, conversion in fields:
        if "{" in (spec or "") or (conversion and conversion not in _CONVERSIONS):
            return None
        pieces.append(Const(literal))
        if name is not None:
            value = Op(_CONVERSIONS[conversion], [next(waiting)]) if conversion else next(waiting)
            pieces.append(Op("format", [value, *([Const(spec)] if spec else [])]))
    return _template(pieces)


def _template(pieces: list[Expression]) -> Template:
    merged: list[Expression] = []
    for piece in pieces:
        if isinstance(piece, Const) and merged and isinstance(last := merged[-1], Const):
            merged[-1] = Const(f"{last.value}{piece.value}")  # Or `$` and `{` could meet unescaped.
        else:
            merged.append(piece)
    return Template(merged)


def _text(node: Node) -> Node:
    match node:
        case Op("mod", [Const(str(text)), given]):
            return _percent(text, given) or node
        case Op("callMethod", [Const(str(text)), Const("format"), *values]):
            return _formatted(text, values) or node
    return node


def templates(facts: Facts) -> None:
    """A constant format becomes a template literal."""
    for module in facts.modules:
        for statement in module.body:
            rewrite(statement, _text)


def _shortcut(node: Node) -> Node:
    match node:
        case Op("isinstance", [value, Op("tupleOf", [first, *others])]) if not isinstance(first, Spread):
            return Op("isinstance", [value, first, *others])
        case Op("callMethod", [Op("superOf", [cls, receiver]), name, *arguments]):
            return Op("callSuper", [cls, receiver, name, *arguments])
        case Op("any" | "all" as name, [Op("generate", arguments)]):
            return Op("some" if name == "any" else "every", arguments)
        case Op("list", [Op("generate", arguments)]):
            return Op("gather", arguments)
        case Op("tuple" | "sorted", [Op("generate") as items]):  # These take all items before they look at any.
            items.name = "gather"
        case Call(Runtime("join"), [Const(), Op("generate") as items]):
            items.name = "gather"
        case ForOf(Array([_, _]), Op("enumerate", [items])) if not isinstance(items, Spread):
            node.items = Op("numbered", [items])
    return node


def shortcuts(facts: Facts) -> None:
    for module in facts.modules:
        for statement in module.body:
            rewrite(statement, _shortcut)
