"""Gives the pure-Python `datetime` the results and messages of the compiled module, which is what users run."""

from datetime import (
    _MAXORDINAL,
    _days_in_month,
    _isoweek1monday,
    _meets_javascript,
    _ord2ymd,
    _wrap_strftime,
    _ymd2ord,
)
from math import modf as _modf
from operator import index as _convert_index

from _port_support import (
    _get_type_name,
    _set_type_name,
    acceptsHour24,
    checksIsoOffsetFields,
    comparesDatesByNotImplemented,
    dateArgumentLabel,
    dateFieldRangeError,
    dayRangeError,
    foldRangeError,
    hasExtendedIsoFormat,
    hasStrictIsoFraction,
    isoformatTypeError,
    isoWeekdayError,
    isoYearError,
    keepsSubsecondOffset,
    offsetRangeError,
    reportsCIntOverflowAlike,
    separatorLengthError,
    timestampTypeError,
    timezoneRangeError,
    yearRangeError,
)

_OMITTED = object()


def _convert_c_int(value):
    value = value if type(value) is int else int(_convert_index(value))
    if -(2**31) <= value < 2**31:
        return value
    if reportsCIntOverflowAlike:
        raise OverflowError("Python int too large to convert to C int")
    if not -(2**63) <= value < 2**63:
        raise OverflowError("Python int too large to convert to C long")
    raise OverflowError(f"signed integer is {'greater than maximum' if value > 0 else 'less than minimum'}")


def _describe_argument_type(value):
    return "None" if value is None else _get_type_name(value)


def _check_argument(function_name, label, value, cls, type_name):
    if not isinstance(value, cls):
        raise TypeError(f"{function_name}() argument {label} must be {type_name}, not {_describe_argument_type(value)}")


def _check_date_fields(year, month, day):
    year, month, day = _convert_c_int(year), _convert_c_int(month), _convert_c_int(day)
    if not 1 <= year <= 9999:
        raise ValueError(yearRangeError(year))
    if not 1 <= month <= 12:
        raise ValueError(dateFieldRangeError("month", "1..12", month))
    if not 1 <= day <= _days_in_month(year, month):
        raise ValueError(dayRangeError(day, _days_in_month(year, month), month, year))
    return year, month, day


def _check_time_fields(hour, minute, second, microsecond, fold):
    hour, minute, second = _convert_c_int(hour), _convert_c_int(minute), _convert_c_int(second)
    microsecond, fold = _convert_c_int(microsecond), _convert_c_int(fold)
    if not 0 <= hour <= 23:
        raise ValueError(dateFieldRangeError("hour", "0..23", hour))
    if not 0 <= minute <= 59:
        raise ValueError(dateFieldRangeError("minute", "0..59", minute))
    if not 0 <= second <= 59:
        raise ValueError(dateFieldRangeError("second", "0..59", second))
    if not 0 <= microsecond <= 999999:
        raise ValueError(dateFieldRangeError("microsecond", "0..999999", microsecond))
    if not 0 <= fold <= 1:
        raise ValueError(foldRangeError(fold))
    return hour, minute, second, microsecond, fold


def _check_tzinfo_arg(tz):
    if tz is not None and not isinstance(tz, tzinfo):
        raise TypeError(f"tzinfo argument must be None or of a tzinfo subclass, not type '{_get_type_name(tz)}'")


def _check_tzname(name):
    if name is not None and not isinstance(name, str):
        raise TypeError(f"tzinfo.tzname() must return None or a string, not '{_get_type_name(name)}'")


def _is_valid_offset(offset):
    return offset._days == 0 or (offset._days == -1 and (offset._seconds != 0 or offset._microseconds != 0))


def _check_utc_offset(name, offset):
    if offset is None:
        return
    if not isinstance(offset, timedelta):
        raise TypeError(f"tzinfo.{name}() must return None or timedelta, not '{_get_type_name(offset)}'")
    if not _is_valid_offset(offset):
        raise ValueError(offsetRangeError(repr(offset)))


def _check_timezone_argument(method_name, dt):
    if dt is not None and not isinstance(dt, datetime):
        raise TypeError(f"{method_name}(dt) argument must be a datetime instance or None, not {_get_type_name(dt)}")


def _check_fromutc_argument(zone, dt):
    if not isinstance(dt, datetime):
        raise TypeError("fromutc: argument must be a datetime")
    if dt._tzinfo is not zone:
        raise ValueError("fromutc: dt.tzinfo is not self")


def _check_strptime_arguments(date_string, format):
    _check_argument("strptime", 1, date_string, str, "str")
    _check_argument("strptime", 2, format, str, "str")


