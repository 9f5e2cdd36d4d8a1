"""Loads SOURCE once, and then runs batch after batch of scenarios."""

from __future__ import annotations

import ast
import json
import os
import re
import resource
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any

from workbench_child.canonical import line
from workbench_child.chance import add_chance_probes, install_probes
from workbench_child.exploring.coverage import Coverage
from workbench_child.exploring.interface import Interface
from workbench_child.exploring.sampling import Sampler
from workbench_child.exploring.scenarios import Runner
from workbench_child.loading import Finder, read_bytes
from workbench_child.origins import Origins
from workbench_child.recursion import raise_recursion_limit

# Filling gigabytes takes seconds, so a call that asks for them should fail at once.
SPARE_BYTES = 256 << 20


def serve(job: dict[str, Any], summary: dict[str, Any], finish: Callable[[], None]) -> None:
    origins, coverage, guard = Origins(job["files"]), Coverage(job), job["guard"]

    def execute(module: ModuleType, number: int) -> None:
        path = job["files"][number]
        origins.modules.add(module.__name__)
        with raise_recursion_limit():
            tree = ast.parse(read_bytes(path), path)
            coverage.add_probes(tree, number)
            add_chance_probes(tree)
            code = compile(tree, path, "exec", dont_inherit=True)
        exec(code, vars(module))
        origins.add_module(module)

    install_probes(lambda _name, read, *_: read(), lambda _: None)
    Finder(job["files"], execute).install(job["modules"])
    for name in job["imports"]:
        import_module(name)
    if "import_denial" in summary:
        return
    guard.end_imports()
    loaded = list(job["imports"])
    # The tests do not import these, so they get no more trust than a generated call.
    for name in job["optional"] if guard.is_confined else ():
        with suppress(BaseException), guard:
            import_module(name)
            loaded += [] if guard.reason else [name]
    described = {"skipped_modules": [] if guard.is_confined else job["optional"]}
    with guard:
        described.update((interface := Interface(origins, job["files"])).describe())
    uses_random = any(re.search(rb"\brandom\b", read_bytes(path)) for path in job["files"])
    runner = Runner(
        origins, coverage, guard, Sampler(origins, interface.keys), is_exact=job["exact"], uses_random=uses_random
    )
    if any(re.search(rb"\basync\s+def\b|\b(import|from)\s+asyncio\b", read_bytes(path)) for path in job["files"]):
        runner.create_loop()
    install_probes(runner.read_clock, lambda _: None)
    _lower_memory_limit()
    with open(job["outcomes"], "wb") as file:
        file.write(
            line({**described, "loaded": loaded, "conditions": coverage.conditions, "reached": coverage.reached()})
        )
    os.write(job["channel"], b"\n")
    with open(job["channel"], "rb") as requests:
        for request in requests:
            source, answer = json.loads(request)
            with open(answer, "ab", buffering=0) as answers:
                for scenario in json.loads(read_bytes(source)):
                    answers.write(runner.run(*scenario))
            os.write(job["channel"], b"\n")


def _lower_memory_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    wanted = 2 * 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss + SPARE_BYTES
    if wanted < soft:
        resource.setrlimit(resource.RLIMIT_DATA, (wanted, hard))
