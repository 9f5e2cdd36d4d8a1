"""What lowering knows at a place in the Python: the scopes around it, and what their names stand for."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from workbench.translate.compiler.loading.modules import Module, Target
from workbench.translate.compiler.results import Gap
from workbench.translate.compiler.tree import (
    Assign,
    AttributeName,
    Binary,
    Const,
    Expression,
    Function,
    Labelled,
    Op,
    Statement,
    Var,
    Variable,
    negated,
)

if TYPE_CHECKING:
    from workbench.translate.compiler.lower.reach import Lowering

Rule = TypeVar("Rule", bound=Callable[..., Any])
_RULES: dict[type[ast.AST], Callable[[Context, Any], Any]] = {}


def lowers(*kinds: type[ast.AST]) -> Callable[[Rule], Rule]:
    """Marks the function that lowers these kinds of node."""

    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(kinds, rule))
        return rule

    return register


@dataclass(eq=False)
class Scope:
    kind: Literal["function", "class", "comprehension"]
    parent: Scope | None
    function: Function
    names: dict[str, Target] = field(default_factory=dict)
    global_names: set[str] = field(default_factory=set)
    class_names: set[str] = field(default_factory=set)  # What a class's body binds,
    bound_so_far: set[str] = field(default_factory=set)  # and which of those it has bound by now.


@dataclass(frozen=True)
class Context:
    lowering: Lowering
    module: Module
    scope: Scope | None = None
    prefix: str = ""  # Of qualified names.
    outermost: str = ""  # The function that reports name, such as `Stack.push`.
    class_name: str = ""
    loop: Labelled | None = None  # The block that `break` leaves, if the loop has an `else`.
    handled: Variable | None = None  # What the nearest `except` caught.
    group_handlers: Mapping[Variable, Variable] = field(default_factory=dict)  # Of `except*`, by what it caught.
    type_scopes: tuple[tuple[Scope | None, dict[str, Variable]], ...] = ()  # Type parameters, by enclosing scope.

    def but(self, **changes: Any) -> Context:
        return replace(self, **changes)

    def value(self, node: ast.expr) -> Expression:
        if (
            isinstance(node, ast.Subscript)
            and self.module.is_source
            and self.lowering.erasure.is_generic_class(node.value)
        ):
            node = node.value
        rule = _RULES.get(type(node))
        lowered: Expression = rule(self, node) if rule else self.gap(node, type(node).__name__)
        return lowered

    def test(self, node: ast.expr) -> Expression:
        """As a JavaScript boolean."""
        if isinstance(node, ast.BoolOp):
            tests = [self.test(each) for each in node.values]
            joined = tests[0]
            for each in tests[1:]:
                joined = Binary("&&" if isinstance(node.op, ast.And) else "||", joined, each)
            return joined
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return negated(self.test(node.operand))
        if isinstance(node, ast.Constant):
            return Const(bool(node.value))
        if isinstance(node, ast.Compare):
            compared: Expression = _RULES[ast.Compare](self, node, as_test=True)  # type: ignore[call-arg]
            return compared
        return Op("bool", [self.value(node)])

    def statement(self, node: ast.stmt) -> list[Statement]:
        if self.scope is None and self.lowering.erasure.is_erased(node):
            self.module.type_definitions.append(node)
            return []
        lowered: list[Statement] = _RULES.get(type(node), _RULES[ast.stmt])(self, node)
        for each in lowered:
            each.origin = each.origin or node
        return lowered

    def block(self, body: list[ast.stmt]) -> list[Statement]:
        return [each for node in body for each in self.statement(node)]

    def gap(self, node: ast.expr | ast.stmt, what: str) -> Expression:
        self.module.gaps.append(Gap(str(self.module.file.path), self.outermost, node.lineno, what))
        return Op("untranslated", [Const(f"{self.module.file.path.name}:{node.lineno}: {what}")])

    def assume(self, node: ast.expr | ast.stmt, kind: str, text: str | None = None) -> None:
        self.module.assume(self.outermost, kind, node.lineno, text)

    def mentions(self, word: str) -> bool:
        return self.lowering.mentions(self.module, word)

    def temporary(self, name: str) -> Variable:
        return Variable(name, self.module, self.scope.function if self.scope else None, is_temporary=True)

    def reusable(self, node: ast.expr, name: str) -> tuple[Expression, Callable[[], Expression]]:
        """An expression that evaluates the node, and a way to have its value again."""
        if isinstance(node, (ast.Name, ast.Constant)):
            return self.value(node), lambda: self.value(node)
        kept = self.temporary(name)
        return Assign(Var(kept), self.value(node)), lambda: Var(kept)

    def mangled(self, name: str) -> str:
        owner = self.class_name.lstrip("_")
        return f"_{owner}{name}" if owner and name.startswith("__") and not name.endswith("__") else name

    def attribute(self, name: str) -> AttributeName:
        return AttributeName(self.mangled(name))

    def _find_type_parameter(self, scope: Scope | None, name: str) -> Variable | None:
        for enclosing_scope, parameters in reversed(self.type_scopes):
            if enclosing_scope is scope and name in parameters:
                return parameters[name]
        return None

    def find(self, name: str) -> Target | Scope | None:
        """What a name stands for. A scope is the class whose body has bound it."""
        scope, program = self.scope, self.module.program
        if parameter := self._find_type_parameter(scope, name):
            return parameter
        if scope and scope.kind == "class" and name in scope.bound_so_far:
            return scope
        is_global = bool(scope and scope.kind == "class" and name in scope.class_names)
        while scope and not is_global:
            if name in scope.names:
                return scope.names[name]
            is_global = name in scope.global_names and (scope is self.scope or scope.kind != "class")
            scope = scope.parent
            if not is_global and (parameter := self._find_type_parameter(scope, name)):
                return parameter
        variable = self.module.variables.get(name)
        if variable:
            return program.resolve(variable)
        # Importing a submodule makes it a variable of its package.
        is_submodule = any(each.name == f"{self.module.name}.{name}" for each in program.sources)
        return program.builtin(name) or (program.namespace(f"{self.module.name}.{name}") if is_submodule else None)
