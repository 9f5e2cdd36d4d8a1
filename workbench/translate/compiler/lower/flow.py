"""Which assignments can reach each use of a variable. A use that none need reach gets Python's check."""

from dataclasses import dataclass, field

from workbench.translate.compiler.loading.modules import LibraryMember, Module, RuntimeMember
from workbench.translate.compiler.traversal import children, rewrite, targets_in, walk
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Binary,
    Builtin,
    Conditional,
    Const,
    Definition,
    Entry,
    Expression,
    ForOf,
    Function,
    If,
    Jump,
    Labelled,
    LibraryRef,
    Node,
    Op,
    Return,
    Runtime,
    Statement,
    Throw,
    Try,
    Unary,
    Var,
    Variable,
    While,
    assignment_of,
    is_op,
    undefined,
)

_CONSUMERS = {"all", "any", "dict", "frozenset", "list", "max", "min", "set", "sorted", "sum", "tuple"}


@dataclass(eq=False)
class _Merge:
    """Any of several definitions. That of a loop's head grows after the body has been read."""

    parts: list[Definition | _Merge | None] = field(default_factory=list)  # None is no assignment at all.


State = dict[Variable, Definition | _Merge] | None  # None where control cannot be.


def _joined(*states: State) -> State:
    live = [each for each in states if each is not None]
    if len(live) <= 1:
        return dict(live[0]) if live else None
    result: dict[Variable, Definition | _Merge] = {}
    for variable in {each: None for state in live for each in state}:
        parts = list(dict.fromkeys(state.get(variable) for state in live))
        result[variable] = parts[0] if len(parts) == 1 and parts[0] else _Merge(parts)
    return result


def _definitions(start: Definition | _Merge | None) -> list[Definition | None]:
    if not isinstance(start, _Merge):
        return [start]
    seen: dict[Definition | _Merge | None, None] = {start: None}
    waiting = [start]
    while waiting:
        for part in waiting.pop().parts:
            if part not in seen:
                seen[part] = None
                waiting += [part] if isinstance(part, _Merge) else []
    return [each for each in seen if not isinstance(each, _Merge)]


def _run_at_once(node: Op) -> list[Node]:
    """The callbacks that have finished when the operation has, and so see variables as they are now."""
    if node.name == "collect":
        return list(node.arguments[1:])
    callee, *arguments = node.arguments
    is_join = node.name == "callMethod" and isinstance(callee, Const)
    if not is_join and not (isinstance(callee, Runtime) and callee.name in _CONSUMERS):
        return []
    keys = [
        each.value
        for last in arguments[-1:]
        if is_op(last, "keywords")
        for each in walk(last, enter_functions=False)
        if isinstance(each, Entry)
    ]
    return [
        *keys,
        *(
            each
            for item in arguments
            if isinstance(item, Op) and item.name == "generate"
            for each in item.arguments[1:]
        ),
    ]


