"""Which expressions may evaluate to a generator that runs code when it is closed, or to an iterator that wraps one.

Such a value is called counted: `ownership.py` counts the references to it.
"""

import ast
import builtins
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.translate.compiler.loading.bindings import FUNCTIONS, dotted_name, own_nodes
from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.traversal import children, targets_in, walk
from workbench.translate.compiler.tree import (
    Assign,
    Call,
    ClassDef,
    Const,
    Expression,
    ForOf,
    Function,
    LibraryRef,
    Member,
    Node,
    Op,
    Return,
    Runtime,
    Spread,
    Statement,
    Var,
    Variable,
    assignment_of,
    is_op,
)

# These return an iterator that refers to the arguments in the slice, and whose items do not.
_WRAPPED_ARGUMENTS = {
    **dict.fromkeys(("accumulate", "batched", "cycle", "enumerate", "islice", "pairwise"), slice(1)),
    **dict.fromkeys(("dropwhile", "filter", "filterfalse", "map", "starmap", "takewhile"), slice(1, None)),
    **dict.fromkeys(("chain", "compress", "zip", "zip_longest"), slice(None)),
}
_ADAPTER_OPERATIONS = ("delegate", "iterate", "iterateAsync", "unpackEach")  # Between a loop and its operand.
# A call by one of these names may be a container's, which stores its argument or returns what it has stored.
_CONTAINER_METHODS = frozenset(
    {name for cls in (list, dict, set, deque) for name in dir(cls)} - {"items", "keys", "values"} | {"send", "throw"}
)


def catches_generator_exit(handler: ast.ExceptHandler) -> bool:
    classes = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    return any(cls is None or (dotted_name(cls) or [""])[-1] in ("BaseException", "GeneratorExit") for cls in classes)


def _contains_yield(*roots: ast.AST) -> bool:
    return any(isinstance(node, (ast.Yield, ast.YieldFrom)) for root in roots for node in own_nodes(root))


def has_cleanup(statement: ast.AST | None) -> bool:
    """Return whether closing a generator that is suspended inside `statement` runs code of that statement."""
    if isinstance(statement, (ast.With, ast.AsyncWith)):
        return _contains_yield(*statement.body)
    if not isinstance(statement, (ast.Try, ast.TryStar)):
        return False
    if statement.finalbody:
        return _contains_yield(*statement.body, *statement.handlers, *statement.orelse)
    return any(map(catches_generator_exit, statement.handlers)) and _contains_yield(*statement.body)


def is_cleanup_generator(function: Function) -> bool:
    """Return False for a context manager's generator, which the `with` statement finishes."""
    origin = function.origin
    if not function.is_generator or not isinstance(origin, FUNCTIONS):
        return False
    if any((dotted_name(decorator) or [""])[-1].endswith("contextmanager") for decorator in origin.decorator_list):
        return False
    return any(has_cleanup(node) for statement in origin.body for node in own_nodes(statement))


def get_builtin_name(node: Node) -> str:
    """Return the name of the built-in or `itertools` function that `node` calls, or an empty string."""
    callee = node.arguments[0] if isinstance(node, Op) and node.name == "call" else None
    if isinstance(callee, LibraryRef) and callee.member.namespace.name == "itertools":
        return callee.member.name
    return callee.name if isinstance(callee, Runtime) and hasattr(builtins, callee.name) else ""


def get_positional_indexes(node: Op | Call) -> range:
    """Return the indexes in `node.arguments` of the arguments whose position in the Python call is known."""
    start = {"call": 1, "callMethod": 2}.get(node.name, 0) if isinstance(node, Op) else 0
    ends = (index for index, item in enumerate(node.arguments) if isinstance(item, Spread) or is_op(item, "keywords"))
    return range(start, next(ends, len(node.arguments)))


def locate_operand(arguments: list[Expression], index: int) -> tuple[list[Expression], int]:
    """Return where the Python value in `arguments[index]` is, inside any operation that adapts it to a loop."""
    node = arguments[index]
    return (node.arguments, 0) if isinstance(node, Op) and node.name in _ADAPTER_OPERATIONS else (arguments, index)


