"""Settling what Python would settle while importing: version and platform branches, optional and star imports."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from workbench.translate.compiler.loading.bindings import absolute_name, blocks_in, dotted_name, imports_of
from workbench.translate.compiler.loading.failing_imports import fails_to_import

if TYPE_CHECKING:
    from workbench.translate.compiler.loading.modules import Module

_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
_VERSION_PARTS = ("major", "minor", "micro")
_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


class _NotStaticError(Exception):
    pass


class Folder:
    def __init__(self, module: Module) -> None:
        self.module, self.program = module, module.program
        self.imported: dict[str, str] = {}  # What names stand for, as in `_sys` for `sys`.
        self.constants: dict[str, Any] = {}  # As in `PY2 = sys.version_info[0] == 2`.
        self.lazy_module_names: tuple[str, ...] = ()  # `__lazy_modules__`.
        self.asked = False  # Whether the expression at hand asks about the interpreter.

    def block(self, body: list[ast.stmt], *, is_top: bool = False) -> list[ast.stmt]:
        return [each for statement in body for each in self._statement(statement, is_top)]

    def _statement(self, node: ast.stmt, is_top: bool) -> list[ast.stmt]:
        if isinstance(node, ast.If):
            if (holds := self._test(node.test)) is not None:
                return self.block(node.body if holds else node.orelse, is_top=is_top)
        elif isinstance(node, ast.Try) and (taken := self._optional_import(node)) is not None:
            return self.block(taken, is_top=is_top)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            return self._import(node, is_top)
        elif isinstance(node, ast.Delete) and is_top and not self.module.is_source:
            return [node] if any(not isinstance(target, ast.Name) for target in node.targets) else []
        elif isinstance(node, ast.Assign) and is_top and isinstance(node.targets[0], ast.Name):
            self._note_constant(node.targets[0].id, node.value)
        for block in blocks_in(node):
            block[:] = self.block(block)
        return [node]

    def _note_constant(self, name: str, value: ast.expr) -> None:
        self.constants.pop(name, None)
        if name == "__lazy_modules__" and self.program.interpreter.behaviour["hasLazyImports"]:
            with suppress(_NotStaticError):
                self.lazy_module_names = self._value(value)
        elif name == "TYPE_CHECKING":
            self.constants[name] = False
        elif isinstance(value, (ast.Compare, ast.BoolOp, ast.UnaryOp)) and (holds := self._test(value)) is not None:
            self.constants[name] = holds

    def _import(self, node: ast.Import | ast.ImportFrom, is_top: bool) -> list[ast.stmt]:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            self.module.has_future_annotations |= any(alias.name == "annotations" for alias in node.names)
            return []
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            source = absolute_name(node, self.module.package)
            self.module.star_imports.append(source)
            names = self.program.public_names(source)
            if names is None:
                return [node]
            node.names = [ast.alias(name) for name in names]
            self.module.expanded.add(node)
        elif is_top and all(name in self.lazy_module_names for name in self._list_modules(node)):
            node.is_lazy = True
        for name, imported in imports_of(node, self.module.package):
            if node.is_lazy:
                self.module.lazy_imports[name] = node
            self.imported[name] = ".".join(filter(None, [imported.module, imported.member]))
        return [node]

    def _optional_import(self, node: ast.Try) -> list[ast.stmt] | None:
        """The statements that run, for `try: import x / except ImportError: ...`."""
        handler = next((each for each in node.handlers if _catches_import_errors(each)), None)
        if handler is None or not any(isinstance(each, (ast.Import, ast.ImportFrom)) for each in node.body):
            return None
        for position, statement in enumerate(node.body):
            if isinstance(statement, (ast.Import, ast.ImportFrom)):
                if self._is_available(statement):
                    continue
                raises = any(isinstance(each, ast.Raise) for each in ast.walk(handler))
                if handler.name or raises:
                    return None
                return [*node.body[:position], *handler.body, *node.finalbody]
            if not isinstance(statement, ast.Assign) or not isinstance(statement.value, (ast.Constant, ast.Name)):
                return None
            if not all(isinstance(target, ast.Name) for target in statement.targets):
                return None
        return [*node.body, *node.orelse, *node.finalbody]

    def _list_modules(self, node: ast.Import | ast.ImportFrom) -> list[str]:
        if isinstance(node, ast.ImportFrom):
            return [absolute_name(node, self.module.package)]
        return [alias.name for alias in node.names]

    def _is_available(self, node: ast.Import | ast.ImportFrom) -> bool:
        program, package = self.program, self.module.package
        for name in self._list_modules(node):
            if program.namespace(name) is None:
                location = program.interpreter.find(name)
                if location and not location.is_standard:
                    self.module.assume("", "optional", node.lineno)
                return False
        members = [each for _, each in imports_of(node, package) if each.member not in (None, "*")]
        names = [*self._list_modules(node), *(f"{each.module}.{each.member}" for each in members)]
        if self.module.kind in ("source", "installed") and any(fails_to_import(program, name) for name in names):
            self.module.assume("", "absent", node.lineno)
            return False
        return all(self._may_have(each.module, each.member or "") for each in members)

    def _may_have(self, module_name: str, name: str) -> bool:
        """The user's code takes no fallback for a member that its interpreter has, so a use of it is a gap."""
        namespace = self.program.namespace(module_name)
        is_users = self.module.kind in ("source", "installed")
        return self.program.may_have(module_name, name) or bool(
            is_users and namespace and self.program.is_unsupported(namespace, name)
        )

    def _test(self, node: ast.expr) -> bool | None:
        """Whether it holds, if the interpreter alone decides that."""
        if isinstance(node, ast.BoolOp):
            deciding = isinstance(node.op, ast.Or)
            for operand in node.values:
                if (holds := self._test(operand)) is None or holds == deciding:
                    return holds
            return not deciding
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            holds = self._test(node.operand)
            return None if holds is None else not holds
        self.asked = False
        try:
            value = bool(self._value(node))
        except _NotStaticError, TypeError, IndexError:
            return None
        return value if self.asked else None

    def _value(self, node: ast.expr | None) -> Any:
        match node:
            case None:
                return None
            case ast.Constant(value):
                return value
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return tuple(map(self._value, items))
            case ast.Slice(lower, upper, step):
                return slice(self._value(lower), self._value(upper), self._value(step))
            case ast.Subscript(value, key):
                return self._value(value)[self._value(key)]
            case ast.Compare(left, operators, others) if all(type(each) in _COMPARISONS for each in operators):
                values = [self._value(left), *map(self._value, others)]
                return all(_COMPARISONS[type(each)](*values[at : at + 2]) for at, each in enumerate(operators))
            case ast.Call(ast.Attribute(value, "startswith"), [prefix], []):
                return str(self._value(value)).startswith(self._value(prefix))
            case ast.Name() | ast.Attribute():
                return self._fact(dotted_name(node) or [""])
        raise _NotStaticError

    def _fact(self, parts: list[str]) -> Any:
        self.asked = True
        if len(parts) == 1 and parts[0] in self.constants:
            return self.constants[parts[0]]
        if parts == ["__name__"] and not self.module.is_source:
            return self.module.name
        name = ".".join([self.imported.get(parts[0], ""), *parts[1:]])
        if name in ("typing.TYPE_CHECKING", "typing_extensions.TYPE_CHECKING"):
            return False
        whole, _, part = name.rpartition(".")
        if whole == "sys.version_info" and part in _VERSION_PARTS:
            return self.program.interpreter.facts[whole][_VERSION_PARTS.index(part)]
        if name in ("sys.version_info", "sys.hexversion", "sys.platform", "sys.implementation.name", "os.name"):
            return self.program.interpreter.facts[name]
        raise _NotStaticError


def _catches_import_errors(handler: ast.ExceptHandler) -> bool:
    names = (each.id for each in ast.walk(handler.type) if isinstance(each, ast.Name)) if handler.type else None
    return names is None or not _IMPORT_ERRORS.isdisjoint(names)
