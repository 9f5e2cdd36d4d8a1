"""Which of SOURCE's type aliases, type variables and `TypedDict` classes no running code reads."""

import ast
from collections.abc import Collection, Iterator, Sequence

from workbench.translate.compiler.loading.bindings import dotted_name, get_last_name, statements_in
from workbench.translate.compiler.loading.modules import Module

_TYPE_FACTORIES = frozenset({"NewType", "ParamSpec", "TypeVar", "TypeVarTuple", "TypedDict"})
_BUILTIN_TYPES = frozenset(
    {"bool", "bytes", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple", "type"}
)
_TYPING_MODULES = ("typing", "typing_extensions", "collections.abc")


def get_defined_name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) | ast.TypeAlias(ast.Name(name)):
            return name
    return statement.name if isinstance(statement, ast.ClassDef) else None


class TypeErasure:
    def __init__(self, modules: Sequence[Module], tested_names: Collection[str]) -> None:
        nodes = [node for module in modules for node in ast.walk(module.tree)]
        imports = (node for node in nodes if isinstance(node, ast.ImportFrom) and node.module in _TYPING_MODULES)
        self._typing_names = {alias.asname or alias.name for node in imports for alias in node.names}
        classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
        self._class_names = {cls.name for cls in classes}
        has_own_subscript = any(getattr(node, "name", "") == "__class_getitem__" for node in nodes)
        # A subscript of one of these stands for the class itself.
        self._generic_names = set() if has_own_subscript else {cls.name for cls in classes if self._is_generic(cls)}
        self._typed_dict_names = {"TypedDict"}
        self._definitions: dict[ast.stmt, str] = {}
        for statement in (statement for module in modules for statement in statements_in(module.statements)):
            if (name := get_defined_name(statement)) and self._defines_type(statement):
                self._definitions[statement] = name
                self._class_names.add(name)
        self._read_names = set(tested_names)
        for module in modules:
            self._note_reads(module.tree)
        pending = dict(self._definitions)
        while kept := [statement for statement, name in pending.items() if name in self._read_names]:
            for statement in kept:
                del pending[statement], self._definitions[statement]
                self._note_reads(statement)

    @staticmethod
    def _is_generic(cls: ast.ClassDef) -> bool:
        subscripted = (base.value for base in cls.bases if isinstance(base, ast.Subscript))
        return bool(cls.type_params) or "Generic" in map(get_last_name, subscripted)

    def _is_type(self, node: ast.expr | None, *, is_whole: bool = False) -> bool:
        match node:
            case ast.Subscript(origin):
                first, *_, last = 2 * (dotted_name(origin) or [""])
                return first in ("typing", "t") or last in {*self._typing_names, *_BUILTIN_TYPES, *self._generic_names}
            case ast.BinOp(left, ast.BitOr(), right):
                return self._is_type(left) and self._is_type(right)
            case ast.Call(callee):
                return get_last_name(callee) in _TYPE_FACTORIES
            case ast.Name(name) if not is_whole:
                return name in self._class_names or name in _BUILTIN_TYPES
        return isinstance(node, ast.Constant) and node.value is None and not is_whole

    def _defines_type(self, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.ClassDef):
            is_typed_dict = not self._typed_dict_names.isdisjoint(map(get_last_name, statement.bases))
            self._typed_dict_names.update([statement.name] if is_typed_dict else ())
            return is_typed_dict and not statement.decorator_list
        is_declared = isinstance(statement, ast.AnnAssign) and get_last_name(statement.annotation) == "TypeAlias"
        value = getattr(statement, "value", None)
        return isinstance(statement, ast.TypeAlias) or is_declared or self._is_type(value, is_whole=True)

    def _list_evaluated_children(self, node: ast.AST) -> Iterator[ast.AST]:
        skipped = [getattr(node, "annotation", None), getattr(node, "returns", None)]
        if isinstance(node, ast.Call) and get_last_name(node.func) == "cast":
            skipped += node.args[:1]
        if isinstance(node, ast.ClassDef):
            skipped += [base for base in node.bases if self.is_generic_marker(base)]
        if isinstance(node, ast.Subscript) and self.is_generic_class(node.value):
            skipped.append(node.slice)
        return (
            child for child in ast.iter_child_nodes(node) if child not in skipped and child not in self._definitions
        )

    def _note_reads(self, root: ast.AST) -> None:
        pending = [root]
        while pending:
            node = pending.pop()
            pending += self._list_evaluated_children(node)
            match node:
                case ast.Name(name, ast.Load()) | ast.Attribute(attr=name) | ast.alias(name, asname=str()):
                    self._read_names.add(name)

    def is_generic_marker(self, base: ast.expr) -> bool:
        """Return whether `base` is a `Generic[...]` that a class can do without."""
        return isinstance(base, ast.Subscript) and get_last_name(base.value) == "Generic" and bool(self._generic_names)

    def is_generic_class(self, node: ast.expr) -> bool:
        return get_last_name(node) in self._generic_names

    def is_erased(self, statement: ast.AST) -> bool:
        return statement in self._definitions
