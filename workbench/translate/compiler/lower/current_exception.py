"""Tracking the exception that is being handled. A program that cannot read it gets no code for that."""

import ast

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.lower.reach import Lowering
from workbench.translate.compiler.traversal import blocks_of, replace_children, walk
from workbench.translate.compiler.tree import (
    Assign,
    Call,
    Const,
    Evaluate,
    Expression,
    ForOf,
    Function,
    LibraryRef,
    Member,
    Node,
    Op,
    Runtime,
    Statement,
    Throw,
    Try,
    Unary,
    Var,
    Variable,
    While,
    assigning,
    call_method,
    is_op,
    negated,
    undefined,
)

TRACKING_HELPER = "Handler"
_INERT_NAMES = frozenset({"!", "caught", "matches", "tupleOf"})
_READER_NAMES = r"(__context__|exc_info)"


def _reads_current_exception(node: Node) -> bool:
    if isinstance(node, LibraryRef):
        return node.member.namespace.name == "sys" and node.member.name in ("exc_info", "exception")
    return is_op(node, "getActiveException") or (isinstance(node, Const) and node.value == "__context__")


def track_current_exception(lowering: Lowering, modules: list[Module], *, is_required: bool) -> None:
    """Instrument all of `modules` if any reads the current exception, or if `is_required` by another port."""
    is_read = any(lowering.mentions(module, _READER_NAMES) for module in modules)
    nodes = walk(*(statement for module in modules for statement in module.body))
    if is_required or is_read or any(map(_reads_current_exception, nodes)):
        for module in modules:
            _Tracker(module, None).instrument_block(module.body, None)


def _is_yield(node: Node) -> bool:
    return isinstance(node, Unary) and node.operator.startswith("yield")


def _can_observe(block: list[Statement]) -> bool:
    """Return whether `block` may run code that reads the current exception or raises a new one."""
    return any(
        isinstance(node, (Call, Unary, Op)) and getattr(node, "name", getattr(node, "operator", "")) not in _INERT_NAMES
        for node in walk(*block)
    )


class _Tracker:
    """Instruments the body of `function`, or the top level of `module` if that is None."""

    def __init__(self, module: Module, function: Function | None) -> None:
        self.module, self.function = module, function
        self.has_suspension = False  # The statement in hand yields inside a handler.

    def create_temporary(self, name: str) -> Variable:
        return Variable(name, self.module, self.function, is_temporary=True)

    def instrument_block(self, block: list[Statement], handler: Variable | None) -> None:
        """`handler` holds the run-time Handler of the innermost enclosing clause."""
        block[:] = [result for statement in block for result in self.instrument_statement(statement, handler)]

    def instrument_statement(self, statement: Statement, handler: Variable | None) -> list[Statement]:
        if isinstance(statement, Try):
            return self.instrument_try(statement, handler)
        if isinstance(statement, ForOf) and statement.is_async:
            return [
                result for step in self.expand_loop(statement) for result in self.instrument_statement(step, handler)
            ]
        for block in blocks_of(statement):
            self.instrument_block(block, handler)
        if isinstance(statement, Throw) and is_op(statement.value, "exception", "causedBy"):
            statement.value = Op("chainException", [statement.value])
        self.has_suspension = False
        replace_children(statement, lambda node: self.instrument_expression(node, handler))
        if handler and self.has_suspension:  # `throw` and `close` resume a generator without reaching `resume`.
            return [Try([statement], final=[Evaluate(call_method(handler, "resume"))], origin=statement.origin)]
        return [statement]

    def instrument_expression(self, node: Node, handler: Variable | None) -> Node:
        if isinstance(node, Statement):
            return node
        if isinstance(node, Function):
            _Tracker(self.module, node).instrument_block(node.body, None)
        replace_children(node, lambda child: self.instrument_expression(child, handler))
        if isinstance(node, Unary) and node.operator == "await":
            node.value = Op("suspendTask", [Member(Runtime("currentException"), "error"), node.value])
            return Op("resumeTask", [node])
        if handler and isinstance(node, Unary) and _is_yield(node):
            self.has_suspension = True
            node.value = call_method(handler, "suspend" if node.operator == "yield" else "delegate", node.value)
            return call_method(handler, "resume", node)
        return node

    def expand_loop(self, loop: ForOf) -> list[Statement]:
        """Make the `await` of a `for await` explicit."""
        steps, step = self.create_temporary("steps"), self.create_temporary("step")
        test = negated(Member(Assign(Var(step), Unary("await", call_method(steps, "next"))), "done"))
        head, item = assigning(Var(steps), loop.items), assigning(loop.target, Member(Var(step), "value"))
        head.origin = item.origin = loop.origin
        return [head, While(test, [item, *loop.body], origin=loop.origin)]

    def instrument_try(self, node: Try, enclosing: Variable | None) -> list[Statement]:
        self.instrument_block(node.body, enclosing)
        if node.is_internal or not isinstance(node.origin, (ast.Try, ast.TryStar)):
            self.instrument_block(node.handler, enclosing)
            self.instrument_block(node.final, enclosing)
            return [node]
        if isinstance(node.error, Var):
            node.handler = self.instrument_clause(node.handler, node.error.variable, enclosing)
        if not _can_observe(node.final):
            return [node]
        pending, error = self.create_temporary("pending"), self.create_temporary("error")
        body: list[Statement] = (
            [Try(node.body, node.error, node.handler, origin=node.origin)] if node.error else node.body
        )
        final = self.instrument_clause(node.final, pending, enclosing)
        reset = assigning(Var(pending), undefined())
        reset.origin = node.origin
        return [reset, Try(body, Var(error), [Throw(Assign(Var(pending), Var(error)))], final, origin=node.origin)]

    def instrument_clause(self, block: list[Statement], error: Variable, enclosing: Variable | None) -> list[Statement]:
        if not _can_observe(block):
            return block
        handler = self.create_temporary("handler")
        self.instrument_block(block, handler)
        arguments: list[Expression] = [Var(error)]
        arguments += [Var(enclosing)] if enclosing and self.function and self.function.is_generator else []
        enter = assigning(Var(handler), Call(Runtime(TRACKING_HELPER), arguments, is_new=True))
        return [enter, Try(block, final=[Evaluate(call_method(handler, "leave"))])]
