"""Runs a command that the tests gave to `subprocess`, under a recorder and otherwise as Python would."""

from __future__ import annotations

import ast
import atexit
import io
import json
import os
import runpy
import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from workbench_child.hooks import Hooks
from workbench_child.loading import Finder, read_bytes
from workbench_child.recorder import MAX_CALLS, Recorder
from workbench_child.suite_probes import compile_probed

HANDLES_A_PROCESS = 10**8


class _Input(io.FileIO):
    """Standard input, which keeps what is read for the recording."""

    kept: bytearray

    def readinto(self, buffer: Any) -> Any:
        count = super().readinto(buffer)
        self.kept += buffer[: count or 0]
        return count

    def readall(self) -> bytes:
        data = super().readall()
        self.kept += data or b""
        return data


def follow(job: dict[str, Any]) -> None:
    sys.dont_write_bytecode = True
    recorder = Recorder(open(job["calls"], "wb"), job, lambda: sys.exit(f"More than {MAX_CALLS:,} calls"))  # noqa: SIM115
    recorder.handles.count = os.getpid() * HANDLES_A_PROCESS
    recorder.surroundings.folder = job["folder"]
    hooks = Hooks(recorder, job["files"])

    def finish() -> None:
        if os.getpid() == recorder.processes.own:
            recorder.end(hooks.loaded)
            recorder.file.close()
            with open(job["summary"], "w", encoding="ascii") as file:
                json.dump({"modules": hooks.loaded, "looks": recorder.looks.summary()}, file)

    atexit.register(finish)
    if sys.stdin:
        raw = _Input(0, closefd=False)
        raw.kept = recorder.surroundings.input
        stream = io.TextIOWrapper(io.BufferedReader(raw), sys.stdin.encoding, sys.stdin.errors)
        vars(sys).update(stdin=stream, __stdin__=stream)
    Finder(job["files"], hooks.execute, hooks.adopt).install(job["modules"])
    hooks.start()
    recorder.begin_test(job["test"])
    _run(recorder, job, *job["command"])


def _run(recorder: Recorder, job: dict[str, Any], first: str, *rest: str) -> None:
    package = None
    if first == "-c":
        sys.path[0], sys.argv[:], path, text = "", [first, *rest[1:]], "<command>", rest[0].encode()
    elif first == "-m":
        sys.path[0] = os.getcwd()
        spec = find_spec(rest[0])
        spec = find_spec(f"{rest[0]}.__main__") if spec and spec.submodule_search_locations is not None else spec
        if spec is None or os.path.realpath(spec.origin or "") not in job["files"]:
            sys.argv[:] = rest
            runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
            return
        path, package = spec.origin or "", spec.parent
        sys.argv[:], text = [path, *rest[1:]], read_bytes(path)
    else:
        sys.path[0], sys.argv[:] = os.path.dirname(os.path.realpath(first)), [first, *rest]
        path, text = os.path.abspath(first), read_bytes(first)
    main = ModuleType("__main__")
    main.__file__, main.__package__ = path, package
    if os.path.realpath(path) in job["files"]:
        # The block under `if __name__ == "__main__"` is the caller of the rest.
        tree = ast.parse(text, path)
        guarded = [step for node in tree.body if _is_guard(node) for step in node.body]  # type: ignore[attr-defined]
        defines = any(isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)) for node in tree.body)
        if guarded or (defines and all(map(_only_declares, tree.body))):
            sys.path[:0] = job["path"]
            main = import_module(job["modules"][job["files"].index(os.path.realpath(path))])
            text = ast.unparse(ast.Module(guarded, [])).encode()
        elif defines:
            with recorder:
                recorder.processes.list_unrecorded("subprocess", job["command"])
        path = f"<{os.path.basename(path)}>"
    sys.modules["__main__"] = main
    recorder.add_tests("__main__", text)
    exec(compile_probed(text, path), vars(main))


def _is_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) in ("__name__ == '__main__'", "'__main__' == __name__")


def _only_declares(node: ast.stmt) -> bool:
    if isinstance(node, (ast.Expr, ast.Assign, ast.AnnAssign)):
        return not any(isinstance(part, ast.Call) for part in ast.walk(node))
    return isinstance(node, (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
