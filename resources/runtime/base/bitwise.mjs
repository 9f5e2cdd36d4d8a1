// Shifts and bitwise operators on ints of any size.
import { OverflowError, ValueError } from "./errors.mjs";
import { fromBigInt, isSmallInt, isWord } from "./numbers.mjs";

/** @type {(value: number, count: number) => number} */
export function shiftIntLeft(value, count) {
  if (isSmallInt(value) && isSmallInt(count) && count >= 0 && count < 53) {
    const shifted = count < 30 ? value * (1 << count) : value * (1 << 30) * (1 << (count - 30));
    if (Number.isSafeInteger(shifted)) return shifted;
  }
  return shiftInt(value, count, true);
}

/** @type {(value: number, count: number) => number} */
export function shiftIntRight(value, count) {
  if (isSmallInt(value) && isSmallInt(count) && count >= 0 && count < 31) return Math.floor(value / (1 << count));
  if (isSmallInt(value) && isSmallInt(count) && count >= 0 && count < 64) return Math.floor(value / 2 ** count);
  return shiftInt(value, count, false);
}

/** @type {(a: number, count: number, left: boolean) => number} */
function shiftInt(a, count, left) {
  if (count < 0) throw new ValueError("negative shift count");
  if (left && count > 2 ** 66 && BigInt(a) !== 0n) throw new OverflowError("too many digits in integer");
  return fromBigInt(left ? BigInt(a) << BigInt(count) : BigInt(a) >> BigInt(count));
}

// JavaScript's bitwise operators take 32 bits, so a small int goes through them in two halves.
/** @type {(x: number) => number} */
function upperBits(x) {
  return Math.floor(x / 0x100000000);
}

/** @type {(upper: number, lower: number) => number} */
function joinBits(upper, lower) {
  const joined = upper * 0x100000000 + (lower >>> 0);
  return Number.isSafeInteger(joined) ? joined : fromBigInt(BigInt(joined));
}

/** @type {(a: number, b: number) => number} */
export function andInts(a, b) {
  return isWord(a) && isWord(b) ? a & b : andWideInts(a, b);
}

/** @type {(a: number, b: number) => number} */
function andWideInts(a, b) {
  if (isSmallInt(a) && isSmallInt(b)) return joinBits(upperBits(a) & upperBits(b), a & b);
  return fromBigInt(BigInt(a) & BigInt(b));
}

/** @type {(a: number, b: number) => number} */
export function orInts(a, b) {
  return isWord(a) && isWord(b) ? a | b : orWideInts(a, b);
}

/** @type {(a: number, b: number) => number} */
function orWideInts(a, b) {
  if (isSmallInt(a) && isSmallInt(b)) return joinBits(upperBits(a) | upperBits(b), a | b);
  return fromBigInt(BigInt(a) | BigInt(b));
}

/** @type {(a: number, b: number) => number} */
export function xorInts(a, b) {
  return isWord(a) && isWord(b) ? a ^ b : xorWideInts(a, b);
}

/** @type {(a: number, b: number) => number} */
function xorWideInts(a, b) {
  if (isSmallInt(a) && isSmallInt(b)) return joinBits(upperBits(a) ^ upperBits(b), a ^ b);
  return fromBigInt(BigInt(a) ^ BigInt(b));
}
