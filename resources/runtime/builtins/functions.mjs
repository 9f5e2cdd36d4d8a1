// The small built-in functions.
import { checkCharacterLength, fromCodePoint, getCodePoint } from "../base/code-points.mjs";
import { TypeError } from "../base/errors.mjs";
import { iterate } from "../core/iteration.mjs";
import { signature, unwrap } from "../core/registry.mjs";
import { special, typeName } from "../core/types.mjs";
import { bufferOf, isBytesOrArray } from "./buffers.mjs";
import { bool } from "./comparisons.mjs";
import { roundHalfEven } from "./float.mjs";
import { isString } from "./kinds.mjs";
import { fromWhole, toIndex } from "./numbers.mjs";
import { abs } from "./operators.mjs";

export function all(items) {
  for (const item of iterate(items)) if (!bool(item)) return false;
  return true;
}
signature(all, "iterable, /");

export function any(items) {
  for (const item of iterate(items)) if (bool(item)) return true;
  return false;
}
signature(any, "iterable, /");

export function round(x, digits = null) {
  if (digits === null && typeof x === "number") return fromWhole(roundHalfEven(x));
  const method = special(x, "__round__");
  if (!method) throw new TypeError(`type ${typeName(x)} doesn't define __round__ method`);
  return digits === null ? method(x) : method(x, digits);
}
signature(round, "number, ndigits=");

function prefixedDigits(x, prefix, base) {
  const value = toIndex(x);
  return `${value < 0 ? "-" : ""}${prefix}${abs(value).toString(base)}`;
}

export function bin(x) {
  return prefixedDigits(x, "0b", 2);
}
signature(bin, "number, /");

export function oct(x) {
  return prefixedDigits(x, "0o", 8);
}
signature(oct, "number, /");

export function hex(x) {
  return prefixedDigits(x, "0x", 16);
}
signature(hex, "number, /");

export function chr(x) {
  return fromCodePoint(toIndex(x));
}
signature(chr, "i, /");

export function ord(x) {
  if (typeof x === "string") return getCodePoint(x);
  const value = isBytesOrArray(x) ? bufferOf(x) : unwrap(x);
  if (!isString(value) && !(value instanceof Uint8Array)) {
    throw new TypeError(`ord() expected string of length 1, but ${typeName(x)} found`);
  }
  if (isString(value)) return getCodePoint(value);
  checkCharacterLength(value.length);
  return value[0];
}
signature(ord, "c, /");
