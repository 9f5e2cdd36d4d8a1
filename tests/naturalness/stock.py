"""One small program in both languages, for the tests to put typos into."""

PYTHON = '''\
"""Keeps count of what is on the shelves."""

import math


class Stock:
    def __init__(self, capacity):
        self.capacity = capacity
        self.amounts = {}

    def add(self, name, amount):
        """Returns what did not fit."""
        room = self.capacity - self.total()
        taken = min(room, amount)
        self.amounts[name] = self.amounts.get(name, 0) + taken
        return amount - taken

    def total(self):
        total = 0
        for amount in self.amounts.values():
            total += amount
        return total


def boxes(stock, size):
    result = []
    for name, amount in sorted(stock.amounts.items()):
        if amount > 0:
            count = math.ceil(amount / size)
            result.append(f"{name}: {count}")
    return ", ".join(result)
'''

JAVASCRIPT = """\
// Keeps count of what is on the shelves.

export class Stock {
  constructor(capacity) {
    this.capacity = capacity;
    this.amounts = new Map();
  }

  add(name, amount) {
    const room = this.capacity - this.total();
    const taken = Math.min(room, amount);
    this.amounts.set(name, (this.amounts.get(name) ?? 0) + taken);
    return amount - taken;
  }

  total() {
    let total = 0;
    for (const amount of this.amounts.values()) {
      total += amount;
    }
    return total;
  }
}

export function boxes(stock, size) {
  const result = [];
  for (const [name, amount] of stock.amounts) {
    if (amount > 0) {
      const count = Math.ceil(amount / size);
      result.push(`${name}: ${count}`);
    }
  }
  return result.join(", ");
}
"""
