"""Copying and removing by paths alone, since Node has no calls that are relative to an open directory."""

import os
import os.path
import stat
from shutil import SameFileError, _rmtree_unsafe, copyfileobj

_use_fd_functions = False


def _rmtree_impl(path, dir_fd, onexc):
    """Name the path in each error, as the implementation that Python uses on Linux does."""

    def report_error(function, failed_path, error):
        error.filename = failed_path
        onexc(function, failed_path, error)

    _rmtree_unsafe(path, dir_fd, report_error)


def copyfile(src, dst, *, follow_symlinks=True):
    if os.path.exists(src) and os.path.exists(dst) and os.path.samefile(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    if not follow_symlinks and os.path.islink(src):
        os.symlink(os.readlink(src), dst)
        return dst
    with open(src, "rb") as source, open(dst, "wb") as target:
        copyfileobj(source, target)
    return dst


def copystat(src, dst, *, follow_symlinks=True):
    follows_links = follow_symlinks or not (os.path.islink(src) and os.path.islink(dst))
    status = os.stat(src, follow_symlinks=follows_links)
    os.utime(dst, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=follows_links)
    if follows_links:
        os.chmod(dst, stat.S_IMODE(status.st_mode))
