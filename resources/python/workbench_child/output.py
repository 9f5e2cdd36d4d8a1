"""Keeping what a call prints, and what else it leaves behind."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

MAX_PRINTED = 8_000_000
# What these write is in Python's own layout, which a port has no reason to keep.
_REPORTERS = ("warnings", "_py_warnings", "logging", "traceback", "unittest.runner")
_METADATA_LABELS = {"mode": "permission mode", "mtime": "modification time", "links": "link count"}


class Tee:
    """Hears what is written to sys.stdout and sys.stderr during a call. With `echo`, the tests still see the text.

    The stream stays the same object, and only its `write` is overridden for the time.
    """

    def __init__(self, *, echo: bool) -> None:
        self.echo = echo
        self.parts: list[str] = []
        self.errors: list[str] = []
        self.size = 0
        self.writing = False
        self.hooked: list[tuple[Any, Any]] = []

    def __enter__(self) -> Tee:
        self.hook(sys.stdout, self.parts)
        if sys.stderr is not sys.stdout:
            self.hook(sys.stderr, self.errors)
        return self

    def __exit__(self, *_: object) -> None:
        while self.hooked:
            stored, previous = self.hooked.pop()
            if previous is None:
                stored.pop("write", None)
            else:
                stored["write"] = previous

    def hook(self, text: Any, kept: list[str]) -> None:
        streams: list[Any] = [text, getattr(text, "buffer", None)]
        for stream in streams:
            stored = getattr(stream, "__dict__", None)
            if stored is not None and hasattr(stream, "write"):
                self.hooked.append((stored, stored.get("write")))
                stored["write"] = self.listener(stream, stream.write, kept)

    def listener(self, stream: Any, write: Any, kept: list[str]) -> Any:
        def listen(data: Any) -> Any:
            if self.writing:  # The text stream hands it on to its buffer.
                return write(data)
            if kept is self.parts or sys._getframe(1).f_globals.get("__name__") not in _REPORTERS:
                self.keep(data if isinstance(data, str) else bytes(data).decode(errors="replace"), kept)
            if not self.echo:
                return len(data)
            self.writing = True
            try:
                return write(data)
            finally:
                stream.flush()
                self.writing = False

        return listen

    def keep(self, text: str, kept: list[str]) -> None:
        self.size += len(text)
        if self.size <= MAX_PRINTED:
            kept.append(text)

    def text(self) -> str:
        self.parts[:] = ["".join(self.parts)]
        return self.parts[0]


def effects_part(tee: Tee, variables: Mapping[str, str | None], files: Mapping[str, Any]) -> list[Any]:
    """What a call left behind, as a canonical value whose keys are the words of a finding."""
    members: list[Any] = ["standard error", "".join(tee.errors)] if any(tee.errors) else []
    for name, text in variables.items():
        members += [f"the environment variable {name}", text]
    for name, entry in files.items():
        content = entry["content"]
        shown = f"a link to {content[0]}" if isinstance(content, list) else content
        members += [f"the file {name}", ["bytes", "bytes", content] if isinstance(content, str) else shown]
        for key, label in _METADATA_LABELS.items():
            if key in entry:
                members += [f"the {label} of {name}", oct(entry[key]) if key == "mode" else entry[key]]
    return ["map", "dict", members]
