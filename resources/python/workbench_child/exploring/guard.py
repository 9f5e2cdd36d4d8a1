"""Stops a generated call before it changes anything outside the process, and tells that it tried.

The kernel enforces this from before SOURCE is imported. Audit events stop most attempts earlier, and name the effect.
"""

from __future__ import annotations

import builtins
import os
import resource
import signal
import sys
from types import FrameType, ModuleType
from typing import Any

from workbench_child.effects import CHANGES, NO_FILES, SENDS, STARTS, WRITES
from workbench_child.exploring.confinement import confine_process
from workbench_child.exploring.coverage import Stopped
from workbench_child.exploring.effect_analysis import EffectAnalysis
from workbench_child.exploring.private_copies import PrivateCopies
from workbench_child.exploring.system_calls import trap_effects

END_IMPORTS = "__wb_end_imports__"  # The built-in name by which a file of generated tests calls `end_imports`.
_CHANGES_FILES = "it changes files"
_TRAPPED = "it makes a system call that changes files, uses the network or starts a process"
_NOT_EFFECT_FREE = "it is not known to be free of effects, and this system cannot confine it"
_METADATA_EVENTS = ("os.chmod", "os.chown", "os.utime", "os.setxattr", "os.removexattr")
_REASONS = {
    **dict.fromkeys((*CHANGES, *_METADATA_EVENTS), _CHANGES_FILES),
    **dict.fromkeys((*STARTS, "os.fork", "os.forkpty", "os.kill", "os.killpg"), "it starts or signals a process"),
    **dict.fromkeys((*SENDS, "socket.__new__", "socket.sendmsg", "syslog.syslog"), "it uses the network"),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"), "it uses the network"),
    **dict.fromkeys(("socket.getnameinfo", "socket.sethostname"), "it uses the network"),
    **dict.fromkeys(("os.putenv", "os.unsetenv", "os.chdir"), "it changes the process's environment"),
    **dict.fromkeys(("ctypes.dlopen", "ctypes.dlsym", "ctypes.call_function"), "it calls native code through ctypes"),
    **dict.fromkeys(("builtins.input", "builtins.breakpoint"), "it waits for the user"),
    **dict.fromkeys(("open", "mmap.__new__"), _CHANGES_FILES),
}
_ALWAYS_DENIED = (*_METADATA_EVENTS, "socket.connect", "socket.sendto", "socket.sendmsg", "os.kill", "os.killpg")
_MMAP_READ_ONLY_ACCESS = (1, 3)  # ACCESS_READ and ACCESS_COPY.


class Guard:
    def __init__(self, job: dict[str, Any], summary: dict[str, Any]) -> None:
        """Adds to `summary` the `import_denial`, if there is one, and the `denied_tests`."""
        self.files, self.summary = frozenset(job["files"]), summary
        own_directory = os.path.join(os.path.dirname(job["summary"]), "")
        self.is_confined = confine_process(own_directory)
        self.analysis = EffectAnalysis()
        self.trusts_imports = True
        self.is_armed = False
        self.reason: str | None = None
        self.file_limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        os.environ["TMPDIR"], copy_directory = job["scratch"], job["summary"] + ".copies"
        os.mkdir(copy_directory)
        self.copies = PrivateCopies(own_directory, copy_directory, self.is_importing)
        self.copies.install()
        vars(builtins)[END_IMPORTS] = self.end_imports
        sys.addaudithook(self.hear)

    def hear(self, event: str, details: tuple[Any, ...]) -> None:
        if event not in _REASONS or self.is_harmless(event, details):
            return
        if self.is_armed or self.is_in_source():
            self.note_denial(_REASONS[event], sys._getframe())
            raise Stopped
        if event == "mmap.__new__":
            self.copies.watch_mapping(details[0])
        elif self.is_confined and self.is_denied_by_kernel(event, details):
            # SOURCE may handle the error, and would then differ from the module that the tests import.
            self.summary.setdefault("import_denial", _REASONS[event])

    def is_harmless(self, event: str, details: tuple[Any, ...]) -> bool:
        if event == "mmap.__new__":
            return bool(details[0] < 0 or details[2] in _MMAP_READ_ONLY_ACCESS)
        # Opening a descriptor by its number counts as a change, since closing that file closes the descriptor.
        if event not in ("open", "sqlite3.connect") or isinstance(details[0], int):
            return False
        path = os.fsdecode(details[0])
        if path in NO_FILES or (event == "open" and not details[2] & (WRITES | os.O_TRUNC)):
            return True
        return self.copies.is_redirecting or (not self.is_armed and self.copies.is_own(path))

    def is_denied_by_kernel(self, event: str, details: tuple[Any, ...]) -> bool:
        if event in _ALWAYS_DENIED:
            return True
        arguments = details[: CHANGES.get(event, event == "open")]
        paths = [os.fsdecode(path) for path in arguments if not isinstance(path, int) and not self.copies.is_own(path)]
        if event == "os.mkdir":
            return not all(map(os.path.lexists, paths))
        if event == "sqlite3.connect":
            return any("mode=ro" not in path and "memory" not in path for path in paths)
        return any(map(os.path.lexists, paths)) if event in ("os.remove", "os.rmdir", "shutil.rmtree") else bool(paths)

    def is_importing(self) -> bool:
        return self.trusts_imports and not self.is_armed and not self.is_in_source()

    def is_in_source(self) -> bool:
        """Importing SOURCE is what its tests do too, and is left to the kernel."""
        frame: FrameType | None = sys._getframe()
        found = False
        while frame is not None:
            if frame.f_code.co_filename in self.files:
                if frame.f_code.co_name == "<module>" and self.trusts_imports:
                    return False
                found = True
            frame = frame.f_back
        return found

    def note_denial(self, reason: str, frame: FrameType | None) -> None:
        self.reason = self.reason or reason
        while frame is not None and not self.is_armed:
            if frame.f_code.co_name.startswith("test_") and frame.f_code.co_filename not in self.files:
                self.summary.setdefault("denied_tests", {})[frame.f_code.co_name] = reason
            frame = frame.f_back

    def end_imports(self) -> None:
        """From here on every effect is reported, also one that compiled code attempts and handles."""
        self.trusts_imports = False
        self.copies.flush_writes()
        # Writing to an open file is no system call of its own kind, so `__enter__` sets a file size limit of zero.
        signal.signal(signal.SIGXFSZ, lambda _, frame: self.note_denial(_CHANGES_FILES, frame))
        signal.signal(signal.SIGSYS, lambda _, frame: self.note_denial(_TRAPPED, frame))
        if self.is_confined:
            trap_effects(self.copies.own_descriptor)

    def check_call(self, receiver: Any, name: str, arguments: list[Any]) -> None:
        """Without the kernel's confinement, stop a call that is not known to be free of effects."""
        if not self.is_confined:
            callee = vars(receiver).get(name, receiver) if isinstance(receiver, ModuleType) else receiver
            if not self.analysis.is_effect_free([callee, *arguments]):
                self.reason = _NOT_EFFECT_FREE
                raise Stopped

    def __enter__(self) -> None:
        self.reason = None
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, self.file_limits[1]))
        self.is_armed = True

    def __exit__(self, *_: object) -> None:
        if self.is_armed and self.copies.flush_writes():
            self.reason = _CHANGES_FILES
        self.is_armed = False
        resource.setrlimit(resource.RLIMIT_FSIZE, self.file_limits)
        if self.reason:  # Data that stayed in a buffer would be blamed on the next call.
            self.copies.flush_writes()
