import decimal
from decimal import ROUND_HALF_UP, Decimal, localcontext


def show(compute):
    try:
        print(repr(compute()))
    except Exception as error:
        print(type(error).__name__, error)


show(
    lambda: (
        Decimal("0.1") * 3,
        Decimal(1) / 7,
        Decimal(0.1),
        Decimal("2.675").quantize(Decimal("0.01"), ROUND_HALF_UP),
        round(Decimal("2.5")),
        f"{Decimal('1234.5'):,.2f}",
        Decimal("1.50").as_tuple(),
    )
)
show(
    lambda: (
        Decimal(2).sqrt(),
        Decimal(2).ln(),
        Decimal("1.5") ** 20,
        hash(Decimal("1.5")) == hash(1.5),
        Decimal(1) == 1,
        float(Decimal("1e-3")),
        divmod(Decimal(-7), 2),
    )
)
with localcontext() as context:
    context.prec = 5
    print(Decimal(1) / 3)
for compute in (lambda: Decimal("x"), lambda: Decimal(1) / 0, lambda: Decimal(0) / 0):
    try:
        compute()
    except decimal.DecimalException as error:
        print(repr(error))
