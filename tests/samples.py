"""Small libraries with right ports, for several tests to break."""

COUNTER = """
    class Counter:
        made = 0
        STEP = 1

        def __init__(self, start=0):
            self.value = start
            self._log = []
            Counter.made += 1

        def add(self, amount=None):
            self.value += self.STEP if amount is None else amount
            self._log.append(self.value)
            return self

        @property
        def last_seen(self):
            return self._log[-1]

        @last_seen.setter
        def last_seen(self, value):
            self._log.append(value * 2)

        @classmethod
        def of_text(cls, text):
            return cls(int(text))

        @staticmethod
        def double(n):
            return 2 * n

    class Fast(Counter):
        STEP = 10
"""
COUNTER_PORT = """
    export class Counter {
      static made = 0;
      static STEP = 1;
      #log = [];
      constructor(start = 0) { this.value = start; Counter.made += 1; }
      add(amount = null) {
        this.value += amount === null ? this.constructor.STEP : amount;
        this.#log.push(this.value);
        return this;
      }
      get lastSeen() { return this.#log.at(-1); }
      set lastSeen(value) { this.#log.push(value * 2); }
      static ofText(text) { return new this(Number(text)); }
      static double(n) { return 2 * n; }
    }
    export class Fast extends Counter { static STEP = 10; }
"""
BAG = """
    class Bag:
        def __init__(self, items): self.items = items
        def __len__(self): return len(self.items)
        def __iter__(self): return iter(self.items)
        def __getitem__(self, at): return self.items[at]
        def __contains__(self, item): return item in self.items
        def __eq__(self, other): return sorted(self.items) == sorted(other.items)
        def __str__(self): return "bag of %d" % len(self)
"""
BAG_PORT = """
    export class Bag {
      constructor(items) { this.items = items; }
      get length() { return this.items.length; }
      *[Symbol.iterator]() { yield* this.items; }
      get(at) { return this.items.at(at); }
      has(item) { return this.items.includes(item); }
      equals(other) { return String(this.items.toSorted()) === String(other.items.toSorted()); }
      toString() { return `bag of ${this.length}`; }
    }
"""
SHAPES = """
    from dataclasses import dataclass
    from enum import Enum
    from typing import NamedTuple

    class Colour(Enum):
        RED = 1
        DARK_BLUE = 2

    @dataclass(frozen=True)
    class Point:
        x: int
        y: int

    class Span(NamedTuple):
        low: int
        high: int

    def shift(point, by): return Point(point.x + by, point.y)
    def other(colour): return Colour.DARK_BLUE if colour is Colour.RED else Colour.RED
    def tally(colours): return {colour: colours.count(colour) for colour in colours}
    def widen(span): return Span(span.low - 1, span.high + 1)
"""
SHAPES_PORT = """
    export const Colour = Object.freeze({ RED: "red", DarkBlue: "blue" });
    export class Point { constructor(x, y) { this.x = x; this.y = y; } }
    export const shift = (point, by) => new Point(point.x + by, point.y);
    export const other = (colour) => (colour === Colour.RED ? Colour.DarkBlue : Colour.RED);
    export const tally = (colours) => new Map(colours.map((c) => [c, colours.filter((d) => d === c).length]));
    export const widen = (span) => ({ low: span.low - 1, high: span.high + 1 });
"""
