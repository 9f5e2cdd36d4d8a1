"""Where the compiled module, which users run, differs from the interpreter's pure-Python one."""

import copy
import sys
from datetime import date, datetime, time, timedelta, timezone, tzinfo


def show(label, compute, *arguments):
    try:
        print(label, repr(compute(*arguments)))
    except Exception as error:
        print(label, type(error).__name__, error)


class Zone(tzinfo):
    def __init__(self, offset, name=None):
        self.offset, self.name = offset, name

    def utcoffset(self, dt):
        return self.offset

    def dst(self, dt):
        return self.offset

    def tzname(self, dt):
        return self.name

    def __repr__(self):
        return "Zone()"


class Day(date):
    pass


class Moment(datetime):
    pass


class Span(timedelta):
    pass


utc = timezone.utc  # noqa: UP017
day, naive, aware = date(2020, 2, 29), datetime(2020, 2, 29, 1, 2, 3), datetime(2020, 2, 29, tzinfo=utc)
hour = timedelta(hours=1)
infinity = float("inf")

for fields in [(0, 1, 1), (10000, 1, 1), (2021, 13, 1), (2021, 2, 29), (2021, 1, 0), (2**31, 1, 1), (1, -(2**40), 1), (2**70, 1, 1), ("1", 1, 1), (1, None, 1), (True, True, True)]:  # fmt: skip
    show(f"date{fields}", date, *fields)
for fields in [(24,), (0, 60), (0, 0, -1), (0, 0, 0, 10**6), (0, 0, 0, 0, "UTC"), (None,), (1.5,)]:
    show(f"time{fields}", time, *fields)
show("datetime", datetime, 2020, 1, 1, 24)
show("datetime", datetime, 2020.0, 1, 1)
show("fold", lambda: time(fold=2))
show("fold", lambda: time(fold=True).fold)
show("keywords", lambda: date(year=2020, day=2, month=1))

for arguments in [(10**9,), (-(10**9),), (10**10,), (1e30,), ("1",), (0, None), (infinity,), (0, infinity - infinity), (0, 0, 0.5), (0, 0, 1.5), (0, 0, -2.5), (0, 1e-6, 0.5), (0, 0.0000005), (0, 0, 1, 0.0005), (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7), (0, 0, 0, 0, 0, 1234567.891), (0, 0, 0, 0, 0, 0, 12345.678), (0, 0, 0, 1e15 + 0.125), (True,)]:  # fmt: skip
    show(f"timedelta{arguments}", timedelta, *arguments)
