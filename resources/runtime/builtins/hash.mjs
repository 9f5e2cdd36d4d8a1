// `hash` and `id`. Numbers, tuples and frozensets get CPython's own hashes, on which the order of a set depends.
import { splitDouble } from "../base/doubles.mjs";
import { TypeError } from "../base/errors.mjs";
import { Float, fromBigInt, isInt, isNumber, isSmallInt } from "../base/numbers.mjs";
import { PyObject } from "../core/classes.mjs";
import { signature, unwrap } from "../core/registry.mjs";
import { isClass, lookup, special, typeName, typeOf } from "../core/types.mjs";
import { isPlainArray } from "./kinds.mjs";
import { toIndex } from "./numbers.mjs";
import { hasConstantNoneHash } from "../versions.mjs";

// The hash last computed, in halves of 32 bits because BigInts would make tuples slow keys. `arbitrary` is set by a
// hash that differs from one run of CPython to the next: that of a string or an address.
export const hashed = { high: 0, low: 0, arbitrary: false };

// A replay sets `of` to give the hashes that strings, None and classes had in the recorded run. Bytes hash as their Latin-1 text.
export const fixedHashes = { of: null };

const HASH_MODULUS = (1n << 61n) - 1n;
const objectIds = new WeakMap();
const primitiveIds = new Map();
const lastId = { value: 0x7f0000000000 };

export function id(x) {
  const value = x instanceof Float ? `float ${x}` : typeof x === "string" ? `str ${x}` : x;
  const ids = Object(value) === value ? objectIds : primitiveIds;
  if (!ids.has(value)) ids.set(value, (lastId.value += 16));
  return ids.get(value);
}
signature(id, "obj, /");

export function hash(x) {
  computeHash(x);
  return lastHash();
}
signature(hash, "obj, /");

function lastHash() {
  const value = hashed.high * 0x100000000 + (hashed.low >>> 0);
  return Number.isSafeInteger(value) ? value : (BigInt(hashed.high) << 32n) + BigInt(hashed.low >>> 0);
}

// Whether an object is hashed, and so found in a dict, by its identity alone.
export function hashesByIdentity(x) {
  const method = lookup(typeOf(x), "__hash__");
  return method === undefined || method === lookup(PyObject, "__hash__");
}

// Leaves the hash of x in `hashed`.
export function computeHash(x) {
  if (isSmallInt(x)) storeHash(x);
  else if (x === null && hasConstantNoneHash) storeHash(0xfca86420);
  else if (fixedHashes.of && (typeof x === "string" || x === null)) storeHash(fixedHashes.of(x));
  else if (typeof x === "string") computeTextHash(x);
  else if (isPlainArray(x) && Object.isFrozen(x)) computeTupleHash(x);
  else if (isNumber(x)) storeHash(numberHash(x));
  else if (x === null || hashesByIdentity(x)) {
    const fixed = fixedHashes.of && isClass(x) ? fixedHashes.of(x) : undefined;
    storeHash(fixed ?? id(x));
    hashed.arbitrary ||= fixed === undefined;
  } else {
    const method = special(x, "__hash__");
    if (!method) throw new TypeError(`unhashable type: '${typeName(x)}'`);
    const result = unwrap(method(x));
    if (!isInt(result)) throw new TypeError("__hash__ method should return an integer");
    storeHash(
      typeof result === "bigint" && BigInt.asIntN(64, result) !== result ? numberHash(result) : toIndex(result),
    );
  }
}

function storeHash(value) {
  if (typeof value === "bigint") {
    hashed.high = Number(value >> 32n);
    hashed.low = Number(BigInt.asIntN(32, value));
  } else {
    hashed.high = Math.floor(value / 0x100000000) | 0;
    hashed.low = value === -1 ? -2 : value | 0;
  }
}

