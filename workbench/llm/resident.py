"""The one child that holds a model. A bad file can abort llama.cpp, so it never runs in the workbench's process."""

import atexit
import contextlib
import json
import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from workbench.control import Control
from workbench.errors import InputError, SetupError
from workbench.llm.catalogue import INSTALL_HINT
from workbench.llm.header import FIRST_CONTEXT, MOST_CONTEXT, parts_of, read_header
from workbench.paths import RESOURCES
from workbench.preferences import read_preferences
from workbench.processes import Child, after
from workbench.scratch import scratch_folder

Message = dict[str, Any]
MAX_SECONDS = 3600  # For one request.
SPARE_MEMORY_MB = 4096  # On top of twice what the header leads us to expect.


class TooLongError(InputError):
    """The prompt and its answer do not fit the model's context."""


class _AnsweredError(Exception):
    """Ends the wait for a child that is to stay alive."""


@dataclass(frozen=True)
class _Settings:
    model: Path
    changed: int
    threads: int
    gpu_layers: int


def usual_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if cores <= 4 else cores // 2  # Past a few, the extra ones are usually hyper-threads.


def machine_memory() -> int | None:
    try:
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except AttributeError, ValueError, OSError:
        return None


class _Worker:
    def __init__(self, settings: _Settings) -> None:
        self.settings, self.path, self.number = settings, settings.model, 0
        header, memory = read_header(self.path), machine_memory()
        required_memory = header.estimate_host_memory(settings.gpu_layers)
        if memory and required_memory > memory:
            raise SetupError(
                f"{self.path.name} is too large: it needs about {required_memory / 1e9:.1f} GB of memory, "
                f"and this machine has {memory / 1e9:.1f} GB. Use a smaller model."
            )
        with ExitStack() as stack:
            try:
                folder = stack.enter_context(scratch_folder())
                self.requests = stack.enter_context((folder / "requests").open("wb", buffering=0))
                self.events = stack.enter_context((folder / "events").open("w+b", buffering=0))
            except OSError as error:
                raise SetupError(f"Cannot make a temporary folder: {error.strerror}. Set TMPDIR.") from error
            command = [sys.executable, str(RESOURCES / "python" / "generate.py"), str(folder)]
            limit = 2 * (header.memory(MOST_CONTEXT) >> 20) + SPARE_MEMORY_MB
            environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}  # numpy's pool would only take memory.
            environment.setdefault("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")  # Huge pages load the weights sooner.
            self.child = stack.enter_context(
                Child(command, log=folder / "log", memory_mb=limit, environment=environment)
            )
            self.close = stack.pop_all().close
        self._unread = b""

    def load(self, control: Control) -> None:
        job = {**vars(self.settings), "model": str(parts_of(self.path)[0])}
        control.report(f"Loading {self.path.name}")
        result = self.ask(
            {**job, "first_context": FIRST_CONTEXT, "most_context": MOST_CONTEXT},
            control,
            lambda events: control.report(f"Loading {self.path.name}: {events[-1]['loaded']:.0%}"),
        )
        if result.get("gpu_unavailable"):
            raise SetupError(
                f"gpu_layers is {self.settings.gpu_layers}, but llama-cpp-python has no GPU support or finds no GPU. "
                "Install a build for your GPU, or run `workbench models settings --gpu-layers 0`."
            )

    def send(self, job: Message) -> None:
        self.number += 1
        self.requests.write(json.dumps({**job, "request": self.number}).encode() + b"\n")

    def ask(self, job: Message, control: Control, hear: Callable[[list[Message]], None]) -> Message:
        late = after(MAX_SECONDS)

        def overdue() -> bool:
            *lines, self._unread = (self._unread + self.events.readall()).split(b"\n")
            events = [event for event in map(json.loads, lines) if event["request"] == self.number]
            last = events.pop() if events and events[-1].keys() & {"result", "too_long"} else None
            if events:
                hear(events)
            if last:
                raise _AnsweredError(last)
            return late()

        self.send(job)
        try:
            status = self.child.wait(control, overdue)
        except _AnsweredError as answered:
            event: dict[str, Message] = answered.args[0]
            if "too_long" in event:
                raise TooLongError(
                    f"The code is too long for {self.path.name}: {event['too_long']}. "
                    "Split it, or use a model with a larger context."
                ) from None
            return event["result"]
        except BaseException:
            with contextlib.suppress(OSError):
                self.send({"do": "rest"})
            raise
        failure = self._failure(status)
        unload()
        raise failure

    def _failure(self, status: int | None) -> SetupError:
        if status is None:
            return SetupError(f"{self.path.name} gave no answer in {MAX_SECONDS // 60} minutes. Use a smaller model.")
        said = self.child.log_tail().splitlines()
        cause = next((line for line in said if "error loading" in line), said[-1] if said else "")
        cause = f"it was ended by signal {-status}" if status < 0 else cause.rpartition("model: ")[2][:200]
        return SetupError(
            f"{self.path} cannot be run ({cause or f'status {status}'}). "
            "It may be cut short, damaged or too large for this machine; try again, copy it again or use another."
        )


_resident: list[_Worker] = []


def _settings(path: Path) -> _Settings:
    preferences, threads = read_preferences(), os.environ.get("WORKBENCH_THREADS") or "0"
    if not (threads.isascii() and threads.isdecimal() and len(threads) < 4):
        raise InputError(f"WORKBENCH_THREADS is {threads!r}. Set it to a number of threads, or unset it.")
    try:
        changed = path.stat().st_mtime_ns
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    count = int(threads) or preferences.threads or usual_threads()
    return _Settings(path.absolute(), changed, count, preferences.gpu_layers)


def load(path: Path, control: Control) -> None:
    """Does nothing if the model is loaded already with today's settings. Any other model is unloaded."""
    if find_spec("llama_cpp") is None:
        raise SetupError(f"Running a model needs llama-cpp-python. {INSTALL_HINT}")
    settings = _settings(path)
    if not _resident or _resident[0].settings != settings:
        unload()
        _resident.append(_Worker(settings))
        try:
            _resident[0].load(control)
        except BaseException:
            unload()
            raise


def request(path: Path, job: Message, control: Control, hear: Callable[[list[Message]], None]) -> Message:
    """`hear` is given the events since it was last called, and may raise to abandon the request."""
    load(path, control)
    return _resident[0].ask(job, control, hear)


def loaded_model() -> Path | None:
    return _resident[0].path if _resident else None


@atexit.register
def unload() -> None:
    """Frees the model's memory. The next request loads it again."""
    while _resident:
        _resident.pop().close()
