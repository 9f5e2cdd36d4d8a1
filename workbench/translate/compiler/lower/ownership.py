"""Closing a generator when CPython's reference counting would. See `runtime/core/finalization.mjs`.

Each use of a counted value either borrows it, takes a reference that is released later, or lets it escape.
"""

import ast

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.lower.cleanup_generators import (
    CleanupAnalysis,
    analyse_cleanup,
    catches_generator_exit,
    get_builtin_name,
    get_identity_operand,
    get_positional_indexes,
    has_cleanup,
    is_cleanup_generator,
    locate_operand,
)
from workbench.translate.compiler.lower.tracebacks import release_tracebacks
from workbench.translate.compiler.traversal import blocks_of, replace_children, targets_in, walk
from workbench.translate.compiler.tree import (
    Array,
    Assign,
    Binary,
    Builtin,
    Call,
    Const,
    Evaluate,
    Expression,
    ForOf,
    Function,
    Node,
    Op,
    Parameter,
    Return,
    Runtime,
    Spread,
    Statement,
    Throw,
    Try,
    Unary,
    Var,
    Variable,
    assigning,
    call_method,
    is_op,
)

# These keep no reference to their first argument. The first group cannot stop before it is exhausted.
_EXHAUSTING_BUILTINS = frozenset({"list", "sorted", "tuple"})
_BORROWING_BUILTINS = _EXHAUSTING_BUILTINS | {
    *("all", "any", "bool", "bytearray", "bytes", "dict", "frozenset", "hasattr", "id", "isinstance", "next"),
    *("repr", "set", "str", "sum", "type"),
}
_BORROWING_OPERATIONS = {"bool": (0,), "collect": (0,), "hasattr": (0,), "is": (0, 1), "isIn": (1,), "unpack": (0,)}
_GENERATOR_METHODS = frozenset({"__next__", "close", "send", "throw"})
_AWAITED_GENERATOR_METHODS = frozenset({"__anext__", "aclose", "asend", "athrow"})

type Operand = tuple[list[Expression], int]  # A list of arguments and an index into it.


def count_references(modules: list[Module]) -> None:
    """Instrument the modules of SOURCE and of installed packages, if any has a generator with cleanup code."""
    analysis = analyse_cleanup(modules)
    if analysis is None:
        return
    for module in analysis.modules:
        counter = _ReferenceCounter(analysis, module)
        counter.instrument_block(module.body)
        module.body[:0] = (
            assigning(Var(reference), Op("createGlobalReference", []))
            for variable, reference in counter.references.items()
            if variable.is_global
        )
    _close_delegates(analysis.modules)
    if analysis.has_frame_references:
        release_tracebacks(analysis.modules)


def _close_delegates(modules: list[Module]) -> None:
    """JavaScript's `yield*` would go on after a generator that catches GeneratorExit and returns."""
    nodes = list(walk(*(statement for module in modules for statement in module.body)))
    origins = (node.origin for node in nodes if isinstance(node, Try) and has_cleanup(node.origin))
    if any(catches_generator_exit(handler) for origin in origins for handler in getattr(origin, "handlers", ())):
        for node in nodes:
            if isinstance(node, Op) and node.name == "delegate":
                node.arguments.append(Const(True))


def _construct(name: str, *arguments: Expression) -> Call:
    return Call(Runtime(name), list(arguments), is_new=True)


