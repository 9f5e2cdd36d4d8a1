"""Which variable of the port stands for which variable of the Python."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from workbench.mapping.source_map import SourceMap
from workbench.syntax.outline import PRINTED, RESULT, Program, Scope, Statement
from workbench.syntax.words import plain_name


@dataclass(frozen=True)
class Variable:
    slot: int
    python: str
    javascript: str
    shared: bool  # Outlives one frame, or is seen from others: a field, a global or a closure's variable.


def mentioned(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in (*statement.usage.reads, *statement.usage.writes)}


def plain_variables(names: Iterable[str]) -> set[str]:
    """Of variables and fields as a user names them, in either language."""
    return {plain_name(name.removeprefix("self").removeprefix("this")) for name in names}


class Pairing:
    """Gives each Python variable one slot, whichever scope it is seen from."""

    def __init__(self, source_map: SourceMap, ignored: Collection[str]) -> None:
        self.map, self.ignored = source_map, plain_variables(ignored)
        self.slots: dict[tuple[int | None, str], int] = {}
        source = source_map.source
        self.captured = {
            (self.owner(scope, name), name)
            for scope in source.scopes
            for name in mentioned(source.bodies[scope.id]) - scope.variables
        }

    def owner(self, scope: Scope, name: str) -> int | None:
        around = (outer for outer in self.map.source.enclosing(scope) if outer.kind != "class")
        return next((outer.id for outer in around if name in outer.variables), None)

    def variables(self, scope: Scope) -> dict[str, Variable]:
        """The paired variables that the scope mentions, by Python name."""
        source, target = self.map.source, self.map.target
        other = target.scopes[self.map.scopes[scope.id]]
        ours = mentioned(source.bodies[scope.id]) | set(scope.parameters) | {RESULT}
        ours = {name for name in ours if name[0] in ".<" or self.owner(scope, name) is not None} - {"_"}
        theirs = _visible(target, other) | {RESULT, PRINTED}
        renamed = {old: new for new, old in self.map.renames.get(scope.id, {}).items() if new in theirs}
        free: dict[str, list[str]] = {}
        for name in sorted(theirs - ours):
            free.setdefault(plain_name(name), []).append(name)
        found = {}
        for name in sorted(ours):
            counterpart = renamed.get(name) or (name if name in theirs else free.get(plain_name(name), [""])[0])
            if counterpart and self.ignored.isdisjoint((plain_name(name), plain_name(counterpart))):
                key = (self.owner(scope, name), name)
                at_top = key[0] is not None and source.scopes[key[0]].kind == "module"
                shared = name != RESULT and (key in self.captured or at_top)
                found[name] = Variable(self.slots.setdefault(key, len(self.slots)), name, counterpart, shared)
        return found


def _visible(program: Program, scope: Scope) -> set[str]:
    names = mentioned(program.bodies[scope.id])
    members = program.scopes[scope.parent or 0]
    if members.kind == "class":  # A method that forgets a field still has it.
        methods = (other for other in program.scopes[members.id :] if other.parent == members.id)
        names |= {name for method in methods for name in mentioned(program.bodies[method.id]) if name[0] == "."}
    declared = {name for outer in program.enclosing(scope) for name in outer.variables}
    written = {name for statement in program.bodies[scope.id] for name in statement.usage.writes}
    return {name for name in names if name[0] == "." or name in declared} | written | set(scope.parameters)
