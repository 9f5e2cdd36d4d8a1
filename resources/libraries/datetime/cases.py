import calendar
import copy
from datetime import UTC, date, datetime, time, timedelta, timezone


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


moment = datetime(2020, 2, 29, 13, 5, 7, 120, tzinfo=timezone(timedelta(hours=-3, minutes=-30)))
show(
    lambda: (
        moment,
        str(moment),
        moment.astimezone(UTC),
        moment.timestamp(),
        moment.isocalendar(),
        f"{moment:%A %d %b %Y %f %z}",
        copy.deepcopy(moment) == moment,
    )
)
show(lambda: moment.replace(year=2021))
show(lambda: moment < datetime.min)
show(
    lambda: (
        timedelta(days=1.5, seconds=-0.25),
        str(-timedelta(hours=1)),
        timedelta(1) / timedelta(hours=7),
        timedelta(1) * 0.1,
        divmod(timedelta(1), timedelta(hours=5)),
    )
)
show(lambda: date.max + timedelta(1))
show(lambda: time(25))
show(lambda: datetime.fromisoformat("2020-W09-6T01:02:03.5Z"))
show(lambda: datetime.strptime("3 Mar 21 +0100", "%d %b %y %z"))
show(lambda: datetime.strptime("x", "%d"))
show(lambda: datetime.fromtimestamp(1e9 + 0.5, UTC))
show(lambda: date.fromisoformat("x"))
show(
    lambda: (
        date(2020, 1, 1) - date(1999, 12, 31),
        {date(2020, 1, 1): 1}[date(2020, 1, 1)],
        datetime.now() > datetime(2020, 1, 1),
        date(1, 1, 1).ctime(),
        datetime(2020, 1, 1).timestamp(),
    )
)
show(
    lambda: (
        calendar.monthrange(2024, 2),
        calendar.isleap(1900),
        calendar.month_name[3],
        list(calendar.day_abbr),
        calendar.timegm((2000, 1, 1, 0, 0, 0)),
    )
)
print(calendar.month(2024, 2))