def _check_timestamp(timestamp):
    if not isinstance(timestamp, (int, float)):
        raise TypeError(timestampTypeError(_get_type_name(timestamp)))
    if timestamp != timestamp:
        raise ValueError("Invalid value NaN (not a number)")
    if not -(2**63) <= timestamp < 2**63:
        raise OverflowError("timestamp out of range for platform time_t")


if not comparesDatesByNotImplemented:

    def _cmperror(x, y):
        raise TypeError(f"can't compare {_get_type_name(x)} to {_get_type_name(y)}")


def _sum_microseconds(components):
    """Add (name, value, unit) triples exactly, but for the fractions of a microsecond, which round half to even."""
    total, remainder = 0, 0.0
    for name, value, unit in components:
        if isinstance(value, int):
            total += value * unit
        elif isinstance(value, float):
            fraction, whole = _modf(value)
            total += int(whole) * unit
            fraction, whole = _modf(fraction * unit)
            total += int(whole)
            remainder += fraction
        else:
            raise TypeError(f"unsupported type for timedelta {name} component: {_get_type_name(value)}")
    parity = total % 2
    is_tie = abs(remainder) % 1 == 0.5
    return total + (round(remainder + parity) - parity if is_tie else round(remainder))


def _convert_ordinal(ordinal):
    if not 0 < ordinal <= _MAXORDINAL:
        raise OverflowError("date value out of range")
    return _ord2ymd(ordinal)


def _shift_date(value, days):
    year, month, day = _convert_ordinal(_ymd2ord(value._year, value._month, value._day) + days)
    return type(value)(year, month, day)


def _shift_datetime(value, delta, sign):
    microseconds = value._microsecond + sign * delta._microseconds
    seconds = value._hour * 3600 + value._minute * 60 + value._second + sign * delta._seconds + microseconds // 1000000
    days = sign * delta._days + seconds // 86400
    year, month, day = _convert_ordinal(_ymd2ord(value._year, value._month, value._day) + days)
    hour, minute, second = seconds // 3600 % 24, seconds // 60 % 60, seconds % 60
    return type(value)(year, month, day, hour, minute, second, microseconds % 1000000, value._tzinfo)


def _convert_iso_week(year, week, day):
    if not 1 <= year <= 9999:
        raise ValueError(isoYearError(year))
    first_monday = _isoweek1monday(year)
    if not 1 <= week <= (_isoweek1monday(year + 1) - first_monday) // 7:
        raise ValueError(f"Invalid week: {week}")
    if not 1 <= day <= 7:
        raise ValueError(isoWeekdayError(day))
    return _ord2ymd(first_monday + (week - 1) * 7 + day - 1)


def _read_digits(text, index, count):
    digits = text[index : index + count]
    if len(digits) != count or not digits.isascii() or not digits.isdigit():
        raise ValueError
    return int(digits)


def _skip_dash(text, index, has_dashes):
    if has_dashes and text[index : index + 1] != "-":
        raise ValueError
    return index + has_dashes


def _measure_iso_date(text):
    """Return the length of the date that starts `text`. Any character, even a digit, may separate it from the time."""
    if len(text) == 7:
        return 7
    if text[4] == "W":
        digits_end = len(text) - len(text[7:].lstrip("0123456789"))
        return digits_end if digits_end < 9 else 7 + digits_end % 2
    if text[4:6] == "-W":
        has_weekday = text[8:9] == "-" and not "0" <= text[10:11] <= "9"
        return 10 if has_weekday else 8
    return 10 if text[4] == "-" else 8


def _read_iso_date(text, length):
    has_dashes = text[4:5] == "-" or not hasExtendedIsoFormat
    year, index = _read_digits(text, 0, 4), _skip_dash(text, 4, has_dashes)
    if hasExtendedIsoFormat and text[index : index + 1] == "W":
        day = _read_digits(text, _skip_dash(text, index + 3, has_dashes), 1) if index + 3 < length else 1
        return _convert_iso_week(year, _read_digits(text, index + 1, 2), day)
    return year, _read_digits(text, index, 2), _read_digits(text, _skip_dash(text, index + 2, has_dashes), 2)