show("timedelta", lambda: (timedelta(weeks=1, hours=-3, milliseconds=7), -timedelta.min, abs(-hour), +Span(1)))
show("timedelta", lambda: -timedelta.max)
show("timedelta", lambda: hour * infinity)
for divisor in (0, 0.0, timedelta(0)):
    show(f"/ {divisor!r}", lambda: hour / divisor)
    show(f"// {divisor!r}", lambda: hour // divisor)
    show(f"% {divisor!r}", lambda: hour % divisor)
    show(f"divmod {divisor!r}", lambda: divmod(hour, divisor))

for left, right in [(day, naive), (naive, day), (naive, aware), (day, 1), (naive, None), (hour, 0), (time(1), time(1, tzinfo=utc)), (time(1), day), (Day(2020, 1, 1), naive)]:  # fmt: skip
    show(f"{left!r} < {right!r}", lambda: left < right)
    show(f"{left!r} == {right!r}", lambda: left == right)
    show(f"{left!r} - {right!r}", lambda: left - right)
show("overflow", lambda: date.min - timedelta(1))
show("overflow", lambda: date.min - timedelta.min)
show("overflow", lambda: datetime.max + hour)
show("overflow", lambda: datetime.min - timedelta.max)
show("overflow", lambda: datetime.max + timedelta.max)
show("overflow", lambda: datetime.min.replace(tzinfo=timezone(hour)).astimezone(utc))
show("subclass", lambda: (Day(2020, 1, 1) + timedelta(1), Moment(2020, 1, 1) - hour, Span(1), Day(1, 1, 1).replace(2)))
show("attribute", lambda: day.hour)
show("iterable", lambda: list(naive))

for ordinal in (0, -1, 3652060, 3652059, "1"):
    show(f"fromordinal({ordinal!r})", date.fromordinal, ordinal)
for fields in [(2020, 53, 7), (2021, 53, 1), (2020, 1, 8), (0, 1, 1), (9999, 52, 7), (2020, "1", 1)]:
    show(f"fromisocalendar{fields}", date.fromisocalendar, *fields)
for timestamp in (-1.5, 0.0000005, 1e12, -1e12, 253402300800, 1e30, infinity, infinity - infinity, "1", None):
    show(f"fromtimestamp({timestamp!r})", datetime.fromtimestamp, timestamp, utc)
show("fromtimestamp", datetime.fromtimestamp, 0, "UTC")
show("fromtimestamp", date.fromtimestamp, 1e12)
show("now", datetime.now, 1)
show("isocalendar", lambda: (day.isocalendar(), day.isocalendar().week))

for text in ["2020-02-29", "20200229", "2020-W09", "2020W096", "2020-W54-1", "2020-W09-8", "2021-02-29", "2020-13-01", "0000-01-01", "2020-2-29", "2020-0229", "2020-02-2 ", "+020-02-29", "2020-02-\u0662\u0669", "2020022900", "", None]:  # fmt: skip
    show(f"date.fromisoformat({text!a})", date.fromisoformat, text)
TIMES = ["01", "01:02", "0102", "010203", "01:0203", "01:02:03.4", "01:02:03.456", "01:02:03,4567891", "01:02:03.456789x", "01:02:03.", "01:02.5", "01.5", "01:02:03:04", "01:02:", "1:02", " 1:02", "25:00", "01:60", "24:00", "24:00:01", "01:02Z", "01:02z", "01:02Z1", "01:02+01", "01:02-0130", "01:02+01:30", "01:02+01:30:15.250000", "01:02-00:00", "01:02+24:00", "01:02+01:60", "01:02+", "01:02+1", "01:02 +01:00", "01:02:03.5+01:00", "01:02+00:00:00.000001", ""]  # fmt: skip
for text in [*TIMES, "T01:02", 1]:
    show(f"time.fromisoformat({text!r})", time.fromisoformat, text)
for text in TIMES:
    show(f"datetime.fromisoformat({text!r})", datetime.fromisoformat, f"2020-12-31T{text}")
for text in ["2020-12-31", "20201231", "2020-12-31 01", "2020-12-31\u00e901", "2020-W09-6T01", "2020-W09T01", "2020W09T01", "2020W096T01", "2020W0960102", "2020-W09-0102", "2020-W54-1", "2020-02-30", "2020-02-30T24:00", "2020-13-01T24:00", "9999-12-31T24:00", "2020-12", b"2020-12-31"]:  # fmt: skip
    show(f"datetime.fromisoformat({text!a})", datetime.fromisoformat, text)

show("replace", lambda: day.replace(year=None))
show("replace", lambda: naive.replace(hour=None))
show("replace", lambda: naive.replace(tzinfo=True))
show("replace", lambda: time(1).replace(minute=None))
show("replace", lambda: (aware.replace(2024, hour=3, tzinfo=None, fold=1), time(1).replace(2, tzinfo=utc, fold=1)))
show("replace", lambda: naive.replace(fold=2))
show("combine", datetime.combine, 1, time())
show("combine", datetime.combine, day, naive)
show("combine", datetime.combine, day, time(1, tzinfo=utc, fold=1))
show("combine", datetime.combine, day, time(1, tzinfo=utc), None)
show("astimezone", aware.astimezone, "UTC")
show("isoformat", naive.isoformat, "T", "days")
show("isoformat", naive.isoformat, "ab")
show("isoformat", naive.isoformat, 32)
show("strftime", day.strftime, None)
show("strftime", time(1).strftime, 1)
show("strftime", lambda: (day.strftime(format="%j"), aware.strftime("%:z %z %Z %%f"), naive.strftime("%:z|%")))
show("strftime", date(99, 1, 1).strftime, "%Y %G %F %C")
show("strptime", datetime.strptime, None, "%Y")
show("strptime", datetime.strptime, "2020", 1)
show("strptime", datetime.strptime, "2021-02-29", "%Y-%m-%d")
show("strptime", datetime.strptime, "2020-01-01x", "%Y-%m-%d")
show("strptime", datetime.strptime, "2020", "%Q")

for arguments in [(1,), (hour, 1), (hour, None), (timedelta(1),), (-timedelta(1),), (timedelta(0),), (hour, "CET")]:
    show(f"timezone{arguments}", timezone, *arguments)
for method in (utc.utcoffset, utc.dst, utc.tzname, utc.fromutc, tzinfo().utcoffset, tzinfo().dst, tzinfo().tzname, tzinfo().fromutc):  # fmt: skip
    show(method.__name__, method, 1)
show("fromutc", utc.fromutc, naive)
show("fromutc", Zone(hour).fromutc, naive)
for zone in (Zone(1, 1), Zone(timedelta(1), b""), Zone(None)):
    moment = naive.replace(tzinfo=zone)
    for method in (moment.utcoffset, moment.dst, moment.tzname):
        show(method.__name__, method)
show("fromutc", moment.tzinfo.fromutc, moment)

if sys.version_info >= (3, 13):
    show("copy.replace", lambda: (copy.replace(day, day=1), copy.replace(aware, hour=2), copy.replace(time(1), fold=1)))
if sys.version_info >= (3, 14):
    show("strptime", lambda: (date.strptime("2020-02-29", "%Y-%m-%d"), time.strptime("01:02 +0100", "%H:%M %z")))
    show("strptime", date.strptime, 1, "%Y")