def _get_method(value: Expression) -> Expression:
    is_marked = get_builtin_name(value) in ("staticmethod", "classmethod")
    return value.arguments[-1] if is_marked and isinstance(value, Op) else value


@dataclass
class CleanupAnalysis:
    """A fixed point over the modules of SOURCE and of installed packages."""

    modules: list[Module]
    functions: set[Function]  # Their results are counted.
    variables: set[Variable] = field(default_factory=set)
    values: dict[Variable, list[Expression]] = field(default_factory=dict)  # Of each variable's plain assignments.
    unfollowed_variables: set[Variable] = field(default_factory=set)  # Captured by a closure, or bound by a pattern.
    pattern_targets: set[Variable] = field(default_factory=set)
    statement_assignments: set[Assign] = field(default_factory=set)  # Their own value is not used.
    awaited_calls: set[Node] = field(default_factory=set)
    has_frame_references: bool = False  # A traceback may keep a counted value alive.
    methods: dict[str, list[Expression]] = field(default_factory=dict)
    function_modules: dict[Function, Module] = field(default_factory=dict)
    returns_references: set[Function] = field(default_factory=set)  # A call site counts what they return.

    def index_module(self, module: Module) -> None:
        frames: dict[Node | None, Function | None] = {}  # For a comprehension, the function that contains it.
        pending: list[tuple[Node, Function | None]] = [(statement, None) for statement in module.body]
        while pending:
            node, frame = pending.pop()
            self._index_node(node, module)
            if is_op(node, "collect") or (isinstance(node, Call) and not getattr(node.callee, "is_generator", False)):
                frames.update({child: frame for child in children(node) if isinstance(child, Function)})
            elif isinstance(node, Function):
                frame = frames.setdefault(node, node)
            elif isinstance(node, Var) and not node.variable.is_global and frames.get(node.variable.owner) is not frame:
                self.unfollowed_variables.add(node.variable)
            pending += ((child, frame) for child in children(node))

    def _index_node(self, node: Node, module: Module) -> None:
        if isinstance(node, Function):
            self.function_modules[node] = module
            for parameter in node.parameters:
                for target, _ in targets_in(parameter.target):
                    self.values.setdefault(target.variable, []).append(target)
        elif isinstance(node, Assign) and isinstance(node.target, Var):
            self.values.setdefault(node.target.variable, []).append(node.value)
            if node.target.variable.module is not module:
                self.unfollowed_variables.add(node.target.variable)
        elif isinstance(node, (Assign, ForOf)):
            self.pattern_targets.update(target.variable for target, _ in targets_in(node.target))
        elif isinstance(node, Statement) and (assignment := assignment_of(node)):
            self.statement_assignments.add(assignment)
        elif isinstance(node, Op) and node.name == "awaitable":
            self.awaited_calls.add(node.arguments[0])
        elif isinstance(node, ClassDef):
            for member in walk(*node.fill.body, enter_functions=False):
                if isinstance(member, Assign) and isinstance(member.target, Member):
                    self.methods.setdefault(member.target.name, []).append(_get_method(member.value))
        elif isinstance(node, Op) and node.name == "setattr" and isinstance(node.arguments[1], Const):
            self.methods.setdefault(str(node.arguments[1].value), []).append(node)

    def is_followed(self, variable: Variable) -> bool:
        """Return whether every assignment of `variable` is visible, and no closure extends its lifetime."""
        if variable in self.unfollowed_variables or variable in self.pattern_targets or variable.is_assigned_outside:
            return False
        parameters = variable.owner.parameters if variable.owner else []
        return not variable.is_temporary or any(
            getattr(item.target, "variable", None) is variable for item in parameters
        )

    def resolve_callees(self, node: Node) -> list[Function]:
        """Return every function that the call `node` may run, or none if some callee is unknown."""
        candidates: list[Expression] = []
        if isinstance(node, Call):
            candidates = [node.callee]
        elif isinstance(node, Op) and node.name == "call" and isinstance(callee := node.arguments[0], Var):
            is_known = not callee.variable.is_assigned_outside and callee.variable not in self.pattern_targets
            candidates = self.values.get(callee.variable, []) if is_known else []
        elif isinstance(node, Op) and node.name == "callMethod" and isinstance(name := node.arguments[1], Const):
            candidates = [] if name.value in _CONTAINER_METHODS else self.methods.get(str(name.value), [])
        functions = [function for function in candidates if isinstance(function, Function) and not function.given]
        return functions if len(functions) == len(candidates) else []

    def is_instrumented(self, function: Function, caller: Module) -> bool:
        """Return whether the port of `function` is sure to be written together with that of `caller`."""
        module = self.function_modules[function]
        is_shared_source = module.is_source and module.is_rewritten and caller.is_source
        return is_shared_source or (module is caller and module.kind in ("source", "installed"))

    def resolve_counting_callees(self, node: Node, module: Module) -> list[Function]:
        """Return the callees of `node` if all count the references in their parameters, and are of one kind."""
        callees = self.resolve_callees(node)
        is_counting = all(self.is_instrumented(callee, module) for callee in callees)
        kinds = {(callee.is_generator, callee.is_async and not callee.is_generator) for callee in callees}
        is_lazy = kinds == {(False, True)} and not isinstance(node, Call) and node not in self.awaited_calls
        return callees if is_counting and len(kinds) == 1 and not is_lazy else []

    def list_parameters(self, node: Op | Call, index: int, callees: list[Function]) -> list[Variable]:
        """Return the parameters that may receive `node.arguments[index]`, or none if `*args` may."""
        position = index - get_positional_indexes(node).start
        width = 2 if is_op(node, "callMethod") else 1  # The receiver may be passed before it.
        if any(callee.of_kind("star") for callee in callees):
            return []
        parameters = (parameter for callee in callees for parameter in callee.positional[position : position + width])
        return [target.variable for parameter in parameters for target, _ in targets_in(parameter.target)]

    def list_wrapped_indexes(self, node: Node, module: Module) -> list[int]:
        """Return the indexes of the arguments to which the result of `node`, a new iterator, keeps a reference."""
        if not isinstance(node, (Op, Call)):
            return []
        if is_op(node, "generate"):
            return [0]
        if name := get_builtin_name(node):
            return list(get_positional_indexes(node)[_WRAPPED_ARGUMENTS.get(name, slice(0))])
        callees = self.resolve_counting_callees(node, module)
        if not callees or not callees[0].is_generator:
            return []
        return [index for index in get_positional_indexes(node) if self.list_parameters(node, index, callees)]

    def returns_counted(self, node: Node, module: Module) -> bool:
        """Return whether `node` is a call that returns its own reference to a counted value."""
        callees = self.resolve_callees(node)
        return not self.functions.isdisjoint(callees) and all(
            callee.is_generator or (not callee.is_async and self.is_instrumented(callee, module)) for callee in callees
        )

    def is_counted(self, node: Node, module: Module) -> bool:
        if isinstance(node, Var):
            return node.variable in self.variables
        if not isinstance(node, (Op, Call)):
            return False
        if is_op(node, "acquireIterable"):
            return True
        if operand := get_identity_operand(node):
            return self.is_counted(operand, module)
        operands = (locate_operand(node.arguments, index) for index in self.list_wrapped_indexes(node, module))
        return self.returns_counted(node, module) or any(self.is_counted(items[at], module) for items, at in operands)

    def propagate(self, module: Module) -> None:
        """Add to `functions` and `variables` what one traversal of `module` shows."""
        for frame, node in _walk_frames(module):
            if isinstance(node, Var) and frame and frame.is_generator and node.variable in self.variables:
                self.functions.add(frame)
            elif isinstance(node, Assign) and isinstance(node.target, Var) and self.is_counted(node.value, module):
                self._add_variable(node.target.variable)
            elif isinstance(node, Return) and frame and node.value and self.is_counted(node.value, module):
                self.functions.update([frame] if frame.origin and not frame.is_async else [])
            if not isinstance(node, (Op, Call)):
                continue
            if frame and frame.is_generator and self.is_counted(node, module):
                self.functions.add(frame)
            if self.returns_counted(node, module):
                self.returns_references.update(self.resolve_callees(node))
            callees = self.resolve_counting_callees(node, module)
            for index in get_positional_indexes(node) if callees else ():
                if self.is_counted(node.arguments[index], module):
                    self.variables.update(self.list_parameters(node, index, callees))

    def _add_variable(self, variable: Variable) -> None:
        if self.is_followed(variable):
            self.variables.add(variable)