class _ReferenceCounter:
    def __init__(self, analysis: CleanupAnalysis, module: Module) -> None:
        self.analysis, self.module = analysis, module
        self.references: dict[Variable, Variable] = {}  # The Reference of each counted variable.
        self.function: Function | None = None
        self.function_name = ""  # Of the outermost function, for reports.
        self.line = 1
        self.statement_references: list[Variable] = []  # Of the intermediate results of the statement in hand.
        self.is_in_cleanup_scope = False
        self.inlines_comprehensions = module.program.interpreter.behaviour["inlinesComprehensions"]

    def is_counted(self, node: Node) -> bool:
        return self.analysis.is_counted(node, self.module)

    def create_temporary(self, name: str) -> Variable:
        return Variable(name, self.module, self.function, is_temporary=True)

    def get_reference(self, variable: Variable) -> Variable:
        reference = Variable(f"{variable.name}_reference", self.module, variable.owner, is_temporary=True)
        return self.references.setdefault(variable, reference)

    def instrument_block(self, block: list[Statement]) -> None:
        block[:] = [result for statement in block for result in self.instrument_statement(statement)]

    def instrument_statement(self, statement: Statement) -> list[Statement]:
        outer_state = self.statement_references, self.is_in_cleanup_scope
        references = self.statement_references = list[Variable]()
        self.line = statement.origin.lineno if statement.origin else self.line
        opens_scope = not self.is_in_cleanup_scope and isinstance(statement, Try) and has_cleanup(statement.origin)
        self.is_in_cleanup_scope |= opens_scope
        self.instrument_head(statement)
        for block in blocks_of(statement):
            self.instrument_block(block)
        self.statement_references, self.is_in_cleanup_scope = outer_state
        if opens_scope and statement.origin:
            return self.enclose_in_scope([statement], statement.origin)
        if not references:
            return [statement]
        heads = [assigning(Var(reference), _construct("Reference")) for reference in references]
        for head in heads:
            head.origin = statement.origin
        has_frame = not self.inlines_comprehensions and any(is_op(node, "collect") for node in walk(statement))
        guarded = self.release_after([statement], references[::-1], has_frame=has_frame and not blocks_of(statement))
        guarded.origin = statement.origin
        return [*heads, guarded]

    def release_after(self, body: list[Statement], references: list[Variable], *, has_frame: bool) -> Try:
        """With `has_frame`, `references` belong to a frame, which the traceback of an exception keeps."""
        guarded = Try(body, is_internal=True)
        guarded.final = [Evaluate(call_method(reference, "release")) for reference in references]
        if has_frame:
            error = self.create_temporary("error")
            moves = (Evaluate(call_method(reference, "moveToTraceback", Var(error))) for reference in references)
            guarded.error, guarded.handler = Var(error), [*moves, Throw(Var(error))]
            self.analysis.has_frame_references = True
        return guarded

    def enclose_in_scope(self, body: list[Statement], origin: ast.stmt | ast.ExceptHandler) -> list[Statement]:
        scope = self.create_temporary("cleanup")
        head = assigning(Var(scope), _construct("CleanupScope", Const(f"{self.module.file.path.name}:{origin.lineno}")))
        head.origin = None if isinstance(origin, ast.AsyncFunctionDef) else origin
        return [head, Try(body, final=[Evaluate(call_method(scope, "leave"))], is_internal=True, origin=head.origin)]

    def instrument_head(self, statement: Statement) -> None:
        """Instrument what `statement` evaluates outside its blocks."""
        analysis, function = self.analysis, self.function
        if isinstance(statement, ForOf):
            holder = [statement.items]
            self.hold_operand(locate_operand(holder, 0), is_suspending=True)
            statement.items = holder[0]
        elif isinstance(statement, Evaluate) and self.is_counted(statement.value):
            statement.value = Op("release", [self.take_reference(statement.value)])
        elif isinstance(statement, Return) and statement.value and function and not function.is_generator:
            if function in analysis.functions and self.is_counted(statement.value):
                statement.value = Op("transfer", [self.take_reference(statement.value)])
            elif function in analysis.returns_references and not isinstance(statement.value, Const):
                statement.value = Op("markEscaped", [self.instrument(statement.value)])
            else:
                statement.value = self.instrument(statement.value)
        elif not isinstance(statement, Try):
            replace_children(statement, lambda node: self.instrument(node) if isinstance(node, Expression) else node)

    def instrument(self, node: Expression) -> Expression:
        """Instrument `node` for a context that may keep its value."""
        if not self.is_counted(node):
            return self.instrument_children(node)
        self.module.assume(self.function_name, "generator", self.line, None)
        return Op("markEscaped", [node if isinstance(node, Var) else self.take_reference(node)])

    def take_reference(self, node: Expression) -> Expression:
        """Return an expression for a new reference to the counted value of `node`."""
        if isinstance(node, Var):
            return Op("retain", [node])
        assert isinstance(node, (Op, Call))
        if operand := get_identity_operand(node):
            node.arguments[-1] = self.take_reference(operand)
            return node
        if is_op(node, "acquireIterable"):
            operand = node.arguments[0]
            if self.is_counted(operand) and not isinstance(operand, Var):
                return self.take_reference(operand)
            node.arguments[0] = operand if isinstance(operand, Var) else self.instrument(operand)
            return node
        wrapped_indexes = self.analysis.list_wrapped_indexes(node, self.module)
        operands = {index: locate_operand(node.arguments, index) for index in wrapped_indexes}
        operands = {index: (items, at) for index, (items, at) in operands.items() if self.is_counted(items[at])}
        if not operands:
            return Op("acquire", [self.instrument_children(node)])
        temporaries: list[Expression] = []
        for items, at in operands.values():
            temporary = self.create_temporary("operand")
            items[at] = Assign(Var(temporary), self.take_reference(items[at]))
            temporaries.append(Var(temporary))
        self.instrument_others(node, [node.arguments[index] for index in operands])
        self.analysis.has_frame_references |= not get_builtin_name(node)
        return Op("acquireWrapper", [node, *temporaries])

    def hold_operand(self, operand: Operand, *, is_suspending: bool = False) -> Variable | None:
        """Keep `operand` alive for its consumer. Return the Reference that is to be released after that, if any."""
        items, index = operand
        node = items[index]
        if not self.is_counted(node):
            items[index] = self.instrument(node)
            return None
        if isinstance(node, Var) and (not is_suspending or len(self.analysis.values.get(node.variable, ())) == 1):
            return None
        reference = self.create_temporary("reference")
        self.statement_references.append(reference)
        items[index] = call_method(reference, "hold", self.take_reference(node))
        return reference

    def instrument_others(self, node: Node, finished: list[Expression]) -> None:
        def instrument_child(child: Node) -> Node:
            if isinstance(child, Parameter) and child.default:
                child.default = self.instrument(child.default)
            return self.instrument(child) if isinstance(child, Expression) and child not in finished else child

        replace_children(node, instrument_child)

    def instrument_children(self, node: Expression) -> Expression:
        if isinstance(node, Function):
            self.instrument_function(node)
            return node
        if isinstance(node, Assign) and isinstance(node.target, Var):
            return self.instrument_assignment(node, node.target.variable)
        if isinstance(node, Assign):
            self.instrument_others(node, [node.target] if isinstance(node.target, Array) else [])
            return node
        if isinstance(node, Binary) and node.operator in ("===", "!=="):
            self.instrument_others(node, [side for side in (node.left, node.right) if isinstance(side, Var)])
            return node
        consumer = _get_consumer(node)
        if not isinstance(consumer, (Op, Call)) or not (indexes := self.list_borrowed_indexes(consumer, node)):
            self.instrument_others(node, [])
            return node
        operands = [locate_operand(consumer.arguments, index) for index in indexes]
        is_suspending = isinstance(node, Unary)
        if (isinstance(node, Spread) or get_builtin_name(node) in _EXHAUSTING_BUILTINS) and self.is_new(operands[0]):
            items, index = operands.pop(0)
            items[index] = self.instrument_children(items[index])
        references = [self.hold_operand(operand, is_suspending=is_suspending) for operand in operands]
        self.instrument_others(consumer, [consumer.arguments[index] for index in indexes])
        for reference in () if isinstance(node, Spread) else filter(None, references):
            node = call_method(reference, "release", node)
        return node

    def is_new(self, operand: Operand) -> bool:
        """Return whether `operand` is a new generator that refers to no other counted value."""
        node = operand[0][operand[1]]
        callees = self.analysis.resolve_callees(node)
        if not callees or not all(callee.is_generator for callee in callees) or not isinstance(node, (Op, Call)):
            return False
        return not any(map(self.is_counted, node.arguments))

    def list_borrowed_indexes(self, consumer: Op | Call, node: Expression) -> list[int]:
        """Return the indexes of the arguments of `consumer` that are not kept once `node` has been evaluated."""
        is_awaited = isinstance(node, Unary) and node.operator == "await"
        positions, builtin = get_positional_indexes(consumer), get_builtin_name(consumer)
        if isinstance(node, (Spread, Unary)) and is_op(consumer, "iterate", "delegate"):
            return [0]
        if isinstance(consumer, Op) and consumer.name in _BORROWING_OPERATIONS:
            return list(_BORROWING_OPERATIONS[consumer.name])
        is_reduction = builtin in ("max", "min") and len(positions) == 1
        if builtin in _BORROWING_BUILTINS or is_reduction or (builtin == "anext" and is_awaited):
            return list(positions[:1])
        if isinstance(consumer, Op) and consumer.name == "callMethod":
            receiver, name = consumer.arguments[0], getattr(consumer.arguments[1], "value", None)
            is_resumption = name in _GENERATOR_METHODS or (name in _AWAITED_GENERATOR_METHODS and is_awaited)
            if is_resumption and self.is_counted(receiver):
                return [0]
            if name == "join" and isinstance(receiver, Const):
                return list(positions)
        callees = self.analysis.resolve_counting_callees(consumer, self.module)
        is_plain = callees and not callees[0].is_generator
        return [index for index in positions if is_plain and self.analysis.list_parameters(consumer, index, callees)]

    def instrument_assignment(self, node: Assign, variable: Variable) -> Expression:
        if variable not in self.analysis.variables or not self.analysis.is_followed(variable):
            node.value = self.instrument(node.value)
            return node
        reference = self.get_reference(variable)
        if isinstance(node.value, Builtin):  # `del`
            return Binary(",", node, call_method(reference, "release"))
        if not self.is_counted(node.value):
            node.value = call_method(reference, "release", self.instrument(node.value))
            return node
        node.value = call_method(reference, "hold", self.take_reference(node.value))
        return node if node in self.analysis.statement_assignments else Op("markEscaped", [node])

    def instrument_function(self, function: Function) -> None:
        self.instrument_others(function, [])  # Its defaults and details.
        outer_state = self.function, self.function_name, self.is_in_cleanup_scope
        self.function, self.function_name = function, self.function_name or function.qualified_name
        has_scope = is_cleanup_generator(function)
        self.is_in_cleanup_scope = function.is_async or not has_scope
        self.instrument_block(function.body)
        if has_scope and isinstance(function.origin, ast.AsyncFunctionDef):  # Its driver is known until it awaits.
            function.body = self.enclose_in_scope(function.body, function.origin)
        self.release_variables(function)
        self.function, self.function_name, self.is_in_cleanup_scope = outer_state

    def release_variables(self, function: Function) -> None:
        """Count the references in the parameters of `function`, and release its variables when it exits."""
        entry: list[Statement] = []
        targets = (target for parameter in function.parameters for target, _ in targets_in(parameter.target))
        for variable in (target.variable for target in targets if target.variable in self.analysis.variables):
            if self.analysis.is_followed(variable):
                entry.append(Evaluate(call_method(self.get_reference(variable), "hold", Op("retain", [Var(variable)]))))
            else:
                self.module.assume(self.function_name, "generator", getattr(function.origin, "lineno", self.line), None)
                entry.append(Evaluate(Op("markEscaped", [Var(variable)])))
        references = [reference for variable, reference in self.references.items() if variable.owner is function]
        if references:
            has_frame = function.origin is not None or not self.inlines_comprehensions
            function.body = [self.release_after(function.body, references, has_frame=has_frame)]
        function.body[:0] = [*(assigning(Var(reference), _construct("Reference")) for reference in references), *entry]


def _get_consumer(node: Expression) -> Expression:
    """Return the operation that `node` spreads, delegates to or awaits, or else `node`."""
    if isinstance(node, Unary) and node.operator == "await":
        return node.value.arguments[0] if isinstance(node.value, Op) and node.value.name == "awaitable" else node.value
    is_iteration = isinstance(node, (Spread, Unary)) and is_op(node.value, "iterate", "delegate")
    return node.value if is_iteration and isinstance(node, (Spread, Unary)) else node
