"""Importing SOURCE so that we see it first, whatever name the tests import it by."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from opcode import opname
from types import FrameType, ModuleType
from typing import Any

# Runs file number N of SOURCE in the given module.
Execute = Callable[[ModuleType, int], None]
# May give another module, such as one of the tests', a loader of ours.
Adopt = Callable[[ModuleSpec], None]
OURS = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# What these read from SOURCE is not something that the tests observe.
_MACHINERY = frozenset(
    {"_pytest", "pytest", "pluggy", "unittest", "doctest", "inspect", "importlib", "_frozen_importlib", "functools"}
    | {"enum", "copy", "copyreg", "pickle", "typing", "abc", "warnings", "traceback", "workbench_child", "asyncio"}
)


def is_machinery(frame: FrameType, modules: Collection[str]) -> bool:
    name = frame.f_globals.get("__name__") or ""
    return name.partition(".")[0] in _MACHINERY and name not in modules


class _Loader(SourceFileLoader):
    execute: Execute
    number: int

    def exec_module(self, module: ModuleType) -> None:
        self.execute(module, self.number)


class Finder:
    """Lets the usual finders locate each module, and takes over the loading of SOURCE's files."""

    def __init__(self, files: Sequence[str], execute: Execute, adopt: Adopt | None = None) -> None:
        self.numbers = {path: number for number, path in enumerate(files)}
        self.execute, self.adopt = execute, adopt

    def install(self, names: Sequence[str]) -> None:
        """SOURCE may share one of its `names` with a module that is loaded; those who hold that one keep it."""
        roots = {name.partition(".")[0] for name in names}
        for name in [name for name in sys.modules if name.partition(".")[0] in roots and name != "__main__"]:
            del sys.modules[name]
        self.promote()

    def promote(self) -> None:
        sys.meta_path[:] = [self, *(finder for finder in sys.meta_path if finder is not self)]

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        for finder in sys.meta_path:
            spec = finder.find_spec(name, path, target) if finder is not self and hasattr(finder, "find_spec") else None
            if spec is not None:
                number = self.numbers.get(os.path.realpath(spec.origin)) if spec.origin else None
                if number is not None:
                    spec.loader = loader = _Loader(name, spec.origin or "")
                    loader.execute, loader.number = self.execute, number
                elif self.adopt:
                    self.adopt(spec)
                return spec
        return None


def read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def message_of(error: BaseException, most: int | None = 500) -> str:
    try:
        return str(error)[:most]
    except Exception:
        return ""


def describe_exception(error: BaseException, files: Collection[str]) -> tuple[dict[str, Any], list[Any]]:
    """The details of how a call raised, and the part of them that an exact port must agree on.

    A message counts where a `raise` statement of SOURCE's gave it, rather than an operation that failed.
    """
    step = error.__traceback__
    while step and step.tb_next:
        step = step.tb_next
    code = step.tb_frame.f_code if step else None
    meant = bool(step and code and opname[code.co_code[step.tb_lasti]] == "RAISE_VARARGS")
    name, message = type(error).__name__, message_of(error)
    is_own = meant and code is not None and code.co_filename in files
    compared = ["seq", "tuple", [name, message_of(error, None) if is_own else None]]
    return {"type": name, "message": message, "meant": meant}, compared


def describe_error(error: BaseException) -> dict[str, Any]:
    """The type, the message and the innermost place outside the standard library."""
    described: dict[str, Any] = {"type": type(error).__name__, "message": message_of(error)}
    if isinstance(error, SyntaxError):
        return {**described, "message": error.msg, "file": error.filename, "line": error.lineno}
    step = error.__traceback__
    while step:
        file = step.tb_frame.f_code.co_filename
        if not file.startswith(("<", OURS, os.path.dirname(os.__file__))):
            described.update(file=file, line=step.tb_lineno)
        step = step.tb_next
    return described
