"""Unpacking in comprehensions, `frozendict`, `sentinel` and lazy imports."""

# ruff: noqa: UP031

import asyncio
import copy
import json
from collections.abc import Hashable, Mapping, MutableMapping
lazy import textwrap
lazy from math import absent_member, floor

lazy import absent_module

MISSING = sentinel("MISSING")
DEFAULTS = frozendict(a=1, b=2)
ROWS = [[1, 2], (3,), "ab", {4: 5}]


class Settings(frozendict):
    def get_first(self):
        return next(iter(self))


def classify(value):
    match value:
        case {"a": first, **rest}:
            return first, rest


def assign_item():
    DEFAULTS["a"] = 2


def merge_in_place():
    merged = DEFAULTS
    merged |= {"c": 3}
    return merged, DEFAULTS


async def list_rows():
    for row in ROWS:
        yield row


async def flatten_rows():
    return [*row async for row in list_rows()]


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, str(error).partition(" (/")[0].partition(" (unknown")[0])


for compute in (
    lambda: ([*row for row in ROWS], sorted({*row for row in ROWS[:2]}), list(*row for row in ROWS if row)),
    lambda: (
        {**item for item in ({"a": 1}, DEFAULTS, {"a": 3})},
        [*pair for row in ROWS[:2] for pair in zip(row, row)],
    ),
    lambda: {**item for item in [[("a", 1)]]},
    lambda: (MISSING, MISSING.__name__, MISSING.__module__, bool(MISSING), MISSING | None, int | MISSING),
    lambda: (copy.deepcopy([MISSING])[0] is MISSING, sentinel("MISSING") == MISSING, {MISSING: 1}[MISSING]),
    lambda: (sentinel("a", repr="<a>"), isinstance(MISSING, sentinel), type(MISSING)),
    lambda: sentinel(1),
    lambda: (DEFAULTS, frozendict(), Settings(DEFAULTS), Settings(z=1).get_first(), Settings.fromkeys("a"), DEFAULTS),
    lambda: (DEFAULTS | {"c": 3}, {"c": 3} | DEFAULTS, merge_in_place(), DEFAULTS == {"b": 2, "a": 1}, dict(DEFAULTS)),
    lambda: (hash(frozendict({1: 2})), {DEFAULTS: 1}[frozendict(b=2, a=1)], DEFAULTS.copy() is DEFAULTS),
    lambda: [isinstance(DEFAULTS, cls) for cls in (dict, frozendict, Mapping, MutableMapping, Hashable)],
    lambda: (
        DEFAULTS.keys(),
        DEFAULTS.items(),
        DEFAULTS.get("z", 0),
        len(DEFAULTS),
        "a" in DEFAULTS,
        bool(frozendict()),
    ),
    lambda: (list(reversed(DEFAULTS)), classify(DEFAULTS), json.dumps(DEFAULTS), "%(a)s" % DEFAULTS, dict(**DEFAULTS)),
    lambda: (copy.copy(DEFAULTS), copy.deepcopy(frozendict(a=[1])), frozendict[str, int]),
    lambda: hash(frozendict(a=[])),
    lambda: DEFAULTS["z"],
    lambda: DEFAULTS.update,
    lambda: DEFAULTS.get([]),
    assign_item,
    lambda: (textwrap.dedent("  a"), floor(1.5)),
    lambda: absent_module.run,
    lambda: absent_member,
):
    show(compute)
print(asyncio.run(flatten_rows()))
