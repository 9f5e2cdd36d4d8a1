"""The trace functions, which see control pass between the tests and SOURCE without changing either."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from gc import get_referents
from opcode import opname
from types import CoroutineType, FrameType, FunctionType
from typing import Any

from workbench_child.callables import (
    ASYNC_GENERATOR,
    COROUTINE,
    RESUMABLE,
    could_be_running,
    first_argument,
    given_arguments,
)
from workbench_child.calls import Call, Callback, Hashing, Unrecorded, call_back
from workbench_child.loading import is_machinery
from workbench_child.origins import look_up, unwrapped
from workbench_child.recorder import Recorder
from workbench_child.scripts import MAX_CANDIDATES, Running
from workbench_child.targets import Target, Targets

# Their answers are no business of the tests', or differ from run to run.
_UNRECORDED = frozenset({"<module>", "__hash__", "__del__", "__length_hint__", "__annotate__", "__sizeof__"})
_OF_A_CLASS_STATEMENT = frozenset({"__prepare__", "__init_subclass__", "__set_name__", "__mro_entries__"})
# What a test runner looks at for its own purposes.
_LOOKS = frozenset({"__repr__", "__getattr__", "__getattribute__", "__get__", "__dir__", "__class__"})
_RUNNERS = ("_pytest", "pytest", "pluggy", "doctest", "inspect", "freezegun", "hypothesis")
_RETURNS, _YIELDS = ("RETURN_VALUE", "RETURN_CONST"), ("YIELD_VALUE", "YIELD_FROM", "LOAD_CONST", "RESUME")


class Watcher:
    """Follows one frame until it returns, raises or is suspended."""

    def __init__(self, tracing: Tracing, activity: Any, frame: FrameType, *, subject: Any = None) -> None:
        self.tracing, self.activity, self.subject = tracing, activity, subject
        self.errors: dict[int, BaseException] = {}  # By where each was raised.
        self.start = frame.f_lasti
        frame.f_trace_lines = False
        activity.resume()

    def __call__(self, frame: FrameType, event: str, value: Any) -> Any:
        if event == "exception":
            self.errors.pop(frame.f_lasti, None)
            self.errors[frame.f_lasti] = error = value[1] if isinstance(value[1], BaseException) else value[0]()
            if error.__traceback__ is None:
                error.__traceback__ = value[2]
            if isinstance(error, GeneratorExit) and frame.f_lasti == self.start and self.is_async_step():
                self.activity.head["name"] = "close"
        elif event == "return":
            frame.f_trace = None
            with self.tracing.recorder:
                self.activity.pause()
                self.leave(frame, value)
            self.activity = self.subject = None
            self.errors.clear()
            return None
        return self

    def is_async_step(self) -> bool:
        return isinstance(self.activity, Call) and self.activity.head["op"] == "next" and "async" in self.activity.head

    def is_tests_coroutine(self, value: Any) -> bool:
        has_frame = type(value) is CoroutineType and value.cr_frame is not None
        return has_frame and value.cr_code.co_filename not in self.tracing.origins.files

    def leave(self, frame: FrameType, value: Any) -> None:
        activity, tracing, flags = self.activity, self.tracing, frame.f_code.co_flags
        instruction = opname[frame.f_code.co_code[frame.f_lasti]]
        returned = instruction in _RETURNS
        may_yield = bool(flags & RESUMABLE) and instruction in _YIELDS and frame.f_lasti not in self.errors
        raised = bool(self.errors) and value is None and not returned and not may_yield
        if raised or returned:
            tracing.recorder.running.pop(id(frame), None)
        if raised:
            error = self.errors.get(frame.f_lasti) or list(self.errors.values())[-1]
            # An `await` in the cleanup code ends with StopIteration, and then GeneratorExit goes on with no event.
            if (
                isinstance(error, (GeneratorExit, StopIteration))
                and self.is_async_step()
                and activity.head["name"] == "close"
            ):
                activity.finish((True, None), raised=False)
                return
            if isinstance(error, GeneratorExit) and self.start in self.errors:  # It is being collected.
                if isinstance(activity, Callback):
                    activity.discard()
                else:
                    Unrecorded.finish(activity, None, raised=False)
                return
            activity.finish(error, raised=True)
        elif isinstance(activity, Callback) and not flags & RESUMABLE and self.is_tests_coroutine(value):
            # As an AsyncMock does. The callback goes on when SOURCE awaits it.
            activity.entry.update({"async": True, "result": None})
            tracing.recorder.scripts.watch_code(value.cr_code)
            tracing.waiting[id(value.cr_frame)] = activity, value.cr_frame
        elif not flags & RESUMABLE:
            activity.finish(value if self.subject is None else self.subject, raised=False)
        elif returned:
            activity.finish(value if flags & COROUTINE else (True, value), raised=False)
        elif flags & ASYNC_GENERATOR and type(value).__name__ == "async_generator_wrapped_value":
            activity.finish((False, get_referents(value)[0]), raised=False)
        elif flags & (COROUTINE | ASYNC_GENERATOR):
            tracing.waiting[id(frame)] = activity, frame
        else:
            activity.finish((False, value), raised=False)


class Tracing:
    def __init__(self, recorder: Recorder, targets: Targets) -> None:
        self.recorder, self.targets, self.origins = recorder, targets, recorder.origins
        self.waiting: dict[int, tuple[Any, FrameType]] = {}  # Calls and callbacks that await, by the id of the frame.
        self.hashed: set[int] = set()
        self.class_statements: list[dict[str, Any]] = []  # Those of the tests' that are under way.
        files, functions, scripted = self.origins.files, self.origins.functions, recorder.scripts.codes

        mapping_equality = Mapping.__eq__.__code__

        def outside(frame: FrameType, _event: str, _value: Any) -> Any:
            code = frame.f_code
            if code is mapping_equality and self.origins.is_derived(type(first_argument(frame))):
                with recorder:
                    return self.compare_mappings(frame)
            if code.co_filename in files or (code.co_filename == "<string>" and id(code) in functions):
                with recorder:
                    return self.enter_source(frame)
            return None

        def inside(frame: FrameType, _event: str, _value: Any) -> Any:
            code = frame.f_code
            if code.co_filename not in files and id(code) in scripted:
                with recorder:
                    return self.enter_tests(frame)
            return None

        recorder.trace_outside, recorder.trace_inside = outside, inside

    def start(self) -> None:
        import threading

        threading.settrace(self.recorder.trace_outside)
        sys.settrace(self.recorder.trace_outside)

    # ---- SOURCE is entered other than by a call in the tests' own text: by an operator, or by a library.

    def enter_source(self, frame: FrameType) -> Watcher:
        recorder, code = self.recorder, frame.f_code
        if id(frame) in self.waiting:
            return Watcher(self, self.waiting.pop(id(frame))[0], frame)
        if id(frame) in recorder.running:
            return Watcher(self, self.step(frame, recorder.running[id(frame)].number), frame)
        if code.co_name == "__hash__":
            return Watcher(self, self.hashing(first_argument(frame)), frame)
        function = self.function_of(frame)
        if self.is_unrecorded(frame, function):
            return Watcher(self, Unrecorded(recorder, is_traced=True), frame)
        if function is None or not _has_just_begun(frame):
            reason = f"`{code.co_name}` runs in a way that cannot be repeated: it did not come from a recorded call"
            head: dict[str, Any] = {
                "op": "call",
                "name": code.co_name,
                "on": ["ref", "module", frame.f_globals["__name__"]],
            }
            return Watcher(self, Call(recorder, {**head, "skip": reason}, None, (), {}, is_traced=True), frame)
        args, keywords = given_arguments(frame, function)
        target, subject = self.target_of(function, args)
        head = {**target.head, "async": True} if code.co_flags & COROUTINE else target.head
        call = Call(recorder, head, target.on, args[target.skipped :], keywords, is_traced=True)
        if code.co_flags & RESUMABLE and not code.co_flags & COROUTINE:  # It was called unseen, and now takes a step.
            number = recorder.handles.fresh()
            recorder.running[id(frame)], recorder.makers[number] = Running(number, frame), call.maker
            call.head["yields"] = ["ref", "iterator", number]
            call.conclude(None, raised=False)
            call.head.pop("yields", None)
            step = self.step(frame, number)
            step.before.append(call)
            return Watcher(self, step, frame)
        return Watcher(self, call, frame, subject=subject)

    def hashing(self, receiver: Any) -> Unrecorded:
        """An object's hash is recorded the first time that the tests ask, and only as equal to others or not."""
        recorder = self.recorder
        number = recorder.handles.numbers.get(id(receiver))
        if number is None or number in self.hashed or number in recorder.handles.described or recorder.thread.stack:
            return Hashing(recorder, receiver)
        self.hashed.add(number)
        return Call(recorder, {"op": "hash", "name": "__hash__", "internal": True}, receiver, (), {}, is_traced=True)

    def compare_mappings(self, frame: FrameType) -> Watcher:
        """One call, rather than one for each key."""
        left, right = frame.f_locals["self"], frame.f_locals["other"]
        head = {"op": "call", "name": "__eq__", "mapping": True}
        if look_up(type(left), "__eq__") is not Mapping.__eq__:
            head["via"] = Mapping
        return Watcher(self, Call(self.recorder, head, left, [right], {}, is_traced=True), frame)

    def step(self, frame: FrameType, number: int) -> Call:
        head = {"op": "next", "name": "next", "on": ["ref", "iterator", number]}
        head["maker"] = self.recorder.makers.get(number, frame.f_code.co_name)
        marks = {"async": True} if frame.f_code.co_flags & ASYNC_GENERATOR else {}
        call = Call(self.recorder, {**head, **marks}, None, (), {}, is_traced=True)
        call.encoder.used.add(number)
        return call

    def function_of(self, frame: FrameType) -> Any:
        code, handles = frame.f_code, self.recorder.handles
        closures = map(handles.get, self.recorder.handed_out.get(id(code), [])[: -MAX_CANDIDATES - 1 : -1])
        for function in (*self.origins.functions.get(id(code), ()), *closures):
            if function is not None and could_be_running(function, frame):
                return function
        # A method of a class that SOURCE made as it ran.
        receiver = first_argument(frame) if _has_just_begun(frame) else None
        for base in type(receiver).__mro__:
            for name, member in vars(base).items():
                function, role = (member.fget, "get") if type(member) is property else (member, "method")
                if type(function) is FunctionType and function.__code__ is code:
                    self.origins.add_member(function, base, name, role)
                    return function
        return None

    def is_unrecorded(self, frame: FrameType, function: Any) -> bool:
        place = self.origins.places.get(id(function))
        name = place.name if place else frame.f_code.co_name
        if name in _UNRECORDED or (
            function is None and (frame.f_code.co_filename, name) in self.origins.annotation_scopes
        ):
            return True
        if self.class_statements and self.class_statements[-1].get("ready", name in _OF_A_CLASS_STATEMENT):
            self.class_statements[-1]["ran"] = True
            return True
        if name in _OF_A_CLASS_STATEMENT:
            return True
        if name == "__new__" and function is not None:  # Its `__init__` follows, and is recorded as the construction.
            kind = first_argument(frame)
            return isinstance(kind, type) and self.origins.is_own_code(unwrapped(look_up(kind, "__init__")))
        caller = frame.f_back
        if caller is None:
            return False
        if caller.f_globals.get("__name__", "").startswith(_RUNNERS) and (
            name in _LOOKS or (place and place.role == "get")
        ):
            return True
        return name == "__repr__" and is_machinery(caller, self.origins.modules)

    def target_of(self, function: Any, args: list[Any]) -> tuple[Target, Any]:
        """Also the object that is being made, since `__init__` does not return it."""
        place, targets = self.origins.places.get(id(function)), self.targets
        if place and args and place.name == "__new__" and isinstance(args[0], type):
            return targets.construction(args[0])._replace(skipped=1), None
        is_new = bool(args) and id(args[0]) not in self.recorder.handles.numbers
        is_initialiser = place and is_new and place.name == "__init__"
        if is_initialiser and unwrapped(look_up(type(args[0]), "__init__")) is unwrapped(function):
            return targets.construction(type(args[0]))._replace(skipped=1), args[0]
        target = targets.of_callable(function, "", tuple(args))
        assert target
        return target, None

    # ---- SOURCE calls back.

    def enter_tests(self, frame: FrameType) -> Watcher | None:
        recorder, flags = self.recorder, frame.f_code.co_flags
        call = recorder.thread.stack[-1] if recorder.thread.stack else None
        if not isinstance(call, Call):
            return None
        if id(frame) in self.waiting:
            return Watcher(self, self.waiting.pop(id(frame))[0], frame)
        if id(frame) not in recorder.running:
            candidates = recorder.scripts.candidates(frame) if _has_just_begun(frame) else []
            if not candidates:
                return None
            callback = call_back(call, frame, candidates)
            if not flags & RESUMABLE or flags & COROUTINE:
                if flags & COROUTINE:
                    callback.entry["async"] = True
                return Watcher(self, callback, frame)
            number = recorder.handles.fresh()
            recorder.scripts.add_generator(number, frame)
            recorder.definitions[number] = {"kind": "iterator"}
            recorder.handles.described.add(number)
            callback.entry.update(result=["ref", "iterator", number], pure=False)
        return Watcher(self, Callback(call, recorder.running[id(frame)].number, list, "next", pure=False), frame)


def _has_just_begun(frame: FrameType) -> bool:
    if not frame.f_code.co_flags & RESUMABLE or frame.f_lasti < 0:
        return True
    code = frame.f_code.co_code
    instruction = opname[code[frame.f_lasti]]
    return instruction == "RETURN_GENERATOR" or (instruction == "RESUME" and code[frame.f_lasti + 1] & 3 == 0)
