import math
import numbers
import sys
from fractions import Fraction


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(
    lambda: (
        Fraction(3, -6) + 1,
        Fraction("1.25") ** -2,
        Fraction(0.1),
        Fraction(math.pi).limit_denominator(100),
        Fraction(1, 3) * 0.5,
        round(Fraction(5, 2)),
        hash(Fraction(1, 2)) == hash(0.5),
        str(Fraction(4, 2)),
    )
)
show(lambda: Fraction(1, 0))
show(lambda: Fraction("x"))
show(
    lambda: [
        [isinstance(value, kind) for value in (True, 1.0, 1j, Fraction(1), "1")]
        for kind in (numbers.Number, numbers.Real, numbers.Rational)
    ]
)

if sys.version_info >= (3, 12):
    print(f"{Fraction(22, 7):.3f} {Fraction(-1, 3):>12.2e} {Fraction(1, 8):.1%}", Fraction("1 / 2").is_integer())
if sys.version_info >= (3, 14):
    print(f"{Fraction(1000, 3):+#,}", Fraction.from_number(0.25), pow(Fraction(2), 3, None))
print(math.floor(Fraction(-7, 2)), round(Fraction(5, 2)), Fraction(math.pi).limit_denominator(999), Fraction("1_0e-2"))