def get_identity_operand(node: Node) -> Expression | None:
    """Return the operand of `iter(x)` or `aiter(x)`, which is also the result if it is an iterator."""
    is_identity = is_op(node, "iter") or get_builtin_name(node) in ("iter", "aiter")
    is_unary = isinstance(node, Op) and len(node.arguments) == 1 + (node.name == "call")
    return node.arguments[-1] if is_identity and is_unary and isinstance(node, Op) else None


def analyse_cleanup(modules: list[Module]) -> CleanupAnalysis | None:
    """Return None if no module of SOURCE or of an installed package has a generator with cleanup code."""
    own_modules = [module for module in modules if module.kind in ("source", "installed")]
    nodes = walk(*(statement for module in own_modules if "yield" in module.file.text for statement in module.body))
    functions = {node for node in nodes if isinstance(node, Function) and is_cleanup_generator(node)}
    if not functions:
        return None
    analysis = CleanupAnalysis(own_modules, functions)
    for module in modules:
        analysis.index_module(module)
    pending_methods, previous_size = ["__iter__", "__aiter__"], None
    while previous_size != (size := len(functions) + len(analysis.variables) - len(pending_methods)):
        previous_size = size
        for name in [name for name in pending_methods if not functions.isdisjoint(analysis.methods.get(name, ()))]:
            pending_methods.remove(name)
            _acquire_iterables(own_modules, name)
        for module in own_modules:
            analysis.propagate(module)
    return analysis


