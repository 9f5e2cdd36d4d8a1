"""The outline of a JavaScript file."""

from dataclasses import dataclass, replace

from tree_sitter import Node, Parser

from workbench.syntax.builder import Builder, OpenScope, children_of, text_of
from workbench.syntax.files import SourceFile
from workbench.syntax.grammars import javascript_language
from workbench.syntax.javascript_head import FUNCTIONS, JavaScriptHead, bound_names, parameters_of
from workbench.syntax.outline import Kind, Scope, Span, Statement
from workbench.syntax.typescript import erased

_KINDS: dict[str, Kind] = {
    "return_statement": "return", "throw_statement": "throw", "break_statement": "break",
    "continue_statement": "continue", "import_statement": "import", "export_statement": "import",
    "if_statement": "if", "else_clause": "else", "for_statement": "loop", "for_in_statement": "loop",
    "while_statement": "loop", "do_statement": "loop", "try_statement": "try", "catch_clause": "catch",
    "finally_clause": "finally", "with_statement": "with", "switch_statement": "switch", "switch_case": "case",
    "switch_default": "case",
}  # fmt: skip
_NEVER_RUN = frozenset({"else", "catch", "finally", "case", "import"})
_DEFINITIONS = FUNCTIONS | {"function_declaration", "generator_function_declaration", "class_declaration", "class"}
_DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
_NESTED_FIELDS = ("consequence", "body", "alternative", "handler", "finalizer")
_DECORATING = ("call", "classmethod", "property", "staticmethod")


def parse_javascript(file: SourceFile) -> Node:
    return Parser(javascript_language()).parse(erased(file).data).root_node


def outline_javascript(root: Node, file: int, builder: Builder) -> None:
    module = OpenScope(builder.open_scope())
    body = _Reader(file, builder).body(root, _Place(module))
    variables = frozenset(module.variables)
    builder.scopes[module.id] = Scope(module.id, "module", "", file, None, None, variables=variables, body=body)


@dataclass(frozen=True)
class _Place:
    scope: OpenScope
    parent: int | None = None
    inline: bool = False


def _span(node: Node) -> Span:
    return node.start_byte, node.end_byte


