"""Unsaved text, kept in the per-user folder so that a crash loses none of it."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile

from workbench.paths import user_home
from workbench.project.editing.files import Stamp
from workbench.project.history.database import digest
from workbench.project.location import Location


class Draft(NamedTuple):
    name: str
    text: str
    based_on: Stamp


class Drafts:
    """Each window writes into a folder that it holds a lock on. One whose lock is free was left by a crash."""

    def __init__(self, location: Location) -> None:
        self._location, self._all = location, user_home() / "drafts"
        self._own = self._all / uuid.uuid4().hex
        self._lock = _lock(self._own)

    def _file(self, name: str) -> Path:
        return self._own / f"{digest(os.fsencode(self._location.root / name))[:16]}.json"

    def keep(self, draft: Draft) -> None:
        """Raises OSError. Written here and now, since it must not depend on a worker."""
        if not self._lock.isLocked():
            self._own.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)
        part = self._own / "part"
        part.write_text(
            json.dumps({**draft._asdict(), "name": str(self._location.root / draft.name)}), encoding="ascii"
        )
        part.replace(self._file(draft.name))

    def drop(self, name: str) -> None:
        with suppress(OSError):
            self._file(name).unlink()

    def adopt(self) -> Iterator[Draft]:
        """Takes over what crashed windows left of this project's files. Of two drafts of a file, the older waits."""
        left = [file for file in self._all.glob("*/*.json") if file.parent != self._own]
        for file in sorted(left, key=os.path.getmtime, reverse=True):
            lock = _lock(file.parent)
            if not (self._own / file.name).exists() and lock.tryLock(0):
                try:
                    draft = Draft(**json.loads(file.read_bytes()))
                    if (name := self._location.name_of(Path(draft.name))) is None:
                        continue
                    self.keep(draft := draft._replace(name=name))
                    file.unlink()
                except OSError, ValueError, TypeError:
                    continue
                finally:
                    _release(lock, file.parent)
                yield draft

    def close(self) -> None:
        _release(self._lock, self._own)


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # Only the death of its process frees it.
    return lock


def _release(lock: QLockFile, folder: Path) -> None:
    lock.unlock()
    with suppress(OSError):
        folder.rmdir()
