"""Telling the files that a translation wrote from those that a person wrote or changed, which it must not replace."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from workbench.errors import InputError
from workbench.mapping.v3 import LINK
from workbench.syntax.files import write_text

WRITTEN_FILE = ".workbench-written.json"  # In each folder of a port: the digest of each file as it was written.
IsOurs = Callable[[Path], bool]  # Knows of further files that are as the workbench wrote them.
_LINK_LINE = re.compile(rb"^%s.*\n?" % re.escape(LINK.encode()), re.MULTILINE)


def _digest(data: bytes) -> str:
    """Git may change line ends, and `map --link` adds a comment. Neither is an edit."""
    return hashlib.sha256(_LINK_LINE.sub(b"", data.replace(b"\r\n", b"\n"))).hexdigest()


def _written_digests(folder: Path) -> dict[str, str]:
    """One that is missing or damaged vouches for no file."""
    try:
        return dict(json.loads((folder / WRITTEN_FILE).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


def note_written(files: Mapping[Path, bytes]) -> None:
    for folder in {path.parent for path in files}:
        digests = {path.name: _digest(data) for path, data in files.items() if path.parent == folder}
        write_text(
            folder / WRITTEN_FILE,
            json.dumps(_written_digests(folder) | digests, indent=1, sort_keys=True) + "\n",
            keep=False,
        )


def written_under(top: Path) -> Iterator[Path]:
    """The files that translations have written there, edited since or not."""
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "node_modules")
        yield from (Path(folder, name) for name in sorted(_written_digests(Path(folder)).keys() & names))


def is_as_written(path: Path) -> bool:
    return path.is_file() and _written_digests(path.parent).get(path.name) == _digest(_read(path))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error


def refuse_to_replace_edits(files: Mapping[Path, bytes], is_ours: IsOurs) -> None:
    """`files` has what is about to be written. Raises if someone's work would go by that."""
    edited = [
        path
        for path, new in files.items()
        if path.is_file()
        and (old := _read(path)).strip()
        and _digest(old) != _digest(new)
        and not (is_as_written(path) or is_ours(path))
    ]
    if edited:
        more = f", like {len(edited) - 1} more," if len(edited) > 1 else ""
        raise edits_error(f"{edited[0]}{more} was written or edited by hand")


def edits_error(cause: str) -> InputError:
    return InputError(
        f"{cause}, so nothing is written. To replace it and keep a copy, give --replace, "
        "or in the window choose Replace hand edits."
    )
