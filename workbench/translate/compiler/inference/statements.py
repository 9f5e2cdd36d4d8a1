"""One pass over the statements of a function or a module, in the order of control flow."""

from workbench.translate.compiler.inference.environment import Environment
from workbench.translate.compiler.inference.expressions import ExpressionAnalysis
from workbench.translate.compiler.inference.heap import CHANGES_BEFORE_WIDENING, get_item_type
from workbench.translate.compiler.inference.lattice import DYNAMIC, NONE
from workbench.translate.compiler.tree import Evaluate, ForOf, If, Jump, Labelled, Return, Statement, Throw, Try, While


class BodyAnalysis(ExpressionAnalysis):
    def run(self) -> None:
        self.environment, self.heap.is_in_library = {}, self.is_library
        self.heap.module, self.heap.line = self.module, getattr(self.function and self.function.origin, "lineno", 1)
        self._exits: dict[tuple[str, Statement], list[Environment]] = {}
        self._loops: list[Statement] = []
        self._loop_heads: dict[Statement, Environment] = {}
        self.bind_parameters()
        self._analyse_block(self.body)

    def _analyse_block(self, body: list[Statement]) -> None:
        for statement in body:
            if self.environment is None:
                break
            self.heap.line = statement.origin.lineno if statement.origin else self.heap.line
            self._analyse_statement(statement)

    def _analyse_statement(self, statement: Statement) -> None:
        match statement:
            case Evaluate(value):
                self.evaluate(value)
            case Return(value):
                self.add_result(self.evaluate(value) if value else NONE)
                self.environment = None
            case Throw(value):
                self.heap.escape(self.evaluate(value))
                self.environment = None
            case If(test, body, otherwise):
                self.environment, if_false = self.branch(test)
                self._analyse_block(body)
                after_body, self.environment = self.environment, if_false
                self._analyse_block(otherwise)
                self.environment = self.join(after_body, self.environment)
            case While() | ForOf():
                self._analyse_loop(statement)
            case Try():
                self._analyse_try(statement)
            case Labelled(body):
                self._analyse_block(body)
                self.environment = self.join(self.environment, *self._exits.pop(("break", statement), ()))
            case Jump(keyword, block):
                self._exits.setdefault((keyword, block or self._loops[-1]), []).append(self.environment)
                self.environment = None

    def _analyse_loop(self, loop: While | ForOf) -> None:
        iterable = self.evaluate(loop.items) if isinstance(loop, ForOf) else DYNAMIC
        head = self.join(self.environment, self._loop_heads.get(loop))  # An inner loop starts from its last result.
        self._loops.append(loop)
        pass_count = 0
        while head is not None:
            self.environment = dict(head)
            if isinstance(loop, While):
                self.environment, finished = self.branch(loop.test)
            else:
                self.forget_fields()
                finished = dict(self.environment)
                self.assign(loop.target, get_item_type(iterable))
            self._analyse_block(loop.body)
            next_head = self.join(head, self.environment, *self._exits.pop(("continue", loop), ())) or {}
            self.environment = self.join(finished, *self._exits.pop(("break", loop), ()))
            if next_head == head:
                break
            pass_count += 1
            if pass_count >= CHANGES_BEFORE_WIDENING:
                next_head = {path: value.widen(head.get(path, value)) for path, value in next_head.items()}
            head = next_head
        self._loop_heads[self._loops.pop()] = head

    def _analyse_try(self, statement: Try) -> None:
        self.forget_fields()
        at_any_point = dict(self.environment or {})
        self.try_environments.append(at_any_point)
        exit_counts = {key: len(environments) for key, environments in self._exits.items()}
        self._analyse_block(statement.body)
        if statement.error:
            after_body, self.environment = self.environment, dict(at_any_point)
            self.assign(statement.error, DYNAMIC)
            self._analyse_block(statement.handler)
            self.environment = self.join(after_body, self.environment)
        self.try_environments.pop()
        if not statement.final:
            return
        completed, self.environment = self.environment, self.join(self.environment, at_any_point)
        self._analyse_block(statement.final)
        for key, environments in self._exits.items():
            start = exit_counts.get(key, 0)
            environments[start:] = [self.join(environment, self.environment) for environment in environments[start:]]
        if completed is None:
            self.environment = None
