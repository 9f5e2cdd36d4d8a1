"""What the probes in the tests call."""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import resolve_name
from itertools import chain, repeat
from types import AsyncGeneratorType, BuiltinFunctionType, CoroutineType, FunctionType, GeneratorType, ModuleType
from typing import Any

from workbench_child.boundary import BOUND, is_iterator, public_fields
from workbench_child.calls import Call
from workbench_child.canonical import ABSENT, fields
from workbench_child.changes import note_changes, note_unpickled
from workbench_child.frames import Tracing
from workbench_child.look_probes import EXPECTING, LookProbes
from workbench_child.new_types import LazyImport
from workbench_child.operations import advance, derives_from
from workbench_child.origins import Place, look_up, module_of
from workbench_child.recorder import Recorder
from workbench_child.targets import Target, Targets, is_dunder

Run = Callable[[Any, Any, Any], Any]
# The call's own site and those of its arguments, as `Flows` found them, and whether its result is discarded.
Flow = tuple[Any, Any, bool]
_PLAIN = frozenset(map(id, (str, int, float, bool, bytes, list, tuple, dict, set, type(None))))
# They only iterate over their arguments, and so cannot tell a relay from the real thing.
_CONSUMERS = frozenset(
    {"list", "tuple", "set", "frozenset", "sorted", "sum", "any", "all", "min", "max", "next", "zip", "map", "filter"}
    | {"enumerate", "dict", "deque", "join", "extend", "update", "islice", "chain", "takewhile", "dropwhile"}
    | {"zip_longest", "reduce", "Counter", "OrderedDict", "assertCountEqual", "from_iterable", "starmap", "product"}
)
_IN_ANY_ORDER = frozenset(
    {"set", "frozenset", "sorted", "sum", "any", "all", "min", "max", "Counter", "assertCountEqual", "update", "dict"}
)
_ASKING_CLASS = ("isinstance", "issubclass", "assertIsInstance", "assertNotIsInstance", "assertIsSubclass")
_STEPS = {"__next__": "next", "send": "send", "throw": "throw", "close": "close"}
# They tell where or how code is stored, which a port cannot share.
_UNREAD = frozenset(
    {"__class__", "__file__", "__path__", "__spec__", "__package__", "__loader__", "__code__", "__globals__"}
    | {"__closure__", "__traceback__", "__mro__", "__annotations__", "__test__", "__builtins__", "__cached__"}
)
_METHODS = ("function", "classmethod", "staticmethod", "builtin_function_or_method", "classmethod_descriptor")


def _run(function: Any, args: Any, keywords: Any) -> Any:
    return function(*args, **keywords)


