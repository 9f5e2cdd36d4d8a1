"""Placing a call's arguments as the JavaScript function takes them."""

import re

from workbench.translate.compiler.printing.words import INHERITED
from workbench.translate.compiler.tree import (
    Const,
    Entry,
    Expression,
    Function,
    Object,
    Op,
    Parameter,
    Spread,
    Var,
    is_op,
    undefined,
)


def parameters_from(signature: str) -> list[Parameter]:
    """Of a function of the run time, from text such as `x, /, *, key=`."""
    parameters: list[Parameter] = []
    kind = "positional"
    for part in re.findall(r"[^,\s]+", signature):
        name = re.sub(r"^\*+|=.*", "", part)
        if part == "/":
            for each in parameters:
                each.kind = "positional-only"
        elif part.startswith("*"):
            kind = "keyword"
            parameters += (
                [Parameter(Const(name), "double-star" if part[1:2] == "*" else "star", None, name)] if name else []
            )
        else:
            parameters.append(Parameter(Const(name), kind, undefined() if "=" in part else None, name))  # type: ignore[arg-type]
    return parameters


def has_keywords(arguments: list[Expression]) -> bool:
    last = arguments[-1] if arguments else None
    return is_op(last.value if isinstance(last, Spread) else last, "keywords", "mergeKeywords")


def _is_inert(value: Expression) -> bool:
    return isinstance(value, (Const, Var, Function))


def placed(parameters: list[Parameter], arguments: list[Expression]) -> list[Expression] | None:
    """None unless the call is sure to fit, and can be written so that its arguments are evaluated in order."""
    named: list[Entry] = []
    if has_keywords(arguments):
        *arguments, last = arguments
        if not isinstance(last, Op) or not isinstance(last.arguments[0], Object):
            return None
        named = [each for each in last.arguments[0].entries if isinstance(each, Entry)]
    positional = [each for each in parameters if each.kind.startswith("positional")]
    kinds = {each.kind for each in parameters}
    if any(each.kind == "keyword" and each.name in INHERITED for each in parameters):
        return None
    spread = next((at for at, each in enumerate(arguments) if isinstance(each, Spread)), None)
    is_too_long = len(arguments) > len(positional) or spread is not None
    if (is_too_long and "star" not in kinds) or (spread is not None and spread < len(positional)):
        return None
    slots: list[Expression | None] = [*arguments, *[None] * (len(positional) - len(arguments))]
    options: list[Entry] = []
    for entry in named:
        found = next(
            (each for each in parameters if each.name == entry.key and each.kind in ("positional", "keyword")), None
        )
        if found and found.kind == "positional":
            if slots[positional.index(found)] is not None:
                return None
            slots[positional.index(found)] = entry.value
        elif found or "double-star" in kinds:
            options.append(Entry(found or entry.key, entry.value))
        else:
            return None
    given = [*(each for each, slot in zip(positional, slots, strict=False) if slot), *(each.key for each in options)]
    if any(not each.default and each not in given for each in parameters if "star" not in each.kind):
        return None
    before, after = (
        [each.value for each in named],
        [*filter(None, slots[len(arguments) :]), *(each.value for each in options)],
    )
    if before != after and sum(not _is_inert(each) for each in before) > 1:
        return None
    if options:
        listed = Object(list(options))
        slots.append(Op("keywords", [listed]) if "star" in kinds else listed)
    while slots and slots[-1] is None:
        slots.pop()
    return [each or undefined() for each in slots]


def placed_alike(functions: list[list[Parameter]], arguments: list[Expression]) -> list[Expression] | None:
    """For a call that may reach any of several functions."""
    if has_keywords(arguments):
        shapes = {tuple((each.name, each.kind) for each in parameters) for parameters in functions}
        if len(shapes) != 1 or (len(functions) > 1 and any(each.kind == "keyword" for each in functions[0])):
            return None
    found = [placed(each, arguments) for each in functions]
    return found[0] if found and None not in found else None
