"""The tests' temporary files. Each run has its own folder for them, which the recording names by a placeholder."""

from __future__ import annotations

import json
import os
import shutil
import stat
import time
from contextlib import suppress
from types import SimpleNamespace
from typing import Any
from zlib import crc32

PLACEHOLDER = "/tmp/workbench-files"
MAX_FILE_BYTES = 4_000_000
_CLOCK_MARGIN_NS = 2_000_000_000  # Some file systems round timestamps to two seconds.
# pytest keeps each test's folder this deep, and leaves it alone afterwards.
_SETTLED_DEPTH = 3
# Each has a `content`: a file's bytes in hexadecimal, True for a directory, a list of the target for a link, or None
# for what is gone. It has `mode`, `mtime` and `links` where they are not those of a new file.
Entries = dict[str, dict[str, Any]]
_REAL = SimpleNamespace(
    open=open, scandir=os.scandir, lstat=os.lstat, time_ns=time.time_ns
)  # The tests may patch them.


def _spelled(path: str) -> bytes:
    return json.dumps(path, ensure_ascii=False)[1:-1].encode("utf-8", "backslashreplace")


def _content(path: str) -> str:
    with _REAL.open(path, "rb") as file:
        return bytes.hex(file.read())


def _top(name: str) -> str:
    return "/".join(name.split("/")[:_SETTLED_DEPTH])


class Scratch:
    def __init__(self, folder: str) -> None:
        os.makedirs(folder, exist_ok=True)
        self.folder = folder
        in_bytes = os.fsencode(folder).hex().encode(), PLACEHOLDER.encode().hex().encode()
        self.spellings = (_spelled(folder), PLACEHOLDER.encode()), in_bytes
        self.known: Entries = {}
        self.settled: set[str] = set()
        self.moved: dict[bytes, bytes] = {}  # Files that the tests wrote elsewhere, and where a replay has them.
        self.started = os.stat(folder).st_mtime_ns
        self.umask = os.umask(0o077)
        os.umask(self.umask)

    def to_recording(self, text: bytes) -> bytes:
        for path, other in self.moved.items():
            text = text.replace(path, other)
        for here, recorded in self.spellings:
            text = text.replace(here, recorded)
        return text

    def from_recording(self, text: bytes) -> bytes:
        for here, recorded in self.spellings:
            text = text.replace(recorded, here)
        return text

    def take_in(self, path: str) -> Entries:
        """A copy of a file outside the folder, if the tests have written it. It may well be gone before a replay."""
        try:
            status = os.stat(path)
            if status.st_mtime_ns < self.started or not os.path.isfile(path) or status.st_size > MAX_FILE_BYTES:
                return {}
            name = f"moved-{crc32(os.fsencode(path)):x}-{os.path.basename(path)}"
            self.moved[_spelled(path)] = _spelled(os.path.join(self.folder, name))
            return {name: {"content": _content(path)}}
        except OSError:
            return {}

    def settle(self) -> None:
        """Called between tests."""
        self.settled = {name for name in self.known if name.count("/") == _SETTLED_DEPTH - 1 and name[:7] == "pytest-"}

    def unsettle(self, path: str) -> None:
        self.settled.discard(_top(path[len(self.folder) + 1 :]))

    def changes(self) -> Entries:
        """What differs from when this was last asked."""
        known, self.known = self.known, {}
        self._scan(self.folder)
        if self.settled:
            self.known.update({name: item for name, item in known.items() if _top(name) in self.settled})
        now = self.known
        if now == known:
            return {}
        changed = sorted(name for name in {*now, *known} if now.get(name) != known.get(name))
        return {name: now.get(name, {"content": None}) for name in changed}

    def changes_in_creation_order(self) -> Entries:
        """Like `changes`, for `restore`. Some file systems list a directory by creation, as they number its inodes."""
        changes = self.changes()

        def get_order(name: str) -> tuple[int, int]:
            with suppress(OSError):
                return name.count("/"), _REAL.lstat(os.path.join(self.folder, name)).st_ino
            return name.count("/"), 0

        return {name: changes[name] for name in sorted(changes, key=get_order)}

    def _scan(self, folder: str) -> None:
        try:
            entries = list(_REAL.scandir(folder))
        except OSError:
            return
        for entry in entries:
            name = entry.path[len(self.folder) + 1 :]
            with suppress(OSError):
                if name in self.settled:
                    continue
                if entry.is_symlink():
                    self.known[name] = {"content": [os.readlink(entry.path)]}
                elif entry.is_dir():
                    self.known[name] = self._describe_entry(True, entry.stat())
                    self._scan(entry.path)
                elif entry.is_file() and entry.stat().st_size <= MAX_FILE_BYTES:
                    self.known[name] = self._describe_entry(_content(entry.path), entry.stat())

    def _get_default_mode(self, content: Any) -> int:
        return (0o777 if content is True else 0o666) & ~self.umask

    def _describe_entry(self, content: Any, status: os.stat_result) -> dict[str, Any]:
        """As `describeEntry` in the replay's scratch-directory.mjs. A new directory inherits S_ISGID."""
        entry = {"content": content}
        mode = stat.S_IMODE(status.st_mode) & ~(stat.S_ISGID if content is True else 0)
        if mode != self._get_default_mode(content):
            entry["mode"] = mode
        if not self.started - _CLOCK_MARGIN_NS <= status.st_mtime_ns <= _REAL.time_ns() + _CLOCK_MARGIN_NS:
            entry["mtime"] = (status.st_mtime_ns + 500_000) // 1_000_000
        if status.st_nlink > 1 and content is not True:
            entry["links"] = status.st_nlink
        return entry

    def restore(self, entries: Entries) -> None:
        restored = []
        for name, entry in entries.items():
            path = os.path.normpath(os.path.join(self.folder, name))
            if os.path.join(os.path.realpath(os.path.dirname(path)), "").startswith(os.path.join(self.folder, "")):
                _restore_content(path, entry["content"])
                restored.append((path, entry))
        for path, entry in reversed(restored):
            if entry["content"] is not None and not isinstance(entry["content"], list):
                os.chmod(path, entry.get("mode", self._get_default_mode(entry["content"])))
            if "mtime" in entry:
                os.utime(path, ns=(entry["mtime"] * 1_000_000,) * 2)
        self.changes()


def _restore_content(path: str, content: Any) -> None:
    is_link, is_directory = os.path.islink(path), os.path.isdir(path)
    if not is_link and (content is True if is_directory else os.path.exists(path) and isinstance(content, str)):
        os.chmod(path, 0o700)
    elif is_directory and not is_link:
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.remove(path)
    if content is True:
        os.makedirs(path, exist_ok=True)
    elif isinstance(content, list):
        os.symlink(content[0], path)
    elif content is not None:
        with open(path, "wb") as file:
            file.write(bytes.fromhex(content))
