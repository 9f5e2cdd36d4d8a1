import _strptime


def strptime(text, format="%a %b %d %H:%M:%S %Y", /):
    return _strptime._strptime_time(text, format)
