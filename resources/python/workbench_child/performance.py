"""Making one recorded call again in Python, with the callbacks that answer from the recording."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable
from importlib import import_module
from itertools import chain, islice
from types import GeneratorType
from typing import Any

from workbench_child.boundary import Encoder, arguments_afterwards, outcome
from workbench_child.calls import DEFAULT
from workbench_child.counterparts import UNSHARED_DEFAULT, Counterparts
from workbench_child.handles import Handles, UnreplayableError
from workbench_child.loading import describe_exception
from workbench_child.operations import Operations
from workbench_child.origins import Origins
from workbench_child.output import Tee, effects_part
from workbench_child.rebuild import Rebuilder
from workbench_child.scratch import Scratch
from workbench_child.surroundings import Surroundings

_CALLS_BACK_DIFFERENTLY = "it calls its callback differently each time"
Call = dict[str, Any]


def _handle_of(value: Any) -> Any:
    return value[2][1] if value[0] == "obj" else value[3].get("handle") if value[0] == "seq" else value[2]


MAX_EAGER_ITEMS = 10_000


class _Script:
    """What is left of one call's callbacks and clock readings, and what it has done so far."""

    def __init__(self, call: Call, wanted: dict[str, Any], encoder: Encoder, tee: Tee) -> None:
        self.pending: list[Call] = call.get("callbacks", [])[::-1]
        self.clock = {name: readings[::-1] for name, readings in call.get("clock", {}).items()}
        self.expected = wanted["nested"][2] if "nested" in wanted else []
        self.nested = list(self.expected)
        self.encoder, self.tee = encoder, tee
        self.seen: list[Any] = []
        self.obstacle: UnreplayableError | None = None  # SOURCE may catch it.

    def asks_again(self, number: int, owner: int) -> bool:
        """Whether the next callback is for this object's hash."""
        seen = self.pending[-1]["seen"][2] if self.pending else [0]
        return seen[0] == number and _handle_of(seen[1]) == owner


