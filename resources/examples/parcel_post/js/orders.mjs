// An order, and what it costs to send.

import { formatCents, percentOf } from "./money.mjs";
import { pack } from "./packing.mjs";
import { zoneOf } from "./zones.mjs";

export const CENTS_PER_PARCEL = { near: 350, far: 520, islands: 890 };
export const FRAGILE_PERCENT = 15;

export class Order {
  constructor(postcode) {
    this.zone = zoneOf(postcode);
    this.weights = [];
    this.fragile = [];
  }

  add(name, grams, fragile = false) {
    this.weights.push(grams);
    if (fragile) {
      this.fragile.push(name);
    }
  }

  postage() {
    let cents = pack(this.weights).length * CENTS_PER_PARCEL[this.zone];
    if (this.fragile) {
      cents += percentOf(cents, FRAGILE_PERCENT);
    }
    return cents;
  }

  printLabel() {
    console.log(`Zone: ${this.zone}`);
    for (const name of this.fragile) {
      console.log(`Fragile: ${name}`);
    }
    console.log(`Postage: ${formatCents(this.postage())}`);
  }
}
