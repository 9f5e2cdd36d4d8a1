"""The words and variables in the head of one JavaScript statement."""

from collections.abc import Iterable

from tree_sitter import Node

from workbench.syntax.builder import Head, children_of, text_of
from workbench.syntax.outline import PRINTED

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function", "method_definition"})
_NAMES = frozenset({"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"})
_PATTERNS = frozenset(
    {"array_pattern", "object_pattern", "rest_pattern", "parenthesized_expression", "formal_parameters"}
)
_MUTATORS = frozenset(
    {"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin", "add", "set", "delete"}
    | {"clear"}
)
_PRINTERS = frozenset({"console.log", "console.info", "process.stdout.write"})


def bound_names(node: Node | None) -> list[str]:
    """The names that a parameter list or a destructuring pattern binds."""
    if node is None:
        return []
    if node.type in _NAMES:
        return [text_of(node)]
    if node.type in _PATTERNS:
        return [name for child in children_of(node) for name in bound_names(child)]
    return bound_names(node.child_by_field_name("left") or node.child_by_field_name("value"))


def parameters_of(function: Node) -> Node | None:
    return function.child_by_field_name("parameters") or function.child_by_field_name("parameter")


class JavaScriptHead(Head):
    """Reads a statement without the nodes in `skipped`, and notes the functions and classes inside it."""

    def __init__(self, skipped: Iterable[Node | None] = ()) -> None:
        super().__init__()
        self.skipped = {node.id for node in skipped if node is not None}
        self.declared: set[str] = set()
        self.nested: list[Node] = []  # Classes, and functions with a name or a block for a body.
        self.hidden: frozenset[str] = frozenset()

    def scan(self, node: Node) -> None:
        self.use(node)
        self.tokens(node)

    def tokens(self, node: Node) -> None:
        if node.is_extra or node.id in self.skipped:
            return
        if node.type in ("string_fragment", "regex_pattern"):
            self.literal(node)
        elif node.child_count:
            for child in node.children:
                self.tokens(child)
        elif node.type != "escape_sequence":
            self.token(node)

    def use(self, node: Node | None) -> None:
        if node is None or node.id in self.skipped:
            return
        kind, field = node.type, node.child_by_field_name
        if (kind in _NAMES or kind == "member_expression") and (name := self.variable(node)):
            self.reads.add(name)
        elif kind == "variable_declarator":
            self.declared.update(bound_names(field("name")))
            self.assign(field("name"))
            self.use(field("value"))
        elif kind in ("assignment_expression", "augmented_assignment_expression", "for_in_statement"):
            if field("kind") is not None:
                self.declared.update(bound_names(field("left")))
            self.assign(field("left"))
            self.use(field("left") if kind == "augmented_assignment_expression" else None)
            self.use(field("right"))
        elif kind == "update_expression" or (kind == "unary_expression" and text_of(field("operator")) == "delete"):
            self.assign(field("argument"))
            self.use(field("argument"))
        elif kind in FUNCTIONS or kind == "class":
            self.function(node)
        else:
            if kind in ("call_expression", "new_expression"):
                self.call(node)
            for child in node.named_children:
                self.use(child)

    def variable(self, node: Node) -> str | None:
        if node.type in _NAMES:
            name = text_of(node)
            return None if name in self.hidden else name
        if node.type == "member_expression" and text_of(node.child_by_field_name("object")) == "this":
            return "." + text_of(node.child_by_field_name("property"))
        return None

    def root(self, node: Node | None) -> tuple[str | None, int]:
        """A call of `get` or `at` counts as a subscript."""
        depth = 0
        while node is not None:
            if name := self.variable(node):
                return name, depth
            if node.type in ("subscript_expression", "member_expression"):
                depth += 1
            elif node.type != "call_expression" or not text_of(node.named_child(0)).endswith((".get", ".at")):
                break
            node = node.named_child(0)
        return None, 0

    def assign(self, node: Node | None) -> None:
        if node is None:
            return
        if node.type in _PATTERNS:
            for child in children_of(node):
                self.assign(child)
        elif node.type in ("assignment_pattern", "object_assignment_pattern", "pair_pattern"):
            self.assign(node.child_by_field_name("left") or node.child_by_field_name("value"))
            self.use(node.child_by_field_name("right"))
        else:
            self.store(node)

    def call(self, node: Node) -> None:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        arguments = children_of(node.child_by_field_name("arguments"))
        method = callee.child_by_field_name("property") if callee is not None else None
        called = text_of(method or callee)
        self.calls[called] = len(arguments)
        if text_of(callee) in _PRINTERS:
            self.write(PRINTED, 1)
            return
        receiver = callee.child_by_field_name("object") if callee is not None and method is not None else None
        self.hand_over(receiver, arguments, mutates=called in _MUTATORS)

    def function(self, node: Node) -> None:
        body = node.child_by_field_name("body")
        is_named = node.parent is not None and node.parent.type == "variable_declarator"
        if body is not None and (is_named or body.type in ("statement_block", "class_body")):
            self.nested.append(node)
            self.skipped.add(body.id)
            return
        outer = self.hidden
        self.hidden = outer | set(bound_names(parameters_of(node)))
        self.use(body)
        self.hidden = outer
