"""Broken-down times."""

_FIELDS = ["tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst"]

VALUES = {"time:struct_time": {"read": _FIELDS, "packed": True}}
