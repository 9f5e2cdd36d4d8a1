"""Child processes with limits, which never outlive the workbench."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from workbench.control import Control
from workbench.errors import SetupError
from workbench.stopwatch import ProcessStopwatch

POLL_SECONDS = 0.05
# No file that a child writes, its printed output included, grows past this.
MAX_FILE_BYTES = 1 << 30

# Waits for the workbench's end of a pipe to close, which happens even when the workbench is killed outright.
_GUARD = 'read _; kill -s KILL -- "-$1"'


class Child:
    """A process in a group of its own. Leaving the `with` block kills the whole group."""

    def __init__(
        self,
        command: Sequence[str],
        *,
        log: Path,
        memory_mb: int,
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
        descriptors: Sequence[int] = (),
    ) -> None:
        self._log = log
        self._guard: subprocess.Popen[bytes] | None = None
        self._exit_signal: int | None = None
        try:
            with log.open("wb") as output:
                self._process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    pass_fds=descriptors,
                    start_new_session=True,
                )
        except OSError as error:
            raise SetupError(f"Cannot start {command[0]}: {error.strerror}. Check that it is installed.") from error
        try:
            self._confine(memory_mb)
        except BaseException:
            self.close()
            raise

    def _confine(self, memory_mb: int) -> None:
        pid = self._process.pid
        if sys.platform == "linux":
            import resource

            # RLIMIT_DATA, because V8 and llama.cpp reserve or map far more address space than they use.
            limits = {resource.RLIMIT_DATA: memory_mb << 20, resource.RLIMIT_FSIZE: MAX_FILE_BYTES}
            for name, value in {**limits, resource.RLIMIT_CORE: 0}.items():
                with contextlib.suppress(OSError, ValueError):  # It has ended, or a tighter limit already holds.
                    resource.prlimit(pid, name, (value, value))
            with contextlib.suppress(OSError, AttributeError):  # Older kernels and some builds of Python lack it.
                self._exit_signal = os.pidfd_open(pid)
        if sys.platform != "win32":
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD, "workbench-guard", str(pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    def wait(self, control: Control, overdue: Callable[[], bool]) -> int | None:
        """The exit status, or None if `overdue` said so first, in which case the child is killed."""
        while (status := self._process.poll()) is None:
            control.check()
            if overdue():
                self.close()
                return None
            if self._exit_signal is None:
                time.sleep(POLL_SECONDS / 10)
            else:
                select.select([self._exit_signal], [], [], POLL_SECONDS)
        return status

    def start_stopwatch(self) -> ProcessStopwatch:
        return ProcessStopwatch(self._process.pid)

    def wait_within(self, control: Control, timeout_seconds: float) -> int | None:
        """Like `wait`. Time in which the child waits for a processor does not count towards `timeout_seconds`."""
        stopwatch = self.start_stopwatch()
        return self.wait(control, lambda: stopwatch.read_seconds() > timeout_seconds)

    def log_tail(self, size: int = 4000) -> str:
        """The end of what the child wrote to its standard streams."""
        with self._log.open("rb") as log:
            log.seek(max(0, self._log.stat().st_size - size))
            return log.read().decode(errors="replace").strip()

    def close(self) -> None:
        if sys.platform == "win32":
            self._process.kill()
        elif self._guard or self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        if guard := self._guard:
            self._guard = None
            guard.kill()
            guard.communicate()
        if self._exit_signal is not None:
            os.close(self._exit_signal)
            self._exit_signal = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()


def after(seconds: float) -> Callable[[], bool]:
    """An `overdue` test for `Child.wait` that counts from now."""
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline
