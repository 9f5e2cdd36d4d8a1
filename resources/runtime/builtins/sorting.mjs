// `sorted`, `min` and `max`.
import { hasPairs } from "../base/code-points.mjs";
import { TypeError, ValueError } from "../base/errors.mjs";
import { keywords, takeKeywords } from "../base/keywords.mjs";
import { isNumber } from "../base/numbers.mjs";
import { call } from "../core/calls.mjs";
import { iterate, toArray } from "../core/iteration.mjs";
import { signature } from "../core/registry.mjs";
import { gt, lt } from "./comparisons.mjs";
import { isString } from "./kinds.mjs";
import { toFlag } from "./arguments.mjs";
import { emptyExtremeMessage } from "../versions.mjs";
import { mergeSort } from "./merge-sort.mjs";

// Whether JavaScript's own sort will do: any stable one gives the same result for keys with a total order.
function hasNativeOrder(keys) {
  const areNumbers = keys.every((key) => typeof key === "number" && !Number.isNaN(key));
  return areNumbers || keys.every((key) => isString(key) && !hasPairs(key));
}

// The items of a plain array in order. The array may be reused.
export function sortItems(items, key, reverse) {
  const descending = toFlag(reverse);
  const keys = key === null ? items : items.map((item) => call(key, item));
  const isNative = hasNativeOrder(keys);
  const sortWith = (array, getKey) =>
    isNative
      ? array.sort((a, b) => (getKey(a) < getKey(b) ? -1 : getKey(a) > getKey(b) ? 1 : 0))
      : mergeSort(array, (a, b) => lt(getKey(a), getKey(b)));
  // Reversing before and after keeps equal items in their first order.
  const sort = (array, getKey) => (descending ? sortWith(array.reverse(), getKey).reverse() : sortWith(array, getKey));
  if (key === null) return sort(items, (item) => item);
  return sort([...keys.keys()], (index) => keys[index]).map((index) => items[index]);
}

export function sorted(items, { key = null, reverse = false } = {}) {
  return sortItems(toArray(items), key, reverse);
}
signature(sorted, "iterable, /, *, key=, reverse=");

export function sortedByKey(items, key, reverse = false) {
  return sortItems(toArray(items), key, reverse);
}

function extreme(name, args, beats) {
  const { key = null, default: fallback } = takeKeywords(args);
  if (args.length === 0) throw new TypeError(`${name} expected at least 1 argument, got 0`);
  if (args.length > 1 && fallback !== undefined) {
    throw new TypeError(`Cannot specify a default for ${name}() with multiple positional arguments`);
  }
  let best, bestKey;
  for (const item of args.length === 1 ? iterate(args[0]) : args) {
    const itemKey = key === null ? item : call(key, item);
    if (best === undefined || beats(itemKey, bestKey)) {
      best = item;
      bestKey = itemKey;
    }
  }
  if (best === undefined && fallback === undefined) throw new ValueError(emptyExtremeMessage(name));
  return best === undefined ? fallback : best;
}

export function min(...args) {
  if (args.length === 2 && isNumber(args[0]) && isNumber(args[1])) return args[1] < args[0] ? args[1] : args[0];
  return extreme("min", args, lt);
}
signature(min, "*args, key=, default=");

export function max(...args) {
  if (args.length === 2 && isNumber(args[0]) && isNumber(args[1])) return args[1] > args[0] ? args[1] : args[0];
  return extreme("max", args, gt);
}
signature(max, "*args, key=, default=");

export function minByKey(items, key) {
  return min(items, keywords({ key }));
}

export function maxByKey(items, key) {
  return max(items, keywords({ key }));
}
