"""The total of an invoice, in exact decimal arithmetic."""

from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")


def compute_total(prices: list[str], tax_rate: str = "0.19") -> Decimal:
    """Return the sum of `prices` with tax, rounded half up to a cent."""
    subtotal = sum(Decimal(price) for price in prices)
    return (subtotal * (1 + Decimal(tax_rate))).quantize(CENT, rounding=ROUND_HALF_UP)
