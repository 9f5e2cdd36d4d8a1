"""Where each variable is declared: in the narrowest block that keeps its meaning."""

from collections import Counter
from dataclasses import dataclass, field

from workbench.translate.compiler.traversal import blocks_of, children, targets_in, walk
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Binary,
    Builtin,
    Declare,
    Definition,
    ForOf,
    Function,
    Node,
    Op,
    Statement,
    Try,
    Var,
    Variable,
    While,
    assignment_of,
)


@dataclass
class _Uses:
    """Of a piece of the tree. A web is a set of assignments together with the reads that they reach."""

    webs: dict[Variable, set[object]] = field(default_factory=dict)
    at_once: set[Variable] = field(default_factory=set)  # Used other than from a function that runs later.
    assignments: Counter[Variable] = field(default_factory=Counter)

    def needs(self, variable: Variable) -> bool:
        """Whether the variable must be declared by then. A function that assigns it may run at any time."""
        return variable in self.at_once or self.assignments[variable] > 0

    def add(self, other: _Uses, *, is_later: bool = False) -> None:
        for variable, webs in other.webs.items():
            self.webs.setdefault(variable, set()).update(webs)
        self.at_once |= set() if is_later else other.at_once
        self.assignments.update(other.assignments)


def _head(statement: Statement) -> list[Node]:
    """What a statement evaluates outside its blocks."""
    if isinstance(statement, ForOf):
        return [statement.items]
    return (
        [] if isinstance(statement, Try) else [each for each in children(statement) if not isinstance(each, Statement)]
    )


