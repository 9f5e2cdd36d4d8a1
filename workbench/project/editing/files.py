"""Reading and saving the files that an editor has open. Files are named from the root."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from workbench.errors import ChangedOnDiskError, InputError
from workbench.project.author import Author
from workbench.project.history.database import digest
from workbench.project.history.revisions import hash_file
from workbench.project.location import Location
from workbench.syntax.files import read_source, write_bytes
from workbench.syntax.saving import describe_form, encode_like

Stamp = str | None  # Tells one content of a file from another. None: there is no such file.


@dataclass(frozen=True)
class Content:
    text: str
    data: bytes  # As it is on disk.
    form: str
    stamp: Stamp


def _content(name: str, text: str, data: bytes) -> Content:
    return Content(text, data, describe_form(Path(name), data), digest(data))


def read_file(location: Location, name: str) -> Content:
    """A file that does not exist yet is empty."""
    path = location.root / name
    while path.exists():
        stamp, text = hash_file(str(path)), read_source(path).text
        with suppress(OSError):
            if digest(data := path.read_bytes()) == stamp:  # Otherwise it changed in between.
                return _content(name, text, data)
    return replace(_content(name, "", b""), stamp=None)


def read_stamps(location: Location, names: Iterable[str]) -> dict[str, Stamp]:
    return {name: hash_file(str(location.root / name)) for name in names}


def save_file(location: Location, name: str, text: str, original: bytes, expected: Stamp) -> Content:
    """In the encoding and line endings of `original`, and only over the content that the user expects to replace."""
    path = location.root / name
    if location.root.is_dir() and hash_file(str(path)) != expected:
        raise ChangedOnDiskError(f"{name} changed on disk, so it is not saved. Reload it, or keep your version.")
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise InputError(f"{name} is read-only, so it is not saved. Make it writable, or use File > Save a Copy.")
    data = encode_like(Path(name), text, original)
    with location.entered() as project:
        project.save(Path(name), data, Author())
    return _content(name, text, data)


def save_copy(path: Path, text: str, original: bytes) -> None:
    write_bytes(path, encode_like(path, text, original))
