"""Where a name is defined."""

import re

from workbench.syntax.outline import Program, Scope, Statement


def find_definition(program: Program, file: int, line: int, name: str, *, is_member: bool) -> tuple[int, int] | None:
    """The file and line. `is_member` says that a dot stands before the name, so it is a field, method or module's."""
    before = [item for item in program.statements if item.file == file and item.line <= line]
    statement = program.statement_at(file, line) or next(reversed(before), None)
    if statement is None:
        return None
    own = next((scope for scope in program.scopes if scope.header == statement.id), program.scopes[statement.scope])
    found = None if is_member else _in_scopes(program, own, name, line)
    if found is None or found.kind == "import":
        found = _anywhere(program, own, name, is_member=is_member) or found
    if found is None:
        return None
    lines, word = program.files[found.file].lines, re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
    return found.file, next((number for number in found.lines if word.search(lines[number - 1])), found.line)


def _headers(program: Program, name: str) -> list[Statement]:
    return [program.statements[s.header] for s in program.scopes_named.get(name, []) if s.header is not None]


def _in_scopes(program: Program, innermost: Scope, name: str, line: int) -> Statement | None:
    for scope in program.enclosing(innermost):
        if scope.kind == "class" and scope is not innermost:
            continue
        if name in scope.parameters and scope.header is not None:
            return program.statements[scope.header]
        headers = _headers(program, name)
        binders = [
            item
            for item in program.bodies[scope.id]
            if item in headers
            or (item.usage.writes.get(name) == 0 and (name in scope.variables or scope.kind != "function"))
            or (item.kind == "import" and name in re.findall(r"[\w$]+", program.text(item)))
        ]
        # Blocks and loops declare a name anew, so the nearest of those counts.
        declares = re.compile(rf"\b(let|const|for)\b[^=;]*?(?<![\w$]){re.escape(name)}(?![\w$])")
        nearest = [item for item in binders if item.line <= line and declares.search(program.text(item))]
        if binders:
            return nearest[-1] if nearest else binders[0]
    return None


def _anywhere(program: Program, near: Scope, name: str, *, is_member: bool) -> Statement | None:
    """In the same class, or else the same file, or else any."""
    outer = {scope.id for scope in program.scopes if scope.kind == "module" or (is_member and scope.kind == "class")}
    found = [item for item in _headers(program, name) if item.scope in outer]
    for item in program.statements:
        writes = item.usage.writes
        sets_it = (writes.get(name) == 0 and item.scope in outer) or (is_member and writes.get(f".{name}") == 0)
        if sets_it and item.kind != "import":
            found.append(item)
    family = {scope.id for scope in program.enclosing(near) if scope.kind == "class"}

    def distance(item: Statement) -> tuple[bool, bool]:
        return family.isdisjoint((item.scope, program.scopes[item.scope].parent)), item.file != near.file

    return min(found, key=distance, default=None)