// A number's value modulo the prime 2**61 - 1, so that equal numbers of any type hash alike.
function numberHash(x) {
  const value = x.valueOf();
  if (typeof value === "boolean" || Number.isSafeInteger(value)) return Number(value);
  if (typeof value === "bigint") return fromBigInt(value % HASH_MODULUS);
  if (!Number.isFinite(value)) return Math.sign(value) * 314159 || 0;
  const [mantissa, exponent] = splitDouble(value);
  const size = (mantissa << BigInt(((exponent % 61) + 61) % 61)) % HASH_MODULUS;
  return fromBigInt(value < 0 ? -size : size);
}

function computeTextHash(text) {
  let [high, low] = [0, 0];
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ (text.charCodeAt(i) + 0x9e37), 0x01000193);
    high = (Math.imul(high, 31) + (low >>> 7)) | 0;
  }
  hashed.high = high >> 12;
  hashed.low = low;
  hashed.arbitrary ||= text.length > 0;
}

// The upper 32 bits of the product of two unsigned 32-bit numbers.
function upperProduct(a, b) {
  const first = (a >>> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >>> 16);
  const second = (a & 0xffff) * (b >>> 16) + (first & 0xffff);
  return ((a >>> 16) * (b >>> 16) + (first >>> 16) + (second >>> 16)) | 0;
}

// hashed = hashed * factor + addend, modulo 2**64.
function multiplyAdd(factorHigh, factorLow, addendHigh, addendLow) {
  const { high, low } = hashed;
  const sum = (Math.imul(low, factorLow) >>> 0) + (addendLow >>> 0);
  const cross = Math.imul(high, factorLow) + Math.imul(low, factorHigh);
  hashed.high = (upperProduct(low, factorLow) + cross + addendHigh + (sum > 0xffffffff ? 1 : 0)) | 0;
  hashed.low = sum | 0;
}

// One round of xxHash64 for each item.
function mixItemHashes(items) {
  let high = 0x27d4eb2f;
  let low = 0x165667c5;
  for (let i = 0; i < items.length; i++) {
    computeHash(items[i]);
    multiplyAdd(0xc2b2ae3d | 0, 0x27d4eb4f, high, low);
    high = (hashed.high << 31) | (hashed.low >>> 1);
    hashed.low = (hashed.low << 31) | (hashed.high >>> 1);
    hashed.high = high;
    multiplyAdd(0x9e3779b1 | 0, 0x85ebca87 | 0, 0, 0);
    high = hashed.high;
    low = hashed.low;
  }
  hashed.high = high;
  hashed.low = low;
}

// The hash of a slice, which unlike that of a tuple leaves out the length.
export function hashItemsOnly(items) {
  mixItemHashes(items);
  return lastHash();
}

function computeTupleHash(items) {
  mixItemHashes(items);
  multiplyAdd(0, 1, 0x27d4eb2f, items.length ^ 0x165667c5 ^ 3527539);
}

export function tupleHash(items) {
  computeTupleHash(items);
  return lastHash();
}

const frozensetHashes = new WeakMap();

export function frozensetHash(members) {
  const wasArbitrary = hashed.arbitrary;
  if (!frozensetHashes.has(members)) {
    hashed.arbitrary = false;
    frozensetHashes.set(members, { value: mixMemberHashes(members), arbitrary: hashed.arbitrary });
  }
  const { value, arbitrary } = frozensetHashes.get(members);
  hashed.arbitrary = wasArbitrary || arbitrary;
  return value;
}

function mixMemberHashes(members) {
  let mixed = (BigInt(members.size) + 1n) * 1927868237n;
  for (const member of members.values()) {
    const value = BigInt(hash(member));
    mixed ^= (value ^ 89869747n ^ (value << 16n)) * 3644798167n;
  }
  mixed = BigInt.asUintN(64, mixed);
  mixed ^= (mixed >> 11n) ^ (mixed >> 25n);
  return fromBigInt(BigInt.asIntN(64, mixed * 69069n + 907133923n));
}
