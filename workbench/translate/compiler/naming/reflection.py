"""Operations that list an object's attributes, or access one by a computed name."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from workbench.translate.compiler.naming.index import get_global_name
from workbench.translate.compiler.tree import Array, Const, ForOf, Node, Op, Spread, Template, Var, Variable

ANY_NAME = ".*"
ATTRIBUTE_HOOKS = ("__getattr__", "__getattribute__", "__setattr__", "__delattr__")
_ACCESSORS = ("getattr", "hasattr", "setattr", "delattr")
_ENUMERATORS = ("dir", "vars")
_GETTER_FACTORIES = ("operator.attrgetter", "operator.methodcaller")
_STATE_ATTRIBUTES = ("__dict__", "__dir__", "__getstate__", "__reduce__", "__reduce_ex__")


@dataclass(frozen=True)
class Reflection:
    node: Node
    operation: str
    receiver: Node | None = None  # None if it can be any object.
    name_pattern: str = ANY_NAME  # A regular expression for the names that it can see, apart from string literals.

    @property
    def can_store(self) -> bool:
        return self.operation in ("setattr", "__setattr__", "__dict__", "vars")


def find_reflections(nodes: Collection[Node]) -> Iterator[Reflection]:
    callees = {node.arguments[0] for node in nodes if isinstance(node, Op) and node.name == "call"}
    for node in nodes:
        if isinstance(node, Op):
            reflection = _match_operation(node)
            if reflection and reflection.name_pattern:
                yield reflection
        elif node not in callees and (name := get_global_name(node)) in _ACCESSORS + _ENUMERATORS + _GETTER_FACTORIES:
            yield Reflection(node, name)


def _match_operation(node: Op) -> Reflection | None:
    match node:
        case Op("call", [callee, *arguments]) if arguments:
            name = get_global_name(callee)
            if name in _GETTER_FACTORIES:
                names = arguments if name == "operator.attrgetter" else arguments[:1]
                patterns = [pattern for pattern in map(_build_name_pattern, names) if pattern]
                return Reflection(node, name, None, ANY_NAME if patterns else "")  # A path can contain any name.
            if name in _ACCESSORS + _ENUMERATORS:
                if name in _ENUMERATORS or len(arguments) < 2 or isinstance(arguments[0], Spread):
                    return Reflection(node, name, arguments[0])
                return Reflection(node, name, arguments[0], _build_name_pattern(arguments[1]))
        case Op("getattr" | "setattr" | "callMethod", [receiver, Const(str(name)), *arguments]):
            if name not in _STATE_ATTRIBUTES + ATTRIBUTE_HOOKS:
                return None
            if get_global_name(receiver) in ("PyObject", "type"):  # As in `object.__setattr__(self, name, value)`.
                if not arguments:
                    return Reflection(node, name)
                receiver, *arguments = arguments
            has_name = name in ATTRIBUTE_HOOKS and node.name == "callMethod" and arguments
            return Reflection(node, name, receiver, _build_name_pattern(arguments[0]) if has_name else ANY_NAME)
    return None


def _build_name_pattern(node: Node) -> str:
    """Return an empty string if the name is always one of the program's string literals."""
    if isinstance(node, Var) and len(node.variable.definitions) == 1:
        loop = node.variable.definitions[0].node
        if isinstance(loop, ForOf) and _is_literal_sequence(loop.items):
            return ""
    return "" if isinstance(node, Const) else _build_text_pattern(node, frozenset())


def _is_literal_sequence(node: Node) -> bool:
    match node:
        case Op("iterate", [items]):
            return _is_literal_sequence(items)
        case Array(items) | Op("tupleOf", items):
            return all(isinstance(item, Const) for item in items)
        case Var(variable) if isinstance(variable.constant, Op) and variable.constant.name == "tupleOf":
            return _is_literal_sequence(variable.constant)
    return False


def _build_text_pattern(node: Node, visited: frozenset[Variable]) -> str:
    match node:
        case Const(str(text)):
            return re.escape(text)
        case Template(parts) | Op("add", parts):
            return re.sub(r"(?<!\\)(\.\*)+", ANY_NAME, "".join(_build_text_pattern(part, visited) for part in parts))
        case Var(variable) if variable.constant and variable not in visited:
            return _build_text_pattern(variable.constant, visited | {variable})
        case Op("mod", [Const(str(text)), _]):
            return re.escape(text.partition("%")[0]) + ANY_NAME
        case Op("callMethod", [Const(str(text)), Const("format"), *_]):
            return re.escape(text.partition("{")[0]) + ANY_NAME
    return ANY_NAME
