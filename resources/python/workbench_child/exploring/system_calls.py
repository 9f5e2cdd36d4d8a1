"""Seccomp filters. One denies what a read-only file system allows, and the other reports every attempted effect."""

from __future__ import annotations

import errno
import os
import struct
import sys
from collections.abc import Iterable

try:
    import ctypes
except ImportError:  # An interpreter that was built without libffi cannot be confined.
    ctypes = None  # type: ignore[assignment]

# The numbers of the system calls, by machine.
_NUMBERS = {
    "x86_64": """open=2 socket=41 connect=42 sendto=44 sendmsg=46 listen=50 clone=56 fork=57 vfork=58 execve=59 kill=62
        truncate=76 ftruncate=77 rename=82 mkdir=83 rmdir=84 creat=85 link=86 unlink=87 symlink=88 chmod=90 fchmod=91
        chown=92 fchown=93 lchown=94 rt_sigqueueinfo=129 utime=132 mknod=133 prctl=157 mount=165 umount2=166
        setxattr=188 lsetxattr=189 fsetxattr=190 removexattr=197 lremovexattr=198 fremovexattr=199 utimes=235
        openat=257 mkdirat=258 mknodat=259 fchownat=260 futimesat=261 unlinkat=263 renameat=264 linkat=265
        symlinkat=266 fchmodat=268 unshare=272 utimensat=280 fallocate=285 sendmmsg=307 renameat2=316 seccomp=317
        execveat=322""",
    "aarch64": """setxattr=5 lsetxattr=6 fsetxattr=7 removexattr=14 lremovexattr=15 fremovexattr=16 mknodat=33
        mkdirat=34 unlinkat=35 symlinkat=36 linkat=37 renameat=38 umount2=39 mount=40 truncate=45 ftruncate=46
        fallocate=47 fchmod=52 fchmodat=53 fchownat=54 fchown=55 openat=56 utimensat=88 unshare=97 kill=129
        rt_sigqueueinfo=138 prctl=167 socket=198 listen=201 connect=203 sendto=206 sendmsg=211 clone=220 execve=221
        sendmmsg=269 renameat2=276 seccomp=277 execveat=281""",
}
_COMMON_NUMBERS = """pidfd_send_signal=424 io_uring_setup=425 clone3=435 openat2=437 mount_setattr=442 fchmodat2=452
    setxattrat=463 removexattrat=466 file_setattr=469"""
_AUDIT_ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_MACHINE = os.uname().machine
NUMBERS = {
    name: int(number)
    for name, number in (entry.split("=") for entry in f"{_NUMBERS.get(_MACHINE, '')} {_COMMON_NUMBERS}".split())
}

# Landlock does not cover these, or not in every version.
_UNCONFINED = """chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat setxattr
    lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat file_setattr truncate connect
    listen sendmsg sendmmsg kill rt_sigqueueinfo pidfd_send_signal mount umount2 mount_setattr"""
_OTHER_EFFECTS = """creat ftruncate fallocate mkdir mkdirat mknod mknodat rmdir unlink unlinkat rename renameat
    renameat2 link linkat symlink symlinkat socket sendto fork vfork execve execveat"""
# A filter cannot read their arguments. Callers fall back on older calls.
_OPAQUE = "openat2 clone3 io_uring_setup"

_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x45, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET, _ARGUMENTS_OFFSET = 0, 4, 16
_ALLOW, _TRAP, FAIL_WITH_ERRNO = 0x7FFF0000, 0x30000, 0x50000
_PR_SET_NO_NEW_PRIVS, _SECCOMP_SET_MODE_FILTER, _SECCOMP_FILTER_FLAG_TSYNC = 38, 1, 1
_CLONE_THREAD = 0x10000
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
Instruction = tuple[int, int, int, int]  # The opcode, the jumps if true and if false, and the operand.
_LIBC = ctypes.CDLL(None, use_errno=True) if ctypes else None