class Declarations:
    def __init__(self, body: list[Statement], fixed: set[Variable]) -> None:
        """`fixed` are the module's variables that must stay at its top level."""
        self.fixed = fixed
        self._leaders: dict[Definition, Definition] = {}
        self._whole: set[Variable] = set()  # All their uses count as one web.
        self._lasting: set[Variable] = set()  # Their value may carry over from one turn of a loop to the next.
        self._given: set[Variable] = set()  # Parameters, and what a `catch` takes.
        self._uses: dict[Node, _Uses] = {}
        self._heads: dict[Statement, tuple[list[Function], set[Variable]]] = {}
        for node in walk(*body):
            self._read(node)

    def _read(self, node: Node) -> None:
        if isinstance(node, Var):
            if node.reaching is None or node.variable.is_shared:
                self._whole.add(node.variable)
            for each in (node.reaching or [])[1:]:
                self._leaders[self._leader(each)] = self._leader(node.reaching[0])  # type: ignore[index]
        elif isinstance(node, Op) and node.name in ("bound", "boundGlobal") and isinstance(node.arguments[0], Var):
            self._lasting.add(node.arguments[0].variable)
        elif isinstance(node, Binary) and isinstance(node.left, Var) and isinstance(node.right, Builtin):
            self._lasting.add(node.left.variable)  # It is compared with `undefined`.
        elif isinstance(node, Function):
            self._given.update(var.variable for each in node.parameters for var, _ in targets_in(each.target))
        elif isinstance(node, Try) and isinstance(node.error, Var):
            self._given.add(node.error.variable)

    def _leader(self, definition: Definition) -> Definition:
        while (leader := self._leaders.get(definition, definition)) is not definition:
            definition = leader
        return definition

    def uses(self, node: Node) -> _Uses:
        if node not in self._uses:
            self._uses[node] = found = _Uses()
            self._gather(node, found)
        return self._uses[node]

    def _gather(self, node: Node, found: _Uses) -> None:
        if isinstance(node, Var):
            is_whole = node.variable in self._whole or not node.reaching
            found.webs.setdefault(node.variable, set()).add(None if is_whole else self._leader(node.reaching[0]))  # type: ignore[index]
            found.at_once.add(node.variable)
        elif isinstance(node, (Assign, ForOf)):
            found.assignments.update(var.variable for var, _ in targets_in(node.target))
        for child in children(node):
            if isinstance(child, Statement):
                found.add(self.uses(child), is_later=isinstance(node, Function) and not node.is_arrow)
            else:
                self._gather(child, found)

    def _of(self, nodes: list[Node] | list[Statement]) -> _Uses:
        found = _Uses()
        for each in nodes:
            found.add(self.uses(each))
        return found

    def place(self, block: list[Statement], waiting: list[Variable]) -> None:
        """Declares the variables in the block or further in, and goes on into its functions."""
        users: dict[Variable, list[Statement]] = {each: [] for each in waiting}
        for statement in block:
            for variable in self.uses(statement).webs.keys() & users.keys():
                users[variable].append(statement)
        inner: dict[Statement, list[Variable]] = {}
        here: dict[Statement, list[Variable]] = {}
        narrowed = {each for each, statements in users.items() if self._can_narrow(each, statements)}
        # A loop declares all of its variables or none.
        heads = [{var.variable for var, _ in targets_in(each.target)} for each in block if isinstance(each, ForOf)]
        while mixed := [each for each in heads if each & narrowed and each - narrowed]:
            narrowed -= mixed[0]
        for variable, statements in users.items():
            if variable in narrowed:
                for each in statements:
                    inner.setdefault(each, []).append(variable)
            else:
                first = next((each for each in statements if self.uses(each).needs(variable)), statements[0])
                here.setdefault(first, []).append(variable)
        counts = self._of(block).assignments if here else Counter()
        placed: list[Statement] = []
        for statement in block:
            self._enter(statement, inner.get(statement, []))
            placed += self._declared(statement, here.get(statement, []), counts)
        block[:] = placed

    def _can_narrow(self, variable: Variable, statements: list[Statement]) -> bool:
        if variable in self.fixed:
            return not statements
        seen: set[object] = set()
        for statement in statements:
            if isinstance(statement, (While, ForOf)) and self._lasts(variable):
                return False
            parts = self._parts(statement, variable)
            if parts is None:
                return False
            for part in parts:
                webs = {each for node in part for each in self.uses(node).webs.get(variable, ())}
                if webs & seen:
                    return False
                seen |= webs
        return True

    def _lasts(self, variable: Variable) -> bool:
        return (variable in self._lasting or variable.is_shared) and not variable.is_temporary

    def _parts(self, statement: Statement, variable: Variable) -> list[list[Node]] | None:
        """The pieces of the statement that could each declare the variable. None if it is used outside them."""
        parts: list[list[Node]] = [list(each) for each in blocks_of(statement)]
        if isinstance(statement, ForOf):
            parts[0].append(statement.target)
        head = _head(statement)
        if not any(variable in self.uses(each).webs for each in head):
            return parts
        if not variable.is_temporary:
            return None
        functions, outside = self._split_head(statement)
        inside: list[list[Node]] = [[each] for each in functions if variable in self.uses(each).webs]
        return None if variable in outside else parts + inside

    def _split_head(self, statement: Statement) -> tuple[list[Function], set[Variable]]:
        """Its outermost functions, and the variables that it uses outside their bodies."""
        if statement not in self._heads:
            nodes = list(walk(*_head(statement), enter_functions=False))
            functions = [each for each in nodes if isinstance(each, Function)]
            nodes += walk(*(part for each in functions for part in (*each.details, *each.parameters)))
            self._heads[statement] = functions, {each.variable for each in nodes if isinstance(each, Var)}
        return self._heads[statement]

    def _enter(self, statement: Statement, variables: list[Variable]) -> None:
        if isinstance(statement, ForOf):
            own = [var.variable for var, _ in targets_in(statement.target) if var.variable in variables]
            is_assigned = any(self._of(statement.body).assignments[each] for each in own)
            statement.keyword = "" if not own else "let" if is_assigned else "const"
            variables = [each for each in variables if each not in own]
        for block in blocks_of(statement):
            self.place(block, variables)
        for function in self._split_head(statement)[0]:
            self.place_in(function, [each for each in variables if each.is_temporary])

    def place_in(self, function: Function, temporaries: list[Variable]) -> None:
        used = self._of(function.body).webs
        own = [each for each in used if each.owner is function and not each.is_temporary and each not in self._given]
        self.place(function.body, [*own, *temporaries])
        for inner in _outermost_functions([*function.details, *function.parameters]):
            self.place_in(inner, [])

    def place_at_top(self, body: list[Statement], module: object) -> None:
        own = (each for each in self._of(body).webs if each.module is module and each not in self._given)
        self.place(body, [each for each in own if each.is_temporary or each.owner is None])

    def _declared(self, statement: Statement, variables: list[Variable], counts: Counter[Variable]) -> list[Statement]:
        assignment = assignment_of(statement)
        targets = [var.variable for var, _ in targets_in(assignment.target)] if assignment else []
        reads = self.uses(assignment.value).at_once if assignment and targets else set()
        is_whole = assignment and (
            not isinstance(assignment.target, Array) or len(assignment.target.items) == len(set(targets))
        )
        if assignment and targets and is_whole and all(each in variables and each not in reads for each in targets):
            is_constant = all(counts[each] == 1 and not each.is_assigned_outside for each in targets)
            statement = Declare(
                "const" if is_constant else "let", [assignment.target], assignment.value, origin=statement.origin
            )
            variables = [each for each in variables if each not in targets]
        before = [Declare("let", [Var(each) for each in variables], origin=statement.origin)] if variables else []
        return [*before, statement]


def _outermost_functions(nodes: list[Node]) -> list[Function]:
    return [each for each in walk(*nodes, enter_functions=False) if isinstance(each, Function)]
