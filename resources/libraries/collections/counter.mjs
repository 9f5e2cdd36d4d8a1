import {
  abs,
  add,
  builtinType,
  call,
  callMethod,
  checkCount,
  classMethod,
  Dict,
  dict,
  dictGet,
  dictOf,
  dictPop,
  dictSet,
  entriesOf,
  eq,
  findKey,
  ge,
  gt,
  hasattr,
  isDict,
  iterate,
  le,
  lt,
  methods,
  NotImplemented,
  NotImplementedError,
  operatorMethod,
  removeAllKeys,
  repr,
  setAt,
  signature,
  sorted,
  special,
  sub,
  sum,
  takeKeywords,
  toSize,
  tupleOf,
  TypeError,
  typeName,
  typeOf,
  updateDict,
} from "../../runtime/index.mjs";
import { counterComparesAsMultiset, counterHasSymmetricDifference } from "../../runtime/versions.mjs";

class CounterMap extends Dict {}

export function Counter(...args) {
  const self = new CounterMap();
  tally(add, self, args);
  return self;
}
builtinType(Counter, { module: "collections", bases: [dict], instances: CounterMap, blank: () => new CounterMap() });

const isCounter = (value) => value instanceof CounterMap;
const countOf = (self, key) => dictGet(self, key) ?? 0;

function tally(combine, self, args) {
  const named = takeKeywords(args);
  checkCount("Counter", args, 0, 1);
  const store = self.constructor === Counter ? dictSet : setAt;
  for (const source of [args[0] ?? [], new Map(Object.entries(named))]) {
    if (!isDict(source) && !(special(source, "__getitem__") && hasattr(source, "keys"))) {
      for (const key of iterate(source)) store(self, key, combine(countOf(self, key), 1));
    } else if (self.size === 0 && combine === add) {
      updateDict(self, source);
    } else {
      for (const [key, count] of entriesOf(source)) store(self, key, combine(countOf(self, key), count));
    }
  }
  return null;
}

const keysOfBoth = (self, other) => [
  ...self.keys(),
  ...[...other.keys()].filter((key) => findKey(self, key) === undefined),
];

/** A counter of the positive results of `combine`. */
function combined(self, other, combine) {
  const result = Counter();
  for (const key of keysOfBoth(self, other)) {
    const count = combine(countOf(self, key), countOf(other, key));
    if (gt(count, 0)) dictSet(result, key, count);
  }
  return result;
}

function combinedInPlace(self, other, combine) {
  const result = combined(self, dict(other), combine);
  removeAllKeys(self);
  return updateDict(self, result);
}

const larger = (a, b) => (lt(a, b) ? b : a);
const smaller = (a, b) => (lt(a, b) ? a : b);
const distance = (/** @type {unknown} */ a, /** @type {unknown} */ b) => abs(sub(a, b));
const isMultiset = (/** @type {unknown} */ value) => counterComparesAsMultiset && isCounter(value);
const allCounts = (self, other, compare) =>
  keysOfBoth(self, other).every((key) => compare(countOf(self, key), countOf(other, key)));

/** @param {Map<unknown, unknown>} self @param {Map<unknown, unknown>} other */
function countersEqual(self, other) {
  return counterComparesAsMultiset ? allCounts(self, other, eq) : eq(dict(self), dict(other));
}

function mostCommon(self, limit = null) {
  const pairs = sorted(callMethod(self, "items"), { key: (pair) => pair[1], reverse: true });
  return limit === null ? pairs : pairs.slice(0, Math.max(toSize(limit), 0));
}

methods(Counter, {
  __init__: (self, ...args) => callMethod(self, "update", ...args),
  __missing__: () => 0,
  __delitem__: (self, key) => void dictPop(self, key),
  __add__: operatorMethod(isCounter, (self, other) => combined(self, other, add)),
  __sub__: operatorMethod(isCounter, (self, other) => combined(self, other, sub)),
  __or__: operatorMethod(isCounter, (self, other) => combined(self, other, larger)),
  __and__: operatorMethod(isCounter, (self, other) => combined(self, other, smaller)),
  __xor__: operatorMethod(
    (other) => counterHasSymmetricDifference && isCounter(other),
    (self, other) => combined(self, other, distance),
  ),
  __ixor__: (self, other) => (counterHasSymmetricDifference ? combinedInPlace(self, other, distance) : NotImplemented),
  __iadd__: (self, other) => combinedInPlace(self, other, add),
  __isub__: (self, other) => combinedInPlace(self, other, sub),
  __ior__: (self, other) => combinedInPlace(self, other, larger),
  __iand__: (self, other) => combinedInPlace(self, other, smaller),
  __pos__: (self) => combined(self, new Map(), add),
  __neg__: (self) => combined(new Map(), self, sub),
  __eq__: operatorMethod(isCounter, countersEqual),
  __ne__: operatorMethod(isCounter, (self, other) => !countersEqual(self, other)),
  __le__: operatorMethod(isMultiset, (self, other) => allCounts(self, other, le)),
  __ge__: operatorMethod(isMultiset, (self, other) => allCounts(self, other, ge)),
  __lt__: operatorMethod(isMultiset, (self, other) => allCounts(self, other, le) && !allCounts(self, other, eq)),
  __gt__: operatorMethod(isMultiset, (self, other) => allCounts(self, other, ge) && !allCounts(self, other, eq)),
  __repr__(self) {
    if (self.size === 0) return `${typeName(self)}()`;
    try {
      return `${typeName(self)}(${repr(dictOf(mostCommon(self)))})`;
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      return `${typeName(self)}(${repr(dict(self))})`; // The counts cannot be ordered.
    }
  },
  __reduce__: (self) => tupleOf(typeOf(self), tupleOf(dict(self))),
  copy: (self) => call(typeOf(self), self),
  *elements(self) {
    for (const [key, count] of self) for (let left = toSize(count); left > 0; left--) yield key;
  },
  fromkeys: classMethod(() => {
    throw new NotImplementedError("Counter.fromkeys() is undefined.  Use Counter(iterable) instead.");
  }),
  most_common: signature(mostCommon, "self, n="),
  subtract: (self, ...args) => tally(sub, self, args),
  total: (self) => sum([...self.values()]),
  update: (self, ...args) => tally(add, self, args),
});
