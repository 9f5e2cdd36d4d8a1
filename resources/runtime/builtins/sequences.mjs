// What lists and tuples share. Instances of subclasses come here too, so items are read by position: iteration and
// the array methods that build an array could run a subclass's code.
import { copyItems, repeatList } from "../base/arrays.mjs";
import { TypeError } from "../base/errors.mjs";
import { formatItems } from "../base/plain-values.mjs";
import { sameOrEqual } from "./comparisons.mjs";
import { operatorMethod } from "./dispatch.mjs";
import { makeIterator } from "./iterators.mjs";
import { hasIndex, toIndex, toSize } from "./numbers.mjs";
import { repr } from "./text.mjs";

// The items as a tuple if the model is one.
export function like(model, items) {
  return Object.isFrozen(model) ? Object.freeze(items) : items;
}

export function repeatItems(items, times) {
  return repeatList(items, toSize(times));
}

export function itemsEqual(a, b) {
  if (a.length !== b.length) return false;
  return firstDifference(a, b) >= Math.min(a.length, b.length) && a.length === b.length;
}

function firstDifference(a, b) {
  let i = 0;
  while (i < a.length && i < b.length && sameOrEqual(a[i], b[i])) i++;
  return i;
}

// Orders two sequences as `compare` orders their first items that differ.
export function compareItems(a, b, compare) {
  const i = firstDifference(a, b);
  return i < a.length && i < b.length ? compare(a[i], b[i]) : compare(a.length, b.length);
}

export function orderMethod(accepts, compare) {
  return operatorMethod(accepts, (self, other) => compareItems(self, other, compare));
}

export function indexOfItem(items, item, start = 0, stop = Infinity) {
  if (typeof item === "string") {
    for (let i = start; i < stop && i < items.length; i++) {
      const other = items[i];
      if (typeof other === "string" ? other === item : sameOrEqual(other, item)) return i;
    }
    return -1;
  }
  for (let i = start; i < stop && i < items.length; i++) if (sameOrEqual(items[i], item)) return i;
  return -1;
}

// As `indexOfItem`, with the bounds that the method `index` takes.
export function searchItems(items, item, start = 0, stop = Number.MAX_SAFE_INTEGER) {
  const position = (bound) => {
    if (!hasIndex(bound)) throw new TypeError("slice indices must be integers or have an __index__ method");
    const index = Number(toIndex(bound));
    return index < 0 ? Math.max(index + items.length, 0) : index;
  };
  return indexOfItem(items, item, position(start), position(stop));
}

export function countItems(items, item) {
  let count = 0;
  for (let i = 0; i < items.length; i++) if (sameOrEqual(items[i], item)) count++;
  return count;
}

export function itemsRepr(items) {
  return formatItems(items, repr);
}

// An iterator of the given type that reads by position, and so sees what is appended meanwhile.
export function positionIterator(type, items) {
  let position = 0;
  return makeIterator(type, () => {
    if (position < items.length) return items[position++];
    position = Infinity;
    return undefined;
  });
}

export function joinItems(first, second) {
  if (first.length + second.length > 32 && !Object.isFrozen(first)) return first.concat(second);
  const joined = copyItems(first);
  for (let i = 0; i < second.length; i++) joined.push(second[i]);
  return joined;
}
