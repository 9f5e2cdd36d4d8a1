// Lists and tuples. A tuple is a frozen array.
import { IndexError, MemoryError, TypeError } from "./errors.mjs";
import { clampIndex, intToSize, readBound, resolveIndex } from "./indices.mjs";
import { isInt, isWord } from "./numbers.mjs";
import { getPlainTypeName } from "./plain-values.mjs";

/** @type {<T extends any[]>(...items: T) => Readonly<T>} */
export function tupleOf(...items) {
  return Object.freeze(items);
}

// A list of tuples.
/** @type {(rows: any[][]) => any[]} */
export function freezeRows(rows) {
  rows.forEach(Object.freeze);
  return rows;
}

// The tuple for a caller's array. Any other value stays as it is.
/** @type {<T>(value: T) => T} */
export function toTuple(value) {
  return Array.isArray(value) && isExactList(value) ? /** @type {any} */ (Object.freeze([...value])) : value;
}

/** @type {<T = any>(items: readonly T[], index: number) => T} */
export function getItem(items, index) {
  if (isWord(index)) {
    const position = index < 0 ? index + items.length : index;
    if (position >= 0 && position < items.length) return items[position];
  }
  return items[resolveItemIndex(items, index, "index")];
}

/** @type {<T = any>(list: T[], index: number, value: T) => null} */
export function setItem(list, index, value) {
  if (isWord(index) && index >= 0 && index < list.length) {
    try {
      list[index] = value;
      return null;
    } catch {
      // A tuple, rejected below. Calling Object.isFrozen first would cost more than the store.
    }
  }
  return setOtherItem(list, index, value);
}

/** @type {<T = any>(list: T[], index: number, value: T) => null} */
function setOtherItem(list, index, value) {
  if (Object.isFrozen(list)) throw new TypeError("'tuple' object does not support item assignment");
  list[resolveItemIndex(list, index, "assignment index")] = value;
  return null;
}

/** @type {(items: readonly unknown[], index: number, description: string) => number} */
function resolveItemIndex(items, index, description) {
  const kind = Object.isFrozen(items) ? "tuple" : "list";
  if (!isInt(index)) throw createIndexTypeError(kind, getPlainTypeName(index));
  return resolveIndex(index, items.length, `${kind} ${description}`);
}

/** @type {(sequenceTypeName: string, indexTypeName: string) => Error} */
export function createIndexTypeError(sequenceTypeName, indexTypeName) {
  return new TypeError(`${sequenceTypeName} indices must be integers or slices, not ${indexTypeName}`);
}

/** @type {<T = any>(list: T[], index?: number) => T} */
export function popItem(list, index = -1) {
  return index === -1 && list.length > 0 ? /** @type {any} */ (list.pop()) : popOtherItem(list, index);
}

/** @type {(list: any[], index: number) => any} */
function popOtherItem(list, index) {
  const size = intToSize(index);
  if (list.length === 0) throw new IndexError("pop from empty list");
  if (size === 0) return list.shift();
  const position = resolveIndex(index, list.length, "pop index");
  const item = list[position];
  replaceItems(list, position, 1, []);
  return item;
}

/** @type {<T = any>(list: T[], index: number, value: T) => null} */
export function insertItem(list, index, value) {
  return replaceItems(list, clampIndex(intToSize(index), list.length), 0, [value]);
}

/** @type {(list: unknown[], index: number) => null} */
export function deleteItem(list, index) {
  return replaceItems(list, resolveItemIndex(list, index, "assignment index"), 1, []);
}

// `list += items`, where `items` may be `list` itself.
/** @type {<T = any>(list: T[], items: readonly any[]) => T[]} */
export function pushItems(list, items) {
  for (let index = 0, { length } = items; index < length; index++) list.push(items[index]);
  return list;
}

/** @type {<A = any, B = any>(first: readonly A[], second: readonly B[]) => (A | B)[]} */
export function concatLists(first, second) {
  return [...first, ...second];
}

/** @type {<T = any>(items: readonly T[], count: number) => T[]} */
export function repeatList(items, count) {
  const length = Math.max(intToSize(count), 0) * items.length;
  if (length >= 2 ** 32) throw new MemoryError();
  if (items.length === 1) return new Array(length).fill(items[0]);
  const repeated = [];
  for (let index = 0; index < length; index++) repeated.push(items[index % items.length]);
  return repeated;
}

/** @type {(bytes: Uint8Array, index: number) => number} */
export function getByte(bytes, index) {
  const isInRange = isWord(index) && index >= 0 && index < bytes.length;
  return bytes[isInRange ? index : resolveIndex(index, bytes.length, "index")];
}

// `items[start:stop]`, which is a tuple if `items` is one.
/** @type {<T = any>(items: readonly T[], start?: number | null, stop?: number | null) => T[]} */
export function sliceList(items, start, stop) {
  const { length } = items;
  const copy = copyItems(items, clampIndex(readBound(start, 0), length), clampIndex(readBound(stop, length), length));
  if (Object.isFrozen(items)) Object.freeze(copy);
  return copy;
}

// By index, because iteration could run a subclass's code, and `slice` is many times slower on a frozen array.
/** @type {<T = any>(items: readonly T[], start?: number, stop?: number) => T[]} */
export function copyItems(items, start = 0, stop = items.length) {
  if (stop - start > 32 && isExactList(items)) return items.slice(start, stop);
  const copy = [];
  for (let i = start; i < stop; i++) copy.push(items[i]);
  return copy;
}

// As `splice`, for any number of new items.
/** @type {<T = any>(self: T[], start: number, count: number, items: readonly T[]) => null} */
export function replaceItems(self, start, count, items) {
  if (self.constructor === Array && items.length < 1000) {
    self.splice(start, count, ...items);
    return null;
  }
  const rest = copyItems(self).slice(start + count);
  self.length = start;
  for (const item of items) self.push(item);
  for (const item of rest) self.push(item);
  return null;
}

/** @type {(items: readonly unknown[]) => boolean} */
function isExactList(items) {
  return items.constructor === Array && !Object.isFrozen(items);
}
