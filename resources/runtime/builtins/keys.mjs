// Finds the key of a Map or Set that equals a given one by Python's rules.
//
// A table holds the real keys. JavaScript finds strings, numbers and most objects itself. For the others, such as
// tuples, the table gets an index by hash on first need, and a new one whenever its size shows that JavaScript code
// has changed it.
import { TypeError } from "../base/errors.mjs";
import { Float } from "../base/numbers.mjs";
import { eq } from "./comparisons.mjs";
import { computeHash, hashed, hashesByIdentity } from "./hash.mjs";
import { describesUnhashableKeys } from "../versions.mjs";
import { typeName, typeOf } from "../core/types.mjs";
import { formatClassName } from "../core/type-expressions.mjs";

const keyIndexes = new WeakMap();

// Whether JavaScript's identity is the equality of this key.
function isDirectKey(key) {
  if (typeof key !== "object" && typeof key !== "function") return !Object.is(key, -0);
  return key === null || (!Array.isArray(key) && hashesByIdentity(key));
}

function bucketNumber(key) {
  computeHash(key);
  return (hashed.low ^ Math.imul(hashed.high, 0x9e3779b1)) & 0x3fffffff;
}

// The bucket number of a key that the program supplies, which may be unhashable.
function computeBucketNumber(table, key) {
  try {
    return bucketNumber(key);
  } catch (error) {
    if (!describesUnhashableKeys || error?.constructor !== TypeError) throw error;
    const role = table instanceof Set ? "set element" : typeName(table) === "frozendict" ? "frozendict key" : "dict key";
    throw new TypeError(`cannot use '${formatKeyType(key)}' as a ${role} (${error.message})`);
  }
}

function formatKeyType(key) {
  return formatClassName(typeOf(key)).replace(/^__main__\./, "");
}

function addToIndex(index, key, number) {
  const bucket = index.buckets.get(number);
  if (bucket) bucket.push(key);
  else index.buckets.set(number, [key]);
  index.size++;
  // An alias may equal a direct key, as 1.0 equals 1. A tuple never does.
  index.hasAliases ||= !Array.isArray(key) && !isDirectKey(key);
}

function keyIndexOf(table) {
  let index = keyIndexes.get(table);
  if (index?.size !== table.size) {
    index = { buckets: new Map(), size: 0, hasAliases: false };
    for (const key of table.keys()) addToIndex(index, key, bucketNumber(key));
    keyIndexes.set(table, index);
  }
  return index;
}

function searchIndex(index, key, number) {
  const bucket = index.buckets.get(number);
  if (bucket) for (const candidate of bucket) if (eq(candidate, key)) return candidate;
  return undefined;
}

// True is 1 and False is 0. A caller may give a small int as a BigInt.
function findTwin(table, key) {
  if (typeof key === "bigint" && Number.isSafeInteger(Number(key))) return findKey(table, Number(key));
  if (typeof key === "boolean") return table.has(Number(key)) ? Number(key) : undefined;
  return (key === 0 || key === 1) && table.has(key === 1) ? key === 1 : undefined;
}

// The table's own key that equals `key`, or undefined.
export function findKey(table, key) {
  if (table.has(key)) return key;
  if (isDirectKey(key) && !keyIndexes.get(table)?.hasAliases) return findTwin(table, key);
  const number = computeBucketNumber(table, key);
  return table.size === 0 ? undefined : searchIndex(keyIndexOf(table), key, number);
}

// The key under which to store `key`. The caller must store it at once, since the index already counts it.
export function claimKey(table, key) {
  if (table.has(key)) return key;
  if (isDirectKey(key) && !keyIndexes.has(table)) return findTwin(table, key) ?? key;
  const number = computeBucketNumber(table, key);
  const index = keyIndexOf(table);
  const found = searchIndex(index, key, number);
  if (found !== undefined) return found;
  // A Map would turn -0 into the int 0.
  const stored = Object.is(key, -0) ? new Float(key) : key;
  addToIndex(index, stored, number);
  return stored;
}

// Removes a key that `findKey` gave.
export function removeKey(table, key) {
  const index = keyIndexes.get(table);
  if (index) {
    const number = bucketNumber(key);
    const bucket = index.buckets.get(number) ?? [];
    const position = bucket.findIndex((candidate) => candidate === key || Object.is(candidate, key));
    if (position < 0) keyIndexes.delete(table);
    else if (bucket.length === 1) index.buckets.delete(number);
    else bucket.splice(position, 1);
    index.size--;
  }
  table.delete(key);
}

export function removeAllKeys(table) {
  keyIndexes.delete(table);
  table.clear();
}
