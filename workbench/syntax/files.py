"""Reading and writing source files as people really save them."""

import codecs
import io
import os
import shutil
import tokenize
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from workbench.errors import InputError
from workbench.syntax.drafts import open_draft

MAX_FILE_BYTES = 2_000_000


@dataclass(frozen=True)
class SourceFile:
    """A file's text with LF line ends and no byte-order mark. `path` is as the user gave it."""

    path: Path
    text: str

    @cached_property
    def data(self) -> bytes:
        """The text in UTF-8, which is what every offset and column of an outline counts."""
        return self.text.encode()

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def absolute(self) -> str:
        return os.path.realpath(self.path)


def read_source(path: Path) -> SourceFile:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file. Give the path of a source file.")
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from error
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB. Split it into modules.")
    return decode_source(path, raw)


def decode_source(path: Path, raw: bytes) -> SourceFile:
    return SourceFile(path, _decode(path, raw).replace("\r\n", "\n").replace("\r", "\n"))


def _decode(path: Path, raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path} is saved as UTF-16, which neither Python nor Node runs. Save it as UTF-8.")
    if b"\0" in raw:
        raise InputError(f"{path} holds NUL bytes, so it is not source text. Give a source file saved as UTF-8.")
    encoding = "utf-8-sig"
    try:
        if path.suffix == ".py":
            encoding = tokenize.detect_encoding(io.BytesIO(raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")).readline)[
                0
            ]
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        name = encoding.removesuffix("-sig").upper()
        raise InputError(f"{path}, line {line}, is not valid {name}. Save the file as UTF-8.") from None
    except (SyntaxError, LookupError) as error:
        raise InputError(f"Cannot decode {path}: {error}. Save it as UTF-8 or correct its coding line.") from None


def write_text(path: Path, text: str, *, keep: bool = True) -> Path | None:
    return write_bytes(path, text.encode(), keep=keep)


def write_bytes(path: Path, data: bytes, *, keep: bool = True) -> Path | None:
    """Writes atomically. With `keep`, other content that was there goes into a backup, whose path is returned."""
    real, backup = Path(os.path.realpath(path)), None
    try:
        if real.exists() and not real.is_file():
            raise InputError(f"{path} is not a plain file. Give the name of a file to write.")
        real.parent.mkdir(parents=True, exist_ok=True)
        with open_draft(real) as draft:
            draft.file.write(data)
            draft.file.flush()
            if real.exists():
                shutil.copymode(real, draft.path)
                if keep and real.read_bytes() != data:
                    backup = _free_backup_name(path)
                    shutil.copy2(real, backup)
            if real.exists() and real.stat().st_nlink > 1:
                draft.persist()
                _overwrite(real, data)
            else:
                draft.commit()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place or make room.") from error
    return backup


def _overwrite(path: Path, data: bytes) -> None:
    """In place, since a new file would part from its hard links. The draft stays whole until this is done."""
    with path.open("r+b") as file:
        size = file.seek(0, os.SEEK_END)
        try:  # What needs room comes first, so that a full disk changes nothing.
            file.write(data[size:])
            file.flush()
        except OSError:
            os.truncate(path, size)
            raise
        file.seek(0)
        file.write(data[:size])
        file.truncate(len(data))
        os.fsync(file.fileno())


def _free_backup_name(path: Path) -> Path:
    number = 1
    while (backup := path.with_name(f"{path.name}.{number}.bak")).exists():
        number += 1
    return backup
