"""What the tests made, built again from its definition. resources/node/counterparts.mjs does the same for a port."""

from __future__ import annotations

import types
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Generator
from importlib import import_module
from typing import Any

from workbench_child.definitions import MAX_NESTING
from workbench_child.new_types import FrozenDict
from workbench_child.operations import store
from workbench_child.rebuild import Rebuilder, fill

Definition = dict[str, Any]
Answer = Callable[[int, list[Any]], Any]
UNSHARED_DEFAULT: Any = object()  # For a default value that never crossed to SOURCE.
_NATIVE = (OrderedDict, defaultdict, deque, list, dict, set, bytearray, tuple, frozenset, str, int, float, bytes)


class Counterparts:
    def __init__(self, rebuilder: Rebuilder, answer: Answer) -> None:
        self.rebuilder, self.answer = rebuilder, answer
        self.build, self.bind = rebuilder.build, rebuilder.handles.bind
        self.depth = 0
        self.deferred: list[tuple[Any, dict[str, Any], list[Any]]] = []

    def construct(self, number: int, definition: Definition) -> None:
        self.depth += 1
        try:
            getattr(self, f"make_{definition['kind']}")(number, definition)
            while self.depth == 1 and self.deferred:
                self.fill_object(*self.deferred.pop())
        finally:
            self.depth -= 1

    def each(self, named: dict[str, Any]) -> dict[str, Any]:
        return {name: self.build(item) for name, item in named.items()}

    def make_token(self, number: int, _: Definition) -> None:
        self.bind(number, object())

    def make_iterator(self, number: int, _: Definition) -> None:
        def items() -> Generator[Any, None, Any]:
            while True:
                done, item = self.answer(number, [])
                if done:
                    return item
                yield item

        self.bind(number, items())

    def make_made(self, number: int, definition: Definition) -> None:
        made = self.build(definition["make"])(*map(self.build, definition["args"]), **self.each(definition["keywords"]))
        for name, args in definition["then"]:
            getattr(made, name)(*map(self.build, args))
        self.bind(number, made)

    def make_function(self, number: int, definition: Definition) -> None:
        parts = definition["signature"].split(", ")
        names = [part.strip("*=") for part in parts if part.strip("*/")]
        if not all(name.isidentifier() for name in names):
            raise ValueError(f"{definition['signature']} is not a signature")
        defaults = self.each(definition["defaults"])
        listed = ", ".join(f"{part}__default({part[:-1]!r})" if part.endswith("=") else part for part in parts)
        scope = {"__answer": self.answer, "__default": lambda name: defaults.get(name, UNSHARED_DEFAULT)}
        body = f"__answer({number}, [{', '.join(names)}])"
        function = eval(f"lambda {listed}: {f'(yield from {body})' if definition['generator'] else body}", scope)
        for name in ("name", "qualname", "module", "doc"):
            setattr(function, f"__{name}__", definition[name])
        self.bind(number, function)
        vars(function).update(self.each(definition["fields"]))

    def make_class(self, number: int, definition: Definition) -> None:
        def body(namespace: Any) -> None:
            members = {"__module__": definition["module"], "__qualname__": definition["qualname"]}
            for name, member in {**members, **self.each(definition["body"])}.items():
                namespace[name] = member

        keywords = {"metaclass": self.build(definition["metaclass"]), **self.each(definition["keywords"])}
        kind = types.new_class(definition["name"], tuple(map(self.build, definition["bases"])), keywords, body)
        self.bind(number, kind)
        if "dataclass" in definition:
            kind.__annotations__ = dict.fromkeys(definition["dataclass"], object)
            import_module("dataclasses").dataclass(kind, init=False, repr=False, eq=False)
        for name, member in self.each(definition.get("later", {})).items():
            store(kind, name, member)

    def make_object(self, number: int, definition: Definition) -> None:
        kind = self.build(definition["class"])
        base: Any = next((base for base in kind.__mro__ if any(base is native for native in _NATIVE)), object)
        items = definition.get("contents", [0, 0, []])[2]
        if "args" in definition:
            base = next(base for base in kind.__mro__ if base.__module__ == "builtins")
            made = base.__new__(kind)
            if base is kind:
                base.__init__(made, *self.build(definition["args"]))
            made.args = self.build(definition["args"])
        elif "parts" in definition:
            _, _, parts, extra = definition["parts"]
            made = self.rebuilder.library_value(extra["codec"], list(map(self.build, parts)), kind)
        elif "made" in definition:
            base, recipe = self.build(definition["made"]["make"]), definition["made"]
            made = base.__new__(kind, *map(self.build, recipe["args"]), **self.each(recipe["keywords"]))
            for name, args in [["__init__", recipe["args"]], *recipe["then"]]:
                getattr(base, name)(made, *map(self.build, args))
        elif "value" in definition:
            made = base.__new__(kind, self.build(definition["value"]))
        elif base in (tuple, frozenset):
            made, items = base.__new__(kind, map(self.build, items)), []
        elif issubclass(kind, FrozenDict):
            members = list(map(self.build, items))
            made, items = FrozenDict.__new__(kind, zip(members[::2], members[1::2])), []
        else:  # `object.__new__` refuses a class with a compiled base, such as `tzinfo`.
            allocators = (vars(parent).get("__new__") for parent in kind.__mro__)
            made = next(new for new in allocators if isinstance(new, types.BuiltinFunctionType))(kind)
        self.bind(number, made)
        if "storage" in definition:
            object.__setattr__(made, "__dict__", self.build(definition["storage"]))
        if self.depth < MAX_NESTING:
            self.fill_object(made, definition["fields"], items)
        else:
            self.deferred.append((made, definition["fields"], items))

    def fill_object(self, made: Any, fields: dict[str, Any], items: list[Any]) -> None:
        for name, item in fields.items():
            store(made, name, self.build(item))
        if items:
            fill(made, list(map(self.build, items)))
