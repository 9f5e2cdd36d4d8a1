"""Aware datetimes that the tests pass are rebuilt for the replay."""

CALLS = """
from datetime import datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo
from source import format_moment

class Fixed(tzinfo):
    def __init__(self, hours):
        self.hours = hours

    def utcoffset(self, dt):
        return timedelta(hours=self.hours)

format_moment(datetime(2020, 7, 1, tzinfo=ZoneInfo("Europe/Athens")))
format_moment(datetime(2020, 7, 1, tzinfo=Fixed(5)))
"""


def test_a_named_zone_and_a_tzinfo_subclass_are_compared(project):
    project.write("source.py", "def format_moment(moment):\n    return moment.isoformat()\n")
    project.write("calls.py", CALLS)
    _, answer = project.ask("translate", "source.py", "-o", "port.mjs", "--tests", "calls.py")
    assert (answer["verdict"], answer["calls"]["passed"], answer["skipped"]) == ("same", 2, [])
