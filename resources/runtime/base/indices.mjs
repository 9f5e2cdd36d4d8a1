// Checks of the numbers that are given as an int, an index, a count or a slice bound.
import { IndexError, OverflowError, TypeError } from "./errors.mjs";
import { isInt, isSmallInt } from "./numbers.mjs";
import { getPlainTypeName } from "./plain-values.mjs";
import { sliceIndexMessage } from "../versions.mjs";

/** @type {(value: number) => number} */
export function requireInt(value) {
  if (!isInt(value)) throw new TypeError(`'${getPlainTypeName(value)}' object cannot be interpreted as an integer`);
  return value;
}

// An index or count as a Number. CPython throws `Failure` for one that does not fit a machine word.
/** @type {(value: number, Failure?: new (message: string) => Error, typeName?: string) => number} */
export function intToSize(value, Failure = OverflowError, typeName = "int") {
  if (isSmallInt(value)) return value;
  const big = BigInt(requireInt(value));
  if (BigInt.asIntN(64, big) !== big) throw new Failure(`cannot fit '${typeName}' into an index-sized integer`);
  return Number(big);
}

// The non-negative index that the int `index` selects among `length` items. `description` starts the error message.
/** @type {(index: number, length: number, description: string) => number} */
export function resolveIndex(index, length, description) {
  const size = intToSize(index, IndexError);
  if (size < -length || size >= length) throw new IndexError(`${description} out of range`);
  return size < 0 ? size + length : size;
}

// A slice bound as a Number, or `fallback` if it is None or missing.
/** @type {(bound: number | null | undefined, fallback: number) => number} */
export function readBound(bound, fallback) {
  if (bound === null || bound === undefined) return fallback;
  if (isSmallInt(bound)) return bound;
  if (!isInt(bound)) throw new TypeError(sliceIndexMessage);
  return Number(bound);
}

// `index` counted from the start, and limited to the range from 0 to `length`.
/** @type {(index: number, length: number) => number} */
export function clampIndex(index, length) {
  return index < 0 ? Math.max(index + length, 0) : Math.min(index, length);
}

// [start, stop] as `str.find` reads them. The start may be greater than the stop.
/** @type {(length: number, start?: number | null, stop?: number | null) => [number, number]} */
export function resolveSearchBounds(length, start, stop) {
  const first = readBound(start, 0);
  return [first < 0 ? clampIndex(first, length) : first, clampIndex(readBound(stop, length), length)];
}
