"""The text of statements. Each line starts with a mark that says which Python statement it comes from."""

import ast
import re
from dataclasses import dataclass

from workbench.translate.compiler.loading.modules import Module
from workbench.translate.compiler.printing.comments import Comments
from workbench.translate.compiler.printing.counted_loops import find_counted_loop
from workbench.translate.compiler.printing.definitions import DefinitionPrinter
from workbench.translate.compiler.printing.expressions import COMMA, INDENT, WIDTH, Expressions
from workbench.translate.compiler.printing.jsdoc import documentation
from workbench.translate.compiler.printing.names import Names
from workbench.translate.compiler.traversal import targets_in, walk
from workbench.translate.compiler.tree import (
    Declare,
    Evaluate,
    Expression,
    ForOf,
    Function,
    If,
    Jump,
    Labelled,
    Return,
    Statement,
    Throw,
    Try,
    Var,
    Variable,
    While,
)
from workbench.translate.compiler.typescript.casts import Casts
from workbench.translate.compiler.typescript.inferred_declarations import is_inferred

Origin = ast.stmt | ast.ExceptHandler | None
_MARK = re.compile(r"\0(\d+)([+-])")


@dataclass(frozen=True)
class Line:
    text: str
    origin: Origin = None
    is_own: bool = False  # It does the statement's work, unlike a comment or a closing brace.


