"""Changes to library values that aim at the usual mistakes of ports: rounding ties, month ends, zone transitions."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from random import Random
from uuid import UUID
from zoneinfo import ZoneInfo

from workbench.execution.values import Value
from workbench.explore.constants import Constants
from workbench.explore.distances import Distance
from workbench.explore.library_ranges import (
    DAY,
    MAX_USUAL_DIGITS,
    MICROSECOND,
    MILLISECOND,
    MOMENT_CLASSES,
    UNITS,
    USUAL_YEARS,
    Limits,
    count_decimal_places,
    decode_path,
    get_named_zone,
    get_unit,
    is_skipped,
    list_decimals,
)
from workbench.explore.library_values import (
    PATH_CLASSES,
    create_value,
    decode_moment,
    encode_decimal,
    encode_duration,
    encode_moment,
    get_zone,
)

MAX_DECIMAL_PLACES = 6  # With more, `str` may write a Decimal with an exponent.
MAX_DURATION = timedelta(days=4000)
_EXTREME_YEARS = (1900, 1969, 1970, 2038, 2100, 2400)
_NUMERAL = re.compile(r"-?[0-9]{1,10}(\.[0-9]{1,6})?")
_FILE_NAMES = ("a", "data", "b.txt", "archive.tar.gz", "README", "IMG.JPG", "my file.md", "v1.2")
_EDGE_FILE_NAMES = (".env", "..", ".config.json")


@cache
def _list_transition_days(zone: ZoneInfo, year: int) -> list[datetime]:
    days = (datetime(year, 1, 1) + index * DAY for index in range(365))
    return [day for day in days if zone.utcoffset(day) != zone.utcoffset(day + DAY)]


@dataclass(frozen=True)
class LibraryMutator:
    random: Random
    limits: Limits
    distance: Distance
    constants: Constants

    def mutate_value(self, value: Value, samples: Sequence[Value]) -> Value:
        """`samples` are the known values of the class of `value`. A zone is only ever replaced by one of them."""
        named = [constant for constant in self.constants.library_values if constant[1] == value[1]]
        samples = samples or [value]
        if value[1] == "Decimal":
            return self.mutate_decimal(value, list_decimals(samples) or [Decimal(1)], list_decimals(named))
        if value[1] in MOMENT_CLASSES:
            return self.mutate_moment(value, samples, named)
        if value[1] == "timedelta":
            return self.mutate_duration(value, samples, named)
        if value[1] == "UUID":
            return self.create_uuid(value)
        return self.mutate_path(value, samples) if value[1] in PATH_CLASSES else self.random.choice(samples)

    def mutate_decimal(self, value: Value, samples: Sequence[Decimal], constants: Sequence[Decimal]) -> Value:
        choice, randrange, distance = self.random.choice, self.random.randrange, self.distance
        number = (list_decimals([value]) or samples)[0]
        largest, place_count = max(map(Decimal.copy_abs, samples)), max(map(count_decimal_places, samples))
        if distance:
            place_count = max(place_count, min(place_count + choice((0, 0, 1, 1, 2, 3)), MAX_DECIMAL_PLACES))
        digit_count = max(MAX_USUAL_DIGITS, *(len(sample.as_tuple().digits) for sample in samples))
        if distance == Distance.EXTREME or digit_count > self.limits.digit_count:
            digit_count = self.limits.digit_count
        if max(number.adjusted(), largest.adjusted(), 0) + place_count >= self.limits.digit_count + 5:
            return value
        step = Decimal(1).scaleb(-place_count)
        numerals = map(str, (*self.constants.words, *self.constants.numbers))
        constants = [*constants, *(Decimal(text) for text in numerals if _NUMERAL.fullmatch(text))]
        match randrange(8):
            case 0 if constants:
                number = choice(constants) + choice((0, 0, step, -step))
            case 1 | 2 if place_count:  # A tie for rounding to one place fewer.
                tie_step = Decimal(1).scaleb(-choice((place_count, randrange(place_count) + 1)))
                number = int(number) + (10 * randrange(int(1 / tie_step) // 10) + 5) * tie_step
            case 3:
                number = int(number) + Decimal(choice((0, 1, 2, 4, 4, 5))) / 8
            case 4:
                number += choice((step, -step, 1, -1))
            case 5 if distance:
                size = digit_count if distance == Distance.EXTREME else randrange(digit_count)
                number = randrange(10**size) * step
            case 6 if distance:
                number = Decimal(choice((0, 1, 10, 100, 1000))) - choice((0, step))
            case _:
                number = (1 + randrange(int(choice((largest, min(largest, Decimal(10)))) / step) + 1)) * step
        if min(samples) >= 0 and distance < Distance.EDGE:
            number = abs(number)
        elif self.random.random() < 0.4:
            number = -number
        if max(number.adjusted(), 0) + 1 + place_count > digit_count:
            return value
        return encode_decimal(number.quantize(step))

    def choose_unit(self, samples: Sequence[Value], smallest_unit: timedelta) -> timedelta:
        """Usual inputs are as precise as `samples`, and only extreme ones go below a millisecond."""
        unit = min(map(get_unit, samples))
        floor = MICROSECOND if self.distance == Distance.EXTREME else min(unit, MILLISECOND)
        if self.distance and self.random.random() < 0.4:
            unit = self.random.choice([finer for finer in UNITS if floor <= finer <= unit])
        return max(unit, smallest_unit)

    def mutate_moment(self, value: Value, samples: Sequence[Value], constants: Sequence[Value]) -> Value:
        choice, moment = self.random.choice, decode_moment(value)
        if not 1000 < moment.year < 9000:  # Such as `date.max`, next to which there may be no valid value.
            moment = moment.replace(year=2024)
        unit = DAY if value[1] == "date" else self.choose_unit(samples, self.limits.clock_unit)
        if constants and self.random.random() < 0.2 and 1000 < (known := decode_moment(choice(constants))).year < 9000:
            moment = known + choice((0, 0, 1, -1)) * unit
        else:
            if value[1] != "time" and self.random.random() < 0.8:
                moment = self.mutate_day(moment, get_named_zone(value))
            if value[1] == "time" or self.random.random() < 0.5:
                moment = self.mutate_clock(moment, unit)
        moment -= (moment - datetime.min) % self.limits.clock_unit
        mutated = encode_moment(value[1], moment, get_zone(value))
        is_allowed = moment.year in USUAL_YEARS or (self.distance == Distance.EXTREME and not get_named_zone(value))
        is_allowed |= moment.year == decode_moment(value).year
        return mutated if is_allowed and not is_skipped(mutated) else value

    def mutate_day(self, moment: datetime, zone: ZoneInfo | None) -> datetime:
        choice, randint = self.random.choice, self.random.randint
        year, month, day = moment.year, moment.month, moment.day
        if zone and self.random.random() < 0.4 and (days := _list_transition_days(zone, year)):
            return datetime.combine(choice(days) + choice((0, 0, -1, -1, 1, -7)) * DAY, moment.time())
        numbers = [number for number in self.constants.numbers if type(number) is int and number > 0]
        match self.random.randrange(9):
            case 0:
                month, day = randint(1, 12), choice((31, 31, 30, 29, 1))
            case 1:
                year, (month, day) = choice((year, year - year % 4, 2000)), choice(((2, 29), (2, 29), (2, 28), (3, 1)))
            case 2:  # ISO weeks change their year within these days too.
                return moment.replace(month=1, day=1) + choice((0, 0, -1, -1, -2, -3, 1, 2)) * DAY
            case 3:  # From Friday to Monday.
                return moment + (randint(4, 7) - moment.weekday()) * DAY
            case 4:
                return moment + choice((1, -1, 7, -7, 30, -30, 365, -365)) * DAY
            case 5 if numbers:
                year = choice([number for number in numbers if number in USUAL_YEARS] or [year])
                month = choice([month, *(number for number in numbers if number <= 12)])
                day = choice([day, *(number for number in numbers if number <= 31)])
            case 6:
                year = choice(_EXTREME_YEARS if self.distance == Distance.EXTREME else USUAL_YEARS)
            case _:
                month, day = randint(1, 12), randint(1, 31)
        return moment.replace(year, month, min(day, calendar.monthrange(year, month)[1]))

    def mutate_clock(self, moment: datetime, unit: timedelta) -> datetime:
        choice = self.random.choice
        hours = [number for number in self.constants.numbers if type(number) is int and 0 <= number < 24]
        full_hour = timedelta(hours=choice((0, 0, 1, 2, 3, 12, *hours)))
        clock = choice((full_hour, full_hour - unit, self.random.randrange(DAY // unit) * unit)) % DAY
        return datetime(moment.year, moment.month, moment.day) + clock // unit * unit

    def mutate_duration(self, value: Value, samples: Sequence[Value], constants: Sequence[Value]) -> Value:
        choice, unit = self.random.choice, self.choose_unit(samples, self.limits.duration_unit)
        duration = max(-MAX_DURATION, min(timedelta(*choice((value, value, *constants[:2]))[2]), MAX_DURATION))
        counts = [number for number in self.constants.numbers if type(number) is int and 0 < number < 4000]
        scale = choice([larger for larger in UNITS if larger >= unit])
        round_duration = choice((1, 1, 2, 7, 24, 30, 31, 60, 365, *counts)) * scale
        duration = choice(
            (
                duration + choice((1, -1, 0)) * unit,
                duration * 2,
                duration // 2,
                round_duration + choice((0, 0, 1, -1)) * unit,
                self.random.randrange(1, 100) * scale,
            )
        )
        if self.distance < Distance.EDGE and min(sample[2][0] for sample in samples) >= 0:
            duration = abs(duration)
        elif self.random.random() < 0.4:
            duration = -duration
        return encode_duration(duration // unit * unit) if abs(duration) <= MAX_DURATION else value

    def create_uuid(self, value: Value) -> Value:
        """It has the version of `value`, except at the edge."""
        version = int(value[2][0][12], 16)
        bits = self.random.getrandbits(self.random.choice((128, 128, 120, 16)))
        identifier = UUID(int=bits, version=version if 1 <= version <= 8 else 4)
        if self.distance >= Distance.EDGE and self.random.random() < 0.3:
            identifier = UUID(int=self.random.choice((0, bits, (1 << 128) - 1)))
        return create_value("UUID", [identifier.hex])

    def mutate_path(self, value: Value, samples: Sequence[Value]) -> Value:
        """An absolute path stays absolute, and a relative one relative."""
        choice, path = self.random.choice, decode_path(value)
        parts = list(path.parts[bool(path.anchor) :])
        words = [word for word in self.constants.words if re.fullmatch(r"\.?\w[\w.-]*", word, re.ASCII)]
        names = [*_FILE_NAMES, *(word for word in words if not word.startswith("."))]
        names += [name for name in decode_path(choice(samples)).parts if name[-1] not in "/\\"]
        name = choice(_EDGE_FILE_NAMES if self.distance >= Distance.EDGE and self.random.random() < 0.4 else names)
        index = self.random.randrange(len(parts) + 1)
        match self.random.randrange(5):
            case 0 if len(parts) > (self.distance < Distance.EDGE):
                del parts[index - 1]
            case 1 if path.name.strip("."):
                suffix = choice((".txt", ".gz", ".TXT", *(word for word in words if word.startswith("."))))
                parts[-1] = choice((path.stem, path.name)) + suffix
            case 2 if len(parts) < 8:
                parts.insert(index, name)
            case _:
                parts[-1:] = [name]
        return create_value(value[1], [str(type(path)(path.anchor, *parts))])