def _list_iterated_indexes(node: Op, method: str) -> list[int]:
    """Return the indexes of the arguments on which `node` calls `method`, which is `__iter__` or `__aiter__`."""
    if method == "__aiter__":
        return [0] if node.name == "iterateAsync" else []
    if node.name in ("collect", "delegate", "generate", "iter", "iterate", "unpack", "unpackEach"):
        return [0]
    name, positions = get_builtin_name(node), get_positional_indexes(node)
    is_consumer = name in ("all", "any", "iter") and len(positions) == 1
    return list(positions if is_consumer else positions[_WRAPPED_ARGUMENTS.get(name, slice(0))])


def _acquire_iterables(modules: list[Module], method: str) -> None:
    """Count the operand of each loop that may call `method`, which some class defines as a counted generator."""
    for node in list(walk(*(statement for module in modules for statement in module.body))):
        for index in _list_iterated_indexes(node, method) if isinstance(node, Op) else ():
            assert isinstance(node, Op)
            operand = node.arguments[index]
            is_opaque = isinstance(operand, Var) or is_op(operand, "at", "call", "callMethod", "getattr")
            if is_opaque and not get_builtin_name(operand):
                node.arguments[index] = Op("acquireIterable", [operand, *([Const(method)] * (method != "__iter__"))])


def _walk_frames(module: Module) -> Iterator[tuple[Function | None, Node]]:
    """Yield every node of `module` with the innermost function that contains it."""
    pending: list[tuple[Function | None, Node]] = [(None, statement) for statement in module.body]
    while pending:
        frame, node = pending.pop()
        yield frame, node
        pending += ((node if isinstance(node, Function) else frame, child) for child in children(node))
