"""The outermost functions of a port's file. Only their bodies are rewritten, so callers and wrappers are untouched."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from workbench.repair.candidates.code_style import margin_of
from workbench.syntax.builder import text_of
from workbench.syntax.files import SourceFile
from workbench.syntax.javascript import parse_javascript
from workbench.syntax.outline import Program, Scope
from workbench.syntax.program import javascript_program


@dataclass(frozen=True)
class PortFunction:
    file: SourceFile
    name: str  # Such as `Stack.push`, with a number after it for the second of that name.
    scope: Scope
    block: Node

    @property
    def body(self) -> str:
        """With its braces."""
        return text_of(self.block)

    @property
    def lines(self) -> range:
        return range(self.block.start_point[0] + 1, self.block.end_point[0] + 2)

    @property
    def margin(self) -> str:
        return margin_of(self.file.lines[self.lines[-1] - 1]) if len(self.lines) > 1 else ""

    def head(self, name: str) -> str:
        """As a plain function's, also for a method or an arrow function."""
        node = self.block.parent or self.block
        marks = {child.type for child in node.children}
        listed = text_of(node.child_by_field_name("parameters"))
        parameters = listed or f"({text_of(node.child_by_field_name('parameter'))})"
        keyword = "function*" if "*" in marks else "function"
        return f"async {keyword} {name}{parameters} " if "async" in marks else f"{keyword} {name}{parameters} "

    def text_with(self, body: str) -> str:
        """Of the whole file."""
        data = self.file.data
        return data[: self.block.start_byte].decode() + body + data[self.block.end_byte :].decode()


def functions_of(program: Program, number: int) -> Iterator[PortFunction]:
    file, seen = program.files[number], Counter[str]()
    root = parse_javascript(file)
    for scope in program.scopes:
        is_outermost = [each for each in program.enclosing(scope) if each.kind == "function"] == [scope]
        if scope.file == number and is_outermost and scope.body:
            block = root.descendant_for_byte_range(scope.body[1], scope.body[1] + 1)
            if block and block.parent and block.parent.type == "statement_block":
                seen[name := program.qualified_name(scope)] += 1
                yield PortFunction(file, f"{name} #{seen[name]}" if seen[name] > 1 else name, scope, block.parent)


def function_named(file: SourceFile, name: str) -> PortFunction | None:
    return next((each for each in functions_of(javascript_program(file.path, [file]), 0) if each.name == name), None)
