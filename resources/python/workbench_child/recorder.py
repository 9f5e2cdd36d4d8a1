"""Writes down each outermost call into SOURCE, and what the tests did to shared state in between."""

from __future__ import annotations

import os
import re
import sys
from _thread import RLock, _local
from collections.abc import Callable
from itertools import count, islice
from types import FrameType, FunctionType, ModuleType
from typing import Any, BinaryIO

from workbench_child.boundary import frame_of
from workbench_child.canonical import line, without_addresses
from workbench_child.chance import RandomState
from workbench_child.changes import note_changes
from workbench_child.definitions import NamingEncoder
from workbench_child.effects import Effects
from workbench_child.handles import Handles
from workbench_child.loading import read_bytes
from workbench_child.looks import Looks
from workbench_child.origins import Origins, class_name, is_standard
from workbench_child.processes import Processes
from workbench_child.scratch import Scratch
from workbench_child.scripts import Running, Scripts
from workbench_child.sharing import MAX_OBJECTS, MAX_OWNED, MAX_WATCHED, Namespaces, Sharing
from workbench_child.substitution import Substitutions
from workbench_child.surroundings import Surroundings

MAX_CALLS = 500_000
# Room for the recorder's own frames and for nested values, however low the tests have set the limit.
SPARE_FRAMES = 2000
_SURROGATES = re.compile(rb"(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f]")
TraceFunction = Callable[[FrameType, str, Any], Any]


class Thread(_local):
    def __init__(self) -> None:
        self.stack: list[Any] = []  # Calls and callbacks in turn.
        self.outside = True  # Whether the tests' code runs, and not SOURCE's or the recorder's.
        self.is_busy = False  # Whether the recorder's does.
        self.limit = 0
        self.is_behind = False  # Whether SOURCE may have assigned names since the namespaces were last looked at.


