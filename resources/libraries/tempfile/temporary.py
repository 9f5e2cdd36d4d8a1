"""Temporary files and folders. They are removed on `close` or at the end of `with`, not when they are collected."""

import os
import os.path
import shutil

from _port_support import makesTemporaryDirectoryAbsolute as _makes_directory_absolute

tempdir = None


def gettempdir():
    if tempdir is not None:
        return os.fsdecode(tempdir)
    given = [os.environ.get(name, "") for name in ("TMPDIR", "TEMP", "TMP")]
    return next(os.path.abspath(folder) for folder in [*given, "/tmp", "."] if os.path.isdir(folder))


def _new_path(suffix, prefix, folder):
    parts = [None if part is None else os.fspath(part) for part in (suffix, prefix, folder)]
    is_bytes = any(isinstance(part, bytes) for part in parts)
    if is_bytes and any(isinstance(part, str) for part in parts):
        raise TypeError("Can't mix bytes and non-bytes in path components.")
    name = os.fsdecode("tmp" if prefix is None else prefix) + os.urandom(4).hex() + os.fsdecode(suffix or "")
    path = os.path.join(gettempdir() if folder is None else os.fsdecode(folder), name)
    return os.fsencode(path) if is_bytes else path


def _create(make, suffix, prefix, folder):
    while True:
        path = _new_path(suffix, prefix, folder)
        try:
            return make(path), path
        except FileExistsError:
            continue


def mkdtemp(suffix=None, prefix=None, dir=None):
    _, path = _create(lambda path: os.mkdir(path, 0o700), suffix, prefix, dir)
    return os.path.abspath(path) if _makes_directory_absolute else path


def mkstemp(suffix=None, prefix=None, dir=None, text=False):
    descriptor, path = _create(
        lambda path: os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600), suffix, prefix, dir
    )
    return descriptor, os.path.abspath(path)


def mktemp(suffix="", prefix="tmp", dir=None):
    return _new_path(suffix, prefix, dir)


class TemporaryDirectory:
    def __init__(self, suffix=None, prefix=None, dir=None, ignore_cleanup_errors=False, *, delete=True):
        self.name = mkdtemp(suffix, prefix, dir)
        self._ignore_errors = ignore_cleanup_errors
        self._delete = delete

    def __repr__(self):
        return f"<{type(self).__name__} {self.name!r}>"

    def cleanup(self):
        if os.path.exists(self.name):
            shutil.rmtree(self.name, self._ignore_errors)

    def __enter__(self):
        return self.name

    def __exit__(self, *details):
        if self._delete:
            self.cleanup()


class _TemporaryFileWrapper:
    def __init__(self, file, name, delete=True, delete_on_close=True):
        self.file = file
        self.name = name
        self._is_deletion_pending = delete
        self._delete_on_close = delete_on_close

    def _delete_file(self):
        if self._is_deletion_pending and os.path.lexists(self.name):
            os.unlink(self.name)
        self._is_deletion_pending = False

    def close(self):
        self.file.close()
        if self._delete_on_close:
            self._delete_file()

    def __getattr__(self, name):
        return getattr(self.file, name)

    def __iter__(self):
        return iter(self.file)

    def __enter__(self):
        return self

    def __exit__(self, *details):
        self.file.close()
        self._delete_file()


def NamedTemporaryFile(
    mode="w+b",
    buffering=-1,
    encoding=None,
    newline=None,
    suffix=None,
    prefix=None,
    dir=None,
    delete=True,
    *,
    errors=None,
    delete_on_close=True,
):
    descriptor, name = mkstemp(suffix, prefix, dir)
    file = open(descriptor, mode, buffering, encoding, errors, newline)  # noqa: SIM115
    return _TemporaryFileWrapper(file, name, delete, delete_on_close)


def TemporaryFile(
    mode="w+b", buffering=-1, encoding=None, newline=None, suffix=None, prefix=None, dir=None, *, errors=None
):
    descriptor, name = mkstemp(suffix, prefix, dir)
    os.unlink(name)
    return open(descriptor, mode, buffering, encoding, errors, newline)
