"""The outline of a Python file."""

from functools import cache

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from workbench.syntax.builder import Builder, Head, OpenScope, children_of, text_of
from workbench.syntax.files import SourceFile
from workbench.syntax.outline import PRINTED, Kind, Scope, Statement
from workbench.syntax.python_gaps import readable_ranges

_KINDS: dict[str, Kind] = {
    "return_statement": "return", "raise_statement": "throw", "break_statement": "break",
    "continue_statement": "continue", "import_statement": "import", "import_from_statement": "import",
    "future_import_statement": "import", "global_statement": "declare", "nonlocal_statement": "declare",
    "pass_statement": "declare", "if_statement": "if", "elif_clause": "if", "else_clause": "else",
    "for_statement": "loop", "while_statement": "loop", "try_statement": "try", "except_clause": "catch",
    "except_group_clause": "catch", "finally_clause": "finally", "with_statement": "with",
    "match_statement": "switch", "case_clause": "case",
}  # fmt: skip
_CLAUSES = frozenset({"elif_clause", "else_clause", "except_clause", "except_group_clause", "finally_clause"})
_NEVER_RUN = frozenset({"else", "catch", "finally", "case", "declare", "import"})
_PATTERNS = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "as_pattern_target", "tuple", "list"}
    | {"expression_list", "parenthesized_expression"}
)
_COMPREHENSIONS = frozenset(
    {"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"}
)
_MUTATORS = frozenset(
    {"append", "appendleft", "extend", "extendleft", "insert", "pop", "popleft", "popitem", "remove", "clear"}
    | {"sort", "reverse", "add", "discard", "update", "setdefault", "rotate", "put", "subtract"}
)
_READERS = _MUTATORS | {"len", "range", "min", "max", "sum", "abs", "int", "str", "sorted", "enumerate", "zip", "join"}


@cache
def python_language() -> Language:
    return Language(tree_sitter_python.language())


def parse_python(file: SourceFile) -> Node:
    root = Parser(python_language()).parse(file.data).root_node
    if root.has_error:
        return Parser(python_language(), included_ranges=readable_ranges(file.data)).parse(file.data).root_node
    return root


def outline_python(root: Node, file: int, builder: Builder) -> None:
    module = OpenScope(builder.open_scope())
    _Reader(file, builder).block(root, module, None)
    builder.scopes[module.id] = Scope(module.id, "module", "", file, None, None, variables=frozenset(module.variables))


class _Reader:
    def __init__(self, file: int, builder: Builder) -> None:
        self.file, self.builder = file, builder

    def block(self, node: Node | None, scope: OpenScope, parent: int | None) -> None:
        for child in children_of(node):
            if child.type in ("function_definition", "class_definition", "decorated_definition"):
                self.definition(child, scope, parent)
            elif not is_docstring(child):
                self.statement(child, scope, parent)

    def statement(self, node: Node, scope: OpenScope, parent: int | None) -> int:
        head = _PythonHead(scope)
        head.scan(node)
        kind = _KINDS.get(node.type, "simple")
        if node.type in ("global_statement", "nonlocal_statement"):
            scope.outer_names.update(text_of(name) for name in children_of(node))
        if kind != "import":
            scope.variables.update(name for name, depth in head.writes.items() if not depth and name.isidentifier())
        owner = self.add(node, kind, head, scope, parent, runs=kind not in _NEVER_RUN and not scope.is_class)
        latest = owner
        for child in children_of(node):
            if child.type == "block":
                self.block(child, scope, owner)
            elif child.type == "elif_clause":
                latest = self.statement(child, scope, latest)  # Nested, as CPython and JavaScript see it.
            elif child.type in _CLAUSES:
                self.statement(child, scope, latest)
        return owner

    def definition(self, whole: Node, scope: OpenScope, parent: int | None) -> None:
        node = whole.child_by_field_name("definition") or whole
        is_class = node.type == "class_definition"
        name = text_of(node.child_by_field_name("name"))
        decorators = [text_of(child) for child in whole.children if child.type == "decorator"]
        parameters, defaults = _parameters(node.child_by_field_name("parameters"))
        inner = OpenScope(self.builder.open_scope(), is_class, None if is_class else scope.receiver)
        if scope.is_class and parameters and "@staticmethod" not in decorators:
            inner.receiver = parameters.pop(0)
        head = _PythonHead(inner)
        head.scan(node)
        header = self.add(node, "class" if is_class else "function", head, scope, parent, runs=False)
        self.block(node.child_by_field_name("body"), inner, None)
        self.builder.scopes[inner.id] = Scope(
            inner.id,
            "class" if is_class else "function",
            name,
            self.file,
            scope.id,
            header,
            tuple(parameters),
            frozenset(defaults),
            frozenset((inner.variables | set(parameters)) - inner.outer_names),
            inner.receiver,
            inner.lazy,
        )

    def add(self, node: Node, kind: Kind, head: Head, scope: OpenScope, parent: int | None, *, runs: bool) -> int:
        number = len(self.builder.statements)
        row, column = node.start_point
        lines = tuple(sorted(head.lines)) or (row + 1,)
        span = (node.start_byte, node.end_byte)
        self.builder.statements.append(
            Statement(
                number, kind, self.file, scope.id, parent, row + 1, column, lines, span, tuple(head.words),
                head.usage(), runs,
            )
        )  # fmt: skip
        return number


