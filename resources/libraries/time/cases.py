import copy
import sys
import time


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


moment = time.gmtime(1_000_000_000.9)
show(lambda: moment)
show(lambda: (moment.tm_zone, moment.tm_yday, time.asctime(moment)))
show(lambda: time.mktime(time.localtime(86400 * 200)))
show(lambda: time.strftime("%Y", (1, 13, 1, 0, 0, 0, 0, 1, 0)))
for seconds in (0, 1104537600, 1230595200, -30000000000):
    print(
        time.strftime(
            "%a %A %b %B %c %C %d %D %e %F %g %G %H %I %j %k %m %p %r %u %U %V %w %W %y %Y %z %Z %% %-d %_m %^a %5d %Q",
            time.gmtime(seconds),
        )
    )
show(lambda: time.strptime("2020-02-29 3PM", "%Y-%m-%d %I%p"))
show(lambda: (time.time() > 1e9, time.monotonic() <= time.monotonic(), time.sleep(0), time.timezone, time.daylight))
show(lambda: time.sleep("a"))
show(lambda: time.gmtime("a"))
show(lambda: time.strftime("a\0b"))
if sys.version_info >= (3, 13):
    show(lambda: (copy.replace(time.gmtime(0), tm_year=1), copy.replace(time.gmtime(0), tm_zone="A").tm_zone))
    show(lambda: copy.replace(time.gmtime(0), year=1))
