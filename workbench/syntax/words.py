"""Tokens reduced to words that mean the same in Python and JavaScript."""

import re
from functools import cache

STRINGS = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|//.*""")  # And comments.
_SYNONYMS = {
    "&&": "and", "||": "or", "!": "not", "===": "==", "!==": "!=", "is": "==", "is not": "!=", "//": "floor",
    "//=": "floor", "++": "+=", "--": "-=", "?": "if", "of": "in", "not in": "in", "includes": "in", "has": "in",
    "hasownproperty": "in", "hasown": "in", "elif": "if", "while": "for", "foreach": "for", "length": "len",
    "size": "len", "push": "append", "shift": "popleft", "unshift": "appendleft", "null": "none",
    "undefined": "none", "infinity": "inf", "maxvalue": "inf", "maxsafeinteger": "inf", "maxsize": "inf",
    "sorted": "sort", "reversed": "reverse", "parseint": "int", "trunc": "int", "parsefloat": "float",
    "string": "str", "tostring": "str", "charcodeat": "ord", "codepointat": "ord", "fromcharcode": "chr",
    "fromcodepoint": "chr", "tolowercase": "lower", "touppercase": "upper", "trim": "strip", "trimend": "rstrip",
    "trimstart": "lstrip", "indexof": "index", "find": "index", "entries": "items", "replaceall": "replace",
    "log": "print", "write": "print", "throw": "raise", "catch": "except", "constructor": "init", "pow": "**",
    "reduce": "sum", "every": "all", "some": "any", "instanceof": "isinstance", "typeof": "isinstance",
    "tofixed": "round", "switch": "match", "=>": "lambda", "delete": "del",
}  # fmt: skip
_NOISE = frozenset(
    {"let", "var", "const", "new", "self", "this", "math", "console", "function", "def", "export", "static", "async"}
    | {"array", "object", "process", "stdout", "range", "pass", "extends", "default", ""}
    | {"(", ")", "{", "}", "]", ",", ";", ":", ".", "?.", "->", "...", "${", "`", "'", '"', "@"}
)
_TEXT_WORD = re.compile(r"\w+")
MAX_TEXT_WORDS = 12


@cache
def plain_name(name: str) -> str:
    """A name without its spelling convention, so that `roll_dice`, `rollDice` and `#rollDice` are equal."""
    return name.replace("_", "").replace("#", "").replace("$", "").lower() or name


@cache
def word(token: str) -> str | None:
    """The shared word for a token, or None for one that says nothing."""
    if token[:1].isdigit():
        return token.lower().replace("_", "").removesuffix("n").removesuffix(".0")
    plain = plain_name(token)
    return None if plain in _NOISE else _SYNONYMS.get(plain, plain)


def text_words(text: str) -> list[str]:
    """The words of a string literal's content."""
    return ["'" + part for part in _TEXT_WORD.findall(text)[:MAX_TEXT_WORDS] or [text.strip()[:8]]]
