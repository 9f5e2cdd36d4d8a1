"""The probes that only take note of what the tests look at, and hand back what they are given."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

from workbench_child.boundary import MUTABLE
from workbench_child.looks import exception_in
from workbench_child.recorder import Recorder

_RAISES = ("raises", "assertRaises", "assertRaisesRegex")
_MARKS = {
    **dict.fromkeys(("warns", "deprecated_call", "assertWarns", "assertWarnsRegex", "catch_warnings"), "warnings"),
    **dict.fromkeys(("assertLogs", "assertNoLogs"), "logs"),
}
_FILE_TIMES = frozenset({"st_mtime", "st_mtime_ns", "getmtime"})
EXPECTING = frozenset({*_RAISES, *_MARKS, "match", "RaisesGroup", "RaisesExc"})


class LookProbes:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder, self.looks = recorder, recorder.looks

    def note(self, look: Any, *args: Any) -> None:
        """An exception's `__str__` may be SOURCE's, and this is no call of the tests'."""
        if self.recorder.thread.outside:
            with self.recorder:
                look(*args)

    def expecting(self, function: Any, spelled: str, run: Any) -> Any:
        if spelled in _MARKS:
            self.looks.mark(_MARKS[spelled])
        elif spelled in ("RaisesGroup", "RaisesExc"):
            self.looks.expects_group = "messages" if spelled == "RaisesExc" else self.looks.expects_group or "classes"
        elif spelled in _RAISES or type(getattr(function, "__self__", None)).__name__ == "ExceptionInfo":
            return partial(self.expect, function, spelled, run)
        return function

    def expect(self, function: Any, spelled: str, run: Any, /, *args: Any, **keywords: Any) -> Any:
        if spelled == "match":
            self.note(self.looks.match, exception_in(function.__self__), next(iter([*args, *keywords.values()]), None))
        else:
            classes = args[0] if args else keywords.get("expected_exception")
            pattern = args[1] if spelled == "assertRaisesRegex" and len(args) > 1 else keywords.get("match")
            self.looks.expected.append((classes, pattern))
        return run(function, args, keywords)

    def catching(self, classes: Any) -> Any:
        if self.looks.raised:
            self.note(self.looks.handle, sys.exc_info()[1], classes)
        return classes

    def reads(self, owner: Any, name: str) -> None:
        if name in _FILE_TIMES:
            self.looks.mark("times")
        elif name in ("as_tuple", "same_quantum") and type(owner).__name__ == "Decimal":
            self.looks.mark("digits")
        if id(owner) in self.looks.raised:
            self.note(self.looks.read, owner, name)
        elif type(owner).__name__ in ("ExceptionInfo", "WarningsRecorder", "LogCaptureFixture"):
            self.note(self.looks.read_fixture, owner, name)

    def shown(self, value: Any) -> Any:
        if type(value) not in (str, int, float) and (self.looks.raised or self.looks.dicts or "decimal" in sys.modules):
            self.note(self.looks.show, value)
        return value

    def ordered(self, value: Any) -> Any:
        self.looks.order(value)
        return value

    def classified(self, value: Any) -> Any:
        if id(value) in self.looks.raised:
            self.note(self.looks.catch, value, type(value))
        return value

    def identified(self, value: Any) -> Any:
        if issubclass(type(value), MUTABLE):
            self.looks.mark("identity")
        return value
