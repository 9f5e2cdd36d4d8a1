// Sorting and extremes, for keys that are all numbers or all strings.
import { emptyExtremeMessage } from "../versions.mjs";
import { compareText } from "./code-points.mjs";
import { ValueError } from "./errors.mjs";

/** @type {(a: number, b: number) => number} */
export function minNumber(a, b) {
  return b < a ? b : a;
}

/** @type {(a: number, b: number) => number} */
export function maxNumber(a, b) {
  return b > a ? b : a;
}

/** @type {(a: any, b: any) => number} */
function compareKeys(a, b) {
  return typeof a === "string" ? compareText(a, b) : a < b ? -1 : a > b ? 1 : 0;
}

// No key may be NaN.
/** @type {<T>(items: Iterable<T>, getKey?: (item: T) => number | string, isDescending?: boolean) => T[]} */
export function sortBy(items, getKey, isDescending = false) {
  if (!getKey) return [...items].sort(compareKeys);
  const sign = isDescending ? -1 : 1;
  const entries = [...items].map((item) => ({ item, key: getKey(item) }));
  return entries.sort((a, b) => sign * compareKeys(a.key, b.key)).map((entry) => entry.item);
}

/** @type {<T>(name: string, sign: number, items: Iterable<T>, getKey?: (item: T) => number | string) => T} */
function findExtreme(name, sign, items, getKey) {
  let best, bestKey;
  for (const item of items) {
    const key = getKey ? getKey(item) : item;
    if (best === undefined || sign * compareKeys(key, bestKey) > 0) [best, bestKey] = [item, key];
  }
  if (best === undefined) throw new ValueError(emptyExtremeMessage(name));
  return best;
}

/** @type {<T>(items: Iterable<T>, getKey?: (item: T) => number | string) => T} */
export function minBy(items, getKey) {
  return findExtreme("min", -1, items, getKey);
}

/** @type {<T>(items: Iterable<T>, getKey?: (item: T) => number | string) => T} */
export function maxBy(items, getKey) {
  return findExtreme("max", 1, items, getKey);
}
