"""Which variables differ at this moment of a walk, and because of what."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from workbench.execution.engine import Grade
from workbench.execution.tracepoints import Point, TracePlan
from workbench.execution.variables import Variable
from workbench.syntax.outline import Scope, Statement

# A frame, or 0 for what frames share, and a slot. A variable that only the port has goes by its name.
Key = tuple[int, int | str]
MAX_PARENTS = 8


@dataclass(eq=False)
class Difference:
    """A variable that came to differ, or a place where the paths parted."""

    kind: Literal["value", "path"]
    point: Point  # Where it showed; for a path, the last point that both passed in that frame.
    lines: tuple[int, int]  # Of that step in each trace.
    parents: list[Difference]  # The differences among its inputs.
    statement: Statement | None  # The port's statement that made it. None: one of the point's piece.
    variable: Variable | None = None
    grade: Grade = Grade.DIFFERENT
    callee: Scope | None = None  # A function that only one side called.
    used: bool = False  # Whether a later difference came from it.
    plain: bool = field(init=False)  # More than a matter of representation, in itself or by its origin.

    def __post_init__(self) -> None:
        self.parents = list(dict.fromkeys(self.parents))[:MAX_PARENTS]
        self.plain = self.grade == Grade.DIFFERENT or any(parent.plain for parent in self.parents)
        for parent in self.parents:
            parent.used = True


@dataclass(eq=False)
class CallDifferences:
    """The differences in one call."""

    differences: list[Difference] = field(default_factory=list)
    returned: list[Difference] = field(default_factory=list)  # In what the call handed back.
    at_end: list[Difference] = field(default_factory=list)  # In the inputs of the port's last statement.
    fields: list[Difference] = field(default_factory=list)  # The latest in each field and global, from any call.
    unrejoined: Difference | None = None  # A parting after which the traces did not meet again.
    last_line: int = 0  # Of the port's trace.
    last_paired: tuple[int, int] = (0, 0)
    cut: bool = False


def key_of(variable: Variable, frame: int) -> Key:
    return 0 if variable.shared else frame, variable.slot


class DifferingVariables:
    def __init__(self, plan: TracePlan) -> None:
        self.map = plan.source_map
        self.by_name = {
            self.map.scopes[scope]: {variable.javascript: variable for variable in variables.values()}
            for scope, variables in plan.variables.items()
        }
        self.live: dict[Key, Difference] = {}
        self.remembered: dict[Key, Difference] = {}  # A field may be equal in one object and still differ in another.
        # Not seen to differ, but made from what does: written on paths that parted, or held by the port alone.
        self.tainted: dict[Key, list[Difference]] = {}
        self.received: dict[int, list[Difference]] = {}  # By frame: from the calls in its current statement.

    def __bool__(self) -> bool:
        return bool(self.live or self.tainted or self.received)

    def key(self, name: str, scope: int, frame: int) -> Key:
        variable = self.by_name.get(scope, {}).get(name)
        return key_of(variable, frame) if variable else (0 if name[0] == "." else frame, name)

    def inputs(self, statements: Sequence[Statement], frame: int) -> list[Difference]:
        """The differences in what the port's statements read, and in what their calls gave them."""
        found = list(self.received.get(frame, ()))
        for key in sorted(
            {self.key(name, item.scope, frame) for item in statements for name in item.usage.reads}, key=str
        ):
            found += [self.live[key]] if key in self.live else self.tainted.get(key, ())
        return found

    def piece_inputs(self, statement: int, frame: int) -> list[Difference]:
        piece = self.map.target_pieces.get(statement)
        alone = self.map.target.statements[statement : statement + 1] if statement >= 0 else ()
        return self.inputs(piece.target if piece else alone, frame)

    def follow(self, ran: Iterable[Statement], frame: int) -> None:
        """Carries differences through the port's own variables, which no tracepoint holds."""
        for statement in ran:
            for name, depth in statement.usage.writes.items():
                key = self.key(name, statement.scope, frame)
                if isinstance(key[1], str):
                    if carried := self.inputs([statement], frame):
                        self.tainted[key] = list(dict.fromkeys(carried))[:MAX_PARENTS]
                    elif not depth:
                        self.tainted.pop(key, None)
                elif key in self.live and self.catches_up(statement, name):
                    del self.live[key]  # If it still differs, the next read shows it.

    def catches_up(self, statement: Statement, name: str) -> bool:
        """Whether a loop of the port's own writes the variable here, as when it fills what Python made in one go."""
        piece, python = self.map.target_pieces.get(statement.id), self.by_name[statement.scope][name].python
        if piece is None or any(python in item.usage.writes for item in piece.source):
            return False
        around = (statement, *self.map.target.ancestors(statement))
        return any(item.kind == "loop" and item in piece.target and item is not piece.target_anchor for item in around)

    def settle(self, key: Key, difference: Difference | None) -> None:
        self.tainted.pop(key, None)
        if difference is None:
            self.live.pop(key, None)
        else:
            self.live[key] = self.remembered[key] = difference

    def clear_detours(self, point: Point) -> None:
        """The piece left equal values, so a call that only one side made in it did no harm."""
        for key, known in list(self.tainted.items()):
            if rest := [each for each in known if each.callee is None or each.point.piece is not point.piece]:
                self.tainted[key] = rest
            else:
                del self.tainted[key]

    def forget(self, frame: int | None) -> None:
        """Drops the variables of one frame, or of all."""
        for table in (self.live, self.tainted):
            for key in [key for key in table if key[0] and frame in (None, key[0])]:
                del table[key]
        if frame is None:
            self.received.clear()
