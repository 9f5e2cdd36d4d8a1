"""The corpus on disk, as docs/typos.md lays it out.

A snapshot is written whole under another name and then renamed. Later changes are appended to it as records with
checksums, so a reader, which takes no lock, sees each change either whole or not at all.
"""

import json
import mmap
import os
import struct
import sys
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from workbench.control import Control
from workbench.errors import InputError
from workbench.syntax.drafts import open_draft

MAGIC, FORMAT = b"WBCORPUS", 1
LOCK_SECONDS = 120
_HEADER = struct.Struct("<8sIIQQ")  # Magic, format, and the index's checksum, offset and size.
_RECORD = struct.Struct("<III")  # The body's size, the checksum of that size, and the body's checksum.


class CorpusError(InputError):
    """A corpus cannot be read or written. It is left as it was."""


def damaged(path: Path | None, what: str) -> CorpusError:
    return CorpusError(f"The corpus {path} is damaged: {what}. Delete it and learn the files again.")


@dataclass(frozen=True)
class CorpusDocument:
    """One learned file."""

    language: str
    digest: str
    count: int  # Of its tokens.
    packed: bytes | memoryview  # Its words, parted by spaces and compressed.


class Image(NamedTuple):
    """Where a model lies in the file."""

    mapped: mmap.mmap
    start: int
    size: int
    checksum: int

    def is_intact(self) -> bool:
        return zlib.crc32(memoryview(self.mapped)[self.start : self.start + self.size]) == self.checksum


Change = tuple[str, CorpusDocument | None]  # None forgets the document of that name.


@dataclass(frozen=True)
class Contents:
    order: int
    images: Mapping[str, Image]
    documents: Mapping[str, CorpusDocument]  # Those that the images hold.
    changes: tuple[Change, ...]
    end: int  # Of the last whole record.


def read(path: Path) -> Contents:
    try:
        if not path.is_file():
            raise CorpusError(f"There is no corpus at {path}. Make one with `workbench learn`, or check the path.")
        with path.open("rb") as file:
            return _read(path, file)
    except OSError as error:
        raise CorpusError(f"Cannot read the corpus {path}: {error.strerror}. Check its permissions.") from error
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise damaged(path, "its index makes no sense") from error


def _read(path: Path, file: BinaryIO) -> Contents:
    header = file.read(_HEADER.size)
    if len(header) < _HEADER.size or not header.startswith(MAGIC):
        raise CorpusError(f"{path} is not a corpus. Give a file that `workbench learn` made, or a new name.")
    _, version, checksum, offset, size = _HEADER.unpack(header)
    if version != FORMAT:
        raise CorpusError(f"{path} has corpus format {version}, and this release reads {FORMAT}. Use a newer release.")
    if offset + size > os.fstat(file.fileno()).st_size:
        raise damaged(path, "it is cut short")
    file.seek(offset)
    if zlib.crc32(listed := file.read(size)) != checksum:
        raise damaged(path, "its index fails its checksum")
    index = json.loads(listed)
    # Only the snapshot is mapped, since a writer may cut a torn record off the end.
    mapped = mmap.mmap(file.fileno(), offset, access=mmap.ACCESS_READ)
    images = {name: Image(mapped, *place) for name, place in index["models"].items()}
    documents = {
        name: CorpusDocument(language, digest, count, memoryview(mapped)[at : at + length])
        for name, (language, digest, count, at, length) in index["documents"].items()
    }
    changes, used = _read_records(path, file.read())
    return Contents(index["order"], images, documents, tuple(changes), offset + size + used)


def _read_records(path: Path, data: bytes) -> tuple[list[Change], int]:
    changes: list[Change] = []
    at = 0
    while at + _RECORD.size <= len(data):
        size, size_checksum, checksum = _RECORD.unpack_from(data, at)
        end, sized = at + _RECORD.size + size, zlib.crc32(data[at : at + 4]) == size_checksum
        body = data[at + _RECORD.size : end]
        if not sized or zlib.crc32(body) != checksum:
            if (sized and end >= len(data)) or not data[at:].strip(b"\0"):
                break  # The writer was killed, or the power failed, in the last record.
            raise damaged(path, "a record fails its checksum")
        line, _, packed = body.partition(b"\n")
        name, *about = json.loads(line)
        changes.append((name, CorpusDocument(about[0], about[1], about[2], packed) if about else None))
        at = end
    return changes, at


def append(path: Path, end: int, changes: Iterable[Change]) -> None:
    with path.open("r+b") as file:
        file.truncate(end)
        file.seek(end)
        for name, document in changes:
            about = [document.language, document.digest, document.count] if document else []
            body = json.dumps([name, *about]).encode() + b"\n" + (document.packed if document else b"")
            file.write(_RECORD.pack(len(body), zlib.crc32(struct.pack("<I", len(body))), zlib.crc32(body)) + body)
        file.flush()
        os.fsync(file.fileno())


def write(
    path: Path, order: int, images: Iterable[tuple[str, Iterable[memoryview]]], documents: Mapping[str, CorpusDocument]
) -> None:
    """Needs the lock."""
    with open_draft(path) as draft:
        file = draft.file
        file.seek(_HEADER.size)
        models, listed = {}, {}
        for name, pieces in images:
            file.write(bytes(-file.tell() % 8))
            start, checksum = file.tell(), 0
            for piece in pieces:
                file.write(piece)
                checksum = zlib.crc32(piece, checksum)
            models[name] = start, file.tell() - start, checksum
        for name, item in documents.items():
            listed[name] = item.language, item.digest, item.count, file.tell(), file.write(item.packed)
        index, offset = json.dumps({"order": order, "models": models, "documents": listed}).encode(), file.tell()
        file.write(index)
        file.seek(0)
        file.write(_HEADER.pack(MAGIC, FORMAT, zlib.crc32(index), offset, len(index)))
        if path.exists():
            draft.path.chmod(path.stat().st_mode)
        draft.commit()


@contextmanager
def writing(path: Path, control: Control) -> Iterator[None]:
    """Holds the lock of the one writer. The system releases it if the process dies."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.with_name(f".{path.name}.lock").open("ab") as lock:
            deadline = time.monotonic() + LOCK_SECONDS
            while not _try_lock(lock):
                control.report("Waiting for another process that is writing the corpus")
                if time.monotonic() > deadline:
                    raise CorpusError(f"Another process is still writing the corpus {path}. Try again when it ends.")
                time.sleep(0.02)
            yield
    except OSError as error:
        raise CorpusError(f"Cannot write the corpus {path}: {error.strerror}. Make room or move it.") from error


def _try_lock(file: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError, PermissionError:
        return False
    return True
