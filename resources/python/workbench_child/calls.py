"""One call into SOURCE, or one call from SOURCE back into the tests, from its start to its end."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from types import FrameType, FunctionType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from workbench_child.boundary import Encoder, arguments_afterwards, is_record, outcome, public_fields
from workbench_child.callables import defaults_of, is_pure, parameters_of
from workbench_child.canonical import ABSENT, Snapshot, fields, scalar
from workbench_child.changes import note_changes
from workbench_child.definitions import NamingEncoder
from workbench_child.handles import UnreplayableError
from workbench_child.loading import describe_exception, message_of
from workbench_child.origins import look_up
from workbench_child.output import MAX_PRINTED, Tee, effects_part

if TYPE_CHECKING:
    from workbench_child.recorder import Recorder

_SKETCH = {"items": 20, "depth": 4, "values": 100}
_REAL = SimpleNamespace(clock=time.perf_counter)  # Where freezegun does not look.
_POST_INIT_HOOKS = ("__post_init__", "__attrs_post_init__")  # Logic that an interface cannot have.
DEFAULT = ["none", "default", None]
# Python and a port may each ask these as often as they like.
_QUESTIONS = frozenset(
    {"__hash__", "__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__len__", "__bool__", "__repr__"}
    | {"__str__", "__index__", "__length_hint__", "__getattr__", "__getattribute__", "__class__"}
)


def _ran_out_of_stack(error: BaseException) -> bool:
    return isinstance(error, RecursionError) or isinstance(error.__context__, RecursionError)


def describe_record(instance: Any, encoder: Encoder) -> dict[str, Any]:
    """Return the `fields` from which a replay makes a value of an interface. `encoder` must give out no handles."""
    kind = type(instance)
    if is_record(kind) and all(look_up(kind, name) is ABSENT for name in _POST_INIT_HOOKS):
        encoder.outgoing = True
        with suppress(UnreplayableError):
            return {"fields": encoder.encode(public_fields(instance))}
    return {}


class Unrecorded:
    """SOURCE runs, but not in a way that the tests observe: it loads, or a library asks for a hash."""

    is_inside = True

    def __init__(self, recorder: Recorder, *, is_traced: bool) -> None:
        self.recorder, self.is_traced = recorder, is_traced
        recorder.catch_up()
        note_changes(recorder)

    def resume(self) -> None:
        self.recorder.thread.stack.append(self)

    def pause(self) -> None:
        stack = self.recorder.thread.stack
        while stack and stack.pop() is not self:
            continue

    def finish(self, result: Any, *, raised: bool) -> None:
        self.recorder.namespaces.changes()
        self.recorder.sharing.refresh()


class Hashing(Unrecorded):
    """Sets and dicts ask for hashes all the time, so only the object itself is looked at afterwards."""

    def __init__(self, recorder: Recorder, receiver: object) -> None:
        self.recorder, self.is_traced = recorder, True
        self.entry = recorder.sharing.watched.get(recorder.handles.numbers.get(id(receiver), 0))
        if self.entry and self.entry.has_changed():
            note_changes(recorder, patches=False)

    def finish(self, result: Any, *, raised: bool) -> None:
        if self.entry:
            self.entry.note()


class Call(Unrecorded):
    """SOURCE runs between `resume` and `pause`: once for a plain call, and between each two awaits."""

    def __init__(
        self, recorder: Recorder, head: dict[str, Any], on: Any, args: Any, keywords: Any, *, is_traced: bool = False
    ) -> None:
        super().__init__(recorder, is_traced=is_traced)
        self.head, self.on = {**head, **recorder.surroundings.describe(recorder.thread.limit)}, on
        self.args, self.keywords = list(args), dict(keywords)
        self.encoder = NamingEncoder(recorder)
        self.tee = Tee(echo=True)
        self.variables = dict(recorder.surroundings.raw)
        self.seconds = 0.0
        self.callbacks: list[Any] = []
        self.nested: list[Any] = []  # The outcomes of the calls that those made.
        self.clock: dict[str, list[Any]] = {}
        self.read: set[str] = set()
        self.before: list[Call] = []  # Finished, but written only if this one is.
        self.is_outermost = not recorder.thread.stack
        if self.is_outermost:
            self.head["began"] = next(recorder.order)
        if ignored_categories := recorder.effects.list_ignored_warnings():
            self.head["ignores"] = ignored_categories
        self.random = recorder.random.now()
        if recorder.uses_files and (files := recorder.scratch.changes_in_creation_order()):
            self.head["files"] = files
        self.attempt(lambda: self.describe(self.encoder.encode))
        if "skip" in self.head:  # Still enough to name the call in the report.
            self.describe(Snapshot(recorder.origins.modules, _SKETCH).take)
        recorder.share_owned(self.encoder, self.head["name"])
        if maker := recorder.makers.get(recorder.handles.numbers.get(id(on), 0)):
            self.head.setdefault("maker", maker)
        self.owner = f"{self.head['on'][1]}." if self.head["on"][0] == "obj" else ""
        self.maker = self.head.get("maker") or self.owner + self.head["name"]

    def attempt(self, encode: Callable[[], Any]) -> Any:
        try:
            return encode()
        except UnreplayableError as reason:
            self.head.setdefault("skip", str(reason))
        except RecursionError:
            self.head.setdefault("skip", "a value is nested too deeply")
        self.encoder.open.clear()
        return None

    def describe(self, encode: Callable[[Any], Any]) -> None:
        head = self.head
        if "on" not in head or ("skip" in head and self.on is not None):
            head["on"] = encode(self.on)
        head["args"] = [encode(item) for item in self.args]
        if self.keywords:
            head["keywords"] = {name: encode(item) for name, item in self.keywords.items()}
        if isinstance(head.get("via"), type):
            head["via"] = encode(head["via"])

    def resume(self) -> None:
        recorder = self.recorder
        if self.is_outermost:
            recorder.active += 1
            if recorder.active > 1:
                recorder.overlapped.add(recorder.test)
        super().resume()
        self.listen()

    def pause(self) -> None:
        self.stop_listening()
        super().pause()
        if self.is_outermost:
            self.recorder.active = max(self.recorder.active - 1, 0)

    def listen(self) -> None:
        self.tee.__enter__()
        self.seconds -= _REAL.clock()

    def stop_listening(self) -> None:
        self.seconds += _REAL.clock()
        self.tee.__exit__()

    def finish(self, result: Any, *, raised: bool) -> None:
        recorder, arguments = self.recorder, [*self.args, *self.keywords.values(), self.on]
        self.conclude(result, raised=raised)
        self.write()
        if recorder.substitutions and self.is_outermost:
            recorder.substitutions.substitute_outcome(recorder.test, self.head, result, arguments)
        if raised and self.is_outermost:
            recorder.looks.note_raise(result, recorder.count - 1)

    def conclude(self, result: Any, *, raised: bool) -> None:
        recorder, head = self.recorder, self.head
        recorder.maker = self.maker
        recorder.namespaces.changes()
        changed = recorder.sharing.take_news()
        self.outcome = None if "skip" in head else self.attempt(lambda: self.ending(result, raised, changed))
        head.update(seconds=round(self.seconds, 3), uses=sorted(self.encoder.used))
        extras = {"callbacks": self.callbacks, "clock": self.clock, "reads": sorted(self.read)}
        extras["input"] = recorder.surroundings.input.hex()
        head.update({name: extra for name, extra in extras.items() if extra}, **recorder.random.describe(self.random))
        if not self.keywords and not (raised and type(result) is TypeError):
            head.pop("signature", None)  # The arguments fit as they are.
        if head.get("recursion", recorder.surroundings.limit) < recorder.surroundings.limit:
            del head["recursion"]
            if raised and _ran_out_of_stack(result):
                head["shallow"] = True
        if result is not None or head["on"][0] != "obj":
            head.pop("isRead", None)
        if result is NotImplemented:
            head["internal"] = True
        shared = bool(self.encoder.used) or head["op"] == "set" or (not raised and scalar(result) is ABSENT)
        recorder.share(self.encoder, self.maker, keep=shared)
        self.on, self.args, self.keywords = None, [], {}

    def write(self) -> None:
        for call in (*self.before, self):
            self.recorder.write(call.head, None if "skip" in call.head else call.outcome)

    def ending(self, result: Any, raised: bool, changed: list[Any]) -> list[Any]:
        recorder, encoder, head = self.recorder, self.encoder, self.head
        encoder.outgoing = True
        if self.tee.size > MAX_PRINTED:
            raise UnreplayableError(f"it prints more than {MAX_PRINTED:,} characters")
        parts: dict[str, Any] = {"printed": self.tee.text()}
        error: dict[str, Any] = {}
        if raised:
            if type(result).__name__ == "CancelledError":
                raise UnreplayableError("it ends in CancelledError")
            error, parts["exception"] = describe_exception(result, recorder.origins.files)
            if not self.is_outermost and id(result) not in recorder.handles.numbers:  # The callback may let it pass.
                recorder.passing.append(recorder.handles.add(result))
            if (
                id(result) in recorder.handles.numbers
                or recorder.origins.is_derived(type(result))
                or isinstance(result, SystemExit)
            ):
                error["handle"] = recorder.handles.numbers.get(id(result)) or recorder.handles.add(result)
        elif head["op"] == "new" and id(result) not in recorder.handles.numbers and scalar(result) is ABSENT:
            # What a new object holds is compared when the tests read it.
            if recorder.origins.is_derived(type(result)) and not hasattr(type(result), "_fields"):
                recorder.handles.add(result)
            parts["result"] = encoder.encode(result)
            head.update(describe_record(result, Encoder(recorder.handles, recorder.origins)))
        elif head["op"] == "hash":
            is_address = result in (id(self.on), object.__hash__(self.on))  # Which a later object may have again.
            parts["result"] = ["ref", "hash", None if is_address else str(result)]
        elif "yields" in head:
            parts["result"] = head.pop("yields")
        elif head["op"] not in ("set", "delete"):
            parts["result"] = encoder.encode(result)
        given = [*self.args, *self.keywords.values()]
        if head["on"][0] == "obj":
            given.append(self.on)
        encoder.fresh.update(recorder.handles.numbers.get(id(entry.value), 0) for entry in changed if entry.owned)
        if deepened := sorted(encoder.fresh - {0}):
            head["deep"] = deepened
        parts["arguments"] = arguments_afterwards(encoder, given)
        parts["callbacks"] = ["seq", "list", [entry["seen"] for entry in self.callbacks if not entry["pure"]]]
        if self.nested:
            parts["nested"] = ["seq", "list", self.nested]
        if visible := recorder.sharing.visible([*given, result], changed):
            parts["shared"] = ["seq", "list", list(map(encoder.encode, visible))]
        files = recorder.scratch.changes() if recorder.uses_files else {}
        parts["effects"] = effects_part(self.tee, recorder.surroundings.assigned(self.variables), files)
        return outcome(raised, parts, error)


class Callback:
    """The tests' code runs at SOURCE's request. A replay answers for it from what is noted here."""

    is_inside = False

    def __init__(self, call: Call, number: int, given: Callable[[], list[Any]], name: str, *, pure: bool) -> None:
        self.call, self.recorder, self.name = call, call.recorder, name
        self.recorder.maker, call.encoder.outgoing = call.maker, True
        seen = call.attempt(given) or []
        self.entry: dict[str, Any] = {"seen": ["seq", "list", [number, *seen]], "pure": pure}
        call.callbacks.append(self.entry)

    def resume(self) -> None:
        recorder = self.recorder
        self.call.stop_listening()
        recorder.sharing.refresh()
        if self.call.encoder.objects or self.call.encoder.containers:
            recorder.share(self.call.encoder, self.call.maker, keep=True)
        recorder.thread.stack.append(self)
        recorder.thread.is_behind = True

    def pause(self) -> None:
        thread = self.recorder.thread
        note_changes(self.recorder, patches=not thread.is_behind)
        thread.is_behind = False
        stack = self.recorder.thread.stack
        while stack and stack.pop() is not self:
            continue
        self.call.listen()

    def add(self, head: dict[str, Any], ending: list[Any] | None) -> None:
        if "skip" in head:
            self.call.head.setdefault("skip", head["skip"])
        self.call.encoder.used.update(head["uses"])
        self.call.read.update(head.pop("reads", ()))
        if "unjudged" in head:
            self.call.head.setdefault("unjudged", head["unjudged"])
        self.entry.setdefault("calls", []).append({**head, "slot": len(self.call.nested)})
        self.call.nested.append(ending)

    def finish(self, result: Any, *, raised: bool) -> None:
        call, entry = self.call, self.entry
        call.encoder.outgoing = False
        if raised:
            entry["error"] = [type(result).__name__, message_of(result)]
        entry["thrown" if raised else "result"] = call.attempt(lambda: call.encoder.encode(result))
        if self.name in _QUESTIONS and (self.name == "__hash__" or "calls" not in entry):
            entry["pure"] = "anywhere"

    def discard(self) -> None:
        self.call.callbacks[:] = [entry for entry in self.call.callbacks if entry is not self.entry]


def _is_truth_test(receiver: Any) -> bool:
    """Return whether `receiver` is a mock's `__bool__`, or the proxy that makes it. No port by hand can call those."""
    return "__bool__" in (
        fields(receiver).get("_mock_new_name"),
        type(receiver).__name__ == "MagicProxy" and receiver.name,
    )


def call_back(call: Call, frame: FrameType, candidates: list[tuple[int, FunctionType]]) -> Callback:
    """For a frame of one of the tests' functions that has just begun."""
    number, function = candidates[0]
    local, defaults = frame.f_locals, defaults_of(function)
    positional, star, keyword_only, double_star = parameters_of(frame.f_code)

    def given() -> list[Any]:
        values: list[Any] = []
        for name in (*positional, star, *keyword_only, double_star):
            if name is None:
                continue
            value = local[name]
            if defaults.get(name, ABSENT) is value and scalar(value) is ABSENT:
                values.append(DEFAULT)
            elif name == double_star:  # A new dict, which SOURCE never sees.
                values.append(["map", "dict", [call.encoder.encode(item) for pair in value.items() for item in pair]])
            else:
                values.append(call.encoder.encode(value))
        return values

    callback = Callback(call, number, given, function.__name__, pure=is_pure(function))
    if function.__module__ == "unittest.mock" and positional and _is_truth_test(local[positional[0]]):
        callback.entry["pure"] = "anywhere"
    if len(candidates) > 1:
        callback.entry["also"] = [other for other, _ in candidates[1:]]
    return callback