class Sites(LookProbes):
    def __init__(self, recorder: Recorder, targets: Targets, tracing: Tracing) -> None:
        super().__init__(recorder)
        self.targets, self.tracing = targets, tracing
        self.recorded_sites: set[int | None] = set()
        # The bytes, the object and the count of public calls at the latest `pickle.dumps`.
        self.last_pickle: tuple[bytes, Any, int] | None = None
        self.lazy_reads: set[tuple[int, str]] = set()
        self.origins, self.handles, self.thread = recorder.origins, recorder.handles, recorder.thread

    def record(self, target: Target, work: Any, args: Any = (), keywords: Any = None, run: Run = _run) -> Any:
        recorder, keywords = self.recorder, keywords or {}
        self.recorded_sites.add(target.head.get("site"))
        with recorder:
            call = Call(recorder, target.head, target.on, args[target.skipped :], keywords)
            call.resume()
        try:
            result = run(work, args, keywords)
        except BaseException as error:
            with recorder:
                call.pause()
                call.finish(error, raised=True)
            raise
        with recorder:
            call.pause()
            if type(result) is CoroutineType and result.cr_frame and result.cr_code.co_filename in self.origins.files:
                call.head["async"] = call.is_traced = True
                self.tracing.waiting[id(result.cr_frame)] = call, result.cr_frame
            else:
                call.finish(result, raised=False)
        return self.substitute(result)

    def substitute(self, value: Any) -> Any:
        substitutions = self.recorder.substitutions
        return substitutions.substitute_expression(value) if substitutions else value

    # ---- Calls.

    def callee(self, function: Any, spelled: str, run: Run, flow: Flow) -> Any:
        if not self.thread.outside:
            return function
        self.recorder.catch_up()
        kind, targets = type(function), self.targets
        is_bound = kind in BOUND and id(type(function.__self__)) not in _PLAIN
        if targets.is_shared(function) or (is_bound and targets.is_shared(function.__self__)):
            return partial(self.call, function, spelled, run, flow) if callable(function) else function
        if spelled in _ASKING_CLASS:
            return partial(self.ask_class, function, run)
        if spelled in EXPECTING:
            return self.expecting(function, spelled, run)
        if spelled in _CONSUMERS and _module(function) not in self.recorder.test_modules:
            return partial(self.consume, function, spelled, run)
        if function is getattr or function is hasattr or function is vars:
            return partial(self.look, function, run) if function is not vars else partial(self.variables, run)
        if spelled in ("copy", "deepcopy") and _module(function) == "copy":
            return partial(self.copy, function, run)
        if spelled in ("dumps", "loads") and _module(function) in ("pickle", "_pickle"):
            return partial(self.call_pickle, function, run)
        if spelled in ("collect", "ref") and _module(function) in ("gc", "weakref"):
            self.let_go()
        return function

    def call(self, function: Any, spelled: str, run: Run, flow: Flow, /, *args: Any, **keywords: Any) -> Any:
        receiver = function.__self__ if type(function) in BOUND else None
        if is_iterator(receiver) and function.__name__ in _STEPS:
            return self.step(receiver, _STEPS[function.__name__], args)
        if type(receiver) is AsyncGeneratorType:  # Its step is recorded when its frame resumes.
            return run(function, args, keywords)
        target = self.targets.of_callable(function, spelled, args)
        if target is None:
            return run(function, args, keywords)
        site, origins, is_discarded = flow
        if not is_discarded:
            target.head["isRead"] = True
        for at, sites in origins or ():
            if known := [other for other in sites if other in self.recorded_sites]:
                target.head.setdefault("from", {})[str(at - target.skipped if type(at) is int else at)] = known
        if site:
            target.head["site"] = site
        args = tuple(map(self.make_traceable, args))
        keywords = {name: self.make_traceable(item) for name, item in keywords.items()}
        return self.record(target, function, args, keywords, run)

    def make_traceable(self, value: Any) -> Any:
        """Return `value`, or a forwarder in place of an iterator that can be neither traced nor copied."""
        kind = type(value)
        if id(kind) in _PLAIN or type(look_up(kind, "__next__")).__name__ != "wrapper_descriptor":
            return value
        if is_iterator(value):
            return value if self.is_copyable(value) else _forwarder(value)
        # A compiled library's iterator, such as a database cursor, runs no Python.
        return value if module_of(kind) in ("_io", "io") or fields(value) else _forwarder(value)

    def is_copyable(self, iterator: Any) -> bool:
        """Not so those of `itertools` from Python 3.14 on, nor a `map` or the like that draws from one."""
        if id(iterator) in self.handles.numbers or type(iterator) is GeneratorType:
            return True
        try:
            sources = iterator.__reduce__()[1]
        except TypeError:
            return False
        return all(self.is_copyable(source) for source in sources if is_iterator(source))

    def copy(self, function: Any, run: Run, /, *args: Any, **keywords: Any) -> Any:
        if len(args) != 1 or keywords or not self.origins.is_derived(type(args[0])):
            return run(function, args, keywords)
        return self.record(Target({"op": "copy", "name": function.__name__}, args[0], 1), function, args, {}, run)

    def call_pickle(self, function: Any, run: Run, /, *args: Any, **keywords: Any) -> Any:
        """Note a round trip of one of SOURCE's objects, if no call between `dumps` and `loads` could change it."""
        result, recorder, last_pickle = run(function, args, keywords), self.recorder, self.last_pickle
        self.last_pickle = None
        if function.__name__ == "dumps" and args and self.origins.is_derived(type(args[0])):
            self.last_pickle = result, args[0], recorder.public_call_count
        elif last_pickle and args and args[0] is last_pickle[0] and recorder.public_call_count == last_pickle[2]:
            with recorder:
                note_unpickled(recorder, last_pickle[1], result)
        return result

    def ask_class(self, function: Any, run: Run, /, *args: Any, **keywords: Any) -> Any:
        value, asked = args[:2] if len(args) > 1 else (object, object)
        is_class = issubclass(type(value), type)
        kind: Any = value if is_class else type(value)
        is_known = id(value) in (self.origins.classes if is_class else self.handles.numbers)
        if is_known and self.origins.owns(kind) and issubclass(type(asked), type) and asked is not object:
            head: dict[str, Any] = {"op": "is", "name": asked.__name__}
            if not self.origins.owns(asked) or issubclass(kind, (str, int, float, tuple, BaseException)):
                head["internal"] = True
            if self.origins.owns(asked) or any(base is asked for base in kind.__mro__):
                self.record(Target(head, value, 2), derives_from, [value, asked.__name__])
        return run(function, args, keywords)

    def let_go(self) -> None:
        """The tests are about to see whether something has died."""
        self.last_pickle = None
        with self.recorder:
            note_changes(self.recorder)
            self.recorder.sharing.let_go()

    # ---- Iteration.

    def consume(self, function: Any, spelled: str, run: Run, /, *args: Any, **keywords: Any) -> Any:
        if spelled in ("dict", "update", "OrderedDict", "Counter") and args and hasattr(type(args[0]), "keys"):
            return run(function, args, keywords)
        if spelled == "next" or (spelled in ("min", "max") and len(args) > 1):
            return run(function, (*map(self.searched, args[:1]), *args[1:]), keywords)
        first = int(spelled in ("map", "filter", "reduce", "takewhile", "dropwhile", "starmap"))
        end = len(args) if spelled in ("zip", "map", "chain", "zip_longest", "assertCountEqual") else first + 1
        iterated = self.members if spelled in _IN_ANY_ORDER else self.iterated
        return run(function, (*args[:first], *map(iterated, args[first:end]), *args[end:]), keywords)

    def searched(self, value: Any) -> Any:
        """A relay for one of SOURCE's iterators, whose steps may run none of SOURCE's code."""
        if self.thread.outside and is_iterator(value) and self.targets.is_shared(value):
            return self.relay(value)
        return value

    def iterated(self, value: Any) -> Any:
        return self.members(self.ordered(value))

    def members(self, value: Any) -> Any:
        kind = type(value)
        if id(kind) in _PLAIN or not self.thread.outside or not self.targets.is_shared(value):
            return value
        method = look_up(kind, "__iter__")
        is_native = type(method) is not FunctionType and self.origins.is_derived(kind)
        if is_iterator(value) or method is ABSENT or is_native or self.targets.is_theirs(method):
            return self.searched(value)
        if issubclass(kind, (type, set, frozenset)):
            return value
        return self.searched(
            self.record(self.targets.method(value, "__iter__", method)._replace(skipped=1), iter, [value])
        )

    def relay(self, iterator: Any) -> Iterator[Any]:
        """Each use of an iterator starts from the value itself, which for a port's array is its first item again."""
        for marks in chain([{"anew": True}], repeat({})):
            try:
                yield self.step(iterator, "next", (), **marks)
            except StopIteration:
                return

    def step(self, iterator: Any, name: str, args: tuple[Any, ...], **marks: bool) -> Any:
        work = partial(advance, iterator, name)
        if self.thread.outside:
            done, item = self.record(Target({"op": "next", "name": name, **marks}, iterator), work, args)
        else:
            done, item = work(*args)
        if done and name != "close":
            raise StopIteration(*() if item is None else (item,))
        return item

    def entered(self, manager: Any) -> Any:
        """SOURCE's own `__enter__` is seen anyway, but not that of `contextlib`."""
        kind = type(manager)
        if self.thread.outside and not self.origins.is_derived(kind) and self.targets.is_shared(manager):
            return _Entered(self, manager) if hasattr(kind, "__exit__") else manager
        return manager

    # ---- Attributes.

    def owner(self, value: Any, name: str = "", site: int | None = None) -> Any:
        kind = type(value)
        if id(kind) in _PLAIN or not self.thread.outside:
            return self.ordered(value) if name == "popitem" else value
        self.reads(value, name)
        if issubclass(kind, (type, ModuleType)):
            self.recorder.catch_up()
        if self.is_source_module(value) or self.targets.is_shared(value):
            return _Owner(self, value, site)
        number = self.handles.numbers.get(id(value), 0)
        is_unwatched = number in self.handles.scripted and number not in self.recorder.sharing.watched
        if is_unwatched and not callable(value) and not is_iterator(value):  # The tests may be about to change it.
            self.recorder.sharing.watch(number, value, kind.__name__, owned=True, is_object=True)
        return value

    def indexed(self, value: Any) -> Any:
        """A dict of SOURCE's may answer for a key that it lacks."""
        answers = type(value) is defaultdict or type(value) is Counter
        number = self.handles.numbers.get(id(value)) if answers and self.thread.outside else None
        is_sources = number in self.recorder.sharing.watched and number in self.recorder.received
        return _Indexed(self, value) if is_sources else value

    def is_source_module(self, value: Any) -> bool:
        return issubclass(type(value), ModuleType) and fields(value).get("__name__") in self.origins.modules

    def look(self, function: Any, run: Run, /, *args: Any) -> Any:
        if len(args) < 2 or type(args[1]) is not str or (owner := self.owner(args[0], args[1])) is args[0]:
            return run(function, args, {})
        if function is getattr and len(args) == 2:
            return getattr(owner, args[1])
        found = self.read(args[0], args[1], optional=True)
        if function is hasattr:
            return found is not ABSENT
        return args[2] if found is ABSENT else found

    def variables(self, run: Run, /, *args: Any) -> Any:
        if not args:
            local = sys._getframe(1).f_locals
            return local if isinstance(local, dict) else dict(local)  # A function's is a proxy from Python 3.13 on.
        return getattr(self.owner(args[0]), "__dict__") if hasattr(args[0], "__dict__") else run(vars, args, {})  # noqa: B009

    def read(self, owner: Any, name: str, *, optional: bool = False, site: int | None = None) -> Any:
        head = self.reading(owner, name) if name not in _UNREAD else None
        try:
            if head is None:
                return getattr(owner, name)
            on = None if "on" in head else owner
            if name == "__dict__":
                self.record(Target(head, on, 1), public_fields, [owner])
                return getattr(owner, name)
            if optional:
                head["internal"] = True
            if site:
                head["site"] = site
            return self.record(Target(head, on, 2), getattr, [owner, name])
        except AttributeError:
            if optional:
                return ABSENT
            raise

    def reading(self, owner: Any, name: str) -> dict[str, Any] | None:
        """The head of the call, unless what is read is a function, class or module that the port has by name."""
        head: dict[str, Any] = {"op": "get", "name": name}
        kind = type(owner)
        if issubclass(kind, ModuleType):
            return self.reading_global(owner, name, head)
        member = look_up(owner if issubclass(kind, type) else kind, name)
        is_stored = not issubclass(kind, type) and name in fields(owner)
        if name == "__dict__":
            return head if self.origins.is_derived(kind) and not issubclass(kind, type) else None
        if issubclass(kind, type) and member is ABSENT:
            member = look_up(kind, name)
        shape = type(member).__name__
        if not is_stored and (shape in _METHODS or shape.endswith(("method_descriptor", "wrapper_descriptor"))):
            return None
        if not is_stored and issubclass(type(member), type):
            return None
        if issubclass(kind, type) and (shape in ("property", "member_descriptor") or hasattr(owner, "_member_map_")):
            return None
        if type(member) is property and self.targets.is_theirs(member.fget):
            return None
        if type(member).__name__ in ("property", "cached_property"):
            head["property"] = True
        is_field = issubclass(kind, tuple) and name in getattr(kind, "_fields", ())
        is_value = not is_field and (issubclass(kind, tuple) or (hasattr(kind, "_member_map_") and name != "value"))
        is_inherited = issubclass(kind, BaseException) and not is_stored and type(member) is not property
        if is_dunder(name) or is_inherited or (is_value and type(member) is not property):
            head["internal"] = True
        return self.targets.marked(head, owner)

    def reading_global(self, module: ModuleType, name: str, head: dict[str, Any]) -> dict[str, Any] | None:
        value, origins = vars(module).get(name, ABSENT), self.origins
        if type(value) is LazyImport:
            value = getattr(module, name)
        if (is_dunder(name) and name not in ("__version__", "__all__")) or isinstance(value, (ModuleType, type)):
            return None
        if (id(module), name) in self.recorder.namespaces.originals and callable(value):
            return None
        if callable(value) and not origins.is_derived(type(value)):
            if id(value) in origins.places:
                self.targets.aliases[id(value)] = Place(module.__name__, name)
            return None
        if module_of(type(value)) in ("typing", "__future__", "types", "logging") or self.is_imported(module, name):
            return None
        if is_dunder(name) or value is ABSENT:
            head["internal"] = True
        return {**head, "on": ["ref", "module", module.__name__]}

    def is_imported(self, module: ModuleType, name: str) -> bool:
        """Whether the name is one such as `inf` in `from math import inf`, which the port need not export."""
        value = vars(module).get(name, ABSENT)
        others = (sys.modules.get(other) for other in self.recorder.imports.get(module.__name__, ()))
        return value is not ABSENT and any(
            vars(other).get(name, ABSENT) is value for other in others if other and not self.is_source_module(other)
        )

    def assign(self, owner: Any, name: str, *value: Any) -> None:
        """What is stored in a module, class or function is seen afterwards, like any patch."""
        work, kind = setattr if value else delattr, type(owner)
        if issubclass(kind, (ModuleType, type)) or kind is FunctionType or name in _UNREAD:
            if kind is FunctionType and id(owner) in self.origins.places:
                self.recorder.namespaces.add(owner)
            work(owner, name, *value)
            return
        head = {"op": "set" if value else "delete", "name": name, "property": type(look_up(kind, name)) is property}
        if is_dunder(name):
            head["internal"] = True
        self.record(Target(head, owner, 2), work, [owner, name, *value])

    def imported(self, name: str, names: tuple[str, ...], is_star: bool) -> None:
        package = sys._getframe(1).f_globals.get("__package__")
        module: Any = sys.modules.get(resolve_name(name, package))
        if self.thread.outside and self.is_source_module(module):
            offered = vars(module).get("__all__") or [key for key in vars(module) if not key.startswith("_")]
            for key in names:
                if key in vars(module) and (not is_star or key in offered):
                    self.read(module, key)

    def lazily_imported(self, value: Any, module_name: str, name: str) -> Any:
        """The tests use `value` under a name that `lazy from module_name import name` may have bound."""
        package = sys._getframe(1).f_globals.get("__package__")
        module: Any = sys.modules.get(resolve_name(module_name, package))
        is_first_use = self.thread.outside and (id(module), name) not in self.lazy_reads
        if is_first_use and self.is_source_module(module) and vars(module).get(name, ABSENT) is value:
            self.lazy_reads.add((id(module), name))
            self.read(module, name)
        return value

    # ---- Class statements, in which SOURCE's metaclasses, `__init_subclass__` and `__set_name__` run.

    def class_begins(self) -> None:
        self.tracing.class_statements.append({"keywords": {}})

    def class_keyword(self, name: str, value: Any) -> Any:
        self.tracing.class_statements[-1]["keywords"][name] = value
        return value

    def class_body(self) -> None:
        self.tracing.class_statements[-1].update(body=dict(sys._getframe(1).f_locals), ready=True)

    def class_made(self, kind: Any) -> Any:
        statement, recorder = self.tracing.class_statements[-1], self.recorder
        statement["ready"] = False
        if statement.get("ran") and isinstance(kind, type) and self.thread.outside:
            with recorder:
                head = {"op": "define", "name": kind.__name__, "internal": True, "on": ["ref", "type", 0]}
                call = Call(recorder, head, None, (), {})
                encoder = call.encoder

                def describe(_number: int, _kind: Any) -> Any:
                    return encoder.class_statement(kind, statement["body"], statement["keywords"])

                call.attempt(lambda: encoder.define(kind, describe))
                call.head["on"] = call.attempt(lambda: encoder.encode(kind)) or head["on"]
                call.finish(None, raised=False)
        return kind

    def class_ends(self) -> None:
        self.tracing.class_statements.pop()


