"""Repeats recorded calls in Python, or runs SOURCE as a program, counting or tracing as the job asks."""

from __future__ import annotations

import json
import sys
import zlib
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import compress
from operator import ne
from time import perf_counter
from types import ModuleType
from typing import Any

from workbench_child.boundary import outcome
from workbench_child.canonical import line, without_addresses
from workbench_child.chance import install_probes
from workbench_child.handles import UnreplayableError
from workbench_child.loading import Finder, describe_error, read_bytes
from workbench_child.origins import Origins
from workbench_child.output import MAX_PRINTED, Tee, effects_part
from workbench_child.performance import Performer
from workbench_child.tracer import Tracer

# A call that runs this many statements, all of which earlier calls ran, need not run again for coverage.
COSTLY = 20_000


def replay(job: dict[str, Any], summary: dict[str, Any], finish: Callable[[], None]) -> None:
    session = _Session(job, finish)
    tracer, performer = session.tracer, session.performer
    install_probes(performer.read_clock, lambda _: None)
    Finder(job["files"], session.execute).install(job["modules"])
    with Tee(echo=False) as loading:
        tracer.begin(-1, loading)  # Importing is traced as a call before the first.
        for name in job["imports"]:
            _import_recorded(name, job["imports"])
        tracer.end()
    summary["printed"] = loading.text() if job["imports"] else None
    costs: list[int] = []
    paths: list[int] = []
    entered: dict[int, list[int]] = {}
    statements: dict[int, str] = {}
    spare: list[int] = []
    summary.update(spare=spare, entered=entered, costs=costs, paths=paths, hits=tracer.hits, callers=tracer.callers)
    summary["statements"] = statements
    left_out, uncounted = set(job["leave"]), set(job["uncounted"])
    with open(job["calls"], "rb") as calls, open(job["outcomes"], "wb") as outcomes:
        for index, (head, expected) in enumerate(zip(calls, calls)):
            if tracer.plan and index in left_out and b'"defines":' not in head:
                continue
            call, before = json.loads(performer.scratch.from_recording(head).decode()), tracer.hits[:]
            performer.note_definitions(call)
            performer.lenient = "serial" in call
            ending = None
            if index not in left_out and "skip" not in call:
                ending = session.perform(index, call, json.loads(performer.scratch.from_recording(expected).decode()))
            outcomes.write(without_addresses(performer.scratch.to_recording(line(ending))))
            costs.append(sum(tracer.hits) - sum(before))
            ran = bytes(map(ne, tracer.hits, before))
            paths.append(zlib.crc32(ran))
            if paths[-1] not in entered:
                entered[paths[-1]] = list(set(compress(job["owners"], ran)))
                statements[paths[-1]] = zlib.compress(ran, 1).hex()
            if costs[-1] > COSTLY and all(compress(before, ran)):
                spare.append(index)
            if index in uncounted:
                tracer.hits[:] = before
            if (tracer.plan and not tracer.windows) or index == job["last"]:
                break
    if tracer.coverage:
        summary["reached"] = tracer.coverage.reached()


def _import_recorded(name: str, recorded: list[str]) -> None:
    """A package that failed to import may have loaded its submodule `name` first, and then fails again here."""
    try:
        import_module(name)
    except Exception:
        if name not in sys.modules or name.rpartition(".")[0] in recorded:
            raise


class _Session:
    def __init__(self, job: dict[str, Any], finish: Callable[[], None]) -> None:
        self.job = job
        self.origins = Origins(job["files"])
        self.performer = Performer(job, self.origins)
        self.tracer = Tracer(job, self.origins.modules, finish)

    def execute(self, module: ModuleType, number: int) -> None:
        path = self.job["files"][number]
        self.origins.modules.add(module.__name__)
        exec(self.tracer.compile(read_bytes(path), path, number), vars(module))
        self.origins.add_module(module)

    def perform(self, index: int, call: dict[str, Any], expected: Any) -> Any:
        try:
            if call["op"] == "program":
                return self.program(index, call)
            call["eager"] = index in (self.job["trace"] or {}).get("eager", ())
            return self.performer.perform(call, expected, partial(self.tracer.begin, index))
        except UnreplayableError as reason:
            return ["opaque", "unreplayable", str(reason)]
        except Exception as error:
            if call["op"] == "program":
                raise
            reason_text = f"what the tests give it cannot be rebuilt ({type(error).__name__}: {error})"
            return ["opaque", "unreplayable", reason_text]
        finally:
            self.tracer.end()
            self.performer.forget(call)

    def program(self, index: int, call: dict[str, Any]) -> Any:
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__, module.__package__ = self.job["files"][call["file"]], call["package"]
        sys.argv[:] = [module.__file__]
        status, details, started = 0, {}, perf_counter()
        with Tee(echo=False) as tee:
            self.tracer.begin(index, tee)
            try:
                self.execute(module, call["file"])
            except SystemExit as stop:
                status = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
            except Exception as error:
                status, details = 1, describe_error(error)
            _finish_like_python()
        if tee.size > MAX_PRINTED:
            raise UnreplayableError(f"it prints more than {MAX_PRINTED:,} characters")
        details["seconds"] = perf_counter() - started
        return outcome(
            False, {"result": status & 255, "effects": effects_part(tee, {}, {}), "printed": tee.text()}, details
        )


def _finish_like_python() -> None:
    if threading := sys.modules.get("threading"):
        for thread in threading.enumerate():
            if not thread.daemon and thread is not threading.current_thread():
                thread.join()
    if atexit := sys.modules.get("atexit"):
        atexit._run_exitfuncs()
