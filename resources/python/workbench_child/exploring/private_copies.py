"""Gives a module that opens a file for writing as it is imported a private copy, so that it loads while confined."""

from __future__ import annotations

import builtins
import io
import os
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from workbench_child.effects import NO_FILES, WRITES

MAX_COPY_BYTES = 256 << 20
_open_file, _open_descriptor = open, os.open


class _Replacement:
    """Stands in for a built-in function. Unlike a Python function, it is not bound when it is a class attribute."""

    def __init__(self, original: Any, replacement: Callable[..., Any]) -> None:
        self.__name__ = self.__qualname__ = original.__name__
        self.__module__, self._replacement = original.__module__, replacement

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self._replacement(*args, **keywords)


class PrivateCopies:
    def __init__(self, own_directory: str, copy_directory: str, is_importing: Callable[[], bool]) -> None:
        """Files in `own_directory` are opened relative to `own_descriptor`, which the system call filter exempts."""
        self.own_directory, self.own_descriptor = own_directory, os.open(own_directory, os.O_RDONLY)
        self.is_redirecting = False
        self._copy_directory, self._is_importing = copy_directory, is_importing
        self._copies: dict[str, str] = {}
        self._streams: list[Any] = []
        self._mapped_checksums: dict[int, int] = {}  # By descriptor.

    def install(self) -> None:
        vars(builtins)["open"] = vars(io)["open"] = _Replacement(_open_file, self._open_stream)
        vars(os)["open"] = _Replacement(_open_descriptor, self._open_path)
        if _open_descriptor in os.supports_dir_fd:
            os.supports_dir_fd.add(os.open)
        with suppress(ImportError):
            import _sqlite3

            connect = _sqlite3.connect

            def connect_to_copy(database: Any, *args: Any, **keywords: Any) -> Any:
                return connect(self._find_database_copy(database), *args, **keywords)

            vars(_sqlite3)["connect"] = _Replacement(connect, connect_to_copy)

    def is_own(self, path: Any) -> bool:
        return os.fsdecode(path) == os.devnull or os.path.abspath(os.fsdecode(path)).startswith(self.own_directory)

    def _open_stream(self, file: Any, mode: Any = "r", *args: Any, **keywords: Any) -> Any:
        if not isinstance(mode, str) or set(mode).isdisjoint("wax+"):
            return _open_file(file, mode, *args, **keywords)
        is_path = isinstance(file, (str, bytes, os.PathLike))
        if is_path and len(args) < 6 and not keywords.get("opener"):
            keywords["opener"] = lambda path, flags: self._open_path(path, flags, 0o666)
        is_redirected = not (is_path and self.is_own(file)) and self._is_importing()
        self.is_redirecting = is_redirected
        try:
            stream = _open_file(file, mode, *args, **keywords)
        finally:
            self.is_redirecting = False
        if is_redirected:
            self._streams.append(stream)
        return stream

    def _open_path(self, path: Any, flags: int, mode: int = 0o777, *, dir_fd: int | None = None) -> int:
        self.is_redirecting = False
        if dir_fd is None and flags & (WRITES | os.O_TRUNC):
            if not self.is_own(path) and self._is_importing():
                path = self._find_copy(os.fsdecode(path), needs_content=not flags & (os.O_WRONLY | os.O_TRUNC))
            if self.is_own(path):
                path, dir_fd = os.path.abspath(path), self.own_descriptor
        return _open_descriptor(path, flags, mode, dir_fd=dir_fd)

    def _find_database_copy(self, database: Any) -> Any:
        name = os.fsdecode(database)
        if name in NO_FILES or name.startswith("file:") or self.is_own(name) or not self._is_importing():
            return database
        is_new = os.path.realpath(name) not in self._copies
        copy = self._find_copy(name, needs_content=True)
        if is_new and copy != name:
            for suffix in ("-wal", "-journal"):
                with suppress(FileNotFoundError):
                    shutil.copyfile(os.path.realpath(name) + suffix, copy + suffix)
        return copy

    def _find_copy(self, path: str, *, needs_content: bool) -> str:
        """Return the path of the copy, or `path` itself if there can be none."""
        real_path = os.path.realpath(path)
        if real_path not in self._copies:
            copy = os.path.join(self._copy_directory, f"copy-{len(self._copies)}")
            if os.path.isfile(real_path) and not needs_content:
                os.close(_open_descriptor(copy, os.O_CREAT | os.O_WRONLY, 0o600, dir_fd=self.own_descriptor))
            elif os.path.isfile(real_path) and os.path.getsize(real_path) <= MAX_COPY_BYTES:
                shutil.copyfile(real_path, copy)
            elif os.path.exists(real_path) or not os.path.isdir(os.path.dirname(real_path)):
                return path
            self._copies[real_path] = copy
        return self._copies[real_path]

    def watch_mapping(self, descriptor: int) -> None:
        """Writing to a memory map makes no system call, so the file's content is compared."""
        self._mapped_checksums[os.dup(descriptor)] = 0

    def flush_writes(self) -> bool:
        """Flush the streams that were opened at import, and return whether a mapped file has changed."""
        for stream in self._streams:
            with suppress(OSError, ValueError):
                stream.flush()
        earlier = self._mapped_checksums
        self._mapped_checksums = {
            descriptor: zlib.crc32(os.pread(descriptor, os.fstat(descriptor).st_size, 0)) for descriptor in earlier
        }
        return self._mapped_checksums != earlier
