"""What SOURCE offers to call, and the constants that it holds once it has loaded."""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cached_property
from itertools import islice
from types import BuiltinFunctionType, CodeType, FunctionType
from typing import Any

from workbench_child.boundary import Encoder
from workbench_child.canonical import contents
from workbench_child.handles import Handles
from workbench_child.library_values import VALUES
from workbench_child.origins import Origins, class_name, unwrapped

MAX_CONSTANTS = 60  # From one variable.
_OPERATORS = "add sub mul truediv floordiv mod and or xor eq ne lt le gt ge neg abs invert iadd isub ior iand"
_PROTOCOLS = "len getitem setitem delitem contains iter reversed str repr bool int float call"
_SPECIAL = frozenset(f"__{name}__" for name in f"{_OPERATORS} {_PROTOCOLS}".split())
# From Python 3.14, an annotation may name what is imported only for a type checker. 3 is `Format.FORWARDREF`.
_SIGNATURE_OPTIONS: dict[str, Any] = {"annotation_format": 3} if sys.version_info >= (3, 14) else {}


class Interface:
    def __init__(self, origins: Origins, files: list[str]) -> None:
        self.origins, self.files = origins, files
        self.functions: dict[str, dict[str, Any]] = {}
        self.members: dict[str, dict[str, str]] = {}  # For each class, the key of each method and property.
        self.keys: dict[CodeType, str] = {}  # Of the public functions that take arguments.
        self.subclasses: dict[str, list[str]] = {}
        self.enums: dict[str, list[Any]] = {}
        self.constants: dict[str, list[Any]] = {}  # By the name of a module's or a class's variable.

    def describe(self) -> dict[str, Any]:
        for name in sorted(self.origins.modules.intersection(sys.modules)):
            self.add_module(name, vars(sys.modules[name]))
        for kind in self.origins.classes.values():
            self.add_class(kind)
        return {name: vars(self)[name] for name in ("functions", "members", "subclasses", "enums", "constants")}

    def add_module(self, module: str, names: dict[str, Any]) -> None:
        self.add_constants(names)
        for name, value in list(names.items()):
            inner: Any = None if isinstance(value, type) else unwrapped(value)
            if self.origins.is_own_code(inner) and inner.__module__ == module:
                self.add(f"{module}:{name}", "call", ["ref", "module", module], name, inner, bound=False)

    def add_class(self, kind: type) -> None:
        self.add_constants(dict(vars(kind)))
        title, reference = kind.__name__, self.encode(kind)
        members = self.members.setdefault(title, {})
        for base in kind.__mro__[1:-1]:
            self.subclasses.setdefault(base.__name__, []).append(title)
        if issubclass(kind, Enum):
            self.enums[title] = [self.encode(member) for member in kind]
        elif not inspect.isabstract(kind) and not issubclass(kind, BaseException):
            self.add(title, "new", reference, title, kind, bound=False)
        for base in reversed(kind.__mro__):
            for name, member in vars(base).items():
                is_property = isinstance(member, (property, cached_property))
                inner = unwrapped(_function_of(member))
                members.pop(name, None)
                if not self.origins.is_own_code(inner):
                    continue
                key = f"{base.__name__}.{name}"
                if not isinstance(member, (staticmethod, classmethod)):
                    members[name] = key
                    self.add(key, "get" if is_property else "call", None, name, inner, bound=True)
                elif base is kind:
                    self.add(key, "call", reference, name, inner, bound=isinstance(member, classmethod))

    def add(self, key: str, op: str, on: Any, name: str, function: Any, *, bound: bool) -> None:
        try:
            parameters = list(inspect.signature(function, **_SIGNATURE_OPTIONS).parameters.values())[bound:]
        except (TypeError, ValueError):
            return
        inner = unwrapped(function.__init__ if op == "new" else function)
        code = inner.__code__ if type(inner) is FunctionType else None
        names = inner.__globals__ if code else {}
        is_own = code is not None and code.co_filename in self.files
        is_public = not name.startswith("_") or (name in _SPECIAL and on is None)
        if code and is_public and parameters:
            self.keys.setdefault(code, key)
        self.functions[key] = {
            "op": op,
            "on": on,
            "name": name,
            "public": is_public,
            "place": [self.files.index(code.co_filename), code.co_firstlineno] if code and is_own else None,
            "parameters": [self.parameter(each, names) for each in parameters],
        }

    def parameter(self, parameter: inspect.Parameter, names: dict[str, Any]) -> dict[str, Any]:
        described: dict[str, Any] = {"name": parameter.name, "kind": parameter.kind.name.lower()}
        if parameter.default is not parameter.empty:
            described["defaults"] = []
            with suppress(Exception):
                described["defaults"] = [self.encode(parameter.default)]
        if (annotation := parameter.annotation) is not parameter.empty:
            with suppress(Exception):  # It may name what is imported only for a type checker.
                annotation = eval(annotation, names) if isinstance(annotation, str) else annotation
            described["annotation"] = (
                annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
            )
        return described

    def encode(self, value: Any) -> Any:
        return Encoder(Handles(weak=False), self.origins).encode(value)

    def add_constants(self, names: dict[str, Any]) -> None:
        for name, value in names.items():
            if not name.startswith("__") and (found := list(islice(_constants(value, 3), MAX_CONSTANTS))):
                self.constants.setdefault(name, []).extend(map(self.encode, found))


def _function_of(member: Any) -> Any:
    if isinstance(member, property):
        return member.fget
    return member.func if isinstance(member, cached_property) else member


def _constants(value: Any, depth: int) -> Iterator[Any]:
    if type(value) in (int, float, re.Pattern) or (type(value) in (str, bytes) and len(value) < 200):
        yield value
    elif class_name(type(value)).startswith(("decimal:", "datetime:")) and class_name(type(value)) in VALUES:
        if getattr(value, "tzinfo", None) is None:  # Another zone might have no canonical form.
            yield value
    elif isinstance(value, BuiltinFunctionType) and type(value.__self__) is re.Pattern:
        yield value.__self__
    elif depth and (found := contents(value)):
        members = sorted(found[1], key=repr) if found[0] == "set" else found[1]
        for member in members[:: 1 + 2 * (len(members) // (2 * MAX_CONSTANTS))]:
            yield from _constants(member, depth - 1)