class Performer:
    def __init__(self, job: dict[str, Any], origins: Origins) -> None:
        self.origins, self.handles, self.operations = origins, Handles(weak=False), Operations()
        self.exact: bool = job.get("exact", False)  # Whether the port will be given clock readings and patches too.
        self.reseeds: bool = job["reseeds"]
        self.rebuilder = Rebuilder(self.handles, origins, self.operations)
        self.rebuilder.construct = Counterparts(self.rebuilder, self.answer).construct
        self.scratch, self.surroundings = Scratch(job["scratch"]), Surroundings()
        self.scripts: list[_Script] = []
        self.loop: Any = None
        self.lenient = False  # Whether a callback may be passed over.

    def note_definitions(self, call: Call) -> None:
        self.rebuilder.definitions.update({int(number): one for number, one in call.get("defines", {}).items()})

    def forget(self, call: Call) -> None:
        for number in call.get("forget", ()):
            self.handles.release(number)

    def perform(self, call: Call, expected: Any, begin: Callable[[Tee], None] = lambda _: None) -> Any:
        rebuilder = self.rebuilder
        if "files" in call:
            self.scratch.restore(call["files"])
        if call.get("internal") and not self.exact:
            return expected
        encoder = Encoder(self.handles, self.origins)
        encoder.outgoing = True
        wanted = dict(zip(expected[2][::2], expected[2][1::2]))
        if call["op"] == "update":
            for item in call["args"]:
                rebuilder.refill(item)
            return outcome(False, {"shared": self.shared(wanted["shared"], encoder)})
        if call["op"] == "unpickle":
            if not self.exact:
                pickle = import_module("pickle")
                self.handles.bind(call["copy"], pickle.loads(pickle.dumps(rebuilder.build(call["on"]), -1)))
            return expected
        args = [rebuilder.build(item) for item in call["args"]]
        on = rebuilder.build(call["on"])
        if call.get("stored"):
            self.operations.patch(call, on, args)
            return expected
        keywords = {name: rebuilder.build(item) for name, item in call.get("keywords", {}).items()}
        script = _Script(call, wanted, encoder, Tee(echo=False))
        self.surroundings.restore(call)
        variables = dict(self.surroundings.raw)
        result, raised = self.run(call, script, on, args, keywords, begin)
        parts: dict[str, Any] = {"printed": script.tee.text(), "callbacks": ["seq", "list", script.seen]}
        error = None
        if raised:
            error, parts["exception"] = describe_exception(result, self.origins.files)
            if "exception" not in wanted or wanted["exception"][2][1] is None:
                parts["exception"][2][1] = None
            if "handle" in expected[3]:
                self.handles.bind(expected[3]["handle"], result)
        elif call["op"] == "hash":
            parts["result"] = wanted.get("result")
        elif "result" in wanted:
            rebuilder.adopt(wanted["result"], result, encoder.fresh)
            if call["op"] == "new":
                encoder.fresh.discard(self.handles.numbers.get(id(result), 0))
            parts["result"] = encoder.encode(result)
        given = [*args, *keywords.values()]
        if call["on"][0] == "obj":
            given.append(on)
        encoder.fresh.update(call.get("deep", ()))
        rebuilder.adopt(wanted["arguments"], given, encoder.fresh)
        parts["arguments"] = arguments_afterwards(encoder, given)
        if script.nested:
            parts["nested"] = ["seq", "list", script.nested]
        if "shared" in wanted:
            parts["shared"] = self.shared(wanted["shared"], encoder)
        has_written = any(name.startswith("the file ") for name in wanted["effects"][2][::2])
        files = self.scratch.changes() if has_written else {}
        parts["effects"] = effects_part(script.tee, self.surroundings.assigned(variables), files)
        return outcome(raised, parts, error)

    def run(
        self, call: Call, script: _Script, on: Any, args: list[Any], keywords: Any, begin: Callable[[Tee], None]
    ) -> tuple[Any, bool]:
        via = self.rebuilder.build(call.get("via"))
        if "random" in call and self.exact and self.reseeds:
            import_module("random").setstate((3, tuple(call["random"]), None))
        limit = sys.getrecursionlimit()
        self.scripts.append(script)
        try:
            with script.tee:
                begin(script.tee)
                sys.setrecursionlimit(call.get("recursion", limit))
                result = self.operations.prepare(call, on, via)(*args, **keywords)
                if call.get("eager") and type(result) is GeneratorType:
                    result = chain(list(islice(result, MAX_EAGER_ITEMS)), result)
                ending = self.complete(result) if call.get("async") else result, False
        except BaseException as error:
            ending = error, True
        finally:
            sys.setrecursionlimit(limit)
            self.scripts.pop()
        if script.obstacle:
            raise script.obstacle
        if type(ending[0]) is UnreplayableError:  # `isinstance` would ask a mock for its `__class__`.
            raise ending[0]
        return ending

    def complete(self, coroutine: Any) -> Any:
        if self.loop is None:
            self.loop = import_module("asyncio").new_event_loop()
        return self.loop.run_until_complete(coroutine)

    def shared(self, expected: Any, encoder: Encoder) -> list[Any]:
        """What the recording lists as shared with the tests, as it is now."""
        found = []
        for item in expected[2]:
            number = item[2][1] if item[0] == "obj" else item[3].get("id") or item[3].get("handle")
            if number in self.handles.values:
                self.rebuilder.adopt(item, self.handles.values[number], encoder.fresh)
                item = encoder.encode(self.handles.values[number])
            found.append(item)
        return ["seq", "list", found]

    def read_clock(self, name: str, read: Callable[[], Any], _: Any, from_seconds: Callable[[Any], Any]) -> Any:
        readings = self.scripts[-1].clock.get(name) if self.scripts and self.exact else None
        if not readings:
            return read()
        return from_seconds(readings.pop() if len(readings) > 1 or name == "entropy" else readings[0])

    def answer(self, number: int, args: list[Any]) -> Any:
        """What the tests' callback did at this point of the recording."""
        script = self.scripts[-1] if self.scripts else None
        is_hash = self.rebuilder.definitions[number].get("name") == "__hash__"
        owner = self.handles.numbers.get(id(args[0]), 0) if is_hash else 0
        if owner in self.rebuilder.hashes and not (script and script.asks_again(number, owner)):
            return self.rebuilder.hashes[owner]
        entry = self.next_entry(script, number, owner) if script else None
        if script is None or entry is None:
            obstacle = UnreplayableError(_CALLS_BACK_DIFFERENTLY)
            if script:
                script.obstacle = obstacle
            raise obstacle
        try:
            self.play(script, entry, args)
            answer = self.rebuilder.build(entry["thrown"] if "thrown" in entry else entry.get("result"))
        except UnreplayableError as obstacle:
            script.obstacle = obstacle
            raise
        if owner and "error" not in entry:
            self.rebuilder.hashes[owner] = answer

        def respond() -> Any:
            if "error" not in entry:
                return answer
            name, message = entry["error"]
            raise answer if answer is not None else getattr(builtins, name, Exception)(message)

        async def later() -> Any:
            return respond()

        return later() if entry.get("async") else respond()

    def next_entry(self, script: _Script, number: int, owner: int) -> Call | None:
        """`owner` is the handle of the object whose hash is asked for, or 0."""
        for at in reversed(range(len(script.pending))):
            entry = script.pending[at]
            called, *given = entry["seen"][2]
            if (number == called or number in entry.get("also", ())) and (not owner or _handle_of(given[0]) == owner):
                return script.pending.pop(at)
            if entry["pure"] != "anywhere" and not self.lenient and not owner:
                break
        return None

    def play(self, script: _Script, entry: Call, args: list[Any]) -> None:
        encoder, (number, *wanted) = script.encoder, entry["seen"][2]
        seen = []
        for expected, actual in zip(wanted, args):
            self.rebuilder.adopt(expected, actual, encoder.fresh)
            seen.append(DEFAULT if actual is UNSHARED_DEFAULT or expected == DEFAULT else encoder.encode(actual))
        if not entry["pure"]:
            script.seen.append(["seq", "list", [number, *seen]])
        script.tee.__exit__()
        try:
            for call in entry.get("calls", ()):
                script.nested[call["slot"]] = self.perform(call, script.expected[call["slot"]])
        finally:
            script.tee.__enter__()
