"""Decides, without running it, whether a call is free of effects. For kernels that cannot confine a process.

A call can act only through what it reaches: its arguments, and the globals, closures and defaults of its functions.
All of that must be plain data, a member of an allowed standard module, or Python code of which the same holds.
"""

from __future__ import annotations

import builtins
import dis
import gc
import os
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_MODULE_NAMES = """abc array base64 binascii bisect cmath collections contextvars copy dataclasses datetime decimal
    enum fractions functools hashlib heapq itertools json keyword math numbers operator random re sre statistics
    string struct textwrap typing unicodedata"""
_FUNCTION_NAMES = """__build_class__ abs all any ascii bin callable chr divmod format hasattr hash hex id isinstance
    issubclass iter len max min next oct ord pow print repr round sorted sum"""
# These lead from a harmless object to arbitrary ones, or run text as code.
_FORBIDDEN_NAMES = """__builtins__ __closure__ __code__ __getattribute__ __globals__ __loader__ __reduce__ __reduce_ex__
    __self__ __spec__ __subclasses__ __traceback__ ag_frame cr_frame gi_frame attrgetter methodcaller get_field
    get_type_hints evaluate_forward_ref make_dataclass main"""
_MODULES, _FUNCTIONS, _FORBIDDEN = (
    frozenset(names.split()) for names in (_MODULE_NAMES, _FUNCTION_NAMES, _FORBIDDEN_NAMES)
)
_TYPE_NAMES = """CellType ClassMethodDescriptorType CodeType FunctionType GeneratorType GenericAlias
    GetSetDescriptorType MappingProxyType MemberDescriptorType MethodDescriptorType MethodType MethodWrapperType
    UnionType WrapperDescriptorType DynamicClassAttribute SimpleNamespace"""
_SAMPLES: tuple[Any, ...] = ([], (), "", "é", b"", set(), range(0), {}.keys(), {}.values(), {}.items())
_TYPES = frozenset(
    {value for name, value in vars(builtins).items() if isinstance(value, type) and not name.startswith("_")}
    | {vars(types)[name] for name in _TYPE_NAMES.split() if name in vars(types)}
    | {type(value) for value in (None, ..., NotImplemented, *_SAMPLES, *map(iter, _SAMPLES))}
)
_ANNOTATIONS = frozenset({"__annotations__", "__annotate__", "__annotate_func__", "__annotations_cache__"})
_LOADS_GLOBAL = frozenset({"LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"})
_LOADS_ATTRIBUTE = frozenset({"LOAD_ATTR", "LOAD_METHOD"})
_HEAP_TYPE_FLAG = 1 << 9
_PROBE_PREFIX = "__wb_"


class _PossibleEffectError(Exception):
    """Something was reached that is not known to be free of effects."""


class EffectAnalysis:
    def __init__(self) -> None:
        # Only approved code runs, and it can store only approved values, so an approval stays true.
        self._approved: dict[int, Any] = {}

    def is_effect_free(self, roots: Iterable[Any]) -> bool:
        pending, visited = list(roots), {}
        try:
            while pending:
                value = pending.pop()
                if id(value) not in visited and id(value) not in self._approved:
                    visited[id(value)] = value
                    pending.extend(_list_reachable(value))
        except _PossibleEffectError:
            return False
        definitions = (type, types.FunctionType)
        self._approved.update({key: value for key, value in visited.items() if issubclass(type(value), definitions)})
        return True


def _is_allowed_module(name: object) -> bool:
    if not isinstance(name, str) or name.lstrip("_").partition(".")[0] not in _MODULES or name not in sys.modules:
        return False
    path = vars(sys.modules[name]).get("__file__") or _STANDARD_LIBRARY  # The user's own module may have the name.
    return path.startswith(_STANDARD_LIBRARY) and "-packages" not in path


def _require(condition: bool) -> None:
    if not condition:
        raise _PossibleEffectError


def _list_reachable(value: Any) -> Iterable[Any]:
    kind = type(value)
    if kind is types.FunctionType:
        return _list_function_values(value)
    if issubclass(kind, types.BuiltinFunctionType):
        owner = value.__self__
        if owner is not None and not isinstance(owner, types.ModuleType):
            return [owner]
        if owner is builtins:
            _require(value.__name__ in _FUNCTIONS)
        else:  # A dataclass's `__repr__` calls `get_ident`.
            _require(_is_allowed_module(value.__module__) or value.__name__ in ("maketrans", "get_ident"))
        return []
    if issubclass(kind, type):
        return _list_class_values(value)
    return [kind, *gc.get_referents(value)]


def _list_class_values(cls: Any) -> Iterable[Any]:
    _require(cls.__name__ not in _FORBIDDEN)
    if any(cls is allowed for allowed in _TYPES) or _is_allowed_module(cls.__module__):
        return []
    members = [member for name, member in vars(cls).items() if name not in _ANNOTATIONS]
    compiled_methods = (types.MethodDescriptorType, types.WrapperDescriptorType)
    is_compiled = any(isinstance(member, compiled_methods) and member.__objclass__ is cls for member in members)
    _require(bool(cls.__flags__ & _HEAP_TYPE_FLAG) and not is_compiled)
    return [type(cls), *cls.__bases__, *members]


def _list_function_values(function: types.FunctionType) -> Iterator[Any]:
    yield from (*(function.__closure__ or ()), *vars(function).values())
    if _is_allowed_module(function.__globals__.get("__name__")):
        _require(function.__name__ not in _FORBIDDEN)
    else:
        yield from (function.__defaults__, function.__kwdefaults__)
        yield from _list_global_values(function.__code__, function.__globals__)


def _list_global_values(code: types.CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    instructions = [instruction for instruction in dis.get_instructions(code) if instruction.opname != "EXTENDED_ARG"]
    for index, instruction in enumerate(instructions):
        name = instruction.argval
        _require(instruction.opname != "IMPORT_NAME")
        _require(instruction.opname not in _LOADS_ATTRIBUTE or name not in _FORBIDDEN)
        if instruction.opname in _LOADS_GLOBAL and not name.startswith(_PROBE_PREFIX):
            value = namespace.get(name, vars(builtins).get(name))
            # A module is reached only as far as the members that the code spells out.
            while issubclass(type(value), types.ModuleType):
                index += 1
                _require(instructions[index].opname in _LOADS_ATTRIBUTE and instructions[index].argval in vars(value))
                value = vars(value)[instructions[index].argval]
            yield value
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _list_global_values(constant, namespace)
