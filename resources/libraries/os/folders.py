"""The parts of `os` that are built on its system calls."""

import os
import posixpath
from stat import S_ISDIR, S_ISLNK, S_ISREG

_walk_symlinks_as_files = object()  # A value of `followlinks` that pathlib and shutil pass to `walk`.


def fdopen(fd, mode="r", buffering=-1, encoding=None, *args, **kwargs):
    return open(fd, mode, buffering, encoding, *args, **kwargs)


def makedirs(name, mode=0o777, exist_ok=False):
    parent, last = posixpath.split(name)
    if not last:
        parent, last = posixpath.split(parent)
    if parent and last and not posixpath.exists(parent):
        makedirs(parent, exist_ok=True)
        if os.fsdecode(last) == ".":
            return
    try:
        os.mkdir(name, mode)
    except OSError:
        if not (exist_ok and posixpath.isdir(name)):
            raise


def removedirs(name):
    os.rmdir(name)
    parent, last = posixpath.split(name)
    if not last:
        parent, last = posixpath.split(parent)
    while parent and last:
        try:
            os.rmdir(parent)
        except OSError:
            return
        parent, last = posixpath.split(parent)


def renames(old, new):
    parent, last = posixpath.split(new)
    if parent and last and not posixpath.exists(parent):
        makedirs(parent)
    os.rename(old, new)
    parent, last = posixpath.split(old)
    if parent and last:
        try:  # noqa: SIM105
            removedirs(parent)
        except OSError:
            pass


def get_exec_path(env=None):
    return (os.environ if env is None else env).get("PATH", os.defpath).split(os.pathsep)


class DirEntry:
    def __init__(self, folder, name):
        self.name = name
        self.path = posixpath.join(folder, name)

    def stat(self, *, follow_symlinks=True):
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def _is(self, test, follow_symlinks):
        try:
            return test(self.stat(follow_symlinks=follow_symlinks).st_mode)
        except FileNotFoundError:
            return False

    def is_dir(self, *, follow_symlinks=True):
        return self._is(S_ISDIR, follow_symlinks)

    def is_file(self, *, follow_symlinks=True):
        return self._is(S_ISREG, follow_symlinks)

    def is_symlink(self):
        return self._is(S_ISLNK, False)

    def is_junction(self):
        return False

    def inode(self):
        return self.stat(follow_symlinks=False).st_ino

    def __fspath__(self):
        return self.path

    def __repr__(self):
        return f"<DirEntry {self.name!r}>"


class ScandirIterator:
    def __init__(self, entries):
        self._entries = iter(entries)

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._entries)

    def close(self):
        self._entries = iter(())

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.close()


def scandir(path="."):
    path = "." if path is None else path
    return ScandirIterator([DirEntry(os.fspath(path), name) for name in os.listdir(path)])


def walk(top, topdown=True, onerror=None, followlinks=False):
    top = os.fspath(top)
    try:
        names = os.listdir(top)
    except OSError as error:
        if onerror is not None:
            onerror(error)
        return
    folders, files = [], []
    for name in names:
        inner = posixpath.join(top, name)
        is_file = not posixpath.isdir(inner) or (followlinks is _walk_symlinks_as_files and posixpath.islink(inner))
        (files if is_file else folders).append(name)
    if topdown:
        yield top, folders, files
    for name in folders:
        inner = posixpath.join(top, name)
        if followlinks or not posixpath.islink(inner):
            yield from walk(inner, topdown, onerror, followlinks)
    if not topdown:
        yield top, folders, files
