"""Runs a scenario, which is a few generated calls, and writes them down as a recording would have them."""

from __future__ import annotations

import signal
import sys
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from types import AsyncGeneratorType, CoroutineType
from typing import Any, NoReturn

from workbench_child.boundary import Encoder, arguments_afterwards, is_iterator, is_record, outcome
from workbench_child.callables import signature
from workbench_child.calls import describe_record
from workbench_child.canonical import ABSENT, fields, line, scalar, without_addresses
from workbench_child.exploring.coverage import UNLIMITED, Coverage, Stopped
from workbench_child.exploring.guard import Guard
from workbench_child.exploring.sampling import Sampler
from workbench_child.handles import Handles, UnreplayableError
from workbench_child.loading import describe_exception
from workbench_child.operations import Operations
from workbench_child.origins import Origins, look_up
from workbench_child.output import Tee, effects_part
from workbench_child.rebuild import Rebuilder, fill

MAX_ITEMS = 20  # Taken from an iterator that a step gives.
MAX_PARTS = 20_000
MAX_PRINTED = 100_000
MAX_OBJECTS = 12
MAX_KEPT_RECORDS = 12  # Of each class.
_MUTABLE = frozenset({"list", "dict", "set", "deque", "defaultdict", "OrderedDict", "Counter"})
_NOT_ANSWERS = (Stopped, MemoryError, RecursionError, SystemExit, KeyboardInterrupt)
_COMPARISONS = ("__eq__", "__lt__", "__le__", "__gt__", "__ge__")
_USES_EXECUTOR = "it awaits work in another thread or process"
SLOW, COSTLY, CHANCE, INVALID = "slow", "costly", "chance", "invalid"


class _Builder(Rebuilder):
    """A scenario's collections have no handles, and it names the results of its earlier steps."""

    results: list[Any]

    def build(self, value: Any) -> Any:
        if type(value) is not list:
            return value
        tag, kind, payload = value[:3]
        if tag == "result":
            found = self.results
            for key in payload:
                found = found[key] if type(key) is int else fields(found)[key]
            if type(found).__name__ != kind:
                raise UnreplayableError(INVALID)
            return found
        if tag == "bytes":
            return bytearray.fromhex(payload) if kind == "bytearray" else bytes.fromhex(payload)
        if kind not in _MUTABLE:
            return super().build(value)
        items = [self.build(item) if type(item) is list else item for item in payload]
        if kind == "list":
            return items
        fill(made := self.empty(tag, kind, value[3] if len(value) > 3 else {}), items)
        return made


class _Encoder(Encoder):
    def container(self, value: object) -> int:
        return self.handles.numbers.get(id(value)) or self.handles.add(value)

    def meet(self, value: object, placed: bool) -> int | None:
        if not self.outgoing:
            raise UnreplayableError(INVALID)
        if not placed:
            return None
        self.fresh.add(number := self.handles.add(value))
        return number


