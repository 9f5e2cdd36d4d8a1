import pytest
from parcels.money import format_cents, percent_of, split_evenly
from parcels.orders import Order
from parcels.packing import pack, summary
from parcels.zones import normalise, zone_of


@pytest.mark.parametrize(("cents", "text"), [(0, "0.00"), (5, "0.05"), (1999, "19.99"), (-250, "-2.50")])
def test_money_is_shown_with_two_places(cents, text):
    assert format_cents(cents) == text


def test_percentages_round_halves_up():
    assert [percent_of(cents, 15) for cents in (10, 350, 520)] == [2, 53, 78]


def test_shares_add_up():
    assert split_evenly(900, 3) == [300, 300, 300]
    assert split_evenly(1000, 3) == [334, 333, 333]


@pytest.mark.parametrize("typed", ["AB12CD", "ab1 2cd", " AB 1 2CD "])
def test_postcodes_are_normalised(typed):
    assert normalise(typed) == "AB12CD"


def test_zones():
    assert [zone_of(code) for code in ("AB1 2CD", "ZE9 9XX", "QQ1 1QQ")] == ["near", "islands", "far"]
    with pytest.raises(ValueError):
        zone_of("AB")


def test_heavy_items_are_packed_first():
    assert pack([300, 800, 500]) == [[800, 500, 300]]
    assert pack([900, 1500, 400, 1100]) == [[1500, 400], [1100, 900]]
    assert pack([250, 90, 400], limit=500) == [[400, 90], [250]]
    assert summary([[1500, 400], [1100]]) == {"parcels": 2, "grams": 3000}


def test_too_heavy_an_item_is_refused():
    with pytest.raises(ValueError):
        pack([2500])


def test_fragile_orders_cost_more():
    order = Order("KL4 7RT")
    order.add("books", 900)
    assert order.postage() == 520
    order.add("vase", 600, fragile=True)
    assert order.postage() == 598


def test_label(capsys):
    order = Order("ZE2 9AA")
    order.add("lamp", 1200, fragile=True)
    order.print_label()
    assert capsys.readouterr().out == "Zone: islands\nFragile: lamp\nPostage: 10.24\n"
