"""Loading SOURCE and the tests under the recorder."""

from __future__ import annotations

import ast
import builtins
import os
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from workbench_child.calls import Call, Unrecorded
from workbench_child.chance import add_chance_probes, install_probes
from workbench_child.frames import Tracing
from workbench_child.loading import OURS, read_bytes
from workbench_child.origins import STANDARD
from workbench_child.recorder import Recorder
from workbench_child.recursion import raise_recursion_limit
from workbench_child.sites import Sites
from workbench_child.suite_probes import SITE, compile_probed
from workbench_child.targets import Targets


class _TestLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return compile_probed(read_bytes(self.path), self.path)


class _DoctestLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["compile"] = compile_probed  # Which it uses for each example.


def _list_annotation_scopes(tree: ast.AST) -> Iterator[str]:
    """Yield the names of the code objects that evaluate a `type` statement's value or a type parameter's bound."""
    for node in ast.walk(tree):
        yield from (parameter.name for parameter in getattr(node, "type_params", ()))
        if type(node).__name__ == "TypeAlias":
            yield vars(node)["name"].id


class Hooks:
    def __init__(self, recorder: Recorder, files: list[str]) -> None:
        self.recorder, self.files = recorder, files
        self.loaded: dict[str, int] = {}

    def start(self) -> None:
        targets = Targets(self.recorder)
        tracing = Tracing(self.recorder, targets)
        vars(builtins)[SITE] = Sites(self.recorder, targets, tracing)
        install_probes(self.read_clock, self.note_path)
        self.recorder.effects.start()
        os.register_at_fork(before=self.recorder.file.flush)
        tracing.start()

    def read_clock(self, name: str, read: Callable[[], Any], to_seconds: Callable[[Any], Any], _: Any) -> Any:
        value, stack = read(), self.recorder.thread.stack
        if stack and isinstance(stack[-1], Call):
            stack[-1].clock.setdefault(name, []).append(to_seconds(value))
        return value

    def note_path(self, path: str) -> None:
        stack, scratch = self.recorder.thread.stack, self.recorder.scratch
        if stack and isinstance(stack[-1], Call) and "\0" not in path:
            with self.recorder:
                path = os.path.abspath(path)
                if path.startswith(scratch.folder) or path in stack[-1].read:
                    return
                if copy := scratch.take_in(path):
                    stack[-1].head.setdefault("files", {}).update(copy)
                else:
                    stack[-1].read.add(path)

    def adopt(self, spec: ModuleSpec) -> None:
        if type(spec.loader) is not SourceFileLoader or not spec.origin:
            return
        if spec.name == "doctest":
            spec.loader = _DoctestLoader(spec.name, spec.origin)
        elif (
            not spec.origin.startswith((STANDARD, OURS))
            and "-packages" not in spec.origin
            and self.recorder.thread.outside  # And so it is not something that SOURCE depends on.
        ):
            self.recorder.add_tests(spec.name, read_bytes(spec.origin))
            spec.loader = _TestLoader(spec.name, spec.origin)

    def execute(self, module: ModuleType, number: int) -> None:
        recorder, path = self.recorder, self.files[number]
        loading = None
        was_outside, was_loaded = recorder.thread.outside, module.__name__ in self.loaded
        with recorder:
            recorder.origins.modules.add(module.__name__)
            self.loaded[module.__name__] = number
            if was_outside:
                loading = Unrecorded(recorder, is_traced=False)
                loading.resume()
        try:
            with raise_recursion_limit():
                tree = ast.parse(read_bytes(path), path)
                add_chance_probes(tree)
                code = compile(tree, path, "exec", dont_inherit=True)
            recorder.origins.annotation_scopes.update((path, name) for name in _list_annotation_scopes(tree))
            exec(code, vars(module))
        except BaseException:
            if not was_loaded:  # Its importer may handle the error, and a replay must not import it unguarded.
                del self.loaded[module.__name__]
            raise
        finally:
            with recorder:
                recorder.add_module(module)
                if loading:
                    loading.pause()
                    loading.finish(None, raised=False)