def _read_iso_clock(text, index, end):
    """Return hour, minute, second and microsecond from text[index:end], and whether the text goes on after them."""
    fields = [0, 0, 0, 0]
    has_colons = text[index + 2 : index + 3] == ":" or not hasExtendedIsoFormat
    for position in range(3):
        fields[position] = _read_digits(text, index, 2)
        separator = text[index + 2 : index + 3]
        index += 3
        if hasStrictIsoFraction and separator in (".", ",") and (position < 2 or index >= end):
            raise ValueError
        if index >= end:
            return fields, separator != ""
        if has_colons and separator == ":":
            if hasStrictIsoFraction and position == 2:
                raise ValueError
        elif separator == "." or (separator == "," and hasExtendedIsoFormat):
            break
        elif has_colons:
            raise ValueError
        else:
            index -= 1
    if not hasExtendedIsoFormat and end - index not in (3, 6):
        raise ValueError
    digit_count = min(end - index, 6)
    fields[3] = _read_digits(text, index, digit_count) * 10 ** (6 - digit_count)
    return fields, text[index + digit_count :].lstrip("0123456789") != ""


def _read_iso_time(text):
    """Return the clock fields, the sign of the offset or None, and the offset's fields."""
    text = text if text.isascii() else "".join(character if character.isascii() else "??" for character in text)
    markers = "+-Z" if hasExtendedIsoFormat else "+-"
    offset_index = min([text.index(marker) for marker in markers if marker in text], default=len(text))
    fields, continues = _read_iso_clock(text, 0, offset_index)
    offset_text = text[offset_index:]
    if offset_text == "Z":
        return fields, 1, [0, 0, 0, 0]
    if offset_text == "" and not continues:
        return fields, None, None
    if offset_text[:1] not in ("+", "-") or not (hasExtendedIsoFormat or len(offset_text) in (6, 9, 16)):
        raise ValueError
    offset_fields, continues = _read_iso_clock(offset_text, 1, len(offset_text))
    if continues:
        raise ValueError
    return fields, -1 if offset_text[0] == "-" else 1, offset_fields


def _create_iso_timezone(sign, offset_fields):
    if sign is None:
        return None
    hours, minutes, seconds, microseconds = offset_fields
    if checksIsoOffsetFields:
        _check_time_fields(hours, minutes, seconds, microseconds, 0)
    seconds += hours * 3600 + minutes * 60
    if seconds == 0 and not keepsSubsecondOffset:
        return timezone.utc
    return timezone(timedelta(0, sign * seconds, sign * microseconds))


def _is_end_of_day(fields):
    if not acceptsHour24 or fields[0] != 24:
        return False
    if fields != [24, 0, 0, 0]:
        raise ValueError("minute, second, and microsecond must be 0 when hour is 24")
    return True


def _check_iso_argument(text):
    if not isinstance(text, str):
        raise TypeError(isoformatTypeError(_describe_argument_type(text)))


def _format_clock_arguments(value):
    if value._microsecond:
        return f"{value._hour}, {value._minute}, {value._second}, {value._microsecond}"
    return f"{value._hour}, {value._minute}, {value._second}" if value._second else f"{value._hour}, {value._minute}"


class timedelta:
    def __new__(cls, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0):
        if (
            isinstance(days, int)
            and isinstance(seconds, int)
            and isinstance(microseconds, int)
            and isinstance(milliseconds, int)
            and isinstance(minutes, int)
            and isinstance(hours, int)
            and isinstance(weeks, int)
        ):
            microseconds += milliseconds * 1000
            seconds += minutes * 60 + hours * 3600
            days += weeks * 7
        else:
            components = [
                ("microseconds", microseconds, 1),
                ("milliseconds", milliseconds, 1000),
                ("seconds", seconds, 1000000),
                ("minutes", minutes, 60000000),
                ("hours", hours, 3600000000),
                ("days", days, 86400000000),
                ("weeks", weeks, 604800000000),
            ]
            days, seconds, microseconds = 0, 0, _sum_microseconds(components)
        seconds += microseconds // 1000000
        days += seconds // 86400
        if not -(2**31) <= days < 2**31:
            raise OverflowError("Python int too large to convert to C int")
        if abs(days) > 999999999:
            raise OverflowError(f"days={days}; must have magnitude <= 999999999")
        self = object.__new__(cls)
        self._days = days
        self._seconds = seconds % 86400
        self._microseconds = microseconds % 1000000
        self._hashcode = -1
        return self

    def __repr__(self):
        fields = (("days", self._days), ("seconds", self._seconds), ("microseconds", self._microseconds))
        return f"{_get_type_name(self)}({', '.join(f'{name}={value}' for name, value in fields if value) or 0})"

    def __pos__(self):
        return timedelta(self._days, self._seconds, self._microseconds)

    def __abs__(self):
        return -self if self._days < 0 else +self


