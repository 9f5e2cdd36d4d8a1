"""Python's plain values as JavaScript literals, for examples and tests."""

import math

from workbench.translate.compiler.printing import words


class NoLiteralError(Exception):
    """The value has no literal that means the same."""


def literal_of(value: object, *, is_given: bool) -> str:
    """What `is_given` to a function must not be a tuple or a whole float, which would arrive as a list or an int."""
    match value:
        case float() if not math.isfinite(value) or (is_given and value.is_integer()):
            raise NoLiteralError
        case None | bool() | int() | float() | str():
            return words.literal(value)
        case list() | tuple() if isinstance(value, list) or not is_given:
            return f"[{', '.join(literal_of(each, is_given=is_given) for each in value)}]"
        case dict() if all(isinstance(key, str) and not key.isdecimal() for key in value):
            entries = (
                f"{words.property_key(key)}: {literal_of(each, is_given=is_given)}" for key, each in value.items()
            )
            return f"{{ {', '.join(entries)} }}" if value else "{}"
    raise NoLiteralError
