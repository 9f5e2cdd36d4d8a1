"""Sorting makes CPython's comparisons in CPython's order, which decides the result where there is no total order."""

import random


class Key:
    checksum = count = 0

    def __init__(self, value, index):
        self.value, self.index = value, index

    def __lt__(self, other):
        Key.checksum = (Key.checksum * 31 + self.index * 1009 + other.index) % 1_000_003
        Key.count += 1
        return self.value < other.value


def generate_values(generator, length):
    """Runs that ascend, descend or are shuffled, with ties and sometimes NaN."""
    values = []
    while len(values) < length:
        low = generator.randrange(300)
        run = [low + generator.randrange(generator.choice([3, 40, 300])) for _ in range(generator.randrange(1, 120))]
        values += generator.choice([run, sorted(run), sorted(run), sorted(run, reverse=True)])
    has_nan = generator.random() < 0.3
    return [float("nan") if has_nan and generator.random() < 0.05 else value for value in values[:length]]


generator = random.Random(1)
for length in [*range(8), 20, 63, 64, 65, *range(100, 1200, 41)]:
    keys = [Key(value, index) for index, value in enumerate(generate_values(generator, length))]
    ordered = sorted(keys, reverse=length % 3 == 0)
    print(length, Key.count, Key.checksum, sum(index * key.index for index, key in enumerate(ordered)))

print(sorted([8.875, float("nan"), 2.0, 8]), sorted([{1, 2}, {3}, {1}, set()]))
for values in ([1, "a"], [2, 1, "a"], [1, 2, None]):
    try:
        sorted(values)
    except TypeError as error:
        print(error)