class date:
    @classmethod
    def fromtimestamp(cls, timestamp, /):
        _check_timestamp(timestamp)
        return cls._original_fromtimestamp(timestamp)

    @classmethod
    def fromordinal(cls, ordinal, /):
        if _convert_c_int(ordinal) < 1:
            raise ValueError("ordinal must be >= 1")
        return cls(*_ord2ymd(_convert_c_int(ordinal)))

    @classmethod
    def fromisocalendar(cls, year, week, day):
        return cls(*_convert_iso_week(_convert_c_int(year), _convert_c_int(week), _convert_c_int(day)))

    @classmethod
    def fromisoformat(cls, date_string, /):
        _check_iso_argument(date_string)
        try:
            if not date_string.isascii() or len(date_string) not in ((7, 8, 10) if hasExtendedIsoFormat else (10,)):
                raise ValueError
            fields = _read_iso_date(date_string, len(date_string))
        except ValueError:
            raise ValueError(f"Invalid isoformat string: {date_string!r}") from None
        return cls(*fields)

    def __repr__(self):
        return f"{_get_type_name(self)}({self._year}, {self._month}, {self._day})"

    def strftime(self, format):
        _check_argument("strftime", dateArgumentLabel(1, "format"), format, str, "str")
        return _wrap_strftime(self, format, self.timetuple())

    def replace(self, year=_OMITTED, month=_OMITTED, day=_OMITTED):
        return type(self)(
            self._year if year is _OMITTED else year,
            self._month if month is _OMITTED else month,
            self._day if day is _OMITTED else day,
        )

    def __add__(self, other):
        return _shift_date(self, other._days) if isinstance(other, timedelta) else NotImplemented

    def __sub__(self, other):
        if isinstance(other, timedelta):
            return _shift_date(self, -other._days)
        if isinstance(other, date) and not isinstance(other, datetime):
            return timedelta(self.toordinal() - other.toordinal())
        return NotImplemented


class tzinfo:
    def tzname(self, dt):
        raise NotImplementedError("a tzinfo subclass must implement tzname()")

    def utcoffset(self, dt):
        raise NotImplementedError("a tzinfo subclass must implement utcoffset()")

    def dst(self, dt):
        raise NotImplementedError("a tzinfo subclass must implement dst()")

    def fromutc(self, dt):
        _check_fromutc_argument(self, dt)
        offset = dt.utcoffset()
        if offset is None:
            raise ValueError("fromutc: non-None utcoffset() result required")
        dst = dt.dst()
        if dst is None:
            raise ValueError("fromutc: non-None dst() result required")
        standard_time = dt + (offset - dst)
        dst = standard_time.dst()
        if dst is None:
            raise ValueError("fromutc: tz.dst() gave inconsistent results; cannot convert")
        return standard_time + dst


class IsoCalendarDate:
    def __repr__(self):
        return f"datetime.IsoCalendarDate(year={self[0]}, week={self[1]}, weekday={self[2]})"


class time:
    @classmethod
    def fromisoformat(cls, time_string, /):
        _check_iso_argument(time_string)
        try:
            fields, sign, offset_fields = _read_iso_time(time_string.removeprefix("T" if hasExtendedIsoFormat else ""))
        except ValueError:
            raise ValueError(f"Invalid isoformat string: {time_string!r}") from None
        zone = _create_iso_timezone(sign, offset_fields)
        return cls(*([0, 0, 0, 0] if _is_end_of_day(fields) else fields), zone)

    def __repr__(self):
        zone = "" if self._tzinfo is None else f", tzinfo={self._tzinfo!r}"
        return f"{_get_type_name(self)}({_format_clock_arguments(self)}{zone}{', fold=1' * self._fold})"

    def strftime(self, format):
        _check_argument("strftime", dateArgumentLabel(1, "format"), format, str, "str")
        return _wrap_strftime(self, format, (1900, 1, 1, self._hour, self._minute, self._second, 0, 1, -1))

    def replace(
        self, hour=_OMITTED, minute=_OMITTED, second=_OMITTED, microsecond=_OMITTED, tzinfo=_OMITTED, *, fold=_OMITTED
    ):
        return type(self)(
            self._hour if hour is _OMITTED else hour,
            self._minute if minute is _OMITTED else minute,
            self._second if second is _OMITTED else second,
            self._microsecond if microsecond is _OMITTED else microsecond,
            self._tzinfo if tzinfo is _OMITTED else tzinfo,
            fold=self._fold if fold is _OMITTED else fold,
        )


