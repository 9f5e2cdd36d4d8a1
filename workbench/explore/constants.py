"""The constants that each function mentions, which are the likeliest keys to its branches."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from workbench.execution.values import Value
from workbench.explore.interface import Interface
from workbench.syntax.files import SourceFile

MAX_WORD = 60
Definition = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass
class Constants:
    numbers: list[int | float] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    patterns: list[tuple[str, int]] = field(default_factory=list)  # Each with its flags.
    library_values: list[Value] = field(default_factory=list)


@dataclass(frozen=True)
class Condition:
    """What decides a branch: its test, the tests around it, and what its function assigns to their variables."""

    names: frozenset[str]
    constants: Constants


def constants_of(values: Iterable[Value]) -> Constants:
    found = Constants()
    for value in values:
        match value:
            case bool():
                continue
            case int() | float() if abs(value) < 1e30:
                found.numbers.append(value)
            case str() if 0 < len(value) <= MAX_WORD and not re.search("[\ud800-\udfff]", value):
                found.words.append(value)
            case ["bytes", _, payload] if 0 < len(payload) <= 2 * MAX_WORD:
                found.words.append(bytes.fromhex(payload).decode("latin-1"))
            case ["ref", "pattern", text, extra]:
                found.patterns.append((text, extra["flags"]))
            case ["seq", _, _, {"codec": _}]:
                found.library_values.append(value)
    numbers, words = list(dict.fromkeys(found.numbers)), list(dict.fromkeys(found.words))
    return Constants(numbers, words, list(dict.fromkeys(found.patterns)), found.library_values)


class Code:
    """SOURCE's syntax trees. A file in a syntax newer than the workbench's own Python gives no hints."""

    def __init__(self, files: Sequence[SourceFile], interface: Interface, others: Iterable[Value]) -> None:
        """`others` are the port's own constants."""
        self.interface = interface
        self.definitions: dict[tuple[int, int], Definition] = {}  # The innermost at each file and line.
        self.known: dict[Definition, Constants] = {}
        self.conditions: dict[tuple[int, int], Condition] = {}
        self.options: dict[str, dict[str, list[Value]]] = {}  # By a dict's name: the keys read from it, and defaults.
        values = list(others)
        for number, file in enumerate(files):
            with suppress(SyntaxError, RecursionError):
                tree = ast.parse(file.text)
                values += self.mentioned(tree)
                for node in ast.walk(tree):
                    self.note_option(node)
                    if isinstance(node, Definition):
                        first = min(each.lineno for each in (node, *node.decorator_list))
                        self.definitions |= {(number, line): node for line in range(first, (node.end_lineno or 0) + 1)}
        self.everywhere = constants_of(values)

    def note_option(self, node: ast.AST) -> None:
        match node:
            case ast.Call(ast.Attribute(ast.Name(id=name), "get" | "pop"), [ast.Constant(value=str(key)), *rest]):
                defaults = [each.value for each in rest if isinstance(each, ast.Constant)]
                known = self.options.setdefault(name, {}).setdefault(key, [])
                known += [each for each in defaults if type(each) in (bool, int, str)]

    def condition(self, file: int, line: int) -> Condition:
        if (file, line) not in self.conditions:
            nodes = list(ast.walk(self.definitions[file, line])) if (file, line) in self.definitions else []
            branching = (node for node in nodes if isinstance(node, ast.If | ast.While | ast.IfExp))
            deciding = [node.test for node in branching if node.lineno <= line <= (node.end_lineno or 0)]
            names = _names(deciding)
            deciding += [node.value for node in nodes if isinstance(node, ast.Assign) and _names(node.targets) & names]
            constants = constants_of(value for node in deciding for value in self.mentioned(node))
            self.conditions[file, line] = Condition(_names(deciding).union(constants.words), constants)
        return self.conditions[file, line]

    def near(self, file: int, line: int) -> Constants:
        definition = self.definitions.get((file, line))
        if definition is None:
            return self.everywhere
        if definition not in self.known:
            self.known[definition] = constants_of(self.mentioned(definition))
        return self.known[definition]

    def mentioned(self, tree: ast.AST) -> Iterator[Value]:
        waiting, names = [tree], set[str]()
        while waiting:
            match node := waiting.pop():
                case ast.Raise() | ast.Expr(value=ast.Constant()):  # Messages and docstrings.
                    continue
                case ast.Call(func=ast.Attribute(value=ast.Name(id="re")), args=[ast.Constant(value=str(text)), *rest]):
                    yield ["ref", "pattern", text, {"flags": 0}]
                    waiting += rest
                    continue
                case ast.Constant(value=bytes(data)):
                    yield ["bytes", "bytes", data.hex()]
                case ast.Constant(value=value):
                    yield value
                case ast.Name(id=name) | ast.Attribute(attr=name) if name not in names:
                    names.add(name)
                    yield from self.interface.constants.get(name, ())
            waiting += ast.iter_child_nodes(node)


def _names(trees: Iterable[ast.AST]) -> frozenset[str]:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    variables = {node.id for node in nodes if isinstance(node, ast.Name)} - {"self"}
    return frozenset(variables | {node.attr.lstrip("_") for node in nodes if isinstance(node, ast.Attribute)})
