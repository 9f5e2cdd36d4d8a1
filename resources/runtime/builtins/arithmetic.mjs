// `divmod` and `pow` on plain ints and floats of any size.
import { tupleOf } from "../base/arrays.mjs";
import { moduloNumbers } from "../base/arithmetic.mjs";
import { OverflowError, ValueError, ZeroDivisionError } from "../base/errors.mjs";
import { fromBigInt, isFloat, isInt, toFloat } from "../base/numbers.mjs";
import { complexOf, complexPow } from "./complex.mjs";
import { toDouble } from "./numbers.mjs";
import { floorDiv, mod } from "./operators.mjs";
import { doublePow } from "./power.mjs";
import { floatDivmodMessage, zeroPowerMessage } from "../versions.mjs";

export function divmodNumbers(a, b) {
  if ((isFloat(a) || isFloat(b)) && toDouble(b) === 0) throw new ZeroDivisionError(floatDivmodMessage);
  return tupleOf(floorDiv(a, b), mod(a, b));
}

export function powNumbers(a, b) {
  if (isInt(a) && isInt(b) && b >= 0) return intPow(a, b);
  const [base, exponent] = [toDouble(a), toDouble(b)];
  const finite = Number.isFinite(base) && Number.isFinite(exponent);
  if (finite && base === 0 && exponent < 0) throw new ZeroDivisionError(zeroPowerMessage);
  if (finite && base < 0 && !Number.isInteger(exponent)) return complexPow(complexOf(base, 0), complexOf(exponent, 0));
  const power = doublePow(base, exponent);
  if (finite && !Number.isFinite(power)) throw new OverflowError(34, "Numerical result out of range");
  return toFloat(power);
}

function intPow(base, exponent) {
  if (typeof base === "number" && exponent < 64) {
    let power = 1;
    for (let i = 0; i < exponent; i++) power *= base;
    if (Number.isSafeInteger(power)) return power + 0;
  }
  if (base >= -1 && base <= 1 && exponent > 2) return intPow(Number(base), BigInt(exponent) & 1n ? 1 : 2);
  return fromBigInt(BigInt(base) ** BigInt(exponent));
}

export function modularPow(a, b, c) {
  const modulus = BigInt(c) < 0n ? -BigInt(c) : BigInt(c);
  if (modulus === 0n) throw new ValueError("pow() 3rd argument cannot be 0");
  let [base, exponent, power] = [BigInt(moduloNumbers(a, fromBigInt(modulus))), BigInt(b), 1n];
  if (exponent < 0n) [base, exponent] = [modularInverse(base, modulus), -exponent];
  for (const bit of exponent.toString(2)) {
    power = (power * power) % modulus;
    if (bit === "1") power = (power * base) % modulus;
  }
  return moduloNumbers(fromBigInt(power), c);
}

/** @type {(value: bigint, modulus: bigint) => bigint} */
function modularInverse(value, modulus) {
  let [a, b, x, y] = [value, modulus, 1n, 0n];
  while (b !== 0n) [a, b, x, y] = [b, a % b, y, x - (a / b) * y];
  if (a !== 1n) throw new ValueError("base is not invertible for the given modulus");
  return x;
}