class Printer:
    def __init__(self, module: Module, names: Names) -> None:
        self.module, self.names = module, names
        self.comments = Comments(module.file, is_kept=module.is_source)
        self.definitions = DefinitionPrinter(self)
        self.expressions = Expressions(names, self.definitions)
        self.casts: Casts | None = None  # For TypeScript.
        self.exported: set[object] = set()  # The variables whose declarations say `export`.
        self.origin: Origin = None
        self._origins: list[Origin] = []
        self._begun: set[Origin] = set()
        self._labels: dict[Labelled, str] = {}

    def line(self, depth: int, text: str, *, is_own: bool = True) -> str:
        self._origins.append(self.origin)
        return f"\0{len(self._origins) - 1}{'+' if is_own else '-'}{INDENT * depth if text else ''}{text}"

    def lines(self, rows: list[str]) -> list[Line]:
        """A line with no mark continues the one above."""
        found = [Line("")]
        for row in "\n".join(rows).split("\n") if rows else ():
            mark = _MARK.match(row)
            line = (
                Line(row[mark.end() :], self._origins[int(mark[1])], mark[2] == "+")
                if mark
                else Line(row, found[-1].origin, found[-1].is_own)
            )
            if line.text or (found[-1].text and not found[-1].text.endswith("{")):
                found.append(line)
        return found[1:]

    def remarks(self, texts: list[str], depth: int) -> list[str]:
        return [self.line(depth, each, is_own=False) for each in texts]

    def begin(self, origin: Origin, depth: int) -> list[str]:
        """What stands above a Python statement, the first time that it is met."""
        rows: list[str] = []
        if origin is not None and origin not in self._begun:
            self._begun.add(origin)
            rows = self.remarks(self.comments.before(origin), depth)
        self.origin = origin or self.origin
        return rows

    def docstring(self, origin: Origin, depth: int) -> list[str]:
        is_documented = (
            isinstance(origin, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)) and self.module.is_source
        )
        text = ast.get_docstring(origin, clean=False) if is_documented else None  # type: ignore[arg-type]
        return self.remarks(documentation(text, self._callee), depth) if text and text.strip() else []

    def _callee(self, name: str) -> tuple[str, frozenset[str]] | None:
        variable = self.module.variables.get(name)
        function = variable.constant if variable else None
        if not variable or not isinstance(function, Function):
            return None
        optional = [each for each in function.of_kind("positional") if each.default and function.takes_options]
        named = frozenset(each.name for each in (*optional, *function.of_kind("keyword")))
        return self.names.variable(variable), named if function.takes_options else frozenset()

    def block(self, body: list[Statement], depth: int) -> list[str]:
        outer, mark = self.origin, self.names.mark()
        for each in body:  # Named first, since a function above the declaration may use them.
            for target in each.targets if isinstance(each, Declare) else ():
                for var, _ in targets_in(target):
                    self.names.variable(var.variable)
        rows: list[str] = []
        for position, statement in enumerate(body):
            self.origin = outer
            rows += self.begin(statement.origin, depth)
            is_last = position + 1 == len(body) or body[position + 1].origin is not statement.origin
            rows += self.docstring(statement.origin, depth) if is_last and statement.origin is not outer else []
            note = (
                self.comments.on(statement.origin.lineno) if statement.origin and statement.origin is not outer else ""
            )
            own = self.statement(statement, depth)
            if note and own:
                first, newline, rest = own[0].partition("\n")
                own[0] = f"{first} {note}{newline}{rest}"
            rows += own
        self.origin = outer
        if body and body[-1].origin and body[-1].origin is not outer and depth:
            rows += self.remarks(self.comments.closing(body[-1].origin), depth)
        self.names.release(mark if depth else self.names.mark())
        return rows

    def value(self, head: str, node: Expression, tail: str, depth: int, level: int = COMMA) -> str:
        return self.line(depth, head + self.expressions.text(node, depth, len(head + tail), level) + tail)

    def close(self, depth: int, text: str = "}") -> str:
        return self.line(depth, text, is_own=False)

    def statement(self, node: Statement, depth: int) -> list[str]:
        match node:
            case Evaluate(value):
                text = self.expressions.text(value, depth, 1)
                return [
                    self.line(depth, f"({text});" if re.match(r"(async )?function\b|class\b|\{", text) else f"{text};")
                ]
            case Declare():
                return self.definitions.declaration(node, depth) or self._declaration(node, depth)
            case Return(value):
                return [self.value("return ", value, ";", depth) if value else self.line(depth, "return;")]
            case Throw(value):
                return [self.value("throw ", value, ";", depth)]
            case Jump(keyword, block):
                return [self.line(depth, f"{keyword} {self._labels[block]};" if block else f"{keyword};")]
            case If():
                return self._condition(node, depth, "if (")
            case While(test, body):
                return [self.value("while (", test, ") {", depth), *self.block(body, depth + 1), self.close(depth)]
            case ForOf():
                return self._loop(node, depth)
            case Labelled(body, label):
                count = sum(each.label == label for each in self._labels)
                self._labels[node] = f"{label}{count + 1}" if count else label
                rows = [self.line(depth, f"{self._labels[node]}: {{"), *self.block(body, depth + 1), self.close(depth)]
                del self._labels[node]
                return rows
        assert isinstance(node, Try)
        return self._attempt(node, depth)

    def export(self, node: Declare) -> str:
        variables = [var.variable for target in node.targets for var, _ in targets_in(target)]
        return "export " if all(each in self.exported for each in variables) else ""

    def _declaration(self, node: Declare, depth: int) -> list[str]:
        is_annotated = node.keyword and not (self.casts and is_inferred(self.casts, node))
        targets = (self.target(each) + (self.annotation(each) if is_annotated else "") for each in node.targets)
        head = f"{self.export(node)}{node.keyword} {', '.join(targets)}".lstrip()
        return [
            self.value(f"{head} = ", node.value, ";", depth, COMMA + 1)
            if node.value
            else self.line(depth, f"{head};", is_own=False)
        ]

    def annotation(self, target: Expression | None = None) -> str:
        if self.casts is None:
            return ""
        types = [self.casts.get_declaration(var.variable).type for var, _ in targets_in(target)] if target else []
        texts = [self.casts.speller.format(declared) for declared in types]
        return f": {texts[0] if isinstance(target, Var) else f'readonly [{", ".join(texts)}]' if texts else 'any'}"

    def target(self, node: Expression) -> str:
        found = list(targets_in(node))
        if len(found) == 1 and found[0][0] is node:
            return self.names.variable(found[0][0].variable)
        return f"[{', '.join(self.names.variable(var.variable) for var, _ in found)}]"

    def _condition(self, node: If, depth: int, head: str) -> list[str]:
        test = self.expressions.flat(node.test, COMMA) if head == "if (" and not node.otherwise else None
        if test and (line := self._on_one_line(node, f"if ({test})", depth)):
            return [line]
        rows = [self.value(head, node.test, ") {", depth), *self.block(node.body, depth + 1)]
        following = node.otherwise[0] if len(node.otherwise) == 1 else None
        if isinstance(following, If):
            outer = self.origin
            rows += [each for each in self.begin(following.origin, depth + 1) if not _MARK.fullmatch(each)]
            rows += self._condition(following, depth, "} else if (")
            self.origin = outer
            return rows
        if node.otherwise:
            rows += [self.close(depth, "} else {"), *self.block(node.otherwise, depth + 1)]
        return [*rows, self.close(depth)]

    def _on_one_line(self, node: If | ForOf, head: str, depth: int) -> str | None:
        """What the Python says on one line stays on one."""
        only = node.body[0] if len(node.body) == 1 else None
        if not isinstance(only, (Evaluate, Jump, Return, Throw)) or not node.origin or not only.origin:
            return None
        value = getattr(only, "value", None)
        if only.origin.lineno != node.origin.lineno or (value and self.expressions.flat(value) is None):
            return None
        text = f"{head} {_MARK.sub('', self.statement(only, 0)[0])}"
        return self.line(depth, text) if len(INDENT) * depth + len(text) <= WIDTH and "\n" not in text else None

    def _format_counted_head(self, node: ForOf) -> str | None:
        loop = find_counted_loop(node) if self.casts else None
        start, stop = (self.expressions.flat(loop.start), self.expressions.flat(loop.stop)) if loop else (None, None)
        if loop is None or start is None or stop is None:
            return None
        name = self.target(node.target)
        if any(isinstance(read, Var) and read.variable.name == name for read in walk(loop.start, loop.stop)):
            return None  # The bounds read an outer variable, which the loop's own would hide.
        declarations = f"{name} = {start}"
        if not loop.has_fixed_stop:
            stop_name = self.names.variable(Variable("stop", self.module, is_temporary=True))
            declarations, stop = f"{declarations}, {stop_name} = {stop}", stop_name
        sign, comparison = ("+", "<") if loop.step > 0 else ("-", ">")
        update = f"{name}{sign * 2}" if abs(loop.step) == 1 else f"{name} {sign}= {abs(loop.step)}"
        return f"for (let {declarations}; {name} {comparison} {stop}; {update})"

    def _loop(self, node: ForOf, depth: int) -> list[str]:
        mark = self.names.mark()
        target = f"{node.keyword} {self.target(node.target)}".lstrip()
        head = f"for {'await ' if node.is_async else ''}({'(async)' if target == 'async' else target} of "
        counted_head = self._format_counted_head(node)
        items = None if counted_head else self.expressions.flat(node.items)
        flat_head = counted_head or (items and f"{head}{items})")
        if flat_head and (line := self._on_one_line(node, flat_head, depth)):
            rows = [line]
        elif counted_head:
            rows = [self.line(depth, f"{counted_head} {{"), *self.block(node.body, depth + 1), self.close(depth)]
        else:
            rows = [
                self.value(head, node.items, ") {", depth, COMMA + 1),
                *self.block(node.body, depth + 1),
                self.close(depth),
            ]
        self.names.release(mark)
        return rows

    def _attempt(self, node: Try, depth: int) -> list[str]:
        rows = [self.line(depth, "try {"), *self.block(node.body, depth + 1)]
        if node.error:
            mark = self.names.mark()
            rows += [
                self.close(depth, f"}} catch ({self.target(node.error)}{self.annotation()}) {{"),
                *self.block(node.handler, depth + 1),
            ]
            self.names.release(mark)
        if node.final:
            rows += [self.close(depth, "} finally {"), *self.block(node.final, depth + 1)]
        return [*rows, self.close(depth)]