def call_kernel(call: str | int, *arguments: int | bytes | None) -> int:
    """Make the system call with this name or number. Raise OSError if it fails."""
    assert _LIBC is not None
    values = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result = int(_LIBC.syscall(ctypes.c_long(NUMBERS[call] if isinstance(call, str) else call), *values))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"system call {call}: {os.strerror(ctypes.get_errno())}")
    return result


def can_filter() -> bool:
    """Return whether filters can be installed. It also gives up gaining privileges, which they and Landlock need."""
    if _LIBC is None or sys.platform != "linux" or _MACHINE not in _NUMBERS or sys.maxsize < 1 << 32:
        return False
    try:
        call_kernel("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        install_filter(create_rules(_OPAQUE, FAIL_WITH_ERRNO | errno.ENOSYS))
    except OSError:
        return False
    return True


def deny_unconfined_effects() -> None:
    """Make changes of metadata, network connections and signals fail with EPERM."""
    deny = FAIL_WITH_ERRNO | errno.EPERM
    program = create_rules(_UNCONFINED, deny)
    program += _create_rule("sendto", [_load_argument(5), (_JUMP_IF_EQUAL, 1, 0, 0)], deny)  # With an address.
    for name, flags_index in (
        ("open", 1),
        ("openat", 2),
    ):  # O_RDONLY | O_TRUNC, which Landlock allows before Linux 6.2.
        masked = [_load_argument(flags_index), (_AND, 0, 0, os.O_ACCMODE | os.O_TRUNC)]
        program += _create_rule(name, [*masked, (_JUMP_IF_EQUAL, 0, 1, os.O_TRUNC)], deny)
    install_filter(program)


def trap_effects(own_directory_descriptor: int) -> None:
    """Replace each system call that has an effect by SIGSYS, which the caller cannot handle as an error.

    `openat` relative to `own_directory_descriptor` is exempt, so that this process can still write its results.
    """
    program = create_rules(f"{_UNCONFINED} {_OTHER_EFFECTS}", _TRAP)
    opens_for_writing = (_JUMP_IF_ANY_BIT, 0, 1, _WRITE_FLAGS)
    is_own = [_load_argument(0), (_JUMP_IF_EQUAL, 3, 0, own_directory_descriptor)]
    program += _create_rule("open", [_load_argument(1), opens_for_writing], _TRAP)
    program += _create_rule("openat", [*is_own, _load_argument(2), opens_for_writing], _TRAP)
    program += _create_rule("clone", [_load_argument(0), (_JUMP_IF_ANY_BIT, 1, 0, _CLONE_THREAD)], _TRAP)
    install_filter(program)


def _load_argument(index: int) -> Instruction:
    return _LOAD, 0, 0, _ARGUMENTS_OFFSET + 8 * index


def _create_rule(name: str, condition: list[Instruction], action: int) -> list[Instruction]:
    """`condition` falls through to `action`, or jumps past it to allow the call."""
    body = [*condition, (_RETURN, 0, 0, action), (_RETURN, 0, 0, _ALLOW)]
    return [(_JUMP_IF_EQUAL, 0, len(body), NUMBERS[name]), *body] if name in NUMBERS else []


def create_rules(names: str, action: int) -> list[Instruction]:
    return [instruction for name in names.split() for instruction in _create_rule(name, [], action)]


def install_filter(rules: Iterable[Instruction]) -> None:
    program = [
        (_LOAD, 0, 0, _ARCHITECTURE_OFFSET),
        (_JUMP_IF_EQUAL, 1, 0, _AUDIT_ARCHITECTURES[_MACHINE]),
        (_RETURN, 0, 0, FAIL_WITH_ERRNO | errno.ENOSYS),
        (_LOAD, 0, 0, _NUMBER_OFFSET),
        *rules,
        (_RETURN, 0, 0, _ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("=HBBI", *instruction) for instruction in program))
    header = struct.pack("@HP", len(program), ctypes.addressof(code))
    call_kernel("seccomp", _SECCOMP_SET_MODE_FILTER, _SECCOMP_FILTER_FLAG_TSYNC, header)
