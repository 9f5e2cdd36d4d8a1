"""Temporary files that replace another file atomically, and that a killed process does not leave behind."""

import glob
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO


@dataclass
class Draft:
    file: BinaryIO
    path: Path  # For opening the draft again. It is under /proc while the draft has no name.
    destination: Path

    def persist(self) -> None:
        """Put the content on disk under a name beside the destination."""
        self.file.flush()
        os.fsync(self.file.fileno())
        if self.path != (named_path := _get_draft_path(self.destination)):
            named_path.unlink(missing_ok=True)
            os.link(self.path, named_path, follow_symlinks=True)
            self.path = named_path

    def commit(self) -> None:
        self.persist()
        self.path.replace(self.destination)


@contextmanager
def open_draft(destination: Path, mode: int = 0o666) -> Iterator[Draft]:
    """Yield an empty draft, which is discarded unless it is committed. The umask applies to `mode`.

    It has no name until it is complete, if the file system allows. Otherwise the next write removes an abandoned one.
    """
    _remove_abandoned_drafts(destination)
    named_path = _get_draft_path(destination)
    try:
        if (descriptor := _open_unnamed(destination.parent, mode)) is not None:
            with open(descriptor, "wb") as file:
                yield Draft(file, Path(f"/proc/self/fd/{descriptor}"), destination)
        else:
            with open(named_path, "wb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
                yield Draft(file, named_path, destination)
    finally:
        named_path.unlink(missing_ok=True)


def _get_draft_path(destination: Path) -> Path:
    return destination.with_name(f".{destination.name}.{os.getpid()}.tmp")


def _open_unnamed(directory: Path, mode: int) -> int | None:
    if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
        with suppress(OSError):  # NFS, for one, has no O_TMPFILE.
            return os.open(directory, os.O_TMPFILE | os.O_WRONLY, mode)
    return None


def _remove_abandoned_drafts(destination: Path) -> None:
    for path in destination.parent.glob(f".{glob.escape(destination.name)}.*.tmp"):
        pid = path.name.removeprefix(f".{destination.name}.").removesuffix(".tmp")
        if pid.isdecimal() and not _is_running(int(pid)):
            with suppress(OSError):
                path.unlink()


def _is_running(pid: int) -> bool:
    if sys.platform == "win32":  # Which refuses to remove a file that is open.
        return False
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError, OverflowError:
        pass
    return True
