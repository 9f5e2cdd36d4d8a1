"""Guesses at the kinds of value in translated code, which decide between plain forms such as `a[k]` and `a.get(k)`.

The translator proves few types. A guess will do here, because the recorded calls judge every candidate.
"""

import ast
import re
from collections.abc import Iterable, Mapping

from tree_sitter import Node

from workbench.repair.candidates.patterns import bare
from workbench.syntax.builder import children_of, text_of, walk

# A kind and those of what it holds, such as ("dict", "list", "number"). Empty where there is no guess.
Kind = tuple[str, ...]

_RESULTS = {
    "number": "abs count div find float floorDiv index int len neg ord pow round shiftLeft shiftRight sum",
    "str": "bin capitalize chr format join lower lstrip replace repr rstrip str strip String swapcase upper zfill",
    "list": "collections.deque flat list sorted toArray",
    "list str": "split splitlines",
    "tuple": "divmod tuple tupleOf",
    "dict": "collections.OrderedDict dict dictOf Map",
    "defaultdict number": "collections.Counter Counter",
    "set": "constantSet frozenset Set set setOf",
    "range number": "range",
}
_BY_RESULT = {name: tuple(kind.split()) for kind, names in _RESULTS.items() for name in names.split()}
_RECEIVERS = {
    "list": "append appendleft extend insert popleft push reverse sort",
    "str": "endswith find isalpha isdigit lower replace split startswith strip upper",
    "dict": "get items keys setdefault values",
}
_BY_METHOD = {name: (kind,) for kind, names in _RECEIVERS.items() for name in names.split()}
_LITERALS = {"number": "number", "string": "str", "template_string": "str", "unary_expression": "number"}
_ANNOTATIONS = {"int": "number", "float": "number", "sequence": "list", "deque": "list", "mapping": "dict"}
_ARITHMETIC = re.compile(r"i?(add|sub|mul|mod|bitAnd|bitOr|bitXor)")


def annotated_kinds(python: str) -> dict[str, Kind]:
    try:
        nodes = list(ast.walk(ast.parse(python)))
    except SyntaxError, ValueError, RecursionError:
        return {}
    return {node.arg: _annotated(node.annotation) for node in nodes if isinstance(node, ast.arg) and node.annotation}


def _annotated(node: ast.expr) -> Kind:
    if isinstance(node, ast.Subscript):
        outer, last = _annotated(node.value), node.slice.elts[-1] if isinstance(node.slice, ast.Tuple) else node.slice
        return (*outer, *_annotated(last)) if outer else ()
    name = ast.unparse(node).rpartition(".")[2].lower()
    name = _ANNOTATIONS.get(name, name)
    return (name,) if name in ("number", "str", "list", "tuple", "dict", "set") else ()


def arguments_of(call: Node) -> list[Node]:
    return [bare(each) for each in children_of(call.child_by_field_name("arguments"))]


def callee_of(call: Node) -> Node | None:
    return call.child_by_field_name("function") or call.child_by_field_name("constructor")


def item_of(kind: Kind) -> Kind:
    return kind if kind[:1] == ("str",) else kind[1:]


class Kinds:
    """`names` gives the helper for each alias. What `roots` say of a name counts for less the later they come."""

    def __init__(self, roots: Iterable[Node], annotated: Mapping[str, Kind], names: Mapping[str, str]) -> None:
        self.names = names
        self._known = {name: kind for name, kind in annotated.items() if kind}
        for root in roots:
            settled = set(self._known)
            for node in walk(root):
                for place, kind in self._evidence(node):
                    name, old = text_of(place), self._known.get(text_of(place), ())
                    if len(kind) > len(old) and kind[: len(old)] == old and name not in settled:
                        self._known[name] = kind

    def called(self, call: Node) -> str:
        name = text_of(callee_of(call))
        return self.names.get(name, name)

    def _evidence(self, node: Node) -> list[tuple[Node | None, Kind]]:
        field = node.child_by_field_name
        if node.type in ("variable_declarator", "assignment_expression"):
            return [(field("name") or field("left"), self.of(field("value") or field("right")))]
        if node.type == "for_in_statement":
            return [(field("left"), self._iterated(self.of(field("right"))))]
        if node.type != "call_expression" or not (given := arguments_of(node)):
            return []
        name = self.called(node)
        if name == "setAt" and len(given) == 3 and (owner := self.of(given[0])):
            return [(given[0], (owner[0], *self.of(given[2])))]
        if name == "callMethod" and len(given) > 1:
            name = text_of(given[1]).strip('"')
            return [(given[0], ("set",) if name == "add" else _BY_METHOD.get(name, ()))]
        return [(given[0], _BY_METHOD.get(name, ()))] if name in self.names.values() else []

    def _iterated(self, kind: Kind) -> Kind:
        return () if kind[:1] in (("dict",), ("defaultdict",)) else item_of(kind)

    def of(self, node: Node | None) -> Kind:
        if node is None:
            return ()
        node = bare(node)
        if node.type in _LITERALS:
            return (_LITERALS[node.type],)
        if node.type == "array":
            return ("list", *self.of(next(iter(children_of(node)), None)))
        if node.type in ("call_expression", "new_expression"):
            return self._result(node)
        if node.type == "binary_expression":
            return self.of(node.child_by_field_name("left"))
        if node.type == "ternary_expression":
            return self.of(node.child_by_field_name("consequence")) or self.of(node.child_by_field_name("alternative"))
        return self._known.get(text_of(node), ())

    def _result(self, call: Node) -> Kind:
        name, given = self.called(call), arguments_of(call)
        first_argument = given[0] if given else None
        if name == "call" and given:
            name, given = text_of(given[0]), given[1:]
        # Before `first`, since visiting an operand twice takes exponential time on a chain.
        if _ARITHMETIC.fullmatch(name) and len(given) == 2:
            return self.shared(given, is_product=name.endswith("mul"))
        first = self.of(first_argument)
        if name in ("at", "get", "pop", "setdefault"):
            return item_of(first)
        if name in ("iterate", "sliceOf", "bound", "reversed") or (name == "callMethod" and '"copy"' in text_of(call)):
            return first
        if name == "collect" and len(given) > 1:
            return ("list", *self.of(given[1].child_by_field_name("body")))
        if name == "collections.defaultdict" and given:
            return ("defaultdict", *self._made_by(given[0]))
        if name in ("list", "sorted"):
            return ("list", *self._iterated(first))
        is_method = (callee := callee_of(call)) is not None and callee.type == "member_expression"
        return _BY_RESULT.get(name) or (_BY_RESULT.get(name.rpartition(".")[2], ()) if is_method else ())

    def _made_by(self, factory: Node) -> Kind:
        if factory.type == "call_expression":  # signature(() => ..., "")
            factory = arguments_of(factory)[0]
        body = factory.child_by_field_name("body")
        return self.of(body) if body else _BY_RESULT.get(self.names.get(text_of(factory), text_of(factory)), ())

    def shared(self, operands: Iterable[Node], *, is_product: bool = False) -> Kind:
        """Of an operator's operands. A number may repeat a sequence, so in a product it says little."""
        kinds = [self.of(each) for each in operands]
        others = [kind for kind in kinds if kind and kind != ("number",)]
        if others or is_product:
            return others[0] if others else ("number",) if all(kinds) else ()
        return max(kinds, default=())
