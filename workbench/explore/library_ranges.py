"""Which library values a port can hold, how far one is from the samples, and which are simpler than it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache
from pathlib import PurePath, PurePosixPath, PureWindowsPath
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from workbench.execution.manifest import Manifest
from workbench.execution.values import Value
from workbench.explore.distances import Distance
from workbench.explore.library_values import (
    CLOCK_FIELDS,
    PATH_CLASSES,
    create_value,
    decode_moment,
    encode_decimal,
    encode_duration,
    encode_moment,
    get_zone,
)

MOMENT_CLASSES = ("date", "datetime", "time")
USUAL_YEARS = range(1980, 2038)  # Time zone databases agree on these, and their offsets are whole minutes.
MAX_USUAL_DIGITS = 10  # The product of two such numbers fits the 20 digits that decimal.js keeps by default.
DAY, MILLISECOND, MICROSECOND = timedelta(days=1), timedelta(milliseconds=1), timedelta(microseconds=1)
UNITS = (DAY, timedelta(hours=1), timedelta(minutes=1), timedelta(seconds=1), MILLISECOND, MICROSECOND)
_MILLISECOND_REPRESENTATIONS = frozenset({"Date", "local Date", "luxon", "milliseconds", "seconds"})


@dataclass(frozen=True)
class Limits:
    """What every representation in a port can hold. The defaults are for a port by the built-in translator."""

    digit_count: int = 17
    clock_unit: timedelta = MICROSECOND
    duration_unit: timedelta = MICROSECOND


def get_limits(manifest: Manifest) -> Limits:
    names = {*manifest.values.values(), *(representation for _, representation in manifest.list_bound_values())}
    unit = MILLISECOND if names & _MILLISECOND_REPRESENTATIONS else MICROSECOND
    return Limits(15 if "number" in names else 17, unit, DAY if "days" in names else unit)


@cache
def find_zone(key: str) -> ZoneInfo | None:
    """The user's interpreter may have a zone that the workbench's lacks."""
    try:
        return ZoneInfo(key)
    except ZoneInfoNotFoundError:
        return None


def get_named_zone(value: Value) -> ZoneInfo | None:
    zone = get_zone(value)
    return find_zone(zone[2][0]) if zone and zone[1] == "ZoneInfo" else None


def is_skipped(value: Value) -> bool:
    """Return whether a transition skips this wall clock time. A port would get another, and so would a local Date."""
    if value[1] != "datetime":
        return False
    moment, zone = decode_moment(value), get_named_zone(value)
    if zone is None and get_zone(value) is not None:
        return False
    return moment.replace(tzinfo=zone).astimezone(UTC).astimezone(zone).replace(tzinfo=None) != moment


def get_unit(value: Value) -> timedelta:
    """Return the largest unit that divides a `timedelta`, or the time of day of another value."""
    duration = timedelta(*value[2]) if value[1] == "timedelta" else decode_moment(value) - datetime.min
    return next(unit for unit in UNITS if not duration % unit)


def list_decimals(samples: Sequence[Value]) -> list[Decimal]:
    return [number for sample in samples if (number := Decimal(sample[2][0])).is_finite()]


def count_decimal_places(number: Decimal) -> int:
    return max(-int(number.as_tuple().exponent), 0)


def decode_path(value: Value) -> PurePath:
    return (PureWindowsPath if value[1] == "PureWindowsPath" else PurePosixPath)(value[2][0])


def measure_distance(value: Value, samples: Sequence[Value]) -> Distance:
    """`samples` are of the class of `value`."""
    if value in samples:
        return Distance.USUAL
    if value[1] == "Decimal":
        return _measure_decimal(Decimal(value[2][0]), list_decimals(samples))
    if value[1] in PATH_CLASSES:
        path = decode_path(value)
        is_edge = not path.name or any(part.startswith(".") or part.endswith(".") for part in path.parts)
        return Distance.EDGE if is_edge else Distance.USUAL
    if value[1] not in (*MOMENT_CLASSES, "timedelta"):
        return Distance.USUAL
    unit, sample_unit = get_unit(value), min(map(get_unit, samples), default=DAY)
    if value[1] in ("date", "datetime") and value[2][0] not in (*USUAL_YEARS, *(sample[2][0] for sample in samples)):
        return Distance.EXTREME
    if unit == MICROSECOND < sample_unit:
        return Distance.EXTREME
    is_negative = value[1] == "timedelta" and value[2][0] < 0 <= min((sample[2][0] for sample in samples), default=0)
    return Distance.EDGE if is_negative else Distance.WIDER if unit < sample_unit else Distance.USUAL


def _measure_decimal(number: Decimal, samples: Sequence[Decimal]) -> Distance:
    if not number.is_finite() or len(number.as_tuple().digits) > MAX_USUAL_DIGITS:
        return Distance.EXTREME
    if number < 0 <= min(samples, default=0):
        return Distance.EDGE
    has_more_places = count_decimal_places(number) > max(map(count_decimal_places, samples), default=0)
    is_in_range = 0 < abs(number) <= max([Decimal(10), *map(Decimal.copy_abs, samples)])
    return Distance.USUAL if is_in_range and not has_more_places else Distance.WIDER


def list_simpler(value: Value) -> Iterator[Value]:
    """Yield valid values of the same class, none of which is more precise than `value`."""
    if value[1] == "Decimal":
        yield from _list_simpler_decimals(Decimal(value[2][0]))
    elif value[1] == "timedelta":
        duration = timedelta(*value[2])
        durations = (timedelta(0), DAY, -DAY, duration % DAY, timedelta(duration.days // 2, *value[2][1:]))
        yield from map(encode_duration, (*durations, *(duration // unit * unit for unit in UNITS)))
    elif value[1] in MOMENT_CLASSES:
        moments = (encode_moment(value[1], moment, get_zone(value)) for moment in _list_simpler_moments(value))
        yield from (moment for moment in moments if not is_skipped(moment))
    elif value[1] == "UUID":
        text = value[2][0]
        yield from (create_value("UUID", [text[:index] + "0" * 4 + text[index + 4 :]]) for index in range(0, 32, 4))
    elif value[1] in PATH_CLASSES:
        path = decode_path(value)
        shorter = [(*path.parts[:index], *path.parts[index + 1 :]) for index in range(len(path.parts))]
        names = (path.name[:index] + path.name[index + 1 :] for index in range(len(path.name)))
        for parts in (*shorter, *((*path.parent.parts, name) for name in names)):
            yield create_value(value[1], [str(type(path)(*parts))])


def _list_simpler_decimals(number: Decimal) -> Iterator[Value]:
    if number.is_finite():
        text = f"{number:f}"
        indices = [index for index, character in enumerate(text) if character.isdigit()]
        texts = ["0", "1", text.lstrip("-"), str(int(number)), f"{number - int(number):f}"]
        texts += [text[:index] + digit + text[index + 1 :] for digit in ("", "0", "1") for index in indices]
        yield from (encode_decimal(Decimal(each)) for each in dict.fromkeys(texts) if each.strip("-."))


def _list_simpler_moments(value: Value) -> Iterator[datetime]:
    moment = decode_moment(value)
    changes: list[dict[str, int]] = [dict.fromkeys(CLOCK_FIELDS, 0), {"year": 2000}, {"year": 2001}, {"year": 2020}]
    changes += [{"month": 1}, {"day": 1}, {"day": 10}, *({name: 0} for name in CLOCK_FIELDS)]
    for change in changes:
        try:
            yield moment.replace(**change)  # type: ignore[arg-type]
        except ValueError:  # February 29 in another year.
            continue
