"""Where the compiled module, which users run, differs from the interpreter's pure-Python one."""

import decimal
import math
import sys
from decimal import Context, Decimal, Inexact, Rounded, localcontext
from fractions import Fraction


def show(label, compute, *arguments):
    try:
        print(label, repr(compute(*arguments)))
    except Exception as error:
        print(label, type(error).__name__, error)


def list_flags(context):
    return [signal.__name__ for signal, is_set in context.flags.items() if is_set]


print(decimal.getcontext(), decimal.BasicContext, decimal.ExtendedContext, sep="\n")
one, nan, infinity = Decimal("1.25"), Decimal("NaN"), Decimal("Infinity")

for value in [None, b"1", Fraction(1, 2), 1j, " 1_0.5\n", "1 0", "", "\u0661.\u0662", "1e9999999999999999999", "nan007", True, (), (2, (1,), 0), (0, (10,), 0), (0, 1, 0), (0, (1,), "x"), (0, (1,), 1.5), (1, (0, 1, 2), -1), [0, [], "F"]]:  # fmt: skip
    show(f"Decimal({value!a})", Decimal, value)
show("from_float", Decimal.from_float, "1")
for value in (nan, Decimal("sNaN"), infinity):
    for convert in (int, round, math.floor, math.ceil, math.trunc, float, Decimal.as_integer_ratio):
        show(f"{convert.__name__}({value})", convert, value)
show("hash", hash, Decimal("sNaN"))
show("round", round, one, 1.5)
show("round", round, one, 40)

for other in (0.5, "1", None, Fraction(1, 2)):
    show(f"+ {other!r}", lambda: one + other)
    show(f"{other!r} *", lambda: other * one)
    show(f"< {other!r}", lambda: one < other)
    show(f"quantize({other!r})", one.quantize, other)
    show(f"Context.add({other!r})", Context().add, one, other)
    show(f"Context.divide({other!r})", Context().divide, other, one)
show("attribute", lambda: one.numerator)
show("rounding", one.quantize, one, "nearest")
show("rounding", one.to_integral_value, "nearest")
show("rounding", one.to_integral_exact, 1)
show("rounding", lambda: (one.to_integral(decimal.ROUND_UP), one.quantize(1, rounding=decimal.ROUND_CEILING)))
show("conditions", lambda: one % 0)
show("conditions", lambda: Decimal(0) % 0)
show("conditions", lambda: one // 0)
show("conditions", divmod, one, 0)
show("conditions", divmod, Decimal(0), 0)
show("conditions", lambda: Decimal("1e40") // 3)
show("conditions", lambda: nan < 1)
show("conditions", lambda: Decimal("9e999999") * 10)
show("conditions", Decimal(-1).sqrt)
show("conditions", lambda: Decimal(0) ** 0)

for specifier in ["x", "d", "<010", "0<010", ",n", "010,.1f", ".0e", "%", "+.3g", " >8", "=+9.1f", "#f", "_", ".2_f", "z.0f", "F", "n"]:  # fmt: skip
    show(f"format({specifier!r})", format, Decimal("-12345.678"), specifier)
show("format", lambda: (f"{nan:>6}", f"{infinity:010f}", f"{Decimal('0E-7'):e}", f"{Decimal('0E+3'):.1f}"))

for name, value in [("prec", 0), ("prec", 10**18), ("prec", 1.5), ("Emin", 1), ("Emax", -1), ("capitals", 2), ("clamp", 2), ("rounding", "up"), ("rounding", None), ("traps", []), ("flags", {}), ("digits", 1)]:  # fmt: skip
    show(f"{name} = {value!r}", setattr, Context(), name, value)
show("Context", lambda: Context(prec=0))
show("Context", lambda: Context(traps=[ValueError]))
show("Context", lambda: Context(traps=[Rounded, Inexact, decimal.FloatOperation], flags=[decimal.Overflow]))
context = Context()
show("signals", lambda: (context.flags[Inexact], context.traps[decimal.Overflow], list(context.flags)))
show("setcontext", decimal.setcontext, 1)
show("localcontext", localcontext, 1)
show("create_decimal", Context(prec=2).create_decimal, " 1")
for traps in ([], [Inexact], [Rounded], [Inexact, Rounded], [decimal.Overflow, Inexact], [decimal.Underflow]):
    for operands in [(1, 3), (Decimal("9e9"), Decimal("0.01")), (Decimal("1e-9"), 3)]:
        context = Context(prec=3, Emin=-9, Emax=9, traps=traps)
        show(f"divide{operands}", context.divide, *operands)
        print(list_flags(context), context.flags[Inexact])
with localcontext() as context:
    context.traps[decimal.FloatOperation] = True
    show("FloatOperation", Decimal, 0.5)
    context.clear_flags()
    show("FloatOperation", lambda: (one == 0.5, context.flags[decimal.FloatOperation], context.flags[Inexact]))
    context.clear_traps()
    show("untrapped", lambda: (one / 0, Decimal("x"), context.traps[Inexact], context))

if sys.version_info >= (3, 11):  # noqa: UP036
    with localcontext(prec=4, rounding=decimal.ROUND_DOWN):
        print(Decimal(2) / 3)
    show("localcontext", lambda: localcontext(digits=1))
if sys.version_info >= (3, 14):
    show("from_number", lambda: (Decimal.from_number(0.5), decimal.IEEEContext(64)))
    show("from_number", Decimal.from_number, "1")
