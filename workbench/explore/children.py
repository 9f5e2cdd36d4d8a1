"""A Python and a Node that stay loaded, and run one batch of scenarios after another."""

import json
import select
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workbench.control import Control
from workbench.execution.workspace import Run
from workbench.processes import POLL_SECONDS


class WarmChild:
    """It is started again when a scenario has hung or ended it."""

    def __init__(self, start: Callable[[int], Run], control: Control, *, load_seconds: float, patience: float) -> None:
        """`start` is given the child's end of a socket. `patience` is how long one scenario may take."""
        self._start, self.control = start, control
        self.load_seconds, self.patience = load_seconds, patience
        self.begin()

    def begin(self) -> None:
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.run = self._start(theirs.fileno())
        self.is_loaded = self.has_ended = False

    def greeting(self) -> Any:
        """What it said once it had loaded, or None if it did not load."""
        if not self.is_loaded and not self.has_ended:
            self.is_loaded = self._wait(self.run.file("outcomes"), self.load_seconds)
        return json.loads(self.run.lines("outcomes")[-1]) if self.is_loaded else None

    def send(self, batch: Path) -> None:
        if self.has_ended and self.is_loaded:
            self.begin()
            self.greeting()
        self.answers = self.run.file("scratch") / batch.name
        self.answers.write_bytes(b"")
        if not self.has_ended:
            try:
                self.socket.sendall(json.dumps([str(batch), str(self.answers)]).encode() + b"\n")
            except OSError:
                self.close()

    def receive(self) -> list[bytes]:
        """The lines of its answers, which are fewer than were asked for if it `has_ended`."""
        if not self.has_ended:
            self._wait(self.answers, self.patience)
        return self.answers.read_bytes().split(b"\n")[:-1]

    def _wait(self, progress: Path, patience: float) -> bool:
        size, since = 0, time.monotonic()
        while not select.select([self.socket], [], [], POLL_SECONDS)[0]:
            self.control.check()
            if (now := progress.stat().st_size) != size:
                size, since = now, time.monotonic()
            elif time.monotonic() - since > patience:
                self.close()
                return False
        try:
            if self.socket.recv(1):
                return True
        except OSError:
            pass
        self.close()
        return False

    def close(self) -> None:
        self.has_ended = True
        self.socket.close()
        self.run.child.close()
