"""Streams that the tests make. A file that is open for reading becomes a stream in memory with what is left of it."""

from __future__ import annotations

import io
from typing import Any


def _lines_left(stream: Any) -> list[Any]:
    position = stream.tell()
    try:
        return list(iter(stream.readline, stream.read(0)))
    finally:
        stream.seek(position)


def _text(whole: str, lines: list[str], position: int) -> dict[str, Any]:
    """A stream does not tell where it ends its lines, so that is found by trial."""
    for newline in ("\n", ""):
        trial = io.StringIO(whole, newline)
        trial.seek(position)
        if trial.readlines() == lines:
            break
    return {"make": "io:StringIO", "args": [whole, newline], "then": [["seek", position]]}


def _memory(stream: Any) -> dict[str, Any]:
    kind = io.StringIO if isinstance(stream, io.StringIO) else io.BytesIO
    if stream.closed:
        return {"make": f"io:{kind.__name__}", "then": [["close"]]}
    if type(stream) is not kind:  # Past the methods of a subclass.
        stream = super(type(stream).__mro__[type(stream).__mro__.index(kind) - 1], stream)
    if kind is io.StringIO:
        return _text(stream.getvalue(), _lines_left(stream), stream.tell())
    return {"make": "io:BytesIO", "args": [stream.getvalue()], "then": [["seek", stream.tell()]]}


def _wrapped(stream: Any, lines: list[str] | None) -> dict[str, Any] | None:
    """Text over the same bytes, for code that reads them from `buffer`."""
    data = stream.buffer.read()
    stream.seek(0)
    for newline in (None, "", "\n"):
        settings = {"encoding": stream.encoding, "errors": stream.errors, "newline": newline}
        if lines is None or io.TextIOWrapper(io.BytesIO(data), **settings).readlines() == lines:
            return {"make": "io:TextIOWrapper", "args": [io.BytesIO(data)], "keywords": settings}
    return None


def _file(stream: Any) -> dict[str, Any] | None:
    is_text = isinstance(stream, io.TextIOBase)
    try:
        if stream.writable():
            stream.flush()
            if not isinstance(stream.name, str):
                return None
            settings = {"encoding": stream.encoding, "errors": stream.errors} if is_text else {}
            args = [stream.name, "r+" if is_text else "r+b"]
            return {"make": "builtins:open", "args": args, "keywords": settings, "then": [["seek", stream.tell()]]}
        lines = _lines_left(stream)
        if is_text and stream.tell() == 0 and (wrapped := _wrapped(stream, lines)):
            return wrapped
    except UnicodeDecodeError:  # It is read through its `buffer`, if at all.
        return _wrapped(stream, None)
    except (OSError, ValueError, AttributeError):
        return None
    return _text("".join(lines), lines, 0) if is_text else {"make": "io:BytesIO", "args": [b"".join(lines)]}


RECIPES = {
    **dict.fromkeys(("_io:StringIO", "_io:BytesIO"), _memory),
    **{f"_io:{name}": _file for name in ("TextIOWrapper", "BufferedReader", "BufferedWriter", "BufferedRandom")},
}
