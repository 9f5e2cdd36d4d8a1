"""Temporary folders. Those of a process that was killed are removed by the next one that needs a folder."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

# A folder gets the second name once its process holds a lock on it, which the system lifts however the process ends.
_NEW, _LOCKED = "workbench-", "workbench-scratch-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    _remove_abandoned(tempfile.gettempdir())
    folder = Path(tempfile.mkdtemp(prefix=_NEW))
    with ExitStack() as stack:
        try:
            if stack.enter_context(_lock(folder)):
                folder = folder.rename(folder.with_name(_LOCKED + folder.name.removeprefix(_NEW)))
            yield folder
        finally:
            _remove(folder)


@contextmanager
def _lock(folder: Path) -> Iterator[bool]:
    """False if another process has it, or if the system cannot lock folders."""
    with ExitStack() as stack:
        held = False
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                held = os.fstat(handle).st_uid == os.getuid()
        yield held


@cache
def _remove_abandoned(temporary: str) -> None:
    for folder in Path(temporary).glob(f"{_LOCKED}*"):
        with _lock(folder) as is_abandoned:
            if is_abandoned:
                _remove(folder)


def _remove(folder: Path) -> None:
    for parent, names, _ in os.walk(folder):  # Tests may leave folders that cannot be written or listed.
        for inner in (os.path.join(parent, name) for name in names):
            with suppress(OSError):
                if not os.path.islink(inner):
                    os.chmod(inner, 0o700)
    shutil.rmtree(folder, ignore_errors=True)
