"""The bounds of the results of operations on ints."""

from dataclasses import replace
from math import inf

from workbench.translate.compiler.inference.lattice import (
    BOOL,
    FLOAT,
    INT,
    MAX_POSITION,
    NEVER,
    NUMBER,
    SIZE,
    Type,
    create_int_type,
)

MAX_STEP = 256


def is_step(operand: Type) -> bool:
    return operand.low >= -MAX_STEP and operand.high <= MAX_STEP


def get_sum_bounds(operation: str, left: Type, right: Type) -> tuple[float, float]:
    return (
        (left.low + right.low, left.high + right.high)
        if operation == "add"
        else (left.low - right.high, left.high - right.low)
    )


def needs_position_check(operation: str, left: Type, right: Type) -> bool:
    """Return whether the result keeps to its bounds only if a check throws past them."""
    low, high = get_sum_bounds(operation, left, right)
    return operation in ("add", "sub") and max(-low, high) > MAX_POSITION and not is_step(left) and not is_step(right)


def get_arithmetic_range(operation: str, left: Type, right: Type) -> Type:
    """Return the type of `operation` on two operands that are ints or bools."""
    if operation in ("add", "sub"):
        low, high = get_sum_bounds(operation, left, right)
        is_position = left.is_position or right.is_position
        if left.has_headroom and right.has_headroom and (is_position or is_step(left) or is_step(right)):
            low, high = max(low, -MAX_POSITION), min(high, MAX_POSITION)
        return replace(create_int_type(low, high), is_position=is_position)
    if operation == "mul" and left.is_small and right.is_small:
        corners = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
        return create_int_type(min(corners), max(corners))
    if operation == "mul" and min(left.low, right.low) >= 0:
        return create_int_type(0)
    if operation == "mod" and right.low >= 0:
        return create_int_type(0, max(right.high - 1, 0))
    if operation in ("floorDiv", "shiftRight") and right.low >= 0:
        if operation == "floorDiv" and left.is_small and right.low == right.high > 0:
            return create_int_type(left.low // right.low, left.high // right.low)
        return create_int_type(min(left.low, 0), max(left.high, 0))
    if operation == "pow":
        if left.low == left.high and 0 <= right.low == right.high <= 64:
            return create_int_type(*[int(left.low) ** int(right.low)] * 2)
        return INT if right.low >= 0 and left.is_small and right.is_small else NUMBER
    if operation == "shiftLeft" and left.low >= 0 and left.is_small and right.high <= 53:
        return create_int_type(left.low * 2 ** max(right.low, 0), left.high * 2 ** max(right.high, 0))
    if operation.startswith("bit"):
        return _get_bitwise_range(operation, left, right)
    return FLOAT if operation == "div" else INT


def _get_bitwise_range(operation: str, left: Type, right: Type) -> Type:
    if left.is_only("bool") and right.is_only("bool"):
        return BOOL
    result = INT
    if operation == "bitAnd" and max(left.low, right.low) >= 0:
        result = create_int_type(0, min(operand.high for operand in (left, right) if operand.low >= 0))
    elif min(left.low, right.low) >= 0 and left.is_small and right.is_small:
        result = create_int_type(0, 2 ** int(max(left.high, right.high)).bit_length() - 1)
    return result | (BOOL if left.may_be("bool") and right.may_be("bool") else NEVER)


def get_range_items(start: Type, stop: Type, step: Type) -> Type:
    """Return the type of the items of `range(start, stop, step)`."""
    start, stop, step = (bound if bound.is_only("int", "bool") else INT for bound in (start, stop, step))
    if step.low > 0:
        furthest = get_arithmetic_range("add", start, SIZE).high if is_step(step) else inf
        return create_int_type(start.low, max(start.low, min(stop.high - 1, furthest)))
    if step.high < 0:
        furthest = get_arithmetic_range("sub", start, SIZE).low if is_step(step) else -inf
        return create_int_type(min(start.high, max(stop.low + 1, furthest)), start.high)
    return create_int_type(min(start.low, stop.low), max(start.high, stop.high))
