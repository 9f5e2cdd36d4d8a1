"""The names of a Python file that compiles."""

import ast
import builtins
import re

from workbench.naturalness.lexing.compilers import python_tree
from workbench.naturalness.lexing.tokens import Lexed
from workbench.naturalness.scopes.names import Collector, Names, Scope

BUILT_IN = frozenset(dir(builtins)) | {
    "__file__", "__path__", "__class__", "__module__", "__qualname__", "__annotations__", "__builtins__", "__cached__",
    "WindowsError", "exit", "quit", "help", "copyright", "credits", "license",
}  # fmt: skip
MEMBERS = frozenset(name for kind in (str, bytes, list, dict, set, tuple, int, float, type) for name in dir(kind))

_OPEN = re.compile(r"import\s+\*|\bglobals\(\)(?:\[|\.update)|\bexec\(|\bNameError\b|\bglobal_enum\b|\._convert_\(")
_HAS_EFFECT = (ast.Call, ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr)
_ANY = range(1 << 16)
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class _Walk(Collector):
    def __init__(self, lexed: Lexed) -> None:
        super().__init__()
        self.lexed, self.is_ascii = lexed, lexed.text.isascii()
        self.is_open = bool(_OPEN.search(lexed.text))
        self.pending: list[tuple[ast.AST, Scope]] = [(python_tree(lexed.text), self.module)]

    def offset(self, node: ast.expr | ast.stmt | ast.arg | ast.alias) -> int:
        start, end = self.lexed.line_span(min(node.lineno, len(self.lexed.line_starts)))
        if self.is_ascii:
            return start + node.col_offset
        return start + len(self.lexed.text[start:end].encode()[: node.col_offset].decode(errors="ignore"))

    def run(self) -> Names:
        while self.pending:
            node, scope = self.pending.pop()
            if isinstance(node, ast.Name):
                self.name(node, scope)
            elif isinstance(node, _Function):
                self.function(node, scope)
            elif isinstance(node, ast.ClassDef):
                scope.bound[node.name] = None
                inner = self.open(scope, self.offset(node), is_class=True)
                self.pending += ((child, inner) for child in node.body)
                self.pending += ((child, scope) for child in (*node.bases, *node.keywords, *node.decorator_list))
                self.type_parameters(node, scope)
            elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                self.uses.append((scope, node.target.id, self.offset(node.target)))
                self.pending.append((node.value, scope))
            elif not isinstance(node, ast.Constant):
                self.note(node, scope)
                self.pending += ((child, scope) for child in ast.iter_child_nodes(node) if child._fields)
        return self.finish(BUILT_IN)

    def name(self, node: ast.Name, scope: Scope) -> None:
        if not isinstance(node.ctx, ast.Store):
            self.uses.append((scope, node.id, self.offset(node)))
        else:
            is_private = scope.parent or node.id.lstrip("_") == node.id[1:]
            scope.bound.setdefault(node.id, self.offset(node) if is_private and not scope.is_class else None)

    def type_parameters(self, node: ast.AST, scope: Scope) -> None:
        self.pending += ((parameter, scope) for parameter in getattr(node, "type_params", ()))

    def function(self, node: _Function, scope: Scope) -> None:
        inner, given = self.open(scope, self.offset(node)), node.args
        outside = [*given.defaults, *given.kw_defaults]
        for parameter in filter(None, (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg)):
            inner.bound[parameter.arg] = None if parameter.arg in ("self", "cls") else self.offset(parameter)
            outside.append(parameter.annotation)
        if isinstance(node, ast.Lambda):
            self.pending.append((node.body, inner))
        else:
            scope.bound[node.name] = None
            outside += (*node.decorator_list, node.returns)
            self.pending += ((child, inner) for child in node.body)
            self.type_parameters(node, scope)
            places = len(given.posonlyargs) + len(given.args) - scope.is_class
            most = _ANY.stop if given.vararg or given.kwarg else places + len(given.kwonlyargs)
            taken = _ANY if node.decorator_list else range(places - len(given.defaults), most + 1)
            self.signatures.setdefault(("." if scope.is_class else "") + node.name, []).append(taken)
        self.pending += ((child, scope) for child in outside if child)

    def note(self, node: ast.AST, scope: Scope) -> None:
        if isinstance(node, ast.Call):
            self.call(node)
        elif isinstance(node, ast.Expr):
            is_text = isinstance(node.value, ast.Constant) and isinstance(node.value.value, (str, type(...)))
            if not is_text and not isinstance(node.value, _HAS_EFFECT):
                self.idle.add(self.offset(node))
        elif isinstance(node, ast.alias):
            scope.bound[node.asname or node.name.partition(".")[0]] = self.offset(node)
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            for name in node.names:
                scope.bound[name] = None
                self.uses.append((scope.parent or scope, name, self.offset(node)))
                if isinstance(node, ast.Global):
                    self.module.bound.setdefault(name, None)
        elif isinstance(label := getattr(node, "name", None) or getattr(node, "rest", None), str):
            scope.bound[label] = None  # By `except`, a pattern or a type parameter.

    def call(self, node: ast.Call) -> None:
        if any(isinstance(item, ast.Starred) for item in node.args) or any(not item.arg for item in node.keywords):
            return
        callee, count = node.func, len(node.args) + len(node.keywords)
        if isinstance(callee, ast.Name):
            self.calls.append((callee.id, count, self.offset(node)))
        elif isinstance(callee, ast.Attribute) and getattr(callee.value, "id", "") == "self":
            self.calls.append((f".{callee.attr}", count, self.offset(node)))


def python_names(lexed: Lexed) -> Names:
    return _Walk(lexed).run()
