import { fromBigInt, int, isFloat, signature, toIndex, ValueError } from "../../runtime/index.mjs";
import { factorialAcceptsFloats } from "../../runtime/versions.mjs";

function naturalArgument(value, message) {
  const number = BigInt(toIndex(value));
  if (number < 0n) throw new ValueError(message);
  return number;
}

/** The product of the integers above `low`, up to `high`. */
/** @type {(low: any, high: any) => bigint} */
function productBetween(low, high) {
  if (high - low <= 1n) return high > low ? high : 1n;
  return productBetween(low, (low + high) / 2n) * productBetween((low + high) / 2n, high);
}

function commonDivisor(a, b) {
  if (typeof a !== typeof b) [a, b] = [BigInt(a), BigInt(b)];
  while (b) [a, b] = [b, a % b];
  return fromBigInt(a < 0 ? -a : a) || 0;
}

export function gcd(...integers) {
  return integers.reduce((divisor, integer) => commonDivisor(divisor, toIndex(integer)), 0);
}

export function lcm(...integers) {
  return integers.reduce((multiple, integer) => {
    const product = BigInt(multiple) * BigInt(toIndex(integer));
    return product ? fromBigInt((product < 0n ? -product : product) / BigInt(gcd(multiple, integer))) : 0;
  }, 1);
}

export function factorial(n) {
  if (factorialAcceptsFloats && isFloat(n)) {
    if (!Number.isInteger(+n)) throw new ValueError("factorial() only accepts integral values");
    n = int(n);
  }
  return fromBigInt(productBetween(0n, naturalArgument(n, "factorial() not defined for negative values")));
}
signature(factorial, "n, /");

export function perm(n, k = null) {
  if (k === null) return factorial(n);
  n = naturalArgument(n, "n must be a non-negative integer");
  k = naturalArgument(k, "k must be a non-negative integer");
  return k > n ? 0 : fromBigInt(productBetween(n - k, n));
}
signature(perm, "n, k=, /");

export function comb(n, k) {
  n = naturalArgument(n, "n must be a non-negative integer");
  k = naturalArgument(k, "k must be a non-negative integer");
  if (k > n) return 0;
  if (k > n - k) k = n - k;
  return fromBigInt(productBetween(n - k, n) / productBetween(0n, k));
}
signature(comb, "n, k, /");

export function isqrt(n) {
  if (Number.isInteger(n) && n >= 0 && n < 2 ** 52) return Math.floor(Math.sqrt(toIndex(n)));
  n = naturalArgument(n, "isqrt() argument must be nonnegative");
  let root = 1n << BigInt(2 * n.toString(16).length);
  while (root * root > n) root = (root + n / root) >> 1n;
  return fromBigInt(root);
}
signature(isqrt, "n, /");