class Runner:
    def __init__(
        self, origins: Origins, coverage: Coverage, guard: Guard, sampler: Sampler, *, is_exact: bool, uses_random: bool
    ) -> None:
        self.origins, self.coverage, self.guard, self.is_exact = origins, coverage, guard, is_exact
        self.sampler = sampler
        self.handles, self.operations = Handles(weak=False), Operations()
        self.builder = _Builder(self.handles, origins, self.operations)
        self.random = sys.modules.get("random") if uses_random else None
        self.signatures: dict[str, dict[str, Any]] = {}
        self.tee = Tee(echo=False).__enter__()
        self.dropped: str | None = None
        self.lines: list[bytes] = []
        self.steps: list[int] = []  # The step of each call.
        self.loop: Any = None
        self.record_counts: Counter[str] = Counter()
        signal.signal(signal.SIGPROF, self.interrupt)

    def create_loop(self) -> None:
        """Call this outside the guard, since a loop opens a socket pair."""
        from workbench_child.exploring.event_loop import VirtualLoop  # Importing asyncio is slow.

        self.loop = VirtualLoop(self.stop_waiting, self.deny_executor)

    def stop_waiting(self) -> NoReturn:
        self.dropped = SLOW
        raise Stopped

    def deny_executor(self) -> NoReturn:
        self.guard.reason = _USES_EXECUTOR
        raise Stopped

    def interrupt(self, *_: object) -> None:
        if self.guard.is_armed:
            self.dropped = SLOW
            raise Stopped

    def read_clock(self, _name: str, read: Callable[[], Any], *_: object) -> Any:
        self.dropped = CHANCE
        return read()

    def run(self, steps: list[Any], budget: int, seconds: float, is_seed: bool) -> bytes:
        """A line about the run, and two for each call. A step that raises or is dropped ends it."""
        coverage, state = self.coverage, self.random and self.random.getstate()
        self.builder.results, self.lines, self.steps, self.dropped = [], [], [], None
        coverage.counts.clear()
        coverage.left = budget
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
        if is_seed:
            sys.settrace(self.sampler.hear)
        try:
            with self.guard:
                self.run_steps(steps)
        except Stopped:
            self.dropped = self.dropped or COSTLY
        except Exception:
            self.dropped = self.dropped or INVALID
        signal.setitimer(signal.ITIMER_PROF, 0)
        self.guard.__exit__()  # In case the timer rang in the first.
        if is_seed:
            sys.settrace(None)
        if self.random and state != self.random.getstate():
            self.dropped = CHANCE
        said: dict[str, Any] = {"cost": budget - coverage.left, "returned": len(self.builder.results)}
        if is_seed:
            said["samples"] = self.sampler.take()
        if coverage.left < 0:
            self.dropped = COSTLY
        coverage.left = UNLIMITED
        if self.guard.reason or self.dropped:
            said.update(dropped=self.dropped, stopped=self.guard.reason)
            self.lines, self.steps = [], []
        elif coverage.is_news() or self.is_record_needed(steps):
            said.update(reached=coverage.reached(), objects=self.objects())
        self.handles.numbers.clear()
        self.handles.values.clear()
        return line({"steps": self.steps, **said}) + b"".join(self.lines)

    def is_record_needed(self, steps: list[Any]) -> bool:
        """A generated constructor reaches no statement, and later scenarios still need some of its results."""
        (key, op, *_), results = steps[-1], self.builder.results
        if op != "new" or len(results) < len(steps) or not is_record(type(results[-1])):
            return False
        self.record_counts[key] += 1
        return self.record_counts[key] <= MAX_KEPT_RECORDS

    def run_steps(self, steps: list[Any]) -> None:
        try:
            for step in steps:
                if not self.step(*step):
                    break
        finally:
            if self.loop:
                self.loop.end_scenario()

    def step(self, key: str, op: str, receiver: Any, name: str, given: list[Any], named: dict[str, Any]) -> bool:
        build = self.builder.build
        on, args = build(receiver), [build(item) for item in given]
        keywords = {keyword: build(item) for keyword, item in named.items()}
        self.guard.check_call(on, name, [args, keywords])
        head: dict[str, Any] = {"op": op, "name": name, "test": ""}
        if op in ("call", "new"):
            head.update(self.signatures.get(key) or self.signatures.setdefault(key, self.signature(key, op, on, name)))
        member = look_up(type(on), name)
        if op in ("get", "set") and isinstance(member, (property, cached_property)):
            head["property"] = True
        elif name in _COMPARISONS and getattr(getattr(member, "__code__", None), "co_filename", "") == "<string>":
            head["generated"] = True
        raised, result = self.call(head, on, args, keywords, lambda: self.operations.prepare(head, on, None))
        if not raised and is_iterator(result):
            raised, result = self.take_items(result)
        if not raised:
            self.builder.results.append(result)
        return not raised

    def take_items(self, iterator: Any) -> tuple[bool, list[Any]]:
        """Return whether `iterator` raised, and its first items."""
        is_async = type(iterator) is AsyncGeneratorType
        items: list[Any] = []
        head: dict[str, Any] = {"op": "next", "name": "next", "test": "", **({"async": True} if is_async else {})}
        advance = self.operations.prepare(head, iterator, None)
        for index in range(MAX_ITEMS):
            raised, pair = self.call({**head} if index else {**head, "anew": True}, iterator, [], {}, lambda: advance)
            if raised or pair[0]:
                return raised, items
            items.append(pair[1])
        if is_async:
            self.loop.run_until_complete(iterator.aclose())
        return False, items

    def signature(self, key: str, op: str, on: Any, name: str) -> dict[str, Any]:
        if op == "new":
            return signature(look_up(on, "__init__"), bound=True) or signature(look_up(on, "__new__"), bound=True)
        function = getattr(on, name, None)
        home = {"home": key.partition(":")[0]} if ":" in key else {}
        return {**home, **signature(function, bound=hasattr(function, "__self__"))}

    def call(self, head: Any, on: Any, args: list[Any], keywords: Any, find: Callable[[], Any]) -> tuple[bool, Any]:
        encoder, tee = _Encoder(self.handles, self.origins), self.tee
        encoder.left = MAX_PARTS
        head["on"], head["args"] = encoder.encode(on), [encoder.encode(item) for item in args]
        if keywords:
            head["keywords"] = {name: encoder.encode(item) for name, item in keywords.items()}
        tee.parts[:], tee.errors[:], tee.size = (), (), 0
        parts: dict[str, Any] = {"callbacks": ["seq", "list", []]}
        error = None
        try:
            result = find()(*args, **keywords)
            if type(result) is CoroutineType and self.loop:
                head["async"] = True
                result = self.loop.run_until_complete(result)
        except _NOT_ANSWERS:
            raise Stopped from None
        except BaseException as raised:
            result = None
            error, parts["exception"] = describe_exception(raised, self.origins.files)
        if tee.size > MAX_PRINTED or (error and error["type"] == "CancelledError"):
            raise Stopped
        if result is NotImplemented and not self.is_exact:
            raise UnreplayableError(INVALID)
        if not keywords:
            head.pop("signature", None)
        encoder.outgoing = True
        if error is None and head["op"] != "set":
            is_new = head["op"] == "new" and id(result) not in self.handles.numbers
            if is_new and self.origins.is_derived(type(result)) and not hasattr(type(result), "_fields"):
                self.handles.add(result)  # What it holds is compared when a later step reads it.
            parts["result"] = encoder.encode(result)
            if is_new:
                head.update(describe_record(result, Encoder(self.handles, self.origins)))
        receivers = [on] if head["on"][0] == "obj" else []
        parts["arguments"] = arguments_afterwards(encoder, [*args, *keywords.values(), *receivers])
        parts.update(effects=effects_part(tee, {}, {}), printed=tee.text())
        self.lines += line(head), without_addresses(line(outcome(error is not None, parts, error)))
        self.steps.append(len(self.builder.results))
        return error is not None, result

    def objects(self) -> list[list[Any]]:
        """SOURCE's objects among the results, as the values that a later step would name them by."""
        found: dict[int, list[Any]] = {}
        waiting: list[tuple[list[Any], Any]] = [([at], result) for at, result in enumerate(self.builder.results)][::-1]
        for path, value in waiting:
            if len(found) == MAX_OBJECTS or len(path) > 4:
                break
            if scalar(value) is not ABSENT or isinstance(value, type) or id(value) in found:
                continue
            if type(value) in (list, tuple):
                waiting += [([*path, at], item) for at, item in enumerate(value[:6])]
            elif id(value) in self.handles.numbers and self.origins.is_derived(type(value)):
                found[id(value)] = ["result", type(value).__name__, path]
                public = [(name, item) for name, item in fields(value).items() if not name.startswith("_")]
                waiting += [([*path, name], item) for name, item in public]
        return list(found.values())
