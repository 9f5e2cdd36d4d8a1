"""A digest of each function's text, which stays the same when only its layout changes."""

import hashlib
import re
from collections.abc import Iterator

from tree_sitter import Node

from workbench.syntax.builder import text_of
from workbench.syntax.files import SourceFile
from workbench.syntax.outline import Program, Scope
from workbench.syntax.python import is_docstring, parse_python

OUTSIDE = "<module>"  # The name for the code outside functions.
_WITHOUT_MEANING = frozenset({"type", "type_parameter", "->", "string_end", "pass_statement"})
_IMPORTS = frozenset({"import_statement", "import_from_statement", "future_import_statement"})
_LAYOUT = re.compile(rb"[\s;,'\"]")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def python_digests(file: SourceFile) -> dict[str, str]:
    """By qualified name, for the outermost functions. Comments, docstrings and annotations do not count."""
    tokens: dict[str, list[str]] = {OUTSIDE: []}
    pending: list[tuple[Node, str, str]] = [(parse_python(file), OUTSIDE, "")]
    while pending:
        node, owner, classes = pending.pop()
        inner = node.child_by_field_name("definition") or node if node.type.endswith("_definition") else None
        if inner is not None and owner == OUTSIDE:
            name = classes + text_of(inner.child_by_field_name("name"))
            if inner.type == "function_definition":
                tokens.setdefault(owner := name, [])
            elif inner == node:
                classes = f"{name}."
        if _is_left_out(node) or (owner == OUTSIDE and node.type in _IMPORTS):
            continue
        if node.type == "string_content" or not node.child_count:
            tokens[owner].append(text_of(node).rstrip("'\"") if node.type == "string_start" else text_of(node))
            continue
        if node.type == "block" and owner != OUTSIDE:  # Its length shows where the indentation ends.
            tokens[owner].append(str(sum(not _is_left_out(item) for item in node.named_children)))
        pending += ((child, owner, classes) for child in reversed(node.children))
    return {name: _digest("\0".join(found).encode()) for name, found in tokens.items()}


def _is_left_out(node: Node) -> bool:
    if node.type == ":":
        return node.parent is None or node.parent.type != "slice"
    return node.is_extra or node.type in _WITHOUT_MEANING or is_docstring(node)


def javascript_digest(program: Program, scope: Scope) -> str:
    """Of a function, or of what a module has outside its functions. Comments count, so that one can answer a change."""
    data = program.files[scope.file].data
    if scope.header is not None:
        return _digest(_LAYOUT.sub(b"", data[slice(*program.statements[scope.header].span)]))
    return _digest(_LAYOUT.sub(b"", b"".join(_outside(program, scope.file))))


def _outside(program: Program, file: int) -> Iterator[bytes]:
    data, done = program.files[file].data, 0
    functions = (scope for scope in program.scopes if scope.file == file and scope.kind == "function")
    for start, end in sorted(program.statements[scope.header].span for scope in functions if scope.header is not None):
        yield data[done:start]
        done = max(done, end)
    yield data[done:]
