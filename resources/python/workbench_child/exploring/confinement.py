"""Has the kernel make the file system read-only for this process and its children, apart from one directory."""

from __future__ import annotations

import os
import struct

from workbench_child.exploring.system_calls import call_kernel, can_filter, deny_unconfined_effects

# These system calls have the same number on every architecture.
_MOUNT_SETATTR, _LANDLOCK_CREATE_RULESET, _LANDLOCK_ADD_RULE, _LANDLOCK_RESTRICT_SELF = 442, 444, 445, 446
_LANDLOCK_GET_VERSION = _LANDLOCK_RULE_PATH_BENEATH = 1
_ACCESS_WRITE_FILE, _ACCESS_REMOVE_OR_MAKE, _ACCESS_REFER, _ACCESS_TRUNCATE = 1 << 1, 0x1FF0, 1 << 13, 1 << 14
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_MS_BIND, _MS_PRIVATE, _MOUNT_ATTR_RDONLY = 0x1000, 0x40000, 1
_AT_FDCWD, _AT_RECURSIVE = -100, 0x8000


def confine_process(writable_directory: str) -> bool:
    """Return whether the kernel now enforces the confinement. Call it before any thread starts."""
    if not can_filter() or not (_apply_landlock(writable_directory) or _enter_read_only_namespace(writable_directory)):
        return False
    deny_unconfined_effects()
    return True


def _apply_landlock(writable_directory: str) -> bool:
    try:
        version = call_kernel(_LANDLOCK_CREATE_RULESET, None, 0, _LANDLOCK_GET_VERSION)
    except OSError:
        return False
    file_access = _ACCESS_WRITE_FILE | (_ACCESS_TRUNCATE if version >= 3 else 0)
    all_access = file_access | _ACCESS_REMOVE_OR_MAKE | (_ACCESS_REFER if version >= 2 else 0)
    ruleset = call_kernel(_LANDLOCK_CREATE_RULESET, struct.pack("=Q", all_access), 8, 0)
    for path, access in ((writable_directory, all_access), (os.devnull, file_access)):
        descriptor = os.open(path, os.O_PATH)
        call_kernel(_LANDLOCK_ADD_RULE, ruleset, _LANDLOCK_RULE_PATH_BENEATH, struct.pack("=Qi", access, descriptor), 0)
        os.close(descriptor)
    call_kernel(_LANDLOCK_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    return True


def _enter_read_only_namespace(writable_directory: str) -> bool:
    """A fork tries it first, because a process cannot leave a namespace that it fails to set up."""
    pid = os.fork()
    if pid == 0:
        try:
            _remount_read_only(writable_directory)
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(pid, 0)[1] != 0:
        return False
    _remount_read_only(writable_directory)
    return True


def _remount_read_only(writable_directory: str) -> None:
    user, group, directory = os.geteuid(), os.getegid(), os.fsencode(writable_directory)
    call_kernel("unshare", _CLONE_NEWUSER | _CLONE_NEWNS)
    for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
        with open(f"/proc/self/{name}", "wb") as file:
            file.write(text.encode())
    call_kernel("mount", directory, directory, None, _MS_BIND, None)
    read_only = struct.pack("=4Q", _MOUNT_ATTR_RDONLY, 0, _MS_PRIVATE, 0)
    call_kernel(_MOUNT_SETATTR, _AT_FDCWD, b"/", _AT_RECURSIVE, read_only, len(read_only))
    writable = struct.pack("=4Q", 0, _MOUNT_ATTR_RDONLY, 0, 0)
    call_kernel(_MOUNT_SETATTR, _AT_FDCWD, directory, 0, writable, len(writable))
