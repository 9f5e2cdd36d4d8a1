"""Notes which files and directories the user's modules read, so that only those ship with a port."""

from __future__ import annotations

import os
import sys
from types import FrameType
from typing import Any

_STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")
_EVENTS = {"open": "files", "os.listdir": "directories", "os.scandir": "directories"}
_CODE_SUFFIXES = (".py", ".pyc")


def trace_reads() -> dict[str, dict[str, list[str]]]:
    """Return a live table from each path that is read to the Python files that were on the stack."""
    reads: dict[str, dict[str, list[str]]] = {"files": {}, "directories": {}}

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event not in _EVENTS or isinstance(details[0], int):
            return
        path = os.fsdecode(details[0] or ".")
        if event == "open" and (details[2] & (os.O_WRONLY | os.O_TRUNC) or path.endswith(_CODE_SUFFIXES)):
            return
        callers = _list_callers(sys._getframe(1))
        if callers and "\0" not in path:
            try:
                known = reads[_EVENTS[event]].setdefault(os.path.abspath(path), [])
            except OSError:  # The current directory was removed.
                return
            known.extend(callers.difference(known))

    sys.addaudithook(audit)
    return reads


def _list_callers(frame: FrameType | None) -> set[str]:
    """Return the files on the stack up to the innermost import, whose own search is no read of the importer's."""
    callers = set()
    while frame is not None and frame.f_code.co_filename != "<frozen importlib._bootstrap>":
        filename = frame.f_code.co_filename
        if "-packages" in filename or not filename.startswith((_STANDARD_LIBRARY, "<")):
            callers.add(filename)
        frame = frame.f_back
    return callers
