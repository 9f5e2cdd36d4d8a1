"""Scenarios: a few calls, whose arguments are canonical values without handles.

A value may also be `["result", class, path]`, for an object in the result of an earlier step, or
`["object", class, None]` for one that is still to be chosen. Scenarios share values, so none is changed in place.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from workbench.execution.values import Value

COLLECTIONS = ("seq", "map", "set")
Slot = int | str  # An argument's position or keyword.


class ScenarioStep(NamedTuple):
    key: str  # Of the function, such as `shop.cart:total`, `Cart` or `Cart.add`.
    op: str  # `call`, `new`, `get` or `set`.
    on: Value
    name: str
    args: Sequence[Value]
    keywords: Mapping[str, Value]

    def slots(self) -> list[Slot]:
        return [*range(len(self.args)), *self.keywords]

    def given(self, slot: Slot) -> Value:
        return self.args[slot] if isinstance(slot, int) else self.keywords[slot]

    def giving(self, slot: Slot, value: Value) -> ScenarioStep:
        if isinstance(slot, int):
            return ScenarioStep(*self[:4], [*self.args[:slot], value, *self.args[slot + 1 :]], self.keywords)
        return ScenarioStep(*self[:5], {**self.keywords, slot: value})

    def values(self) -> list[Value]:
        return [self.on, *self.args, *self.keywords.values()]


Scenario = tuple[ScenarioStep, ...]


class NotPortableError(Exception):
    """A recorded value that only the tests can make, such as one of their own functions."""


def title_of(key: str) -> str:
    return key.rpartition(":")[2]


def with_members(value: Value, members: list[Value]) -> Value:
    return [value[0], value[1], members, *value[3:]]


def _no_object(_handle: int, _kind: str) -> Value:
    raise NotPortableError


def portable(value: Value, find: Callable[[int, str], Value] = _no_object) -> Value:
    """A recorded value as a scenario has it. `find` gives the object of a handle and class."""
    if not isinstance(value, list):
        return value
    tag, kind, payload = value[:3]
    extra = value[3] if len(value) > 3 else {}
    if tag in ("int", "float"):
        return int(payload, 0) if tag == "int" else float(payload)
    if tag in ("bytes", "object"):
        return value[:3]
    if tag == "ref" and kind in ("module", "class", "named", "library", "pattern", "enum") and "type" not in extra:
        return value
    if tag == "obj" and payload[:1] == ["<id>"]:
        return find(payload[1], kind)
    if "handle" in extra:
        return find(extra["handle"], kind)
    is_foreign = "type" in extra or "maker" in extra or "method" in extra.get("codec", ())
    is_view = kind.endswith(("_keys", "_values", "_items", "Namespace"))
    if tag not in COLLECTIONS or is_foreign or is_view or ("fields" in extra and "class" not in extra):
        raise NotPortableError
    kept = {name: item for name, item in extra.items() if name != "id"}
    return [tag, kind, [portable(member, find) for member in payload], *([kept] if kept else [])]


def objects_in(value: Value) -> Iterator[Value]:
    if type(value) is list:
        if value[0] in ("result", "object"):
            yield value
        elif value[0] in COLLECTIONS:
            for member in value[2]:
                if type(member) is list:
                    yield from objects_in(member)


def replacing_objects(value: Value, change: Callable[[Value], Value]) -> Value:
    if type(value) is not list:
        return value
    if value[0] in COLLECTIONS:
        return with_members(value, [replacing_objects(member, change) for member in value[2]])
    return change(value) if value[0] in ("result", "object") else value


def replacing_in_step(step: ScenarioStep, change: Callable[[Value], Value]) -> ScenarioStep:
    keywords = {name: replacing_objects(value, change) for name, value in step.keywords.items()}
    args = [replacing_objects(value, change) for value in step.args]
    return step._replace(on=replacing_objects(step.on, change), args=args, keywords=keywords)


def renumbered(value: Value, number: Callable[[int], int]) -> Value:
    return ["result", value[1], [number(value[2][0]), *value[2][1:]]] if value[0] == "result" else value


def joined(first: Scenario, second: Scenario) -> Scenario:
    def moved(value: Value) -> Value:
        return renumbered(value, lambda at: at + len(first))

    return (*first, *(replacing_in_step(step, moved) for step in second))


def steps_used(step: ScenarioStep) -> set[int]:
    return {found[2][0] for value in step.values() for found in objects_in(value) if found[0] == "result"}


def without(scenario: Scenario, left_out: int) -> Scenario:
    """Also without the steps that use its result, directly or not."""
    numbers: dict[int, int] = {}
    for at, step in enumerate(scenario):
        if at != left_out and steps_used(step) <= numbers.keys():
            numbers[at] = len(numbers)
    return tuple(
        replacing_in_step(scenario[at], lambda value: renumbered(value, numbers.__getitem__)) for at in numbers
    )


def length_of(value: Value) -> int | None:
    if type(value) is str:
        return len(value)
    if type(value) is not list or is_library_value(value):
        return None
    return len(value[2]) // (2 if value[0] in ("map", "bytes") else 1) if value[0] in (*COLLECTIONS, "bytes") else None


def is_library_value(value: Value) -> bool:
    """Such as a date, whose members are the parts that it is made from."""
    return len(value) > 3 and "codec" in value[3]


def has_fixed_parts(value: Value) -> bool:
    """A library value or a named tuple, to which no member can be added."""
    return len(value) > 3 and ("codec" in value[3] or "fields" in value[3])
