"""Short texts that a regular expression is likely to match."""

import re
import warnings
from functools import lru_cache
from importlib import import_module
from random import Random
from typing import Any

_CATEGORIES = {"DIGIT": "0123456789", "SPACE": " \t\n", "WORD": "abzAZ09_"}
_ANY = "abcxyzABZ0159 _-.,:/*#<>[]()\"'\\"


@lru_cache(maxsize=2000)
def _parsed(pattern: str, flags: int) -> Any:
    with warnings.catch_warnings(action="ignore"):
        try:
            return import_module("re._parser").parse(pattern, flags & re.VERBOSE)
        except re.error, RecursionError, OverflowError:
            return []


def example_of(pattern: str, flags: int, chance: Random) -> str:
    """Lookarounds and conditions are not kept, and so it may not match."""
    groups: dict[int, str] = {}

    def text(nodes: Any) -> str:
        return "".join(part(str(kind), detail) for kind, detail in nodes)

    def part(kind: str, detail: Any) -> str:
        match kind:
            case "LITERAL":
                return chr(detail)
            case "ANY" | "NOT_LITERAL":
                return chance.choice(_ANY)
            case "IN" if str(detail[0][0]) == "NEGATE":
                named = {chr(code) for inner, code in detail if str(inner) == "LITERAL"}
                return chance.choice([each for each in _ANY if each not in named] or _ANY)
            case "IN":
                return text([chance.choice(detail)])
            case "RANGE":
                return chr(chance.randint(*detail))
            case "CATEGORY":
                return chance.choice(_CATEGORIES.get(str(detail).removeprefix("CATEGORY_"), _ANY))
            case "BRANCH":
                return text(chance.choice(detail[1]))
            case "SUBPATTERN":
                groups[detail[0]] = text(detail[3])
                return groups[detail[0]]
            case "ATOMIC_GROUP":
                return text(detail)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                count = min(detail[0] + chance.choice((0, 1, 1, 2)), detail[1], 100)
                return "".join(text(detail[2]) for _ in range(count))
            case "GROUPREF":
                return groups.get(detail, "")
        return ""

    return re.sub("[\ud800-\udfff]", "", text(_parsed(pattern, flags)))