class _Flow:
    """For the body of one function, or the top level of a module."""

    def __init__(self, analysis: _Analysis, owner: Function | None, parent: _Flow | None = None) -> None:
        self.analysis, self.owner, self.parent = analysis, owner, parent
        self.state: State = {}
        self.exits: dict[tuple[str, object], list[State]] = {}
        self.loops: list[Statement] = []
        self.tries: list[list[State]] = []

    def define(self, pattern: Expression, kind: str, node: Node) -> None:
        for target, path in targets_in(pattern):
            variable = target.variable
            definition = Definition(variable, kind, node, path)  # type: ignore[arg-type]
            variable.definitions.append(definition)
            target.reaching = [definition]
            if variable.owner is not self.owner:
                variable.is_shared = True
                self.analysis.assigned_elsewhere.add(variable)
            elif self.state is not None:
                self.state[variable] = definition
        for states in self.tries:
            states.append(_joined(self.state))
        for item in pattern.items if isinstance(pattern, Array) else [pattern]:
            if not isinstance(item, (Var, Array)):
                self.expression(item)

    def expression(self, node: Node) -> None:
        if isinstance(node, Var):
            self.analysis.read(node, self)
        elif isinstance(node, Assign):
            self.expression(node.value)
            is_deleted = isinstance(node.value, Builtin) and node.value.name == "undefined"
            self.define(node.target, "unbound" if is_deleted else "value", node)
        elif isinstance(node, Function):
            for each in (*node.details, *(each.default for each in node.parameters if each.default)):
                self.expression(each)
            self.analysis.function(node, self)
        elif isinstance(node, Conditional):
            self.state, otherwise = self.branches(node.test)
            self.expression(node.then)
            then, self.state = self.state, otherwise
            self.expression(node.otherwise)
            self.state = _joined(then, self.state)
        elif isinstance(node, Binary) and node.operator in ("&&", "||", "??"):
            self.state = _joined(*self.branches(node))
        elif isinstance(node, Op) and node.name in ("collect", "call", "callMethod"):
            self.analysis.immediate.update(_run_at_once(node))
            for child in node.arguments:
                self.expression(child)
        elif is_op(node, "localsOf"):
            for each in (each for each in walk(node) if isinstance(each, Var)):
                each.variable.is_shared = True
        else:
            for part in children(node):
                self.expression(part)

    def branches(self, test: Expression) -> tuple[State, State]:
        """The states where the test holds, and where it does not."""
        if isinstance(test, Unary) and test.operator == "!":
            return self.branches(test.value)[::-1]
        if isinstance(test, Const):
            return (self.state, None) if test.value else (None, self.state)
        if isinstance(test, Binary) and test.operator in ("&&", "||", "??"):
            holds, fails = self.branches(test.left)
            self.state = holds if test.operator == "&&" else fails
            also_holds, also_fails = self.branches(test.right)
            if test.operator == "&&":
                return also_holds, _joined(fails, also_fails)
            return _joined(holds, also_holds), also_fails
        self.expression(test)
        if isinstance(test, Binary) and test.operator == "," and isinstance(test.right, Const):
            return self.state, None
        return self.state, _joined(self.state)

    def block(self, body: list[Statement]) -> None:
        for statement in body:
            if isinstance(statement, If):
                self.state, otherwise = self.branches(statement.test)
                self.block(statement.body)
                then, self.state = self.state, otherwise
                self.block(statement.otherwise)
                self.state = _joined(then, self.state)
            elif isinstance(statement, (While, ForOf)):
                self.loop(statement)
            elif isinstance(statement, Try):
                self.attempt(statement)
            elif isinstance(statement, Labelled):
                self.block(statement.body)
                self.state = _joined(self.state, *self.exits.pop(("break", statement), ()))
            elif isinstance(statement, Jump):
                self.exits.setdefault((statement.keyword, statement.block or self.loops[-1]), []).append(self.state)
                self.state = None
            else:
                self.expression(statement)
                if isinstance(statement, (Return, Throw)):
                    self.state = None

    def loop(self, loop: While | ForOf) -> None:
        if isinstance(loop, ForOf):
            self.expression(loop.items)
        patterns = (each.target for each in walk(loop, enter_functions=False) if isinstance(each, (Assign, ForOf)))
        assigned = {target.variable for pattern in patterns for target, _ in targets_in(pattern)}
        heads = {each: _Merge([self.state.get(each)]) for each in assigned} if self.state is not None else {}
        self.state = None if self.state is None else {**self.state, **heads}
        if isinstance(loop, While):
            self.state, finished = self.branches(loop.test)
        else:
            finished = _joined(self.state)
            self.define(loop.target, "item", loop)
        self.loops.append(loop)
        self.block(loop.body)
        self.loops.pop()
        for state in filter(None, (self.state, *self.exits.pop(("continue", loop), ()))):
            for variable, head in heads.items():
                head.parts.append(state.get(variable))
        self.state = _joined(finished, *self.exits.pop(("break", loop), ()))

    def attempt(self, node: Try) -> None:
        passed = [_joined(self.state)]  # An exception may come at any point.
        self.tries.append(passed)
        earlier_exits = {key: len(states) for key, states in self.exits.items()}
        self.block(node.body)
        if node.error:
            finished, self.state = self.state, _joined(*passed)
            self.define(node.error, "unknown", node)
            self.block(node.handler)
            self.state = _joined(finished, self.state)
        self.tries.pop()
        if not node.final:
            return
        finished = self.state
        before = self.state = _joined(finished, *passed) or {}
        self.state = dict(before)
        self.block(node.final)
        changes = {each: value for each, value in (self.state or {}).items() if before.get(each) is not value}
        self.state = None if finished is None or self.state is None else {**finished, **changes}
        for key, states in self.exits.items():
            for state in filter(None, states[earlier_exits.get(key, 0) :]):
                state.update(changes)


