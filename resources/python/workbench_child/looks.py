"""What the tests look at after a call has ended: an exception's class and message, a dict's order, warnings, logs."""

from __future__ import annotations

import re
from gc import get_referents
from typing import Any

from workbench_child.canonical import ABSENT, contents, fields, scalar
from workbench_child.loading import message_of
from workbench_child.new_types import ExceptionGroupBase
from workbench_child.origins import Origins

MAX_SEARCHED = 2000
MAX_DICTS = 200_000
_VIEWS = ("dict_keys", "dict_values", "dict_items")


class Looks:
    def __init__(self, origins: Origins) -> None:
        self.origins = origins
        self.calls: dict[int, dict[str, Any]] = {}  # What they look at in the exception of the call with that number.
        self.tests: dict[str, set[str]] = {}  # "order", "identity", "warnings", "logs", "times" or "digits", by test.
        self.test = ""
        self.sees_all = False  # A doctest compares the text of every result and exception.
        # The looks and the class of each exception. By id, since holding an exception keeps its frames alive.
        self.raised: dict[int, tuple[dict[str, Any], type]] = {}
        self.expected: list[tuple[Any, Any]] = []  # The classes and pattern of each `raises` that is under way.
        self.expects_group = ""  # What pytest's `RaisesGroup` looks at in this test: "classes", or "messages" too.
        self.dicts: dict[int, str] = {}  # The test in which each dict last came from SOURCE, by id.

    def begin_test(self, name: str) -> None:
        self.test, self.raised, self.expected, self.expects_group = name, {}, [], ""
        if len(self.dicts) > MAX_DICTS:
            self.dicts.clear()

    def mark(self, what: str, test: str | None = None) -> None:
        self.tests.setdefault(self.test if test is None else test, set()).add(what)

    def note_dict(self, value: object) -> None:
        self.dicts[id(value)] = self.test
        if self.sees_all:
            self.mark("order")

    def summary(self) -> dict[str, Any]:
        calls = {call: looks for call, looks in self.calls.items() if looks}
        return {"calls": calls, "tests": {test: sorted(marks) for test, marks in self.tests.items()}}

    def join(self, other: dict[str, Any], first: int) -> None:
        """Takes in the summary of another process, whose calls are numbered on from `first`."""
        self.calls.update({first + int(call): looks for call, looks in other["calls"].items()})
        for test, marks in other["tests"].items():
            self.tests.setdefault(test, set()).update(marks)

    # ---- Exceptions.

    def note_raise(self, error: BaseException, call: int) -> None:
        looks = self.calls.setdefault(call, {})
        self.raised[id(error)] = looks, type(error)
        for leaf in _list_leaves(error):
            member = {"type": type(leaf).__name__}
            looks.setdefault("members", []).append(member)
            self.raised[id(leaf)] = member, type(leaf)
            if self.expects_group:
                self.catch(leaf, type(leaf))
            if self.expects_group == "messages":
                self.show(leaf)
        if self.sees_all:
            self.catch(error, type(error))
            self.show(error)
        elif self.expected and self.catch(error, self.expected[-1][0]):
            self.match(error, self.expected.pop()[1])

    def of(self, error: Any) -> dict[str, Any] | None:
        looks, kind = self.raised.get(id(error), (None, None))
        return looks if kind is type(error) else None

    def handle(self, error: Any, classes: Any) -> None:
        """An `except` or `except*` clause tests `error` against `classes`."""
        self.catch(error, classes)
        if _list_leaves(error):  # After the first `except*` clause it holds only the members that matched there.
            for looks, kind in self.raised.values():
                if "type" in looks:
                    self.note_classes(kind, looks, classes)

    def catch(self, error: Any, classes: Any) -> bool:
        return self.note_classes(type(error), self.of(error), classes)

    def note_classes(self, error_type: type, looks: dict[str, Any] | None, classes: Any) -> bool:
        """Notes the classes from the exception's own up to the most general one by which it is caught."""
        given = classes if type(classes) is tuple else (classes,)
        bases = error_type.__mro__
        ends = [at for at, base in enumerate(bases) if any(base is kind for kind in given)]
        if ends and looks is not None and bases[ends[-1]] not in (Exception, BaseException):
            caught = bases[ends[-1]]
            names = [base.__name__ for base in bases if issubclass(base, caught)]
            if len(names) <= len(looks.get("classes", names)):
                looks["classes"] = names
                is_own = self.origins.is_derived(caught)
                looks["bases"] = [] if is_own else [base.__name__ for base in bases if base.__module__ == "builtins"]
        return bool(ends)

    def match(self, error: Any, pattern: Any) -> None:
        if pattern is not None and (looks := self.of(error)) is not None:
            is_plain = type(pattern) is str or (type(pattern) is re.Pattern and pattern.flags == re.UNICODE)
            looks["messages"] = _messages(error)
            if is_plain:
                looks.setdefault("patterns", []).append(getattr(pattern, "pattern", pattern))
            else:
                looks["whole"] = True

    def read(self, error: Any, name: str) -> None:
        """The fields that SOURCE's own exceptions store are recorded as those of any object are."""
        looks = self.of(error)
        if looks is None:
            return
        if name == "__class__":
            self.catch(error, type(error))
        elif name == "__cause__":
            looks["cause"] = error.__cause__ is not None
        elif name == "args" and len(error.args) == 1 and type(error.args[0]) is str:
            looks.update(messages=[error.args[0], *_messages(error)], whole=True)
        elif name == "args" and all(scalar(item) is not ABSENT for item in error.args):
            looks.setdefault("fields", {})[name] = ["seq", "tuple", list(map(scalar, error.args))]
        elif not self.origins.is_derived(type(error)) and (value := scalar(getattr(error, name, ABSENT))) is not ABSENT:
            looks.setdefault("fields", {})[name] = value

    def read_fixture(self, owner: Any, name: str) -> None:
        kind, error = type(owner).__name__, exception_in(owner)
        if kind != "ExceptionInfo":
            self.mark("warnings" if kind == "WarningsRecorder" else "logs")
        elif name in ("type", "typename", "errisinstance"):
            self.catch(error, type(error))
        elif name in ("exconly", "getrepr"):
            self.show(error)
        elif name == "group_contains":
            for leaf in _list_leaves(error):
                self.catch(leaf, type(leaf))
                self.show(leaf)

    # ---- Text and order.

    def show(self, value: Any) -> None:
        """The value is turned into text."""
        pending = [exception_in(value)]
        for item in pending:
            if (looks := self.of(item)) is not None:
                looks.update(messages=_messages(item), whole=True)
            self.order(item)
            if type(item).__name__ == "Decimal":
                self.mark("digits")
            if len(pending) < MAX_SEARCHED and type(item) not in (str, int, float) and (held := contents(item)):
                pending += held[1][:MAX_SEARCHED]

    def order(self, value: Any) -> None:
        """The value's members are taken in turn."""
        if type(value).__name__ in _VIEWS:
            value = get_referents(value)[0]
        if id(value) in self.dicts and issubclass(type(value), dict):
            self.mark("order", self.dicts[id(value)])


def _list_leaves(error: Any) -> list[BaseException]:
    """Return the exceptions in the group `error` at any depth, or none if it is not a group."""
    members = ExceptionGroupBase.exceptions.__get__(error) if issubclass(type(error), ExceptionGroupBase) else ()
    return [leaf for member in members for leaf in _list_leaves(member) or [member]]


def exception_in(value: Any) -> Any:
    """What pytest's `raises` holds, or else the value."""
    held = fields(value).get("_excinfo") if type(value).__name__ == "ExceptionInfo" else None
    return held[1] if held else value


def _messages(error: Any) -> list[str]:
    """A KeyError's text is its key in quotes, for which a port may have the key alone."""
    keys = error.args[:1] if isinstance(error, KeyError) else ()
    return [message_of(error, None), *(key for key in keys if type(key) is str)]
