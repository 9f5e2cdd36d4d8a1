"""Reading functions and their frames: parameters, arguments, and which closure a frame belongs to."""

from __future__ import annotations

import builtins
from types import CodeType, FrameType, FunctionType, MethodType
from typing import Any

from workbench_child.canonical import ABSENT
from workbench_child.origins import unwrapped

VARARGS, VARKEYWORDS, GENERATOR, COROUTINE, ASYNC_GENERATOR = 0x04, 0x08, 0x20, 0x80, 0x200
RESUMABLE = GENERATOR | COROUTINE | ASYNC_GENERATOR
_HOLDERS = (MethodType, staticmethod, classmethod)
_EFFECTS = frozenset(
    {"print", "next", "setattr", "append", "add", "extend", "update", "pop", "remove", "insert", "clear", "write"}
    | {"setdefault", "sort", "__setitem__", "input", "exec"}
)


def signature(function: Any, *, bound: bool = False) -> dict[str, Any]:
    """The parameter names, by which the replay places keyword arguments."""
    outer, function = function.__func__ if type(function) in _HOLDERS else function, unwrapped(function)
    if type(function) is not FunctionType:
        return {}
    code = function.__code__
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    skipped = int(bound and code.co_argcount > 0)
    described: dict[str, Any] = {"parameters": list(names[skipped:])}
    if code.co_flags & VARARGS:
        described["star"] = code.co_argcount - skipped
    if outer is function:
        described["signature"] = signature_text(function, bound=bound)
    return described


def defaults_of(function: FunctionType) -> dict[str, Any]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    found = dict(zip(reversed(names), reversed(function.__defaults__ or ())))
    return {**found, **(function.__kwdefaults__ or {})}


def parameters_of(code: CodeType) -> tuple[list[str], str | None, list[str], str | None]:
    """The positional names, that of `*args`, the keyword-only ones, and that of `**keywords`."""
    names, end = code.co_varnames, code.co_argcount + code.co_kwonlyargcount
    star = names[end] if code.co_flags & VARARGS else None
    double_star = names[end + (star is not None)] if code.co_flags & VARKEYWORDS else None
    return list(names[: code.co_argcount]), star, list(names[code.co_argcount : end]), double_star


def signature_text(function: FunctionType, *, bound: bool) -> str:
    """Such as "a, b=, /, *args, k, **more"."""
    code, defaults = function.__code__, defaults_of(function)
    positional, star, keyword_only, double_star = parameters_of(code)
    parts = [f"{name}=" if name in defaults else name for name in positional[bound:]]
    if code.co_posonlyargcount > bound:
        parts.insert(code.co_posonlyargcount - bound, "/")
    if star or keyword_only:
        parts.append(f"*{star or ''}")
    parts += [f"{name}=" if name in defaults else name for name in keyword_only]
    return ", ".join([*parts, f"**{double_star}"] if double_star else parts)


def given_arguments(frame: FrameType, function: FunctionType) -> tuple[list[Any], dict[str, Any]]:
    """Arguments that give a frame that has just begun its parameters. What is at its default is left out."""
    local, defaults = frame.f_locals, defaults_of(function)
    positional, star, keyword_only, double_star = parameters_of(frame.f_code)
    rest = local[star] if star else ()
    given = [name for name in (*positional, *keyword_only) if defaults.get(name, ABSENT) is not local[name]]
    count = len(positional)
    if not rest:
        count = next((at for at, name in enumerate(positional) if name not in given), count)
        if any(name in given for name in positional[count : frame.f_code.co_posonlyargcount]):
            count = frame.f_code.co_posonlyargcount
    keywords = {name: local[name] for name in given if name not in positional[:count]}
    return [*(local[name] for name in positional[:count]), *rest], {**keywords, **local.get(double_star or "", {})}


def first_argument(frame: FrameType) -> Any:
    positional, star, _, _ = parameters_of(frame.f_code)
    if positional:
        return frame.f_locals.get(positional[0], ABSENT)
    return next(iter(frame.f_locals[star] if star else ()), ABSENT)


def could_be_running(function: FunctionType, frame: FrameType) -> bool:
    """Whether the frame has the function's closure. A frame does not say which function it runs."""
    if not function.__closure__:
        return True
    local = frame.f_locals
    for name, cell in zip(function.__code__.co_freevars, function.__closure__):
        try:
            if cell.cell_contents is not local.get(name, ABSENT):
                return False
        except ValueError:  # Not bound yet.
            continue
    return True


def is_pure(function: FunctionType) -> bool:
    """Whether the tests cannot tell how often, or in what order, a function is called."""
    if function.__code__.co_name != "<lambda>" or function.__closure__:
        return False
    names = function.__code__.co_names
    return not any(name in _EFFECTS or (name in function.__globals__ and not hasattr(builtins, name)) for name in names)