class _Analysis:
    def __init__(self) -> None:
        self.reads: list[tuple[Var, Definition | _Merge | None]] = []
        self.closure_reads: list[tuple[Var, Definition | _Merge | None]] = []
        self.immediate: set[Node | None] = set()
        self.assigned_elsewhere: set[Variable] = set()
        self.flows: dict[Function | None, _Flow] = {}
        self.settled: set[Variable] = set()  # Assigned by a statement that always runs, or a `def`.

    def read(self, node: Var, flow: _Flow) -> None:
        variable = node.variable
        while variable.owner is not flow.owner and flow.owner in self.immediate and flow.parent:
            flow = flow.parent
        if variable.owner is flow.owner:
            if flow.state is not None:
                self.reads.append((node, flow.state.get(variable)))
        elif variable.owner in self.flows:
            variable.is_shared = True
            self.closure_reads.append((node, (self.flows[variable.owner].state or {}).get(variable)))

    def function(self, function: Function, parent: _Flow) -> None:
        flow = self.flows[function] = _Flow(self, function, parent)
        for parameter in function.parameters:
            flow.define(parameter.target, "parameter", parameter)
        self.body(function.body, flow)

    def body(self, body: list[Statement], flow: _Flow) -> None:
        flow.block(body)
        for assignment in filter(None, map(assignment_of, body)):
            self.settled.update(target.variable for target, _ in targets_in(assignment.target))
        for variable, last in (flow.state or {}).items():
            if None not in _definitions(last):
                self.settled.add(variable)


def _builtin(module: Module, name: str) -> Expression | None:
    """What a module's name stands for until the module assigns it."""
    found = module.program.builtin(name)
    if isinstance(found, RuntimeMember):
        return Runtime(found.name)
    return LibraryRef(found) if isinstance(found, LibraryMember) else None


def analyse_flow(own: Module) -> None:
    analysis = _Analysis()
    flow = analysis.flows[None] = _Flow(analysis, None)
    analysis.body(own.body, flow)
    doubtful: set[Node] = set()
    for node, start in analysis.reads:
        if node.variable.module is own:
            found = _definitions(start)
            if node.variable not in analysis.assigned_elsewhere and not node.variable.is_assigned_outside:
                node.reaching = list(filter(None, found))
            if any(each is None or each.kind == "unbound" for each in found):
                doubtful.add(node)
    for node, start in analysis.closure_reads:
        variable = node.variable
        is_deleted = any(each.kind == "unbound" for each in variable.definitions)
        is_assigned = variable in analysis.settled or isinstance(variable.constant, Function)
        if variable.module is own and (is_deleted or (not is_assigned and None in _definitions(start))):
            doubtful.add(node)

    def checked(node: Node) -> Node:
        if isinstance(node, Op) and node.name == "boundGlobal" and is_op(node.arguments[0], "boundGlobal"):
            return node.arguments[0]  # Lowering has added this check already.
        if node not in doubtful or not isinstance(node, Var) or node.variable.is_temporary:
            return node
        if node.variable.is_global and (builtin := _builtin(own, node.variable.name)):
            is_unbound = Binary("===", Var(node.variable), undefined())
            return builtin if node.reaching == [] else Conditional(is_unbound, builtin, Var(node.variable))
        return Op("boundGlobal" if node.variable.is_global else "bound", [node, Const(node.variable.name)])

    if doubtful:
        for statement in own.body:
            rewrite(statement, checked)
