"""Rebuilding a set so that it iterates in the recorded order.

That order follows from the size of the hash table and from which of two colliding members was inserted first.
Inserting the members in iteration order reproduces neither, so the recorder searches for an insertion that does.
resources/node/object-model/build.mjs follows the same plans.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from workbench_child.canonical import ABSENT, scalar

MAX_INSERTIONS = 200_000  # The search budget for one set.
MAX_ATTEMPTS = 1000
MIN_SLOTS, MAX_SLOTS = 8, 1 << 16
SLOT_BYTES = 2 * (sys.maxsize.bit_length() + 1) // 8  # A pointer and a hash.
PADDING_START = -(2**52)  # Padding keys are the integers from here up.


def fill_set(target: set[Any], members: Sequence[Any], plan: dict[str, Any]) -> None:
    """Insert `members` into the empty `target`, in the order `insertion` and into a table of `slots` slots."""
    if "insertion" not in plan:
        set.update(target, members)
        return
    ordered, slots = [members[index] for index in plan["insertion"]], plan["slots"]
    # An update from a dict allocates the smallest table that the dict's keys fill to less than half.
    head = ordered[: slots // 2 - 1]
    padding = range(PADDING_START + len(head), PADDING_START + slots // 4 + 1) if slots > MIN_SLOTS else ()
    set.update(target, dict.fromkeys([*head, *padding]))
    for key in padding:
        set.discard(target, key)
    set.update(target, ordered[len(head) :])


def create_frozenset(members: Sequence[Any], plan: dict[str, Any]) -> frozenset[Any]:
    """A copy would have another table, so `slots` only decides between allocating it at once and growing it."""
    if "insertion" not in plan:
        return frozenset(members)
    ordered = [members[index] for index in plan["insertion"]]
    return frozenset(dict.fromkeys(ordered) if plan["slots"] // 4 <= len(ordered) < plan["slots"] // 2 else ordered)


def plan_insertion(value: set[Any] | frozenset[Any]) -> dict[str, Any]:
    """Return the `plan` that reproduces the order of `value`. It is empty if none is needed, or none is found."""
    slots = (value.__sizeof__() - type(value).__basicsize__) // SLOT_BYTES or MIN_SLOTS
    if len(value) < 2 or slots > MAX_SLOTS or not all(map(_has_builtin_hash, value)):
        return {}
    return _search_plan(tuple(value), slots, type(value) is frozenset)


def _has_builtin_hash(value: Any) -> bool:
    """Whether hashing and comparing `value` runs none of the user's code."""
    if type(value) is tuple:
        return all(map(_has_builtin_hash, value))
    return type(value) is bytes or scalar(value) is not ABSENT


@lru_cache(maxsize=64)
def _search_plan(members: tuple[Any, ...], slots: int, is_frozen: bool) -> dict[str, Any]:
    if tuple(set(members)) == members:
        return {}
    indices = {member: index for index, member in enumerate(members)}
    insertion = list(range(len(members)))
    plan = {"insertion": insertion, "slots": slots}
    state = 1  # Of a linear congruential generator, since `random` may be SOURCE's or patched.

    def draw(limit: int) -> int:
        nonlocal state
        state = (state * 1103515245 + 12345) % 2**31
        return (state >> 12) % limit

    for _ in range(min(MAX_ATTEMPTS, MAX_INSERTIONS // slots)):
        rebuilt: Any = create_frozenset(members, plan) if is_frozen else set()
        if not is_frozen:
            fill_set(rebuilt, members, plan)
        if len(rebuilt) != len(members):  # A member is one of the padding keys.
            break
        actual = [indices[member] for member in rebuilt]
        mismatches = [index for index, found in enumerate(actual) if found != index]
        if not mismatches:
            return plan
        # Either the expected member took the slot of another, or the one that was found lost its own slot.
        index = mismatches[0 if draw(2) else draw(len(mismatches))]
        moved, position = (index, len(members)) if draw(2) else (actual[index], 0)
        if not draw(8):  # Leaves a local minimum.
            moved, position = draw(len(members)), draw(len(members))
        insertion.remove(moved)
        insertion.insert(position, moved)
    return {}