def is_docstring(node: Node) -> bool:
    inner = children_of(node) if node.type == "expression_statement" else []
    return len(inner) == 1 and inner[0].type in ("string", "concatenated_string")


def _parameters(node: Node | None) -> tuple[list[str], list[str]]:
    names, defaults = [], []
    for parameter in children_of(node):
        name: Node | None = parameter
        while name is not None and name.type != "identifier":
            name = name.named_child(0) if name.named_child_count else None
        if name is not None:
            names.append(text_of(name))
            if "default" in parameter.type:
                defaults.append(names[-1])
    return names, defaults


class _PythonHead(Head):
    def __init__(self, scope: OpenScope) -> None:
        super().__init__()
        self.scope = scope
        self.hidden: frozenset[str] = frozenset()  # Bound by a comprehension or lambda around the current node.

    def scan(self, node: Node) -> None:
        self.tokens(node, top=True)
        self.use(node, top=True)

    def tokens(self, node: Node, *, top: bool = False) -> None:
        kind = node.type
        if node.is_extra or kind in ("block", "type") or (kind in _CLAUSES and not top):
            return
        if kind == "string_content":
            self.literal(node)
        elif kind in ("string_start", "string_end"):
            self.cover(node)
        elif node.child_count and kind not in ("is not", "not in"):
            for child in node.children:
                self.tokens(child)
        else:
            self.token(node)

    def use(self, node: Node | None, *, top: bool = False) -> None:
        if node is None or (not top and node.type in _CLAUSES) or node.type in ("block", "type", "parameters"):
            return
        kind, field = node.type, node.child_by_field_name
        if kind in ("identifier", "attribute") and (name := self.variable(node)):
            self.reads.add(name)
        elif kind == "attribute":
            self.use(field("object"))
        elif kind == "keyword_argument":
            self.use(field("value"))
        elif kind in ("assignment", "augmented_assignment", "for_statement"):
            if field("right") is not None:
                self.assign(field("left"))
            self.use(field("left") if kind == "augmented_assignment" else None)
            self.use(field("right"))
        elif kind == "named_expression":
            self.assign(field("name"))
            self.use(field("value"))
        elif kind == "as_pattern_target":
            self.assign(node)
        elif kind == "delete_statement":
            self.assign(children_of(node)[0])
        elif kind in _COMPREHENSIONS or kind == "lambda":
            self.nested(node)
        else:
            if kind == "call":
                self.call(node)
            self.scope.lazy |= kind == "yield"
            for child in node.named_children:
                self.use(child)

    def variable(self, node: Node) -> str | None:
        if node.type == "identifier":
            name = text_of(node)
            return None if name in self.hidden else name
        if node.type == "attribute" and text_of(node.child_by_field_name("object")) == self.scope.receiver:
            return "." + text_of(node.child_by_field_name("attribute"))
        return None

    def root(self, node: Node | None) -> tuple[str | None, int]:
        depth = 0
        while node is not None:
            if name := self.variable(node):
                return name, depth
            if node.type not in ("subscript", "attribute"):
                break
            node, depth = node.named_child(0), depth + 1
        return None, 0

    def assign(self, node: Node | None) -> None:
        if node is not None and node.type in _PATTERNS:
            for child in children_of(node):
                self.assign(child)
            return
        self.store(node)

    def call(self, node: Node) -> None:
        callee, arguments = node.child_by_field_name("function"), children_of(node.child_by_field_name("arguments"))
        method = callee.child_by_field_name("attribute") if callee is not None else None
        called = text_of(method or callee)
        self.calls[called] = len(arguments)
        if text_of(callee) in ("print", "sys.stdout.write"):
            self.write(PRINTED, 1)
            return
        receiver = callee.child_by_field_name("object") if callee is not None and method is not None else None
        self.hand_over(receiver, [] if called in _READERS else arguments, mutates=called in _MUTATORS)

    def nested(self, node: Node) -> None:
        outer = self.hidden
        bound = _PythonHead(self.scope)
        for child in node.named_children:
            if child.type == "for_in_clause":
                bound.assign(child.child_by_field_name("left"))
        self.hidden = outer | {*bound.writes, *_parameters(node.child_by_field_name("parameters"))[0]}
        for child in node.named_children:
            self.use(child)
        self.hidden = outer
