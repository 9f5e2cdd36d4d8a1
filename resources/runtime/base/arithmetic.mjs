// Arithmetic on ints and floats of any size. Each export handles unboxed operands, and calls another function for the rest.
import { hasSignBit, nearestDouble, numberToDouble } from "./doubles.mjs";
import { OverflowError, ZeroDivisionError } from "./errors.mjs";
import { fromBigInt, isInt, isSmallInt, isWord, toFloat } from "./numbers.mjs";
import {
  floatDivisionMessage,
  floatFloorDivisionMessage,
  floatModuloMessage,
  intFloorDivisionMessage,
  intModuloMessage,
} from "../versions.mjs";

/** @type {(a: number, b: number) => number} */
export function addNumbers(a, b) {
  return isWord(a) && isWord(b) ? a + b : addWideNumbers(a, b);
}

// For operands that are not both 32-bit ints.
/** @type {(a: number, b: number) => number} */
export function addWideNumbers(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const sum = a + b;
    if (!isSmallInt(a) || !isSmallInt(b)) return toFloat(sum);
    if (Number.isSafeInteger(sum)) return sum;
  }
  return addOtherNumbers(a, b);
}

/** @type {(a: number, b: number) => number} */
function addOtherNumbers(a, b) {
  if (!isInt(a) || !isInt(b)) return toFloat(numberToDouble(a) + numberToDouble(b));
  return fromBigInt(BigInt(a) + BigInt(b));
}

/** @type {(a: number, b: number) => number} */
export function subtractNumbers(a, b) {
  return isWord(a) && isWord(b) ? a - b : subtractWideNumbers(a, b);
}

// For operands that are not both 32-bit ints.
/** @type {(a: number, b: number) => number} */
export function subtractWideNumbers(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const difference = a - b;
    if (!isSmallInt(a) || !isSmallInt(b)) return toFloat(difference);
    if (Number.isSafeInteger(difference)) return difference;
  }
  return subtractOtherNumbers(a, b);
}

/** @type {(a: number, b: number) => number} */
function subtractOtherNumbers(a, b) {
  if (!isInt(a) || !isInt(b)) return toFloat(numberToDouble(a) - numberToDouble(b));
  return fromBigInt(BigInt(a) - BigInt(b));
}

/** @type {(a: number, b: number) => number} */
export function multiplyNumbers(a, b) {
  if (typeof a === "number" && typeof b === "number") {
    const product = a * b;
    if (!isSmallInt(a) || !isSmallInt(b)) return toFloat(product);
    if (Number.isSafeInteger(product)) return product + 0; // Adding 0 turns -0, a float, into 0.
  }
  return multiplyOtherNumbers(a, b);
}

/** @type {(a: number, b: number) => number} */
function multiplyOtherNumbers(a, b) {
  if (!isInt(a) || !isInt(b)) return toFloat(numberToDouble(a) * numberToDouble(b));
  return fromBigInt(BigInt(a) * BigInt(b));
}

/** @type {(a: number, b: number) => number} */
export function divideNumbers(a, b) {
  return typeof a === "number" && typeof b === "number" && b !== 0 ? toFloat(a / b) : divideOtherNumbers(a, b);
}

// For operands of which one is a float. The result is not boxed.
/** @type {(a: number, b: number) => number} */
export function divideFloats(a, b) {
  if (+b === 0) throw new ZeroDivisionError(floatDivisionMessage);
  return a / b;
}

/** @type {(a: number, b: number) => number} */
function divideOtherNumbers(a, b) {
  const ints = isInt(a) && isInt(b);
  if (!ints || (typeof a !== "bigint" && typeof b !== "bigint")) {
    const top = numberToDouble(a);
    const bottom = numberToDouble(b);
    if (bottom === 0) throw new ZeroDivisionError(ints ? "division by zero" : floatDivisionMessage);
    return toFloat(top / bottom);
  }
  const [top, bottom] = [BigInt(a), BigInt(b)];
  if (bottom === 0n) throw new ZeroDivisionError("division by zero");
  const size = nearestDouble(top < 0n ? -top : top, bottom < 0n ? -bottom : bottom);
  if (size === Infinity) throw new OverflowError("integer division result too large for a float");
  return toFloat(top < 0n !== bottom < 0n ? -size : size);
}

/** @type {(a: number, b: number) => number} */
export function floorDivideNumbers(a, b) {
  return isSmallInt(a) && isSmallInt(b) && b !== 0 ? Math.floor(a / b) + 0 : floorDivideOtherNumbers(a, b);
}

/** @type {(a: number, b: number) => number} */
function floorDivideOtherNumbers(a, b) {
  if (!isInt(a) || !isInt(b)) return toFloat(floorDivideDoubles(numberToDouble(a), numberToDouble(b)));
  const [top, bottom] = [BigInt(a), BigInt(b)];
  if (bottom === 0n) throw new ZeroDivisionError(intFloorDivisionMessage);
  const quotient = top / bottom;
  return fromBigInt(top < 0n !== bottom < 0n && quotient * bottom !== top ? quotient - 1n : quotient);
}

/** @type {(a: number, b: number) => number} */
function floorDivideDoubles(a, b) {
  if (b === 0) throw new ZeroDivisionError(floatFloorDivisionMessage);
  const rest = a % b;
  const quotient = (a - rest) / b - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0);
  if (quotient === 0) return hasSignBit(a / b) ? -0 : 0;
  const floor = Math.floor(quotient);
  return quotient - floor > 0.5 ? floor + 1 : floor;
}

/** @type {(a: number, b: number) => number} */
export function moduloNumbers(a, b) {
  if (!isSmallInt(a) || !isSmallInt(b) || b === 0) return moduloOtherNumbers(a, b);
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest + 0;
}

/** @type {(a: number, b: number) => number} */
function moduloOtherNumbers(a, b) {
  if (!isInt(a) || !isInt(b)) return toFloat(moduloDoubles(numberToDouble(a), numberToDouble(b)));
  const bottom = BigInt(b);
  if (bottom === 0n) throw new ZeroDivisionError(intModuloMessage);
  const rest = BigInt(a) % bottom;
  return fromBigInt(rest !== 0n && rest < 0n !== bottom < 0n ? rest + bottom : rest);
}

/** @type {(a: number, b: number) => number} */
function moduloDoubles(a, b) {
  if (b === 0) throw new ZeroDivisionError(floatModuloMessage);
  const rest = a % b;
  if (rest === 0) return b < 0 ? -0 : 0;
  return rest < 0 !== b < 0 ? rest + b : rest;
}

/** @type {(value: number) => number} */
export function negateNumber(value) {
  if (isSmallInt(value)) return 0 - value;
  return isInt(value) ? fromBigInt(-BigInt(value)) : toFloat(-value);
}

// JavaScript compares Numbers, BigInts and booleans with one another exactly.
/** @type {(a: number, b: number) => boolean} */
export function numbersEqual(a, b) {
  return typeof a === "number" && typeof b === "number" ? a === b : a.valueOf() == b.valueOf();
}
