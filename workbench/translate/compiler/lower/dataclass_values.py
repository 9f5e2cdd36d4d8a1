"""The defaults, factories and metadata of dataclass fields, which Python evaluates once."""

import ast
from dataclasses import dataclass

from workbench.translate.compiler.loading.bindings import dotted_name
from workbench.translate.compiler.loading.modules import LibraryMember, RuntimeMember, Target
from workbench.translate.compiler.lower.class_ancestry import find_class, find_definition, list_ancestors
from workbench.translate.compiler.lower.context import Context
from workbench.translate.compiler.lower.names import is_fixed_value, qualified_name, reference, static_target
from workbench.translate.compiler.tree import Expression, Var, Variable

_VALUE_TYPES = frozenset({"PyObject", "bool", "bytes", "float", "frozenset", "int", "range", "str", "tuple"})
_VALUE_MODULES = frozenset({"datetime", "decimal", "fractions", "pathlib", "re", "uuid"})
_MAX_ALIAS_DEPTH = 8


@dataclass(frozen=True, eq=False)
class FieldValue:
    """An expression of a dataclass's body that the generated code uses, also in subclasses."""

    cx: Context
    node: ast.expr
    target: Target | None = None  # What `node` names, if that never changes.
    temporary: Variable | None = None  # Holds the value if `node` is neither a literal nor such a name.

    def lower(self, cx: Context) -> Expression:
        if self.temporary:
            return Var(self.temporary)
        if self.target is None or (cx.module is self.cx.module and cx.scope is self.cx.scope):
            return self.cx.value(self.node)
        return reference(cx, ast.Pass(lineno=1), self.target)

    def is_visible(self, cx: Context, parameter_names: set[str]) -> bool:
        """Whether a subclass in `cx`, whose `__init__` has `parameter_names`, can refer to the value."""
        if self.temporary:
            return self.temporary.module is cx.module
        if isinstance(self.target, Variable):
            return cx.scope is None and parameter_names.isdisjoint([self.target.name, *(dotted_name(self.node) or ())])
        return True


def create_field_value(cx: Context, node: ast.expr, temporary_name: str, parameter_names: set[str]) -> FieldValue:
    name = (dotted_name(node) or [""])[0]
    if is_fixed_value(cx, node) and name not in parameter_names and name not in cx.module.lazy_imports:
        return FieldValue(cx, node, target=static_target(cx, node))
    return FieldValue(cx, node, temporary=cx.temporary(temporary_name))


def is_plain_default(cx: Context, node: ast.expr, depth: int = 0) -> bool:
    """Whether the value of `node` is certainly not a descriptor, a `Field` or an unhashable collection."""
    match node:
        case ast.Constant() | ast.JoinedStr() | ast.Tuple() | ast.Lambda():
            return True
        case ast.UnaryOp(operand=operand):
            return is_plain_default(cx, operand, depth)
        case ast.BinOp(left, _, right):
            return is_plain_default(cx, left, depth) and is_plain_default(cx, right, depth)
        case ast.Call(callee):
            name = qualified_name(static_target(cx, callee)) or ""
            module = name.partition(".")[0].removeprefix("_py")
            is_library_value = module in _VALUE_MODULES and name not in ("re.findall", "re.split")
            return name in _VALUE_TYPES or is_library_value or _is_hashable_class(cx, callee)
        case ast.Attribute(owner, name) if _is_enum(cx, owner):
            return not name.startswith("_")
    target = static_target(cx, node)
    if isinstance(target, (LibraryMember, RuntimeMember)):
        return isinstance(target, RuntimeMember) or target.namespace.name not in ("dataclasses", "os", "sys")
    match find_definition(cx, node):
        case (_, ast.FunctionDef(decorator_list=[]) | ast.ClassDef()):
            return True
        case (Context() as home, ast.Assign([ast.Name()], value) | ast.AnnAssign(value=ast.expr() as value)):
            return depth < _MAX_ALIAS_DEPTH and is_plain_default(home, value, depth + 1)
    return False


def _is_enum(cx: Context, node: ast.expr) -> bool:
    cls = find_class(cx, node)
    if cls is None or "__get__" in cls.bindings:
        return False
    names = [qualified_name(static_target(cls.cx, base)) or "" for base in cls.node.bases]
    return bool(names) and names[-1].startswith("enum.") and all(name in _VALUE_TYPES for name in names[:-1])


def _is_hashable_class(cx: Context, node: ast.expr) -> bool:
    """Whether `node` names an ordinary class or a frozen dataclass whose instances are not descriptors."""
    cls = find_class(cx, node)
    ancestors = list_ancestors(cls) if cls else None
    if cls is None or ancestors is None:
        return False
    hooks = {"__new__", "__get__", "__set__", "__delete__", "__set_name__", "__eq__", "__hash__"}
    return all(
        hooks.isdisjoint(statement.bindings)
        and all(_is_frozen_decorator(statement.cx, decorator) for decorator in statement.node.decorator_list)
        for statement in (cls, *ancestors)
    )


def _is_frozen_decorator(cx: Context, node: ast.expr) -> bool:
    if not isinstance(node, ast.Call) or qualified_name(static_target(cx, node.func)) != "dataclasses.dataclass":
        return False
    return "frozen=True" in map(ast.unparse, node.keywords)