class _Owner:
    """Lives for one attribute access, and is never seen by the tests."""

    __slots__ = ("parts",)

    def __init__(self, sites: Sites, value: Any, site: int | None) -> None:
        _PARTS.__set__(self, (sites, value, site))

    def __getattribute__(self, name: str) -> Any:
        sites, value, site = _PARTS.__get__(self)
        return sites.read(value, name, site=site)

    def __setattr__(self, name: str, item: Any) -> None:
        sites, value, _ = _PARTS.__get__(self)
        sites.assign(value, name, item)

    def __delattr__(self, name: str) -> None:
        sites, value, _ = _PARTS.__get__(self)
        sites.assign(value, name)


_PARTS = vars(_Owner)["parts"]


class _Indexed:
    def __init__(self, sites: Sites, table: Any) -> None:
        self.sites, self.table = sites, table

    def __getitem__(self, key: Any) -> Any:
        if key in self.table:
            return self.table[key]
        maker = self.sites.recorder.sharing.watched[self.sites.handles.numbers[id(self.table)]].maker
        head = {"op": "call", "name": "__getitem__", "parameters": ["key"], "maker": maker, "absent": True}
        return self.sites.record(Target(head, self.table), self.table.__getitem__, [key])


class _Entered:
    def __init__(self, sites: Sites, manager: Any) -> None:
        self.sites, self.manager = sites, manager

    def __enter__(self) -> Any:
        return self.sites.record(Target({"op": "call", "name": "__enter__"}, self.manager), self.manager.__enter__)

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> Any:
        def leave(*_: Any) -> Any:
            return self.manager.__exit__(kind, error, traceback)

        return self.sites.record(Target({"op": "call", "name": "__exit__"}, self.manager), leave, [kind, error, None])


def _module(function: Any) -> Any:
    if issubclass(type(function), type):
        return module_of(function)
    return function.__module__ if type(function) in (FunctionType, BuiltinFunctionType) else None


def _forwarder(target: Any) -> Any:
    """The one case in which SOURCE gets another object than the tests gave."""

    class Forwarder:
        def __iter__(self) -> Any:
            return self

        def __next__(self) -> Any:
            return next(target)

        def __getattr__(self, name: str) -> Any:
            found = getattr(target, name)
            return (lambda *args: found(*args)) if callable(found) else found

    Forwarder.__name__, Forwarder.__module__ = type(target).__name__, "forwarders"
    return Forwarder()
