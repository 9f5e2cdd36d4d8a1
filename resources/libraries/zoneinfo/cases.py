import struct
import zoneinfo
from datetime import UTC, datetime
from io import BytesIO
from zoneinfo import ZoneInfo


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


header = b"TZif2" + bytes(15) + struct.pack(">6l", 0, 0, 0, 0, 1, 4)
block = header + struct.pack(">lbb", 3600, 0, 0) + b"CET\0"
zone = ZoneInfo.from_file(BytesIO(block * 2 + b"\nCET-1CEST,M3.5.0,M10.5.0/3\n"), key="Test/Zone")
for hour in range(3):
    local = datetime(2030, 10, 27, hour, 30, tzinfo=UTC).astimezone(zone)
    print(local, local.fold, local.tzname(), local.dst(), local.tzinfo)
show(lambda: ZoneInfo("No/Where"))

print("Europe/Paris" in zoneinfo.available_timezones())
module = zoneinfo
print(type(getattr(module, "tzpath".upper())))
