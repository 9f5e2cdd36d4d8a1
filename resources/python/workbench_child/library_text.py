"""Library values in a trace, as text that is equal where the values are. values/text.mjs writes the same in Node."""

from __future__ import annotations

from typing import Any

_MAX_PLAIN_EXPONENT = 39
_ZONE_CLASSES = ("timezone", "ZoneInfo")  # Any other `tzinfo` could run the user's code.


def format_decimal(value: Any) -> str:
    if not value.is_finite():
        return "NaN" if value.is_nan() else str(value)
    sign, coefficient, exponent = value.as_tuple()
    digits = "".join(map(str, coefficient)).rstrip("0")
    exponent += len(coefficient) - len(digits)
    if not digits:
        return "0"
    if abs(exponent) >= _MAX_PLAIN_EXPONENT:
        return f"{'-' * sign}{digits}e{exponent}"
    return format(type(value)(f"{'-' * sign}{digits}e{exponent}"), "f")


def _format_datetime(value: Any) -> str | None:
    if value.tzinfo is not None and type(value.tzinfo).__name__ not in _ZONE_CLASSES:
        return None
    try:
        in_utc = value.replace(tzinfo=None) - value.utcoffset() if value.tzinfo else value
    except OverflowError:
        return None
    return str(in_utc.isoformat()).removesuffix("T00:00:00")


def format_library_value(value: Any) -> str | None:
    """Return None for a value of any other class."""
    if type(value).__name__ not in ("Decimal", "timedelta", "datetime", "date"):
        return None
    name = f"{type(value).__module__}.{type(value).__name__}"
    if name == "decimal.Decimal":
        return format_decimal(value)
    if name == "datetime.timedelta":
        return f"{(value.days * 86_400 + value.seconds) * 1_000_000 + value.microseconds} µs"
    if name == "datetime.datetime":
        return _format_datetime(value)
    return value.isoformat() if name == "datetime.date" else None
