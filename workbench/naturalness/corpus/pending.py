"""Code that has just been seen to work, set aside until its project's corpus is next brought up to date.

Checks call this on their way out, so it imports little, takes no lock and lexes nothing.
"""

import contextlib
import json
import os
import zlib
from collections.abc import Iterable
from pathlib import Path

from workbench.paths import user_home
from workbench.syntax.drafts import open_draft
from workbench.syntax.files import SourceFile

MAX_WAITING = 5000  # Files. Nothing empties the inbox of one who never looks for typos.


def pending_folder() -> Path:
    return user_home() / "to-learn"


def remember(files: Iterable[SourceFile]) -> None:
    """Never raises for want of room or rights. Does nothing where WORKBENCH_LEARN is 0."""
    if os.environ.get("WORKBENCH_LEARN") == "0":
        return
    with contextlib.suppress(OSError):
        folder = pending_folder()
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        full = len(os.listdir(folder)) >= MAX_WAITING
        for file in files:
            place = folder / f"{zlib.crc32(os.fsencode(file.absolute)):08x}.json"
            if not full or place.exists():
                with open_draft(place) as draft:
                    draft.file.write(json.dumps([file.absolute, file.text]).encode())
                    draft.commit()


def waiting() -> dict[Path, tuple[int, SourceFile | None]]:
    """Each entry, with its inode for `discard`. One that cannot be read has no file."""
    found: dict[Path, tuple[int, SourceFile | None]] = {}
    for place in sorted(pending_folder().glob("*.json")):
        with contextlib.suppress(OSError, ValueError, TypeError):
            found[place] = (inode := place.stat().st_ino), None
            name, text = json.loads(place.read_bytes())
            found[place] = inode, SourceFile(Path(name), str(text))
    return found


def discard(place: Path, inode: int) -> None:
    """Unless a newer version has taken its place."""
    with contextlib.suppress(OSError):
        if place.stat().st_ino == inode:
            place.unlink()
