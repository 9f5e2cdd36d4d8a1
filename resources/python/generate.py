"""Keeps a GGUF model loaded and serves requests: `python generate.py FOLDER`.

The folder holds `requests` and `events`, each a line of JSON to a message. The first request gives the settings.
A new request abandons the one that is running.
"""

from __future__ import annotations

import json
import os
import sys
import time
from typing import BinaryIO, TextIO

from model_engine import Engine, GpuUnavailableError, TooLongError
from model_tasks import TASKS
from model_writing import Message


class SupersededError(Exception):
    pass


class Server:
    def __init__(self, requests: BinaryIO, events: TextIO) -> None:
        self.requests, self.events = requests, events
        self.number = 0

    def send(self, event: Message) -> None:
        self.events.write(json.dumps({"request": self.number, **event}) + "\n")

    def pulse(self) -> None:
        if os.fstat(self.requests.fileno()).st_size > self.requests.tell():
            raise SupersededError

    def receive(self) -> Message:
        line = self.requests.readline()
        while not line.endswith(b"\n"):
            time.sleep(0.02)
            line += self.requests.readline()
        job: Message = json.loads(line)
        self.number = job["request"]
        return job

    def serve(self) -> None:
        try:
            engine = Engine(self.receive(), lambda share: self.send({"loaded": share}), self.pulse)
        except GpuUnavailableError:
            self.send({"result": {"gpu_unavailable": True}})
            self.receive()  # Blocks until the parent ends this process. An exit would be reported as a crash.
            return
        self.send({"result": {}})
        while True:
            job = self.receive()
            if job["do"] not in TASKS:
                continue
            evaluated, batches, started = engine.evaluated, engine.batches, time.process_time()
            try:
                result = TASKS[job["do"]](engine, job, self.send)
            except TooLongError as error:
                self.send({"too_long": str(error)})
            except SupersededError:
                continue
            else:
                cost: Message = {"evaluated": engine.evaluated - evaluated, "batches": engine.batches - batches}
                cost["cpu_seconds"] = time.process_time() - started
                self.send({"result": {**result, "cost": {**result.get("cost", {}), **cost}}})


def main(folder: str) -> None:
    requests, events = (os.path.join(folder, name) for name in ("requests", "events"))
    with open(requests, "rb") as reader, open(events, "a", encoding="utf-8", buffering=1) as writer:
        Server(reader, writer).serve()


if __name__ == "__main__":
    main(sys.argv[1])
