"""Mutated and shrunk library values are valid, and stay within the limits of the port's representations."""

from datetime import datetime, timedelta
from decimal import Decimal
from random import Random

import pytest

from workbench.execution.manifest import Manifest
from workbench.explore.constants import Constants
from workbench.explore.distances import Distance
from workbench.explore.library_mutation import LibraryMutator
from workbench.explore.library_ranges import Limits, get_limits, is_skipped, list_simpler, measure_distance
from workbench.explore.library_values import create_samples, create_value, encode_duration, encode_moment

PARIS = create_value("ZoneInfo", ["Europe/Paris"])
SAMPLES = create_samples([], [])
UNUSUAL_SAMPLES = [
    *(create_value("Decimal", [text]) for text in ("NaN", "-Infinity", "0", "1E+30", "1E-30", "-5", "0." + "3" * 40)),
    *(encode_moment(name, moment) for name in ("date", "datetime", "time") for moment in (datetime.min, datetime.max)),
    *(encode_moment("datetime", moment, PARIS) for moment in (datetime.min, datetime.max)),
    *map(encode_duration, (timedelta.min, timedelta.max, timedelta(0))),
    *(create_value("PurePosixPath", [text]) for text in (".", "/", "../..")),
    create_value("PureWindowsPath", ["C:\\"]),
    create_value("UUID", ["0" * 32]),
    PARIS,
]


def list_mutations(sample, limits, count=300):
    random, value, values = Random(0), sample, []
    constants = Constants([0, -3, 12, 2024, 1e20, 0.5], ["1.5", ".py", "x"], [], UNUSUAL_SAMPLES)
    for _ in range(count):
        mutator = LibraryMutator(random, limits, random.choice(list(Distance)), constants)
        values.append(value := mutator.mutate_value(random.choice((value, sample)), [sample]))
    return values


@pytest.mark.parametrize(
    "sample", [*UNUSUAL_SAMPLES, *(samples[0] for samples in SAMPLES.values())], ids=lambda sample: str(sample[1:3])
)
def test_any_sample_can_be_mutated_measured_and_shrunk(sample):
    for value in list_mutations(sample, Limits()):
        assert measure_distance(value, [sample]) in Distance
        assert {simpler[1] for simpler in (value, *list_simpler(value))} == {sample[1]}


def test_a_date_object_gets_whole_milliseconds_and_no_skipped_time():
    sample = encode_moment("datetime", datetime(2024, 6, 5, 12), PARIS)
    values = list_mutations(sample, get_limits(Manifest(values={"datetime": "Date"})), 3000)
    assert {value[2][6] % 1000 for value in values} == {0}
    assert not any(map(is_skipped, values))
    assert {(2024, 3, 31), (2024, 10, 27), (2024, 2, 29), (2023, 12, 31)} <= {tuple(value[2][:3]) for value in values}


def test_a_number_gets_decimals_that_it_holds_exactly():
    values = list_mutations(SAMPLES["Decimal"][0], get_limits(Manifest(values={"Decimal": "number"})), 3000)
    texts = [value[2][0] for value in values]
    assert all(Decimal(repr(float(text))) == Decimal(text) for text in texts)
    assert all(any(text.endswith(tie) for text in texts) for tie in (".005", ".125"))
