import math
import sys
from fractions import Fraction


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


values = [0, -0.0, 0.1, 0.5, -0.75, 1, 2, 3.7, 10, 100.5, 1000, 1e8, math.inf, math.nan, True]
for function in (
    math.sqrt,
    math.exp,
    math.log,
    math.log2,
    math.log10,
    math.sin,
    math.cos,
    math.tan,
    math.asin,
    math.acos,
    math.atan,
    math.fabs,
    math.floor,
    math.ceil,
    math.trunc,
    math.modf,
    math.frexp,
    math.ulp,
    math.degrees,
    math.erf,
):
    for value in values:
        show(lambda: function(value))
for function in (math.gamma, math.lgamma, math.sinh, math.tanh, math.log1p, math.expm1, math.erfc, math.cbrt):
    for value in values:
        show(lambda: f"{function(value):.12g}")
for function in (math.pow, math.fmod, math.remainder, math.atan2, math.hypot, math.copysign, math.log, math.nextafter):
    for x in (0, -7, 2.5, 10):
        for y in (0, 2, -0.5, math.inf):
            show(lambda: function(x, y))
show(lambda: math.log(10**400))
show(lambda: math.sqrt(10**400))
show(lambda: math.sqrt("4"))
show(lambda: math.floor(Fraction(-7, 2)))
show(lambda: math.ldexp(1.5, -1073))
show(lambda: math.ldexp(1, 2000))
show(
    lambda: (
        math.gcd(),
        math.gcd(-12, 18, 2**70),
        math.lcm(4, 6, 10**20),
        math.isqrt(10**41),
        math.comb(70, 35),
        math.perm(9, 3),
    )
)
show(lambda: math.factorial(25))
show(lambda: math.factorial(-1))
show(lambda: math.fsum([0.1] * 10))
show(lambda: math.fsum([1e100, 1, -1e100, 1e-16, 1e-32]))
show(lambda: math.prod([1.5, 2], start=3))
show(lambda: math.dist((1, 2), (4, 6)))
show(lambda: math.isclose(1, 1.1, abs_tol=0.2))
for function in (math.acosh, math.atanh, math.log1p, math.gamma, math.lgamma):
    show(lambda: function(-1))
show(lambda: math.log(-(10**400)))
show(lambda: math.pow(0, -math.inf))
if sys.version_info >= (3, 15):
    import math.integer

    for x in (0.0, -0.0, -5e-324, 1e-310, 1.5, -math.inf):
        show(lambda: (math.isnormal(x), math.issubnormal(x), math.signbit(x), math.fmax(x, 0), math.fmin(math.nan, x)))
        show(lambda: [math.nextafter(x, y, steps=steps) for y in (-0.0, 1, -1) for steps in (0, 1, 2, 2**70)])
    for x, y, z in [
        (0.1, 10, -1),
        (1e308, 10, -1e308),
        (1e308, 2, -1e308),
        (math.inf, 0, 1),
        (-1e-200, 1e-200, 0.0),
        (2, -3, 6),
    ]:
        show(lambda: math.fma(x, y, z))
    for p, q in [
        ([0.1] * 10, [1] * 10),
        ([], []),
        ([1], [1, 2]),
        ([2**62, 2, 0.1, 0.2], [1, 2**62, 0.3, 3]),
        ([1e308, 1e308], [1, 1]),
        ([1, 1e100, 1.0, -1e100, Fraction(1, 3)], [2, 1.1, 1, 1.1, 3]),
    ]:
        show(lambda: math.sumprod(p, q))
    show(lambda: math.nextafter(1, 2, steps=-1))
    show(lambda: (math.integer.gcd(12, 18), math.integer.isqrt(17)))