class Recorder:
    def __init__(self, file: BinaryIO, job: dict[str, Any], overflow: Callable[[], None]) -> None:
        self.file, self.overflow = file, overflow
        self.handles = Handles(weak=True)
        self.origins = Origins(job["files"])
        self.surroundings = Surroundings()
        self.looks = Looks(self.origins)
        self.substitutions = Substitutions(job["substitutions"]) if job.get("substitutions") else None
        self.effects, self.processes = Effects(self), Processes(self, job)
        self.scratch = Scratch(job["scratch"])
        text = b"\n".join(map(read_bytes, job["files"]))
        self.random = RandomState(watched=bool(re.search(rb"\brandom\b", text)))
        self.uses_files = bool(re.search(rb"\b(open\(|pathlib|shutil|os\.(path|listdir|scandir|walk)|glob)", text))
        self.sharing = Sharing(self.handles, self.origins.modules)
        self.namespaces, self.libraries = Namespaces(), Namespaces()
        self.may_patch = False  # Whether the tests' text suggests that they patch libraries.
        self.running: dict[int, Running] = {}  # By the id of the frame.
        self.scripts = Scripts(self.handles, self.running)
        self.handed_out: dict[int, list[int]] = {}  # The handles of SOURCE's closures, by the id of their code.
        self.definitions: dict[int, Any] = {}  # Not written yet.
        self.makers: dict[int, str] = {}  # What call gave the tests each function and iterator.
        self.maker = ""
        self.received: set[int] = set()  # The handles of the special dicts that SOURCE made.
        self.passing: list[int] = []  # Exceptions whose handles end with the outermost call.
        self.test_modules: set[str] = set()
        self.imports: dict[str, list[str]] = {}  # The modules that each of SOURCE's takes names from.
        self.test_classes: list[type] = []
        self.bound: dict[tuple[int, int | str], Any] = {}  # Each look-up makes a new method, equal to the first.
        self.test = ""
        self.count = 0
        self.public_call_count = 0  # Of the calls that every port is given.
        self.order = count()
        self.active = 0  # Outermost calls under way, in all threads.
        self.overlapped: set[str] = set()  # Tests in which they overlapped.
        self.thread = Thread()
        self.lock = RLock()
        self.trace_outside: TraceFunction | None = None
        self.trace_inside: TraceFunction | None = None

    def __enter__(self) -> None:
        """The recorder's own work is neither traced nor recorded."""
        sys.settrace(None)
        self.lock.acquire()
        self.thread.outside, self.thread.is_busy = False, True
        self.thread.limit = sys.getrecursionlimit()
        sys.setrecursionlimit(self.thread.limit + SPARE_FRAMES)

    def __exit__(self, *_: object) -> None:
        thread = self.thread
        top = thread.stack[-1] if thread.stack else None
        thread.outside, thread.is_busy = top is None or not top.is_inside, False
        try:  # noqa: SIM105, since `suppress` would need a frame
            sys.setrecursionlimit(thread.limit)
        except RecursionError:  # Our own frames are past it.
            pass
        self.lock.release()
        if thread.outside:
            sys.settrace(self.trace_outside)
        elif self.scripts.codes or thread.stack[-1].is_traced:  # Else nothing can happen that needs to be seen.
            sys.settrace(self.trace_inside)

    def catch_up(self) -> None:
        """Most callbacks patch nothing, so the namespaces are looked at only when one is about to be able to."""
        if self.thread.is_behind:
            self.thread.is_behind = False
            self.namespaces.changes()

    def begin_test(self, name: str) -> None:
        with self:
            self.thread.stack.clear()
            note_changes(self)
            self.processes.note_workers()
            self.test, self.active = name, 0
            self.looks.begin_test(name)
            self.sharing.trim((), between_tests=True)
            if len(self.test_classes) > MAX_WATCHED:
                self.namespaces.remove(self.test_classes[:-MAX_WATCHED])
                del self.test_classes[:-MAX_WATCHED]
            self.scratch.settle()
            self.bound.clear()

    def end(self, modules: dict[str, int]) -> None:
        self.begin_test("")
        self.__enter__()
        self.processes.gather(modules)

    def add_module(self, module: ModuleType) -> None:
        """One of SOURCE's modules has run. The tests may patch it, its classes, and the libraries that it uses."""
        self.origins.add_module(module)
        libraries = [item for item in vars(module).values() if type(item) is ModuleType and is_standard(item.__name__)]
        libraries += [item.path for item in libraries if item.__name__ == "os"]
        text = read_bytes(module.__file__ or "").decode("utf-8", "replace")
        self.imports[module.__name__] = re.findall(r"\bfrom ([\w.]+) import", text)
        if re.search(r"\b(open|input|print)\(", text):
            libraries.append(sys.modules["builtins"])
        if re.search(r"\blogging\b", text):
            self.effects.watch_logs()
        for owner in (module, *self.origins.classes.values()):
            self.namespaces.add(owner)
        for library in libraries:
            self.libraries.add(library)

    def add_tests(self, name: str, text: bytes) -> None:
        self.test_modules.add(name)
        if b"subprocess" in text:
            self.processes.follow()
        self.may_patch |= bool(re.search(rb"patch|setattr|\b\w+\.\w+ = ", text))

    def hashes(self) -> dict[str, Any]:
        """What a port needs in order to hash, and so to order its sets, as this run did."""
        classes = {class_name(kind): str(object.__hash__(kind)) for kind in self.origins.classes.values()}
        return {"none": str(hash(None)), "classes": classes, "algorithm": sys.hash_info.algorithm}

    def note_handed_out(self, number: int, value: Any) -> None:
        if (frame := frame_of(value)) is not None:
            self.running[id(frame)] = Running(number, frame)
        elif type(value) is FunctionType:
            self.handed_out.setdefault(id(value.__code__), []).append(number)
        if not self.origins.is_derived(type(value)):
            self.makers[number] = self.maker

    def share_owned(self, encoder: NamingEncoder, maker: str) -> None:
        """Starts watching what the tests have just defined, with the collections in it."""
        for number in islice(encoder.owned, MAX_OWNED):
            self.sharing.watch(number, encoder.containers[number], maker, owned=True, is_object=False)
        encoder.owned = []
        for number, value in islice(encoder.objects.items(), MAX_OWNED):
            kind = type(value)
            if issubclass(kind, type):
                if id(value) not in self.namespaces.owners:
                    self.namespaces.add(value)
                    self.test_classes.append(value)
            elif (
                number in self.handles.described
                and not self.origins.owns(kind)
                and (kind is FunctionType or not self.origins.is_portable(kind))
            ):
                self.sharing.watch(number, value, maker, owned=True, is_object=True)

    def share(self, encoder: NamingEncoder, maker: str, *, keep: bool) -> None:
        """Starts watching what has just crossed. Without `keep`, SOURCE cannot have kept its collections."""
        sharing = self.sharing
        self.share_owned(encoder, maker)
        others = (number for number in encoder.containers if number not in sharing.watched)
        for number in list(islice(others, MAX_WATCHED if keep else 0)):
            sharing.watch(number, encoder.containers[number], maker, owned=False, is_object=False)
        for number, value in reversed(list(islice(encoder.objects.items(), MAX_OBJECTS))):
            if type(value) is FunctionType or (self.origins.is_derived(type(value)) and not isinstance(value, type)):
                sharing.watch(number, value, maker, owned=False, is_object=True)
        sharing.trim_objects()
        sharing.release([number for number in encoder.containers if number not in sharing.watched])
        encoder.containers, encoder.objects = {}, {}

    def write(self, head: dict[str, Any], ending: list[Any] | None) -> None:
        """A call that is made from a callback becomes part of that callback's answer."""
        if self.thread.stack:
            self.thread.stack[-1].add(head, ending)
            return
        if os.getpid() != self.processes.own:
            if head["op"] != "update" and "stored" not in head:
                self.processes.note_forked_call(head["name"])
            return
        self.count += 1
        self.public_call_count += "internal" not in head
        if self.count > MAX_CALLS:
            self.overflow()
        head["test"] = self.test
        head.setdefault("began", next(self.order))
        if self.definitions:
            head["defines"], self.definitions = self.definitions, {}
        if not self.active:
            self.sharing.trim(self.passing)
            self.passing = []
            dead = self.handles.dead[:]
            del self.handles.dead[: len(dead)]
            if forgotten := [*self.sharing.dropped, *dead]:
                head["forget"], self.sharing.dropped = forgotten, []
        text, outcome = line(head), line(ending)
        if any(b"\\ud" in part and _SURROGATES.search(part) for part in (text, outcome)):
            head["skip"] = "a string has a high surrogate before a low one, which in JavaScript is a single character"
            text, outcome = line(head), line(None)
        self.file.write(self.scratch.to_recording(text + without_addresses(outcome)))
