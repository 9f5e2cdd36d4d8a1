"""Valid Python that tree-sitter's grammar rejects, and the parts to hide from it so that the rest parses in place."""

import re
from collections.abc import Iterator

from tree_sitter import Range

from workbench.syntax.outline import Span

_TOKEN = re.compile(
    rb"""
      (?P<text> \"\"\"(?:\\.|[^\\])*?\"\"\" | \'\'\'(?:\\.|[^\\])*?\'\'\' | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' )
    | (?P<line_end> (?:\#[^\n]*)?\n )
    | (?P<generic> \b(?:def|class|type)[ \t]+[\w\x80-\xff]+[ \t]*\[ )
    | (?P<opening> [(\[{] )
    | (?P<closing> [)\]}] )
    | (?P<lazy> \blazy[ \t]+(?=(?:import|from)\b) )
    | (?P<clause> \bfor\b )
    | (?P<handler> \bexcept\b\*?[ \t]*[\w.]+ (?P<alternatives> (?:[ \t]*,[ \t]*[\w.]+)+ ) (?=[ \t]*:) )
    | (?P<sign> (?:(?<=[(\[,|:=])|(?<=[,|:][ ])|(?<=\bcase[ ]))\+(?=[\d.]) )
    | (?P<unpacking> (?:(?<=[=,])|(?<=[=,][ ]))\*(?=[(\[{]) )
    """,
    re.VERBOSE | re.DOTALL,
)
_LEADING_STARS = re.compile(rb"\s*(\*\*?)")


def _hidden(data: bytes) -> Iterator[Span]:
    depth, parameters = 0, None
    stars: dict[int, re.Match[bytes] | None] = {}  # What follows the open bracket at each depth.
    for token in _TOKEN.finditer(data):
        kind = token.lastgroup
        if kind == "generic" and not depth:
            parameters = token.end() - 1
        depth += (kind in ("generic", "opening")) - (kind == "closing")
        if parameters is not None:
            if not depth:  # Type parameters, whose defaults it lacks.
                yield parameters, token.end()
                parameters = None
        elif kind == "opening":
            stars[depth] = _LEADING_STARS.match(data, token.end())
        elif kind == "clause" and (unpacking := stars.pop(depth, None)):  # A comprehension that unpacks its element.
            yield unpacking.span(1)
        elif kind == "handler":
            yield token.span("alternatives")
        # It ends the block at a line in brackets that is indented less.
        elif kind in ("lazy", "sign", "unpacking") or (kind == "line_end" and depth):
            yield token.span()


def readable_ranges(data: bytes) -> list[Range]:
    """For `Parser.included_ranges`, which keeps every offset, line and column of the file."""
    edges = [0, *(edge for span in sorted(_hidden(data)) for edge in span), len(data)]
    points, row, previous = [], 0, 0
    for edge in edges:
        row, previous = row + data.count(b"\n", previous, edge), edge
        points.append((row, edge - data.rfind(b"\n", 0, edge) - 1))
    return [
        Range(points[at], points[at + 1], edges[at], edges[at + 1])
        for at in range(0, len(edges), 2)
        if edges[at] < edges[at + 1]
    ]
