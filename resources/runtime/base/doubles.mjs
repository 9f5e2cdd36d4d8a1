// Exact conversions between ints and doubles.
import { OverflowError } from "./errors.mjs";

// An int or float as an unboxed double.
/** @type {(value: number) => number} */
export function numberToDouble(value) {
  if (typeof value === "number") return value;
  const double = Number(value);
  if (typeof value === "bigint" && !Number.isFinite(double)) throw new OverflowError("int too large to convert to float");
  return double;
}

/** @type {(double: number) => boolean} */
export function hasSignBit(double) {
  return double < 0 || Object.is(double, -0);
}

/** @type {(big: bigint) => number} */
export function bitLength(big) {
  const digits = (big < 0n ? -big : big).toString(16);
  return (digits.length - 1) * 4 + 32 - Math.clz32(parseInt(digits[0], 16));
}

const doubleBits = new DataView(new ArrayBuffer(8));

// [mantissa, exponent] such that the size of a finite double is mantissa * 2 ** exponent, the mantissa a BigInt.
/** @type {(double: number) => [bigint, number]} */
export function splitDouble(double) {
  doubleBits.setFloat64(0, Math.abs(double));
  const bits = doubleBits.getBigUint64(0);
  const [exponent, fraction] = [Number(bits >> 52n), BigInt.asUintN(52, bits)];
  return exponent === 0 ? [fraction, -1074] : [fraction | (1n << 52n), exponent - 1075];
}

// The quotient of two BigInts, neither negative, rounded half to even.
/** @type {(top: bigint, bottom: bigint) => bigint} */
export function roundedQuotient(top, bottom) {
  const [quotient, twice] = [top / bottom, (top % bottom) * 2n];
  return twice > bottom || (twice === bottom && quotient & 1n) ? quotient + 1n : quotient;
}

// The double nearest to top / bottom * 2 ** scale, for BigInts that are not negative. It may be infinite.
/** @type {(top: bigint, bottom: bigint, scale?: number) => number} */
export function nearestDouble(top, bottom, scale = 0) {
  if (top === 0n) return 0;
  let size = bitLength(top) - bitLength(bottom);
  if (size >= 0 ? top >= bottom << BigInt(size) : top << BigInt(-size) >= bottom) size++;
  if (size + scale > 1024) return Infinity;
  if (size + scale < -1075) return 0;
  const exponent = Math.max(size + scale - 53, -1074);
  const shift = BigInt(exponent - scale);
  const mantissa = shift >= 0n ? roundedQuotient(top, bottom << shift) : roundedQuotient(top << -shift, bottom);
  return Number(mantissa) * powerOfTwo(exponent);
}

// Built from bits, because `**` is not promised to be exact.
/** @type {(exponent: number) => number} */
export function powerOfTwo(exponent) {
  doubleBits.setBigUint64(0, exponent < -1022 ? 1n << BigInt(exponent + 1074) : BigInt(exponent + 1023) << 52n);
  return doubleBits.getFloat64(0);
}
