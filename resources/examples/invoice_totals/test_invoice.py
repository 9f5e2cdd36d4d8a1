from decimal import Decimal, InvalidOperation

import pytest
from invoice import compute_total


def test_tax_is_added():
    assert compute_total(["0.10", "0.20"]) == Decimal("0.36")


def test_half_a_cent_rounds_up():
    assert compute_total(["2.50"], tax_rate="0.05") == Decimal("2.63")


def test_a_price_must_be_a_number():
    with pytest.raises(InvalidOperation):
        compute_total(["free"])
