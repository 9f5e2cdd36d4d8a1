"""Python processes that the tests start. Each gets a recorder of its own, whose calls join the tests' at the end."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench_child.loading import OURS, read_bytes

if TYPE_CHECKING:
    from workbench_child.recorder import Recorder

IN_ANOTHER_PROCESS = "the calls of this process are not recorded; start Python by `subprocess`, with no shell"
_FLAG = re.compile(r"-[uBObsEq]+$|-[WX].")
_SPAWNERS = ("multiprocessing.popen_spawn_posix", "multiprocessing.popen_forkserver")


def _is_our_python(path: str) -> bool:
    here, name = os.path.split(os.path.abspath(path))
    return here == os.path.dirname(sys.executable) and name.startswith("python")


def _split(words: list[str]) -> tuple[list[str], list[str]] | None:
    """The interpreter with its flags, and what it is to run. None unless the tests run in that interpreter."""
    program = shutil.which(words[0])
    if program and not _is_our_python(program):
        with open(program, "rb") as file:
            first = os.fsdecode(file.readline(500))
        is_script = first.startswith("#!") and _is_our_python(first[2:].strip())
        return ([first[2:].strip()], [program, *words[1:]]) if is_script else None
    at = 1
    while at < len(words) and (words[at] in ("-W", "-X") or _FLAG.match(words[at])):
        at += 1 + (words[at] in ("-W", "-X"))
    rest = words[at:]
    is_known = bool(rest) and (len(rest) > 1 if rest[0] in ("-m", "-c") else not rest[0].startswith("-"))
    return (words[:at], rest) if program and is_known else None


class Processes:
    def __init__(self, recorder: Recorder, job: dict[str, Any]) -> None:
        self.recorder, self.job = recorder, job
        names = "|".join(re.escape(name.partition(".")[0]) for name in job["modules"])
        scripts = re.escape(os.path.dirname(sys.executable) + os.sep)
        self.may_call = re.compile(rf"\b({names}|python[\d.]*|pytest)\b|\.py\b|{scripts}")
        self.own = os.getpid()
        self.forked = job["summary"] + ".forked"  # Where a forked process names the first call that it makes.
        self.followed: list[dict[str, Any]] = []
        self.follows = self.has_spawned = False

    def follow(self) -> None:
        """From now on, `subprocess` starts Python under a recorder. `Popen.args` stays what the tests gave."""
        if self.follows:
            return
        self.follows, popen = True, import_module("subprocess").Popen
        execute = popen._execute_child

        def recorded(process: Any, args: Any, executable: Any, *more: Any) -> Any:
            folder, shell = more[3], more[7]
            if self.recorder.thread.outside and not (shell or executable) and isinstance(args, (list, tuple)) and args:
                with self.recorder:
                    args = self.command([os.fsdecode(word) for word in args], folder) or args
            return execute(process, args, executable, *more)

        popen._execute_child = recorded

    def command(self, words: list[str], folder: Any) -> list[str] | None:
        parts = _split([os.path.join(folder, words[0]) if folder and os.sep in words[0] else words[0], *words[1:]])
        if parts is None:
            return None
        stem = f"{self.job['summary']}.{len(self.followed)}"
        job = {**self.job, "do": "follow", "command": parts[1], "test": self.recorder.test}
        self.followed.append({**job, "summary": f"{stem}.summary", "calls": f"{stem}.calls"})
        with open(f"{stem}.job", "w", encoding="ascii") as file:
            json.dump(self.followed[-1], file)
        return [*parts[0], os.path.join(OURS, "main.py"), f"{stem}.job"]

    def note_start(self, command: Any) -> None:
        words = [os.fsdecode(word) for word in (command if isinstance(command, (list, tuple)) else [command])]
        if not words[-1].startswith(self.job["summary"]) and self.may_call.search(" ".join(words)):
            self.list_unrecorded("subprocess", words)

    def note_forked_call(self, name: str) -> None:
        if self.forked:
            with open(self.forked, "a", encoding="ascii") as file:
                print(json.dumps(name), file=file)
            self.forked = ""

    def note_workers(self) -> None:
        """Called after each test. A worker of `multiprocessing` that is not forked starts with no audit event."""
        if not self.has_spawned and any(name in sys.modules for name in _SPAWNERS):
            self.has_spawned = True
            self.list_unrecorded("multiprocessing", [])
        if os.path.exists(self.forked):
            for name in dict.fromkeys(map(json.loads, read_bytes(self.forked).splitlines())):
                self.list_unrecorded(name, [])
            os.remove(self.forked)

    def list_unrecorded(self, name: str, words: list[str]) -> None:
        args = [" ".join(words)] if words else []
        head = {"op": "call", "name": name, "on": ["ref", "module", name], "args": args, "uses": []}
        self.recorder.write({**head, "skip": IN_ANOTHER_PROCESS}, None)

    def gather(self, modules: dict[str, int]) -> None:
        """Adds the calls of the processes that were followed, and the modules that they loaded."""
        recorder = self.recorder
        for job in self.followed:
            recorder.test = job["test"]
            if not os.path.exists(job["summary"]):  # It was killed, or still runs.
                self.list_unrecorded("subprocess", job["command"])
                continue
            summary, text = json.loads(read_bytes(job["summary"])), read_bytes(job["calls"])
            modules.update(summary["modules"])
            recorder.looks.join(summary["looks"], recorder.count)
            recorder.count += text.count(b"\n") // 2
            recorder.file.write(text)
