"""The command line, environment variables, current folder and recursion limit that the tests set up for a call."""

from __future__ import annotations

import io
import os
import sys
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

_REAL = SimpleNamespace(getcwd=os.getcwd)  # The tests may patch it.


class Surroundings:
    def __init__(self) -> None:
        self.original = dict(os.environ)
        # Comparing the mapping behind os.environ is many times quicker than reading through it.
        self.raw: dict[Any, Any] = getattr(os.environ, "_data", {})
        self.last = dict(self.raw)
        self.changes: dict[str, str | None] = {}
        self.limit = sys.getrecursionlimit()
        self.folder = os.getcwd()
        self.input = bytearray()  # What has been read from standard input since the call began.

    def describe(self, limit: int) -> dict[str, Any]:
        """The fields for a recorded call; none while all are as the process started."""
        self.input.clear()
        if self.raw != self.last:
            self.last, now = dict(self.raw), dict(os.environ)
            names = (name for name in sorted({*now, *self.original}) if not name.startswith("PYTEST_"))
            self.changes = {name: now.get(name) for name in names if now.get(name) != self.original.get(name)}
        described: dict[str, Any] = {"environment": self.changes} if self.changes else {}
        with suppress(OSError):  # It may have been removed.
            if (folder := _REAL.getcwd()) != self.folder:
                described["folder"] = folder
        if limit != self.limit:
            described["recursion"] = limit
        return {**described, "argv": list(map(str, sys.argv))} if len(sys.argv) > 1 else described

    def assigned(self, before: dict[Any, Any]) -> dict[str, str | None]:
        """The variables that differ from an earlier copy of `raw`."""
        if self.raw == before:
            return {}
        names = sorted(os.fsdecode(name) for name in {*self.raw, *before} if self.raw.get(name) != before.get(name))
        found = {name: os.environ.get(name) for name in names}
        self.changes, self.last = {**self.changes, **found}, {}
        return found

    def restore(self, call: dict[str, Any]) -> None:
        with suppress(OSError):
            os.chdir(call.get("folder", self.folder))
        if sys.stdout.closed:  # By an earlier call, which had a process to itself.
            sys.stdout = io.TextIOWrapper(io.BytesIO(), "utf-8")
        if "input" in call:
            sys.stdin = io.TextIOWrapper(io.BytesIO(bytes.fromhex(call["input"])), "utf-8")
        sys.argv[:] = call.get("argv", sys.argv[:1])
        wanted = call.get("environment", {})
        for name in {*self.changes, *wanted}:
            value = wanted.get(name, self.original.get(name))
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
        self.changes = wanted
