"""Unpacking an sdist or a wheel into a folder that can become a project."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from typing import IO

from workbench.errors import InputError

SUFFIXES = (".whl", ".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
MOST_BYTES, MOST_FILES = 1 << 30, 100_000


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES) and not path.is_dir()


def _files(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """The name, size and content of each plain file. Links are left out, since they could lead anywhere."""
    if archive.suffix.lower() in (".whl", ".zip"):
        with zipfile.ZipFile(archive) as zipped:
            yield from ((x.filename, x.file_size, zipped.open(x)) for x in zipped.infolist() if not x.is_dir())
    else:
        with tarfile.open(archive) as tar:
            yield from ((x.name, x.size, content) for x in tar if x.isfile() and (content := tar.extractfile(x)))


def unpack(archive: Path) -> Path:
    """Into a new folder beside the archive. An sdist's one top folder becomes that folder."""
    stem = next(archive.name[: -len(suffix)] for suffix in SUFFIXES if archive.name.lower().endswith(suffix))
    stem = "-".join(stem.split("-")[:2]) if archive.suffix.lower() == ".whl" else stem
    names = (archive.with_name(f"{stem or 'package'}{f'-{number}' if number > 1 else ''}") for number in count(1))
    folder = next(name for name in names if not name.exists())
    try:
        top = _checked_top(archive)
        folder.mkdir()
        try:
            for name, _, content in _files(archive):
                path = folder / PurePosixPath(name).relative_to(top)
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as file:
                    shutil.copyfileobj(content, file)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    except tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError:
        raise InputError(f"{archive} is damaged, or is no sdist or wheel. Get it again.") from None
    except OSError as error:
        raise InputError(
            f"Cannot unpack {archive}: {error.strerror or error}. Copy it to a folder that you can write to."
        ) from error
    return folder


def _checked_top(archive: Path) -> PurePosixPath:
    paths, size = list[PurePosixPath](), 0
    for name, own, _ in _files(archive):
        paths.append(path := PurePosixPath(name))
        if path.is_absolute() or ".." in path.parts or "\\" in name or ":" in name.partition("/")[0]:
            raise InputError(f"{archive} has {name}, which would land outside its folder. Nothing was unpacked.")
        if (size := size + own) > MOST_BYTES or len(paths) > MOST_FILES:
            raise InputError(
                f"{archive} holds over 1 GB or {MOST_FILES:,} files. Unpack the part that you want yourself."
            )
    if not any(path.suffix == ".py" for path in paths):
        raise InputError(f"{archive} holds no Python modules. Give the package's sdist or wheel.")
    top = PurePosixPath(paths[0].parts[0])
    is_wrapper = all(top in path.parents for path in paths) and top / "__init__.py" not in paths
    return top if is_wrapper else PurePosixPath()
