"""An order, and what it costs to send."""

from parcels.money import format_cents, percent_of
from parcels.packing import pack
from parcels.zones import zone_of

CENTS_PER_PARCEL = {"near": 350, "far": 520, "islands": 890}
FRAGILE_PERCENT = 15


class Order:
    def __init__(self, postcode):
        self.zone = zone_of(postcode)
        self.weights = []
        self.fragile = []

    def add(self, name, grams, fragile=False):
        self.weights.append(grams)
        if fragile:
            self.fragile.append(name)

    def postage(self):
        cents = len(pack(self.weights)) * CENTS_PER_PARCEL[self.zone]
        if self.fragile:
            cents += percent_of(cents, FRAGILE_PERCENT)
        return cents

    def print_label(self):
        print(f"Zone: {self.zone}")
        for name in self.fragile:
            print(f"Fragile: {name}")
        print(f"Postage: {format_cents(self.postage())}")
