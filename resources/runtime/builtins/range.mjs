// Ranges, over ints of any size.
import { tupleOf } from "../base/arrays.mjs";
import { IndexError, TypeError, ValueError } from "../base/errors.mjs";
import { hasKeywords } from "../base/keywords.mjs";
import { isInt } from "../base/numbers.mjs";
import { builtinType, getter, methods } from "../core/registry.mjs";
import { typeName } from "../core/types.mjs";
import { checkCount, signMethods } from "./arguments.mjs";
import { eq, ne } from "./comparisons.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { hash } from "./hash.mjs";
import { iteratorType, makeIterator } from "./iterators.mjs";
import { nativeMembers } from "./kinds.mjs";
import { hasIndex, toIndex } from "./numbers.mjs";
import { add, divmod, floorDiv, mul, neg, sub } from "./operators.mjs";
import { countItems } from "./sequences.mjs";
import { isSlice, sliceIndices } from "./slice.mjs";
import { repr } from "./text.mjs";
import { notInRangeMessage } from "../versions.mjs";

class Range {
  constructor(start, stop, step) {
    this.start = start;
    this.stop = stop;
    this.step = step;
  }
}

// V8 turns a loop over one of these into a counting loop.
class Counter {
  constructor(start, stop, step) {
    this.current = start;
    this.stop = stop;
    this.step = step;
  }

  next() {
    const value = this.current;
    const done = this.step > 0 ? value >= this.stop : value <= this.stop;
    if (!done) this.current = add(value, this.step);
    return { value, done };
  }

  [Symbol.iterator]() {
    return this;
  }
}

export function range(...bounds) {
  if (bounds.length < 1 || bounds.length > 3 || hasKeywords(bounds)) checkCount("range", bounds, 1, 3);
  const start = bounds.length > 1 ? toIndex(bounds[0]) : 0;
  const stop = toIndex(bounds.length > 1 ? bounds[1] : bounds[0]);
  const step = bounds.length > 2 ? toIndex(bounds[2]) : 1;
  if (step === 0) throw new ValueError("range() arg 3 must not be zero");
  return new Range(start, stop, step);
}
builtinType(range, { final: true, instances: Range });
nativeMembers(range, {
  [Symbol.iterator]() {
    return new Counter(this.start, this.stop, this.step);
  },
});

export function rangeLength(start, stop, step) {
  if (step > 0 ? start >= stop : start <= stop) return 0;
  return neg(floorDiv(sub(start, stop), step));
}

function lengthOfRange(self) {
  return rangeLength(self.start, self.stop, self.step);
}

function rangeItem(self, index) {
  return add(self.start, mul(index, self.step));
}

function range_iterator() {
  throw new TypeError("cannot create 'range_iterator' instances");
}
iteratorType(range_iterator);

function countFrom(start, stop, step) {
  let current = start;
  return makeIterator(range_iterator, () => {
    if (step > 0 ? current >= stop : current <= stop) return undefined;
    const value = current;
    current = add(current, step);
    return value;
  });
}

// The position of an item, or -1.
function findInRange(self, item) {
  if (!isInt(item)) {
    let position = 0;
    for (const member of self) {
      if (eq(member, item)) return position;
      position++;
    }
    return -1;
  }
  const [position, rest] = divmod(sub(item, self.start), self.step);
  return rest === 0 && position >= 0 && position < lengthOfRange(self) ? position : -1;
}

// Ranges are equal when they hold the same items.
function rangeIdentity(self) {
  const length = lengthOfRange(self);
  return tupleOf(length, length > 0 ? self.start : null, length > 1 ? self.step : null);
}

function isRange(x) {
  return x instanceof range;
}

methods(range, {
  __repr__: ({ start, stop, step }) => `range(${start}, ${stop}${step === 1 ? "" : `, ${step}`})`,
  __len__: lengthOfRange,
  __bool__: (self) => lengthOfRange(self) > 0,
  __iter__: (self) => countFrom(self.start, self.stop, self.step),
  __reversed__: (self) =>
    countFrom(rangeItem(self, sub(lengthOfRange(self), 1)), sub(self.start, self.step), neg(self.step)),
  __contains__: (self, item) => findInRange(self, item) >= 0,
  __eq__: operatorMethod(isRange, (self, other) => eq(rangeIdentity(self), rangeIdentity(other))),
  __ne__: operatorMethod(isRange, (self, other) => ne(rangeIdentity(self), rangeIdentity(other))),
  __hash__: (self) => hash(rangeIdentity(self)),
  __reduce__: (self) => tupleOf(range, tupleOf(self.start, self.stop, self.step)),
  __getitem__(self, key) {
    const length = lengthOfRange(self);
    if (isSlice(key)) {
      const [start, stop, step] = sliceIndices(key, length);
      return range(rangeItem(self, start), rangeItem(self, stop), mul(step, self.step));
    }
    if (!hasIndex(key)) throw new TypeError(`range indices must be integers or slices, not ${typeName(key)}`);
    const given = toIndex(key);
    const index = given < 0 ? add(given, length) : given;
    if (index < 0 || index >= length) throw new IndexError("range object index out of range");
    return rangeItem(self, index);
  },
  start: getter((self) => self.start),
  stop: getter((self) => self.stop),
  step: getter((self) => self.step),
  count: (self, item) => (isInt(item) ? Number(findInRange(self, item) >= 0) : countItems([...self], item)),
  index(self, item) {
    const position = findInRange(self, item);
    if (position >= 0) return position;
    throw new ValueError(isInt(item) ? notInRangeMessage(repr(item)) : "sequence.index(x): x not in sequence");
  },
});
signMethods(range);
