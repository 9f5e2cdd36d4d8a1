"""Reads the job, does it, and leaves a summary for the workbench."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

from workbench_child.loading import describe_error


def run(path: str) -> None:
    with open(path, encoding="utf-8") as file:
        job = json.load(file)
    if job["do"] == "follow":
        from workbench_child.following import follow

        return follow(job)
    summary: dict[str, Any] = {"python": sys.version.split()[0]}
    owner, streams = os.getpid(), (sys.stdout, sys.stderr)

    def finish() -> None:
        if os.getpid() == owner:
            with open(job["summary"], "w", encoding="utf-8") as file:
                json.dump(summary, file)
        for stream in streams:
            if not stream.closed:
                stream.flush()
        os._exit(0)  # Threads and exit handlers that the user's code left must not keep the process alive.

    # Everything of ours is imported before the user's folders can hide a standard module.
    if job["do"] == "record":
        from workbench_child.suites import record as work
    elif job["do"] == "explore":
        from workbench_child.exploring.server import serve as work
    elif job["do"] == "import":
        from workbench_child.trial_import import import_modules as work
    else:
        from workbench_child.replay import replay as work
    if job.get("traces_reads"):
        from workbench_child.file_reads import trace_reads

        summary["reads"] = trace_reads()
    if job.get("samples_types"):
        from workbench_child.type_samples import TypeSampler

        sampler = TypeSampler(job["files"])
        summary["types"] = sampler.samples
        sampler.start()
    if job.get("guarded"):
        from workbench_child.exploring.guard import Guard

        job["guard"] = Guard(job, summary)
    sys.path[:1] = job["path"]
    sys.dont_write_bytecode = True
    try:
        _check_syntax(job["files"])
        work(job, summary, finish)
    except BaseException as error:
        summary["error"] = describe_error(error)
    return finish()


def _check_syntax(files: list[str]) -> None:
    for path in files:
        with open(path, "rb") as file:
            compile(file.read(), path, "exec", dont_inherit=True)
