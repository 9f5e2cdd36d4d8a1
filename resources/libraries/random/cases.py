import random
import sys


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


for seed in (1, -(2**70), "text", b"data", 1.5):
    random.seed(seed)
    show(
        lambda: (
            random.random(),
            random.randint(1, 6),
            random.randrange(10**30),
            random.randrange(10, 0, -3),
            random.getrandbits(70),
            random.choice("abc"),
            random.randbytes(3),
        )
    )
generator = random.Random(7)
items = list(range(10))
generator.shuffle(items)
show(lambda: items)
show(
    lambda: (
        generator.sample(items, 3),
        generator.sample(range(1000), 3),
        generator.sample("ab", 3, counts=[2, 2]),
        generator.choices("abc", [1, 2.5, 3], k=4),
        generator.choices("abc", k=2),
    )
)
show(
    lambda: (
        generator.uniform(1, 3),
        generator.gauss(),
        generator.gauss(1, 2),
        generator.normalvariate(0, 1),
        generator.expovariate(2),
        generator.triangular(0, 9, 2),
    )
)
show(
    lambda: (
        generator.betavariate(0.5, 3),
        generator.gammavariate(1, 2),
        generator.lognormvariate(0, 1),
        generator.paretovariate(2),
        generator.weibullvariate(1, 2),
    )
)
state = generator.getstate()
random.setstate(state)
show(lambda: random.random() == generator.random())
show(lambda: random.choice([]))
show(lambda: random.randrange(3, 3))
show(lambda: random.sample({1}, 1))
show(lambda: random.SystemRandom().randrange(1))
random.seed(7)
show(lambda: random.randrange(5.0))
show(lambda: random.randrange(3, 3, 2))
show(lambda: random.randint(3, 2))
show(lambda: random.randint(1, 2.5))
show(lambda: random.seed([]))
show(lambda: random.getrandbits(-1))
show(lambda: random.sample("ab", 0, counts=[0, 0]))
show(lambda: random.sample("ab", 1, counts=[-1, 0]))
show(lambda: random.sample("ab", 1, counts=[1.0, 1]))
if sys.version_info >= (3, 12):
    for trial_count, probability in [
        (1, 0.5),
        (0, 0.3),
        (15, 0.6),
        (100, 0.25),
        (10**6, 0.9),
        (5, 1),
        (5, 2),
        (-1, 0.5),
    ]:
        show(lambda: [random.binomialvariate(trial_count, probability) for _ in range(30)])
    show(lambda: random.expovariate())
show(lambda: random.choices("ab", 2))
