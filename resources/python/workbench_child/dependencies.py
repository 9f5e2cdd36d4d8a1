"""Notes what the tests depend on besides SOURCE, so that a recording is reused only while all of it stays the same."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from functools import partial
from types import FrameType
from typing import Any

from workbench_child.loading import OURS

_STANDARD = os.path.dirname(os.__file__)
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT


class Dependencies:
    def __init__(self, root: str) -> None:
        self.root = os.path.join(root, "")
        self.read: set[str] = set()
        self.written: set[str] = set()
        self.listed: set[str] = set()
        self.variables: set[str] = set()
        sys.addaudithook(self.hear)
        sys.meta_path.append(self)
        self.watch_absences()
        look_up = type(os.environ).__getitem__

        def watched(environment: Any, name: Any) -> Any:
            if isinstance(name, str) and self.is_asked_by_project():
                self.variables.add(name)
            return look_up(environment, name)

        type(os.environ).__getitem__ = watched  # type: ignore[method-assign]

    def watch_absences(self) -> None:
        """A file that the tests looked for in vain matters as soon as it appears. No audit event tells of that."""
        stat = os.stat

        def watched(path: Any, *args: Any, **keywords: Any) -> os.stat_result:
            if not isinstance(path, int) and self.is_asked_by_project():
                self.read.add(os.path.abspath(os.fsdecode(path)))
            return stat(path, *args, **keywords)

        unbound = partial(watched)  # Python 3.9's pathlib keeps os.stat in a class, where a function would get `self`.
        for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if stat in abilities:
                abilities.add(unbound)
        os.stat = unbound

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        """Asked last, and so only for a module that is not there."""
        for folder in path or sys.path:
            place = os.path.abspath(os.path.join(folder, name.rpartition(".")[2]))
            self.read.update((place, f"{place}.py"))

    def hear(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(details[0], int):
            (self.written if details[2] & _WRITES else self.read).add(os.path.abspath(os.fsdecode(details[0])))
        elif event == "os.rename":  # As caches are written.
            self.written.add(os.path.abspath(os.fsdecode(details[1])))
        elif event in ("os.listdir", "os.scandir") and not isinstance(details[0], int) and self.is_asked_by_project():
            self.listed.add(os.path.abspath(os.fsdecode(details[0] or ".")))

    def is_asked_by_project(self) -> bool:
        """Whether the nearest caller outside the standard library is the user's code, and no import lies between."""
        frame: FrameType | None = sys._getframe(2)
        while frame is not None:
            file = frame.f_code.co_filename
            if "importlib" in file or "site-packages" in file:
                return False
            if not file.startswith((_STANDARD, "<")):
                return file.startswith(self.root) and not file.startswith(OURS)
            frame = frame.f_back
        return False

    def summary(self) -> dict[str, list[str]]:
        modules = (
            vars(module).get("__file__") for module in list(sys.modules.values()) if isinstance(module, type(sys))
        )
        files = {*self.read, *(os.path.abspath(file) for file in modules if isinstance(file, str))} - self.written
        others = (file for file in files if "site-packages" in file or not file.startswith(_STANDARD))
        return {
            "files": sorted(file for file in others if not file.endswith(".pyc") and not file.startswith(OURS)),
            "folders": sorted(self.listed),
            "variables": sorted(self.variables),
        }
