"""The lines of a port that check it, which no experiment or repair may touch."""

import re

from workbench.mapping.source_map import SourceMap
from workbench.syntax.outline import Program, Scope, Statement
from workbench.syntax.words import STRINGS

_ASSERTS = re.compile(r"assert|\bexpect\(", re.IGNORECASE)
_STOPS = re.compile(r"\b(throw|raise|exit|exitCode)\b")
_CHECKER = re.compile(r"_*(tests?(?![a-z])|assert|expect)|.*(_test|Test)s?$")
_HEADER = re.compile(r"\s*(?:async )?(?:function|const) (\w+)")


def _code(text: str) -> str:
    return STRINGS.sub("", text).partition("# ")[0] if not text.lstrip().startswith(("*", "/*")) else ""


def _is_checker(program: Program, scope: Scope) -> bool:
    """By its name, or because all that it can do is to stop the program."""
    body = program.bodies[scope.id]
    stops = any(pattern.search(_code(program.text(item))) for item in body for pattern in (_ASSERTS, _STOPS))
    gives = scope.lazy or any(item.kind == "return" and len(item.words) > 1 for item in body)
    changes = any(
        name[0] == "." or (depth and name in scope.parameters)
        for item in body
        for name, depth in item.usage.writes.items()
    )
    return scope.kind == "function" and bool(_CHECKER.match(scope.name) or (stops and not gives and not changes))


def protected_lines(pairs: SourceMap, file: int, *, is_program: bool) -> set[int]:
    """With tests, the port's own checks prove nothing, so only their very lines are kept as they are."""
    text = pairs.target.files[file]
    lines = {number for number, line in enumerate(text.lines, 1) if _ASSERTS.search(_code(line))}
    if not is_program:
        return lines
    lines.update(number for number, line in enumerate(text.lines, 1) if _STOPS.search(_code(line)))
    if file in pairs.target.unparsed:
        return lines | _in_checkers(text.lines)
    for start, end in (item.span for item in _checks(pairs, lines) if item.file == file):
        lines.update(range(text.data.count(b"\n", 0, start) + 1, text.data.count(b"\n", 0, end) + 2))
    return lines


def _checks(pairs: SourceMap, marked: set[int]) -> list[Statement]:
    """The checkers, their calls, the ports of Python's `assert`, and the conditions for stopping at the top level."""
    source, target = pairs.source, pairs.target
    theirs = {right for left, right in pairs.scopes.items() if _is_checker(source, source.scopes[left])}
    checkers = [scope for scope in target.scopes if scope.id in theirs or _is_checker(target, scope)]
    # An abstract method can only throw, but a call by its name reaches one that overrides it.
    names = {scope.name for scope in checkers if all(other in checkers for other in target.scopes_named[scope.name])}
    found = [target.statements[scope.header] for scope in checkers if scope.header is not None]
    for item in (item for item in target.statements if item.kind not in ("function", "class")):
        piece = pairs.target_pieces.get(item.id)
        asserts = piece and any(source.text(ours).startswith("assert") for ours in piece.source)
        is_marked = not marked.isdisjoint(item.lines)
        if asserts or is_marked or not names.isdisjoint(item.usage.calls):
            found.append(item)
        if (asserts or (is_marked and target.scopes[item.scope].kind == "module")) and item.parent is not None:
            outer = target.statements[item.parent]
            if outer.kind in ("if", "else"):
                found.append(outer)
    return found


def _in_checkers(lines: list[str]) -> set[int]:
    """Where the functions are not known, a checker reaches to the next line at its own margin."""
    found, margin = set(), None
    for number, line in enumerate(lines, 1):
        depth, named = len(line) - len(line.lstrip()), _HEADER.match(line)
        if margin is not None and line.strip() and depth <= margin:
            margin = None
        if margin is None and named and _CHECKER.match(named[1]):
            margin = depth
        if margin is not None:
            found.add(number)
    return found