class _Reader:
    def __init__(self, file: int, builder: Builder) -> None:
        self.file, self.builder = file, builder

    def body(self, node: Node, place: _Place) -> Span:
        """Reads a module or a function's block. Returns the span of what follows its directives."""
        start, end = (0, node.end_byte) if node.type == "program" else (node.start_byte + 1, node.end_byte - 1)
        children = children_of(node)
        while children and _is_prologue(children[0]):
            first = children.pop(0)
            start = min(first.end_byte + (first.type == "hash_bang_line"), end)
        for child in children:
            self.statement(child, place)
        return start, end

    def statement(self, whole: Node, place: _Place, *, bare: bool = False) -> None:
        node = _unwrap(whole)
        if node.type in ("statement_block", "switch_body"):
            for child in children_of(node):
                self.statement(child, place)
        elif node.type == "else_clause" and children_of(node)[0].type == "if_statement":
            self.statement(children_of(node)[0], place, bare=True)
        elif named := _named_definition(node):
            self.definition(whole, *named, place)
        elif node.type != "empty_statement":
            self.plain(whole, node, place, bare)

    def plain(self, whole: Node, node: Node, place: _Place, bare: bool) -> None:
        inner = children_of(node) if node.type == "else_clause" else []
        for field in _NESTED_FIELDS:
            inner += [child for child in node.children_by_field_name(field) if not child.is_extra]
        head = JavaScriptHead(inner)
        head.scan(node)
        kind = _KINDS.get(node.type, "simple")
        body = node.child_by_field_name("body") if kind == "loop" else None
        callback = _each_callback(node, head)
        if callback is not None:
            kind, body = "loop", callback.child_by_field_name("body")
            for name in bound_names(parameters_of(callback)):
                head.write(name, 0)
        elif node.type in _DECLARATIONS and not any(part.child_by_field_name("value") for part in children_of(node)):
            kind = "declare"
        elif node.type == "export_statement" and head.nested:
            kind = "simple"
        place.scope.variables |= head.declared
        owner = self.add(whole, kind, head, place, runs=kind not in _NEVER_RUN and not place.scope.is_class)
        self.amend(owner, bare=bare, body=_span(body) if body else None, value=_given_value(node))
        within = replace(place, parent=owner)
        for child in inner:
            self.statement(child, within, bare=kind != "case" and child.type not in ("catch_clause", "finally_clause"))
        self.nested(head, within)

    def nested(self, head: JavaScriptHead, place: _Place) -> None:
        """Reads the functions and classes that stand inside a statement's expressions."""
        for node in head.nested:
            name = _own_name(node)
            body = node.child_by_field_name("body")
            if name or node.type == "class":
                self.definition(node, name, node, place)
            elif body is not None:
                place.scope.variables.update(bound_names(parameters_of(node)))
                self.body(body, replace(place, inline=True))

    def definition(self, whole: Node, name: str, node: Node, place: _Place) -> None:
        body = node.child_by_field_name("body")
        assert body is not None
        is_class = body.type == "class_body" or _is_class_body(node)
        head = JavaScriptHead([body])
        head.tokens(whole)
        header = self.add(whole, "class" if is_class else "function", head, place, runs=False)
        inner = OpenScope(self.builder.open_scope(), is_class)
        span = None
        if is_class:
            for member in children_of(body):
                self.statement(member, _Place(inner))
        elif body.type == "statement_block":
            span = self.body(body, _Place(inner))
        else:
            self.expression_body(body, _Place(inner))
        listed = None if is_class else parameters_of(node)
        parameters = bound_names(listed)
        defaulted = [child for child in children_of(listed) if child.type == "assignment_pattern"]
        self.builder.scopes[inner.id] = Scope(
            inner.id,
            "class" if is_class else "function",
            name,
            self.file,
            place.scope.id,
            header,
            tuple(parameters),
            frozenset(name for child in defaulted for name in bound_names(child)),
            frozenset(inner.variables | set(parameters)),
            lazy=any(child.type == "*" for child in node.children),
            body=span,
        )

    def expression_body(self, body: Node, place: _Place) -> None:
        head = JavaScriptHead()
        head.words.append("return")
        head.scan(body)
        owner = self.add(body, "return", head, place, runs=True)
        self.amend(owner, value=_span(body), implicit=True)
        self.nested(head, replace(place, parent=owner))

    def add(self, node: Node, kind: Kind, head: JavaScriptHead, place: _Place, *, runs: bool) -> int:
        number = len(self.builder.statements)
        row, column = node.start_point
        lines = tuple(sorted(head.lines)) or (row + 1,)
        self.builder.statements.append(
            Statement(
                number, kind, self.file, place.scope.id, place.parent, row + 1, column, lines, _span(node),
                tuple(head.words), head.usage(), runs, inline=place.inline,
            )
        )  # fmt: skip
        return number

    def amend(
        self, number: int, *, value: Span | None, bare: bool = False, body: Span | None = None, implicit: bool = False
    ) -> None:
        if value or bare or body:
            old = self.builder.statements[number]
            self.builder.statements[number] = replace(old, bare=bare, body=body, value=value, implicit=implicit)


def _is_prologue(node: Node) -> bool:
    if node.type == "expression_statement":
        return children_of(node)[0].type == "string"
    return node.type == "hash_bang_line"


def _unwrap(node: Node) -> Node:
    """The statement under its labels and `export`."""
    while node.type in ("labeled_statement", "export_statement"):
        inner = node.child_by_field_name("body") or node.child_by_field_name("declaration")
        if inner is None:
            break
        node = inner
    return node


