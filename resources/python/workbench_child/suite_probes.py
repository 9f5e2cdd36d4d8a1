"""Probes in the tests' own code. Each hands back what it is given, unless that belongs to SOURCE.

The trace functions see SOURCE's code run. These see what runs none: an attribute is read, a built-in iterator is
advanced, a call is refused for its arguments. They also know exactly what was called, and how.
"""

from __future__ import annotations

import ast
from types import CodeType
from typing import Any

from workbench_child.flows import Flows
from workbench_child.recursion import raise_recursion_limit

SITE = "__wb_site__"  # In builtins, so that it shows in no namespace of the user's.
# The probe for the arguments of a function of each name.
_ARGUMENT_PROBES = {
    **dict.fromkeys(("str", "repr", "ascii", "format", "print", "dump", "dumps", "pformat", "pprint"), "shown"),
    **dict.fromkeys(("iter", "reversed"), "ordered"),
    **dict.fromkeys(("type", "isinstance", "assertIsInstance", "assertNotIsInstance"), "classified"),
    **dict.fromkeys(("id", "assertIs", "assertIsNot"), "identified"),
}


def _place(node: Any) -> dict[str, Any]:
    return {name: getattr(node, name) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")}


def _at(text: str, place: ast.AST) -> Any:
    made = ast.parse(text).body[0]
    for node in ast.walk(made):
        ast.copy_location(node, place)
    return made


def _probe(name: str, place: ast.AST, *args: ast.expr) -> ast.Call:
    at = _place(place)
    return ast.Call(ast.Attribute(ast.Name(SITE, ast.Load(), **at), name, ast.Load(), **at), list(args), [], **at)


def _constant(value: Any, place: ast.AST) -> ast.expr:
    return ast.Constant(value, **_place(place))


def _trampoline(place: ast.AST) -> ast.expr:
    """`lambda f, a, k: f(*a, **k)`. SOURCE is called from a frame with the tests' file and line, as warnings expect."""
    at = _place(place)
    function, args, keywords = (ast.Name(name, ast.Load(), **at) for name in "fak")
    call = ast.Call(function, [ast.Starred(args, ast.Load(), **at)], [ast.keyword(None, keywords, **at)], **at)
    return ast.Lambda(ast.arguments([], [ast.arg(name, **at) for name in "fak"], None, [], [], None, []), call, **at)


def _find_lazy_names(tree: ast.AST) -> dict[str, tuple[str, str]]:
    """Return the module and the original name for each name that a `from` statement may bind lazily."""
    nodes = list(ast.walk(tree))
    may_all_be_lazy = any(isinstance(node, ast.Name) and node.id == "__lazy_modules__" for node in nodes)
    return {
        alias.asname or alias.name: ("." * node.level + (node.module or ""), alias.name)
        for node in nodes
        if isinstance(node, ast.ImportFrom) and (may_all_be_lazy or getattr(node, "is_lazy", False))
        for alias in node.names
    }


class _Probes(ast.NodeTransformer):
    substitutes_results = False

    def __init__(self, tree: ast.AST, path: str) -> None:
        self.tree, self.flows = tree, Flows(tree, path)
        self.lazy_names = _find_lazy_names(tree)
        values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Expr))
        self.discarded = {value.value if isinstance(value, ast.Await) else value for value in values}

    def visit(self, node: Any) -> Any:
        """SOURCE's special methods and coroutines give their results to these expressions without a probe."""
        probed = super().visit(node)
        is_result = isinstance(node, (ast.Await, ast.BinOp, ast.UnaryOp, ast.Call)) or (
            isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)
        )
        return _probe("substitute", node, probed) if self.substitutes_results and is_result else probed

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in self.lazy_names or not isinstance(node.ctx, ast.Load):
            return node
        return _probe("lazily_imported", node, node, *(_constant(text, node) for text in self.lazy_names[node.id]))

    def visit_TypeAlias(self, node: ast.AST) -> ast.AST:
        """Like annotations, these are not probed. Python 3.12 allows no lambda in them inside a class."""
        return node

    visit_TypeVar = visit_ParamSpec = visit_TypeVarTuple = visit_TypeAlias

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        self.generic_visit(node)
        flow = _constant((self.flows.sites.get(node), self.flows.origins.get(node), node in self.discarded), node)
        node.func = _probe("callee", node, node.func, _constant(name, node), _trampoline(node), flow)
        if probe := _ARGUMENT_PROBES.get(name):
            node.args = [item if isinstance(item, ast.Starred) else _probe(probe, item, item) for item in node.args]
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        site = _constant(self.flows.sites.get(node), node)
        node.value = _probe("owner", node, node.value, _constant(node.attr, node), site)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = _probe("indexed", node, node.value)
        return node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.AST:
        self.generic_visit(node)
        node.value = _probe("shown", node.value, node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod) and isinstance(node.left, ast.Constant):
            node.right = _probe("shown", node.right, node.right)
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.type = node.type and _probe("catching", node.type, node.type)
        return node

    def visit_match_case(self, node: Any) -> ast.AST:
        """A pattern must stay a pattern."""
        pattern, node.pattern = node.pattern, None
        self.generic_visit(node)
        node.pattern = pattern
        return node  # type: ignore[no-any-return]

    def generic_visit(self, node: ast.AST) -> ast.AST:
        """Annotations may be kept as text."""
        if not isinstance(node, (ast.arg, ast.AnnAssign, ast.FunctionDef, ast.AsyncFunctionDef)):
            return super().generic_visit(node)
        kept = {name: getattr(node, name) for name in ("annotation", "returns") if hasattr(node, name)}
        for name in kept:
            setattr(node, name, None)
        super().generic_visit(node)
        for name, annotation in kept.items():
            setattr(node, name, annotation)
        return node

    def _iterated(self, node: Any, field: str) -> ast.AST:
        self.generic_visit(node)
        value = getattr(node, field)
        setattr(node, field, _probe("iterated", value, value))
        return node  # type: ignore[no-any-return]

    def visit_For(self, node: ast.For) -> ast.AST:
        return self._iterated(node, "iter")

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        return self.generic_visit(node) if node.is_async else self._iterated(node, "iter")

    def visit_Starred(self, node: ast.Starred) -> ast.AST:
        return self._iterated(node, "value") if isinstance(node.ctx, ast.Load) else self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        unpacks = len(node.targets) == 1 and isinstance(node.targets[0], (ast.Tuple, ast.List))
        return self._iterated(node, "value") if unpacks else self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ops[-1], (ast.In, ast.NotIn)):
            node.comparators[-1] = _probe("searched", node, node.comparators[-1])
        elif isinstance(node.ops[0], (ast.Is, ast.IsNot)) and not isinstance(node.comparators[0], ast.Constant):
            node.left = _probe("identified", node, node.left)
        return node

    def visit_With(self, node: ast.With) -> ast.AST:
        self.generic_visit(node)
        for item in node.items:
            item.context_expr = _probe("entered", item.context_expr, item.context_expr)
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Any:
        if node.module == "__future__":
            return node
        names = [alias.name for alias in node.names]
        is_star = names == ["*"]
        listed = (
            tuple(sorted({used.id for used in ast.walk(self.tree) if isinstance(used, ast.Name)}))
            if is_star
            else tuple(names)
        )
        return [node, _at(f"{SITE}.imported({'.' * node.level + (node.module or '')!r}, {listed!r}, {is_star})", node)]

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        self.generic_visit(node)
        for keyword in node.keywords:
            if keyword.arg:
                keyword.value = _probe("class_keyword", node, _constant(keyword.arg, node), keyword.value)
        node.body.append(_at(f"{SITE}.class_body()", node))
        node.decorator_list.append(
            _at(f"{SITE}.class_made", node.decorator_list[0] if node.decorator_list else node).value
        )
        guard = _at(f"try: pass\nfinally: {SITE}.class_ends()", node)
        guard.body = [node]
        return [_at(f"{SITE}.class_begins()", node), guard]


def enable_substitution() -> None:
    _Probes.substitutes_results = True


@raise_recursion_limit()
def compile_probed(source: Any, path: str, mode: str = "exec", flags: int = 0, dont_inherit: bool = True) -> CodeType:
    tree = compile(source, path, mode, flags | ast.PyCF_ONLY_AST, dont_inherit)
    code: CodeType = compile(_Probes(tree, path).visit(tree), path, mode, flags, dont_inherit)
    return code
