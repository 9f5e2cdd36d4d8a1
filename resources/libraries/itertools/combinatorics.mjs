import {
  iteratorType,
  makeIterator,
  methods,
  signature,
  takeKeywords,
  toArray,
  toSize,
  TypeError,
  typeName,
  ValueError,
} from "../../runtime/index.mjs";
import { itertoolsSupportPickling, negativeCombinationLengthMessage } from "../../runtime/versions.mjs";

/** @param {unknown} self */
function refuseToReduce(self) {
  throw new TypeError(`cannot pickle 'itertools.${typeName(self)}' object`);
}

export function declareIterator(factory, parameters) {
  signature(factory, parameters);
  iteratorType(factory, { module: "itertools" });
  if (!itertoolsSupportPickling) methods(factory, { __reduce__: refuseToReduce });
}

/** Goes through rows of positions. `advance` changes the row in place, and is false after the last. */
function selections(type, positions, itemAt, advance) {
  let isFirst = true;
  return makeIterator(type, () => {
    if (positions && !isFirst && !advance(positions)) positions = null;
    isFirst = false;
    return positions ? Object.freeze(positions.map(itemAt)) : undefined;
  });
}

function lengthArgument(value, complaint = "r must be non-negative") {
  if (toSize(value) < 0) throw new ValueError(complaint);
  return toSize(value);
}

export function product(...sources) {
  const times = lengthArgument(takeKeywords(sources).repeat ?? 1, "repeat argument cannot be negative");
  const pools = Array(times)
    .fill(sources.map((source) => toArray(source)))
    .flat();
  const first = pools.every((pool) => pool.length > 0) ? pools.map(() => 0) : null;
  const advance = (row) => {
    const place = row.findLastIndex((position, i) => position < pools[i].length - 1);
    if (place >= 0) row.fill(0, place + 1)[place]++;
    return place >= 0;
  };
  return selections(product, first, (position, i) => pools[i][position], advance);
}
declareIterator(product, "*iterables, repeat=");

/** Rows whose positions rise by at least `gap`. */
function risingSelections(type, items, count, gap) {
  const [pool, length] = [toArray(items), lengthArgument(count, negativeCombinationLengthMessage)];
  const exists = length === 0 || gap * (length - 1) < pool.length;
  const advance = (row) => {
    const place = row.findLastIndex((position, i) => position < pool.length - 1 - gap * (length - 1 - i));
    if (place < 0) return false;
    row[place]++;
    for (let i = place + 1; i < length; i++) row[i] = row[i - 1] + gap;
    return true;
  };
  return selections(
    type,
    exists ? Array.from({ length }, (_, i) => gap * i) : null,
    (position) => pool[position],
    advance,
  );
}

export function combinations(items, count) {
  return risingSelections(combinations, items, count, 1);
}
declareIterator(combinations, "iterable, r");

export function combinations_with_replacement(items, count) {
  return risingSelections(combinations_with_replacement, items, count, 0);
}
declareIterator(combinations_with_replacement, "iterable, r");

export function permutations(items, count = null) {
  const pool = toArray(items);
  const length = count === null ? pool.length : lengthArgument(count);
  const isUsed = pool.map((_, position) => position < length);
  const advance = (row) => {
    for (let place = length - 1; place >= 0; place--) {
      isUsed[row[place]] = false;
      const next = isUsed.indexOf(false, row[place] + 1);
      if (next < 0) continue;
      for (let i = place; i < length; i++) isUsed[(row[i] = i === place ? next : isUsed.indexOf(false))] = true;
      return true;
    }
    return false;
  };
  const first = length > pool.length ? null : Array.from({ length }, (_, i) => i);
  return selections(permutations, first, (position) => pool[position], advance);
}
declareIterator(permutations, "iterable, r=");
