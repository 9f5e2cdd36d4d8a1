"""Gives the pure-Python `decimal` the signals and messages of the compiled module, which is what users run."""

from decimal import (
    MAX_EMAX,
    MAX_PREC,
    MIN_EMIN,
    Clamped,
    DivisionByZero,
    FloatOperation,
    Inexact,
    InvalidOperation,
    Overflow,
    Rounded,
    Subnormal,
    Underflow,
    _condition_map,
    _original_parse_format_specifier,
    _original_setcontext,
    _rounding_modes,
    _signals,
    getcontext,
)

from _port_support import _get_type_name, _set_type_name, formatsDecimalsInPython, localContextKeywordError  # noqa: F401


def _create_conversion_error(value):
    return TypeError(f"conversion from {_get_type_name(value)} to Decimal is not supported")


def _check_rounding(rounding):
    if rounding not in _rounding_modes:
        raise TypeError(
            "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
            "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]"
        )


def _check_finite(value):
    if value.is_nan():
        raise ValueError("cannot convert NaN to integer")
    if value.is_infinite():
        raise OverflowError("cannot convert Infinity to integer")


def _check_tuple(value):
    if len(value) != 3:
        raise ValueError("argument must be a sequence of length 3")
    sign, digits, exponent = value
    if not isinstance(sign, int) or sign not in (0, 1):
        raise ValueError("sign must be an integer with the value 0 or 1")
    if isinstance(exponent, str) and exponent not in ("F", "n", "N"):
        raise ValueError("string argument in the third position must be 'F', 'n' or 'N'")
    if not isinstance(exponent, (str, int)):
        raise ValueError("exponent must be an integer")
    if not isinstance(digits, (list, tuple)) or not all(isinstance(digit, int) and 0 <= digit <= 9 for digit in digits):
        raise ValueError("coefficient must be a tuple of digits")


def _create_signal_dict(signals):
    """Return a dict that maps every signal to whether `signals` has it."""
    if any(signal not in _signals for signal in signals):
        raise KeyError(
            "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n"
            "   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]"
        )
    order = (
        InvalidOperation,
        FloatOperation,
        DivisionByZero,
        Overflow,
        Underflow,
        Subnormal,
        Inexact,
        Rounded,
        Clamped,
    )
    return {signal: signal in signals for signal in order}


def _format_signals(signals):
    order = (
        Clamped,
        InvalidOperation,
        DivisionByZero,
        Inexact,
        FloatOperation,
        Overflow,
        Rounded,
        Subnormal,
        Underflow,
    )
    return ", ".join(signal.__name__ for signal in order if signals[signal])


def _list_implied_conditions(condition):
    """Return the conditions that always occur together with `condition`, in order of precedence."""
    if condition is Inexact:
        return (Inexact, Rounded)
    if condition is Overflow:
        return (Overflow, Inexact, Rounded)
    return (Underflow, Subnormal, Inexact, Rounded) if condition is Underflow else (condition,)


def _signal_conditions(context, conditions):
    """Set the flag of each condition, then raise the first that is trapped with a list of all that are."""
    trapped_conditions = []
    for condition in conditions:
        signal = _condition_map.get(condition, condition)
        if signal not in context._ignored_flags:
            context.flags[signal] = True
            if context.traps[signal]:
                trapped_conditions.append(condition)
    if trapped_conditions:
        raise _condition_map.get(trapped_conditions[0], trapped_conditions[0])(trapped_conditions)


def setcontext(context):
    if not isinstance(context, Context):
        raise TypeError("argument must be a context")
    _original_setcontext(context)


def _parse_format_specifier(format_spec, _localeconv=None):
    try:
        specifier = _original_parse_format_specifier(format_spec, _localeconv)
    except ValueError:
        raise ValueError("invalid format string") from None
    if specifier["alt"] and not formatsDecimalsInPython:
        raise ValueError("invalid format string")
    return specifier


class _ContextManager:
    def __init__(self, new_context):
        if not isinstance(new_context, Context):
            raise TypeError("optional argument must be a context")
        self.new_context = new_context.copy()


class Decimal:
    def __int__(self):
        _check_finite(self)
        return self._original_int()

    def __floor__(self):
        _check_finite(self)
        return self._original_floor()

    def __ceil__(self):
        _check_finite(self)
        return self._original_ceil()

    def __round__(self, n=None):
        if n is None:
            _check_finite(self)
        elif not isinstance(n, int):
            raise TypeError("optional arg must be an integer")
        return self._original_round(n)

    def __divmod__(self, other, context=None):
        if self and self.is_finite() and isinstance(other, (int, Decimal)) and not other:
            _signal_conditions(context or getcontext(), (InvalidOperation, DivisionByZero))
        return self._original_divmod(other, context)

    def quantize(self, exp, rounding=None, context=None):
        if rounding is not None:
            _check_rounding(rounding)
        return self._original_quantize(exp, rounding, context)

    def to_integral_exact(self, rounding=None, context=None):
        if rounding is not None:
            _check_rounding(rounding)
        return self._original_to_integral_exact(rounding, context)

    def to_integral_value(self, rounding=None, context=None):
        if rounding is not None:
            _check_rounding(rounding)
        return self._original_to_integral_value(rounding, context)


class Context:
    def _set_integer_check(self, name, value, vmin, vmax):
        if not isinstance(value, int):
            raise TypeError("an integer is required")
        if name == "prec" and not 1 <= value <= MAX_PREC:
            raise ValueError("valid range for prec is [1, MAX_PREC]")
        if name == "Emin" and not MIN_EMIN <= value <= 0:
            raise ValueError("valid range for Emin is [MIN_EMIN, 0]")
        if name == "Emax" and not 0 <= value <= MAX_EMAX:
            raise ValueError("valid range for Emax is [0, MAX_EMAX]")
        if name in ("capitals", "clamp") and value not in (0, 1):
            raise ValueError(f"valid values for {name} are 0 or 1")
        object.__setattr__(self, name, value)

    def _set_signal_dict(self, name, signals):
        if not isinstance(signals, dict):
            raise TypeError("argument must be a signal dict")
        if len(signals) != len(_signals) or not all(signal in signals for signal in _signals):
            raise KeyError("invalid signal dict")
        object.__setattr__(self, name, signals)

    def __repr__(self):
        return (
            f"Context(prec={self.prec}, rounding={self.rounding}, Emin={self.Emin}, Emax={self.Emax}, "
            f"capitals={self.capitals}, clamp={self.clamp}, "
            f"flags=[{_format_signals(self.flags)}], traps=[{_format_signals(self.traps)}])"
        )

    def clear_flags(self):
        self.flags.update(dict.fromkeys(self.flags, False))

    def clear_traps(self):
        self.traps.update(dict.fromkeys(self.traps, False))

    def _raise_error(self, condition, explanation=None, *args):
        _signal_conditions(self, _list_implied_conditions(condition))
        return condition().handle(self, *args)


_set_type_name(Decimal, "decimal.Decimal")
_set_type_name(Context, "decimal.Context")
