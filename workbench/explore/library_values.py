"""Decimals, dates, times, durations, UUIDs and paths in scenarios: their canonical forms, and samples of each."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from workbench.execution.values import Value

CLOCK_FIELDS = ("hour", "minute", "second", "microsecond")
_DATE_FIELDS = ("year", "month", "day")
_TIME_FIELDS = (*CLOCK_FIELDS, "tzinfo", "fold")
PATH_CLASSES = ("PurePosixPath", "PosixPath", "PureWindowsPath")
# As in the codec.py files of resources/libraries/.
_CODECS: Mapping[str, Mapping[str, Any]] = {
    "Decimal": {"class": "decimal:Decimal", "read": ["__str__()"]},
    "date": {"class": "datetime:date", "read": [*_DATE_FIELDS]},
    "datetime": {"class": "datetime:datetime", "read": [*_DATE_FIELDS, *_TIME_FIELDS], "give": [*[""] * 8, "fold="]},
    "time": {"class": "datetime:time", "read": [*_TIME_FIELDS], "give": [*[""] * 5, "fold="]},
    "timedelta": {"class": "datetime:timedelta", "read": ["days", "seconds", "microseconds"]},
    "timezone": {"class": "datetime:timezone", "read": ["__getinitargs__()"], "give": ["*"]},
    "ZoneInfo": {"class": "zoneinfo:ZoneInfo", "read": ["key"]},
    "UUID": {"class": "uuid:UUID", "read": ["hex"]},
    **{name: {"class": f"pathlib:{name}", "read": ["__str__()"]} for name in PATH_CLASSES},
}
MODULE_NAMES = frozenset(codec["class"].partition(":")[0] for codec in _CODECS.values())
_ALIASES = {"Path": "PosixPath", "PurePath": "PurePosixPath"}
_USES_ZONES = re.compile(r"\b(tzinfo|timezone|ZoneInfo|astimezone|utcoffset)\b|\bimport\b.*\bUTC\b|\.UTC\b")


def get_class_name(value: Value) -> str | None:
    """Return the name of the class of `value`, if that is one of this module's."""
    return value[1] if type(value) is list and len(value) > 3 and "codec" in value[3] and value[1] in _CODECS else None


def create_value(class_name: str, parts: Iterable[Value]) -> Value:
    return ["seq", class_name, list(parts), {"codec": _CODECS[class_name]}]


def encode_decimal(number: Decimal) -> Value:
    """Without an exponent or a negative zero, which not every representation has."""
    return create_value("Decimal", [f"{number or abs(number):f}"])


def encode_duration(duration: timedelta) -> Value:
    return create_value("timedelta", (duration.days, duration.seconds, duration.microseconds))


def decode_moment(value: Value) -> datetime:
    """Return the wall clock of a `date`, `datetime` or `time` as a naive datetime."""
    parts = [2000, 1, 1, *value[2][:4]] if value[1] == "time" else value[2][:7]
    return datetime(*parts)


def encode_moment(class_name: str, moment: datetime, zone: Value = None) -> Value:
    """`zone` is the canonical form of the `tzinfo`."""
    day = [getattr(moment, name) for name in _DATE_FIELDS]
    clock = [*(getattr(moment, name) for name in CLOCK_FIELDS), zone, 0]
    return create_value(class_name, {"date": day, "time": clock, "datetime": day + clock}[class_name])


def get_zone(value: Value) -> Value:
    """Return the canonical form of the `tzinfo` of a `date`, `datetime` or `time`."""
    return None if value[1] == "date" else value[2][-2]


def create_samples(source_texts: Sequence[str], recorded: Iterable[Value]) -> dict[str, list[Value]]:
    """Return values for each name that an annotation may have.

    A datetime has the zones of those among `recorded`. With none, it is aware if `source_texts` mention zones.
    """
    zones = {repr(get_zone(value)): get_zone(value) for value in recorded if get_class_name(value) == "datetime"}
    utc = create_value("timezone", [["seq", "tuple", [encode_duration(UTC.utcoffset(None))]]])
    zone_list = list(zones.values()) or [utc if any(map(_USES_ZONES.search, source_texts)) else None]
    days = date(2024, 3, 15), date(2023, 11, 6), date(2024, 7, 23)
    moments = list(map(datetime.combine, days, (time(9, 30), time(17, 45, 20), time(12)), strict=True))
    durations = timedelta(days=3), timedelta(days=1), timedelta(days=30)
    identifiers = "123e4567e89b42d3a456426614174000", "f47ac10b58cc4372a5670e02b2c3d479"
    paths = "docs/report.txt", "src/app/main.py", "notes"
    samples = {
        "Decimal": [encode_decimal(Decimal(text)) for text in ("19.99", "2.50", "120.00", "0.25")],
        "date": [encode_moment("date", moment) for moment in moments],
        "datetime": [encode_moment("datetime", moment, zone) for moment in moments for zone in zone_list],
        "time": [encode_moment("time", moment) for moment in moments],
        "timedelta": list(map(encode_duration, durations)),
        "UUID": [create_value("UUID", [text]) for text in identifiers],
        **{
            name: [create_value(name, [path.replace("/", "\\") if "Windows" in name else path]) for path in paths]
            for name in PATH_CLASSES
        },
    }
    return samples | {alias: samples[name] for alias, name in _ALIASES.items()}
