"""TypeScript as the JavaScript that it runs as. Types become spaces, so every line and offset stays where it is."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from tree_sitter import Node, Parser, Query, QueryCursor

from workbench.errors import InputError
from workbench.syntax.erasure.buffer import SourceBuffer
from workbench.syntax.erasure.elision import elide_type_specifiers
from workbench.syntax.erasure.lowering import Addition, lower_syntax
from workbench.syntax.erasure.stripping import TYPE_STRIPPER, StripFailure
from workbench.syntax.files import SourceFile
from workbench.syntax.grammars import javascript_language, typescript_language

TYPESCRIPT_SUFFIXES = (".ts", ".mts")
_GAP = re.compile(r"""(["'`/].*["'`/])|(?<=\S)(?:( +(?=[),;]))| {2,})""")  # What may be a string or a pattern stays.


@dataclass(frozen=True)
class Erased:
    data: bytes  # JavaScript, as long as the file.
    additions: tuple[Addition, ...] = ()
    syntax_error: StripFailure | None = None  # If set, `data` has only an invalid token, on the line of the error.


def is_typescript(path: Path) -> bool:
    return path.suffix in TYPESCRIPT_SUFFIXES


def parse_typescript(file: SourceFile) -> Node:
    return Parser(typescript_language()).parse(file.data).root_node


def erased(file: SourceFile) -> Erased:
    return _erase_types(file) if is_typescript(file.path) else Erased(file.data)


def without_gaps(file: SourceFile, edited: str) -> str:
    """An edit that was made from the erased text, without the spaces that stand for types in its new lines."""
    if not is_typescript(file.path):
        return edited
    kept = set(file.lines)
    return "\n".join(row if row in kept else _GAP.sub(_closed, row) for row in edited.split("\n"))


def _closed(found: re.Match[str]) -> str:
    return found[1] or ("" if found[2] else " ")


@cache
def _compile_query() -> Query:
    return Query(javascript_language(), "[(identifier) (shorthand_property_identifier)] @name (decorator) @decorator")


@lru_cache(maxsize=512)
def _erase_types(file: SourceFile) -> Erased:
    stripped = TYPE_STRIPPER.strip_types(file.path, file.text)
    additions: tuple[Addition, ...] = ()
    if isinstance(stripped, StripFailure):
        if not stripped.is_unsupported:
            return Erased(_mark_line_invalid(file, stripped.line), syntax_error=stripped)
        lowered, additions = lower_syntax(parse_typescript(file), file.data)
        stripped = TYPE_STRIPPER.strip_types(file.path, lowered)
    if isinstance(stripped, StripFailure):
        raise _create_refusal(file, stripped.line, stripped.message)
    root = Parser(javascript_language()).parse(stripped).root_node
    captures = QueryCursor(_compile_query()).captures(root)
    if decorators := captures.get("decorator"):
        raise _create_refusal(file, min(node.start_point[0] for node in decorators) + 1, "Node has no decorators")
    return Erased(elide_type_specifiers(root, captures.get("name", []), file.data, stripped), additions)


def _mark_line_invalid(file: SourceFile, line: int) -> bytes:
    """Return blank text that every JavaScript parser rejects at `line`, or at the last nonblank line before it."""
    buffer = SourceBuffer(file.data)
    buffer.blank_range(0, len(buffer))
    buffer.overwrite_at(max(len("\n".join(file.lines[:line]).rstrip().encode()) - 1, 0), b"#")
    return bytes(buffer)


def _create_refusal(file: SourceFile, line: int, reason: str) -> InputError:
    return InputError(
        f"{file.path}, line {line}, needs a TypeScript compiler ({reason}). Rewrite it, or give the compiled files."
    )
