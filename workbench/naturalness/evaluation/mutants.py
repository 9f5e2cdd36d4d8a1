"""UnnaturalCode's eleven kinds of random edit."""

import string
from dataclasses import dataclass
from random import Random

from workbench.naturalness.lexing.tokens import DEDENT, INDENT, LAYOUT, NAMES, NEWLINE, NUMBER, STRING, Edit, Lexed

KINDS = (
    "DeleteToken", "InsertToken", "ReplaceToken", "DeleteDigit", "InsertDigit", "DeleteSymbol", "InsertSymbol",
    "DeleteLetter", "InsertLetter", "Dedent", "Indent",
)  # fmt: skip
TOKEN_TYPES = ("NAME", "OP", "NEWLINE", "STRING", "INDENT", "DEDENT", "NUMBER")
_CHARACTERS = {"Digit": string.digits, "Symbol": string.punctuation, "Letter": string.ascii_letters}
_WIDTHS = (1, 4)  # Of a change of indentation: a space, or a level.


@dataclass(frozen=True)
class Mutation:
    kind: str
    edit: Edit
    line: int
    token_type: str | None = None  # For the three kinds that edit a token: of the one deleted, or else of the new one.


def mutate(lexed: Lexed, kind: str, random: Random) -> Mutation | None:
    """None if this draw changes nothing, or the text has no place for the kind. Comments and strings are not spared."""
    token_type = None
    if kind.endswith("Token"):
        edit, token_type = _edit_token(lexed, kind, random)
    elif kind in ("Indent", "Dedent"):
        edit = _shift(lexed, random.randrange(len(lexed.line_starts)) + 1, random.choice(_WIDTHS), kind == "Indent")
    elif kind.startswith("Insert"):
        at = random.randint(0, len(lexed.text))
        edit = Edit(at, at, random.choice(_CHARACTERS[kind.removeprefix("Insert")]))
    else:
        wanted = _CHARACTERS[kind.removeprefix("Delete")]
        at = random.choice([at for at, letter in enumerate(lexed.text) if letter in wanted] or [len(lexed.text)])
        edit = Edit(at, at + 1, "")
    if lexed.text[edit.start : edit.end] == edit.replacement:
        return None
    return Mutation(kind, edit, lexed.line_at(edit.start), token_type)


def _shift(lexed: Lexed, line: int, width: int, inwards: bool) -> Edit:
    start, end = lexed.line_span(line)
    content = lexed.text[start:end]
    if inwards:
        return Edit(start, start, " " * width if content.strip() else "")
    return Edit(start, start + min(width, len(content) - len(content.lstrip())), "")


def _token_type(lexed: Lexed, index: int) -> str:
    word, shape = lexed.words[index], lexed.shapes[index]
    if shape in (NUMBER, STRING) or word in LAYOUT:
        return shape.strip("<>").upper()
    return "NAME" if shape in NAMES or word in lexed.language.keywords else "OP"


def _edit_token(lexed: Lexed, kind: str, random: Random) -> tuple[Edit, str]:
    place, copied = random.randrange(len(lexed.tokens)), random.randrange(len(lexed.tokens))
    word, start, end = lexed.tokens[place]
    line, text = lexed.line_at(start), lexed.text
    content = text[slice(*lexed.line_span(line))]
    margin = content[: len(content) - len(content.lstrip())]
    if kind == "DeleteToken":
        if word == NEWLINE:
            rest = text[lexed.line_span(line)[1] :]
            edit = Edit(start, len(text) - len(rest.lstrip()), " ")
        else:
            edit = _shift(lexed, line, 4, word == DEDENT) if word in LAYOUT else Edit(start, end, "")
        return edit, _token_type(lexed, place)
    new = lexed.words[copied]
    if new in (INDENT, DEDENT):  # A token of layout can only be written as a change of layout.
        return _shift(lexed, line, 4, new == INDENT), _token_type(lexed, copied)
    written = f"\n{margin}" if new == NEWLINE else lexed.spelling(copied)
    if kind == "ReplaceToken" and end > start:
        return Edit(start, end, written), _token_type(lexed, copied)
    spaced = written if new == NEWLINE else f" {written}" if word == NEWLINE else f"{written} "
    return Edit(start, start, spaced), _token_type(lexed, copied)
