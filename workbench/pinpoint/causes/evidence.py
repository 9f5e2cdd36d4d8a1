"""What is known about a suspect line, for deciding its cause."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from workbench.execution.engine import Element
from workbench.execution.values import Value, kind_of, pairs

Node = TypeVar("Node", bound=ast.AST)
UNKNOWN: Any = type("Unknown", (), {"__repr__": lambda _: "<unknown>"})()
MAX_SHIFT = 4096

_ARITHMETIC: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.LShift: operator.lshift,
    ast.RShift: operator.rshift, ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.USub: operator.neg, ast.Invert: operator.invert,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., Any]] = {"len": len, "abs": abs, "ord": ord, "min": min, "max": max, "sum": sum}


def plain(value: Value) -> Any:
    """A canonical value as Python data, with UNKNOWN for whatever is not data."""
    kind = kind_of(value)
    if not isinstance(value, list):
        return value
    try:
        if kind == "seq":
            return (tuple if value[1] == "tuple" else list)(map(plain, value[2]))
        if kind == "set":
            return {_hashable(plain(member)) for member in value[2]}
        if kind == "map":
            return {_hashable(plain(key)): plain(member) for key, member in pairs(value)}
    except TypeError:
        return UNKNOWN
    return (
        int(value[2], 0)
        if kind == "int"
        else float(value[2])
        if kind == "float"
        else None
        if kind == "none"
        else UNKNOWN
    )


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def is_number(value: object) -> bool:
    return type(value) in (int, float)


@dataclass(frozen=True, eq=False)
class Evidence:
    kind: str  # Of the suspect: "value", "path" or "exception".
    python: Sequence[str]  # The head of each statement in its piece.
    javascript: str
    values: tuple[Value, Value] | None  # Of the variable that differs afterwards.
    element: Element | None
    inputs: Mapping[str, tuple[Value, Value]]
    thrown: str
    raised: str
    rule: str  # The rule of mending.py that found another place, if any.
    parameter: str  # The parameter that differs, where the suspect is a call.

    @cached_property
    def whole(self) -> tuple[Any, Any]:
        return (plain(self.values[0]), plain(self.values[1])) if self.values else (UNKNOWN, UNKNOWN)

    @cached_property
    def first(self) -> tuple[Any, Any]:
        """The first differing element, on each side."""
        return (plain(self.element.python), plain(self.element.javascript)) if self.element else (UNKNOWN, UNKNOWN)

    @cached_property
    def variables(self) -> dict[str, Any]:
        return {name: plain(ours) for name, (ours, _) in self.inputs.items()}

    @cached_property
    def trees(self) -> list[ast.AST]:
        trees: list[ast.AST] = []
        for text in self.python:
            for ending in ("", "\n pass"):
                try:
                    trees.append(ast.parse(re.sub(r"^elif\b", "if", text) + ending))
                    break
                except SyntaxError, ValueError, RecursionError:
                    continue
        return trees

    def nodes(self, kind: type[Node]) -> Iterator[Node]:
        return (node for tree in self.trees for node in ast.walk(tree) if isinstance(node, kind))

    def operations(self, *kinds: type[ast.operator]) -> Iterator[tuple[Any, Any, Any]]:
        """The operands and the result of each such operation in the Python, as far as the inputs tell them."""
        augmented = (ast.BinOp(node.target, node.op, node.value) for node in self.nodes(ast.AugAssign))
        for node in (*self.nodes(ast.BinOp), *augmented):
            if isinstance(node.op, kinds):
                yield self.value(node.left), self.value(node.right), self.value(node)

    def calls(self, *names: str) -> Iterator[tuple[Any, list[Any]]]:
        """The receiver and the arguments of each call of such a function or method."""
        for node in self.nodes(ast.Call):
            if getattr(node.func, "attr", None) in names or getattr(node.func, "id", None) in names:
                receiver = self.value(node.func.value) if isinstance(node.func, ast.Attribute) else UNKNOWN
                yield (
                    receiver,
                    [self.value(argument) for argument in (*node.args, *(word.value for word in node.keywords))],
                )

    def value(self, node: ast.AST) -> Any:
        """Works out arithmetic, indexing and a few built-ins on recorded data. None of the user's code runs."""
        try:
            return self._value(node)
        except ArithmeticError, LookupError, TypeError, ValueError, RecursionError:
            return UNKNOWN

    def _value(self, node: ast.AST) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self.variables.get(name, UNKNOWN)
            case ast.Attribute(ast.Name("self" | "cls"), name):
                return self.variables.get(f".{name}", UNKNOWN)
            case ast.Tuple(items) | ast.List(items):
                return (tuple if isinstance(node, ast.Tuple) else list)(map(self.value, items))
            case ast.Subscript(owner, index):
                return self.value(owner)[self.value(index)]
            case ast.UnaryOp(sign, operand):
                return _ARITHMETIC[type(sign)](self.value(operand))
            case ast.BinOp(left, sign, right):
                first, second = self.value(left), self.value(right)
                grows = isinstance(sign, ast.Pow | ast.LShift)
                if (
                    is_number(first)
                    and is_number(second)
                    and not (grows and (abs(second) > MAX_SHIFT or abs(first) > 2**MAX_SHIFT))
                ):
                    return _ARITHMETIC[type(sign)](first, second)
            case ast.Call(ast.Name(name), arguments, []):
                return _FUNCTIONS[name](*map(self.value, arguments))
        return UNKNOWN
