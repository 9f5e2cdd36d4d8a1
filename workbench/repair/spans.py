"""Where a statement or a function's body is in the port, also in a file that does not parse."""

import re

from workbench.repair.candidates.code_style import margin_of
from workbench.repair.candidates.patterns import parse
from workbench.repair.site import Site
from workbench.syntax.builder import walk
from workbench.syntax.outline import Span, Statement
from workbench.syntax.words import STRINGS

MAX_CONTINUED = 12  # Lines that a broken statement may run over.
_HEADER = re.compile(
    r"\s*(?:(?:export|async|static|default) )*(?:function\b|(?:const|let|var) [\w$]+ = (?:function|\(.*=>)"
    r"|(?!(?:if|for|while|switch|catch)\b)[\w$]+ ?\(.*\) ?\{)"
)


def _is_parsed(site: Site) -> bool:
    return site.number not in site.state.pairs.target.unparsed


def _start_of(site: Site, line: int) -> int:
    return sum(len(text.encode()) + 1 for text in site.file.lines[: line - 1])


def _depth(text: str) -> int:
    code = STRINGS.sub("", text)
    return sum(map(code.count, "([")) - sum(map(code.count, ")]"))


def _lines_span(site: Site, line: int) -> Span:
    """From the line's code to where its brackets close."""
    lines, first = site.file.lines, line
    while (
        first > 1
        and line - first < MAX_CONTINUED
        and _depth("\n".join(lines[max(line - 1 - MAX_CONTINUED, 0) : first - 1])) > 0
        and not lines[first - 2].rstrip().endswith((";", "{", "}"))
    ):
        first -= 1
    last = line
    while last < min(line + MAX_CONTINUED, len(lines)) and _depth("\n".join(lines[first - 1 : last])) > 0:
        last += 1
    last = last if _depth("\n".join(lines[first - 1 : last])) <= 0 else line
    before = re.match(r"\s*(\} *)?(else +)?", lines[first - 1])
    return _start_of(site, first) + (before.end() if before else 0), _start_of(site, last) + len(
        lines[last - 1].rstrip().encode()
    )


def whole_span(site: Site, statement: Statement) -> Span | None:
    if _is_parsed(site):
        return statement.span if statement.kind != "else" else None
    span = _lines_span(site, statement.line)
    return None if site.text_at(span).endswith("{") else span


def head_span(site: Site, statement: Statement) -> Span | None:
    """Of a condition or a loop: up to its body."""
    if not _is_parsed(site):
        start, end = _lines_span(site, statement.line)
        text = site.text_at((start, end))
        if not re.match(r"(if|for|while)\b", text):
            return None
        closed = (at + 1 for at, character in enumerate(text) if character == ")" and not _depth(text[: at + 1]))
        head = text[:-1].rstrip() if text.endswith("{") else text[: next(closed, len(text))]
        return start, start + len(head.encode())
    node = site.root.descendant_for_byte_range(*statement.span)
    body = node and (node.child_by_field_name("consequence") or node.child_by_field_name("body"))
    if (
        node is None
        or body is None
        or body.prev_sibling is None
        or node.type == "do_statement"
        or statement.kind not in ("if", "loop")
    ):
        return None
    return node.start_byte, body.prev_sibling.end_byte


def function_span(site: Site) -> Span | None:
    """The braces of the outermost function around the suspect, with what is between them."""
    if _is_parsed(site):
        header = site.scope.header if site.scope else None
        start, end = site.state.pairs.target.statements[header].span if header is not None else (0, 0)
        inner = body_span(site.text_at((start, end)))
        return inner and (start + inner[0], start + inner[1])
    lines, line = site.file.lines, next(iter(site.finding.target_lines), 0)
    for first in (at for at in range(min(line, len(lines))) if _HEADER.match(lines[at]) and "{" in lines[at]):
        closes = (at for at in range(first + 1, len(lines)) if lines[at].startswith(margin_of(lines[first]) + "}"))
        last = next(closes, None)
        if last is None or last + 1 >= line:
            end = len(site.file.data) if last is None else _start_of(site, last + 1) + len(margin_of(lines[first])) + 1
            return _start_of(site, first + 1) + lines[first].encode().rindex(b"{"), end
    return None


def body_span(code: str) -> Span | None:
    return _of_first_function(code, "body")


def parameters_span(code: str) -> Span | None:
    return _of_first_function(code, "parameters")


def _of_first_function(code: str, field: str) -> Span | None:
    wrapped = "class _ {" if parse(code).has_error else ""  # A method does not parse alone.
    for node in walk(parse(wrapped + code + ("}" if wrapped else ""))):
        part = node.child_by_field_name(field)
        if part is not None and ("function" in node.type or node.type == "method_definition"):
            return part.start_byte - len(wrapped), part.end_byte - len(wrapped)
    return None