class datetime:
    @classmethod
    def fromtimestamp(cls, timestamp, tz=None):
        _check_tzinfo_arg(tz)
        _check_timestamp(timestamp)
        return cls._fromtimestamp(timestamp, tz is not None, tz)

    @classmethod
    def combine(cls, date, time, tzinfo=_OMITTED):
        _check_combine_arguments(date, time)
        zone = time._tzinfo if tzinfo is _OMITTED else tzinfo
        clock = (time._hour, time._minute, time._second, time._microsecond)
        return cls(date._year, date._month, date._day, *clock, zone, fold=time._fold)

    @classmethod
    def fromisoformat(cls, date_string, /):
        _check_iso_argument(date_string)
        fields, sign, offset_fields = [0, 0, 0, 0], None, None
        try:
            if len(date_string) < 7:
                raise ValueError
            date_length = _measure_iso_date(date_string) if hasExtendedIsoFormat else 10
            year, month, day = _read_iso_date(date_string, date_length)
            if len(date_string) > date_length:
                fields, sign, offset_fields = _read_iso_time(date_string[date_length + 1 :])
        except ValueError:
            raise ValueError(f"Invalid isoformat string: {date_string!r}") from None
        zone = _create_iso_timezone(sign, offset_fields)
        if 1 <= month <= 12 and day <= _days_in_month(year, month) and _is_end_of_day(fields):
            fields = [0, 0, 0, 0]
            if day < _days_in_month(year, month):
                day += 1
            else:
                year, month, day = year + month // 12, month % 12 + 1, 1
        return cls(year, month, day, *fields, zone)

    def __repr__(self):
        zone = "" if self._tzinfo is None else f", tzinfo={self._tzinfo!r}"
        arguments = f"{self._year}, {self._month}, {self._day}, {_format_clock_arguments(self)}"
        return f"{_get_type_name(self)}({arguments}{', fold=1' * self._fold}{zone})"

    def replace(
        self,
        year=_OMITTED,
        month=_OMITTED,
        day=_OMITTED,
        hour=_OMITTED,
        minute=_OMITTED,
        second=_OMITTED,
        microsecond=_OMITTED,
        tzinfo=_OMITTED,
        *,
        fold=_OMITTED,
    ):
        return type(self)(
            self._year if year is _OMITTED else year,
            self._month if month is _OMITTED else month,
            self._day if day is _OMITTED else day,
            self._hour if hour is _OMITTED else hour,
            self._minute if minute is _OMITTED else minute,
            self._second if second is _OMITTED else second,
            self._microsecond if microsecond is _OMITTED else microsecond,
            self._tzinfo if tzinfo is _OMITTED else tzinfo,
            fold=self._fold if fold is _OMITTED else fold,
        )

    def astimezone(self, tz=None):
        _check_tzinfo_arg(tz)
        return self._original_astimezone(tz)

    def isoformat(self, sep="T", timespec="auto"):
        _check_argument("isoformat", dateArgumentLabel(1, "sep"), sep, str, "a unicode character")
        if len(sep) != 1:
            raise TypeError(separatorLengthError(len(sep)))
        return self._original_isoformat(sep, timespec)

    def __add__(self, other):
        return _shift_datetime(self, other, 1) if isinstance(other, timedelta) else NotImplemented

    def __sub__(self, other):
        return _shift_datetime(self, other, -1) if isinstance(other, timedelta) else self._original_sub(other)


def _check_combine_arguments(date_value, time_value):
    _check_argument("combine", dateArgumentLabel(1, "date"), date_value, date, "datetime.date")
    _check_argument("combine", dateArgumentLabel(2, "time"), time_value, time, "datetime.time")


class timezone:
    def __new__(cls, offset, name=_OMITTED):
        _check_argument("timezone", dateArgumentLabel(1, "offset"), offset, timedelta, "datetime.timedelta")
        if name is not _OMITTED:
            _check_argument("timezone", dateArgumentLabel(2, "name"), name, str, "str")
        elif not offset:
            return cls.utc
        if not _is_valid_offset(offset):
            raise ValueError(timezoneRangeError(repr(offset)))
        return cls._create(offset, None if name is _OMITTED else name)

    def utcoffset(self, dt):
        _check_timezone_argument("utcoffset", dt)
        return self._offset

    def tzname(self, dt):
        _check_timezone_argument("tzname", dt)
        return self._name_from_offset(self._offset) if self._name is None else self._name

    def dst(self, dt):
        _check_timezone_argument("dst", dt)

    def fromutc(self, dt):
        _check_fromutc_argument(self, dt)
        return dt + self._offset


_meets_javascript(date)
_meets_javascript(datetime)
_meets_javascript(time)
_set_type_name(date, "datetime.date")
_set_type_name(datetime, "datetime.datetime")
_set_type_name(time, "datetime.time")
_set_type_name(timedelta, "datetime.timedelta")
_set_type_name(timezone, "datetime.timezone")
