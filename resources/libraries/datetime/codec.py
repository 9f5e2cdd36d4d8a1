"""Dates, times and durations. freezegun's subclasses stand for the real ones."""

_DATE = {"class": "datetime:date", "read": ["year", "month", "day"]}
_TIME = ["hour", "minute", "second", "microsecond", "tzinfo", "fold"]
_DATETIME = {"class": "datetime:datetime", "read": ["year", "month", "day", *_TIME], "give": [*[""] * 8, "fold="]}

VALUES = {
    "datetime:date": _DATE,
    "datetime:datetime": _DATETIME,
    "datetime:time": {"read": _TIME, "give": [*[""] * 5, "fold="]},
    "datetime:timedelta": {"read": ["days", "seconds", "microseconds"]},
    "datetime:timezone": {"read": ["__getinitargs__()"], "give": ["*"]},
    "freezegun.api:FakeDate": _DATE,
    "freezegun.api:FakeDatetime": _DATETIME,
}
