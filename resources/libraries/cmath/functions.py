"""The commoner functions of complex numbers."""

import math
from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi
from math import tau as tau

from _port_support import _untranslated


def isnan(z, /):
    return math.isnan(z.real) or math.isnan(z.imag)


def isinf(z, /):
    return math.isinf(z.real) or math.isinf(z.imag)


def isfinite(z, /):
    return math.isfinite(z.real) and math.isfinite(z.imag)


def isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0):
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    if a == b or isinf(a) or isinf(b):
        return a == b
    return abs(a - b) <= max(rel_tol * abs(a), rel_tol * abs(b), abs_tol)


def phase(z, /):
    return math.atan2(z.imag, z.real)


def polar(z, /):
    return abs(complex(z)), phase(z)


def _require_finite(name, z):
    if not isfinite(z):
        _untranslated(f"cmath.{name} of an infinity or a NaN")


def rect(r, phi, /):
    if math.isinf(phi) and r != 0 and not math.isnan(r):
        raise ValueError("math domain error")
    _require_finite("rect", complex(r, phi))
    return complex(r * math.cos(phi), r * math.sin(phi))


def sqrt(z, /):
    z = complex(z)
    _require_finite("sqrt", z)
    if z == 0:
        return complex(0.0, z.imag)
    across, up = abs(z.real) / 8, abs(z.imag)
    larger = 2 * math.sqrt(across + math.hypot(across, up / 8))
    smaller = up / (2 * larger)
    if z.real >= 0:
        return complex(larger, math.copysign(smaller, z.imag))
    return complex(smaller, math.copysign(larger, z.imag))


def exp(z, /):
    _require_finite("exp", z)
    return rect(math.exp(z.real), z.imag)


def log(z, base=None, /):
    if base is not None:
        return log(z) / log(base)
    _require_finite("log", z)
    size = math.hypot(z.real, z.imag)
    if size == 0:
        raise ValueError("math domain error")
    if not 0.71 <= size <= 1.73:
        return complex(math.log(size), phase(z))
    smaller, larger = sorted((abs(z.real), abs(z.imag)))
    return complex(math.log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2, phase(z))
