"""Python as a model is shown it."""

import re

from tree_sitter import Node

from workbench.syntax.builder import text_of
from workbench.syntax.files import SourceFile
from workbench.syntax.python import parse_python


def without_annotations(file: SourceFile) -> str:
    """Given annotations, small models write TypeScript."""
    cuts: list[tuple[int, int, bytes]] = []
    pending = [parse_python(file)]
    while pending:
        node = pending.pop()
        pending += node.children
        if node.type in ("import_statement", "import_from_statement", "future_import_statement"):
            if node.start_point[1] == 0 and re.match(r"(from|import) (typing|__future__)\b", text_of(node)):
                cuts.append((node.start_byte, node.end_byte + 1, b""))
        elif (annotation := node.child_by_field_name("type") or node.child_by_field_name("return_type")) is not None:
            cuts.append(_cut(node, annotation))
    data, limit = file.data, len(file.data) + 1
    for start, end, filler in sorted(cuts, reverse=True):
        if end <= limit:
            data, limit = data[:start] + filler + data[end:], start
    return data.decode().strip("\n")


def _cut(owner: Node, annotation: Node) -> tuple[int, int, bytes]:
    mark = annotation.prev_sibling or annotation
    start = (mark.prev_sibling or mark).end_byte
    declares_only = owner.type == "assignment" and owner.child_by_field_name("right") is None
    return start, annotation.end_byte, b" = None" if declares_only else b""  # A dataclass's field must stay in sight.
