"""Plural rules without `exec`, and a folder of catalogues that does not depend on where Python was installed."""

import operator
import re

_default_localedir = "/usr/share/locale"

# C's binary operators, the loosest first.
_LEVELS = [
    {"||": lambda a, b: a or b},
    {"&&": lambda a, b: a and b},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.floordiv, "%": operator.mod},
]


def _expect(tokens, wanted):
    if tokens.pop(0) != wanted:
        raise ValueError("unexpected token in plural form")


def _read_choice(tokens):
    test = _read_operation(tokens, 0)
    if tokens[0] != "?":
        return test
    _expect(tokens, "?")
    first = _read_choice(tokens)
    _expect(tokens, ":")
    second = _read_choice(tokens)
    return lambda n: first(n) if test(n) else second(n)


def _applied(operation, left, right):
    return lambda n: operation(left(n), right(n))


def _read_operation(tokens, level):
    if level == len(_LEVELS):
        return _read_operand(tokens)
    result = _read_operation(tokens, level + 1)
    while tokens[0] in _LEVELS[level]:
        result = _applied(_LEVELS[level][tokens.pop(0)], result, _read_operation(tokens, level + 1))
    return result


def _read_operand(tokens):
    token = tokens.pop(0)
    if token == "!":
        operand = _read_operand(tokens)
        return lambda n: not operand(n)
    if token == "(":
        inner = _read_choice(tokens)
        _expect(tokens, ")")
        return inner
    if token != "n" and not token.isdecimal():
        raise ValueError(f"unexpected token in plural form: {token}")
    return lambda n: n if token == "n" else int(token)


def c2py(plural):
    tokens = [*re.findall(r"\d+|[<>=!]=|&&|\|\||\S", plural), ""]
    rule = _read_choice(tokens)
    _expect(tokens, "")
    return lambda n: int(rule(n))
