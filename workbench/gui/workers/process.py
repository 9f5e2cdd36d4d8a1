"""The process that does the window's work, one pickled job at a time. It imports nothing of Qt.

A process and not a thread, because parsing and aligning hold Python's lock for longer than the window may stall, and
because a process can be stopped at any point.
"""

import _thread
import gc
import os
import pickle
import queue
import signal
import struct
import sys
import threading
import traceback
from contextlib import suppress
from typing import Any, BinaryIO

from workbench.control import Control
from workbench.errors import WorkbenchError
from workbench.paths import user_home

HEADER = struct.Struct("<Q")
_controls: list[Control] = []


class WorkersControl(Control):
    """Stands in a job's arguments for the control of the worker that will run it."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _own_control, ()


def _own_control() -> Control:
    return _controls[0]


def frame(message: object) -> bytes:
    data = pickle.dumps(message)
    return HEADER.pack(len(data)) + data


def unexpected(error: BaseException) -> WorkbenchError:
    """A fault of the workbench's own. The user gets one line, and the traceback goes into a file."""
    log = user_home() / "window.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text("".join(traceback.format_exception(error)), encoding="utf-8", errors="backslashreplace")
    return WorkbenchError(f"The workbench failed ({type(error).__name__}: {error}). Report it with the file {log}.")


def _listen(requests: BinaryIO, jobs: queue.SimpleQueue[bytes | None]) -> None:
    """The window closes the pipe to cancel, and the system closes it if the window dies."""
    while len(header := requests.read(HEADER.size)) == HEADER.size:
        jobs.put(requests.read(HEADER.unpack(header)[0]))
    _controls[0].cancel()
    _thread.interrupt_main()
    jobs.put(None)


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever prints must not come between the answers.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.set_threshold(50_000)
    if sys.platform != "win32":
        os.nice(3)  # Typing comes first.

    def send(kind: str, content: object) -> None:
        answers.write(frame((kind, content)))
        answers.flush()

    _controls.append(Control(lambda message: send("progress", message), lambda text: send("writing", text)))
    jobs: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    while (job := jobs.get()) is not None:
        try:
            send("done", pickle.loads(job)())
        except WorkbenchError as error:
            send("failed", error)
        except Exception as error:
            send("failed", unexpected(error))


def main() -> None:
    with suppress(KeyboardInterrupt, BrokenPipeError):
        serve()
    os._exit(0)
