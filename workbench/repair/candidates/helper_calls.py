"""Translated code in the notation that the patterns of plain_forms.toml match.

A helper's name gets a mark, so that a function of the port's own is never taken for it. Keywords become positional,
and where the table has a form for the kind of the operands, the kind goes before the name: `dict_at(counts, word)`.
"""

from collections.abc import Collection

from tree_sitter import Node

from workbench.repair.candidates.kinds import Kinds, arguments_of, callee_of
from workbench.repair.candidates.patterns import fitted, splice
from workbench.syntax.builder import children_of, text_of

MARK = "py$"

_OPTIONS = {
    "accumulate": ("func", "initial"),
    "enumerate": ("start",),
    "max": ("key", "default"),
    "min": ("key", "default"),
    "sort": ("key", "reverse"),
    "sorted": ("key", "reverse"),
    "split": ("sep", "maxsplit"),
    "sum": ("start",),
}
_LISTS = {
    "tupleOf": "[{}]",
    "setOf": "new Set([{}])",
    "constantSet": "new Set([{}])",
    "print": "console.log({})",
}
_OPERATORS = frozenset({"add", "sub", "mul", "bitAnd", "bitOr", "bitXor", "eq", "ne", "lt", "le", "gt", "ge"})
_IN_PLACE = _OPERATORS | {"div", "floorDiv", "mod", "pow", "shiftLeft", "shiftRight"}
_KEYED = frozenset({"at", "setAt", "delAt", "isIn", "get", "pop", "setdefault", "set_add", "discard", "remove"})
_FALLBACKS = {"defaultdict": "dict", "tuple": "list"}
_TESTS = ("if_statement", "while_statement", "do_statement", "ternary_expression", "unary_expression")


class HelperCalls:
    """`forms` are the table's names with their counts of arguments. `unknown` is the kind where there is no guess."""

    def __init__(self, kinds: Kinds, forms: Collection[tuple[str, int]], unknown: str, own: Collection[str]) -> None:
        self.kinds, self.forms, self.unknown = kinds, forms, unknown
        self.own = own  # Methods that the Python defines.

    def text(self, node: Node) -> str:
        if node.type == "call_expression" and (made := self._call(node)) is not None:
            return fitted(made, node)
        if node.type == "identifier" and text_of(node) in self.kinds.names:
            return MARK + self.kinds.names[text_of(node)]
        owner, member = node.child_by_field_name("object"), text_of(node.child_by_field_name("property"))
        if owner and member in ("size", "has") and self.kinds.of(owner)[:1] == ("set",):
            return f"{self._receiver(owner)}.set_{member}"
        return splice(node, {child: self.text(child) for child in children_of(node)})

    def _call(self, call: Node) -> str | None:
        callee, given = callee_of(call), arguments_of(call)
        name = self.kinds.called(call) if text_of(callee).partition(".")[0] in self.kinds.names else None
        if name == "call":
            callee, *given = given
            name = text_of(callee) if text_of(callee).partition(".")[0] in self.kinds.names else None
        if name is None:
            return f"{self._receiver(callee)}({', '.join(map(self.text, given))})" if callee and given else None
        if name in ("getattr", "setattr", "callMethod") and len(given) > 1 and given[1].type == "string":
            return self._attribute(name, given[0], text_of(given[1])[1:-1], given[2:])
        if name in self.own and given and (name, len(given)) in self.forms and not self.kinds.of(given[0]):
            return self._attribute("callMethod", given[0], name, given[1:])
        if name == "bool" and len(given) == 1:
            return self._marked("test" if _is_tested(call) else name, given)
        if name in _LISTS:
            return _LISTS[name].format(", ".join(self.text(each) for each in given if not _options(each, self.kinds)))
        if name == "iadd" and self.kinds.shared(given)[:1] == ("list",):
            return self._marked(name, given)
        return self._marked(name[1:] if name[0] == "i" and name[1:] in _IN_PLACE else name, given)

    def _receiver(self, node: Node) -> str:
        is_primary = node.type.startswith(("identifier", "member", "subscript", "this", "super", "array", "string"))
        is_call = node.type == "call_expression" and self.kinds.called(node) not in self.kinds.names.values()
        return self.text(node) if is_primary or is_call else f"({self.text(node)})"

    def _attribute(self, operation: str, owner: Node, name: str, rest: list[Node]) -> str:
        method = {"add": "set_add", "format": "str_format"}.get(name, name)
        is_own = name in self.own and not self.kinds.of(owner)
        if operation == "callMethod" and not is_own and any(method == each for each, _ in self.forms):
            return self._marked(method, [owner, *rest])
        member, listed = f"{self._receiver(owner)}.{name}", ", ".join(map(self.text, rest))
        if operation == "getattr":
            return f"{member} ?? ({listed})" if rest else member
        return f"{member} = {listed}" if operation == "setattr" else f"{member}({listed})"

    def _marked(self, name: str, given: list[Node]) -> str:
        options = _options(given[-1], self.kinds) if given and name.rpartition(".")[2] in _OPTIONS else {}
        given = given[:-1] if options else given
        texts = [self.text(each) for each in given]
        if name in ("min", "max") and len(given) > 1:
            if not options and (self.kinds.shared(given)[:1] or (self.unknown,)) in (("number",), ("",), ("dict",)):
                return f"Math.{name}({', '.join(texts)})"
            texts = [f"[{', '.join(texts)}]"]
        names = _OPTIONS.get(name.rpartition(".")[2], ())[max(len(texts) - 1, 0) :]
        count = max((names.index(each) + 1 for each in options if each in names), default=0)
        texts += [self.text(options[each]) if each in options else "null" for each in names[:count]]
        kind = self._kind(name, given)
        key = 0 if name == "isIn" else 1
        is_keyed = name in _KEYED and (kind in ("dict", "defaultdict", "set") or name == "set_add") and len(given) > 1
        if is_keyed and self.kinds.of(given[key])[:1] == ("tuple",):
            texts[key] = f"String({texts[key]})"
        item = self.kinds.of(given[0])[1:2] if kind == "defaultdict" else ()
        prefixes = ["_".join([kind, *item]), kind, _FALLBACKS.get(kind, "")]
        prefix = next((f"{each}_" for each in prefixes if (f"{each}_{name}", len(texts)) in self.forms), "")
        return f"{MARK}{prefix}{name}({', '.join(texts)})"

    def _kind(self, name: str, given: list[Node]) -> str:
        if name in _OPERATORS or name == "iadd":
            kind = self.kinds.shared(given, is_product=name == "mul")
        else:
            kind = self.kinds.of(given[1 if name in ("isIn", "map", "filter", "join") else 0]) if given else ()
        if kind or not given:
            return kind[0] if kind else ""
        # A dict is seldom subscripted by a position.
        is_position = name in ("at", "setAt") and len(given) > 1 and self.kinds.of(given[1]) == ("number",)
        return "" if is_position and self.unknown == "dict" else self.unknown


def _options(node: Node, kinds: Kinds) -> dict[str, Node]:
    """The keyword arguments, if that is what the node is."""
    if node.type == "call_expression" and kinds.called(node) == "keywords":
        node = arguments_of(node)[0]
    members = children_of(node) if node.type == "object" else ()
    return {
        text_of(each.child_by_field_name("key") or each): each.child_by_field_name("value") or each for each in members
    }


def _is_tested(node: Node) -> bool:
    """Whether only its truth matters."""
    while node.parent and node.parent.type in ("parenthesized_expression", "binary_expression"):
        if text_of(node.parent.child_by_field_name("operator")) not in ("", "&&", "||"):
            return False
        node = node.parent
    parent = node.parent
    return parent is not None and parent.type in _TESTS and parent.child_by_field_name("condition") in (node, None)