def _named_definition(node: Node) -> tuple[str, Node] | None:
    """The name and node of the function or class that the statement does nothing but define."""
    name, value = node.child_by_field_name("name"), None
    parts = children_of(node)
    if node.type in _DEFINITIONS:
        value = node
    elif node.type in _DECLARATIONS and len(parts) == 1:
        name, value = parts[0].child_by_field_name("name"), parts[0].child_by_field_name("value")
    elif node.type == "field_definition":
        name, value = node.child_by_field_name("property"), node.child_by_field_name("value")
    elif node.type == "expression_statement" and parts[0].type == "assignment_expression":
        name, value = parts[0].child_by_field_name("left"), parts[0].child_by_field_name("right")
        if text_of(name).startswith("this.") and value is not None and _is_lambda(value):
            return None
        if text_of(name) == "module.exports" and value is not None:
            name = value.child_by_field_name("name") or name
    value = _wrapped(value) if value is not None else None
    if name is None or value is None or value.type not in _DEFINITIONS:
        return None
    return text_of(name.child_by_field_name("property") or name), value


def _wrapped(value: Node, *, is_sure: bool = False) -> Node:
    """The function or class body inside the calls that the built-in translator writes round one, or else the value."""
    callee = text_of(value.child_by_field_name("function")).strip("( \n)") if value.type == "call_expression" else ""
    arguments = children_of(value.child_by_field_name("arguments")) if callee else []
    if callee == "defineClass" and len(arguments) > 2:
        return arguments[2]
    if callee in ("boundary", "offerClass", "signature", "withOptions") and arguments:
        return _wrapped(arguments[0]) if arguments[0].type != "arrow_function" else value
    is_sure = is_sure or callee in _DECORATING or callee.startswith("functools.")
    inner = _wrapped(arguments[-1], is_sure=is_sure) if arguments else value
    is_named = bool(arguments) and inner != arguments[-1]
    return inner if is_named or (is_sure and inner.type in ("function_expression", "generator_function")) else value


def _is_class_body(function: Node) -> bool:
    call = function.parent.parent if function.parent is not None and function.parent.type == "arguments" else None
    return call is not None and text_of(call.child_by_field_name("function")) == "defineClass"


def _is_lambda(function: Node) -> bool:
    body = function.child_by_field_name("body")
    return body is not None and body.type != "statement_block"


def _own_name(function: Node) -> str:
    """What a function inside an expression is called, by itself or by the key or variable that it is given to."""
    name = function.child_by_field_name("name")
    outer = function.parent
    if name is None and outer is not None and outer.type == "arguments":
        outer = outer.parent.parent if outer.parent is not None and _is_wrapper(outer.parent) else None
    if name is None and outer is not None and outer.type in ("pair", "variable_declarator"):
        name = outer.named_child(0)
    return text_of(name).strip("'\"")


def _is_wrapper(call: Node) -> bool:
    """Whether a call looks like a decorator: `memoize(function …)`."""
    callee = call.child_by_field_name("function")
    only = len(children_of(call.child_by_field_name("arguments"))) == 1
    return only and callee is not None and callee.type == "identifier"


def _each_callback(node: Node, head: JavaScriptHead) -> Node | None:
    """The function of `items.forEach(…)`, which stands for a loop's body."""
    if node.type != "expression_statement" or not head.nested or "forEach" not in head.calls:
        return None
    call, last = children_of(node)[0], head.nested[-1]
    is_each = text_of(call.child_by_field_name("function")).endswith(".forEach")
    return last if is_each and last.parent == call.child_by_field_name("arguments") and not _own_name(last) else None


def _given_value(node: Node) -> Span | None:
    if node.type == "expression_statement" and (inner := children_of(node)[0]).type == "yield_expression":
        if any(child.type == "*" for child in inner.children):
            return None
        node = inner
    elif node.type != "return_statement":
        return None
    parts = children_of(node)
    return _span(parts[0]) if parts else None
